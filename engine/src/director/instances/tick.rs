//! A tick's two passes over the instances: each claims voices, and then the best get them. Control thread.

use super::Instances;
use crate::director::Scene;
use crate::director::voices::Rank;
use crate::{Event, InstanceId};

impl Instances {
    pub fn direct(&mut self, scene: &mut Scene) {
        let is_crowded = self.roster.round(scene) > 1;
        self.roster.call_the_due(scene);
        self.visit_called(0, is_crowded, scene);
        let mut outranked = scene.voices.outranked();
        if is_crowded {
            // An old claim never takes a voice: it earns a visit. That can only raise the bar for the rest.
            let visited = self.roster.called.len();
            self.roster.call_the_contenders(outranked, scene);
            self.visit_called(visited, is_crowded, scene);
            outranked = scene.voices.outranked();
            // Whatever has changed, everyone needs a turn to see it.
            if scene.is_stirred {
                scene.watch();
            }
        }
        self.share_out_voices(outranked, scene);
    }

    /// Ends those that were stopped before any tick had seen them.
    pub fn see_off_the_cancelled(&mut self, scene: &mut Scene) {
        for place in 0..self.roster.members.len() {
            let id = self.roster.members[place].id;
            if self.get(id).is_some_and(|instance| instance.is_cancelled(scene.now)) {
                self.advance(id, scene);
                if let Some(why) = self.table.remove(id.0).and_then(|instance| instance.ending) {
                    scene.tell(Event::Ended { instance: id, why });
                }
                self.roster.members[place].id = InstanceId::NONE;
            }
        }
        self.roster.members.retain(|member| member.id != InstanceId::NONE);
    }

    /// Advances those that have been called, from the `first` on.
    fn visit_called(&mut self, first: usize, may_nap: bool, scene: &mut Scene) {
        for call in first..self.roster.called.len() {
            self.prefetch(call, scene);
            let place = self.roster.called[call];
            let member = &mut self.roster.members[place];
            let (id, mut elapsed) = (member.id, scene.elapsed);
            if let Some(since) = member.napping_since
                && let Some(instance) = self.table.get_mut(id.0)
            {
                (elapsed, instance.controls.unaimed) = (scene.now - since, true);
            }
            scene.voices.claimant = member.number;
            let until = scene.visit(elapsed, |scene| self.advance(id, scene));
            self.roster.members[place].until = if may_nap { until } else { 0 };
        }
    }

    /// Also sees off those that have ended.
    fn share_out_voices(&mut self, outranked: Rank, scene: &mut Scene) {
        let mut any_ended = false;
        for call in 0..self.roster.called.len() {
            self.prefetch(call, scene);
            let member = &mut self.roster.members[self.roster.called[call]];
            let Some(instance) = self.table.get_mut(member.id.0) else { continue };
            if let Some(why) = instance.ending {
                scene.tell(Event::Ended { instance: member.id, why });
                self.table.remove(member.id.0);
                (member.id, any_ended) = (InstanceId::NONE, true);
                continue;
            }
            let others = scene.voices.unheard;
            member.claim = instance.voice(outranked, scene);
            member.unheard = (scene.voices.unheard - others) as u32;
            if member.claim > outranked {
                member.until = 0;
            }
            member.napping_since = (member.until > scene.now).then_some(scene.now);
        }
        if any_ended {
            self.roster.members.retain(|member| member.id != InstanceId::NONE);
            scene.stir();
        }
    }

    /// Asks for the instance that is two calls on, and for what the next one points to. In a crowd,
    /// waiting for memory is otherwise most of a visit.
    #[inline]
    fn prefetch(&self, call: usize, scene: &Scene) {
        if self.roster.members.len() <= scene.voices.limit {
            return;
        }
        let id = |ahead: usize| Some(self.roster.members[*self.roster.called.get(call + ahead)?].id.0);
        if let Some(later) = id(2) {
            self.table.prefetch(later);
        }
        if let Some(next) = id(1).and_then(|next| self.table.get(next)) {
            next.root.iter().for_each(|root| root.prefetch_child());
            next.controls.outlook.emitter.into_iter().for_each(|emitter| scene.space.prefetch(emitter));
        }
    }
}
