//! The fused loop: read or interpolate, filter, apply the gain ramps, add into a bus. Audio thread.

use fearless_simd::{dispatch, prelude::*};

use super::Quality;
use super::interpolate::{FLAT, Interpolator, Motion, STEEP};
use super::lanes::{Upcoming, lane_numbers, load};
use super::low_pass::{Filter, Filtered};

/// A gain that changes steadily.
#[derive(Clone, Copy, Debug, Default)]
pub struct Slope {
    pub first: f32,
    pub per_frame: f32,
}

impl Slope {
    pub const UNITY: Self = Self { first: 1.0, per_frame: 0.0 };

    #[inline(always)]
    pub(super) fn at<S: Simd>(self, simd: S, frames: S::f32s) -> S::f32s {
        frames.mul_add(S::f32s::splat(simd, self.per_frame), self.first)
    }
}

/// Where a channel goes, and how loud.
#[derive(Clone, Copy, Debug)]
pub struct Send {
    pub plane: usize,
    pub gain: Slope,
}

/// A signal, a vector at a time.
pub trait Signal<S: Simd> {
    /// More than one for a signal so cheap that the loop around it would be the cost.
    const VECTORS_AT_ONCE: usize = 1;
    fn next(&mut self) -> S::f32s;
}

struct Verbatim<'a, S> {
    simd: S,
    samples: &'a [f32],
}

impl<S: Simd> Signal<S> for Verbatim<'_, S> {
    const VECTORS_AT_ONCE: usize = 4;
    #[inline(always)]
    fn next(&mut self) -> S::f32s {
        let (vector, rest) = self.samples.split_at(S::f32s::LEN);
        self.samples = rest;
        load(self.simd, vector, 0)
    }
}

/// Where the kernel adds its frames.
pub struct Sink<'a> {
    /// Two at once, because most channels feed two speakers. Each needs a vector of slack.
    pub outputs: [(&'a mut [f32], Slope); 2],
    pub frames: usize,
    pub upcoming: Upcoming,
}

/// Adds a signal into a sink. Each use is a function of its own, so that a cheap one does not pay for another's set-up.
macro_rules! run {
    ($level:expr, $filter:expr, $sink:expr, $simd:ident => $signal:expr) => {
        match $filter {
            None => dispatch!($level.level, $simd => add($simd, &mut $signal, $sink)),
            Some(filter) => dispatch!($level.level, $simd => filter_and_add($simd, $signal, filter, $sink)),
        }
    };
}

/// Adds `samples` into `sink` as they are.
#[inline(always)]
pub fn copy(simd: super::Simd, samples: &[f32], filter: Option<Filter>, sink: Sink) {
    run!(simd, filter, sink, simd => Verbatim { simd, samples })
}

/// Adds `samples` into `sink` along `motion`.
#[inline(always)]
pub fn interpolate(
    simd: super::Simd,
    quality: Quality,
    samples: &[f32],
    motion: Motion,
    filter: Option<Filter>,
    sink: Sink,
) {
    match (quality, motion.is_wide(sink.frames)) {
        (Quality::High, false) => {
            run!(simd, filter, sink, simd => Interpolator::<_, false, _, _>::new(simd, STEEP, samples, motion))
        }
        (Quality::High, true) => {
            run!(simd, filter, sink, simd => Interpolator::<_, true, _, _>::new(simd, STEEP, samples, motion))
        }
        (Quality::Fast, false) => {
            run!(simd, filter, sink, simd => Interpolator::<_, false, _, _>::new(simd, FLAT, samples, motion))
        }
        (Quality::Fast, true) => {
            run!(simd, filter, sink, simd => Interpolator::<_, true, _, _>::new(simd, FLAT, samples, motion))
        }
    }
}

#[inline(always)]
fn filter_and_add<S: Simd>(simd: S, signal: impl Signal<S>, Filter { low_pass, memory }: Filter, sink: Sink) {
    let last_lane = (sink.frames - 1) % S::f32s::LEN;
    let mut filtered = Filtered::new(simd, signal, low_pass, *memory);
    add(simd, &mut filtered, sink);
    *memory = filtered.memory_at_lane(last_lane);
}

#[inline(always)]
fn add<S: Simd, I: Signal<S>>(simd: S, signal: &mut I, sink: Sink) {
    let (width, lanes) = (S::f32s::LEN, lane_numbers(simd));
    let Sink { outputs: [(left, left_gain), (right, right_gain)], frames, mut upcoming } = sink;
    let [mut left_gains, mut right_gains] = [left_gain.at(simd, lanes), right_gain.at(simd, lanes)];
    let [left_rise, right_rise] = [left_gain.per_frame * width as f32, right_gain.per_frame * width as f32];

    let stride = I::VECTORS_AT_ONCE * width;
    let whole = frames - frames % stride;
    for (left, right) in left[..whole].chunks_exact_mut(stride).zip(right[..whole].chunks_exact_mut(stride)) {
        upcoming.fetch(stride);
        for vector in 0..I::VECTORS_AT_ONCE {
            let samples = signal.next();
            let [to_left, to_right] = match vector {
                0 => [left_gains, right_gains],
                _ => [left_gains + left_rise * vector as f32, right_gains + right_rise * vector as f32],
            };
            add_to(simd, &mut left[vector * width..][..width], samples, to_left);
            add_to(simd, &mut right[vector * width..][..width], samples, to_right);
        }
        left_gains += left_rise * I::VECTORS_AT_ONCE as f32;
        right_gains += right_rise * I::VECTORS_AT_ONCE as f32;
    }
    for first in (whole..frames).step_by(width) {
        let time = lanes + first as f32;
        let samples = time.simd_lt(frames as f32).select(signal.next(), S::f32s::splat(simd, 0.0));
        add_to(simd, &mut left[first..][..width], samples, left_gain.at(simd, time));
        add_to(simd, &mut right[first..][..width], samples, right_gain.at(simd, time));
    }
}

#[inline(always)]
fn add_to<S: Simd>(simd: S, vector: &mut [f32], samples: S::f32s, gains: S::f32s) {
    samples.mul_add(gains, load(simd, vector, 0)).store_slice(vector);
}
