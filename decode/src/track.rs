//! Random access to the decoded frames of one stream in one format. Runs on a loader or stream
//! worker, never the audio callback.

use std::collections::VecDeque;

use crate::codec::Codec;
use crate::container::{self, Packet, Stream};
use crate::error::{Fault, Result};
use crate::format::{Format, MAX_SAMPLE, SAMPLE_RATES};
use crate::loops::Loop;
use crate::source::Source;
use crate::timeline::{Timeline, signed};
use crate::warning::{WarningKind, Warnings};

/// The most decoded frames kept behind the reader. A shorter loop never touches the file again, and a longer
/// one spreads the cost of a seek over at least this many frames.
pub const HISTORY: i64 = 16_384;

pub struct Track {
    pub format: Format,
    /// How many decoded frames to keep behind the reader.
    pub history: i64,
    timeline: Timeline,
    codec: Codec,
    /// Decoded, interleaved frames from `window_start` on.
    window: Vec<f32>,
    window_start: i64,
    /// Whether the timeline and the codec stand ready to extend the window. An error leaves it false,
    /// so that the next call finds its place afresh.
    in_step: bool,
    /// The true length, once the end has been met.
    length: Option<i64>,
    decoded: Vec<f32>,
}

impl Track {
    pub fn open(source: Source, warnings: &mut Warnings) -> Result<Self> {
        let Stream { demuxer, codec, frames, looping, truncated } =
            source.checked(|| container::open(&source))?;
        if !SAMPLE_RATES.contains(&codec.sample_rate) {
            return Err(Fault::unsupported(format_args!("a sample rate of {} Hz", codec.sample_rate)));
        }
        if truncated {
            warnings.raise(WarningKind::Truncated);
        }
        let (loop_start, loop_end) = match looping {
            Loop::None => (None, None),
            Loop::Region { start, end } if [end, frames].iter().flatten().all(|&limit| start < limit) => {
                (Some(start), end.or(frames))
            }
            _ => {
                warnings.raise(WarningKind::LoopDropped);
                (None, None)
            }
        };
        let format = Format {
            sample_rate: codec.sample_rate,
            channels: codec.speakers.channels(),
            channel_mask: codec.speakers.mask(),
            frames,
            loop_start,
            loop_end,
            codec: codec.name,
        };
        let timeline = Timeline::new(source, demuxer, frames);
        let (window, decoded) = (Vec::new(), Vec::new());
        Ok(Self {
            format,
            history: HISTORY,
            timeline,
            codec,
            window,
            window_start: 0,
            in_step: true,
            length: None,
            decoded,
        })
    }

    /// Some whole frames that start at `frame`; none only at or past the end.
    pub fn frames_at(&mut self, frame: u64, warnings: &mut Warnings) -> Result<&[f32]> {
        let frame = signed(frame);
        if self.length.is_some_and(|length| frame >= length) {
            return Ok(&[]);
        }
        let reach = self.window_end() + if self.in_step { self.codec.pre_roll + 1 } else { 0 };
        if !(self.window_start..reach).contains(&frame) {
            self.jump(frame, warnings)?;
        }
        while self.in_step && frame >= self.window_end() {
            self.advance(warnings)?;
        }
        Ok(self.window.get(self.samples(frame - self.window_start)..).unwrap_or_default())
    }

    /// The true length, known once [`Self::frames_at`] has come back empty.
    pub fn length(&self) -> Option<u64> {
        self.length.map(|length| length as u64)
    }

    fn advance(&mut self, warnings: &mut Warnings) -> Result<()> {
        let surplus = self.window_end() - self.window_start - self.history;
        if surplus > self.history {
            self.window.drain(..self.samples(surplus));
            self.window_start += surplus;
        }
        self.in_step = false;
        match self.timeline.next(warnings)? {
            Some(packet) => {
                self.append(&packet, warnings);
                self.in_step = true;
            }
            None => self.length = Some(self.window_end()),
        }
        Ok(())
    }

    /// Starts a new window at `frame`, or finds that the end comes first.
    fn jump(&mut self, frame: i64, warnings: &mut Warnings) -> Result<()> {
        self.in_step = false;
        self.timeline.seek(frame - self.codec.pre_roll)?;
        self.codec.reset()?;

        // Skip packets undecoded, keeping enough of them to warm the codec up for the last.
        let mut run_up = VecDeque::<Packet>::new();
        let mut reached = false;
        while !reached && let Some(packet) = self.timeline.next(warnings)? {
            reached = packet.end() > frame;
            let warm_from = frame.min(packet.end() - 1) - self.codec.pre_roll;
            while run_up.pop_front_if(|oldest| oldest.end() <= warm_from).is_some() {}
            run_up.push_back(packet);
        }

        let last = run_up.pop_back();
        for packet in &run_up {
            // A cold codec may well reject these, and their output is not wanted.
            let _ = self.codec.decode(packet, &mut self.decoded);
        }
        self.window.clear();
        self.window_start = 0;
        if let Some(packet) = last {
            self.window_start = frame.min(packet.start).max(0);
            self.append(&packet, warnings);
        }
        if reached {
            // What precedes `frame` has had less than a full run-up.
            let cold = frame.min(self.window_end()) - self.window_start;
            self.window.drain(..self.samples(cold));
            self.window_start += cold;
        } else {
            self.length = Some(self.window_end());
        }
        self.in_step = reached;
        Ok(())
    }

    /// Decodes a packet into its place in the window. Silence stands in for whatever is missing.
    fn append(&mut self, packet: &Packet, warnings: &mut Warnings) {
        let expected = self.samples(packet.frames);
        if self.codec.decode(packet, &mut self.decoded).is_err() {
            warnings.raise(WarningKind::DamagedPacket);
            self.decoded.clear();
            self.decoded.resize(expected, 0.0);
        }
        self.decoded.truncate(expected);
        if repair(&mut self.decoded) {
            warnings.raise(WarningKind::BadSamples);
        }
        let priming = self.samples(self.window_start - packet.start).min(self.decoded.len());
        self.window.resize(self.samples(packet.start - self.window_start), 0.0);
        self.window.extend_from_slice(&self.decoded[priming..]);
    }

    fn window_end(&self) -> i64 {
        self.window_start + (self.window.len() / self.format.channels) as i64
    }

    fn samples(&self, frames: i64) -> usize {
        usize::try_from(frames.max(0)).unwrap_or(usize::MAX).saturating_mul(self.format.channels)
    }
}

/// Replaces samples that would poison a mix, and tells whether there were any.
fn repair(samples: &mut [f32]) -> bool {
    // No early exit, so that the check vectorises.
    let sound = samples.iter().fold(true, |sound, sample| sound & (sample.abs() <= MAX_SAMPLE));
    if !sound {
        for sample in samples {
            *sample = if sample.is_finite() { sample.clamp(-MAX_SAMPLE, MAX_SAMPLE) } else { 0.0 };
        }
    }
    !sound
}
