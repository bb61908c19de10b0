//! The node that plays a clip. Control thread.

mod announce;
mod claim;
mod steer;

use std::time::Duration;

use belfry_assets::scenario::Question;
use belfry_render::{Curve, Entrance, Playhead, Ramp};

use super::exit::later;
use super::{Context, Entry, Exit, Flow, Tick, fade};
use crate::api::Looping;
use crate::control::Place;
use crate::director::Scene;
use crate::director::track::Track;
use crate::director::voices::Rank;
use crate::{Clip, Ending};

/// A ramp, and whether the renderer has yet to hear of it.
#[derive(Clone, Copy)]
struct Setting(Ramp, bool);

impl Setting {
    const UNITY: Self = Self(Ramp::steady(1.0), false);

    /// Both parts, after which the renderer counts as having heard.
    #[inline]
    fn tell(&mut self) -> (&Ramp, bool) {
        (&self.0, std::mem::take(&mut self.1))
    }

    fn set(&mut self, ramp: Ramp) {
        *self = Self(ramp, self.1 || ramp != self.0);
    }
}

pub(in crate::director) struct Leaf {
    pub rank: Rank,
    /// Whether its previous claim won, even if nothing is mixed.
    is_incumbent: bool,
    /// The frame that its track has been set to start at.
    begun: Option<u64>,
    /// The frame at which it was first played, once that is past.
    heard_since: Option<u64>,
    /// What reached it in the latest tick.
    flow: Flow,
    /// Whether the pitch or the cutoff has still to be aimed at where the instance's own ramp ends.
    straying: bool,
    failed: bool,
    /// `None` while the clip is loading.
    track: Option<Track>,
    shape: Setting,
    fade_in: Setting,
    fade_out: Setting,
    /// The fade out as it was ordered.
    leaving: Option<Ramp>,
    cutoff: Setting,
    pitch: Ramp,
    /// The factor on pitch that makes it last as long as it was asked to.
    stretch: Option<f32>,
    /// When it is to begin. `None` before it is told, and after a seek.
    entry: Option<Entry>,
    enter: Option<Ramp>,
    /// The place in the clip from which beats have yet to be told of.
    beat_cursor: Option<f64>,
    /// Its place in the log, if there is one.
    logged: Option<usize>,
    context: Context,
    pub clip: Clip,
}

impl Leaf {
    pub(super) fn new(clip: Clip, mut context: Context) -> Self {
        context.locked |= context.layered && context.looping != Looping::Off;
        Self {
            rank: Rank::NONE,
            is_incumbent: false,
            begun: None,
            heard_since: None,
            flow: Flow::NEUTRAL,
            straying: false,
            failed: false,
            track: None,
            shape: Setting::UNITY,
            fade_in: Setting::UNITY,
            fade_out: Setting::UNITY,
            leaving: None,
            cutoff: Setting::UNITY,
            pitch: Ramp::steady(1.0),
            stretch: None,
            entry: None,
            enter: None,
            beat_cursor: None,
            logged: None,
            context,
            clip,
        }
    }

    /// Makes the track once the clip has loaded.
    #[inline]
    fn load(&mut self, scene: &mut Scene) {
        if self.track.is_some() || self.failed {
            return;
        }
        scene.loader.hurry(&self.clip);
        let audio = self.clip.audio();
        let has_loaded = scene.chance.answer(Question::Loaded, audio.is_some());
        match audio.filter(|_| has_loaded) {
            Some(Ok(audio)) => {
                let repeat = self.context.looping.frames(audio).and_then(|repeat| audio.fit(repeat));
                self.track = Some(Track::new(audio.clone(), self.context.from, repeat));
            }
            Some(Err(_)) => self.failed = true,
            None => {}
        }
    }

    /// One that has failed is as ready as it will ever be.
    pub(super) fn ready(&mut self, tick: &mut Tick) -> bool {
        self.load(tick.scene);
        let primed =
            self.track.as_mut().map_or(Ok(false), |track| Ok(track.is_running() || track.prime(tick.scene)?));
        self.failed |= primed.is_err_and(|_: Ending| true);
        tick.outcome.failed |= self.failed;
        self.failed || primed == Ok(true)
    }

    pub(super) fn enter(&mut self, entry: Entry, enter: Option<Ramp>) {
        (self.entry, self.enter) = (Some(entry), enter);
    }

    pub(super) fn rewind(&mut self, scene: &mut Scene) {
        self.entry = None;
        self.unbegin(scene);
    }

    fn unbegin(&mut self, scene: &mut Scene) {
        if let (Some(_), Some(track)) = (self.begun.take(), &mut self.track) {
            track.hold(scene.now, scene);
            track.seek(self.context.from);
        }
    }

    pub(super) fn postpone(&mut self, from: u64, frames: u64) {
        if self.begun.is_none() && self.heard_since.is_none() {
            self.entry = self.entry.map(|entry| Entry::At(entry.frame().max(from) + frames));
            self.enter
                .iter_mut()
                .for_each(|ramp| (ramp.start, ramp.end) = (ramp.start + frames, ramp.end + frames));
        }
    }

    /// Stands at `position` until [`restart`](Self::restart). One that waits for a delay carries on waiting.
    pub fn seek(&mut self, position: Duration) {
        if self.heard_since.is_some() || self.entry.is_none() {
            (self.context.from, self.entry, self.begun, self.beat_cursor) = (position, None, None, None);
            self.track.iter_mut().for_each(|track| track.seek(position));
        }
    }

    pub fn restart(&mut self, now: u64) {
        self.entry.get_or_insert(Entry::At(now));
    }

    pub(super) fn follow_exit(&mut self, exit: &Exit, scene: &Scene) {
        let (now, timing) = (scene.now, scene.timing);
        let release = self.context.release.map(|release| timing.frames(release).max(timing.declick));
        let leaving = exit.ramp(release, now);
        if std::mem::replace(&mut self.leaving, leaving) != leaving {
            let ramp = leaving.unwrap_or(Ramp::linear(1.0, 1.0, now, timing.declick));
            // One that takes over late still ends on time.
            let start = ramp.start.max(now);
            let end = ramp.end.max(start + timing.declick);
            self.fade_out.set(Ramp { from: self.fade_out.0.at(now), start, end, ..ramp });
        }
        // A stop never makes a sound louder.
        if exit.has_begun(now) && now < self.fade_in.0.end && self.fade_in.0.from != self.fade_in.0.to {
            let level = self.fade_in.0.at(now);
            self.fade_in.set(Ramp::linear(level, level, now, timing.declick));
        }
        if self.heard_since.is_none()
            && exit.cancels(self.begun.unwrap_or(now))
            && self.begun.is_none_or(|begun| begun >= now)
        {
            self.rank = Rank::NONE;
        }
    }

    /// Moves on to the present, and enters its claim to a voice. Returns whether it lives on.
    #[inline]
    pub(super) fn advance(&mut self, flow: &Flow, exit: &Exit, tick: &mut Tick) -> bool {
        let now = tick.scene.now;
        self.load(tick.scene);
        if self.heard_since.is_none() {
            self.announce(exit, tick);
        }
        self.tell_beats(tick);
        if exit.is_set() && now < self.fade_out.0.end {
            self.follow_exit(exit, tick.scene);
        }

        let start = self.begun.or(self.entry.map(Entry::frame)).map_or(now, |start| start.max(now));
        let is_still = tick.held && !self.track.as_ref().is_some_and(Track::is_running);
        let stopped = exit.is_set()
            && (now >= self.fade_out.0.end
                || self.heard_since.is_none() && exit.cancels(start)
                || is_still && exit.has_begun(now));
        let ending =
            self.track.as_ref().filter(|_| self.heard_since.is_some()).and_then(|track| track.ending(now));
        tick.outcome.failed |= self.failed || ending == Some(Ending::Failed);
        if stopped || self.failed || ending.is_some() {
            self.log_end(tick.scene);
            // A clip that has finished still has its last few frames to ring out.
            self.track.iter_mut().filter(|_| ending.is_none()).for_each(|track| track.release(tick.scene));
            return false;
        }

        self.steer(flow, tick);
        self.run(tick);
        self.claim(tick);
        self.log(tick);
        true
    }

    /// Starts, pauses and resumes the track.
    #[inline]
    fn run(&mut self, tick: &mut Tick) {
        let (now, scene) = (tick.scene.now, &mut *tick.scene);
        let Some(track) = &mut self.track else { return };
        if tick.held && self.heard_since.is_none() {
            return self.unbegin(scene);
        } else if tick.held {
            let silent_from = tick.controls.pause.end;
            if now >= silent_from && (track.is_running() || track.has_voice()) {
                track.hold(silent_from, scene);
                tick.outcome.moved = true;
            }
            return;
        } else if track.is_running() {
            return;
        } else if self.begun.is_some() {
            // At once, so that all that is resumed together stays together. A stream catches up.
            tick.outcome.moved = true;
            return track.begin(now, Entrance::Rejoining, &self.pitch, scene);
        }

        let Some(entry) = self.entry.filter(|entry| entry.frame() <= now + scene.timing.foresight) else {
            return;
        };
        // A start at a set time keeps it, and a slow stream joins late. Any other waits for its stream.
        let keeps_time = self.context.locked || entry.frame() > now;
        match (entry, entry.frame() < now && keeps_time || track.prime(scene).unwrap_or(true)) {
            (Entry::Seam(seam), _) if seam.frame >= now => track.begin_at_seam(seam, &self.pitch, scene),
            _ if keeps_time => track.begin(entry.frame(), Entrance::Timed, &self.pitch, scene),
            (_, true) => track.begin(now, Entrance::Fresh, &self.pitch, scene),
            (_, false) => return,
        }
        let start = if keeps_time { entry.frame() } else { now };
        (self.begun, tick.outcome.moved) = (Some(start), true);
        if self.heard_since.is_none() {
            let attack = self.context.attack.filter(|attack| !attack.is_zero());
            let attack =
                attack.map(|attack| fade(start, scene.timing.frames(attack), Curve::Linear, scene.timing));
            self.fade_in.set(later(self.enter, attack).unwrap_or(Ramp::steady(1.0)));
        }
    }

    /// Adopts the renderer's playhead. Returns by how many frames those in lock with it must follow.
    pub fn correct(&mut self, slot: u32, serial: u64, playhead: Playhead) -> Option<f64> {
        self.track.as_mut()?.correct(slot, serial, playhead)
    }

    pub fn nudge(&mut self, frames: f64) {
        self.track.iter_mut().filter(|_| self.context.locked).for_each(|track| track.nudge(frames));
    }

    pub fn voice_ended(&mut self, slot: u32) {
        self.track.iter_mut().for_each(|track| track.voice_ended(slot));
    }

    /// Where its clip ends, or its fade if that comes first.
    pub(super) fn end(&self) -> Option<Entry> {
        let faded = self.leaving.map(|fade| Entry::At(fade.end));
        self.track
            .as_ref()?
            .seam()
            .map(Entry::Seam)
            .into_iter()
            .chain(faded)
            .min_by_key(|entry| entry.frame())
    }

    pub fn heard_since(&self) -> Option<u64> {
        self.heard_since
    }

    pub(super) fn is_leaving(&self) -> bool {
        self.leaving.is_some()
    }

    pub(super) fn loops(&self) -> bool {
        self.context.looping != Looping::Off
    }

    pub fn is_virtual(&self) -> bool {
        self.track.as_ref().is_some_and(|track| track.is_virtual && track.is_running())
    }

    /// Whether it should be heard, but its clip or its stream is not there yet.
    pub fn is_loading(&self) -> bool {
        self.track
            .as_ref()
            .is_none_or(|track| self.rank != Rank::NONE && !track.is_virtual && !track.has_voice())
    }

    pub fn awaits_clip(&self) -> bool {
        self.track.is_none() && !self.failed
    }

    pub fn has_failed(&self) -> bool {
        self.failed
    }

    pub fn place(&self) -> Place {
        self.track.as_ref().map_or(Place::Still(self.context.from), Track::place)
    }

    /// Its gain, before the instance's own, and its pitch.
    pub fn levels(&self, now: u64) -> (f32, f32) {
        (self.shape.0.at(now) * self.fade_in.0.at(now) * self.fade_out.0.at(now), self.pitch.at(now))
    }
}
