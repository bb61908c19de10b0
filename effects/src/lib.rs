//! Belfry's built-in effects. Each is an ordinary [`Effect`], and runs on the audio thread.

#![deny(clippy::unwrap_used, clippy::expect_used, clippy::panic)]
#![deny(clippy::unreachable, clippy::todo, clippy::unimplemented)]

mod compressor;
mod convolution;
mod decibels;
mod delay;
mod distortion;
mod equalizer;
mod filter;
mod limiter;
mod reverb;
mod scan;
mod section;
mod sweep;

use std::any::Any;

use belfry_render::Effect;

pub use compressor::Compressor;
pub use convolution::{Convolution, ImpulseError};
pub use delay::Delay;
pub use distortion::Distortion;
pub use equalizer::Equalizer;
pub use filter::Filter;
pub use limiter::Limiter;
pub use reverb::Reverb;

/// The names that [`by_name`] knows.
pub const KINDS: &[&str] = &[
    "low_pass",
    "high_pass",
    "band_pass",
    "notch",
    "eq",
    "delay",
    "compressor",
    "limiter",
    "distortion",
    "reverb",
];

/// Which of [`KINDS`] `effect` is, if any.
pub fn kind_of(effect: &dyn Effect) -> Option<&'static str> {
    let effect: &dyn Any = effect;
    let is_one =
        |kind: &&str| by_name(kind).is_some_and(|one| (&*one as &dyn Any).type_id() == effect.type_id());
    effect.downcast_ref().map(Filter::kind).or_else(|| KINDS.iter().copied().find(is_one))
}

/// A new effect of the kind that banks and scenarios call `kind`.
pub fn by_name(kind: &str) -> Option<Box<dyn Effect>> {
    Some(match kind {
        "low_pass" => Box::new(Filter::low_pass()),
        "high_pass" => Box::new(Filter::high_pass()),
        "band_pass" => Box::new(Filter::band_pass()),
        "notch" => Box::new(Filter::notch()),
        "eq" => Box::new(Equalizer::default()),
        "delay" => Box::new(Delay::default()),
        "compressor" => Box::new(Compressor::default()),
        "limiter" => Box::new(Limiter::default()),
        "distortion" => Box::new(Distortion::default()),
        "reverb" => Box::new(Reverb::default()),
        _ => return None,
    })
}
