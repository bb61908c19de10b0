//! How evenly the audio callback's time is spread, with 1024 moving voices and 100 starts and stops a frame.

use std::collections::VecDeque;
use std::time::{Duration, Instant};

use belfry::{Engine, Settings};
use belfry_benches::{Crowd, GAME_FRAME};
use cpu_time::ThreadTime;

const VOICES: usize = 1_024;
const TURNOVER: usize = 100;
const BLOCK: usize = 256;
const BLOCKS_PER_FRAME: usize = GAME_FRAME / BLOCK;
const FRAMES: usize = 5_000;
const WARM_UP_FRAMES: usize = 100;

fn main() -> Result<(), belfry::Error> {
    // Sounds keep their voices while they fade out.
    let (audio, mut renderer) = Engine::split(Settings { voices: VOICES + TURNOVER, ..Settings::default() })?;
    let (mut crowd, mut playing) = (Crowd::new(audio, VOICES), VecDeque::new());
    let (mut emitters, mut times) = ((0..VOICES).cycle(), Vec::new());
    for _ in 0..WARM_UP_FRAMES + FRAMES {
        for emitter in emitters.by_ref().take(TURNOVER) {
            let play = crowd.looping(emitter, false);
            playing.push_back(crowd.audio.play(play));
        }
        for oldest in playing.drain(..playing.len().saturating_sub(VOICES)) {
            crowd.audio.instance(oldest).stop();
        }
        crowd.move_emitters();
        crowd.await_tick();
        for _ in 0..BLOCKS_PER_FRAME {
            let (busy, wall) = (ThreadTime::now(), Instant::now());
            renderer.render(&mut [0.0; 2 * BLOCK]);
            times.push((wall.elapsed(), busy.elapsed()));
        }
    }
    assert!(crowd.audio.report().voices >= VOICES);
    let (wall, busy) = times.drain(WARM_UP_FRAMES * BLOCKS_PER_FRAME..).unzip();
    summarize("thread time", busy);
    summarize("wall time", wall);
    Ok(())
}

fn summarize(clock: &str, mut times: Vec<Duration>) {
    times.sort_unstable();
    let [median, high, highest] = [500, 990, 999].map(|thousandths| times[times.len() * thousandths / 1_000]);
    let ratio = highest.div_duration_f64(median);
    println!(
        "block, {clock}: median {median:.0?}, 99th {high:.0?}, 99.9th {highest:.0?}, {ratio:.2}x the median"
    );
}
