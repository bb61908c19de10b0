//! How a clip's samples lie in memory: in 16 bits if that loses nothing. Packed by a loader, read on the audio thread.

use std::ops::Range;

use fearless_simd::dispatch;

use crate::Simd;
use crate::dsp::Upcoming;

pub(super) enum Storage {
    Float(Box<[f32]>),
    Linear(Box<[u16]>),
    Companded(Box<[u16]>),
}

/// What 16-bit PCM holds.
mod linear {
    const FULL_SCALE: f32 = 32_768.0;
    /// Adding this rounds a number, and leaves it in the lowest bits.
    const ROUNDER: f32 = (3 << 22) as f32;

    #[inline(always)]
    pub fn pack(sample: f32) -> u16 {
        (sample * FULL_SCALE + ROUNDER).to_bits() as u16
    }

    #[inline(always)]
    pub fn unpack(code: u16) -> f32 {
        f32::from(code as i16) / FULL_SCALE
    }
}

/// A sign, and the 15 bits of a float that vary between `FLOOR` and 4, less `FLOOR`. So it goes 12 dB past full scale,
/// as lossy files do, and its noise is 86 dB under a loud signal and 119 dB under full scale for a quiet one.
mod companded {
    const FLOOR: f32 = 1.0 / 64.0;
    const DROPPED_BITS: u32 = 11;
    pub const LARGEST: f32 = 3.98;

    #[inline(always)]
    pub fn pack(sample: f32) -> u16 {
        let rounded = (sample.abs() + FLOOR).to_bits() - FLOOR.to_bits() + (1 << (DROPPED_BITS - 1));
        (sample.to_bits() >> 16 & 0x8000 | rounded >> DROPPED_BITS & 0x7fff) as u16
    }

    #[inline(always)]
    pub fn unpack(code: u16) -> f32 {
        let magnitude = f32::from_bits(FLOOR.to_bits() + (u32::from(code & 0x7fff) << DROPPED_BITS)) - FLOOR;
        f32::from_bits(magnitude.to_bits() | u32::from(code & 0x8000) << 16)
    }
}

/// Rounds what a lossy codec has decoded, by far less than the codec's own error, so that it can be kept in 16 bits.
///
/// Each sample is rounded by itself, with no scale for the clip, so a stream can come out the same to the bit.
pub fn round_lossy(samples: &mut [f32]) {
    dispatch!(Simd::default().level(), _ => for sample in samples {
        *sample = if sample.abs() <= companded::LARGEST { companded::unpack(companded::pack(*sample)) } else { *sample };
    });
}

impl Storage {
    /// Lays interleaved samples out one channel after another.
    pub fn new(samples: &[f32], channels: usize) -> Self {
        dispatch!(Simd::default().level(), _ => if survive(samples, linear::pack, linear::unpack) {
            Self::Linear(planes(samples, channels, linear::pack))
        } else if survive(samples, companded::pack, companded::unpack) {
            Self::Companded(planes(samples, channels, companded::pack))
        } else {
            Self::Float(planes(samples, channels, |sample| sample))
        })
    }

    /// The samples as they lie, if they need no unpacking.
    #[inline]
    pub fn in_place(&self, range: Range<usize>) -> Option<&[f32]> {
        if let Self::Float(samples) = self { samples.get(range) } else { None }
    }

    /// Fills `out` with the samples from `first` on.
    pub fn unpack(&self, simd: Simd, first: usize, out: &mut [f32]) {
        #[inline(always)]
        fn each<T: Copy>(codes: &[T], out: &mut [f32], unpack: impl Fn(T) -> f32) {
            out.iter_mut().zip(codes).for_each(|(sample, &code)| *sample = unpack(code));
        }
        dispatch!(simd.level(), _ => match self {
            Self::Float(samples) => each(&samples[first..], out, |sample| sample),
            Self::Linear(codes) => each(&codes[first..], out, linear::unpack),
            Self::Companded(codes) => each(&codes[first..], out, companded::unpack),
        });
    }

    #[inline]
    pub fn upcoming(&self, first: usize, step: i64) -> Upcoming {
        match self {
            Self::Float(samples) => Upcoming::new(samples, first, step),
            Self::Linear(codes) | Self::Companded(codes) => Upcoming::new(codes, first, step),
        }
    }
}

/// Whether all come back as they were. A chunk is compared whole, so that it takes vectors.
#[inline(always)]
fn survive(samples: &[f32], pack: impl Fn(f32) -> u16, unpack: impl Fn(u16) -> f32) -> bool {
    for chunk in samples.chunks(1_024) {
        if !chunk.iter().fold(true, |same, &sample| same & (unpack(pack(sample)) == sample)) {
            return false;
        }
    }
    true
}

#[inline(always)]
fn planes<T: Copy + Default>(samples: &[f32], channels: usize, pack: impl Fn(f32) -> T) -> Box<[T]> {
    let mut planes = vec![T::default(); samples.len()];
    for (channel, plane) in planes.chunks_exact_mut((samples.len() / channels).max(1)).enumerate() {
        super::take_channel(samples, channels, channel, plane, &pack);
    }
    planes.into()
}

#[cfg(test)]
mod tests {
    use super::*;

    fn round_trip(samples: &[f32]) -> Storage {
        let storage = Storage::new(samples, 1);
        for simd in Simd::available() {
            let mut out = vec![f32::NAN; samples.len()];
            storage.unpack(simd, 0, &mut out);
            assert!(out == samples, "{simd}");
        }
        storage
    }

    #[test]
    fn nothing_is_lost_whichever_way_a_clip_is_kept() {
        let pcm: Vec<f32> = (i16::MIN..=i16::MAX).map(|code| f32::from(code) / 32_768.0).collect();
        assert!(matches!(round_trip(&pcm), Storage::Linear(_)));
        for odd_one in [1.0, 1e-9, -1.000_1, 2.0 + 1.0 / 32_768.0, 32_768.0] {
            assert!(matches!(round_trip(&[&pcm[..], &[odd_one]].concat()), Storage::Float(_)));
        }
        let mut lossy: Vec<f32> = pcm.iter().map(|sample| sample.powi(3) * 3.97).collect();
        round_lossy(&mut lossy);
        assert!(matches!(round_trip(&lossy), Storage::Companded(_)));
        lossy.push(-4.5);
        round_lossy(&mut lossy);
        assert!(matches!(round_trip(&lossy), Storage::Float(_)) && lossy.last() == Some(&-4.5));
    }

    #[test]
    fn rounding_is_far_under_the_signal_at_any_level() {
        for (amplitude, least_db) in [(3.9, 83.0), (1.0, 83.0), (0.3, 83.0), (0.03, 80.0), (0.001, 55.0)] {
            let sine: Vec<f32> = (0..10_000).map(|frame| amplitude * (frame as f32 * 0.37).sin()).collect();
            let mut rounded = sine.clone();
            round_lossy(&mut rounded);
            let noise: f32 =
                sine.iter().zip(&rounded).map(|(exact, rounded)| (exact - rounded).powi(2)).sum();
            let sinad = 10.0 * (amplitude * amplitude * 5_000.0 / noise).log10();
            assert!(sinad > least_db, "{amplitude}: {sinad} dB");
        }
    }
}
