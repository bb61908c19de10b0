//! What a vehicle does for as long as it runs: loops that follow `self.speed`, `throttle` and `slip`.
//! Loader threads.

use std::f32::consts::FRAC_PI_2;

use fastrand::Rng;
use fundsp::prelude32::{bandpass_hz, highpass_hz, lowpass_hz, sine};

use super::air::{blast, crackle, turbulence, wander};
use super::bodies::Body;
use super::heading;
use super::motor::{DIESEL, FOUR, Motor, squeal};
use crate::shelf::Shelf;
use crate::synth::{Dice, Track, curve, frames, master, strike};

/// Every shaft turns a whole number of times in this many seconds.
const LAP: f32 = 2.4;
/// A lap, and as much again as a sound with no beat needs to fade into its own start.
const OVERLAPPED: f32 = LAP + 0.2;

struct Loop {
    id: &'static str,
    description: &'static str,
    tags: &'static str,
    /// The bank's keys for its range and its signals.
    keys: &'static str,
    lufs: f32,
    /// A lap, and whatever rings on into the next.
    recipe: fn(&mut Rng) -> Track,
}

const ROAD_ENGINE: &str = r#"modulate = [
  { signal = "self.speed", pitch = [[0, 0.7], [30, 1.7], [60, 2.2]] },
  { signal = "throttle", cents = [[0, 0], [1, 300]], smooth = 0.25 },
  { signal = "throttle", gain = [[0, 0.5], [1, 1]] },
  { signal = "throttle", cutoff = [[0, 1500], [1, 12000]] },
]"#;

const AERO_ENGINE: &str = r#"distance = { near = 8, far = 600 }
modulate = [
  { signal = "self.speed", cents = [[0, 0], [120, 250]], smooth = 0.5 },
  { signal = "throttle", pitch = [[0, 0.55], [1, 1.1]], smooth = 0.8 },
  { signal = "throttle", gain = [[0, 0.4], [1, 1]], smooth = 0.5 },
]"#;

const LOOPS: &[Loop] = &[
    Loop {
        id: "vehicle.engine.car",
        description: "A four-cylinder petrol engine that follows self.speed and throttle.",
        tags: "car motor loop",
        keys: ROAD_ENGINE,
        lufs: -19.0,
        recipe: |dice| FOUR.run(LAP, dice, |_| 1_800.0, |_| 1.0),
    },
    Loop {
        id: "vehicle.engine.diesel",
        description: "A knocking six-cylinder diesel that follows self.speed and throttle.",
        tags: "truck lorry bus motor loop",
        keys: ROAD_ENGINE,
        lufs: -19.0,
        recipe: |dice| DIESEL.run(LAP, dice, |_| 1_000.0, |_| 1.0),
    },
    Loop {
        id: "vehicle.engine.aircraft",
        description: "Twelve cylinders and a propeller that follow throttle and self.speed.",
        tags: "plane propeller motor loop",
        keys: AERO_ENGINE,
        lufs: -17.0,
        recipe: aircraft,
    },
    Loop {
        id: "vehicle.engine.helicopter",
        description: "A slapping rotor and its turbine that follow throttle and self.speed.",
        tags: "aircraft rotor motor loop",
        keys: AERO_ENGINE,
        lufs: -21.0,
        recipe: helicopter,
    },
    Loop {
        id: "vehicle.tyre.roll",
        description: "Tyres on asphalt, which grow louder and brighter with self.speed.",
        tags: "car tire wheel road loop",
        keys: r#"modulate = [
  { signal = "self.speed", gain = [[0, 0], [8, 0.35], [30, 1]] },
  { signal = "self.speed", pitch = [[0, 0.6], [40, 1.4]] },
]"#,
        lufs: -22.0,
        recipe: roll,
    },
    Loop {
        id: "vehicle.tyre.scrub",
        description: "Rubber dragged sideways, which squeals as slip goes from 0 to 1.",
        tags: "car tire wheel drift loop",
        keys: r#"when = { slip = { exists = true } }
fade = 0.05
modulate = [
  { signal = "slip", gain = [[0.1, 0], [0.4, 0.4], [1, 1]], smooth = 0.05 },
  { signal = "slip", cutoff = [[0.1, 900], [0.7, 14000]], smooth = 0.05 },
  { signal = "self.speed", pitch = [[0, 0.75], [30, 1.1]] },
]"#,
        lufs: -18.0,
        recipe: scrub,
    },
];

pub fn stock(shelf: &mut Shelf) {
    for Loop { id, description, tags, keys, lufs, recipe } in LOOPS {
        let path = format!("effects/{}.wav", id.replacen('.', "/", 1).replace('.', "_"));
        shelf.file(&path, |dice| master(&[recipe(dice).padded(0.2).centred().wrapped(frames(LAP))], *lufs));
        let heading = heading(id, description, tags);
        shelf
            .write(&format!("{heading}\nfile = {path:?}\nloop = true\nattack = 0.05\nrelease = 0.2\n{keys}"));
    }
}

/// Fades the ends of a sound that lasts [`OVERLAPPED`], so that they cross at equal power.
fn overlapped(sound: Track) -> Track {
    let fade = curve([(0.0, 0.0), (OVERLAPPED - LAP, FRAC_PI_2), (LAP, FRAC_PI_2), (OVERLAPPED, 0.0)]);
    sound.shape(|time| fade(time).sin())
}

/// Blades that pass `count` times in a lap, each with a pressure pulse of `push` seconds and a swish behind it.
fn blades(count: u16, push: f32, swish: f32, dice: &mut Rng) -> Track {
    let (gap, pulse, mut blades) = (LAP / f32::from(count), blast(push), Track::default());
    for blade in 0..count {
        let wake = Track::noise(gap, dice).shape(strike(0.1 * gap, 2.0 * gap));
        blades.add(
            gap * f32::from(blade),
            dice.about(1.0, 0.1),
            &wake.map(|air| air * swish).with(0.0, 1.0, &pulse),
        );
    }
    blades.padded(0.02).through(lowpass_hz(1_800.0, 0.6)).normalised()
}

fn aircraft(dice: &mut Rng) -> Track {
    let cylinders = &[1.0, 0.6, 0.9, 0.7, 1.0, 0.55, 0.85, 0.7, 0.95, 0.6, 0.9, 0.75];
    let engine =
        Motor { cylinders, pipe: 0.5, muffle: 2_800.0, clatter: 0.15 }.run(LAP, dice, |_| 2_400.0, |_| 1.0);
    // Four blades, geared to half the crank's speed.
    engine.with(0.0, 0.9, &blades(192, 0.0018, 0.25, dice))
}

fn helicopter(dice: &mut Rng) -> Track {
    let turbine =
        crackle(OVERLAPPED, 1_500.0, dice, |_| 9_000.0).through(bandpass_hz(4_300.0, 25.0)).normalised();
    let turbine = turbine.with(0.0, 3.0, &turbulence(OVERLAPPED, dice, |_| 3_000.0));
    blades(54, 0.003, 0.7, dice).with(0.0, 0.22, &blades(247, 0.0012, 0.2, dice)).with(
        0.0,
        0.1,
        &overlapped(turbine),
    )
}

fn roll(dice: &mut Rng) -> Track {
    // Tread blocks of uneven lengths slap the road and pump air from their grooves, which ring near 1 kHz.
    let mut tread = Track::default();
    let lengths: [f32; 60] = std::array::from_fn(|_| dice.about(0.002, 0.3));
    let mut time = 0.0;
    for length in lengths.iter().cycle() {
        if time > OVERLAPPED {
            break;
        }
        tread.add(time, dice.between(0.2, 1.0), &Track::contact(0.0004));
        time += length;
    }
    let grooves = Body { lowest: 600.0, highest: 2_200.0, modes: 8, decay: 0.012 }.forced(tread, dice);
    let cavity = Track::tone(OVERLAPPED, sine(), |_| 215.0).shape(wander(30.0, dice));
    let grit = crackle(OVERLAPPED, 2_000.0, dice, |_| 250.0);
    let carcass = turbulence(OVERLAPPED, dice, |_| 700.0).through(highpass_hz(50.0, 0.7));
    overlapped(grooves.with(0.0, 0.8, &carcass).with(0.0, 0.07, &cavity).with(0.0, 0.2, &grit))
}

fn scrub(dice: &mut Rng) -> Track {
    let judder = turbulence(OVERLAPPED, dice, |_| 1_200.0);
    overlapped(squeal(OVERLAPPED, dice, |_| 1_400.0).with(0.0, 0.3, &judder))
}
