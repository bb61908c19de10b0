//! Turns the reverb's parameters into delays and gains. Audio thread, when one of them has moved.

use std::array;
use std::f32::consts::TAU;

use belfry_render::load;
use fearless_simd::prelude::*;

use super::line::{STRIDE, Stride};
use crate::scan::{REACHED, STEPS, WIDEST, rotate};
use crate::sweep::INAUDIBLE;

pub const LINES: usize = 16;
pub const LONGEST_PRE_DELAY: f32 = 0.5;

/// The lines' lengths at full size, in seconds. They are spread unevenly, so that echoes seldom coincide.
const LENGTHS: [f32; LINES] = [
    0.0883, 0.0214, 0.1695, 0.0464, 0.1192, 0.0326, 0.2078, 0.0598, //
    0.0379, 0.1916, 0.0499, 0.0931, 0.0275, 0.1479, 0.0717, 0.1059,
];
/// What is left of them at size 0.
const SMALLEST: f32 = 0.3;
const SHORTEST_LENGTH: f32 = LENGTHS[1];

/// Where damping is measured, in Hz, and how much of the decay time full damping takes away there.
const TREBLE: f32 = 4000.0;
const FULL_DAMPING: f32 = 0.8;

/// The parameters that shape the tail.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Room {
    pub decay: f32,
    pub damping: f32,
    pub pre_delay: f32,
    pub size: f32,
    pub width: f32,
}

#[derive(Clone, Default)]
pub struct Tuning {
    pub room: Room,
    /// How far back the input is read, once its latest stride is written.
    pub pre_delay: usize,
    /// Keeps the tail's energy equal to the input's, however long it rings.
    pub input_gain: f32,
    pub losses: [Loss; LINES],
    /// How much each speaker takes of its own output, and of the one that they all share.
    pub own: f32,
    pub shared: f32,
}

impl Tuning {
    pub fn new(room: Room, sample_rate: f32) -> Self {
        let scale = scale(room.size, sample_rate);
        let losses = LENGTHS.map(|length| Loss::new(room, (length * scale) as usize | 1, sample_rate));
        let kept = losses.iter().map(|loss| loss.gain * loss.gain).sum::<f32>() / LINES as f32;
        let level = room.width.hypot(1.0 - room.width);
        Self {
            room,
            // Gathering a stride has already taken that long.
            pre_delay: ((room.pre_delay * sample_rate) as usize).max(STRIDE),
            input_gain: (1.0 - kept).sqrt(),
            losses,
            own: room.width / level,
            shared: (1.0 - room.width) / level,
        }
    }
}

/// The most frames that each line delays by.
pub fn longest_delays(sample_rate: f32) -> [usize; LINES] {
    LENGTHS.map(|length| (length * scale(1.0, sample_rate)) as usize + 1)
}

/// Frames for each second of [`LENGTHS`]. No line is shorter than a stride.
fn scale(size: f32, sample_rate: f32) -> f32 {
    (SMALLEST.powf(1.0 - size) * sample_rate).max((STRIDE + 1) as f32 / SHORTEST_LENGTH)
}

/// What one trip along a line does: a delay, a gain and a one-pole low-pass.
#[derive(Clone, Default)]
pub struct Loss {
    pub delay: usize,
    gain: f32,
    /// The pole, its square, its cube and so on.
    powers: [f32; WIDEST],
}

impl Loss {
    fn new(room: Room, delay: usize, sample_rate: f32) -> Self {
        let decibels = 60.0 * delay as f32 / (sample_rate * room.decay);
        // One pole cannot take much more from the treble without taking the bass too.
        let more_in_treble = (decibels / (1.0 - FULL_DAMPING * room.damping) - decibels).min(18.0);
        // The filter divides power by 1 + steepness * chord², where steepness = pole / (1 - pole)².
        let chord = 2.0 * (TAU * TREBLE / sample_rate / 2.0).sin();
        let steepness = (10f32.powf(more_in_treble / 10.0) - 1.0) / (chord * chord);
        let pole = 2.0 * steepness / (2.0 * steepness + 1.0 + (4.0 * steepness + 1.0).sqrt());
        let mut power = 1.0;
        let powers = array::from_fn(|_| {
            power = if power * pole < INAUDIBLE { 0.0 } else { power * pole };
            power
        });
        Self { delay, gain: 10f32.powf(-decibels / 20.0), powers }
    }

    /// Filters a stride, given the previous output in `memory`. The recurrence is a prefix sum, which a
    /// vector takes in a few shifts.
    #[inline(always)]
    pub fn apply<S: Simd>(&self, simd: S, input: &[f32], memory: &mut f32, output: &mut Stride) {
        let (width, powers) = (S::f32s::LEN, &self.powers);
        let (gain, carried) = (self.gain * (1.0 - powers[0]), S::f32s::from_slice(simd, &powers[..width]));
        let mut weights = [carried; STEPS];
        for (step, weight) in weights.iter_mut().enumerate() {
            *weight = load(simd, &REACHED[step], 0) * powers[(1 << step) - 1];
        }
        let mut last = *memory;
        for (input, output) in input.chunks_exact(width).zip(output.0.chunks_exact_mut(width)) {
            let mut sum = S::f32s::from_slice(simd, input) * gain;
            for (step, weight) in weights.iter().enumerate().take(width.ilog2() as usize) {
                sum = rotate::<S>(sum, step).mul_add(*weight, sum);
            }
            sum = carried.mul_add(last, sum);
            sum.store_slice(output);
            last = sum[width - 1];
        }
        *memory = if last.abs() < INAUDIBLE { 0.0 } else { last };
    }
}
