//! The ring between a decode worker, which writes, and the audio thread, which reads.
//!
//! The reader looks at frames without taking them, so the ring is also the resampler's history.

use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};

use rtrb::{Consumer, Producer, RingBuffer};

use super::generated::{Generator, Maker};

/// Makes a ring of `frames` frames, whose first is frame `first` of the timeline.
pub fn stream(channels: usize, frames: usize, first: u64) -> (StreamWriter, StreamReader) {
    let (producer, consumer) = RingBuffer::new(frames * channels);
    let finished = Arc::new(AtomicBool::new(false));
    let writer = StreamWriter { ring: producer, channels, finished: finished.clone() };
    (writer, StreamReader { ring: consumer, channels, finished, first: first as i64, end: None, maker: None })
}

/// As [`stream`], with a generator at the writing end.
pub fn generated(generator: Box<dyn Generator>, channels: usize, frames: usize, first: u64) -> StreamReader {
    let (writer, reader) = stream(channels, frames, first);
    StreamReader { maker: Some(Maker::new(generator, writer, channels)), ..reader }
}

/// The decoder's end. Dropping it ends the stream after what was written.
pub struct StreamWriter {
    ring: Producer<f32>,
    channels: usize,
    finished: Arc<AtomicBool>,
}

impl StreamWriter {
    /// How many frames can be written now.
    pub fn room(&self) -> usize {
        self.ring.slots() / self.channels
    }

    /// How full the ring is, from 0 to 1.
    pub fn fullness(&self) -> f32 {
        1.0 - self.ring.slots() as f32 / self.ring.buffer().capacity() as f32
    }

    pub(super) fn finish(&mut self) {
        self.finished.store(true, Ordering::Release);
    }

    /// Whether the reader is gone.
    pub fn is_abandoned(&self) -> bool {
        self.ring.is_abandoned()
    }

    /// Appends finite, interleaved frames: at most [`room`](Self::room) of them.
    pub fn write(&mut self, samples: &[f32]) {
        let written = self.ring.push_entire_slice(samples);
        debug_assert!(written.is_ok(), "the caller checks for room");
    }
}

impl Drop for StreamWriter {
    fn drop(&mut self) {
        self.finish();
    }
}

/// The voice's end.
pub struct StreamReader {
    ring: Consumer<f32>,
    channels: usize,
    finished: Arc<AtomicBool>,
    /// The timeline frame at the front of the ring.
    first: i64,
    end: Option<i64>,
    maker: Option<Maker>,
}

impl StreamReader {
    pub(super) fn channels(&self) -> usize {
        self.channels
    }

    pub(super) fn end(&self) -> Option<i64> {
        self.end
    }

    pub(super) fn prepare(&mut self, first: i64, end: i64) -> bool {
        if let Some(maker) = &mut self.maker {
            maker.make((end - self.first - (self.ring.slots() / self.channels) as i64).max(0) as usize);
        }
        // Read before the count, so that a finished stream's count is final.
        let finished = self.finished.load(Ordering::Acquire);
        let written = self.first + (self.ring.slots() / self.channels) as i64;
        self.end = finished.then_some(written);
        // The last frame always stays: the run-out starts from it.
        let spent = (first.min(written - 1) - self.first).max(0);
        if let Ok(chunk) = self.ring.read_chunk(spent as usize * self.channels) {
            chunk.commit_all();
            self.first += spent;
        }
        finished || end <= written
    }

    pub(super) fn copy(&mut self, channel: usize, first: i64, out: &mut [f32]) {
        let Ok(chunk) = self.ring.read_chunk(self.ring.slots()) else { return };
        // The ring holds a whole number of frames, so it wraps between two.
        let (front, back) = chunk.as_slices();
        let mut part_first = self.first;
        for part in [front, back] {
            let skipped = usize::try_from(first - part_first).unwrap_or(0);
            let missing = usize::try_from(part_first - first).unwrap_or(0);
            if let Some((frames, out)) =
                part.get(skipped.saturating_mul(self.channels)..).zip(out.get_mut(missing..))
            {
                super::take_channel(frames, self.channels, channel, out, |sample| sample);
            }
            part_first += (part.len() / self.channels) as i64;
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn frames_keep_their_numbers_across_the_wrap() {
        let (mut writer, mut reader) = stream(2, 3, 10);
        writer.write(&[1.0, -1.0, 2.0, -2.0, 3.0, -3.0]);
        assert!(!reader.prepare(12, 14));
        writer.write(&[4.0, -4.0]);
        assert!(reader.prepare(12, 14));
        assert_eq!(reader.end(), None);

        let mut out = [0.0; 4];
        reader.copy(1, 11, &mut out);
        assert_eq!(out, [0.0, -3.0, -4.0, 0.0]);

        drop(writer);
        assert!(reader.prepare(12, 99));
        assert_eq!(reader.end(), Some(14));
    }
}
