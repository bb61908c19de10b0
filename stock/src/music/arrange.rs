//! Plays a score's parts, each in its place in the room. Loader threads.

use std::collections::HashMap;

use belfry_effects::Reverb;
use fastrand::Rng;
use fundsp::prelude32::{highpass_hz, lowpass_hz};

use super::instruments::Instrument;
use super::notation::{Line, Note};
use super::score::{Counting, Part, Piece, Set};
use crate::synth::{Dice, RATE, Stereo, Track, curve, frames};

const PHRASE_BARS: usize = 4;
/// How hard each phrase is played: the piece grows to its middle, and settles as the motif comes home.
const ARC: [f32; 5] = [0.85, 0.95, 1.05, 1.0, 1.0];
/// Beats late, gain and pan.
const ECHOES: [(f32, f32, f32); 3] = [(0.75, 0.3, -0.9), (1.5, 0.17, 0.9), (2.25, 0.07, -0.6)];
/// Notes shorter than this many seconds come so thick that one take would sound mechanical.
const QUICK: f32 = 0.3;
const TAIL_SECONDS: f32 = 3.0;

/// `parts` played once through, and left to ring.
pub fn stem(set: &Set, piece: &Piece, parts: &[Part], dice: &mut Rng) -> Stereo {
    let (room, wet) = set.room;
    let mut stem = Stereo::default();
    parts.iter().filter(|part| !part.is_dry).for_each(|part| play(set, piece, part, &mut stem, dice));
    stem =
        stem.through(Reverb::preset(room).expect("a set's room is a preset"), &[("wet", wet)], TAIL_SECONDS);
    parts.iter().filter(|part| part.is_dry).for_each(|part| play(set, piece, part, &mut stem, dice));
    stem
}

fn play(set: &Set, piece: &Piece, part: &Part, stem: &mut Stereo, dice: &mut Rng) {
    let chords: Vec<_> = piece.chords.split_whitespace().collect();
    let line = Line::read(part.line.unwrap_or(piece.tune), piece.motif);
    let (beats, beat) = (piece.beats as f32, 60.0 / piece.bpm as f32);
    let mut takes = HashMap::new();

    for (lap, note) in
        (0..chords.len()).step_by(line.bars).flat_map(|lap| line.notes.iter().map(move |note| (lap, note)))
    {
        let bar = lap + note.at as usize;
        let phrase = bar / PHRASE_BARS;
        if bar >= chords.len() || part.phrases.as_bytes()[phrase % part.phrases.len()] == b'.' {
            continue;
        }
        let pitch = pitch(set, part, note, chords[bar]);
        let [start, end] = [note.at, note.at + note.length].map(|at| swung(at * beats, piece.swing));
        let held = (end - start) * beat;
        let take = held < QUICK && dice.bool();
        let sound = takes
            .entry((pitch, (held * 100.0).round() as u32, take))
            .or_insert_with(|| sound(part.instrument, pitch, held, dice));

        let late = part.strum * note.voice as f32 + set.looseness * dice.f32();
        let at = (lap as f32 * beats + start) * beat + late;
        let voices = line.notes.iter().filter(|other| other.at == note.at).count() as f32;
        let stress = if (start + 0.01).fract() < 0.02 { 1.0 } else { 0.85 };
        let gain =
            10f32.powf(part.db / 20.0) * dice.about(note.force, 0.08) * stress * ARC[phrase] / voices.sqrt();
        // Notes a third apart fall on opposite sides.
        let pan = (part.pan + part.spread * (0.9 * pitch as f32).sin()).clamp(-1.0, 1.0);
        stem.add(at, gain, pan, sound);
        for (late, share, pan) in ECHOES.into_iter().filter(|_| part.echoes) {
            stem.add(at + late * beat, gain * share, pan, sound);
        }
    }
}

fn swung(beats: f32, swing: f32) -> f32 {
    beats + swing * (1.0 - (2.0 * beats.fract() - 1.0).abs())
}

/// The MIDI note.
fn pitch(set: &Set, part: &Part, note: &Note, chord: &str) -> i32 {
    let (mut steps, mut sharps) = (note.steps, note.sharps);
    if part.counting != Counting::Tonic {
        sharps += i32::from(chord.ends_with('#') && steps.rem_euclid(7) == 2);
        // The root nearest to the tonic, above or below.
        steps += (i32::from(chord.as_bytes()[0] - b'1') + 3) % 7 - 3;
    }
    let mut semitones = 12 * steps.div_euclid(7) + set.scale[steps.rem_euclid(7) as usize] + sharps;
    if part.counting == Counting::RootInPlace {
        semitones = (semitones + 7).rem_euclid(12) - 7;
    }
    set.tonic + 12 * part.octave + semitones
}

/// One note with clean ends, whose loudest tenth of a second has unit power: so `db` balances any two instruments.
fn sound(instrument: Instrument, pitch: i32, held: f32, dice: &mut Rng) -> Track {
    let hz = 440.0 * ((pitch - 69) as f32 / 12.0).exp2();
    let sound = instrument(hz, held, dice).through(highpass_hz(28.0, 0.7) >> lowpass_hz(13_000.0, 0.7));
    let (end, window) = (sound.0.len() as f32 / RATE, frames(0.1));
    let energies =
        sound.0.chunks(window).map(|chunk| chunk.iter().map(|sample| sample * sample).sum::<f32>());
    let gain = (window as f32 / energies.fold(f32::MIN_POSITIVE, f32::max)).sqrt();
    sound.shape(curve([(0.0, 0.0), (0.001, gain), (end - 0.01, gain), (end, 0.0)]))
}
