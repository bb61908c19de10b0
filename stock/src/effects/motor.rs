//! Piston engines and tyres. Loader threads.

use std::f32::consts::TAU;

use fastrand::Rng;
use fundsp::prelude32::{bandpass_hz, highpass_hz, lowpass_hz};

use super::air::wander;
use super::bodies::Body;
use crate::synth::{Dice, RATE, Track, frames, strike};

const BLOCK: Body = Body { lowest: 650.0, highest: 6_500.0, modes: 16, decay: 0.03 };

/// A four-stroke engine.
#[derive(Clone, Copy)]
pub struct Motor {
    /// The strength of each cylinder's pulse at the pipe, in firing order. Their differences make the burble.
    pub cylinders: &'static [f32],
    /// The exhaust's length in metres.
    pub pipe: f32,
    /// The silencer's cutoff.
    pub muffle: f32,
    /// How loud the valves and the knock of combustion are.
    pub clatter: f32,
}

pub const FOUR: Motor =
    Motor { cylinders: &[1.0, 0.75, 0.92, 0.66], pipe: 2.3, muffle: 1_500.0, clatter: 0.3 };
pub const DIESEL: Motor =
    Motor { cylinders: &[1.0, 0.8, 0.95, 0.7, 0.9, 0.82], pipe: 3.4, muffle: 600.0, clatter: 0.6 };
pub const V8: Motor =
    Motor { cylinders: &[1.0, 0.45, 0.9, 1.0, 0.5, 0.95, 0.4, 0.55], pipe: 2.9, muffle: 850.0, clatter: 0.1 };

impl Motor {
    /// Fires for `seconds` and rings a little longer. `rpm` and `load` are functions of time.
    pub fn run(
        self,
        seconds: f32,
        dice: &mut Rng,
        rpm: impl Fn(f32) -> f32,
        load: impl Fn(f32) -> f32,
    ) -> Track {
        let (mut exhaust, mut knocks, mut time) = (Track::default(), Track::default(), 0.0);
        for cylinder in self.cylinders.iter().cycle() {
            let gap = 120.0 / (rpm(time) * self.cylinders.len() as f32);
            if time + gap / 2.0 > seconds {
                break;
            }
            // The valve opens over a fixed angle of the crank, and the gas that leaves is turbulent.
            let open = (24.0 / rpm(time)).min(0.04);
            let pulse = Track::from_fn(open, |_| dice.about(1.0, 0.8)).shape(strike(0.06 * open, open));
            let strength = dice.about(cylinder * load(time), 0.15);
            exhaust.add(time + gap * dice.between(0.0, 0.03), strength, &pulse);
            knocks.add(time, strength, &Track::noise(0.005, dice).shape(strike(0.0004, 0.008)));
            time += gap;
        }
        let exhaust = pipe(pipe(exhaust.padded(0.25), self.pipe, -0.55), 0.23 * self.pipe, 0.4);
        let exhaust = exhaust.through(highpass_hz(110.0, 0.6)).through(lowpass_hz(self.muffle, 0.6));
        exhaust.normalised().with(0.0, self.clatter, &BLOCK.forced(knocks, dice))
    }
}

/// Through a pipe of hot gas, whose end sends back a `reflection` that is a little duller each time.
fn pipe(mut sound: Track, metres: f32, reflection: f32) -> Track {
    const SPEED_OF_SOUND: f32 = 480.0;
    let (trip, mut back) = (frames(2.0 * metres / SPEED_OF_SOUND), 0.0);
    for frame in trip..sound.0.len() {
        back += 0.3 * (sound.0[frame - trip] - back);
        sound.0[frame] += reflection * back;
    }
    sound
}

/// A sliding tyre. Patches of tread stick, stretch and slip back about `hz` times a second, each at its own
/// unsteady rate, over the hiss of rubber being torn.
pub fn squeal(seconds: f32, dice: &mut Rng, hz: impl Fn(f32) -> f32) -> Track {
    let mut squeal = Track::default();
    for (ratio, gain) in [(1.0, 1.0), (1.07, 0.5), (0.81, 0.3)] {
        let (road, grip, mut phase) = (wander(7.0, dice), wander(19.0, dice), 0.0);
        let mut patch =
            Track::from_fn(seconds, |_| ratio / RATE).shape(|time| hz(time) * (1.0 + 0.04 * road(time)));
        let mut hold = 1.0;
        for sample in &mut patch.0 {
            phase += *sample * hold;
            if phase >= 1.0 {
                (phase, hold) = (phase - 1.0, dice.about(1.0, 0.09));
            }
            // At rest while it sticks, and one swing as it slips.
            let slip = (phase / 0.45f32).min(1.0);
            *sample = (TAU * slip * (1.0 - slip)).powi(2);
        }
        squeal.add(0.0, gain, &patch.shape(|time| 1.0 + 0.5 * grip(time)));
    }
    let tearing = Track::noise(seconds, dice).through(bandpass_hz(2_400.0, 0.9));
    squeal.through(highpass_hz(1_300.0, 0.8)).with(0.0, 1.2, &tearing).normalised()
}
