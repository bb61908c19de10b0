//! A realtime game-audio engine.
//!
//! An [`Engine`] loads [`Clip`]s and plays them. Each play is an instance, which sounds on a bus and
//! perhaps on an emitter. Only set-up, loading and look-up by name can fail; every other call just joins
//! a batch, which [`Engine::update`] commits once a frame.
//!
//! ```
//! use belfry::{BusId, Db, Engine, Settings};
//! use std::time::Duration;
//!
//! let (audio, mut output) = Engine::offline(Settings::default())?;
//! let hum: Vec<f32> = (0..480).map(|frame| (frame as f32 * std::f32::consts::TAU / 480.0).sin()).collect();
//! let hum = audio.load_samples(48_000, 1, &hum)?;
//!
//! let car = audio.add_emitter([-10.0, 0.0, -2.0]);
//! let motor = audio.play(hum.looping().on(car).gain(Db(-6.0)));
//! audio.emitter(car).over(Duration::from_secs(1)).place([10.0, 0.0, -2.0]);
//! let drive_by = output.render_for(Duration::from_secs(1));
//!
//! assert!(audio.instance(motor).is_playing());
//! assert!(audio.report().bus(BusId::SFX).peak.0 > 0.0);
//! # Ok::<(), belfry::Error>(())
//! ```

mod api;
mod attenuation;
mod control;
mod director;
mod error;
mod event;
pub mod golden;
mod ids;
mod library;
mod loading;
pub mod multiplayer;
mod output;
mod recording;
mod report;
pub mod scenario;
mod settings;
#[cfg(feature = "stock")]
pub mod stock;
pub mod surfaces;
mod units;

pub use belfry_assets::bank;
pub use belfry_assets::bank::{Amount, Cone, Extent, Value};
pub use belfry_decode as decode;
pub use belfry_hrtf::Hrtf;
pub use belfry_render::{Generator, Layout, Quality, Simd};

pub use api::{
    Ambience, Bus, Duck, EffectHandle, Emitter, Engine, Footsteps, Insert, Instance, MAX_INSTANCES, Music,
    NowPlaying, Play, Playable, Player, Preferences, Signal, SnapshotHandle, Sound, State, Tap, Walker,
    Whereabouts, World, Zone,
};
pub use attenuation::Attenuation;
pub use error::Error;
pub use event::{Beat, Ending, Event, Refusal, Step};
pub use ids::{BankId, BusId, DuckId, EffectId, EmitterId, InstanceId, ZoneId};
pub use library::{Archive, Definitions, read_bank};
pub use loading::{AudioFile, Clip, Input, PcmSender};
#[cfg(feature = "device")]
pub use output::device::{ActiveDevice, Device, devices};
pub use output::{Offline, Planner, PlayedClip, Renderer};
pub use report::{BusReport, LineReport, Loudness, MusicReport, Report};
pub use settings::{Dimensions, Settings};
pub use units::{Cents, Db, Frame, Gain, Hz, Pan, Pitch, Priority};

/// The built-in effects, and what a game's own is made of.
pub mod effects {
    pub use belfry_effects::*;
    pub use belfry_render::{Block, Effect, Format, MAX_BLOCK, Parameter, Plane, Sweep};

    pub use crate::api::wiring::{check, convolution};
}
