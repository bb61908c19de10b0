//! A leaf's claim to a voice, and what comes of it. Control thread.

use super::{Leaf, Tick};
use crate::InstanceId;
use crate::director::Scene;
use crate::director::controls::Controls;
use crate::director::track::Steering;
use crate::director::voices::Rank;

/// Below this gain, -120 dB, a sound is not worth a voice.
const INAUDIBLE: f32 = 1e-6;
/// A sound must be 2 dB louder to take another's voice, so that two do not trade it back and forth.
const INCUMBENCY: f32 = 1.26;

impl Leaf {
    #[inline]
    pub(super) fn claim(&mut self, tick: &mut Tick) {
        let (now, scene) = (tick.scene.now, &mut *tick.scene);
        self.rank = Rank::NONE;
        let ramps = [&self.shape.0, &self.fade_in.0, &self.fade_out.0];
        let is_calm =
            self.heard_since.is_some() && self.begun.is_some() && ramps.iter().all(|ramp| now >= ramp.end);
        scene.wake_by(
            self.track.as_ref().filter(|_| is_calm && !self.straying).map_or(0, |track| track.ends_at),
        );

        let Some(track) = self.track.as_ref().filter(|track| track.is_running() || track.has_voice()) else {
            return;
        };
        let audibility =
            tick.controls.audibility(scene) * ramps.iter().map(|ramp| ramp.most_from(now)).product::<f32>();
        if audibility >= INAUDIBLE && track.is_joining(now) {
            // It needs no more than the voice that its leader is about to give up.
            self.rank = Rank::HIGHEST;
        } else if audibility >= INAUDIBLE {
            let priority = tick.controls.priority + scene.buses.get(tick.controls.bus).priority;
            let loudness = if self.is_incumbent { audibility * INCUMBENCY } else { audibility };
            self.rank = scene.voices.claim(priority, loudness);
        }
    }

    /// Gets or gives up a voice, by whether its claim beats `outranked`. Returns whether that changed
    /// its being virtual.
    #[inline]
    pub fn voice(
        &mut self,
        outranked: Rank,
        owner: InstanceId,
        controls: &Controls,
        scene: &mut Scene,
    ) -> bool {
        let (shape, cutoff) = (self.shape.tell(), self.cutoff.tell());
        let (fade_in, fade_out) = (self.fade_in.tell(), self.fade_out.tell());
        let Some(track) = &mut self.track else { return false };
        self.is_incumbent = self.rank > outranked;
        let wins = self.is_incumbent && scene.streams.is_some();
        let lost = !wins && (track.is_running() || track.has_voice());
        if wins {
            let (gain, pause) =
                ((&*controls.gain, controls.gain.changed), (&*controls.pause, controls.pause.changed));
            let steering = Steering { levels: [gain, shape, fade_in, fade_out, pause], cutoff, controls };
            self.failed |= track.sound(owner, steering, scene).is_err();
            if !track.has_voice() {
                scene.stir();
            }
        } else if lost {
            track.release(scene);
        }
        scene.voices.heard += usize::from(track.has_voice());
        scene.voices.unheard += usize::from(lost);
        std::mem::replace(&mut track.is_virtual, lost) != lost
    }
}
