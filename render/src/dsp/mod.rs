//! The vector code. Audio thread, apart from the filter design at start-up.
//!
//! Each loop is written once, for any vector width, with lanes running along time.

mod design;
mod fir;
mod interpolate;
mod kernel;
mod lanes;
mod low_pass;
mod planes;
mod resampler;
mod simd;
#[cfg(test)]
mod tests;

pub use fir::{TAP_GROUP, convolve};
pub(crate) use kernel::{Send, Slope};
pub(crate) use lanes::Upcoming;
pub use lanes::{Plane, load, prefetch, prefetch_bytes};
pub use low_pass::OPEN_CUTOFF;
pub(crate) use low_pass::{Filter, LowPass, Memory};
pub(crate) use planes::{Pour, interleave, peak, pour};
pub(crate) use resampler::{Pass, Resampler, Timeline};
pub use resampler::{Quality, REACH_LIMIT, reach};
pub use simd::Simd;
