//! The reverb's signal path: a pre-delay, three diffusers and a feedback delay network. Audio thread.
//!
//! Every mix is by a Hadamard matrix, which keeps energy, so only the lines' [`Loss`](super::tuning::Loss)es
//! decide the decay. Nothing is modulated, and pitches stay true.

use std::array;

use belfry_render::load;
use fearless_simd::prelude::*;

use super::line::{Line, STRIDE, Stride};
use super::tuning::{LINES, LONGEST_PRE_DELAY, Room, Tuning, longest_delays};
use crate::sweep::INAUDIBLE;

/// The uncorrelated signals that come out: one for each speaker but the LFE, and the last to share.
pub const OUTPUTS: usize = 8;

/// Each diffuser's delays in milliseconds, negative where it inverts too. One echo in makes 512 out.
const DIFFUSERS: [[f32; OUTPUTS]; 3] = [
    [0.0, 2.71, -4.13, 0.67, 1.49, -3.37, 5.23, -1.97],
    [7.43, -0.0, 3.11, 10.91, -5.87, 1.27, -9.19, -4.57],
    [-12.7, 5.9, 21.1, -0.0, 15.1, 9.7, -2.3, 18.3],
];

/// How long one tuning takes to fade into the next, in seconds. Sliding the delays would bend the pitch.
const FADE: f32 = 0.03;

/// A tuning, and what its filters remember.
#[derive(Clone, Default)]
struct Taps {
    tuning: Tuning,
    memories: [f32; LINES],
}

pub struct Network {
    sample_rate: f32,
    pre_delays: [Line; 2],
    /// Each line, how far back it is read, and its gain.
    diffusers: [[(Line, usize, f32); OUTPUTS]; DIFFUSERS.len()],
    lines: [Line; LINES],
    /// There are none until the first stride.
    taps: Option<Taps>,
    /// The taps that are fading out, and for how many strides they have been.
    leaving: Option<(Taps, usize)>,
    fade_strides: usize,
    diffused: [Stride; OUTPUTS],
    returns: [Stride; LINES],
    pub outputs: [Stride; OUTPUTS],
}

impl Network {
    pub fn new(sample_rate: f32) -> Self {
        let diffuser = |milliseconds: f32| {
            let back = (milliseconds.abs() * sample_rate / 1000.0) as usize + STRIDE;
            (Line::new(back), back, (OUTPUTS as f32).sqrt().recip().copysign(milliseconds))
        };
        Self {
            sample_rate,
            pre_delays: array::from_fn(|_| Line::new((LONGEST_PRE_DELAY * sample_rate) as usize + STRIDE)),
            diffusers: DIFFUSERS.map(|delays| delays.map(diffuser)),
            lines: longest_delays(sample_rate).map(Line::new),
            taps: None,
            leaving: None,
            fade_strides: (FADE * sample_rate / STRIDE as f32).ceil() as usize,
            diffused: [Stride::SILENT; OUTPUTS],
            returns: [Stride::SILENT; LINES],
            outputs: [Stride::SILENT; OUTPUTS],
        }
    }

    pub fn clear(&mut self) {
        let diffusers = self.diffusers.iter_mut().flatten().map(|(line, ..)| line);
        diffusers.chain(&mut self.pre_delays).chain(&mut self.lines).for_each(Line::clear);
        (self.taps, self.leaving, self.outputs) = (None, None, [Stride::SILENT; OUTPUTS]);
    }

    /// Takes a stride of left and right, and makes the next `outputs` for some `speakers`. Each has the
    /// inputs' total energy divided by [`OUTPUTS`].
    #[inline(always)]
    pub fn advance<S: Simd>(&mut self, simd: S, room: Room, inputs: &[Stride; 2], speakers: usize) {
        let tuned = || Tuning::new(room, self.sample_rate);
        let taps = self.taps.get_or_insert_with(|| Taps { tuning: tuned(), ..Taps::default() });
        if self.leaving.is_none() && taps.tuning.room != room {
            self.leaving = Some((taps.clone(), 0));
            taps.tuning = tuned();
        }
        let mut leaving = self.leaving.as_mut().map(|(taps, age)| (taps, Fade::new(*age, self.fade_strides)));
        let mut old = Stride::SILENT;

        for (side, line) in self.pre_delays.iter_mut().enumerate() {
            line.write(&inputs[side]);
            line.fetch(taps.tuning.pre_delay);
            let input = &mut self.returns[side];
            pre_delay(line, &taps.tuning, input);
            if let Some((taps, fade)) = &leaving {
                pre_delay(line, &taps.tuning, &mut old);
                fade.apply(&old, input);
            }
        }

        let (width, zero) = (S::f32s::LEN, S::f32s::splat(simd, 0.0));
        for (stage, diffuser) in self.diffusers.iter_mut().enumerate() {
            let mut delayed = [(&Stride::SILENT.0[..], 0.0); OUTPUTS];
            for (index, (line, back, gain)) in diffuser.iter_mut().enumerate() {
                line.write(if stage == 0 { &self.returns[index % 2] } else { &self.diffused[index] });
                delayed[index] = (line.read(*back), *gain);
                line.fetch_next();
            }
            for first in (0..STRIDE).step_by(width) {
                let mut vectors = [zero; OUTPUTS];
                for (vector, (samples, gain)) in vectors.iter_mut().zip(&delayed) {
                    *vector = load(simd, &samples[..STRIDE], first) * *gain;
                }
                for (vector, signal) in hadamard::<S, _>(vectors).iter().zip(&mut self.diffused) {
                    vector.store_slice(&mut signal.0[first..first + width]);
                }
            }
        }

        for (index, (line, signal)) in self.lines.iter().zip(&mut self.returns).enumerate() {
            let loss = &taps.tuning.losses[index];
            loss.apply(simd, line.read(loss.delay), &mut taps.memories[index], signal);
            if let Some((taps, fade)) = &mut leaving {
                let loss = &taps.tuning.losses[index];
                loss.apply(simd, line.read(loss.delay), &mut taps.memories[index], &mut old);
                fade.apply(&old, signal);
            }
        }
        for first in (0..STRIDE).step_by(width) {
            let mut vectors = [zero; LINES];
            for (vector, signal) in vectors.iter_mut().zip(&self.returns) {
                *vector = load(simd, &signal.0, first);
            }
            for (index, vector) in hadamard::<S, _>(vectors).iter().enumerate() {
                let diffused = load(simd, &self.diffused[index % OUTPUTS].0, first);
                let sum = vector.mul_add((LINES as f32).sqrt().recip(), diffused);
                let audible = sum.abs().simd_lt(INAUDIBLE).select(zero, sum);
                audible.store_slice(&mut self.returns[index].0[first..first + width]);
            }
        }
        for ((line, signal), loss) in self.lines.iter_mut().zip(&self.returns).zip(&taps.tuning.losses) {
            line.write(signal);
            line.fetch(loss.delay);
        }

        let shared = &self.returns[OUTPUTS - 1];
        for (own, output) in self.returns[..speakers].iter().zip(&mut self.outputs) {
            widen(own, shared, &taps.tuning, output);
            if let Some((taps, fade)) = &leaving {
                widen(own, shared, &taps.tuning, &mut old);
                fade.apply(&old, output);
            }
        }

        self.leaving.take_if(|(_, age)| {
            *age += 1;
            *age == self.fade_strides
        });
    }
}

/// One stride's part of a crossfade.
struct Fade {
    first: f32,
    per_frame: f32,
}

impl Fade {
    fn new(age: usize, strides: usize) -> Self {
        Self { first: age as f32 / strides as f32, per_frame: 1.0 / (strides * STRIDE) as f32 }
    }

    #[inline(always)]
    fn apply(&self, old: &Stride, new: &mut Stride) {
        for (frame, (new, old)) in (0..STRIDE as i32).zip(new.0.iter_mut().zip(&old.0)) {
            *new = old + (*new - old) * (self.first + self.per_frame * frame as f32);
        }
    }
}

#[inline(always)]
fn scale(input: &[f32], gain: f32, output: &mut Stride) {
    output.0.iter_mut().zip(input).for_each(|(output, input)| *output = input * gain);
}

/// Each side goes on to four of the first diffuser's lines, so each takes half of its amplitude.
#[inline(always)]
fn pre_delay(line: &Line, tuning: &Tuning, output: &mut Stride) {
    scale(line.read(tuning.pre_delay), 0.5 * tuning.input_gain, output);
}

#[inline(always)]
fn widen(own: &Stride, shared: &Stride, tuning: &Tuning, output: &mut Stride) {
    for ((output, own), shared) in output.0.iter_mut().zip(&own.0).zip(&shared.0) {
        *output = own * tuning.own + shared * tuning.shared;
    }
}

/// Mixes every signal into every other, which multiplies their energy by `N`.
#[inline(always)]
fn hadamard<S: Simd, const N: usize>(mut vectors: [S::f32s; N]) -> [S::f32s; N] {
    for _ in 0..N.ilog2() {
        let before = vectors;
        for pair in 0..N / 2 {
            vectors[pair] = before[2 * pair] + before[2 * pair + 1];
            vectors[pair + N / 2] = before[2 * pair] - before[2 * pair + 1];
        }
    }
    vectors
}
