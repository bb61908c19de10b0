//! The few vector primitives that differ between processors. Audio thread.

#[cfg(target_arch = "x86_64")]
use std::arch::x86_64::*;

use fearless_simd::prelude::*;
#[cfg(target_arch = "x86_64")]
use fearless_simd::{f32x8, f32x16, i32x8, i32x16, kernel};

use crate::MAX_BLOCK;

/// The lanes of the widest vector. Buffers have this much slack, so loops need no scalar tail.
pub const WIDEST: usize = 16;

/// One channel of one block, with room for a vector to run over.
#[derive(Clone)]
#[repr(align(64))]
pub struct Plane(pub [f32; MAX_BLOCK + WIDEST]);

impl Plane {
    /// All zeros.
    pub const SILENT: Self = Self([0.0; MAX_BLOCK + WIDEST]);
}

/// The vector that starts at `samples[first]`.
#[inline(always)]
pub fn load<S: Simd>(simd: S, samples: &[f32], first: usize) -> S::f32s {
    S::f32s::from_slice(simd, &samples[first..first + S::f32s::LEN])
}

/// 0, 1, 2 and so on.
#[inline(always)]
pub fn lane_numbers<S: Simd>(simd: S) -> S::f32s {
    S::f32s::from_fn(simd, |lane| lane as f32)
}

/// Lane `n` of the result is lane `lanes[n]` of `from`, or any lane if there is no such.
#[inline(always)]
pub fn pick<S: Simd>(simd: S, from: S::f32s, lanes: S::i32s) -> S::f32s {
    #[cfg(target_arch = "x86_64")]
    if let Some(avx512) = simd.level().as_avx512() {
        return load(simd, &*pick_avx512(avx512, from.as_slice(), lanes.as_slice()), 0);
    } else if let Some(avx2) = simd.level().as_avx2() {
        return load(simd, &*pick_avx2(avx2, from.as_slice(), lanes.as_slice()), 0);
    }
    from.swizzle_dyn(byte_numbers(simd, lanes, S::f32s::LEN))
}

/// As [`pick`], from two vectors laid end to end.
#[inline(always)]
pub fn pick_from_two<S: Simd>(simd: S, low: S::f32s, high: S::f32s, lanes: S::i32s) -> S::f32s {
    #[cfg(target_arch = "x86_64")]
    if let Some(avx512) = simd.level().as_avx512() {
        let picked = pick_from_two_avx512(avx512, low.as_slice(), high.as_slice(), lanes.as_slice());
        return load(simd, &*picked, 0);
    }
    // `pick` takes lane numbers modulo the width.
    lanes.simd_lt(S::f32s::LEN as i32).select(pick(simd, low, lanes), pick(simd, high, lanes))
}

/// The four bytes of each lane, for processors that shuffle bytes.
#[inline(always)]
fn byte_numbers<S: Simd>(simd: S, lanes: S::i32s, width: usize) -> S::u8s {
    ((lanes & S::i32s::splat(simd, width as i32 - 1)) * 0x0404_0404 + 0x0302_0100).bitcast()
}

#[cfg(target_arch = "x86_64")]
kernel!(
    #[inline(always)]
    fn pick_avx2(simd: Avx2, from: &[f32], lanes: &[i32]) -> f32x8<fearless_simd::Avx2> {
        let (from, lanes) = (f32x8::from_slice(simd, from), i32x8::from_slice(simd, lanes));
        _mm256_permutevar8x32_ps(from.into(), lanes.into()).simd_into(simd)
    }
);

#[cfg(target_arch = "x86_64")]
kernel!(
    #[inline(always)]
    fn pick_avx512(simd: Avx512, from: &[f32], lanes: &[i32]) -> f32x16<fearless_simd::Avx512> {
        let (from, lanes) = (f32x16::from_slice(simd, from), i32x16::from_slice(simd, lanes));
        _mm512_permutexvar_ps(lanes.into(), from.into()).simd_into(simd)
    }
);

#[cfg(target_arch = "x86_64")]
kernel!(
    #[inline(always)]
    fn pick_from_two_avx512(
        simd: Avx512,
        low: &[f32],
        high: &[f32],
        lanes: &[i32],
    ) -> f32x16<fearless_simd::Avx512> {
        let (low, high) = (f32x16::from_slice(simd, low), f32x16::from_slice(simd, high));
        _mm512_permutex2var_ps(low.into(), i32x16::from_slice(simd, lanes).into(), high.into())
            .simd_into(simd)
    }
);

/// Samples that will be read soon. It is only ever a hint to the cache, so it can point anywhere.
///
/// At the mixer's speed memory is the limit, so one voice's loop fetches for a later one as it goes.
#[derive(Clone, Copy)]
pub struct Upcoming {
    next: *const u8,
    /// How far the later voice reads in [`WIDEST`] frames, in bytes.
    stride: usize,
}

impl Upcoming {
    pub const NOTHING: Self = Self { next: Plane::SILENT.0.as_ptr().cast(), stride: 0 };

    /// From `samples[first]` on, at `step` samples a frame. It starts two lines ahead, as the filters do.
    #[inline]
    pub fn new<T>(samples: &[T], first: usize, step: i64) -> Self {
        let first: *const u8 = samples.as_ptr().wrapping_add(first).cast();
        prefetch_bytes(first, 2 * LINE);
        Self {
            next: first.wrapping_add(2 * LINE),
            stride: ((step * (size_of::<T>() * WIDEST) as i64) >> 32) as usize,
        }
    }

    /// Asks for what so many more frames will read.
    #[inline(always)]
    pub fn fetch(&mut self, frames: usize) {
        for _ in 0..frames.div_ceil(WIDEST) {
            prefetch(self.next);
            if frames >= WIDEST && self.stride > LINE {
                prefetch(self.next.wrapping_add(LINE));
            }
            self.next = self.next.wrapping_add(self.stride * frames.min(WIDEST) / WIDEST);
        }
    }
}

/// The bytes in a cache line.
const LINE: usize = 64;

/// Asks for the cache lines of so many `bytes` from `first` on.
#[inline(always)]
pub fn prefetch_bytes<T>(first: *const T, bytes: usize) {
    (0..bytes).step_by(LINE).for_each(|offset| prefetch(first.wrapping_byte_add(offset)));
}

/// Asks for the cache line at `address`.
#[inline(always)]
#[allow(unsafe_code)]
pub fn prefetch<T>(address: *const T) {
    #[cfg(target_arch = "x86_64")]
    // SAFETY: every x86-64 processor has SSE, and a prefetch cannot fault or change what is read.
    unsafe {
        _mm_prefetch::<_MM_HINT_T0>(address.cast());
    }
    #[cfg(target_arch = "aarch64")]
    // SAFETY: a prefetch cannot fault or change what is read.
    unsafe {
        std::arch::asm!("prfm pldl1keep, [{}]", in(reg) address, options(nostack, readonly, preserves_flags));
    }
    let _ = address;
}
