//! A sine to play, and the search for anything else in a recording of it.

use std::f64::consts::TAU;

use belfry::{Engine, InstanceId};
use belfry_tests::measure::{Tone, peak};
use belfry_tests::rig::{RATE, SECOND, wait_until};
use belfry_tests::signal::sine;

use super::server::Recording;

/// No buffer holds a whole number of its cycles, so a lost or repeated one breaks the wave.
pub const HZ: f64 = 440.0;
/// A clean recording stays under 1e-6, and one frame lost at the crest of a wave gives 8e-4.
pub const GLITCH: f64 = 1e-4;
/// The corner of a 4 ms fade gives up to 0.002, and a cut at least 0.02, even at a zero crossing.
pub const CLICK: f64 = 5e-3;

/// Plays it for longer than any test lasts.
pub fn play(audio: &Engine) -> InstanceId {
    audio.play(audio.load_samples(RATE, 1, &sine(HZ, RATE, 30 * SECOND)).unwrap())
}

/// The frames that are further than `limit` from where a sine through the two before would be.
pub fn breaks(samples: &[f32], rate: u32, limit: f64) -> Vec<usize> {
    let twice_cosine = 2.0 * (TAU * HZ / f64::from(rate)).cos();
    let residual = |x: &[f32]| f64::from(x[2]) - twice_cosine * f64::from(x[1]) + f64::from(x[0]);
    let residuals = samples.windows(3).map(residual).zip(2..);
    residuals
        .filter(|(residual, _)| residual.is_nan() || residual.abs() > limit)
        .map(|(_, frame)| frame)
        .collect()
}

/// From the first sound to the last.
pub fn sounding(samples: &[f32]) -> &[f32] {
    let is_sound = |sample: &f32| sample.abs() > 1e-4;
    let first = samples.iter().position(is_sound).expect("the recording is silent");
    &samples[first..=samples.iter().rposition(is_sound).unwrap()]
}

/// Checks a recording that began as its device appeared: within a second the sine is there to stay, pure and in tune.
pub fn comes_back(recording: &Recording) {
    let rate = recording.sink.rate;
    wait_until("it sounds", || {
        recording.wait_for(1);
        peak(&recording.left()) > 0.1
    });
    recording.wait_for(rate as usize / 4);
    let recorded = recording.left();
    let last_gap = recorded.chunks_exact(rate as usize / 100).rposition(|chunk| peak(chunk) < 0.1);
    let silence = last_gap.map_or(0.0, |gap| (gap + 1) as f64 / 100.0);
    println!("sound after {silence:.2} s of the recording");
    // The other tenth is for the recorder to start in.
    assert!(silence < 0.9);
    let tone = Tone::fit(&recorded[recorded.len() - rate as usize / 10..], HZ, rate);
    assert!(tone.amplitude > 0.3 && tone.sinad > 60.0, "{} at a SINAD of {}", tone.amplitude, tone.sinad);
}
