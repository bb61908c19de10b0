//! What is done to whole planes: pouring, measuring and interleaving. Audio thread.

use std::ops::Range;

use fearless_simd::{dispatch, prelude::*};

use super::Slope;
use super::lanes::{Plane, lane_numbers, load};
use crate::Meter;

/// What [`pour`] does besides.
#[derive(Clone, Copy)]
pub enum Pour {
    /// Adds to what is there.
    Add,
    /// Replaces what is there, meters it, and leaves silence where it came from.
    Move,
}

/// Takes a `range` of frames from each plane into its partner, through `gain`.
pub fn pour(
    simd: super::Simd,
    how: Pour,
    from: &mut [Plane],
    to: &mut [Plane],
    range: Range<usize>,
    gain: Slope,
) -> Meter {
    #[inline(always)]
    fn run<S: Simd>(
        simd: S,
        how: Pour,
        from: &mut [Plane],
        to: &mut [Plane],
        range: Range<usize>,
        gain: Slope,
    ) -> Meter {
        let (width, zero) = (S::f32s::LEN, S::f32s::splat(simd, 0.0));
        let (mut peak, mut energy) = (zero, zero);
        let padded = range.start..range.start + range.len().next_multiple_of(width);
        for (from, to) in from.iter_mut().zip(to) {
            // Sums of its own, so that the processor can work on two planes at once.
            let (mut time, mut own_peak, mut own_energy) = (lane_numbers(simd), zero, zero);
            for (from, to) in from.0[padded.clone()]
                .chunks_exact_mut(width)
                .zip(to.0[padded.clone()].chunks_exact_mut(width))
            {
                let (counts, input) = (time.simd_lt(range.len() as f32), load(simd, from, 0));
                let samples = counts.select(input * gain.at(simd, time), zero);
                match how {
                    Pour::Add => (load(simd, to, 0) + samples).store_slice(to),
                    Pour::Move => {
                        samples.store_slice(to);
                        counts.select(zero, input).store_slice(from);
                        (own_peak, own_energy) =
                            (own_peak.max(samples.abs()), samples.mul_add(samples, own_energy));
                    }
                }
                time += width as f32;
            }
            (peak, energy) = (peak.max(own_peak), energy + own_energy);
        }
        Meter { peak: peak.reduce_max(), energy: f64::from(energy.reduce_sum()) }
    }
    dispatch!(simd.level, simd => match how {
        Pour::Add => run(simd, Pour::Add, from, to, range, gain),
        Pour::Move => run(simd, Pour::Move, from, to, range, gain),
    })
}

/// The largest magnitude in the first `frames` of any plane, or NaN if any is not finite.
pub fn peak(simd: super::Simd, planes: &[Plane], frames: usize) -> f32 {
    #[inline(always)]
    fn run<S: Simd>(simd: S, planes: &[Plane], frames: usize) -> f32 {
        let (width, zero) = (S::f32s::LEN, S::f32s::splat(simd, 0.0));
        let (mut peak, mut poison) = (zero, zero);
        for plane in planes {
            let mut time = lane_numbers(simd);
            for samples in plane.0[..frames.next_multiple_of(width)].chunks_exact(width) {
                let samples = time.simd_lt(frames as f32).select(load(simd, samples, 0), zero);
                (peak, poison) = (peak.max(samples.abs()), samples.mul_add(zero, poison));
                time += width as f32;
            }
        }
        peak.reduce_max() + poison.reduce_sum()
    }
    dispatch!(simd.level, simd => run(simd, planes, frames))
}

/// Fills `output` with the frames of `planes` from `first` on.
pub fn interleave(simd: super::Simd, planes: &[Plane], first: usize, output: &mut [f32]) {
    if let [left, right] = planes {
        // Only a stride that is known becomes shuffles.
        return dispatch!(simd.level, _ => {
            let frames = output.as_chunks_mut().0.iter_mut().zip(&left.0[first..]).zip(&right.0[first..]);
            frames.for_each(|((frame, &left), &right)| *frame = [left, right]);
        });
    }
    for (channel, plane) in planes.iter().enumerate() {
        for (frame, &sample) in output.chunks_exact_mut(planes.len()).zip(&plane.0[first..]) {
            frame[channel] = sample;
        }
    }
}
