//! Gets ready all that a scenario needs: the part of playing one that can fail. Caller's thread.

use std::collections::HashMap;
use std::io;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use belfry_assets::bank::{self, Streaming};
use belfry_assets::scenario::{Action, Mix, Name, bank_path};
use belfry_render::MAX_SENDS;

use super::conductor::Conductor;
use super::mix::Refused;
use super::{Diagnostic, Diagnostics, Scenario};
use crate::library::Mount;
use crate::{BusId, Clip, Engine, Error, Frame, Playable};

/// A file, and whether it is streamed.
type FileKey = (PathBuf, Streaming);

/// A scenario whose banks are mounted on an engine, whose files are loaded and whose buses are made.
pub struct Performance<'a> {
    pub(super) scenario: &'a Scenario,
    pub(super) audio: &'a Engine,
    clips: HashMap<FileKey, Clip>,
    /// The banks that a recording mounts along the way.
    mounts: HashMap<&'a str, Arc<Mount>>,
}

impl<'a> Performance<'a> {
    /// Mounts the banks, loads each file once, and reports every one that fails with the line that first plays it.
    /// So it does each effect and route that would be refused. A bus that the engine already has by the same name is used as it is.
    pub fn load(scenario: &'a Scenario, audio: &'a Engine) -> Result<Self, Diagnostics> {
        let (clips, mut problems) = open_files(scenario, |path, stream| match stream {
            Streaming::Off => audio.load(path),
            Streaming::FromFile => audio.stream(path),
            Streaming::FromMemory => audio.load_compressed(path),
        });
        problems.extend(
            set_up(scenario, audio).into_iter().chain(rehearse(scenario)).chain(excess_sends(scenario)),
        );
        let mut mounts = HashMap::new();
        for cue in &scenario.cues {
            let Action::Mount(banks) = &cue.action else { continue };
            for bank in banks {
                mounts.entry(bank.value.as_str()).or_insert_with(|| {
                    let path = bank_path(&scenario.source, &bank.value);
                    audio.read_mount(&path).map_err(|error| match error {
                        Error::Bank(broken) => problems.extend(broken.iter().cloned()),
                        error => problems.push(Diagnostic::error(
                            &scenario.source,
                            bank.span.clone(),
                            error.to_string(),
                        )),
                    })
                });
            }
        }
        let mounts = mounts.into_iter().filter_map(|(bank, mount)| Some((bank, mount.ok()?))).collect();

        if problems.is_empty() {
            Ok(Self { scenario, audio, clips, mounts })
        } else {
            Err(scenario.problems.iter().cloned().chain(problems).collect())
        }
    }

    /// Makes every cue's call, stamped with its frame counted from `origin`, and returns the frame at
    /// which the scenario ends. In real time, leave some 0.2 s before `origin` for streams to get ready.
    ///
    /// A recording gets its own ticks, and so its own decisions, from frame 0 of an offline engine or a planner.
    pub fn start(&self, origin: Frame) -> Frame {
        let frame = |time| Frame(origin.0.saturating_add(Frame::at(time, self.audio.sample_rate()).0));
        let mut conductor = Conductor::new(self);
        match &self.scenario.replay {
            Some(replay) => conductor.replay(replay, origin),
            None => {
                for cue in &self.scenario.cues {
                    conductor.issue(&self.audio.at(frame(cue.at)), &cue.action);
                }
            }
        }
        frame(self.scenario.length)
    }

    /// The files that it names, apart from banks: clips, impulses and ears.
    pub fn files(&self) -> impl Iterator<Item = PathBuf> {
        let impulses = self.scenario.cues.iter().filter_map(|cue| match &cue.action {
            Action::Mix(Mix::AddEffect { effect, .. }, _) => Some(self.impulse(effect.impulse.as_ref()?)),
            _ => None,
        });
        let ears = self.scenario.hrtf.iter().map(|file| self.scenario.source.resolve(&file.value));
        self.clips.keys().map(|(path, _)| path.clone()).chain(impulses).chain(ears)
    }

    /// A recording keeps its impulses among its clips.
    pub(super) fn impulse(&self, impulse: &bank::File) -> PathBuf {
        let written = impulse.path.text.as_str();
        let kept =
            self.scenario.replay.iter().flat_map(|replay| &replay.clips).find(|clip| clip.0 == written);
        self.scenario.source.resolve(kept.map_or(written, |clip| &clip.1.value))
    }

    pub(super) fn playable(&self, sound: &Name, stream: Streaming) -> Option<Playable> {
        if self.scenario.replay.as_ref().is_some_and(|replay| replay.generated.contains(&sound.value)) {
            let silence = |_| {
                |samples: &mut [f32]| {
                    samples.fill(0.0);
                    samples.len()
                }
            };
            return Some(self.audio.generate(&sound.value, self.scenario.rate, 1, silence).ok()?.into());
        }
        match file(self.scenario, sound, stream) {
            Some((file, stream)) => {
                self.clips.get(&(self.scenario.source.resolve(&file.value), stream)).map(Playable::from)
            }
            None => Some(
                self.audio
                    .sound(&sound.value)
                    .unwrap_or_else(|_| crate::Sound(sound.value.as_str().into()))
                    .into(),
            ),
        }
    }

    pub(super) fn bus(&self, name: &Name) -> Option<BusId> {
        self.audio.find_bus(&name.value).ok()
    }

    pub(super) fn mount(&self, audio: &Engine, banks: &[Name]) {
        audio.set_mounts(
            banks.iter().filter_map(|bank| self.mounts.get(bank.value.as_str()).cloned()).collect(),
        );
    }
}

/// Mounts the banks and makes the buses.
fn set_up(scenario: &Scenario, audio: &Engine) -> Vec<Diagnostic> {
    let mut problems = Vec::new();
    match audio.mount_all(scenario.banks.banks().map(|bank| bank.source.path())) {
        Err(Error::Bank(broken)) => problems.extend(broken.iter().cloned()),
        Err(error) => problems.push(Diagnostic::error(&scenario.source, None, error.to_string())),
        Ok(_) => {}
    }
    for bus in &scenario.buses {
        let name = bus.name.value.as_str();
        let made = audio.find_bus(name).or_else(|_| audio.add_bus(name, audio.find_bus(&bus.parent.value)?));
        let blame =
            |error: Error| Diagnostic::error(&scenario.source, bus.name.span.clone(), error.to_string());
        problems.extend(made.err().map(blame));
    }
    problems
}

/// Tries the changes to the mix on an engine that mixes nothing, so that the engine itself judges each effect
/// and route before anything is heard. What is wrong with the set-up is left for the real one to find.
pub(super) fn rehearse(scenario: &Scenario) -> Vec<Diagnostic> {
    let has_changes = scenario.cues.iter().any(|cue| matches!(cue.action, Action::Mix(..)));
    let engine = has_changes.then(|| Engine::planner(super::settings_but_ears(scenario)).ok()).flatten();
    let Some((audio, _planner)) = engine.filter(|(audio, _)| set_up(scenario, audio).is_empty()) else {
        return Vec::new();
    };
    let performance = Performance { scenario, audio: &audio, clips: HashMap::new(), mounts: HashMap::new() };
    let mut conductor = Conductor::new(&performance);
    let refused = scenario.cues.iter().filter_map(|cue| match &cue.action {
        Action::Mix(change, over) => conductor.mix(&audio, change, *over).err(),
        _ => None,
    });
    let is_news =
        |(span, _): &Refused| scenario.problems.iter().all(|known| known.span.as_ref() != Some(span));
    refused
        .filter(is_news)
        .map(|(span, error)| Diagnostic::error(&scenario.source, span, error.to_string()))
        .collect()
}

/// The engine drops these without a word. A recording has them only because its run did.
pub(super) fn excess_sends(scenario: &Scenario) -> impl Iterator<Item = Diagnostic> {
    scenario.cues.iter().filter(|cue| cue.taken.is_none()).filter_map(|cue| {
        let Action::Play(play) = &cue.action else { return None };
        let (bus, _) = play.acoustics.sends.get(MAX_SENDS)?;
        let problem = format!("an instance can have only {MAX_SENDS} sends");
        Some(Diagnostic::error(&scenario.source, bus.span.clone(), problem))
    })
}

/// The file that a cue's sound is and whether to stream it, unless it is a bank's.
fn file<'a>(scenario: &'a Scenario, sound: &'a Name, stream: Streaming) -> Option<(&'a Name, Streaming)> {
    match &scenario.replay {
        Some(replay) => replay.clips.iter().find(|clip| clip.0 == sound.value).map(|clip| (&clip.1, clip.2)),
        None => {
            scenario.banks.find(sound.value.replace('\\', "/").into()).is_none().then_some((sound, stream))
        }
    }
}

/// Calls `open` once for each file and way of playing it.
pub(super) fn open_files<T>(
    scenario: &Scenario,
    open: impl Fn(&Path, Streaming) -> Result<T, Error>,
) -> (HashMap<FileKey, T>, Vec<Diagnostic>) {
    let (mut files, mut problems) = (HashMap::new(), Vec::new());
    let sounds = scenario.cues.iter().filter_map(|cue| cue.action.sound());
    for (name, stream) in sounds.filter_map(|(sound, stream)| file(scenario, sound, stream)) {
        files.entry((scenario.source.resolve(&name.value), stream)).or_insert_with_key(|(path, _)| {
            open(path, stream).map_err(|error| problems.push(blame(scenario, name, &error)))
        });
    }
    (files.into_iter().filter_map(|(key, opened)| Some((key, opened.ok()?))).collect(), problems)
}

fn blame(Scenario { source, banks, .. }: &Scenario, file: &Name, error: &Error) -> Diagnostic {
    let problem = Diagnostic::error(source, file.span.clone(), error.to_string());
    if !matches!(error, Error::Open { cause, .. } if cause.kind() == io::ErrorKind::NotFound) {
        return problem;
    }
    let (folder, name) = file.value.split_at(file.value.rfind(['/', '\\']).map_or(0, |slash| slash + 1));
    let neighbours = source.resolve(&format!("{folder}.")).read_dir().into_iter().flatten().flatten();
    let neighbours = neighbours.filter_map(|entry| entry.file_name().into_string().ok());
    let problem = problem.help("paths are relative to the scenario").suggest(name, neighbours);
    if banks.banks().len() == 0 {
        return problem;
    }
    let message = format!("no bank has a sound called `{}`, and there is no such file", file.value);
    Diagnostic { message, ..problem }.suggest(&file.value, banks.names())
}
