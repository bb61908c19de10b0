//! Where an instance is, and what that does to its sound. Control thread.

use std::sync::LazyLock;
use std::time::Duration;

use belfry_assets::bank::{Acoustics, Amount, Cone};
use glam::{Vec3, Vec3A};
use ustr::Ustr;

use super::Scene;
use super::controls::octaves;
use super::dial::{Followed, approach};
use super::hearing::Radiator;
use super::panner::Aim;
use super::signals::Outlook;
use super::space::Pose;
use super::tree::Flow;
use crate::{Attenuation, Db, EmitterId, Gain};

/// The signal that says how much is in a sound's way, from 0 to 1.
pub(crate) static OCCLUSION: LazyLock<Ustr> = LazyLock::new(|| "occlusion".into());
/// What full occlusion leaves of the level, and of the octaves below 24 kHz.
const OCCLUDED: (Db, f32) = (Db(-15.0), 5.0);
const OCCLUSION_SMOOTH: Duration = Duration::from_millis(60);
/// A Doppler shift is sent again when it has changed by this much: a third of a cent.
const PITCH_GRAIN: f32 = 2e-4;

/// What few sounds have.
struct Finer {
    /// The factors on Doppler and air, and the size.
    amounts: [Followed; 3],
    values: [f32; 3],
    cone: Option<Cone>,
}

const USUAL: [f32; 3] = [1.0, 0.0, 0.0];

pub(super) struct Placing {
    /// Where it is, if it has been anywhere.
    pose: Option<Pose>,
    facing: Vec3A,
    pub attenuation: Attenuation,
    finer: Option<Box<Finer>>,
    occlusion: Option<f32>,
    /// Its pitch and cutoff before occlusion.
    clear: Flow,
    /// What space does to all of its clips, apart from the aim.
    pub flow: Flow,
}

impl Placing {
    pub fn new(position: Option<Vec3>, attenuation: Attenuation) -> Self {
        let pose =
            position.map(Vec3A::from).map(|position| Pose { position, steady: position, ..Pose::default() });
        Self {
            pose,
            facing: Vec3A::NEG_Z,
            attenuation,
            finer: None,
            occlusion: None,
            clear: Flow::NEUTRAL,
            flow: Flow::NEUTRAL,
        }
    }

    pub fn set_acoustics(&mut self, acoustics: &Acoustics) {
        let given = [&acoustics.doppler, &acoustics.air, &acoustics.size];
        let amounts =
            [0, 1, 2].map(|index| given[index].clone().unwrap_or(Amount::Fixed(USUAL[index])).into());
        let says_anything = given.iter().any(|amount| amount.is_some()) || acoustics.cone.is_some();
        self.finer =
            says_anything.then(|| Box::new(Finer { amounts, values: [f32::NAN; 3], cone: acoustics.cone }));
    }

    pub fn position(&self) -> Option<Vec3> {
        self.pose.map(|pose| pose.position.into())
    }

    /// Follows its emitter. Returns the length of the glide if that has moved, or `Err` if it has gone.
    /// A pose that `is_stale` may have missed a move in an earlier tick.
    #[inline]
    pub fn follow(
        &mut self,
        emitter: Option<EmitterId>,
        is_stale: bool,
        scene: &Scene,
    ) -> Result<Option<u64>, ()> {
        let Some(id) = emitter.filter(|&id| id != EmitterId::LISTENER) else { return Ok(None) };
        let Some(emitter) = scene.space.get(id) else {
            self.pose.iter_mut().for_each(|pose| pose.velocity = Vec3A::ZERO);
            return Err(());
        };
        if self.pose.is_some() && !is_stale && !emitter.has_changed(&scene.space) {
            return Ok(None);
        }
        if self.finer.is_some() {
            self.facing = emitter.rotation() * Vec3A::NEG_Z;
        }
        Ok(self.pose.insert(emitter.pose(&scene.space)).glide)
    }

    pub fn is_heard_in_place(&self) -> bool {
        self.pose.is_some() && !self.attenuation.is_flat()
    }

    /// A new aim and the length of the glide to it, if it has moved over `glide` or anything else has changed.
    #[inline]
    pub fn listen(
        &mut self,
        mut glide: Option<u64>,
        outlook: &Outlook,
        scene: &mut Scene,
    ) -> Option<(Aim, u64)> {
        let seconds = || scene.timing.seconds(scene.elapsed);
        let mut steered = false;
        if let Some(finer) = &mut self.finer {
            let read = |signal| outlook.read(signal, &scene.world());
            let values = [0, 1, 2].map(|index| {
                finer.amounts[index].advance(USUAL[index], seconds(), read, |value| value.clamp(0.0, 1e6))
            });
            glide = glide
                .max((std::mem::replace(&mut finer.values, values) != values).then_some(scene.timing.period));
            steered = finer.amounts.iter().any(Followed::is_steered);
        }
        if scene.anything_occluded {
            let target = outlook.number(*OCCLUSION, &scene.world()).unwrap_or(0.0).clamp(0.0, 1.0);
            self.occlusion = Some(
                self.occlusion.map_or(target, |value| approach(value, target, seconds(), OCCLUSION_SMOOTH)),
            );
            steered = true;
        } else {
            self.occlusion = Some(0.0);
        }
        if steered {
            scene.watch();
        }

        let aim = glide.max(scene.space.listener_glide).and_then(|glide| Some((self.aim(scene)?, glide)));
        let Flow { mut gain, pitch, mut cutoff } = self.clear;
        if let Some(occlusion) = self.occlusion.filter(|&occlusion| occlusion > 0.0) {
            gain = Gain::from(Db(OCCLUDED.0.0 * occlusion)).0;
            cutoff = cutoff.min(octaves(24_000.0 * (-OCCLUDED.1 * occlusion).exp2(), scene.timing));
        }
        self.flow = Flow { gain, pitch, cutoff };
        aim
    }

    #[inline]
    fn aim(&mut self, scene: &Scene) -> Option<Aim> {
        let pose = self.pose.as_ref()?;
        let ([doppler, air, size], cone) =
            self.finer.as_ref().map_or((USUAL, None), |finer| (finer.values, finer.cone));
        let (attenuation, cone) = (&self.attenuation, cone.map(|cone| (cone, self.facing)));
        let heard = Radiator { pose, attenuation, doppler, air, size, cone, head: scene.head }
            .heard_by(&scene.space.listeners);
        if (heard.pitch - self.clear.pitch).abs() > PITCH_GRAIN || heard.pitch == 1.0 {
            self.clear.pitch = heard.pitch;
        }
        self.clear.cutoff =
            if heard.cutoff.is_finite() { octaves(heard.cutoff, scene.timing) } else { Flow::NEUTRAL.cutoff };
        Some(Aim::Point { direction: heard.direction.into(), gain: heard.gain })
    }
}
