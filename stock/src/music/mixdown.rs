//! Masters a piece's stems as one, so that they can be played apart. Loader threads.

use belfry_render::{Limiter, MAX_BLOCK, Plane, Simd, Sweep};

use crate::Audio;
use crate::synth::{RATE, Stereo, Track, curve, frames, loudness};

/// -2.2 dB, which leaves room for the peaks between samples.
const CEILING: f32 = 0.776;
const CLOSE_ENOUGH_LU: f32 = 0.4;
/// Long enough for the limiter to forget how it started.
const RUN_UP_SECONDS: f32 = 1.0;

/// Files whose sum is at `lufs`, and which stay under the ceiling as each joins those before it.
pub fn together(mut stems: Vec<Stereo>, lufs: f32) -> Vec<Audio> {
    for later in 1..stems.len() {
        combine(&mut stems, later, 1.0);
    }
    // Limiting takes loudness from a sharp piece, so that has a second pass, which aims high for the same reason.
    for (pass, aim) in [1.0, 1.5].into_iter().enumerate() {
        let short = lufs - loudness(&stems[stems.len() - 1].0);
        if pass == 0 || short > CLOSE_ENOUGH_LU {
            limit(
                &mut stems.iter_mut().flat_map(|mix| &mut mix.0).collect::<Vec<_>>(),
                10f32.powf(aim * short / 20.0),
            );
        }
    }
    for later in (1..stems.len()).rev() {
        combine(&mut stems, later, -1.0);
    }
    stems.into_iter().map(|stem| Audio::new(&stem.0, 1.0)).collect()
}

/// A loop without the offset that thousands of short notes add up to.
pub fn centred(sound: Stereo) -> Stereo {
    Stereo(sound.0.map(|side| {
        let offset = side.0.iter().map(|&sample| f64::from(sample)).sum::<f64>() / side.0.len() as f64;
        side.map(|sample| sample - offset as f32)
    }))
}

/// With the last of its room's tail brought down to nothing.
pub fn faded(sound: Stereo) -> Stereo {
    let end = sound.0[0].0.len() as f32 / RATE;
    Stereo(sound.0.map(|side| side.shape(curve([(end - 0.5, 1.0), (end - 0.01, 0.0)]))))
}

/// Adds to the stem at `later` the one before it, or takes it away again.
fn combine(stems: &mut [Stereo], later: usize, sign: f32) {
    let (before, after) = stems.split_at_mut(later);
    after[0].0.iter_mut().zip(&before[later - 1].0).for_each(|(side, other)| side.add(0.0, sign, other));
}

/// Turns all `loops` up by `gain`, and then down by one curve, which meets itself at the seam.
fn limit(loops: &mut [&mut Track], gain: f32) {
    let mut limiter = Limiter::new(Simd::BASELINE, crate::RATE, loops.len());
    let (length, latency) = (loops[0].0.len(), limiter.latency());
    let mut planes = vec![Plane::SILENT; loops.len()];
    let mut feed = |loops: &[&mut Track], planes: &mut [Plane], start: usize, frames: usize| {
        for (plane, track) in planes.iter_mut().zip(loops) {
            let block = &track.0[start..start + frames];
            plane.0.iter_mut().zip(block).for_each(|(input, sample)| *input = sample * gain);
        }
        limiter.process_under(Sweep { from: CEILING, to: CEILING }, planes, frames);
    };

    // Reading ahead by the latency puts each frame back where it was.
    loops.iter_mut().for_each(|track| track.0.rotate_left(latency));
    for start in (length - frames(RUN_UP_SECONDS)..length).step_by(MAX_BLOCK) {
        feed(loops, &mut planes, start, MAX_BLOCK.min(length - start));
    }
    for start in (0..length).step_by(MAX_BLOCK) {
        let frames = MAX_BLOCK.min(length - start);
        feed(loops, &mut planes, start, frames);
        for (track, plane) in loops.iter_mut().zip(&planes) {
            track.0[start..start + frames].copy_from_slice(&plane.0[..frames]);
        }
    }
}
