//! What starting and stopping voices costs, and whether it makes the render call use the heap.

use super::{print_header, print_row, rounds};
use crate::peers::{Engine, Peer};
use crate::probe::{HeapCalls, cpu_ns, median, minimum};
use crate::scene::*;

const VOICES: usize = 1024;
/// Each tick stops this many voices and restarts those stopped `IDLE_TICKS` earlier.
const BATCH: usize = 16;
const IDLE_TICKS: usize = 2;
const TICKS_PER_TURN: usize = 8;

struct Runner<'a> {
    peer: &'a Peer,
    engine: Box<dyn Engine>,
    voices: Vec<Voice>,
    tick: usize,
    /// Nanoseconds per start, one entry per batch.
    start_ns: Vec<f64>,
    in_start: HeapCalls,
    in_first_render: HeapCalls,
    in_render: HeapCalls,
}

impl<'a> Runner<'a> {
    fn new(peer: &'a Peer, workload: Workload) -> Self {
        let scene = Scene::noise(workload, VOICES.min(peer.max_voices));
        let mut engine = peer.play(&scene);
        let in_first_render = render_tick(&mut *engine, HeapCalls::default());
        let (in_start, in_render) = Default::default();
        Self {
            peer,
            engine,
            voices: scene.voices,
            tick: 0,
            start_ns: Vec::new(),
            in_start,
            in_first_render,
            in_render,
        }
    }

    fn tick(&mut self) {
        let batch = |tick: usize| {
            let first = tick * BATCH % self.voices.len();
            first..first + BATCH
        };
        if let Some(earlier) = self.tick.checked_sub(IDLE_TICKS) {
            let start_batch = || {
                for slot in batch(earlier) {
                    // A different voice from the slot's last one, from the top of its clip.
                    let voice = self.voices[(slot + self.tick) % self.voices.len()];
                    self.engine.start(slot, &Voice { offset: 0, ..voice });
                }
                self.engine.commit();
            };
            let ns = cpu_ns(|| self.in_start.count(start_batch));
            self.start_ns.push(ns / BATCH as f64);
        }
        batch(self.tick).for_each(|slot| self.engine.stop(slot));
        self.engine.commit();
        self.in_render = render_tick(&mut *self.engine, self.in_render);
        self.tick += 1;
    }

    fn print(&self) {
        let starts = self.start_ns.len() * BATCH;
        let if_rust = |cell: String| if self.peer.is_rust { cell } else { "-".into() };
        let heap = |calls: HeapCalls| if_rust(format!("{} / {}", calls.allocs, calls.frees));
        let cells = [
            self.voices.len().to_string(),
            starts.to_string(),
            format!("{:.0}", median(self.start_ns.iter().copied())),
            format!("{:.0}", minimum(self.start_ns.iter().copied())),
            if_rust(format!("{:.1}", self.in_start.allocs as f64 / starts as f64)),
            heap(self.in_first_render),
            heap(self.in_render),
        ];
        print_row(&self.peer.name, &cells);
    }
}

fn render_tick(engine: &mut dyn Engine, mut calls: HeapCalls) -> HeapCalls {
    let mut out = [0.0; 2 * BLOCK];
    for _ in 0..TICK / BLOCK {
        calls.count(|| engine.render(&mut out));
    }
    calls
}

pub fn run(peers: &[Peer]) -> Result<(), String> {
    let columns = [
        "voices",
        "starts",
        "median ns/start",
        "min",
        "control allocs/start",
        "render allocs / frees, first tick",
        "render allocs / frees, churn",
    ];
    for workload in [Workload::Pitched, Workload::Spatial] {
        let mut runners: Vec<Runner> = peers.iter().map(|peer| Runner::new(peer, workload)).collect();
        for _ in 0..rounds() {
            for runner in &mut runners {
                (0..TICKS_PER_TURN).for_each(|_| runner.tick());
            }
        }
        print_header(&format!("Churn, {workload:?}"), &columns);
        runners.iter().for_each(Runner::print);
    }
    Ok(())
}
