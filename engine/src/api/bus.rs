//! Making, routing and steering buses.

use std::time::Duration;

use belfry_assets::bank::Amount;

use crate::control::{BusCall, Call, Desk, Factor};
use crate::units::{BadValue, Checked};
use crate::{BusId, Engine, Error, Gain};

/// A way to steer a bus, from [`Engine::bus`]. A change takes 4 ms, or as long as [`over`](Self::over) says.
/// If the bus has been removed, calls do nothing.
#[derive(Clone, Copy)]
pub struct Bus<'a> {
    pub(super) engine: &'a Engine,
    pub(super) id: BusId,
    pub(super) over: u64,
}

impl Engine {
    /// Steers a bus.
    pub fn bus(&self, id: BusId) -> Bus<'_> {
        Bus { engine: self, id, over: 0 }
    }

    /// Adds a bus that feeds `parent`, at unity.
    pub fn add_bus(&self, name: &str, parent: BusId) -> Result<BusId, Error> {
        let mut desk = self.core.hub.desk();
        let is_taken = desk.bus_named(name).is_some();
        let added = if is_taken {
            Err("there already is one".into())
        } else {
            desk.graph.add(parent, self.core.config.buses)
        };
        let id =
            added.map_err(|problem| Error::Invalid(format!("cannot add a bus named {name:?}: {problem}")))?;
        desk.push((None, Call::AddBus { id, name: name.into(), parent }));
        desk.report.add_bus(id, name);
        super::mix::apply_to(desk.report.buses.len() - 1, &mut desk, None, 0);
        Ok(id)
    }

    /// The bus with this name.
    pub fn find_bus(&self, name: &str) -> Result<BusId, Error> {
        let desk = self.core.hub.desk();
        desk.bus_named(name)
            .ok_or_else(|| Error::unknown("bus", name, desk.open_buses().map(|bus| &*bus.name)))
    }
}

impl Bus<'_> {
    /// Makes the changes that follow take `time`.
    #[must_use]
    pub fn over(self, time: Duration) -> Self {
        Self { over: self.engine.frames(time), ..self }
    }

    /// Sets the gain of all that goes through it: the designer's level, which the player's slider multiplies.
    pub fn set_volume(self, volume: impl Into<Gain>) -> Self {
        self.call(volume.into().checked().map(|gain| BusCall::Gain(Factor::Volume, gain.into())))
    }

    /// Sets a further factor on its gain, which a signal can steer.
    pub fn modulate(self, factor: impl Into<Amount>) -> Self {
        self.call(factor.into().checked().map(|factor| BusCall::Gain(Factor::Modulation, factor)))
    }

    /// Pauses all that plays on it or under it, and all that is played there until it is resumed.
    pub fn pause(self) -> Self {
        self.call(Ok(BusCall::Pause(true)))
    }

    /// Undoes [`pause`](Self::pause). Instances that were paused one by one stay paused.
    pub fn resume(self) -> Self {
        self.call(Ok(BusCall::Pause(false)))
    }

    /// Stops all that is playing on it or under it.
    pub fn stop(self) -> Self {
        self.call(Ok(BusCall::Stop))
    }

    /// Crosses over to feeding another bus. A cycle is refused.
    pub fn set_parent(self, parent: BusId) -> Result<Self, Error> {
        let mut desk = self.engine.core.hub.desk_with_room();
        desk.graph.check_route(self.id, parent).map_err(|problem| self.refusal(&desk, "move", &problem))?;
        desk.graph.parents.insert(self.id, parent);
        desk.push((self.engine.stamp(), Call::Bus(self.id, BusCall::Parent(parent), self.over)));
        Ok(self)
    }

    /// Feeds its output to another bus as well as to its parent, or changes the gain at which it does.
    /// A cycle is refused.
    pub fn send(self, to: BusId, gain: impl Into<Amount>) -> Result<Self, Error> {
        let gain = gain.into().checked();
        let mut desk = self.engine.core.hub.desk();
        desk.graph.add_send(self.id, to).map_err(|problem| self.refusal(&desk, "add a send to", &problem))?;
        drop(desk);
        Ok(self.call(gain.map(|gain| BusCall::Send(to, Some(gain)))))
    }

    /// Undoes [`send`](Self::send).
    pub fn remove_send(self, to: BusId) -> Self {
        self.engine.core.hub.desk().graph.sends.remove(&(self.id, to));
        self.call(Ok(BusCall::Send(to, None)))
    }

    /// Removes it, unless it is a standard bus. Its sounds and the buses under it move to its parent,
    /// sends to it fade out, effects that it keys are removed, and its own ring out.
    pub fn remove(self) {
        let desk = &mut *self.engine.core.hub.desk();
        let Some(parent) = (!self.id.is_standard()).then(|| desk.graph.parents.remove(&self.id)).flatten()
        else {
            return;
        };
        let mut calls = Vec::new();
        for (&child, old) in desk.graph.parents.iter_mut().filter(|(_, old)| **old == self.id) {
            *old = parent;
            calls.push(Call::Bus(child, BusCall::Parent(parent), self.over));
        }
        desk.graph.sends.retain(|&(from, to)| {
            calls.extend((to == self.id).then(|| Call::Bus(from, BusCall::Send(to, None), self.over)));
            from != self.id && to != self.id
        });
        desk.graph.effects.retain(|&id, effect| {
            calls.extend(
                (effect.key == Some(self.id))
                    .then(|| Call::Effect(id, crate::control::EffectCall::Remove, self.over)),
            );
            effect.bus != self.id && effect.key != Some(self.id)
        });
        calls.push(Call::Bus(self.id, BusCall::Close, self.over));
        let stamp = self.engine.stamp();
        calls.into_iter().for_each(|call| desk.push((stamp, call)));
        // One that goes at a set time is metered until it has rung out.
        desk.report.buses.retain(|bus| bus.id != self.id || stamp.is_some());
    }

    pub(super) fn refusal(self, desk: &Desk, verb: &str, problem: &str) -> Error {
        let name = desk.report.buses.iter().find(|bus| bus.id == self.id).map_or("", |bus| &bus.name);
        Error::Invalid(format!("cannot {verb} the bus {name:?}: {problem}"))
    }

    fn call(self, call: Result<BusCall, BadValue>) -> Self {
        self.engine.call(call.map(|call| Call::Bus(self.id, call, self.over)));
        self
    }
}
