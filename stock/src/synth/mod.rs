//! What recipes are made of. Loader threads.
//!
//! Times are seconds and frequencies hertz. Oscillators and filters are fundsp's.

mod master;
mod physics;
mod stereo;
mod track;

pub use master::{loudness, master};
pub use physics::{Mode, bubble, froth, lump, shower};
pub use stereo::Stereo;
pub use track::{Track, curve, strike};

/// [`crate::RATE`], for arithmetic.
pub const RATE: f32 = crate::RATE as f32;

pub fn frames(seconds: f32) -> usize {
    (seconds * RATE).round() as usize
}

/// Draws that recipes often make.
pub trait Dice {
    fn between(&mut self, low: f32, high: f32) -> f32;

    /// `value`, give or take a `share` of it.
    fn about(&mut self, value: f32, share: f32) -> f32 {
        value * self.between(1.0 - share, 1.0 + share)
    }

    /// Evenly in ratio, as suits a frequency.
    fn among_octaves(&mut self, low: f32, high: f32) -> f32 {
        self.between(low.ln(), high.ln()).exp()
    }
}

impl Dice for fastrand::Rng {
    fn between(&mut self, low: f32, high: f32) -> f32 {
        low + (high - low) * self.f32()
    }
}
