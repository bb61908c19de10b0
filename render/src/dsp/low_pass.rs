//! A voice's two-pole Butterworth low-pass. Audio thread.
//!
//! By partial fractions, it is the input plus the real part of one complex pole:
//! `state[n] = pole * state[n - 1] + x[n]`. A recurrence of first order is a prefix sum, which a
//! vector takes in a few shifts, and this form stays quiet while the cutoff moves.

use std::f64::consts::PI;

use fearless_simd::prelude::*;
use num_complex::{Complex32, Complex64};

use super::kernel::Signal;
use super::lanes::{WIDEST, lane_numbers, load, pick};

/// At this cutoff, in octaves above the mix rate, the filter is left out: 0.49 of the rate.
pub const OPEN_CUTOFF: f32 = -1.029;

/// What a channel's filter remembers, scaled so that a steady input leaves its own value at any cutoff.
pub type Memory = Complex32;

/// The coefficients for one cutoff.
#[derive(Clone, Default)]
pub struct LowPass {
    cutoff: f32,
    direct: f32,
    residue: Complex32,
    state_to_memory: Complex32,
    memory_to_state: Complex32,
    /// The real and imaginary parts of the pole, its square, its cube and so on.
    powers: [[f32; WIDEST]; 2],
}

/// A filter and one channel's memory of it.
pub struct Filter<'a> {
    pub low_pass: &'a LowPass,
    pub memory: &'a mut Memory,
}

impl LowPass {
    /// Sets the cutoff, in octaves above the mix rate.
    #[inline]
    pub fn tune(&mut self, cutoff: f32) {
        if cutoff != self.cutoff {
            *self = Self::new(cutoff);
        }
    }

    fn new(cutoff: f32) -> Self {
        let narrow = |value: Complex64| Complex32::new(value.re as f32, value.im as f32);
        let warped = (PI * f64::from(cutoff).exp2()).tan();
        let analogue = Complex64::new(-1.0, 1.0) * (warped / 2f64.sqrt());
        let pole = (1.0 + analogue) / (1.0 - analogue);
        let gain = (1.0 - pole).norm_sqr() / 4.0;
        let residue = 2.0 * gain * (1.0 + pole).powi(2) / (pole * (pole - pole.conj()));

        // By doubling, so that few of the products wait for each other.
        let mut powers = [pole; WIDEST];
        for known in [1, 2, 4, 8] {
            (0..known).for_each(|index| powers[known + index] = powers[known - 1] * powers[index]);
        }
        let powers = powers.map(narrow);
        Self {
            cutoff,
            direct: (gain / pole.norm_sqr()) as f32,
            residue: narrow(residue),
            state_to_memory: narrow(1.0 - pole),
            memory_to_state: narrow((1.0 - pole).inv()),
            powers: [powers.map(|power| power.re), powers.map(|power| power.im)],
        }
    }
}

#[derive(Clone, Copy)]
struct Complexes<S: Simd> {
    re: S::f32s,
    im: S::f32s,
}

impl<S: Simd> Complexes<S> {
    /// Adds `factors` times the chosen `lanes` of `other`.
    #[inline(always)]
    fn plus(self, simd: S, factors: Self, other: Self, lanes: S::i32s) -> Self {
        let (re, im) = (pick(simd, other.re, lanes), pick(simd, other.im, lanes));
        Self {
            re: factors.re.mul_add(re, (-factors.im).mul_add(im, self.re)),
            im: factors.re.mul_add(im, factors.im.mul_add(re, self.im)),
        }
    }
}

const MOST_SHIFTS: usize = WIDEST.ilog2() as usize;

/// A signal through the filter.
pub struct Filtered<'a, S: Simd, I> {
    simd: S,
    input: I,
    low_pass: &'a LowPass,
    /// For shifts by 1, 2, 4 and 8: the lane that each takes from, and its weight.
    shifts: [(S::i32s, Complexes<S>); MOST_SHIFTS],
    powers: Complexes<S>,
    /// The states that go with the previous vector.
    states: Complexes<S>,
}

impl<'a, S: Simd, I> Filtered<'a, S, I> {
    #[inline(always)]
    pub fn new(simd: S, input: I, low_pass: &'a LowPass, memory: Memory) -> Self {
        let (lanes, zero) = (lane_numbers(simd), S::f32s::splat(simd, 0.0));
        let [re, im] = &low_pass.powers;
        let powers = Complexes { re: load(simd, re, 0), im: load(simd, im, 0) };
        let mut shifts = [(lanes.to_int(), powers); MOST_SHIFTS];
        for (index, (from, weights)) in shifts.iter_mut().enumerate() {
            let shift = 1 << index;
            let has_source = lanes.simd_ge(shift as f32);
            *from = (lanes - shift as f32).max(zero).to_int();
            weights.re = has_source.select(S::f32s::splat(simd, re[shift - 1]), zero);
            weights.im = has_source.select(S::f32s::splat(simd, im[shift - 1]), zero);
        }
        let state = memory * low_pass.memory_to_state;
        let states = Complexes { re: S::f32s::splat(simd, state.re), im: S::f32s::splat(simd, state.im) };
        Self { simd, input, low_pass, shifts, powers, states }
    }

    /// The memory after one lane of the latest vector.
    #[inline(always)]
    pub fn memory_at_lane(&self, lane: usize) -> Memory {
        let lanes = S::i32s::splat(self.simd, lane as i32);
        let (re, im) = (pick(self.simd, self.states.re, lanes), pick(self.simd, self.states.im, lanes));
        let memory = Complex32::new(re[0], im[0]) * self.low_pass.state_to_memory;
        // Not every processor can be told to flush denormals.
        if memory.l1_norm() < 1e-20 { Memory::ZERO } else { memory }
    }
}

impl<S: Simd, I: Signal<S>> Signal<S> for Filtered<'_, S, I> {
    #[inline(always)]
    fn next(&mut self) -> S::f32s {
        let (simd, width) = (self.simd, S::f32s::LEN);
        let input = self.input.next();
        let (from, weights) = self.shifts[0];
        let previous = pick(simd, input, from);
        let mut states = Complexes { re: weights.re.mul_add(previous, input), im: weights.im * previous };
        for shift in 1..width.ilog2() as usize {
            let (from, weights) = self.shifts[shift];
            states = states.plus(simd, weights, states, from);
        }
        self.states = states.plus(simd, self.powers, self.states, S::i32s::splat(simd, width as i32 - 1));

        let LowPass { direct, residue, .. } = *self.low_pass;
        self.states.re.mul_add(residue.re, self.states.im.mul_add(-residue.im, input * direct))
    }
}
