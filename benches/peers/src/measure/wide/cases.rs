//! The scenes beyond the headline's five, each small and large.

use std::fs;
use std::path::{Path, PathBuf};

use belfry::decode::Decoder;

use crate::scene::Workload::{Filtered, Pitched, Spatial};
use crate::scene::{Effect, Scene, Workload};

const SIZES: [usize; 2] = [16, 1_024];

pub struct Case {
    pub name: String,
    pub scene: Scene,
    pub is_binaural: bool,
}

/// Gives each case to `time` in turn. Those that need real audio are left out without a `corpus`.
pub fn each(corpus: &[Recording], mut time: impl FnMut(Case)) {
    let mut panned = |name: &str, size: usize, scene| {
        time(Case { name: format!("{name}, {size}"), scene, is_binaural: false })
    };
    for workload in [Workload::Flat, Pitched, Spatial] {
        for voices in [1, 16, 64, 4_096] {
            panned(&workload.name(), voices, Scene::noise(workload, voices));
        }
    }
    for voices in SIZES {
        let pitched = || Scene::noise(Pitched, voices);
        panned("64-frame callbacks", voices, Scene { callback: 64, ..pitched() });
        panned("1024-frame callbacks", voices, Scene { callback: 1_024, ..pitched() });
        let pairs = pitched().clips.chunks(2).map(<[_]>::concat).collect();
        panned("stereo clips", voices, Scene { channels: 2, ..pitched() }.with_clips(pairs));
        panned("moving pitch and cutoff", voices, Scene { sweeps: true, ..Scene::noise(Filtered, voices) });
        let short = pitched().clips.iter().map(|clip| clip[..441].to_vec()).collect();
        panned("10 ms loops", voices, pitched().with_clips(short));
        panned("7.1", voices, Scene { speakers: 8, ..Scene::noise(Spatial, voices) });
        for (name, codec) in [("16-bit files", "pcm"), ("Vorbis files", "vorbis")] {
            let scene = of_recordings(
                pitched(),
                corpus.iter().filter(|file| (file.codec, file.channels) == (codec, 1)),
            );
            scene.into_iter().for_each(|scene| panned(name, voices, scene));
        }
    }
    for streams in [1, 64] {
        let mut scene = Scene { streamed: true, channels: 2, ..Scene::noise(Pitched, streams) };
        scene.voices.iter_mut().for_each(|voice| voice.offset = 0);
        of_recordings(scene, corpus.iter().filter(|file| file.is_music()))
            .into_iter()
            .for_each(|scene| panned("Vorbis streams", streams, scene));
    }
    use Effect::*;
    for effect in [LowPass, Equalizer, Delay, Compressor, Limiter, Distortion, Reverb, Convolution] {
        for buses in [1, 64] {
            let mut scene = Scene { buses, effect: Some(effect), ..Scene::noise(Workload::Flat, buses) };
            // Loud enough for the dynamics to work.
            scene.voices.iter_mut().for_each(|voice| voice.gain = 1.0);
            scene.clips.iter_mut().flatten().for_each(|sample| *sample *= 4.0);
            panned(&format!("{effect:?} buses"), buses, scene);
        }
    }
    for voices in SIZES {
        time(Case {
            name: format!("headphones, {voices}"),
            scene: Scene::noise(Spatial, voices),
            is_binaural: true,
        });
    }
}

/// The scene over those `recordings` that are at its rate, turned down so that the sum is never limited.
fn of_recordings<'a>(mut scene: Scene, recordings: impl Iterator<Item = &'a Recording>) -> Option<Scene> {
    let recordings: Vec<_> =
        recordings.filter(|file| file.sample_rate == scene.workload.clip_rate()).collect();
    scene.files = recordings.iter().map(|file| file.path.clone()).collect();
    scene.voices.iter_mut().for_each(|voice| voice.gain *= 0.01);
    (!recordings.is_empty())
        .then(|| scene.with_clips(recordings.iter().map(|file| file.samples.clone()).collect()))
}

/// A file of real game audio.
pub struct Recording {
    pub path: PathBuf,
    pub codec: &'static str,
    sample_rate: u32,
    channels: usize,
    samples: Vec<f32>,
}

impl Recording {
    /// All that are in `folder`, however deep, in order of name.
    pub fn all_in(folder: &Path) -> Vec<Self> {
        let mut paths: Vec<_> =
            fs::read_dir(folder).into_iter().flatten().flatten().map(|entry| entry.path()).collect();
        paths.sort();
        paths
            .into_iter()
            .flat_map(|path| {
                if path.is_dir() { Self::all_in(&path) } else { Self::read(path).into_iter().collect() }
            })
            .collect()
    }

    fn read(path: PathBuf) -> Option<Self> {
        let decoded = Decoder::open("", fs::File::open(&path).ok()?).ok()?.read_all().ok()?;
        let belfry::decode::Format { codec, sample_rate, channels, .. } = decoded.format;
        Some(Self { path, codec, sample_rate, channels, samples: decoded.samples })
    }

    pub fn is_long(&self) -> bool {
        self.samples.len() > 10 * self.channels * self.sample_rate as usize
    }

    pub fn is_music(&self) -> bool {
        (self.codec, self.channels, self.sample_rate) == ("vorbis", 2, 44_100) && self.is_long()
    }
}
