//! Belfry's ready-made sounds: a bank, and a recipe in place of each of its files.
//!
//! [`render`] synthesises a file on the thread that calls it, which in an engine is a loader's. The same
//! path always gives the same samples.

mod beds;
mod effects;
mod footsteps;
mod music;
mod shelf;
mod synth;

use std::sync::LazyLock;

use shelf::Shelf;

/// The sample rate of every file.
pub const RATE: u32 = 48_000;

static SHELF: LazyLock<Shelf> = LazyLock::new(|| {
    let mut shelf = Shelf::default();
    shelf.write("format = \"belfry/bank@1\"\ntitle = \"Belfry's stock library\"\n");
    [music::stock, effects::stock, footsteps::stock, beds::stock].iter().for_each(|stock| stock(&mut shelf));
    shelf
});

/// A finished file.
#[derive(Clone, Debug, PartialEq)]
pub struct Audio {
    /// One or two.
    pub channels: usize,
    /// Interleaved, at [`RATE`].
    pub samples: Vec<i16>,
}

/// The bank, as TOML.
pub fn bank() -> &'static str {
    &SHELF.bank
}

/// The path of every file that the bank names, in order.
pub fn files() -> impl Iterator<Item = &'static str> {
    SHELF.recipes.keys().map(String::as_str)
}

/// Synthesises one of the [`files`].
pub fn render(path: &str) -> Option<Audio> {
    Some(SHELF.recipes.get(path)?(&mut shelf::dice(path)))
}
