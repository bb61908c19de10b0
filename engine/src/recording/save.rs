//! Writes a recording out as a scenario. The game's thread.

use std::io::{self, Write};
use std::path::{self, Path, PathBuf};
use std::sync::{Arc, Mutex};
use std::{fs, iter};

use belfry_assets::bank::Streaming;
use belfry_assets::scenario::{Output, Question, Tick};
use belfry_assets::{Severity, Source};

use super::Recorder;
use super::cues::{Written, clip_name};
use super::line::{Line, Toml};
use crate::control::lock;
use crate::golden::StagedFile;
use crate::loading::Data;
use crate::scenario::{self, Scenario};
use crate::{AudioFile, Clip, Dimensions, Error, Hrtf, Layout, Quality, Settings, units};

impl Recorder {
    /// Returns what a replay will not repeat. Ticks wait only while the text is put together.
    pub fn save(recorder: &Mutex<Self>, path: &Path) -> Result<Vec<String>, Error> {
        let path = path::absolute(path).map_err(blame(path))?;
        let folder = path.parent().unwrap_or(&path);
        let (mut text, mut gaps, clips, banks) = {
            let recorder = lock(recorder);
            (recorder.text(folder), recorder.gaps(), recorder.cues.clips.clone(), recorder.cues.banks.clone())
        };
        for (bank, mounted) in banks {
            if !belfry_assets::bank::Bank::read_source(&bank).is_ok_and(|now| now.text() == mounted.text()) {
                gaps.push(format!("{}: it is no longer as it was mounted", bank.display()));
            }
        }

        let generated = (0..clips.len()).filter(|&number| is_generated(&clips[number]));
        text += &list("generated", generated.map(|number| clip_name(number).toml()), 6);
        text += "\n[replay.clips]\n";
        for (number, clip) in clips.iter().enumerate() {
            match keep_clip(clip, &path)? {
                Some((file, stream)) => {
                    let keys =
                        Line::new("file", spell(&file, folder)).unless("stream", stream, Streaming::Off);
                    text += &format!("{} = {}\n", clip_name(number).toml(), keys.toml());
                }
                None => {
                    let why = if is_generated(clip) {
                        "it is made as it plays"
                    } else {
                        "this engine has not loaded it"
                    };
                    gaps.push(format!("{}: {why}, so it is left out", clip.name()));
                }
            }
        }

        // The API takes a few extremes that a scenario does not, such as an empty name.
        let problems = Scenario::parse(Source::new(&path, &text)).err().unwrap_or_default();
        let errors = problems.iter().filter(|problem| problem.severity == Severity::Error);
        gaps.extend(
            errors
                .map(|error| format!("line {} must be mended: {}", error.line().unwrap_or(1), error.message)),
        );

        let notes: String =
            gaps.iter().map(|gap| format!("# Not kept: {}\n", belfry_assets::printable(gap))).collect();
        write(&path, |file| write!(file, "{text}\n{notes}")).map_err(blame(&path))?;
        Ok(gaps)
    }

    /// The frame by which every tick has run.
    fn end(&self) -> u64 {
        self.ticks.last().map_or(0, |tick| tick.now.max(tick.due)) + 1
    }

    fn gaps(&self) -> Vec<String> {
        let seconds = units::duration(self.end(), self.settings.sample_rate).as_secs_f64();
        let full = self.is_full.then(|| format!("all after {seconds:.1} s, when the recording was full"));
        let Settings { layout, hrtf, .. } = &self.settings;
        let ears = (*layout == Layout::Headphones && *hrtf != Hrtf::default())
            .then(|| "the game's own HRTF is left out, unless `hrtf` is added to name its SOFA file".into());
        self.gaps.iter().chain(&self.cues.gaps).cloned().chain(ears).chain(full).collect()
    }

    fn text(&self, folder: &Path) -> String {
        let settings = &self.settings;
        let output = Output::ALL.into_iter().find(|&output| scenario::layout(output) == settings.layout);
        let cue = |written: &Written| match written {
            Written::Cue(text) => text.clone(),
            Written::Mount { tick, banks } => {
                let banks: Vec<_> = banks.iter().map(|bank| spell(bank, folder)).collect();
                Line::new("tick", tick).with("mount", banks).toml()
            }
        };
        let flat = match settings.dimensions {
            Dimensions::Two { pan_width } => Some(pan_width * settings.metres_per_unit),
            Dimensions::Three => None,
        };
        let tick = |&Tick { now, heard, due }: &Tick| {
            [now, heard.into()].into_iter().chain((due != now).then_some(due)).collect::<Vec<_>>().toml()
        };
        let refusal = |(tick, at, sound): &(usize, u64, &str)| format!("[{tick}, {at}, {}]", sound.toml());
        let noes = iter::zip(Question::ALL, &self.noes)
            .map(|((_, key), noes)| list(key, noes.iter().map(|no| no[..].toml()), 8));
        let key = |key: &str, value: &dyn Toml| format!("{key} = {}\n", value.toml());
        [
            key("seconds", &units::duration(self.end(), settings.sample_rate)),
            key("rate", &settings.sample_rate),
            key("output", &output.unwrap_or_default().name()),
            key("quality", &if settings.quality == Quality::Fast { "fast" } else { "high" }),
            flat.map(|width| key("dimensions", &2_u32) + &key("pan_width", &width)).unwrap_or_default(),
            key("seed", &settings.seed.unwrap_or(0)),
            list("cue", self.cues.written.iter().map(cue), 1),
            "\n[replay]\n".into(),
            key("voices", &settings.voices),
            key("block", &settings.block),
            key("lead", &self.lead),
            list("ticks", self.ticks.iter().map(tick), 6),
            noes.collect(),
            list("refused", self.refused.iter().map(refusal), 1),
        ]
        .concat()
    }
}

fn list(key: &str, items: impl Iterator<Item = String>, per_line: usize) -> String {
    let separator = |index: usize| if index.is_multiple_of(per_line) { "\n  " } else { " " };
    let items: String =
        items.enumerate().map(|(index, item)| format!("{}{item},", separator(index))).collect();
    format!("{key} = [{items}\n]\n")
}

/// A path as the scenario in `folder` writes it: relative if it is inside, so that the two can move together.
fn spell(path: &Path, folder: &Path) -> String {
    path.strip_prefix(folder).unwrap_or(path).to_string_lossy().into_owned()
}

fn is_generated(clip: &Clip) -> bool {
    matches!(clip.audio(), Some(Ok(audio)) if matches!(audio.data, Data::Generated(_)))
}

/// The file that has a clip's audio, and whether it is streamed.
fn keep_clip(clip: &Clip, scenario: &Path) -> Result<Option<(PathBuf, Streaming)>, Error> {
    let loaded = clip.wait().ok().and_then(|()| clip.audio()?.as_ref().ok());
    let Some((audio, origin)) = loaded.and_then(|audio| Some((audio, audio.origin.as_ref()?))) else {
        return Ok(None);
    };
    let file = match origin.path() {
        Some(path) => path.into(),
        None => copy(origin, &scenario.with_extension("clips"))?,
    };
    let stream = match &audio.data {
        Data::Streamed(file) if file.is_in_memory() => Streaming::FromMemory,
        Data::Streamed(_) => Streaming::FromFile,
        Data::Resident(_) | Data::Generated(_) => Streaming::Off,
    };
    Ok(Some((file, stream)))
}

/// The copy is named for its content, so that it never spoils an earlier recording of the same name.
fn copy(origin: &AudioFile, folder: &Path) -> Result<PathBuf, Error> {
    use std::hash::{BuildHasher, BuildHasherDefault, DefaultHasher};

    let bytes = origin.read_all()?;
    let path = folder.join(format!("{:016x}", BuildHasherDefault::<DefaultHasher>::new().hash_one(&bytes)));
    fs::create_dir_all(folder)
        .and_then(|()| write(&path, |file| file.write_all(&bytes)))
        .map_err(blame(&path))?;
    Ok(path)
}

fn write(path: &Path, fill: impl FnOnce(&mut StagedFile) -> io::Result<()>) -> io::Result<()> {
    let mut file = StagedFile::create(path)?;
    fill(&mut file)?;
    file.commit()
}

fn blame(path: &Path) -> impl FnOnce(io::Error) -> Error {
    move |cause| Error::Open { name: path.display().to_string(), cause: Arc::new(cause) }
}
