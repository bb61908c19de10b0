//! Random clips, of every kind that the mixer can be given.

use belfry::*;

use super::Workload;
use crate::rig::ms;
use crate::signal::{noise, spread, wav_bytes};

impl Workload {
    pub(super) fn clip(&mut self) -> Clip {
        let rate = self.pick(&[1_000, 8_000, 22_050, 44_100, 48_000, 48_000, 96_000, 384_000]);
        let channels = self.pick(&[1, 1, 1, 2, 2, 3, 6, 8]);
        let frames = self.pick(&[0, 1, 2, 17, 441, 3_000, 12_000]);
        let mut samples = spread(&noise(self.random.u64(..), frames + 2)[1..=frames], channels);
        // What 16-bit and lossy files decode to is stored in its own way.
        match self.random.u8(..3) {
            0 => samples.iter_mut().for_each(|sample| *sample = (*sample * 32_768.0).round() / 32_768.0),
            1 => belfry_render::round_lossy(&mut samples),
            _ => {}
        }
        let file = AudioFile::bytes("random.wav", wav_bytes(rate, channels as u16, &samples));
        match self.random.u8(..9) {
            0 => self.audio.stream(file).unwrap(),
            1 => self.audio.stream_in_background(file),
            2 => self.audio.load_compressed(file).unwrap(),
            3 => self.audio.load_in_background(file),
            4 => self.hum(rate, channels, frames),
            5 => {
                // The sender that this replaces is dropped, which ends its clip.
                let (sender, clip) = self.audio.pcm_stream(rate, channels, ms(20)).unwrap();
                self.sender.insert(sender).push(&samples);
                clip
            }
            _ => self.audio.load_samples(rate, channels, &samples).unwrap(),
        }
    }

    fn hum(&self, rate: u32, channels: usize, frames: usize) -> Clip {
        let start = move |first: u64| {
            let mut left = frames.saturating_sub(first as usize) * channels;
            move |samples: &mut [f32]| {
                let count = left.min(samples.len());
                samples.fill(0.1);
                left -= count;
                count
            }
        };
        self.audio.generate("hum", rate, channels, start).unwrap()
    }
}
