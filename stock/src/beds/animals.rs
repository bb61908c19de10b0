//! The calls of birds, insects and frogs. Loader threads.

use std::f32::consts::TAU;

use fastrand::Rng;
use fundsp::prelude32::{bandpass_hz, highpass_hz, poly_saw, sine};

use super::lap::swell;
use crate::synth::{Dice, Mode, Track, curve, strike};

/// One syllable from a syrinx: a tone that bends through three pitches, and gains overtones as it is pushed.
fn syllable(seconds: f32, [start, middle, end]: [f32; 3], warble: f32) -> Track {
    let hz = |time: f32| {
        let (gone, left) = (time / seconds, 1.0 - time / seconds);
        let bend = start * left * left + 2.0 * middle * left * gone + end * gone * gone;
        bend * (1.0 + warble * (TAU * 55.0 * time).sin())
    };
    Track::tone(seconds, sine(), hz).shape(swell(seconds)).map(|x| x + 0.12 * x * x + 0.1 * x * x * x)
}

/// Fluted notes that never come in the same order, and a twitter to finish.
pub fn blackbird(dice: &mut Rng) -> Track {
    let (mut song, mut at, notes) = (Track::default(), 0.0, dice.usize(4..8));
    for note in 0..notes + dice.usize(2..6) {
        let (hz, seconds, gain) = if note < notes {
            (dice.among_octaves(1_700.0, 2_900.0), dice.between(0.09, 0.26), dice.between(0.6, 1.0))
        } else {
            (dice.among_octaves(3_800.0, 6_500.0), dice.between(0.04, 0.09), 0.35)
        };
        let warble = if dice.f32() < 0.3 { 0.06 } else { 0.004 };
        song.add(at, gain, &syllable(seconds, [0.2, 0.3, 0.2].map(|bend| dice.about(hz, bend)), warble));
        at += seconds + dice.between(0.02, 0.08);
    }
    song
}

/// Runs of falling sweeps, each lower than the last, and a flourish.
pub fn finch(dice: &mut Rng) -> Track {
    let (mut song, mut at) = (Track::default(), 0.0);
    for (hz, gain) in [(5_200.0, 0.5), (4_300.0, 0.8), (3_400.0, 1.0)] {
        let (hz, seconds) = (dice.about(hz, 0.06), dice.between(0.04, 0.075));
        for _ in 0..dice.usize(3..8) {
            song.add(at, dice.about(gain, 0.2), &syllable(seconds, [1.35 * hz, 0.85 * hz, 0.75 * hz], 0.0));
            at += dice.about(1.6 * seconds, 0.05);
        }
    }
    song.with(at, 0.9, &syllable(0.2, [2_800.0, dice.about(7_000.0, 0.1), 2_400.0], 0.05))
}

/// A high note and a low one, over and over.
pub fn tit(dice: &mut Rng) -> Track {
    let (hz, pace) = (dice.about(4_900.0, 0.05), dice.about(0.36, 0.12));
    (0..dice.u8(3..7)).fold(Track::default(), |song, pair| {
        let at = f32::from(pair) * pace + dice.between(0.0, 0.015);
        song.with(at, 0.7, &syllable(0.08, [1.15 * hz, hz, hz], 0.0)).with(
            at + 0.12,
            dice.about(1.0, 0.2),
            &syllable(0.14, [0.76 * hz, 0.7 * hz, 0.72 * hz], 0.005),
        )
    })
}

/// A dove's or an owl's phrase: low breathy notes of these `lengths`.
pub fn hoots(hz: f32, lengths: &[f32], dice: &mut Rng) -> Track {
    let (mut phrase, mut at, hz) = (Track::default(), 0.0, dice.about(hz, 0.04));
    for &seconds in lengths {
        let seconds = dice.about(seconds, 0.15);
        let breath = Track::noise(seconds, dice).through(bandpass_hz(hz, 3.0)).shape(swell(seconds));
        let note = syllable(seconds, [0.9 * hz, 1.15 * hz, 0.85 * hz], 0.003).with(0.0, 0.3, &breath);
        phrase.add(at, dice.between(0.7, 1.0), &note);
        at += seconds + dice.between(0.08, 0.25);
    }
    phrase
}

/// A long harsh cry, and shorter ones after it.
pub fn gull(dice: &mut Rng) -> Track {
    let (mut cries, mut at, mut hz) = (Track::default(), 0.0, dice.about(1_050.0, 0.15));
    for cry in 0..dice.usize(2..6) {
        let seconds = dice.about(if cry == 0 { 0.5 } else { 0.22 }, 0.2);
        let bend = curve([(0.0, 0.7), (0.2 * seconds, 1.1), (0.6 * seconds, 1.0), (seconds, 0.72)]);
        let voice =
            Track::tone(seconds, poly_saw(), |time| hz * (bend(time) + 0.02 * (TAU * 70.0 * time).sin()));
        cries.add(
            at,
            dice.between(0.6, 1.0),
            &voice.through(bandpass_hz(2_300.0, 1.5)).shape(swell(seconds)),
        );
        (at, hz) = (at + seconds + dice.between(0.06, 0.14), 0.97 * hz);
    }
    cries
}

/// A bout of chirps. Each stroke of the wing is a pulse, which sags in pitch as the wing slows.
pub fn cricket(hz: f32, dice: &mut Rng) -> Track {
    let stroke = syllable(0.02, [1.02 * hz, hz, 0.95 * hz], 0.0);
    let (mut bout, mut at) = (Track::default(), 0.0);
    let (seconds, pace) = (dice.between(3.0, 7.0), dice.between(0.27, 0.48));
    while at < seconds {
        let gain = dice.about(1.0, 0.15) * (0.5 + 0.5 * swell(seconds)(at));
        for pulse in 0..dice.u8(3..5) {
            bout.add(at + 0.031 * f32::from(pulse), if pulse == 0 { 0.6 * gain } else { gain }, &stroke);
        }
        at += dice.about(pace, 0.1);
    }
    bout
}

/// A few croaks: trains of clicks from the larynx, which ring the throat and its sac.
pub fn frog(dice: &mut Rng) -> Track {
    let (hz, rate) = (dice.among_octaves(420.0, 900.0), dice.between(45.0, 95.0));
    let throat =
        [(1.0, 1.0), (2.3, 0.7), (3.4, 0.3)].map(|(ratio, gain)| Mode { hz: ratio * hz, decay: 0.022, gain });
    let (mut clicks, mut at) = (Track::default(), 0.0);
    for _ in 0..dice.usize(2..6) {
        let (seconds, mut time) = (dice.between(0.13, 0.3), 0.0);
        while time < seconds {
            clicks.add(at + time, strike(0.6 * seconds, 1.5 * seconds)(time), &Track::contact(0.0003));
            time += dice.about(1.0 / rate, 0.06) * (1.15 - 0.3 * time / seconds);
        }
        at += seconds + dice.between(0.12, 0.4);
    }
    clicks.ring(&throat).through(highpass_hz(250.0, 0.7))
}
