//! A recurrence along a vector, as a prefix sum. Audio thread.
//!
//! In step `n`, each lane takes in the one `2^n` lanes before it. The vector is rotated, which is cheaper
//! than a shift, so the lanes that come round are given no weight.

use fearless_simd::prelude::*;

/// The lanes of the widest vector, which fills a cache line, and the steps that it takes.
pub const WIDEST: usize = 16;
pub const STEPS: usize = WIDEST.ilog2() as usize;

/// For each step, 1 in the lanes that have another to take in, and 0 in the rest.
pub const REACHED: [[f32; WIDEST]; STEPS] = [from_lane(1), from_lane(2), from_lane(4), from_lane(8)];

const fn from_lane(mut lane: usize) -> [f32; WIDEST] {
    let mut lanes = [0.0; WIDEST];
    while lane < WIDEST {
        lanes[lane] = 1.0;
        lane += 1;
    }
    lanes
}

/// Brings each lane the one that it takes in at `step`.
#[inline(always)]
pub fn rotate<S: Simd>(vector: S::f32s, step: usize) -> S::f32s {
    match step {
        0 => vector.rotate_elements_right::<1>(),
        1 => vector.rotate_elements_right::<2>(),
        2 => vector.rotate_elements_right::<4>(),
        _ => vector.rotate_elements_right::<8>(),
    }
}
