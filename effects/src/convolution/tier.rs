//! The late part of an impulse, at an even cost. Made at set-up, run on the audio thread.
//!
//! From tick to tick, each bin of the input's spectrum is a signal, and the same bin of the impulse's
//! partitions is a filter for it. A tier does those convolutions by FFT in their turn, `span` ticks at a
//! time. That saves as much as a large partition would, but comes as one small job for each bin in place
//! of one large transform, and the jobs are spread over the frames of the next span.

use std::sync::Arc;

use belfry_render::prefetch;
use fearless_simd::Simd;
use realfft::num_complex::Complex32;
use rustfft::{Fft, FftPlanner};

use super::convolver::{BINS, TICK};
use super::partitions::Partitions;

const BINS_PER_CACHE_LINE: usize = 8;

type Spectrum = [Complex32; BINS];

pub struct Tier {
    /// A power of two. The tier starts two spans into the filter: one to gather, and one to work.
    span: usize,
    forward: Arc<dyn Fft<f32>>,
    inverse: Arc<dyn Fft<f32>>,
    pub bins: Vec<Partitions>,
    /// A ring of four spans, in which the jobs read two while another is gathered.
    inputs: Vec<Spectrum>,
    /// A ring of two spans, in which the jobs write one while the other is handed out.
    outputs: Vec<Spectrum>,
    signal: Vec<Complex32>,
    scratch: Vec<Complex32>,
}

impl Tier {
    /// `spectra` are those of the filter's partitions, from two spans in.
    pub fn new(span: usize, spectra: &[Vec<Complex32>], planner: &mut FftPlanner<f32>) -> Self {
        let size = 2 * span;
        let (forward, inverse) = (planner.plan_fft_forward(size), planner.plan_fft_inverse(size));
        let transform = |bin: usize, spectra: &[Vec<Complex32>]| {
            let mut signal: Vec<_> = spectra.iter().map(|spectrum| spectrum[bin] / size as f32).collect();
            signal.resize(size, Complex32::ZERO);
            forward.process(&mut signal);
            signal
        };
        let bins = (0..BINS)
            .map(|bin| spectra.chunks(span).map(|spectra| transform(bin, spectra)).collect::<Vec<_>>())
            .map(|spectra| Partitions::new(&spectra))
            .collect();
        let scratch = forward.get_inplace_scratch_len().max(inverse.get_inplace_scratch_len());
        Self {
            span,
            forward,
            inverse,
            bins,
            inputs: vec![[Complex32::ZERO; BINS]; 4 * span],
            outputs: vec![[Complex32::ZERO; BINS]; 2 * span],
            signal: vec![Complex32::ZERO; size],
            scratch: vec![Complex32::ZERO; scratch],
        }
    }

    /// Does the jobs that fall due between two frames.
    #[inline(always)]
    pub fn work<S: Simd>(&mut self, simd: S, from: u64, to: u64) {
        let (span, period) = (self.span, (self.span * TICK) as u64);
        let due = |frame: u64| frame.saturating_sub(period) * BINS as u64 / period;
        for job in due(from)..due(to) {
            let (turn, bin) = (job / BINS as u64, (job % BINS as u64) as usize);
            // The transforms give what later jobs need time to arrive.
            self.bins[(bin + 1) % BINS].fetch();
            let later = (bin + BINS_PER_CACHE_LINE).min(BINS - 1);
            for (row, value) in (turn as usize % 4 * span + 3 * span..).zip(&mut self.signal) {
                let input = &self.inputs[row & (4 * span - 1)];
                *value = input[bin];
                prefetch(&input[later]);
            }
            if turn == 0 {
                self.signal[..span].fill(Complex32::ZERO);
            }
            self.forward.process_with_scratch(&mut self.signal, &mut self.scratch);
            self.bins[bin].apply(simd, turn, &mut self.signal);
            self.inverse.process_with_scratch(&mut self.signal, &mut self.scratch);
            for (output, value) in
                self.outputs[turn as usize % 2 * span..].iter_mut().zip(&self.signal[span..])
            {
                output[bin] = *value;
                prefetch(&output[later]);
            }
        }
    }

    /// Takes the input's spectrum for a tick.
    #[inline(always)]
    pub fn gather(&mut self, tick: u64, spectrum: &Spectrum) {
        self.inputs[tick as usize & (4 * self.span - 1)] = *spectrum;
    }

    /// Adds this tier's part of the output's spectrum for a tick.
    #[inline(always)]
    pub fn add_to(&self, tick: u64, spectrum: &mut Spectrum) {
        if tick >= 2 * self.span as u64 {
            let output = &self.outputs[tick as usize & (2 * self.span - 1)];
            spectrum.iter_mut().zip(output).for_each(|(sum, bin)| *sum += bin);
        }
    }
}
