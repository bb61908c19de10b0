//! From where a sound is to how loud each speaker is, at constant power. Control thread.

use std::f32::consts::FRAC_1_SQRT_2;

use belfry_render::{Gains, Layout, MAX_CHANNELS, SpeakerGains, harmonics, speakers};
use glam::Vec3;

use crate::loading::Audio;

/// Where a sound is heard.
#[derive(Clone, Copy)]
pub(super) enum Aim {
    /// Between the front speakers, from -1 to 1.
    Pan(f32),
    /// From a point. `direction` is relative to the listener, and the shorter the wider the sound is.
    Point { direction: Vec3, gain: f32 },
}

impl Aim {
    pub fn gain(self) -> f32 {
        match self {
            Self::Pan(_) => 1.0,
            Self::Point { gain, .. } => gain,
        }
    }

    /// Whether its gains are those of a sound field, and not of speakers.
    pub fn is_in_field(self, layout: Layout) -> bool {
        layout == Layout::Headphones && matches!(self, Self::Point { .. })
    }

    /// Gives each of the clip's channels its gains, in order.
    #[inline]
    pub fn spread(self, audio: &Audio, layout: Layout, mut each: impl FnMut(Gains)) {
        if audio.channels == 1 {
            return each(self.mono(layout));
        }
        for speaker in speakers(audio.channel_mask) {
            each(match self {
                Self::Pan(_) if layout == Layout::Mono => widen(layout.fold(speaker)),
                Self::Pan(pan) => widen(balance(layout.fold(speaker), pan)),
                Self::Point { gain, .. } if layout == Layout::Mono => {
                    widen(layout.fold(speaker).map(|share| share * gain))
                }
                // From afar it is a point, at which what both sides share is as loud as unplaced. As it
                // widens, each channel goes back to its own side.
                Self::Point { direction, gain } => {
                    let ([left, right, ..], width) =
                        (Layout::Stereo.fold(speaker), (1.0 - direction.length()).max(0.0));
                    let side = Vec3::X * (right - left) / (right + left).max(f32::MIN_POSITIVE);
                    let [narrow, wide] = [(left + right) * FRAC_1_SQRT_2, left.hypot(right)];
                    Self::Point {
                        direction: direction + side * width,
                        gain: gain * (narrow + (wide - narrow) * width),
                    }
                    .mono(layout)
                }
            });
        }
    }

    #[inline(always)]
    fn mono(self, layout: Layout) -> Gains {
        let gains = match (layout, self) {
            (Layout::Mono, _) => widen([1.0]),
            (_, Self::Pan(pan)) | (Layout::Stereo, Self::Point { direction: Vec3 { x: pan, .. }, .. }) => {
                let (left, right) = (quarter_sine((1.0 - pan) / 2.0), quarter_sine((1.0 + pan) / 2.0));
                return widen([left * self.gain(), right * self.gain()]);
            }
            (Layout::Quad, Self::Point { direction, .. }) => widen(around(QUAD, direction)),
            (Layout::Surround51, Self::Point { direction, .. }) => widen(around(SURROUND_51, direction)),
            (Layout::Surround71, Self::Point { direction, .. }) => widen(around(SURROUND_71, direction)),
            (Layout::Headphones, Self::Point { direction, .. }) => field(direction),
        };
        gains.map(|gain| gain * self.gain())
    }
}

/// The sine of a `share` of a right angle, by its series: as exact as `sin`, but with no call and no branch.
#[inline(always)]
fn quarter_sine(share: f32) -> f32 {
    let angle = f64::from(share) * std::f64::consts::FRAC_PI_2;
    let square = angle * angle;
    let pair = |first: f64, second: f64| 1.0 / first - square * (1.0 / second);
    let pairs = [pair(1.0, 6.0), pair(120.0, 5_040.0), pair(362_880.0, 39_916_800.0), 1.0 / 6_227_020_800.0];
    let fourth = square * square;
    (angle * (pairs[0] + fourth * pairs[1] + fourth * fourth * (pairs[2] + fourth * pairs[3]))) as f32
}

#[inline]
fn widen<const SPEAKERS: usize>(speakers: [f32; SPEAKERS]) -> Gains {
    std::array::from_fn(|index| speakers.get(index).copied().unwrap_or(0.0))
}

/// A wider sound loses the higher orders first, and the rest make up the power.
fn field(direction: Vec3) -> Gains {
    let (unit, focus) = (direction.normalize_or(Vec3::NEG_Z), direction.length().min(1.0));
    let mut gains = harmonics([-unit.z, -unit.x, unit.y]);
    if focus < 1.0 - 1e-4 {
        let orders = [1.0, focus, focus.powi(2), focus.powi(3)];
        let power: f32 = orders.iter().zip(ORDER_POWERS).map(|(weight, power)| weight * weight * power).sum();
        for (index, gain) in gains.iter_mut().enumerate() {
            *gain *= orders[index.isqrt()] / power.sqrt();
        }
    }
    gains
}

/// About how the power at the ears divides among the orders, for the lower octaves, where most of it is.
const ORDER_POWERS: [f32; 4] = [0.6, 0.28, 0.08, 0.04];

/// Moves one front speaker's sound into the other, so that nothing is lost at either end.
fn balance(mut gains: SpeakerGains, pan: f32) -> SpeakerGains {
    let (from, to) = if pan > 0.0 { (0, 1) } else { (1, 0) };
    gains[to] += gains[from] * quarter_sine(pan.abs());
    gains[from] *= quarter_sine(1.0 - pan.abs());
    gains
}

/// Channels and their bearings in degrees, clockwise from straight ahead.
type Ring = &'static [(usize, f32)];
const QUAD: Ring = &[(1, 45.0), (3, 135.0), (2, 225.0), (0, 315.0)];
const SURROUND_51: Ring = &[(2, 0.0), (1, 30.0), (5, 110.0), (4, 250.0), (0, 330.0)];
const SURROUND_71: Ring = &[(2, 0.0), (1, 30.0), (7, 90.0), (5, 150.0), (4, 210.0), (6, 270.0), (0, 330.0)];

/// Pans between the two nearest speakers. Towards overhead, the sound spreads evenly over all.
fn around(ring: Ring, direction: Vec3) -> SpeakerGains {
    let bearing = direction.x.atan2(-direction.z).to_degrees().rem_euclid(360.0);
    let next = ring.partition_point(|&(_, speaker)| speaker <= bearing);
    let (before, after) = (ring[(next + ring.len() - 1) % ring.len()], ring[next % ring.len()]);
    let across = (bearing - before.1).rem_euclid(360.0) / (after.1 - before.1).rem_euclid(360.0);

    let level = (direction.x.powi(2) + direction.z.powi(2)).min(1.0);
    let mut powers = [0.0; MAX_CHANNELS];
    ring.iter().for_each(|&(channel, _)| powers[channel] = (1.0 - level) / ring.len() as f32);
    powers[before.0] += level * quarter_sine(1.0 - across).powi(2);
    powers[after.0] += level * quarter_sine(across).powi(2);
    powers.map(f32::sqrt)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_quarter_sine_is_a_sine_and_exact_at_its_ends() {
        for share in (0..=1_024).map(|step| step as f32 / 1_024.0) {
            let sine = (f64::from(share) * std::f64::consts::FRAC_PI_2).sin();
            assert!((f64::from(quarter_sine(share)) - sine).abs() < 4e-8, "at {share}");
        }
        assert_eq!([0.0, 0.5, 1.0].map(quarter_sine), [0.0, FRAC_1_SQRT_2, 1.0]);
    }
}
