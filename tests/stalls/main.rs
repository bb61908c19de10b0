//! The engine while something that it depends on stands still. This binary's allocator weighs the whole heap.

mod disk;
mod game;
mod renderer;

use std::sync::{Mutex, MutexGuard, PoisonError};

use belfry::{InstanceId, State};
use belfry_tests::host::Host;
use belfry_tests::rig::wait_until;

#[global_allocator]
static HEAP: peak_alloc::PeakAlloc = peak_alloc::PeakAlloc;

/// The heap is everyone's, so tests take turns.
fn alone() -> MutexGuard<'static, ()> {
    static TURN: Mutex<()> = Mutex::new(());
    TURN.lock().unwrap_or_else(PoisonError::into_inner)
}

/// Renders until the output stands at `level`.
fn settles_at(host: &mut Host, level: f32) {
    wait_until(&format!("the output is {level}"), || {
        host.render(1_024);
        host.output.iter().rev().take(512).all(|&sample| sample == level)
    });
}

fn wait_for_end(host: &Host, id: InstanceId) {
    host.audio.commit();
    wait_until("it has ended", || host.audio.instance(id).state() == State::Ended);
}
