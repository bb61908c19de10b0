//! Blades, bows and guns. Loader threads.

use std::f32::consts::TAU;

use fastrand::Rng;
use fundsp::prelude32::{lowpass_hz, sine};

use super::air::{blast, crackle, echoes, swell, turbulence, wake};
use super::bodies::{BLADE, Body, CRATE, LATCH, PLASTIC, ROCK, debris};
use super::{Group, Sound};
use crate::synth::{Mode, Track, strike};

pub const GROUP: Group = Group {
    name: "weapons",
    keys: "max_distance = 30",
    sounds: &[
        Sound {
            name: "arrow_hit",
            description: "An arrow bites into a board, and its shaft quivers.",
            tags: "combat archery bow hit",
            seconds: 0.5,
            lufs: -24.0,
            recipe: arrow_hit,
        },
        Sound {
            name: "bow_shot",
            description: "A string is loosed, and the arrow hisses off.",
            tags: "combat archery bow",
            seconds: 0.5,
            lufs: -21.0,
            recipe: bow_shot,
        },
        Sound {
            name: "explosion",
            description: "A shock, a rolling fireball and falling rubble.",
            tags: "combat bomb grenade boom",
            seconds: 2.0,
            lufs: -19.0,
            recipe: explosion,
        },
        Sound {
            name: "laser",
            description: "A blaster bolt: the falling cry of a struck wire.",
            tags: "combat scifi gun blaster",
            seconds: 0.55,
            lufs: -17.0,
            recipe: laser,
        },
        Sound {
            name: "pistol",
            description: "One shot from a handgun, with its slide and its echo.",
            tags: "combat gun shot firearm",
            seconds: 0.7,
            lufs: -21.0,
            recipe: pistol,
        },
        Sound {
            name: "reload",
            description: "A magazine out, another in, and the slide racked.",
            tags: "combat gun magazine firearm",
            seconds: 1.0,
            lufs: -24.0,
            recipe: reload,
        },
        Sound {
            name: "sword_clash",
            description: "Blade meets blade, slides and rings.",
            tags: "combat melee steel parry",
            seconds: 1.1,
            lufs: -18.0,
            recipe: sword_clash,
        },
        Sound {
            name: "sword_swing",
            description: "A blade cuts the air.",
            tags: "combat melee whoosh miss",
            seconds: 0.4,
            lufs: -21.0,
            recipe: sword_swing,
        },
    ],
};

fn arrow_hit(take: usize, dice: &mut Rng) -> Track {
    let (size, quiver) = [(0.7, 38.0), (0.9, 29.0), (0.55, 49.0)][take];
    // The shaft knocks in its hole at each swing.
    let mut knocks = Track::default();
    for swing in 0..20u8 {
        knocks.add(f32::from(swing) / quiver, 1.0, &Track::contact(0.0009));
    }
    let shaft =
        Body { modes: 16, decay: 0.05, ..CRATE.sized(size) }.forced(knocks.shape(strike(0.02, 0.7)), dice);
    CRATE.sized(size).struck(0.0003, dice).with(0.0, 0.4, &shaft).driven(2.0)
}

fn bow_shot(take: usize, dice: &mut Rng) -> Track {
    let (hz, hiss, flight) = [(118.0, 2_600.0, 0.36), (92.0, 2_000.0, 0.44), (151.0, 3_300.0, 0.28)][take];
    // Drawn near its middle, a string has weak even harmonics.
    let harmonic = |number: u8| {
        let number = f32::from(number);
        Mode { hz: hz * number, decay: 0.4 / number.sqrt(), gain: (0.23 * TAU * number).sin() / number }
    };
    let string = Track::contact(0.0005).ring(&(1..=16).map(harmonic).collect::<Vec<_>>()).normalised();
    let limbs = CRATE.sized(0.6).struck(0.0007, dice);
    string
        .with(0.008, 0.9, &limbs)
        .with(0.01, 0.6, &wake(flight, hiss, dice, swell(0.04, flight)))
        .driven(1.5)
}

fn explosion(take: usize, dice: &mut Rng) -> Track {
    let (push, roll, bright, second) =
        [(0.012, 2.4, 5_000.0, 0.09), (0.02, 3.0, 3_000.0, 0.21), (0.007, 2.0, 8_000.0, 0.05)][take];
    let fireball =
        turbulence(2.0, dice, |time| 200.0 + bright * strike(0.0001, 2.5)(time)).shape(strike(0.01, roll));
    let boom =
        fireball.with(0.0, 0.7, &blast(push)).with(second, 0.4, &blast(1.5 * push)).centred().driven(4.0);
    boom.with(0.0, 0.4, &echoes(0.6, bright, dice)).with(0.35, 0.14, &debris(ROCK, 1.4, 45, dice))
}

fn laser(take: usize, dice: &mut Rng) -> Track {
    let (top, fall, round_trip) =
        [(6_000.0, 0.075, 0.06), (4_200.0, 0.11, 0.09), (8_000.0, 0.05, 0.04)][take];
    // In a stiff wire the highs travel fastest, so a tap arrives as a chirp that falls with the square of time.
    let mut bolt = crackle(0.05, 2_000.0, dice, |_| 3_000.0).shape(strike(0.001, 0.05));
    for (trips, gain, stiffness) in
        [(0.0, 1.0, 1.0), (0.0, 0.6, 0.51), (0.0, 0.5, 0.24), (1.0, 0.3, 0.8), (2.0, 0.15, 0.7)]
    {
        let chirp = Track::tone(0.5, sine(), |time| 70.0 + stiffness * top / (1.0 + time / fall).powi(2));
        bolt.add(trips * round_trip, gain, &chirp.shape(strike(0.003, 0.6)));
    }
    bolt.driven(2.0)
}

fn pistol(take: usize, dice: &mut Rng) -> Track {
    let (push, bright, cycle, wall) =
        [(0.0009, 6_000.0, 0.05, 0.11), (0.0016, 4_000.0, 0.065, 0.17), (0.0005, 8_500.0, 0.04, 0.075)][take];
    let gas = turbulence(0.2, dice, |_| bright).shape(strike(0.0005, 0.18));
    let muzzle = blast(push).with(0.0, 0.9, &gas).with(0.0, 0.7, &echoes(0.12, bright, dice)).driven(5.0);
    let slap = muzzle.clone().through(lowpass_hz(1_500.0, 0.6));
    muzzle.with(cycle, 0.25, &LATCH.struck(0.0001, dice)).with(wall, 0.12, &slap).with(
        0.01,
        0.25,
        &echoes(0.9, 0.6 * bright, dice),
    )
}

fn reload(take: usize, dice: &mut Rng) -> Track {
    let (size, [seat, pull, release]) =
        [(1.0, [0.4, 0.62, 0.8]), (1.25, [0.46, 0.7, 0.86]), (0.85, [0.31, 0.52, 0.66])][take];
    let steel = LATCH.sized(size);
    let mut reload = Track::default();
    for (at, gain) in
        [(0.0, 0.5), (seat, 0.9), (seat + 0.018, 0.6), (pull, 0.6), (release, 1.0), (release + 0.011, 0.7)]
    {
        reload.add(
            at,
            gain,
            &steel.struck(0.00006, dice).with(0.0, 0.4, &PLASTIC.sized(2.0 * size).struck(0.0004, dice)),
        );
    }
    for (at, slide) in [(0.02, 0.13), (seat - 0.1, 0.1), (pull - 0.07, 0.07), (release - 0.04, 0.04)] {
        reload.add(at, 0.25, &steel.scraped(slide, dice, swell(0.7 * slide, slide)));
    }
    reload.driven(1.5)
}

fn sword_clash(take: usize, dice: &mut Rng) -> Track {
    let (ours, theirs, slide) = [(1.0, 1.2, 0.18), (1.35, 0.95, 0.3), (0.8, 0.9, 0.1)][take];
    let edges = Track::contact(0.00008).with(
        0.0,
        0.05,
        &crackle(slide, 2_500.0, dice, |_| 2_500.0).shape(swell(0.02, slide)),
    );
    let blades = BLADE.sized(ours).forced(edges.clone(), dice).with(
        0.0,
        0.8,
        &BLADE.sized(theirs).forced(edges, dice),
    );
    blades.with(0.0, 1.2, &LATCH.sized(1.8).struck(0.0001, dice)).driven(1.5)
}

fn sword_swing(take: usize, dice: &mut Rng) -> Track {
    let (tip, fastest, end) = [(1_500.0, 0.15, 0.34), (1_000.0, 0.2, 0.4), (2_100.0, 0.1, 0.27)][take];
    // The blade's middle is slower and thicker than its tip.
    let speed = swell(fastest, end);
    wake(end, tip, dice, speed).with(0.0, 0.7, &wake(end, 0.35 * tip, dice, speed))
}
