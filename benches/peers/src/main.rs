//! Measures game-audio engines on the same scenes and prints Markdown tables. See README.md.

mod game;
mod measure;
mod peers;
mod probe;
mod scene;

use std::{env, process::ExitCode};

const USAGE: &str =
    "usage: peers <ratios|wide|headphones|reverb|check|speed|quality|churn> [part of a peer's name]...";

fn main() -> ExitCode {
    // Keeps OpenAL from probing the machine's sound servers when it loads.
    // SAFETY: there is no other thread yet.
    unsafe { env::set_var("ALSOFT_DRIVERS", "null") };

    let mut args = env::args().skip(1);
    let command = args.next();
    let measure = match command.as_deref() {
        Some("ratios") => measure::ratios::run,
        Some("wide") => measure::wide::run,
        Some("headphones") => measure::headphones::run,
        Some("reverb") => measure::reverb::run,
        Some("check") => measure::check::run,
        Some("speed") => measure::speed::run,
        Some("quality") => measure::quality::run,
        Some("churn") => measure::churn::run,
        _ => {
            eprintln!("{USAGE}");
            return ExitCode::FAILURE;
        }
    };
    let wanted: Vec<String> = args.collect();
    let mut peers = peers::all();
    peers.retain(|peer| {
        !peer.is_binaural || matches!(command.as_deref(), Some("ratios" | "wide" | "headphones"))
    });
    peers.retain(|peer| wanted.is_empty() || wanted.iter().any(|part| peer.name.contains(part)));
    if peers.is_empty() {
        eprintln!("no peer matches {wanted:?}");
        return ExitCode::FAILURE;
    }
    match measure(&peers) {
        Ok(()) => ExitCode::SUCCESS,
        Err(problem) => {
            eprintln!("peers: {problem}");
            ExitCode::FAILURE
        }
    }
}
