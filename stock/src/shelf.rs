//! Where each family puts its part of the bank and its recipes. Any thread.

use std::collections::BTreeMap;

use fastrand::Rng;

use crate::Audio;

type Recipe = Box<dyn Fn(&mut Rng) -> Audio + Send + Sync>;

#[derive(Default)]
pub struct Shelf {
    pub bank: String,
    pub recipes: BTreeMap<String, Recipe>,
}

impl Shelf {
    /// Adds whole tables to the bank.
    pub fn write(&mut self, toml: &str) {
        self.bank.extend([toml.trim(), "\n\n"]);
    }

    /// Adds a file, whose recipe gets the [`dice`] of its path.
    pub fn file(&mut self, path: &str, recipe: impl Fn(&mut Rng) -> Audio + Send + Sync + 'static) {
        self.recipes.insert(path.to_owned(), Box::new(recipe));
    }
}

/// Chance that depends on a name alone, so that adding a sound changes no other.
pub fn dice(name: &str) -> Rng {
    Rng::with_seed(name.bytes().fold(0, |seed, byte| Rng::with_seed(seed ^ u64::from(byte)).u64(..)))
}
