//! Scenarios: timed lists of calls to the engine, written in TOML. Any thread.
//!
//! A [`Scenario`] that was read without error is consistent: its cues are in time order, its numbers
//! are in range, and each name it uses was defined before. Its banks have been read; its audio files have not been looked at.

mod banks;
mod cue;
mod header;
mod kit;
mod mix;
mod names;
mod read_cue;
mod read_play;
mod replay;
mod values;

use std::path::{Path, PathBuf};
use std::time::Duration;

pub use banks::bank_path;
pub use cue::{Action, Cue, Duck, Motion, Name, Place, Play, Steering, Taken};
pub use kit::{Kit, Player, Tenant};
pub use mix::Mix;
pub use replay::{Question, Replay, Tick};

use crate::bank::{BANK_SIZE, Bank, Opener, Stack};
use crate::fields::{Reader, Table};
use crate::{Diagnostic, Diagnostics, SizeLimit, Source};

/// How large a recording's file may be. Any other scenario may be as large as a bank.
const RECORDING_SIZE: SizeLimit = SizeLimit { bytes: 128 << 20, kind: "recording" };

/// How many cues a scenario that is no recording may have. All wait in the engine at once.
pub const MAX_CUES: usize = 1 << 17;

/// The buses that every engine has. The first is the parent of the others.
pub const STANDARD_BUSES: [&str; 6] = ["master", "music", "sfx", "ui", "voice", "ambience"];

/// The name that `move` knows the listener by.
pub const LISTENER: &str = "listener";

/// What to play and when.
#[derive(Clone, Debug)]
pub struct Scenario {
    /// The file it came from, which its paths are relative to.
    pub source: Source,
    /// How long it lasts.
    pub length: Duration,
    /// The seed of every random choice.
    pub seed: u64,
    /// The mix rate, in frames a second.
    pub rate: u32,
    /// The speakers to mix for.
    pub output: Output,
    /// Whether voices are resampled at the `"fast"` quality rather than the `"high"`.
    pub is_fast: bool,
    /// The SOFA file for headphones, in place of the built-in ears.
    pub hrtf: Option<Name>,
    /// How many metres one unit of its positions, velocities and zones is.
    pub metres_per_unit: f32,
    /// If its world has two dimensions, how far to one side a sound must be to come from that side alone.
    pub pan_width: Option<f32>,
    /// The banks to mount, as they were when it was read.
    pub banks: Stack,
    /// What else it takes to repeat a live run, if it is a recording of one.
    pub replay: Option<Replay>,
    /// The buses beyond the standard ones, each after its parent.
    pub buses: Vec<Bus>,
    /// In time order. Cues of the same time keep the order they were written in, as do all of a recording's.
    pub cues: Vec<Cue>,
    /// What is allowed, but probably a mistake. After [`salvage`](Self::salvage), the errors too.
    pub problems: Diagnostics,
}

/// A bus of the scenario's own.
#[derive(Clone, Debug, PartialEq)]
pub struct Bus {
    /// What cues call it.
    pub name: Name,
    /// The bus it feeds.
    pub parent: Name,
}

/// A set of speakers.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Output {
    /// `"mono"`
    Mono,
    /// `"stereo"`
    #[default]
    Stereo,
    /// `"quad"`
    Quad,
    /// `"5.1"`
    Surround51,
    /// `"7.1"`
    Surround71,
    /// `"headphones"`
    Headphones,
}

impl Output {
    /// Every output.
    pub const ALL: [Self; 6] =
        [Self::Mono, Self::Stereo, Self::Quad, Self::Surround51, Self::Surround71, Self::Headphones];

    /// What a scenario calls it.
    pub const fn name(self) -> &'static str {
        match self {
            Self::Mono => "mono",
            Self::Stereo => "stereo",
            Self::Quad => "quad",
            Self::Surround51 => "5.1",
            Self::Surround71 => "7.1",
            Self::Headphones => "headphones",
        }
    }

    /// The output that a scenario calls `name`.
    pub fn named(name: &str) -> Option<Self> {
        Self::ALL.into_iter().find(|output| output.name() == name)
    }

    /// The number of speakers.
    pub const fn channels(self) -> u32 {
        match self {
            Self::Mono => 1,
            Self::Stereo | Self::Headphones => 2,
            Self::Quad => 4,
            Self::Surround51 => 6,
            Self::Surround71 => 8,
        }
    }
}

impl Scenario {
    /// Reads and checks the file at `path`.
    pub fn read(path: impl AsRef<Path>) -> Result<Self, Diagnostics> {
        Self::parse(Self::read_source(path.as_ref())?)
    }

    /// The text of the file at `path`, unless it is too large to be a scenario.
    pub fn read_source(path: &Path) -> Result<Source, Diagnostic> {
        let source = Source::read(path, &RECORDING_SIZE)?;
        if !source.text().contains("\n[replay]") {
            BANK_SIZE.check_text(&source)?;
        }
        Ok(source)
    }

    /// Reads and checks text.
    pub fn parse(source: Source) -> Result<Self, Diagnostics> {
        let scenario = Self::salvage(source)?;
        if scenario.problems.has_errors() { Err(scenario.problems) } else { Ok(scenario) }
    }

    /// Reads all that makes sense, and leaves the errors among the [`problems`](Self::problems), so
    /// that a caller can add the problems it finds in the audio files to the same report. The result
    /// is fit to play only if there are no errors. Fails if the text is not TOML, or a bank is broken.
    pub fn salvage(source: Source) -> Result<Self, Diagnostics> {
        Self::salvage_with(source, &[], |path| Bank::read(path))
    }

    /// As [`salvage`](Self::salvage), with more banks on top of those that it lists, and all read by `opener`.
    pub fn salvage_with(source: Source, more_banks: &[PathBuf], opener: Opener) -> Result<Self, Diagnostics> {
        let reader = Reader::new(&source);
        let document = reader.document()?;
        let mut root = Table::new(&reader, &document, 0..0);

        // Without its banks, every sound and signal would be blamed.
        let Some(banks) = banks::read(&mut root, more_banks, opener) else { return Err(reader.problems()) };
        let mut scenario = header::read(&mut root, banks);
        let ticks = scenario.replay.as_ref().map(|replay| replay.ticks.len());
        let cues = root.get("cue").map(|cues| cues.list("[[cue]]")).unwrap_or_default();
        if let Some(excess) = cues.get(MAX_CUES).filter(|_| ticks.is_none()) {
            return Err(excess
                .error(format!("a scenario may have {MAX_CUES} cues, and this has {}", cues.len()))
                .into());
        }
        scenario.cues = cues.iter().filter_map(|cue| read_cue::read(cue.table("[[cue]]")?, ticks)).collect();
        scenario.cues.sort_by_key(|cue| cue.taken.map(|taken| taken.tick).ok_or(cue.at));
        root.finish("a scenario");

        names::check(&reader, &scenario);
        if scenario.replay.is_none() {
            banks::check(&reader, &scenario);
        }
        Ok(Self { problems: reader.problems(), ..scenario })
    }

    /// Whether an emitter's name means the listener, as that of a scene's own may.
    pub fn is_listener(&self, name: &str) -> bool {
        let mut of_banks = self.banks.banks().filter_map(|bank| bank.stage.listener.as_ref());
        name == LISTENER || of_banks.any(|listener| listener.text == name)
    }
}
