//! Sounds in their places, in a room, and round a loop. Loader threads.

use std::f32::consts::FRAC_PI_4;

use belfry_render::{Block, Effect, Format, Layout, MAX_BLOCK, Plane, Simd, Sweep};

use super::{Track, frames};

#[derive(Clone, Default)]
pub struct Stereo(pub [Track; 2]);

impl Stereo {
    /// Mixes `track` in from a time on, panned from -1 to 1 at equal power.
    pub fn add(&mut self, at: f32, gain: f32, pan: f32, track: &Track) {
        let (right, left) = ((pan + 1.0) * FRAC_PI_4).sin_cos();
        self.0.iter_mut().zip([left, right]).for_each(|(side, share)| side.add(at, gain * share, track));
    }

    /// Through one of the engine's effects with these `settings`, and `tail` seconds longer.
    pub fn through(mut self, mut effect: impl Effect, settings: &[(&str, f32)], tail: f32) -> Self {
        // The baseline level, so that every processor of a kind makes the same samples.
        effect.prepare(&Format { sample_rate: crate::RATE, layout: Layout::Stereo, simd: Simd::BASELINE });
        let steady = |parameter: &belfry_render::Parameter| {
            let value = settings
                .iter()
                .find(|(name, _)| *name == parameter.name)
                .map_or(parameter.value, |setting| setting.1);
            Sweep { from: value, to: value }
        };
        let parameters: Vec<Sweep> = effect.parameters().iter().map(steady).collect();
        let length = self.0[0].0.len().max(self.0[1].0.len()) + frames(tail);
        self.0.iter_mut().for_each(|side| side.0.resize(length, 0.0));

        let ([left, right], mut planes) = (&mut self.0, [Plane::SILENT; 2]);
        for sides in left.0.chunks_mut(MAX_BLOCK).zip(right.0.chunks_mut(MAX_BLOCK)).map(<[_; 2]>::from) {
            let frames = sides[0].len();
            planes.iter_mut().zip(&sides).for_each(|(plane, side)| plane.0[..frames].copy_from_slice(side));
            effect.process(Block { frames, channels: &mut planes, parameters: &parameters, key: None });
            planes.iter().zip(sides).for_each(|(plane, side)| side.copy_from_slice(&plane.0[..frames]));
        }
        self
    }

    /// As [`Track::wrapped`].
    pub fn wrapped(self, length: usize) -> Self {
        Self(self.0.map(|side| side.wrapped(length)))
    }
}

impl Track {
    /// A loop of `length` frames, in which what rings past the end rings over the start, so that it has no seam.
    pub fn wrapped(mut self, length: usize) -> Self {
        self.0.resize(self.0.len().max(length), 0.0);
        let (lap, rest) = self.0.split_at_mut(length);
        rest.chunks(length)
            .for_each(|tail| lap.iter_mut().zip(tail).for_each(|(sample, tail)| *sample += tail));
        self.0.truncate(length);
        self
    }
}
