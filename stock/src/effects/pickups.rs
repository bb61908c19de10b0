//! Rewards. Loader threads.

use fastrand::Rng;
use fundsp::prelude32::{lowpass, poly_square};

use super::bodies::{Body, CHIME, DISC, GOBLET, LATCH, MARIMBA, note, run, scatter, sparkle};
use super::{Group, Sound};
use crate::synth::{Dice, Track, bubble, curve, strike};

pub const GROUP: Group = Group {
    name: "pickups",
    keys: "max_distance = 30\ncooldown = 0.05",
    sounds: &[
        Sound {
            name: "coin",
            description: "A coin clinks on another and rings.",
            tags: "collect reward money gold",
            seconds: 0.55,
            lufs: -20.0,
            recipe: coin,
        },
        Sound {
            name: "gem",
            description: "Crystal rings, with glints above it.",
            tags: "collect reward crystal jewel",
            seconds: 0.8,
            lufs: -19.0,
            recipe: gem,
        },
        Sound {
            name: "health",
            description: "A gulp of potion under mellow rising notes.",
            tags: "collect reward heal potion",
            seconds: 0.65,
            lufs: -19.0,
            recipe: health,
        },
        Sound {
            name: "item",
            description: "A cork-like pop and a glint.",
            tags: "collect reward inventory pop",
            seconds: 0.35,
            lufs: -22.0,
            recipe: item,
        },
        Sound {
            name: "key",
            description: "Keys jangle on their ring.",
            tags: "collect reward metal jingle",
            seconds: 0.6,
            lufs: -21.0,
            recipe: key,
        },
        Sound {
            name: "powerup",
            description: "A quick arpeggio that climbs two octaves.",
            tags: "collect reward arcade jingle",
            seconds: 0.85,
            lufs: -17.0,
            recipe: powerup,
        },
    ],
};

fn coin(take: usize, dice: &mut Rng) -> Track {
    let (hz, leap, step) = [(2_637.0, 5, 0.07), (2_217.0, 7, 0.09), (3_136.0, 4, 0.05)][take];
    run(hz, &[0, leap], step, |hz| {
        note(DISC, hz, 0.6, dice).with(0.0, 0.7, &LATCH.sized(0.5).struck(0.00005, dice))
    })
}

fn gem(take: usize, dice: &mut Rng) -> Track {
    let (hz, steps, step) =
        [(1_760.0, [0, 7, 16], 0.035), (2_093.0, [0, 9, 14], 0.055), (1_480.0, [12, 4, 19], 0.045)][take];
    run(hz, &steps, step, |hz| note(GOBLET, hz, 0.9, dice)).with(
        0.05,
        0.3,
        &sparkle(0.4, 10, [5_500.0, 8_500.0], dice),
    )
}

fn health(take: usize, dice: &mut Rng) -> Track {
    let (hz, steps, step) =
        [(392.0, [0, 4, 7], 0.08), (330.0, [0, 7, 12], 0.1), (466.0, [0, 5, 9], 0.065)][take];
    let notes =
        run(hz, &steps, step, |hz| note(MARIMBA, hz, 0.7, dice).shape(curve([(0.0, 0.0), (0.025, 1.0)])));
    notes.with(0.0, 0.5, &scatter(0.2, 5, dice, |late, dice| bubble(dice.about(hz, 0.2) * (1.0 + late), 0.8)))
}

fn item(take: usize, dice: &mut Rng) -> Track {
    let (pop, glint, after) = [(520.0, 3_500.0, 0.04), (380.0, 2_800.0, 0.06), (700.0, 4_400.0, 0.03)][take];
    bubble(pop, 1.6).with(after, 0.35, &run(glint, &[0, 7], after, |hz| note(CHIME, hz, 0.28, dice)))
}

fn key(take: usize, dice: &mut Rng) -> Track {
    let (size, clinks, shake) = [(1.0, 11, 0.14), (1.3, 7, 0.22), (0.82, 15, 0.1)][take];
    let key = Body { lowest: 3_200.0, highest: 13_000.0, modes: 8, decay: 0.25 }.sized(size);
    let mut jangle =
        || scatter(0.2, clinks, dice, |_, dice| key.sized(dice.about(1.0, 0.2)).struck(0.00005, dice));
    jangle().with(shake, 0.8, &jangle())
}

fn powerup(take: usize, dice: &mut Rng) -> Track {
    let (hz, steps, step) = [
        (392.0, [0, 4, 7, 12, 16, 19, 24], 0.06),
        (330.0, [0, 7, 5, 12, 17, 19, 24], 0.075),
        (494.0, [0, 2, 7, 12, 14, 19, 24], 0.045),
    ][take];
    run(hz, &steps, step, |hz| {
        let pluck = Track::tone(0.35, poly_square(), |_| hz)
            .sweep(lowpass(), 1.5, |time| hz * (1.5 + 8.0 * strike(0.001, 0.3)(time)));
        note(CHIME, hz, 0.6, dice).with(0.0, 0.6, &pluck.shape(strike(0.002, 0.35)))
    })
}
