//! All that instances share. Control thread.

use std::sync::Arc;

use belfry_assets::scenario::Question;
use belfry_render::{Config, Layout, Packet};
use ustr::Ustr;

use super::Timing;
use super::buses::Buses;
use super::ducks::Ducks;
use super::groups::{Caps, Dice};
use super::hearing::HEAD_RADIUS;
use super::placing::OCCLUSION;
use super::roster::LONGEST_ROUND;
use super::signals::{Outlook, World, WorldSignals};
use super::space::Space;
use super::voices::Voices;
use crate::control::{Hub, Outbox};
use crate::library::{Admission, Library};
use crate::loading::{Loader, Streams};
use crate::recording::Chance;
use crate::{EmitterId, Event, Frame, PlayedClip, Refusal, Value};

pub(crate) struct Scene {
    pub now: u64,
    pub timing: Timing,
    /// `None` when nothing is mixed, so that nothing need be decoded.
    pub streams: Option<Streams>,
    pub outbox: Outbox,
    pub chance: Chance,
    /// Every clip that has started, if anyone wants to know.
    pub log: Option<Vec<PlayedClip>>,
    /// The frames since the previous tick that directed, or for an instance since its previous visit.
    pub(super) elapsed: u64,
    directed: u64,
    /// Until this frame nothing changes by itself, so ticks have nothing to do.
    calm_until: u64,
    /// Until this frame ticks run all the same, for what follows signals and for the turns of those that nap.
    watched_until: u64,
    /// Whether this tick has work of its own, and does not run only for that.
    pub(super) is_stirred: bool,
    /// Whether no instance may nap through this tick.
    pub(super) concerns_all: bool,
    pub(super) layout: Layout,
    /// Nearer than this, in metres, a sound slides to the middle.
    pub head: f32,
    /// Whether occlusion has ever been set, and so must be looked for.
    pub(super) anything_occluded: bool,
    pub(super) hub: Arc<Hub>,
    pub loader: Loader,
    pub(super) library: Arc<Library>,
    pub(super) buses: Buses,
    pub(super) ducks: Ducks,
    pub(super) space: Space,
    pub(super) signals: WorldSignals,
    pub(super) voices: Voices,
    pub(super) dice: Dice,
    pub(super) caps: Caps,
}

impl Scene {
    pub fn new(
        config: &Config,
        voices: usize,
        seed: u64,
        timing: Timing,
        hub: Arc<Hub>,
        loader: Loader,
    ) -> Self {
        Self {
            now: 0,
            timing,
            streams: None,
            outbox: Outbox::default(),
            chance: Chance::default(),
            log: None,
            elapsed: 0,
            directed: 0,
            calm_until: 0,
            watched_until: 0,
            is_stirred: false,
            concerns_all: false,
            layout: config.layout,
            head: HEAD_RADIUS,
            anything_occluded: false,
            hub,
            loader,
            library: Arc::default(),
            buses: Buses::new(timing),
            ducks: Ducks::default(),
            space: Space::new(timing),
            signals: WorldSignals::default(),
            voices: Voices::new(voices, config.voices),
            dice: Dice::new(seed),
            caps: Caps::default(),
        }
    }

    /// Says that the next tick has work to do.
    #[inline]
    pub(super) fn stir(&mut self) {
        self.calm_until = 0;
    }

    /// Says that there is work to do by `frame`.
    #[inline]
    pub(super) fn wake_by(&mut self, frame: u64) {
        self.calm_until = self.calm_until.min(frame);
    }

    /// Says that something may change at any time, but that it can wait for its instance's turn.
    #[inline]
    pub(super) fn watch(&mut self) {
        self.watched_until = self.now + LONGEST_ROUND * self.timing.period;
    }

    /// Runs the `visit` of an instance that was last visited `elapsed` frames ago. Returns the frame by which it
    /// has more to do.
    #[inline]
    pub(super) fn visit(&mut self, elapsed: u64, visit: impl FnOnce(&mut Self)) -> u64 {
        let others = (self.elapsed, self.calm_until);
        (self.elapsed, self.calm_until) = (elapsed, u64::MAX);
        visit(self);
        let own = self.calm_until;
        (self.elapsed, self.calm_until) = (others.0, others.1.min(own));
        own
    }

    /// Returns whether this tick has anything to do.
    pub(super) fn begin_tick(&mut self) -> bool {
        let previous = std::mem::replace(&mut self.directed, self.now);
        (self.elapsed, self.is_stirred) = (self.now - previous, self.now >= self.calm_until);
        if !self.is_stirred && previous >= self.watched_until {
            return false;
        }
        self.calm_until = u64::MAX;
        self.voices.begin_packet();
        let busy_by = self.space.advance(self.now);
        self.wake_by(busy_by);
        true
    }

    pub(super) fn world(&self) -> World<'_> {
        World {
            now: self.now,
            timing: self.timing,
            space: &self.space,
            signals: &self.signals,
            library: &self.library,
        }
    }

    /// Moves the ducks, and all of the mix that the game or a signal steers.
    pub(super) fn advance_buses(&mut self) {
        let Self { now, timing, .. } = *self;
        let world = World { now, timing, space: &self.space, signals: &self.signals, library: &self.library };
        let ducking = self.ducks.advance(now, timing, &mut self.buses);
        if self.buses.advance(now, timing, timing.seconds(self.elapsed), &mut self.outbox.events, |signal| {
            Outlook::default().read(signal, &world)
        }) || ducking
        {
            self.stir();
        }
    }

    pub(super) fn note_signal(&mut self, signal: Ustr) {
        self.anything_occluded |= signal == *OCCLUSION;
    }

    pub(super) fn end_tick(&mut self, packet: &mut Packet) {
        self.voices.end_packet(packet);
        self.concerns_all = false;
        if self.space.settle(&mut self.outbox.removed_emitters) {
            self.stir();
        }
    }

    pub(super) fn set_library(&mut self, library: Arc<Library>) {
        self.dice.forget_picks();
        self.anything_occluded |= library.signal(*OCCLUSION).is_some();
        (self.library, self.concerns_all) = (library, true);
    }

    /// Sets a signal of an emitter or of the world, or with no value unsets it.
    pub(super) fn set_signal(
        &mut self,
        emitter: Option<EmitterId>,
        signal: Ustr,
        value: Option<Value>,
        over: u64,
    ) {
        self.note_signal(signal);
        let Some(id) = emitter else { return self.signals.set(signal, value, self.now, over) };
        if let Some(emitter) = self.space.get_mut(id) {
            emitter.signals.set(signal, value, self.now, over);
        }
        if id == EmitterId::LISTENER {
            self.signals.set(format!("listener.{signal}").into(), value, self.now, over);
        }
    }

    pub(super) fn tell(&mut self, event: Event) {
        self.outbox.events.push(event);
    }

    pub(super) fn skip(&mut self, sound: &str, why: Refusal, at: u64) {
        self.tell(Event::Skipped { sound: sound.to_owned(), why, at: Frame(at) });
    }

    /// Whether a play of the sound `id` is let in `at` this frame, which starts its cooldown. A refusal is told.
    pub(super) fn admit(&mut self, id: Ustr, admission: Admission, at: u64) -> bool {
        let has_cooled = self.hub.desk().cooldowns.admit(id, &self.library, admission, at);
        let admitted = self.chance.answer(Question::Cooled, has_cooled);
        if !admitted {
            self.skip(&id, Refusal::CoolingDown, at);
        }
        admitted
    }
}
