//! The ways that sound leaves an engine.

#[cfg(feature = "device")]
pub(crate) mod device;
mod offline;
mod planner;
mod renderer;
mod speaker_clock;
mod strain;

pub use offline::Offline;
pub use planner::{Planner, PlayedClip};
pub use renderer::Renderer;
pub(crate) use speaker_clock::SpeakerClock;
pub(crate) use strain::{SharedStrain, Strain};
