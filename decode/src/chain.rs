//! A file as tracks laid end to end: one, unless it is a chained Ogg. Runs on a loader or stream
//! worker, never the audio callback.

use crate::container;
use crate::convert::Converter;
use crate::error::{ErrorKind, Result};
use crate::format::Format;
use crate::source::Source;
use crate::track::{HISTORY, Track};
use crate::warning::{WarningKind, Warnings};

pub struct Chain {
    pub format: Format,
    /// As [`Track::history`], for each link that needs no converter: that looks back by itself.
    pub history: i64,
    links: Vec<Source>,
    /// Where each link ends, for as many as have been measured.
    ends: Vec<u64>,
    /// The open link: its index, its audio, and what brings that to the chain's format.
    current: usize,
    track: Track,
    converter: Option<Converter>,
}

impl Chain {
    pub fn open(source: &Source, warnings: &mut Warnings) -> Result<Self> {
        let links = source.checked(|| container::links(source))?;
        let track = Track::open(links[0].clone(), warnings)?;
        let mut format = track.format.clone();
        if links.len() > 1 {
            // Measuring every link would make opening slow.
            format.loop_end = format.loop_end.filter(|&end| Some(end) != format.frames);
            format.frames = None;
        }
        Ok(Self { format, history: HISTORY, links, ends: Vec::new(), current: 0, track, converter: None })
    }

    /// Some whole frames that start at `frame`; none only at or past the end.
    pub fn frames_at(&mut self, frame: u64, warnings: &mut Warnings) -> Result<&[f32]> {
        loop {
            let link = self.ends.partition_point(|&end| end <= frame);
            if link == self.links.len() {
                return Ok(&[]);
            }
            let start = self.ends[..link].last().copied().unwrap_or(0);
            if !self.enter(link, warnings)? {
                self.ends.push(start);
            } else if self.link_frames_at(frame - start, warnings)?.is_empty() {
                let length = self.track.length().unwrap_or(0);
                self.ends.truncate(link);
                self.ends.push(start + self.converter.as_ref().map_or(length, |it| it.length(length)));
            } else {
                return self.link_frames_at(frame - start, warnings);
            }
        }
    }

    /// The true length, known once [`Self::frames_at`] has come back empty.
    pub fn length(&self) -> Option<u64> {
        self.ends.get(self.links.len() - 1).copied()
    }

    fn link_frames_at(&mut self, frame: u64, warnings: &mut Warnings) -> Result<&[f32]> {
        match &mut self.converter {
            Some(converter) => converter.frames_at(&mut self.track, frame, warnings),
            None => {
                self.track.history = self.history;
                self.track.frames_at(frame, warnings)
            }
        }
    }

    /// Makes `link` the open one. False if it is new and does not open, in which case it is left out.
    fn enter(&mut self, link: usize, warnings: &mut Warnings) -> Result<bool> {
        if link == self.current {
            return Ok(true);
        }
        self.track = match Track::open(self.links[link].clone(), warnings) {
            Ok(track) => track,
            Err(fault) if fault.kind == ErrorKind::Io || link < self.ends.len() => return Err(fault),
            Err(_) => {
                warnings.raise(WarningKind::Truncated);
                return Ok(false);
            }
        };
        self.current = link;
        self.converter = Converter::between(&self.track.format, &self.format);
        if self.converter.is_some() {
            warnings.raise(WarningKind::FormatChanged);
        }
        Ok(true)
    }
}
