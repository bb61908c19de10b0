//! Effects on buses, and snapshots of the mix.

use std::time::Duration;

use belfry_assets::bank::Amount;
use belfry_render::{Effect, Format, MAX_PARAMETERS, Parameter};
use ustr::Ustr;

use crate::control::{Call, EffectCall, Installed, NewEffect};
use crate::units::Checked;
use crate::{Bus, BusId, EffectId, Engine, Error, Event};

/// An effect and how to put it on a bus. Any [`Effect`] converts to one.
///
/// ```
/// use belfry::{BusId, Insert, effects::Compressor};
/// # let (audio, _) = belfry::Engine::offline(Default::default())?;
/// let ducker = Insert::from(Compressor::default()).set("threshold_db", -30.0).keyed_by(BusId::VOICE);
/// let id = audio.bus(BusId::MUSIC).add_effect(ducker)?;
/// audio.effect(id).set("ratio", 8.0);
/// # Ok::<(), belfry::Error>(())
/// ```
#[must_use = "nothing happens until this is given to `Bus::add_effect`"]
pub struct Insert {
    effect: Box<dyn Effect>,
    name: Option<Ustr>,
    key: Option<BusId>,
    before: Option<EffectId>,
    settings: Vec<(String, Amount)>,
    pub(super) listens: bool,
}

impl<E: Effect> From<E> for Insert {
    fn from(effect: E) -> Self {
        Self::boxed(Box::new(effect))
    }
}

impl Insert {
    /// For an effect whose type is chosen at run time.
    pub fn boxed(effect: Box<dyn Effect>) -> Self {
        Self { effect, name: None, key: None, before: None, settings: Vec::new(), listens: false }
    }

    /// Gives it a name, by which snapshots and [`Engine::find_effect`] know it.
    pub fn named(self, name: &str) -> Self {
        Self { name: Some(name.into()), ..self }
    }

    /// Sets a parameter from the start.
    pub fn set(mut self, parameter: &str, value: impl Into<Amount>) -> Self {
        self.settings.push((parameter.to_owned(), value.into()));
        self
    }

    /// Lets it hear the output of another bus, as a compressor's sidechain.
    pub fn keyed_by(self, bus: BusId) -> Self {
        Self { key: Some(bus), ..self }
    }

    /// Puts it before another effect of the bus. Default: after them all.
    pub fn before(self, other: EffectId) -> Self {
        Self { before: Some(other), ..self }
    }
}

pub(crate) fn find_parameter(parameters: &[Parameter], name: &str) -> Result<usize, Error> {
    let unknown = || {
        Error::unknown("parameter of that effect", name, parameters.iter().map(|parameter| parameter.name))
    };
    parameters.iter().position(|parameter| parameter.name == name).ok_or_else(unknown)
}

impl Bus<'_> {
    /// Prepares an effect, on this thread, and fades it in. Effects come before the bus's gain.
    pub fn add_effect(self, insert: impl Into<Insert>) -> Result<EffectId, Error> {
        let Insert { mut effect, name, key, before, settings, listens } = insert.into();
        let (mut parameters, mut steered) = (effect.parameters(), Vec::new());
        Error::unless_in("an effect's number of parameters", parameters.len(), 0..=MAX_PARAMETERS)?;
        for (name, amount) in settings {
            let index = find_parameter(&parameters, &name)?;
            match amount.checked().map_err(|_| Error::Invalid(format!("{name} is not a finite number")))? {
                Amount::Fixed(value) => parameters[index].value = parameters[index].hold(value),
                amount => steered.push(EffectCall::Set(index, amount)),
            }
        }
        let recipe = self.engine.recipe(&*effect);
        let config = &self.engine.core.config;
        effect.prepare(&Format { sample_rate: config.sample_rate, layout: config.layout, simd: config.simd });

        let (mut desk, stamp) = (self.engine.core.hub.desk_with_room(), self.engine.stamp());
        let (id, bus) = (EffectId(desk.next_serial()), self.id);
        let installed = Installed { bus, name, key, parameters: parameters.clone() };
        desk.graph
            .add_effect(id, installed)
            .map_err(|problem| self.refusal(&desk, "add an effect to", &problem))?;
        let mut insert = belfry_render::Insert::new(id.0, effect, &parameters);
        (insert.key, insert.listens) = (key.map(|key| key.slot), listens);
        desk.push((
            stamp,
            Call::AddEffect(
                id,
                Box::new(NewEffect { bus, name, key, before, parameters, insert, recipe }),
                self.over,
            ),
        ));
        steered.into_iter().for_each(|call| desk.push((stamp, Call::Effect(id, call, 0))));
        Ok(id)
    }
}

/// A way to steer an effect, from [`Engine::effect`]. A change takes 4 ms, or as long as
/// [`over`](Self::over) says. If the effect has been removed, calls do nothing.
#[derive(Clone, Copy)]
pub struct EffectHandle<'a> {
    engine: &'a Engine,
    id: EffectId,
    over: u64,
}

/// A way to blend a snapshot in and out, from [`Engine::snapshot`].
#[derive(Clone, Copy)]
pub struct SnapshotHandle<'a> {
    engine: &'a Engine,
    name: Ustr,
    over: Option<u64>,
}

impl Engine {
    /// Steers an effect.
    pub fn effect(&self, id: EffectId) -> EffectHandle<'_> {
        EffectHandle { engine: self, id, over: 0 }
    }

    /// The latest effect with this name.
    pub fn find_effect(&self, name: &str) -> Result<EffectId, Error> {
        let desk = self.core.hub.desk();
        let named =
            || desk.graph.effects.iter().rev().filter_map(|(&id, effect)| Some((id, effect.name?.as_str())));
        named()
            .find(|&(_, other)| other == name)
            .map(|(id, _)| id)
            .ok_or_else(|| Error::unknown("effect", name, named().map(|(_, name)| name)))
    }

    /// Steers a bank's snapshot. One that there is not gives [`Event::Failed`].
    pub fn snapshot(&self, name: &str) -> SnapshotHandle<'_> {
        SnapshotHandle { engine: self, name: name.into(), over: None }
    }
}

impl EffectHandle<'_> {
    /// Makes the changes that follow take `time`.
    #[must_use]
    pub fn over(self, time: Duration) -> Self {
        Self { over: self.engine.frames(time), ..self }
    }

    /// Sets a parameter, or lets a signal steer it. One that there is not gives [`Event::Failed`].
    pub fn set(self, parameter: &str, value: impl Into<Amount>) -> Self {
        let found = self
            .engine
            .core
            .hub
            .desk()
            .graph
            .effects
            .get(&self.id)
            .map(|effect| find_parameter(&effect.parameters, parameter));
        match found {
            Some(Ok(index)) => {
                self.engine.call(value.into().checked().map(|value| self.call(EffectCall::Set(index, value))))
            }
            Some(Err(error)) => self.engine.core.hub.desk().tell(Event::Failed(error)),
            None => {}
        }
        self
    }

    /// Its parameters, with the values that it was added with.
    pub fn parameters(self) -> Vec<Parameter> {
        self.engine
            .core
            .hub
            .desk()
            .graph
            .effects
            .get(&self.id)
            .map(|effect| effect.parameters.clone())
            .unwrap_or_default()
    }

    /// Lets the sound past it, or undoes that. Its tail rings out, and then it costs nothing.
    pub fn set_bypassed(self, bypassed: bool) -> Self {
        self.engine.call(Ok(self.call(EffectCall::Bypass(bypassed))));
        self
    }

    /// Takes it off its bus. Its tail rings out, for up to 30 s.
    pub fn remove(self) {
        self.engine.core.hub.desk().graph.effects.remove(&self.id);
        self.engine.call(Ok(self.call(EffectCall::Remove)));
    }

    fn call(self, call: EffectCall) -> Call {
        Call::Effect(self.id, call, self.over)
    }
}

impl SnapshotHandle<'_> {
    /// Makes the change that follows take `time`, in place of the snapshot's own fade.
    #[must_use]
    pub fn over(self, time: Duration) -> Self {
        Self { over: Some(self.engine.frames(time)), ..self }
    }

    /// Blends it in so far, from 0 to 1.
    pub fn set_weight(self, weight: f32) {
        let call = weight.is_finite().then(|| Call::Snapshot(self.name, weight.clamp(0.0, 1.0), self.over));
        self.engine.call(call.ok_or("weight"));
    }

    /// Blends it in fully.
    pub fn start(self) {
        self.set_weight(1.0);
    }

    /// Blends it out.
    pub fn stop(self) {
        self.set_weight(0.0);
    }
}
