//! Signals, measurements and rigs that the tests share.

pub mod effects;
pub mod host;
pub mod measure;
pub mod rig;
pub mod signal;
pub mod studio;
pub mod workload;

/// Compiles the examples in the README and the docs.
#[cfg(doctest)]
#[doc = include_str!("../../README.md")]
#[doc = include_str!("../../docs/guide.md")]
#[doc = include_str!("../../docs/playing.md")]
#[doc = include_str!("../../docs/scenarios.md")]
#[doc = include_str!("../../docs/sounds.md")]
#[doc = include_str!("../../docs/stock.md")]
#[doc = include_str!("../../docs/music.md")]
#[doc = include_str!("../../docs/mix.md")]
#[doc = include_str!("../../docs/footsteps.md")]
#[doc = include_str!("../../docs/ambience.md")]
#[doc = include_str!("../../docs/surfaces.md")]
#[doc = include_str!("../../docs/multiplayer.md")]
#[doc = include_str!("../../docs/headphones.md")]
#[doc = include_str!("../../docs/space.md")]
#[doc = include_str!("../../docs/effects.md")]
#[doc = include_str!("../../docs/sources.md")]
#[doc = include_str!("../../docs/limits.md")]
mod docs {}
