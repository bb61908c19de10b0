//! Where the emitters and the listeners are, and how they move. Control thread.

use glam::{Mat3A, Quat, Vec3, Vec3A};

use super::Timing;
use super::motion::{Decay, Tracker};
use super::mover::{LONGEST_GLIDE, Mover};
use super::signals::Signals;
use crate::EmitterId;
use crate::control::EmitterCall;
use crate::ids::Table;

/// After this many ticks with no update, an emitter is standing still.
const STILL_AFTER: u64 = 2 * LONGEST_GLIDE;

/// Something's place and motion, as its sounds are to have them.
#[derive(Clone, Copy, Default)]
pub(super) struct Pose {
    pub position: Vec3A,
    pub velocity: Vec3A,
    /// `position` without the jitter of the game's frames.
    pub steady: Vec3A,
    /// The length of the glide there, if any of this has changed in this tick.
    pub glide: Option<u64>,
}

/// A thing in the world. A listener is one too.
pub(super) struct Emitter {
    mover: Mover<Vec3>,
    tracker: Tracker,
    /// What the game says, in place of what the poses show.
    given_velocity: Option<Vec3>,
    /// How far it has moved, not counting teleports.
    pub travelled: f64,
    /// Where it was when that was last added to.
    seen_at: Vec3,
    /// Whether its moves are listed in [`Space::watched_moves`].
    pub watched: bool,
    /// Whether it is in [`Space::travelling`], and in [`Space::coasting`].
    listed: [bool; 2],
    /// Once it has been turned.
    rotation: Option<Box<Mover<Quat>>>,
    pub signals: Signals,
}

impl Emitter {
    fn new(position: Vec3, now: u64, tick: u64) -> Self {
        Self {
            mover: Mover::new(position, now, tick),
            tracker: Tracker::default(),
            given_velocity: None,
            travelled: 0.0,
            seen_at: position,
            watched: false,
            listed: [false; 2],
            rotation: None,
            signals: Signals::default(),
        }
    }

    pub fn position(&self, now: u64) -> Vec3 {
        self.mover.at(now)
    }

    /// In metres a second.
    #[inline]
    pub fn velocity(&self, timing: Timing) -> Vec3A {
        self.given_velocity.map(Vec3A::from).unwrap_or_else(|| match &self.mover.journey {
            Some(journey) => {
                Vec3A::from(journey.to - journey.from) / timing.seconds(journey.end - journey.start)
            }
            None => self.tracker.velocity(),
        })
    }

    pub fn rotation(&self) -> Quat {
        self.rotation.as_ref().map_or(Quat::IDENTITY, |rotation| rotation.aim)
    }

    #[inline]
    pub fn has_changed(&self, space: &Space) -> bool {
        self.mover.moved == space.tick
            || self.rotation.as_ref().is_some_and(|rotation| rotation.moved == space.tick)
    }

    #[inline]
    pub fn pose(&self, space: &Space) -> Pose {
        let turn = self.rotation.as_ref().and_then(|rotation| rotation.glide(space.tick));
        let (position, glide) = (Vec3A::from(self.mover.aim), self.mover.glide(space.tick).max(turn));
        Pose {
            position,
            velocity: self.velocity(space.timing),
            steady: position + self.tracker.correction(),
            glide,
        }
    }

    fn follow_journey(&mut self, now: u64) {
        if self.mover.journey.is_some() {
            let position = self.position(now);
            self.travelled += f64::from(std::mem::replace(&mut self.seen_at, position).distance(position));
            self.tracker = Tracker::default();
        }
    }
}

/// A listener, in this tick.
pub(super) struct Ears {
    pub id: EmitterId,
    pub pose: Pose,
    /// From the world's axes to +X right, +Y above and -Z ahead.
    pub to_head: Mat3A,
}

pub(super) struct Space {
    timing: Timing,
    tick: u64,
    emitters: Table<Emitter>,
    /// Those on a journey or turning slowly.
    travelling: Vec<EmitterId>,
    /// Those that had a speed at their last update, and when they are next looked over.
    coasting: (Vec<EmitterId>, u64),
    /// They stay for one more tick, for the sounds that were played on them just before.
    leaving: Vec<EmitterId>,
    /// The watched emitters that have moved or gone since this was last emptied.
    pub watched_moves: Vec<EmitterId>,
    /// Never empty.
    pub listeners: Vec<Ears>,
    /// The longest glide of any of them, if any has changed in this tick.
    pub listener_glide: Option<u64>,
    listeners_changed: bool,
    decay: Decay,
}

impl Space {
    pub fn new(timing: Timing) -> Self {
        let mut emitters = Table::default();
        emitters.insert(EmitterId::LISTENER.0, Emitter::new(Vec3::ZERO, 0, 0));
        let (travelling, coasting, leaving, watched_moves, decay) = Default::default();
        let listeners =
            vec![Ears { id: EmitterId::LISTENER, pose: Pose::default(), to_head: Mat3A::IDENTITY }];
        Self {
            timing,
            tick: 1,
            emitters,
            travelling,
            coasting,
            leaving,
            watched_moves,
            listeners,
            listener_glide: None,
            listeners_changed: false,
            decay,
        }
    }

    #[inline]
    pub fn get(&self, id: EmitterId) -> Option<&Emitter> {
        self.emitters.get(id.0)
    }

    #[inline]
    pub fn prefetch(&self, id: EmitterId) {
        self.emitters.prefetch(id.0);
    }

    pub fn get_mut(&mut self, id: EmitterId) -> Option<&mut Emitter> {
        self.emitters.get_mut(id.0)
    }

    pub fn add_emitter(&mut self, id: EmitterId, position: Vec3, now: u64) {
        self.emitters.insert(id.0, Emitter::new(position, now, self.tick));
    }

    pub fn remove_emitter(&mut self, id: EmitterId) {
        self.leaving.extend(Some(id).filter(|&id| id != EmitterId::LISTENER));
    }

    #[inline]
    pub fn move_emitter(&mut self, id: EmitterId, to: Vec3, now: u64, over: u64) {
        let Self { tick, timing, .. } = *self;
        let Some(emitter) = self.emitters.get_mut(id.0) else { return };
        let list = if over > 0 { &mut self.travelling } else { &mut self.coasting.0 };
        if !std::mem::replace(&mut emitter.listed[usize::from(over == 0)], true) {
            list.push(id);
        }
        if emitter.watched && emitter.mover.moved != tick {
            self.watched_moves.push(id);
        }
        emitter.follow_journey(now);
        if over == 0 {
            let (step, interval) =
                (Vec3A::from(to - std::mem::replace(&mut emitter.seen_at, to)), now - emitter.mover.updated);
            if interval > STILL_AFTER * timing.period {
                emitter.tracker = Tracker::default();
            }
            let is_motion = emitter.tracker.update(step, self.decay.over(interval, timing));
            emitter.travelled += if is_motion { step.length().into() } else { 0.0 };
        }
        emitter.mover.steer(to, now, over, tick, timing);
    }

    pub fn steer(&mut self, id: EmitterId, call: EmitterCall, now: u64, over: u64) {
        let Self { tick, timing, .. } = *self;
        let Some(emitter) = self.emitters.get_mut(id.0) else { return };
        match call {
            EmitterCall::Turn(to) => {
                let rotation = emitter
                    .rotation
                    .get_or_insert_with(|| Box::new(Mover::new(Quat::IDENTITY, emitter.mover.updated, 0)));
                rotation.steer(to, now, over, tick, timing);
                if over > 0 && !std::mem::replace(&mut emitter.listed[0], true) {
                    self.travelling.push(id);
                }
            }
            EmitterCall::Velocity(velocity) => {
                (emitter.given_velocity, emitter.mover.moved) = (velocity, tick)
            }
            EmitterCall::Listen(listens) => {
                self.listeners.retain(|ears| ears.id != id || id == EmitterId::LISTENER);
                let is_new = listens && id != EmitterId::LISTENER;
                self.listeners.extend(is_new.then(|| Ears {
                    id,
                    pose: Pose::default(),
                    to_head: Mat3A::IDENTITY,
                }));
                self.listeners_changed = true;
            }
        }
    }

    /// Returns the frame by which there is more to do.
    pub fn advance(&mut self, now: u64) -> u64 {
        let Self { tick, timing, .. } = *self;
        self.travelling.retain(|&id| {
            self.emitters.get_mut(id.0).is_some_and(|emitter| {
                self.watched_moves.extend(emitter.watched.then_some(id));
                emitter.follow_journey(now);
                let turning =
                    emitter.rotation.as_mut().is_some_and(|rotation| rotation.advance(now, tick, timing));
                emitter.listed[0] = emitter.mover.advance(now, tick, timing) | turning;
                emitter.listed[0]
            })
        });
        if now >= self.coasting.1 {
            self.halt_the_neglected(now);
        }

        let mut listeners = std::mem::take(&mut self.listeners);
        let count = listeners.len();
        listeners.retain_mut(|ears| {
            self.get(ears.id)
                .inspect(|emitter| {
                    (ears.pose, ears.to_head) =
                        (emitter.pose(self), Mat3A::from_quat(emitter.rotation().inverse()))
                })
                .is_some()
        });
        let changed = std::mem::take(&mut self.listeners_changed) || listeners.len() != count;
        self.listener_glide = listeners
            .iter()
            .map(|ears| ears.pose.glide)
            .fold(changed.then_some(LONGEST_GLIDE * timing.period), Option::max);
        self.listeners = listeners;
        match (self.travelling.is_empty(), self.coasting.0.is_empty()) {
            (false, _) => now,
            (true, false) => self.coasting.1,
            (true, true) => u64::MAX,
        }
    }

    /// A game need not say that something has stopped: it may just stop saying where it is.
    fn halt_the_neglected(&mut self, now: u64) {
        let Self { tick, timing, .. } = *self;
        let mut oldest = now;
        self.coasting.0.retain(|id| {
            self.emitters.get_mut(id.0).is_some_and(|emitter| {
                emitter.listed[1] = now - emitter.mover.updated <= STILL_AFTER * timing.period;
                if !emitter.listed[1] && std::mem::take(&mut emitter.tracker).velocity() != Vec3A::ZERO {
                    (emitter.mover.moved, emitter.mover.frames) = (tick, LONGEST_GLIDE * timing.period);
                }
                oldest = oldest.min(if emitter.listed[1] { emitter.mover.updated } else { now });
                emitter.listed[1]
            })
        });
        self.coasting.1 =
            (oldest + STILL_AFTER * timing.period + 1).next_multiple_of(LONGEST_GLIDE * timing.period / 2);
    }

    /// Ends the tick, and lists the emitters that have now gone. Returns whether any has.
    pub fn settle(&mut self, removed: &mut Vec<EmitterId>) -> bool {
        self.tick += 1;
        let any = !self.leaving.is_empty();
        self.see_off(removed);
        any
    }

    /// Removed emitters stay for a tick, for their last sounds to find. Too many cannot wait for one.
    pub fn clear_away(&mut self, removed: &mut Vec<EmitterId>) {
        const MOST_WAITING: usize = 4_096;
        if self.watched_moves.len() > MOST_WAITING {
            self.watched_moves.sort_unstable();
            self.watched_moves.dedup();
        }
        if self.leaving.len() > MOST_WAITING {
            self.see_off(removed);
            for list in [&mut self.travelling, &mut self.coasting.0] {
                list.retain(|id| self.emitters.get(id.0).is_some());
            }
        }
    }

    fn see_off(&mut self, removed: &mut Vec<EmitterId>) {
        for id in self.leaving.drain(..) {
            if let Some(emitter) = self.emitters.remove(id.0) {
                self.watched_moves.extend(emitter.watched.then_some(id));
                removed.push(id);
            }
        }
    }

    /// In metres a second.
    pub fn speed(&self, id: EmitterId) -> Option<f32> {
        Some(self.get(id)?.velocity(self.timing).length())
    }

    /// Where each listener is now.
    pub fn listening_points(&self, now: u64) -> impl Iterator<Item = Vec3> {
        self.listeners.iter().filter_map(move |ears| Some(self.get(ears.id)?.position(now)))
    }
}
