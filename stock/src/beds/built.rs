//! Places full of machines. Loader threads.

use fastrand::Rng;
use fundsp::prelude32::{bandpass_hz, bell_hz, lowpass, lowpass_hz, poly_saw, sine};

use super::animals::finch;
use super::lap::{Lap, Layers, around, from, moving, somewhere, swell, within};
use super::weather::rumble;
use crate::synth::{Dice, Mode, Stereo, Track, curve, lump, strike};

/// Metres a second.
const SPEED_OF_SOUND: f32 = 343.0;

pub fn city(lap: Lap, dice: &mut Rng) -> Layers {
    let traffic = lap.drift(4.0, dice);
    let streets_away = lap.mix(vec![
        (0.0, lap.scatter(4, dice, |dice| somewhere(horn(dice), dice))),
        (-5.0, lap.scatter(2, dice, |dice| somewhere(brakes(dice), dice))),
        (-5.0, lap.scatter(4, dice, |dice| somewhere(finch(dice), dice))),
    ]);
    vec![
        (0.0, lap.scatter(10, dice, car)),
        (-1.0, rumble(lap, 130.0, |time| 0.7 + 0.3 * traffic(time), dice)),
        (-13.0, within("hall", 1.2, streets_away)),
    ]
}

/// An engine and four tyres go by. Level, pitch, brightness and direction all follow from where they are.
fn car(dice: &mut Rng) -> Stereo {
    const SECONDS: f32 = 9.0;
    let (lane, firing) = (dice.between(7.0, 14.0), dice.among_octaves(42.0, 95.0));
    let velocity = dice.between(9.0, 17.0) * if dice.bool() { 1.0 } else { -1.0 };
    let along = |time: f32| velocity * (time - 0.5 * SECONDS);
    let bearing = |time: f32| along(time) / along(time).hypot(lane);
    let nearness = |time: f32| lane / along(time).hypot(lane);
    let doppler = |time: f32| SPEED_OF_SOUND / (SPEED_OF_SOUND + velocity * bearing(time));
    let engine = Track::tone(SECONDS, poly_saw(), |time| firing * (1.0 + 0.01 * time) * doppler(time));
    let tyres = Track::noise(SECONDS, dice).through(bandpass_hz(dice.about(900.0, 0.2), 0.9));
    let sound = (tyres.with(0.0, dice.between(0.12, 0.25), &engine.through(lowpass_hz(320.0, 0.8))))
        .sweep(lowpass(), 0.6, |time| 900.0 + 4_500.0 * nearness(time).powi(2))
        .shape(|time| nearness(time) * swell(SECONDS)(time) / lane.sqrt());
    moving(sound, |time| 0.8 * bearing(time))
}

/// Two diaphragms about a third apart, sounded once or twice.
fn horn(dice: &mut Rng) -> Track {
    let (mut toots, mut at, hz) = (Track::default(), 0.0, dice.between(340.0, 440.0));
    for _ in 0..dice.usize(1..3) {
        let seconds = dice.among_octaves(0.14, 0.6);
        for ratio in [1.0, 1.23] {
            let reed =
                Track::tone(seconds, poly_saw(), curve([(0.0, 0.93 * ratio * hz), (0.03, ratio * hz)]));
            toots.add(at, 1.0, &reed.shape(gate(seconds, 0.02)));
        }
        at += seconds + 0.09;
    }
    toots.through(bell_hz(1_900.0, 2.0, 2.5) >> lowpass_hz(2_200.0, 0.7))
}

/// A bus squeals to a stop, and lets its air go.
fn brakes(dice: &mut Rng) -> Track {
    let (seconds, hz) = (dice.between(0.7, 1.3), dice.between(2_200.0, 3_100.0));
    let judder = Lap(seconds).drift(0.05, dice);
    let squeal = Track::tone(seconds, sine(), |time| hz * (1.0 + 0.012 * judder(time)));
    squeal.shape(|time| 0.4 * swell(seconds)(time) * judder(time)).with(seconds + 0.3, 1.0, &valve(dice))
}

pub fn station(lap: Lap, dice: &mut Rng) -> Layers {
    // Two generators, a little out of step.
    let generators = around(dice, |dice| {
        let hz = dice.about(58.0, 0.015);
        let harmonic = |order: f32| Mode { hz: order * hz, decay: 5.0, gain: order.powf(-0.6) };
        lap.air(dice).ring(&[1.0, 2.0, 3.0, 4.0, 6.0, 8.0, 12.0, 17.0].map(harmonic))
    });
    let flow = lap.drift(5.0, dice);
    let ducts = around(dice, |dice| {
        lap.air(dice).shape(|time| 0.7 + 0.3 * flow(time)).ring(&lump(16, [140.0, 2_200.0], 0.09, dice))
    });
    let machines = lap.mix(vec![
        (2.0, lap.scatter(3, dice, |dice| from(-0.5, 1.0, pump(dice)))),
        (-3.0, lap.scatter(4, dice, |dice| somewhere(servo(dice), dice))),
        (-6.0, lap.scatter(3, dice, |dice| somewhere(valve(dice), dice))),
        (-3.0, lap.scatter(3, dice, |dice| somewhere(clank(90.0, 2.5, dice), dice))),
        (-8.0, lap.scatter(7, dice, |dice| from(0.6, dice.about(1.0, 0.3), console(dice)))),
    ]);
    vec![(0.0, generators), (-2.0, ducts), (-5.0, within("hall", 1.0, machines))]
}

/// A piston runs up to speed and down again, with a knock and a puff at each stroke.
fn pump(dice: &mut Rng) -> Track {
    let (seconds, casing) = (dice.between(4.0, 7.0), lump(8, [110.0, 900.0], 0.2, dice));
    let knock = Track::contact(0.001).ring(&casing).normalised();
    let (mut strokes, mut at) = (Track::default(), 0.0);
    while at < seconds {
        let effort = gate(seconds, 1.5)(at);
        let puff = Track::noise(0.2, dice).through(bandpass_hz(1_400.0, 1.2)).shape(strike(0.04, 0.16));
        strokes.add(at, dice.about(effort, 0.15), &knock.clone().with(0.1, 0.6, &puff));
        at += dice.about(0.5 - 0.22 * effort, 0.03);
    }
    strokes
}

/// A geared motor moves something until it latches.
fn servo(dice: &mut Rng) -> Track {
    let (seconds, hz) = (dice.between(0.9, 2.0), dice.between(190.0, 340.0));
    let speed = gate(seconds, 0.3);
    let whine = Track::tone(seconds, poly_saw(), |time| hz * (0.4 + 0.6 * speed(time)));
    whine.through(bandpass_hz(1_100.0, 1.5)).shape(speed).with(seconds, 1.2, &clank(320.0, 0.25, dice))
}

fn valve(dice: &mut Rng) -> Track {
    let seconds = dice.between(0.9, 1.8);
    let hiss = Track::noise(seconds, dice).through(bandpass_hz(dice.about(3_800.0, 0.25), 1.2));
    hiss.shape(strike(0.03, seconds))
}

fn clank(hz: f32, decay: f32, dice: &mut Rng) -> Track {
    Track::contact(0.0008).ring(&lump(16, [hz, 12.0 * hz], decay, dice)).normalised()
}

fn console(dice: &mut Rng) -> Track {
    (0..dice.u8(1..6)).fold(Track::default(), |pips, pip| {
        let hz = [1_320.0, 1_760.0, 1_980.0, 2_640.0][dice.usize(..4)];
        pips.with(0.11 * f32::from(pip), 1.0, &Track::tone(0.07, sine(), |_| hz).shape(gate(0.07, 0.008)))
    })
}

/// An envelope that is level, but for an `edge` at each end.
fn gate(seconds: f32, edge: f32) -> impl Fn(f32) -> f32 + Copy {
    curve([(0.0, 0.0), (edge, 1.0), (seconds - edge, 1.0), (seconds, 0.0)])
}
