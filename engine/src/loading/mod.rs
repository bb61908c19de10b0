//! From files to frames: clips, background loads and streams. Never the audio thread.

mod clip;
mod crew;
mod file;
mod generated;
pub(crate) mod heap;
mod loader;
mod looper;
mod pcm;
mod streams;

pub use clip::Clip;
pub(crate) use clip::{Audio, Data};
pub use file::{AudioFile, Input};

pub(crate) use generated::Recipe;
pub(crate) use loader::{Loader, Method, raw_format};
pub use pcm::PcmSender;
pub(crate) use pcm::pcm_stream;
pub(crate) use streams::{Feed, FeedState, Streams};

/// Makes decoded samples what the engine plays, whether they are kept or streamed.
fn round(format: &belfry_decode::Format, samples: &mut [f32]) {
    if format.is_lossy() {
        belfry_render::round_lossy(samples);
    }
}
