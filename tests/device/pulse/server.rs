//! A private PulseAudio server, and recordings of its sinks.

use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;

use belfry_tests::rig::wait_until;

use super::rig::{Process, home};

/// A null sink, which plays by the clock.
#[derive(Clone, Copy)]
pub struct Sink {
    pub name: &'static str,
    pub rate: u32,
    pub channels: usize,
}

pub const STEREO: Sink = Sink { name: "stereo", rate: 48_000, channels: 2 };
pub const HEADSET: Sink = Sink { name: "headset", ..STEREO };
pub const SURROUND: Sink = Sink { name: "surround", rate: 44_100, channels: 8 };

impl Sink {
    fn channel_map(self) -> String {
        let speakers = "front-left,front-right,front-center,lfe,rear-left,rear-right,side-left,side-right";
        speakers.split(',').take(self.channels).collect::<Vec<_>>().join(",")
    }

    fn module(self) -> String {
        let Self { name, rate, channels } = self;
        format!(
            "module-null-sink sink_name={name} sink_properties=device.description={name}-speakers \
             format=float32le rate={rate} channels={channels} channel_map={} norewinds=1",
            self.channel_map()
        )
    }
}

/// What a sink has played.
pub struct Recording {
    _parec: Process,
    path: PathBuf,
    pub sink: Sink,
}

impl Recording {
    pub fn frames(&self) -> usize {
        fs::metadata(&self.path).unwrap().len() as usize / (size_of::<f32>() * self.sink.channels)
    }

    /// Waits until it is longer by so many frames.
    pub fn wait_for(&self, frames: usize) {
        let end = self.frames() + frames;
        wait_until("the recording has grown", || self.frames() >= end);
    }

    /// One channel so far.
    pub fn channel(&self, channel: usize) -> Vec<f32> {
        let bytes = fs::read(&self.path).unwrap();
        let samples = bytes.as_chunks().0.iter().skip(channel).step_by(self.sink.channels);
        samples.copied().map(f32::from_le_bytes).collect()
    }

    pub fn left(&self) -> Vec<f32> {
        self.channel(0)
    }
}

/// Killed without warning when dropped.
pub struct Server {
    process: Process,
    address: String,
}

impl Server {
    pub fn start(sinks: &[Sink]) -> Self {
        Self::start_at(&home().join("native"), sinks)
    }

    /// The first sink is the default.
    pub fn start_at(socket: &Path, sinks: &[Sink]) -> Self {
        let _ = fs::remove_file(socket);
        let protocol = format!("module-native-protocol-unix socket={} auth-anonymous=1", socket.display());
        let modules = sinks.iter().map(|sink| sink.module()).chain([protocol]);
        let process = Process::start(
            Command::new("pulseaudio")
                .args([
                    "-n",
                    "--daemonize=no",
                    "--exit-idle-time=-1",
                    "--use-pid-file=no",
                    "--disable-shm=yes",
                ])
                .args(modules.map(|module| format!("--load={module}"))),
        );
        wait_until("the server listens", || socket.exists());
        Self { process, address: format!("--server=unix:{}", socket.display()) }
    }

    /// Starts recording a sink's monitor, and returns once that is under way.
    pub fn record(&self, sink: Sink) -> Recording {
        let (file, path) = tempfile::NamedTempFile::new_in(home()).unwrap().keep().unwrap();
        let parec = Process::start(
            Command::new("parec")
                .args([&self.address, "--raw", "--format=float32le", "--latency-msec=20"])
                .arg(format!("--device={}.monitor", sink.name))
                .args([format!("--rate={}", sink.rate), format!("--channels={}", sink.channels)])
                .arg(format!("--channel-map={}", sink.channel_map()))
                .stdout(file),
        );
        let recording = Recording { _parec: parec, path, sink };
        recording.wait_for(1);
        recording
    }

    pub fn pactl(&self, command: &str) {
        let output = Command::new("pactl").arg(&self.address).args(command.split(' ')).output().unwrap();
        assert!(output.status.success(), "pactl {command}: {}", String::from_utf8_lossy(&output.stderr));
    }

    pub fn add(&self, sink: Sink) {
        self.pactl(&format!("load-module {}", sink.module()));
    }

    pub fn remove_sinks(&self) {
        self.pactl("unload-module module-null-sink");
    }

    pub fn kill(&self) {
        self.process.signal("KILL");
    }

    pub fn freeze(&self) {
        self.process.signal("STOP");
    }

    pub fn thaw(&self) {
        self.process.signal("CONT");
    }
}
