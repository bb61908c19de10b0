//! What a tick costs the control thread, with 512 real instances among many.
#![allow(missing_docs, reason = "criterion's macros define public functions")]

use std::time::Duration;

use belfry::{Engine, Renderer, Settings};
use belfry_benches::Crowd;
use cpu_time::{ProcessTime, ThreadTime};
use criterion::{BenchmarkId, Criterion, SamplingMode, criterion_group, criterion_main};

/// The longest time between ticks.
const TICK_FRAMES: usize = 512;

/// What the game does before each tick. It always makes a call, because an idle tick is skipped.
type Motion = fn(&Crowd);
const MOTIONS: [(&str, Motion); 3] = [
    ("still", |crowd| _ = crowd.audio.listener().place([0.0; 3])),
    ("listener moves", |crowd| _ = crowd.audio.listener().place(crowd.lap())),
    ("all move", Crowd::move_emitters),
];

fn start(instances: usize, from_bank: bool, motion: Motion) -> (Crowd, Renderer) {
    let (audio, mut renderer) = Engine::split(Settings::default()).unwrap();
    let mut crowd = Crowd::new(audio, instances);
    for emitter in 0..instances {
        let play = crowd.looping(emitter, from_bank);
        crowd.audio.play(play);
    }
    time_ticks(30, &crowd, &mut renderer, motion);
    let report = crowd.audio.report();
    assert_eq!((report.voices, report.virtual_voices), (512, instances - 512));
    (crowd, renderer)
}

/// This thread makes the calls and mixes, so the rest of the process's time is the control thread's.
fn time_ticks(ticks: u64, crowd: &Crowd, renderer: &mut Renderer, motion: Motion) -> Duration {
    let (process, own) = (ProcessTime::now(), ThreadTime::now());
    for _ in 0..ticks {
        renderer.render(&mut [0.0; 2 * TICK_FRAMES]);
        motion(crowd);
        crowd.await_tick();
    }
    let own = own.elapsed();
    process.elapsed() - own
}

fn ticks(criterion: &mut Criterion) {
    for (subject, from_bank) in [("clips", false), ("bank", true)] {
        let mut group = criterion.benchmark_group(format!("tick/{subject}"));
        group.sampling_mode(SamplingMode::Flat).sample_size(10);
        for (name, motion) in MOTIONS {
            for instances in [512, 10_000, 100_000] {
                let mut scene = None;
                group.bench_function(BenchmarkId::new(name, instances), |bencher| {
                    let (crowd, renderer) = scene.get_or_insert_with(|| start(instances, from_bank, motion));
                    bencher.iter_custom(|ticks| time_ticks(ticks, crowd, renderer, motion));
                });
            }
        }
    }
}

criterion_group!(benches, ticks);
criterion_main!(benches);
