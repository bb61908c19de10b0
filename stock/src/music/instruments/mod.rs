//! The band. Loader threads.

mod drums;
mod struck;
mod sustained;
mod synths;

use std::f32::consts::TAU;

use fastrand::Rng;
use fundsp::prelude32::poly_saw;

use crate::synth::{Dice, Track};
pub use {drums::*, struck::*, sustained::*, synths::*};

/// Makes a note, at any level, from its frequency and the seconds for which it is held.
pub type Instrument = fn(f32, f32, &mut Rng) -> Track;

/// Rises for `attack`, stays while the note is `held`, and is gone `release` later.
fn gate(attack: f32, held: f32, release: f32) -> impl Fn(f32) -> f32 + Copy {
    move |time| (time / attack).min(1.0) * (1.0 - (time - held) / release).clamp(0.0, 1.0).powi(2)
}

/// A pitch that is reached from a share `scoop` below, and takes on a vibrato of `depth` as it lasts.
fn sung(hz: f32, scoop: f32, depth: f32, dice: &mut Rng) -> impl Fn(f32) -> f32 + Copy + use<> {
    let (rate, phase) = (dice.between(4.8, 6.0), dice.between(0.0, TAU));
    move |time| {
        let vibrato = depth * (2.5 * time).min(1.0) * (TAU * rate * time + phase).sin();
        hz * (1.0 + vibrato - scoop * (-time / 0.03).exp())
    }
}

/// Three saws, each with its own vibrato, and two of them a share `detune` away.
fn section(seconds: f32, hz: f32, detune: f32, vibrato: f32, dice: &mut Rng) -> Track {
    [(0.0, 1.0), (-detune, 0.6), (detune, 0.6)].into_iter().fold(Track::default(), |section, (off, gain)| {
        let pitch = sung(hz * (1.0 + dice.about(off, 0.3)), 0.0, vibrato, dice);
        section.with(0.0, gain, &Track::tone(seconds, poly_saw().phase(dice.f32()), pitch))
    })
}
