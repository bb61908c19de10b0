//! Devices that come, go and change while a sound plays.

use std::thread::sleep;

use belfry::{Ending, Event, Gain, Settings};
use belfry_tests::assert_near;
use belfry_tests::measure::peak;
use belfry_tests::rig::{RATE, SECOND, ms, wait_until};

use super::game::Game;
use super::rig::isolated;
use super::server::{HEADSET, STEREO, SURROUND, Server, Sink};
use super::sine::{self, CLICK, breaks, sounding};

/// To be called as soon as the sink is there.
fn carries_on(game: &Game, server: &Server, sink: Sink) {
    let recording = server.record(sink);
    game.is_told_of(&format!("pulseaudio:{}", sink.name));
    sine::comes_back(&recording);
}

#[test]
fn time_runs_without_a_device_until_one_appears() {
    isolated(|| {
        let game = Game::start();
        assert_eq!(game.audio.device(), None);
        let blip = game.audio.play(game.audio.load_samples(RATE, 1, &[0.1; 14_400]).unwrap());
        let is_end = |event: &Event| matches!(*event, Event::Ended { instance, why: Ending::Finished } if instance == blip);
        wait_until("the blip ends", || game.audio.update().iter().any(is_end));
        game.has_kept_time();
        carries_on(&game, &Server::start(&[STEREO]), STEREO);
    });
}

#[test]
fn pitch_position_and_fade_time_hold_on_a_sink_of_another_rate_and_layout() {
    isolated(|| {
        let (server, game) = (Server::start(&[STEREO]), Game::start());
        for sink in [SURROUND, STEREO] {
            server.remove_sinks();
            game.is_told_of_a_loss();
            game.audio.instance(game.note).set_gain(Gain(1.0));
            game.audio.commit();
            sleep(ms(300));
            server.add(sink);
            carries_on(&game, &server, sink);

            let recording = server.record(sink);
            recording.wait_for(SECOND / 20);
            game.audio.instance(game.note).over(ms(400)).set_gain(Gain(0.0));
            game.audio.commit();
            wait_until("it has faded", || recording.left().iter().rev().take(100).all(|x| x.abs() < 1e-4));
            let left = recording.left();
            let last_above = |share: f32| {
                let level = share * peak(&left);
                left.iter().rposition(|sample| sample.abs() > level).unwrap() as f64 / f64::from(sink.rate)
            };
            assert_near!(last_above(0.25) - last_above(0.75), 0.2, 0.004, "half the fade on {}", sink.name);
        }
    });
}

#[test]
fn a_removed_sink_gives_way_to_the_one_that_is_left() {
    isolated(|| {
        let (server, game) = (Server::start(&[STEREO, SURROUND]), Game::start());
        let recording = server.record(SURROUND);
        server.pactl("unload-module 0");
        game.is_told_of("pulseaudio:surround");
        sine::comes_back(&recording);
    });
}

#[test]
fn the_server_is_killed_and_restarted() {
    isolated(|| {
        let (server, game) = (Server::start(&[SURROUND]), Game::start());
        drop(server);
        game.is_told_of_a_loss();
        sleep(ms(300));
        carries_on(&game, &Server::start(&[STEREO]), STEREO);
    });
}

#[test]
fn a_sink_silently_stops_calling() {
    isolated(|| {
        let (server, game) = (Server::start(&[STEREO]), Game::start());
        server.pactl("suspend-sink stereo 1");
        game.is_told_of_a_loss();
        sleep(ms(300));
        assert_eq!(game.audio.device(), None);
        server.pactl("suspend-sink stereo 0");
        carries_on(&game, &server, STEREO);
    });
}

#[test]
fn a_silent_sink_is_left_for_a_new_default() {
    isolated(|| {
        let (server, game) = (Server::start(&[STEREO, HEADSET]), Game::start());
        server.pactl("suspend-sink stereo 1");
        game.is_told_of_a_loss();
        sleep(ms(100));
        server.pactl("set-default-sink headset");
        carries_on(&game, &server, HEADSET);
    });
}

#[test]
fn a_new_default_is_followed() {
    isolated(|| {
        let server = Server::start(&[STEREO, HEADSET]);
        // Otherwise the default source would change too, and take the first recorder with it.
        server.pactl("set-default-source headset.monitor");
        let (old, game) = (server.record(STEREO), Game::start());
        sine::comes_back(&old);
        let new = server.record(HEADSET);
        server.pactl("set-default-sink headset");
        game.is_told_of("pulseaudio:headset");
        sine::comes_back(&new);

        let (old, new) = (old.left(), new.left());
        assert_eq!(peak(&old[old.len() - 4_800..]), 0.0);
        // The server may first move the old stream itself, and does so with a cut.
        assert_eq!(breaks(&sounding(&new)[2_400..], RATE, CLICK), [0usize; 0]);
    });
}

#[test]
fn a_chosen_device_is_waited_for_rather_than_replaced() {
    isolated(|| {
        let server = Server::start(&[SURROUND, STEREO]);
        let game = Game::with(Settings { device: Some("stereo".into()), ..Settings::default() });
        // The server moves the stream to the sink that is left, and reports no error.
        server.pactl("unload-module 1");
        game.is_told_of_a_loss();
        sleep(ms(500));
        assert_eq!(game.audio.device(), None);
        server.add(STEREO);
        carries_on(&game, &server, STEREO);
    });
}

#[test]
fn a_chosen_device_that_is_replugged_at_once_is_found_again() {
    isolated(|| {
        let server = Server::start(&[SURROUND, STEREO]);
        let game = Game::with(Settings { device: Some("stereo".into()), ..Settings::default() });
        server.pactl("unload-module 1");
        server.add(STEREO);
        carries_on(&game, &server, STEREO);
    });
}

#[test]
fn the_server_freezes_and_thaws() {
    isolated(|| {
        let (server, game) = (Server::start(&[STEREO]), Game::start());
        server.freeze();
        game.is_told_of_a_loss();
        sleep(ms(300));
        game.has_kept_time();
        server.thaw();
        carries_on(&game, &server, STEREO);
    });
}

#[test]
fn an_engine_opens_on_a_frozen_server() {
    isolated(|| {
        let server = Server::start(&[STEREO]);
        server.freeze();
        let game = Game::start();
        assert_eq!(game.audio.device(), None);
        server.thaw();
        carries_on(&game, &server, STEREO);
    });
}
