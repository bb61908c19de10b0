//! Pitch from motion.

use crate::prelude::*;

const HZ: f64 = 1_000.0;
const SOUND: f64 = 343.0;

/// A tone on an emitter 200 m ahead, at a level that distance does not change.
fn siren(shape: impl FnOnce(Play) -> Play) -> (Rig, EmitterId) {
    let rig = Rig::mono();
    let emitter = rig.add_emitter([0.0, 0.0, -200.0]);
    let tone = rig.clip(&sine(HZ, RATE, SECOND)).looping().on(emitter);
    rig.play(shape(tone.attenuation(Attenuation::linear(1e4, 2e4))));
    (rig, emitter)
}

/// Calls `pose` with the time at each of a game's frames. Each reaches the engine up to `jitter` frames late.
fn drive(rig: &mut Rig, seconds: usize, jitter: u64, pose: impl Fn(&Engine, f32)) -> Vec<f32> {
    let (mut random, start) = (fastrand::Rng::with_seed(1), rig.now().0);
    for frame in (800..=(seconds * SECOND) as u64).step_by(800) {
        pose(&rig.at(Frame(start + frame + random.u64(..=jitter))), frame as f32 / RATE as f32);
    }
    rig.render(seconds * SECOND)
}

fn cents(hz: f64, from: f64) -> f64 {
    1_200.0 * (hz / from).log2()
}

/// How far any 20 ms is from `hz`.
fn worst_cents(samples: &[f32], hz: f64) -> f64 {
    samples.chunks_exact(960).map(|part| cents(frequency(part), hz).abs()).fold(0.0, f64::max)
}

#[test]
fn a_moving_source_and_a_moving_listener_follow_their_own_formulas() {
    for (source, listener) in
        [(40.0, 0.0), (-40.0, 0.0), (0.0, 40.0), (0.0, -40.0), (30.0, 50.0), (25.0, -25.0)]
    {
        let (mut rig, emitter) = siren(|play| play);
        let output = drive(&mut rig, 2, 0, |audio, time| {
            audio.emitter(emitter).place([0.0, 0.0, -200.0 + source * time]);
            audio.listener().place([0.0, 0.0, -listener * time]);
        });
        let expected = HZ * (SOUND + f64::from(listener)) / (SOUND - f64::from(source));
        assert_near!(cents(frequency(&output[SECOND..]), expected), 0.0, 1.0, "{source} and {listener} m/s");
    }
}

#[test]
fn poses_that_come_unevenly_do_not_warble() {
    let (mut rig, emitter) = siren(|play| play);
    let output = drive(&mut rig, 4, 400, |audio, time| {
        _ = audio.emitter(emitter).place([0.0, 0.0, -200.0 + 30.0 * time])
    });
    // Taken frame by frame, the speed would be out by up to a factor of two: over 100 cents.
    let worst = worst_cents(&output[SECOND..], HZ * SOUND / (SOUND - 30.0));
    assert!(worst < 4.0, "{worst} cents");
}

#[test]
fn a_pass_falls_smoothly_through_the_true_pitch_as_it_goes_by() {
    let (mut rig, emitter) = siren(|play| play);
    let output = drive(&mut rig, 4, 400, |audio, time| {
        _ = audio.emitter(emitter).place([30.0 * (time - 2.5), 0.0, -10.0])
    });
    for (index, part) in output.chunks_exact(960).enumerate().skip(60) {
        // A pose arrives 200 frames late on average, and is then glided to over one of the game's frames.
        let across = 30.0 * ((index as f64 + 0.5) * 0.02 - 1_000.0 / 48_000.0 - 2.5);
        let expected = HZ * SOUND / (SOUND + 30.0 * across / across.hypot(10.0));
        // At its steepest the pitch falls by 8 cents in a game's frame.
        assert_near!(cents(frequency(part), expected), 0.0, 8.0, "{across} m along");
    }
    assert!(largest_step(&output) < 0.5 * std::f32::consts::TAU * 1_110.0 / RATE as f32);
}

#[test]
fn a_teleport_is_not_motion() {
    for jump in [3.0, 150.0] {
        let (mut rig, emitter) = siren(|play| play);
        let output = drive(&mut rig, 2, 0, |audio, time| {
            audio.emitter(emitter).place([0.0, 0.0, -200.0 + if time > 0.5 { jump } else { 0.0 }]);
            audio.listener().place([0.0, 0.0, if time > 1.2 { jump } else { 0.0 }]);
        });
        assert!(worst_cents(&output[960..], HZ) < 0.5, "{jump} m");
    }
}

#[test]
fn a_given_velocity_is_used_and_bounded() {
    for (speed, counted) in [(34.3, 34.3), (1e9, SOUND / 2.0), (-1e9, -SOUND / 2.0)] {
        let (mut rig, emitter) = siren(|play| play);
        rig.emitter(emitter).set_velocity(Some([0.0, 0.0, speed]));
        rig.settled();
        assert_near!(cents(frequency(&rig.render(SECOND)), HZ * SOUND / (SOUND - counted)), 0.0, 0.5);
        rig.emitter(emitter).set_velocity(None);
        rig.settled();
        assert_near!(frequency(&rig.render(SECOND)), HZ, 0.01);
    }
}

#[test]
fn motion_past_the_speed_of_sound_stays_bounded() {
    for (own, listeners) in [(1.0, 0.0), (-1.0, 0.0), (0.0, 1.0), (0.0, -1.0), (1.0, -1.0), (-1.0, 1.0)] {
        let (mut rig, emitter) = siren(|play| play);
        let output = drive(&mut rig, 1, 0, |audio, time| {
            audio.emitter(emitter).place([0.0, 0.0, -2_000.0 + own * 500.0 * time]);
            audio.listener().place([0.0, 0.0, listeners * 500.0 * time]);
        });
        // Each speed counts for at most half that of sound.
        for piece in output[SECOND / 5..].chunks_exact(SECOND / 20) {
            assert!((0.333..3.001).contains(&(frequency(piece) / HZ)), "{} Hz", frequency(piece));
        }
    }
}

#[test]
fn a_sound_scales_its_shift() {
    for factor in [0.0, 0.5, 2.0] {
        let (mut rig, emitter) = siren(|play| play.doppler(factor));
        rig.emitter(emitter).over(ms(4_000)).place([0.0, 0.0, -80.0]);
        rig.settled();
        let expected = HZ * SOUND / (SOUND - 30.0 * f64::from(factor));
        assert_near!(cents(frequency(&rig.render(SECOND)), expected), 0.0, 0.5, "at {factor}");
    }
}

#[test]
fn an_emitter_that_is_no_longer_placed_has_stopped() {
    let (mut rig, emitter) = siren(|play| play);
    drive(&mut rig, 1, 0, |audio, time| _ = audio.emitter(emitter).place([0.0, 0.0, -200.0 + 30.0 * time]));
    rig.render(SECOND / 2);
    assert_near!(frequency(&rig.render(SECOND)), HZ, 0.01);
}
