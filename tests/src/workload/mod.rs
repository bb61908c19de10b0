//! Seeded random calls that use every feature.

mod clips;
mod mixing;

use std::time::Duration;

use belfry::*;

use crate::studio::Folder;

const SOUNDS: [&str; 7] = ["shot", "blast", "motor", "alarm", "radio", "footstep", "rain"];
/// The bank that it plays from, for a [`Folder`].
pub const BANK: &str = r#"
[sound]
shot = { takes = ['0.1 20ms', '0.2 7ms', '0.3 90ms'], jitter = { cents = 900, db = 3 }, instances = 2, cooldown = 0.005 }
blast.layers = [{ use = "shot" }, { file = '0.1 50ms', delay = 0.03, cutoff = 500, attack = 0.01, release = 0.05, stream = true }]
motor = { file = '0.1 20ms', loop = true, modulate = [{ signal = "x", cents = [[0, -1200], [1, 2400]] }, { signal = "x", gain = [[0, 0], [1, 1]] }] }
alarm = { use = "blast", trigger = { signal = "x", rate = [[0, 0], [1, 90]] }, caption = "An alarm" }
radio = { playlist = ['0.1 20ms', '0.1 50ms'], crossfade = 0.005 }
footstep = { by = "x", cases.0 = '0.2 7ms' }
rain = { file = '0.1 50ms', loop = true, when = { x = { min = 0.5 } }, fade = 0.02 }

[music.set]
a = { bpm = 900, stems = ['0.1 50ms', { file = '0.1 50ms', from = 0.5, stream = true }] }
b = { low = '0.1 20ms', high = '0.3 90ms', bpm = 700 }
c.playlist = ['0.2 7ms', '0.1 20ms']
transitions = [{ from = "a", to = "b", segment = '0.1 20ms', sync = "bar" }]
"#;

/// A game that does something at random each time that it is asked.
pub struct Workload {
    audio: Engine,
    random: fastrand::Rng,
    clips: Vec<Clip>,
    folder: Folder,
    bank: BankId,
    zones: Vec<ZoneId>,
    instances: Vec<InstanceId>,
    emitters: Vec<EmitterId>,
    buses: Vec<BusId>,
    ducks: Vec<DuckId>,
    effects: Vec<EffectId>,
    tap: Option<Tap>,
    sender: Option<PcmSender>,
}

impl Workload {
    /// Loads its clips into `audio`.
    pub fn new(audio: &Engine, seed: u64) -> Self {
        let buses = vec![BusId::MASTER, BusId::MUSIC, BusId::SFX, BusId::UI, BusId::VOICE, BusId::AMBIENCE];
        let folder = Folder::new(BANK);
        let mut workload = Self {
            bank: audio.mount(folder.bank()).unwrap(),
            folder,
            zones: Vec::new(),
            audio: audio.clone(),
            random: fastrand::Rng::with_seed(seed),
            clips: Vec::new(),
            instances: Vec::new(),
            emitters: vec![audio.add_emitter([0.0; 3])],
            buses,
            ducks: Vec::new(),
            effects: Vec::new(),
            tap: None,
            sender: None,
        };
        mixing::define_snapshots(audio);
        workload.clips = (0..12).map(|_| workload.clip()).collect();
        workload
    }

    /// Settings for so many `voices`. Twelve seeds in a row give every layout at both qualities.
    pub fn settings(seed: u64, voices: usize) -> Settings {
        let layout = Layout::ALL.get(seed as usize % 6).copied().unwrap_or(Layout::Headphones);
        let quality = [Quality::High, Quality::Fast][seed as usize / 6 % 2];
        Settings { layout, quality, voices, ..Settings::default() }
    }

    /// Makes the next call depend on `seed`, and not on how many came before. A fuzzer can then edit each call alone.
    pub fn reseed(&mut self, seed: u64) {
        self.random.seed(seed);
    }

    /// Lets go of every sound, pause and duck.
    pub fn finish(self) {
        self.instances.iter().for_each(|&id| self.audio.instance(id).stop());
        self.ducks.iter().for_each(|&id| self.audio.release_duck(id));
        self.effects.iter().for_each(|&id| self.audio.effect(id).remove());
        self.audio.unmount(self.bank);
        self.audio.footsteps().set_silenced(true);
        // Timed calls that are still to come may start more.
        self.audio.at(Frame(self.audio.now().0 + 2_000)).bus(BusId::MASTER).stop();
    }

    fn pick<T: Copy>(&mut self, from: &[T]) -> T {
        from[self.random.usize(..from.len())]
    }

    /// Mostly in `low..high`, and now and then absurd.
    fn number(&mut self, low: f32, high: f32) -> f32 {
        if self.random.u8(..30) == 0 {
            self.pick(&[f32::NAN, f32::INFINITY, f32::NEG_INFINITY, f32::MAX, f32::MIN, 1e-40, 0.0])
        } else {
            low + (high - low) * self.random.f32()
        }
    }

    fn time(&mut self) -> Duration {
        let longest = self.pick(&[0, 0, 100, 5_000, 300_000]);
        if self.random.u8(..80) == 0 {
            Duration::MAX
        } else {
            Duration::from_micros(self.random.u64(..=longest))
        }
    }

    fn position(&mut self) -> [f32; 3] {
        [(); 3].map(|()| self.number(-8.0, 8.0))
    }

    fn bus(&mut self) -> BusId {
        self.buses[self.random.usize(..self.buses.len())]
    }

    fn emitter(&mut self) -> EmitterId {
        self.emitters[self.random.usize(self.emitters.len().saturating_sub(8)..self.emitters.len())]
    }

    fn instance(&mut self) -> InstanceId {
        self.instances[self.random.usize(self.instances.len().saturating_sub(24)..self.instances.len())]
    }

    fn sound(&mut self) -> Sound {
        let id = self.pick(&SOUNDS);
        self.audio.sound(id).unwrap()
    }

    fn use_the_kit(&mut self, audio: &Engine) {
        let music = audio.music().over(self.time()).sync(self.pick(&[
            bank::Sync::Now,
            bank::Sync::Beat,
            bank::Sync::Bar,
            bank::Sync::Loop,
        ]));
        match self.random.u8(..18) {
            0 | 1 => _ = music.play("set", self.pick(&["a", "b", "c", "d"])),
            2 => _ = music.set_intensity(self.number(0.0, 1.0)),
            3 => _ = music.stinger("shot"),
            4 => music.stop(),
            5 => {
                let line = self.play();
                self.instances.push(audio.say(line));
            }
            6 => _ = audio.world().over(self.time()).set("x", self.number(0.0, 1.0)),
            7 => {
                _ = audio
                    .emitter(self.emitter())
                    .set("x", self.number(0.0, 1.0))
                    .set("grounded", self.random.bool())
            }
            8 => _ = audio.emitter(self.emitter()).walk(Walker::default()),
            9 => _ = audio.ambience().set_base(self.sound()),
            10 => {
                let zone = Zone::new(self.sound(), Extent::Sphere(self.number(0.0, 9.0))).on(self.emitter());
                self.zones.push(audio.ambience().add_zone(zone));
            }
            11 => self.zones.pop().into_iter().for_each(|zone| audio.ambience().remove_zone(zone)),
            12 => _ = audio.bus(self.bus()).set_slider(Gain(self.number(0.0, 1.0))),
            13 => _ = audio.bus(self.bus()).set_muted(self.random.u8(..4) == 0),
            14 => {
                _ = audio.emitter(self.emitter()).walk(Walker::default()).step().land(self.number(0.0, 5.0))
            }
            15 => _ = audio.ambience().stop(self.sound()).play(self.sound()),
            16 if self.random.u8(..4) == 0 => {
                self.audio.unmount(self.bank);
                self.bank = self.audio.mount(self.folder.bank()).unwrap();
            }
            _ => {
                self.folder.write(&format!("gain_db = -{}\n{BANK}", self.random.u8(..9)));
                audio.reload(self.bank).unwrap();
            }
        }
    }

    fn play(&mut self) -> Play {
        let mut play = if self.random.bool() {
            Play::from(self.sound())
        } else {
            Play::from(&self.clips[self.random.usize(..self.clips.len())])
        };
        for _ in 0..self.random.u8(..6) {
            play = match self.random.u8(..if self.instances.is_empty() { 13 } else { 15 }) {
                0 => play.gain(Gain(self.number(0.0, 2.0))),
                1 => play.pitch(Cents(self.number(-5_000.0, 5_000.0))),
                2 => play.pan(Pan(self.number(-1.0, 1.0))),
                3 => play.low_pass(Hz(self.number(0.0, 30_000.0))),
                4 => play.bus(self.bus()),
                5 => play.at(self.position()),
                6 => play.on(self.emitter()),
                7 => play.looping(),
                8 => play.loop_frames(self.random.u64(..500)..self.random.u64(..5_000)),
                9 => play.starting_from(self.time()),
                10 => play.fade_in(self.time()),
                11 => play.priority(Priority(self.random.i16(..))),
                12 => {
                    play.attenuation(Attenuation::exponential(self.number(0.0, 2.0), self.number(2.0, 50.0)))
                }
                13 => play.after(self.instance()),
                _ => play.replacing(self.instance(), self.time()),
            };
        }
        self.with_acoustics(play)
    }

    /// Makes one call.
    pub fn act(&mut self) {
        let soon = Frame(self.audio.now().0 + self.random.u64(..2_000));
        let audio = if self.random.u8(..5) == 0 { self.audio.at(soon) } else { self.audio.clone() };
        if self.instances.is_empty() || self.random.u8(..4) == 0 {
            let play = self.play();
            return self.instances.push(audio.play(play));
        }
        match self.random.u8(..6) {
            0 => return self.use_the_kit(&audio),
            1 => return self.change_the_mix(&audio),
            _ => {}
        }
        let over = self.time();
        let instance = audio.instance(self.instance()).over(over);
        let (bus, emitter) = (audio.bus(self.bus()).over(over), audio.emitter(self.emitter()).over(over));
        match self.random.u8(..25) {
            0 | 1 => instance.stop(),
            2 => _ = instance.pause(),
            3 => _ = instance.resume(),
            4 => _ = instance.seek(self.time()),
            5 => _ = instance.set_gain(Db(self.number(-60.0, 12.0))),
            6 => _ = instance.set_pitch(Pitch(self.number(0.0, 17.0))),
            7 => _ = instance.set_pan(Pan(self.number(-1.0, 1.0))),
            8 => _ = instance.set_low_pass(Hz(self.number(0.0, 30_000.0))),
            9 | 10 => _ = instance.set_bus(self.bus()),
            11 => _ = bus.set_volume(Gain(self.number(0.0, 2.0))),
            12 if self.random.u8(..8) == 0 => _ = bus.pause(),
            13 if self.random.u8(..8) == 0 => _ = bus.stop(),
            12 | 13 => _ = bus.resume(),
            14 | 15 => _ = emitter.place(self.position()),
            16 => emitter.remove(),
            17 => {
                let position = self.position();
                self.emitters.push(audio.add_emitter(position));
            }
            18 => {
                _ = audio.listener().over(over).place(self.position()).face(self.position(), self.position())
            }
            19 => {
                let duck = Duck::new([self.bus(), self.bus()]).to(Gain(self.number(0.0, 1.0)));
                let duck = duck.attack(over).hold(self.time()).release(self.time());
                self.ducks.push(audio.duck(duck));
            }
            20 => self.random.choice(&self.ducks).into_iter().for_each(|&duck| audio.release_duck(duck)),
            21 => {
                let parent = self.bus();
                self.buses.extend(audio.add_bus(&format!("bus {}", self.buses.len()), parent));
            }
            22 => {
                // The old clip may still be playing, and must then be freed off the audio thread.
                let index = self.random.usize(..self.clips.len());
                self.clips[index] = self.clip();
            }
            23 => self.sender.iter_mut().for_each(|sender| _ = sender.push(&[0.1; 960])),
            _ => _ = (instance.position(), audio.report()),
        }
    }
}
