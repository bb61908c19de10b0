//! What it takes to plan and to render a long scenario, from reading its file on.
#![allow(missing_docs, reason = "criterion's macros define public functions")]

use std::fmt::Write;
use std::fs;
use std::path::{Path, PathBuf};

use belfry::Engine;
use belfry::scenario::{self, Performance};
use criterion::{BenchmarkId, Criterion, SamplingMode, criterion_group, criterion_main};

const BANK: &str = "format = 'belfry/bank@1'
[sound]
shot = { takes = ['short0.wav', 'short1.wav', 'short2.wav'], jitter = { cents = 200, db = 2 }, instances = 16 }
motor = { file = 'loop.wav', loop = true }
";
const CARS: usize = 16;

fn write_noise(path: PathBuf, channels: u16, seconds: f32, random: &mut fastrand::Rng) {
    let spec = hound::WavSpec {
        channels,
        sample_rate: 44_100,
        bits_per_sample: 16,
        sample_format: hound::SampleFormat::Int,
    };
    let mut writer = hound::WavWriter::create(path, spec).unwrap();
    for _ in 0..(seconds * 44_100.0) as usize * usize::from(channels) {
        writer.write_sample(random.i16(-2_000..2_000)).unwrap();
    }
    writer.finalize().unwrap();
}

/// Streamed music, cars that never stop moving, ten shots a second, and a duck every five seconds.
fn write_scenario(folder: &Path, seconds: usize) -> PathBuf {
    let mut random = fastrand::Rng::with_seed(1);
    for (name, channels, seconds) in
        [("short0", 1, 0.3), ("short1", 1, 0.6), ("short2", 1, 1.0), ("loop", 1, 2.0), ("music", 2, 20.0)]
    {
        write_noise(folder.join(format!("{name}.wav")), channels, seconds, &mut random);
    }
    let mut place = || format!("[{}, 0, {}]", random.i32(-40..40), random.i32(-40..40));
    let mut text = format!("seconds = {seconds}\nbanks = ['sounds.bank.toml']\ncue = [\n");
    let mut cue = |keys: String| writeln!(text, "{{ {keys} }},").unwrap();
    cue("play = 'music.wav', bus = 'music', stream = true, loop = true".into());
    for car in 0..CARS {
        cue(format!("move = 'car{car}', to = {}", place()));
        cue(format!("play = 'motor', on = 'car{car}'"));
    }
    for tenth in 0..10 * seconds {
        let at = tenth as f64 / 10.0;
        cue(format!("at = {at}, play = 'shot', position = {}", place()));
        cue(format!("at = {at}, move = 'car{}', to = {}, over = 2", tenth % CARS, place()));
        if tenth % 50 == 0 {
            cue(format!("at = {at}, duck = ['music'], hold = 1"));
        }
    }
    let path = folder.join("long.toml");
    fs::write(folder.join("sounds.bank.toml"), BANK).unwrap();
    fs::write(&path, text + "]").unwrap();
    path
}

/// Returns how many clips were played.
fn plan(path: &Path) -> usize {
    let scenario = scenario::read(path).unwrap();
    let (audio, mut planner) = Engine::planner(scenario::settings(&scenario).unwrap()).unwrap();
    planner.run_until(Performance::load(&scenario, &audio).unwrap().start(audio.now()));
    planner.played().len()
}

fn long_scenarios(criterion: &mut Criterion) {
    let mut group = criterion.benchmark_group("scenario");
    group.sample_size(10).sampling_mode(SamplingMode::Flat);
    for seconds in [60, 600] {
        let folder = tempfile::tempdir().unwrap();
        let path = write_scenario(folder.path(), seconds);
        group.bench_function(BenchmarkId::new("plan", seconds), |bencher| {
            bencher.iter(|| assert_eq!(plan(&path), 1 + CARS + 10 * seconds));
        });
        group.bench_function(BenchmarkId::new("render", seconds), |bencher| {
            bencher.iter(|| scenario::render(&path).unwrap());
        });
    }
}

criterion_group!(benches, long_scenarios);
criterion_main!(benches);
