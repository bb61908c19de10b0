//! A callback that has too much to do.

use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};

use belfry::effects::Block;
use belfry_tests::effects::Custom;

use crate::prelude::*;

const LEVEL: f32 = 1.0 / 64.0;

/// Plays 32 sounds from the most important down. The first 16 sum to a constant, and the rest to a sine.
/// While the flag is set, an effect takes longer over a block than the block lasts.
fn crowd(audio: &Engine) -> (Vec<InstanceId>, Arc<AtomicBool>) {
    let hogging = Arc::new(AtomicBool::new(false));
    let is_on = hogging.clone();
    let hog = move |_: Block| {
        if is_on.load(Ordering::Relaxed) {
            std::thread::sleep(ms(6))
        }
    };
    audio.bus(BusId::SFX).add_effect(Custom(hog)).unwrap();
    let constant = audio.load_samples(RATE, 1, &[LEVEL; 100]).unwrap().looping();
    let tone = audio.load_samples(RATE, 1, &sine(100.0, RATE, 480)).unwrap().looping().gain(Gain(1.0 / 16.0));
    let play = |rank: i16| if rank < 16 { &constant } else { &tone }.clone().priority(Priority(-rank));
    let ids = (0..32).map(|rank| audio.at(Frame(4_800)).play(play(rank))).collect();
    (ids, hogging)
}

fn settings() -> Settings {
    Settings { layout: Layout::Mono, voices: 32, record: Some(1 << 24), ..Settings::default() }
}

#[test]
fn the_least_important_voices_fade_out_and_come_back_in_place() {
    let mut host = Host::with(settings());
    let (ids, hogging) = crowd(&host.audio);
    host.render(9_600);
    hogging.store(true, Ordering::Relaxed);
    host.render(9_600);
    let report = host.audio.report();
    assert_eq!((report.voice_limit, report.voices, report.virtual_voices), (16, 16, 16));
    assert!(ids.iter().enumerate().all(|(rank, &id)| host.audio.instance(id).is_virtual() == (rank >= 16)));
    assert_eq!(host.output[host.output.len() - 480..], [16.0 * LEVEL; 480]);
    let cuts = host.audio.update().iter().filter(|event| matches!(event, Event::Overloaded { .. })).count();
    assert!(cuts > 0 && cuts as u64 == report.overloads);

    hogging.store(false, Ordering::Relaxed);
    while !host.audio.update().iter().any(|event| matches!(event, Event::OverloadEnded)) {
        assert!(host.output.len() < 20 * SECOND, "the voices never came back");
        host.render(1_024);
    }
    host.render(2_000);
    let (heard, tone) = (&host.heard()[4_800..], sine(100.0, RATE, host.output.len()));
    let last_cycle = heard.len() - 480..heard.len();
    last_cycle.for_each(|frame| assert_near!(heard[frame], 16.0 * LEVEL + tone[frame], 1e-5));
    assert!(largest_step(heard) < 3.0 * largest_step(&tone));

    let folder = tempfile::tempdir().unwrap();
    let gaps = host.audio.save_recording(folder.path().join("run.toml")).unwrap();
    assert!(gaps.iter().any(|gap| gap.contains("voices were shed")), "{gaps:?}");
}

#[test]
fn nothing_is_shed_offline_or_when_it_is_turned_off() {
    let (mut rig, mut host) =
        (Rig::new(settings()), Host::with(Settings { shed_voices: false, ..settings() }));
    [&*rig, &host.audio].iter().for_each(|audio| crowd(audio).1.store(true, Ordering::Relaxed));
    rig.render(12_000);
    host.render(12_000);
    for report in [rig.report(), host.audio.report()] {
        assert_eq!((report.voice_limit, report.voices, report.overloads), (32, 32, 0));
    }
}
