//! From a sound field to two ears. Made at set-up, run on the audio thread.
//!
//! On headphones, positioned voices are added into their bus's third-order ambisonic field, which is
//! decoded once. So a voice costs a few more sums, and no filter of its own.

use std::sync::Arc;

use fearless_simd::dispatch;

use crate::MAX_BLOCK;
use crate::Simd;
use crate::dsp::{Plane, TAP_GROUP, convolve, peak};

/// The channels of a third-order field: real spherical harmonics in ACN order with N3D scaling.
pub const FIELD_CHANNELS: usize = 16;

/// For each channel of the field, its impulse response at the left and the right ear, frame by frame.
/// All have one length, of at least 1.
pub type EarFilters = Arc<[Vec<[f32; 2]>; FIELD_CHANNELS]>;

/// The field of a sound from a direction, which has length 1, with +X ahead, +Y to the left and +Z up.
pub fn harmonics([x, y, z]: [f32; 3]) -> [f32; FIELD_CHANNELS] {
    let root = f32::sqrt;
    let (xx, yy, zz) = (x * x, y * y, z * z);
    [
        1.0,
        root(3.0) * y,
        root(3.0) * z,
        root(3.0) * x,
        root(15.0) * x * y,
        root(15.0) * y * z,
        root(5.0 / 4.0) * (3.0 * zz - 1.0),
        root(15.0) * x * z,
        root(15.0 / 4.0) * (xx - yy),
        root(35.0 / 8.0) * y * (3.0 * xx - yy),
        root(105.0) * x * y * z,
        root(21.0 / 8.0) * y * (5.0 * zz - 1.0),
        root(7.0 / 4.0) * z * (5.0 * zz - 3.0),
        root(21.0 / 8.0) * x * (5.0 * zz - 1.0),
        root(105.0 / 4.0) * z * (xx - yy),
        root(35.0 / 8.0) * x * (xx - 3.0 * yy),
    ]
}

/// A filter with less than this share of its channel's energy, -100 dB, is left out.
const NEGLIGIBLE: f32 = 1e-10;

/// One bus's decoder.
///
/// It filters for what the ears share and for how they differ. If the head is symmetric, each channel
/// has only one of the two, which halves the work.
#[derive(Clone)]
pub(crate) struct Decoder {
    channels: Box<[Channel]>,
    /// Room for one channel's history and a block after it.
    window: Box<[f32]>,
}

#[derive(Clone)]
struct Channel {
    /// Half the sum and half the difference of the ears' filters, last tap first.
    filters: [Option<Arc<[f32]>>; 2],
    /// The frames that the filters still need.
    history: Box<[f32]>,
    /// For how many more frames that holds sound. Sources level with the ears leave six channels silent.
    ringing: usize,
}

impl Channel {
    fn new(ears: &[[f32; 2]]) -> Self {
        let length = ears.len().next_multiple_of(TAP_GROUP);
        let energy = |taps: &[f32]| taps.iter().map(|tap| tap * tap).sum::<f32>();
        let filters = [1.0, -1.0].map(|sign| {
            let taps = ears.iter().rev().map(|[left, right]| (left + sign * right) / 2.0);
            let taps: Arc<[f32]> = std::iter::repeat_n(0.0, length - ears.len()).chain(taps).collect();
            (energy(&taps) > NEGLIGIBLE * energy(ears.as_flattened())).then_some(taps)
        });
        Self { filters, history: vec![0.0; length - 1].into(), ringing: 0 }
    }

    /// Empties `plane` into the sum and the difference.
    fn decode(
        &mut self,
        simd: Simd,
        plane: &mut Plane,
        window: &mut [f32],
        outputs: &mut [Plane; 2],
        frames: usize,
    ) {
        let fed = peak(simd, std::slice::from_ref(plane), frames) != 0.0;
        if fed || self.ringing > 0 {
            let memory = self.history.len();
            window[..memory].copy_from_slice(&self.history);
            window[memory..][..frames].copy_from_slice(&plane.0[..frames]);
            for (filter, output) in self.filters.iter().zip(outputs) {
                if let Some(taps) = filter {
                    dispatch!(simd.level(), simd => convolve(simd, window, taps, output, frames));
                }
            }
            self.history.copy_from_slice(&window[frames..][..memory]);
            self.ringing = if fed { memory } else { self.ringing.saturating_sub(frames) };
        }
        *plane = Plane::SILENT;
    }
}

impl Decoder {
    pub fn new(filters: &EarFilters) -> Self {
        let window = vec![0.0; filters[0].len().next_multiple_of(TAP_GROUP) + MAX_BLOCK].into();
        Self { channels: filters.iter().map(|ears| Channel::new(ears)).collect(), window }
    }

    /// Empties `field` into `ears`, if it was `fed` or is still ringing. Returns whether it was either.
    pub fn decode(
        &mut self,
        simd: Simd,
        field: &mut [Plane],
        fed: bool,
        ears: &mut [Plane],
        frames: usize,
    ) -> bool {
        let sounding = fed || self.channels.iter().any(|channel| channel.ringing > 0);
        let ([left, right, ..], true) = (ears, sounding) else { return false };
        let mut outputs = [Plane::SILENT; 2];
        for (channel, plane) in self.channels.iter_mut().zip(field) {
            channel.decode(simd, plane, &mut self.window, &mut outputs, frames);
        }
        let [shared, difference] = &outputs;
        for (ear, sign) in [(left, 1.0), (right, -1.0)] {
            for ((sample, shared), difference) in ear.0[..frames].iter_mut().zip(&shared.0).zip(&difference.0)
            {
                *sample += shared + sign * difference;
            }
        }
        true
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_harmonics_are_orthonormal() {
        const POINTS: usize = 4_000;
        let mut products = [[0.0; FIELD_CHANNELS]; FIELD_CHANNELS];
        for point in 0..POINTS {
            let z = 1.0 - (2 * point + 1) as f32 / POINTS as f32;
            let (sin, cos) = ((point as f64 * 2.399_963_229_728_653) % std::f64::consts::TAU).sin_cos();
            let field = harmonics([cos as f32 * (1.0 - z * z).sqrt(), sin as f32 * (1.0 - z * z).sqrt(), z]);
            for (row, a) in products.iter_mut().zip(field) {
                row.iter_mut().zip(field).for_each(|(product, b)| *product += a * b / POINTS as f32);
            }
        }
        for (index, row) in products.iter().enumerate() {
            assert!(
                row.iter()
                    .enumerate()
                    .all(|(other, product)| (product - f32::from(index == other)).abs() < 1e-3)
            );
        }
    }

    #[test]
    fn an_impulse_comes_out_as_its_channels_filters_across_blocks() {
        let filter = |channel| (0..70).map(|tap| [(channel * 100 + tap) as f32, -(tap as f32)]).collect();
        let filters: EarFilters = Arc::new(std::array::from_fn(filter));
        for simd in Simd::available() {
            let (mut decoder, mut field, mut heard) =
                (Decoder::new(&filters), [Plane::SILENT; FIELD_CHANNELS], Vec::new());
            field[5].0[2] = 1.0;
            for (block, frames) in [3, 50, 1, 100].into_iter().enumerate() {
                let mut ears = [Plane::SILENT; 2];
                assert!(decoder.decode(simd, &mut field, block == 0, &mut ears, frames));
                heard.extend((0..frames).map(|frame| [ears[0].0[frame], ears[1].0[frame]]));
            }
            assert_eq!(heard[2..72], filters[5]);
            assert!(!decoder.decode(simd, &mut field, false, &mut [Plane::SILENT; 2], 10));
        }
    }
}
