//! Readers that do not return, and files that go.

use std::fs;
use std::sync::Arc;

use belfry::*;
use belfry_tests::host::{Disk, Host};
use belfry_tests::rig::{RATE, Rig, SECOND, wait_until};
use belfry_tests::signal::{noise, wav, wav_bytes};

use crate::{HEAP, alone, settles_at};

#[test]
fn stalled_streams_starve_no_other_however_they_outnumber_the_workers() {
    let (_turn, mut host, disk) = (alone(), Host::default(), Disk::default());
    let slow: Vec<_> = (0..16).map(|_| host.audio.stream(disk.file(&[1.0 / 64.0; 1_000])).unwrap()).collect();
    let stall = disk.gate.write();
    let stuck: Vec<_> = slow.iter().map(|clip| host.audio.play(clip.looping())).collect();
    host.render(256);
    host.audio.play(host.audio.stream(wav(RATE, &[0.25; 1_000])).unwrap().looping());
    settles_at(&mut host, 0.25);

    stuck[8..].iter().for_each(|&id| host.audio.instance(id).stop());
    host.render(1_024);
    assert_eq!(host.audio.report().instances, 9);
    drop(stall);
    settles_at(&mut host, 0.25 + 8.0 / 64.0);
}

#[test]
fn streams_that_are_given_up_during_a_stall_are_freed() {
    let (_turn, mut host, disk) = (alone(), Host::default(), Disk::default());
    let clip = host.audio.stream(disk.file(&[0.5; 1_000])).unwrap();
    let (_stall, before) = (disk.gate.write(), HEAP.current_usage());
    for _ in 0..50 {
        let ids: Vec<_> = (0..40).map(|_| host.audio.play(&clip)).collect();
        host.render(256);
        ids.into_iter().for_each(|id| host.audio.instance(id).stop());
        host.render(512);
    }
    // Each of 64 workers may hold a ring. All 2,000 rings would be over 100 MiB.
    assert!(HEAP.current_usage().saturating_sub(before) < 24 << 20);
    assert_eq!(host.audio.report().instances, 0);
}

#[test]
fn stalled_loads_hold_up_no_other() {
    let (_turn, mut host, disk) = (alone(), Host::default(), Disk::default());
    let stall = disk.gate.write();
    let loaders = std::thread::available_parallelism().unwrap().get().min(32);
    let slow: Vec<_> =
        (0..loaders).map(|_| host.audio.load_in_background(disk.file(&[0.5; 1_000]))).collect();
    let [kept, stopped] = [(); 2].map(|()| host.audio.play(slow[0].looping()));
    host.render(1_024);
    host.audio.play(host.audio.load_in_background(wav(RATE, &[0.25; 1_000])).looping());
    settles_at(&mut host, 0.25);

    host.audio.instance(stopped).stop();
    drop(stall);
    settles_at(&mut host, 0.75);
    assert_eq!([kept, stopped].map(|id| host.audio.instance(id).state()), [State::Playing, State::Ended]);
}

#[test]
fn an_engine_is_dropped_without_waiting_for_the_disk() {
    let (_turn, mut host, disk) = (alone(), Host::default(), Disk::default());
    let clip = host.audio.stream(disk.file(&[0.5; 1_000])).unwrap();
    let stall = disk.gate.write();
    host.audio.play(clip);
    host.audio.play(host.audio.load_in_background(disk.file(&[0.5; 1_000])));
    host.render(1_024);
    let dropping = std::thread::spawn(|| drop(host));
    wait_until("the engine has gone", || dropping.is_finished());
    drop(stall);
    wait_until("its threads have let go of the files", || Arc::strong_count(&disk.gate) == 1);
}

#[cfg(unix)]
#[test]
fn a_file_that_is_deleted_mid_stream_plays_on_and_fails_its_next_play() {
    let (_turn, mut rig, samples) = (alone(), Rig::mono(), noise(1, 3 * SECOND));
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("gone.wav");
    fs::write(&path, wav_bytes(RATE, 1, &samples)).unwrap();
    let clip = rig.stream(&path).unwrap();
    rig.play(&clip);
    rig.render(1_000);
    fs::remove_file(&path).unwrap();
    assert_eq!(rig.render(2 * SECOND), samples[1_000..][..2 * SECOND]);

    let again = rig.play(&clip);
    rig.render(1_000);
    let events = rig.update();
    let has = |wanted: &dyn Fn(&Event) -> bool| events.iter().any(wanted);
    assert!(has(&|event| matches!(event, Event::Failed(error) if error.to_string().contains("gone.wav"))));
    assert!(has(
        &|event| matches!(*event, Event::Ended { instance, why: Ending::Failed } if instance == again)
    ));
}
