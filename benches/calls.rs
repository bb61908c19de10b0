//! What a call costs the game's thread.
#![allow(missing_docs, reason = "criterion's macros define public functions")]

use std::hint::black_box;
use std::time::{Duration, Instant};

use belfry::{BusId, Db, Engine, Settings};
use belfry_benches::{Crowd, GAME_FRAME};
use criterion::{Criterion, criterion_group, criterion_main};

const CALLS_PER_FRAME: u64 = 256;

/// Times `call` alone. The engine takes the calls between batches, as it would between a game's frames.
fn time_calls(criterion: &mut Criterion, name: &str, call: impl Fn(&Crowd, usize)) {
    let (audio, mut output) = Engine::offline(Settings::default()).unwrap();
    let crowd = Crowd::new(audio, CALLS_PER_FRAME as usize);
    criterion.bench_function(name, |bencher| {
        bencher.iter_custom(|calls| {
            let mut spent = Duration::ZERO;
            for first in (0..calls).step_by(CALLS_PER_FRAME as usize) {
                let started = Instant::now();
                (0..CALLS_PER_FRAME.min(calls - first)).for_each(|index| call(&crowd, index as usize));
                spent += started.elapsed();
                crowd.audio.bus(BusId::SFX).stop();
                crowd.audio.update();
                output.render(&mut [0.0; 2 * GAME_FRAME]);
            }
            spent
        });
    });
}

fn calls(criterion: &mut Criterion) {
    time_calls(criterion, "move an emitter", |crowd, index| {
        crowd.audio.emitter(crowd.emitters[index].0).place(black_box([1.0, 2.0, 3.0]));
    });
    time_calls(criterion, "play a clip", |crowd, index| {
        crowd.audio.play(crowd.clips[index % 64].at(black_box([1.0, 2.0, 3.0])).gain(black_box(Db(-3.0))));
    });
    time_calls(criterion, "play a bank's sound", |crowd, _| {
        crowd.audio.play(crowd.sounds[0].at(black_box([1.0, 2.0, 3.0])));
    });
}

criterion_group!(benches, calls);
criterion_main!(benches);
