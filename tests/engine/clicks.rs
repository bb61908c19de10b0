//! The click test: play a 100 Hz sine at -6 dBFS, act at 16 phases, and allow no step between samples
//! over three times the sine's own largest.

use crate::prelude::*;

const CYCLE: u64 = 480;

fn tone() -> Vec<f32> {
    sine(100.0, RATE, SECOND)
}

fn assert_no_click(output: &[f32], context: &str) {
    let (step, allowed) = (largest_step(&[&[0.0], output].concat()), 3.0 * largest_step(&tone()));
    assert!(step <= allowed, "a step of {step}, over {allowed}: {context}");
}

/// `act` gets the playing sine and its clip, and the frame to act at. It must make a difference.
fn click_test(act: impl Fn(&Rig, InstanceId, &Clip, u64)) {
    click_test_at(Quality::High, act);
}

fn click_test_at(quality: Quality, act: impl Fn(&Rig, InstanceId, &Clip, u64)) {
    for (streamed, phase) in
        [false, true].into_iter().flat_map(|streamed| (0..16).map(move |phase| (streamed, phase)))
    {
        let mut rig = Rig::new(Settings { layout: Layout::Mono, voices: 1, quality, ..Settings::default() });
        let clip = rig.clip_as(streamed, RATE, &tone());
        act(&rig, rig.play(clip.looping()), &clip, 10 * CYCLE + phase * CYCLE / 16);
        let output = rig.render(SECOND / 2);
        assert_no_click(&output, &format!("phase {phase}, streamed {streamed}"));
        assert!(difference(&output, &tone()[..SECOND / 2]) > 0.05, "nothing happened");
    }
}

#[test]
#[should_panic(expected = "a step of")]
fn the_click_test_catches_a_cut() {
    assert_no_click(&[&tone()[..10], &[0.0]].concat(), "");
}

#[test]
fn start_mid_wave() {
    click_test(|rig, id, clip, at| {
        rig.instance(id).stop();
        rig.at(Frame(1_000)).play(clip.starting_from(Frame(at).time(RATE)));
    });
}

#[test]
fn a_clip_that_starts_and_ends_mid_wave() {
    click_test(|rig, id, _, at| {
        rig.instance(id).stop();
        rig.play(rig.clip_as(at % 60 == 0, RATE, &tone()[at as usize..][..2 * CYCLE as usize]));
    });
}

#[test]
fn stop() {
    click_test(|rig, id, _, at| rig.at(Frame(at)).instance(id).stop());
}

#[test]
fn pause_and_resume() {
    for gap in [50, 200, 5_017] {
        click_test(|rig, id, _, at| {
            rig.at(Frame(at)).instance(id).pause();
            rig.at(Frame(at + gap)).instance(id).resume();
            rig.at(Frame(2 * at)).bus(BusId::MASTER).pause();
            rig.at(Frame(2 * at + 3 * gap)).bus(BusId::MASTER).resume();
        });
    }
}

#[test]
fn steal_and_return() {
    click_test(|rig, _, _, at| _ = rig.at(Frame(at)).play(rig.clip(&[0.0; 3_000]).priority(Priority(1))));
}

#[test]
fn seek_twenty_times_a_second() {
    click_test(|rig, id, _, at| {
        for seek in 0..8 {
            rig.at(Frame(at + seek * 2_400)).instance(id).seek(ms(3 + 37 * seek));
        }
    });
}

#[test]
fn change_of_bus() {
    click_test(|rig, id, _, at| {
        rig.bus(BusId::UI).set_volume(Gain(0.01));
        rig.bus(BusId::VOICE).set_volume(Gain(0.0));
        let changes =
            [(0, BusId::UI), (60, BusId::MUSIC), (90, BusId::UI), (3_000, BusId::SFX), (6_000, BusId::VOICE)];
        for (delay, bus) in changes {
            rig.at(Frame(at + delay)).instance(id).set_bus(bus);
        }
    });
}

#[test]
fn pitch_leaving_and_returning_to_one() {
    for pitch in [0.07, 0.99, 1.3, 2.4] {
        click_test(|rig, id, _, at| {
            rig.at(Frame(at)).instance(id).set_pitch(Pitch(pitch));
            rig.at(Frame(at + 3_000)).instance(id).set_pitch(Pitch(1.0));
        });
    }
}

#[test]
fn gain_volume_and_duck_at_once() {
    click_test(|rig, id, _, at| {
        rig.at(Frame(at)).instance(id).set_gain(Gain(0.0));
        rig.at(Frame(at + 2_000)).instance(id).set_gain(Gain(1.0));
        rig.at(Frame(at + 4_000)).bus(BusId::SFX).set_volume(Gain(0.0));
        rig.at(Frame(at + 6_000)).bus(BusId::SFX).set_volume(Gain(1.0));
        let duck = Duck::new([BusId::SFX]).to(Gain(0.0)).attack(ms(0)).hold(ms(20)).release(ms(0));
        rig.at(Frame(at + 8_000)).duck(duck);
    });
}

#[test]
fn low_pass_closing_and_opening() {
    for cutoff in [10.0, 150.0, 1_000.0] {
        click_test(|rig, id, _, at| {
            rig.at(Frame(at)).instance(id).set_low_pass(Hz(cutoff));
            rig.at(Frame(at + 5_000)).instance(id).set_low_pass(Hz::OPEN);
        });
    }
}

#[test]
fn teleport() {
    click_test(|rig, id, clip, at| {
        rig.instance(id).stop();
        let emitter = rig.add_emitter([0.0; 3]);
        rig.play(clip.on(emitter));
        rig.at(Frame(at)).emitter(emitter).place([500.0, 0.0, 0.0]);
        rig.at(Frame(at + 30)).emitter(emitter).place([900.0, 0.0, 0.0]);
        rig.at(Frame(at + 3_000)).emitter(emitter).place([0.0; 3]);
        rig.at(Frame(at + 9_000)).emitter(emitter).remove();
    });
}

#[test]
fn dropping_the_engine_and_its_clips() {
    for phase in 0..16 {
        let settings = Settings { layout: Layout::Mono, block: 30, ..Settings::default() };
        let (audio, mut renderer) = Engine::split(settings).unwrap();
        audio.play(audio.load_samples(RATE, 1, &tone()).unwrap().looping());
        wait_until("it has a voice", || audio.report().voices == 1);
        let mut output = vec![0.0; 4_000];
        let (before, after) = output.split_at_mut(1_000 + 30 * phase);
        renderer.render(before);
        drop(audio);
        renderer.render(after);
        assert_no_click(&output, &format!("phase {phase}"));
        assert_eq!((peak(&output[..1_000]), peak(&output[2_000..])), (0.5, 0.0));
    }
}

#[test]
fn a_follower_that_does_not_carry_on_the_wave() {
    let unlike: [fn(&Clip) -> Play; 4] = [
        |clip| clip.fade_in(ms(100)),
        |clip| clip.gain(Gain(0.0)),
        |clip| clip.gain(Db(-20.0)),
        |clip| clip.starting_from(ms(3)),
    ];
    for (case, follow) in unlike.into_iter().enumerate() {
        for from in [9_720, 0, 360] {
            let mut rig = Rig::mono();
            let leader = rig.play(rig.clip(&tone()[..9_720]));
            rig.play(follow(&rig.clip(&tone()[from..])).after(leader));
            assert_no_click(&rig.render(12_000), &format!("case {case}, from {from}"));
        }
    }
}

#[test]
fn anything_done_just_at_a_join() {
    for (case, frame) in (0..5).flat_map(|case| (9_500..9_760).step_by(13).map(move |frame| (case, frame))) {
        let mut rig = Rig::mono();
        let leader = rig.play(rig.clip(&tone()[..9_720]));
        let follower = rig.play(rig.clip(&tone()[9_720..]).after(leader));
        let then = rig.at(Frame(frame));
        match case {
            0 => then.instance(leader).stop(),
            1 => then.instance(follower).stop(),
            2 => _ = then.instance(leader).seek(ms(10)),
            3 => _ = then.bus(BusId::SFX).pause(),
            _ => _ = then.bus(BusId::SFX).stop(),
        }
        assert_no_click(&rig.render(20_000), &format!("case {case} at frame {frame}"));
    }
}

#[test]
fn a_filtered_clip_ending() {
    for (cutoff, frames) in [50.0, 100.0, 300.0]
        .into_iter()
        .flat_map(|cutoff| (0..16).map(move |phase| (cutoff, 4_800 + 30 * phase)))
    {
        let mut rig = Rig::mono();
        rig.play(rig.clip(&tone()[..frames]).low_pass(Hz(cutoff)));
        assert_no_click(&rig.render(10_000), &format!("{frames} frames at {cutoff} Hz"));
    }
}

#[test]
fn any_run_of_calls() {
    for seed in 0..300 {
        let mut random = fastrand::Rng::with_seed(seed);
        let mut rig = Rig::with_voices(random.usize(1..=2));
        let clip = rig.clip_as(random.bool(), random.choice([48_000, 44_100]).unwrap(), &tone()[..9_720]);
        let play =
            random.choice([clip.loop_frames(0..9_600), clip.fade_in(ms(30)), clip.paused(), clip.into()]);
        let (id, mut frame) = (rig.at(Frame(random.u64(..2_000))).play(play.unwrap()), 0);
        for _ in 0..12 {
            let longest = random.choice([0, 200, 3_000]).unwrap();
            frame += random.u64(..=longest);
            let (then, over) = (rig.at(Frame(frame)), ms(random.choice([0, 0, 2, 40, u64::MAX]).unwrap()));
            let (instance, bus) = (then.instance(id).over(over), then.bus(BusId::UI).over(over));
            match random.u8(..12) {
                0 => _ = instance.pause(),
                1 | 2 => _ = instance.resume(),
                3 | 4 => _ = instance.seek(std::time::Duration::from_micros(random.u64(..230_000))),
                5 => _ = instance.set_gain(Gain(random.bool().into())),
                6 => _ = instance.set_pitch(Pitch(random.choice([0.0625, 0.7, 1.0]).unwrap())),
                7 => _ = instance.set_low_pass(random.choice([Hz(10.0), Hz(300.0), Hz::OPEN]).unwrap()),
                8 => _ = instance.set_bus(random.choice([BusId::UI, BusId::SFX]).unwrap()),
                9 => _ = bus.pause(),
                10 => _ = bus.resume(),
                _ => _ = then.play(rig.clip(&[0.0; 500]).priority(Priority(500))),
            }
        }
        assert_no_click(&rig.render(frame as usize + 12_000), &format!("seed {seed}"));
    }
}

/// The resampler takes another path at a step of exactly 1, and on each side of 1 and of 2.
#[test]
fn the_fast_quality_changes_path() {
    for (pitches, glide) in
        [([1.03, 1.0, 0.97, 1.0], 0), ([0.8, 2.4, 0.8, 1.0], 60), ([2.0, 2.1, 1.0, 1.9], 0)]
    {
        click_test_at(Quality::Fast, |rig, id, _, at| {
            for (turn, pitch) in (0..).zip(pitches) {
                rig.at(Frame(at + turn * 4_001)).instance(id).over(ms(glide)).set_pitch(Pitch(pitch));
            }
        });
    }
}
