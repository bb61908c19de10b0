//! What a vehicle does once. Loader threads.

use fastrand::Rng;
use fundsp::prelude32::{bandpass_hz, lowpass, poly_saw, sine};

use super::air::{blast, crackle, echoes, swell, turbulence, wake};
use super::bodies::{Body, FLESH, LATCH, run};
use super::motor::{DIESEL, FOUR, V8, squeal};
use super::{Group, Sound};
use crate::synth::{Track, curve, strike};

pub const GROUP: Group = Group {
    name: "vehicles",
    keys: "max_distance = 30",
    sounds: &[
        Sound {
            name: "boost",
            description: "A turbine winds up behind a jet of flame.",
            tags: "car racing turbo nitro jet",
            seconds: 1.5,
            lufs: -17.0,
            recipe: boost,
        },
        Sound {
            name: "door",
            description: "A car door swings home and latches.",
            tags: "car slam shut",
            seconds: 0.45,
            lufs: -22.0,
            recipe: door,
        },
        Sound {
            name: "engine_start",
            description: "The starter cranks, the engine catches, revs and settles.",
            tags: "car ignition motor rev",
            seconds: 2.6,
            lufs: -19.0,
            recipe: engine_start,
        },
        Sound {
            name: "horn",
            description: "A pair of horns, a third apart.",
            tags: "car traffic honk",
            seconds: 0.7,
            lufs: -16.0,
            recipe: horn,
        },
        Sound {
            name: "hover_pass",
            description: "A humming craft rushes past and drops in pitch.",
            tags: "scifi racing flyby doppler",
            seconds: 2.0,
            lufs: -21.0,
            recipe: hover_pass,
        },
        Sound {
            name: "skid",
            description: "Locked tyres squeal down the road.",
            tags: "car racing tyre tire brake",
            seconds: 1.3,
            lufs: -17.0,
            recipe: skid,
        },
    ],
};

fn boost(take: usize, dice: &mut Rng) -> Track {
    let (whine, full, roar) =
        [(4_200.0, 0.7, 4_000.0), (3_000.0, 0.95, 2_400.0), (5_800.0, 0.45, 6_000.0)][take];
    let (spool, thrust) = (|time: f32| 1.0 - 0.8 * (-2.0 * time / full).exp(), swell(full, 1.5));
    let blades = Track::tone(1.5, sine(), |time| whine * spool(time));
    let jet =
        turbulence(1.5, dice, |time| roar * spool(time)).with(0.0, 0.7, &wake(1.5, 0.4 * roar, dice, spool));
    let ignition = turbulence(0.4, dice, |_| 900.0).shape(strike(0.015, 0.45));
    jet.with(0.0, 0.07, &blades).shape(thrust).with(0.0, 0.7, &ignition).driven(1.5)
}

fn door(take: usize, dice: &mut Rng) -> Track {
    let (size, latch) = [(1.0, 0.022), (1.25, 0.036), (0.8, 0.014)][take];
    let panel =
        Body { lowest: 110.0, highest: 3_000.0, modes: 40, decay: 0.28 }.sized(size).struck(0.0012, dice);
    let slam =
        panel.with(0.0, 0.7, &FLESH.sized(1.3 * size).struck(0.006, dice)).with(0.0, 0.3, &blast(0.006));
    let slam = slam.with(0.006, 0.7, &LATCH.sized(1.5).struck(0.0001, dice)).with(
        0.0,
        0.2,
        &echoes(0.35, 4_000.0, dice),
    );
    LATCH.sized(size).struck(0.0001, dice).map(|sample| 0.5 * sample).with(latch, 1.0, &slam).driven(2.0)
}

fn engine_start(take: usize, dice: &mut Rng) -> Track {
    let (motor, catch, rev, crank) =
        [(FOUR, 0.6, 3_800.0, 280.0), (V8, 0.8, 3_000.0, 170.0), (DIESEL, 0.45, 2_200.0, 220.0)][take];
    let rpm = curve([
        (catch, crank),
        (catch + 0.2, 1_300.0),
        (catch + 0.4, 1_200.0),
        (catch + 0.8, rev),
        (catch + 1.5, 850.0),
    ]);
    let load = curve([
        (catch - 0.05, 0.25),
        (catch, 0.9),
        (catch + 0.35, 0.5),
        (catch + 0.75, 1.0),
        (catch + 1.0, 0.5),
        (2.6, 0.35),
    ]);
    // The starter labours against each cylinder's compression.
    let labour =
        |time: f32| (std::f32::consts::TAU * time * crank * motor.cylinders.len() as f32 / 120.0).sin();
    let gears = Track::tone(catch + 0.1, poly_saw(), |time| 1.3 * crank * (1.0 + 0.16 * labour(time)));
    let starter = gears
        .with(0.0, 1.0, &crackle(catch + 0.1, 900.0, dice, |_| 2_000.0))
        .through(bandpass_hz(1_400.0, 1.0));
    let engaged = curve([(0.0, 0.0), (0.04, 1.0), (catch, 1.0), (catch + 0.1, 0.0)]);
    let starter = starter.shape(|time| engaged(time) * (1.0 - 0.5 * labour(time))).normalised();
    motor
        .run(2.6, dice, rpm, load)
        .with(0.0, 0.3, &starter)
        .with(0.0, 0.3, &LATCH.sized(2.0).struck(0.0002, dice))
        .driven(1.5)
}

fn horn(take: usize, dice: &mut Rng) -> Track {
    let (hz, third, held) = [(410.0, 4, 0.5), (345.0, 3, 0.6), (470.0, 3, 0.42)][take];
    let current = curve([(0.0, 0.0), (0.015, 1.0), (held, 0.95), (held + 0.05, 0.0)]);
    // A diaphragm that slams into its magnet each cycle, and the flare in front of it.
    let horns = run(hz, &[0, third], 0.008, |hz| {
        let diaphragm =
            Track::tone(held + 0.05, poly_saw(), |time| hz * (0.94 + 0.06 * current(time))).shape(current);
        let flare =
            Body { lowest: hz, highest: 9.0 * hz, modes: 8, decay: 0.012 }.forced(diaphragm.clone(), dice);
        flare.with(0.0, 1.5, &diaphragm.through(bandpass_hz(6.0 * hz, 3.0)).normalised())
    });
    horns.driven(2.0)
}

fn hover_pass(take: usize, dice: &mut Rng) -> Track {
    let (hz, speed, gap, nearest) =
        [(130.0, 45.0, 7.0, 0.9), (88.0, 32.0, 6.0, 1.1), (190.0, 65.0, 9.0, 0.7)][take];
    let along = |time: f32| speed * (time - nearest);
    let closeness = |time: f32| gap / along(time).hypot(gap);
    let doppler = |time: f32| 343.0 / (343.0 + speed * along(time) * closeness(time) / gap);
    let mut hum = Track::default();
    for (ratio, gain) in [(1.0, 1.0), (1.06, 0.7), (3.02, 0.4)] {
        hum.add(0.0, gain, &Track::tone(2.0, poly_saw(), |time| ratio * hz * doppler(time)));
    }
    let hum =
        hum.sweep(lowpass(), 2.5, |time| 300.0 + 2_500.0 * closeness(time)).normalised().shape(closeness);
    hum.with(0.0, 0.9, &wake(2.0, 28.0 * speed, dice, closeness)).shape(curve([(0.0, 0.0), (0.3, 1.0)]))
}

fn skid(take: usize, dice: &mut Rng) -> Track {
    let (hz, sag, end) = [(1_450.0, 0.8, 1.15), (1_200.0, 0.9, 1.28), (1_750.0, 0.7, 0.95)][take];
    let slide = curve([(0.0, 0.0), (0.09, 1.0), (0.75 * end, 0.8), (end, 0.0)]);
    let squeal = squeal(end, dice, curve([(0.0, 0.9 * hz), (0.12, hz), (end, sag * hz)]));
    squeal.with(0.0, 0.2, &turbulence(end, dice, |_| 900.0)).shape(slide)
}
