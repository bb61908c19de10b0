//! Reading a parameter part of the way through a block. Audio thread.

use belfry_render::{Plane, Sweep};
use fearless_simd::prelude::*;

use crate::decibels;

/// Values below this are taken for silence, as not every processor can be told to flush denormals.
pub const INAUDIBLE: f32 = 1e-15;

/// What [`Sweep`]s are asked. `progress` runs from 0 to 1 over the block.
pub trait Along: Copy {
    fn is_steady(self) -> bool;
    fn linear(self, progress: f32) -> f32;
    /// Its value on a straight line at a vector of frames from `first`, in a block of `frames`.
    fn vector<S: Simd>(self, simd: S, first: usize, frames: usize) -> S::f32s;
    fn logarithmic(self, progress: f32) -> f32;
    fn map(self, convert: impl Fn(f32) -> f32) -> Self;
    /// The gain at each frame, of a parameter in decibels.
    fn gains(self, frames: usize) -> Plane;
}

impl Along for Sweep {
    fn is_steady(self) -> bool {
        self.from == self.to
    }

    #[inline(always)]
    fn linear(self, progress: f32) -> f32 {
        self.from + (self.to - self.from) * progress
    }

    #[inline(always)]
    fn vector<S: Simd>(self, simd: S, first: usize, frames: usize) -> S::f32s {
        let time = S::f32s::from_fn(simd, |lane| lane as f32) + first as i32 as f32;
        time.mul_add((self.to - self.from) / frames as f32, self.from)
    }

    fn logarithmic(self, progress: f32) -> f32 {
        self.from * (self.to / self.from).powf(progress)
    }

    fn map(self, convert: impl Fn(f32) -> f32) -> Self {
        Self { from: convert(self.from), to: convert(self.to) }
    }

    #[inline(always)]
    fn gains(self, frames: usize) -> Plane {
        let mut gains = Plane([decibels::to_gain(self.from); _]);
        if !self.is_steady() {
            for (frame, gain) in gains.0[..frames].iter_mut().enumerate() {
                *gain = decibels::to_gain(self.linear(progress(frame, frames)));
            }
        }
        gains
    }
}

/// How far through a block `frame` is.
#[inline(always)]
pub fn progress(frame: usize, frames: usize) -> f32 {
    // Vectors convert 32-bit integers in one instruction.
    frame as i32 as f32 * (frames as f32).recip()
}
