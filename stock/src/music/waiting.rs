//! Stems that were made along with another, and wait to be asked for. Loader threads.

use std::collections::VecDeque;
use std::sync::{Arc, Mutex, PoisonError};

use crate::Audio;

/// Enough for both sides of a change of state.
const MOST_PIECES: usize = 2;

type Stems = Arc<Mutex<Vec<Option<Audio>>>>;

static PIECES: Mutex<VecDeque<(String, Stems)>> = Mutex::new(VecDeque::new());

/// Takes a stem of `piece`, first making them all if it is not there. Only those who want that piece wait.
pub fn take(piece: &str, stem: usize, make: impl Fn() -> Vec<Audio>) -> Audio {
    let stems = stems_of(piece);
    let mut stems = stems.lock().unwrap_or_else(PoisonError::into_inner);
    loop {
        match stems.get_mut(stem).and_then(Option::take) {
            Some(audio) => return audio,
            None => *stems = make().into_iter().map(Some).collect(),
        }
    }
}

fn stems_of(piece: &str) -> Stems {
    let mut pieces = PIECES.lock().unwrap_or_else(PoisonError::into_inner);
    // A piece with nothing left, and nobody at work on it, must not push out one that has stems waiting.
    pieces.retain_mut(|(_, stems)| {
        let idle = Arc::get_mut(stems).and_then(|stems| stems.get_mut().ok());
        idle.is_none_or(|stems| stems.iter().any(Option::is_some))
    });
    if let Some((_, stems)) = pieces.iter().find(|(name, _)| name == piece) {
        return stems.clone();
    }
    let stems = Stems::default();
    pieces.truncate(MOST_PIECES - 1);
    pieces.push_front((piece.to_owned(), stems.clone()));
    stems
}
