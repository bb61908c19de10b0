//! An algorithmic reverb. Prepared on the thread that adds it, run on the audio thread.

pub(crate) mod blend;
mod line;
mod network;
mod tuning;

use belfry_render::{Block, Effect, Format, Parameter, Simd};
use fearless_simd::dispatch;

use blend::{runs, sides, value_at};
use line::{STRIDE, Stride};
use network::{Network, OUTPUTS};
use tuning::{LONGEST_PRE_DELAY, Room};

/// A name, then `decay`, `damping`, `pre_delay`, `size`, `width` and `wet`. The first is the default.
const ROOMS: [(&str, [f32; 6]); 8] = [
    ("room", [0.8, 0.5, 0.005, 0.35, 1.0, 0.3]),
    ("bathroom", [1.1, 0.15, 0.002, 0.05, 0.8, 0.55]),
    ("hall", [2.0, 0.45, 0.02, 0.7, 1.0, 0.35]),
    ("cathedral", [5.5, 0.6, 0.04, 1.0, 1.0, 0.45]),
    ("cave", [3.5, 0.3, 0.025, 0.85, 1.0, 0.55]),
    ("tunnel", [2.8, 0.55, 0.012, 0.6, 0.45, 0.55]),
    ("forest", [1.3, 0.9, 0.06, 0.9, 1.0, 0.15]),
    ("plate", [2.2, 0.1, 0.0, 0.45, 1.0, 0.35]),
];

/// The sound of a room, from a few numbers.
///
/// | Parameter | Range | Default | |
/// |---|---|---|---|
/// | `decay` | 0.1 to 30 | 0.8 | Seconds for the bass and middle to fall by 60 dB |
/// | `damping` | 0 to 1 | 0.5 | At 4 kHz the decay takes `1 - 0.8 * damping` times as long |
/// | `pre_delay` | 0 to 0.5 | 0.005 | Seconds before the first echo, which is at least 64 frames |
/// | `size` | 0 to 1 | 0.35 | From a closet to a cathedral: how far apart the echoes are |
/// | `width` | 0 to 1 | 1 | From the same tail in every speaker to an unrelated one in each |
/// | `wet` | 0 to 4 | 0.3 | The tail's gain. At 1, undamped, it has the input's energy |
/// | `dry` | 0 to 4 | 1 | The input's gain |
pub struct Reverb {
    initial: [f32; 6],
    state: Option<Box<State>>,
}

struct State {
    simd: Simd,
    sample_rate: u32,
    /// The channels that take part, and their gains into the left and right inputs. Each has the same power.
    speakers: Vec<(usize, [f32; 2])>,
    network: Network,
    /// The stride that is being gathered, and how many frames it has.
    inputs: [Stride; 2],
    gathered: usize,
}

impl Reverb {
    /// The names that [`preset`](Self::preset) knows.
    pub const PRESETS: &[&str] =
        &[ROOMS[0].0, ROOMS[1].0, ROOMS[2].0, ROOMS[3].0, ROOMS[4].0, ROOMS[5].0, ROOMS[6].0, ROOMS[7].0];

    /// A reverb whose parameters start as those of one of [`PRESETS`](Self::PRESETS).
    pub fn preset(name: &str) -> Option<Self> {
        ROOMS.into_iter().find(|room| room.0 == name).map(|(_, initial)| Self { initial, state: None })
    }
}

impl Default for Reverb {
    /// The `room` preset.
    fn default() -> Self {
        Self { initial: ROOMS[0].1, state: None }
    }
}

impl Effect for Reverb {
    fn parameters(&self) -> Vec<Parameter> {
        let [decay, damping, pre_delay, size, width, wet] = self.initial;
        vec![
            Parameter::logarithmic("decay", decay, 0.1..=30.0),
            Parameter::linear("damping", damping, 0.0..=1.0),
            Parameter::linear("pre_delay", pre_delay, 0.0..=LONGEST_PRE_DELAY),
            Parameter::linear("size", size, 0.0..=1.0),
            Parameter::linear("width", width, 0.0..=1.0),
            Parameter::linear("wet", wet, 0.0..=4.0),
            Parameter::linear("dry", 1.0, 0.0..=4.0),
        ]
    }

    fn prepare(&mut self, format: &Format) {
        self.state = Some(Box::new(State {
            simd: format.simd,
            sample_rate: format.sample_rate,
            speakers: sides(format.layout)
                .map(|(channel, gains)| (channel, gains.map(|gain| gain / gains[0].hypot(gains[1]))))
                .collect(),
            network: Network::new(format.sample_rate as f32),
            inputs: [Stride::SILENT; 2],
            gathered: 0,
        }));
    }

    fn process(&mut self, block: Block) {
        if let Some(state) = &mut self.state {
            dispatch!(state.simd.level(), simd => state.process(simd, block));
        }
    }

    fn reset(&mut self) {
        if let Some(state) = &mut self.state {
            state.network.clear();
            (state.inputs, state.gathered) = ([Stride::SILENT; 2], 0);
        }
    }

    fn longest_silence(&self) -> u64 {
        // The pre-delay, and time to cross the diffusers and the longest line.
        self.state.as_ref().map_or(0, |state| ((LONGEST_PRE_DELAY + 0.3) * state.sample_rate as f32) as u64)
    }
}

impl State {
    #[inline(always)]
    fn process<S: fearless_simd::Simd>(&mut self, simd: S, block: Block) {
        let Block { frames, channels, parameters, .. } = block;
        let &[decay, damping, pre_delay, size, width, wet, dry] = parameters else { return };
        let level = (OUTPUTS as f32 / self.speakers.len() as f32).sqrt();

        for run in runs(frames, self.gathered, STRIDE) {
            for (channel, gains) in &self.speakers {
                for (input, gain) in self.inputs.iter_mut().zip(gains) {
                    let samples = input.0[self.gathered..].iter_mut().zip(&channels[*channel].0[run.clone()]);
                    samples.for_each(|(input, sample)| *input += sample * gain);
                }
            }
            for plane in channels.iter_mut().filter(|_| (dry.from, dry.to) != (1.0, 1.0)) {
                for (frame, sample) in run.clone().zip(&mut plane.0[run.clone()]) {
                    *sample *= value_at(dry, frame, frames);
                }
            }
            for ((channel, _), tail) in self.speakers.iter().zip(&self.network.outputs) {
                let samples = channels[*channel].0[run.clone()].iter_mut().zip(&tail.0[self.gathered..]);
                for (frame, (sample, tail)) in run.clone().zip(samples) {
                    *sample += tail * level * value_at(wet, frame, frames);
                }
            }

            self.gathered += run.len();
            if self.gathered == STRIDE {
                let now = |sweep| value_at(sweep, run.end - 1, frames);
                let [decay, damping, pre_delay, size, width] =
                    [decay, damping, pre_delay, size, width].map(now);
                let room = Room { decay, damping, pre_delay, size, width };
                self.network.advance(simd, room, &self.inputs, self.speakers.len());
                (self.inputs, self.gathered) = ([Stride::SILENT; 2], 0);
            }
        }
    }
}
