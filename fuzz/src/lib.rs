//! What the fuzz targets share. `./dev fuzz` runs them.

pub mod seeds;

use std::fmt::Display;

/// Fails unless every sample is finite and within full scale.
pub fn assert_in_range(samples: &[f32]) {
    assert!(samples.iter().all(|sample| sample.abs() <= 1.0));
}

/// Fails if showing `problems` could steer a terminal.
pub fn assert_plain_text(problems: &impl Display) {
    assert!(!problems.to_string().contains(|character: char| character.is_control() && character != '\n'));
}
