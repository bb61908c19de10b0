//! `belfry render`: mixes offline, a block at a time, into a WAV and perhaps a picture. Main thread.

use std::fs;
use std::path::{Path, PathBuf};
use std::time::Duration;

use anyhow::{Context, Result, bail};
use belfry::golden::{StagedFile, WavWriter};
use belfry::{Engine, Settings};
use clap::value_parser;

use crate::input::{Input, InputArgs};
use crate::interrupt;
use crate::plot::Plot;
use crate::progress::Progress;
use crate::terminal::{self, Live};

pub const DEFAULT_BLOCK: u32 = 512;

#[derive(clap::Args)]
pub struct Args {
    #[command(flatten)]
    input: InputArgs,
    /// The WAV to write
    #[arg(short, long, value_name = "OUT.wav")]
    output: PathBuf,
    /// The callback size to imitate, in frames; the result is the same for any
    #[arg(long, value_name = "N", default_value_t = DEFAULT_BLOCK)]
    #[arg(value_parser = value_parser!(u32).range(1..=1 << 20))]
    block: u32,
    /// Also draw the waveform, spectrogram and bus levels
    #[arg(long, value_name = "OUT.png")]
    plot: Option<PathBuf>,
    /// The mix rate for a file or a sound [default: 48000]
    #[arg(long, value_name = "HZ", value_parser = value_parser!(u32).range(8_000..=384_000))]
    rate: Option<u32>,
}

pub fn run(args: &Args) -> Result<()> {
    if args.rate.is_some() {
        args.input.refuse_for_a_scenario("--rate", "rate");
    }
    let input = Input::read(&args.input)?;
    let mut settings = args.input.adjust(input.settings()?)?;
    settings.sample_rate = args.rate.unwrap_or(settings.sample_rate);
    refuse_to_overwrite(args.input.hrtf.as_slice(), &args.output, args.plot.as_deref())?;
    render(&input, settings, args.block, &args.output, args.plot.as_deref())
}

pub fn render(
    input: &Input,
    settings: Settings,
    block: u32,
    wav_path: &Path,
    png_path: Option<&Path>,
) -> Result<()> {
    let (audio, mut output) = Engine::offline(settings)?;
    let booking = input.book(&audio, Duration::ZERO)?;
    let (rate, layout, frames) = (audio.sample_rate(), audio.layout(), booking.end.0);
    refuse_to_overwrite(&booking.files, wav_path, png_path)?;
    if booking.is_endless {
        let seconds = booking.end.time(rate).as_secs();
        terminal::note(format_args!(
            "{} never ends, so {seconds} s are rendered; see --seconds",
            input.name()
        ));
    }

    interrupt::defer()?;
    let mut wav =
        WavWriter::create(wav_path, rate, layout.channels(), frames).with_context(writing(wav_path))?;
    let png = png_path.map(|path| StagedFile::create(path).with_context(writing(path))).transpose()?;
    let mut plot = png.is_some().then(|| Plot::new(rate, layout, frames));
    // The meters are read between blocks, and must be read more often than they change.
    let block = u64::from(if plot.is_some() { block.min(rate / 100) } else { block });

    let mut live = Live::new();
    let mut progress = Progress::new(frames as f64 / f64::from(rate), &live);
    let mut buffer = vec![0.0; block as usize * layout.channels()];
    for start in (0..frames).step_by(block as usize) {
        let end = frames.min(start + block);
        let samples = &mut buffer[..(end - start) as usize * layout.channels()];
        output.render(samples);
        wav.write(samples).with_context(writing(wav_path))?;
        if let Some(plot) = &mut plot {
            plot.push(samples, &audio.report());
        }
        live.relay(audio.update())?;
        progress.show(end as f64 / frames as f64, &mut live);
        interrupt::check()?;
    }
    live.relay(audio.update())?;

    if let (Some(plot), Some(mut png), Some(path)) = (plot, png, png_path) {
        plot.write_png(&format!("{}, at {rate} Hz", input.name()), &mut png).with_context(writing(path))?;
        png.commit().with_context(writing(path))?;
    }
    wav.finish().with_context(writing(wav_path))
}

pub fn writing(path: &Path) -> impl FnOnce() -> String {
    move || format!("cannot write {}", path.display())
}

pub fn refuse_to_overwrite(inputs: &[PathBuf], wav: &Path, png: Option<&Path>) -> Result<()> {
    for output in [wav].into_iter().chain(png) {
        let target = real_path(output);
        if inputs.iter().any(|input| real_path(input) == target) {
            bail!("will not overwrite {}, which is an input", output.display());
        }
    }
    if png.is_some_and(|png| real_path(png) == real_path(wav)) {
        bail!("the WAV and the plot cannot both be written to {}", wav.display());
    }
    Ok(())
}

/// One spelling for each file, whether or not it exists yet.
fn real_path(path: &Path) -> PathBuf {
    let by_folder =
        || Some(fs::canonicalize(Path::new(".").join(path.parent()?)).ok()?.join(path.file_name()?));
    fs::canonicalize(path).ok().or_else(by_folder).unwrap_or_else(|| path.into())
}
