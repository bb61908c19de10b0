//! What every thread of one engine shares. The audio thread touches only its atomics.

use std::fmt::Display;
use std::sync::atomic::{AtomicU32, AtomicU64, Ordering};
use std::sync::{Arc, Condvar, Mutex, MutexGuard, OnceLock, PoisonError};
use std::thread::{self, Thread};

use super::loudness::LoudnessMeters;
use super::{Desk, lock};
use crate::Event;
use crate::director::ZoneTable;
use crate::output::{SharedStrain, SpeakerClock};
use crate::recording::Recorder;

pub(crate) struct Hub {
    desk: Mutex<Desk>,
    /// Rung when a swamped desk has been cleared, or never will be.
    pub desk_cleared: Condvar,
    pub loudness: Mutex<LoudnessMeters>,
    pub zones: Mutex<ZoneTable>,
    pub recorder: Option<Mutex<Recorder>>,
    pub clock: Arc<AtomicU64>,
    pub speakers: SpeakerClock,
    pub control_thread: OnceLock<Thread>,
    /// The bits of [`Report::load`](crate::Report::load).
    pub load: AtomicU32,
    pub late_callbacks: AtomicU64,
    pub strain: SharedStrain,
}

impl Hub {
    pub fn new(clock: Arc<AtomicU64>, sample_rate: u32, recorder: Option<Recorder>) -> Self {
        Self {
            desk: Mutex::new(Desk::new(sample_rate)),
            desk_cleared: Condvar::new(),
            zones: Mutex::default(),
            loudness: Mutex::default(),
            recorder: recorder.map(Mutex::new),
            clock,
            speakers: SpeakerClock::default(),
            control_thread: OnceLock::new(),
            load: 0.into(),
            late_callbacks: 0.into(),
            strain: SharedStrain::default(),
        }
    }

    #[inline]
    pub fn desk(&self) -> MutexGuard<'_, Desk> {
        lock(&self.desk)
    }

    /// The desk, for a call. A flood that the control thread cannot keep up with waits here, or it would
    /// fill memory.
    #[inline]
    pub fn desk_with_room(&self) -> MutexGuard<'_, Desk> {
        let desk = self.desk();
        if desk.is_swamped() { self.wait_for_room(desk) } else { desk }
    }

    #[cold]
    fn wait_for_room<'a>(&self, desk: MutexGuard<'a, Desk>) -> MutexGuard<'a, Desk> {
        // The control thread runs the game's code when it starts a generator.
        if self.control_thread.get().is_some_and(|control| control.id() == thread::current().id()) {
            return desk;
        }
        self.wake();
        self.desk_cleared.wait_while(desk, |desk| desk.is_swamped()).unwrap_or_else(PoisonError::into_inner)
    }

    /// Tells the recorder something, if there is one. `tell` must not go to the desk.
    #[inline]
    pub fn record<T>(&self, tell: impl FnOnce(&mut Recorder) -> T) -> Option<T> {
        self.recorder.as_ref().map(|recorder| tell(&mut lock(recorder)))
    }

    /// The first frame that has not been mixed.
    pub fn now(&self) -> u64 {
        self.clock.load(Ordering::Relaxed)
    }

    /// Has the control thread tick soon, if there is one.
    pub fn wake(&self) {
        self.control_thread.get().inspect(|thread| thread.unpark());
    }

    pub fn warn(&self, warnings: impl IntoIterator<Item = impl Display>) {
        warnings.into_iter().for_each(|warning| self.desk().tell(Event::Warning(warning.to_string())));
    }
}
