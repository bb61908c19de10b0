//! Belfry's audio file decoder: gapless, with exact seeks and loop points.
//!
//! It reads WAV, AIFF, CAF, FLAC, MP3, Ogg Vorbis, Opus, AAC and ALAC from any reader, and knows them
//! by content. It opens no files and starts no threads. It blocks and allocates, so it belongs on a
//! loader or stream worker, never in the audio callback.
//!
//! ```no_run
//! use belfry_decode::Decoder;
//!
//! let mut decoder = Decoder::open("theme.ogg", std::fs::File::open("theme.ogg")?)?;
//! let mut block = vec![0.0; 1024 * decoder.format().channels];
//! decoder.seek(decoder.format().loop_start.unwrap_or(0))?;
//! let frames = decoder.read(&mut block)?;
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```
//!
//! # Inside
//!
//! | Module | Job |
//! |---|---|
//! | `source` | Byte ranges of the reader |
//! | `container` | Headers, and bytes to packets |
//! | `timeline` | The exact place of each packet |
//! | `codec` | Packets to samples |
//! | `track` | The frames at any position: reading on and seeking are the same request |
//! | `chain` | Tracks end to end, with `convert` where their formats differ |

#![forbid(unsafe_code)]

mod chain;
mod codec;
mod container;
mod convert;
mod decoder;
mod error;
mod format;
mod loops;
mod source;
mod speakers;
mod timeline;
mod track;
mod warning;

pub use codec::SpareTables;
pub use decoder::{Decoded, Decoder};
pub use error::{Error, ErrorKind};
pub use format::{Format, MAX_CHANNELS, MAX_DECODED_SAMPLES, MAX_SAMPLE, SAMPLE_RATES};
pub use warning::{Warning, WarningKind};
