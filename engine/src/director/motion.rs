//! How fast something moves, from poses that come at a game's uneven frame rate. Control thread.
//!
//! The poses, held from one to the next, go through three equal one-pole low-passes, solved exactly for
//! the time between them. The output's slope is the velocity, so a pose that comes early or late barely
//! disturbs it.

use glam::Vec3A;

use super::Timing;

/// The corner of each low-pass, in radians a second. The velocity lags by three over this: 0.2 s.
const CORNER: f32 = 15.0;
/// One update that goes this many metres is not motion.
const TELEPORT: f32 = 10.0;
/// Nor is one that differs from the one before by this many metres, and by more than that one's length.
const JOLT: f32 = 1.5;

#[derive(Default)]
pub(super) struct Tracker {
    /// How far each stage is from the latest pose.
    lags: [Vec3A; 3],
    /// The latest update.
    step: Vec3A,
}

/// How the stages decay over some time.
#[derive(Clone, Copy, Default)]
pub(super) struct Decay {
    frames: u64,
    seconds: f32,
    factor: f32,
}

impl Decay {
    /// Emitters mostly share one interval, so the previous answer usually serves.
    #[inline]
    pub fn over(&mut self, frames: u64, timing: Timing) -> Self {
        if frames != self.frames || self.factor == 0.0 {
            let seconds = timing.seconds(frames);
            *self = Self { frames, seconds, factor: (-CORNER * seconds).exp() };
        }
        *self
    }
}

impl Tracker {
    /// Takes in a pose that is `step` from the one before. Returns whether that was motion.
    #[inline]
    pub fn update(&mut self, step: Vec3A, decay: Decay) -> bool {
        let before = std::mem::replace(&mut self.step, step);
        let jolt = (step - before).length_squared();
        let is_motion = step.length_squared() < TELEPORT.powi(2)
            && (jolt < JOLT.powi(2).max(before.length_squared()) || step.length_squared() < JOLT.powi(2));
        // Across a teleport it carries on as it was going.
        let step = if is_motion { step } else { self.velocity() * decay.seconds };
        let ([first, second, third], x) = (self.lags, CORNER * decay.seconds);
        self.lags = [first, second + first * x, third + (second + first * (x / 2.0)) * x]
            .map(|lag| lag * decay.factor - step);
        is_motion
    }

    #[inline]
    pub fn velocity(&self) -> Vec3A {
        (self.lags[1] - self.lags[2]) * CORNER
    }

    /// From the latest pose to where it would be if poses came evenly.
    #[inline]
    pub fn correction(&self) -> Vec3A {
        self.lags[2] + self.velocity() * (3.0 / CORNER)
    }
}
