//! Spells, made of chimes, glass, wind, fire and sparks. Loader threads.

use std::f32::consts::TAU;

use fastrand::Rng;
use fundsp::prelude32::{bandpass, highpass_hz, poly_saw};

use super::air::{blast, crackle, echoes, swell, turbulence, wake, wander};
use super::bodies::{Body, CHIME, GOBLET, SHARD, debris, note, run, sparkle};
use super::{Group, Sound};
use crate::synth::{Track, bubble, curve, strike};

pub const GROUP: Group = Group {
    name: "magic",
    keys: "max_distance = 30",
    sounds: &[
        Sound {
            name: "buff",
            description: "A chord that lifts and brightens under climbing chimes.",
            tags: "spell fantasy enchant shimmer",
            seconds: 1.3,
            lufs: -18.0,
            recipe: buff,
        },
        Sound {
            name: "cast",
            description: "A gust that throws off glittering sparks.",
            tags: "spell fantasy sparkle whoosh",
            seconds: 1.0,
            lufs: -18.0,
            recipe: cast,
        },
        Sound {
            name: "fireball",
            description: "Gas catches, and a ball of flame tears away.",
            tags: "spell fantasy fire flame",
            seconds: 1.3,
            lufs: -18.0,
            recipe: fireball,
        },
        Sound {
            name: "heal",
            description: "Warm glass bells that climb slowly.",
            tags: "spell fantasy restore chime",
            seconds: 1.6,
            lufs: -18.0,
            recipe: heal,
        },
        Sound {
            name: "ice",
            description: "Frost cracks across a surface and sets into crystals.",
            tags: "spell fantasy freeze frost",
            seconds: 1.2,
            lufs: -19.0,
            recipe: ice,
        },
        Sound {
            name: "lightning",
            description: "An arc snaps, strikes again and leaves thunder.",
            tags: "spell fantasy electric thunder",
            seconds: 1.2,
            lufs: -20.0,
            recipe: lightning,
        },
        Sound {
            name: "teleport",
            description: "A vortex spins up, and the air closes with a pop.",
            tags: "spell fantasy warp portal",
            seconds: 1.1,
            lufs: -19.0,
            recipe: teleport,
        },
    ],
};

fn buff(take: usize, dice: &mut Rng) -> Track {
    let (hz, rise, steps) = [
        (220.0, 0.6, [0, 4, 7, 12, 16, 19]),
        (175.0, 0.75, [0, 7, 12, 14, 19, 24]),
        (294.0, 0.48, [0, 5, 7, 12, 17, 19]),
    ][take];
    let lift = curve([(0.0, 0.75), (rise, 1.0)]);
    let chord = run(hz, &[0, 7, 12], 0.0, |hz| Track::tone(1.0, poly_saw(), |time| hz * lift(time)));
    let chord = chord.sweep(bandpass(), 3.0, curve([(0.0, 300.0), (1.0, 4_000.0)])).shape(swell(rise, 1.0));
    let chimes = run(4.0 * hz, &steps, rise / 5.0, |hz| note(CHIME, hz, 0.5, dice));
    chord.normalised().with(0.05, 0.6, &chimes).haloed(0.35, 1.2)
}

fn cast(take: usize, dice: &mut Rng) -> Track {
    let (hz, throw, drift) = [
        (1_500.0, 0.18, [3_000.0, 6_500.0]),
        (1_000.0, 0.28, [6_000.0, 2_800.0]),
        (2_200.0, 0.11, [4_200.0, 8_000.0]),
    ][take];
    let gust = wake(0.6, hz, dice, swell(throw, 0.6));
    gust.with(0.7 * throw, 0.8, &sparkle(0.55, 28, drift, dice)).haloed(0.3, 1.0)
}

fn fireball(take: usize, dice: &mut Rng) -> Track {
    let (catch, bright, hz) = [(0.12, 2_600.0, 450.0), (0.24, 1_700.0, 300.0), (0.06, 3_800.0, 650.0)][take];
    let burn = swell(catch, 1.3);
    let flame = turbulence(1.3, dice, |time| 200.0 + bright * burn(time)).shape(|time| burn(time).powi(2));
    let embers = crackle(1.3, 1_800.0, dice, |time| 130.0 * burn(time)).shape(burn);
    flame.with(0.0, 0.5, &wake(0.9, hz, dice, swell(catch, 0.9))).with(0.0, 0.35, &embers).driven(2.0)
}

fn heal(take: usize, dice: &mut Rng) -> Track {
    let (hz, steps, step) = [
        (523.0, [0, 4, 7, 11, 14], 0.12),
        (440.0, [0, 7, 9, 12, 16], 0.15),
        (622.0, [0, 2, 7, 9, 12], 0.095),
    ][take];
    let bells =
        run(hz, &steps, step, |hz| note(GOBLET, hz, 1.1, dice).shape(curve([(0.0, 0.0), (0.02, 1.0)])));
    bells.with(0.0, 0.1, &wake(1.0, 6.0 * hz, dice, swell(0.5, 1.0))).haloed(0.4, 1.2)
}

fn ice(take: usize, dice: &mut Rng) -> Track {
    let (size, set, density) = [(1.0, 0.5, 500.0), (1.5, 0.68, 260.0), (0.75, 0.34, 900.0)][take];
    let growth = swell(set, set + 0.25);
    let cracks = crackle(set + 0.25, 2_200.0 / size, dice, |time| density * (0.1 + growth(time)));
    let sheet = Body { lowest: 1_400.0, highest: 11_000.0, modes: 24, decay: 0.3 }.sized(size);
    let ringing = sheet.forced(cracks.clone(), dice);
    let frost = cracks.with(0.0, 0.6, &ringing).shape(curve([(0.0, 0.3), (set, 1.0)]));
    frost.with(set, 0.9, &debris(Body { decay: 0.3, ..SHARD.sized(size) }, 0.4, 14, dice)).driven(2.0)
}

fn lightning(take: usize, dice: &mut Rng) -> Track {
    let (hz, strokes) =
        [(110.0, [0.0, 0.07, 0.2]), (75.0, [0.0, 0.16, 0.36]), (165.0, [0.0, 0.04, 0.11])][take];
    let (path, end) = (wander(35.0, dice), strokes[2] + 0.35);
    let arc =
        Track::tone(end, poly_saw(), |time| hz * (1.0 + 0.4 * path(time))).through(highpass_hz(1_200.0, 2.0));
    let mut bolt = arc
        .with(0.0, 1.0, &crackle(end, 2_000.0, dice, |_| 900.0))
        .shape(|time| swell(0.005, end)(time) * (0.7 + 0.5 * path(time)));
    for (at, gain) in strokes.into_iter().zip([1.5, 0.9, 1.1]) {
        bolt.add(at, gain, &blast(0.0004).with(0.0, 0.8, &echoes(0.16, 9_000.0, dice)));
    }
    bolt.with(0.03, 0.7, &turbulence(1.15, dice, |_| 500.0).shape(strike(0.08, 1.5))).driven(2.0)
}

fn teleport(take: usize, dice: &mut Rng) -> Track {
    let (hz, gone, spin, pop) =
        [(2_400.0, 0.55, 16.0, 420.0), (1_600.0, 0.7, 9.0, 300.0), (3_400.0, 0.4, 30.0, 560.0)][take];
    let wind_up = curve([(0.0, 0.2), (gone - 0.04, 1.0), (gone, 0.0)]);
    let speed = |time: f32| wind_up(time) * (0.8 + 0.2 * (TAU * spin * time * time).sin());
    let vortex = wake(gone, hz, dice, speed).with(0.0, 0.6, &wake(gone, 0.3 * hz, dice, speed));
    vortex
        .with(gone, 1.0, &bubble(pop, 2.0))
        .with(gone, 0.3, &sparkle(0.2, 9, [6_000.0, 3_500.0], dice))
        .haloed(0.3, 0.9)
}
