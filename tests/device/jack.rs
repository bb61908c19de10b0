//! A private JACK server with the dummy driver, reached through ALSA's plugin. libjack complains on stderr.

use std::fs;
use std::process::{Command, Stdio};
use std::time::Duration;

use belfry_tests::measure::Tone;
use belfry_tests::rig::wait_until;

use crate::pulse::game::Game;
use crate::pulse::rig::{Process, home, isolated_for};
use crate::pulse::sine::HZ;

const DEFAULT: &str = "alsa:default";
const PLUGIN: &str = "pcm.default { type jack playback_ports { 0 system:playback_1 1 system:playback_2 } }";

/// Its name comes from the environment.
struct Server(Process);

fn is_running() -> bool {
    Command::new("jack_wait").arg("--check").output().unwrap().stdout.starts_with(b"running")
}

impl Server {
    fn start(rate: u32) -> Self {
        let arguments = ["--sync", "-d", "dummy", "-p", "1024", "-r", &rate.to_string()];
        let server = Self(Process::start(Command::new("jackd").args(arguments).stdout(Stdio::null())));
        wait_until("the server listens", is_running);
        server
    }

    /// Records the engine's left port for a second.
    fn carries_the_sine(&self) {
        let ports = String::from_utf8(Command::new("jack_lsp").output().unwrap().stdout).unwrap();
        let (path, port) =
            (home().join("jack.wav"), ports.lines().rfind(|port| port.ends_with("out_000")).unwrap());
        Command::new("jack_rec").arg("-f").arg(&path).args(["-d", "1", "-b", "32", port]).output().unwrap();
        let mut file = hound::WavReader::open(path).unwrap();
        let samples: Vec<_> = file.samples::<i32>().map(|x| x.unwrap() as f32 / i32::MAX as f32).collect();
        let tone = Tone::fit(&samples[samples.len() / 4..], HZ, file.spec().sample_rate);
        assert!(tone.amplitude > 0.3 && tone.sinad > 80.0, "{} at a SINAD of {}", tone.amplitude, tone.sinad);
    }

    /// A server that is killed keeps one of the machine's eight places, until another takes its name.
    fn quit(self) {
        self.0.signal("TERM");
        self.0.wait();
    }
}

#[test]
fn a_server_appears_is_killed_restarts_at_another_rate_and_freezes() {
    isolated_for(Duration::ZERO, || {
        fs::write(home().join("alsa.conf"), PLUGIN).unwrap();
        let game = Game::start();
        assert_eq!(game.audio.device(), None);
        let server = Server::start(48_000);
        game.is_told_of(DEFAULT);
        server.carries_the_sine();

        drop(server);
        game.is_told_of_a_loss();
        let server = Server::start(44_100);
        game.is_told_of(DEFAULT);
        assert_eq!(game.audio.device().unwrap().sample_rate, 44_100);
        server.carries_the_sine();

        server.0.signal("STOP");
        game.is_told_of_a_loss();
        server.0.signal("CONT");
        game.is_told_of(DEFAULT);
        drop(game);
        server.quit();
    });
}
