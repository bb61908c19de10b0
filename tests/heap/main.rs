//! What the engine does to the heap. This binary's allocator counts each thread's calls.

mod footprint;

use std::sync::{Mutex, MutexGuard, PoisonError};

use allocation_counter::measure;
use belfry_tests::rig::{RATE, Rig, SECOND, ms};
use belfry_tests::signal::noise;
use belfry_tests::studio::Studio;
use belfry_tests::workload::Workload;

/// All engines share one collector, so one test could free what another allocated.
fn alone() -> MutexGuard<'static, ()> {
    static TURN: Mutex<()> = Mutex::new(());
    TURN.lock().unwrap_or_else(PoisonError::into_inner)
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
