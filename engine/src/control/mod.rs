//! The control side: takes the game's calls and the renderer's news, runs the director, and sends
//! commands. It runs on its own thread, or offline on the caller's.

mod call;
mod desk;
mod graph;
mod hub;
mod loudness;
mod meters;
mod overload;
mod thread;

use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use belfry_render::{Config, Link, Packet};

pub(crate) use call::{
    AmbienceCall, BusCall, Call, EffectCall, EffectRecipe, EmitterCall, Factor, InstanceCall, MusicCall,
    NewEffect, Stamped, WalkerCall,
};
pub(crate) use desk::{Desk, Outbox, Place, Status};
pub(crate) use graph::{Graph, Installed, leads_to};
pub(crate) use hub::Hub;
pub(crate) use overload::Overload;
pub(crate) use thread::ControlThread;

use crate::director::{Director, Scene};
use crate::loading::Streams;
use crate::loading::heap::{self, Sweep};
use crate::recording::ScriptedTick;
use crate::{Event, Frame};
use meters::Meters;

/// Locks `mutex` even if a thread panicked while holding it: a game's panic must not silence the engine.
pub(crate) fn lock<T: ?Sized>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}

pub(crate) struct Control {
    pub director: Director,
    /// `None` when no voice is ever shed.
    pub overload: Option<Overload>,
    /// `None` when nothing is mixed.
    link: Option<Link>,
    hub: Arc<Hub>,
    calls: Vec<Stamped>,
    meters: Meters,
    _sweep: Sweep,
}

impl Control {
    pub fn new(config: &Config, scene: Scene, link: Option<Link>, hub: Arc<Hub>) -> Self {
        Self {
            director: Director::new(scene),
            overload: None,
            link,
            hub,
            calls: Vec::new(),
            meters: Meters::new(config),
            _sweep: Sweep,
        }
    }

    /// Takes the calls that are committed, or with `everything` all of them.
    pub fn tick(&mut self, everything: bool) {
        let underruns = self.hear(usize::MAX);
        self.fit_voices_to_load();
        let mut desk = self.hub.desk();
        if desk.is_swamped() {
            self.hub.desk_cleared.notify_all();
        }
        let taken = desk.take_calls(&mut self.calls, everything);
        drop(desk);
        self.decide(self.hub.now().max(self.director.scene.now), taken, underruns);
    }

    fn fit_voices_to_load(&mut self) {
        let Self { director, overload: Some(overload), hub, .. } = self else { return };
        let event = overload.adjust(hub.now(), hub.strain.get(), director.mixed_voices());
        if let Some(Event::Overloaded { .. }) = event {
            hub.record(|recorder| {
                recorder.gap("voices were shed under overload, and a replay mixes them all")
            });
        }
        director.scene.outbox.events.extend(event);
        director.limit_voices(overload.limit());
    }

    /// Takes in the news of at `most` so many packets, and returns how often streams ran dry.
    fn hear(&mut self, most: usize) -> u32 {
        let Self { director, link, hub, meters, .. } = self;
        let mut underruns = 0;
        if let Some(link) = link {
            link.receive(most, |serial, news| {
                director.hear(serial, news);
                meters.add(news);
                hub.record(|recorder| recorder.hear(news.frames));
                underruns += news.underruns;
            });
        }
        underruns
    }

    fn decide(&mut self, now: u64, taken: u64, underruns: u32) {
        let Self { director, link, hub, calls, .. } = self;
        let is_recorded = hub.record(|recorder| recorder.begin_tick(calls)) == Some(true);
        if is_recorded {
            director.scene.chance.keep();
        }
        let had_calls = !calls.is_empty();
        director.apply(now, calls);
        let sent = match link {
            Some(link) if link.is_stalled() => {
                if had_calls {
                    director.clear_away();
                }
                false
            }
            Some(link) => link.send(|packet| director.direct(packet)),
            None => {
                director.direct(&mut Packet::default());
                false
            }
        };
        if is_recorded {
            hub.record(|recorder| recorder.end_tick(now, sent, &mut director.scene.chance));
            // Walkers step in the order of their ids, and a replay gives each emitter a new one.
            director.scene.outbox.removed_emitters.clear();
        }
        heap::collect();
        self.top_up_streams();
        self.director.scene.loader.relieve();
        let mut loudness = lock(&self.hub.loudness);
        loudness.measure();

        let mut desk = self.hub.desk();
        desk.publish(&mut self.director.scene.outbox, taken);
        if underruns > 0 {
            desk.tell(Event::Underruns(underruns));
        }
        desk.report.frame = Frame(now);
        desk.report.underruns += u64::from(underruns);
        self.director.report(&mut desk.report);
        self.meters.report(&mut desk.report);
        loudness.report(&mut desk.report.buses);
    }

    /// Ticks where there is no control thread. Returns the frame of the next tick.
    pub fn tick_inline(&mut self) -> u64 {
        if let Some(next) = self.follow_script() {
            return next;
        }
        self.tick(true);
        let Scene { now, timing, .. } = self.director.scene;
        (now + 1).next_multiple_of(timing.period).min(self.director.next_due())
    }

    /// Runs the recorded ticks that are due. Returns the frame of the next tick, unless none was left.
    fn follow_script(&mut self) -> Option<u64> {
        let mut script = self.hub.desk().script.take()?;
        self.director.scene.timing.lead = script.lead;
        while let Some(ScriptedTick { time, calls, taken, noes, refusals }) =
            script.ticks.pop_front_if(|tick| tick.time.due <= self.hub.now())
        {
            let (underruns, scene) = (self.hear(time.heard as usize), &mut self.director.scene);
            let now = time.now.max(scene.now);
            scene.outbox.events.extend(refusals);
            scene.chance.repeat(noes);
            self.calls = calls;
            self.decide(now, taken, underruns);
            self.director.scene.chance.take_noes();
        }
        let Scene { now, timing, .. } = self.director.scene;
        let next = script.ticks.front().map(|tick| tick.time.due);
        self.hub.desk().script = next.map(|_| script);
        Some(next.unwrap_or(now.max(self.hub.now()) + timing.period))
    }

    pub fn top_up_streams(&mut self) {
        self.director.scene.streams.iter_mut().for_each(Streams::top_up);
    }
}
