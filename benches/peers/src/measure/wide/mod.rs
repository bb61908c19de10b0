//! Many more scenes, and loading, timed by criterion beside the best peer that can do each.
//!
//! A short race picks that peer. `PEERS_CASES` keeps only the cases whose names have one of its
//! comma-separated parts.

mod cases;

use std::path::{Path, PathBuf};
use std::time::{Duration, Instant};
use std::{env, fs};

use criterion::Criterion;

use super::{print_header, print_row, quality, speed};
use crate::game::{Game, LAP};
use crate::peers::{Engine, Peer, belfry};
use crate::scene::{BLOCK, Scene, Workload};
use cases::{Case, Recording};

const RESULTS: &str = "target/criterion/wide";

pub fn run(peers: &[Peer]) -> Result<(), String> {
    let corpus = env::var_os("BELFRY_CORPUS")
        .map_or_else(Vec::new, |folder| Recording::all_in(&Path::new(&folder).join("game")));
    if corpus.is_empty() {
        eprintln!("the cases with real audio are skipped: BELFRY_CORPUS names none");
    }
    let criterion = Criterion::default()
        .output_directory(Path::new(RESULTS))
        .warm_up_time(Duration::from_millis(100))
        .measurement_time(Duration::from_millis(500))
        .sample_size(10)
        .nresamples(1_001);
    let clean = peers
        .iter()
        .filter(|peer| !peer.is_binaural && quality::worst_sinad(peer) >= quality::CLEAN)
        .map(|peer| &*peer.name)
        .collect();
    let mut bench = Bench { criterion, peers, clean, timed: 0, rows: Vec::new() };
    cases::each(&corpus, |case| bench.play(&case));
    bench.load(&corpus);

    let columns = [
        "Belfry",
        "fast",
        "the best peer",
        "its time",
        "over Belfry",
        "over fast",
        "the best of 70 dB over Belfry",
    ];
    print_header("Nanoseconds for each frame of the whole scene, or microseconds for loading", &columns);
    bench.rows.iter().for_each(|(name, cells)| print_row(name, cells));
    Ok(())
}

struct Bench<'a> {
    criterion: Criterion,
    peers: &'a [Peer],
    /// The names of those with a SINAD of 70 dB.
    clean: Vec<&'a str>,
    timed: usize,
    rows: Vec<(String, [String; 7])>,
}

fn is_wanted(case: &str) -> bool {
    env::var("PEERS_CASES").ok().is_none_or(|parts| parts.split(',').any(|part| case.contains(part)))
}

impl<'a> Bench<'a> {
    fn named(&self, name: &str) -> Option<&'a Peer> {
        self.peers.iter().find(|peer| peer.name.starts_with(name))
    }

    /// The median nanoseconds of what `once` times.
    fn time(&mut self, case: &str, peer: &Peer, mut once: impl FnMut() -> Duration) -> f64 {
        // Criterion makes folder names of these, and keeps the estimates there.
        self.timed += 1;
        let name: String = format!("{} {case} {}", self.timed, peer.name)
            .chars()
            .filter(|letter| letter.is_alphanumeric() || *letter == ' ')
            .take(60)
            .collect();
        let name = name.trim();
        let mut group = self.criterion.benchmark_group(name);
        group
            .sampling_mode(criterion::SamplingMode::Flat)
            .bench_function("all", |bencher| bencher.iter_custom(|count| (0..count).map(|_| once()).sum()));
        group.finish();
        let estimates = fs::read(Path::new(RESULTS).join(name).join("all/new/estimates.json")).unwrap();
        serde_json::from_slice::<serde_json::Value>(&estimates).unwrap()["median"]["point_estimate"]
            .as_f64()
            .unwrap()
    }

    fn play(&mut self, case: &Case) {
        let Case { name, scene, is_binaural } = case;
        if !is_wanted(name) {
            return;
        }
        let rivals = self.peers.iter().filter(|peer| {
            !peer.is_belfry()
                && peer.interpolates()
                && peer.is_binaural == *is_binaural
                && (peer.supports)(scene)
        });
        let mut race: Vec<_> =
            rivals.map(|peer| (peer, speed::costs(3, [(peer, scene.clone())])[0])).collect();
        race.sort_by(|a, b| a.1.total_cmp(&b.1));
        let resamples = scene.workload != Workload::Flat;
        let entrants = [
            self.named(if *is_binaural { belfry::HEADPHONES } else { belfry::DEFAULT }),
            self.named(belfry::FAST).filter(|_| resamples && !is_binaural),
            race.first().map(|(peer, _)| *peer),
            race.iter().map(|(peer, _)| *peer).find(|peer| resamples && self.clean.contains(&&*peer.name)),
        ];
        let times = entrants.map(|peer| {
            let peer = peer?;
            let mut game = verified(peer, scene);
            Some(self.time(name, peer, || Duration::from_nanos(game.lap().total() as u64)) / LAP as f64)
        });
        self.note(name, entrants[2], times);
    }

    /// Of the peers, only SoLoud is built with its decoders here.
    fn load(&mut self, corpus: &[Recording]) {
        let paths = |files: &mut dyn Iterator<Item = &Recording>, count| -> Vec<PathBuf> {
            files.map(|file| file.path.clone()).collect::<Vec<_>>().into_iter().cycle().take(count).collect()
        };
        let short = || corpus.iter().filter(|file| !file.is_long());
        let cases = [
            ("first sound of a stream", paths(&mut corpus.iter().filter(|file| file.is_music()), 1), true),
            ("first sound of a clip", paths(&mut short().filter(|file| file.codec == "vorbis"), 1), false),
            ("decoding 200 files", paths(&mut short(), 200), false),
        ];
        let mut scene = Scene::noise(Workload::Flat, 1);
        scene.voices[0].offset = 0;
        for (name, files, streamed) in
            cases.iter().filter(|(name, files, _)| is_wanted(name) && !files.is_empty())
        {
            let entrants = [self.named(belfry::DEFAULT), None, self.named("soloud linear"), None];
            let times = entrants.map(|peer| {
                let mut engine = (peer?.open)(&scene);
                Some(
                    self.time(name, peer?, || until_first_sound(&mut *engine, &scene, files, *streamed))
                        / 1e3,
                )
            });
            self.note(name, entrants[2], times);
        }
    }

    fn note(&mut self, case: &str, rival: Option<&Peer>, [ours, fast, best, clean]: [Option<f64>; 4]) {
        let show =
            |value: Option<f64>, places: usize| value.map_or("".into(), |value| format!("{value:.places$}"));
        let over = |theirs: Option<f64>, ours: Option<f64>| {
            show(theirs.zip(ours).map(|(theirs, ours)| theirs / ours), 2)
        };
        let rival = rival.map_or("none".into(), |peer| peer.name.clone());
        self.rows.push((
            case.into(),
            [
                show(ours, 1),
                show(fast, 1),
                rival,
                show(best, 1),
                over(best, ours),
                over(best, fast),
                over(clean, ours),
            ],
        ));
    }
}

/// The game, once it is known to make sound, and a different sound for its effect or its sweeps.
fn verified(peer: &Peer, scene: &Scene) -> Game {
    let mut game = Game::new(peer, scene.clone());
    let mut plain = (scene.sweeps || scene.effect.is_some())
        .then(|| Game::new(peer, Scene { sweeps: false, effect: None, ..scene.clone() }));
    let is_heard = (0..100).any(|_| {
        game.lap();
        plain.iter_mut().for_each(|plain| _ = plain.lap());
        game.output.iter().any(|&sample| sample != 0.0)
            && plain.as_ref().is_none_or(|plain| is_reshaped(&plain.output, &game.output))
    });
    assert!(is_heard, "{} does not play what it is to be timed on", peer.name);
    game
}

/// Whether over -60 dB of `changed` is not `plain` at some gain, which rounding or a doubled path would give.
fn is_reshaped(plain: &[f32], changed: &[f32]) -> bool {
    let dot = |a: &[f32], b: &[f32]| a.iter().zip(b).map(|(&a, &b)| f64::from(a) * f64::from(b)).sum::<f64>();
    dot(plain, changed).powi(2) < (1.0 - 1e-6) * dot(plain, plain) * dot(changed, changed)
}

/// Loads the files, plays the first, and renders until that is heard.
fn until_first_sound(engine: &mut dyn Engine, scene: &Scene, files: &[PathBuf], streamed: bool) -> Duration {
    let mut output = [0.0; 2 * BLOCK];
    let mut is_heard = |engine: &mut dyn Engine| {
        engine.render(&mut output);
        output.iter().any(|&sample| sample != 0.0)
    };
    let started = Instant::now();
    engine.load(files, streamed);
    engine.start(0, &scene.voices[0]);
    engine.commit();
    assert!((0..1_000).any(|_| is_heard(engine)), "nothing was heard");
    let took = started.elapsed();
    engine.stop(0);
    engine.commit();
    (0..8).for_each(|_| _ = is_heard(engine));
    took
}
