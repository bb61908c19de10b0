//! Starting, stopping and steering one instance.

use crate::prelude::*;

#[test]
fn a_clip_at_the_mix_rate_passes_bit_for_bit_from_its_exact_frame() {
    for streamed in [false, true] {
        let (mut rig, samples) = (Rig::mono(), noise(1, 30_000));
        let id = rig.at(Frame(1_001)).play(rig.clip_as(streamed, RATE, &samples));
        let output = rig.render(SECOND);
        assert_eq!(output[1_001..31_001], samples);
        assert_eq!(peak(&output[..1_001]) + peak(&output[31_001..]), 0.0);

        let events = rig.update();
        assert!(matches!(events[0], Event::Started { instance, at: Frame(1_001) } if instance == id));
        assert_eq!(endings(&events), [(id, Ending::Finished)]);
        assert_eq!(rig.instance(id).state(), State::Ended);
    }
}

#[test]
fn an_opening_transient_keeps_its_peak() {
    let mut rig = Rig::mono();
    rig.play(rig.clip(&[0.002, 0.95, -0.6, 0.0]));
    assert_eq!(rig.render(4), [0.002, 0.95, -0.6, 0.0]);
}

#[test]
fn an_opening_transient_is_as_loud_as_a_later_one_however_it_is_played() {
    let ways: [fn(&Clip) -> Play; 4] = [
        |clip| clip.into(),
        |clip| clip.pitch(Pitch(0.5)),
        |clip| clip.at([2.0, 0.0, -1.0]),
        |clip| clip.low_pass(Hz(9_000.0)).send(BusId::UI, 0.1),
    ];
    let click = [&[0.0, 0.002, 0.8, -0.6][..], &[0.0; 1_996]].concat();
    for (way, streamed) in (0..ways.len()).flat_map(|way| [(way, false), (way, true)]) {
        let mut rig = Rig::mono();
        rig.at(Frame(1_001)).play(ways[way](&rig.clip_as(streamed, RATE, &click.repeat(2))));
        let output = rig.render(10_000);
        let (first, second) = output.split_at(2_000);
        assert!(peak(second) > 0.05);
        assert_near!(peak(first) / peak(second), 1.0, 1e-3, "way {way}, streamed {streamed}");
    }
}

#[test]
fn centred_stereo_is_unity_and_mono_pans_at_equal_power() {
    let mut rig = Rig::stereo();
    let stereo = rig.play(rig.load_samples(RATE, 2, &[0.5, -0.25]).unwrap().looping());
    assert_eq!(rig.settled(), [0.5, -0.25]);
    rig.instance(stereo).set_pan(Pan(1.0));
    assert_eq!(rig.settled(), [0.0, 0.25]);
    rig.instance(stereo).stop();

    let mono = rig.play(rig.constant(0.5));
    assert_eq!(rig.settled(), [0.5 * FRAC_1_SQRT_2; 2]);
    rig.instance(mono).set_pan(Pan(-1.0));
    assert_eq!(rig.settled(), [0.5, 0.0]);
    rig.instance(mono).over(ms(1_000)).set_pan(Pan(1.0));
    let sweep = rig.render(SECOND + 1_000);
    sweep.chunks(2).for_each(|frame| assert_near!(frame[0].hypot(frame[1]), 0.5, 1e-3));
    assert_eq!(sweep[sweep.len() - 2..], [0.0, 0.5]);
}

#[test]
fn fades_and_gain_changes_land_on_their_frames() {
    let mut rig = Rig::mono();
    let id = rig.play(rig.constant(0.5).fade_in(ms(100)));
    rig.at(Frame(10_001)).instance(id).over(ms(100)).set_gain(Gain(2.0));
    rig.at(Frame(20_003)).instance(id).stop_over(ms(200));
    let output = rig.render(SECOND);
    let corners = [
        (2_400, 0.25),
        (4_800, 0.5),
        (10_001, 0.5),
        (12_401, 0.75),
        (14_801, 1.0),
        (20_003, 1.0),
        (24_803, 0.5),
    ];
    for (frame, level) in corners {
        assert_near!(output[frame], level, 1e-6, "at frame {frame}");
    }
    assert!(output[10_002] > 0.5 && output[20_004] < 1.0 && output[29_602] > 0.0);
    assert_eq!(peak(&output[29_603..]), 0.0);
    assert_eq!(endings(&rig.update()), [(id, Ending::Stopped)]);
}

#[test]
fn a_stop_during_a_fade_in_never_gets_louder() {
    let mut rig = Rig::mono();
    let id = rig.play(rig.constant(1.0).fade_in(ms(1_000)));
    rig.at(Frame(4_800)).instance(id).stop_over(ms(1_000));
    assert_near!(peak(&rig.render(2 * SECOND)), 0.1, 1e-6);
}

#[test]
fn a_play_stopped_in_the_same_frame_is_silent() {
    for streamed in [false, true] {
        let mut rig = Rig::mono();
        let clip = rig.clip_as(streamed, RATE, &noise(1, SECOND));
        let ids = [rig.play(&clip), rig.at(Frame(9_000)).play(&clip)];
        ids.iter().for_each(|&id| rig.instance(id).stop());
        assert_eq!(peak(&rig.render(SECOND)), 0.0);
        assert_eq!(endings(&rig.update()), ids.map(|id| (id, Ending::Stopped)));
    }
}

#[test]
fn a_pause_keeps_the_place_to_the_frame() {
    for streamed in [false, true] {
        let (mut rig, samples) = (Rig::mono(), noise(2, SECOND));
        let id = rig.play(rig.clip_as(streamed, RATE, &samples));
        rig.at(Frame(4_608)).instance(id).pause();
        rig.at(Frame(20_001)).instance(id).resume();
        let paused = rig.render(10_000);
        assert_eq!((rig.instance(id).state(), rig.instance(id).position()), (State::Paused, Some(ms(100))));
        let output = [paused, rig.render(20_000)].concat();
        assert_eq!(peak(&output[4_800..20_001]), 0.0);
        assert_eq!(output[20_001 + DECLICK..][..5_000], samples[4_800 + DECLICK..][..5_000]);
    }
}

#[test]
fn a_play_that_starts_paused_keeps_its_opening() {
    let (mut rig, samples) = (Rig::mono(), noise(2, 1_000));
    let id = rig.play(rig.clip(&samples).paused());
    rig.at(Frame(5_000)).instance(id).resume();
    assert_eq!(rig.render(6_000), [vec![0.0; 5_000], samples].concat());
}

#[test]
fn seeks_and_offsets_are_exact() {
    for streamed in [false, true] {
        let (mut rig, samples) = (Rig::mono(), noise(3, SECOND));
        let id = rig.play(rig.clip_as(streamed, RATE, &samples).starting_from(ms(500)));
        rig.at(Frame(3_000)).instance(id).seek(ms(250));
        rig.at(Frame(9_000)).instance(id).seek(ms(5_000));
        let output = rig.render(12_000);
        assert_eq!(output[DECLICK..3_000], samples[24_000 + DECLICK..27_000]);
        assert_eq!(output[3_000 + DECLICK..9_000], samples[12_000 + DECLICK..18_000]);
        assert_eq!(peak(&output[9_000 + DECLICK..]), 0.0);
        assert_eq!(endings(&rig.update()), [(id, Ending::Finished)]);
    }
}

#[test]
fn a_seek_while_paused_is_where_it_resumes() {
    let (mut rig, samples) = (Rig::mono(), noise(3, SECOND));
    let id = rig.play(rig.clip(&samples));
    rig.at(Frame(1_000)).instance(id).pause();
    rig.at(Frame(1_050)).instance(id).seek(ms(500));
    rig.at(Frame(8_000)).instance(id).resume();
    let output = rig.render(10_000);
    assert_eq!(peak(&output[1_000 + DECLICK..8_000]), 0.0);
    assert_eq!(output[8_000 + DECLICK..], samples[24_000 + DECLICK..26_000]);
}

#[test]
fn a_loop_follows_its_intro() {
    for (streamed, end) in [(false, 1_480), (true, 1_480), (true, 15_000)] {
        let (mut rig, samples) = (Rig::mono(), noise(4, 20_000));
        let id = rig.play(rig.clip_as(streamed, RATE, &samples).loop_frames(1_000..end as u64));
        let expected: Vec<f32> =
            samples[..1_000].iter().chain(samples[1_000..end].iter().cycle()).take(SECOND).copied().collect();
        assert_eq!(rig.render(SECOND), expected);
        let position = 1_000 + (rig.now().0 - 1_000) % (end as u64 - 1_000);
        assert_eq!(Frame::at(rig.instance(id).position().unwrap(), RATE), Frame(position));
    }
}

#[test]
fn a_pitch_sweep_is_a_clean_chirp() {
    let mut rig = Rig::mono();
    let id = rig.play(rig.clip(&sine(1_000.0, RATE, 3 * SECOND)).pitch(Pitch(0.5)));
    rig.instance(id).over(ms(1_000)).set_pitch(Pitch(3.0));
    let travelled = |frame: f64| 0.5 * frame + 2.5 / 48_000.0 * frame * (frame - 1.0) / 2.0;
    let chirp = |frame| (0.5 * (std::f64::consts::TAU * travelled(f64::from(frame)) / 48.0).sin()) as f32;
    let expected: Vec<f32> = (0..RATE).map(chirp).collect();
    assert!(difference(&rig.render(SECOND)[100..], &expected[100..]) < 0.01);
}

#[test]
fn the_low_pass_is_a_butterworth_and_opens_completely() {
    for (hz, expected_db) in [(100.0, 0.0), (1_000.0, -3.01), (2_000.0, -12.37), (8_000.0, -37.8)] {
        let (mut rig, samples) = (Rig::mono(), sine(hz, RATE, SECOND));
        let id = rig.play(rig.clip(&samples).low_pass(Hz(1_000.0)));
        rig.at(Frame(24_000)).instance(id).set_low_pass(Hz::OPEN);
        let output = rig.render(40_000);
        let tone = Tone::fit(&output[4_000..24_000], hz, RATE);
        assert_near!(db(tone.amplitude / 0.5), expected_db, 0.05, "at {hz} Hz");
        assert!(tone.sinad > 90.0);
        assert_eq!(output[24_000 + DECLICK..], samples[24_000 + DECLICK..40_000]);
    }
}

#[test]
fn queries_see_calls_at_once_and_stale_ids_do_nothing() {
    let mut rig = Rig::mono();
    let old = rig.play(rig.constant(0.5));
    assert!(rig.instance(old).is_playing());
    assert_eq!(rig.instance(old).pause().state(), State::Paused);
    assert_eq!(rig.instance(old).resume().seek(ms(7)).position(), Some(ms(7)));
    rig.instance(old).stop();
    assert_eq!(rig.instance(old).state(), State::Stopping);
    rig.settled();

    rig.play(rig.constant(0.25));
    rig.instance(old).set_gain(Gain(0.0)).stop();
    assert_eq!((rig.settled(), rig.instance(old).position()), (vec![0.25], None));
}

#[test]
fn values_that_are_not_finite_are_reported_and_touch_nothing() {
    for bad in [f32::NAN, f32::INFINITY] {
        let mut rig = Rig::stereo();
        let emitter = rig.add_emitter([1.0, 0.0, -1.0]);
        let id = rig.play(rig.constant(0.5).on(emitter));
        let before = rig.settled();
        rig.update();

        rig.instance(id)
            .set_gain(Gain(bad))
            .set_gain(Db(bad))
            .set_pitch(Cents(bad))
            .set_pan(Pan(bad))
            .set_low_pass(Hz(bad));
        rig.emitter(emitter).place([bad, 0.0, 0.0]);
        rig.listener().place([0.0, bad, 0.0]).face([0.0, 0.0, bad], [0.0, 1.0, 0.0]);
        rig.bus(BusId::SFX).set_volume(Gain(bad));
        rig.duck(Duck::new([BusId::SFX]).to(Gain(bad)));
        let refused = rig.play(rig.constant(0.5).pitch(Pitch(bad)));
        rig.play(rig.clip(&[bad; 100]).looping());
        rig.play(rig.clip_as(true, RATE, &[bad; 100]).looping());

        assert_eq!((rig.settled(), rig.instance(refused).state()), (before, State::Ended));
        let events = rig.update();
        let count = |is: fn(&Event) -> bool| events.iter().filter(|event| is(event)).count();
        assert_eq!(count(|event| matches!(event, Event::BadValue { .. })), 10);
        assert_eq!(count(|event| matches!(event, Event::Skipped { why: Refusal::BadValue("pitch"), .. })), 1);
        assert_eq!(count(|event| matches!(event, Event::Warning(_))), 2);
    }
}

#[test]
fn a_jump_and_a_slow_move_in_one_frame_both_happen() {
    let mut rig = Rig::mono();
    let id = rig.play(rig.constant(1.0));
    rig.at(Frame(5_000)).instance(id).set_gain(Gain(0.0)).over(ms(1_000)).set_gain(Gain(1.0));
    let output = rig.render(55_000);
    assert_eq!([output[5_000], output[5_000 + DECLICK], output[53_000]], [1.0, 0.0, 1.0]);
    assert_near!(output[29_000], 0.5, 0.01);
}

#[test]
fn a_quick_pause_overtakes_a_slow_one() {
    let mut rig = Rig::mono();
    let id = rig.play(rig.constant(0.5));
    rig.at(Frame(5_000)).instance(id).over(ms(3_000)).pause();
    rig.at(Frame(10_000)).bus(BusId::MASTER).pause();
    assert_eq!(peak(&rig.render(12_000)[10_000 + DECLICK..]), 0.0);
}
