//! Belfry, through its public API. It is the offline engine, so its control ticks run inside `render`
//! and are counted there. Settings are the defaults, but with a voice for every sound in the scene.

use std::cell::LazyCell;
use std::path::PathBuf;
use std::time::Duration;

use belfry::effects::{Compressor, Convolution, Delay, Distortion, Equalizer, Filter, Limiter, Reverb};
use belfry::{
    BusId, Clip, EmitterId, Frame, Gain, Hz, Insert, InstanceId, Layout, Offline, Pan, Pitch, Quality,
    Settings, Simd,
};

use super::{Engine, Peer};
use crate::scene::*;

pub const DEFAULT: &str = "belfry (default)";
pub const FAST: &str = "belfry, fast";
pub const AVX2: &str = "belfry, avx2 forced";
pub const HEADPHONES: &str = "belfry, headphones";

pub fn peers() -> Vec<Peer> {
    let peer = |name, settings: Settings| Peer {
        supports: |_| true,
        ..Peer::new(name, move |scene| Belfry::open(scene, settings.clone()))
    };
    let avx2 = Simd::named("avx2")
        .map(|simd| peer(AVX2, Settings { simd, ..Settings::default() }).with_reverb(AVX2));
    let fast = peer(FAST, Settings { quality: Quality::Fast, ..Settings::default() });
    let headphones = peer(HEADPHONES, Settings { layout: Layout::Headphones, ..Settings::default() });
    [peer(DEFAULT, Settings::default()).with_reverb(DEFAULT), fast, Peer { is_binaural: true, ..headphones }]
        .into_iter()
        .chain(avx2)
        .collect()
}

fn insert(effect: Effect) -> Insert {
    match effect {
        Effect::LowPass => Insert::from(Filter::low_pass()).set("cutoff", LOW_PASS_HZ),
        Effect::Equalizer => {
            (1..).zip(EQUALIZER_HZ).fold(Equalizer::default().into(), |insert: Insert, (peak, hz)| {
                insert.set(&format!("peak{peak}_frequency"), hz).set(&format!("peak{peak}_gain_db"), 3.0)
            })
        }
        Effect::Delay => Insert::from(Delay::default()).set("time", DELAY_SECONDS),
        Effect::Compressor => Insert::from(Compressor::default()).set("threshold_db", -50.0),
        Effect::Limiter => Insert::from(Limiter::default()).set("ceiling_db", -40.0),
        Effect::Distortion => Distortion::default().into(),
        Effect::Reverb => Reverb::default().into(),
        Effect::Convolution => {
            let [left, right] = impulse();
            let frames: Vec<f32> = left.into_iter().zip(right).flat_map(<[f32; 2]>::from).collect();
            Convolution::new(RATE, 2, &frames).unwrap().into()
        }
    }
}

struct Belfry {
    workload: Workload,
    audio: belfry::Engine,
    output: Offline,
    /// An offline engine has no threads to load on.
    loader: LazyCell<(belfry::Engine, belfry::Renderer)>,
    buses: Vec<BusId>,
    clips: Vec<Clip>,
    instances: Vec<Option<InstanceId>>,
    emitters: Vec<Option<EmitterId>>,
}

impl Belfry {
    fn open(scene: &Scene, settings: Settings) -> Self {
        let slots = scene.voices.len();
        let settings = Settings {
            voices: settings.voices.max(slots),
            block: settings.block.min(scene.callback),
            layout: if scene.speakers == 8 { Layout::Surround71 } else { settings.layout },
            ..settings
        };
        let (audio, output) = belfry::Engine::offline(settings).unwrap();
        let add_bus = |index: usize| {
            let bus = audio.add_bus(&index.to_string(), BusId::MASTER).unwrap();
            scene.effect.map(|effect| audio.bus(bus).add_effect(insert(effect)).unwrap());
            bus
        };
        let (rate, channels) = (scene.workload.clip_rate(), scene.channels);
        let clips = match (&scene.files[..], scene.streamed) {
            ([], _) => {
                scene.clips.iter().map(|clip| audio.load_samples(rate, channels, clip).unwrap()).collect()
            }
            (files, false) => files.iter().map(|file| audio.load(file).unwrap()).collect(),
            (files, true) => files.iter().map(|file| audio.stream(file).unwrap()).collect(),
        };
        Self {
            workload: scene.workload,
            buses: (0..scene.buses).map(add_bus).collect(),
            clips,
            instances: vec![None; slots],
            emitters: vec![None; slots],
            loader: LazyCell::new(|| belfry::Engine::split(Settings::default()).unwrap()),
            audio,
            output,
        }
    }
}

impl Engine for Belfry {
    fn start(&mut self, slot: usize, voice: &Voice) {
        let mut play = self.clips[voice.clip]
            .looping()
            .starting_from(Frame(voice.offset as u64).time(self.workload.clip_rate()))
            .pitch(Pitch(voice.pitch))
            .gain(Gain(voice.gain))
            .bus(self.buses[slot % self.buses.len()]);
        play = match self.workload.is_spatial() {
            true => play.on(*self.emitters[slot].insert(self.audio.add_emitter(voice.position))),
            false => play.pan(Pan(voice.pan)),
        };
        if self.workload == Workload::Filtered {
            play = play.low_pass(Hz(LOW_PASS_HZ));
        }
        self.instances[slot] = Some(self.audio.play(play));
    }

    fn stop(&mut self, slot: usize) {
        self.audio.instance(self.instances[slot].take().unwrap()).stop();
        if let Some(emitter) = self.emitters[slot].take() {
            self.audio.emitter(emitter).remove();
        }
    }

    fn set_position(&mut self, slot: usize, position: Position) {
        self.audio.emitter(self.emitters[slot].unwrap()).place(position);
    }

    fn sweep(&mut self, slot: usize, pitch: f32, cutoff: f32) {
        let instance = self.audio.instance(self.instances[slot].unwrap());
        instance.over(Duration::from_secs_f64(TICK_SECONDS)).set_pitch(Pitch(pitch)).set_low_pass(Hz(cutoff));
    }

    fn load(&mut self, files: &[PathBuf], streamed: bool) {
        let load = |file| {
            if streamed { self.audio.stream(file).unwrap() } else { self.loader.0.load_in_background(file) }
        };
        self.clips = files.iter().map(load).collect();
        self.clips.iter().for_each(|clip| clip.wait().unwrap());
        if !streamed {
            // Its events hold the clips.
            self.loader.0.update();
        }
    }

    fn commit(&mut self) {
        self.audio.update();
    }

    fn render(&mut self, out: &mut [f32]) {
        self.output.render(out);
    }
}
