//! The choice of vector instructions, made at set-up.

use std::fmt;

use fearless_simd::Level;

const NAMES: [&str; 6] = ["baseline", "wasm", "neon", "sse4.2", "avx2", "avx512"];

/// A set of vector instructions that this processor has.
///
/// Output is bit-identical from run to run at one level, and within -100 dB between levels.
#[derive(Clone, Copy)]
pub struct Simd {
    /// Its place in [`NAMES`], which keeps it small enough for a register.
    name: u8,
    pub(super) level: Level,
}

impl Simd {
    /// What every processor of this kind has.
    pub const BASELINE: Self = Self { name: 0, level: Level::baseline() };
    /// The levels that this processor can run, fastest first. The last is `baseline`.
    pub fn available() -> impl Iterator<Item = Self> {
        let best = Level::new();
        let levels = [
            #[cfg(any(target_arch = "x86", target_arch = "x86_64"))]
            ("avx512", best.as_avx512().map(Level::Avx512)),
            #[cfg(any(target_arch = "x86", target_arch = "x86_64"))]
            ("avx2", best.as_avx2().map(Level::Avx2)),
            #[cfg(any(target_arch = "x86", target_arch = "x86_64"))]
            ("sse4.2", best.as_sse4_2().map(Level::Sse4_2)),
            #[cfg(target_arch = "aarch64")]
            ("neon", best.as_neon().map(Level::Neon)),
            #[cfg(all(target_arch = "wasm32", target_feature = "simd128"))]
            ("wasm", best.as_wasm_simd128().map(Level::WasmSimd128)),
            ("baseline", Some(if best.is_fallback() { best } else { Level::baseline() })),
        ];
        levels.into_iter().filter_map(|(name, level)| {
            Some(Self { name: NAMES.iter().position(|&other| other == name)? as u8, level: level? })
        })
    }

    /// What to give to `fearless_simd::dispatch!`.
    pub fn level(self) -> Level {
        self.level
    }

    /// The level called `avx512`, `avx2`, `sse4.2`, `neon`, `wasm` or `baseline`, if it is available.
    pub fn named(name: &str) -> Option<Self> {
        Self::available().find(|simd| NAMES[usize::from(simd.name)] == name)
    }
}

impl Default for Simd {
    /// The fastest level.
    fn default() -> Self {
        Self::available().next().unwrap_or(Self::BASELINE)
    }
}

impl fmt::Display for Simd {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        formatter.pad(NAMES[usize::from(self.name)])
    }
}

impl fmt::Debug for Simd {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        fmt::Display::fmt(self, formatter)
    }
}
