//! Belfry's mixer: all that runs in the audio callback.
//!
//! This crate knows slots, frames and gains, and nothing of names, files or 3D. [`connect`] makes a
//! [`Renderer`] for the audio thread and a [`Link`] for the control thread, which steers it with
//! [`Packet`]s. Constructors allocate. Nothing else allocates, frees, locks, waits or calls the system.
//!
//! Time is a count of frames at the mix rate, from the renderer's first.

#![deny(clippy::unwrap_used, clippy::expect_used, clippy::panic)]
#![deny(clippy::unreachable, clippy::todo, clippy::unimplemented)]

mod binaural;
mod bus;
mod converter;
mod denormals;
mod dsp;
mod effect;
mod hold;
mod insert;
mod layout;
mod limiter;
mod mixer;
mod playhead;
mod protocol;
mod ramp;
mod renderer;
mod routes;
mod source;
mod voice;

pub use binaural::{EarFilters, FIELD_CHANNELS, harmonics};
pub use bus::{MAX_INSERTS, MAX_OUTPUTS, Meter};
pub use converter::Converter;
pub use dsp::{
    OPEN_CUTOFF, Plane, Quality, REACH_LIMIT, Simd, TAP_GROUP, convolve, load, prefetch, prefetch_bytes,
    reach,
};
pub use effect::{Block, Effect, Format, MAX_PARAMETERS, Parameter, Sweep};
pub use insert::{Insert, InsertChange};
pub use layout::{Layout, MAX_CHANNELS, SpeakerGains, speakers};
pub use limiter::Limiter;
pub use playhead::{MAX_STEP, ONE, Playhead};
pub use protocol::{
    BUS_GAINS, BusChange, Change, Command, Config, Entrance, Gains, Insertion, Level, Link, News, Packet,
    Start, connect,
};
pub use ramp::{Curve, Ramp};
pub use renderer::Renderer;
pub use routes::MAX_SENDS;
pub use source::{
    Generator, Loop, Samples, Source, StreamReader, StreamWriter, generated, round_lossy, stream,
};

/// The most frames that are mixed at a time.
pub const MAX_BLOCK: usize = 256;
