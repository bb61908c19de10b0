//! Effects to test with.

use belfry::Insert;
use belfry::effects::{self, Block, Effect};

use crate::rig::RATE;
use crate::signal::{noise, wav};

/// A game's own effect, which does this to each block.
pub struct Custom<F>(pub F);

impl<F: FnMut(Block) + Send + 'static> Effect for Custom<F> {
    fn process(&mut self, block: Block) {
        self.0(block);
    }

    fn reset(&mut self) {}
}

/// One of each built-in effect, with its name.
pub fn built_in() -> Vec<(&'static str, Insert)> {
    let convolution = effects::convolution(wav(RATE, &noise(1, 20_000))).unwrap();
    let named = effects::KINDS.iter().map(|&kind| (kind, Insert::boxed(effects::by_name(kind).unwrap())));
    named.chain([("convolution", convolution.into())]).collect()
}
