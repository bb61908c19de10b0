//! The banks that are mounted, and their clips. Built by game threads; the director reads a snapshot.

mod cooldowns;
mod mount;
#[cfg(feature = "watch")]
mod watch;

use std::f32::consts::TAU;
use std::sync::{Arc, LazyLock};

use belfry_assets::bank::{Body, Entry, File, Footsteps, MusicSet, Snapshot, Sound, Stack};
use ustr::{Ustr, UstrSet};

pub(crate) use cooldowns::{Admission, Cooldowns};
pub use mount::{Archive, Definitions, read_bank};
pub(crate) use mount::{Mount, Origin, Stamp};
#[cfg(feature = "watch")]
pub(crate) use watch::Watcher;

use crate::loading::Audio;
use crate::{BankId, Clip, Error, Value};

/// The state that a set starts in, if it has one of this name.
const USUAL_STATE: &str = "explore";

/// A state of a set of music.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Piece {
    pub set: Ustr,
    pub state: Ustr,
}

/// A snapshot. A change makes a new one, which shares every bank that it leaves alone.
#[derive(Clone, Default)]
pub(crate) struct Library {
    pub revision: u64,
    pub stack: Stack,
    /// In step with `stack`.
    pub mounts: Vec<Arc<Mount>>,
}

impl Library {
    pub fn position(&self, id: BankId) -> Option<usize> {
        self.mounts.iter().position(|mount| mount.id == id)
    }

    /// With `mount` in the place of the bank `id`, or on top if there is none. With no mount, without that bank.
    pub fn with(&self, id: BankId, mount: Option<Arc<Mount>>) -> Self {
        let mut library = Self { revision: self.revision + 1, ..self.clone() };
        match (self.position(id), mount) {
            (Some(index), Some(mount)) => {
                library.stack.replace(index, mount.bank.clone());
                library.mounts[index] = mount;
            }
            (Some(index), None) => _ = (library.stack.remove(index), library.mounts.remove(index)),
            (None, Some(mount)) => {
                library.stack.push(mount.bank.clone());
                library.mounts.push(mount);
            }
            (None, None) => {}
        }
        library
    }

    pub fn entry(&self, name: Ustr) -> Option<&Entry> {
        self.stack.find(name)
    }

    pub fn sound(&self, name: Ustr) -> Option<&Arc<Sound>> {
        Some(&self.entry(name)?.sound)
    }

    /// Whether `test` holds for any node of a sound, or of the sounds that it uses.
    pub fn any_node(&self, name: Ustr, test: impl Fn(&Sound) -> bool) -> bool {
        let (mut waiting, mut seen, mut found) = (vec![name], UstrSet::default(), false);
        while let Some(name) = waiting.pop() {
            let Some(sound) = self.sound(name).filter(|_| seen.insert(name)) else { continue };
            sound.walk(&mut |node| {
                found |= test(node);
                if let Body::Use(used) = &node.body {
                    waiting.push(used.text);
                }
            });
        }
        found
    }

    pub fn clip(&self, file: &File) -> Option<&Clip> {
        self.mounts.iter().rev().find_map(|mount| mount.clip(file))
    }

    pub fn music(&self, set: Ustr) -> Option<&MusicSet> {
        self.stack.music(set)
    }

    pub fn footsteps(&self) -> Option<&Footsteps> {
        self.stack.banks().rev().find_map(|bank| bank.footsteps.as_ref())
    }

    /// The value that a bank gives to a signal which nobody has set.
    pub fn signal(&self, signal: Ustr) -> Option<Value> {
        let mut usual = self.stack.banks().rev().flat_map(|bank| &bank.stage.signals);
        usual.find(|(name, _)| name.text == signal).map(|&(_, value)| value)
    }

    /// The snapshots, each once: the latest bank's.
    pub fn snapshots(&self) -> impl Iterator<Item = &Snapshot> {
        let mut seen = ustr::UstrSet::default();
        self.stack
            .banks()
            .rev()
            .flat_map(|bank| &bank.snapshots)
            .filter(move |snapshot| seen.insert(snapshot.name.text))
    }

    /// The sets of music, each once.
    pub fn sets(&self) -> impl Iterator<Item = &MusicSet> {
        let all = self.stack.banks().flat_map(|bank| &bank.music);
        all.filter(|set| self.music(set.name.text).is_some_and(|winner| std::ptr::eq(*set, winner)))
    }

    /// The piece that comes of asking for a set, a state or both while `current` plays. What is not asked for
    /// stays as it is if it can.
    pub fn piece(
        &self,
        current: Option<Piece>,
        set: Option<Ustr>,
        state: Option<Ustr>,
    ) -> Result<Piece, Error> {
        let name = set.or(current.map(|piece| piece.set)).or_else(|| Some(self.sets().next()?.name.text));
        let name = name.ok_or_else(|| Error::Invalid("no bank has any music".into()))?;
        let unknown = || Error::unknown("set of music", &name, self.sets().map(|set| set.name.text.as_str()));
        let known: Vec<Ustr> =
            self.music(name).ok_or_else(unknown)?.states.iter().map(|state| state.text).collect();
        let wishes = match state {
            Some(state) => vec![Some(state)],
            None => vec![current.map(|piece| piece.state), Some(USUAL_STATE.into()), known.first().copied()],
        };

        let found = wishes.into_iter().flatten().find(|wish| known.contains(wish));
        let unknown = || {
            Error::unknown("state of that music", &state.unwrap_or_default(), known.iter().map(Ustr::as_str))
        };
        Ok(Piece { set: name, state: found.ok_or_else(unknown)? })
    }

    /// Two falling buzzes, which nobody could take for a sound of the game's.
    pub fn missing_marker() -> Clip {
        const RATE: u32 = 48_000;
        const BUZZ: usize = 5_760;
        static MARKER: LazyLock<Clip> = LazyLock::new(|| {
            let buzz = |hz: f32| {
                (0..BUZZ).map(move |frame| {
                    let phase = TAU * hz * frame as f32 / RATE as f32;
                    let edge = (frame.min(BUZZ - 1 - frame) as f32 / 480.0).min(1.0);
                    0.2 * edge
                        * [1.0, 3.0, 5.0]
                            .map(|harmonic| (harmonic * phase).sin() / harmonic)
                            .iter()
                            .sum::<f32>()
                })
            };
            let samples: Vec<f32> = buzz(440.0).chain(buzz(311.0)).collect();
            Clip::loaded("missing", Audio::mono(RATE, &samples))
        });
        MARKER.clone()
    }
}
