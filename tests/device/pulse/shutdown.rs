//! Dropping an engine whose device is in trouble. The fault outlasts the drop, so one that waited would hang.

use belfry_tests::rig::wait_until;

use super::game::Game;
use super::rig::{isolated, thread_statuses};
use super::server::{STEREO, Server};

/// Drops one engine before it has noticed the fault, and one after.
fn drop_engines_after(fault: impl FnOnce(&Server)) {
    isolated(|| {
        let server = Server::start(&[STEREO]);
        let (unaware, aware) = (Game::start(), Game::start());
        assert!(unaware.audio.device().is_some() && aware.audio.device().is_some());
        fault(&server);
        drop(unaware);
        aware.is_told_of_a_loss();
        drop(aware);
        server.thaw();
        wait_until("every thread has ended", || thread_statuses().is_empty());
    });
}

#[test]
fn with_no_device_ever() {
    isolated(|| {
        let game = Game::start();
        wait_until("its threads have started", || !thread_statuses().is_empty());
        drop(game);
        wait_until("every thread has ended", || thread_statuses().is_empty());
    });
}

#[test]
fn with_the_sink_removed() {
    drop_engines_after(Server::remove_sinks);
}

#[test]
fn with_the_sink_suspended() {
    drop_engines_after(|server| server.pactl("suspend-sink stereo 1"));
}

#[test]
fn with_the_server_killed() {
    drop_engines_after(Server::kill);
}

#[test]
fn with_the_server_frozen() {
    drop_engines_after(Server::freeze);
}
