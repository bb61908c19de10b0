//! The one-shots and the vehicles' loops. Loader threads.

use crate::shelf::Shelf;

pub fn stock(_shelf: &mut Shelf) {}
