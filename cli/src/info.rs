//! `belfry info`: decodes a file piece by piece and measures it. Main thread.

use std::fmt::Display;
use std::fs::File;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result};
use belfry::decode::{Decoder, Format};
use ebur128::{Channel, EbuR128, Mode};
use serde::Serialize;

use crate::terminal;

const FRAMES_PER_READ: usize = 8192;

#[derive(clap::Args)]
pub struct Args {
    /// An audio file
    file: PathBuf,
    /// Print one JSON object
    #[arg(long)]
    json: bool,
}

/// Silence has no level, and audio under 400 ms no loudness.
#[derive(Serialize)]
struct Info {
    codec: &'static str,
    sample_rate: u32,
    channels: usize,
    frames: u64,
    seconds: f64,
    rms_dbfs: Option<f64>,
    peak_dbfs: Option<f64>,
    lufs: Option<f64>,
    loop_start: Option<u64>,
    loop_end: Option<u64>,
}

pub fn run(args: &Args) -> Result<()> {
    let info = measure(&args.file)?;
    if args.json { terminal::print_json(&info) } else { terminal::print(&table(&info)) }
}

pub fn open(path: &Path) -> Result<Decoder> {
    let name = path.display().to_string();
    Ok(Decoder::open(&name, File::open(path).context(name.clone())?)?)
}

fn measure(path: &Path) -> Result<Info> {
    let mut decoder = open(path)?;
    let format = decoder.format().clone();
    // The histogram keeps memory constant.
    let mut loudness = EbuR128::new(format.channels as u32, format.sample_rate, Mode::I | Mode::HISTOGRAM)?;
    loudness.set_channel_map(&loudness_channels(&format))?;

    let mut buffer = vec![0.0; FRAMES_PER_READ * format.channels];
    let (mut frames, mut peak, mut energy) = (0, 0.0_f64, 0.0);
    while let read @ 1.. = decoder.read(&mut buffer)? {
        let samples = &buffer[..read * format.channels];
        loudness.add_frames_f32(samples)?;
        for sample in samples.iter().copied().map(f64::from) {
            peak = peak.max(sample.abs());
            energy += sample * sample;
        }
        frames += read as u64;
    }
    decoder.take_warnings().iter().for_each(terminal::warn);

    let level = |decibels: f64| decibels.is_finite().then(|| (decibels * 1000.0).round() / 1000.0 + 0.0);
    let loop_start = format.loop_start.filter(|&start| start < frames);
    Ok(Info {
        codec: format.codec,
        sample_rate: format.sample_rate,
        channels: format.channels,
        frames,
        seconds: frames as f64 / f64::from(format.sample_rate),
        rms_dbfs: level(10.0 * (energy / (frames as f64 * format.channels as f64)).log10()),
        peak_dbfs: level(20.0 * peak.log10()),
        lufs: level(loudness.loudness_global()?),
        loop_start,
        loop_end: loop_start.map(|_| format.loop_end.unwrap_or(frames)),
    })
}

/// ITU-R BS.1770 leaves out the LFE, and adds 1.5 dB to speakers between 60 and 120 degrees: the side
/// pair, or the back pair where there is no side pair. All the others count alike.
fn loudness_channels(format: &Format) -> Vec<Channel> {
    const LOW_FREQUENCY: u32 = 0x8;
    const BACK_PAIR: u32 = 0x30;
    const SIDE_PAIR: u32 = 0x600;

    let surrounds = if format.channel_mask & SIDE_PAIR == 0 { BACK_PAIR } else { SIDE_PAIR };
    let speakers = (0..u32::BITS).map(|bit| 1 << bit).filter(|speaker| format.channel_mask & speaker != 0);
    let weighted_as = |speaker| match speaker {
        LOW_FREQUENCY => Channel::Unused,
        _ if speaker & surrounds != 0 => Channel::LeftSurround,
        _ => Channel::Center,
    };
    speakers.map(weighted_as).collect()
}

fn table(info: &Info) -> String {
    let level = |level: Option<f64>, unit| or_none(level.map(|level| format!("{level:.2} {unit}")));
    let region = info.loop_start.zip(info.loop_end).map(|(start, end)| format!("frames {start} to {end}"));
    let rows = [
        ("codec", info.codec.to_owned()),
        ("sample rate", format!("{} Hz", info.sample_rate)),
        ("channels", info.channels.to_string()),
        ("length", format!("{:.3} s ({} frames)", info.seconds, info.frames)),
        ("RMS", level(info.rms_dbfs, "dBFS")),
        ("peak", level(info.peak_dbfs, "dBFS")),
        ("loudness", level(info.lufs, "LUFS")),
        ("loop", or_none(region)),
    ];
    rows.map(|(name, value)| format!("{name:<13}{value}")).join("\n")
}

fn or_none(value: Option<impl Display>) -> String {
    value.map_or("none".into(), |value| value.to_string())
}
