//! One sound of some banks, or all that they play by themselves, as an input. Main thread.

use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::time::Duration;

use anyhow::{Result, ensure};
use belfry::bank::Stack;
use belfry::{BusId, Engine, Frame, InstanceId, Settings, State, scenario};

/// A sound that is not over by then is taken to be endless.
const LONGEST: Duration = Duration::from_secs(20 * 60);
/// How much of an endless sound is rendered, unless `--seconds` says.
const EXCERPT: Duration = Duration::from_secs(10);
/// How long effects may ring after the sound, and the level, -100 dBFS, at which they are over.
const LONGEST_TAIL: Duration = Duration::from_secs(30);
const INAUDIBLE: f32 = 1e-5;

pub struct Audition {
    banks: Stack,
    sound: Option<String>,
    length: Option<Duration>,
}

impl Audition {
    pub fn of(banks: &[PathBuf], length: Option<Duration>) -> Result<Self> {
        let banks =
            banks.iter().map(|path| belfry::read_bank(path).map(Arc::new)).collect::<Result<_, _>>()?;
        Ok(Self { banks, sound: None, length })
    }

    /// Returns whether the banks have a sound with this id or alias, which is then the one to play.
    pub fn choose(&mut self, name: &str) -> bool {
        self.sound = self.banks.find(name.into()).map(|entry| entry.id.to_string());
        self.sound.is_some()
    }

    pub fn unknown(&self, name: &str) -> belfry::Error {
        let suggestion = belfry_assets::closest(name, self.banks.names());
        belfry::Error::Unknown { kind: "sound or file", name: name.into(), suggestion }
    }

    /// Puts on top a bank or a scene that plays by itself.
    pub fn with_stage(mut self, path: &Path) -> Result<Self> {
        let bank = belfry::read_bank(path)?;
        ensure!(
            !bank.stage.autoplay.is_empty() || !bank.stage.zones.is_empty(),
            "{0} plays nothing by itself; name one of its sounds, and add `--bank {0}`",
            path.display()
        );
        self.banks.push(Arc::new(bank));
        Ok(self)
    }

    pub fn name(&self) -> String {
        let top = || Some(self.banks.banks().last()?.source.path().display().to_string());
        self.sound.clone().or_else(top).unwrap_or_default()
    }

    pub fn settings(&self) -> Settings {
        scenario::settings_for_banks(&self.banks)
    }

    /// Mounts the banks, and then plays the sound at the frame that `soon` gives.
    pub fn start(&self, audio: &Engine, soon: impl Fn() -> Frame) -> Result<Frame> {
        Ok(self.play(audio, soon)?.0)
    }

    fn play(&self, audio: &Engine, soon: impl Fn() -> Frame) -> Result<(Frame, Option<InstanceId>)> {
        audio.mount_all(self.banks.banks().map(|bank| bank.source.path()))?;
        let (sound, start) = (self.sound.as_ref().map(|id| audio.sound(id)).transpose()?, soon());
        Ok((start, sound.map(|sound| audio.at(start).play(sound))))
    }

    /// How many frames to give it on `audio`, and whether that cuts short what would never end.
    pub fn length(&self, audio: &Engine) -> Result<(u64, bool)> {
        let frames = |time| Frame::at(time, audio.sample_rate()).0;
        if let Some(length) = self.length {
            return Ok((frames(length), false));
        }
        // With the same seed, a plan picks the same takes.
        let settings =
            Settings { sample_rate: audio.sample_rate(), seed: Some(audio.seed()), ..self.settings() };
        let (plan, mut planner) = Engine::planner(settings.clone())?;
        if let (_, Some(id)) = self.play(&plan, Frame::default)? {
            for frame in (0..frames(LONGEST)).step_by(audio.sample_rate() as usize) {
                planner.run_until(Frame(frame));
                if plan.instance(id).state() == State::Ended {
                    let own = planner.played().iter().filter(|clip| clip.instance == id);
                    let end = own.filter_map(|clip| clip.end).max().unwrap_or(Frame(frame));
                    return Ok((self.end_of_tails(settings, end)?, false));
                }
            }
        }
        Ok((frames(EXCERPT), true))
    }

    /// When the banks' effects fall silent, after a sound that is over at `end`. Only mixing it can tell.
    fn end_of_tails(&self, settings: Settings, end: Frame) -> Result<u64> {
        if self.banks.banks().flat_map(|bank| &bank.buses).all(|bus| bus.effects.is_empty()) {
            return Ok(end.0);
        }
        let (audio, mut output) = Engine::offline(settings)?;
        self.play(&audio, Frame::default)?;
        // What the banks play by themselves is no part of the tail.
        audio.at(end).bus(BusId::MASTER).stop();
        let (rate, channels) = (audio.sample_rate(), audio.layout().channels());
        let (mut last, mut second) = (end.0, vec![0.0; rate as usize * channels]);
        for start in (0..end.0 + Frame::at(LONGEST_TAIL, rate).0).step_by(rate as usize) {
            output.render(&mut second);
            if let Some(index) = second.iter().rposition(|sample| sample.abs() > INAUDIBLE) {
                last = last.max(start + (index / channels) as u64 + 1);
            }
        }
        Ok(last)
    }
}
