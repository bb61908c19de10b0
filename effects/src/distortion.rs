//! Clipping, with little aliasing. Audio thread.
//!
//! The input is drawn as straight lines, three to a frame. The mean of each clipped line has a closed
//! form, and a low-pass takes those means back to the mix rate.

use std::array::from_fn;
use std::f32::consts::PI;

use belfry_render::{Block, Effect, Format, MAX_BLOCK, Parameter, Plane, Simd, Sweep, load};
use fearless_simd::dispatch;
use fearless_simd::prelude::*;

use crate::sweep::Along;

/// How many lines a frame is drawn with.
const PARTS: usize = 3;
/// How many frames each filter spans.
const TAPS: usize = 16;
/// How many frames a filter remembers, and how late the two together make the output.
const LATENCY: usize = TAPS - 1;

/// The decimator's taps are dealt into this many sums, which share their loads and are lined up last.
const HANDS: usize = 4;

/// The end of one block, and the next, which starts on a vector's boundary and has room to run over.
#[derive(Clone)]
#[repr(align(64))]
struct History([f32; TAPS + MAX_BLOCK + 16]);

impl History {
    const SILENT: Self = Self([0.0; _]);

    /// What a filter needs for `count` frames from `first`.
    #[inline(always)]
    fn window(&self, first: usize, count: usize) -> &[f32] {
        &self.0[first + 1..][..LATENCY + count]
    }

    #[inline(always)]
    fn advance(&mut self, frames: usize) {
        self.0.copy_within(frames..frames + TAPS, 0);
    }
}

/// Drives its input into a soft or a hard clip. It delays the bus by 15 frames.
pub struct Distortion {
    simd: Simd,
    /// Finds the input a third of the way through a frame. Backwards, it finds it at two thirds.
    interpolator: [f32; TAPS],
    /// Weighs each part's means.
    decimator: [[f32; TAPS]; PARTS],
    channels: Vec<Channel>,
}

#[derive(Clone)]
struct Channel {
    input: History,
    means: [History; PARTS],
}

impl Channel {
    const SILENT: Self = Self { input: History::SILENT, means: [History::SILENT; _] };
}

/// A windowed low-pass at half the mix rate. Tap `n` is `n + first` frames from its middle, they sum to
/// `total`, and `response` is the gain wanted at an angle per frame.
fn design(first: f32, total: f32, response: impl Fn(f32) -> f32) -> [f32; TAPS] {
    const STEPS: usize = 128;
    let taps: [f32; TAPS] = from_fn(|tap| {
        let time = tap as f32 + first;
        let angles = (0..STEPS).map(|step| PI * (step as f32 + 0.5) / STEPS as f32);
        let ideal: f32 = angles.map(|angle| response(angle) * (angle * time).cos()).sum();
        let turn = 2.0 * PI * time / TAPS as f32;
        ideal * (0.42 + 0.5 * turn.cos() + 0.08 * (2.0 * turn).cos())
    });
    let sum: f32 = taps.iter().sum();
    taps.map(|tap| tap * total / sum)
}

/// The mean of `x / sqrt(1 + x²)` from `a` to `b`.
#[inline(always)]
fn soft_mean<S: fearless_simd::Simd>(a: S::f32s, b: S::f32s) -> S::f32s {
    (a + b) / (a.mul_add(a, 1.0).sqrt() + b.mul_add(b, 1.0).sqrt())
}

/// The mean of `x` held to ±1, from `a` to `b`.
#[inline(always)]
fn hard_mean<S: fearless_simd::Simd>(a: S::f32s, b: S::f32s) -> S::f32s {
    let (held_a, held_b) = (a.max(-1.0).min(1.0), b.max(-1.0).min(1.0));
    let middle = (held_a + held_b) * 0.5;
    let area = (held_b - held_a) * middle + ((b - held_b) * held_b - (a - held_a) * held_a);
    (b - a).abs().simd_gt(1e-6).select(area / (b - a), middle)
}

impl Default for Distortion {
    fn default() -> Self {
        let time = |parts: f32| parts / PARTS as f32;
        let middle = (TAPS / 2) as f32;

        // Taking means dulls the treble, which the decimator makes good.
        let brighten = |angle: f32| (angle * time(0.5)).cos().recip();
        let decimator = |part| design(time(part as f32 + 0.5) - middle, time(1.0), brighten);
        Self {
            simd: Simd::default(),
            interpolator: design(1.0 - middle - time(1.0), 1.0, |_| 1.0),
            decimator: from_fn(decimator),
            channels: Vec::new(),
        }
    }
}

impl Channel {
    /// Draws the lines through a block of the input, and finds their means once they are clipped.
    #[inline(always)]
    fn clip<S: fearless_simd::Simd>(
        &mut self,
        simd: S,
        taps: [f32; TAPS],
        drives: &Plane,
        hardness: Sweep,
        frames: usize,
    ) {
        let (width, zero) = (S::f32s::LEN, S::f32s::splat(simd, 0.0));
        for first in (0..frames).step_by(width) {
            let (window, drive) = (self.input.window(first, width), load(simd, &drives.0, first));
            // Odd and even taps have their own sums, so that none waits long.
            let mut thirds = [[zero; 2]; 2];
            for (index, &tap) in taps.iter().enumerate() {
                let [one, two] = &mut thirds[index % 2];
                *one = load(simd, window, index).mul_add(tap, *one);
                *two = load(simd, window, LATENCY - index).mul_add(tap, *two);
            }
            let points = [
                load(simd, window, LATENCY / 2) * drive,
                (thirds[0][0] + thirds[1][0]) * drive,
                (thirds[0][1] + thirds[1][1]) * drive,
                load(simd, window, LATENCY / 2 + 1) * drive,
            ];
            let mut means = [zero; PARTS];
            if (hardness.from, hardness.to) != (1.0, 1.0) {
                for (part, mean) in means.iter_mut().enumerate() {
                    *mean = soft_mean::<S>(points[part], points[part + 1]);
                }
            }
            if (hardness.from, hardness.to) != (0.0, 0.0) {
                let hardness = hardness.vector(simd, first, frames);
                for (part, mean) in means.iter_mut().enumerate() {
                    *mean += (hard_mean::<S>(points[part], points[part + 1]) - *mean) * hardness;
                }
            }
            for (mean, history) in means.iter().zip(&mut self.means) {
                mean.store_slice(&mut history.0[TAPS + first..][..width]);
            }
        }
    }

    /// Filters the means. A frame of the result is the sum, over each hand `n`, of what it has `n` frames on.
    #[inline(always)]
    fn decimate<S: fearless_simd::Simd>(
        &self,
        simd: S,
        taps: &[[f32; TAPS]; PARTS],
        hands: &mut [Plane; HANDS],
        frames: usize,
    ) {
        let width = S::f32s::LEN;
        for first in (0..frames + HANDS - 1).step_by(width) {
            let mut sums = [S::f32s::splat(simd, 0.0); HANDS];
            for (taps, means) in taps.iter().zip(&self.means) {
                for (round, taps) in taps.as_chunks::<HANDS>().0.iter().enumerate() {
                    let means = load(simd, means.window(first, width), round * HANDS);
                    for (sum, &tap) in sums.iter_mut().zip(taps) {
                        *sum = means.mul_add(tap, *sum);
                    }
                }
            }
            for (sum, hand) in sums.iter().zip(&mut *hands) {
                sum.store_slice(&mut hand.0[first..][..width]);
            }
        }
    }
}

impl Distortion {
    #[inline(always)]
    fn distort<S: fearless_simd::Simd>(
        &mut self,
        simd: S,
        Block { frames, channels, parameters, .. }: Block,
    ) {
        let &[drive_db, hardness, mix, output_db] = parameters else { return };
        let (drives, levels) = (drive_db.gains(frames), output_db.gains(frames));
        let (width, mut hands) = (S::f32s::LEN, [Plane::SILENT; HANDS]);
        for (plane, channel) in channels.iter_mut().zip(&mut self.channels) {
            channel.input.0[TAPS..].copy_from_slice(&plane.0);
            channel.clip(simd, self.interpolator, &drives, hardness, frames);
            channel.decimate(simd, &self.decimator, &mut hands, frames);
            for first in (0..frames).step_by(width) {
                let mut wet = load(simd, &hands[0].0, first);
                for (hand, sums) in hands.iter().enumerate().skip(1) {
                    wet += load(simd, &sums.0, first + hand);
                }
                let (dry, mix) =
                    (load(simd, channel.input.window(first, width), 0), mix.vector(simd, first, frames));
                let output = (wet * load(simd, &levels.0, first) - dry).mul_add(mix, dry);
                output.store_slice(&mut plane.0[first..][..width]);
            }
            // Left there, what ran over could be amplified block after block.
            plane.0[frames..frames.next_multiple_of(width)].fill(0.0);
            channel.input.advance(frames);
            channel.means.iter_mut().for_each(|means| means.advance(frames));
        }
    }
}

impl Effect for Distortion {
    fn parameters(&self) -> Vec<Parameter> {
        vec![
            Parameter::linear("drive_db", 12.0, 0.0..=48.0),
            Parameter::linear("hardness", 0.0, 0.0..=1.0),
            Parameter::linear("mix", 1.0, 0.0..=1.0),
            Parameter::linear("output_db", -6.0, -48.0..=12.0),
        ]
    }

    fn prepare(&mut self, format: &Format) {
        self.simd = format.simd;
        self.channels = vec![Channel::SILENT; format.layout.channels()];
    }

    fn process(&mut self, block: Block) {
        dispatch!(self.simd.level(), simd => self.distort(simd, block));
    }

    fn reset(&mut self) {
        self.channels.fill(Channel::SILENT);
    }

    fn longest_silence(&self) -> u64 {
        2 * LATENCY as u64
    }
}
