//! Runs a planner to the end, and keeps what it played, skipped and warned of. Main thread.

use std::collections::{HashMap, HashSet};
use std::path::{Path, PathBuf};

use belfry::bank::Stack;
use belfry::scenario::Scenario;
use belfry::{Engine, Event, Frame, Planner, PlayedClip, Refusal};
use serde::Serialize;

/// What would play. Times are seconds, and both lists are in their order.
#[derive(Serialize)]
pub struct Plan {
    pub voices: Vec<Voice>,
    pub skipped: Vec<Skip>,
    pub warnings: Vec<String>,
    /// Unknown sounds and files that would not load.
    #[serde(skip)]
    pub errors: Vec<String>,
    #[serde(skip)]
    pub seconds: f64,
}

/// One clip that was started and had some gain.
#[derive(Serialize)]
pub struct Voice {
    pub sound: String,
    pub file: String,
    pub bus: &'static str,
    pub start: f64,
    pub end: Option<f64>,
    pub peak_gain: f32,
    pub pitch: [f32; 2],
    #[serde(skip)]
    pub looping: bool,
    /// When it lost all gain and got some again, in turn.
    #[serde(skip)]
    pub silences: Vec<Frame>,
}

#[derive(Serialize)]
pub struct Skip {
    pub at: f64,
    pub sound: String,
    pub why: String,
}

/// A plan in the making.
pub struct Survey<'a> {
    audio: &'a Engine,
    banks: Stack,
    /// How the scenario wrote each plain file, by its path.
    written: HashMap<PathBuf, &'a str>,
    skipped: Vec<Skip>,
    warnings: Tally,
    errors: Tally,
    unknown: HashSet<String>,
}

impl<'a> Survey<'a> {
    pub fn new(scenario: &'a Scenario, audio: &'a Engine) -> Self {
        // Backwards, so that the first of two spellings counts.
        let sounds = scenario.cues.iter().rev().filter_map(|cue| Some(cue.action.sound()?.0.value.as_str()));
        let mut survey = Self {
            audio,
            banks: audio.banks(),
            written: sounds.map(|name| (scenario.source.resolve(name), name)).collect(),
            skipped: Vec::new(),
            warnings: Tally::default(),
            errors: Tally::default(),
            unknown: HashSet::new(),
        };
        scenario.problems.spelled_out().iter().for_each(|problem| survey.warn(problem));
        survey
    }

    /// A problem in a file comes with a level of its own, but here is never more than a warning.
    pub fn warn(&mut self, text: &str) {
        self.warnings.add(text.trim_start_matches("warning: ").trim_start_matches("error: ").into());
    }

    fn as_written<'b>(&'b self, name: &'b str) -> &'b str {
        self.written.get(Path::new(name)).copied().unwrap_or(name)
    }

    /// The engine keeps only so many events, so they are collected at every tick.
    pub fn run(mut self, planner: &mut Planner, end: Frame) -> Plan {
        let mut running = true;
        while running {
            running = planner.step(end);
            self.audio.update().into_iter().for_each(|event| self.note(event, end));
        }

        let (mut voices, silent): (Vec<_>, Vec<_>) =
            planner.played().iter().map(|played| self.voice(played)).partition(|voice| voice.peak_gain > 0.0);
        let silence = |voice: Voice| {
            let why = format!("silent: {} never has any gain", voice.file);
            Skip { at: voice.start, sound: voice.sound, why }
        };
        self.skipped.extend(silent.into_iter().map(silence));
        voices.sort_by(|a, b| a.start.total_cmp(&b.start));
        self.skipped.sort_by(|a, b| a.at.total_cmp(&b.at));
        let seconds = self.seconds(end);
        let (warnings, errors) = (self.warnings.lines(), self.errors.lines());
        Plan { voices, skipped: self.skipped, warnings, errors, seconds }
    }

    fn note(&mut self, event: Event, end: Frame) {
        match event {
            Event::Skipped { sound, why, at } if at < end => {
                // The look-up's suggestion searches every name, so it is made once for each.
                let is_new = why == Refusal::Unknown && self.unknown.insert(sound.clone());
                if is_new && let Err(error) = self.audio.sound(&sound) {
                    self.errors.add(error.to_string());
                }
                let sound = self.as_written(&sound).to_owned();
                self.skipped.push(Skip { at: self.seconds(at), sound, why: why.to_string() });
            }
            Event::Missing { sound, what, .. } => {
                self.warnings.add(format!("`{sound}` plays the missing marker: {what}"));
            }
            Event::Warning(text) => self.warn(&text),
            Event::BadValue { setting } => self.warnings.add(format!("a bad {setting} was ignored")),
            Event::Missed(count) => self.warnings.add(format!("{count} events came too fast to be listed")),
            Event::Failed(error) => self.errors.add(error.to_string()),
            _ => {}
        }
    }

    fn voice(&self, played: &PlayedClip) -> Voice {
        let path = played.clip.name();
        let file = match played.sound.and_then(|sound| self.banks.locate(sound.into())) {
            Some((bank, _)) => bank.relative(&path.into()),
            None => self.as_written(path),
        };
        Voice {
            sound: played.sound.unwrap_or(file).to_owned(),
            file: file.to_owned(),
            bus: played.bus,
            start: self.seconds(played.start),
            end: played.end.map(|end| self.seconds(end)),
            peak_gain: played.peak_gain.0,
            pitch: played.pitch.map(|pitch| pitch.0),
            looping: played.looping,
            silences: played.silences.clone(),
        }
    }

    fn seconds(&self, frame: Frame) -> f64 {
        frame.0 as f64 / f64::from(self.audio.sample_rate())
    }
}

/// Messages in the order in which they first came, each with how often it did.
#[derive(Default)]
struct Tally {
    messages: Vec<String>,
    counts: HashMap<String, usize>,
}

impl Tally {
    fn add(&mut self, message: String) {
        let first = |message: &String| {
            self.messages.push(message.clone());
            0
        };
        *self.counts.entry(message).or_insert_with_key(first) += 1;
    }

    fn lines(self) -> Vec<String> {
        let line = |message: String| match self.counts[&message] {
            1 => message,
            count => format!("{message} ({count} times)"),
        };
        self.messages.into_iter().map(line).collect()
    }
}
