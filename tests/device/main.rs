//! Device output: the converter, the whole engine against private sound servers, and the two soaks.
//!
//! What a server cannot be made to do is tested on a mock, in the engine's own `output::device`.

mod converter;
mod drift;
#[cfg(target_os = "linux")]
mod jack;

#[cfg(target_os = "linux")]
mod pulse {
    mod alsa;
    mod choosing;
    pub mod game;
    mod playback;
    mod recovery;
    mod relay;
    pub mod rig;
    mod server;
    mod shutdown;
    pub mod sine;
    mod soak;
}

use std::sync::{Mutex, MutexGuard, PoisonError};

/// The tests run one at a time, because a busy core is a glitch.
fn take_turn() -> MutexGuard<'static, ()> {
    static TURN: Mutex<()> = Mutex::new(());
    TURN.lock().unwrap_or_else(PoisonError::into_inner)
}
