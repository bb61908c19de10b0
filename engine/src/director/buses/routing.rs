//! Changes to what feeds what, and the order of mixing that follows from them. Control thread.

use belfry_render::{BusChange, Command, Ramp};

use super::{Bus, Buses};

use crate::control::{BusCall, leads_to};
use crate::director::Timing;
use crate::director::dial::Dial;
use crate::{BusId, Error, Event};

/// With more changes than this behind it, a change does not wait for a fade.
const MOST_WAITING: usize = 1_024;

impl Bus {
    /// The command that moves its parent's share or a send to `gain`.
    fn output(&self, to: BusId, is_send: bool, gain: f32, now: u64, frames: u64) -> Command {
        let gain = Ramp::linear(if self.heard { 0.0 } else { gain }, gain, now, frames);
        Command::Bus(self.id.slot, BusChange::Output { to: to.slot, is_send, gain })
    }

    fn leave(&mut self, old: BusId, until: u64) {
        match self.leaving.iter_mut().find(|(other, _)| *other == old) {
            Some((_, end)) => *end = until.max(*end),
            None => self.leaving.push((old, until)),
        }
    }

    /// Its parent and its sends.
    fn feeds(&self) -> impl Iterator<Item = BusId> {
        self.parent.into_iter().chain(self.sends.iter().map(|&(to, _)| to))
    }
}

/// Adds a change of output in place of an unsent one to the same route, so that a stall piles up none.
fn supersede(commands: &mut Vec<Command>, new: Command) {
    let route = |command: &Command| match *command {
        Command::Bus(from, BusChange::Output { to, is_send, .. }) => Some((from, to, is_send)),
        _ => None,
    };
    commands.retain(|old| route(old) != route(&new));
    commands.push(new);
}

impl Buses {
    /// Makes the changes that are waiting, in order. A cycle cannot be mixed, so one that turns round a route
    /// which is still fading hurries that fade, and waits for it.
    pub(super) fn change_routes(&mut self, now: u64, timing: Timing, events: &mut Vec<Event>) {
        while let Some((id, call, over)) = self.waiting.pop_front() {
            let can_wait = self.waiting.len() < MOST_WAITING;
            let feeds = |bus| {
                self.any(bus).map_or(Vec::new(), |bus| {
                    let fading = bus
                        .leaving
                        .iter()
                        .filter(|&&(_, until)| can_wait && now < until)
                        .map(|&(old, _)| old);
                    bus.feeds().chain(fading).collect()
                })
            };
            if let BusCall::Parent(to) | BusCall::Send(to, Some(_)) = call
                && leads_to(feeds, to, id)
            {
                let is_on_the_way = |&bus: &BusId| leads_to(feeds, to, bus) && leads_to(feeds, bus, id);
                let on_the_way: Vec<_> = self
                    .slots
                    .iter()
                    .flatten()
                    .filter(|bus| can_wait && bus.leaving.iter().any(|&(_, until)| now < until))
                    .map(|bus| bus.id)
                    .filter(is_on_the_way)
                    .collect();
                if !on_the_way.is_empty() {
                    on_the_way.into_iter().for_each(|bus| self.hurry(bus, now, timing.declick));
                    return self.waiting.push_front((id, call, over));
                }
                // With nothing fading, it is a timed call that others have made impossible.
                let [from, to] = [id, to].map(|bus| self.any(bus).map_or("", |bus| bus.name.as_str()));
                let problem =
                    format!("cannot route the bus {from:?} to {to:?}: by its time, that would make a cycle");
                events.push(Event::Failed(Error::Invalid(problem)));
            } else {
                self.change_route(id, call, now, over, timing);
            }
        }
    }

    fn hurry(&mut self, id: BusId, now: u64, frames: u64) {
        let is_slow = |bus: &&mut Bus| bus.leaving.iter().any(|&(_, until)| until > now + frames);
        let Some(bus) = self.slots[id.index()].as_mut().filter(is_slow) else { return };
        bus.leaving.iter_mut().for_each(|(_, until)| *until = now + frames);
        let unsent = bus.leaving.iter().filter(|(old, _)| bus.sends.iter().all(|(to, _)| to != old));
        let fades = unsent.map(|&(old, _)| bus.output(old, true, 0.0, now, frames));
        let rise = bus.parent.map(|parent| bus.output(parent, false, 1.0, now, frames));
        fades.chain(rise).for_each(|command| supersede(&mut self.commands, command));
        self.reorder();
    }

    pub(super) fn change_route(&mut self, id: BusId, call: BusCall, now: u64, over: u64, timing: Timing) {
        let is_open = |other| self.open(other).is_some();
        if !is_open(id) || matches!(call, BusCall::Parent(other) | BusCall::Send(other, _) if !is_open(other))
        {
            return;
        }
        let Some(bus) = &mut self.slots[id.index()] else { return };
        let frames = over.max(timing.declick);
        match call {
            BusCall::Parent(parent) => {
                bus.leaving.iter_mut().for_each(|(_, until)| *until = (now + frames).max(*until));
                let old = bus.parent.replace(parent).filter(|&old| bus.heard && old != parent);
                old.into_iter().for_each(|old| bus.leave(old, now + frames));
                supersede(&mut self.commands, bus.output(parent, false, 1.0, now, frames));
            }
            BusCall::Send(to, Some(amount)) => {
                let known = bus.sends.iter().position(|&(other, _)| other == to);
                bus.sends.extend(known.is_none().then(|| (to, Dial::gain(0.0))));
                let index = known.unwrap_or(bus.sends.len() - 1);
                bus.sends[index].1.set(amount, now, over, timing, bus.heard);
                if known.is_some() {
                    return;
                }
            }
            BusCall::Send(to, None) => {
                bus.sends.retain(|&(other, _)| other != to);
                if bus.heard {
                    bus.leave(to, now + frames);
                }
                supersede(&mut self.commands, bus.output(to, true, 0.0, now, frames));
            }
            BusCall::Close => {
                bus.closing = Some(over);
                self.commands.push(Command::Bus(id.slot, BusChange::Close));
                self.inserts.forget(id);
            }
            BusCall::Gain(..) | BusCall::Pause(_) | BusCall::Stop => return,
        }
        self.reorder();
    }

    /// Depth first, so that each bus is listed after all that it feeds; then reversed.
    pub(super) fn sort(&mut self, now: u64) {
        self.iter_mut().for_each(|bus| bus.leaving.retain(|&(_, until)| now < until));
        self.reorder_at = self
            .slots
            .iter()
            .flatten()
            .flat_map(|bus| &bus.leaving)
            .map(|&(_, until)| until)
            .min()
            .unwrap_or(u64::MAX);
        let feeds = |bus: &Bus| bus.feeds().chain(self.inserts.keyed_by(bus.id)).collect::<Vec<_>>();
        let mut edges: Vec<Vec<BusId>> =
            self.slots.iter().map(|bus| bus.as_ref().map(feeds).unwrap_or_default()).collect();
        // A route that is fading out is kept too, unless a new key has turned it into a cycle.
        for bus in self.slots.iter().flatten() {
            for &(old, _) in &bus.leaving {
                if !leads_to(|from| edges[from.index()].clone(), old, bus.id) {
                    edges[bus.id.index()].push(old);
                }
            }
        }
        let (mut order, mut seen) = (Vec::new(), vec![false; self.slots.len()]);
        let mut stack: Vec<(usize, bool)> =
            self.slots.iter().flatten().rev().map(|bus| (bus.id.index(), false)).collect();
        while let Some((slot, expanded)) = stack.pop() {
            if expanded {
                order.push(slot as u16);
            } else if self.slots[slot].is_some() && !std::mem::replace(&mut seen[slot], true) {
                stack.push((slot, true));
                stack.extend(edges[slot].iter().map(|to| (to.index(), false)));
            }
        }
        order.reverse();
        self.order = order;
    }
}
