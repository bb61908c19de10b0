//! All instances, and what they do to each other. Control thread.

mod tick;

use super::cue::{Cue, Effects, Timeliness};
use super::instance::Instance;
use super::roster::Roster;
use super::tree::Entry;

use super::{Scene, Timing};
use crate::control::InstanceCall;
use crate::ids::Table;
use crate::{BusId, InstanceId, Play};

#[derive(Default)]
pub(super) struct Instances {
    table: Table<Instance>,
    roster: Roster,
}

impl Instances {
    pub fn add(&mut self, id: InstanceId, play: Play, at: Option<u64>, timing: Timing) {
        play.after
            .and_then(|leader| self.get_mut(leader))
            .into_iter()
            .for_each(|leader| leader.followers.push(id));
        self.table.insert(id.0, Instance::new(id, play, at, timing));
    }

    /// Plays something of the director's own, as the game would.
    pub fn play(&mut self, play: Play, at: u64, scene: &mut Scene) -> InstanceId {
        let registered = scene.hub.desk().register(&play, 0);
        let Ok(id) = registered.inspect_err(|&why| scene.skip(play.subject.name(), why, at)) else {
            return InstanceId::NONE;
        };
        self.add(id, play, Some(at), scene.timing);
        self.activate(id, scene);
        id
    }

    pub fn get(&self, id: InstanceId) -> Option<&Instance> {
        self.table.get(id.0).filter(|instance| instance.ending.is_none())
    }

    /// Ends its nap, if it is having one.
    pub fn get_mut(&mut self, id: InstanceId) -> Option<&mut Instance> {
        if let Some(number) = self.get(id)?.number {
            self.roster.wake(number);
        }
        self.undisturbed(id)
    }

    /// For the renderer's news, which a plan does not get and which means nothing to one that naps.
    pub fn undisturbed(&mut self, id: InstanceId) -> Option<&mut Instance> {
        self.table.get_mut(id.0).filter(|instance| instance.ending.is_none())
    }

    /// Says that an instance's time has come. It joins the roster, behind its leader.
    pub fn activate(&mut self, id: InstanceId, scene: &mut Scene) {
        let mut due = Vec::new();
        let mut next = Some(id);
        while let Some(id) = next {
            let leader = self.get(id).and_then(|instance| self.get(instance.cue?.after?));
            let waits = leader.is_some_and(|leader| leader.number.is_none());
            if let Some(instance) = self.table.get_mut(id.0).filter(|instance| instance.number.is_none()) {
                instance.due = true;
                if !waits || instance.is_cancelled(scene.now) {
                    instance.number = Some(self.roster.join(id));
                    let followers = instance.followers.clone();
                    due.extend(
                        followers.into_iter().filter(|&id| self.get(id).is_some_and(|follower| follower.due)),
                    );

                    self.inherit_crossfade(id, scene);
                }
            }
            next = due.pop();
        }
    }

    fn inherit_crossfade(&mut self, id: InstanceId, scene: &mut Scene) {
        // To replace a newcomer that is still waiting is to replace what it would have.
        let Some(old) = self.get(id).and_then(|instance| instance.cue?.replaces) else { return };
        let Some(older) = self.withdraw(old, scene) else { return };
        if let Some(cue) = self.get_mut(id).and_then(|instance| instance.cue.as_mut()) {
            cue.replaces = Some(older);
            cue.grid.iter_mut().filter(|(beat, _)| *beat == old).for_each(|(beat, _)| *beat = older);
        }
    }

    /// Stops a newcomer whose crossfade has not begun, and returns the instance that then plays on.
    pub fn withdraw(&mut self, id: InstanceId, scene: &mut Scene) -> Option<InstanceId> {
        let waiting = self
            .get_mut(id)
            .filter(|waiting| waiting.number.is_some() && !waiting.starts_before(scene.now))?;
        let cue = waiting.cue.as_mut()?;
        let (old, ordered) = (cue.replaces.take()?, cue.ordered.take());
        waiting.steer(InstanceCall::Stop, scene.now, 0, scene);
        self.get_mut(old).zip(ordered).into_iter().for_each(|(old, stop)| old.stay(stop, scene));
        Some(old)
    }

    pub fn steer(&mut self, id: InstanceId, call: InstanceCall, at: u64, over: u64, scene: &mut Scene) {
        let Some(instance) = self.get_mut(id) else { return };
        instance.steer(call, at, over, scene);
        if instance.is_cancelled(scene.now) {
            // So that the next tick sees it off, even if its time had not come.
            instance.steer(InstanceCall::Stop, scene.now, 0, scene);
            self.activate(id, scene);
        }
    }

    /// Spares what is to start after `at`.
    pub fn stop_bus(&mut self, bus: BusId, at: u64, over: u64, scene: &mut Scene) {
        for member in &mut self.roster.members {
            if let Some(instance) = self.table.get_mut(member.id.0)
                && instance.cue.is_none_or(|cue| cue.at <= at)
                && scene.buses.is_under(instance.foreseen(scene).bus, bus)
            {
                instance.steer(InstanceCall::Stop, at, over, scene);
                member.until = 0;
            }
        }
    }

    #[inline]
    fn advance(&mut self, id: InstanceId, scene: &mut Scene) {
        let cue = self.table.get(id.0).and_then(|instance| instance.cue.as_ref());
        let timeliness = cue.map_or(Timeliness::Whenever, |cue| self.timeliness(cue, scene.now));
        let Some(instance) = self.table.get_mut(id.0) else { return };
        let Effects { spares, replaces } = instance.advance(timeliness, scene);

        // Those that were to come after one that never started take its place in the queue.
        if let Some(leader) = instance.ending.and(instance.cue).and_then(|cue| cue.after) {
            let followers = std::mem::take(&mut instance.followers);
            for &follower in &followers {
                self.get_mut(follower)
                    .and_then(|follower| follower.cue.as_mut())
                    .into_iter()
                    .for_each(|cue| cue.after = Some(leader));
            }
            self.get_mut(leader).into_iter().for_each(|leader| leader.followers.extend(&followers));
        }
        if let Some((old, stop)) = spares
            && let Some(old) = self.get_mut(old)
        {
            old.stay(stop, scene);
        }
        if let Some((old, stop)) = replaces
            && let Some(old) = self.get_mut(old)
        {
            old.exit(stop, scene);
        }
        while let Some(eviction) = scene.caps.evictions.pop() {
            if let Some(root) = self.get_mut(eviction.instance).and_then(|instance| instance.root.as_mut()) {
                root.evict(&eviction.seat, eviction.at, scene);
            }
        }
    }

    fn timeliness(&self, cue: &Cue, now: u64) -> Timeliness {
        let entry = if let Some(leader) = cue.after.and_then(|id| self.get(id)) {
            leader.root.as_ref().filter(|_| !leader.is_held()).and_then(|root| root.end(now))
        } else if let Some((beat, sync)) = cue.grid.and_then(|(id, sync)| Some((self.get(id)?, sync))) {
            let root = beat.root.as_ref().filter(|_| !beat.is_held());
            root.and_then(|root| root.next_on_grid(sync, now.max(cue.at))).map(Entry::At)
        } else {
            return Timeliness::Whenever;
        };
        entry.map_or(Timeliness::Unknown, Timeliness::At)
    }
}
