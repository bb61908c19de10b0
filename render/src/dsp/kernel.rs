//! The fused loop: read or interpolate, filter, apply the gain ramps, add into a bus. Audio thread.

use fearless_simd::{dispatch, prelude::*};

use super::Quality;
use super::interpolate::{FLAT, Interpolator, Motion, STEEP, Weights};
use super::lanes::{Plane, Upcoming, lane_numbers, load};
use super::low_pass::{Filter, Filtered};
use crate::Meter;

/// A gain that changes steadily.
#[derive(Clone, Copy, Debug, Default)]
pub struct Slope {
    pub first: f32,
    pub per_frame: f32,
}

impl Slope {
    pub const UNITY: Self = Self { first: 1.0, per_frame: 0.0 };

    #[inline(always)]
    fn at<S: Simd>(self, simd: S, frames: S::f32s) -> S::f32s {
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
    fn next(&mut self) -> S::f32s;
}

struct Verbatim<'a, S> {
    simd: S,
    samples: &'a [f32],
}

impl<S: Simd> Signal<S> for Verbatim<'_, S> {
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

/// Adds `samples` into `sink`, as they are or interpolated along a motion.
#[inline(always)]
pub fn mix(
    simd: super::Simd,
    samples: &[f32],
    motion: Option<(Motion, Quality)>,
    filter: Option<Filter>,
    sink: Sink,
) {
    dispatch!(simd.level, simd => match motion {
        None => filter_and_add(simd, Verbatim { simd, samples }, filter, sink),
        Some((motion, Quality::High)) => interpolate(simd, STEEP, samples, motion, filter, sink),
        Some((motion, Quality::Fast)) => interpolate(simd, FLAT, samples, motion, filter, sink),
    })
}

#[inline(always)]
fn interpolate<S: Simd, const PAIRS: usize, const TERMS: usize>(
    simd: S,
    weights: Weights<PAIRS, TERMS>,
    samples: &[f32],
    motion: Motion,
    filter: Option<Filter>,
    sink: Sink,
) {
    if motion.is_wide(sink.frames) {
        filter_and_add(simd, Interpolator::<_, true, _, _>::new(simd, weights, samples, motion), filter, sink)
    } else {
        filter_and_add(
            simd,
            Interpolator::<_, false, _, _>::new(simd, weights, samples, motion),
            filter,
            sink,
        )
    }
}

#[inline(always)]
fn filter_and_add<S: Simd>(simd: S, mut signal: impl Signal<S>, filter: Option<Filter>, sink: Sink) {
    match filter {
        None => add(simd, &mut signal, sink),
        Some(Filter { low_pass, memory }) => {
            let last_lane = (sink.frames - 1) % S::f32s::LEN;
            let mut filtered = Filtered::new(simd, signal, low_pass, *memory);
            add(simd, &mut filtered, sink);
            *memory = filtered.memory_at_lane(last_lane);
        }
    }
}

#[inline(always)]
fn add<S: Simd>(simd: S, signal: &mut impl Signal<S>, sink: Sink) {
    let width = S::f32s::LEN;
    let Sink { outputs: [(left, left_gain), (right, right_gain)], frames, upcoming } = sink;
    let (whole, lanes) = (frames - frames % width, lane_numbers(simd));
    let [mut left_gains, mut right_gains] = [left_gain.at(simd, lanes), right_gain.at(simd, lanes)];
    let vectors = left[..whole].chunks_exact_mut(width).zip(right[..whole].chunks_exact_mut(width));
    for (index, (left, right)) in vectors.enumerate() {
        upcoming.fetch(index * width);
        let samples = signal.next();
        add_to(simd, left, samples, left_gains);
        add_to(simd, right, samples, right_gains);
        left_gains += left_gain.per_frame * width as f32;
        right_gains += right_gain.per_frame * width as f32;
    }
    if whole < frames {
        let samples = lanes.simd_lt((frames - whole) as f32).select(signal.next(), S::f32s::splat(simd, 0.0));
        add_to(simd, &mut left[whole..][..width], samples, left_gains);
        add_to(simd, &mut right[whole..][..width], samples, right_gains);
    }
}

#[inline(always)]
fn add_to<S: Simd>(simd: S, vector: &mut [f32], samples: S::f32s, gains: S::f32s) {
    samples.mul_add(gains, load(simd, vector, 0)).store_slice(vector);
}

/// Adds `frames` frames of `from` into `to` through `gain`, and meters what was added.
/// Both need a vector of slack.
pub fn pour(simd: super::Simd, from: &[f32], to: &mut [f32], frames: usize, gain: Slope, meter: &mut Meter) {
    #[inline(always)]
    fn run<S: Simd>(simd: S, from: &[f32], to: &mut [f32], frames: usize, gain: Slope) -> Meter {
        let (width, zero) = (S::f32s::LEN, S::f32s::splat(simd, 0.0));
        let (mut time, mut peak, mut energy) = (lane_numbers(simd), zero, zero);
        for (from, to) in
            from.chunks_exact(width).zip(to[..frames.next_multiple_of(width)].chunks_exact_mut(width))
        {
            let samples = time.simd_lt(frames as f32).select(load(simd, from, 0) * gain.at(simd, time), zero);
            (load(simd, to, 0) + samples).store_slice(to);
            peak = peak.max(samples.abs());
            energy = samples.mul_add(samples, energy);
            time += width as f32;
        }
        Meter { peak: peak.reduce_max(), energy: f64::from(energy.reduce_sum()) }
    }
    meter.merge(dispatch!(simd.level, simd => run(simd, from, to, frames, gain)));
}

/// Adds `frames` frames of `from`, which is silent for a vector after them, into the plane of each send.
pub fn scatter(
    simd: super::Simd,
    from: &Plane,
    sends: &[Send],
    planes: &mut [Plane],
    offset: usize,
    frames: usize,
) {
    #[inline(always)]
    fn run<S: Simd>(
        simd: S,
        from: &Plane,
        sends: &[Send],
        planes: &mut [Plane],
        offset: usize,
        frames: usize,
    ) {
        let width = S::f32s::LEN;
        for send in sends {
            let (mut gain, step) =
                (send.gain.at(simd, lane_numbers(simd)), send.gain.per_frame * width as f32);
            let to = &mut planes[send.plane].0[offset..][..frames.next_multiple_of(width)];
            for (from, to) in from.0.chunks_exact(width).zip(to.chunks_exact_mut(width)) {
                add_to(simd, to, load(simd, from, 0), gain);
                gain += step;
            }
        }
    }
    dispatch!(simd.level, simd => run(simd, from, sends, planes, offset, frames))
}

/// The largest magnitude in the first `frames` of any plane, or NaN if any is not finite.
pub fn peak(simd: super::Simd, planes: &[Plane], frames: usize) -> f32 {
    #[inline(always)]
    fn run<S: Simd>(simd: S, planes: &[Plane], frames: usize) -> f32 {
        let (width, zero) = (S::f32s::LEN, S::f32s::splat(simd, 0.0));
        let (mut peak, mut poison) = (zero, zero);
        for plane in planes {
            let mut time = lane_numbers(simd);
            for samples in plane.0[..frames.next_multiple_of(width)].chunks_exact(width) {
                let samples = time.simd_lt(frames as f32).select(load(simd, samples, 0), zero);
                (peak, poison) = (peak.max(samples.abs()), samples.mul_add(zero, poison));
                time += width as f32;
            }
        }
        peak.reduce_max() + poison.reduce_sum()
    }
    dispatch!(simd.level, simd => run(simd, planes, frames))
}
