//! Symphonia's packets, timed in frames of the delivered audio. Runs on a loader or stream worker,
//! never the audio callback.

use symphonia::core::formats::{FormatReader, SeekMode, SeekTo};
use symphonia::core::packet::Packet as RawPacket;
use symphonia::core::units::Timestamp;

use super::library::{Trim, read_headers};
use super::{Demuxer, Packet};
use crate::codec::AAC_PACKET_FRAMES;
use crate::error::Result;
use crate::source::Source;
use crate::timeline::signed;

const MAX_PACKETS_PER_OGG_PAGE: i64 = 255;

/// So many frames last as long as so many of the container's ticks.
#[derive(Clone, Copy)]
pub struct Clock {
    pub frames: u64,
    pub ticks: u64,
}

impl Clock {
    pub fn frames_in(self, ticks: i64) -> i64 {
        (i128::from(ticks) * i128::from(self.frames) / i128::from(self.ticks)) as i64
    }

    fn ticks_in(self, frames: i64) -> i64 {
        Self { frames: self.ticks, ticks: self.frames }.frames_in(frames)
    }
}

pub struct Packets {
    pub source: Source,
    pub reader: Box<dyn FormatReader>,
    /// A packet that was read with the headers, and is still to be delivered.
    pub first: Option<RawPacket>,
    pub track_id: u32,
    pub clock: Clock,
    pub trim: Trim,
    pub is_ogg: bool,
    pub is_aac: bool,
    pub longest_packet: i64,
}

impl Demuxer for Packets {
    fn next(&mut self) -> Result<Option<Packet>> {
        let next = match self.first.take() {
            None => next_of_track(&mut *self.reader, self.track_id)?,
            first => first,
        };
        let Some(packet) = next else { return Ok(None) };
        // The Ogg reader takes trimmed frames out of `dur`, and the MPEG reader leaves them in.
        let ticks = match self.trim.frames {
            _ if !self.is_ogg => packet.dur,
            Some(_) => packet.block_dur(),
            // Damage hid the last page from the headers, so its packets must mark the end.
            None => packet.dur.saturating_add(packet.trim_start),
        };
        let mut start = self.clock.frames_in(packet.pts.get());
        let mut frames = self.clock.frames_in(signed(ticks.get()));
        if self.is_aac {
            // Remuxing rounds the timestamps, but the packets are all of a size.
            frames = AAC_PACKET_FRAMES;
            start = start.saturating_add(frames / 2) / frames * frames;
        }
        self.longest_packet = self.longest_packet.max(frames);
        Ok(Some(Packet { start: start.saturating_sub(self.trim.priming), frames, data: packet.data }))
    }

    fn seek(&mut self, mut frame: i64) -> Result<()> {
        if self.is_ogg {
            // Landing on the last page misplaces its packets by the padding, so stay a page clear.
            let page = MAX_PACKETS_PER_OGG_PAGE.saturating_mul(self.longest_packet);
            frame = self.trim.frames.map_or(frame, |frames| frame.min(signed(frames) - page));
            // The reader's seek never returns from a page of another track.
            if frame <= 0 || self.reader.tracks().len() > 1 {
                return self.rewind();
            }
        }
        self.first = None;
        let ts = Timestamp::new(self.clock.ticks_in(frame.saturating_add(self.trim.priming)));
        self.reader.seek(SeekMode::Accurate, SeekTo::Timestamp { ts, track_id: self.track_id })?;
        Ok(())
    }

    fn may_round_timestamps(&self) -> bool {
        self.is_ogg
    }

    fn rewind(&mut self) -> Result<()> {
        if self.first.is_none() {
            self.reader = read_headers(&self.source)?;
        }
        Ok(())
    }
}

pub fn next_of_track(reader: &mut dyn FormatReader, track_id: u32) -> Result<Option<RawPacket>> {
    loop {
        match reader.next_packet()? {
            Some(packet) if packet.track_id != track_id => {}
            next => return Ok(next),
        }
    }
}
