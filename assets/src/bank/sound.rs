//! The tree that a sound is. Any thread.
//!
//! Down the tree, gains multiply, cents and delays add, and the lowest cutoff wins. Of the other
//! settings, the innermost `attack`, `release` and `looping` count, and the outermost `bus`, `spatial` and
//! `priority`, which hold for a whole instance.

use std::sync::Arc;
use std::time::Duration;

use super::{Acoustics, Amount, Binding, Condition, Curve, Follow, Name, Pulse, Tempo};

/// A node of the tree.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Sound {
    /// What plays.
    pub body: Body,
    /// How it is changed.
    pub shape: Shape,
    /// How signals change it.
    pub bindings: Vec<Binding>,
    /// How often it may play. Only those at the root of an [`Entry`](super::Entry) count.
    pub limits: Limits,
    /// The bus. Default `sfx`.
    pub bus: Option<Name>,
    /// How it fades with distance, if it is played at a position.
    pub spatial: Option<Spatial>,
    /// Its Doppler effect, cone and sends, and the like, if it says anything of them.
    pub acoustics: Option<Box<Acoustics>>,
    /// Its claim to a voice when there are too few. Default 0.
    pub priority: Option<i16>,
    /// What to show while it plays.
    pub caption: Option<Caption>,
    /// Its beats, counted from the start of its first clip.
    pub tempo: Option<Tempo>,
}

/// What a [`Sound`] plays.
#[derive(Clone, Debug, Default, PartialEq)]
pub enum Body {
    /// Nothing.
    #[default]
    Silence,
    /// An audio file.
    Clip(File),
    /// The sound with this id or alias, in whichever bank wins it, under its own limits.
    Use(Name),
    /// All of these, together and in lock.
    Layers(Vec<Arc<Sound>>),
    /// One of these.
    Pick(Vec<Arc<Sound>>, Order),
    /// The one that the signals choose.
    Switch(Switch),
    /// This, each time that the pulse comes, until stopped.
    Repeat(Arc<Sound>, Pulse),
}

/// An audio file.
#[derive(Clone, Debug, PartialEq)]
pub struct File {
    /// The path to open: the bank's folder, joined with what was written or what a glob matched.
    pub path: Name,
    /// Whether to stream it or to preload it. `None` chooses by its length.
    pub stream: Option<Streaming>,
}

/// Whether a file is decoded as it plays, and from where.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub enum Streaming {
    /// `false`: it is decoded beforehand.
    #[default]
    Off,
    /// `true`: it is read as it plays.
    FromFile,
    /// `"memory"`: its bytes are read beforehand.
    FromMemory,
}

/// How a [`Body::Pick`] chooses.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Order {
    /// At random, with the most recent half sitting out.
    Shuffle,
    /// Each in turn.
    Sequence,
}

/// A choice by the state of the game.
#[derive(Clone, Debug, PartialEq)]
pub struct Switch {
    /// The first whose conditions all hold is chosen.
    pub cases: Vec<Case>,
    /// What plays if none does. Without it, the "missing" marker plays and the miss is reported.
    pub otherwise: Option<Arc<Sound>>,
    /// How it keeps choosing until stopped. Without it, it chooses once.
    pub follow: Option<Follow>,
}

/// One way that a [`Switch`] can go.
#[derive(Clone, Debug, PartialEq)]
pub struct Case {
    /// What must hold.
    pub when: Vec<Condition>,
    /// What then plays.
    pub sound: Arc<Sound>,
}

/// Fixed changes to a sound.
#[derive(Clone, Debug, PartialEq)]
pub struct Shape {
    /// A factor on amplitude.
    pub gain: f32,
    /// A change of pitch.
    pub cents: f32,
    /// Changes drawn afresh for each play.
    pub jitter: Jitter,
    /// A low-pass, in Hz.
    pub cutoff: Option<f32>,
    /// How long after its parent it starts.
    pub delay: Duration,
    /// How long its clips take to fade in.
    pub attack: Option<Duration>,
    /// How long its clips take to fade out, when it is stopped with no time given.
    pub release: Option<Duration>,
    /// Whether its clips loop. They do not, unless something says so. It does not reach through a repeat.
    pub looping: Option<Loop>,
}

impl Default for Shape {
    fn default() -> Self {
        Self {
            gain: 1.0,
            cents: 0.0,
            jitter: Jitter::default(),
            cutoff: None,
            delay: Duration::ZERO,
            attack: None,
            release: None,
            looping: None,
        }
    }
}

/// The least and the most of two offsets, each drawn evenly between them.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Jitter {
    /// Of pitch.
    pub cents: [f32; 2],
    /// Of gain.
    pub db: [f32; 2],
}

/// Whether and where a clip loops.
#[derive(Clone, Debug, PartialEq)]
pub enum Loop {
    /// It plays once.
    Off,
    /// Between the file's own loop points, or all of it if it has none.
    AsTagged,
    /// From `start` up to `end`, or to the end of the clip. What comes before is an intro.
    Region {
        /// The first moment of the loop.
        start: Moment,
        /// The moment after its last.
        end: Option<Moment>,
        /// The text that gave the region, to point at.
        written: Name,
    },
}

/// A place in a clip.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Moment {
    /// So long after its start.
    Time(Duration),
    /// At this one of its own frames.
    Frame(u64),
}

impl Moment {
    /// The nearest frame of a clip with this rate.
    pub fn frame(self, sample_rate: u32) -> u64 {
        match self {
            Self::Time(time) => (time.as_secs_f64() * f64::from(sample_rate)).round() as u64,
            Self::Frame(frame) => frame,
        }
    }
}

/// How often a sound may play.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Limits {
    /// How many may sound at once: at least 1. The oldest fades out to make room.
    pub instances: Option<u32>,
    /// How long after one play further ones are refused.
    pub cooldown: Option<Duration>,
}

/// How a sound that is given a position is heard.
#[derive(Clone, Debug, PartialEq)]
pub enum Spatial {
    /// As if it had none.
    Flat,
    /// From there, fading by one of Web Audio's laws, with `0 < near < far` metres and `rolloff >= 0`.
    #[allow(missing_docs, reason = "the variant describes its fields")]
    Law { law: Law, near: f32, far: f32, rolloff: f32 },
    /// From there, with this curve from metres to gain.
    Curve(Curve),
}

/// A way that gain falls with distance.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Law {
    /// `near / (near + rolloff * (distance - near))`
    Inverse,
    /// `1 - rolloff * (distance - near) / (far - near)`
    Linear,
    /// `(distance / near) ^ -rolloff`
    Exponential,
}

/// Words to show with a sound.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Caption {
    /// What is said.
    pub text: Arc<str>,
    /// Who says it.
    pub speaker: Option<Arc<str>>,
}

impl From<Body> for Sound {
    fn from(body: Body) -> Self {
        Self { body, ..Self::default() }
    }
}

impl Sound {
    /// The nodes just below it. What a [`Body::Use`] names is not among them.
    pub fn children(&self) -> impl Iterator<Item = &Arc<Self>> {
        let (list, cases, last): (&[_], &[Case], _) = match &self.body {
            Body::Silence | Body::Clip(_) | Body::Use(_) => (&[], &[], None),
            Body::Layers(sounds) | Body::Pick(sounds, _) => (sounds, &[], None),
            Body::Switch(switch) => (&[], &switch.cases, switch.otherwise.as_ref()),
            Body::Repeat(sound, _) => (&[], &[], Some(sound)),
        };
        list.iter().chain(cases.iter().map(|case| &case.sound)).chain(last)
    }

    /// Its file, if it is a clip.
    pub fn file(&self) -> Option<&File> {
        if let Body::Clip(file) = &self.body { Some(file) } else { None }
    }

    /// The conditions of its cases, if it is a switch.
    pub fn conditions(&self) -> impl Iterator<Item = &Condition> {
        let cases = if let Body::Switch(switch) = &self.body { &switch.cases[..] } else { &[] };
        cases.iter().flat_map(|case| &case.when)
    }

    /// The signals that this node itself reads.
    pub fn signals(&self) -> impl Iterator<Item = &Name> {
        let pulse = match &self.body {
            Body::Repeat(_, Pulse::Every(signal, _) | Pulse::Change(signal)) => Some(signal),
            Body::Repeat(_, Pulse::Rate(signal, _)) => signal.as_ref(),
            _ => None,
        };
        let bound = self.bindings.iter().map(|binding| &binding.signal);
        let steering = self.acoustics.iter().flat_map(|it| it.amounts()).filter_map(Amount::signal);
        bound.chain(self.conditions().map(|when| &when.signal)).chain(pulse).chain(steering)
    }

    /// Calls `visit` with this node and every one below it, parents first.
    pub fn walk<'a>(&'a self, visit: &mut impl FnMut(&'a Self)) {
        visit(self);
        self.children().for_each(|child| child.walk(visit));
    }
}
