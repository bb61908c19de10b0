//! What is chosen when an engine is made.

use belfry_render::{Config, MAX_BLOCK};

use crate::{BusId, Error, Hrtf, Layout, Quality, Simd};

/// The sample rates that an engine can mix at.
const MIX_RATES: std::ops::RangeInclusive<u32> = 8_000..=384_000;

/// An engine's fixed settings. Write `Settings { voices: 2048, ..Settings::default() }`.
#[derive(Clone, Debug)]
pub struct Settings {
    /// The mix rate, from 8,000 to 384,000. A device with another rate gets a converter. Default 48,000.
    pub sample_rate: u32,
    /// The speakers to mix for. Default stereo.
    pub layout: Layout,
    /// How many sounds are mixed at once, up to 65,536. The rest are virtual. Default 512.
    pub voices: usize,
    /// Whether fewer are mixed while the callback is near its deadline. Offline none ever are. Default: on.
    pub shed_voices: bool,
    /// How many buses there can be, the six standard ones included, up to 4,096. Default 128.
    pub buses: usize,
    /// How many frames are mixed at a time, from 16 to 256. Smaller blocks answer sooner and cost more.
    /// Default 256, and on a device no more than `buffer`.
    pub block: usize,
    /// How cleanly voices are resampled. Default: high.
    pub quality: Quality,
    /// The vector instructions to mix with. Default: the fastest that the processor has.
    pub simd: Simd,
    /// The ears that [`Layout::Headphones`] is rendered for. Default: the built-in set.
    pub hrtf: Hrtf,
    /// How many metres one unit of the game's positions, velocities and zones is. Default 1.
    pub metres_per_unit: f32,
    /// Default: three.
    pub dimensions: Dimensions,
    /// Where every random choice of take and jitter comes from. Default: 0 offline, and otherwise a new one each run.
    pub seed: Option<u64>,
    /// The device to open, by its id or name. Default: whichever is the system's default at the time.
    pub device: Option<String>,
    /// How many frames a device is asked to take at a time, from 32 to 8,192. It holds about two such
    /// buffers, so smaller ones answer sooner and glitch more easily. Default 1,024.
    pub buffer: usize,
    /// Records the run for [`Engine::save_recording`](crate::Engine::save_recording), until the recording
    /// holds this many bytes. A call takes about 150, and a second about 4,000 besides. Default: off.
    pub record: Option<usize>,
}

impl Default for Settings {
    fn default() -> Self {
        Self {
            sample_rate: 48_000,
            layout: Layout::Stereo,
            voices: 512,
            shed_voices: true,
            buses: 128,
            block: MAX_BLOCK,
            quality: Quality::High,
            simd: Simd::default(),
            hrtf: Hrtf::default(),
            metres_per_unit: 1.0,
            dimensions: Dimensions::Three,
            seed: None,
            device: None,
            buffer: 1_024,
            record: None,
        }
    }
}

impl Settings {
    pub(crate) fn config(&self) -> Result<Config, Error> {
        let Self { sample_rate, layout, voices, buses, block, simd, quality, .. } = *self;
        Error::unless_in("the sample rate", sample_rate, MIX_RATES)?;
        Error::unless_in("the number of voices", voices, 1..=65_536)?;
        Error::unless_in("the number of buses", buses, BusId::STANDARD.len()..=4_096)?;
        Error::unless_in("the block size", block, 16..=MAX_BLOCK)?;
        Error::unless_in("the buffer size", self.buffer, 32..=8_192)?;
        Error::unless_in("the number of metres per unit", self.metres_per_unit, 1e-6..=1e6)?;
        if let Dimensions::Two { pan_width } = self.dimensions {
            Error::unless_in("the pan width", pan_width, 1e-6..=1e9)?;
        }
        // Every voice can be replaced at once, and fade out in a spare slot.
        Ok(Config { sample_rate, layout, block, voices: 2 * voices + 32, buses, simd, quality })
    }
}

/// The shape of a game's world.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Dimensions {
    /// A space, with +Y up.
    Three,
    /// A screen, with +X to the right. Z is ignored, and +Y is ahead of the listener.
    Two {
        /// How many units to one side a sound must be to come from that side alone.
        pan_width: f32,
    },
}

/// From the game's units and axes to the engine's.
#[derive(Clone, Copy)]
pub(crate) struct Scale {
    pub metres_per_unit: f32,
    pub is_flat: bool,
}

impl Scale {
    #[inline]
    pub fn turn(self, [x, y, z]: [f32; 3]) -> [f32; 3] {
        if self.is_flat { [x, 0.0, -y] } else { [x, y, z] }
    }

    #[inline]
    pub fn apply(self, vector: [f32; 3]) -> [f32; 3] {
        self.turn(vector).map(|length| length * self.metres_per_unit)
    }
}
