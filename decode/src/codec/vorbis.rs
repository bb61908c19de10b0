//! Vorbis with more than two channels. Runs on a loader or stream worker, never the audio callback.
//!
//! Symphonia 0.6.1 garbles it: it undoes channel couplings in the wrong order, and lets one channel's
//! residue classes spill into the next. Lewton gets it right, and is used only here as it is slower.

use lewton::audio::{PreviousWindowRight, read_audio_packet_generic};
use lewton::header::{IdentHeader, SetupHeader, read_header_ident, read_header_setup};
use lewton::samples::InterleavedSamples;

use super::Decode;
use crate::container::Packet;
use crate::error::{Fault, Result};

const IDENTIFICATION_BYTES: usize = 30;

/// The size of a stream's long blocks, which two of its packets never exceed.
pub fn long_block(headers: &[u8]) -> Option<i64> {
    let [1, .., block_sizes, _framing] = *headers.first_chunk::<IDENTIFICATION_BYTES>()? else { return None };
    Some(1 << (block_sizes >> 4))
}

pub struct SurroundVorbis {
    identification: IdentHeader,
    setup: SetupHeader,
    overlap: PreviousWindowRight,
    /// Ahead of a short block, lewton gives frames that belong to the next packet.
    ahead: Vec<f32>,
}

impl SurroundVorbis {
    /// `headers` is the identification header and then the set-up header. Symphonia must have accepted
    /// them, because lewton allocates whatever a codebook claims.
    pub fn new(headers: &[u8]) -> Result<Self> {
        let (first, second) = headers.split_at(IDENTIFICATION_BYTES.min(headers.len()));
        let identification = read_header_ident(first).map_err(Fault::rejected)?;
        let IdentHeader { audio_channels, blocksize_0, blocksize_1, .. } = identification;
        let setup =
            read_header_setup(second, audio_channels, (blocksize_0, blocksize_1)).map_err(Fault::rejected)?;
        Ok(Self { identification, setup, overlap: PreviousWindowRight::new(), ahead: Vec::new() })
    }
}

impl Decode for SurroundVorbis {
    fn decode(&mut self, packet: &Packet, out: &mut Vec<f32>) -> Result<()> {
        out.clear();
        out.append(&mut self.ahead);
        let decoded: InterleavedSamples<f32> =
            read_audio_packet_generic(&self.identification, &self.setup, &packet.data, &mut self.overlap)
                .map_err(Fault::rejected)?;
        out.extend(decoded.samples);
        // From a cold start, it is the first frames that are missing.
        let expected = packet.frames as usize * usize::from(self.identification.audio_channels);
        out.splice(..0, std::iter::repeat_n(0.0, expected.saturating_sub(out.len())));
        self.ahead.extend(out.drain(expected..));
        Ok(())
    }

    fn reset(&mut self) -> Result<()> {
        self.overlap = PreviousWindowRight::new();
        self.ahead.clear();
        Ok(())
    }
}
