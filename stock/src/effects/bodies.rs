//! Solid things, struck, scraped and scattered. Loader threads.
//!
//! Each function's sound has a peak of 1.

use fastrand::Rng;

use crate::synth::{Dice, Mode, Track, shower, strike};

/// A thing of irregular shape, whose modes are spread over a range.
#[derive(Clone, Copy)]
pub struct Body {
    pub lowest: f32,
    pub highest: f32,
    pub modes: usize,
    /// Of the lowest mode. Higher ones die sooner.
    pub decay: f32,
}

pub const CRATE: Body = Body { lowest: 170.0, highest: 6_000.0, modes: 48, decay: 0.2 };
pub const STEEL_PLATE: Body = Body { lowest: 310.0, highest: 9_000.0, modes: 56, decay: 1.9 };
pub const BLADE: Body = Body { lowest: 1_300.0, highest: 12_000.0, modes: 24, decay: 1.5 };
pub const LATCH: Body = Body { lowest: 1_500.0, highest: 13_000.0, modes: 24, decay: 0.07 };
pub const ROCK: Body = Body { lowest: 420.0, highest: 7_000.0, modes: 32, decay: 0.04 };
pub const SHARD: Body = Body { lowest: 3_600.0, highest: 13_000.0, modes: 6, decay: 0.13 };
pub const PLASTIC: Body = Body { lowest: 950.0, highest: 9_000.0, modes: 16, decay: 0.03 };
pub const FLESH: Body = Body { lowest: 85.0, highest: 1_100.0, modes: 24, decay: 0.17 };

impl Body {
    /// The same thing `size` times as large, and so lower and longer.
    pub fn sized(self, size: f32) -> Self {
        Self { lowest: self.lowest / size, highest: self.highest / size, decay: self.decay * size, ..self }
    }

    /// Its answer to a `force`. The dice choose its exact shape and where it is touched.
    pub fn forced(self, force: Track, dice: &mut Rng) -> Track {
        let mode = |index: usize| {
            let place = (index as f32 + dice.between(-0.4, 0.4)).max(0.0) / self.modes as f32;
            let ratio = (self.highest / self.lowest).powf(place.powf(0.8));
            let gain = dice.between(0.35, 1.0) * if dice.bool() { 1.0 } else { -1.0 };
            Mode { hz: self.lowest * ratio, decay: dice.about(self.decay, 0.2) / ratio.sqrt(), gain }
        };
        force.ring(&(0..self.modes).map(mode).collect::<Vec<_>>()).normalised()
    }

    /// Hit by something that touches it for `contact` seconds, and whose roughness grates for a little longer.
    pub fn struck(self, contact: f32, dice: &mut Rng) -> Track {
        let grit = Track::noise(0.03, dice).shape(strike(contact, 0.03));
        self.forced(Track::contact(contact).with(0.0, 0.02, &grit), dice)
    }

    /// Rubbed over its own roughness, with a `pressure` from 0 to 1 that is a function of time.
    pub fn scraped(self, seconds: f32, dice: &mut Rng, pressure: impl Fn(f32) -> f32 + Copy) -> Track {
        self.forced(shower(seconds, dice, |time| 5_000.0 * pressure(time)).shape(pressure), dice)
    }
}

/// The ratios of the modes of a uniform free bar, such as a chime.
pub const CHIME: &[f32] = &[1.0, 2.756, 5.404, 8.933];
/// Of a bar that is undercut to be in tune with itself.
pub const MARIMBA: &[f32] = &[1.0, 3.98, 9.9];
/// Of a wine glass.
pub const GOBLET: &[f32] = &[1.0, 2.32, 4.25, 6.63];
/// Of a free disc, such as a coin.
pub const DISC: &[f32] = &[1.0, 1.73, 2.33, 3.91, 4.11];

/// A tuned thing, tapped. As nothing is quite symmetrical, each mode is a pair that beats.
pub fn note(ratios: &[f32], hz: f32, decay: f32, dice: &mut Rng) -> Track {
    let pair = |&ratio: &f32| {
        let mode =
            Mode { hz: hz * ratio, decay: decay / ratio.powf(0.7), gain: dice.about(1.0, 0.2) / ratio };
        [mode, Mode { hz: mode.hz * dice.between(1.001, 1.004), gain: 0.3 * mode.gain, ..mode }]
    };
    Track::contact(0.15 / hz).ring(&ratios.iter().flat_map(pair).collect::<Vec<_>>()).normalised()
}

/// Notes so many `semitones` above `hz`, `step` seconds apart.
pub fn run(hz: f32, semitones: &[i8], step: f32, mut play: impl FnMut(f32) -> Track) -> Track {
    let mut run = Track::default();
    for (&semitone, index) in semitones.iter().zip(0u8..) {
        run.add(step * f32::from(index), 1.0, &play(hz * (f32::from(semitone) / 12.0).exp2()));
    }
    run.normalised()
}

/// `count` pieces that land ever more thinly and faintly. Each is given how late it is, from 0 to 1.
pub fn scatter(seconds: f32, count: u8, dice: &mut Rng, piece: impl Fn(f32, &mut Rng) -> Track) -> Track {
    let mut scatter = Track::default();
    for index in 0..count {
        let late = ((f32::from(index) + dice.f32()) / f32::from(count)).powf(1.7);
        scatter.add(late * seconds, dice.between(0.35, 1.0) * (-2.2 * late).exp(), &piece(late, dice));
    }
    scatter.normalised()
}

/// Pieces of a `body` of many sizes, falling on a hard floor.
pub fn debris(body: Body, seconds: f32, count: u8, dice: &mut Rng) -> Track {
    let body = Body { modes: body.modes.min(8), ..body };
    scatter(seconds, count, dice, |_, dice| body.sized(dice.among_octaves(0.6, 1.6)).struck(0.00005, dice))
}

/// Tiny chimes, whose pitch drifts `from` one frequency `to` another.
pub fn sparkle(seconds: f32, count: u8, [from, to]: [f32; 2], dice: &mut Rng) -> Track {
    scatter(seconds, count, dice, |late, dice| {
        note(&CHIME[..2], dice.about(from + (to - from) * late, 0.25), 0.22, dice)
    })
}
