//! Least-squares design of the filters that run before the interpolator. Once, at set-up.
//!
//! Frequencies are fractions of a sample rate.

use std::f64::consts::TAU;
use std::sync::LazyLock;

use super::fir::{Fir, MAX_RADIUS, RADII};
use super::interpolate::STEEP;
use crate::ONE;

/// The highest source frequency that the interpolator keeps clean.
const CLEAN_EDGE: f64 = 0.35;
/// The output stays flat up to here: 19 kHz at 48 kHz.
const PASS_EDGE: f64 = 0.4;
/// Output from here up would alias to below 20 kHz at 48 kHz.
const STOP_EDGE: f64 = 0.583;
/// Steps up to this cannot reach [`STOP_EDGE`].
const ALIAS_FREE_STEP: i64 = ONE + ONE / 8;
/// Faster steps, up to 2, share one filter for each band of this width.
const BAND: i64 = ONE / 16;

/// Every filter that the resampler can need.
pub struct Filters {
    by_band: Vec<Fir>,
    /// Comes before the last halving of the rate.
    pub last_halving: Fir,
    /// Comes before earlier ones, where later filters clean up most of what aliases.
    pub early_halving: Fir,
}

pub static FILTERS: LazyLock<Filters> = LazyLock::new(|| {
    let mut by_band = vec![fit(RADII[0], CLEAN_EDGE, f64::INFINITY, interpolator_response)];
    by_band.extend((1..=(2 * ONE - ALIAS_FREE_STEP) / BAND).map(|band| {
        let step = (ALIAS_FREE_STEP + band * BAND) as f64 / ONE as f64;
        let radius = RADII.into_iter().find(|&radius| radius as f64 >= 10.0 * step).unwrap_or(MAX_RADIUS);
        fit(radius, CLEAN_EDGE.min(PASS_EDGE / step), (STOP_EDGE / step).min(0.49), interpolator_response)
    }));
    Filters {
        by_band,
        last_halving: fit(
            MAX_RADIUS,
            CLEAN_EDGE / 2.0,
            STOP_EDGE / 2.0 * ONE as f64 / ALIAS_FREE_STEP as f64,
            |_| 1.0,
        ),
        early_halving: fit(RADII[1], PASS_EDGE / 4.0, 0.5 - STOP_EDGE / 4.0, |_| 1.0),
    }
});

impl Filters {
    /// Undoes the interpolator's droop, and removes what would alias at `step`, which is at most 2.
    #[inline]
    pub fn for_step(&self, step: i64) -> &Fir {
        let band = ((step - ALIAS_FREE_STEP).max(0) + BAND - 1) / BAND;
        &self.by_band[(band as usize).min(self.by_band.len() - 1)]
    }
}

/// The interpolator's gain for a tone: the Fourier transform of its piecewise polynomial kernel.
fn interpolator_response(frequency: f64) -> f64 {
    const POINTS: usize = 32;
    let mut sum = 0.0;
    for offset in (0..POINTS).map(|point| (point as f64 + 0.5) / POINTS as f64 - 0.5) {
        for pair in 0..STEEP[0].len() {
            let weight = STEEP.iter().rev().fold(0.0, |sum, weights| sum * offset + f64::from(weights[pair]));
            sum += 2.0 * weight * (TAU * frequency * (pair as f64 + 0.5 - offset)).cos();
        }
    }
    sum / POINTS as f64
}

/// The filter that, followed by `next`, is closest to 1 up to `pass` and to 0 from `stop` on.
fn fit(radius: usize, pass: f64, stop: f64, next: fn(f64) -> f64) -> Fir {
    const POINTS: usize = 128;
    const STOP_WEIGHT: f64 = 30.0;
    let unknowns = radius + 1;
    // The normal equations, with the right-hand side as the last column.
    let mut equations = vec![vec![0.0; unknowns + 1]; unknowns];
    for frequency in (0..=POINTS).map(|point| 0.5 * point as f64 / POINTS as f64) {
        let (wanted, weight) = if frequency <= pass {
            // Most energy is at the bottom, so be flattest there.
            (1.0, 1.0 + 20.0 / (1.0 + (10.0 * frequency / pass).powi(2)))
        } else if frequency >= stop {
            (0.0, STOP_WEIGHT)
        } else {
            continue;
        };
        let response = next(frequency);
        let terms = (0..unknowns).map(|distance| response * (TAU * frequency * distance as f64).cos());
        let row: Vec<f64> = terms.chain([wanted]).map(|term| term * weight).collect();
        for (equation, factor) in equations.iter_mut().zip(&row) {
            equation.iter_mut().zip(&row).for_each(|(sum, term)| *sum += factor * term);
        }
    }
    let cosines = solve(equations);

    // Every filter has exactly the same gain at 0 Hz, so changing from one to another makes no step.
    let gain = next(0.0) * cosines.iter().sum::<f64>();
    let mut taps = [0.0; MAX_RADIUS + 1];
    for (distance, cosine) in cosines.iter().enumerate() {
        taps[distance] = (cosine / gain / if distance == 0 { 1.0 } else { 2.0 }) as f32;
    }
    Fir { radius, taps }
}

/// Gauss-Jordan elimination. Normal equations are positive definite, so it needs no pivoting.
fn solve(mut equations: Vec<Vec<f64>>) -> Vec<f64> {
    let unknowns = equations.len();
    for index in 0..unknowns {
        let pivot: Vec<f64> = equations[index].iter().map(|term| term / equations[index][index]).collect();
        for equation in &mut equations {
            let factor = equation[index];
            equation.iter_mut().zip(&pivot).for_each(|(term, pivot)| *term -= factor * pivot);
        }
        equations[index] = pivot;
    }
    equations.iter().map(|equation| equation[unknowns]).collect()
}
