//! Audio that is ready to play, or soon will be. Made by loaders, then shared by all threads.

use std::fmt;
use std::sync::atomic::AtomicBool;
use std::sync::{Arc, Mutex, OnceLock, Weak};
use std::time::Duration;

use basedrop::Shared;
use belfry_decode::Format;
use belfry_render::{Loop, MAX_CHANNELS, Samples};

use super::AudioFile;
use super::heap::{self, Sweep};
use super::loader::Method;
use crate::control::lock;
use crate::{Error, units};

/// A recording, preloaded or streamed. Cloning is cheap. Its memory is freed, off the audio thread,
/// when the last clone and the last instance have gone.
#[derive(Clone)]
pub struct Clip(Arc<Slot>);

struct Slot {
    name: Arc<str>,
    audio: OnceLock<Result<Arc<Audio>, Error>>,
    /// Until a loader takes it.
    job: Mutex<Option<Job>>,
}

pub(super) struct Job {
    pub file: AudioFile,
    pub method: Method,
    /// Whether the game is told when it has loaded.
    pub announce: bool,
    urgent: bool,
}

pub(super) struct WeakClip(Weak<Slot>);

impl WeakClip {
    pub fn is_held(&self) -> bool {
        self.0.strong_count() > 0
    }

    pub fn upgrade(&self) -> Option<Clip> {
        self.0.upgrade().map(Clip)
    }
}

impl Clip {
    pub(crate) fn loading(file: AudioFile, method: Method, announce: bool) -> Self {
        let (name, job) = (file.name().clone(), Job { file, method, announce, urgent: false });
        Self(Arc::new(Slot { name, audio: OnceLock::new(), job: Mutex::new(Some(job)) }))
    }

    pub(crate) fn loaded(name: &str, audio: Audio) -> Self {
        Self(Arc::new(Slot { name: name.into(), audio: Ok(Arc::new(audio)).into(), job: Mutex::new(None) }))
    }

    pub(super) fn take_job(&self) -> Option<Job> {
        lock(&self.0.job).take()
    }

    /// Returns whether it is waiting for a loader and was not urgent before.
    pub(super) fn mark_urgent(&self) -> bool {
        lock(&self.0.job).as_mut().is_some_and(|job| !std::mem::replace(&mut job.urgent, true))
    }

    /// Whether anything has asked to hear it, or a loader has got to it anyway.
    pub(crate) fn is_wanted(&self) -> bool {
        lock(&self.0.job).as_ref().is_none_or(|job| job.urgent)
    }

    pub(super) fn downgrade(&self) -> WeakClip {
        WeakClip(Arc::downgrade(&self.0))
    }

    pub(crate) fn address(&self) -> usize {
        Arc::as_ptr(&self.0).addr()
    }

    pub(super) fn finish(&self, audio: Result<Audio, Error>) {
        self.0.audio.get_or_init(|| audio.map(Arc::new));
    }

    /// `None` while it is loading.
    pub(crate) fn audio(&self) -> Option<&Result<Arc<Audio>, Error>> {
        self.0.audio.get()
    }

    fn ready(&self) -> Option<&Audio> {
        self.audio()?.as_deref().ok()
    }

    /// The name of the file.
    pub fn name(&self) -> &str {
        &self.0.name
    }

    /// Whether it is still loading in the background.
    pub fn is_loading(&self) -> bool {
        self.audio().is_none()
    }

    /// Blocks until a background load is over, and says how it went.
    pub fn wait(&self) -> Result<(), Error> {
        self.0.audio.wait().as_ref().map(drop).map_err(Error::clone)
    }

    /// Its own sample rate, once loaded.
    pub fn sample_rate(&self) -> Option<u32> {
        Some(self.ready()?.sample_rate)
    }

    /// Its number of channels, once loaded.
    pub fn channels(&self) -> Option<usize> {
        Some(self.ready()?.channels)
    }

    /// Its length in its own frames, once loaded. A generated clip has none.
    pub fn frames(&self) -> Option<u64> {
        Some(self.ready()?.frames).filter(|&frames| frames != units::FOREVER)
    }

    /// Its length at pitch 1, once loaded.
    pub fn duration(&self) -> Option<Duration> {
        Some(units::duration(self.frames()?, self.sample_rate()?))
    }
}

impl PartialEq for Clip {
    fn eq(&self, other: &Self) -> bool {
        Arc::ptr_eq(&self.0, &other.0)
    }
}

impl Eq for Clip {}

impl fmt::Debug for Clip {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        formatter.debug_tuple("Clip").field(&self.name()).finish()
    }
}

pub(crate) enum Data {
    Resident(Shared<Samples>),
    Streamed(AudioFile),
    Generated(super::Recipe),
}

/// A loaded clip.
pub(crate) struct Audio {
    pub data: Data,
    pub sample_rate: u32,
    pub channels: usize,
    pub channel_mask: u32,
    /// The file's own loop points, or all of it.
    pub own_loop: Loop,
    pub frames: u64,
    /// What a clip that follows without a gap must carry on from.
    pub last_frame: [f32; MAX_CHANNELS],
    /// Where it came from, if the run is being recorded.
    pub origin: Option<AudioFile>,
    /// Whether a stream has already reported what is wrong with the file.
    pub(super) warned: AtomicBool,
    _sweep: Sweep,
}

impl Audio {
    pub(super) fn new(data: Data, format: &Format, frames: u64) -> Self {
        Self {
            data,
            sample_rate: format.sample_rate,
            channels: format.channels,
            channel_mask: format.channel_mask,
            own_loop: Loop {
                start: format.loop_start.unwrap_or(0),
                end: format.loop_end.unwrap_or(u64::MAX),
            },
            frames,
            last_frame: [0.0; MAX_CHANNELS],
            origin: None,
            warned: false.into(),
            _sweep: Sweep,
        }
    }

    pub(super) fn resident(samples: &[f32], format: &Format) -> Self {
        let samples = Samples::from_interleaved(samples, format.channels);
        let (frames, last_frame) = (samples.frames() as u64, samples.last_frame());
        Self { last_frame, ..Self::new(Data::Resident(Shared::new(heap::handle(), samples)), format, frames) }
    }

    pub fn generated(recipe: super::Recipe, format: &Format) -> Self {
        Self::new(Data::Generated(recipe), format, units::FOREVER)
    }

    /// A factor on its speed, if it must keep pace with another clock.
    #[inline]
    pub fn speed(&self) -> Option<f32> {
        let Data::Generated(recipe) = &self.data else { return None };
        Some(f32::from_bits(recipe.speed.as_ref()?.load(std::sync::atomic::Ordering::Relaxed)))
    }

    pub fn mono(sample_rate: u32, samples: &[f32]) -> Self {
        Self::resident(samples, &Format::raw(sample_rate, 1).expect("one channel is allowed"))
    }

    /// The part of `wanted` that is inside the clip, or all of the clip if none is.
    pub fn fit(&self, wanted: Loop) -> Option<Loop> {
        let end = wanted.end.min(self.frames);
        (end > 0).then_some(Loop { start: if wanted.start < end { wanted.start } else { 0 }, end })
    }
}
