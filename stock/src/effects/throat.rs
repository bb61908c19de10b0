//! An animal's voice: vocal folds, breath, and a tract that changes shape. Loader threads.

use fastrand::Rng;
use fundsp::prelude32::bandpass;

use super::air::wander;
use crate::synth::{Dice, RATE, Track};

/// The first four formants of a tract as long as a man's.
pub type Vowel = [f32; 4];

pub const OO: Vowel = [310.0, 800.0, 2_250.0, 3_300.0];
pub const OH: Vowel = [500.0, 880.0, 2_450.0, 3_350.0];
pub const UH: Vowel = [600.0, 1_200.0, 2_400.0, 3_400.0];
pub const AH: Vowel = [780.0, 1_250.0, 2_650.0, 3_600.0];
pub const EH: Vowel = [550.0, 1_800.0, 2_500.0, 3_550.0];
pub const EE: Vowel = [290.0, 2_250.0, 3_000.0, 3_700.0];

pub struct Throat {
    /// The tract's length, as a multiple of a man's.
    pub length: f32,
    /// From 0 to 1: how unlike each other the folds' cycles are. Alternate ones differ most, which adds a sub-octave.
    pub roughness: f32,
    pub breath: f32,
    /// The mouth, nearly shut and wide open.
    pub vowels: [Vowel; 2],
}

impl Throat {
    /// A call at a pitch of `hz`. The mouth opens, and the call grows louder, with an `effort` from 0 to 1.
    pub fn call(
        &self,
        seconds: f32,
        dice: &mut Rng,
        hz: impl Fn(f32) -> f32,
        effort: impl Fn(f32) -> f32 + Copy,
    ) -> Track {
        let source = self.folds(seconds, dice, hz).shape(effort);
        let (mut call, [shut, open], tongue) = (Track::default(), self.vowels, wander(4.0, dice));
        for (formant, (q, gain)) in
            [(4.0, 1.0), (7.0, -0.8), (10.0, 0.5), (12.0, -0.3)].into_iter().enumerate()
        {
            let hz =
                |time| shut[formant] + (open[formant] - shut[formant]) * (effort(time) + 0.2 * tongue(time));
            call.add(
                0.0,
                gain / q,
                &source.clone().padded(0.02).sweep(bandpass(), q, |time| hz(time) / self.length),
            );
        }
        call.normalised()
    }

    /// The rate of change of the flow between the folds, which open slowly and snap shut.
    fn folds(&self, seconds: f32, dice: &mut Rng, hz: impl Fn(f32) -> f32) -> Track {
        const OPEN: f32 = 0.6;
        let tremor = wander(11.0, dice);
        let mut folds = Track::from_fn(seconds, |_| 1.0 / RATE)
            .shape(|time| hz(time) * (1.0 + (0.006 + 0.07 * self.roughness) * tremor(time)));
        let (mut phase, mut haste, mut strength, mut odd) = (0.0, 1.0, 1.0, false);
        for sample in &mut folds.0 {
            phase += *sample * haste;
            if phase >= 1.0 {
                (phase, odd) = (phase - 1.0, !odd);
                haste = dice.about(1.0, 0.14 * self.roughness);
                strength = dice.about(1.0 - 0.6 * self.roughness * f32::from(odd), 0.5 * self.roughness);
            }
            let opened = phase / OPEN;
            let (slope, gap) = if opened < 1.0 {
                (opened * (2.0 - 3.0 * opened), opened)
            } else {
                (-(1.0 - 12.0 * (opened - 1.0)).max(0.0).powi(2), 0.25)
            };
            *sample = strength * (slope + self.breath * gap * dice.between(-1.0, 1.0));
        }
        folds
    }
}
