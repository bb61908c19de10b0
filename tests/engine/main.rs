//! The engine as a game uses it, judged by its samples.

mod acoustics;
mod ambience;
mod bad_numbers;
mod bank_mix;
mod banks;
mod buses;
mod clicks;
mod codecs;
mod compressed;
mod crowds;
mod dialogue;
mod doppler;
mod effects;
mod footsteps;
mod generated;
mod joins;
mod loading;
mod meters;
mod multiplayer;
mod music;
mod overload;
mod playback;
mod quality;
mod random;
mod recording;
mod reloading;
mod resampling;
mod routes;
mod signals;
mod snapshots;
mod sounds;
mod space;
mod stock;
mod streams;
mod surfaces;
mod threads;
mod voices;

/// What nearly every test needs.
mod prelude {
    pub use std::f32::consts::FRAC_1_SQRT_2;

    pub use belfry::*;
    pub use belfry_tests::assert_near;
    pub use belfry_tests::host::*;
    pub use belfry_tests::measure::*;
    pub use belfry_tests::rig::*;
    pub use belfry_tests::signal::*;
    pub use belfry_tests::studio::*;

    /// The shortest fade, in frames.
    pub const DECLICK: usize = 192;

    pub fn endings(events: &[Event]) -> Vec<(InstanceId, Ending)> {
        let ending = |event: &Event| match *event {
            Event::Ended { instance, why } => Some((instance, why)),
            _ => None,
        };
        events.iter().filter_map(ending).collect()
    }
}
