//! Floors that ring, or do not move at all. Loader threads.

use std::f32::consts::PI;

use fastrand::Rng;
use fundsp::prelude32::{bandpass_hz, lowpass_hz};

use super::foot::Touch;
use crate::synth::{Dice, Mode, Track, lump};

pub fn stone(touch: &Touch, dice: &mut Rng) -> Track {
    let grit = touch.crush(2_200.0, 0.006, 0.34, dice).through(bandpass_hz(dice.about(3_000.0, 0.2), 0.9));
    touch.knock([170.0, 1_500.0], dice).with(0.001, 0.45, &slap(touch, dice)).with(
        0.004,
        0.2 * touch.edge,
        &grit.normalised(),
    )
}

pub fn wood(touch: &Touch, dice: &mut Rng) -> Track {
    // Boards are far stiffer along the grain than across it, and lose their energy within a few dozen cycles.
    let boards = panel(dice.about(112.0, 0.04), 0.3, |hz| 0.2 * (100.0 / hz).powf(0.55), dice);
    (touch.force(dice).ring(&boards).normalised()).with(0.0, 0.5, &touch.knock([220.0, 1_300.0], dice)).with(
        0.001,
        0.3,
        &slap(touch, dice),
    )
}

pub fn metal(touch: &Touch, dice: &mut Rng) -> Track {
    let plate = panel(dice.about(190.0, 0.03), 0.62, |hz| 0.34 * (190.0 / hz).powf(0.1), dice);
    // The plate chatters on its frame, which is steel on steel whatever the foot wears.
    let chatter = touch.crush(500.0, 0.006, 0.08, dice).ring(&lump(32, [800.0, 8_000.0], 0.45, dice));
    (touch.force(dice).ring(&plate).normalised())
        .with(0.0, 0.6, &touch.knock([150.0, 1_000.0], dice))
        .with(0.002, 0.4 * touch.edge.sqrt(), &chatter.normalised())
        .with(0.001, 0.25, &slap(touch, dice))
}

/// The air and dust squeezed from under a sole.
fn slap(touch: &Touch, dice: &mut Rng) -> Track {
    let burst = touch.crush(20_000.0, 0.001, 0.07, dice).through(bandpass_hz(1_200.0 / touch.weight, 0.6));
    burst.through(lowpass_hz(2_000.0 + 4_000.0 * touch.edge, 0.7)).normalised()
}

/// The modes of a rectangle held at its edges and struck at a chance place. `across` is its width's share of the
/// `lowest` pitch.
fn panel(lowest: f32, across: f32, decay: fn(f32) -> f32, dice: &mut Rng) -> Vec<Mode> {
    let (x, y) = (dice.between(0.1, 0.9), dice.between(0.1, 0.9));
    let orders = (1..=6u8).flat_map(|m| (1..=6u8).map(move |n| (f32::from(m), f32::from(n))));
    orders
        .map(|(m, n)| {
            let hz = dice.about(lowest, 0.03) * (across * m * m + (1.0 - across) * n * n);
            Mode { hz, decay: decay(hz), gain: (m * PI * x).sin() * (n * PI * y).sin() }
        })
        .collect()
}
