//! `belfry demo`: a tour of the stock library, which needs no files. Main thread.

mod keys;

use std::path::{Path, PathBuf};

use anyhow::Result;
use belfry::scenario::Scenario;
use belfry_assets::{Source, printable};

use crate::input::Input;
use crate::play::{self, DeviceArgs, NoDevice, Player};
use crate::{render, terminal};
use keys::Keys;

#[derive(clap::Args)]
pub struct Args {
    /// Write the tour to this WAV instead of playing it
    #[arg(short, long, value_name = "OUT.wav", conflicts_with_all = ["device", "buffer"])]
    output: Option<PathBuf>,
    #[command(flatten)]
    device: DeviceArgs,
}

pub fn run(args: &Args) -> Result<()> {
    let source = Source::new("the demo", include_str!("tour.toml"));
    let tour = Input::Scenario(Box::new(Scenario::salvage_with(source, &[], belfry::read_bank)?));
    if let Some(path) = &args.output {
        return write(&tour, path);
    }
    let player: &mut dyn Player = if Keys::are_there() { &mut Keys::default() } else { &mut () };
    match play::play(&tour, tour.settings()?, &args.device, player) {
        Err(error) if error.is::<NoDevice>() => {
            terminal::note("there is no sound device, so the demo goes to a file");
            write(&tour, Path::new("belfry-demo.wav"))
        }
        outcome => outcome,
    }
}

fn write(tour: &Input, path: &Path) -> Result<()> {
    render::render(tour, tour.settings()?, render::DEFAULT_BLOCK, path, None)?;
    terminal::print(&printable(&format!("wrote {}", std::path::absolute(path)?.display())))
}
