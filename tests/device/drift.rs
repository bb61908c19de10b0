//! The offline soak: after any length of time, clocks, beats, stems and loops are where whole numbers say.
//!
//! Each part is a tone of its own, so that its place can be read from the phase of the mix.

use std::f64::consts::TAU;
use std::fs;

use belfry::{Event, Frame, Layout, Pitch, Settings};
use belfry_tests::assert_near;
use belfry_tests::rig::{RATE, Rig, SECOND};
use belfry_tests::signal::wav_bytes;
use belfry_tests::studio::Folder;

const LEVEL: f64 = 0.05;
const MINUTE: u64 = 60 * RATE as u64;
const BPM: u64 = 137;
/// So many beats begin in one lap of the stems.
const BEATS: u64 = 5;

const BANK: &str = r#"
    [sound]
    plain = { file = "plain.wav", loop = true, stream = false }
    fast = { file = "fast.wav", loop = true, stream = false }
    pitched = { file = "pitched.wav", loop = true, stream = true }
    joined = { playlist = ["head.wav", "tail.wav"], stream = false }

    [music.set.state]
    bpm = 137
    swell = false
    stems = [{ file = "stem.wav", stream = false }, { file = "late.wav", from = 0.5, stream = true }]"#;

/// A loop of `frames` that holds a whole number of `cycles`, and is played at `speed` frames a second.
struct Part {
    name: &'static str,
    rate: u32,
    speed: u64,
    frames: u64,
    cycles: u64,
}

const STEM: Part = Part { name: "stem", rate: 44_100, speed: 44_100, frames: 92_611, cycles: 841 };
const JOINED: Part = Part { name: "joined", frames: 61_001, cycles: 1_107, ..STEM };
const PARTS: [Part; 6] = [
    STEM,
    JOINED,
    Part { name: "late", cycles: 2_521, ..STEM },
    Part { name: "plain", rate: 48_000, speed: 48_000, frames: 33_601, cycles: 1_121 },
    Part { name: "fast", rate: 88_200, speed: 88_200, frames: 10_007, cycles: 227 },
    Part { name: "pitched", rate: 32_000, speed: 40_000, frames: 50_021, cycles: 3_001 },
];

impl Part {
    fn samples(&self) -> Vec<f32> {
        let turns = |frame| (frame * self.cycles % self.frames) as f64 / self.frames as f64;
        (0..self.frames).map(|frame| (LEVEL * (TAU * turns(frame)).sin()) as f32).collect()
    }

    /// Its level in `mix`, which begins at frame `start`, and by how many of its own frames it is ahead.
    fn measure(&self, mix: &[f32], start: u64) -> (f64, f64) {
        let lap = self.frames * u64::from(RATE);
        let (mut along, mut across) = (0.0, 0.0);
        for (index, &sample) in mix.iter().enumerate() {
            let place = (start + index as u64) * self.speed % lap;
            let (sin, cos) = (TAU * (place * self.cycles % lap) as f64 / lap as f64).sin_cos();
            let window = 1.0 - (TAU * index as f64 / mix.len() as f64).cos();
            let weighted = 2.0 * window * f64::from(sample) / mix.len() as f64;
            (along, across) = (along + weighted * sin, across + weighted * cos);
        }
        (along.hypot(across), across.atan2(along) / TAU * self.frames as f64 / self.cycles as f64)
    }
}

/// By how many frames `at` is after the beat with this number.
fn beat_error(number: u64, at: Frame) -> f64 {
    let (lap, beat) = (number / BEATS, number % BEATS);
    let per_frame = STEM.speed * BPM;
    let due = (lap * STEM.frames * BPM + beat * 60 * STEM.speed) * u64::from(RATE);
    ((at.0 * per_frame) as i64 - due as i64) as f64 / per_frame as f64
}

/// A speed has 32 bits of fraction, so rounding it may cost this many source frames: half a frame a day.
fn rounding(frames: u64) -> f64 {
    frames as f64 / 2f64.powi(33)
}

fn start() -> (Rig, Folder) {
    let (rig, folder) =
        (Rig::new(Settings { layout: Layout::Mono, ..Settings::default() }), Folder::new(BANK));
    let save = |name, rate, samples: &[f32]| {
        fs::write(folder.path(&format!("{name}.wav")), wav_bytes(rate, 1, samples)).unwrap();
    };
    PARTS.iter().for_each(|part| save(part.name, part.rate, &part.samples()));
    save("head", JOINED.rate, &JOINED.samples()[..20_011]);
    save("tail", JOINED.rate, &JOINED.samples()[20_011..]);
    rig.mount(folder.bank()).unwrap();
    rig.music().play("set", "state");
    for (name, pitch) in [("plain", 1.0), ("fast", 1.0), ("pitched", 1.25), ("joined", 1.0)] {
        rig.play(rig.sound(name).unwrap().pitch(Pitch(pitch)));
    }
    (rig, folder)
}

fn assert_no_drift(minutes: u64) {
    let _turn = crate::take_turn();
    let (mut rig, _folder) = start();
    let (mut beats, mut worst_beat, mut worst_parts) = (0, 0f64, [0f64; PARTS.len()]);
    let mut second = vec![0.0; SECOND];
    for end in (1..=minutes).map(|minute| minute * MINUTE) {
        for count in 0..60 {
            // The late stem has no voice for most of each minute.
            rig.music().set_intensity(if count < 55 { 0.0 } else { 1.0 });
            rig.offline.render(&mut second);
            for event in rig.update() {
                let Event::Beat { beat, at, .. } = event else { continue };
                assert_eq!(4 * beat.bar + u64::from(beat.beat), beats % BEATS);
                assert_near!(beat_error(beats, at), 0.0, 0.51 + 1.1 * rounding(end), "beat {beats}");
                (worst_beat, beats) = (worst_beat.max(beat_error(beats, at).abs()), beats + 1);
            }
        }
        assert!(beat_error(beats, Frame(end)) < SECOND as f64 / 10.0, "beat {beats} was never told");
        assert_eq!(rig.heard(), Frame(end));
        let position = rig.music().position().unwrap().as_secs_f64() * f64::from(STEM.rate);
        let laps =
            (position - (end * STEM.speed / u64::from(RATE) % STEM.frames) as f64) / STEM.frames as f64;
        assert_near!(laps, laps.round(), 1.5 / STEM.frames as f64, "the music's position at frame {end}");

        for (part, worst) in PARTS.iter().zip(&mut worst_parts) {
            let (level, ahead) = part.measure(&second[SECOND / 2..], end - SECOND as u64 / 2);
            assert_near!(level, LEVEL, LEVEL / 100.0, "the level of {} at frame {end}", part.name);
            assert_near!(ahead, 0.0, 0.002 + rounding(end), "the place of {} at frame {end}", part.name);
            *worst = worst.max(ahead.abs());
        }
    }
    let parts: Vec<_> = PARTS.iter().map(|part| part.name).zip(worst_parts).collect();
    println!("{minutes} minutes, {beats} beats. Most frames out: beats {worst_beat:.3}, {parts:.4?}");
}

#[test]
fn nothing_drifts_in_twenty_minutes() {
    assert_no_drift(20);
}

#[test]
#[ignore = "./dev soak runs it"]
fn nothing_drifts_in_a_day() {
    assert_no_drift(24 * 60);
}

#[test]
fn a_slip_of_one_frame_is_measured() {
    let samples = PARTS[3].samples();
    let (level, ahead) = PARTS[3].measure(&samples[101..], 100);
    assert_near!(level, LEVEL, 1e-6);
    assert_near!(ahead, 1.0, 1e-4);
}
