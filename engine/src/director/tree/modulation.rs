//! How a node changes the gain, pitch and cutoff of all below it. Control thread.

use belfry_assets::bank::{Binding, Sound, Target};
use belfry_render::OPEN_CUTOFF;
use ustr::Ustr;

use super::Tick;
use crate::director::Scene;
use crate::director::controls::octaves;
use crate::director::dial::approach;
use crate::{Cents, Db, Gain, Pitch};

/// What flows down the tree.
#[derive(Clone, Copy, PartialEq)]
pub(in crate::director) struct Flow {
    pub gain: f32,
    pub pitch: f32,
    /// In octaves above the mix rate.
    pub cutoff: f32,
}

impl Flow {
    pub const NEUTRAL: Self = Self { gain: 1.0, pitch: 1.0, cutoff: OPEN_CUTOFF };

    fn through(self, other: Self) -> Self {
        Self {
            gain: self.gain * other.gain,
            pitch: self.pitch * other.pitch,
            cutoff: self.cutoff.min(other.cutoff),
        }
    }
}

pub(super) struct Modulation {
    /// The shape, with this play's jitter.
    fixed: Flow,
    /// Each binding's part, once there has been a tick.
    smoothed: Vec<f32>,
}

impl Default for Modulation {
    fn default() -> Self {
        Self { fixed: Flow::NEUTRAL, smoothed: Vec::new() }
    }
}

impl Modulation {
    pub fn new(sound: &Sound, id: Ustr, scene: &mut Scene) -> Self {
        let shape = &sound.shape;
        let [cents, db] = [shape.jitter.cents, shape.jitter.db].map(|range| scene.dice.between(id, range));
        let fixed = Flow {
            gain: shape.gain * Gain::from(Db(db)).0,
            pitch: Pitch::from(Cents(shape.cents + cents)).0,
            cutoff: shape.cutoff.map_or(OPEN_CUTOFF, |hz| octaves(hz, scene.timing)),
        };
        Self { fixed, smoothed: Vec::new() }
    }

    #[inline]
    pub fn apply(&mut self, flow: Flow, bindings: &[Binding], tick: &mut Tick) -> Flow {
        let mut flow = flow.through(self.fixed);
        for (index, binding) in bindings.iter().enumerate() {
            let scene = &mut *tick.scene;
            scene.watch();
            let output = tick
                .controls
                .outlook
                .number(binding.signal.text, &scene.world())
                .map(|input| binding.curve.at(input));
            let target = match binding.target {
                Target::Gain | Target::Pitch => output.map_or(1.0, |factor| factor.max(0.0)),
                Target::Cents => output.map_or(0.0, |cents| cents / 1200.0),
                Target::Cutoff => output.map_or(OPEN_CUTOFF, |hz| octaves(hz, scene.timing)),
            };
            // A new sound begins at its target.
            if index == self.smoothed.len() {
                self.smoothed.push(target);
            }
            let value = &mut self.smoothed[index];
            *value = approach(*value, target, scene.timing.seconds(scene.elapsed), binding.smooth);
            match binding.target {
                Target::Gain => flow.gain *= *value,
                Target::Pitch => flow.pitch *= *value,
                Target::Cents => flow.pitch *= value.exp2(),
                Target::Cutoff => flow.cutoff = flow.cutoff.min(*value),
            }
        }
        flow
    }
}
