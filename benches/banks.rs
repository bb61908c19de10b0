//! What large banks and many zones cost.
#![allow(missing_docs, reason = "criterion's macros define public functions")]

use std::fmt::Write;

use belfry::{Engine, Extent, Settings, Zone};
use belfry_benches::{Crowd, GAME_FRAME};
use criterion::{BatchSize, BenchmarkId, Criterion, criterion_group, criterion_main};

/// Until `mount` returns: decoding goes on in the background. Each sound has its own file.
fn mount(criterion: &mut Criterion) {
    let mut group = criterion.benchmark_group("mount");
    for sounds in [100, 10_000] {
        let (folder, mut bank) = (tempfile::tempdir().unwrap(), String::from("format = 'belfry/bank@1'\n"));
        let spec = hound::WavSpec {
            channels: 1,
            sample_rate: 48_000,
            bits_per_sample: 16,
            sample_format: hound::SampleFormat::Int,
        };
        for sound in 0..sounds {
            hound::WavWriter::create(folder.path().join(format!("{sound}.wav")), spec)
                .unwrap()
                .write_sample(0)
                .unwrap();
            writeln!(bank, "[sound.thing{sound}]\nfile = '{sound}.wav'\ngain_db = -3\njitter.cents = 50")
                .unwrap();
        }
        let path = folder.path().join("large.bank.toml");
        std::fs::write(&path, bank).unwrap();
        group.sample_size(10).bench_function(BenchmarkId::from_parameter(sounds), |bencher| {
            let engine = || Engine::split(Settings::default()).unwrap();
            bencher.iter_batched_ref(
                engine,
                |(audio, _)| audio.mount(&path).unwrap(),
                BatchSize::PerIteration,
            );
        });
    }
}

/// A game frame in which the listener walks, at least 200 m from every zone.
fn far_zones(criterion: &mut Criterion) {
    let mut group = criterion.benchmark_group("far zones");
    for zones in [1, 10_000] {
        let (audio, mut output) = Engine::offline(Settings::default()).unwrap();
        let (Crowd { audio, clips, .. }, mut turn) = (Crowd::new(audio, 0), 0f32);
        audio.play(clips[0].looping());
        for zone in 0..zones {
            let position = [250.0 + (zone % 100) as f32 * 20.0, 0.0, (zone / 100) as f32 * 20.0];
            audio.ambience().add_zone(Zone::new(&clips[zone % 64], Extent::Sphere(5.0)).at(position));
        }
        group.bench_function(BenchmarkId::from_parameter(zones), |bencher| {
            bencher.iter(|| {
                turn = (turn + 0.002) % std::f32::consts::TAU;
                audio.listener().place([40.0 * turn.sin(), 0.0, 40.0 * turn.cos()]);
                audio.update();
                output.render(&mut [0.0; 2 * GAME_FRAME]);
            });
        });
    }
}

criterion_group!(benches, mount, far_zones);
criterion_main!(benches);
