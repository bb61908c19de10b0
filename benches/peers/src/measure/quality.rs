//! Resampling quality, from single sines in 44.1 kHz clips.

use std::f64::consts::TAU;

use super::{decibels, power, print_header, print_row, record};
use crate::peers::Peer;
use crate::probe::minimum;
use crate::scene::{RATE, Scene, Workload};

/// What counts as equal quality: this SINAD, in dB, for every tone up to 15 kHz.
pub const CLEAN: f64 = 70.0;
const PITCH: f32 = 1.03;
const TONES_HZ: [f64; 4] = [1_000.0, 5_000.0, 10_000.0, 15_000.0];
/// Droop and alias levels are relative to this tone through the same engine.
const REFERENCE_HZ: f64 = 100.0;

pub fn run(peers: &[Peer]) -> Result<(), String> {
    let mut columns: Vec<String> = ["SINAD", "droop"]
        .iter()
        .flat_map(|what| TONES_HZ.map(|hz| format!("{what} {}k", hz / 1e3)))
        .collect();
    columns.extend(["alias, 15k at pitch 2".into(), "pitch error, cents".into()]);
    print_header("Resampling at pitch 1.03, dB", &columns);
    for peer in peers {
        let fit = |hz: f64| Fit::near(&play(peer, hz, PITCH), hz * f64::from(PITCH));
        let reference = fit(REFERENCE_HZ).signal;
        let fits = TONES_HZ.map(fit);
        // 30 kHz cannot be represented, so all that comes out is aliasing.
        let alias = power(&play(peer, 15_000.0, 2.0));
        let cents = 1200.0 * (fits[0].hz / (TONES_HZ[0] * f64::from(PITCH))).log2();

        let mut cells = Vec::new();
        cells.extend(fits.iter().map(|fit| format!("{:.1}", decibels(fit.signal / fit.residual))));
        cells.extend(fits.iter().map(|fit| format!("{:.2}", decibels(fit.signal / reference))));
        cells.extend([format!("{:.1}", decibels(alias / reference)), format!("{cents:.3}")]);
        print_row(&peer.name, &cells);
    }
    Ok(())
}

/// The lowest SINAD of the tones, in dB.
pub fn worst_sinad(peer: &Peer) -> f64 {
    minimum(TONES_HZ.map(|hz| sinad(peer, hz)))
}

/// In dB.
pub fn sinad(peer: &Peer, hz: f64) -> f64 {
    let fit = Fit::near(&play(peer, hz, PITCH), hz * f64::from(PITCH));
    decibels(fit.signal / fit.residual)
}

/// 32768 frames of the left channel, after any fade-in and before the loop point.
fn play(peer: &Peer, hz: f64, pitch: f32) -> Vec<f64> {
    let [left, _] = record(&mut *peer.play(&Scene::sine(Workload::Pitched, hz, pitch)), 48, 128);
    left
}

/// A least-squares sine fit: the power of the sine and of everything else, up to 24 kHz.
struct Fit {
    hz: f64,
    signal: f64,
    residual: f64,
}

impl Fit {
    /// Fits the frequency too, so that a constant tuning error does not count as noise.
    fn near(samples: &[f64], hz: f64) -> Self {
        let better = |a: Self, b: Self| if b.residual < a.residual { b } else { a };
        // Scan 0.1% either way in steps finer than the fit's main lobe, then bisect.
        let mut step = 0.25 * f64::from(RATE) / samples.len() as f64;
        let steps = (0.001 * hz / step).ceil() as i32;
        let mut best =
            (-steps..=steps).map(|i| Self::at(samples, hz + f64::from(i) * step)).reduce(better).unwrap();
        for _ in 0..32 {
            step /= 2.0;
            best = [best.hz - step, best.hz + step]
                .map(|hz| Self::at(samples, hz))
                .into_iter()
                .fold(best, better);
        }
        best
    }

    fn at(samples: &[f64], hz: f64) -> Self {
        let step = TAU * hz / f64::from(RATE);
        // Turning a phasor is many times quicker than a sine for each frame, and drifts by under 1e-11.
        let (turn_sin, turn_cos) = step.sin_cos();
        let turn = |&(sin, cos): &(f64, f64)| {
            Some((sin * turn_cos + cos * turn_sin, cos * turn_cos - sin * turn_sin))
        };
        let basis: Vec<(f64, f64)> =
            std::iter::successors(Some((0.0, 1.0)), turn).take(samples.len()).collect();
        let [mut ss, mut cc, mut sc, mut xs, mut xc] = [0.0; 5];
        for (x, (sin, cos)) in samples.iter().zip(&basis) {
            ss += sin * sin;
            cc += cos * cos;
            sc += sin * cos;
            xs += x * sin;
            xc += x * cos;
        }
        let determinant = ss * cc - sc * sc;
        let (a, b) = ((xs * cc - xc * sc) / determinant, (xc * ss - xs * sc) / determinant);
        let errors: Vec<f64> =
            samples.iter().zip(&basis).map(|(x, (sin, cos))| x - a * sin - b * cos).collect();
        Self { hz, signal: (a * a + b * b) / 2.0, residual: power(&errors) }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn fit_finds_a_spur_120_db_below_a_detuned_tone() {
        let sine = |hz: f64, frame: u32| (TAU * hz * f64::from(frame) / f64::from(RATE) + 1.0).sin();
        let samples: Vec<f64> = (0..32_768).map(|i| sine(15_453.3, i) + 1e-6 * sine(7_000.0, i)).collect();
        let fit = Fit::near(&samples, 15_450.0);
        assert!((fit.hz - 15_453.3).abs() < 1e-3);
        assert!((decibels(fit.signal / fit.residual) - 120.0).abs() < 0.1);
    }
}
