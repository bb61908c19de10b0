//! The lowest of the limiter's latest gains, at a cost that does not depend on them. Audio thread.

/// Time is cut into laps as long as the window, which is then the end of one lap and the start of the next.
pub struct Hold {
    /// Before `next`, this lap's gains. From there on, the lowest from each place to the end of the last lap.
    gains: Box<[f32]>,
    next: usize,
    lowest_this_lap: f32,
}

impl Hold {
    /// One that holds each gain for `frames` frames, its own included.
    pub fn new(frames: usize) -> Self {
        Self { gains: vec![1.0; frames + 1].into(), next: 0, lowest_this_lap: 1.0 }
    }

    pub fn reset(&mut self) {
        self.gains.fill(1.0);
        self.lowest_this_lap = 1.0;
    }

    /// Replaces each of `needs` with the lowest in the window that it ends.
    #[inline(always)]
    pub fn apply(&mut self, mut needs: &mut [f32]) {
        let lap = self.gains.len() - 1;
        while !needs.is_empty() {
            let (run, rest) = needs.split_at_mut(needs.len().min(lap - self.next));
            let (gains, mut lowest) = (&mut self.gains[self.next..][..=run.len()], self.lowest_this_lap);
            for (index, need) in run.iter_mut().enumerate() {
                (gains[index], lowest) = (*need, lower(lowest, *need));
                *need = lower(lowest, gains[index + 1]);
            }
            (self.next, self.lowest_this_lap, needs) = (self.next + run.len(), lowest, rest);
            if self.next == lap {
                self.gains.iter_mut().rfold(1.0, |lowest, gain| {
                    *gain = lower(lowest, *gain);
                    *gain
                });
                (self.next, self.lowest_this_lap) = (0, 1.0);
            }
        }
    }
}

/// One instruction, where `min` takes three to allow for what is not a number.
#[inline(always)]
pub fn lower<T: PartialOrd>(a: T, b: T) -> T {
    if a < b { a } else { b }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn it_agrees_with_a_search_of_each_window() {
        let needs: Vec<f32> = (0..500).map(|frame| (frame * frame % 101) as f32 / 101.0).collect();
        for (window, block) in [(1, 7), (5, 64), (40, 3), (64, 64)] {
            let (mut hold, mut held) = (Hold::new(window), needs.clone());
            held.chunks_mut(block).for_each(|block| hold.apply(block));
            for (frame, held) in held.into_iter().enumerate() {
                assert_eq!(held, needs[..=frame].iter().rev().take(window).copied().fold(1.0, f32::min));
            }
        }
    }
}
