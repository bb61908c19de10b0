//! cpal's ALSA host. The engine finds no server, and ALSA's plugin leads to one.

use std::fs;

use belfry_tests::rig::{RATE, SECOND, wait_until};

use super::game::Game;
use super::rig::{home, isolated, thread_statuses};
use super::server::{STEREO, SURROUND, Server, Sink};
use super::sine::{self, GLITCH, breaks, sounding};

const DEFAULT: &str = "alsa:default";

fn hidden_server(sink: Sink) -> Server {
    Server::start_at(&home().join("behind"), &[sink])
}

fn start() -> (Server, Game) {
    let config = format!("pcm.default {{ type pulse server \"unix:{}/behind\" }}", home().display());
    fs::write(home().join("alsa.conf"), config).unwrap();
    let (server, game) = (hidden_server(STEREO), Game::start());
    assert_eq!(game.audio.device().expect("this test needs libasound2-plugins").id, DEFAULT);
    (server, game)
}

#[test]
fn a_sine_plays_without_a_glitch() {
    isolated(|| {
        let (server, _game) = start();
        let recording = server.record(STEREO);
        recording.wait_for(3 * SECOND / 2);
        let recorded = recording.left();
        let steady = &sounding(&recorded)[SECOND / 100..];
        assert!(steady.len() > SECOND, "only {} frames", steady.len());
        assert_eq!(breaks(steady, RATE, GLITCH), [0usize; 0]);
    });
}

#[test]
fn the_server_is_killed_and_restarted() {
    isolated(|| {
        let (server, game) = start();
        drop(server);
        game.is_told_of_a_loss();
        let server = hidden_server(SURROUND);
        sine::comes_back(&server.record(SURROUND));
        game.is_told_of(DEFAULT);
        drop((server, game));
        wait_until("every thread has ended", || thread_statuses().is_empty());
    });
}

#[test]
fn the_server_freezes_and_thaws() {
    isolated(|| {
        let (server, game) = start();
        server.freeze();
        game.is_told_of_a_loss();
        game.has_kept_time();
        server.thaw();
        sine::comes_back(&server.record(STEREO));
        game.is_told_of(DEFAULT);
        server.freeze();
        drop(game);
    });
}
