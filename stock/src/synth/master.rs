//! From a recipe's sound to a file, at a known loudness. Loader threads.

use ebur128::{EbuR128, Mode};

use super::{Track, frames};
use crate::Audio;

/// Integrated loudness in LUFS, by ITU-R BS.1770. What is shorter than its 0.4 s gate is padded with silence.
pub fn loudness(channels: &[Track]) -> f32 {
    let measure = || {
        let mut meter = EbuR128::new(channels.len() as u32, crate::RATE, Mode::I)?;
        meter.add_frames_planar_f32(&channels.iter().map(|track| &track.0[..]).collect::<Vec<_>>())?;
        meter.add_frames_f32(&vec![0.0; channels.len() * frames(0.4).saturating_sub(channels[0].0.len())])?;
        meter.loudness_global()
    };
    measure().expect("the channels are one or two, and equally long") as f32
}

/// The channels, scaled to `lufs`. The recipe must leave room for its peaks.
pub fn master(channels: &[Track], lufs: f32) -> Audio {
    Audio::new(channels, 10f32.powf((lufs - loudness(channels)) / 20.0))
}

impl Audio {
    pub(crate) fn new(channels: &[Track], gain: f32) -> Self {
        let mut samples = vec![0; channels.len() * channels[0].0.len()];
        for (channel, track) in channels.iter().enumerate() {
            for (frame, sample) in samples.chunks_exact_mut(channels.len()).zip(&track.0) {
                let scaled = sample * gain * 32_768.0;
                frame[channel] = (scaled + 0.5f32.copysign(scaled)) as i16;
            }
        }
        Self { channels: channels.len(), samples }
    }
}
