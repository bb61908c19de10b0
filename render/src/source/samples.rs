//! A clip in memory. Built by a loader, then only read, by any thread.

use std::ops::Range;

use basedrop::Shared;

use super::storage::Storage;
use crate::{MAX_CHANNELS, Simd};

/// The frames that repeat. What comes before them is the intro.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Loop {
    /// The first frame of the loop.
    pub start: u64,
    /// The frame after its last. More than `start`.
    pub end: u64,
}

impl Loop {
    /// The clip frame that is heard at `frame` of the unrolled timeline.
    #[inline]
    pub fn fold(self, frame: u64) -> u64 {
        if frame < self.end { frame } else { self.start + (frame - self.start) % (self.end - self.start) }
    }
}

/// Decoded audio, one channel after another.
pub struct Samples {
    pub(super) storage: Storage,
    frames: usize,
    channels: usize,
}

impl Samples {
    /// Copies finite, interleaved samples of 1 to [`MAX_CHANNELS`] channels. They take 2 bytes each if all are
    /// 16-bit PCM or have been through [`round_lossy`](crate::round_lossy), and otherwise 4.
    pub fn from_interleaved(samples: &[f32], channels: usize) -> Self {
        Self { storage: Storage::new(samples, channels), frames: samples.len() / channels, channels }
    }

    /// The last sample of each channel, or silence if there is none.
    pub fn last_frame(&self) -> [f32; MAX_CHANNELS] {
        let mut frame = [0.0; MAX_CHANNELS];
        for channel in (0..self.channels).filter(|_| self.frames > 0) {
            self.storage.unpack(
                Simd::BASELINE,
                (channel + 1) * self.frames - 1,
                &mut frame[channel..=channel],
            );
        }
        frame
    }

    /// The length of each channel.
    pub fn frames(&self) -> usize {
        self.frames
    }

    pub(super) fn channels(&self) -> usize {
        self.channels
    }
}

/// A clip with its loop unrolled.
pub(super) struct Unrolled {
    pub samples: Shared<Samples>,
    pub repeat: Option<Loop>,
    /// The length of the laps that were over at the latest block, which saves dividing.
    laps: u64,
}

impl Unrolled {
    pub fn new(samples: Shared<Samples>, repeat: Option<Loop>) -> Self {
        Self { samples, repeat, laps: 0 }
    }

    /// Says that reads will be near `frame`.
    #[inline]
    pub fn move_to(&mut self, frame: u64) {
        self.laps = frame - self.fold(frame);
    }

    #[inline]
    fn fold(&self, frame: u64) -> u64 {
        let (Some(repeat), in_lap) = (self.repeat, frame.wrapping_sub(self.laps)) else { return frame };
        if (repeat.start..repeat.end).contains(&in_lap) { in_lap } else { repeat.fold(frame) }
    }

    /// Where the storage has a channel, from `frame` up to the next seam or the end.
    #[inline]
    pub fn run(&self, channel: usize, frame: u64) -> Range<usize> {
        let end = self.repeat.map_or(self.samples.frames as u64, |repeat| repeat.end);
        let plane = channel * self.samples.frames;
        plane + self.fold(frame).min(end) as usize..plane + end as usize
    }

    /// Leaves `out` alone where there are no frames.
    pub fn copy(&self, simd: Simd, channel: usize, mut first: u64, mut out: &mut [f32]) {
        loop {
            let run = self.run(channel, first);
            let Some(part) = out.split_off_mut(..run.len().min(out.len())).filter(|part| !part.is_empty())
            else {
                return;
            };
            self.samples.storage.unpack(simd, run.start, part);
            first += part.len() as u64;
        }
    }
}
