//! The two-pole section that filters and equalizers are made of. Audio thread.
//!
//! It is a trapezoidal state-variable filter, which is stable however fast it is retuned. While its
//! tuning is steady, its states are a [prefix sum](crate::scan), so a vector finds many at once.

use std::f32::consts::PI;

use belfry_render::{MAX_CHANNELS, Plane, Simd, load};
use fearless_simd::dispatch;
use fearless_simd::prelude::*;

use crate::scan::{REACHED, STEPS, WIDEST, rotate};
use crate::sweep::INAUDIBLE;

/// A moving section is tuned this many frames apart, and interpolated between.
const STRIDE: usize = 16;

/// The band-pass and the low-pass integrator.
type State = [f32; 2];

#[derive(Clone, Copy, Default, PartialEq)]
pub struct Tuning {
    /// The gain of each integrator: see [`warp`].
    pub warped: f32,
    /// The reciprocal of Q.
    pub damping: f32,
    /// How much of the input, the band-pass and the low-pass is put out.
    pub mix: [f32; 3],
}

/// The integrator gain for a frequency, which is held below half the rate.
pub fn warp(frequency: f32, sample_rate: f32) -> f32 {
    (PI * (frequency / sample_rate).min(0.49)).tan()
}

impl Tuning {
    fn towards(self, other: Self, progress: f32) -> Self {
        let between = |from: f32, to: f32| from + (to - from) * progress;
        Self {
            warped: between(self.warped, other.warped),
            damping: between(self.damping, other.damping),
            mix: [0, 1, 2].map(|tap| between(self.mix[tap], other.mix[tap])),
        }
    }

    /// The state one frame later.
    #[inline(always)]
    fn step(&self, [band, low]: State, input: f32) -> State {
        let Self { warped, damping, .. } = *self;
        let scale = 2.0 * warped / (1.0 + warped * (warped + damping));
        let rise = scale * (input - low - (warped + damping) * band);
        [band + rise, low + warped * (2.0 * band + rise)]
    }
}

/// For each half of a state, what it adds to both halves of a later one, lane by lane.
type Weights = [[[f32; WIDEST]; 2]; 2];

/// A steady tuning, unrolled over a vector.
#[derive(Default)]
#[repr(C, align(64))]
struct Unrolled {
    /// For the state before the vector, and for each step of the sum.
    carried: Weights,
    steps: [Weights; STEPS],
    from_input: State,
    tuning: Tuning,
}

/// `sums`, and `states` through `weights`.
#[inline(always)]
fn weigh<S: fearless_simd::Simd>(
    simd: S,
    weights: &Weights,
    states: [S::f32s; 2],
    mut sums: [S::f32s; 2],
) -> [S::f32s; 2] {
    for (weights, state) in weights.iter().zip(states) {
        for (weights, sum) in weights.iter().zip(&mut sums) {
            *sum = load(simd, weights, 0).mul_add(state, *sum);
        }
    }
    sums
}

impl Unrolled {
    fn new(tuning: Tuning) -> Self {
        let carried = [[1.0, 0.0], [0.0, 1.0]].map(|mut state| {
            let states = [(); WIDEST].map(|()| {
                state = tuning.step(state, 0.0);
                state
            });
            [0, 1].map(|half| states.map(|state| state[half]))
        });
        let steps = std::array::from_fn(|step| {
            carried.map(|halves| {
                halves.map(|lanes| REACHED[step].map(|reached| reached * lanes[(1 << step) - 1]))
            })
        });
        Self { carried, steps, from_input: tuning.step([0.0; 2], 1.0), tuning }
    }

    #[inline(always)]
    fn run<S: fearless_simd::Simd>(&self, simd: S, state: &mut State, plane: &mut Plane, frames: usize) {
        let (width, [dry, band_gain, low_gain]) = (S::f32s::LEN, self.tuning.mix);
        let is_first = load(simd, &REACHED[0], 0).simd_eq(0.0);
        let mut after = [S::f32s::splat(simd, state[0]), S::f32s::splat(simd, state[1])];
        let padded = frames.next_multiple_of(width);
        for samples in plane.0[..padded].chunks_exact_mut(width) {
            let before =
                [S::f32s::splat(simd, after[0][width - 1]), S::f32s::splat(simd, after[1][width - 1])];
            let input = load(simd, samples, 0);
            after = [input * self.from_input[0], input * self.from_input[1]];
            for (step, weights) in self.steps.iter().enumerate().take(width.ilog2() as usize) {
                after =
                    weigh(simd, weights, [rotate::<S>(after[0], step), rotate::<S>(after[1], step)], after);
            }
            after = weigh(simd, &self.carried, before, after);
            // An integrator's output is the mean of its states before and after the frame.
            let band = is_first.select(before[0], rotate::<S>(after[0], 0)) + after[0];
            let low = is_first.select(before[1], rotate::<S>(after[1], 0)) + after[1];
            band.mul_add(0.5 * band_gain, low.mul_add(0.5 * low_gain, input * dry)).store_slice(samples);
        }
        let last = (frames - 1) % width;
        *state = [after[0][last], after[1][last]];
        // Left there, what ran over could be amplified block after block.
        plane.0[frames..padded].fill(0.0);
    }
}

/// One section for every channel of a bus.
#[derive(Default)]
pub struct Section {
    states: [State; MAX_CHANNELS],
    /// The settings that `unrolled` was made for.
    settings: Option<[f32; 3]>,
    unrolled: Unrolled,
}

impl Section {
    pub fn reset(&mut self) {
        self.states = Default::default();
    }

    /// Filters with a steady tuning. `tune` is called only when `settings` have changed.
    pub fn hold(
        &mut self,
        simd: Simd,
        channels: &mut [Plane],
        frames: usize,
        settings: [f32; 3],
        tune: impl FnOnce() -> Tuning,
    ) {
        if self.settings.replace(settings) != Some(settings) {
            self.unrolled = Unrolled::new(tune());
        }
        for (plane, state) in channels.iter_mut().zip(&mut self.states) {
            dispatch!(simd.level(), simd => self.unrolled.run(simd, state, plane, frames));
        }
        self.settle();
    }

    /// Filters with a tuning that depends on the progress through the block, from 0 to 1.
    pub fn glide(&mut self, channels: &mut [Plane], frames: usize, tune: impl Fn(f32) -> Tuning) {
        let mut from = tune(0.0);
        for start in (0..frames).step_by(STRIDE) {
            let end = frames.min(start + STRIDE);
            let to = tune(end as f32 / frames as f32);
            for frame in start..end {
                let tuning = from.towards(to, (frame - start) as f32 / (end - start) as f32);
                let [dry, band, low] = tuning.mix;
                for (plane, state) in channels.iter_mut().zip(&mut self.states) {
                    let input = plane.0[frame];
                    let before = std::mem::replace(state, tuning.step(*state, input));
                    plane.0[frame] =
                        dry * input + 0.5 * (band * (before[0] + state[0]) + low * (before[1] + state[1]));
                }
            }
            from = to;
        }
        self.settle();
    }

    fn settle(&mut self) {
        for state in &mut self.states {
            if state[0].abs() + state[1].abs() < INAUDIBLE {
                *state = [0.0; 2];
            }
        }
    }
}
