//! Sound banks: what a game sounds like, as data. Any thread.
//!
//! A sound is a tree, which signals steer. Every file format reads into this one model, with its own
//! defaults already applied, so nothing that uses a [`Bank`] knows what format it came from.

pub mod catalog;
mod check;
mod folder;
mod index;
mod mix;
mod molen;
mod music;
mod name;
mod paths;
mod read;
mod rules;
mod sound;
mod stack;
mod stage;
mod surface;
mod toml;
mod xml;

use std::sync::Arc;
use std::time::Duration;

pub use self::toml::schema;
pub use check::{Probe, check};
pub use folder::{Disk, Folder, Listed};
pub use mix::{Acoustics, Amount, Cone, Effect, Setting, Snapshot};
pub use music::{Marker, MusicSet, Sync, Tempo, Transition};
pub use name::Name;
pub use paths::Paths;
pub use read::{BANK_SIZE, Opener, STOCK};
pub use rules::{BUILT_IN_SIGNALS, Binding, Condition, Curve, Follow, Pulse, Target, Test, Value};
pub use sound::{
    Body, Caption, Case, File, Jitter, Law, Limits, Loop, Moment, Order, Shape, Sound, Spatial, Streaming,
    Switch,
};
pub use stack::Stack;
pub use stage::{Autoplay, Bus, EventRule, Extent, Footsteps, Prop, Stage, Zone};
pub use surface::SURFACE_FAMILIES;

use crate::{Diagnostics, Source};

/// How deep a sound's tree may be, counting through the sounds that it uses.
pub const MAX_DEPTH: usize = 32;
/// How many clips one play may start at once.
pub const MAX_CLIPS_PER_PLAY: usize = 256;

/// One file's sounds and rules.
#[derive(Clone, Debug)]
pub struct Bank {
    /// The file that it came from. Every [`Name::span`] is in this.
    pub source: Source,
    /// What it is called, for people.
    pub title: Option<String>,
    /// If it is set, the only licence that its files may have.
    pub license: Option<String>,
    /// Its sounds, each id once. The states, stingers and transitions of music are among them.
    pub entries: Vec<Entry>,
    /// Cooldowns for each sound that has none of its own, by an id's leading parts: `ui` covers `ui.click`.
    pub cooldowns: Vec<(Name, Duration)>,
    /// Buses to add or to set the level of, each after its parent.
    pub buses: Vec<Bus>,
    /// Its states of the mix.
    pub snapshots: Vec<Snapshot>,
    /// What each game event plays.
    pub events: Vec<EventRule>,
    /// Its sets of music.
    pub music: Vec<MusicSet>,
    /// How walkers sound.
    pub footsteps: Option<Footsteps>,
    /// What mounting it puts in the world.
    pub stage: Stage,
    /// Where each file came from, by [`File::path`].
    pub origins: Vec<(Name, Origin)>,
    /// What is allowed but probably a mistake, and after `salvage` the errors too.
    pub problems: Diagnostics,
}

/// A sound that can be played by name.
#[derive(Clone, Debug)]
pub struct Entry {
    /// Its name, such as `weapon.laser`. An entry of a later bank overrides one with the same id.
    pub id: Name,
    /// Its other names, which may look like file paths.
    pub aliases: Vec<Name>,
    /// What it is, for people.
    pub description: Option<String>,
    /// Words to find it by.
    pub tags: Vec<String>,
    /// What plays.
    pub sound: Arc<Sound>,
}

/// What is recorded about an audio file.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Origin {
    /// An SPDX identifier, such as `CC-BY-4.0`.
    pub license: Option<Name>,
    /// Who made it.
    pub author: Option<String>,
    /// What they called it.
    pub title: Option<String>,
    /// Where it was got: a URL, a site or a generator.
    pub source: Option<String>,
    /// `sha256:` and the file's hash in hexadecimal.
    pub hash: Option<Name>,
    /// Its length.
    pub length: Option<Duration>,
}

impl Entry {
    /// Its id, and then its aliases.
    pub fn names(&self) -> impl Iterator<Item = &Name> {
        [&self.id].into_iter().chain(&self.aliases)
    }
}

impl Bank {
    /// A [`File::path`] without the bank's folder.
    pub fn relative(&self, path: &Name) -> &'static str {
        let folder = self.source.resolve("");
        path.text.as_str().strip_prefix(&*folder.to_string_lossy()).unwrap_or(path.text.as_str())
    }

    /// The effects of all its buses.
    pub fn effects(&self) -> impl Iterator<Item = &Effect> {
        self.buses.iter().flat_map(|bus| &bus.effects)
    }

    /// The impulse responses of those effects.
    pub fn impulses(&self) -> impl Iterator<Item = &File> {
        self.effects().flat_map(|effect| &effect.impulse)
    }

    /// Its clips and then its impulse responses, each as often as it is named.
    pub fn files(&self) -> Vec<&File> {
        let mut files = Vec::new();
        self.entries.iter().for_each(|entry| entry.sound.walk(&mut |sound| files.extend(sound.file())));
        files.extend(self.impulses());
        files
    }

    /// The signals that its sounds, buses and snapshots read, each as often as it is named.
    pub fn signals(&self) -> Vec<&Name> {
        let mut signals = Vec::new();
        self.entries.iter().for_each(|entry| entry.sound.walk(&mut |sound| signals.extend(sound.signals())));
        let weights = self.snapshots.iter().flat_map(|snapshot| &snapshot.weight);
        signals.extend(self.buses.iter().flat_map(Bus::amounts).chain(weights).filter_map(Amount::signal));
        signals
    }

    /// A bank with nothing in it.
    pub fn empty(source: Source) -> Self {
        Self {
            source,
            title: None,
            license: None,
            entries: Vec::new(),
            cooldowns: Vec::new(),
            buses: Vec::new(),
            snapshots: Vec::new(),
            events: Vec::new(),
            music: Vec::new(),
            footsteps: None,
            stage: Stage::default(),
            origins: Vec::new(),
            problems: std::iter::empty().collect(),
        }
    }
}
