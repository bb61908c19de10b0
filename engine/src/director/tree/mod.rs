//! A sound's tree while it plays. Control thread.
//!
//! A node is grown, asked until it is [ready](Node::ready), told when to [begin](Node::begin), and
//! [advanced](Node::advance) each tick until it is over. A plain clip is a tree of one leaf.

mod exit;
mod grid;
mod grow;
mod leaf;
mod modulation;
mod named;
mod repeat;
mod switch;

use std::sync::Arc;

use belfry_assets::bank::{Sound, Sync};
use belfry_render::Ramp;

pub(super) use exit::{Exit, Stop, fade};
pub(super) use grow::{Context, Traits};
pub(super) use leaf::Leaf;
pub(super) use modulation::Flow;

use super::Scene;
use super::controls::Controls;
use super::track::Seam;
use crate::{Event, Frame, InstanceId};
use modulation::Modulation;
use named::Named;
use repeat::Repeater;
use switch::Follower;

/// What the nodes of one instance share during a tick.
pub(super) struct Tick<'a> {
    pub scene: &'a mut Scene,
    pub id: InstanceId,
    pub controls: &'a Controls,
    /// Whether the instance is paused, or on its way there.
    pub held: bool,

    pub outcome: Outcome,
}

/// What a tick of a tree means for its instance.
#[derive(Default)]
pub(super) struct Outcome {
    /// A clip could not be loaded or read.
    pub failed: bool,
    /// A playhead has been set anew.
    pub moved: bool,
    /// A sound has been replaced by its reloaded self.
    pub reloaded: bool,
}

/// When a node begins.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Entry {
    At(u64),
    /// Where another ends.
    Seam(Seam),
}

impl Entry {
    pub fn frame(self) -> u64 {
        match self {
            Self::At(frame) => frame,
            Self::Seam(seam) => seam.frame,
        }
    }
}

#[allow(clippy::large_enum_variant, reason = "most nodes are leaves, and a plain clip needs no allocation")]
enum Role {
    Leaf(Leaf),
    /// It has made any choice that it had, and lasts as long as its children.
    Group,
    Named(Box<Named>),
    Switch(Box<Follower>),
    Repeat(Box<Repeater>),
}

pub(super) struct Node {
    role: Role,
    children: Vec<Node>,
    /// `None` for a plain clip, and for the node that plays a sound by name.
    sound: Option<Arc<Sound>>,
    modulation: Modulation,
    /// Its own start, with its delay, once it has been told to begin.
    start: Option<u64>,
    /// The fade that it was told to begin with.
    enter: Option<Ramp>,
    exit: Exit,
    captioned: bool,
}

impl Node {
    /// Whether it could be heard at once if it began now. Loads and streams are hurried to that end.
    pub fn ready(&mut self, tick: &mut Tick) -> bool {
        let mut ready = true;
        self.for_each_leaf(&mut |leaf| ready &= leaf.ready(tick));
        ready
    }

    /// Sets its start. It fades in along `enter`, or along its own attack if that ends later.
    pub fn begin(&mut self, mut entry: Entry, mut enter: Option<Ramp>, tick: &mut Tick) {
        let delay = self.sound.as_ref().map_or(0, |sound| tick.scene.timing.frames(sound.shape.delay));
        if delay > 0 {
            entry = Entry::At(entry.frame() + delay);
        }
        let start = entry.frame();
        (self.start, self.enter) = (Some(start), enter);
        match &mut self.role {
            Role::Leaf(leaf) => leaf.enter(entry, enter),
            Role::Group => {}
            Role::Named(named) => named.begin(start, tick),
            Role::Switch(_) if self.children.iter().all(Self::is_hits) => {}
            Role::Switch(follower) => enter = exit::later(enter, follower.begin(start, tick.scene.timing)),
            Role::Repeat(repeater) => repeater.begin(start.max(tick.scene.now)),
        }
        self.children.iter_mut().for_each(|child| child.begin(entry, enter, tick));
    }

    /// Undoes [`begin`](Self::begin), before anything has been heard.
    pub fn rewind(&mut self, scene: &mut Scene) {
        self.visit(&mut |node| {
            node.start = None;
            match &mut node.role {
                Role::Leaf(leaf) => leaf.rewind(scene),
                Role::Named(named) => named.leave_seat(),
                Role::Group | Role::Switch(_) | Role::Repeat(_) => {}
            }
        });
    }

    /// Puts off by `frames` all that was to happen from frame `from` on, after a pause.
    pub fn postpone(&mut self, from: u64, frames: u64) {
        self.visit(&mut |node| {
            node.start.iter_mut().for_each(|start| *start += frames);
            match &mut node.role {
                Role::Leaf(leaf) => leaf.postpone(from, frames),
                Role::Repeat(repeater) => repeater.postpone(frames),
                Role::Group | Role::Named(_) | Role::Switch(_) => {}
            }
        });
    }

    /// Moves on to the present. Returns whether it lives on.
    #[inline]
    pub fn advance(&mut self, tick: &mut Tick) -> bool {
        self.advance_in(&tick.controls.placing.flow, tick)
    }

    #[inline]
    fn advance_in(&mut self, flow: &Flow, tick: &mut Tick) -> bool {
        let modulated = self.sound.as_ref().map(|sound| self.modulation.apply(*flow, &sound.bindings, tick));
        let flow = modulated.as_ref().unwrap_or(flow);
        let alive = match &mut self.role {
            Role::Leaf(leaf) => leaf.advance(flow, &self.exit, tick),
            _ => self.advance_branch(flow, tick),
        };
        if self.sound.as_ref().is_some_and(|sound| sound.caption.is_some()) {
            self.caption(alive, tick);
        }
        alive
    }

    fn advance_branch(&mut self, flow: &Flow, tick: &mut Tick) -> bool {
        let mut expects_more = !self.exit.has_begun(tick.scene.now);
        if let Some(start) = self.start.filter(|_| expects_more) {
            let mut family =
                Family { children: &mut self.children, start, enter: self.enter, exit: &mut self.exit };
            expects_more = match &mut self.role {
                Role::Leaf(_) | Role::Group => false,
                Role::Switch(_) | Role::Repeat(_) if tick.held => true,
                Role::Named(named) => named.advance(&mut family, tick),
                Role::Switch(follower) => follower.advance(&mut family, tick),
                Role::Repeat(repeater) => repeater.advance(&mut family, tick),
            };
            if expects_more && !tick.held {
                tick.scene.stir();
            }
        }
        self.children.retain_mut(|child| child.advance_in(flow, tick));
        expects_more || !self.children.is_empty()
    }

    /// Shows the caption from the first frame that is played to the last.
    fn caption(&mut self, alive: bool, tick: &mut Tick) {
        let (instance, sound) = (tick.id, self.sound.clone());
        if let Some(caption) =
            sound.as_ref().and_then(|sound| sound.caption.as_ref()).filter(|_| !self.captioned)
        {
            let mut heard = None;
            self.for_each_leaf(&mut |leaf| heard = heard.or(leaf.heard_since()));
            if let Some(frame) = heard {
                self.captioned = true;
                tick.scene.tell(Event::Caption { instance, caption: caption.clone(), at: Frame(frame) });
            }
        }
        if self.captioned && !alive {
            tick.scene.tell(Event::CaptionEnded { instance });
        }
    }

    /// The caption that is showing, if any.
    pub fn showing(&self) -> Option<&belfry_assets::bank::Caption> {
        let own = self.sound.as_ref().and_then(|sound| sound.caption.as_ref()).filter(|_| self.captioned);
        own.or_else(|| self.children.iter().rev().find_map(Self::showing))
    }

    #[inline]
    pub fn prefetch_child(&self) {
        self.children
            .first()
            .into_iter()
            .for_each(|value| belfry_render::prefetch_bytes(value, size_of_val(value)));
    }

    fn visit(&mut self, visit: &mut impl FnMut(&mut Self)) {
        visit(self);
        self.children.iter_mut().for_each(|child| child.visit(visit));
    }

    #[inline]
    pub fn for_each_leaf(&mut self, visit: &mut impl FnMut(&mut Leaf)) {
        match &mut self.role {
            Role::Leaf(leaf) => visit(leaf),
            _ => self.children.iter_mut().for_each(|child| child.for_each_leaf(visit)),
        }
    }

    pub fn any_leaf(&self, test: &impl Fn(&Leaf) -> bool) -> bool {
        match &self.role {
            Role::Leaf(leaf) => test(leaf),
            _ => self.children.iter().any(|child| child.any_leaf(test)),
        }
    }

    /// The leaf that stands for the whole: the first that is being heard and is staying, if there is one.
    pub fn lead(&self) -> Option<&Leaf> {
        match &self.role {
            Role::Leaf(leaf) => Some(leaf),
            _ => {
                let leads = self.children.iter().filter_map(Self::lead);
                leads.min_by_key(|leaf| (leaf.heard_since().is_none(), leaf.is_leaving()))
            }
        }
    }

    /// Whether it goes on until it is stopped.
    pub fn is_endless(&self) -> bool {
        match &self.role {
            Role::Leaf(leaf) => leaf.loops(),
            Role::Switch(_) | Role::Repeat(_) => true,
            Role::Group | Role::Named(_) => self.children.iter().any(Self::is_endless),
        }
    }

    /// Whether it is only one-shots, which a fade from silence would rob of their attack.
    fn is_hits(&self) -> bool {
        match &self.role {
            Role::Leaf(leaf) => !leaf.loops(),
            Role::Repeat(repeater) => !repeater.is_playlist(),
            Role::Switch(_) => false,
            Role::Group | Role::Named(_) => {
                !self.children.is_empty() && self.children.iter().all(Self::is_hits)
            }
        }
    }

    /// Where something that is to follow it without a gap must begin, if that is known yet.
    pub fn end(&self, now: u64) -> Option<Entry> {
        match &self.role {
            Role::Leaf(leaf) => leaf.end(),
            Role::Switch(_) | Role::Repeat(_) if !self.exit.has_begun(now) => None,
            _ => {
                let later = |a: Entry, b: Entry| if b.frame() > a.frame() { b } else { a };
                self.children.iter().map(|child| child.end(now)).reduce(|a, b| Some(later(a?, b?)))?
            }
        }
    }

    /// The first frame from `earliest` on that `sync` allows: `earliest` itself if there is no such grid,
    /// and `None` while that cannot be told.
    pub fn next_on_grid(&self, sync: Sync, earliest: u64) -> Option<u64> {
        self.lead().map_or(Some(earliest), |leaf| leaf.next_on_grid(sync, earliest))
    }
}

/// A branch's children, for the role that adds to them.
struct Family<'a> {
    children: &'a mut Vec<Node>,
    start: u64,
    enter: Option<Ramp>,
    exit: &'a mut Exit,
}

impl Family<'_> {
    /// Adds a child that begins at `entry`, and shares the branch's own fades.
    fn adopt(&mut self, mut child: Node, entry: Entry, enter: Option<Ramp>, tick: &mut Tick) {
        child.begin(entry, exit::later(self.enter, enter), tick);
        self.exit.stops().for_each(|stop| child.exit(stop, tick.scene));
        self.children.push(child);
    }

    /// Adds a child that fades in along `rise`, while all the others fade out.
    fn hand_over(&mut self, child: Node, entry: Entry, rise: Ramp, tick: &mut Tick) {
        let fades = !child.is_hits() || self.children.iter().any(|old| old.any_leaf(&|_| true));
        self.children.iter_mut().for_each(|old| old.exit(Stop::against(rise), tick.scene));
        self.adopt(child, entry, fades.then_some(rise), tick);
    }
}
