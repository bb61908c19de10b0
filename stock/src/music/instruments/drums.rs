//! Drums, cymbals and noises. Loader threads.

use fastrand::Rng;
use fundsp::prelude32::{bandpass_hz, highpass_hz, lowpass_hz, sine};

use super::gate;
use crate::synth::{Dice, Mode, Track, curve, shower, strike};

/// A skin, which starts sharp by a share `bend` and slackens to `hz`.
fn skin(hz: f32, bend: f32, decay: f32) -> Track {
    Track::tone(decay, sine().phase(0.0), |time| hz * (1.0 + bend * (-time / 0.02).exp()))
        .shape(strike(0.001, decay))
}

fn hiss(low: f32, high: f32, attack: f32, decay: f32, dice: &mut Rng) -> Track {
    let noise = Track::noise(attack + decay, dice).through(highpass_hz(low, 0.7) >> lowpass_hz(high, 0.7));
    noise.shape(strike(attack, decay)).normalised()
}

/// Modes at chance frequencies, as a sheet of metal has.
fn plate(low: f32, high: f32, decay: f32, dice: &mut Rng) -> [Mode; 24] {
    [(); 24].map(|()| Mode {
        hz: dice.among_octaves(low, high),
        decay: dice.about(decay, 0.4),
        gain: dice.between(-1.0, 1.0),
    })
}

pub fn kick(_: f32, _: f32, dice: &mut Rng) -> Track {
    skin(52.0, 2.5, 0.38)
        .with(0.0, 0.2, &hiss(1_000.0, 5_000.0, 0.001, 0.03, dice))
        .map(|sample| (1.5 * sample).tanh())
}

pub fn snare(_: f32, _: f32, dice: &mut Rng) -> Track {
    hiss(900.0, 8_000.0, 0.001, 0.3, dice)
        .with(0.0, 0.6, &skin(185.0, 0.4, 0.18))
        .map(|sample| (2.0 * sample).tanh())
}

/// A snare in a loud room that is cut off short.
pub fn gated_snare(hz: f32, held: f32, dice: &mut Rng) -> Track {
    let mut room = hiss(350.0, 6_000.0, 0.01, 1.2, dice).shape(gate(0.01, 0.2, 0.05));
    room.0.truncate(crate::synth::frames(0.25));
    snare(hz, held, dice).with(0.0, 0.7, &room)
}

pub fn brush(_: f32, _: f32, dice: &mut Rng) -> Track {
    hiss(700.0, 6_000.0, 0.008, 0.35, dice).with(0.0, 0.2, &skin(190.0, 0.2, 0.12))
}

pub fn clap(_: f32, _: f32, dice: &mut Rng) -> Track {
    [(0.0, 0.04), (0.009, 0.04), (0.02, 0.22)].into_iter().fold(Track::default(), |hands, (at, decay)| {
        hands.with(at, 1.0, &hiss(900.0, 2_800.0, 0.001, decay, dice))
    })
}

/// Open for as long as it is held.
pub fn hat(_: f32, held: f32, dice: &mut Rng) -> Track {
    hiss(6_500.0, 14_000.0, 0.001, (0.7 * held).min(0.4), dice)
}

pub fn shaker(_: f32, _: f32, dice: &mut Rng) -> Track {
    hiss(4_500.0, 10_000.0, 0.015, 0.13, dice)
}

pub fn cymbal(_: f32, _: f32, dice: &mut Rng) -> Track {
    let metal = hiss(2_000.0, 12_000.0, 0.001, 0.2, dice).ring(&plate(2_500.0, 10_000.0, 1.8, dice));
    hiss(3_000.0, 11_000.0, 0.003, 2.6, dice).with(0.0, 0.5, &metal.normalised())
}

/// A cymbal backwards, which ends with the note.
pub fn riser(_: f32, held: f32, dice: &mut Rng) -> Track {
    let noise = Track::noise(held, dice).through(bandpass_hz(4_000.0, 0.6));
    noise.shape(|time| (time / held).powi(3))
}

pub fn tom(hz: f32, _: f32, dice: &mut Rng) -> Track {
    skin(hz / 2.0, 0.7, 0.45).with(0.0, 0.25, &hiss(300.0, 3_500.0, 0.001, 0.08, dice))
}

/// A kettle's modes are nearly harmonic, so it has a pitch.
pub fn timpani(hz: f32, _: f32, dice: &mut Rng) -> Track {
    let modes = [(1.0, 1.8, 1.0), (1.5, 1.3, 0.6), (1.98, 1.0, 0.4), (2.44, 0.6, 0.3), (2.9, 0.4, 0.2)];
    let kettle = Track::contact(0.002).ring(&modes.map(|(ratio, decay, gain)| Mode {
        hz: hz * ratio / 4.0,
        decay,
        gain,
    }));
    kettle.with(0.0, 0.7, &hiss(100.0, 1_500.0, 0.002, 0.15, dice))
}

pub fn war_drum(_: f32, _: f32, dice: &mut Rng) -> Track {
    let skins = skin(dice.about(66.0, 0.04), 0.9, 0.7).with(0.0, 0.5, &skin(109.0, 0.6, 0.35));
    skins.with(0.0, 0.6, &hiss(120.0, 1_800.0, 0.001, 0.25, dice)).map(f32::tanh)
}

pub fn heartbeat(_: f32, _: f32, _: &mut Rng) -> Track {
    skin(50.0, 0.9, 0.35)
}

pub fn wood_block(hz: f32, _: f32, dice: &mut Rng) -> Track {
    let modes = [(2.0, 0.11, 1.0), (5.3, 0.05, 0.5), (8.1, 0.03, 0.3)];
    let hz = dice.about(hz, 0.01);
    Track(vec![1.0]).ring(&modes.map(|(ratio, decay, gain)| Mode { hz: hz * ratio, decay, gain }))
}

pub fn anvil(_: f32, _: f32, dice: &mut Rng) -> Track {
    Track(vec![1.0]).ring(&plate(400.0, 6_000.0, 0.7, dice)).normalised().map(|sample| (2.0 * sample).tanh())
}

/// A bow drawn over the edge of a sheet of metal.
pub fn scrape(_: f32, held: f32, dice: &mut Rng) -> Track {
    let bow = Track::noise(held, dice).shape(curve([(0.0, 0.0), (0.7 * held, 1.0), (held, 0.0)]));
    bow.ring(&plate(500.0, 6_000.0, 1.2, dice))
}

/// The surface of a record.
pub fn crackle(_: f32, held: f32, dice: &mut Rng) -> Track {
    shower(held, dice, |_| 40.0).with(0.0, 0.02, &Track::noise(held, dice)).through(bandpass_hz(3_000.0, 0.5))
}

/// A sound chip's noise: one bit, drawn afresh every few frames, and as long as it is held.
pub fn chip_noise(hz: f32, held: f32, dice: &mut Rng) -> Track {
    let (mut noise, step) = (Track::noise(held, dice), (2_000.0 / hz).ceil() as usize);
    noise.0.chunks_mut(step).for_each(|run| run.fill(run[0].signum()));
    noise.shape(strike(0.001, held))
}

pub fn chip_kick(_: f32, _: f32, _: &mut Rng) -> Track {
    skin(58.0, 4.0, 0.2).map(|sample| (2.5 * sample).tanh())
}
