//! Wind and rain, and the moving air that other beds share. Loader threads.

use fastrand::Rng;
use fundsp::prelude32::{bandpass, bandpass_hz, highpass_hz, lowpass, lowpass_hz, lowpole_hz, pinkpass};

use super::lap::{Lap, Layers, around, moving};
use crate::synth::{Dice, Stereo, curve, froth, lump, shower, strike};

pub fn wind(lap: Lap, dice: &mut Rng) -> Layers {
    let (gusts, eddies) = (lap.drift(3.1, dice), lap.drift(0.7, dice));
    let speed = |time: f32| 0.35 + 0.5 * gusts(time) + 0.15 * eddies(time);
    let rush = around(dice, |dice| {
        let buffet = lap.drift(0.13, dice);
        let air =
            lap.air(dice).through(pinkpass()).sweep(lowpass(), 0.8, |time| 1_700.0 * speed(time).powi(2));
        air.shape(|time| speed(time) * (0.75 + 0.35 * buffet(time)))
    });
    let hollow = lump(8, [190.0, 560.0], 0.5, dice);
    let moan = around(dice, |dice| lap.air(dice).shape(|time| speed(time).powi(2)).ring(&hollow));
    let mut layers = vec![(0.0, rush), (-9.0, moan), (-17.0, leaves(lap, &gusts, dice))];
    // An edge sheds eddies at a rate that goes with the wind's speed. Each gust reaches one edge after another.
    for (db, pan, hz, lead) in
        [(-8.0, -0.6, 720.0, 0.9), (-10.0, 0.6, 1_130.0, 0.0), (-16.0, 0.1, 1_900.0, 0.4)]
    {
        let catches = lap.drift(2.3, dice);
        let whistle = lap.air(dice).sweep(bandpass(), 45.0, |time| hz * (0.3 + speed(time + lead)));
        layers.push((
            db,
            moving(whistle.shape(|time| speed(time + lead).powi(2) * (0.2 + catches(time))), |_| pan),
        ));
    }
    layers
}

pub fn rain(lap: Lap, dice: &mut Rng) -> Layers {
    let squalls = lap.drift(4.0, dice);
    let fall = |time: f32| 0.65 + 0.35 * squalls(time);
    let spray = around(dice, |dice| {
        lap.shower(dice, |time| 6_000.0 * fall(time))
            .through(bandpass_hz(9_000.0, 0.9) >> lowpass_hz(15_000.0, 0.7))
    });
    let on_leaves = around(dice, |dice| {
        lap.shower(dice, |time| 60.0 * fall(time)).ring(&lump(16, [550.0, 5_000.0], 0.016, dice))
    });
    let in_puddles =
        around(dice, |dice| froth(600, [1_000.0, 7_000.0], dice, |dice| dice.between(0.0, lap.0)));
    let far_off = around(dice, |dice| {
        lap.shower(dice, |time| 12_000.0 * fall(time)).through(pinkpass() >> lowpole_hz(1_800.0))
    });
    vec![
        (-1.0, far_off),
        (-8.5, spray),
        (-10.0, on_leaves),
        (-15.0, in_puddles),
        (-5.0, rumble(lap, 70.0, fall, dice)),
        (-9.0, lap.scatter(2, dice, thunder)),
    ]
}

/// Shocks from all along a crooked bolt arrive in clumps, and the further they come the duller they are.
fn thunder(dice: &mut Rng) -> Stereo {
    let seconds = dice.between(7.0, 10.0);
    let (clumps, fades) = (Lap(seconds).drift(0.35, dice), strike(0.7, 2.2 * seconds));
    around(dice, |dice| {
        shower(seconds, dice, |_| 1_500.0)
            .sweep(lowpass(), 0.7, curve([(0.0, 260.0), (seconds, 70.0)]))
            .shape(|time| fades(time) * (0.4 + clumps(time)) * (seconds - time).clamp(0.0, 1.0))
    })
}

/// Leaves that tick against each other, the more as the `breeze` goes from 0 to 1.
pub fn leaves(lap: Lap, breeze: &impl Fn(f32) -> f32, dice: &mut Rng) -> Stereo {
    around(dice, |dice| {
        let flutter = lap.drift(0.2, dice);
        let stir = |time: f32| 0.25 + breeze(time) * (0.45 + 0.3 * flutter(time));
        let ticks = lap.shower(dice, |time| 9_000.0 * stir(time).powi(2));
        ticks.through(highpass_hz(900.0, 0.5) >> lowpass_hz(5_000.0, 0.5)).shape(|time| stir(time).sqrt())
    })
}

/// What distance leaves of wind, surf or traffic. It falls away above `hz`.
pub fn rumble(lap: Lap, hz: f32, level: impl Fn(f32) -> f32, dice: &mut Rng) -> Stereo {
    around(dice, |dice| lap.air(dice).through(lowpole_hz(hz) >> lowpole_hz(8.0 * hz)).shape(&level))
}
