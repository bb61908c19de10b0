//! Emitters and the listener.

use crate::prelude::*;

fn heard(layout: Layout, position: [f32; 3]) -> Vec<f32> {
    let mut rig = Rig::new(Settings { layout, voices: 1, ..Settings::default() });
    rig.play(rig.constant(1.0).at(position));
    rig.settled()
}

fn level(frame: &[f32]) -> f32 {
    frame.iter().map(|gain| gain * gain).sum::<f32>().sqrt()
}

#[test]
fn the_near_ear_is_louder_at_any_distance() {
    // Inside the head it is on its way through the middle.
    for (distance, pan) in [(0.1, 0.24), (0.25, 0.6), (1.0, 0.6), (100.0, 0.6)] {
        let mut rig = Rig::stereo();
        let position = [0.6 * distance, 0.0, -0.8 * distance];
        rig.play(rig.constant(1.0).at(position).attenuation(Attenuation::inverse(1.0, 1_000.0)));
        let frame = rig.settled();
        assert_near!(
            frame[0] / frame[1],
            ((1.0 - pan) * std::f32::consts::FRAC_PI_4).tan(),
            1e-5,
            "at {distance} m"
        );
    }
}

#[test]
fn the_near_side_is_louder_on_headphones_and_in_surround() {
    for layout in [Layout::Headphones, Layout::Quad, Layout::Surround51, Layout::Surround71] {
        for (distance, side) in [0.1, 1.0, 100.0].into_iter().flat_map(|far| [(far, -1.0), (far, 1.0)]) {
            let mut rig = Rig::new(Settings { layout, voices: 1, ..Settings::default() });
            let play = rig.clip(&noise(1, 4_800)).attenuation(Attenuation::inverse(1.0, 1_000.0));
            rig.play(play.at([0.6 * side * distance, 0.0, -0.8 * distance]));
            let heard = rig.render_channels(4_800);
            let right_over_left = db(rms(&heard[1]) / rms(&heard[0])) as f32;
            assert!(side * right_over_left > 1.0, "{right_over_left} dB at {distance} m in {layout:?}");
        }
    }
}

#[test]
fn power_is_one_over_distance_in_every_direction_and_layout() {
    for layout in Layout::ALL {
        for step in 0..24 {
            let (sin, cos) = (step as f32 * 0.27).sin_cos();
            let (rise, reach) = (step as f32 * 0.4).sin_cos();
            assert_near!(
                level(&heard(layout, [4.0 * sin * reach, 4.0 * rise, -4.0 * cos * reach])),
                0.25,
                1e-5
            );
        }
    }
}

#[test]
fn a_sound_at_a_speaker_comes_from_it_alone() {
    let speakers = [(-30.0, 0), (30.0, 1), (0.0, 2), (-150.0, 4), (150.0, 5), (-90.0, 6), (90.0f32, 7)];
    for (degrees, channel) in speakers {
        let (sin, cos) = degrees.to_radians().sin_cos();
        assert_near!(heard(Layout::Surround71, [sin, 0.0, -cos])[channel], 1.0, 1e-4, "at {degrees} degrees");
    }
}

#[test]
fn a_sound_that_moves_away_never_grows_louder() {
    let laws = [
        Attenuation::default(),
        Attenuation::linear(2.0, 80.0),
        Attenuation::exponential(1.0, 90.0).rolloff(0.5),
        Attenuation::curve([(0.0, 1.0), (30.0, 0.3), (95.0, 0.0)]),
    ];
    for law in laws {
        let mut rig = Rig::mono();
        let emitter = rig.add_emitter([0.0; 3]);
        let id = rig.play(rig.constant(1.0).on(emitter).doppler(0.0).attenuation(law.clone()));
        rig.emitter(emitter).over(ms(2_000)).place([0.0, 0.0, -120.0]);
        let output = rig.render(2 * SECOND);
        assert!(output[DECLICK..].windows(2).all(|pair| pair[1] <= pair[0] + 1e-7), "{law:?}");
        assert_near!(output[SECOND], law.gain(60.0), 1e-4, "{law:?}");
        assert!(output[2 * SECOND - 1] == 0.0 && rig.instance(id).is_virtual());
    }
}

#[test]
fn the_listener_moves_and_turns() {
    let mut rig = Rig::stereo();
    rig.play(rig.constant(1.0).at([10.0, 0.0, 0.0]));
    rig.listener().place([8.0, 0.0, 0.0]);
    assert_eq!(rig.settled(), [0.0, 0.5]);
    rig.listener().face([0.0, 0.0, 5.0], [0.0, 1.0, 0.0]);
    assert!(difference(&rig.settled(), &[0.5, 0.0]) < 1e-6);
    rig.listener().face([1.0, 0.0, 0.0], [0.0, 1.0, 0.0]);
    assert!(difference(&rig.settled(), &[0.5 * FRAC_1_SQRT_2; 2]) < 1e-6);
    rig.listener().face([0.0, -1.0, 0.0], [0.0, 1.0, 0.0]);
    assert!(difference(&rig.settled(), &[0.0, 0.5]) < 1e-6);
}

#[test]
fn poses_at_the_frame_rate_make_a_smooth_slope() {
    let mut rig = Rig::mono();
    let emitter = rig.add_emitter([1.0, 0.0, 0.0]);
    rig.play(rig.constant(1.0).on(emitter).doppler(0.0).attenuation(Attenuation::linear(1.0, 61.0)));
    for frame in 1..=50 {
        rig.at(Frame(800 * frame)).emitter(emitter).place([1.0 + frame as f32, 0.0, 0.0]);
    }
    for pair in rig.render(40_000)[800..].windows(2) {
        assert_near!(pair[0] - pair[1], 1.0 / 48_000.0, 1e-6);
    }
}

#[test]
fn a_stereo_clip_in_the_world_is_a_point() {
    let mut rig = Rig::stereo();
    rig.play(rig.load_samples(RATE, 2, &[0.5, 0.5]).unwrap().looping().at([0.0, 0.0, -1.0]));
    assert!(difference(&rig.settled(), &[0.5, 0.5]) < 1e-6);
    rig.listener().place([1.0, 0.0, -1.0]);
    assert!(difference(&rig.settled(), &[FRAC_1_SQRT_2, 0.0]) < 1e-6);
}

#[test]
fn removing_an_emitter_ends_its_loops_and_lets_its_shots_finish() {
    let mut rig = Rig::mono();
    let emitter = rig.add_emitter([0.0, 2.0, 0.0]);
    let looped = rig.play(rig.constant(0.25).on(emitter));
    rig.play(rig.clip(&[0.5; SECOND]).on(emitter));
    rig.emitter(emitter).remove();
    assert_eq!(rig.settled(), [0.25]);
    assert_eq!(endings(&rig.update()), [(looped, Ending::Stopped)]);
}
