//! The two-pole section that filters and equalizers are made of. Audio thread.
//!
//! It is a trapezoidal state-variable filter, which is stable however fast it is retuned. Its states are
//! a [prefix sum](crate::scan), so a vector finds many at once, each frame with its own tuning.

use std::f32::consts::PI;

use belfry_render::{MAX_BLOCK, MAX_CHANNELS, Plane, Simd, load};
use fearless_simd::dispatch;
use fearless_simd::prelude::*;

use crate::scan::{REACHED, STEPS, WIDEST, rotate};
use crate::sweep::INAUDIBLE;

/// A moving section is tuned this many frames apart, and interpolated between.
const STRIDE: usize = WIDEST;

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

/// For each half of a state, what it adds to both halves of a later one.
type Weights<V> = [[V; 2]; 2];

/// `sums`, and `state` through `weights`.
#[inline(always)]
fn weigh<S: fearless_simd::Simd>(
    weights: &Weights<S::f32s>,
    state: [S::f32s; 2],
    sums: [S::f32s; 2],
) -> [S::f32s; 2] {
    let [from_band, from_low] = weights;
    [
        from_low[0].mul_add(state[1], from_band[0].mul_add(state[0], sums[0])),
        from_low[1].mul_add(state[1], from_band[1].mul_add(state[0], sums[1])),
    ]
}

/// The tunings of a vector of frames, unrolled.
struct Unrolled<S: fearless_simd::Simd> {
    from_input: [S::f32s; 2],
    /// For each step of the sum, and for the state before the vector.
    steps: [Weights<S::f32s>; STEPS],
    carried: Weights<S::f32s>,
    mix: [S::f32s; 3],
}

impl<S: fearless_simd::Simd> Unrolled<S> {
    #[inline(always)]
    fn new(simd: S, from: &Tuning, to: &Tuning, progress: S::f32s) -> Self {
        let warped = progress.mul_add(to.warped - from.warped, from.warped);
        let pull = warped + progress.mul_add(to.damping - from.damping, from.damping);
        let mut mix = [progress; 3];
        for (tap, mix) in mix.iter_mut().enumerate() {
            *mix = progress.mul_add(to.mix[tap] - from.mix[tap], from.mix[tap]);
        }
        // In a frame the band-pass rises by `scale * (input - low - pull * band)`, and the low-pass by
        // `warped` times the sum of the band-pass before and after.
        let scale = (warped + warped) / warped.mul_add(pull, 1.0);
        // Changes and not whole weights, which at a low cutoff are too near 1 to be precise.
        let mut change = [[-scale * pull, (-scale).mul_add(pull, 2.0) * warped], [-scale, -scale * warped]];
        let mut steps = [change; STEPS];
        for (step, weights) in steps.iter_mut().enumerate().take(S::f32s::LEN.ilog2() as usize) {
            let reached = load(simd, &REACHED[step], 0);
            let [[a, b], [c, d]] = change;
            *weights =
                [[a.mul_add(reached, reached), b * reached], [c * reached, d.mul_add(reached, reached)]];
            for half in &mut change {
                *half = weigh::<S>(weights, [rotate::<S>(half[0], step), rotate::<S>(half[1], step)], *half);
            }
        }
        let [[a, b], [c, d]] = change;
        Self { from_input: [scale, scale * warped], steps, carried: [[a + 1.0, b], [c, d + 1.0]], mix }
    }

    /// Filters a vector of `samples`, and leaves `state` as it is after lane `last`.
    #[inline(always)]
    fn run(&self, simd: S, state: &mut State, samples: &mut [f32], last: usize) {
        let (input, [dry, band_gain, low_gain]) = (load(simd, samples, 0), self.mix);
        let before = [S::f32s::splat(simd, state[0]), S::f32s::splat(simd, state[1])];
        let mut after = [input * self.from_input[0], input * self.from_input[1]];
        for (step, weights) in self.steps.iter().enumerate().take(S::f32s::LEN.ilog2() as usize) {
            after = weigh::<S>(weights, [rotate::<S>(after[0], step), rotate::<S>(after[1], step)], after);
        }
        after = weigh::<S>(&self.carried, before, after);
        // An integrator's output is the mean of its states before and after the frame.
        let is_first = load(simd, &REACHED[0], 0).simd_eq(0.0);
        let band = is_first.select(before[0], rotate::<S>(after[0], 0)) + after[0];
        let low = is_first.select(before[1], rotate::<S>(after[1], 0)) + after[1];
        let output = band.mul_add(band_gain * 0.5, low.mul_add(low_gain * 0.5, input * dry));
        output.store_slice(&mut samples[..S::f32s::LEN]);
        *state = [after[0][last], after[1][last]];
        // Left there, what ran over could be amplified block after block.
        samples[last + 1..S::f32s::LEN].iter_mut().for_each(|sample| *sample = 0.0);
    }
}

/// One section for every channel of a bus.
#[derive(Default)]
pub struct Section {
    states: [State; MAX_CHANNELS],
    /// The settings that `tuning` was made for.
    settings: Option<[f32; 3]>,
    tuning: Tuning,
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
            self.tuning = tune();
        }
        dispatch!(simd.level(), simd => self.run_steady(simd, channels, frames));
        self.settle();
    }

    #[inline(always)]
    fn run_steady<S: fearless_simd::Simd>(&mut self, simd: S, channels: &mut [Plane], frames: usize) {
        let (width, whole) = (S::f32s::LEN, frames - frames % S::f32s::LEN);
        let unrolled = Unrolled::new(simd, &self.tuning, &self.tuning, S::f32s::splat(simd, 0.0));
        for (plane, kept) in channels.iter_mut().zip(&mut self.states) {
            let mut state = *kept;
            for samples in plane.0[..whole].chunks_exact_mut(width) {
                unrolled.run(simd, &mut state, samples, width - 1);
            }
            if whole < frames {
                unrolled.run(simd, &mut state, &mut plane.0[whole..], frames - whole - 1);
            }
            *kept = state;
        }
    }

    /// Filters with a tuning that depends on the progress through the block, from 0 to 1.
    pub fn glide(&mut self, simd: Simd, channels: &mut [Plane], frames: usize, tune: impl Fn(f32) -> Tuning) {
        let mut tunings = [Tuning::default(); MAX_BLOCK / STRIDE + 1];
        for (stride, tuning) in tunings[..=frames.div_ceil(STRIDE)].iter_mut().enumerate() {
            *tuning = tune(frames.min(stride * STRIDE) as f32 / frames as f32);
        }
        dispatch!(simd.level(), simd => self.run_moving(simd, channels, frames, &tunings));
        self.settle();
    }

    #[inline(always)]
    fn run_moving<S: fearless_simd::Simd>(
        &mut self,
        simd: S,
        channels: &mut [Plane],
        frames: usize,
        tunings: &[Tuning],
    ) {
        let (width, lanes) = (S::f32s::LEN, S::f32s::from_fn(simd, |lane| lane as f32));
        for first in (0..frames).step_by(width) {
            let stride = first / STRIDE;
            let progress = (lanes + (first % STRIDE) as f32) / STRIDE.min(frames - stride * STRIDE) as f32;
            let unrolled = Unrolled::new(simd, &tunings[stride], &tunings[stride + 1], progress.min(1.0));
            for (plane, state) in channels.iter_mut().zip(&mut self.states) {
                unrolled.run(simd, state, &mut plane.0[first..], width.min(frames - first) - 1);
            }
        }
    }

    fn settle(&mut self) {
        for state in &mut self.states {
            if state[0].abs() + state[1].abs() < INAUDIBLE {
                *state = [0.0; 2];
            }
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_moving_section_agrees_with_two_trapezoidal_integrators() {
        let tune = |at: f32| Tuning { warped: 0.01 + at, damping: 1.5 - at, mix: [0.25, -at, 1.0] };
        for (simd, frames) in Simd::available().flat_map(|simd| [1, 21, 256].map(|frames| (simd, frames))) {
            let (mut section, mut random) = (Section::default(), fastrand::Rng::with_seed(1));
            let (mut first, mut second) = (0.0, 0.0);
            for _ in 0..3 {
                let input = Plane(std::array::from_fn(|_| random.f32() - 0.5));
                let mut output = [input.clone()];
                section.glide(simd, &mut output, frames, tune);
                for frame in 0..frames {
                    let Tuning { warped, damping, mix } = tune(frame as f32 / frames as f32);
                    let high = (input.0[frame] - (damping + warped) * first - second)
                        / (1.0 + warped * (damping + warped));
                    let band = first + warped * high;
                    let low = second + warped * band;
                    (first, second) = (band + warped * high, low + warped * band);
                    let expected = mix[0] * input.0[frame] + mix[1] * band + mix[2] * low;
                    assert!(
                        (output[0].0[frame] - expected).abs() < 1e-5,
                        "{simd}, frame {frame} of {frames}"
                    );
                }
            }
        }
    }
}
