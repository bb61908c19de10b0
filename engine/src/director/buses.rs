//! The director's view of the graph of buses. The game's side has already refused any cycle. Control thread.

mod routing;

use std::collections::VecDeque;

use belfry_assets::bank::Amount;
use belfry_render::{BUS_GAINS, BusChange, Command, Packet};
use ustr::Ustr;

use super::Timing;
use super::dial::Dial;
use super::inserts::Inserts;
use crate::control::{BusCall, Factor};
use crate::{BusId, BusReport, Event, Gain, Value};

/// What `music`, `voice` and `ui` add to a sound's priority.
const FOREGROUND_PRIORITY: i32 = 100;

pub(super) struct Bus {
    pub id: BusId,
    pub name: Ustr,
    parent: Option<BusId>,
    /// By [`Factor`].
    pub gains: [Dial; BUS_GAINS],
    pub sends: Vec<(BusId, Dial)>,
    /// The buses that it is fading out of, each until a frame.
    leaving: Vec<(BusId, u64)>,
    /// Whether the renderer has mixed it.
    heard: bool,
    /// Once it has been removed and is only ringing out, how long its sounds take to leave.
    closing: Option<u64>,
    paused: bool,
    /// How long its latest pause or resume takes, until the next tick.
    pause_request: Option<u64>,
    pub priority: i32,
    /// The most that its gain comes to by any way out, now or soon.
    pub audibility: f32,
    /// Whether it or an ancestor is paused, and how long a change to that in this tick takes.
    pub held: (bool, Option<u64>),
}

pub(super) struct Buses {
    slots: Vec<Option<Bus>>,
    /// Each before all that it feeds. Empty when it must be worked out again.
    order: Vec<u16>,
    /// When it must be, because a route has faded out.
    reorder_at: u64,
    /// Changes of route that wait for an old one to fade, or for their turn behind such a change.
    waiting: VecDeque<(BusId, BusCall, u64)>,
    pub inserts: Inserts,
    commands: Vec<Command>,
}

impl Buses {
    pub fn new(timing: Timing) -> Self {
        let (order, waiting, inserts, commands) = Default::default();
        let mut buses = Self { slots: Vec::new(), order, reorder_at: u64::MAX, waiting, inserts, commands };
        for (id, name) in BusId::standard() {
            buses.add(id, name.into(), Some(BusId::MASTER).filter(|&master| master != id), 0, timing);
        }
        buses
    }

    pub fn add(&mut self, id: BusId, name: Ustr, parent: Option<BusId>, now: u64, timing: Timing) {
        self.slots.resize_with(self.slots.len().max(id.index() + 1), || None);
        self.slots[id.index()] = Some(Bus {
            id,
            name,
            parent: None,
            gains: std::array::from_fn(|_| Dial::gain(1.0)),
            sends: Vec::new(),
            leaving: Vec::new(),
            heard: false,
            closing: None,
            paused: false,
            pause_request: None,
            priority: 0,
            audibility: 1.0,
            held: (false, None),
        });
        parent.into_iter().for_each(|parent| self.change_route(id, BusCall::Parent(parent), now, 0, timing));
    }

    /// The bus, unless it has been removed.
    #[inline]
    pub fn open(&self, id: BusId) -> Option<&Bus> {
        self.any(id).filter(|bus| bus.closing.is_none())
    }

    pub fn get_mut(&mut self, id: BusId) -> Option<&mut Bus> {
        self.slots.get_mut(id.index())?.as_mut().filter(|bus| bus.id == id && bus.closing.is_none())
    }

    /// The bus, or what takes its sounds now that it has been removed.
    #[inline]
    pub fn get(&self, id: BusId) -> &Bus {
        self.open(id).unwrap_or_else(|| self.heir(id))
    }

    fn heir(&self, id: BusId) -> &Bus {
        let line = std::iter::successors(self.any(id), |bus| self.any(bus.parent?));
        let heir = line.take(self.slots.len()).find(|bus| bus.closing.is_none());
        heir.or_else(|| self.open(BusId::SFX)).expect("the standard buses are never removed")
    }

    fn any(&self, id: BusId) -> Option<&Bus> {
        self.slots.get(id.index())?.as_ref().filter(|bus| bus.id == id)
    }

    /// How long the sounds of a removed bus take to leave it.
    pub fn farewell(&self, id: BusId) -> u64 {
        self.any(id).and_then(|bus| bus.closing).unwrap_or(0)
    }

    pub fn find(&self, name: Ustr) -> Option<BusId> {
        self.slots.iter().flatten().find(|bus| bus.name == name && bus.closing.is_none()).map(|bus| bus.id)
    }

    pub fn iter_mut(&mut self) -> impl Iterator<Item = &mut Bus> {
        self.slots.iter_mut().flatten()
    }

    /// Whether `bus` is `ancestor` or is below it.
    pub fn is_under(&self, bus: BusId, ancestor: BusId) -> bool {
        let line = std::iter::successors(Some(self.get(bus)), |bus| Some(self.get(bus.parent?)));
        line.take(self.slots.len()).any(|bus| bus.id == ancestor)
    }

    pub fn steer(
        &mut self,
        id: BusId,
        call: BusCall,
        now: u64,
        over: u64,
        timing: Timing,
        events: &mut Vec<Event>,
    ) {
        match (call, self.get_mut(id)) {
            (_, None) | (BusCall::Stop, _) => {}
            (BusCall::Gain(factor, amount), Some(bus)) => {
                bus.gains[factor as usize].set(amount, now, over, timing, bus.heard)
            }
            (BusCall::Pause(paused), Some(bus)) => (bus.paused, bus.pause_request) = (paused, Some(over)),
            (call, _) => {
                self.waiting.push_back((id, call, over));
                self.change_routes(now, timing, events);
            }
        }
    }

    pub fn reorder(&mut self) {
        self.order.clear();
    }

    /// Takes back a slot that the renderer has finished with.
    pub fn free(&mut self, slot: u16) {
        self.slots[usize::from(slot)] = None;
        self.reorder();
    }

    /// Starts a tick. Returns whether the next has work to do too.
    pub fn advance(
        &mut self,
        now: u64,
        timing: Timing,
        seconds: f32,
        events: &mut Vec<Event>,
        read: impl Fn(Ustr) -> Option<Value> + Copy,
    ) -> bool {
        self.change_routes(now, timing, events);
        let buses = self.slots.iter_mut().flatten();
        let dials =
            buses.flat_map(|bus| bus.gains.iter_mut().chain(bus.sends.iter_mut().map(|(_, gain)| gain)));
        let dials = dials.chain(self.inserts.dials());
        dials.fold(self.reorder_at != u64::MAX || !self.waiting.is_empty(), |moving, dial| {
            dial.advance(now, timing, seconds, read) | moving
        })
    }

    /// Works out what each bus inherits, and sends what has changed. Returns whether a route or a pause has.
    pub fn flush(
        &mut self,
        now: u64,
        timing: Timing,
        commands: &mut Vec<Command>,
        packet: &mut Packet,
    ) -> bool {
        let rerouted = self.order.is_empty() || now >= self.reorder_at;
        if rerouted {
            self.sort(now);
            packet.order.clone_from(&self.order);
        }
        commands.append(&mut self.commands);
        self.inserts.flush(now, timing, commands, packet);
        for &slot in self.order.iter().rev() {
            let Some(mut bus) = self.slots[usize::from(slot)].take() else { continue };
            self.inherit(&mut bus, now);
            let heard = std::mem::replace(&mut bus.heard, true);
            for (factor, gain) in (0..).zip(&mut bus.gains) {
                commands.extend(
                    gain.change(now, timing, heard)
                        .map(|ramp| Command::Bus(slot, BusChange::Gain(factor, ramp))),
                );
            }
            for (to, gain) in &mut bus.sends {
                let output =
                    |gain| Command::Bus(slot, BusChange::Output { to: to.slot, is_send: true, gain });
                commands.extend(gain.change(now, timing, heard).map(output));
            }
            self.slots[usize::from(slot)] = Some(bus);
        }
        rerouted || self.slots.iter().flatten().any(|bus| bus.held.1.is_some())
    }

    fn inherit(&self, bus: &mut Bus, now: u64) {
        let parent = bus.parent.and_then(|parent| self.open(parent));
        let (held, request) = parent.map_or((false, None), |parent| parent.held);
        bus.held = (held || bus.paused, bus.pause_request.take().or(request));
        let is_foreground = [BusId::MUSIC, BusId::VOICE, BusId::UI].contains(&bus.id);
        bus.priority =
            if is_foreground { FOREGROUND_PRIORITY } else { parent.map_or(0, |parent| parent.priority) };

        let sent =
            bus.sends.iter().filter_map(|(to, gain)| Some(self.open(*to)?.audibility * gain.most_from(now)));
        let onward = sent.fold(parent.map_or(1.0, |parent| parent.audibility), f32::max);
        let is_watched = !bus.leaving.is_empty() || self.inserts.listens_to(bus.id);
        let own: f32 = bus.gains.iter().map(|gain| gain.most_from(now)).product();
        bus.audibility = own * if is_watched { onward.max(1.0) } else { onward };
    }

    pub fn report(&self, now: u64, reports: &mut [BusReport]) {
        for (report, bus) in
            reports.iter_mut().filter_map(|report| self.open(report.id).map(|bus| (report, bus)))
        {
            let factors = [Factor::Volume, Factor::Duck, Factor::Snapshots];
            [report.volume, report.duck, report.snapshots] =
                factors.map(|factor| Gain(bus.gains[factor as usize].sent.0.at(now)));
        }
    }
}

impl Bus {
    pub fn duck(&mut self, gain: f32, now: u64, over: u64, timing: Timing) {
        let duck = &mut self.gains[Factor::Duck as usize];
        if gain != duck.knob.to {
            duck.set(Amount::Fixed(gain), now, over, timing, true);
        }
    }
}
