//! Things that hit each other. Loader threads.

use fastrand::Rng;

use super::air::{blast, crackle, echoes, swell, wake};
use super::bodies::{Body, CRATE, FLESH, ROCK, SHARD, STEEL_PLATE, debris};
use super::{Group, Sound};
use crate::synth::{Track, strike};

pub const GROUP: Group = Group {
    name: "impacts",
    keys: "max_distance = 30",
    sounds: &[
        Sound {
            name: "glass",
            description: "A bottle bursts, and its pieces skitter away.",
            tags: "hit break shatter bottle",
            seconds: 1.2,
            lufs: -20.0,
            recipe: glass,
        },
        Sound {
            name: "metal",
            description: "A hammer blow on a steel plate, left to ring.",
            tags: "hit collision clang steel",
            seconds: 1.4,
            lufs: -21.0,
            recipe: metal,
        },
        Sound {
            name: "punch",
            description: "A fist lands: the slap of skin over a deep knock.",
            tags: "hit fight body melee",
            seconds: 0.3,
            lufs: -22.0,
            recipe: punch,
        },
        Sound {
            name: "stone",
            description: "A boulder drops on paving, rocks once and sheds grit.",
            tags: "hit collision rock",
            seconds: 0.6,
            lufs: -26.0,
            recipe: stone,
        },
        Sound {
            name: "thud",
            description: "A body drops, and its limbs follow.",
            tags: "hit fall body ground",
            seconds: 0.55,
            lufs: -22.0,
            recipe: thud,
        },
        Sound {
            name: "wood",
            description: "A hard knock on a hollow crate with a loose board.",
            tags: "hit collision crate knock",
            seconds: 0.3,
            lufs: -23.0,
            recipe: wood,
        },
    ],
};

fn glass(take: usize, dice: &mut Rng) -> Track {
    let (size, pieces, spread) = [(1.0, 70, 0.9), (0.8, 90, 0.7), (1.25, 55, 1.0)][take];
    let bottle = Body { lowest: 900.0, highest: 9_000.0, modes: 16, decay: 0.12 }.sized(size);
    let cracks = crackle(spread, 3_000.0, dice, |time| 3_000.0 * strike(0.001, spread)(time));
    let shards = debris(SHARD.sized(size), spread, pieces, dice);
    bottle
        .struck(0.0001, dice)
        .with(0.002, 0.8, &cracks.shape(strike(0.001, 5.0 * spread)))
        .with(0.015, 1.0, &shards)
        .driven(1.5)
}

fn metal(take: usize, dice: &mut Rng) -> Track {
    let (size, contact, bounce) = [(0.85, 0.00012, 0.09), (1.05, 0.00016, 0.14), (0.66, 0.0001, 0.06)][take];
    let blows = Track::contact(contact).with(bounce, 0.3, &Track::contact(1.5 * contact));
    let plate = Body { decay: STEEL_PLATE.decay, ..STEEL_PLATE.sized(size) }.forced(blows, dice);
    plate.with(0.0, 0.5, &ROCK.struck(0.0001, dice)).with(0.0, 0.4, &FLESH.struck(0.003, dice)).driven(1.5)
}

fn punch(take: usize, dice: &mut Rng) -> Track {
    let (size, slap, swing) = [(0.9, 1_100.0, 0.02), (1.1, 750.0, 0.03), (0.72, 1_500.0, 0.012)][take];
    let skin = crackle(0.1, slap, dice, |_| 4_000.0).shape(strike(0.001, 0.09));
    let blow =
        FLESH.sized(size).struck(0.002, dice).with(0.0, 0.9, &skin).with(0.0, 0.7, &blast(0.004 * size));
    blow.with(swing, 0.35, &FLESH.sized(0.5 * size).struck(0.001, dice)).driven(3.0)
}

fn stone(take: usize, dice: &mut Rng) -> Track {
    let (size, rock_back, chips) = [(1.2, 0.11, 16), (1.7, 0.17, 24), (0.9, 0.075, 10)][take];
    let ground = Body { decay: 0.14, ..FLESH.sized(0.7 * size) }.struck(0.002, dice);
    let blow = ROCK.sized(size).struck(0.0002, dice).with(0.0, 0.5, &ground).with(
        0.0,
        0.25,
        &echoes(0.4, 3_000.0, dice),
    );
    blow.with(rock_back, 0.45, &ROCK.sized(size).struck(0.0004, dice))
        .with(0.02, 0.3, &debris(ROCK.sized(0.5), 0.45, chips, dice))
        .driven(2.5)
}

fn thud(take: usize, dice: &mut Rng) -> Track {
    let (size, limbs) = [(1.2, [0.07, 0.16]), (1.45, [0.11, 0.24]), (1.0, [0.045, 0.2])][take];
    let mut fall =
        FLESH.sized(size).struck(0.004, dice).with(0.0, 0.12, &wake(0.3, 1_200.0, dice, swell(0.02, 0.3)));
    for (at, gain) in limbs.into_iter().zip([0.6, 0.35]) {
        fall.add(at, gain, &FLESH.sized(0.6 * size).struck(0.0015, dice));
    }
    fall.driven(2.0)
}

fn wood(take: usize, dice: &mut Rng) -> Track {
    let (size, contact, rattle) = [(1.0, 0.0006, 0.028), (1.3, 0.0008, 0.045), (0.78, 0.0005, 0.018)][take];
    let board = CRATE.sized(0.5 * size).struck(0.0003, dice);
    CRATE.sized(size).struck(contact, dice).with(rattle, 0.2, &board).driven(2.0)
}
