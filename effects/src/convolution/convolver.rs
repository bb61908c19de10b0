//! Convolves one channel with no latency. Made at set-up, run on the audio thread.
//!
//! The first tick of the impulse is applied directly. The rest is applied by overlap-save in partitions of
//! a tick: the early ones at each tick, and the late ones by [`Tier`]s.

use std::sync::Arc;

use belfry_render::{Plane, TAP_GROUP, convolve};
use fearless_simd::prelude::*;
use realfft::num_complex::Complex32;
use realfft::{ComplexToReal, RealFftPlanner, RealToComplex};
use rustfft::FftPlanner;

use super::partitions::Partitions;
use super::tier::Tier;

/// The frames in a partition.
pub const TICK: usize = 128;
pub const BINS: usize = TICK + 1;

/// Each tier's span, in ticks.
const SPANS: [usize; 2] = [8, 64];

pub struct Convolver {
    /// The first taps, last first.
    head: [f32; TICK],
    early: Partitions,
    tiers: Vec<Tier>,
    forward: Arc<dyn RealToComplex<f32>>,
    inverse: Arc<dyn ComplexToReal<f32>>,
    scratch: Vec<Complex32>,
    /// The previous tick's input, then this one's so far.
    input: [f32; 2 * TICK + TAP_GROUP],
    /// This tick's output, to which the head is added as the input arrives.
    output: [f32; TICK],
    /// Frames since the last reset.
    clock: u64,
}

impl Convolver {
    pub fn new(mut taps: Vec<f32>) -> Self {
        taps.resize(taps.len().next_multiple_of(TICK).max(2 * TICK), 0.0);
        let (mut real_planner, mut planner) = (RealFftPlanner::new(), FftPlanner::new());
        let forward = real_planner.plan_fft_forward(2 * TICK);
        let inverse = real_planner.plan_fft_inverse(2 * TICK);
        let transform = |taps: &[f32]| {
            let (mut signal, mut spectrum) = (forward.make_input_vec(), forward.make_output_vec());
            signal.iter_mut().zip(taps).for_each(|(sample, tap)| *sample = tap / (2 * TICK) as f32);
            // Only buffers of the wrong length make it fail.
            let _ = forward.process(&mut signal, &mut spectrum);
            spectrum
        };
        let mut spectra: Vec<_> = taps[TICK..].chunks(TICK).map(transform).collect();
        let mut tiers = Vec::new();
        for span in SPANS.into_iter().rev() {
            if spectra.len() > 2 * span {
                tiers.push(Tier::new(span, &spectra.split_off(2 * span), &mut planner));
            }
        }
        Self {
            head: std::array::from_fn(|index| taps[TICK - 1 - index]),
            early: Partitions::new(&spectra),
            tiers,
            scratch: vec![Complex32::ZERO; forward.get_scratch_len().max(inverse.get_scratch_len())],
            forward,
            inverse,
            input: [0.0; _],
            output: [0.0; _],
            clock: 0,
        }
    }

    pub fn reset(&mut self) {
        (self.input, self.output, self.clock) = ([0.0; _], [0.0; _], 0);
    }

    /// Overwrites as many frames of `output` as `input` has.
    #[inline(always)]
    pub fn process<S: Simd>(&mut self, simd: S, mut input: &[f32], mut output: &mut [f32]) {
        while !input.is_empty() {
            let phase = (self.clock % TICK as u64) as usize;
            let frames = input.len().min(TICK - phase);
            self.input[TICK + phase..][..frames].copy_from_slice(&input[..frames]);
            self.apply_head(simd, phase, &mut output[..frames]);
            (input, output) = (&input[frames..], &mut output[frames..]);

            for tier in &mut self.tiers {
                tier.work(simd, self.clock, self.clock + frames as u64);
            }
            self.clock += frames as u64;
            if phase + frames == TICK {
                self.tick(simd);
            }
        }
    }

    #[inline(always)]
    fn apply_head<S: Simd>(&self, simd: S, phase: usize, output: &mut [f32]) {
        let mut head = Plane::SILENT;
        convolve(simd, &self.input[phase + 1..], &self.head, &mut head, output.len());
        for ((output, head), rest) in output.iter_mut().zip(&head.0).zip(&self.output[phase..]) {
            *output = head + rest;
        }
    }

    /// Works out what the input so far adds to the next tick's output.
    #[inline(always)]
    fn tick<S: Simd>(&mut self, simd: S) {
        let tick = self.clock / TICK as u64 - 1;
        let (mut signal, mut spectrum) = ([0.0; 2 * TICK], [Complex32::ZERO; BINS]);
        signal.copy_from_slice(&self.input[..2 * TICK]);
        self.input.copy_within(TICK..2 * TICK, 0);

        let _ = self.forward.process_with_scratch(&mut signal, &mut spectrum, &mut self.scratch);
        self.tiers.iter_mut().for_each(|tier| tier.gather(tick, &spectrum));
        self.early.apply(simd, tick, &mut spectrum);
        for tier in &self.tiers {
            tier.add_to(tick, &mut spectrum);
        }
        // The tiers' rounding leaves a trace of an imaginary part in the end bins, which this reports but ignores.
        let _ = self.inverse.process_with_scratch(&mut spectrum, &mut signal, &mut self.scratch);
        self.output.copy_from_slice(&signal[TICK..]);
    }
}

#[cfg(test)]
mod tests {
    use fearless_simd::{Level, dispatch};

    use super::*;

    /// The bins multiplied so far. Every transform goes with some of them, so this follows those too.
    fn work(convolver: &Convolver) -> usize {
        convolver.early.work
            + convolver.tiers.iter().flat_map(|tier| &tier.bins).map(|bin| bin.work).sum::<usize>()
    }

    #[test]
    fn no_block_does_much_more_than_its_share() {
        const TAPS: usize = 240_000;
        let mut convolver = Convolver::new(vec![0.001; TAPS]);
        let mut run = |frames: usize| {
            let before = work(&convolver);
            dispatch!(Level::new(), simd => convolver.process(simd, &[0.5; 256][..frames], &mut [0.0; 256]));
            work(&convolver) - before
        };
        for _ in 0..TAPS / 256 + 64 {
            run(256);
        }
        for frames in [1, 7, 64, 100, 128, 255, 256] {
            let costs: Vec<_> = (0..32_768 / frames).map(|_| run(frames)).collect();
            let per_frame = costs.iter().sum::<usize>() / (costs.len() * frames);
            let worst = costs.into_iter().fold(0, usize::max);
            // Even partitions of a tick would take nearly 1900 for each frame.
            assert!((1..120).contains(&per_frame), "{per_frame}");
            assert!(
                worst <= per_frame * (frames + 64),
                "blocks of {frames}: {worst} against {per_frame} a frame"
            );
        }
    }
}
