//! The mix, for an audio callback. Audio thread.

use std::sync::Arc;
use std::sync::atomic::Ordering;
use std::time::{Duration, Instant};

use super::strain::Gauge;
use crate::Layout;
use crate::control::Hub;
use crate::loading::heap::Sweep;

/// The load is averaged over about this many seconds.
const LOAD_SECONDS: f32 = 0.5;

/// The audio thread's half of an engine made by [`Engine::split`](crate::Engine::split).
///
/// Dropping it frees memory, so do that off the audio thread.
pub struct Renderer {
    pub(super) mixer: belfry_render::Renderer,
    hub: Arc<Hub>,
    pace: Pace,
    gauge: Gauge,
    output_latency: Duration,
    _sweep: Sweep,
}

impl Renderer {
    pub(crate) fn new(mixer: belfry_render::Renderer, hub: Arc<Hub>) -> Self {
        let gauge = Gauge::new(mixer.config().block as f32 / mixer.config().sample_rate as f32);
        Self { mixer, hub, pace: Pace::default(), gauge, output_latency: Duration::ZERO, _sweep: Sweep }
    }

    /// The mix rate.
    pub fn sample_rate(&self) -> u32 {
        self.mixer.config().sample_rate
    }

    /// The speakers that are mixed for.
    pub fn layout(&self) -> Layout {
        self.mixer.config().layout
    }

    /// How many frames after its time a sound comes out: the limiter's look-ahead.
    pub fn latency(&self) -> usize {
        self.mixer.latency()
    }

    /// Says how long the first frame of a callback takes to reach the speakers, for [`Engine::heard`](crate::Engine::heard).
    pub fn set_output_latency(&mut self, latency: Duration) {
        self.output_latency = latency.min(Duration::from_secs(10));
    }

    /// Publishes how much has been handed out, less the limiter's delay, and returns that.
    pub(super) fn note_delivery(&self) -> i64 {
        let frame = self.mixer.delivered() as i64 - self.latency() as i64;
        self.hub.speakers.delivered.store(frame.max(0) as u64, Ordering::Relaxed);
        frame
    }

    /// Overwrites `output` with any number of interleaved frames.
    ///
    /// It never allocates, frees, locks, waits or panics. Its only call outside is to read the monotonic
    /// clock, which needs no system call on desktop systems.
    pub fn render(&mut self, output: &mut [f32]) {
        let seconds = (output.len() / self.layout().channels()) as f32 / self.sample_rate() as f32;
        self.timed(seconds, |mixer| mixer.render(output));
    }

    /// Runs a callback that makes `seconds` of sound, and reports its load and lateness.
    pub(super) fn timed(&mut self, seconds: f32, callback: impl FnOnce(&mut belfry_render::Renderer)) {
        let started = Instant::now();
        self.hub.speakers.note(self.note_delivery(), started + self.output_latency, self.sample_rate());
        callback(&mut self.mixer);
        self.note_delivery();
        let finished = Instant::now();
        let late = self.pace.note(started, finished, seconds);
        self.hub.strain.set(self.gauge.note(finished - started, seconds, self.mixer.delivered()));
        self.hub.load.store(self.pace.load.to_bits(), Ordering::Relaxed);
        self.hub.late_callbacks.fetch_add(late.into(), Ordering::Relaxed);
    }

    /// Starts the timing afresh, since the gap between two devices is not a late callback.
    #[cfg(feature = "device")]
    pub(super) fn forget_pace(&mut self) {
        self.pace = Pace::default();
        self.hub.load.store(0, Ordering::Relaxed);
    }
}

/// Times the callbacks, since not every sound system reports a missed one.
#[derive(Default)]
struct Pace {
    load: f32,
    finished: Option<Instant>,
    /// The seconds of sound that the output is thought to have in hand.
    in_hand: f32,
    /// The longest callback so far, in seconds of sound. The output is taken to buffer two of them.
    longest: f32,
}

impl Pace {
    /// Takes in a callback that made `seconds` of sound, and says whether the output had run dry by then.
    fn note(&mut self, started: Instant, finished: Instant, seconds: f32) -> bool {
        if seconds == 0.0 {
            return false;
        }
        let load = (finished - started).as_secs_f32() / seconds;
        self.load += (load - self.load) * (seconds / LOAD_SECONDS).min(1.0);

        self.longest = self.longest.max(seconds);
        let left =
            self.finished.replace(finished).map(|before| self.in_hand - (finished - before).as_secs_f32());
        let late = left.is_some_and(|left| left < 0.0);
        let full = 2.0 * self.longest;
        self.in_hand = left.filter(|_| !late).map_or(full, |left| (left + seconds).min(full));
        late
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn jitter_is_not_lateness_but_a_gap_is() {
        let (origin, mut pace) = (Instant::now(), Pace::default());
        let mut callback = |start_ms: u64| {
            let started = origin + Duration::from_millis(start_ms);
            pace.note(started, started + Duration::from_millis(1), 0.010)
        };
        let late = [0, 10, 27, 30, 40, 75, 80, 90].map(&mut callback);
        assert_eq!(late, [false, false, false, false, false, true, false, false]);
        assert!(!(10..500).any(|index| callback(10 * index)));
        assert!((pace.load - 0.1).abs() < 1e-3);
    }
}
