//! Farrow interpolators: each tap's weight is a polynomial in the position. Audio thread.
//!
//! An ordinary interpolator must be flat and reject images at once, which takes twelve taps for
//! 70 dB. [`STEEP`] only rejects images (by 80 dB up to 0.34 of the source rate) and droops freely; a
//! short filter, which runs first and needs no shuffles, makes up for the droop. [`FLAT`] needs no filter.

use fearless_simd::prelude::*;

use super::kernel::Signal;
use super::lanes::{WIDEST, lane_numbers, load, pick, pick_from_two};
use crate::ONE;

/// The most source frames that are read.
pub const TAPS: usize = 6;
/// How many of them lie before the source frame that the position is in.
pub const TAPS_BEFORE: usize = TAPS / 2 - 1;
/// How far the last vector reads past the last tap that counts.
pub const SLACK: usize = 2 * WIDEST;
/// A lane's position has as many bits of fraction as a float has, so that it can become one unconverted.
const FRACTION_BITS: u32 = f32::MANTISSA_DIGITS - 1;

/// The weight of each pair of taps, innermost first, as a polynomial in the distance from the middle
/// of the two innermost. Even powers weigh a pair's sum and odd powers its difference.
///
/// The pieces must meet at each source frame: rounding puts a position there on either side, by the vector width.
pub type Weights<const PAIRS: usize, const TERMS: usize> = [[f32; PAIRS]; TERMS];

/// These minimise the squared error between the output and a scaled ideal delay, relative to that
/// scale, over frequencies `f` from 0 to 0.355 with the weight `1 + 100 / (1 + (f / 0.04)^2)^2`.
pub const STEEP: Weights<3, 6> = [
    [0.390_896_2, 0.105_299_91, 0.003_801_795],
    [0.242_158_18, 0.220_098_45, 0.019_573_4],
    [-0.173_536_33, 0.134_435_94, 0.039_184_32],
    [-0.126_493_38, -0.018_966_071, 0.036_265_319],
    [0.033_923_538, -0.046_821_503, 0.012_505_295],
    [0.037_078_855, -0.014_554_393, 0.001_906_931],
];

/// These pass 0 Hz exactly, and minimise the squared error from an ideal delay over frequencies `f` from
/// 0 to 0.34 with the weight `1 + 100 / (1 + (f / 0.04)^2)`.
pub const FLAT: Weights<2, 3> =
    [[0.600_786_5, -0.100_786_51], [1.045_872_3, -0.015_290_784], [-0.372_564_46, 0.372_564_46]];

/// A path through a window of samples, in 32.32 fixed point. Position 0 is at sample [`TAPS_BEFORE`].
#[derive(Clone, Copy, Debug)]
pub struct Motion {
    pub position: i64,
    /// At most 2.
    pub step: i64,
    pub acceleration: i64,
}

impl Motion {
    /// The largest step in the next `frames`.
    #[inline(always)]
    pub fn fastest(self, frames: usize) -> i64 {
        self.step + self.acceleration.max(0) * frames as i64
    }

    /// How many samples the taps of so many `frames` read.
    #[inline(always)]
    pub fn span(self, frames: usize) -> usize {
        (self.after(frames - 1).position >> 32) as usize + TAPS + 1
    }

    /// Whether a vector's frames can span two vectors of source. The margin is for rounding.
    #[inline(always)]
    pub fn is_wide(self, frames: usize) -> bool {
        self.fastest(frames) > ONE - (ONE >> 16)
    }

    #[inline(always)]
    pub fn after(self, frames: usize) -> Self {
        let frames = frames as i64;
        let position = self.position + self.step * frames + self.acceleration * (frames * (frames - 1) / 2);
        Self { position, step: self.step + self.acceleration * frames, ..self }
    }
}

/// Neighbouring output frames read neighbouring source frames, so each tap is one load and one
/// shuffle, or two of each if the motion [is wide](Motion::is_wide).
pub struct Interpolator<'a, S: Simd, const WIDE: bool, const PAIRS: usize, const TERMS: usize> {
    simd: S,
    weights: Weights<PAIRS, TERMS>,
    samples: &'a [f32],
    /// The first lane's position, how far it moves with the next vector, and how much that grows.
    path: [i64; 3],
    /// How far each lane is ahead of the first.
    leads: S::i32s,
    /// What acceleration adds to that with each vector.
    lead_growth: S::i32s,
}

impl<'a, S: Simd, const WIDE: bool, const PAIRS: usize, const TERMS: usize>
    Interpolator<'a, S, WIDE, PAIRS, TERMS>
{
    #[inline(always)]
    pub fn new(simd: S, weights: Weights<PAIRS, TERMS>, samples: &'a [f32], motion: Motion) -> Self {
        let width = S::f32s::LEN;
        let [step, acceleration] =
            [motion.step, motion.acceleration].map(|fixed| fixed as f32 / (ONE >> FRACTION_BITS) as f32);
        let lanes = lane_numbers(simd);
        let stride = motion.after(width).position - motion.position;
        Self {
            simd,
            weights,
            samples,
            path: [motion.position, stride, motion.acceleration * (width * width) as i64],
            leads: (lanes * step + lanes * (lanes - 1.0) * (acceleration / 2.0)).to_int(),
            lead_growth: (lanes * (acceleration * width as f32)).to_int(),
        }
    }

    #[inline(always)]
    fn tap(&self, window: &[f32], tap: usize, lanes: S::i32s) -> S::f32s {
        let low = load(self.simd, window, tap);
        if WIDE {
            pick_from_two(self.simd, low, load(self.simd, window, tap + S::f32s::LEN), lanes)
        } else {
            pick(self.simd, low, lanes)
        }
    }
}

impl<S: Simd, const WIDE: bool, const PAIRS: usize, const TERMS: usize> Signal<S>
    for Interpolator<'_, S, WIDE, PAIRS, TERMS>
{
    #[inline(always)]
    fn next(&mut self) -> S::f32s {
        let [position, stride, growth] = self.path;
        let window = &self.samples[(position as u64 >> 32) as usize..][..TAPS + 2 * S::f32s::LEN];
        let positions = self.leads + (position as u32 >> (32 - FRACTION_BITS)) as i32;
        let lanes = positions >> FRACTION_BITS;
        let from_one_to_two: S::f32s =
            ((positions & ((1 << FRACTION_BITS) - 1)) | 1f32.to_bits() as i32).bitcast();
        let offset = from_one_to_two - 1.5;
        self.path = [position + stride, stride + growth, growth];
        self.leads += self.lead_growth;

        let (mut sums, mut differences) = ([offset; PAIRS], [offset; PAIRS]);
        for pair in 0..PAIRS {
            let before = self.tap(window, TAPS_BEFORE - pair, lanes);
            let after = self.tap(window, TAPS_BEFORE + 1 + pair, lanes);
            (sums[pair], differences[pair]) = (after + before, after - before);
        }
        let mut output = offset;
        for (power, weights) in self.weights.iter().enumerate().rev() {
            let pairs = if power % 2 == 0 { sums } else { differences };
            let mut term = pairs[PAIRS - 1] * weights[PAIRS - 1];
            for pair in (0..PAIRS - 1).rev() {
                term = pairs[pair].mul_add(weights[pair], term);
            }
            output = if power == TERMS - 1 { term } else { output.mul_add(offset, term) };
        }
        output
    }
}
