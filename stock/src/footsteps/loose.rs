//! Ground that gives way: grains, blades and water. Loader threads.

use fastrand::Rng;
use fundsp::prelude32::{bandpass_hz, highpass_hz, lowpass_hz};

use super::foot::Touch;
use crate::synth::{Dice, Track, froth, lump};

pub fn gravel(touch: &Touch, dice: &mut Rng) -> Track {
    let mut stones = Track::default();
    // Each size of stone clicks at its own pitches, and the small ones are the many.
    for (hz, rate) in [(1_000.0, 350.0), (2_300.0, 700.0), (4_800.0, 1_600.0)] {
        let hz = hz * (0.6 + 0.4 * touch.edge) / touch.weight.sqrt();
        let modes = lump(8, [hz, 2.6 * hz], 14.0 / hz, dice);
        stones.add(0.0, 1.0, &touch.crush(rate, 0.028, 0.42, dice).ring(&modes).normalised());
    }
    stones.normalised().with(0.0, 0.3, &thud(touch, dice))
}

pub fn sand(touch: &Touch, dice: &mut Rng) -> Track {
    let hz = dice.about(820.0, 0.12) * (0.8 + 0.2 * touch.edge) / touch.weight.sqrt();
    let shear = touch.crush(14_000.0, 0.07, 0.4, dice).through(bandpass_hz(hz, 0.9));
    let spill = touch.crush(1_500.0, 0.08, 0.44, dice).through(bandpass_hz(4_000.0, 1.0));
    (shear.through(lowpass_hz(6_000.0, 0.7)).normalised())
        .with(0.01, 0.2 * touch.edge, &spill.normalised())
        .with(0.0, 0.15, &thud(touch, dice))
}

pub fn snow(touch: &Touch, dice: &mut Rng) -> Track {
    // The pack holds and slips by turns, and each slip is a low creak. Crystals snap all the while.
    let pack = lump(16, [65.0, 800.0].map(|hz| hz / touch.weight), 0.045, dice);
    let creak = touch.crush(420.0, 0.125, 0.4, dice).ring(&pack);
    let crystals = touch.crush(2_500.0, 0.09, 0.46, dice).through(bandpass_hz(2_400.0, 0.4));
    creak.normalised().with(0.0, 0.5 * touch.edge, &crystals.through(lowpass_hz(9_000.0, 0.7)).normalised())
}

pub fn grass(touch: &Touch, dice: &mut Rng) -> Track {
    let blades = touch.crush(7_000.0, 0.045, 0.42, dice).through(bandpass_hz(dice.about(3_600.0, 0.2), 0.6));
    let stems = touch.crush(260.0, 0.025, 0.3, dice).ring(&lump(8, [1_100.0, 5_000.0], 0.006, dice));
    (blades.through(lowpass_hz(8_000.0, 0.7)).normalised())
        .with(0.0, 0.6 * touch.edge, &stems.normalised())
        .with(0.012, 0.4 / touch.edge.sqrt(), &thud(touch, dice))
}

pub fn water(touch: &Touch, dice: &mut Rng) -> Track {
    let size = touch.weight.sqrt();
    let splash = touch.crush(9_000.0, 0.018, 0.3, dice).through(highpass_hz(500.0, 0.7));
    let gulps = froth(5, [330.0 / size, 750.0 / size], dice, |dice| dice.between(0.01, 0.07));
    let drops = froth(70, [800.0 / size, 6_000.0], dice, |dice| 0.01 + 0.27 * dice.f32() * dice.f32());
    (splash.through(lowpass_hz(3_000.0 + 2_000.0 * touch.edge, 0.6)).normalised())
        .with(0.0, 0.4, &gulps.normalised())
        .with(0.0, 0.8, &drops.normalised())
}

/// The earth underneath.
fn thud(touch: &Touch, dice: &mut Rng) -> Track {
    touch.knock([90.0, 380.0], dice)
}
