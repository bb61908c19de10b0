//! Turns what flows down the tree into a leaf's ramps. Control thread.

use belfry_render::Ramp;

use super::{Flow, Leaf, Tick};
use crate::director::controls::Controls;

impl Leaf {
    /// Aims the gain, pitch and cutoff at what the tree and the instance say together.
    #[inline]
    pub(super) fn steer(&mut self, flow: &Flow, tick: &mut Tick) {
        let (Controls { pitch, cutoff, .. }, now, timing) =
            (tick.controls, tick.scene.now, tick.scene.timing);
        if let (None, Some(length), Some(_)) = (self.stretch, self.context.stretch, &self.track)
            && let Some(natural) = self.clip.duration()
        {
            let fit = natural.as_secs_f32() / length.as_secs_f32().max(1e-3) / (flow.pitch * pitch.at(now));
            self.stretch = Some(if self.loops() || !fit.is_normal() { 1.0 } else { fit });
        }
        // Written so that a NaN, from absurd factors that meet a zero, gets no further.
        let gain = if flow.gain > 0.0 { flow.gain.min(1e4) } else { 0.0 };
        let mut factor = if flow.pitch >= 0.0 { flow.pitch * self.stretch.unwrap_or(1.0) } else { 1.0 };
        if let Some(speed) = self.track.as_ref().and_then(|track| track.audio.speed()) {
            factor *= speed;
            tick.scene.stir();
        }
        let flow = Flow { gain, pitch: factor, cutoff: flow.cutoff };
        let before = std::mem::replace(&mut self.flow, flow);
        let with_pitch = |own: f32| (own * flow.pitch).clamp(1.0 / 16.0, 16.0);
        let with_cutoff = |own: f32| own.min(flow.cutoff);

        let (wanted_pitch, wanted_cutoff);
        if self.heard_since.is_none() {
            self.shape.set(Ramp::linear(flow.gain, flow.gain, 0, timing.declick));
            wanted_pitch = Ramp { from: with_pitch(pitch.from), to: with_pitch(pitch.to), ..**pitch };
            let end = cutoff.end.max(timing.declick);
            wanted_cutoff =
                Ramp { from: with_cutoff(cutoff.from), to: with_cutoff(cutoff.to), end, ..**cutoff };
        } else if flow != before || pitch.changed || cutoff.changed || self.straying {
            // Signals are followed a tick at a time, and motion a pose at a time. The instance's own ramps are sent whole.
            let bent = (flow.pitch, flow.cutoff) != (before.pitch, before.cutoff);
            let glide = tick.controls.changes.aim.map_or(0, u64::from).max(timing.period);
            let aim = |current: &Ramp, own: &Ramp, with: &dyn Fn(f32) -> f32| {
                let until = if bent { now + glide } else { own.end.max(now + timing.declick) };
                let to = with(own.at(until));
                if to == current.to && (bent || current.end <= until) {
                    *current
                } else {
                    Ramp::linear(current.at(now), to, now, until - now)
                }
            };
            if flow.gain != before.gain {
                self.shape.set(Ramp::linear(self.shape.0.at(now), flow.gain, now, timing.period));
            }
            (wanted_pitch, wanted_cutoff) =
                (aim(&self.pitch, pitch, &with_pitch), aim(&self.cutoff.0, cutoff, &with_cutoff));
            self.straying = bent && pitch.end.max(cutoff.end) > now + glide;
        } else {
            return;
        }
        self.cutoff.set(wanted_cutoff);
        if std::mem::replace(&mut self.pitch, wanted_pitch) != wanted_pitch {
            self.track.iter_mut().for_each(|track| track.bend(&wanted_pitch, now, timing));
            tick.outcome.moved = true;
        }
    }
}
