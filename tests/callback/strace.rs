//! strace sees every system call, with or without the C library. `./dev syscalls` runs these.

use std::fs;

use belfry::effects::Block;
use belfry_tests::effects::Custom;

use crate::{again, game, is_child};

const BEGINS: &str = "the callback begins";
const ENDS: &str = "the callback ends";

/// Looks for a file on each side of the callback, which leaves its name in the trace.
fn mark(callback: &mut dyn FnMut()) {
    _ = fs::exists(BEGINS);
    callback();
    _ = fs::exists(ENDS);
}

/// The system calls that the callbacks of `play` make, or `None` in the child that plays.
fn traced(play: impl FnOnce()) -> Option<Vec<String>> {
    if is_child() {
        play();
        return None;
    }
    let folder = tempfile::tempdir().unwrap();
    let strace = again(&["strace", "-ff", "-o", folder.path().join("thread").to_str().unwrap()]).output();
    assert!(strace.as_ref().is_ok_and(|strace| strace.status.success()), "{strace:?}");

    let (mut callbacks, mut calls, mut is_inside) = (0, Vec::new(), false);
    for thread in folder.path().read_dir().unwrap() {
        for line in fs::read_to_string(thread.unwrap().path()).unwrap().lines() {
            if line.contains(BEGINS) || line.contains(ENDS) {
                is_inside = line.contains(BEGINS);
                callbacks += usize::from(is_inside);
            } else if is_inside {
                calls.push(line.to_owned());
            }
        }
    }
    println!("{} system calls in {callbacks} callbacks", calls.len());
    assert!(callbacks > 0);
    Some(calls)
}

#[test]
#[ignore = "needs strace"]
fn the_callback_makes_no_system_call() {
    let Some(calls) = traced(|| game::play_every_way(mark)) else { return };
    assert_eq!(calls, [""; 0]);
}

#[test]
#[ignore = "needs strace"]
fn an_effect_that_yields_is_caught() {
    let yielding = Custom(|_: Block| std::thread::yield_now());
    let Some(calls) = traced(|| drop(game::play(0, Some(yielding.into()), mark))) else { return };
    assert!(calls.iter().any(|call| call.starts_with("sched_yield")));
}
