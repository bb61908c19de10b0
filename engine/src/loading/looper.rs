//! Reads a file with its loop unrolled. Stream workers.

use belfry_decode::Decoder;
use belfry_render::Loop;

use crate::Error;

pub(super) struct Looper {
    pub decoder: Decoder,
    repeat: Option<Loop>,
    /// The clip frame that comes next.
    next: u64,
}

impl Looper {
    /// Starts at frame `first` of the unrolled timeline.
    pub fn new(mut decoder: Decoder, repeat: Option<Loop>, first: u64) -> Result<Self, Error> {
        decoder.expect_loop(repeat.map_or(0, |repeat| repeat.end - repeat.start));
        let wanted = repeat.map_or(first, |repeat| repeat.fold(first));
        let next = if wanted == 0 { 0 } else { decoder.seek(wanted)? };
        Ok(Self { decoder, repeat, next })
    }

    /// Fills `out` with interleaved frames. Returns how many samples, fewer only at the end.
    pub fn read(&mut self, out: &mut [f32]) -> Result<usize, Error> {
        let mut filled = self.read_lap(out)?;
        while let Some(repeat) = self.repeat.filter(|_| filled < out.len()) {
            self.next = self.decoder.seek(repeat.start)?;
            match self.read_lap(&mut out[filled..])? {
                0 => break,
                count => filled += count,
            }
        }
        Ok(filled)
    }

    /// Reads no further than the end of the loop.
    fn read_lap(&mut self, out: &mut [f32]) -> Result<usize, Error> {
        let channels = self.decoder.format().channels;
        let left = self.repeat.map_or(u64::MAX, |repeat| repeat.end.saturating_sub(self.next));
        let wanted = left.min((out.len() / channels) as u64) as usize;
        let frames = self.decoder.read(&mut out[..wanted * channels])?;
        super::round(self.decoder.format(), &mut out[..frames * channels]);
        self.next += frames as u64;
        Ok(frames * channels)
    }
}
