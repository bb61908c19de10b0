//! The director's view of the effects on buses. Control thread.

use std::collections::BTreeMap;

use basedrop::Owned;
use belfry_render::{BusChange, Command, InsertChange, Insertion, Packet, Ramp};
use ustr::Ustr;

use super::Timing;
use super::dial::Dial;
use crate::control::{EffectCall, NewEffect};
use crate::loading::heap;
use crate::{BusId, EffectId};

struct Placed {
    bus: BusId,
    name: Option<Ustr>,
    key: Option<BusId>,
    listens: bool,
    parameters: Vec<Dial>,
    /// Whether the renderer has had it.
    heard: bool,
}

#[derive(Default)]
pub(super) struct Inserts {
    placed: BTreeMap<EffectId, Placed>,
    arriving: Vec<Insertion>,
    commands: Vec<Command>,
}

impl Inserts {
    pub fn add(&mut self, id: EffectId, new: NewEffect, now: u64, over: u64, timing: Timing) {
        let NewEffect { bus, name, key, before, parameters, insert, .. } = new;
        let parameters = parameters.into_iter().map(Dial::new).collect();
        self.placed.insert(id, Placed { bus, name, key, listens: insert.listens, parameters, heard: false });
        let (before, insert) = (before.map(|before| before.0), Owned::new(heap::handle(), insert));
        self.arriving.push(Insertion { bus: bus.slot, before, insert });
        self.steer(id, EffectCall::Bypass(false), now, over, timing);
    }

    pub fn steer(&mut self, id: EffectId, call: EffectCall, now: u64, over: u64, timing: Timing) {
        let Some(placed) = self.placed.get_mut(&id) else { return };
        let slot = placed.bus.slot;
        if !matches!(call, EffectCall::Set(..)) {
            // This one takes the place of those that are unsent, so that a stall piles up none.
            self.commands
                .retain(|old| !matches!(old, Command::Bus(_, BusChange::Insert(other, _)) if *other == id.0));
        }
        let mut send = |change| self.commands.push(Command::Bus(slot, BusChange::Insert(id.0, change)));
        let wet = |to| InsertChange::Wet(Ramp::linear(0.0, to, now, over.max(timing.declick)));
        match call {
            EffectCall::Set(index, amount) => {
                placed
                    .parameters
                    .get_mut(index)
                    .into_iter()
                    .for_each(|dial| dial.set(amount.clone(), now, over, timing, placed.heard));
            }
            EffectCall::Bypass(bypassed) => send(wet(f32::from(!bypassed))),
            EffectCall::Remove if !placed.heard => self.withdraw(id),
            EffectCall::Remove => {
                [wet(0.0), InsertChange::Remove].into_iter().for_each(send);
                self.placed.remove(&id);
            }
        }
    }

    /// Drops one that the renderer has not had.
    fn withdraw(&mut self, id: EffectId) {
        self.placed.remove(&id);
        let Some(gone) = self.arriving.extract_if(.., |new| new.insert.id == id.0).next() else { return };
        let ahead = self.arriving.iter_mut().filter(|new| new.before == Some(id.0));
        ahead.for_each(|new| new.before = gone.before);
    }

    /// Drops those of a bus that has been removed. The renderer lets them ring out.
    pub fn forget(&mut self, bus: BusId) {
        self.placed.retain(|_, placed| placed.bus != bus);
    }

    pub fn dials(&mut self) -> impl Iterator<Item = &mut Dial> {
        self.placed.values_mut().flat_map(|placed| &mut placed.parameters)
    }

    pub fn dial(&mut self, effect: Ustr, parameter: &str) -> Option<&mut Dial> {
        let placed = self.placed.values_mut().rev().find(|placed| placed.name == Some(effect))?;
        placed.parameters.iter_mut().find(|dial| dial.parameter.name == parameter)
    }

    /// The buses with an effect that has `key` as its key.
    pub fn keyed_by(&self, key: BusId) -> impl Iterator<Item = BusId> {
        self.placed.values().filter(move |placed| placed.key == Some(key)).map(|placed| placed.bus)
    }

    /// Whether a bus's output matters even if it never reaches the speakers.
    pub fn listens_to(&self, bus: BusId) -> bool {
        self.placed.values().any(|placed| placed.key == Some(bus) || placed.listens && placed.bus == bus)
    }

    pub fn flush(&mut self, now: u64, timing: Timing, commands: &mut Vec<Command>, packet: &mut Packet) {
        packet.insertions.append(&mut self.arriving);
        commands.append(&mut self.commands);
        for (id, placed) in &mut self.placed {
            let heard = std::mem::replace(&mut placed.heard, true);
            for (index, dial) in (0..).zip(&mut placed.parameters) {
                let command = |ramp| {
                    Command::Bus(
                        placed.bus.slot,
                        BusChange::Insert(id.0, InsertChange::Parameter(index, ramp)),
                    )
                };
                commands.extend(dial.change(now, timing, heard).map(command));
            }
        }
    }
}
