//! Decides what sounds. Control thread.
//!
//! The director is a function of the library, the calls, the tick times, a seed and the renderer's news.
//! Calls only change its state; [`Director::direct`] turns the state into commands. So while the renderer
//! is stalled, changes pile up nowhere: the latest value wins.

mod buses;
mod controls;
mod cue;
mod dial;
mod ducks;
mod groups;
mod hearing;
mod inserts;
mod instance;
mod instances;
mod kit;
mod knob;
mod motion;
mod mover;
mod panner;
mod placing;
mod roster;
mod scene;
mod signals;
mod snapshots;
mod space;
mod timing;
mod track;
mod tree;
mod voices;

use std::collections::BTreeMap;

use belfry_render::{News, Packet};

pub(crate) use kit::{ZoneTable, bed_gains};
pub(crate) use placing::OCCLUSION;
pub(crate) use scene::Scene;
pub(crate) use timing::Timing;

use crate::control::{BusCall, Call, InstanceCall, Stamped};
use crate::{EffectId, Event, InstanceId, Report};
use instances::Instances;
use kit::Kit;

/// How many timed calls can wait. Past that the soonest is applied early, so that none is lost.
const MOST_TIMED_CALLS: usize = 1 << 18;

pub(crate) struct Director {
    pub scene: Scene,
    /// Timed calls, by the frame at which they apply and then in the order made.
    agenda: BTreeMap<(u64, u64), Stamped>,
    timed_calls: u64,
    instances: Instances,
    kit: Kit,
    snapshots: snapshots::Snapshots,
}

impl Director {
    pub fn new(scene: Scene) -> Self {
        Self {
            scene,
            agenda: BTreeMap::new(),
            timed_calls: 0,
            instances: Instances::default(),
            kit: Kit::default(),
            snapshots: Default::default(),
        }
    }

    /// Takes in the news that packet `serial` brought home.
    pub fn hear(&mut self, serial: u64, news: &News) {
        for &slot in &news.closed_buses {
            self.scene.buses.free(slot);
            self.scene.outbox.closed_buses.push(slot);
            self.scene.stir();
        }
        news.failed_inserts.iter().for_each(|&id| self.scene.tell(Event::EffectFailed(EffectId(id))));
        for &(slot, playhead) in &news.late {
            if let Some(instance) =
                self.scene.voices.owner(slot).and_then(|id| self.instances.undisturbed(id))
            {
                instance.correct(slot, serial, playhead);
                self.scene.stir();
            }
        }
        for &slot in &news.ended {
            if let Some(instance) = self.scene.voices.free(slot).and_then(|id| self.instances.undisturbed(id))
            {
                instance.voice_ended(slot);
                self.scene.stir();
            }
        }
    }

    /// Applies the timed calls that are due at `now`, and then empties `calls`.
    pub fn apply(&mut self, now: u64, calls: &mut Vec<Stamped>) {
        self.scene.now = now;
        while let Some(due) = self.agenda.first_entry().filter(|first| first.key().0 <= now) {
            let (at, call) = due.remove();
            self.perform(at, call);
        }
        let mut early = 0;
        for &mut (at, ref mut call) in &mut *calls {
            // Most calls are moves, which cost less than copying a call out would.
            if let (None, &Call::MoveEmitter(id, position, over)) = (at, &*call) {
                self.scene.stir();
                self.scene.space.move_emitter(id, position, now, over);
                continue;
            }
            let mut call = std::mem::replace(call, Call::Activate(InstanceId::NONE));
            if let Call::Play(id, play) = call {
                // It exists from now on, so that no call to it is lost while it waits.
                call = if play.spoken { Call::Speak(id) } else { Call::Activate(id) };
                play.signals.iter().for_each(|&(signal, _)| self.scene.note_signal(signal));
                self.instances.add(id, play, at, self.scene.timing);
            } else if let Call::Duck(id, _) = call {
                self.scene.ducks.expected.insert(id);
            }
            let due = at.map_or(now, |at| match call {
                Call::Activate(_)
                | Call::Music(_)
                | Call::Instance(_, InstanceCall::Stop, _)
                | Call::Bus(_, BusCall::Stop, _) => at.saturating_sub(self.scene.timing.lead),
                _ => at,
            });
            if due <= now {
                self.perform(at, call);
            } else {
                self.timed_calls += 1;
                self.agenda.insert((due, self.timed_calls), (at, call));
                if self.agenda.len() > MOST_TIMED_CALLS
                    && let Some((_, (at, call))) = self.agenda.pop_first()
                {
                    self.perform(at, call);
                    early += 1;
                }
            }
        }
        calls.clear();
        if early > 0 {
            let warning = format!("{early} timed calls came early, as only {MOST_TIMED_CALLS} can wait");
            self.scene.tell(Event::Warning(warning));
        }
    }

    /// While the renderer is stalled, frees what has come and gone without its knowing.
    pub fn clear_away(&mut self) {
        self.instances.see_off_the_cancelled(&mut self.scene);
        self.scene.space.clear_away(&mut self.scene.outbox.removed_emitters);
    }

    #[inline]
    fn perform(&mut self, at: Option<u64>, call: Call) {
        let Self { scene, instances, kit, snapshots, .. } = self;
        let (now, timing) = (scene.now, scene.timing);
        let at = at.map_or(now, |at| at.max(now));
        scene.stir();
        match call {
            Call::Play(..) => unreachable!("a play becomes an activation as it arrives"),
            Call::Activate(id) => instances.activate(id, scene),
            Call::Instance(id, call, over) => instances.steer(id, call, at, over, scene),
            Call::AddBus { id, name, parent } => scene.buses.add(id, name, Some(parent), now, timing),
            Call::Bus(id, BusCall::Stop, over) => {
                instances.stop_bus(id, at, over, scene);
                kit.dialogue.stop_bus(id, instances, scene);
            }
            Call::Bus(id, call, over) => {
                scene.buses.steer(id, call, now, over, timing, &mut scene.outbox.events)
            }
            Call::AddEffect(id, effect, over) if scene.buses.open(effect.bus).is_some() => {
                scene.buses.inserts.add(id, *effect, now, over, timing);
                scene.buses.reorder();
            }
            Call::AddEffect(..) => {}
            Call::Effect(id, call, over) => scene.buses.inserts.steer(id, call, now, over, timing),
            Call::Snapshot(name, weight, over) => snapshots.set(name, weight, over, scene),
            Call::AddEmitter(id, position) => scene.space.add_emitter(id, position, now),
            Call::RemoveEmitter(id) => scene.space.remove_emitter(id),
            Call::MoveEmitter(id, position, over) => scene.space.move_emitter(id, position, now, over),
            Call::Emitter(id, call, over) => scene.space.steer(id, call, now, over),
            Call::Signal(emitter, signal, value, over) => scene.set_signal(emitter, signal, value, over),
            Call::Duck(id, duck) if scene.ducks.expected.remove(&id) => {
                if scene.ducks.is_full() {
                    scene.tell(Event::BadValue { setting: "number of ducks" })
                } else {
                    scene.ducks.start(id, duck, now, timing)
                }
            }
            Call::Duck(..) => {}
            Call::ReleaseDuck(id, over) => scene.ducks.release(id, now, over, timing),
            Call::Library(library) => scene.set_library(library),
            Call::Music(call) => kit.music.perform(call, at, instances, scene),
            Call::Speak(id) => kit.dialogue.enqueue(id, instances, scene),
            Call::DialogueDuck(duck) => kit.dialogue.duck = duck,
            Call::Walkers(call) => kit.walkers.perform(call, instances, scene),
            Call::Ambience(call) => kit.ambience.perform(call, instances, scene),
        }
    }

    /// Moves everything on to the present, and fills `packet` with what the renderer must do about it.
    pub fn direct(&mut self, packet: &mut Packet) {
        let Self { scene, instances, kit, snapshots, .. } = self;
        if !scene.begin_tick() {
            return;
        }
        kit.advance(instances, scene);
        scene.advance_buses();
        kit.ambience.snapshot_weights(&mut snapshots.zoned);
        snapshots.blend(scene);
        scene.concerns_all |= scene.buses.flush(scene.now, scene.timing, scene.voices.commands(), packet);
        instances.direct(scene);
        scene.end_tick(packet);
    }

    /// The first frame to come at which a tick has something to do exactly.
    pub fn next_due(&self) -> u64 {
        let call = self.agenda.first_key_value().map_or(u64::MAX, |(&(due, _), _)| due);
        call.min(self.scene.ducks.next_corner(self.scene.now))
    }

    pub fn mixed_voices(&self) -> usize {
        self.scene.voices.heard
    }

    /// Has only the best so many mixed from the next tick on.
    pub fn limit_voices(&mut self, limit: usize) {
        if std::mem::replace(&mut self.scene.voices.limit, limit) != limit {
            self.scene.stir();
        }
    }

    pub fn report(&self, report: &mut Report) {
        report.voice_limit = self.scene.voices.limit;
        self.scene.buses.report(self.scene.now, &mut report.buses);
        (report.voices, report.virtual_voices) = (self.scene.voices.heard, self.scene.voices.unheard);
        self.kit.report(&self.instances, &self.scene, report);
    }
}
