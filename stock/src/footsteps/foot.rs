//! What a foot does, whatever it is on: the heel strikes, and the toe follows. Loader threads.

use fastrand::Rng;
use fundsp::prelude32::highpass_hz;

use crate::Audio;
use crate::synth::{Dice, Track, curve, frames, lump, master, shower, strike};

/// Seconds. A step is over before the next at a walk, and is one block to a loudness meter.
const LONGEST: f32 = 0.48;

pub struct Footwear {
    pub name: &'static str,
    pub description: &'static str,
    lufs: f32,
    heel: Touch,
}

pub static FOOTWEAR: [Footwear; 3] = [
    Footwear {
        name: "shoe",
        description: "A shoe's heel and toe",
        lufs: -26.0,
        heel: Touch { contact: 0.0011, weight: 1.0, edge: 1.0 },
    },
    Footwear {
        name: "boot",
        description: "A boot's tread",
        lufs: -24.5,
        heel: Touch { contact: 0.0016, weight: 1.35, edge: 0.9 },
    },
    Footwear {
        name: "barefoot",
        description: "The pad of a bare foot",
        lufs: -29.0,
        heel: Touch { contact: 0.0036, weight: 1.05, edge: 0.4 },
    },
];

/// A heel or a toe meeting the ground.
pub struct Touch {
    /// Seconds that the first blow lasts.
    pub contact: f32,
    /// 1 for a shoe. More sounds lower, and sinks for longer.
    pub weight: f32,
    /// How much the sole scrapes and cracks what it meets. 1 for a shoe.
    pub edge: f32,
}

impl Footwear {
    /// The `gait`, from 0 to 1, goes from a flat quick step to a long roll, so that takes differ in rhythm.
    pub fn step(&self, ground: fn(&Touch, &mut Rng) -> Track, gait: f32, dice: &mut Rng) -> Audio {
        let Touch { contact, weight, edge } = self.heel;
        let heel = Touch { contact: dice.about(contact, 0.15), weight: dice.about(weight, 0.08), edge };
        let toe = Touch { contact: dice.about(1.35 * contact, 0.15), weight: 0.85 * heel.weight, edge };
        let roll = dice.about(0.075 + 0.07 * gait, 0.04) * weight.sqrt();
        let mut step = ground(&heel, dice).normalised();
        step.add(roll, dice.between(0.42, 0.55), &ground(&toe, dice).normalised());
        step.0.resize(frames(LONGEST), 0.0);
        let ends = curve([(0.0, 0.0), (0.0007, 1.0), (0.7 * LONGEST, 1.0), (LONGEST - 0.001, 0.0)]);
        master(&[step.through(highpass_hz(45.0, 0.7)).shape(ends)], self.lufs)
    }
}

impl Touch {
    /// The force on the ground: a blow, and lesser ones as the rest of the sole comes down.
    pub fn force(&self, dice: &mut Rng) -> Track {
        let mut force = Track::default().with(0.001, 1.0, &Track::contact(self.contact));
        for _ in 0..8 {
            let after = dice.between(0.003, 0.03);
            let blow = Track::contact(dice.about(self.contact, 0.5));
            force.add(after, dice.between(0.2, 0.6) * strike(0.001, 0.13)(after), &blow);
        }
        force
    }

    /// The foot's own knock, which is most of what is heard on ground that does not move.
    pub fn knock(&self, pitches: [f32; 2], dice: &mut Rng) -> Track {
        let modes = lump(16, pitches.map(|hz| hz / self.weight), 0.07, dice);
        self.force(dice).ring(&modes).normalised()
    }

    /// Collisions under the sole, up to `rate` a second, as the weight comes on over `attack` and settles.
    pub fn crush(&self, rate: f32, attack: f32, decay: f32, dice: &mut Rng) -> Track {
        let (attack, decay) = (dice.about(attack, 0.25) * self.weight, dice.about(decay, 0.15) * self.weight);
        let load = strike(attack, decay);
        shower(attack + decay, dice, |time| rate * load(time).sqrt()).shape(load)
    }
}
