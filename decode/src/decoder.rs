//! The public decoder. Runs on a loader or stream worker, never the audio callback.

use std::fmt;
use std::io::{Read, Seek};
use std::sync::Arc;

use crate::chain::Chain;
use crate::error::{Error, ErrorKind, Fault};
use crate::format::{Format, MAX_DECODED_SAMPLES};
use crate::source::Source;
use crate::track::HISTORY;
use crate::warning::{Warning, WarningKind, Warnings};

/// A header's length is believed, for reserving memory, up to this many samples per byte of file.
const PLAUSIBLE_SAMPLES_PER_BYTE: u64 = 32;

/// Reads one audio file as interleaved `f32` frames.
///
/// Every method may block on the reader and allocate.
pub struct Decoder {
    name: Arc<str>,
    chain: Chain,
    position: u64,
    file_bytes: u64,
    warnings: Warnings,
}

/// A whole file, decoded.
#[derive(Clone, Debug)]
pub struct Decoded {
    /// Here `frames` is the length that really decoded.
    pub format: Format,
    /// Interleaved frames.
    pub samples: Vec<f32>,
    /// The warnings that had not been taken.
    pub warnings: Vec<Warning>,
}

impl Decoder {
    /// Reads the headers of the file that is the whole of `reader`, which needs no buffering.
    ///
    /// `name` is only for messages: the format is known by content.
    pub fn open(name: &str, reader: impl Read + Seek + Send + 'static) -> Result<Decoder, Error> {
        let name = Arc::from(name);
        let mut warnings = Warnings::default();
        let source = Source::new(reader).map_err(|fault| fault.in_file(&name))?;
        let chain = Chain::open(&source, &mut warnings).map_err(|fault| fault.in_file(&name))?;
        Ok(Self { name, chain, position: 0, file_bytes: source.len(), warnings })
    }

    /// What the headers say.
    pub fn format(&self) -> &Format {
        &self.chain.format
    }

    /// The size of the file.
    pub fn file_bytes(&self) -> u64 {
        self.file_bytes
    }

    /// Fills `out` with whole interleaved frames and returns how many, fewer than fit only at the end.
    ///
    /// After an error the position is where it was before the call.
    pub fn read(&mut self, out: &mut [f32]) -> Result<usize, Error> {
        let channels = self.format().channels;
        let wanted = out.len() / channels;
        let mut done = 0;
        while done < wanted {
            let samples = self.frames_at(self.position + done as u64)?;
            let frames = (samples.len() / channels).min(wanted - done);
            if frames == 0 {
                break;
            }
            out[done * channels..][..frames * channels].copy_from_slice(&samples[..frames * channels]);
            done += frames;
        }
        self.position += done as u64;
        Ok(done)
    }

    /// Makes the next read start exactly at `frame`. Returns `frame`, or the true length if that is less.
    pub fn seek(&mut self, frame: u64) -> Result<u64, Error> {
        self.frames_at(frame)?;
        self.position = self.chain.length().map_or(frame, |length| frame.min(length));
        Ok(self.position)
    }

    /// Says that seeks back will be by `frames`, or with 0 that there are none, so that no more is kept in memory
    /// than spares them from decoding again.
    pub fn expect_loop(&mut self, frames: u64) {
        self.chain.history = frames.try_into().ok().filter(|&frames| frames <= HISTORY).unwrap_or(0);
    }

    /// The warnings since the last call. A decoder gives each kind once in its life.
    pub fn take_warnings(&mut self) -> Vec<Warning> {
        self.warnings.take().iter().map(|&kind| Warning::new(&self.name, kind)).collect()
    }

    /// Decodes the whole file from its start, if it has no more than [`MAX_DECODED_SAMPLES`].
    pub fn read_all(mut self) -> Result<Decoded, Error> {
        self.expect_loop(0);
        let mut format = self.format().clone();
        let channels = format.channels;
        let max_frames = (MAX_DECODED_SAMPLES / channels) as u64;
        // A seek tells a long file from a lying header, without decoding a gigabyte.
        if format.frames.is_none_or(|frames| frames > max_frames) && !self.frames_at(max_frames)?.is_empty() {
            return Err(self.too_large());
        }

        let plausible = self.file_bytes.saturating_mul(PLAUSIBLE_SAMPLES_PER_BYTE) / channels as u64;
        let expected = self.chain.length().or(format.frames).unwrap_or(0).min(plausible).min(max_frames);
        let mut samples = Vec::new();
        samples.try_reserve_exact(expected as usize * channels).map_err(|_| self.too_large())?;
        loop {
            let more = self.frames_at((samples.len() / channels) as u64)?;
            if more.is_empty() {
                break;
            }
            if samples.len() + more.len() > MAX_DECODED_SAMPLES || samples.try_reserve(more.len()).is_err() {
                return Err(self.too_large());
            }
            samples.extend_from_slice(more);
        }
        samples.shrink_to_fit();

        let frames = (samples.len() / channels) as u64;
        format.frames = Some(frames);
        if format.loop_start.is_some_and(|start| start >= frames) {
            self.warnings.raise(WarningKind::LoopDropped);
            format.loop_start = None;
        }
        format.loop_end = format.loop_start.and(format.loop_end.or(format.frames));
        Ok(Decoded { format, samples, warnings: self.take_warnings() })
    }

    fn frames_at(&mut self, frame: u64) -> Result<&[f32], Error> {
        self.chain.frames_at(frame, &mut self.warnings).map_err(|fault| fault.in_file(&self.name))
    }

    fn too_large(&self) -> Error {
        let cause = "the audio is too long to decode into memory; stream it instead";
        Fault::new(ErrorKind::TooLarge, cause).in_file(&self.name)
    }
}

impl fmt::Debug for Decoder {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Decoder")
            .field("name", &self.name)
            .field("format", self.format())
            .field("position", &self.position)
            .finish_non_exhaustive()
    }
}
