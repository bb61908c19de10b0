//! A delay line that is read and written a stride at a time. Made at set-up, run on the audio thread.

use belfry_render::prefetch_bytes;

use crate::scan::WIDEST;

/// The reverb works on this many frames at once, however the blocks fall.
pub const STRIDE: usize = 64;

/// One stride of one signal.
#[derive(Clone, Copy)]
#[repr(align(64))]
pub struct Stride(pub [f32; STRIDE]);

impl Stride {
    pub const SILENT: Self = Self([0.0; STRIDE]);
}

#[derive(Default)]
pub struct Line {
    /// From `start`, which is on a cache line: a copy of the ring's last stride and then the ring, so that no
    /// read has to wrap.
    samples: Vec<f32>,
    start: usize,
    /// Where the next stride goes.
    end: usize,
    /// Until the ring has been filled, what lies past `end` is stale and counts as silence.
    filled: bool,
}

impl Line {
    /// One that can be read up to `longest` frames back.
    pub fn new(longest: usize) -> Self {
        let length = longest.next_multiple_of(STRIDE) + STRIDE;
        // Stale samples and not zeros, so that the system has no pages left to hand out on the audio thread.
        let mut samples = vec![1.0; length + WIDEST];
        let start = samples.as_ptr().align_offset(align_of::<Stride>()).min(WIDEST);
        samples.truncate(start + length);
        let mut line = Self { samples, start, ..Self::default() };
        line.clear();
        line
    }

    /// The stride that starts `back` frames before the next to be written, which is at least a stride.
    #[inline(always)]
    pub fn read(&self, back: usize) -> &[f32] {
        if back <= self.end - self.start {
            &self.samples[self.end - back..][..STRIDE]
        } else if self.filled {
            &self.samples[self.end - self.start + self.samples.len() - STRIDE - back..][..STRIDE]
        } else {
            &Stride::SILENT.0
        }
    }

    /// Asks the cache for where the next stride goes. A reverb has more lines than the processor can follow.
    #[inline(always)]
    pub fn fetch_next(&self) {
        fetch(self.samples.as_ptr().wrapping_add(self.end));
    }

    /// Asks for that, and for what is new in the stride that [`read`](Self::read) would give.
    #[inline(always)]
    pub fn fetch(&self, back: usize) {
        self.fetch_next();
        fetch(self.read(back).as_ptr().wrapping_add(WIDEST - 1));
    }

    #[inline(always)]
    pub fn write(&mut self, stride: &Stride) {
        self.samples[self.end..][..STRIDE].copy_from_slice(&stride.0);
        self.end += STRIDE;
        if self.end == self.samples.len() {
            self.samples[self.start..][..STRIDE].copy_from_slice(&stride.0);
            (self.end, self.filled) = (self.start + STRIDE, true);
        }
    }

    pub fn clear(&mut self) {
        self.samples[self.start..][..STRIDE].fill(0.0);
        (self.end, self.filled) = (self.start + STRIDE, false);
    }
}

#[inline(always)]
fn fetch(stride: *const f32) {
    prefetch_bytes(stride, size_of::<[f32; STRIDE]>());
}
