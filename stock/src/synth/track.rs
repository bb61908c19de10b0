//! A mono sound being made. Loader threads.

use fastrand::Rng;
use fundsp::prelude32::{An, AudioNode, U1, U3};

use super::{RATE, frames};

/// Envelopes and sweeps are worked out this many frames apart.
const GRAIN: usize = 16;

#[derive(Clone, Default)]
pub struct Track(pub Vec<f32>);

impl Track {
    /// `sample` is given the time.
    pub fn from_fn(seconds: f32, mut sample: impl FnMut(f32) -> f32) -> Self {
        Self((0..frames(seconds)).map(|frame| sample(frame as f32 / RATE)).collect())
    }

    pub fn noise(seconds: f32, dice: &mut Rng) -> Self {
        Self::from_fn(seconds, |_| 2.0 * dice.f32() - 1.0)
    }

    /// An `oscillator` whose frequency is a function of time.
    pub fn tone(
        seconds: f32,
        oscillator: An<impl AudioNode<Inputs = U1, Outputs = U1>>,
        hz: impl Fn(f32) -> f32,
    ) -> Self {
        Self(vec![1.0; frames(seconds)]).shape(hz).through(oscillator)
    }

    pub fn through(mut self, mut node: An<impl AudioNode<Inputs = U1, Outputs = U1>>) -> Self {
        node.set_sample_rate(RATE.into());
        self.0.iter_mut().for_each(|sample| *sample = node.filter_mono(*sample));
        self
    }

    /// Through a `filter` such as `lowpass()`, whose frequency is a function of time.
    pub fn sweep(
        mut self,
        mut filter: An<impl AudioNode<Inputs = U3, Outputs = U1>>,
        q: f32,
        hz: impl Fn(f32) -> f32,
    ) -> Self {
        filter.set_sample_rate(RATE.into());
        for (index, grain) in self.0.chunks_mut(GRAIN).enumerate() {
            let hz = hz((index * GRAIN) as f32 / RATE).clamp(10.0, 0.45 * RATE);
            grain.iter_mut().for_each(|sample| *sample = filter.tick(&[*sample, hz, q].into())[0]);
        }
        self
    }

    /// Times an `envelope`, which is a function of time.
    pub fn shape(mut self, envelope: impl Fn(f32) -> f32) -> Self {
        let mut from = envelope(0.0);
        for (grain, end) in self.0.chunks_mut(GRAIN).zip(1..) {
            let to = envelope((end * GRAIN) as f32 / RATE);
            grain
                .iter_mut()
                .zip(0u8..)
                .for_each(|(sample, step)| *sample *= from + (to - from) * f32::from(step) / GRAIN as f32);
            from = to;
        }
        self
    }

    pub fn map(mut self, change: impl Fn(f32) -> f32) -> Self {
        self.0.iter_mut().for_each(|sample| *sample = change(*sample));
        self
    }

    /// Mixes `other` in from a time on, and grows to hold it.
    pub fn add(&mut self, at: f32, gain: f32, other: &Self) {
        let first = frames(at);
        self.0.resize(self.0.len().max(first + other.0.len()), 0.0);
        self.0[first..].iter_mut().zip(&other.0).for_each(|(sample, other)| *sample += gain * other);
    }

    /// As [`add`](Self::add).
    pub fn with(mut self, at: f32, gain: f32, other: &Self) -> Self {
        self.add(at, gain, other);
        self
    }

    /// With a peak of 1, so that a gain says how loud a part is.
    pub fn normalised(self) -> Self {
        let peak = self.0.iter().fold(f32::MIN_POSITIVE, |peak, sample| peak.max(sample.abs()));
        self.map(|sample| sample / peak)
    }
}

/// An envelope that rises for `attack`, and then falls by 60 dB in each `decay`.
pub fn strike(attack: f32, decay: f32) -> impl Fn(f32) -> f32 + Copy {
    move |time| if time < attack { time / attack } else { (-6.91 * (time - attack) / decay).exp() }
}

/// Straight lines through `(time, value)` points, level beyond its ends.
pub fn curve<const POINTS: usize>(points: [(f32, f32); POINTS]) -> impl Fn(f32) -> f32 + Copy {
    move |time| match points.iter().position(|&(at, _)| at > time) {
        None => points[POINTS - 1].1,
        Some(0) => points[0].1,
        Some(next) => {
            let [(start, from), (end, to)] = [points[next - 1], points[next]];
            from + (to - from) * (time - start) / (end - start)
        }
    }
}
