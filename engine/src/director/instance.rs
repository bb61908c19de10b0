//! One playing of a sound: a tree, the game's settings for it, and its start and pauses. Control thread.

use std::time::Duration;

use belfry_render::Playhead;

use super::controls::{Controls, octaves};
use super::cue::{Cue, Effects, Timeliness};
use super::knob::Knob;
use super::tree::{Context, Exit, Leaf, Node, Outcome, Stop, Tick, Traits};
use super::voices::Rank;
use super::{Scene, Timing};
use crate::control::{InstanceCall, Place, Status};
use crate::{Ending, Event, Frame, InstanceId, Play, Playable, State};

pub(super) struct Instance {
    pub id: InstanceId,
    /// Whether its time has come.
    pub due: bool,
    /// Its number on the roster, once ticks visit it.
    pub number: Option<u64>,
    pub ending: Option<Ending>,
    status_changed: bool,
    /// Whether the game has paused this instance itself.
    paused: bool,
    /// The frame from which it stands still, if it is paused by itself or by a bus.
    held: Option<u64>,
    /// How long its own latest pause or resume takes, until the next tick.
    pause_request: Option<u64>,
    /// Whether it has been sought, and has yet to run from there.
    seeking: bool,
    failed: bool,
    pub controls: Controls,
    /// `None` until its time has come.
    pub root: Option<Node>,
    pub cue: Option<Cue>,
    /// The instances that come after it.
    pub followers: Vec<InstanceId>,
    /// What the root is grown from.
    pub subject: Playable,
    context: Context,
    exit: Exit,
}

impl Instance {
    pub fn new(id: InstanceId, play: Play, at: Option<u64>, timing: Timing) -> Self {
        let context = Context {
            looping: play.looping.value,
            looping_is_final: play.looping.chosen,
            from: play.from,
            stretch: play.stretch,
            admission: play.admission,
            ..Context::default()
        };
        Self {
            id,
            due: false,
            number: None,
            ending: None,
            status_changed: false,
            paused: play.paused,
            held: None,
            pause_request: None,
            seeking: false,
            failed: false,
            controls: Controls::new(&play, timing),
            root: None,
            cue: Some(Cue::new(&play, at, timing)),
            followers: Vec::new(),
            subject: play.subject,
            context,
            exit: Exit::default(),
        }
    }

    /// Whether anything of it comes before `frame`, as things stand.
    pub fn starts_before(&self, frame: u64) -> bool {
        self.cue.is_none_or(|cue| cue.entry.is_some_and(|entry| entry.frame() < frame))
    }

    /// Its controls, with what its sound is likely to choose if it has not been grown yet.
    pub fn foreseen(&mut self, scene: &Scene) -> &Controls {
        if let (None, Playable::Sound(sound)) = (&self.root, &self.subject)
            && let Some(sound) = scene.library.sound(sound.0)
        {
            let mut traits = Traits::default();
            traits.foresee(sound, &scene.library);
            self.controls.adopt(traits, false, scene);
        }
        &self.controls
    }

    /// Judges its cooldown now, and not when it is grown. Returns whether it may play.
    pub fn admit(&mut self, scene: &mut Scene) -> bool {
        let Playable::Sound(sound) = self.subject else { return true };
        let at = self.earliest_start(scene.now);
        let admitted = scene.admit(sound.0, self.context.admission, at);
        self.context.admission.granted = true;
        admitted
    }

    fn earliest_start(&self, now: u64) -> u64 {
        self.cue.map_or(now, |cue| cue.at.max(now))
    }

    pub fn is_held(&self) -> bool {
        self.held.is_some()
    }

    /// Applies a call. Only a stop can be `at` a later frame than now.
    pub fn steer(&mut self, call: InstanceCall, at: u64, over: u64, scene: &mut Scene) {
        let (now, timing) = (scene.now, scene.timing);
        let (heard, controls) = (self.starts_before(now), &mut self.controls);
        let steer = |knob: &mut Knob, to| knob.steer(to, now, over, timing, heard);
        match call {
            InstanceCall::Gain(gain) => steer(&mut controls.gain, gain),
            InstanceCall::Pitch(pitch) => steer(&mut controls.pitch, pitch),
            InstanceCall::Cutoff(hz) => steer(&mut controls.cutoff, octaves(hz, timing)),
            InstanceCall::Pan(pan) => steer(&mut controls.pan, pan),
            InstanceCall::Bus(bus) => controls.choose_bus(bus, now, over.max(timing.declick)),
            InstanceCall::Send(bus, gain) => {
                controls.send(bus, gain.into(), (now, over, timing), heard, true);
                if controls.sends.iter().all(|send| send.bus != bus) {
                    scene.tell(Event::BadValue { setting: "number of sends" });
                }
            }
            InstanceCall::Signal(signal, value) => {
                scene.note_signal(signal);
                controls.outlook.own.set(signal, value, now, over);
            }
            InstanceCall::Seek(position) => self.seek(position, heard, scene),
            InstanceCall::Pause(paused) => {
                (self.paused, self.pause_request, self.status_changed) = (paused, Some(over), true);
            }
            InstanceCall::Stop => self.exit(Stop::new(at, over, timing), scene),
        }
    }

    fn seek(&mut self, position: Duration, heard: bool, scene: &mut Scene) {
        (self.context.from, self.seeking, self.status_changed) = (position, heard, true);
        let Some(root) = &mut self.root else { return };
        if let Some(cue) = self.cue.as_mut().filter(|_| !heard) {
            root.rewind(scene);
            cue.entry = None;
        }
        root.for_each_leaf(&mut |leaf| leaf.seek(position));
    }

    /// Ends as `stop` says, unless it is already set to end sooner.
    pub fn exit(&mut self, stop: Stop, scene: &mut Scene) {
        self.status_changed = true;
        match &mut self.root {
            Some(root) => root.exit(stop, scene),
            None => self.exit.add(stop),
        }
    }

    pub fn stay(&mut self, stop: Stop, scene: &mut Scene) {
        self.status_changed = true;
        self.root.iter_mut().for_each(|root| root.stay(stop, scene));
    }

    fn ending(&self) -> &Exit {
        self.root.as_ref().map_or(&self.exit, Node::ending)
    }

    pub fn is_stopping(&self) -> bool {
        self.ending().is_set()
    }

    /// Whether it is to end now without having started.
    pub fn is_cancelled(&self, now: u64) -> bool {
        self.root.is_none() && (self.exit.cancels(now) || self.number.is_none() && self.exit.has_begun(now))
    }

    pub fn correct(&mut self, slot: u32, serial: u64, playhead: Playhead) {
        let (Some(root), mut shift) = (&mut self.root, None) else { return };
        root.for_each_leaf(&mut |leaf| shift = shift.or(leaf.correct(slot, serial, playhead)));
        // Each voice of the instance is corrected by the same amount, so only the first counts.
        if let Some(frames) = shift.filter(|_| !std::mem::replace(&mut self.status_changed, true)) {
            root.for_each_leaf(&mut |leaf| leaf.nudge(frames));
        }
    }

    pub fn voice_ended(&mut self, slot: u32) {
        self.root.iter_mut().for_each(|root| root.for_each_leaf(&mut |leaf| leaf.voice_ended(slot)));
    }

    /// Moves on to the present, and sets `ending` if it is over.
    #[inline]
    pub fn advance(&mut self, timeliness: Timeliness, scene: &mut Scene) -> Effects {
        let mut effects = Effects::default();
        if !self.step(timeliness, scene, &mut effects) {
            let stopped = self.root.is_none() || self.ending().has_begun(scene.now);
            let ending = if stopped {
                Ending::Stopped
            } else if self.failed {
                Ending::Failed
            } else {
                Ending::Finished
            };
            self.ending = Some(ending);
            if let Some(Cue { replaces: Some(old), at, ordered, .. }) = self.cue {
                if at > scene.now || ending == Ending::Failed {
                    effects.spares = ordered.map(|stop| (old, stop));
                } else if let Some(stop) = self.ending().stops().next() {
                    // The old sound was as good as replaced, so it must not be left on.
                    effects.replaces = Some((old, stop));
                }
            }
        }
        effects
    }

    /// Returns whether it lives on.
    #[inline]
    fn step(&mut self, timeliness: Timeliness, scene: &mut Scene, effects: &mut Effects) -> bool {
        let now = scene.now;
        if self.root.is_none() && !self.grow(scene) {
            return false;
        }
        if let Some(start) =
            self.cue.and_then(|cue| cue.entry).map(|entry| entry.frame()).filter(|&start| start < now)
        {
            scene.tell(Event::Started { instance: self.id, at: Frame(start) });
            self.cue = None;
        }
        let moving = self.controls.advance(self.cue.is_none(), scene);
        if !self.controls.take_aim(scene) {
            // A one-shot rings out where its emitter was. A loop would never end.
            if self.controls.placing.position().is_none() {
                self.exit(Stop::new(now, 0, scene.timing), scene);
            } else if self.root.as_ref().is_some_and(Node::is_endless) {
                self.exit(Stop::new(now, scene.timing.foresight, scene.timing), scene);
            }
        }
        if self.follow_pauses(scene) || moving || self.cue.is_some() || self.seeking {
            scene.stir();
        }

        let Some(root) = &mut self.root else { return false };
        let mut tick = Tick {
            scene,
            id: self.id,
            controls: &self.controls,
            held: self.held.is_some(),
            outcome: Outcome::default(),
        };
        if let Some(cue) = &mut self.cue {
            cue.follow(root, timeliness, &mut tick, effects);
        }
        if self.seeking && !tick.held && root.ready(&mut tick) {
            self.seeking = false;
            root.for_each_leaf(&mut |leaf| leaf.restart(now));
        }
        let alive = root.advance(&mut tick);
        let Outcome { failed, moved, reloaded } = tick.outcome;
        (self.failed, self.status_changed) = (self.failed || failed, self.status_changed || moved);
        if reloaded {
            self.controls.adopt(root.traits(&scene.library), true, scene);
        }
        alive
    }

    /// Returns whether it is still to be played.
    fn grow(&mut self, scene: &mut Scene) -> bool {
        // One that is refused must leave what it would have replaced playing.
        if self.is_cancelled(scene.now)
            || self.cue.is_some_and(|cue| cue.replaces.is_some()) && !self.admit(scene)
        {
            return false;
        }
        let at = self.earliest_start(scene.now);
        let mut tick =
            Tick { scene, id: self.id, controls: &self.controls, held: false, outcome: Outcome::default() };
        let root = self.root.insert(Node::root(&self.subject, self.context.clone(), at, &mut tick));
        self.exit.stops().for_each(|stop| root.exit(stop, scene));
        if matches!(self.subject, Playable::Sound(_)) {
            self.controls.adopt(root.traits(&scene.library), false, scene);
        }
        true
    }

    /// Returns whether anything changed.
    #[inline]
    fn follow_pauses(&mut self, scene: &Scene) -> bool {
        let (now, (bus_held, bus_request)) = (scene.now, scene.buses.get(self.controls.bus).held);
        let (request, held) = (self.pause_request.take().or(bus_request), self.paused || bus_held);
        let (pause, over) = (&mut self.controls.pause, request.unwrap_or(0));
        let is_sooner = request.is_some() && now + over.max(scene.timing.declick) < pause.end;
        if held == self.held.is_some() && !is_sooner {
            return false;
        }
        if self.cue.is_some() {
            *pause = Knob::new(0.0);
        }
        pause.steer(f32::from(!held), now, over, scene.timing, self.cue.is_none());
        self.status_changed = true;
        let before = std::mem::replace(
            &mut self.held,
            held.then_some(if self.cue.is_some() { now } else { pause.end }),
        );
        if let Some((since, root)) = before.filter(|_| !held).zip(self.root.as_mut()) {
            root.postpone(since.min(now), now.saturating_sub(since));
        }
        true
    }

    /// Gets or gives up voices, and tells the game of any change. Returns its best claim.
    #[inline]
    pub fn voice(&mut self, outranked: Rank, scene: &mut Scene) -> Rank {
        let Self { id, controls, status_changed, .. } = self;
        let mut best = Rank::NONE;
        if let Some(root) = &mut self.root {
            root.for_each_leaf(&mut |leaf| {
                *status_changed |= leaf.voice(outranked, *id, controls, scene);
                best = best.max(leaf.rank);
            });
        }
        self.controls.settle();
        if std::mem::take(&mut self.status_changed) {
            scene.outbox.statuses.push((self.id, self.status()));
        }
        best
    }

    fn status(&self) -> Status {
        let state = match (self.is_stopping(), self.is_held()) {
            (true, _) => State::Stopping,
            (false, true) => State::Paused,
            (false, false) => State::Playing,
        };
        let root = self.root.as_ref();
        let is_virtual = root.is_some_and(|root| {
            root.any_leaf(&Leaf::is_virtual) && !root.any_leaf(&|leaf| !leaf.is_virtual())
        });
        Status {
            state,
            is_virtual,
            place: root.and_then(Node::lead).map_or(Place::Still(self.context.from), Leaf::place),
        }
    }
}
