//! How near its deadline the callback keeps coming. The audio thread writes, and the control thread reads.

use std::sync::atomic::{AtomicU32, AtomicU64, Ordering};
use std::time::Duration;

/// A load counts once it has lasted for so many spans in a row. One that was preempted says nothing of the mix.
const SPANS: usize = 3;
/// Callbacks are put together into spans of at least this many seconds, and of at least a block, since one
/// small callback mixes a whole block for the next few.
const SHORTEST_SPAN: f32 = 0.01;

/// A load that has lasted.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Strain {
    /// The share of the time that the callback was busy, at the least.
    pub load: f32,
    /// The frame from which that is so.
    pub since: u64,
}

/// The latest [`Strain`], between the two threads.
#[derive(Default)]
pub(crate) struct SharedStrain {
    load: AtomicU32,
    since: AtomicU64,
}

impl SharedStrain {
    pub(super) fn set(&self, Strain { load, since }: Strain) {
        self.load.store(load.to_bits(), Ordering::Relaxed);
        self.since.store(since, Ordering::Release);
    }

    /// The load is never older than the frame says.
    pub fn get(&self) -> Strain {
        let since = self.since.load(Ordering::Acquire);
        Strain { load: f32::from_bits(self.load.load(Ordering::Relaxed)), since }
    }
}

/// Works out the strain from the times of the callbacks.
pub(super) struct Gauge {
    shortest_span: f32,
    /// The latest whole spans, oldest first.
    spans: [Strain; SPANS],
    /// The span that is being filled: its first frame, the time that it took, and the seconds of sound in it.
    open: (u64, Duration, f32),
}

impl Gauge {
    pub fn new(block_seconds: f32) -> Self {
        let spans = [Strain { load: 0.0, since: 0 }; SPANS];
        Self { shortest_span: SHORTEST_SPAN.max(block_seconds), spans, open: Default::default() }
    }

    /// Takes in a callback that was `busy` making `seconds` of sound, which ends at the frame `end`.
    pub fn note(&mut self, busy: Duration, seconds: f32, end: u64) -> Strain {
        let (since, busy, seconds) = (self.open.0, self.open.1 + busy, self.open.2 + seconds);
        self.open = (since, busy, seconds);
        if seconds >= self.shortest_span {
            self.spans.rotate_left(1);
            self.spans[SPANS - 1] = Strain { load: busy.as_secs_f32() / seconds, since };
            self.open = (end, Duration::ZERO, 0.0);
        }
        let load = self.spans.iter().map(|span| span.load).fold(f32::MAX, f32::min);
        Strain { load, since: self.spans[0].since }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// The strain after each callback of so many `frames` at 48 kHz, given how many microseconds each took.
    fn strains(frames: u64, micros: impl IntoIterator<Item = u64>) -> Vec<Strain> {
        let mut gauge = Gauge::new(256.0 / 48e3);
        let note =
            |(micros, nth)| gauge.note(Duration::from_micros(micros), frames as f32 / 48e3, nth * frames);
        micros.into_iter().zip(1..).map(note).collect()
    }

    #[test]
    fn a_load_counts_from_its_third_callback_and_no_longer_than_it_lasts() {
        let strains = strains(960, [2_000, 2_000, 2_000, 18_000, 30_000, 19_000, 4_000]);
        let percents: Vec<_> = strains.iter().map(|strain| (100.0 * strain.load).round()).collect();
        assert_eq!(percents, [0.0, 0.0, 10.0, 10.0, 10.0, 90.0, 20.0]);
        assert_eq!(strains[5].since, 3 * 960);
    }

    #[test]
    fn preempted_callbacks_and_small_ones_that_mix_a_block_are_no_strain() {
        let preempted = strains(960, [2_000, 900_000, 900_000].repeat(9));
        let small = strains(32, [1_000, 1, 1, 1, 1, 1, 1, 1].repeat(50));
        assert!(preempted.iter().chain(&small).all(|strain| strain.load < 0.21));
    }
}
