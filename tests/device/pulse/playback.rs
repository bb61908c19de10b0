//! Steady playback, its cost, and its end.

use std::sync::atomic::Ordering;
use std::thread::sleep;

use belfry::Engine;
use belfry_tests::assert_near;
use belfry_tests::measure::{Tone, peak};
use belfry_tests::rig::{RATE, SECOND, ms, wait_until};

use super::relay;
use super::rig::{figure, home, isolated, thread_statuses};
use super::server::{STEREO, Server};
use super::sine::{self, CLICK, GLITCH, HZ, breaks, sounding};

#[test]
fn a_sine_reaches_the_monitor_without_a_glitch() {
    isolated(|| {
        let server = Server::start(&[STEREO]);
        let recording = server.record(STEREO);
        let audio = Engine::open().unwrap();
        assert_eq!(audio.device().unwrap().buffer, 1_024);
        sine::play(&audio);
        recording.wait_for(3 * SECOND / 2);

        let recorded = recording.left();
        let steady = &sounding(&recorded)[SECOND / 100..];
        assert!(steady.len() > SECOND, "only {} frames", steady.len());
        assert_eq!(breaks(steady, RATE, GLITCH), [0usize; 0]);
        assert_near!(Tone::fit(steady, HZ, RATE).amplitude, 0.5 * 0.5f64.sqrt(), 1e-4);
        assert_eq!(audio.report().late_callbacks, 0);
    });
}

#[test]
fn the_detector_catches_planted_glitches() {
    let clean = belfry_tests::signal::sine(HZ, RATE, 4_000);
    assert_eq!(breaks(&clean, RATE, GLITCH), [0usize; 0]);
    for at in 1_000..1_110 {
        let (before, after) = clean.split_at(at);
        let gap = [before, &[0.0; 64], after].concat();
        let (lost, repeated) = ([before, &after[1_024..]].concat(), [before, &clean[at - 256..]].concat());
        for glitched in [gap, lost, repeated, [before, &after[1..]].concat()] {
            assert_ne!(breaks(&glitched, RATE, GLITCH), [0usize; 0], "at {at}");
        }
        assert_ne!(breaks(&[before, &[0.0; 64]].concat(), RATE, CLICK), [0usize; 0], "a cut at {at}");
    }
}

#[test]
fn a_stall_is_counted_but_is_not_a_loss() {
    isolated(|| {
        let server = Server::start(&[STEREO]);
        let audio = Engine::open().unwrap();
        sleep(ms(200));
        assert_eq!(audio.report().late_callbacks, 0);
        server.freeze();
        sleep(ms(120));
        server.thaw();
        sleep(ms(300));
        assert_eq!(audio.report().late_callbacks, 1);
        assert!(audio.update().is_empty());
    });
}

#[test]
fn dropping_the_engine_lets_the_sound_out_without_a_click() {
    isolated(|| {
        let server = Server::start(&[STEREO]);
        let recording = server.record(STEREO);
        let audio = Engine::open().unwrap();
        let note = sine::play(&audio);
        wait_until("it is under way", || audio.instance(note).position() > Some(ms(300)));
        let mixed = audio.instance(note).position().unwrap();
        drop(audio);
        recording.wait_for(SECOND / 5);

        let recorded = recording.left();
        let start = recorded.iter().position(|&sample| sample != 0.0).unwrap();
        assert_eq!(breaks(&recorded[start + 2..], RATE, CLICK), [0usize; 0]);
        assert_eq!(peak(&recorded[recorded.len() - 1_000..]), 0.0);
        assert!(sounding(&recorded).len() as f64 >= mixed.as_secs_f64() * f64::from(RATE));
    });
}

#[test]
fn steady_playback_asks_the_server_nothing() {
    isolated(|| {
        let _server = Server::start_at(&home().join("behind"), &[STEREO]);
        let commands = relay::start(&home().join("native"), home().join("behind"));
        let audio = Engine::open().unwrap();
        sine::play(&audio);
        let at_open = commands.load(Ordering::Relaxed);
        for _ in 0..100 {
            assert!(audio.device().is_some());
            audio.update();
            sleep(ms(15));
        }
        assert_eq!(commands.load(Ordering::Relaxed), at_open);
        belfry::devices();
        assert!(commands.load(Ordering::Relaxed) > at_open, "the relay misses queries");
    });
}

/// An engine is cheap when idle because it neither polls nor spins. The `idle` benchmark times it.
fn assert_mostly_asleep(audio: &Engine) {
    let all_wakes =
        || thread_statuses().iter().map(|status| figure(status, "voluntary_ctxt_switches")).sum::<u64>();
    let (before, start) = (all_wakes(), audio.now());
    let all_sleep = |_: &u32| {
        sleep(ms(13));
        thread_statuses().iter().all(|status| status.contains("State:\tS"))
    };
    let asleep = (0..100).filter(all_sleep).count();
    let per_second = (all_wakes() - before) * u64::from(RATE) / (audio.now().0 - start.0);
    // Ticks come 100 times a second, and buffers about 50.
    assert!(
        asleep > 25 && (1..300).contains(&per_second),
        "asleep {asleep} times in 100, with {per_second} wakes a second"
    );
}

#[test]
fn an_idle_engine_sleeps() {
    isolated(|| {
        let audio = Engine::open().unwrap();
        assert_mostly_asleep(&audio);
        let _server = Server::start(&[STEREO]);
        wait_until("it has the device", || audio.device().is_some());
        assert_mostly_asleep(&audio);
    });
}
