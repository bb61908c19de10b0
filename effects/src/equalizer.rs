//! A parametric equalizer. Audio thread.

use std::f32::consts::FRAC_1_SQRT_2;

use belfry_render::{Block, Effect, Format, Parameter, Simd, Sweep};

use crate::decibels;
use crate::filter::{HIGHEST, LOWEST};
use crate::section::{Section, Tuning, warp};
use crate::sweep::Along;

#[derive(Clone, Copy)]
enum Shape {
    LowShelf,
    Peak,
    HighShelf,
}

/// Each band's shape, first frequency and parameters.
const BANDS: [(Shape, f32, &[&str]); 5] = [
    (Shape::LowShelf, 120.0, &["low_frequency", "low_gain_db"]),
    (Shape::Peak, 400.0, &["peak1_frequency", "peak1_gain_db", "peak1_q"]),
    (Shape::Peak, 1_200.0, &["peak2_frequency", "peak2_gain_db", "peak2_q"]),
    (Shape::Peak, 3_500.0, &["peak3_frequency", "peak3_gain_db", "peak3_q"]),
    (Shape::HighShelf, 8_000.0, &["high_frequency", "high_gain_db"]),
];

/// The steepest that a shelf can be without overshooting.
const SHELF_Q: Sweep = Sweep { from: FRAC_1_SQRT_2, to: FRAC_1_SQRT_2 };

/// A low shelf, three peaks and a high shelf. A band at 0 dB is left out.
#[derive(Default)]
pub struct Equalizer {
    sample_rate: f32,
    simd: Simd,
    sections: [Section; BANDS.len()],
}

impl Shape {
    fn tune(self, warped: f32, gain_db: f32, q: f32) -> Tuning {
        let root = decibels::to_gain(gain_db / 2.0);
        let gain = root * root;
        let (warped, damping) = match self {
            Self::LowShelf => (warped / root.sqrt(), q.recip()),
            Self::Peak => (warped, (q * root).recip()),
            Self::HighShelf => (warped * root.sqrt(), q.recip()),
        };
        let mix = match self {
            Self::LowShelf => [1.0, damping * (root - 1.0), gain - 1.0],
            Self::Peak => [1.0, damping * (gain - 1.0), 0.0],
            Self::HighShelf => [gain, damping * (root - gain), 1.0 - gain],
        };
        Tuning { warped, damping, mix }
    }
}

impl Effect for Equalizer {
    fn parameters(&self) -> Vec<Parameter> {
        let mut parameters = Vec::new();
        for (_, frequency, names) in BANDS {
            parameters.push(Parameter::logarithmic(names[0], frequency, LOWEST..=HIGHEST));
            parameters.push(Parameter::linear(names[1], 0.0, -24.0..=24.0));
            parameters.extend(names.get(2).map(|name| Parameter::logarithmic(name, 1.0, 0.1..=20.0)));
        }
        parameters
    }

    fn prepare(&mut self, format: &Format) {
        (self.sample_rate, self.simd) = (format.sample_rate as f32, format.simd);
    }

    fn process(&mut self, Block { frames, channels, mut parameters, .. }: Block) {
        for ((shape, _, names), section) in BANDS.into_iter().zip(&mut self.sections) {
            let Some(&[frequency, gain_db, ref q @ ..]) = parameters.split_off(..names.len()) else { return };
            let q = *q.first().unwrap_or(&SHELF_Q);
            let tune = |progress| {
                let warped = warp(frequency.logarithmic(progress), self.sample_rate);
                shape.tune(warped, gain_db.linear(progress), q.logarithmic(progress))
            };
            if gain_db == Sweep::default() {
                section.reset();
            } else if frequency.is_steady() && gain_db.is_steady() && q.is_steady() {
                section.hold(self.simd, channels, frames, [frequency.to, gain_db.to, q.to], || tune(0.0));
            } else {
                section.glide(self.simd, channels, frames, tune);
            }
        }
    }

    fn reset(&mut self) {
        self.sections.iter_mut().for_each(Section::reset);
    }
}
