//! Steady-state cost. All peers are open at once and take short turns, so that they share
//! whatever else the machine is doing.

use super::{print_header, print_row, rounds, voice_counts};
use crate::game::{Cost, Game, LAP};
use crate::peers::Peer;
use crate::probe::{median, minimum};
use crate::scene::*;

/// A turn is this long untimed, to refill the caches, and then at least this long timed.
const HALF_TURN_NS: f64 = 8e6;

struct Runner<'a> {
    name: &'a str,
    game: Game,
    /// In nanoseconds per voice-frame.
    turns: Vec<Cost>,
}

impl<'a> Runner<'a> {
    fn new(peer: &'a Peer, scene: Scene) -> Self {
        Self { name: &peer.name, game: Game::new(peer, scene), turns: Vec::new() }
    }

    fn half_turn(&mut self) -> Cost {
        let (mut spent, mut laps) = (Cost::default(), 0);
        while spent.total() < HALF_TURN_NS {
            spent += self.game.lap();
            laps += 1;
        }
        let voice_frames = (laps * LAP * self.game.scene.voices.len()) as f64;
        Cost { control: spent.control / voice_frames, render: spent.render / voice_frames }
    }

    fn turn(&mut self) {
        self.half_turn();
        let cost = self.half_turn();
        self.turns.push(cost);
    }

    fn totals(&self) -> impl Iterator<Item = f64> {
        self.turns.iter().map(|cost| cost.total())
    }

    fn print(&self) {
        let total = median(self.totals());
        let control = median(self.turns.iter().map(|cost| cost.control));
        let cells = [
            self.game.scene.voices.len().to_string(),
            format!("{total:.3}"),
            format!("{:.3}", minimum(self.totals())),
            format!("{:.0}", 1e9 / f64::from(RATE) / total),
            format!("{control:.3}"),
            format!("{:.1}", control * TICK as f64),
        ];
        print_row(self.name, &cells);
    }
}

fn race<'a>(rounds: usize, entries: impl IntoIterator<Item = (&'a Peer, Scene)>) -> Vec<Runner<'a>> {
    let mut runners: Vec<Runner> =
        entries.into_iter().map(|(peer, scene)| Runner::new(peer, scene)).collect();
    for _ in 0..rounds {
        runners.iter_mut().for_each(Runner::turn);
    }
    runners
}

/// The median nanoseconds per voice-frame of each peer on its scene.
pub fn costs<'a>(rounds: usize, entries: impl IntoIterator<Item = (&'a Peer, Scene)>) -> Vec<f64> {
    race(rounds, entries).iter().map(|runner| median(runner.totals())).collect()
}

/// Prints one table, and returns each peer's median nanoseconds per voice-frame.
pub fn measure<'a>(
    peers: impl IntoIterator<Item = &'a Peer>,
    workload: Workload,
    voices: usize,
) -> Vec<(&'a str, f64)> {
    let entries = peers.into_iter().map(|peer| (peer, Scene::noise(workload, voices.min(peer.max_voices))));
    let runners = race(rounds(), entries.filter(|(peer, scene)| (peer.supports)(scene)));
    let columns =
        ["voices", "median ns/voice-frame", "min", "voices/core", "of which control", "control ns/move"];
    print_header(&format!("{workload:?}, {voices} voices"), &columns);
    runners.iter().for_each(Runner::print);
    runners.iter().map(|runner| (runner.name, median(runner.totals()))).collect()
}

pub fn run(peers: &[Peer]) -> Result<(), String> {
    let scenes = std::env::var("PEERS_SCENES").ok();
    for workload in Workload::ALL
        .into_iter()
        .filter(|workload| scenes.as_ref().is_none_or(|scenes| scenes.contains(&workload.name())))
    {
        for voices in voice_counts() {
            measure(peers, workload, voices);
        }
    }
    Ok(())
}
