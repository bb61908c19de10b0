//! What the listeners hear of a sound at some place: direction, level, pitch and dullness. Control thread.

use belfry_assets::bank::Cone;
use glam::Vec3A;

use super::space::{Ears, Pose};
use crate::Attenuation;

/// In metres a second.
const SPEED_OF_SOUND: f32 = 343.0;
/// Speeds along the line between the two count up to this, so that the pitch stays within a factor of 3.
const FASTEST: f32 = SPEED_OF_SOUND / 2.0;
/// Air at 20 °C and 50% humidity takes about 1.55e-9 dB a metre times the square of the frequency. So this,
/// over the root of the distance, is where 3 dB are gone.
const AIR_CUTOFF: f32 = 44_000.0;

/// In metres. Nearer than this, a sound has less and less of a direction.
pub(super) const HEAD_RADIUS: f32 = 0.25;

/// A sound, as far as space goes.
pub(super) struct Radiator<'a> {
    pub pose: &'a Pose,
    pub attenuation: &'a Attenuation,
    pub doppler: f32,
    pub air: f32,
    pub size: f32,
    /// With the way that it faces.
    pub cone: Option<(Cone, Vec3A)>,
    /// Nearer than this, a sound slides to the middle instead of flipping between the ears.
    pub head: f32,
}

#[derive(Clone, Copy)]
pub(super) struct Heard {
    /// From the listener. The wider the sound, the shorter: at 0 it is all around.
    pub direction: Vec3A,
    pub gain: f32,
    pub pitch: f32,
    /// In Hz.
    pub cutoff: f32,
}

impl Radiator<'_> {
    /// The listener that hears it best has it. Between two, it crosses over smoothly.
    #[inline]
    pub fn heard_by(&self, listeners: &[Ears]) -> Heard {
        let first = self.heard(&listeners[0]);
        if listeners.len() == 1 {
            return first;
        }
        let all = || listeners.iter().map(|ears| self.heard(ears));
        let gain = all().map(|heard| heard.gain).fold(0.0, f32::max);
        if gain == 0.0 {
            return first;
        }
        let (mut total, mut direction, mut pitch, mut dullness) = (0.0, Vec3A::ZERO, 0.0, 0.0);
        for heard in all() {
            let weight = (heard.gain / gain).powi(8);
            (total, direction) = (total + weight, direction + heard.direction * weight);
            (pitch, dullness) = (pitch + heard.pitch * weight, dullness + weight / heard.cutoff);
        }
        Heard { direction: direction / total, gain, pitch: pitch / total, cutoff: total / dullness }
    }

    #[inline(always)]
    fn heard(&self, ears: &Ears) -> Heard {
        let offset = self.pose.position - ears.pose.position;
        let distance = offset.length();
        let towards = offset / distance.max(self.head);
        let mut heard = Heard {
            direction: ears.to_head * towards,
            gain: self.attenuation.gain(distance),
            pitch: self.doppler(ears),
            cutoff: f32::INFINITY,
        };
        if self.size > 0.0 {
            // The mean of the directions to all of a sphere.
            let across = self.size / distance;
            heard.direction *=
                if across < 1.0 { (1.0 - across * across).sqrt().midpoint(1.0) } else { 0.5 / across };
        }
        if self.air > 0.0 {
            heard.cutoff = AIR_CUTOFF / (distance * self.air).sqrt();
        }
        if let Some((cone, facing)) = self.cone {
            let angle = 2.0 * (-facing.dot(offset.normalize_or_zero())).clamp(-1.0, 1.0).acos().to_degrees();
            let outside = ((angle - cone.inner) / (cone.outer - cone.inner).max(1e-3)).clamp(0.0, 1.0)
                * (distance / HEAD_RADIUS).min(1.0);
            heard.gain *= 1.0 + (cone.gain - 1.0) * outside;
            if let Some(cutoff) = cone.cutoff.filter(|_| outside > 0.0) {
                heard.cutoff = heard.cutoff.min(cutoff * (24_000.0 / cutoff).powf(1.0 - outside));
            }
        }
        heard
    }

    #[inline]
    fn doppler(&self, ears: &Ears) -> f32 {
        if self.pose.velocity == ears.pose.velocity {
            return 1.0;
        }
        let offset = self.pose.steady - ears.pose.steady;
        let towards = offset * (self.doppler / offset.length().max(HEAD_RADIUS).max(self.size));
        let [listener, source] = [ears.pose.velocity, self.pose.velocity]
            .map(|velocity| velocity.dot(towards).clamp(-FASTEST, FASTEST));
        (SPEED_OF_SOUND + listener) / (SPEED_OF_SOUND + source)
    }
}
