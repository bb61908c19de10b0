//! The things that can be played or rendered, and how each is handed to an engine. Main thread.

use std::path::{Path, PathBuf};
use std::time::Duration;

use anyhow::{Result, bail};
use belfry::scenario::{self, Output, Performance, Scenario};
use belfry::{Engine, Frame, Layout, Quality, Settings};
use belfry_assets::bank::{Bank, Stack};
use clap::builder::{PossibleValuesParser, TypedValueParser};
use clap::error::ErrorKind;

use crate::audition::Audition;
use crate::{info, terminal};

#[derive(clap::Args)]
pub struct InputArgs {
    /// An audio file, a scenario (.toml), a sound of a --bank, or a bank or scene that plays by itself
    pub input: PathBuf,
    /// A bank to mount; later ones override earlier ones, and those of a scenario
    #[arg(long = "bank", value_name = "BANK")]
    banks: Vec<PathBuf>,
    /// How long to give a sound or a bank [default: until it ends; if it never does, 10 in a render]
    #[arg(long, value_name = "S", value_parser = seconds)]
    seconds: Option<Duration>,
    /// The speakers for a file or a sound [default: stereo]
    #[arg(long, value_parser = layouts())]
    layout: Option<Layout>,
    /// Mix for headphones, with the ears in this SOFA file
    #[arg(long, value_name = "FILE.sofa", conflicts_with = "layout")]
    pub hrtf: Option<PathBuf>,
    /// How cleanly voices are resampled [default: a scenario's own, or high]
    #[arg(long, value_parser = qualities())]
    quality: Option<Quality>,
}

impl InputArgs {
    /// `settings`, with the quality and the speakers or ears that were asked for.
    pub fn adjust(&self, settings: Settings) -> Result<Settings> {
        let settings = Settings { quality: self.quality.unwrap_or(settings.quality), ..settings };
        Ok(match &self.hrtf {
            Some(path) => Settings { layout: Layout::Headphones, hrtf: scenario::hrtf(path)?, ..settings },
            None => Settings { layout: self.layout.unwrap_or(settings.layout), ..settings },
        })
    }

    pub fn refuse_for_a_scenario(&self, option: &str, key: &str) {
        if Input::is_scenario(&self.input) {
            let why = format!("{option} is for audio files and sounds; a scenario has its own `{key}`\n");
            clap::Error::raw(ErrorKind::ArgumentConflict, why).exit();
        }
    }
}

fn layouts() -> impl TypedValueParser<Value = Layout> {
    PossibleValuesParser::new(Output::ALL.map(Output::name))
        .try_map(|name| Output::named(&name).map(scenario::layout).ok_or("not a layout"))
}

fn qualities() -> impl TypedValueParser<Value = Quality> {
    PossibleValuesParser::new(["high", "fast"])
        .map(|name| if name == "fast" { Quality::Fast } else { Quality::High })
}

fn seconds(text: &str) -> Result<Duration> {
    Ok(Duration::try_from_secs_f64(text.parse()?)?)
}

pub enum Input {
    File(PathBuf),
    Scenario(Box<Scenario>),
    Audition(Audition),
}

/// An input whose calls have all been made.
pub struct Booking {
    pub start: Frame,
    pub end: Frame,
    /// Whether it would go on for ever, and `end` is only a place to cut it.
    pub is_endless: bool,
    /// Every file that it reads.
    pub files: Vec<PathBuf>,
}

impl Input {
    pub fn is_scenario(path: &Path) -> bool {
        has_extension(path, "toml") && !is_bank(path)
    }

    pub fn read(args: &InputArgs) -> Result<Self> {
        let InputArgs { input: path, banks, seconds, layout, hrtf, .. } = args;
        if layout.is_some() {
            args.refuse_for_a_scenario("--layout", "output");
        } else if hrtf.is_some() {
            args.refuse_for_a_scenario("--hrtf", "hrtf");
        }
        let mut audition = Audition::of(banks, *seconds)?;
        let input = if audition.choose(&path.to_string_lossy()) {
            Self::Audition(audition)
        } else if is_bank(path) {
            Self::Audition(audition.with_stage(path)?)
        } else if Self::is_scenario(path) {
            Self::Scenario(Box::new(scenario::read_with(path, banks)?))
        } else if banks.is_empty() || path.exists() {
            Self::File(path.into())
        } else {
            bail!(audition.unknown(&path.to_string_lossy()));
        };
        if seconds.is_some() && !matches!(input, Self::Audition(_)) {
            let why =
                "--seconds is for a bank or one of its sounds; a file or a scenario has its own length\n";
            clap::Error::raw(ErrorKind::ArgumentConflict, why).exit();
        }
        Ok(input)
    }

    pub fn name(&self) -> String {
        match self {
            Self::File(path) => path.display().to_string(),
            Self::Scenario(scenario) => scenario.source.path().display().to_string(),
            Self::Audition(audition) => audition.name(),
        }
    }

    pub fn settings(&self) -> Result<Settings> {
        Ok(match self {
            Self::Scenario(scenario) => scenario::settings(scenario)?,
            Self::Audition(audition) => audition.settings(),
            Self::File(_) => Settings::default(),
        })
    }

    /// Loads what is needed, and then books it to begin `lead_in` later.
    pub fn book(&self, audio: &Engine, lead_in: Duration) -> Result<Booking> {
        let soon = || Frame(audio.now().0 + Frame::at(lead_in, audio.sample_rate()).0);
        match self {
            Self::File(path) => {
                let frames = frames_when_mixed(path, audio.sample_rate())?;
                let clip = audio.stream(path)?;
                let start = soon();
                audio.at(start).play(clip);
                Ok(Booking {
                    start,
                    end: Frame(start.0 + frames),
                    is_endless: false,
                    files: vec![path.clone()],
                })
            }
            Self::Scenario(scenario) => {
                let performance = Performance::load(scenario, audio)?;
                terminal::show(&scenario.problems);
                let files = performance.files().chain([scenario.source.path().into()]);
                let files = files.chain(files_of_banks(&audio.banks())).collect();
                let start = soon();
                Ok(Booking { start, end: performance.start(start), is_endless: false, files })
            }
            Self::Audition(audition) => {
                let (length, is_endless) = audition.length(audio)?;
                let start = audition.start(audio, soon)?;
                Ok(Booking {
                    start,
                    end: Frame(start.0 + length),
                    is_endless,
                    files: files_of_banks(&audio.banks()),
                })
            }
        }
    }
}

fn has_extension(path: &Path, wanted: &str) -> bool {
    path.extension().is_some_and(|extension| extension.eq_ignore_ascii_case(wanted))
}

/// Of TOML files, only a bank says what `format` it has.
fn is_bank(path: &Path) -> bool {
    let document = || {
        let source = Bank::read_source(path).ok()?;
        source.text().contains("format").then(|| source.text().parse::<toml_edit::DocumentMut>().ok())?
    };
    has_extension(path, "json")
        || has_extension(path, "xml")
        || has_extension(path, "toml") && document().is_some_and(|document| document.contains_key("format"))
}

/// Their own files, their impulses and their clips.
pub fn files_of_banks(banks: &Stack) -> Vec<PathBuf> {
    let mut files = Vec::new();
    for bank in banks.banks() {
        files.push(bank.source.path().into());
        files.extend(bank.files().iter().map(|file| file.path.text.as_str().into()));
    }
    files
}

/// A seek finds the length that really decodes, where the header's may be missing or too long.
fn frames_when_mixed(path: &Path, mix_rate: u32) -> Result<u64> {
    let mut decoder = info::open(path)?;
    let frames = decoder.seek(u64::MAX)?;
    Ok((frames * u64::from(mix_rate)).div_ceil(decoder.format().sample_rate.into()))
}
