//! What the engine tells the game, through [`Engine::update`](crate::Engine::update).

use crate::bank::Caption;
use crate::{BankId, Clip, EmitterId, Error, Frame, InstanceId};

/// Something that has happened.
#[derive(Clone, Debug)]
#[non_exhaustive]
#[allow(missing_docs, reason = "each variant describes its fields")]
pub enum Event {
    /// An instance began, at this frame.
    Started { instance: InstanceId, at: Frame },
    /// An instance is over, and its id is stale from now on.
    Ended { instance: InstanceId, why: Ending },
    /// A play was refused, or a sound that it uses was. If that could be told at once, it returned an id that
    /// had already ended.
    Skipped { sound: String, why: Refusal, at: Frame },
    /// A clip of a bank's sound began. `take` counts from 0 among those that it was picked from.
    Take { instance: InstanceId, sound: &'static str, clip: Clip, take: Option<u32>, at: Frame },
    /// A sound had nothing to play, so the "missing" marker plays. `what` says why.
    Missing { instance: InstanceId, sound: &'static str, what: String },
    /// A sound with a caption began to be played.
    Caption { instance: InstanceId, caption: Caption, at: Frame },
    /// That sound is over.
    CaptionEnded { instance: InstanceId },
    /// Music with a tempo reached a beat. The first beat of a bar is beat 0.
    Beat { instance: InstanceId, beat: Beat, at: Frame },
    /// Music reached one of its markers.
    Marker { instance: InstanceId, name: &'static str, at: Frame },
    /// An effect panicked or put out what is not finite, and is bypassed for good.
    EffectFailed(crate::EffectId),
    /// A walker took a step.
    Step(Step),
    /// A bank or one of its files was saved, and the new one is in use.
    Reloaded(BankId),
    /// A call was ignored because this setting was NaN, infinite or otherwise meaningless.
    BadValue { setting: &'static str },
    /// A clip that was loading in the background is ready.
    Loaded(Clip),
    /// Something failed where no `Result` could say so: a load in the background, a stream, a reload, a
    /// change to music that there is not, or a timed route that has become a cycle.
    Failed(Error),
    /// A file plays, but something is wrong with it. The text names the file.
    Warning(String),
    /// Streams ran dry this many times. Each fades out, and comes back in its right place.
    Underruns(u32),
    /// The callback has been busy for this share of its time, so only the most important `voices` are mixed
    /// for now. The rest fade out and go on as virtual sounds.
    Overloaded { load: f32, voices: usize },
    /// Every voice has been given back.
    OverloadEnded,
    /// The device has gone or will not play. Time runs on in silence until there is one again.
    #[cfg(feature = "device")]
    DeviceLost { why: String },
    /// Sound now goes to this device: after a loss, a start without one, or a change of default.
    #[cfg(feature = "device")]
    DeviceChanged(crate::ActiveDevice),
    /// This many older events were dropped, because nobody collected them.
    Missed(u64),
}

/// Why an instance ended.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Ending {
    /// It played to its end.
    Finished,
    /// It was stopped or replaced.
    Stopped,
    /// Its clip could not be loaded or read.
    Failed,
}

/// Why a play was refused.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Refusal {
    /// This setting was NaN, infinite or otherwise meaningless.
    BadValue(&'static str),
    /// There are already [`MAX_INSTANCES`](crate::MAX_INSTANCES).
    TooManyInstances,
    /// It played too recently.
    CoolingDown,
    /// Newer plays took every place under its cap before it could start.
    Capped,
    /// No bank has it.
    Unknown,
    /// The banks together make it nest too deeply, or expand to too much.
    TooComplex,
    /// Too many lines were waiting to be said, and none was less important.
    QueueFull,
}

impl std::fmt::Display for Refusal {
    fn fmt(&self, formatter: &mut std::fmt::Formatter) -> std::fmt::Result {
        formatter.write_str(match self {
            Self::BadValue(setting) => return write!(formatter, "bad {setting}"),
            Self::TooManyInstances => "too many instances",
            Self::CoolingDown => "cooldown",
            Self::Capped => "instance cap",
            Self::Unknown => "unknown",
            Self::TooComplex => "too complex",
            Self::QueueFull => "the dialogue queue is full",
        })
    }
}

/// A place on the grid of a piece of music. Both count from 0, and go back when its loop does.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Beat {
    /// The bar.
    pub bar: u64,
    /// The beat within it.
    pub beat: u32,
}

/// One footstep.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Step {
    /// Who took it.
    pub walker: EmitterId,
    /// Its sound. An [`Event::Take`] follows with the take.
    pub instance: InstanceId,
    /// The walker's `surface` signal, if it is set.
    pub surface: Option<&'static str>,
    /// What the walker wears.
    pub footwear: &'static str,
    /// Whether it is the local player's, and so has no position.
    pub own: bool,
    /// For a landing, how many metres the walker fell.
    pub fall: Option<f32>,
    /// When.
    pub at: Frame,
}
