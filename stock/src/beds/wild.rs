//! Places in the wild. Loader threads.

use fastrand::Rng;
use fundsp::prelude32::{bandpass_hz, highpass_hz, lowpass, lowpass_hz, lowpole_hz};

use super::animals::{blackbird, cricket, finch, frog, gull, hoots, tit};
use super::lap::{Lap, Layers, around, from, moving, somewhere, swell, within};
use super::weather::{leaves, rumble};
use crate::synth::{Dice, Stereo, Track, bubble, curve, froth, lump, shower, strike};

pub fn forest(lap: Lap, dice: &mut Rng) -> Layers {
    let breeze = lap.drift(3.5, dice);
    let far_song = |dice: &mut Rng| {
        let song = [blackbird, finch, tit][dice.usize(..3)](dice);
        somewhere(song.through(lowpass_hz(3_500.0, 0.7)), dice)
    };
    let birds = lap.mix(vec![
        (0.0, lap.scatter(7, dice, |dice| from(-0.5, dice.about(1.0, 0.2), blackbird(dice)))),
        (-4.0, lap.scatter(5, dice, |dice| from(0.6, dice.about(1.0, 0.2), finch(dice)))),
        (-8.0, lap.scatter(4, dice, |dice| from(0.15, dice.about(1.0, 0.2), tit(dice)))),
        (-5.0, lap.scatter(3, dice, |dice| from(0.4, 1.0, hoots(520.0, &[0.25, 0.55, 0.3, 0.2], dice)))),
        (-6.0, lap.scatter(26, dice, far_song)),
    ]);
    vec![
        (-3.0, within("forest", 0.7, birds)),
        (-7.0, leaves(lap, &breeze, dice)),
        (1.0, rumble(lap, 150.0, |time| 0.6 + 0.4 * breeze(time), dice)),
    ]
}

pub fn night(lap: Lap, dice: &mut Rng) -> Layers {
    let breeze = lap.drift(5.0, dice);
    // Tree crickets, too many and too far off to tell apart, fall into one throb.
    let chorus = around(dice, |dice| {
        let (throb, band) = (lap.drift(0.09, dice), bandpass_hz(dice.about(2_900.0, 0.05), 22.0));
        lap.air(dice).through(band.clone() >> band).shape(|time| 0.4 + throb(time))
    });
    let mut callers = vec![
        (-2.0, lap.scatter(13, dice, |dice| somewhere(frog(dice), dice))),
        (-4.0, lap.scatter(2, dice, |dice| from(-0.3, 1.0, hoots(370.0, &[0.3, 0.14, 0.14, 0.7], dice)))),
    ];
    for (db, pan, hz) in
        [(0.0, -0.6, 4_500.0), (-2.0, 0.7, 4_900.0), (-6.0, 0.1, 4_150.0), (-9.0, -0.2, 5_400.0)]
    {
        callers.push((db, lap.scatter(6, dice, |dice| from(pan, 1.0, cricket(dice.about(hz, 0.015), dice)))));
    }
    vec![
        (0.0, within("forest", 0.6, lap.mix(callers))),
        (-6.0, chorus),
        (-15.0, leaves(lap, &breeze, dice)),
        (-1.0, rumble(lap, 140.0, |time| 0.7 + 0.3 * breeze(time), dice)),
    ]
}

pub fn cave(lap: Lap, dice: &mut Rng) -> Layers {
    let (draught, passages) = (lap.drift(4.0, dice), lump(16, [70.0, 620.0], 1.2, dice));
    let trickle =
        |dice: &mut Rng| from(-0.5, 1.0, froth(30, [700.0, 3_200.0], dice, |dice| 2.5 * dice.f32()));
    let mut water = vec![(-7.0, lap.scatter(9, dice, trickle))];
    // Each stalactite has its own pool and its own pace.
    for (db, count, pan, hz) in
        [(0.0, 17, 0.5, 1_050.0), (-2.0, 11, -0.5, 1_600.0), (0.0, 8, 0.0, 680.0), (-5.0, 23, 0.7, 2_300.0)]
    {
        water.push((db, lap.scatter(count, dice, |dice| from(pan, dice.about(1.0, 0.2), drip(hz, dice)))));
    }
    vec![
        (-5.0, within("cave", 1.8, lap.mix(water))),
        (-2.0, around(dice, |dice| lap.air(dice).shape(|time| 0.4 + draught(time)).ring(&passages))),
        (-3.0, rumble(lap, 90.0, |_| 1.0, dice)),
    ]
}

/// The tick of a drop on a pool, and then the bubble that its crater leaves.
fn drip(hz: f32, dice: &mut Rng) -> Track {
    let tick = Track::noise(0.01, dice).shape(strike(0.0004, 0.008)).through(bandpass_hz(3_500.0, 0.8));
    tick.with(dice.between(0.008, 0.025), 1.0, &bubble(dice.about(hz, 0.15), dice.between(0.6, 1.6)))
}

pub fn shore(lap: Lap, dice: &mut Rng) -> Layers {
    let surf = lap.drift(2.5, dice);
    let gulls = lap.scatter(4, dice, |dice| somewhere(gull(dice), dice));
    vec![
        (0.0, lap.scatter(6, dice, wave)),
        (-5.0, rumble(lap, 380.0, |time| 0.6 + 0.4 * surf(time), dice)),
        (-17.0, within("forest", 0.6, gulls)),
    ]
}

/// It rears, breaks along the beach, runs up as foam, and drags the shingle back.
fn wave(dice: &mut Rng) -> Stereo {
    let (breaks, size, way) = (dice.between(1.2, 2.2), dice.between(0.8, 1.0), dice.between(-0.6, 0.6));
    let (turns, ends) = (breaks + dice.between(2.4, 3.4), breaks + dice.between(6.5, 8.5));
    let roar = curve([
        (0.0, 0.0),
        (breaks - 0.3, 0.5),
        (breaks, 1.0),
        (breaks + 1.0, 0.85),
        (turns, 0.5),
        (ends, 0.0),
    ]);
    let bright = curve([
        (0.0, 250.0),
        (breaks - 0.3, 700.0),
        (breaks + 0.2, 4_000.0),
        (turns, 7_000.0),
        (ends, 2_500.0),
    ]);
    let foam = curve([(breaks, 0.0), (turns - 0.8, 1.0), (ends, 0.0)]);
    let Stereo(mut sides) = around(dice, |dice| {
        let churn = Lap(ends).drift(0.11, dice);
        let water = Track::noise(ends, dice).through(lowpole_hz(900.0)).sweep(lowpass(), 0.6, bright);
        let fizz =
            shower(ends, dice, |time| 5_000.0 * foam(time)).through(bandpass_hz(5_000.0, 0.7)).shape(foam);
        let bubbles = froth(220, [600.0, 5_000.0], dice, |dice| breaks + 2.6 * (dice.f32() + dice.f32()));
        (water.shape(|time| roar(time).powi(2) * (0.7 + 0.5 * churn(time))).normalised())
            .with(0.0, 0.35, &fizz.normalised())
            .with(0.0, 0.3, &bubbles.normalised())
            .map(|sample| size * sample)
    });
    let drag = swell(ends - turns);
    let shingle = shower(ends - turns, dice, |time| 900.0 * drag(time)).ring(&lump(
        16,
        [1_100.0, 5_000.0],
        0.012,
        dice,
    ));
    let backwash = moving(shingle.through(highpass_hz(700.0, 0.7)).shape(drag).normalised(), |time| {
        way * (1.0 - 0.4 * time)
    });
    for ((side, backwash), sign) in sides.iter_mut().zip(&backwash.0).zip([-1.0, 1.0]) {
        *side = std::mem::take(side)
            .shape(curve([(breaks, 1.0 + 0.5 * sign * way), (turns, 1.0 - 0.5 * sign * way)]));
        side.add(turns, 0.35 * size, backwash);
    }
    Stereo(sides)
}
