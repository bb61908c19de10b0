//! Laying sounds round a loop, and about the listener. Loader threads.

use std::f32::consts::{FRAC_PI_4, PI};

use belfry_effects::{Limiter, Reverb};
use fastrand::Rng;
use fundsp::prelude32::highpass_hz;

use crate::Audio;
use crate::synth::{Dice, Stereo, Track, curve, frames, loudness, master};

/// Seconds for which the end of a steady layer crosses its start.
const OVERLAP: f32 = 0.5;

/// Seconds of its own end that a loop is led in by, so that what processes it starts as it will finish.
const RUN_UP: f32 = 1.0;

/// Sounds, each with its mean power in decibels against the others.
pub type Layers = Vec<(f32, Stereo)>;

/// The length of a loop.
#[derive(Clone, Copy)]
pub struct Lap(pub f32);

impl Lap {
    /// Noise for a whole lap. Its ends cross at equal power, so whatever filters it has no seam.
    pub fn air(self, dice: &mut Rng) -> Track {
        self.crossed(Track::noise(self.0 + OVERLAP, dice))
    }

    /// As [`air`](Self::air), for a [`shower`](crate::synth::shower).
    pub fn shower(self, dice: &mut Rng, rate: impl Fn(f32) -> f32) -> Track {
        self.crossed(crate::synth::shower(self.0 + OVERLAP, dice, rate))
    }

    fn crossed(self, track: Track) -> Track {
        let power = curve([(0.0, 0.0), (OVERLAP, 1.0), (self.0, 1.0), (self.0 + OVERLAP, 0.0)]);
        track.shape(|time| power(time).sqrt())
    }

    /// Wanders between 0 and 1, turning about every `pace` seconds, and is back where it began after a lap.
    pub fn drift(self, pace: f32, dice: &mut Rng) -> impl Fn(f32) -> f32 + use<> {
        let turns: Vec<f32> = (0..(self.0 / pace) as usize).map(|_| dice.f32()).collect();
        move |time| {
            let place = time / self.0 * turns.len() as f32;
            let (index, part) = (place as usize, place - (place as usize) as f32);
            let [from, to] = [index, index + 1].map(|index| turns[index % turns.len()]);
            from + (to - from) * part * part * (3.0 - 2.0 * part)
        }
    }

    /// `count` events, each made afresh, at a chance time in its own share of the lap.
    pub fn scatter(self, count: usize, dice: &mut Rng, mut event: impl FnMut(&mut Rng) -> Stereo) -> Stereo {
        let (mut all, first) = (Stereo::default(), dice.between(0.0, self.0));
        for index in 0..count {
            let at = (first + (index as f32 + dice.f32()) * self.0 / count as f32) % self.0;
            all.0.iter_mut().zip(&event(dice).0).for_each(|(all, side)| all.add(at, 1.0, side));
        }
        all
    }

    /// The layers as one. What rings past the end of the lap is still there.
    pub fn mix(self, layers: Layers) -> Stereo {
        let mut mix = Stereo::default();
        for (db, Stereo(sides)) in layers {
            let energy: f64 = sides.iter().flat_map(|side| &side.0).map(|&x| f64::from(x * x)).sum();
            let gain = 10f32.powf(db / 20.0) * 0.1 * (frames(self.0) as f32 / energy as f32).sqrt();
            mix.0.iter_mut().zip(&sides).for_each(|(mix, side)| mix.add(0.0, gain, side));
        }
        mix
    }

    /// The layers as a loop at `lufs`, with the few peaks that chance piles up held down.
    pub fn finish(self, layers: Layers, lufs: f32) -> Audio {
        let (length, run_up) = (frames(self.0), frames(RUN_UP));
        let Stereo(sides) = self.mix(layers).wrapped(length);
        let gain = 10f32.powf((lufs - loudness(&sides)) / 20.0);
        let led_in = sides.map(|Track(side)| {
            let side = Track([&side[length - run_up..], &side].concat());
            side.through(highpass_hz(32.0, 0.7)).map(|sample| gain * sample)
        });
        let Stereo(limited) = Stereo(led_in).through(Limiter::default(), &[("ceiling_db", -2.0)], 0.0);
        master(&limited.map(|mut side| Track(side.0.split_off(run_up))), lufs)
    }
}

/// From all round: each side is made apart, and then hears a little of the other.
pub fn around(dice: &mut Rng, mut side: impl FnMut(&mut Rng) -> Track) -> Stereo {
    let mut both = Stereo::default();
    [-0.8, 0.8].into_iter().for_each(|pan| both.add(0.0, 1.0, pan, &side(dice)));
    both
}

/// From one place, with a peak of `gain`.
pub fn from(pan: f32, gain: f32, track: Track) -> Stereo {
    let mut placed = Stereo::default();
    placed.add(0.0, gain, pan, &track.normalised());
    placed
}

/// From a chance direction and distance.
pub fn somewhere(track: Track, dice: &mut Rng) -> Stereo {
    from(dice.between(-0.8, 0.8), dice.among_octaves(0.45, 1.0), track)
}

/// From a place that moves: `pan` is a function of time.
pub fn moving(track: Track, pan: impl Fn(f32) -> f32) -> Stereo {
    Stereo([-1.0, 1.0].map(|side| track.clone().shape(|time| ((1.0 + side * pan(time)) * FRAC_PI_4).sin())))
}

/// In one of the reverb's rooms.
pub fn within(room: &str, wet: f32, sound: Stereo) -> Stereo {
    sound.through(Reverb::preset(room).expect("recipes name real rooms"), &[("wet", wet)], 6.0)
}

/// An envelope that rises from nothing and returns to it.
pub fn swell(seconds: f32) -> impl Fn(f32) -> f32 + Copy {
    move |time| (PI * time / seconds).sin().max(0.0)
}
