//! Air that is cut, burnt, shocked and echoed. Loader threads.
//!
//! Each function's sound has a peak of 1.

use belfry_effects::Reverb;
use fastrand::Rng;
use fundsp::prelude32::{bandpass, highpass_hz, lowpass, lowpass_hz};

use crate::synth::{Dice, Stereo, Track, curve, shower, strike};

/// A function of time that wanders between -1 and 1, and turns `hz` times a second.
pub fn wander(hz: f32, dice: &mut Rng) -> impl Fn(f32) -> f32 + Copy + use<> {
    let seed = dice.u64(..);
    move |time| fundsp::math::spline_noise(seed, time * hz)
}

/// Rises from nothing to 1 at `peak`, and is gone at `end`, with no corners.
pub fn swell(peak: f32, end: f32) -> impl Fn(f32) -> f32 + Copy {
    let ramp = curve([(0.0, 0.0), (peak, 1.0), (end, 0.0)]);
    move |time| fundsp::math::smooth3(ramp(time))
}

/// The wake of something whose `speed` runs from 0 to 1. It sheds vortices at a rate in proportion, up to `hz`,
/// which sing an octave pair over the broad noise of their breaking up, and grow loud much faster than speed does.
pub fn wake(seconds: f32, hz: f32, dice: &mut Rng, speed: impl Fn(f32) -> f32 + Copy) -> Track {
    let eddies = wander(45.0, dice);
    let mut band = |q: f32, ratio: f32| {
        Track::noise(seconds, dice)
            .sweep(bandpass(), q, |time| ratio * hz * (0.3 + 0.7 * speed(time)))
            .normalised()
    };
    let wake = band(9.0, 1.0).with(0.0, 0.35, &band(9.0, 2.0)).with(0.0, 0.6, &band(1.2, 1.3));
    let wake = wake.through(lowpass_hz((5.0 * hz).min(16_000.0), 0.6));
    wake.shape(|time| speed(time).powi(2) * (1.0 + 0.25 * eddies(time))).normalised()
}

/// A shock by Friedlander's equation: a jump in pressure that lasts `push` seconds, and then a longer suction.
pub fn blast(push: f32) -> Track {
    Track::from_fn(10.0 * push, |time| (1.0 - time / push) * (-time / push).exp())
}

/// Billowing gas, whose eddies are weaker the smaller they are, up to a `cutoff` that is a function of time.
pub fn turbulence(seconds: f32, dice: &mut Rng, cutoff: impl Fn(f32) -> f32) -> Track {
    let billows = wander(22.0, dice);
    Track::noise(seconds, dice)
        .through(fundsp::prelude32::lowpole_hz(160.0))
        .sweep(lowpass(), 0.6, |time| cutoff(time) * (1.0 + 0.4 * billows(time)))
        .shape(|time| 1.0 + 0.45 * billows(time))
        .normalised()
}

/// Sparks or splinters above `hz`, `rate` of them a second, each a snap with a short hiss.
pub fn crackle(seconds: f32, hz: f32, dice: &mut Rng, rate: impl Fn(f32) -> f32) -> Track {
    let (mut snaps, mut hiss) = (shower(seconds, dice, rate), 1e-9f32);
    for sample in &mut snaps.0 {
        hiss = (0.98 * hiss).max(sample.abs()).max(1e-9);
        *sample = hiss * dice.between(-1.0, 1.0);
    }
    snaps.through(highpass_hz(hz, 0.7)).through(lowpass_hz((4.0 * hz).min(16_000.0), 0.6)).normalised()
}

/// What open ground gives back from a bang: countless echoes, the later the duller.
pub fn echoes(decay: f32, hz: f32, dice: &mut Rng) -> Track {
    let echoes = Track::noise(decay, dice).sweep(lowpass(), 0.5, |time| hz / (1.0 + 8.0 * time / decay));
    echoes.shape(strike(0.004, decay)).normalised()
}

impl Track {
    /// With a reverberation of its own, which takes `decay` seconds to die.
    pub(super) fn haloed(self, wet: f32, decay: f32) -> Self {
        let hall = Reverb::preset("hall").expect("it is built in");
        let settings = [("wet", wet), ("dry", 1.0), ("decay", decay)];
        let Stereo([left, _]) = Stereo([self.clone(), self]).through(hall, &settings, 0.3 * decay);
        left.normalised()
    }
}
