//! Adapts the mix to a device with another rate or layout. Made at set-up, run on the audio thread.

use std::ops::Range;

use arrayvec::ArrayVec;

use crate::dsp::{Pass, Plane, Resampler, Send, Slope, Timeline, Upcoming, interleave};

use crate::{Config, Layout, MAX_CHANNELS, MAX_STEP, ONE, Playhead, Quality, Simd, reach, speakers};

/// Device frames are made this many at a time and the leftover is carried, so that the size of the
/// callback makes no difference to their rounding.
const BLOCK: usize = 64;

/// The mixer's own resampler, reading the mix as if it were a clip.
pub struct Converter {
    simd: Simd,
    resampler: Resampler,
    playhead: Playhead,
    /// How far the resampler looks each way: nowhere at the mix's own rate.
    reach: i64,
    /// Where each channel of the mix goes.
    sends: Vec<ArrayVec<Send, MAX_CHANNELS>>,
    history: History,
    planes: Box<[Plane]>,
    /// The part of `planes` that has not been handed out.
    leftover: Range<usize>,
}

/// The latest frames of the mix, interleaved.
struct History {
    samples: Vec<f32>,
    channels: usize,
    first: i64,
}

impl Timeline for History {
    fn window<'a>(&'a mut self, _: Simd, channel: usize, first: i64, scratch: &'a mut [f32]) -> &'a [f32] {
        let frames = self.samples.chunks_exact(self.channels).skip((first - self.first) as usize);
        scratch.iter_mut().zip(frames).for_each(|(sample, frame)| *sample = frame[channel]);
        scratch
    }
}

impl Converter {
    /// Converts from `mix` to `channels` channels at `sample_rate`. The largest [`Layout`] that fits
    /// is used, and any channels beyond it are silent.
    pub fn new(mix: &Config, sample_rate: u32, channels: usize) -> Self {
        let layout =
            Layout::ALL.into_iter().rfind(|layout| layout.channels() <= channels).unwrap_or(Layout::Mono);
        let sends = |speaker| {
            let gains = match (mix.layout, layout) {
                (Layout::Mono, Layout::Mono) => [1.0; MAX_CHANNELS],
                _ => layout.fold(speaker),
            };
            let audible =
                gains.into_iter().take(layout.channels()).enumerate().filter(|&(_, gain)| gain != 0.0);
            audible.map(|(plane, first)| Send { plane, gain: Slope { first, per_frame: 0.0 } }).collect()
        };
        let step = (i64::from(mix.sample_rate) * ONE / i64::from(sample_rate.max(1))).min(MAX_STEP);
        let reach = if step == ONE { 0 } else { reach(step) };

        let mix_channels = mix.layout.channels();
        let most_frames = 2 * reach as usize + BLOCK * (step / ONE + 1) as usize + 1;
        let mut samples = Vec::with_capacity(most_frames * mix_channels);
        samples.resize(reach as usize * mix_channels, 0.0);
        Self {
            simd: mix.simd,
            resampler: Resampler::new(mix.simd, Quality::High),
            playhead: Playhead::new(0, 0, step),
            reach,
            sends: speakers(mix.layout.mask()).map(sends).collect(),
            history: History { samples, channels: mix_channels, first: -reach },
            planes: vec![Plane::SILENT; channels.max(1)].into(),
            leftover: 0..0,
        }
    }

    /// Overwrites `output` with interleaved device frames. `pull` fills a buffer with the mix.
    pub fn convert(&mut self, mut output: &mut [f32], mut pull: impl FnMut(&mut [f32])) {
        let channels = self.planes.len();
        while output.len() >= channels {
            if self.leftover.is_empty() {
                self.convert_block(&mut pull);
            }
            let frames = self.leftover.len().min(output.len() / channels);
            let (filled, rest) = output.split_at_mut(frames * channels);
            interleave(self.simd, &self.planes, self.leftover.start, filled);
            // Folding and resampling can both overshoot what the limiter allowed.
            filled.iter_mut().for_each(|sample| *sample = sample.clamp(-1.0, 1.0));
            self.leftover.start += frames;
            output = rest;
        }
        output.fill(0.0);
    }

    fn convert_block(&mut self, pull: &mut impl FnMut(&mut [f32])) {
        let next = self.playhead.at(self.playhead.frame + BLOCK as u64);
        let History { samples, channels, first } = &mut self.history;
        let kept = samples.len();
        samples.resize((next.source_frame() + self.reach - *first) as usize * *channels, 0.0);
        pull(&mut samples[kept..]);

        self.planes.fill(Plane::SILENT);
        for (channel, sends) in self.sends.iter().enumerate().filter(|(_, sends)| !sends.is_empty()) {
            let pass = Pass {
                channel,
                playhead: &self.playhead,
                offset: 0,
                frames: BLOCK,
                filter: None,
                upcoming: Upcoming::NOTHING,
            };
            self.resampler.mix(&mut self.history, pass, sends, &mut self.planes);
        }

        let spent = next.source_frame() - self.playhead.source_frame();
        self.history.samples.drain(..spent as usize * self.history.channels);
        self.history.first += spent;
        self.playhead = next;
        self.leftover = 0..BLOCK;
    }
}
