//! RealtimeSanitizer ends the process if the callback calls the C library to allocate, wait or do I/O.
//! `./dev test` links it, by setting `RTSAN_ENABLE`.

use std::io::Write;

use belfry::Insert;
use rtsan_standalone::{ScopedSanitizeRealtime, ensure_initialized};

use crate::{again, allocating_effect, game, is_child, locking_effect};

/// Starts the sanitizer. Without it, says that the test is skipped.
fn start() -> bool {
    ensure_initialized();
    let is_linked = option_env!("RTSAN_ENABLE").is_some();
    if !is_linked {
        // Straight to the stream, which the test harness does not capture.
        _ = writeln!(
            std::io::stderr(),
            "skipped: RealtimeSanitizer is not linked, as `./dev test` would have it"
        );
    }
    is_linked
}

fn sanitize(callback: &mut dyn FnMut()) {
    let _realtime = ScopedSanitizeRealtime::default();
    callback();
}

fn assert_caught(planted: fn() -> Option<Insert>, function: &str) {
    if !start() {
        return;
    } else if is_child() {
        return drop(game::play(0, planted(), sanitize));
    }
    let child = again(&[]).env("RTSAN_OPTIONS", "symbolize=0").output().unwrap();
    let said = String::from_utf8_lossy(&child.stderr);
    assert!(!child.status.success() && said.contains(&format!("unsafe function `{function}`")), "{said}");
}

#[test]
fn the_callback_calls_nothing_that_can_block() {
    if start() {
        game::play_every_way(sanitize);
    }
}

#[test]
fn an_effect_that_allocates_is_caught() {
    assert_caught(allocating_effect, "malloc");
}

#[test]
fn an_effect_that_waits_for_a_lock_is_caught() {
    assert_caught(locking_effect, "syscall");
}
