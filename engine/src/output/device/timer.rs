//! Stands in for a device: mixes at the pace of the wall clock, and discards the sound. Keeper's thread.

use std::sync::Arc;
use std::time::{Duration, Instant};

use super::feed::Baton;
use crate::control::Hub;
use crate::units;

/// The most that is mixed at once, so that streams and the control thread can keep up with a catch-up.
const STRIDE: Duration = Duration::from_millis(60);
/// Time lost beyond this, as to a debugger, is not made up.
const MOST_OWED: Duration = Duration::from_secs(2);

/// A moment at which the mix was on time, and the frame that it had reached.
#[derive(Clone, Copy)]
struct Mark {
    when: Instant,
    frame: u64,
}

impl Mark {
    fn now(hub: &Hub) -> Self {
        Self { when: Instant::now(), frame: hub.now() }
    }
}

pub(super) struct Timer {
    baton: Arc<Baton>,
    hub: Arc<Hub>,
    trusted: Mark,
    /// The device may already have stopped when this was made, so it is trusted only once there is another.
    latest: Mark,
    discard: Box<[f32]>,
}

impl Timer {
    /// How often to call [`catch_up`](Self::catch_up).
    pub const PERIOD: Duration = Duration::from_millis(20);

    pub fn new(baton: Arc<Baton>, hub: Arc<Hub>) -> Self {
        let frames = units::frames(STRIDE, baton.config.sample_rate) as usize;
        let (discard, mark) = (vec![0.0; frames * baton.config.layout.channels()].into(), Mark::now(&hub));
        Self { baton, hub, trusted: mark, latest: mark, discard }
    }

    /// Notes that a device has taken sound since the last call.
    pub fn reset(&mut self) {
        (self.trusted, self.latest) = (self.latest, Mark::now(&self.hub));
    }

    fn owed(&self) -> Duration {
        let mixed = units::duration(self.hub.now() - self.trusted.frame, self.baton.config.sample_rate);
        self.trusted.when.elapsed().saturating_sub(mixed)
    }

    /// When the time that a device has lost will have been made up.
    pub fn level_at(&self) -> Instant {
        Instant::now()
            + self.owed().min(MOST_OWED).mul_f32(Self::PERIOD.div_duration_f32(STRIDE - Self::PERIOD))
    }

    pub fn catch_up(&mut self) {
        let (owed, config) = (self.owed(), self.baton.config);
        self.trusted.when += owed.saturating_sub(MOST_OWED);
        self.latest = self.trusted;
        let samples = units::frames(owed.min(STRIDE), config.sample_rate) as usize * config.layout.channels();
        self.baton.try_with(|renderer| {
            renderer.forget_pace();
            renderer.mixer.render(&mut self.discard[..samples]);
        });
    }
}
