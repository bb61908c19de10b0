//! Counts a pool's threads, and tells when all of them are stuck in readers. Under the pool's lock.

use std::time::{Duration, Instant};

/// With this many stuck, the rest of the work waits.
const MOST_THREADS: usize = 64;

#[derive(Default)]
pub(super) struct Crew {
    pub threads: usize,
    /// Since when work has waited with none of it taken.
    stuck_since: Option<Instant>,
}

impl Crew {
    /// A thread has come for work, or there is none.
    pub fn note_progress(&mut self) {
        self.stuck_since = None;
    }

    /// Notes that work is waiting. Returns how many threads to add, which is as many again if it has
    /// waited for longer than `patience`.
    pub fn reinforcements(&mut self, patience: Duration) -> usize {
        if self.stuck_since.get_or_insert_with(Instant::now).elapsed() < patience {
            return 0;
        }
        self.note_progress();
        self.threads.min(MOST_THREADS.saturating_sub(self.threads))
    }
}
