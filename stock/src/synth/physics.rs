//! Things that ring, rattle and bubble. Loader threads.

use std::f32::consts::TAU;

use fastrand::Rng;

use super::{Dice, RATE, Track, frames};

/// One way in which a body vibrates.
#[derive(Clone, Copy)]
pub struct Mode {
    pub hz: f32,
    /// Seconds to fall by 60 dB.
    pub decay: f32,
    pub gain: f32,
}

/// Modes are run this many at a time, as one vector.
const LANES: usize = 8;

impl Track {
    /// The sound of a body with these `modes`, when this is the force on it. A single 1 rings each at its gain.
    pub fn ring(mut self, modes: &[Mode]) -> Self {
        let modes: Vec<_> = modes.iter().filter(|mode| mode.hz < 0.45 * RATE).collect();
        let tail = |modes: &[&Mode]| frames(modes.iter().fold(0.0, |longest, mode| mode.decay.max(longest)));
        let (length, mut sound) = (self.0.len(), vec![0.0; self.0.len() + tail(&modes)]);
        self.0.resize(sound.len(), 0.0);
        for group in modes.chunks(LANES) {
            let [mut cos, mut sin, mut gain, mut re, mut im] = [[0.0f32; LANES]; 5];
            for (lane, mode) in group.iter().enumerate() {
                let (radius, angle) = ((-6.91 / (mode.decay * RATE)).exp(), TAU * mode.hz / RATE);
                (cos[lane], sin[lane], gain[lane]) = (radius * angle.cos(), radius * angle.sin(), mode.gain);
            }
            for (sample, force) in sound.iter_mut().zip(&self.0[..length + tail(group)]) {
                // The offset keeps modes that have died away from going denormal.
                let force = force + 1e-12;
                for lane in 0..LANES {
                    (re[lane], im[lane]) = (
                        re[lane] * cos[lane] - im[lane] * sin[lane] + force * gain[lane],
                        re[lane] * sin[lane] + im[lane] * cos[lane],
                    );
                }
                *sample += im.iter().sum::<f32>();
            }
        }
        Self(sound)
    }

    /// The force of one blow, of unit area. The softer the things that meet, the longer they touch.
    pub fn contact(seconds: f32) -> Self {
        let length = frames(seconds).max(1) as f32;
        Self::from_fn((length + 1.0) / RATE, |time| {
            (1.0 - (TAU * time * RATE / (length + 1.0)).cos()) / (length + 1.0)
        })
    }
}

/// Many small collisions at chance times, `rate` of them a second, most of them faint. Ring or filter it.
pub fn shower(seconds: f32, dice: &mut Rng, rate: impl Fn(f32) -> f32) -> Track {
    let mut shower = Track(vec![1.0; frames(seconds)]).shape(|time| rate(time) / RATE);
    for sample in &mut shower.0 {
        *sample = if dice.f32() < *sample { (2.0 * dice.f32() - 1.0).powi(3) } else { 0.0 };
    }
    shower
}

/// A bubble in water. The smaller, the higher and shorter; near the surface its pitch climbs by `rise` as it dies.
pub fn bubble(hz: f32, rise: f32) -> Track {
    let damping = 0.043 * hz + 0.0014 * hz.powf(1.5);
    let life = 6.91 / damping;
    Track::from_fn(life, |time| {
        (TAU * hz * time * (1.0 + 0.5 * rise * time / life)).sin() * (-damping * time).exp()
    })
}

/// `count` bubbles between two pitches, most of them faint, each born at the time that `birth` draws.
pub fn froth(count: usize, [low, high]: [f32; 2], dice: &mut Rng, birth: impl Fn(&mut Rng) -> f32) -> Track {
    (0..count).fold(Track::default(), |froth, _| {
        let bubble = bubble(dice.among_octaves(low, high), dice.between(0.1, 0.9));
        froth.with(birth(dice), dice.between(-1.0, 1.0).powi(3), &bubble)
    })
}

/// The modes of a body of no regular shape, between two pitches. The lowest last for `decay`, and higher ones less.
pub fn lump(count: usize, [low, high]: [f32; 2], decay: f32, dice: &mut Rng) -> Vec<Mode> {
    let mode = |index| {
        let hz = low * (high / low).powf((index as f32 + dice.f32()) / count as f32);
        let gain = dice.between(0.4, 1.0).copysign(dice.between(-1.0, 1.0));
        Mode { hz, decay: decay * (low / hz).sqrt(), gain }
    };
    (0..count).map(mode).collect()
}
