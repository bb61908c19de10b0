//! The node that plays a sound by name: it sits under the sound's cap, and follows its bank when that is
//! reloaded or unmounted. Control thread.

use std::sync::{Arc, Weak};

use belfry_assets::bank::{Body, Sound};
use belfry_render::Curve;
use ustr::Ustr;

use super::{Context, Entry, Family, Node, Role, Stop, Tick, fade};
use crate::director::Timing;
use crate::director::groups::Seat;
use crate::library::Library;

/// A reloaded loop takes over in this many short fades.
const RELOAD: u64 = 8;

pub(super) struct Named {
    pub id: Ustr,
    sound: Arc<Sound>,
    context: Context,
    /// The revision of the library that it has seen.
    revision: u64,
    seat: Option<Seat>,
    /// Its reloaded self, until that is ready.
    incoming: Option<Node>,
}

impl Named {
    pub fn new(id: Ustr, sound: Arc<Sound>, context: Context, library: &Library) -> Self {
        Self { id, sound, context, revision: library.revision, seat: None, incoming: None }
    }

    pub fn begin(&mut self, start: u64, tick: &mut Tick) {
        // One that catches up with a start in the past replaces another, which gives up its seat.
        let at = start.max(tick.scene.now);
        self.seat = self.sound.limits.instances.map(|cap| tick.scene.caps.join(self.id, cap, tick.id, at));
    }

    pub fn leave_seat(&mut self) {
        self.seat = None;
    }

    pub fn holds(&self, seat: &Weak<()>) -> bool {
        self.seat.as_ref().is_some_and(|own| Arc::as_ptr(own) == seat.as_ptr())
    }

    /// Returns whether more children are to come.
    pub fn advance(&mut self, family: &mut Family, tick: &mut Tick) -> bool {
        let (now, timing) = (tick.scene.now, tick.scene.timing);
        if self.revision != tick.scene.library.revision {
            self.follow_library(family, tick);
        }
        if let Some(incoming) = self.incoming.take_if(|incoming| !tick.held && incoming.ready(tick)) {
            // From the old start, so that it carries on where the old one is. If they play the same
            // clip they are in phase, so the fade is straight. It waits for a stream to be opened there.
            let rise = fade(now + timing.lead, RELOAD * timing.declick, Curve::Linear, timing);
            let start =
                family.children.last().and_then(|current| current.origin(timing)).unwrap_or(family.start);
            family.hand_over(incoming, Entry::At(start), rise, tick);
            tick.outcome.reloaded = true;
        }
        self.incoming.is_some()
    }

    fn follow_library(&mut self, family: &mut Family, tick: &mut Tick) {
        let (library, now, timing) = (tick.scene.library.clone(), tick.scene.now, tick.scene.timing);
        self.revision = library.revision;
        let Some(sound) = library.sound(self.id) else {
            let stop = Stop::new(now, RELOAD * timing.declick, timing);
            family.exit.add(stop);
            self.incoming = None;
            return family.children.iter_mut().for_each(|child| child.exit(stop, tick.scene));
        };
        // A one-shot finishes as it began.
        let Some(current) = family.children.last().filter(|current| current.is_endless()) else { return };
        if *sound != self.sound || current.has_replaced_clip(&library) {
            self.sound = sound.clone();
            self.incoming =
                Some(Node::grow(sound, Context { locked: true, ..self.context.clone() }, now, tick));
        }
    }
}

impl Node {
    /// When a copy of it would have had to begin, to be where it is now. A rule's sound began when the rule came true.
    fn origin(&self, timing: Timing) -> Option<u64> {
        let start = match self.role {
            Role::Switch(_) => self.children.last()?.origin(timing)?,
            _ => self.start?,
        };
        Some(start.saturating_sub(self.sound.as_ref().map_or(0, |sound| timing.frames(sound.shape.delay))))
    }

    /// Whether a clip below it has been saved anew. Named sounds below it see to their own.
    fn has_replaced_clip(&self, library: &Library) -> bool {
        match (&self.role, self.sound.as_ref().map(|sound| &sound.body)) {
            (Role::Leaf(leaf), Some(Body::Clip(file))) => library.clip(file) != Some(&leaf.clip),
            (Role::Named(_), _) => false,
            _ => self.children.iter().any(|child| child.has_replaced_clip(library)),
        }
    }
}
