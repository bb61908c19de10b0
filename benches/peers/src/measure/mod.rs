//! The measurements, one per subcommand.

mod chart;
pub mod check;
pub mod churn;
pub mod headphones;
pub mod quality;
pub mod ratios;
pub mod reverb;
pub mod speed;
pub mod wide;

use std::env;

use crate::peers::Engine;
use crate::scene::BLOCK;

/// The voice count at which targets are set.
const TARGET_VOICES: usize = 1024;

/// The voice counts to measure: `PEERS_VOICES`, a comma-separated list of multiples of 64.
fn voice_counts() -> Vec<usize> {
    let counts = env::var("PEERS_VOICES").unwrap_or_else(|_| "64,1024,4096".into());
    counts.split(',').map(|count| count.parse().expect("PEERS_VOICES lists numbers")).collect()
}

/// How many interleaved rounds to time: `PEERS_ROUNDS`.
fn rounds() -> usize {
    env::var("PEERS_ROUNDS").map_or(21, |rounds| rounds.parse().expect("PEERS_ROUNDS is a number"))
}

/// Renders `skip` blocks, then returns the left and right channels of the next `keep`.
fn record(engine: &mut dyn Engine, skip: usize, keep: usize) -> [Vec<f64>; 2] {
    let mut channels = [Vec::new(), Vec::new()];
    let mut out = [0.0; 2 * BLOCK];
    for block in 0..skip + keep {
        engine.render(&mut out);
        if block >= skip {
            for (index, &sample) in out.iter().enumerate() {
                channels[index % 2].push(f64::from(sample));
            }
        }
    }
    channels
}

fn power(samples: &[f64]) -> f64 {
    samples.iter().map(|sample| sample * sample).sum::<f64>() / samples.len() as f64
}

fn decibels(power_ratio: f64) -> f64 {
    10.0 * power_ratio.log10()
}

fn print_header(title: &str, columns: &[impl AsRef<str>]) {
    let columns: Vec<&str> = columns.iter().map(AsRef::as_ref).collect();
    println!("\n## {title}\n\n| peer | {} |\n|{}", columns.join(" | "), "---|".repeat(columns.len() + 1));
}

fn print_row(peer: &str, cells: &[String]) {
    println!("| {peer} | {} |", cells.join(" | "));
}
