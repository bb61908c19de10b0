//! `belfry play`: hands the input to an engine on a device, and watches until it is over. Main thread.

use std::time::Duration;
use std::{fmt, thread};

use anyhow::Result;
use belfry::{Engine, Event, Frame, Settings};
use clap::builder::RangedU64ValueParser;

use crate::input::{Input, InputArgs};
use crate::interrupt;
use crate::meters::Meters;
use crate::terminal::{self, Live};

/// Time for streams to fill, so that the first cues land on their frames like the rest.
const LEAD_IN: Duration = Duration::from_millis(250);
const BETWEEN_UPDATES: Duration = Duration::from_millis(40);

#[derive(clap::Args)]
pub struct Args {
    #[command(flatten)]
    input: InputArgs,
    #[command(flatten)]
    device: DeviceArgs,
}

#[derive(clap::Args)]
pub struct DeviceArgs {
    /// A name or id from `belfry devices` [default: the system's]
    #[arg(long, value_name = "NAME")]
    device: Option<String>,
    /// The frames that the device takes at a time; fewer answer sooner and glitch more easily
    #[arg(long, value_name = "N", default_value_t = Settings::default().buffer)]
    #[arg(value_parser = RangedU64ValueParser::<usize>::new().range(32..=8_192))]
    buffer: usize,
}

#[derive(Debug)]
pub struct NoDevice;

impl fmt::Display for NoDevice {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("there is no sound device to play on; `belfry render` writes a WAV instead")
    }
}

impl std::error::Error for NoDevice {}

pub fn run(args: &Args) -> Result<()> {
    let input = Input::read(&args.input)?;
    play(&input, args.input.adjust(input.settings()?)?, &args.device, &mut ())
}

/// Whoever is at the terminal. `()` only watches.
pub trait Player {
    /// Lines for under the meters.
    fn legend(&self, _audio: &Engine) -> Vec<String> {
        Vec::new()
    }

    /// Lets up to `time` pass, and returns whether to play on.
    fn wait(&mut self, _audio: &Engine, time: Duration) -> Result<bool> {
        thread::sleep(time);
        Ok(true)
    }
}

impl Player for () {}

pub fn play(input: &Input, settings: Settings, args: &DeviceArgs, player: &mut dyn Player) -> Result<()> {
    let settings = Settings { device: args.device.clone(), buffer: args.buffer, ..settings };
    let audio = Engine::open_with(settings)?;
    let booking = input.book(&audio, LEAD_IN)?;
    let device = audio.device().ok_or(NoDevice)?;
    terminal::note(format_args!("playing {} on {} ({})", input.name(), device.name, device.host));

    if let Err(error) = audio.watch_banks() {
        terminal::warn(error);
    }

    interrupt::defer()?;
    let since_start = |frame: Frame| Frame(frame.0.saturating_sub(booking.start.0)).time(audio.sample_rate());
    let end = (!booking.is_endless).then_some(booking.end);
    let (mut live, mut meters) = (Live::new(), Meters::new(end.map(since_start)));
    while end.is_none_or(|end| audio.now() < end) {
        narrate(&audio, &mut live)?;
        live.draw(&[meters.lines(since_start(audio.now()), &audio.report()), player.legend(&audio)].concat());
        interrupt::check()?;
        if !player.wait(&audio, BETWEEN_UPDATES)? {
            break;
        }
    }
    narrate(&audio, &mut live)?;
    drop(live);

    if let late @ 1.. = audio.report().late_callbacks {
        terminal::warn(format_args!("late callbacks: {late}; a larger --buffer may help"));
    }
    Ok(())
}

/// Where there are banks a failure is not the end, because the next save may mend it.
fn narrate(audio: &Engine, live: &mut Live) -> Result<()> {
    for event in audio.update() {
        match event {
            Event::Reloaded(_) => live.above(|| terminal::note("reloaded a bank")),
            Event::Caption { caption, .. } => live.above(|| match caption.speaker {
                Some(speaker) => terminal::note(format_args!("{speaker}: {}", caption.text)),
                None => terminal::note(caption.text),
            }),
            Event::Failed(error) if audio.banks().banks().len() > 0 => {
                live.above(|| terminal::complain(&error.into()));
            }
            event => live.relay(vec![event])?,
        }
    }
    Ok(())
}
