//! Ducks in progress. Each bus follows the deepest of those that name it. Control thread.

use std::collections::HashSet;

use belfry_render::Ramp;

use super::Timing;
use super::buses::Buses;

use crate::{BusId, Duck, DuckId};

const MOST_DUCKS: usize = 1_024;

struct Envelope {
    id: DuckId,
    buses: Vec<BusId>,
    attack: Ramp,
    /// Starts at `u64::MAX` while the duck is held until further notice.
    release: Ramp,
    release_frames: u64,
}

impl Envelope {
    fn at(&self, frame: u64) -> f32 {
        if frame < self.release.start { self.attack.at(frame) } else { self.release.at(frame) }
    }

    fn next_corner(&self, now: u64) -> u64 {
        let corners = [self.attack.end, self.release.start, self.release.end];
        corners.into_iter().filter(|&corner| corner > now).min().unwrap_or(u64::MAX)
    }
}

#[derive(Default)]
pub(super) struct Ducks {
    envelopes: Vec<Envelope>,
    /// Timed ducks that have neither started nor been released.
    pub expected: HashSet<DuckId>,
}

impl Ducks {
    pub fn is_full(&self) -> bool {
        self.envelopes.len() >= MOST_DUCKS
    }

    pub fn start(&mut self, id: DuckId, duck: Duck, now: u64, timing: Timing) {
        let [attack, release_frames] =
            [duck.attack, duck.release].map(|time| timing.frames(time).max(timing.declick));
        let attack = Ramp::linear(1.0, duck.to.0, now, attack);
        let held_until = duck.hold.map_or(u64::MAX, |hold| attack.end + timing.frames(hold));
        let release = Ramp::linear(attack.to, 1.0, held_until, release_frames);
        self.envelopes.push(Envelope { id, buses: duck.buses, attack, release, release_frames });
    }

    pub fn release(&mut self, id: DuckId, now: u64, over: Option<u64>, timing: Timing) {
        self.expected.remove(&id);
        // One that has had no time to act needs no release, and must not pile up while time stands still.
        self.envelopes.retain(|duck| duck.id != id || duck.attack.start < now);
        if let Some(duck) = self.envelopes.iter_mut().find(|duck| duck.id == id && now < duck.release.start) {
            let frames = over.unwrap_or(duck.release_frames).max(timing.declick);
            duck.release = Ramp::linear(duck.at(now), 1.0, now, frames);
        }
    }

    pub fn next_corner(&self, now: u64) -> u64 {
        self.envelopes.iter().map(|duck| duck.next_corner(now)).min().unwrap_or(u64::MAX)
    }

    /// Aims each bus at where the deepest duck will be at the next corner, or a little ahead.
    /// Returns whether any is in progress.
    pub fn advance(&mut self, now: u64, timing: Timing, buses: &mut Buses) -> bool {
        self.envelopes.retain(|duck| now < duck.release.end);
        for bus in buses.iter_mut() {
            let ducks = self.envelopes.iter().filter(|duck| duck.buses.contains(&bus.id));
            let until =
                ducks.clone().map(|duck| duck.next_corner(now)).fold(now + timing.horizon(), u64::min);
            let gain = ducks.map(|duck| duck.at(until)).fold(1.0, f32::min);
            bus.duck(gain, now, until - now, timing);
        }
        !self.envelopes.is_empty()
    }
}
