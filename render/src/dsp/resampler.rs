//! Takes one channel from its source to its buses, at any speed. Audio thread.
//!
//! At the source's own speed the frames pass untouched. Otherwise the rate is halved until the step is
//! at most 2, one filter readies the window, and the kernel interpolates. All history is read from the
//! source and no stage delays, so the path can change from one pass to the next.

use std::mem;

use super::design::{FILTERS, Filters};
use super::fir::{Fir, MAX_RADIUS};
use super::interpolate::{Motion, SLACK, TAPS, TAPS_BEFORE};
use super::kernel::{self, Sink};
use super::lanes::WIDEST;
use super::{Filter, Plane, Send, Simd, Slope, Upcoming};
use crate::{MAX_BLOCK, MAX_STEP, ONE, Playhead};

/// How cleanly a voice is played at any speed but its own.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Quality {
    /// As a long sinc filter would: nothing audible is added or lost.
    #[default]
    High,
    /// About half the cost, and a little cleaner than cubic interpolation. Treble that is pitched up can alias.
    Fast,
}

/// The furthest that the resampler looks before or after its position, in source frames.
pub const REACH_LIMIT: i64 = reach(MAX_STEP);

/// No less than how far the resampler looks each way at `step`, in source frames.
pub const fn reach(step: i64) -> i64 {
    let (interpolation, halving) = ((MAX_RADIUS + TAPS / 2) as i64, MAX_RADIUS as i64);
    ((interpolation + halving) << halvings(step)) - halving
}

const fn halvings(step: i64) -> u32 {
    i64::BITS - ((step - 1) / (2 * ONE)).leading_zeros()
}

/// Frames by number.
pub trait Timeline {
    /// As many frames from `first` on as `scratch` holds, in place if possible and otherwise copied there.
    fn window<'a>(&'a mut self, simd: Simd, channel: usize, first: i64, scratch: &'a mut [f32]) -> &'a [f32];
}

/// A stretch of one channel over which speed and gains change steadily and the cutoff holds.
pub struct Pass<'a> {
    pub channel: usize,
    pub playhead: &'a Playhead,
    /// Where in the block it starts.
    pub offset: usize,
    pub frames: usize,
    pub filter: Option<Filter<'a>>,
    pub upcoming: Upcoming,
}

/// The filters and scratch memory that all voices share.
pub struct Resampler {
    windows: Windows,
    /// The channel's sound, when more than two planes want it.
    shared: Plane,
    /// Takes the kernel's second output when no plane wants it.
    unused: Plane,
}

struct Windows {
    simd: Simd,
    quality: Quality,
    filters: &'static Filters,
    /// Each filter reads one and writes the other.
    scratch: [Box<[f32]>; 2],
}

impl Resampler {
    pub fn new(simd: Simd, quality: Quality) -> Self {
        let longest = MAX_BLOCK * (MAX_STEP / ONE) as usize + 4 * REACH_LIMIT as usize;
        let scratch = [(); 2].map(|()| vec![0.0; longest].into());
        Self {
            windows: Windows { simd, quality, filters: &FILTERS, scratch },
            shared: Plane::SILENT,
            unused: Plane::SILENT,
        }
    }

    /// Adds the pass into each of the `planes` that `sends` names.
    #[inline(always)]
    pub fn mix(&mut self, source: &mut impl Timeline, pass: Pass, sends: &[Send], planes: &mut [Plane]) {
        let Self { windows, shared, unused } = self;
        let Pass { offset, frames, upcoming, .. } = pass;
        if sends.len() <= 2 {
            let outputs = outputs(sends, planes, unused, offset);
            return windows.mix(source, pass, Sink { outputs, frames, upcoming });
        }
        shared.0[..frames.next_multiple_of(WIDEST)].fill(0.0);
        let once = [(&mut shared.0[..], Slope::UNITY), (&mut unused.0[..], Slope::default())];
        windows.mix(source, pass, Sink { outputs: once, frames, upcoming });
        for pair in sends.chunks(2) {
            let outputs = outputs(pair, planes, unused, offset);
            kernel::copy(
                windows.simd,
                &shared.0,
                None,
                Sink { outputs, frames, upcoming: Upcoming::NOTHING },
            );
        }
    }
}

/// The planes of one or two sends.
#[inline(always)]
fn outputs<'a>(
    sends: &[Send],
    planes: &'a mut [Plane],
    unused: &'a mut Plane,
    offset: usize,
) -> [(&'a mut [f32], Slope); 2] {
    let first = sends[0];
    let [(left, left_gain), (right, right_gain)] = match sends.get(1) {
        None => [(&mut planes[first.plane], first.gain), (unused, Slope::default())],
        Some(second) => {
            let [low, high] = if first.plane < second.plane { [first, *second] } else { [*second, first] };
            let (before, rest) = planes.split_at_mut(high.plane);
            [(&mut before[low.plane], low.gain), (&mut rest[0], high.gain)]
        }
    };
    [(&mut left.0[offset..], left_gain), (&mut right.0[offset..], right_gain)]
}

impl Windows {
    /// Gives the kernel the window that the pass needs.
    #[inline(always)]
    fn mix(&mut self, source: &mut impl Timeline, pass: Pass, sink: Sink) {
        let (Playhead { position, step, acceleration, .. }, simd) = (*pass.playhead, self.simd);
        let (origin, fraction) = (pass.playhead.source_frame(), i64::from(position as u32));
        let motion = Motion { position: fraction, step, acceleration };
        if (fraction, step, acceleration) == (0, ONE, 0) {
            let scratch = &mut self.scratch[0][..pass.frames.next_multiple_of(WIDEST)];
            kernel::copy(simd, source.window(simd, pass.channel, origin, scratch), pass.filter, sink);
        } else if self.quality == Quality::Fast && motion.fastest(pass.frames) <= 2 * ONE {
            let scratch = &mut self.scratch[0][..motion.span(pass.frames) + SLACK];
            let samples = source.window(simd, pass.channel, origin - TAPS_BEFORE as i64, scratch);
            kernel::interpolate(simd, Quality::Fast, samples, motion, pass.filter, sink);
        } else {
            let (samples, motion) = self.filter(source, &pass, motion);
            kernel::interpolate(simd, Quality::High, samples, motion, pass.filter, sink);
        }
    }

    /// The window, halved as often as it must be and readied for the interpolator, and the path through that.
    #[inline]
    fn filter(&mut self, source: &mut impl Timeline, pass: &Pass, motion: Motion) -> (&[f32], Motion) {
        let (Motion { position: fraction, step, acceleration }, fastest) =
            (motion, motion.fastest(pass.frames));
        let [mut input, mut output] = self.scratch.each_mut().map(|scratch| &mut scratch[..]);
        let halvings = halvings(fastest);

        let motion = Motion {
            position: fraction >> halvings,
            step: step >> halvings,
            acceleration: acceleration.signum() * (acceleration.abs() >> halvings),
        };
        let filters = self.filters;
        // Stages are numbered back from the interpolator.
        let stage = |number: u32| -> &Fir {
            match number {
                0 => filters.for_step(fastest >> halvings),
                1 => &filters.last_halving,
                _ => &filters.early_halving,
            }
        };

        // Work back from the interpolator to what the first stage needs.
        let mut before = TAPS_BEFORE + stage(0).radius;
        let mut count = motion.span(pass.frames) + 2 * stage(0).radius;
        for radius in (1..=halvings).map(|number| stage(number).radius) {
            (before, count) = (2 * before + radius, 2 * count + 2 * radius);
        }

        let window = source.window(
            self.simd,
            pass.channel,
            pass.playhead.source_frame() - before as i64,
            &mut input[..count + WIDEST],
        );
        count -= 2 * stage(halvings).radius;
        stage(halvings).apply(self.simd, window, output, count);
        for filter in (0..halvings).rev().map(stage) {
            mem::swap(&mut input, &mut output);
            count /= 2;
            (0..count).for_each(|index| input[index] = input[2 * index]);
            count -= 2 * filter.radius;
            filter.apply(self.simd, input, output, count);
        }
        (&output[..count + SLACK], motion)
    }
}
