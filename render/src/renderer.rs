//! The callback's entry point. Audio thread.
//!
//! Blocks lie on a fixed grid of frames and the leftover is carried, so the size of the callback makes
//! no difference to the samples.

use std::ops::Range;
use std::sync::atomic::Ordering;

use crate::denormals::FlushDenormals;
use crate::dsp::{Plane, interleave};
use crate::mixer::Mixer;
use crate::protocol::Port;
use crate::{Config, EarFilters};

/// Produces the mix. Make one with [`connect`](crate::connect).
pub struct Renderer {
    config: Config,
    port: Port,
    mixer: Mixer,
    /// The first frame that has not been mixed.
    now: u64,
    block: Box<[Plane]>,
    /// The part of `block` that has not been handed out.
    leftover: Range<usize>,
}

impl Renderer {
    pub(crate) fn new(config: Config, ears: Option<&EarFilters>, port: Port) -> Self {
        let block = vec![Plane::SILENT; config.layout.channels()].into();
        Self { config, port, mixer: Mixer::new(config, ears), now: 0, block, leftover: 0..0 }
    }

    /// What it was made with.
    pub fn config(&self) -> &Config {
        &self.config
    }

    /// How many frames late the limiter makes the output.
    pub fn latency(&self) -> usize {
        self.mixer.latency()
    }

    /// How many frames it has handed out.
    pub fn delivered(&self) -> u64 {
        self.now - self.leftover.len() as u64
    }

    /// Overwrites all of `output` with interleaved frames.
    pub fn render(&mut self, output: &mut [f32]) {
        self.render_with(output, |_| u64::MAX);
    }

    /// As [`render`](Self::render), for a control side on the same thread. Before each block, `steer`
    /// gets its first frame, and answers with a later frame at which it must be called again.
    pub fn render_with(&mut self, mut output: &mut [f32], mut steer: impl FnMut(u64) -> u64) {
        let channels = self.block.len();
        while output.len() >= channels {
            if self.leftover.is_empty() {
                let limit = steer(self.now);
                self.mix_block(limit);
            }
            let frames = self.leftover.len().min(output.len() / channels);
            let (filled, rest) = output.split_at_mut(frames * channels);
            interleave(self.config.simd, &self.block, self.leftover.start, filled);
            self.leftover.start += frames;
            output = rest;
        }
        output.fill(0.0);
    }

    fn mix_block(&mut self, limit: u64) {
        let _flush = FlushDenormals::new();
        let end = (self.now + 1).next_multiple_of(self.config.block as u64).min(limit.max(self.now + 1));
        self.port.clock.store(end, Ordering::Relaxed);
        // Only those that are there now, so a busy sender cannot keep the callback here.
        for _ in 0..self.port.inbound.slots() {
            if let Ok(mut packet) = self.port.inbound.pop() {
                self.mixer.exchange(&mut packet, self.now);
                let sent = self.port.outbound.push(packet);
                debug_assert!(sent.is_ok(), "the ring holds every packet");
            }
        }
        if self.port.inbound.is_abandoned() {
            self.mixer.fade_out_for_good(self.now);
        }
        self.mixer.mix(self.now..end, &mut self.block);
        self.leftover = 0..(end - self.now) as usize;
        self.now = end;
    }
}
