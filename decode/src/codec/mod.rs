//! Packets to samples. Runs on a loader or stream worker, never the audio callback.

mod aac;
mod library;
mod opus;
mod pcm;
mod spare;
mod vorbis;

use symphonia::core::audio::Channels;
use symphonia::core::codecs::audio::well_known::*;
use symphonia::core::codecs::audio::{AudioCodecId, AudioCodecParameters};

pub use self::aac::PACKET_FRAMES as AAC_PACKET_FRAMES;
pub use self::pcm::{Encoding, Pcm};
pub use self::spare::SpareTables;
use crate::container::Packet;
use crate::error::{Fault, Result, contain_panic};
use crate::speakers::{self, BL, BR, FC, FL, FLC, FR, FRC, LFE, Speakers};

/// Each codec's name, and the frames it must decode before its output matches a straight read.
const CODECS: [(AudioCodecId, &str, i64); 12] = [
    (CODEC_ID_PCM_ALAW, "alaw", 0),
    (CODEC_ID_PCM_MULAW, "mulaw", 0),
    (CODEC_ID_ADPCM_MS, "adpcm-ms", 0),
    (CODEC_ID_ADPCM_IMA_WAV, "adpcm-ima", 0),
    (CODEC_ID_ADPCM_IMA_QT, "adpcm-ima4", 0),
    (CODEC_ID_FLAC, "flac", 0),
    (CODEC_ID_ALAC, "alac", 0),
    // Two packets, at the largest block size.
    (CODEC_ID_VORBIS, "vorbis", 8192),
    (CODEC_ID_MP2, "mp2", 1152),
    // At low bit rates the bit reservoir reaches back a dozen packets.
    (CODEC_ID_MP3, "mp3", 16 * 1152),
    (CODEC_ID_AAC, "aac", aac::PRE_ROLL),
    (CODEC_ID_OPUS, "opus", opus::PRE_ROLL),
];

/// Below 32 kHz an MP3 packet may add only three bytes to the reservoir's 255.
const LOW_RATE_MP3_PRE_ROLL: i64 = 90 * 576;

trait Decode: Send {
    /// Replaces the contents of `out` with the packet's interleaved samples.
    fn decode(&mut self, packet: &Packet, out: &mut Vec<f32>) -> Result<()>;

    /// Forgets all earlier packets.
    fn reset(&mut self) -> Result<()>;
}

pub struct Codec {
    pub name: &'static str,
    pub sample_rate: u32,
    pub speakers: Speakers,
    pub pre_roll: i64,
    decoder: Box<dyn Decode>,
}

impl Codec {
    pub fn pcm(pcm: Pcm, sample_rate: u32, speakers: Speakers) -> Self {
        Self { name: "pcm", sample_rate, speakers, pre_roll: 0, decoder: Box::new(pcm) }
    }

    /// For codecs whose set-up is no more than a rate, a channel count and a packet size.
    pub fn parameters(id: AudioCodecId, rate: u32, speakers: &Speakers, frames: u64) -> AudioCodecParameters {
        AudioCodecParameters {
            codec: id,
            sample_rate: Some(rate),
            channels: Some(Channels::Discrete(speakers.channels() as u16)),
            max_frames_per_packet: Some(frames),
            frames_per_block: Some(frames),
            ..Default::default()
        }
    }

    pub fn new(parameters: &AudioCodecParameters) -> Result<Self> {
        let Some(&(id, name, pre_roll)) = CODECS.iter().find(|(id, ..)| *id == parameters.codec) else {
            return Err(Fault::unsupported(match parameters.codec {
                CODEC_ID_AC3 | CODEC_ID_EAC3 => "the AC-3 codec".into(),
                CODEC_ID_MP1 => "the MPEG layer 1 codec".into(),
                CODEC_ID_PCM_S16LE | CODEC_ID_PCM_S16BE => "PCM in an MP4 or QuickTime container".into(),
                other => format!("codec {other} in this container"),
            }));
        };
        let setup = parameters.extra_data.as_deref().unwrap_or_default();
        if id == CODEC_ID_OPUS {
            let (opus, speakers) = opus::Opus::new(setup)?;
            return Ok(Self { name, sample_rate: opus::RATE, speakers, pre_roll, decoder: Box::new(opus) });
        }

        let library = spare::take(parameters).map_or_else(|| library::Library::new(name, parameters), Ok)?;
        // The codec's own set-up outranks the container's description of it.
        let AudioCodecParameters { sample_rate, channels, .. } = library.parameters();
        let (sample_rate, count) = (sample_rate.unwrap_or(0), channels.as_ref().map_or(0, Channels::count));
        let order = match (id, count, channels) {
            (CODEC_ID_VORBIS, ..) => speakers::xiph_order(count).to_vec(),
            // Symphonia's masks for these two disagree with the order it delivers.
            (CODEC_ID_ALAC, 7, _) => Vec::new(),
            (CODEC_ID_ALAC, 8, _) => vec![FL, FR, FC, LFE, FLC, FRC, BL, BR],
            (.., Some(Channels::Positioned(mask))) => speakers::in_mask(mask.bits() as u32),
            _ => Vec::new(),
        };
        let speakers = Speakers::new(count, &order)?;
        let decoder: Box<dyn Decode> = match id {
            CODEC_ID_AAC => Box::new(aac::Aac::new(library)),
            CODEC_ID_VORBIS if count > 2 => Box::new(vorbis::SurroundVorbis::new(setup)?),
            CODEC_ID_VORBIS => Box::new(spare::Returnable::new(library)),
            _ => Box::new(library),
        };
        let pre_roll = match id {
            CODEC_ID_MP3 if sample_rate < 32_000 => LOW_RATE_MP3_PRE_ROLL,
            CODEC_ID_VORBIS => vorbis::long_block(setup).unwrap_or(pre_roll),
            _ => pre_roll,
        };
        Ok(Self { name, sample_rate, speakers, pre_roll, decoder })
    }

    /// Replaces the contents of `out` with the packet's whole frames, in WAV channel order.
    pub fn decode(&mut self, packet: &Packet, out: &mut Vec<f32>) -> Result<()> {
        contain_panic(|| self.decoder.decode(packet, out))?;
        out.truncate(out.len() - out.len() % self.speakers.channels());
        self.speakers.put_in_wav_order(out);
        Ok(())
    }

    pub fn reset(&mut self) -> Result<()> {
        contain_panic(|| self.decoder.reset())
    }
}
