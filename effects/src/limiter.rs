//! The master's limiter, for any bus and any ceiling. Audio thread.

use belfry_render::{Block, Effect, Format, Parameter};

use crate::decibels;
use crate::sweep::Along;

/// Keeps every sample under `ceiling_db`. It looks ahead, which delays the bus by 1.3 ms.
#[derive(Default)]
pub struct Limiter(Option<belfry_render::Limiter>);

impl Effect for Limiter {
    fn parameters(&self) -> Vec<Parameter> {
        vec![
            Parameter::linear("ceiling_db", -1.0, -40.0..=0.0),
            Parameter::logarithmic("release", 0.08, 0.005..=2.0),
        ]
    }

    fn prepare(&mut self, format: &Format) {
        self.0 = Some(belfry_render::Limiter::new(format.simd, format.sample_rate, format.layout.channels()));
    }

    fn process(&mut self, Block { frames, channels, parameters, .. }: Block) {
        let (Some(limiter), &[ceiling_db, release]) = (&mut self.0, parameters) else { return };
        limiter.set_release(release.to);
        limiter.process_under(ceiling_db.map(decibels::to_gain), channels, frames);
    }

    fn reset(&mut self) {
        self.0.iter_mut().for_each(belfry_render::Limiter::reset);
    }

    fn longest_silence(&self) -> u64 {
        self.0.as_ref().map_or(0, |limiter| limiter.latency() as u64)
    }
}
