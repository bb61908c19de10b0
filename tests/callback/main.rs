//! What the audio callback must never do, as three checkers see it. Each is also shown to catch a game's
//! effect that breaks the rules.

mod game;
mod sanitizer;
mod strace;
mod trap;

use std::hint::black_box;
use std::process::Command;
use std::sync::{Mutex, mpsc};
use std::thread;

use belfry::Insert;
use belfry::effects::Block;
use belfry_tests::effects::Custom;
use belfry_tests::rig::ms;

fn allocating_effect() -> Option<Insert> {
    Some(Custom(|_: Block| drop(black_box(Box::new(1)))).into())
}

/// Takes a lock that another thread holds. A free lock is only an atomic instruction,
/// which no checker sees.
fn locking_effect() -> Option<Insert> {
    static LOCK: Mutex<()> = Mutex::new(());
    let (locked, is_locked) = mpsc::channel();
    thread::spawn(move || {
        let _held = LOCK.lock();
        locked.send(()).unwrap();
        thread::sleep(ms(20_000));
    });
    is_locked.recv().unwrap();
    Some(Custom(|_: Block| drop(LOCK.lock())).into())
}

/// Set for a test that runs as the child of itself.
const CHILD: &str = "BELFRY_CHILD";

fn is_child() -> bool {
    std::env::var_os(CHILD).is_some()
}

/// A command that runs the present test again, under the program and arguments in `wrapper`.
fn again(wrapper: &[&str]) -> Command {
    let binary = std::env::current_exe().unwrap();
    let words = [wrapper, &[binary.to_str().unwrap()]].concat();
    let mut command = Command::new(words[0]);
    command.args(&words[1..]).args(["--exact", "--include-ignored", thread::current().name().unwrap()]);
    command.env(CHILD, "1");
    command
}
