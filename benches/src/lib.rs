//! Crowds of looping noise for the benchmarks to time.

use std::time::Duration;

use belfry::{Cents, Clip, Definitions, EmitterId, Engine, Frame, Play};

/// The frames in one frame of a game at about 60 Hz.
pub const GAME_FRAME: usize = 768;
const CLIPS: usize = 64;
const CLIP_RATE: u32 = 44_100;
const CLIP_FRAMES: usize = 2 * CLIP_RATE as usize;
/// In metres. All of a crowd is in earshot of its middle, so all of it competes for voices.
const RADIUS: f32 = 70.0;

/// Emitters that are spread evenly over a disc, and things to play on them.
pub struct Crowd {
    /// The engine.
    pub audio: Engine,
    /// Each emitter, and where it began.
    pub emitters: Vec<(EmitterId, [f32; 3])>,
    /// Two seconds of noise each.
    pub clips: Vec<Clip>,
    /// A bank's sound for each clip.
    pub sounds: Vec<belfry::Sound>,
    random: fastrand::Rng,
}

impl Crowd {
    /// Plays nothing yet.
    pub fn new(audio: Engine, emitters: usize) -> Self {
        let mut random = fastrand::Rng::with_seed(1);
        let mut noise = || (0..CLIP_FRAMES).map(|_| 0.01 * (random.f32() - 0.5)).collect::<Vec<_>>();
        let clips: Vec<_> = (0..CLIPS).map(|_| audio.load_samples(CLIP_RATE, 1, &noise()).unwrap()).collect();
        let mut definitions = Definitions::default();
        for (index, clip) in clips.iter().enumerate() {
            let sound = definitions.clip(clip);
            definitions.add(&format!("noise{index}"), sound);
        }
        audio.define(definitions).unwrap();
        let sounds = (0..CLIPS).map(|index| audio.sound(&format!("noise{index}")).unwrap()).collect();
        let emitter = |_| {
            let (distance, (sin, cos)) =
                (RADIUS * random.f32().sqrt(), (std::f32::consts::TAU * random.f32()).sin_cos());
            let home = [distance * sin, 0.5, distance * cos];
            (audio.add_emitter(home), home)
        };
        Self { emitters: (0..emitters).map(emitter).collect(), audio, clips, sounds, random }
    }

    /// A loop on one of the emitters, from anywhere in its clip and up to a semitone off.
    pub fn looping(&mut self, emitter: usize, from_bank: bool) -> Play {
        let take = self.random.usize(..CLIPS);
        let play = if from_bank { self.sounds[take].looping() } else { self.clips[take].looping() };
        play.on(self.emitters[emitter].0)
            .starting_from(Frame(self.random.u64(..CLIP_FRAMES as u64)).time(CLIP_RATE))
            .pitch(Cents(200.0 * self.random.f32() - 100.0))
    }

    /// How far something is from home by now, if it runs round a circle at 5 m/s.
    pub fn lap(&self) -> [f32; 3] {
        let (sin, cos) = (self.audio.now().time(self.audio.sample_rate()).as_secs_f32() / 2.0).sin_cos();
        [10.0 * sin, 0.0, 10.0 * cos - 10.0]
    }

    /// Moves every emitter along its [lap](Self::lap).
    pub fn move_emitters(&self) {
        let [across, _, along] = self.lap();
        for &(emitter, [x, y, z]) in &self.emitters {
            self.audio.emitter(emitter).place([x + across, y, z + along]);
        }
    }

    /// Commits, and waits until the control thread has caught up with the mix.
    pub fn await_tick(&self) {
        self.audio.update();
        while self.audio.report().frame != self.audio.now() {
            std::thread::sleep(Duration::from_micros(100));
        }
    }
}
