//! Two-pole filters. Audio thread.

use std::f32::consts::FRAC_1_SQRT_2;

use belfry_render::{Block, Effect, Format, Parameter, Simd};

use crate::section::{Section, Tuning, warp};
use crate::sweep::Along;

pub(crate) const LOWEST: f32 = 10.0;
pub(crate) const HIGHEST: f32 = 20_000.0;
/// How long a filter takes to leave the path when it is fully open, and to come back.
const OPENING_SECONDS: f32 = 0.005;

#[derive(Clone, Copy)]
enum Response {
    LowPass,
    HighPass,
    BandPass,
    Notch,
}

/// A resonant filter with slopes of 12 dB an octave, steered by `cutoff` and `q`.
pub struct Filter {
    response: Response,
    sample_rate: f32,
    simd: Simd,
    section: Section,
    /// How much of the output is filtered, once there has been any.
    presence: Option<f32>,
}

impl Filter {
    /// Keeps what is below the cutoff. At the highest cutoff, where it starts, it changes nothing.
    pub fn low_pass() -> Self {
        Self::new(Response::LowPass)
    }

    /// Keeps what is above the cutoff. At the lowest cutoff, where it starts, it changes nothing.
    pub fn high_pass() -> Self {
        Self::new(Response::HighPass)
    }

    /// Keeps what is near the cutoff, at its own level.
    pub fn band_pass() -> Self {
        Self::new(Response::BandPass)
    }

    /// Removes what is near the cutoff.
    pub fn notch() -> Self {
        Self::new(Response::Notch)
    }

    pub(crate) fn kind(&self) -> &'static str {
        match self.response {
            Response::LowPass => "low_pass",
            Response::HighPass => "high_pass",
            Response::BandPass => "band_pass",
            Response::Notch => "notch",
        }
    }

    fn new(response: Response) -> Self {
        Self {
            response,
            sample_rate: 0.0,
            simd: Simd::default(),
            section: Section::default(),
            presence: None,
        }
    }
}

impl Response {
    fn is_open(self, cutoff: f32) -> bool {
        // The margin allows for a cutoff that has been through a logarithm.
        match self {
            Self::LowPass => cutoff > HIGHEST * 0.9999,
            Self::HighPass => cutoff < LOWEST * 1.0001,
            Self::BandPass | Self::Notch => false,
        }
    }

    fn tune(self, warped: f32, q: f32, presence: f32) -> Tuning {
        let damping = q.recip();
        let [dry, band, low] = match self {
            Self::LowPass => [0.0, 0.0, 1.0],
            Self::HighPass => [1.0, -damping, -1.0],
            Self::BandPass => [0.0, damping, 0.0],
            Self::Notch => [1.0, -damping, 0.0],
        };
        Tuning { warped, damping, mix: [1.0 + (dry - 1.0) * presence, band * presence, low * presence] }
    }
}

impl Effect for Filter {
    fn parameters(&self) -> Vec<Parameter> {
        let cutoff = match self.response {
            Response::LowPass => HIGHEST,
            Response::HighPass => LOWEST,
            Response::BandPass | Response::Notch => 1_000.0,
        };
        vec![
            Parameter::logarithmic("cutoff", cutoff, LOWEST..=HIGHEST),
            Parameter::logarithmic("q", FRAC_1_SQRT_2, 0.1..=20.0),
        ]
    }

    fn prepare(&mut self, format: &Format) {
        (self.sample_rate, self.simd) = (format.sample_rate as f32, format.simd);
    }

    fn process(&mut self, Block { frames, channels, parameters, .. }: Block) {
        let &[cutoff, q] = parameters else { return };
        let Self { response, sample_rate, .. } = *self;
        let wanted = f32::from(!(response.is_open(cutoff.from) && response.is_open(cutoff.to)));
        let presence = self.presence.unwrap_or(wanted);
        let reach = frames as f32 / (OPENING_SECONDS * sample_rate);
        let presence_at =
            |progress: f32| wanted.max(presence - reach * progress).min(presence + reach * progress);
        let tune = |progress| {
            let warped = warp(cutoff.logarithmic(progress), sample_rate);
            response.tune(warped, q.logarithmic(progress), presence_at(progress))
        };
        self.presence = Some(presence_at(1.0));

        if presence == 0.0 && wanted == 0.0 {
            self.section.reset();
        } else if presence == wanted && cutoff.is_steady() && q.is_steady() {
            self.section.hold(self.simd, channels, frames, [cutoff.to, q.to, presence], || tune(0.0));
        } else {
            self.section.glide(self.simd, channels, frames, tune);
        }
    }

    fn reset(&mut self) {
        self.section.reset();
        self.presence = None;
    }
}
