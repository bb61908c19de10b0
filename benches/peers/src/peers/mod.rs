//! One adapter per engine. To add one: implement [`Engine`] and list it in [`all`].

pub mod belfry;
mod firewheel;
mod kira;
mod miniaudio;
mod oddio;
mod openal;
mod rodio;
mod soloud;

use std::path::PathBuf;

use crate::scene::{Position, Scene, Voice};

/// An engine opened for one scene, with its clips loaded and nothing playing.
///
/// `render` is the audio thread's work; every other method is the control thread's.
pub trait Engine {
    /// Starts a looping voice in an idle slot.
    fn start(&mut self, slot: usize, voice: &Voice);
    fn stop(&mut self, slot: usize);
    fn set_position(&mut self, slot: usize, position: Position);
    /// For engines that can play a scene that [sweeps](Scene::sweeps).
    fn sweep(&mut self, _slot: usize, _pitch: f32, _cutoff: f32) {
        unreachable!("this engine was not offered a scene that sweeps");
    }
    /// For engines that can play a [streamed](Scene::streamed) scene. The files take the place of its clips.
    fn load(&mut self, _files: &[PathBuf], _streamed: bool) {
        unreachable!("this engine was not offered files");
    }
    /// Ends a batch of control calls, for engines that batch them.
    fn commit(&mut self) {}
    fn render(&mut self, out: &mut [f32]);
}

type Open = Box<dyn Fn(&Scene) -> Box<dyn Engine>>;

/// An engine at one resampler setting.
pub struct Peer {
    pub name: String,
    pub max_voices: usize,
    /// Whether its adapter can play a scene.
    pub supports: fn(&Scene) -> bool,
    /// The name of its reverb. Of an engine's resampler settings, only the default has one.
    pub reverb: Option<String>,
    /// Whether it renders for headphones instead of panning.
    pub is_binaural: bool,
    /// Whether Rust's global allocator sees this engine's heap calls.
    pub is_rust: bool,
    pub open: Open,
}

impl Peer {
    fn new<E: Engine + 'static>(name: impl Into<String>, open: impl Fn(&Scene) -> E + 'static) -> Self {
        Self {
            name: name.into(),
            max_voices: usize::MAX,
            supports: |scene| scene.is_basic() && scene.effect.is_none(),
            reverb: None,
            is_binaural: false,
            is_rust: true,
            open: Box::new(move |scene| Box::new(open(scene))),
        }
    }

    fn with_reverb(self, name: impl Into<String>) -> Self {
        Self { reverb: Some(name.into()), ..self }
    }

    pub fn is_belfry(&self) -> bool {
        self.name.starts_with("belfry")
    }

    /// Whether it is at any setting but nearest-sample.
    pub fn interpolates(&self) -> bool {
        !self.name.ends_with("nearest") && !self.name.ends_with("point")
    }

    /// Opens the engine and starts all of the scene's voices.
    pub fn play(&self, scene: &Scene) -> Box<dyn Engine> {
        let mut engine = (self.open)(scene);
        for (slot, voice) in scene.voices.iter().enumerate() {
            engine.start(slot, voice);
        }
        engine.commit();
        engine
    }
}

pub fn all() -> Vec<Peer> {
    let mut peers = belfry::peers();
    peers.extend([kira::peer(), firewheel::peer(), oddio::peer(), rodio::peer(), miniaudio::peer()]);
    peers.extend(soloud::peers());
    peers.extend(openal::peers());
    peers
}
