//! How many voices the callback has time for. Control thread.

use crate::Event;
use crate::output::Strain;

/// Above this load, voices are shed.
const TOO_HIGH: f32 = 0.8;
/// The load that shedding aims for.
const TARGET: f32 = 0.6;
/// Below this load they come back an eighth at a time, which if they cost alike cannot make it too high.
const EASY: f32 = 0.7;
/// So many are never shed. If the callback has no time for these, voices are not what takes it.
const FEWEST: usize = 16;

pub(crate) struct Overload {
    /// How many may be mixed now, and when all is well.
    limit: usize,
    most: usize,
    /// One second, in frames.
    second: u64,
    /// The frame of the latest change. A strain from before it is out of date.
    changed: u64,
    /// No voice comes back before this frame.
    held_until: u64,
}

impl Overload {
    pub fn new(most: usize, sample_rate: u32) -> Self {
        Self { limit: most, most, second: sample_rate.into(), changed: 0, held_until: 0 }
    }

    pub fn limit(&self) -> usize {
        self.limit
    }

    /// Moves the limit to suit the `strain` that so many `voices` cause, and returns what to tell the game.
    pub fn adjust(&mut self, now: u64, strain: Strain, voices: usize) -> Option<Event> {
        let (load, voices) = (strain.load, voices.min(self.limit));
        if strain.since < self.changed {
            return None;
        }
        if load > TOO_HIGH {
            self.held_until = now + self.second;
            if voices > FEWEST {
                (self.limit, self.changed) = (FEWEST.max((voices as f32 * TARGET / load) as usize), now);
                return Some(Event::Overloaded { load, voices: self.limit });
            }
        } else if load < EASY && self.limit < self.most && now >= self.held_until {
            self.limit = self.most.min(self.limit + self.limit / 8);
            (self.changed, self.held_until) = (now, now + self.second / 10);
            return (self.limit == self.most).then_some(Event::OverloadEnded);
        }
        None
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// At 100 frames a second, with a tick on each frame.
    struct Machine {
        overload: Overload,
        now: u64,
        events: Vec<Event>,
    }

    impl Machine {
        fn new() -> Self {
            Self { overload: Overload::new(512, 100), now: 3, events: Vec::new() }
        }

        /// The limit after each tick, for a game that wants so many voices, which cause that `load`.
        fn run(&mut self, ticks: usize, wanted: usize, load: impl Fn(f32) -> f32) -> Vec<usize> {
            let tick = |_| {
                let voices = wanted.min(self.overload.limit());
                let strain = Strain { load: load(voices as f32), since: self.now - 3 };
                self.events.extend(self.overload.adjust(self.now, strain, voices));
                self.now += 1;
                self.overload.limit()
            };
            (0..ticks).map(tick).collect()
        }
    }

    #[test]
    fn a_high_load_that_fits_sheds_nothing() {
        assert_eq!(Machine::new().run(500, 512, |_| 0.79), [512; 500]);
    }

    #[test]
    fn one_cut_reaches_the_target_and_the_limit_then_settles() {
        let mut machine = Machine::new();
        let limits = machine.run(3_000, 400, |voices| voices / 256.0);
        assert_eq!(limits[..100], [153; 100], "0.6 of 256, held for a second");
        assert!(limits.is_sorted() && limits[200..].iter().all(|&limit| limit == 193), "{limits:?}");
        assert!(matches!(machine.events[..], [Event::Overloaded { load: 1.5625, voices: 153 }]));
    }

    #[test]
    fn a_cut_is_given_time_to_show_and_spares_the_fewest() {
        assert_eq!(Machine::new().run(10, 500, |_| 2.5), [120, 120, 120, 28, 28, 28, 16, 16, 16, 16]);
        assert_eq!(Machine::new().run(10, 16, |_| 2.5), [512; 10]);
    }

    #[test]
    fn every_voice_is_back_within_five_seconds_of_the_load_falling() {
        let mut machine = Machine::new();
        machine.run(300, 512, |_| 99.0);
        let limits = machine.run(500, 512, |voices| voices / 1_000.0);
        assert_eq!((limits[98], limits[99], limits[109], limits[499]), (16, 18, 20, 512));
        assert!(matches!(machine.events[..], [Event::Overloaded { .. }, Event::OverloadEnded]));
    }
}
