//! What the engine does to the heap. This binary's allocator counts each thread's calls.

mod footprint;

use std::sync::{Mutex, MutexGuard, PoisonError};

use allocation_counter::measure;
use belfry::{Engine, Layout, Settings};
use belfry_tests::rig::{RATE, Rig, SECOND, ms, wait_until};
use belfry_tests::signal::noise;
use belfry_tests::studio::Studio;
use belfry_tests::workload::Workload;

/// All engines share one collector, so one test could free what another allocated.
fn alone() -> MutexGuard<'static, ()> {
    static TURN: Mutex<()> = Mutex::new(());
    TURN.lock().unwrap_or_else(PoisonError::into_inner)
}

/// Panics if `callback` allocates or frees.
fn trap(callback: impl FnOnce()) {
    let heap = measure(callback);
    let frees = heap.count_total as i64 - heap.count_current;
    assert!(
        heap.count_total == 0 && frees == 0,
        "the callback allocated {} times and freed {frees} times",
        heap.count_total
    );
}

/// Renders under random calls, running `planted` inside the trap along with each callback.
fn render_random_calls(seed: u64, mut planted: impl FnMut()) {
    let _turn = alone();
    let layout = Layout::ALL[seed as usize % Layout::ALL.len()];
    let (audio, mut renderer) =
        Engine::split(Settings { layout, voices: 16, ..Settings::default() }).unwrap();
    let (mut workload, mut random) = (Workload::new(&audio, seed), fastrand::Rng::with_seed(seed));
    let mut output = vec![0.0; 1_500 * layout.channels()];
    let mut callback = |frames: usize| {
        trap(|| {
            renderer.render(&mut output[..frames * layout.channels()]);
            planted();
        });
        output.iter().any(|&sample| sample != 0.0)
    };
    let mut heard = false;
    for _ in 0..150 {
        (0..random.usize(..20)).for_each(|_| workload.act());
        audio.update();
        // Now and then the callback runs ahead, so that commands come late.
        if random.bool() {
            wait_until("the control thread has ticked", || audio.report().frame == audio.now());
        }
        heard |= callback(random.usize(..1_500));
    }
    assert!(heard, "seed {seed} made no sound");
    // The renderer is now the last holder of its clips, streams and packets.
    drop((workload, audio));
    (0..10).for_each(|_| _ = callback(1_000));
}

#[test]
fn the_callback_neither_allocates_nor_frees() {
    (0..10).for_each(|seed| render_random_calls(seed, || ()));
}

#[test]
#[should_panic(expected = "allocated 1 times")]
fn the_trap_catches_a_planted_allocation() {
    let mut kept = Vec::with_capacity(1_000);
    render_random_calls(0, || kept.push(std::hint::black_box(Box::new(1))));
}

#[test]
#[should_panic(expected = "allocated 0 times and freed 1 times")]
fn the_trap_catches_a_planted_free() {
    let mut doomed = Some(std::hint::black_box(Box::new(1)));
    render_random_calls(0, || doomed = None);
}

#[test]
fn the_heap_stays_flat_while_a_stream_loops() {
    let _turn = alone();
    let mut rig = Rig::mono();
    rig.play(rig.clip_as(true, RATE, &noise(1, SECOND)).looping());
    rig.render(5 * SECOND);
    let growth = measure(|| (0..300).for_each(|_| assert!(rig.render(SECOND)[100] != 0.0))).bytes_current;
    assert!(growth <= 0, "the heap grew by {growth} bytes in five minutes");
}

#[test]
fn an_engine_gives_back_all_its_memory() {
    let _turn = alone();
    let run = || {
        let mut rig = Rig::stereo();
        let mut workload = Workload::new(&rig, 1);
        for _ in 0..50 {
            (0..10).for_each(|_| workload.act());
            rig.render(500);
        }
    };
    // The first run builds the tables that all engines share.
    run();
    assert_eq!(measure(run).bytes_current, 0);
}

#[test]
fn the_heap_stays_flat_under_dead_reckoning() {
    let _turn = alone();
    let mut rig = Rig::mono();
    let emitter = rig.add_emitter([0.0; 3]);
    let mut run = |frames| {
        for _ in 0..frames {
            rig.emitter(emitter).place([1.0; 3]).over(ms(100)).place([2.0; 3]);
            rig.render(256);
        }
    };
    run(100);
    assert_eq!(measure(|| run(4_000)).bytes_current, 0);
}

#[test]
fn playing_and_moving_allocate_nothing_once_warm() {
    let _turn = alone();
    let mut studio = Studio::new("sound.blip = { takes = ['0.5 10ms', '0.25 10ms'], cooldown = 0.001 }");
    let (blip, emitter) = (studio.sound("blip").unwrap(), studio.add_emitter([0.0; 3]));
    let clip = studio.clip(&[0.5; 100]);
    let mut frame = || {
        let calls = measure(|| {
            studio.play(clip.at([1.0; 3]).gain(belfry::Db(-3.0)));
            studio.play(blip.on(emitter));
            studio.emitter(emitter).place([1.0; 3]).set("speed", 3.0);
        });
        studio.render(800);
        calls.count_total
    };
    (0..10).for_each(|_| _ = frame());
    assert_eq!(frame(), 0);
}
