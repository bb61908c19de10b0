//! The random calls for space, effects and routes.

use belfry::bank::Snapshot;
use belfry::*;

use super::Workload;
use crate::effects::{Custom, built_in};

const SNAPSHOTS: [&str; 2] = ["muffled", "cave"];

pub(super) fn define_snapshots(audio: &Engine) {
    let mut definitions = Definitions::default();
    definitions.bank.snapshots = vec![
        Snapshot::new(SNAPSHOTS[0]).gain("sfx", 0.5).gain("music", 0.0),
        Snapshot::new(SNAPSHOTS[1]).gain("sfx", 2.0).send("sfx", "ambience", 0.5),
    ];
    audio.define(definitions).unwrap();
}

impl Workload {
    /// Puts one of each built-in effect on the master, where all sound goes through them.
    pub fn add_every_effect(&mut self) {
        let add = |(_, insert)| self.audio.bus(BusId::MASTER).add_effect(insert).unwrap();
        self.effects.extend(built_in().into_iter().map(add));
    }

    /// A built-in effect, or now and then a game's own that goes wrong.
    fn insert(&mut self) -> Insert {
        if self.random.u8(..6) == 0 {
            return Custom(|block: effects::Block| block.channels[0].0[0] = f32::NAN).into();
        }
        let mut all = built_in();
        all.swap_remove(self.random.usize(..all.len())).1
    }

    fn amount(&mut self, low: f32, high: f32) -> Amount {
        let [a, b] = [(); 2].map(|()| self.number(low, high));
        if self.random.u8(..4) == 0 { Amount::following("x", [(0.0, a), (1.0, b)]) } else { a.into() }
    }

    pub(super) fn with_acoustics(&mut self, play: Play) -> Play {
        match self.random.u8(..16) {
            0 | 1 => play.send(self.bus(), self.amount(0.0, 1.0)).send(self.bus(), 0.5),
            2 => play.doppler(self.amount(0.0, 9.0)).air(self.amount(0.0, 99.0)),
            3 => play.size(self.amount(0.0, 9.0)),
            4 => play.cone(Cone {
                inner: self.number(0.0, 90.0),
                outer: 90.0,
                gain: 0.1,
                cutoff: Some(self.number(10.0, 900.0)),
            }),
            _ => play,
        }
    }

    pub(super) fn change_the_mix(&mut self, audio: &Engine) {
        let over = self.time();
        let (bus, emitter) = (audio.bus(self.bus()).over(over), audio.emitter(self.emitter()).over(over));
        let effect = self.random.choice(&self.effects).map(|&id| audio.effect(id).over(over));
        match (self.random.u8(..19), effect) {
            (0, _) if self.effects.len() < 24 => {
                let insert = self.insert();
                let insert = if self.random.bool() { insert.keyed_by(self.bus()) } else { insert };
                self.effects.extend(bus.add_effect(insert));
            }
            (1 | 2, Some(effect)) => {
                if let Some(parameter) = self.random.choice(effect.parameters()) {
                    effect.set(parameter.name, self.amount(*parameter.range.start(), *parameter.range.end()));
                }
            }
            (3, Some(effect)) => _ = effect.set_bypassed(self.random.bool()),
            (4, Some(effect)) => effect.remove(),
            (5, _) => _ = bus.send(self.bus(), self.amount(0.0, 1.0)),
            (6, _) => _ = bus.remove_send(self.bus()),
            (7, _) => _ = bus.set_parent(self.bus()),
            (8, _) => bus.remove(),
            (9, _) => _ = bus.modulate(self.amount(0.5, 1.0)).measure_loudness(self.random.bool()),
            (10, _) => {
                _ = audio
                    .instance(self.instance())
                    .over(over)
                    .set_send(self.bus(), Gain(self.number(0.0, 1.0)))
            }
            (11, _) => audio.snapshot(self.pick(&SNAPSHOTS)).over(over).set_weight(self.number(0.0, 1.0)),
            (12, _) => {
                let zone = Zone::snapshot("cave", Extent::Sphere(3.0)).on(self.emitter());
                self.zones.push(audio.ambience().add_zone(zone));
            }
            (13, _) => {
                _ = emitter
                    .set_velocity(self.random.bool().then(|| self.position().map(|speed| speed * 50.0)))
            }
            (14, _) => _ = emitter.set_listening(self.random.bool()),
            (15, _) => _ = emitter.set("occlusion", self.number(0.0, 1.0)),
            (16, _) => {
                let tap = bus.tap(self.time().min(crate::rig::ms(50))).ok();
                self.effects.extend(tap.as_ref().map(|tap| tap.id));
                self.tap = tap;
            }
            (17, _) => self.tap.iter_mut().for_each(|tap| _ = tap.read(&mut [0.0; 999])),
            _ => _ = emitter.face(self.position(), self.position()),
        }
    }
}
