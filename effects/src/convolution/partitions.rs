//! A filter in equal partitions, applied to spectra. Made at set-up, run on the audio thread.

use belfry_render::prefetch;
use fearless_simd::{f32x16, prelude::*};
use realfft::num_complex::Complex32;

const LANES: usize = 16;

/// Some neighbouring bins of a spectrum, laid out for vectors.
#[derive(Clone, Copy, Default)]
#[repr(align(64))]
struct Bins {
    re: [f32; LANES],
    im: [f32; LANES],
}

impl Bins {
    #[inline(always)]
    fn new(bins: &[Complex32]) -> Self {
        let mut split = Self::default();
        for ((re, im), bin) in split.re.iter_mut().zip(&mut split.im).zip(bins) {
            (*re, *im) = (bin.re, bin.im);
        }
        split
    }

    #[inline(always)]
    fn load<S: Simd>(&self, simd: S) -> (f32x16<S>, f32x16<S>) {
        (f32x16::from_slice(simd, &self.re), f32x16::from_slice(simd, &self.im))
    }
}

/// The partitions' spectra and as many of the input's, each grouped by bin so that a sum reads straight on.
pub struct Partitions {
    count: usize,
    /// The last partition comes first.
    filter: Vec<Bins>,
    history: Vec<Bins>,
    /// How many bins have been multiplied.
    #[cfg(test)]
    pub work: usize,
}

impl Partitions {
    /// There must be at least one spectrum.
    pub fn new(spectra: &[Vec<Complex32>]) -> Self {
        let group = |first| spectra.iter().rev().map(move |spectrum| Bins::new(&spectrum[first..]));
        let filter: Vec<_> = (0..spectra[0].len()).step_by(LANES).flat_map(group).collect();
        Self {
            count: spectra.len(),
            // A copy and not zeros, so that the system has no pages left to hand out on the audio thread.
            history: filter.clone(),
            filter,
            #[cfg(test)]
            work: 0,
        }
    }

    /// Asks the cache for all that [`apply`](Self::apply) reads.
    #[inline(always)]
    pub fn fetch(&self) {
        for (filter, history) in self.filter.iter().zip(&self.history) {
            [&filter.re, &filter.im, &history.re, &history.im].into_iter().for_each(|half| prefetch(half));
        }
    }

    /// Replaces the input's spectrum number `turn` with the output's. Nothing is read from before turn 0,
    /// so counting from there again forgets all.
    #[inline(always)]
    pub fn apply<S: Simd>(&mut self, simd: S, turn: u64, spectrum: &mut [Complex32]) {
        let (count, slot) = (self.count, (turn % self.count as u64) as usize);
        let older = if turn < count as u64 { 0 } else { count - 1 - slot };
        #[cfg(test)]
        {
            self.work += (slot + 1 + older) * spectrum.len();
        }
        let groups = self.filter.chunks_exact(count).zip(self.history.chunks_exact_mut(count));
        for (bins, (filter, history)) in spectrum.chunks_mut(LANES).zip(groups) {
            history[slot] = Bins::new(bins);
            let (for_older, for_newer) = filter.split_at(count - 1 - slot);
            let mut sums = [f32x16::splat(simd, 0.0); 4];
            for (filter, history) in [(&for_older[..older], &history[slot + 1..]), (for_newer, &*history)] {
                for (filter, input) in filter.iter().zip(history) {
                    let ((a, b), (c, d)) = (filter.load(simd), input.load(simd));
                    let [ac, bd, ad, bc] = sums;
                    sums = [a.mul_add(c, ac), b.mul_add(d, bd), a.mul_add(d, ad), b.mul_add(c, bc)];
                }
            }
            let (re, im) = ((sums[0] - sums[1]).to_array(), (sums[2] + sums[3]).to_array());
            for ((bin, re), im) in bins.iter_mut().zip(re).zip(im) {
                *bin = Complex32::new(re, im);
            }
        }
    }
}
