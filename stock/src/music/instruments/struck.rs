//! Plucked strings, bars, and FM keys and bells. Loader threads.

use std::f32::consts::{PI, TAU};

use fastrand::Rng;
use fundsp::prelude32::{bell_hz, lowpass_hz, sine};

use super::gate;
use crate::synth::{Dice, Mode, Track, frames, strike};

/// A string plucked a share `place` along. Its harmonics fall off by the power `dullness`, and high ones die first.
fn string(hz: f32, place: f32, dullness: f32, decay: f32, dice: &mut Rng) -> Track {
    let place = dice.about(place, 0.1);
    let harmonic = |number: f32| Mode {
        hz: hz * number * (1.0 + 2e-5 * number * number),
        decay: decay / (1.0 + 0.06 * number + (hz * number / 3_500.0).powi(2)),
        gain: (PI * place * number).sin() / number.powf(dullness),
    };
    let modes: Vec<_> = (1..=24u8).map(|number| harmonic(number.into())).collect();
    let finger = Track::noise(0.03, dice).through(lowpass_hz(4_000.0, 0.7)).shape(strike(0.001, 0.03));
    Track(vec![1.0]).ring(&modes).with(0.0, 0.2, &finger)
}

fn damped(mut sound: Track, held: f32, release: f32) -> Track {
    sound.0.truncate(frames(held + release));
    sound.shape(gate(0.001, held, release))
}

/// A bar, from each mode's ratio, decay and gain.
fn bar(hz: f32, modes: [(f32, f32, f32); 3]) -> Track {
    Track(vec![1.0]).ring(&modes.map(|(ratio, decay, gain)| Mode { hz: hz * ratio, decay, gain }))
}

/// Two operators. The modulator is at `ratio`, and its `index` is a function of time.
fn fm(seconds: f32, hz: f32, ratio: f32, index: impl Fn(f32) -> f32) -> Track {
    let mut frequency = Track::tone(seconds, sine().phase(0.25), |_| hz * ratio).shape(index);
    frequency = frequency.map(|swing| hz * (1.0 + ratio * swing));
    frequency.through(sine().phase(0.0))
}

pub fn harp(hz: f32, _: f32, dice: &mut Rng) -> Track {
    string(hz, 0.3, 1.6, 2.4, dice)
}

pub fn pizzicato(hz: f32, _: f32, dice: &mut Rng) -> Track {
    string(hz, 0.22, 1.3, 0.55, dice).through(bell_hz(450.0, 1.5, 1.8))
}

pub fn nylon_guitar(hz: f32, held: f32, dice: &mut Rng) -> Track {
    damped(string(hz, 0.18, 1.4, 2.4, dice), held + 0.2, 0.3).through(bell_hz(200.0, 1.5, 1.5))
}

pub fn steel_guitar(hz: f32, held: f32, dice: &mut Rng) -> Track {
    damped(string(hz, 0.12, 1.0, 2.2, dice), held, 0.15)
}

pub fn banjo(hz: f32, _: f32, dice: &mut Rng) -> Track {
    string(hz, 0.08, 0.9, 0.8, dice).through(bell_hz(1_200.0, 1.0, 1.8))
}

/// An electric guitar picked by the bridge, through a warm amplifier with tremolo.
pub fn twang(hz: f32, held: f32, dice: &mut Rng) -> Track {
    let driven =
        damped(string(hz, 0.09, 0.8, 4.0, dice), held, 0.25).normalised().map(|sample| (1.6 * sample).tanh());
    driven.through(lowpass_hz(3_800.0, 1.2)).shape(|time| 1.0 + 0.25 * (TAU * 6.0 * time).cos())
}

pub fn upright_bass(hz: f32, held: f32, dice: &mut Rng) -> Track {
    damped(string(hz, 0.24, 1.5, 2.5, dice), held, 0.08)
}

/// Two strings to a note, which have drifted apart.
pub fn old_piano(hz: f32, held: f32, dice: &mut Rng) -> Track {
    let strings =
        string(hz * 0.997, 0.12, 1.2, 4.0, dice).with(0.0, 0.7, &string(hz * 1.004, 0.12, 1.2, 3.0, dice));
    damped(strings, held + 0.3, 0.6)
}

pub fn marimba(hz: f32, _: f32, _: &mut Rng) -> Track {
    bar(hz, [(1.0, 0.9, 1.0), (4.0, 0.25, 0.5), (9.9, 0.06, 0.25)])
}

pub fn xylophone(hz: f32, _: f32, _: &mut Rng) -> Track {
    bar(hz, [(1.0, 0.5, 1.0), (3.0, 0.2, 0.7), (6.2, 0.07, 0.4)])
}

pub fn glockenspiel(hz: f32, _: f32, _: &mut Rng) -> Track {
    bar(hz, [(1.0, 1.8, 1.0), (2.76, 0.5, 0.35), (5.4, 0.2, 0.25)])
}

/// No tooth of its comb is quite in tune.
pub fn music_box(hz: f32, _: f32, dice: &mut Rng) -> Track {
    bar(dice.about(hz, 0.008), [(1.0, 2.6, 1.0), (6.27, 0.6, 0.3), (17.5, 0.1, 0.15)])
}

pub fn electric_piano(hz: f32, held: f32, _: &mut Rng) -> Track {
    let body = fm(held + 0.2, hz, 1.0, |time| 0.5 + 1.5 * (-3.0 * time).exp()).shape(strike(0.003, 6.0));
    let tine = fm(0.3, hz, 14.0, |_| 0.4).shape(strike(0.002, 0.3));
    damped(body.with(0.0, 0.25, &tine), held, 0.2)
}

pub fn bell(hz: f32, _: f32, _: &mut Rng) -> Track {
    fm(2.5, hz, 3.5, |time| 1.5 * (-2.5 * time).exp()).shape(strike(0.002, 2.5))
}

pub fn glass(hz: f32, held: f32, _: &mut Rng) -> Track {
    let tone = fm(held + 0.5, hz, 2.0, |time| 0.6 + 1.6 * (-5.0 * time).exp());
    damped(tone.shape(strike(0.004, 5.0)), held, 0.5)
}
