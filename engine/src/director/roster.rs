//! The instances whose time has come, and which of them a tick visits. Control thread.
//!
//! In a crowded scene an instance naps if it won no voice and has nothing to do on time. It is visited again
//! when it is steered, when a clip of it ends, when its last claim would win a voice, and otherwise on its turn.
//! Turns go by the clock and by age, so a plan, a render and a replay all visit the same instances.

use super::Scene;
use super::voices::Rank;
use crate::InstanceId;

/// The most ticks from one of an instance's turns to the next. A power of two.
pub(super) const LONGEST_ROUND: u64 = 8;
/// Rounds get longer once a tick has this many more instances to visit than there are voices.
const VISITS: usize = 1_024;
/// So many in a row share a turn, because they tend to be neighbours in memory.
const RUN: u64 = 16;

/// All that a tick needs to know of an instance that it does not visit.
pub(super) struct Member {
    pub id: InstanceId,
    /// How many joined before it.
    pub number: u64,
    /// The frame of its last visit, if it was then let nap.
    pub napping_since: Option<u64>,
    /// The frame by which it must have another visit.
    pub until: u64,
    /// Its best claim to a voice then, and how many of its tracks ran unheard.
    pub claim: Rank,
    pub unheard: u32,
    is_called: bool,
}

#[derive(Default)]
pub(super) struct Roster {
    /// Oldest first.
    pub members: Vec<Member>,
    joined: u64,
    /// The places of those that this tick visits.
    pub called: Vec<usize>,
}

impl Roster {
    /// Returns the new member's number.
    pub fn join(&mut self, id: InstanceId) -> u64 {
        let (number, claim) = (self.joined, Rank::NONE);
        self.members.push(Member {
            id,
            number,
            napping_since: None,
            until: 0,
            claim,
            unheard: 0,
            is_called: false,
        });
        self.joined += 1;
        number
    }

    /// Ends a member's nap.
    pub fn wake(&mut self, number: u64) {
        if let Ok(place) = self.members.binary_search_by_key(&number, |member| member.number) {
            self.members[place].until = 0;
        }
    }

    /// How many ticks there are from one turn to the next. As a power of two it can change, and still nobody
    /// waits for more than the longest round.
    pub fn round(&self, scene: &Scene) -> u64 {
        let round =
            self.members.len().saturating_sub(scene.voices.limit).div_ceil(VISITS).next_power_of_two();
        LONGEST_ROUND.min(round as u64)
    }

    /// Calls those that are awake, and those whose turn it is.
    pub fn call_the_due(&mut self, scene: &Scene) {
        let round = self.round(scene);
        let [before, now] = [scene.now - scene.elapsed, scene.now].map(|frame| frame / scene.timing.period);
        let passed = (before..now).take(round as usize).fold(0, |turns, tick| turns | 1 << (tick % round));
        let turns = if round == 1 || scene.concerns_all { u32::MAX } else { passed };
        self.called.clear();
        for (place, member) in self.members.iter_mut().enumerate() {
            let turn = (member.number / RUN) & (round - 1);
            member.is_called = member.until <= scene.now || turns >> turn & 1 == 1;
            if member.is_called {
                self.called.push(place);
            }
        }
    }

    /// Calls those whose last claim beats `outranked`, and does for the rest what a visit would have.
    pub fn call_the_contenders(&mut self, outranked: Rank, scene: &mut Scene) {
        let (mut until, mut unheard) = (u64::MAX, 0);
        for (place, member) in self.members.iter().enumerate().filter(|(_, member)| !member.is_called) {
            if member.claim > outranked || member.until <= scene.now {
                self.called.push(place);
            } else {
                (until, unheard) = (until.min(member.until), unheard + member.unheard as usize);
            }
        }
        scene.wake_by(until);
        scene.voices.unheard += unheard;
    }
}
