//! Keeps Vorbis codecs that have been finished with. Runs on a loader or stream worker, never the audio callback.
//!
//! Building one's tables costs as much as decoding a second of sound, and all files that were encoded
//! with the same settings have the same tables.

use std::collections::VecDeque;
use std::sync::{Arc, Mutex, MutexGuard, PoisonError, Weak};

use symphonia::core::codecs::audio::AudioCodecParameters;

use super::Decode;
use super::library::Library;
use crate::container::Packet;
use crate::error::Result;

/// Each takes up to 2 MB. A game's files have few settings among them, and neighbours tend to share them.
const MOST_SPARES: usize = 2;

/// The latest first.
type Shelf = Mutex<VecDeque<Library>>;

static SHELF: Mutex<Weak<Shelf>> = Mutex::new(Weak::new());

fn lock<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}

/// While one of these lives, the tables of the last two Vorbis decoders to be dropped are kept, so that
/// files with the same settings open sooner. The samples are the same either way.
#[derive(Clone)]
pub struct SpareTables {
    _shelf: Arc<Shelf>,
}

impl SpareTables {
    /// Starts keeping them, for the whole process.
    pub fn keep() -> Self {
        let mut current = lock(&SHELF);
        let shelf = current.upgrade().unwrap_or_default();
        *current = Arc::downgrade(&shelf);
        Self { _shelf: shelf }
    }
}

/// A codec that is as good as one newly made from `wanted`.
pub fn take(wanted: &AudioCodecParameters) -> Option<Library> {
    let fits = |spare: &Library| {
        let own = spare.parameters();
        (own.codec, own.sample_rate, &own.channels, &own.extra_data)
            == (wanted.codec, wanted.sample_rate, &wanted.channels, &wanted.extra_data)
    };
    let shelf = lock(&SHELF).upgrade()?;
    let mut spares = lock(&shelf);
    let index = spares.iter().position(fits)?;
    let mut spare = spares.remove(index)?;
    spare.reset().ok().map(|()| spare)
}

/// A codec that becomes a spare when it is dropped, and is there until then.
pub struct Returnable(Option<Library>);

impl Returnable {
    pub fn new(library: Library) -> Self {
        Self(Some(library))
    }
}

impl Decode for Returnable {
    fn decode(&mut self, packet: &Packet, out: &mut Vec<f32>) -> Result<()> {
        self.0.iter_mut().try_for_each(|library| library.decode(packet, out))
    }

    fn reset(&mut self) -> Result<()> {
        self.0.iter_mut().try_for_each(Library::reset)
    }
}

impl Drop for Returnable {
    fn drop(&mut self) {
        let Some((shelf, library)) = lock(&SHELF).upgrade().zip(self.0.take()) else { return };
        let mut spares = lock(&shelf);
        spares.push_front(library);
        spares.truncate(MOST_SPARES);
    }
}
