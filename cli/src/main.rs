//! The `belfry` command. Its own work runs on the main thread.
//!
//! Results go to standard output and the rest to standard error. The exit status is 0 when done, 1 for a
//! problem with the input, 2 for wrong usage and 130 when interrupted.

mod audition;
mod catalog;
mod check;
mod demo;
mod devices;
mod import;
mod info;
mod input;
mod interrupt;
mod meters;
mod plan;
mod play;
mod plot;
mod probe;
mod progress;
mod render;
mod stock;
mod terminal;

use std::process::ExitCode;

use clap::Parser;

/// Plays, renders and inspects game audio
#[derive(Parser)]
#[command(name = "belfry", version)]
enum Command {
    /// Play an audio file, a sound or a scenario on a sound device
    Play(play::Args),
    /// Render an audio file, a sound or a scenario to a 32-bit float WAV
    Render(render::Args),
    /// List what a scenario would play, without mixing it
    Plan(plan::Args),
    /// Show the format, levels and loop points of an audio file
    Info(info::Args),
    /// Report every problem in sound banks and their files
    Check(check::Args),
    /// Copy audio files into a TOML bank, and record where they came from
    Import(import::Args),
    /// List, search, describe or credit the sounds in banks
    Catalog(catalog::Args),
    /// Print the JSON Schema of TOML banks, for editors
    Schema,
    /// List the sound devices
    Devices(devices::Args),
    /// Work with the built-in sound library
    #[command(subcommand)]
    Stock(stock::Command),
    /// Play a minute's tour of the built-in sounds, or write it to a WAV if there is no device
    Demo(demo::Args),
}

fn main() -> ExitCode {
    let outcome = match Command::parse() {
        Command::Play(args) => play::run(&args),
        Command::Render(args) => render::run(&args),
        Command::Plan(args) => plan::run(&args),
        Command::Info(args) => info::run(&args),
        Command::Check(args) => check::run(&args),
        Command::Import(args) => import::run(&args),
        Command::Catalog(args) => catalog::run(&args),
        Command::Schema => terminal::print(&belfry_assets::bank::schema()),
        Command::Devices(args) => devices::run(&args),
        Command::Stock(command) => stock::run(&command),
        Command::Demo(args) => demo::run(&args),
    };
    match outcome {
        Ok(()) => ExitCode::SUCCESS,
        Err(error) if error.is::<interrupt::Interrupted>() => ExitCode::from(interrupt::STATUS),
        Err(error) => {
            terminal::complain(&error);
            ExitCode::FAILURE
        }
    }
}
