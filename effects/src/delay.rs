//! Echoes. Audio thread.
//!
//! The time is a whole number of frames. A new one is reached by a crossfade, so the pitch never bends.

use std::f32::consts::FRAC_1_SQRT_2;
use std::ops::Range;

use belfry_render::{Block, Effect, Format, MAX_BLOCK, Parameter, Plane, Simd, Sweep, prefetch_bytes};
use fearless_simd::dispatch;

use crate::filter::{Filter, HIGHEST};

use crate::sweep::{Along, INAUDIBLE, progress};

const LONGEST_SECONDS: f32 = 2.0;
const CROSSFADE_SECONDS: f32 = 0.03;
/// The cutoff at full damping.
const DULLEST: f32 = 500.0;

/// Repeats its input after `time`, each echo quieter and duller than the last.
pub struct Delay {
    sample_rate: f32,
    simd: Simd,
    lines: Vec<Line>,
    echoes: Vec<Plane>,
    damper: Filter,
    taps: Option<Taps>,
}

/// The delay in frames, which is on its way from `old` to `new` unless they are equal.
#[derive(Clone, Copy)]
struct Taps {
    old: usize,
    new: usize,
    faded: usize,
}

/// One channel's past.
#[derive(Clone)]
struct Line {
    ring: Box<[f32]>,
    next: usize,
    /// How much of the ring counts. It is too long to clear in a callback.
    filled: usize,
}

impl Line {
    /// Where in the ring the frame of `delay` frames ago is.
    #[inline(always)]
    fn place(&self, delay: usize) -> usize {
        self.next.checked_sub(delay).unwrap_or(self.next + self.ring.len() - delay)
    }

    /// Copies out what begins `delay` frames ago, which is no less than `output` is long.
    fn read(&self, delay: usize, output: &mut [f32]) {
        let (unheard, output) = output.split_at_mut(delay.saturating_sub(self.filled).min(output.len()));
        unheard.fill(0.0);
        let start = self.place(delay - unheard.len());
        let (head, tail) = output.split_at_mut(output.len().min(self.ring.len() - start));
        head.copy_from_slice(&self.ring[start..][..head.len()]);
        tail.copy_from_slice(&self.ring[..tail.len()]);
    }

    /// Asks the cache for the `frames` frames that begin `delay` frames ago.
    #[inline(always)]
    fn fetch(&self, delay: usize, frames: usize) {
        let start = self.ring.as_ptr().wrapping_add(self.place(delay));
        prefetch_bytes(start, frames * size_of::<f32>());
    }

    fn write(&mut self, input: &[f32]) {
        let (head, tail) = input.split_at(input.len().min(self.ring.len() - self.next));
        self.ring[self.next..][..head.len()].copy_from_slice(head);
        self.ring[..tail.len()].copy_from_slice(tail);
        self.next = self.place(self.ring.len() - input.len());
        self.filled = self.ring.len().min(self.filled + input.len());
    }
}

impl Default for Delay {
    fn default() -> Self {
        Self {
            sample_rate: 0.0,
            simd: Simd::default(),
            lines: Vec::new(),
            echoes: Vec::new(),
            damper: Filter::low_pass(),
            taps: None,
        }
    }
}

impl Delay {
    fn frames(&self, seconds: f32) -> usize {
        ((seconds.min(LONGEST_SECONDS) * self.sample_rate).round() as usize).max(1)
    }

    /// Fills `echoes` with up to `most` frames, as many as are known already, and says how many.
    #[inline(always)]
    fn listen(&mut self, delay: usize, most: usize) -> usize {
        let fade = self.frames(CROSSFADE_SECONDS);
        let taps = self.taps.get_or_insert(Taps { old: delay, new: delay, faded: 0 });
        if taps.old == taps.new {
            (taps.new, taps.faded) = (delay, 0);
        }
        let frames = most.min(taps.old).min(taps.new).min(fade - taps.faded);
        for (line, echo) in self.lines.iter().zip(&mut self.echoes) {
            line.read(taps.old, &mut echo.0[..frames]);
            if taps.old != taps.new {
                let new = &mut [0.0; MAX_BLOCK][..frames];
                line.read(taps.new, new);
                for (frame, (echo, new)) in echo.0.iter_mut().zip(new).enumerate() {
                    *echo += (*new - *echo) * progress(taps.faded + frame, fade);
                }
            }
        }
        taps.faded += frames;
        if taps.faded == fade {
            taps.old = taps.new;
        }
        frames
    }

    /// Writes a `span` of the input to the lines, along with the echoes that are fed back.
    #[inline(always)]
    fn record(&mut self, channels: &[Plane], span: Range<usize>, feedback: Sweep, ping_pong: Sweep) {
        let frames = span.len();
        let recorded = &mut [0.0; MAX_BLOCK][..frames];
        for (channel, line) in self.lines.iter_mut().enumerate() {
            let other = opposite(channel, channels.len());
            // Bouncing, both sides' input starts on the left.
            let share = if channel <= other { 0.5 } else { 0.0 };
            let (input, other_input) = (&channels[channel].0[span.clone()], &channels[other].0[span.clone()]);
            let (echo, other_echo) = (&self.echoes[channel].0[..frames], &self.echoes[other].0[..frames]);
            let audible = |sample: f32| if sample.abs() < INAUDIBLE { 0.0 } else { sample };
            if feedback.is_steady() && ping_pong == Sweep::default() {
                for frame in 0..frames {
                    recorded[frame] = audible(input[frame] + feedback.to * echo[frame]);
                }
            } else {
                for frame in 0..frames {
                    let at = progress(frame, frames);
                    let straight = input[frame] + feedback.linear(at) * echo[frame];
                    let bounced =
                        share * (input[frame] + other_input[frame]) + feedback.linear(at) * other_echo[frame];
                    recorded[frame] = audible(straight + (bounced - straight) * ping_pong.linear(at));
                }
            }
            line.write(recorded);
            line.fetch(0, frames);
        }
    }

    #[inline(always)]
    fn echo(&mut self, block: Block) {
        let &[time, feedback, damping, mix, ping_pong] = block.parameters else { return };
        let mut start = 0;
        while start < block.frames {
            let frames = self.listen(self.frames(time.to), block.frames - start);
            let span = start..start + frames;
            let ends = Sweep { from: start as f32, to: span.end as f32 }.map(|end| end / block.frames as f32);
            let part = |sweep: Sweep| ends.map(|end| sweep.linear(end));

            let cutoff =
                part(damping).map(|damping| Sweep { from: HIGHEST, to: DULLEST }.logarithmic(damping));
            let parameters = &[cutoff, Sweep { from: FRAC_1_SQRT_2, to: FRAC_1_SQRT_2 }];
            self.damper.process(Block { frames, channels: &mut self.echoes, parameters, key: None });
            self.record(block.channels, span.clone(), part(feedback), part(ping_pong));
            self.lines.iter().for_each(|line| line.fetch(self.frames(time.to), frames));

            let mix = part(mix);
            for (plane, echo) in block.channels.iter_mut().zip(&self.echoes) {
                for (frame, (sample, echo)) in plane.0[span.clone()].iter_mut().zip(&echo.0).enumerate() {
                    let mix = if mix.is_steady() { mix.to } else { mix.linear(progress(frame, frames)) };
                    *sample = *sample * (1.0 - mix) + echo * mix;
                }
            }
            start = span.end;
        }
    }
}

/// The speaker across from `channel`. A centre and an LFE have only themselves.
fn opposite(channel: usize, channels: usize) -> usize {
    if channels == 1 || (channels > 4 && matches!(channel, 2 | 3)) { channel } else { channel ^ 1 }
}

impl Effect for Delay {
    fn parameters(&self) -> Vec<Parameter> {
        vec![
            Parameter::logarithmic("time", 0.25, 0.001..=LONGEST_SECONDS),
            Parameter::linear("feedback", 0.35, 0.0..=0.95),
            Parameter::linear("damping", 0.3, 0.0..=1.0),
            Parameter::linear("mix", 0.3, 0.0..=1.0),
            Parameter::linear("ping_pong", 0.0, 0.0..=1.0),
        ]
    }

    fn prepare(&mut self, format: &Format) {
        (self.sample_rate, self.simd) = (format.sample_rate as f32, format.simd);
        // Not zeros, whose pages the system would only supply when the callback first wrote to them.
        let line = Line { ring: vec![1.0; self.frames(LONGEST_SECONDS)].into(), next: 0, filled: 0 };
        self.lines = vec![line; format.layout.channels()];
        self.echoes = vec![Plane::SILENT; format.layout.channels()];
        self.damper.prepare(format);
    }

    fn process(&mut self, block: Block) {
        dispatch!(self.simd.level(), _ => self.echo(block));
    }

    fn reset(&mut self) {
        self.lines.iter_mut().for_each(|line| line.filled = 0);
        self.damper.reset();
        self.taps = None;
    }

    /// The time can grow at any moment, and reach all that the lines hold.
    fn longest_silence(&self) -> u64 {
        self.frames(LONGEST_SECONDS) as u64
    }
}
