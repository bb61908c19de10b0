//! Filters over a window of frames: short symmetric ones, and long ones of any shape. Audio thread.

use fearless_simd::{dispatch, prelude::*};

use super::lanes::{Plane, WIDEST, load};

/// The radii that have an unrolled loop.
pub const RADII: [usize; 6] = [5, 8, 12, 16, 20, 24];
pub const MAX_RADIUS: usize = RADII[RADII.len() - 1];

/// A filter with no delay: the middle tap, then the weight of each pair around it.
#[derive(Clone)]
pub struct Fir {
    /// One of [`RADII`].
    pub radius: usize,
    pub taps: [f32; MAX_RADIUS + 1],
}

impl Fir {
    /// Writes `count` samples, the first centred on `input[radius]`. Both need a vector of slack.
    pub fn apply(&self, simd: super::Simd, input: &[f32], output: &mut [f32], count: usize) {
        dispatch!(simd.level, simd => match self.radius {
            5 => self.unrolled::<_, 5>(simd, input, output, count),
            8 => self.unrolled::<_, 8>(simd, input, output, count),
            12 => self.unrolled::<_, 12>(simd, input, output, count),
            16 => self.unrolled::<_, 16>(simd, input, output, count),
            20 => self.unrolled::<_, 20>(simd, input, output, count),
            _ => self.unrolled::<_, MAX_RADIUS>(simd, input, output, count),
        })
    }

    #[inline(always)]
    fn unrolled<S: Simd, const RADIUS: usize>(
        &self,
        simd: S,
        input: &[f32],
        output: &mut [f32],
        count: usize,
    ) {
        let (width, taps) = (S::f32s::LEN, self.taps);
        for (index, output) in output[..count.next_multiple_of(width)].chunks_exact_mut(width).enumerate() {
            let window = &input[index * width..][..2 * RADIUS + width];
            let mut sum = load(simd, window, RADIUS) * taps[0];
            for (distance, &tap) in taps[..=RADIUS].iter().enumerate().skip(1) {
                let pair = load(simd, window, RADIUS - distance) + load(simd, window, RADIUS + distance);
                sum = pair.mul_add(tap, sum);
            }
            sum.store_slice(output);
        }
    }
}

/// Taps a vector apart meet the same vectors of input, so this many of them share each load.
const SHARING: usize = 4;
/// The length of a filter for [`convolve`] is a multiple of this.
pub const TAP_GROUP: usize = SHARING * WIDEST;

/// Adds `input` through `taps`, last first, into `frames` frames of `output`, and perhaps into its slack.
/// The input starts with the earlier frames that the filter needs, and has [`TAP_GROUP`] frames of slack.
#[inline(always)]
pub fn convolve<S: Simd>(simd: S, input: &[f32], taps: &[f32], output: &mut Plane, frames: usize) {
    let width = S::f32s::LEN;
    // Eight sums at once hide how long each takes.
    for first in (0..frames).step_by(8 * width) {
        if frames - first > 4 * width {
            convolve_run::<S, 8>(simd, &input[first..], taps, &mut output.0[first..]);
        } else {
            convolve_run::<S, 4>(simd, &input[first..], taps, &mut output.0[first..]);
        }
    }
}

#[inline(always)]
fn convolve_run<S: Simd, const VECTORS: usize>(simd: S, input: &[f32], taps: &[f32], output: &mut [f32]) {
    let width = S::f32s::LEN;
    let mut sums = [S::f32s::splat(simd, 0.0); VECTORS];
    for (group, taps) in taps.chunks_exact(SHARING * width).enumerate() {
        let input = &input[group * SHARING * width..][..(VECTORS + SHARING) * width - 1];
        for phase in 0..width {
            let window = &input[phase..][..(VECTORS + SHARING - 1) * width];
            for shift in 0..SHARING {
                for (vector, sum) in sums.iter_mut().enumerate() {
                    let samples = load(simd, window, (vector + shift) * width);
                    *sum = samples.mul_add(taps[phase + shift * width], *sum);
                }
            }
        }
    }
    for (output, sum) in output[..VECTORS * width].chunks_exact_mut(width).zip(sums) {
        (load(simd, output, 0) + sum).store_slice(output);
    }
}
