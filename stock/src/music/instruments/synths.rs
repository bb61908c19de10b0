//! Analogue synthesisers, and a games console's sound chip. Loader threads.

use std::f32::consts::TAU;

use fastrand::Rng;
use fundsp::prelude32::{constant, lowpass, lowpass_hz, pass, poly_pulse, poly_saw, ramp, sine};

use super::{gate, section, sung};
use crate::synth::{Track, curve, strike};

/// Its filter opens and closes over the length of the note.
pub fn pad(hz: f32, held: f32, dice: &mut Rng) -> Track {
    let cutoff = curve([(0.0, 900.0), (0.6 * held, 3_200.0), (held + 0.9, 700.0)]);
    section(held + 0.9, hz, 0.006, 0.001, dice).sweep(lowpass(), 1.1, cutoff).shape(gate(0.4, held, 0.9))
}

pub fn drone(hz: f32, held: f32, dice: &mut Rng) -> Track {
    let saws = section(held + 1.5, hz, 0.007, 0.002, dice);
    saws.sweep(lowpass(), 2.0, |time| 330.0 - 180.0 * (TAU * 0.19 * time).cos()).shape(gate(0.8, held, 1.5))
}

pub fn saw_lead(hz: f32, held: f32, dice: &mut Rng) -> Track {
    let saws = section(held + 0.15, hz, 0.005, 0.005, dice);
    saws.sweep(lowpass(), 1.2, curve([(0.0, 6_000.0), (0.4, 3_200.0)])).shape(gate(0.008, 0.92 * held, 0.15))
}

/// A sequencer's note: a saw behind a resonant filter that snaps shut.
pub fn blip(hz: f32, _: f32, _: &mut Rng) -> Track {
    let saw = Track::tone(0.45, poly_saw(), |_| hz);
    saw.sweep(lowpass(), 2.2, |time| 1.5 * hz + 5_500.0 * (-time / 0.05).exp()).shape(strike(0.002, 0.5))
}

pub fn synth_bass(hz: f32, held: f32, _: &mut Rng) -> Track {
    let saw = Track::tone(held + 0.03, poly_saw().phase(0.5), |_| hz);
    let plucked = saw.sweep(lowpass(), 1.6, |time| 320.0 + 2_000.0 * (-time / 0.06).exp());
    plucked.map(|sample| (1.5 * sample).tanh()).shape(gate(0.003, 0.8 * held, 0.03))
}

pub fn sub_bass(hz: f32, held: f32, _: &mut Rng) -> Track {
    Track::tone(held + 0.1, sine(), |_| hz).map(|sample| (1.8 * sample).tanh()).shape(gate(
        0.02,
        held - 0.05,
        0.1,
    ))
}

fn pulse(pitch: impl Fn(f32) -> f32, width: f32, held: f32) -> Track {
    let wave = Track::tone(held, (pass() | constant(width)) >> poly_pulse(), pitch);
    let centred = wave.map(|sample| sample + 1.0 - 2.0 * width).through(lowpass_hz(9_000.0, 0.5));
    centred.shape(curve([(0.0, 1.0), (0.12, 0.7)])).shape(gate(0.002, 0.8 * held, 0.2 * held))
}

pub fn square(hz: f32, held: f32, dice: &mut Rng) -> Track {
    pulse(sung(hz, 0.0, 0.008, dice), 0.5, held)
}

pub fn quarter_pulse(hz: f32, held: f32, dice: &mut Rng) -> Track {
    pulse(sung(hz, 0.0, 0.008, dice), 0.25, held)
}

pub fn thin_pulse(hz: f32, held: f32, _: &mut Rng) -> Track {
    pulse(|_| hz, 0.125, held)
}

/// A triangle in sixteen steps.
pub fn chip_bass(hz: f32, held: f32, _: &mut Rng) -> Track {
    let stairs =
        Track::tone(held, ramp(), |_| hz).map(|phase| (15.0 * (2.0 * phase - 1.0).abs()).round() / 7.5 - 1.0);
    stairs.shape(gate(0.003, 0.85 * held, 0.15 * held))
}
