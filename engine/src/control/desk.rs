//! Where the game and the control thread meet: calls go in, state and events come out.
//! Both hold its lock only to append or swap. The audio thread never sees it.

use std::collections::VecDeque;
use std::mem;
use std::sync::Arc;
use std::time::Duration;

use belfry_render::{Loop, Playhead};

use super::{Graph, Stamped};
use crate::api::Mix;
use crate::ids::Table;
use crate::library::{Cooldowns, Library, Piece};
use crate::recording::Script;
use crate::{
    BusId, BusReport, EmitterId, Event, InstanceId, MAX_INSTANCES, Play, Refusal, Report, State, units,
};

/// How many uncollected events are kept.
const MAX_EVENTS: usize = 65_536;
/// How many calls a game may be ahead of the control thread.
const MOST_WAITING_CALLS: usize = 65_536;

/// What the game can ask about an instance.
#[derive(Clone, Copy)]
pub(crate) struct Status {
    pub state: State,
    pub is_virtual: bool,
    pub place: Place,
}

/// Enough to work out an instance's position at any time, so that it need not be published each tick.
#[derive(Clone, Copy)]
pub(crate) enum Place {
    Still(Duration),
    Moving { playhead: Playhead, sample_rate: u32, repeat: Option<Loop>, frames: u64 },
}

impl Place {
    pub fn is_running_at(self, now: u64) -> bool {
        matches!(self, Self::Moving { playhead, .. } if playhead.frame <= now)
    }
    pub fn at(self, now: u64, was_running: bool) -> Duration {
        match self {
            Self::Still(position) => position,
            Self::Moving { playhead, sample_rate, repeat, frames } => {
                // What is being heard can lie a little before the playhead's latest change.
                let behind = if was_running { i128::from(playhead.frame.saturating_sub(now)) } else { 0 };
                let frame =
                    ((playhead.at(now).position - behind * i128::from(playhead.step())) >> 32).max(0) as u64;
                units::duration(repeat.map_or(frame.min(frames), |repeat| repeat.fold(frame)), sample_rate)
            }
        }
    }
}

pub(crate) struct Entry {
    pub status: Status,
    /// How many calls the control side must have taken before its view is as new as `status`.
    pub calls: u64,
}

/// What the director has to tell the game.
#[derive(Default)]
pub(crate) struct Outbox {
    pub statuses: Vec<(InstanceId, Status)>,
    pub removed_emitters: Vec<EmitterId>,
    pub closed_buses: Vec<u16>,
    pub events: Vec<Event>,
}

pub(crate) struct Desk {
    calls: Vec<Stamped>,
    /// How many of `calls` are committed.
    committed: usize,
    /// How many calls have ever been taken.
    taken: u64,
    published: u64,
    /// How often the game has committed.
    pub commits: u64,
    /// Whether a control thread is there to take the calls.
    pub is_attended: bool,
    pub instances: Table<Entry>,
    pub emitters: Table<()>,
    /// The latest number given to a duck, a zone or a bank.
    serial: u64,
    pub library: Arc<Library>,
    pub cooldowns: Cooldowns,
    pub mix: Mix,
    pub graph: Graph,
    /// The music as the game has last asked for it, and how many calls must be taken for the report to show that.
    pub music: (Option<Piece>, f32, u64),
    pub report: Report,
    /// A recording for an offline control side to repeat.
    pub script: Option<Script>,
    events: VecDeque<Event>,
    missed_events: u64,
}

impl Desk {
    pub fn new(sample_rate: u32) -> Self {
        let mut emitters = Table::default();
        // The listener.
        emitters.add(());
        Self {
            calls: Vec::new(),
            committed: 0,
            taken: 0,
            published: 0,
            commits: 0,
            is_attended: false,
            instances: Table::default(),
            emitters,
            serial: 0,
            library: Arc::default(),
            cooldowns: Cooldowns::new(sample_rate),
            mix: Mix::default(),
            graph: Graph::new(),
            music: (None, 0.0, 0),
            report: Report::new(),
            script: None,
            events: VecDeque::new(),
            missed_events: 0,
        }
    }

    #[inline]
    pub fn push(&mut self, call: Stamped) {
        self.push_with(|| call);
    }

    /// Makes the call in its place, so that a small one does not cost the copying of a large one.
    #[inline(always)]
    pub fn push_with(&mut self, call: impl FnOnce() -> Stamped) {
        self.calls.extend(std::iter::once_with(call));
    }

    /// The buses that the game has not removed.
    pub fn open_buses(&self) -> impl Iterator<Item = &BusReport> {
        self.report.buses.iter().filter(|bus| self.graph.has(bus.id))
    }

    pub fn bus_named(&self, name: &str) -> Option<BusId> {
        self.report.buses.iter().find(|bus| *bus.name == *name && self.graph.has(bus.id)).map(|bus| bus.id)
    }

    pub fn next_serial(&mut self) -> u64 {
        self.serial += 1;
        self.serial
    }

    /// Gives a play an id. The control side's view of it counts once that has taken so many `calls`.
    #[inline]
    pub fn register(&mut self, play: &Play, calls: u64) -> Result<InstanceId, Refusal> {
        if let Some(setting) = play.bad_value {
            return Err(Refusal::BadValue(setting));
        } else if self.instances.in_use() >= MAX_INSTANCES {
            return Err(Refusal::TooManyInstances);
        }
        let state = if play.paused { State::Paused } else { State::Playing };
        let status = Status { state, is_virtual: false, place: Place::Still(play.from) };
        Ok(InstanceId(self.instances.add(Entry { status, calls })))
    }

    /// Whether the control side has published its view of so many `calls`.
    pub fn has_published(&self, calls: u64) -> bool {
        self.published >= calls
    }

    /// How many calls there will have been, after the next.
    pub fn next_call(&self) -> u64 {
        self.taken + self.calls.len() as u64 + 1
    }

    pub fn has_calls(&self) -> bool {
        !self.calls.is_empty()
    }

    #[inline]
    pub fn is_swamped(&self) -> bool {
        self.is_attended && self.calls.len() >= MOST_WAITING_CALLS
    }

    /// Returns whether there is anything to take.
    pub fn commit(&mut self) -> bool {
        self.committed = self.calls.len();
        self.commits += 1;
        self.has_calls()
    }

    /// Moves calls into the empty `into`, and returns how many have ever been taken.
    pub fn take_calls(&mut self, into: &mut Vec<Stamped>, everything: bool) -> u64 {
        if everything || self.is_swamped() || self.committed == self.calls.len() {
            mem::swap(into, &mut self.calls);
        } else {
            into.extend(self.calls.drain(..self.committed));
        }
        self.committed = 0;
        self.taken += into.len() as u64;
        self.taken
    }

    pub fn publish(&mut self, outbox: &mut Outbox, taken: u64) {
        self.published = taken;
        for (id, status) in outbox.statuses.drain(..) {
            if let Some(entry) = self.instances.get_mut(id.0).filter(|entry| entry.calls <= taken) {
                entry.status = status;
            }
        }
        for slot in outbox.closed_buses.drain(..) {
            self.graph.free(slot);
            self.report.buses.retain(|bus| bus.id.slot != slot);
        }
        outbox.removed_emitters.drain(..).for_each(|id| self.emitters.retire(id.0));
        for event in outbox.events.drain(..) {
            if let Event::Ended { instance, .. } = event {
                self.instances.retire(instance.0);
            }
            self.tell(event);
        }
    }

    pub fn tell(&mut self, event: Event) {
        self.report.skipped += u64::from(matches!(event, Event::Skipped { .. }));
        self.report.overloads += u64::from(matches!(event, Event::Overloaded { .. }));
        if self.events.len() == MAX_EVENTS {
            self.events.pop_front();
            self.missed_events += 1;
        }
        self.events.push_back(event);
    }

    pub fn take_events(&mut self) -> Vec<Event> {
        let missed = Some(mem::take(&mut self.missed_events)).filter(|&count| count > 0);
        missed.map(Event::Missed).into_iter().chain(self.events.drain(..)).collect()
    }
}
