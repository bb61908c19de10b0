//! A crowded game on the real server, for as long as is asked.
//!
//! Every voice plays the same sine. Their sum is then a sine too, whatever their phases, and fades and motion bend it
//! too slowly to count as a glitch.

use std::collections::VecDeque;
use std::fs;
use std::hint::black_box;
use std::thread::sleep;
use std::time::{Duration, Instant};

use belfry::{BankId, BusId, EmitterId, Engine, Event, Gain, InstanceId};
use belfry_tests::measure::rms;
use belfry_tests::rig::{RATE, SECOND, ms, wait_until};
use belfry_tests::signal::{sine, wav_bytes};
use belfry_tests::studio::Folder;

use super::rig::{figure, isolated, isolated_for};
use super::server::{STEREO, Server};
use super::sine::{GLITCH, HZ, breaks};

const VOICES: usize = 256;
const STREAMS: usize = 8;
/// The game works for the first of these in each frame, and sleeps for the second.
const WORK: Duration = Duration::from_millis(12);
const REST: Duration = Duration::from_millis(4);
/// What the allocator may add to resident memory after the first quarter of a run.
const SLACK_KIB: u64 = 1_024;

/// A voice is loud enough that cutting it breaks the sum, and all of them stay clear of the limiter.
fn bank(edition: usize) -> String {
    let gain = [0.02, 0.018][edition % 2];
    format!(
        r#"[sound]
        plain = {{ file = "48000.wav", loop = true, gain = 0.02, stream = false }}
        resampled = {{ file = "44100.wav", loop = true, gain = 0.02, stream = false }}
        edited = {{ file = "44100.wav", loop = true, gain = {gain}, stream = false }}
        stream = {{ file = "44100.wav", loop = true, gain = 0.02, stream = true }}
        edited_stream = {{ file = "48000.wav", loop = true, gain = {gain}, stream = true }}"#
    )
}

struct Crowd {
    audio: Engine,
    folder: Folder,
    bank: BankId,
    emitters: Vec<EmitterId>,
    /// Oldest first.
    voices: VecDeque<InstanceId>,
    streams: VecDeque<InstanceId>,
    random: fastrand::Rng,
}

impl Crowd {
    fn gather() -> Self {
        let (audio, folder) = (Engine::open().unwrap(), Folder::new(&bank(0)));
        for rate in [44_100, 48_000] {
            let file = wav_bytes(rate, 1, &sine(HZ, rate, 3 * rate as usize));
            fs::write(folder.path(&format!("{rate}.wav")), file).unwrap();
        }
        let bank = audio.mount(folder.bank()).unwrap();
        let emitters = (0..64).map(|index| audio.add_emitter(orbit(index, 0))).collect();
        let (voices, streams) = Default::default();
        let mut crowd =
            Self { audio, folder, bank, emitters, voices, streams, random: fastrand::Rng::with_seed(1) };
        crowd.voices = (0..VOICES).map(|_| crowd.play_voice()).collect();
        crowd.streams = (0..STREAMS).map(|index| crowd.play_stream(index)).collect();
        crowd.audio.update();
        wait_until("all are mixed", || crowd.audio.report().voices == VOICES + STREAMS);
        crowd
    }

    fn play(&mut self, name: &str) -> InstanceId {
        let from = Duration::from_micros(self.random.u64(..2_000_000));
        let emitter = *self.random.choice(&self.emitters).unwrap();
        self.audio.play(self.audio.sound(name).unwrap().on(emitter).starting_from(from).fade_in(ms(100)))
    }

    fn play_voice(&mut self) -> InstanceId {
        let name =
            if self.random.u8(..16) == 0 { "edited" } else { ["plain", "resampled"][self.random.usize(..2)] };
        self.play(name)
    }

    fn play_stream(&mut self, index: usize) -> InstanceId {
        self.play(["stream", "edited_stream"][index % 2])
    }

    /// Moves every emitter, replaces a voice and changes a gain. About once a second, replaces a stream and reloads.
    fn play_frame(&mut self, frame: usize) {
        for (index, &emitter) in self.emitters.iter().enumerate() {
            self.audio.emitter(emitter).place(orbit(index, frame));
        }
        let (new, old) = (self.play_voice(), self.voices.pop_front().unwrap());
        self.voices.push_back(new);
        self.audio.instance(old).stop_over(ms(100));
        let chosen = self.voices[self.random.usize(..VOICES)];
        self.audio.instance(chosen).over(ms(100)).set_gain(Gain(0.75 + self.random.f32() / 4.0));
        if frame.is_multiple_of(60) {
            let (new, old) = (self.play_stream(frame / 60), self.streams.pop_front().unwrap());
            self.streams.push_back(new);
            self.audio.instance(old).stop_over(ms(500));
        } else if frame % 60 == 30 {
            self.folder.write(&bank(frame / 60 + 1));
            self.audio.reload(self.bank).unwrap();
        }
    }
}

/// A slow circle round the listener.
fn orbit(index: usize, frame: usize) -> [f32; 3] {
    let (sin, cos) = (index as f32 + frame as f32 / 200.0).sin_cos();
    [sin, 0.0, cos]
}

#[derive(Debug, Default)]
struct Findings {
    /// The tenths of a second of the recording in which the sine broke, or was missing.
    glitches: Vec<usize>,
    /// The same for the mix as it left the engine. A glitch that is not here too came from a late thread or the server.
    breaks_in_the_mix: Vec<usize>,
    fewest_voices: usize,
    /// Events that tell of trouble.
    complaints: Vec<String>,
    late_callbacks: u64,
    growth_kib: u64,
}

/// Plays until `seconds` have been recorded. `meddle` runs in each of the game's frames.
fn soak(seconds: usize, mut meddle: impl FnMut(&Crowd, usize)) -> Findings {
    let server = Server::start(&[STEREO]);
    let (mut crowd, length) = (Crowd::gather(), seconds * SECOND);
    let recording = server.record(STEREO);
    // The whole crowd fades in at once.
    recording.wait_for(SECOND / 2);
    let start = recording.frames();
    let mut tap = crowd.audio.bus(BusId::MASTER).tap(Duration::from_secs(1)).unwrap();
    let (mut stereo, mut left, mut tapped) = (vec![0.0; 2 * SECOND], Vec::new(), 0);

    let mut findings = Findings { fewest_voices: usize::MAX, ..Findings::default() };
    let (mut frame, mut resident_kib) = (0, [0; 4]);
    while let Some(quarter) = resident_kib.get_mut(4 * (recording.frames() - start) / length) {
        let began = Instant::now();
        crowd.play_frame(frame);
        meddle(&crowd, frame);
        for event in crowd.audio.update() {
            if !matches!(
                event,
                Event::Started { .. }
                    | Event::Ended { .. }
                    | Event::Take { .. }
                    | Event::Reloaded(_)
                    | Event::Loaded(_)
            ) {
                findings.complaints.push(format!("{event:?} in game frame {frame}"));
            }
        }
        left.extend(tap.read(&mut stereo).iter().step_by(2));
        findings
            .breaks_in_the_mix
            .extend(breaks(&left, RATE, GLITCH).iter().map(|frame| (tapped + frame) / (SECOND / 10)));
        tapped += left.drain(..left.len().saturating_sub(2)).len();
        findings.fewest_voices = findings.fewest_voices.min(crowd.audio.report().voices);
        *quarter = figure(&fs::read_to_string("/proc/self/status").unwrap(), "VmRSS").max(*quarter);
        while began.elapsed() < WORK {}
        sleep(REST);
        frame += 1;
    }
    findings.late_callbacks = crowd.audio.report().late_callbacks;
    findings.growth_kib = resident_kib.iter().max().unwrap() - resident_kib[0];

    for channel in 0..2 {
        let recorded = &recording.channel(channel)[start..start + length];
        let silent = recorded.chunks(SECOND / 10).enumerate().filter(|(_, tenth)| rms(tenth) < 1e-3);
        findings.glitches.extend(silent.map(|(index, _)| index));
        findings.glitches.extend(breaks(recorded, RATE, GLITCH).iter().map(|frame| frame / (SECOND / 10)));
    }
    findings.glitches.sort_unstable();
    findings.glitches.dedup();
    findings.breaks_in_the_mix.dedup();
    println!("{seconds} s, {frame} game frames, most KiB resident by quarter {resident_kib:?}, {findings:?}");
    findings
}

fn assert_clean(seconds: usize) {
    isolated_for(Duration::from_secs(seconds as u64), || {
        let findings = soak(seconds, |_, _| ());
        assert!(findings.glitches.is_empty() && findings.complaints.is_empty());
        assert!(findings.fewest_voices >= VOICES + STREAMS);
        assert!(findings.growth_kib <= SLACK_KIB);
    });
}

#[test]
fn eight_seconds_are_clean() {
    assert_clean(8);
}

#[test]
#[ignore = "./dev soak runs it"]
fn ten_minutes_are_clean() {
    assert_clean(600);
}

#[test]
fn a_planted_dropout_and_a_planted_leak_are_found() {
    isolated(|| {
        let findings = soak(2, |crowd, frame| {
            black_box(vec![1u8; 256 << 10]).leak();
            if frame == 5 {
                let oversleep = |_| {
                    |_: &mut [f32]| {
                        sleep(ms(100));
                        0
                    }
                };
                crowd.audio.play(crowd.audio.generate("oversleep", RATE, 1, oversleep).unwrap());
            }
        });
        assert!(!findings.glitches.is_empty() && findings.late_callbacks > 0);
        assert!(findings.growth_kib > SLACK_KIB);
    });
}

#[test]
fn one_voice_that_is_cut_off_in_the_crowd_is_found() {
    isolated(|| {
        let findings = soak(1, |crowd, frame| {
            if frame == 5 {
                // As loud as the others, and it stops dead on its way through zero, where a cut shows least.
                let mut cut = sine(HZ, RATE, 1_201);
                cut.resize(4_800, 0.0);
                crowd.audio.play(crowd.audio.load_samples(RATE, 1, &cut).unwrap().gain(Gain(0.02)));
            }
        });
        assert!(!findings.glitches.is_empty() && !findings.breaks_in_the_mix.is_empty());
    });
}
