//! Writes each call as the cue that would make it. Control thread.

mod kit;
mod mix;
mod play;

use std::collections::{BTreeSet, HashMap, HashSet};
use std::path::PathBuf;
use std::sync::Arc;
use std::time::Duration;

use belfry_assets::Source;
use belfry_render::Parameter;
use glam::Vec3;
use ustr::Ustr;

use super::line::{Line, Toml};
use crate::control::{Call, EmitterCall, InstanceCall, Stamped};
use crate::ids::Id;
use crate::library::{Library, Origin};
use crate::{
    BusId, Clip, Dimensions, Duck, DuckId, EffectId, EmitterId, InstanceId, Playable, Settings, Value, units,
};

/// What it costs to keep a line or a name, beyond its text.
const OVERHEAD: usize = 64;

pub(super) enum Written {
    Cue(String),
    /// Paths are spelled once it is known where the recording goes.
    Mount {
        tick: usize,
        banks: Vec<PathBuf>,
    },
}

pub(super) struct Cues {
    sample_rate: u32,
    is_flat: bool,
    pub written: Vec<Written>,
    /// The memory that all this holds, apart from the clips and banks themselves.
    pub bytes: usize,
    /// The name of each bus that has not been removed.
    buses: HashMap<BusId, Ustr>,
    /// The parameters of each effect that is kept.
    effects: HashMap<EffectId, Vec<Parameter>>,
    /// Those that the game has played by hand. Cues know them by their place here.
    pub clips: Vec<Clip>,
    /// Every bank that has been mounted, as it was when it first was.
    pub banks: HashMap<PathBuf, Source>,
    pub gaps: BTreeSet<String>,
    clip_numbers: HashMap<usize, usize>,
    /// What has had an `as`.
    named: HashSet<String>,
    library: Arc<Library>,
}

pub(super) fn clip_name(number: usize) -> String {
    format!("clip {number}")
}

fn name(kind: &str, id: Id) -> String {
    format!("{kind} {}.{}", id.index, id.key() >> 32)
}

fn emitter(id: EmitterId) -> String {
    if id == EmitterId::LISTENER { belfry_assets::scenario::LISTENER.into() } else { name("emitter", id.0) }
}

fn duck_name(id: DuckId) -> String {
    format!("duck {}", id.0)
}

impl Cues {
    pub fn new(settings: &Settings) -> Self {
        Self {
            sample_rate: settings.sample_rate,
            is_flat: settings.dimensions != Dimensions::Three,
            written: Vec::new(),
            bytes: 0,
            buses: BusId::standard().map(|(id, name)| (id, name.into())).collect(),
            effects: HashMap::new(),
            clips: Vec::new(),
            banks: HashMap::new(),
            gaps: BTreeSet::new(),
            clip_numbers: HashMap::new(),
            named: HashSet::new(),
            library: Arc::default(),
        }
    }

    pub fn write(&mut self, tick: usize, (at, call): &Stamped) {
        if let Some(cue) = self.cue(tick, call) {
            let text = Line::new("tick", tick).maybe("at", at.map(|at| self.time(at))).then(cue).toml();
            self.bytes += text.capacity() + OVERHEAD;
            self.written.push(Written::Cue(text));
        }
    }

    /// `None` for a call that is kept some other way, or that names nothing.
    fn cue(&mut self, tick: usize, call: &Call) -> Option<Line> {
        Some(match *call {
            Call::Play(id, ref play) => self.play(id, play),
            Call::Activate(_) | Call::Speak(_) => return None,
            Call::Instance(id, call, over) => {
                let instance = self.instance(id)?;
                self.steer(instance, call, over)?
            }
            Call::AddBus { id, name, parent } => {
                self.buses.insert(id, name);
                Line::new("add_bus", name).maybe("parent", self.bus(parent))
            }
            Call::Bus(id, ref call, over) => self.steer_bus(id, call, over)?,
            Call::AddEffect(id, ref new, over) => self.add_effect(id, new)?.maybe("over", self.over(over)),
            Call::Effect(id, ref call, over) => self.steer_effect(id, call)?.maybe("over", self.over(over)),
            Call::Snapshot(name, weight, over) => Line::new("snapshot", name)
                .with("weight", weight)
                .maybe("over", over.map(|over| self.time(over))),
            Call::AddEmitter(id, position) => {
                Line::new("emitter", emitter(id)).with("position", self.vector(position))
            }
            Call::RemoveEmitter(id) => Line::new("remove", emitter(id)),
            Call::MoveEmitter(id, to, over) => {
                Line::new("move", emitter(id)).with("to", self.vector(to)).maybe("over", self.over(over))
            }
            Call::Emitter(id, call, over) => {
                Line::new("move", emitter(id)).then(self.pose(call)).maybe("over", self.over(over))
            }
            Call::Signal(on, signal, value, over) => self.set(on.map(emitter), signal, value, over),
            Call::Duck(id, ref duck) => self.duck("duck", duck).with("as", self.give(duck_name(id))),
            Call::ReleaseDuck(id, over) => Line::new("stop", self.named.get(&duck_name(id))?)
                .maybe("fade", over.map(|over| self.time(over))),
            Call::DialogueDuck(ref duck) => self.duck("dialogue_duck", duck),
            Call::Library(ref library) => {
                self.mount(tick, library);
                return None;
            }
            Call::Music(call) => kit::music(call),
            Call::Walkers(ref call) => self.walkers(call),
            Call::Ambience(ref call) => self.ambience(call)?,
        })
    }

    fn steer(&mut self, instance: String, call: InstanceCall, over: u64) -> Option<Line> {
        let time = self.over(over);
        let change = || Line::new("change", &instance).maybe("over", time);
        let fading = |verb| Line::new(verb, &instance).maybe("fade", time);
        Some(match call {
            InstanceCall::Stop => fading("stop"),
            InstanceCall::Pause(paused) => fading(if paused { "pause" } else { "resume" }),
            InstanceCall::Seek(to) => Line::new("seek", &instance).with("to", to),
            InstanceCall::Gain(gain) => change().with("amplitude", gain),
            InstanceCall::Pitch(pitch) => change().with("pitch", pitch),
            InstanceCall::Pan(pan) => change().with("pan", pan),
            InstanceCall::Cutoff(cutoff) => change().with("low_pass", cutoff),
            InstanceCall::Bus(bus) => change().with("bus", self.destination(bus)?),
            InstanceCall::Send(bus, gain) => change().with("sends", Line::new(&self.bus(bus)?.toml(), gain)),
            InstanceCall::Signal(signal, value) => self.set(Some(instance), signal, value, over),
        })
    }

    fn pose(&self, call: EmitterCall) -> Line {
        match call {
            EmitterCall::Turn(rotation) => Line::new("facing", self.vector(rotation * Vec3::NEG_Z))
                .with("up", self.vector(rotation * Vec3::Y)),
            EmitterCall::Velocity(Some(velocity)) => Line::new("velocity", self.vector(velocity)),
            EmitterCall::Velocity(None) => Line::new("velocity", false),
            EmitterCall::Listen(listens) => Line::new("listening", listens),
        }
    }

    /// A recording is in metres, which nothing rounds, but on the game's own axes.
    fn vector(&self, vector: Vec3) -> Vec3 {
        if self.is_flat { Vec3::new(vector.x, -vector.z, vector.y) } else { vector }
    }

    fn set(&self, on: Option<String>, signal: Ustr, value: Option<Value>, over: u64) -> Line {
        let line = match value {
            Some(value) => Line::new("set", Line::new(&signal.toml(), value)).maybe("over", self.over(over)),
            None => Line::new("unset", vec![signal]),
        };
        line.maybe("on", on)
    }

    fn duck(&self, verb: &str, duck: &Duck) -> Line {
        Line::new(verb, duck.buses.iter().filter_map(|&bus| self.bus(bus)).collect::<Vec<_>>())
            .with("to", duck.to.0)
            .with("attack", duck.attack)
            .maybe("hold", duck.hold)
            .with("release", duck.release)
    }

    fn mount(&mut self, tick: usize, library: &Arc<Library>) {
        let mut banks = Vec::new();
        for mount in &library.mounts {
            let source = &mount.bank.source;
            if mount.bank.is_stock() {
                banks.push(source.path().into());
                continue;
            }
            let (Origin::Disk(base), true) = (&mount.origin, mount.is_file) else {
                self.gaps.insert(format!(
                    "{}: it is not a bank on disk, so it is left out",
                    source.path().display()
                ));
                continue;
            };
            let old = self.library.position(mount.id).map(|index| &self.library.mounts[index]);
            if old.is_some_and(|old| !Arc::ptr_eq(old, mount) && mount.differs_from(old)) {
                self.gaps
                    .insert(format!("{}: it or its files changed during the run", source.path().display()));
            }
            let path = base.join(source.path());
            self.bytes += path.capacity() + OVERHEAD;
            self.banks.entry(path.clone()).or_insert_with(|| source.clone());
            banks.push(path);
        }
        self.written.push(Written::Mount { tick, banks });
        self.library = library.clone();
    }

    fn playable(&mut self, subject: &Playable) -> String {
        let Playable::Clip(clip) = subject else { return subject.name().into() };
        clip_name(*self.clip_numbers.entry(clip.address()).or_insert_with(|| {
            self.clips.push(clip.clone());
            self.clips.len() - 1
        }))
    }

    fn give(&mut self, name: String) -> String {
        self.bytes += name.len() + OVERHEAD;
        self.named.insert(name.clone());
        name
    }

    fn instance(&mut self, id: InstanceId) -> Option<String> {
        let name = self.named.get(&name("play", id.0)).cloned();
        if name.is_none() && id != InstanceId::NONE {
            self.gaps
                .insert("calls to instances that the engine started, such as steps, are left out".into());
        }
        name
    }

    fn bus(&self, id: BusId) -> Option<Ustr> {
        self.buses.get(&id).copied()
    }

    /// The bus that the game has put a sound on.
    fn destination(&mut self, id: BusId) -> Option<Ustr> {
        if !self.buses.contains_key(&id) {
            self.gaps.insert("a sound that was put on a removed bus keeps its own".into());
        }
        self.bus(id)
    }

    fn time(&self, frames: u64) -> Duration {
        units::duration(frames, self.sample_rate)
    }

    fn over(&self, frames: u64) -> Option<Duration> {
        (frames > 0).then(|| self.time(frames))
    }
}
