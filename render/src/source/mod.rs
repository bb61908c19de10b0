//! What a voice reads. Made on the control thread, read on the audio thread.
//!
//! Preloaded and streamed sound differ only in where the frames lie. Both look like one endless
//! timeline: silence, then the clip with its loop unrolled, then silence.

mod generated;
mod samples;
mod storage;
mod stream;

use std::ops::Range;

use basedrop::{Owned, Shared};

pub use generated::Generator;
pub use samples::{Loop, Samples};
pub use storage::round_lossy;
pub use stream::{StreamReader, StreamWriter, generated, stream};

use crate::dsp::{Timeline, Upcoming};
use crate::{MAX_CHANNELS, Playhead, REACH_LIMIT, Simd, reach};
use samples::Unrolled;
use storage::Storage;

/// A wave that starts or ends below this, -40 dB, needs no help not to click.
const NEAR_ZERO: f32 = 0.01;

enum Frames {
    Resident(Unrolled),
    Streamed(Owned<StreamReader>),
}

/// The frames of one voice. Dropping it frees nothing until basedrop's collector runs.
pub struct Source {
    frames: Frames,
    channels: u8,
    /// A clip that ends away from zero is followed by a slope of this many frames, so that it neither
    /// clicks nor loses a sample.
    run_out: u32,
    /// Whether such a slope is taken away from the clip's start, and from what value in each channel.
    follows: bool,
    run_in: [f32; MAX_CHANNELS],
}

impl Source {
    /// Plays samples in memory. The loop must lie inside them.
    pub fn resident(samples: Shared<Samples>, sample_rate: u32, repeat: Option<Loop>) -> Self {
        Self::new(samples.channels(), sample_rate, Frames::Resident(Unrolled::new(samples, repeat)))
    }

    /// Plays what a decoder sends. Looping is the decoder's job.
    pub fn streamed(reader: Owned<StreamReader>, sample_rate: u32) -> Self {
        Self::new(reader.channels(), sample_rate, Frames::Streamed(reader))
    }

    fn new(channels: usize, sample_rate: u32, frames: Frames) -> Self {
        Self {
            frames,
            channels: channels as u8,
            run_out: (sample_rate / 333).max(1),
            follows: false,
            run_in: [0.0; MAX_CHANNELS],
        }
    }

    /// Says that a clip which ends with the frame `last` comes just before, for an
    /// [`Entrance::Joined`](crate::Entrance::Joined).
    ///
    /// That clip runs out in a slope, and this one then opens with the same slope taken away. Their sum is the
    /// unbroken wave, and each is free of clicks by itself, whatever becomes of the other.
    pub fn follow(&mut self, last: [f32; MAX_CHANNELS]) {
        self.run_in = last;
    }

    /// A channel that does not carry on the other clip's wave opens from its own first sample instead.
    pub(crate) fn open_as_follower(&mut self) {
        for channel in 0..self.channels() {
            let mut opening = [0.0; 9];
            self.copy(Simd::BASELINE, channel, 0, &mut opening);
            let steepest = opening.windows(2).map(|pair| (pair[1] - pair[0]).abs()).fold(0.0, f32::max);
            let last = self.run_in[channel];
            let from =
                if (opening[0] - last).abs() <= (3.0 * steepest).max(NEAR_ZERO) { last } else { opening[0] };
            self.run_in[channel] = if from.abs() < NEAR_ZERO { 0.0 } else { from };
        }
        self.follows = true;
    }

    pub(crate) fn channels(&self) -> usize {
        usize::from(self.channels)
    }

    /// Where the clip ends on the timeline, if it does and that is known yet.
    #[inline]
    fn end(&self) -> Option<i64> {
        match &self.frames {
            Frames::Resident(clip) => clip.repeat.is_none().then(|| clip.samples.frames() as i64),
            Frames::Streamed(reader) => reader.end(),
        }
    }

    /// Whether a voice hears only silence from `playhead` on.
    #[inline]
    pub(crate) fn is_over(&self, playhead: &Playhead) -> bool {
        self.end().is_some_and(|end| {
            playhead.source_frame() - reach(playhead.step) >= end + i64::from(self.run_out)
        })
    }

    /// Lets go of what is out of reach, and says whether there is enough for so many more output `frames`.
    #[inline]
    pub(crate) fn prepare(&mut self, playhead: &Playhead, frames: u64) -> bool {
        let (position, step) = (playhead.source_frame(), playhead.step.max(playhead.final_step));
        match &mut self.frames {
            Frames::Resident(clip) => {
                clip.move_to(position.max(0) as u64);
                true
            }
            Frames::Streamed(reader) => reader
                .prepare(position - REACH_LIMIT, position + ((step * frames as i64) >> 32) + reach(step)),
        }
    }

    pub(crate) fn sample(&mut self, channel: usize, frame: i64) -> f32 {
        self.window(Simd::BASELINE, channel, frame, &mut [0.0])[0]
    }

    pub(crate) fn starts_near_zero(&mut self) -> bool {
        (0..self.channels()).all(|channel| self.sample(channel, 0).abs() < NEAR_ZERO)
    }

    /// What its first two channels will read from `playhead` on, if they are in a clip.
    #[inline]
    pub(crate) fn upcoming(&self, playhead: &Playhead) -> [Upcoming; 2] {
        let Frames::Resident(clip) = &self.frames else { return [Upcoming::NOTHING; 2] };
        let first = clip.run(0, playhead.source_frame().max(0) as u64).start;
        let left = clip.samples.storage.upcoming(first, playhead.step);
        [
            left,
            if self.channels > 1 {
                clip.samples.storage.upcoming(first + clip.samples.frames(), playhead.step)
            } else {
                left
            },
        ]
    }

    /// Where `count` frames are, if a clip has them side by side and nothing is to be added to them.
    #[inline]
    fn run(&self, channel: usize, first: i64, count: usize) -> Option<(&Storage, Range<usize>)> {
        let is_opening = self.follows && first < self.run_out.into();
        let (Frames::Resident(clip), Ok(first), false) = (&self.frames, u64::try_from(first), is_opening)
        else {
            return None;
        };
        let run = clip.run(channel, first);
        (run.len() >= count).then(|| (&clip.samples.storage, run.start..run.start + count))
    }

    #[inline(never)]
    fn gather(&mut self, simd: Simd, channel: usize, first: i64, out: &mut [f32]) {
        out.fill(0.0);
        let silence = usize::try_from(-first).unwrap_or(0).min(out.len());
        let (first, out) = (first.max(0), &mut out[silence..]);
        self.copy(simd, channel, first, out);

        if self.follows {
            self.add_slope(-self.run_in[channel], 0, first, out);
        }
        if let Some(end) = self.end().filter(|&end| end > 0 && end < first + out.len() as i64) {
            let mut last = [0.0];
            self.copy(simd, channel, end - 1, &mut last);
            if last[0].abs() >= NEAR_ZERO {
                self.add_slope(last[0], end, first, out);
            }
        }
    }

    /// Adds to the frames from `first` on a slope that leaves `value` at frame `start`.
    fn add_slope(&self, value: f32, start: i64, first: i64, out: &mut [f32]) {
        let end = start + i64::from(self.run_out);
        for frame in first.max(start)..end.min(first + out.len() as i64) {
            out[(frame - first) as usize] += value * ((end - frame - 1) as f32 / self.run_out as f32);
        }
    }

    /// Leaves `out` alone where there are no frames.
    fn copy(&mut self, simd: Simd, channel: usize, first: i64, out: &mut [f32]) {
        match &mut self.frames {
            Frames::Resident(clip) => clip.copy(simd, channel, first as u64, out),
            Frames::Streamed(reader) => reader.copy(channel, first, out),
        }
    }
}

impl Timeline for Source {
    #[inline(always)]
    fn window<'a>(&'a mut self, simd: Simd, channel: usize, first: i64, scratch: &'a mut [f32]) -> &'a [f32] {
        if self.run(channel, first, scratch.len()).is_none() {
            self.gather(simd, channel, first, scratch);
        } else if let Some((storage, run)) = self.run(channel, first, scratch.len()) {
            match storage.in_place(run.clone()) {
                Some(samples) => return samples,
                None => storage.unpack(simd, run.start, scratch),
            }
        }
        scratch
    }
}

/// Fills `out` from one channel of interleaved `samples`, as far as either goes.
#[inline(always)]
fn take_channel<T>(
    samples: &[f32],
    channels: usize,
    channel: usize,
    out: &mut [T],
    convert: impl Fn(f32) -> T,
) {
    // Only a stride that is known becomes shuffles.
    match channels {
        1 => out.iter_mut().zip(samples).for_each(|(out, &sample)| *out = convert(sample)),
        2 => out
            .iter_mut()
            .zip(samples.as_chunks().0)
            .for_each(|(out, &[left, right])| *out = convert(if channel == 0 { left } else { right })),
        _ => out
            .iter_mut()
            .zip(samples.chunks_exact(channels))
            .for_each(|(out, frame)| *out = convert(frame[channel])),
    }
}

#[cfg(test)]
mod tests {
    use basedrop::Collector;

    use super::*;

    /// At this rate the run-out is four frames.
    const RATE: u32 = 4 * 333;

    fn read(samples: &[f32], repeat: Option<Loop>, first: i64) -> Vec<f32> {
        let samples = Shared::new(&Collector::new().handle(), Samples::from_interleaved(samples, 1));
        Source::resident(samples, RATE, repeat).window(Simd::default(), 0, first, &mut [f32::NAN; 9]).to_vec()
    }

    #[test]
    fn a_loop_unrolls_after_its_intro() {
        let unrolled = read(&[1.0, 2.0, 3.0, 4.0], Some(Loop { start: 1, end: 3 }), -2);
        assert_eq!(unrolled, [0.0, 0.0, 1.0, 2.0, 3.0, 2.0, 3.0, 2.0, 3.0]);
    }

    #[test]
    fn an_abrupt_end_runs_out_and_a_quiet_one_does_not() {
        assert_eq!(read(&[1.0, 4.0], None, 0), [1.0, 4.0, 3.0, 2.0, 1.0, 0.0, 0.0, 0.0, 0.0]);
        assert_eq!(read(&[1.0, 0.001], None, 0)[1..4], [0.001, 0.0, 0.0]);
        assert_eq!(read(&[], None, -1), [0.0; 9]);
    }
}
