//! The look-ahead limiter that ends the master bus, and that the limiter effect is made of. Audio thread.
//!
//! The gain that each frame needs is held, released slowly, and averaged over the look-ahead. Every
//! term of that average is low enough for the frame now leaving the delay, so it cannot overshoot.
//! While nothing passes the ceiling, the gain is exactly 1.

use fearless_simd::dispatch;

use crate::dsp::{Plane, peak};
use crate::hold::{Hold, lower};
use crate::{MAX_BLOCK, Simd, Sweep};

const FULL_SCALE: f32 = 1.0;
const LOOK_AHEAD_SECONDS: f32 = 1.0 / 750.0;
/// Half a cycle at 20 Hz, so that the gain does not ride the wave of a loud bass note.
const HOLD_SECONDS: f32 = 0.025;
const RELEASE_SECONDS: f32 = 0.08;
/// Keeps the needed gain far above the rounding of the running sum.
const LOUDEST_INPUT: f32 = 1e6;

/// Turns all channels down together, just before any would pass a ceiling.
pub struct Limiter {
    simd: Simd,
    sample_rate: f32,
    look_ahead: usize,
    release: f64,
    /// For each channel, `look_ahead` old frames and room for a block.
    delays: Vec<Box<[f32]>>,
    hold: Hold,
    envelope: f64,
    /// A ring of the latest `look_ahead + 1` values of the envelope, and their sum.
    recent: Box<[f64]>,
    oldest: usize,
    sum: f64,
    /// For how many frames the envelope has been 1.
    calm: usize,
}

impl Limiter {
    /// It allocates, so it is made off the audio thread.
    pub fn new(simd: Simd, sample_rate: u32, channels: usize) -> Self {
        let frames = |seconds: f32| (seconds * sample_rate as f32).round() as usize;
        let look_ahead = frames(LOOK_AHEAD_SECONDS);

        Self {
            simd,
            sample_rate: sample_rate as f32,
            look_ahead,
            release: 1.0 / frames(RELEASE_SECONDS) as f64,
            delays: vec![vec![0.0; look_ahead + MAX_BLOCK].into(); channels],
            hold: Hold::new(look_ahead + frames(HOLD_SECONDS) + 1),
            envelope: 1.0,
            recent: vec![1.0; look_ahead + 1].into(),
            oldest: 0,
            sum: (look_ahead + 1) as f64,
            calm: look_ahead + 1,
        }
    }

    /// How many frames late the output is.
    pub fn latency(&self) -> usize {
        self.look_ahead
    }

    /// Sets the time constant with which the gain recovers.
    pub fn set_release(&mut self, seconds: f32) {
        self.release = 1.0 / f64::from(seconds * self.sample_rate).max(1.0);
    }

    /// Forgets all that it has heard.
    pub fn reset(&mut self) {
        self.delays.iter_mut().for_each(|delay| delay.fill(0.0));
        self.hold.reset();
        self.recent.fill(1.0);
        (self.envelope, self.sum, self.calm) = (1.0, self.recent.len() as f64, self.recent.len());
    }

    /// Limits `planes` to full scale in place, and returns the lowest gain used.
    pub fn process(&mut self, planes: &mut [Plane], frames: usize) -> f32 {
        self.process_under(Sweep { from: FULL_SCALE, to: FULL_SCALE }, planes, frames)
    }

    /// As [`process`](Self::process), to a `ceiling` of at most 1. A frame is held to the ceiling of
    /// the moment when it went in.
    pub fn process_under(&mut self, ceiling: Sweep, planes: &mut [Plane], frames: usize) -> f32 {
        let is_idle =
            self.calm >= self.recent.len() && peak(self.simd, planes, frames) <= ceiling.from.min(ceiling.to);
        if is_idle {
            self.delay(planes, frames);
            1.0
        } else {
            dispatch!(self.simd.level(), _ => self.limit(ceiling, planes, frames))
        }
    }

    fn delay(&mut self, planes: &mut [Plane], frames: usize) {
        for (plane, delay) in planes.iter_mut().zip(&mut self.delays) {
            delay[self.look_ahead..][..frames].copy_from_slice(&plane.0[..frames]);
            plane.0[..frames].copy_from_slice(&delay[..frames]);
            delay.copy_within(frames..frames + self.look_ahead, 0);
        }
    }

    #[inline(always)]
    fn limit(&mut self, ceiling: Sweep, planes: &mut [Plane], frames: usize) -> f32 {
        let peaks = &mut [0.0f32; MAX_BLOCK][..frames];
        for plane in planes.iter_mut() {
            for (peak, sample) in peaks.iter_mut().zip(&mut plane.0) {
                *sample = if sample.is_nan() { 0.0 } else { sample.clamp(-LOUDEST_INPUT, LOUDEST_INPUT) };
                *peak = peak.max(sample.abs());
            }
        }
        let (gains, rise) = (peaks, (ceiling.to - ceiling.from) / frames as f32);
        for (frame, peak) in gains.iter_mut().enumerate() {
            *peak = lower((ceiling.from + rise * frame as i32 as f32) / *peak, 1.0);
        }
        self.hold.apply(gains);
        let lowest = self.smooth(gains);
        self.delay(planes, frames);
        for plane in planes {
            for (sample, gain) in plane.0.iter_mut().zip(&*gains) {
                // The clamp only catches rounding.
                *sample = (*sample * gain).clamp(-FULL_SCALE, FULL_SCALE);
            }
        }
        lowest
    }

    /// Releases the held `gains` and averages them. Returns the lowest result.
    #[inline(always)]
    fn smooth(&mut self, gains: &mut [f32]) -> f32 {
        let Self { release, mut envelope, mut oldest, mut sum, mut calm, .. } = *self;
        let (length, mut lowest) = (self.recent.len(), 1.0);
        for gain in gains {
            let allowed = f64::from(*gain);
            // Aiming a little high makes the release arrive, instead of approaching for ever.
            envelope = lower(allowed, envelope * (1.0 - release) + 1.001 * release * allowed);
            sum += envelope - std::mem::replace(&mut self.recent[oldest], envelope);
            oldest = if oldest + 1 == length { 0 } else { oldest + 1 };
            if envelope < 1.0 {
                calm = 0;
            } else if calm < length {
                calm += 1;
                sum = if calm == length { length as f64 } else { sum };
            }
            *gain = (sum * (length as f64).recip()) as f32;
            lowest = lower(lowest, *gain);
        }
        (self.envelope, self.oldest, self.sum, self.calm) = (envelope, oldest, sum, calm);
        lowest
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// The output with the latency removed.
    fn limit(input: &[f32]) -> Vec<f32> {
        let mut limiter = Limiter::new(Simd::default(), 48_000, 1);
        let mut output = Vec::new();
        for block in input.chunks(100) {
            let mut plane = [Plane::SILENT];
            plane[0].0[..block.len()].copy_from_slice(block);
            limiter.process(&mut plane, block.len());
            output.extend(&plane[0].0[..block.len()]);
        }
        output.split_off(limiter.latency())
    }

    #[test]
    fn a_spike_is_met_by_a_slope_and_then_forgotten() {
        let mut input = vec![0.5; 48_000];
        input[1_000] = 4.0;
        let output = limit(&input);
        assert_eq!(output[..936], input[..936]);
        assert!((output[1_000] - 1.0).abs() < 1e-6 && (output[1_001] - 0.125).abs() < 1e-6);
        assert!(output[..1_000].windows(2).all(|pair| (pair[0] - pair[1]).abs() < 0.006));
        assert_eq!(output[40_000..], input[40_000..output.len()]);
    }

    #[test]
    fn a_loud_bass_note_is_turned_down_and_not_bent() {
        let input: Vec<f32> = (0..24_000)
            .map(|frame| 4.0 * (std::f32::consts::TAU * (frame % 1_200) as f32 / 1_200.0).sin())
            .collect();
        let output = limit(&input);
        assert!(
            output.iter().zip(&input).skip(1_200).all(|(output, input)| (output - input / 4.0).abs() < 1e-5)
        );
    }

    #[test]
    fn what_is_not_a_number_does_not_get_out() {
        let mut input = vec![0.0; 400];
        input[..3].copy_from_slice(&[f32::NAN, f32::INFINITY, f32::MIN]);
        assert!(limit(&input).iter().all(|sample| sample.abs() <= 1.0));
    }
}
