//! An impulse response, checked and then fitted to the mix's rate and speakers. Never on the audio thread.

use std::ops::RangeInclusive;

use belfry_render::{Config, Converter, Format, Layout, MAX_BLOCK, Simd};

use super::Convolution;
use crate::reverb::blend::sides;
use crate::sweep::INAUDIBLE;

const SAMPLE_RATES: RangeInclusive<u32> = 8_000..=384_000;

/// Why some samples cannot be used as an impulse response.
#[derive(Clone, Debug, PartialEq, thiserror::Error)]
#[non_exhaustive]
pub enum ImpulseError {
    /// The sample rate is out of range.
    #[error("the impulse's sample rate is {0} Hz, but must be from 8000 to 384000")]
    SampleRate(u32),
    /// No layout has this many channels.
    #[error("the impulse has {0} channels, but must have 1, 2, 4, 6 or 8")]
    Channels(usize),
    /// The samples are not a whole number of frames.
    #[error("the impulse ends partway through a frame")]
    PartialFrame,
    /// It lasts this many seconds, which is over [`Convolution::MAX_SECONDS`].
    #[error("the impulse lasts {0:.2} s, but the limit is {limit} s", limit = Convolution::MAX_SECONDS)]
    TooLong(f64),
    /// This frame has a sample that is infinite or not a number.
    #[error("frame {0} of the impulse is not a finite number")]
    NotFinite(usize),
    /// It has no frames, or only zeros.
    #[error("the impulse is empty or silent")]
    Silent,
}

pub struct Impulse {
    pub sample_rate: u32,
    pub layout: Layout,
    /// Interleaved, and divided by `peak`.
    pub samples: Vec<f32>,
    peak: f32,
}

impl Impulse {
    pub fn new(sample_rate: u32, channels: usize, samples: &[f32]) -> Result<Self, ImpulseError> {
        let layout = Layout::ALL.into_iter().find(|layout| layout.channels() == channels);
        let layout = layout.ok_or(ImpulseError::Channels(channels))?;
        if !SAMPLE_RATES.contains(&sample_rate) {
            return Err(ImpulseError::SampleRate(sample_rate));
        }
        if !samples.len().is_multiple_of(channels) {
            return Err(ImpulseError::PartialFrame);
        }
        let seconds = (samples.len() / channels) as f64 / f64::from(sample_rate);
        if seconds > f64::from(Convolution::MAX_SECONDS) {
            return Err(ImpulseError::TooLong(seconds));
        }
        if let Some(index) = samples.iter().position(|sample| !sample.is_finite()) {
            return Err(ImpulseError::NotFinite(index / channels));
        }
        let peak = samples.iter().fold(0.0, |peak, sample| sample.abs().max(peak));
        if !peak.is_normal() {
            return Err(ImpulseError::Silent);
        }
        let scaled = samples.iter().map(|sample| sample / peak);
        let samples = scaled.map(|sample| if sample.abs() < INAUDIBLE { 0.0 } else { sample }).collect();
        Ok(Self { sample_rate, layout, samples, peak })
    }

    /// Each channel of `format` but the LFE, and its taps.
    pub fn fit(&self, format: &Format, normalise: bool) -> Vec<(usize, Vec<f32>)> {
        let speakers: Vec<_> = sides(format.layout)
            .map(|(channel, sides)| (channel, self.for_speaker(format.layout, channel, sides)))
            .collect();
        // Measured at the impulse's own rate, so that the level is the same at every mix rate.
        let energy: f64 = speakers.iter().flat_map(|(_, taps)| taps).map(|&tap| f64::from(tap).powi(2)).sum();
        let gain = match normalise && energy > 0.0 {
            true => (speakers.len() as f64 / energy).sqrt() as f32,
            false => self.peak,
        };
        speakers.into_iter().map(|(channel, taps)| (channel, self.resample(taps, gain, format))).collect()
    }

    /// A speaker's own channel if the layouts match, and otherwise the mean of those on its side.
    fn for_speaker(&self, layout: Layout, channel: usize, [left, right]: [f32; 2]) -> Vec<f32> {
        let weights: Vec<_> = match layout == self.layout {
            true => vec![(channel, 1.0)],
            false => sides(self.layout).map(|(from, [l, r])| (from, l * left + r * right)).collect(),
        };
        let total: f32 = weights.iter().map(|(_, weight)| weight).sum();
        let mean = |frame: &[f32]| weights.iter().map(|&(from, weight)| frame[from] * (weight / total)).sum();
        self.samples.chunks_exact(self.layout.channels()).map(mean).collect()
    }

    fn resample(&self, mut taps: Vec<f32>, mut gain: f32, format: &Format) -> Vec<f32> {
        /// The converter clamps at 1, and can overshoot its input's peak.
        const HEADROOM: f32 = 8.0;
        /// Frames, at the lower rate, for its ringing to end.
        const RINGING: f64 = 64.0;

        if self.sample_rate != format.sample_rate {
            let ratio = f64::from(format.sample_rate) / f64::from(self.sample_rate);
            // The baseline level, so that the taps are the same at all of them.
            let simd = Simd::BASELINE;
            let (sample_rate, layout) = (self.sample_rate, Layout::Mono);
            let from = Config {
                sample_rate,
                layout,
                block: MAX_BLOCK,
                voices: 0,
                buses: 0,
                simd,
                quality: Default::default(),
            };
            let frames = (taps.len() as f64 * ratio + RINGING * ratio.max(1.0)) as usize;
            let mut source = std::mem::replace(&mut taps, vec![0.0; frames]).into_iter();
            Converter::new(&from, format.sample_rate, 1)
                .convert(&mut taps, |buffer| buffer.fill_with(|| source.next().unwrap_or(0.0) / HEADROOM));
            // More taps to the second would otherwise add up to more.
            gain *= HEADROOM / ratio as f32;
        }
        taps.iter_mut().for_each(|tap| *tap *= gain);
        taps
    }
}
