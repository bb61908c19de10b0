//! The vector code against plain scalar references, at every level that this processor has.

use std::f64::consts::{PI, SQRT_2, TAU};

use super::design::FILTERS;
use super::fir::Fir;
use super::interpolate::{FLAT, STEEP, Weights};
use super::*;
use crate::{MAX_BLOCK, MAX_STEP, ONE, Playhead};

struct Wave<F>(F);

impl<F: Fn(i64) -> f64> Timeline for Wave<F> {
    fn window<'a>(&'a mut self, _: Simd, _: usize, first: i64, scratch: &'a mut [f32]) -> &'a [f32] {
        scratch.iter_mut().zip(first..).for_each(|(sample, frame)| *sample = self.0(frame) as f32);
        scratch
    }
}

fn noise(frame: i64) -> f64 {
    fastrand::Rng::with_seed(frame as u64).f64() - 0.5
}

fn run(
    (simd, quality): (Simd, Quality),
    wave: impl Fn(i64) -> f64,
    playhead: Playhead,
    frames: usize,
    filter: Option<Filter>,
) -> Vec<f64> {
    let mut planes = [Plane::SILENT];
    let pass =
        Pass { channel: 0, playhead: &playhead, offset: 0, frames, filter, upcoming: Upcoming::NOTHING };
    Resampler::new(simd, quality).mix(
        &mut Wave(wave),
        pass,
        &[Send { plane: 0, gain: Slope::UNITY }],
        &mut planes,
    );
    assert!(planes[0].0[frames..].iter().all(|&sample| sample == 0.0), "wrote past the pass");
    planes[0].0[..frames].iter().map(|&sample| f64::from(sample)).collect()
}

fn error_db(actual: &[f64], expected: &[f64]) -> f64 {
    let error: f64 = actual.iter().zip(expected).map(|(actual, expected)| (actual - expected).powi(2)).sum();
    10.0 * (error / actual.len() as f64).log10()
}

fn filtered(fir: &Fir, wave: impl Fn(i64) -> f64, frame: i64) -> f64 {
    let radius = fir.radius as i64;
    (-radius..=radius).map(|tap| f64::from(fir.taps[tap.unsigned_abs() as usize]) * wave(frame + tap)).sum()
}

/// One output frame, straight from the definition.
fn interpolated<const PAIRS: usize, const TERMS: usize>(
    weights: Weights<PAIRS, TERMS>,
    wave: impl Fn(i64) -> f64,
    position: f64,
) -> f64 {
    let (frame, offset) = (position.floor() as i64, position - position.floor() - 0.5);
    let weight = |pair: usize, offset: f64| -> f64 {
        weights.iter().zip(0..).map(|(weights, power)| f64::from(weights[pair]) * offset.powi(power)).sum()
    };
    let pair = |pair: usize| {
        weight(pair, offset) * wave(frame + 1 + pair as i64)
            + weight(pair, -offset) * wave(frame - pair as i64)
    };
    (0..PAIRS).map(pair).sum()
}

#[test]
fn the_interpolators_have_no_step_at_a_source_frame() {
    for frame in (1..100).map(f64::from) {
        let [before, at] = [frame - 1e-9, frame]
            .map(|position| [interpolated(STEEP, noise, position), interpolated(FLAT, noise, position)]);
        assert!(error_db(&before, &at) < -140.0, "{before:?}, then {at:?}");
    }
}

#[test]
fn every_level_interpolates_as_the_scalar_reference_does() {
    let mut random = fastrand::Rng::with_seed(7);
    for _ in 0..60 {
        let frames = random.usize(1..=MAX_BLOCK);
        let mut playhead = Playhead::new(random.i64(0..99 * ONE).into(), 0, random.i64(ONE / 16..=2 * ONE));
        if random.bool() {
            playhead.glide(random.i64(ONE / 16..=2 * ONE), frames as u64);
        }
        let fir = FILTERS.for_step(playhead.step + playhead.acceleration.max(0) * frames as i64);
        let positions = || (0..frames as u64).map(|frame| playhead.at(frame).position as f64 / ONE as f64);
        let high: Vec<f64> =
            positions().map(|at| interpolated(STEEP, |frame| filtered(fir, noise, frame), at)).collect();
        let fast: Vec<f64> = positions().map(|at| interpolated(FLAT, noise, at)).collect();
        for simd in Simd::available() {
            for (quality, expected) in [(Quality::High, &high), (Quality::Fast, &fast)] {
                let error = error_db(&run((simd, quality), noise, playhead, frames, None), expected);
                assert!(error < -110.0, "{simd}, {quality:?}, {playhead:?}: {error} dB");
            }
        }
    }
}

#[test]
fn every_level_filters_as_a_textbook_biquad_does() {
    for cutoff in [-11.0, -7.0, -3.6, -2.0, -1.1f32] {
        let k = (PI * f64::from(cutoff).exp2()).tan();
        let scale = 1.0 / (1.0 + SQRT_2 * k + k * k);
        let (b0, a1, a2) = (k * k * scale, 2.0 * (k * k - 1.0) * scale, (1.0 - SQRT_2 * k + k * k) * scale);
        let input = |frame| if frame < 0 { 0.0 } else { noise(frame) };
        let mut expected = vec![0.0; 2];
        for (index, frame) in (0..2_000).enumerate() {
            let fed = b0 * (input(frame) + 2.0 * input(frame - 1) + input(frame - 2));
            expected.push(fed - a1 * expected[index + 1] - a2 * expected[index]);
        }

        let mut low_pass = LowPass::default();
        low_pass.tune(cutoff);
        for simd in Simd::available() {
            let (mut memory, mut actual) = (Memory::ZERO, Vec::new());
            for frames in [1, 256, 17, 3, 250, 64, 255, 256, 256, 100] {
                let playhead = Playhead::new((actual.len() as i128) << 32, 0, ONE);
                actual.extend(run(
                    (simd, Quality::High),
                    input,
                    playhead,
                    frames,
                    Some(Filter { low_pass: &low_pass, memory: &mut memory }),
                ));
            }
            let error = error_db(&actual, &expected[2..]);
            assert!(error < -120.0, "{simd}, cutoff {cutoff}: {error} dB");
        }
    }
}

#[test]
fn a_low_tone_keeps_its_level_and_phase_on_every_path() {
    let mut step = ONE / 64;
    while step <= MAX_STEP {
        let per_frame = 0.01 / (step as f64 / ONE as f64).max(1.0);
        let playhead = Playhead::new(i128::from(5 * ONE + ONE / 3), 0, step);
        let tone = |position: f64| (TAU * per_frame * position).sin();
        let expected: Vec<f64> =
            (0..256).map(|frame| tone(playhead.at(frame).position as f64 / ONE as f64)).collect();
        for way in Simd::available().flat_map(|simd| [(simd, Quality::High), (simd, Quality::Fast)]) {
            let error = error_db(&run(way, |frame| tone(frame as f64), playhead, 256, None), &expected);
            assert!(error < -66.0, "{way:?}, step {}: {error} dB", step as f64 / ONE as f64);
        }
        step = if step == MAX_STEP { i64::MAX } else { (step + step / 12).min(MAX_STEP) };
    }
}

#[test]
fn the_resampler_looks_no_further_than_its_reach() {
    for step in [ONE / 3, ONE + 1, 2 * ONE, 2 * ONE + 1, 7 * ONE, MAX_STEP] {
        let playhead = Playhead::new(i128::from(ONE - 1), 0, step);
        let near = -reach(step)..=playhead.at(99).source_frame() + reach(step);
        let fenced = |frame| if near.contains(&frame) { noise(frame) } else { 1e6 };
        assert_eq!(
            run(Default::default(), fenced, playhead, 100, None),
            run(Default::default(), noise, playhead, 100, None)
        );
    }
}
