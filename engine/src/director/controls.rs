//! An instance's settings as they move in time, and which of them the renderer has yet to hear of.
//! Control thread.

use belfry_assets::bank::{Acoustics, Amount};
use belfry_render::{MAX_SENDS, OPEN_CUTOFF};

use super::dial::Dial;
use super::knob::Knob;
use super::panner::Aim;
use super::placing::Placing;
use super::signals::Outlook;
use super::tree::Traits;
use super::{Scene, Timing};
use crate::api::Placement;
use crate::{Attenuation, BusId, Play};

/// A cutoff as the renderer takes it: in octaves above the mix rate.
pub(super) fn octaves(hz: f32, timing: Timing) -> f32 {
    (hz.max(10.0) / timing.sample_rate as f32).log2().min(OPEN_CUTOFF)
}

/// What has changed since the last packet, besides the knobs.
#[derive(Clone, Copy, Default, PartialEq)]
pub(super) struct Changes {
    /// With the frames that the change takes.
    pub aim: Option<u32>,
    pub bus: Option<u64>,
}

/// A bus that gets an instance besides its own.
pub(super) struct Send {
    pub bus: BusId,
    pub gain: Dial,
    pub changed: bool,
    /// Whether the game set it. If not, the sound did.
    chosen: bool,
}

pub(super) struct Controls {
    pub changes: Changes,
    pub aim: Aim,
    pub bus: BusId,
    /// Until this frame, some of it is still on another bus.
    routed: u64,
    pub priority: i32,
    /// Whether `aim` must be worked out again even though nothing has moved in this tick.
    pub unaimed: bool,
    pub placing: Placing,
    pub sends: Vec<Send>,
    pub gain: Knob,
    pub pause: Knob,
    pub pitch: Knob,
    pub cutoff: Knob,
    pub pan: Knob,
    pub outlook: Outlook,
    /// Whether the game chose the bus, the attenuation and the priority. If not, the sound does.
    chosen: [bool; 3],
    /// What the game chose of the rest.
    acoustics: Option<Box<Acoustics>>,
}

impl Controls {
    pub fn new(play: &Play, timing: Timing) -> Self {
        let mut outlook = Outlook::default();
        match play.placement {
            Placement::Flat => {}
            Placement::At(position) => outlook.position = Some(position),
            Placement::On(emitter) => outlook.emitter = Some(emitter),
        }
        play.signals.iter().for_each(|&(signal, value)| outlook.own.set(signal, Some(value), 0, 0));
        let mut controls = Self {
            changes: Changes::default(),
            aim: Aim::Pan(play.pan),
            bus: play.bus.value,
            routed: 0,
            priority: play.priority.value.0.into(),
            unaimed: true,
            placing: Placing::new(outlook.position, play.attenuation.value.clone()),
            sends: Vec::new(),
            gain: Knob::new(play.gain),
            pause: Knob::new(1.0),
            pitch: Knob::new(play.pitch),
            cutoff: Knob::new(octaves(play.cutoff, timing)),
            pan: Knob::new(play.pan),
            outlook,
            chosen: [play.bus.chosen, play.attenuation.chosen, play.priority.chosen],
            acoustics: None,
        };
        if let Some(finer) = &play.finer {
            controls.placing.set_acoustics(&finer.acoustics);
            controls.acoustics = Some(Box::new(finer.acoustics.clone()));
            finer
                .sends
                .iter()
                .for_each(|(bus, gain)| controls.send(*bus, gain.clone(), (0, 0, timing), false, true));
        }
        controls
    }

    /// Takes from the sound what the game left open.
    pub fn adopt(&mut self, traits: Traits, heard: bool, scene: &Scene) {
        let [bus_chosen, attenuation_chosen, priority_chosen] = self.chosen;
        let bus = traits.bus.and_then(|name| scene.buses.find(name));
        if let Some(bus) = bus.filter(|&bus| !bus_chosen && bus != self.bus) {
            self.route(bus, scene.now, if heard { scene.timing.declick } else { 0 });
        }
        if let Some(spatial) = traits.spatial.filter(|_| !attenuation_chosen) {
            self.placing.attenuation = Attenuation(spatial);
        }
        if let Some(priority) = traits.priority.filter(|_| !priority_chosen) {
            self.priority = priority.into();
        }

        let mut acoustics = self.acoustics.as_deref().cloned().unwrap_or_default();
        acoustics.fill(&traits.acoustics);
        self.placing.set_acoustics(&acoustics);
        self.unaimed = true;
        let when = (scene.now, 0, scene.timing);
        let dropped =
            self.sends.iter().filter(|send| !send.chosen).map(|send| (send.bus, Amount::Fixed(0.0)));
        let wanted =
            acoustics.sends.into_iter().filter_map(|(name, gain)| Some((scene.buses.find(name.text)?, gain)));
        for (bus, gain) in dropped.chain(wanted).collect::<Vec<_>>() {
            self.send(bus, gain, when, heard, false);
        }
    }

    /// Sets a send, `now` and `over` some time, unless there is no room or the game has `chosen` and this has not.
    pub fn send(
        &mut self,
        bus: BusId,
        gain: Amount,
        (now, over, timing): (u64, u64, Timing),
        heard: bool,
        chosen: bool,
    ) {
        if self.sends.iter().all(|send| send.bus != bus) {
            self.sends.retain(|send| send.gain.most_from(now) > 0.0 || send.gain.is_steered());
            self.sends.extend((self.sends.len() < MAX_SENDS).then(|| Send {
                bus,
                gain: Dial::gain(0.0),
                changed: false,
                chosen,
            }));
        }
        if let Some(send) = self.sends.iter_mut().find(|send| send.bus == bus && (chosen || !send.chosen)) {
            send.gain.set(gain, now, over, timing, heard);
            send.chosen = chosen;
        }
    }

    pub fn choose_bus(&mut self, bus: BusId, now: u64, frames: u64) {
        self.chosen[0] = true;
        self.route(bus, now, frames);
    }

    fn route(&mut self, bus: BusId, now: u64, frames: u64) {
        (self.bus, self.routed, self.changes.bus) = (bus, now + frames, Some(frames));
    }

    /// Notes that the renderer has been told of every change.
    pub fn settle(&mut self) {
        self.changes = Changes::default();
        [&mut self.gain, &mut self.pause, &mut self.pitch, &mut self.cutoff]
            .into_iter()
            .for_each(|knob| knob.changed = false);
    }

    /// How loud it is, or soon will be.
    #[inline]
    pub fn audibility(&self, scene: &Scene) -> f32 {
        let (now, own) = (scene.now, scene.buses.get(self.bus).audibility);
        let sent =
            self.sends.iter().map(|send| send.gain.most_from(now) * scene.buses.get(send.bus).audibility);
        let onward = sent.fold(if now < self.routed { own.max(1.0) } else { own }, f32::max);
        self.gain.most_from(now) * self.pause.most_from(now) * self.aim.gain() * onward
    }

    /// Returns whether anything is still on its way to a new value.
    #[inline]
    pub fn advance(&mut self, heard: bool, scene: &Scene) -> bool {
        let (now, timing, heir) = (scene.now, scene.timing, scene.buses.get(self.bus).id);
        if heir != self.bus {
            self.route(heir, now, scene.buses.farewell(self.bus).max(timing.declick));
        }
        let knobs = [&mut self.gain, &mut self.pause, &mut self.pitch, &mut self.cutoff, &mut self.pan];
        let mut moving =
            knobs.into_iter().fold(now < self.routed, |moving, knob| knob.advance(now, timing) | moving);
        self.unaimed |= std::mem::take(&mut self.pan.changed);

        self.sends.retain(|send| scene.buses.open(send.bus).is_some() || send.gain.sent.0.to != 0.0);
        for send in &mut self.sends {
            if scene.buses.open(send.bus).is_none() {
                send.gain.set(Amount::Fixed(0.0), now, scene.buses.farewell(send.bus), timing, heard);
            }
            moving |= send.gain.advance(now, timing, timing.seconds(scene.elapsed), |signal| {
                self.outlook.read(signal, &scene.world())
            });
            send.changed = send.gain.change(now, timing, heard).is_some();
        }
        moving
    }

    /// Follows the pan, or the emitter and the listeners. Returns false once, when its emitter has gone.
    #[inline]
    pub fn take_aim(&mut self, scene: &mut Scene) -> bool {
        let Scene { now, timing, .. } = *scene;
        let moved = self.placing.follow(self.outlook.emitter, self.unaimed, scene);
        if moved.is_err() {
            (self.outlook.emitter, self.outlook.position) = (None, self.placing.position());
        }
        let glide =
            std::mem::take(&mut self.unaimed).then_some(0).max(moved.unwrap_or(Some(timing.foresight)));
        let aim = if self.placing.is_heard_in_place() {
            self.placing.listen(glide, &self.outlook, scene)
        } else {
            glide.map(|_| {
                let until = self.pan.end.clamp(now, now + timing.horizon());
                self.unaimed = until < self.pan.end;
                (Aim::Pan(self.pan.at(until)), until - now)
            })
        };
        if let Some((aim, frames)) = aim {
            (self.aim, self.changes.aim) = (aim, Some(frames.max(timing.declick) as u32));
        }
        moved.is_ok()
    }
}
