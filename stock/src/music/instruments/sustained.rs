//! Bows, breath and brass. Loader threads.

use std::f32::consts::TAU;

use fastrand::Rng;
use fundsp::prelude32::{
    bandpass_hz, bell_hz, constant, highpass_hz, lowpass, lowpass_hz, pass, poly_pulse, poly_saw,
    poly_square, sine,
};

use super::{gate, section, sung};
use crate::synth::{Dice, Track, curve};

pub fn strings(hz: f32, held: f32, dice: &mut Rng) -> Track {
    let bowed = section(held + 0.7, hz, 0.004, 0.004, dice).through(lowpass_hz(3_800.0, 0.6));
    bowed.shape(gate((0.3 * held).min(0.35), held, 0.7))
}

/// Strings in short strokes.
pub fn spiccato(hz: f32, held: f32, dice: &mut Rng) -> Track {
    let bowed = section(held + 0.08, hz, 0.005, 0.0, dice).through(lowpass_hz(3_500.0, 0.6));
    bowed.shape(gate(0.012, 0.5 * held, 0.5 * held + 0.08))
}

/// Strings bowed fast by the bridge, and badly in tune.
pub fn tremolo(hz: f32, held: f32, dice: &mut Rng) -> Track {
    let rate = dice.between(9.0, 13.0);
    let bowed = section(held + 0.4, hz, 0.011, 0.006, dice)
        .through(bell_hz(2_800.0, 1.0, 2.0) >> lowpass_hz(6_000.0, 0.6));
    bowed.shape(gate(0.3 * held, held, 0.4)).shape(|time| 1.0 + 0.5 * (TAU * rate * time).sin())
}

pub fn fiddle(hz: f32, held: f32, dice: &mut Rng) -> Track {
    let body = bell_hz(480.0, 2.0, 2.0) >> bell_hz(1_400.0, 2.0, 0.5) >> bell_hz(2_700.0, 2.0, 2.2);
    let string = Track::tone(held + 0.08, poly_saw(), sung(hz, 0.012, 0.008, dice));
    let bowed = string.with(0.0, 0.08, &Track::noise(held, dice)).through(body >> lowpass_hz(4_500.0, 0.7));
    bowed.shape(gate(0.03, 0.9 * held, 0.08))
}

/// Voices on an open "ah".
pub fn choir(hz: f32, held: f32, dice: &mut Rng) -> Track {
    let vowel = bell_hz(700.0, 3.0, 4.0) >> bell_hz(1_100.0, 4.0, 3.0) >> bell_hz(2_800.0, 5.0, 5.0);
    let voices = section(held + 0.6, hz, 0.005, 0.008, dice).through(vowel >> lowpass_hz(1_700.0, 0.6));
    voices.shape(gate((0.3 * held).min(0.4), held, 0.6))
}

/// Brass gets brighter as it gets louder, up to `brightest`.
fn brass(hz: f32, held: f32, attack: f32, brightest: f32, dice: &mut Rng) -> Track {
    let breath = gate(attack, 0.88 * held, 0.12);
    let effort = curve([(attack, 1.0), (attack + 0.2, 0.75)]);
    let lips = Track::tone(held + 0.12, poly_saw(), sung(hz, 0.025, 0.004, dice));
    let second = Track::tone(held + 0.12, poly_saw(), sung(hz * 1.003, 0.01, 0.003, dice));
    let both = lips.with(0.0, 0.4, &second);
    both.sweep(lowpass(), 0.9, |time| hz + brightest * breath(time) * effort(time)).shape(breath)
}

pub fn horn(hz: f32, held: f32, dice: &mut Rng) -> Track {
    brass(hz, held, 0.06, 1_000.0, dice)
}

pub fn trumpet(hz: f32, held: f32, dice: &mut Rng) -> Track {
    brass(hz, held, 0.03, 4_000.0, dice).through(bell_hz(1_300.0, 1.0, 2.0))
}

pub fn tuba(hz: f32, held: f32, dice: &mut Rng) -> Track {
    brass(hz, held, 0.025, 500.0, dice)
}

/// A sine bent by `overtones`, with `air` blown across it.
fn pipe(pitch: impl Fn(f32) -> f32, held: f32, overtones: f32, air: f32, dice: &mut Rng) -> Track {
    let breath = Track::noise(held + 0.1, dice).through(bandpass_hz(2.0 * pitch(0.1), 1.5));
    let tone = Track::tone(held + 0.1, sine(), pitch)
        .map(|wave| wave + overtones * (wave * wave - 0.5 - 0.6 * wave.powi(3)));
    tone.with(0.0, air, &breath).shape(gate(0.04, 0.92 * held, 0.1))
}

pub fn flute(hz: f32, held: f32, dice: &mut Rng) -> Track {
    pipe(sung(hz, 0.006, 0.006, dice), held, 0.6, 0.12, dice)
}

pub fn whistle(hz: f32, held: f32, dice: &mut Rng) -> Track {
    pipe(sung(hz, 0.06, 0.012, dice), held, 0.06, 0.05, dice)
}

pub fn clarinet(hz: f32, held: f32, dice: &mut Rng) -> Track {
    let reed = Track::tone(held + 0.05, poly_square(), sung(hz, 0.015, 0.002, dice));
    reed.through(lowpass_hz(2_400.0, 0.8)).shape(gate(0.02, 0.8 * held, 0.05))
}

pub fn harmonica(hz: f32, held: f32, dice: &mut Rng) -> Track {
    let reed =
        Track::tone(held + 0.08, (pass() | constant(0.3)) >> poly_pulse(), sung(hz, 0.04, 0.003, dice));
    let cupped = reed.through(highpass_hz(300.0, 0.7));
    cupped.sweep(lowpass(), 1.6, |time| 2_400.0 + 800.0 * (TAU * 4.5 * time).sin()).shape(gate(
        0.04,
        0.92 * held,
        0.08,
    ))
}
