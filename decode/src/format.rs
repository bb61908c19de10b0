//! What a file holds, and the limits on it. Plain data, for any thread.

use std::ops::RangeInclusive;

/// The most channels a file may have.
pub const MAX_CHANNELS: usize = 8;

/// The sample rates a file may have, in Hz.
pub const SAMPLE_RATES: RangeInclusive<u32> = 1_000..=768_000;

/// Samples are clamped to this magnitude, which spares float files scaled like 16-bit integers.
pub const MAX_SAMPLE: f32 = 32_768.0;

/// The most samples, over all channels, that [`Decoder::read_all`](crate::Decoder::read_all) gives:
/// 1 GiB, or 46 minutes of 48 kHz stereo.
pub const MAX_DECODED_SAMPLES: usize = 1 << 28;

/// The shape of a file's audio. Positions count frames from the first one delivered.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Format {
    /// Frames per second, within [`SAMPLE_RATES`].
    pub sample_rate: u32,
    /// Samples per frame, from 1 to [`MAX_CHANNELS`], always delivered in WAV channel order.
    pub channels: usize,
    /// The WAVE speaker mask, with exactly `channels` bits; the usual one where the file has none.
    pub channel_mask: u32,
    /// The length the header claims, after gapless trimming; `None` if unknown or unreliable.
    /// A truncated file gives fewer frames, and no file gives more.
    pub frames: Option<u64>,
    /// The first frame of the loop that the file's tags describe.
    pub loop_start: Option<u64>,
    /// The frame after the loop's last, which may lie past the end. Where the tags give only a start,
    /// this is `frames`.
    pub loop_end: Option<u64>,
    /// The codec's short name, such as `"vorbis"` or `"pcm"`.
    pub codec: &'static str,
}

impl Format {
    /// Whether the codec decodes to floats that only come near what was encoded.
    pub fn is_lossy(&self) -> bool {
        matches!(self.codec, "vorbis" | "mp2" | "mp3" | "aac" | "opus")
    }
    /// That of bare samples, with the usual speakers for their number of channels, if it is allowed.
    pub fn raw(sample_rate: u32, channels: usize) -> Option<Self> {
        let channel_mask = *crate::speakers::USUAL_MASKS.get(channels.checked_sub(1)?)?;
        let (frames, loop_start, loop_end) = (None, None, None);
        Some(Self { sample_rate, channels, channel_mask, frames, loop_start, loop_end, codec: "pcm" })
    }
}
