//! Scenarios: timed lists of calls, written in TOML, for tests and for trying sounds out.
//!
//! All of this runs on the caller's thread. [`render`] goes from a file to samples in one step, for
//! [golden tests](crate::golden). To play a scenario on an engine of your own:
//!
//! ```no_run
//! use belfry::scenario::{self, Performance};
//!
//! let scenario = scenario::read("chase.toml")?;
//! let (audio, mut output) = belfry::Engine::offline(scenario::settings(&scenario)?)?;
//! Performance::load(&scenario, &audio)?.start(audio.now());
//! let samples = output.render_for(scenario.length);
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

mod conductor;
mod kit;
mod mix;
mod performance;
mod play;
mod replay;

use std::path::{Path, PathBuf};

use belfry_assets::bank::Stack;
use belfry_assets::scenario::{Action, Mix, STANDARD_BUSES};
pub use belfry_assets::scenario::{Output, Scenario};
pub use belfry_assets::{Diagnostic, Diagnostics, Severity};
pub use performance::Performance;

use crate::golden::Audio;
use crate::{AudioFile, Dimensions, Engine, Error, Event, Hrtf, Layout, Quality, Settings};

/// Reads and checks the scenario at `path`. If it has errors, those of its audio files come with them,
/// so that one run shows them all.
pub fn read(path: impl AsRef<Path>) -> Result<Scenario, Diagnostics> {
    read_with(path, &[])
}

/// As [`read`], with more banks on top of those that it lists.
pub fn read_with(path: impl AsRef<Path>, more_banks: &[PathBuf]) -> Result<Scenario, Diagnostics> {
    let scenario =
        Scenario::salvage_with(Scenario::read_source(path.as_ref())?, more_banks, crate::read_bank)?;
    if !scenario.problems.has_errors() {
        return Ok(scenario);
    }
    let (_, file_problems) =
        performance::open_files(&scenario, |path, _| AudioFile::from(path).decoder().map(drop));
    Err(scenario
        .problems
        .iter()
        .cloned()
        .chain(file_problems)
        .chain(performance::rehearse(&scenario))
        .chain(performance::excess_sends(&scenario))
        .collect())
}

/// The default settings, with the scenario's rate, speakers, quality, world and seed, and what its banks ask for.
/// Fails if it names a SOFA file that cannot be used.
pub fn settings(scenario: &Scenario) -> Result<Settings, Diagnostics> {
    let Some(file) = &scenario.hrtf else { return Ok(settings_but_ears(scenario)) };
    let blame = |error: Error| Diagnostic::error(&scenario.source, file.span.clone(), error.to_string());
    let hrtf = hrtf(&scenario.source.resolve(&file.value)).map_err(blame)?;
    Ok(Settings { hrtf, ..settings_but_ears(scenario) })
}

/// The ears in the SOFA file at `path`.
#[cfg(feature = "sofa")]
pub fn hrtf(path: &Path) -> Result<Hrtf, Error> {
    let file = AudioFile::from(path);
    Hrtf::from_sofa(file.name(), &file.read_all()?).map_err(|error| Error::Invalid(error.to_string()))
}

#[cfg(not(feature = "sofa"))]
fn hrtf(path: &Path) -> Result<Hrtf, Error> {
    Err(Error::Invalid(format!("{}: reading it needs the `sofa` feature", path.display())))
}

fn settings_but_ears(scenario: &Scenario) -> Settings {
    // All calls are made at the start, before any removed bus has given its place back.
    let added = scenario.cues.iter().filter(|cue| matches!(cue.action, Action::Mix(Mix::AddBus { .. }, _)));
    let base = settings_with_room(&scenario.banks, scenario.buses.len() + added.count());
    let (voices, block) =
        scenario.replay.as_ref().map_or((base.voices, base.block), |replay| (replay.voices, replay.block));
    let (sample_rate, layout, seed) = (scenario.rate, layout(scenario.output), Some(scenario.seed));
    let dimensions = scenario.pan_width.map_or(Dimensions::Three, |pan_width| Dimensions::Two { pan_width });
    let metres_per_unit = scenario.metres_per_unit;
    let quality = if scenario.is_fast { Quality::Fast } else { Quality::High };
    Settings { sample_rate, layout, quality, seed, voices, block, dimensions, metres_per_unit, ..base }
}

/// The default settings, with the voices that `banks` ask for and room for their buses.
pub fn settings_for_banks(banks: &Stack) -> Settings {
    settings_with_room(banks, 0)
}

fn settings_with_room(banks: &Stack, more_buses: usize) -> Settings {
    let defaults = Settings::default();
    let buses = STANDARD_BUSES.len() + banks.banks().map(|bank| bank.buses.len()).sum::<usize>() + more_buses;
    let voices = banks.banks().rev().find_map(|bank| bank.stage.voices).unwrap_or(defaults.voices);
    Settings { voices, buses: defaults.buses.max(buses), ..defaults }
}

/// The speakers that a scenario's `output` stands for.
pub fn layout(output: Output) -> Layout {
    match output {
        Output::Mono => Layout::Mono,
        Output::Stereo => Layout::Stereo,
        Output::Quad => Layout::Quad,
        Output::Surround51 => Layout::Surround51,
        Output::Surround71 => Layout::Surround71,
        Output::Headphones => Layout::Headphones,
    }
}

/// Renders the scenario at `path` into memory, offline. The samples are those that `belfry render` writes.
pub fn render(path: impl AsRef<Path>) -> Result<Audio, Diagnostics> {
    let scenario = read(path)?;
    let blame = |error: Error| Diagnostic::error(&scenario.source, None, error.to_string());
    let (audio, mut output) = Engine::offline(settings(&scenario)?).map_err(blame)?;
    Performance::load(&scenario, &audio)?.start(audio.now());
    let samples = output.render_for(scenario.length);
    for event in audio.update() {
        if let Event::Failed(error) = event {
            return Err(blame(error).into());
        }
    }
    Ok(Audio { rate: scenario.rate, channels: audio.layout().channels(), samples })
}
