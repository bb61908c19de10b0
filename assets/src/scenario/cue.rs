//! What a cue can ask for. Plain data, for any thread. `None` leaves a choice to the engine.

use std::time::Duration;

use super::{Kit, Mix, Tenant};
use crate::bank::{self, Acoustics, Amount, Moment, Spatial, Streaming, Sync, Value};
use crate::{Located, Span};

/// The name of an instance, a duck, a zone, an emitter, a bus, a signal, a sound or a file.
pub type Name = Located<String>;

impl From<bank::Name> for Name {
    fn from(name: bank::Name) -> Self {
        Self { value: name.text.to_string(), span: name.span }
    }
}

/// One call, and when to make it.
#[derive(Clone, Debug, PartialEq)]
pub struct Cue {
    /// The time from the start of the scenario.
    pub at: Duration,
    /// In a [recording](super::Replay), when the engine was told of it.
    pub taken: Option<Taken>,
    /// The call.
    pub action: Action,
    /// The key that names the call.
    pub span: Span,
}

/// When a recorded call reached the engine.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Taken {
    /// The tick that took it, counted from 0.
    pub tick: usize,
    /// Whether it was for a set time. If not, it was for that tick.
    pub timed: bool,
}

/// A call to the engine.
#[derive(Clone, Debug, PartialEq)]
pub enum Action {
    /// Starts an instance.
    Play(Box<Play>),
    /// Ends an instance, releases a duck or removes a zone.
    Stop {
        /// Which.
        target: Name,
        /// How long it takes.
        fade: Option<Duration>,
    },
    /// Holds an instance where it is, or lets it go on.
    Pause {
        /// Which.
        target: Name,
        /// True for `pause`, false for `resume`.
        paused: bool,
        /// How long it takes.
        fade: Option<Duration>,
    },
    /// Holds everything on a bus and under it, or lets it go on.
    PauseBus {
        /// Which.
        bus: Name,
        /// True for `pause_bus`, false for `resume_bus`.
        paused: bool,
        /// How long it takes.
        fade: Option<Duration>,
    },
    /// Ends everything on a bus and under it.
    StopBus {
        /// Which.
        bus: Name,
        /// How long it takes.
        fade: Option<Duration>,
    },
    /// Moves an instance's playhead.
    Seek {
        /// Which.
        target: Name,
        /// The time in its clip.
        to: Duration,
    },
    /// Steers an instance.
    Change {
        /// Which.
        target: Name,
        /// The new values.
        steering: Steering,
        /// The buses that get it besides its own, each at a linear gain.
        sends: Vec<(Name, f32)>,
        /// How long it takes.
        over: Option<Duration>,
    },
    /// Moves an emitter or the listener.
    Move(Motion),
    /// Makes an emitter at a position.
    AddEmitter(Name, [f32; 3]),
    /// Removes an emitter.
    RemoveEmitter(Name),
    /// Sets signals, or unsets those that have no value.
    Set {
        /// Each signal and its value.
        signals: Vec<(Name, Option<Value>)>,
        /// A named instance, or else an emitter. Without it, the world.
        on: Option<Name>,
        /// How long numbers take.
        over: Option<Duration>,
    },
    /// Posts a game event, with the places that it names.
    Post(Name, Vec<(Name, Place)>),
    /// Steers music, dialogue, footsteps or ambience.
    Kit(Kit),
    /// Changes effects, routes or snapshots, over a time.
    Mix(Mix, Option<Duration>),
    /// In a recording, the banks that are mounted from now on.
    Mount(Vec<Name>),
    /// Sets the volumes of buses.
    Volume {
        /// Whether it is the player's sliders that move, and not the designer's levels.
        slider: bool,
        /// Each bus and its linear gain.
        gains: Vec<(Name, f32)>,
        /// How long it takes.
        over: Option<Duration>,
    },
    /// Turns buses down for a while.
    Duck(Duck),
}

/// What can be set when an instance starts and changed afterwards.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Steering {
    /// The gain, in decibels.
    pub gain_db: Option<f32>,
    /// The same as a factor.
    pub amplitude: Option<f32>,
    /// The playback speed, as a ratio.
    pub pitch: Option<f32>,
    /// From -1, left, to 1, right.
    pub pan: Option<f32>,
    /// The cutoff, in hertz.
    pub low_pass: Option<f32>,
    /// Where it is mixed.
    pub bus: Option<Name>,
}

/// A `play` or `say` cue.
#[derive(Clone, Debug, PartialEq)]
pub struct Play {
    /// The id, alias or file, as written.
    pub sound: Name,
    /// Whether it is a line of dialogue.
    pub spoken: bool,
    /// What later cues call the instance. A name means whatever took it last.
    pub name: Option<Name>,
    /// How it begins.
    pub steering: Steering,
    /// Whether it loops, between the file's loop points if it has any.
    pub looping: Option<bool>,
    /// The part that it loops, in place of that.
    pub region: Option<[Moment; 2]>,
    /// Whether it waits to be resumed.
    pub paused: bool,
    /// The instance whose beat it waits for.
    pub beat_of: Option<(Name, Sync)>,
    /// How long it is stretched to last.
    pub length: Option<Duration>,
    /// Its own signals.
    pub signals: Vec<(Name, Option<Value>)>,
    /// In place of the sound's own.
    pub cooldown: Option<Duration>,
    /// Plays with different keys cool down apart.
    pub key: Option<String>,
    /// Whether it plays even while cooling down.
    pub force: bool,
    /// How it fades with distance.
    pub attenuation: Option<Spatial>,
    /// Its Doppler effect, air, size, cone and sends.
    pub acoustics: Acoustics,
    /// Whether it is decoded as it plays.
    pub stream: Streaming,
    /// The length of its fade in, or of its crossfade.
    pub fade: Option<Duration>,
    /// The time in the clip to start from.
    pub from: Option<Duration>,
    /// Its rank when voices run short.
    pub priority: Option<i16>,
    /// Where it is in the world.
    pub place: Option<Place>,
    /// The instance that it crossfades from.
    pub replace: Option<Name>,
    /// The instance that it follows without a gap.
    pub after: Option<Name>,
}

/// Where an instance is.
#[derive(Clone, Debug, PartialEq)]
pub enum Place {
    /// At a fixed point, in metres.
    At([f32; 3]),
    /// Wherever an emitter is.
    On(Name),
}

/// A `move` cue.
#[derive(Clone, Debug, PartialEq)]
pub struct Motion {
    /// An emitter, or [`LISTENER`](super::LISTENER).
    pub target: Name,
    /// The new position, in metres.
    pub to: Option<[f32; 3]>,
    /// The new forward direction, of any length but zero.
    pub facing: Option<[f32; 3]>,
    /// Roughly which way is up.
    pub up: Option<[f32; 3]>,
    /// How fast it moves from now on, or with none that this is worked out from its positions again.
    pub velocity: Option<Option<[f32; 3]>>,
    /// Whether it is a further listener from now on.
    pub listening: Option<bool>,
    /// How long it takes, at a steady speed.
    pub over: Option<Duration>,
}

/// A `duck` cue.
#[derive(Clone, Debug, PartialEq)]
pub struct Duck {
    /// The buses to turn down.
    pub buses: Vec<Name>,
    /// What a later `stop` calls it.
    pub name: Option<Name>,
    /// The linear gain that is left.
    pub to: Option<f32>,
    /// The time to go down.
    pub attack: Option<Duration>,
    /// The time to stay down. Without it, the duck lasts until it is stopped.
    pub hold: Option<Duration>,
    /// The time to come back.
    pub release: Option<Duration>,
}

impl Action {
    /// The id, alias or file that it plays, and whether a file is to be streamed.
    pub fn sound(&self) -> Option<(&Name, Streaming)> {
        match self {
            Self::Play(play) => Some((&play.sound, play.stream)),
            Self::Kit(Kit::Walker { sound, .. } | Kit::Base(sound)) => {
                Some((sound.as_ref()?, Streaming::Off))
            }
            Self::Kit(Kit::Everywhere(sound, _) | Kit::Zone { tenant: Tenant::Bed(sound), .. }) => {
                Some((sound, Streaming::Off))
            }
            _ => None,
        }
    }

    /// Each number in it that a signal can steer.
    pub fn amounts(&self) -> Vec<&Amount> {
        match self {
            Self::Play(play) => play.acoustics.amounts().collect(),
            Self::Mix(change, _) => change.amounts(),
            _ => Vec::new(),
        }
    }
}
