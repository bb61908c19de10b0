//! Animals and monsters. Loader threads.

use std::f32::consts::TAU;

use fastrand::Rng;
use fundsp::prelude32::{bandpass, poly_saw, sine};

use super::air::{crackle, swell, wander};
use super::bodies::{PLASTIC, scatter};
use super::throat::{AH, EE, EH, OH, OO, Throat, UH};
use super::{Group, Sound};
use crate::synth::{Dice, Track, bubble, curve};

pub const GROUP: Group = Group {
    name: "creatures",
    keys: "max_distance = 30",
    sounds: &[
        Sound {
            name: "bird",
            description: "One short phrase from a songbird.",
            tags: "animal chirp tweet forest",
            seconds: 0.5,
            lufs: -19.0,
            recipe: bird,
        },
        Sound {
            name: "critter",
            description: "Something small and furry squeaks.",
            tags: "animal squeak mouse cute",
            seconds: 0.4,
            lufs: -19.0,
            recipe: critter,
        },
        Sound {
            name: "growl",
            description: "A warning from deep in a large chest.",
            tags: "monster animal enemy snarl",
            seconds: 1.5,
            lufs: -18.0,
            recipe: growl,
        },
        Sound {
            name: "insect",
            description: "Big wings drone about, and mandibles click.",
            tags: "monster bug buzz wings",
            seconds: 1.2,
            lufs: -20.0,
            recipe: insect,
        },
        Sound {
            name: "roar",
            description: "A great beast opens its jaws and bellows.",
            tags: "monster enemy boss dragon",
            seconds: 1.9,
            lufs: -15.0,
            recipe: roar,
        },
        Sound {
            name: "slime",
            description: "A wet lump squelches and bubbles.",
            tags: "monster enemy squelch goo",
            seconds: 0.6,
            lufs: -20.0,
            recipe: slime,
        },
        Sound {
            name: "wolf",
            description: "A long howl that rises, holds and falls away.",
            tags: "animal howl night",
            seconds: 2.5,
            lufs: -17.0,
            recipe: wolf,
        },
        Sound {
            name: "zombie",
            description: "A slack, rasping moan.",
            tags: "monster enemy undead groan",
            seconds: 1.7,
            lufs: -18.0,
            recipe: zombie,
        },
    ],
};

fn bird(take: usize, dice: &mut Rng) -> Track {
    let (pitches, trill, length, syllables) = [
        ([2_800.0, 5_200.0, 3_600.0], 0.0, 0.11, 3),
        ([4_600.0, 3_900.0, 2_600.0], 65.0, 0.19, 2),
        ([6_200.0, 3_400.0, 4_300.0], 0.0, 0.055, 6u8),
    ][take];
    let mut phrase = Track::default();
    for syllable in 0..syllables {
        let contour = curve([(0.0, pitches[0]), (0.45 * length, pitches[1]), (length, pitches[2])]);
        let tension = dice.about(1.0, 0.06);
        let syrinx = Track::tone(length, sine(), |time| {
            tension * contour(time) * (1.0 + 0.09 * (TAU * trill * time).sin())
        });
        // The membranes meet on one side of their swing, which adds a faint octave.
        let voice = syrinx
            .map(|swing| swing + 0.08 * (2.0 * swing * swing - 1.0))
            .shape(swell(0.35 * length, length));
        phrase.add(1.3 * length * f32::from(syllable), dice.between(0.6, 1.0), &voice);
    }
    phrase
}

fn critter(take: usize, dice: &mut Rng) -> Track {
    let (hz, length, bend, vowels) =
        [(1_300.0, 0.15, 1.5, [OO, EH]), (950.0, 0.2, 1.8, [EE, AH]), (1_800.0, 0.1, 1.25, [EE, EH])][take];
    let throat = Throat { length: 0.25, roughness: 0.06, breath: 0.15, vowels };
    let mut squeak = |hz: f32, length: f32| {
        let pitch = curve([(0.0, hz), (0.6 * length, bend * hz), (length, 1.1 * hz)]);
        throat.call(length, dice, pitch, swell(0.4 * length, length))
    };
    squeak(hz, length).with(length + 0.03, 0.7, &squeak(1.15 * hz, 0.7 * length))
}

fn growl(take: usize, dice: &mut Rng) -> Track {
    let (hz, length, flutter, peak) =
        [(62.0, 1.9, 19.0, 0.5), (45.0, 2.4, 14.0, 0.9), (84.0, 1.55, 26.0, 0.3)][take];
    let throat = Throat { length, roughness: 0.8, breath: 0.7, vowels: [OO, UH] };
    let (effort, palate) =
        (curve([(0.0, 0.0), (0.12, 0.6), (peak, 1.0), (1.2, 0.7), (1.45, 0.0)]), wander(2.0 * flutter, dice));
    throat
        .call(1.45, dice, |time| hz * (0.8 + 0.3 * effort(time)), effort)
        .shape(|time| 1.0 + 0.6 * palate(time))
        .driven(2.0)
}

fn insect(take: usize, dice: &mut Rng) -> Track {
    let (hz, size, clicks) =
        [(135.0, 0.6, [0.15, 0.8]), (95.0, 0.9, [0.45, 0.95]), (205.0, 0.45, [0.05, 0.55])][take];
    let (flight, turn) = (wander(5.0, dice), wander(8.0, dice));
    let mut wings = Track::default();
    for pair in [1.0, 1.015] {
        wings.add(
            0.0,
            1.0 / pair,
            &Track::tone(1.15, poly_saw(), |time| pair * hz * (1.0 + 0.09 * flight(time))),
        );
    }
    let wings = wings.sweep(bandpass(), 1.3, |time| hz * (9.0 + 4.0 * turn(time))).normalised();
    let mut insect = wings.shape(|time| {
        curve([(0.0, 0.0), (0.1, 1.0), (0.9, 1.0), (1.15, 0.0)])(time) * (1.0 + 0.35 * flight(time))
    });
    for burst in clicks {
        for click in 0..5u8 {
            insect.add(
                burst + 0.045 * size * f32::from(click),
                0.9,
                &PLASTIC.sized(size).struck(0.0001, dice),
            );
        }
    }
    insect
}

fn roar(take: usize, dice: &mut Rng) -> Track {
    let (hz, length, peak, vowels) =
        [(150.0, 1.5, 0.45, [OH, AH]), (105.0, 1.9, 0.8, [OO, AH]), (215.0, 1.25, 0.25, [UH, EH])][take];
    let effort = curve([(0.0, 0.0), (0.1, 0.5), (peak, 1.0), (1.25, 0.8), (1.85, 0.0)]);
    // The false folds flap at a rate of their own, under the true ones.
    let mut folds = |hz: f32, length: f32| {
        Throat { length, roughness: 0.9, breath: 1.3, vowels }.call(
            1.85,
            dice,
            |time| hz * (0.5 + 0.5 * effort(time)),
            effort,
        )
    };
    folds(hz, length).with(0.0, 0.7, &folds(0.37 * hz, 1.6 * length)).driven(3.5)
}

fn slime(take: usize, dice: &mut Rng) -> Track {
    let (hz, squeeze, bubbles, [from, to]) = [
        (190.0, 0.16, 22, [600.0, 2_400.0]),
        (130.0, 0.26, 14, [2_000.0, 500.0]),
        (270.0, 0.09, 32, [900.0, 3_200.0]),
    ][take];
    let film =
        crackle(0.45, 700.0, dice, |_| 1_100.0).sweep(bandpass(), 4.0, curve([(0.0, from), (0.35, to)]));
    let froth = scatter(0.4, bubbles, dice, |_, dice| bubble(dice.among_octaves(2.0 * hz, 9.0 * hz), 0.9));
    film.shape(swell(squeeze, 0.45))
        .normalised()
        .with(0.03, 0.6, &froth)
        .with(squeeze, 0.8, &bubble(hz, 3.5))
        .driven(1.5)
}

fn wolf(take: usize, dice: &mut Rng) -> Track {
    let (hz, rise, crack, drop) =
        [(440.0, 0.35, 1.5, 0.84), (350.0, 0.6, 1.8, 0.9), (540.0, 0.25, 1.1, 0.76)][take];
    let pitch = curve([
        (0.0, 0.6),
        (0.5 * rise, 0.9),
        (rise, 1.0),
        (crack, 0.97),
        (crack + 0.07, drop),
        (2.1, 0.95 * drop),
        (2.4, 0.6),
    ]);
    let effort = curve([(0.0, 0.0), (rise, 1.0), (crack, 0.85), (2.1, 0.5), (2.4, 0.0)]);
    Throat { length: 1.0, roughness: 0.03, breath: 0.05, vowels: [OO, OH] }.call(
        2.4,
        dice,
        |time| hz * pitch(time),
        effort,
    )
}

fn zombie(take: usize, dice: &mut Rng) -> Track {
    let (hz, peak, sag, vowels) =
        [(105.0, 0.45, 0.6, [OO, UH]), (82.0, 1.0, 0.75, [OH, AH]), (135.0, 0.25, 0.45, [UH, EH])][take];
    let (breath, heave) =
        (curve([(0.0, 0.0), (0.1, 0.5), (peak, 1.0), (1.3, 0.6), (1.65, 0.0)]), wander(5.0, dice));
    let pitch = curve([(0.0, 0.7 * hz), (peak, hz), (1.65, sag * hz)]);
    let throat = Throat { length: 1.12, roughness: 0.45, breath: 0.5, vowels };
    let moan = throat.call(1.65, dice, pitch, |time| breath(time) * (0.85 + 0.25 * heave(time)));
    let gurgle = scatter(1.1, 30, dice, |_, dice| bubble(dice.among_octaves(300.0, 1_100.0), 0.5));
    moan.with(0.3, 0.15, &gurgle).driven(1.5)
}
