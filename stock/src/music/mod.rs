//! The eight sets of music. Loader threads.

use crate::shelf::Shelf;

pub fn stock(_shelf: &mut Shelf) {}
