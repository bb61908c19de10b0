//! So many virtual instances that most sit out each tick.

use crate::prelude::*;

/// Enough for the longest round.
const CROWD: usize = 5_000;
const TICK: usize = 512;
const ROUND: usize = 8 * TICK;
/// So many instances in a row have every turn among them.
const SPREAD: usize = 128;
const FAR: [f32; 3] = [0.0, 0.0, -500.0];

/// Adds silent loops that compete for voices, and lose to any other sound that is in earshot.
fn add_crowd(audio: &Engine) {
    let murmur = audio.load_samples(RATE, 1, &[0.0; 1_000]).unwrap().looping().gain(Gain(1e-4));
    (0..CROWD).for_each(|_| _ = audio.play(murmur.clone()));
}

fn crowded(voices: usize) -> Rig {
    let rig = Rig::with_voices(voices);
    add_crowd(&rig);
    rig
}

#[test]
fn one_move_brings_far_sounds_back_within_a_round() {
    for moves_listener in [false, true] {
        let mut rig = crowded(SPREAD);
        let emitter = rig.add_emitter(FAR);
        (0..SPREAD).for_each(|_| _ = rig.play(rig.constant(0.5 / SPREAD as f32).on(emitter)));
        assert_eq!(rig.settled(), [0.0]);
        if moves_listener {
            rig.listener().place(FAR);
        } else {
            rig.emitter(emitter).place([0.0; 3]);
        }
        assert_near!(*rig.render(ROUND + 2 * TICK).last().unwrap(), 0.5, 1e-6);
        assert_eq!((rig.report().voices, rig.report().virtual_voices), (SPREAD, CROWD));
    }
}

#[test]
fn a_signal_brings_virtual_sounds_back() {
    let mut rig = crowded(8);
    let emitter = rig.add_emitter([0.0; 3]);
    rig.emitter(emitter).set("occlusion", 1.0);
    (0..8).for_each(|_| _ = rig.play(rig.constant(1.0).gain(Gain(2e-4)).on(emitter)));
    assert_eq!(rig.settled(), [0.0]);
    rig.emitter(emitter).over(ms(500)).set("occlusion", 0.0);
    rig.render(2 * SECOND);
    assert_near!(rig.render(1)[0], 8.0 * 2e-4, 1e-7);
}

/// Asserts that a crowd makes no difference to what `script` sounds like, with two voices.
fn assert_unaffected(script: impl Fn(&Rig)) {
    let [alone, among_many] = [Rig::with_voices(2), crowded(2)].map(|mut rig| {
        script(&rig);
        rig.render(SECOND)
    });
    assert!(peak(&alone[SECOND - 100..]) > 0.0);
    assert!(difference(&alone, &among_many) < 1e-6);
}

#[test]
fn a_freed_voice_goes_at_once_to_the_next_best() {
    assert_unaffected(|rig| {
        for (index, gain) in [0.4, 0.2, 0.1, 0.05, 0.025].into_iter().enumerate() {
            rig.play(rig.clip(&noise(1, 10_000 + 9_700 * index)).gain(Gain(gain)));
        }
    });
}

#[test]
fn old_claims_take_no_voice_when_everything_gets_quieter() {
    assert_unaffected(|rig| {
        (1..20).for_each(|step| _ = rig.play(rig.constant(1.0).gain(Gain(0.5 / step as f32))));
        rig.at(Frame(20_000)).bus(BusId::SFX).set_volume(Gain(0.1));
    });
}

#[test]
fn calls_and_bus_pauses_reach_a_virtual_sound_on_their_frame() {
    assert_unaffected(|rig| {
        let id = rig.play(rig.clip(&noise(1, SECOND)).gain(Gain(0.0)));
        rig.at(Frame(10_000)).bus(BusId::SFX).over(ms(30)).pause();
        rig.at(Frame(17_000)).bus(BusId::SFX).resume();
        rig.at(Frame(25_000)).instance(id).set_pitch(Pitch(0.5));
        rig.at(Frame(33_000)).instance(id).set_gain(Gain(0.5));
    });
}

#[test]
fn virtual_sounds_end_on_time_and_stop_with_their_bus() {
    let mut rig = crowded(1);
    let ids: Vec<_> =
        (0..8).map(|index| rig.play(rig.clip(&vec![1.0; ROUND * (2 + index) + 100]).at(FAR))).collect();
    rig.render(ROUND + 2 * TICK);
    for id in ids {
        rig.render(ROUND);
        assert_eq!(endings(&rig.update()), [(id, Ending::Finished)]);
    }
    rig.bus(BusId::SFX).stop();
    rig.render(2 * TICK);
    assert_eq!(endings(&rig.update()).len(), CROWD);
}

#[test]
fn virtual_loops_end_when_their_emitter_goes() {
    let mut rig = crowded(1);
    let emitter = rig.add_emitter(FAR);
    (0..8).for_each(|_| _ = rig.play(rig.constant(1.0).on(emitter)));
    rig.settled();
    rig.emitter(emitter).remove();
    rig.render(SECOND / 4);
    assert_eq!(endings(&rig.update()).len(), 8);
}

#[test]
fn a_plan_agrees_with_a_render_while_doppler_bends_a_crowd() {
    let script = |audio: &Engine| {
        add_crowd(audio);
        let shot = audio.load_samples(RATE, 1, &[0.01; 30_000]).unwrap();
        (0..40).for_each(|index| _ = audio.play(shot.at([index as f32, 0.0, -3.0])));
        audio.at(Frame(5_000)).listener().over(ms(400)).place([40.0, 0.0, 0.0]);
    };
    let ends = |played: &[PlayedClip]| {
        played.iter().filter(|clip| !clip.looping).map(|clip| clip.end.unwrap()).collect::<Vec<_>>()
    };
    let mut rig = Rig::with_voices(4);
    rig.offline.keep_log();
    script(&rig);
    rig.render(SECOND);
    let (audio, mut planner) = Engine::planner(Settings { voices: 4, ..Settings::default() }).unwrap();
    script(&audio);
    planner.run_until(Frame(SECOND as u64));
    let rendered = ends(rig.offline.played());
    assert!(rendered.len() == 40 && rendered[0] != rendered[39]);
    assert_eq!(rendered, ends(planner.played()));
}
