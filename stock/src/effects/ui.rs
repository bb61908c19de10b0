//! Menus: small switches, wooden bars and chimes. Loader threads.

use fastrand::Rng;
use fundsp::prelude32::{highpass_hz, poly_square};

use super::air::{swell, wake};
use super::bodies::{Body, CHIME, GOBLET, MARIMBA, PLASTIC, note, run};
use super::{Group, Sound};
use crate::synth::{Track, curve};

pub const GROUP: Group = Group {
    name: "ui",
    keys: "bus = \"ui\"\ndistance = false\ncooldown = 0.05",
    sounds: &[
        Sound {
            name: "back",
            description: "Two damped wooden notes, stepping down.",
            tags: "interface menu cancel",
            seconds: 0.2,
            lufs: -24.0,
            recipe: back,
        },
        Sound {
            name: "click",
            description: "A small switch that snaps over and seats.",
            tags: "interface menu button",
            seconds: 0.06,
            lufs: -31.0,
            recipe: click,
        },
        Sound {
            name: "close",
            description: "A panel slides shut against a soft stop.",
            tags: "interface menu panel",
            seconds: 0.28,
            lufs: -25.0,
            recipe: close,
        },
        Sound {
            name: "confirm",
            description: "Bright bars that run upwards.",
            tags: "interface menu accept chime",
            seconds: 0.5,
            lufs: -20.0,
            recipe: confirm,
        },
        Sound {
            name: "error",
            description: "A low buzzer that says no twice.",
            tags: "interface menu refuse buzz",
            seconds: 0.24,
            lufs: -22.0,
            recipe: error,
        },
        Sound {
            name: "hover",
            description: "The lightest touch on a plastic key.",
            tags: "interface menu tick",
            seconds: 0.05,
            lufs: -36.0,
            recipe: hover,
        },
        Sound {
            name: "notify",
            description: "Two glass bells, one after the other.",
            tags: "interface message alert ping",
            seconds: 0.8,
            lufs: -20.0,
            recipe: notify,
        },
        Sound {
            name: "open",
            description: "A panel slides away, and a chime marks its arrival.",
            tags: "interface menu panel",
            seconds: 0.5,
            lufs: -23.0,
            recipe: open,
        },
    ],
};

/// For a bank to use where a sound is yet to be made. It falls a tritone, as the engine's own marker does.
pub const MISSING: Sound = Sound {
    name: "missing",
    description: "A placeholder that cannot pass for a real sound: two harsh, falling buzzes.",
    tags: "debug placeholder marker",
    seconds: 0.4,
    lufs: -18.0,
    recipe: |_, dice| run(440.0, &[0, -6], 0.17, |hz| buzzer(hz, 0.16, dice)),
};

fn back(take: usize, dice: &mut Rng) -> Track {
    let (hz, fall, step) = [(784.0, -5, 0.055), (659.0, -4, 0.07), (932.0, -7, 0.045)][take];
    let notes = run(hz, &[0, fall], step, |hz| note(MARIMBA, hz, 0.15, dice));
    notes.with(0.0, 0.5, &PLASTIC.struck(0.0002, dice))
}

fn click(take: usize, dice: &mut Rng) -> Track {
    let (size, travel, seat) = [(1.0, 0.009, 0.5), (0.75, 0.016, 0.4), (1.3, 0.005, 0.7)][take];
    let snap = PLASTIC.sized(size).struck(0.00025, dice);
    snap.with(travel, seat, &PLASTIC.sized(1.4 * size).struck(0.0003, dice)).driven(1.5)
}

fn close(take: usize, dice: &mut Rng) -> Track {
    let (hz, slide, size) = [(2_600.0, 0.15, 3.0), (3_500.0, 0.12, 2.2), (1_900.0, 0.18, 3.8)][take];
    let stop = PLASTIC.sized(size).struck(0.0008, dice);
    wake(slide, hz, dice, swell(0.2 * slide, 1.2 * slide)).with(0.9 * slide, 0.7, &stop)
}

fn confirm(take: usize, dice: &mut Rng) -> Track {
    let (hz, steps, step) =
        [(784.0, &[0, 4, 7][..], 0.055), (880.0, &[0, 7, 12], 0.045), (659.0, &[0, 5, 9, 12], 0.04)][take];
    run(hz, steps, step, |hz| note(CHIME, hz, 0.5, dice))
}

fn error(take: usize, dice: &mut Rng) -> Track {
    let (hz, fall, step) = [(165.0, -1, 0.11), (131.0, 0, 0.09), (208.0, -3, 0.1)][take];
    run(hz, &[0, fall], step, |hz| buzzer(hz, 0.75 * step, dice))
}

/// An armature that rattles a small case.
fn buzzer(hz: f32, seconds: f32, dice: &mut Rng) -> Track {
    let current = curve([(0.0, 0.0), (0.004, 1.0), (0.8 * seconds, 0.7), (seconds, 0.0)]);
    let armature = Track::tone(seconds, poly_square(), |time| hz * (1.0 - 0.3 * time)).shape(current);
    let case =
        Body { lowest: 600.0, highest: 5_000.0, modes: 16, decay: 0.02 }.forced(armature.clone(), dice);
    case.through(highpass_hz(500.0, 0.7)).normalised().with(0.0, 0.1, &armature)
}

fn hover(take: usize, dice: &mut Rng) -> Track {
    let (size, contact) = [(0.6, 0.0003), (0.8, 0.0004), (0.45, 0.0002)][take];
    Body { decay: 0.035, modes: 8, ..PLASTIC.sized(size) }.struck(contact, dice)
}

fn notify(take: usize, dice: &mut Rng) -> Track {
    let (hz, leap, step) = [(1_047.0, 5, 0.12), (1_319.0, -4, 0.16), (880.0, 7, 0.1)][take];
    run(hz, &[0, leap], step, |hz| note(GOBLET, hz, 0.9, dice))
}

fn open(take: usize, dice: &mut Rng) -> Track {
    let (hz, slide, chime) =
        [(3_000.0, 0.15, 1_568.0), (3_900.0, 0.11, 1_976.0), (2_200.0, 0.19, 1_319.0)][take];
    let air = wake(1.3 * slide, hz, dice, swell(0.9 * slide, 1.3 * slide));
    air.with(slide, 0.35, &note(CHIME, chime, 0.45, dice))
}
