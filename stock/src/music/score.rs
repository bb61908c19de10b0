//! What a set of music is written as. Any thread.

use super::instruments::Instrument;

/// Semitones above the tonic.
pub type Scale = [i32; 7];

pub const MAJOR: Scale = [0, 2, 4, 5, 7, 9, 11];
pub const LYDIAN: Scale = [0, 2, 4, 6, 7, 9, 11];
pub const DORIAN: Scale = [0, 2, 3, 5, 7, 9, 10];
pub const MINOR: Scale = [0, 2, 3, 5, 7, 8, 10];
pub const PHRYGIAN: Scale = [0, 1, 3, 5, 7, 8, 10];

/// A set keeps to one scale, so that its states can cross and its stinger can play over any of them.
pub struct Set {
    pub name: &'static str,
    pub tags: &'static [&'static str],
    /// A MIDI note.
    pub tonic: i32,
    pub scale: Scale,
    /// A reverb preset, and its `wet`.
    pub room: (&'static str, f32),
    /// How late a note may be, in seconds. A sequencer's never is.
    pub looseness: f32,
    pub menu: Piece,
    pub explore: Piece,
    pub action: Piece,
    pub stinger: Piece,
}

pub struct Piece {
    pub about: &'static str,
    /// One at which a bar is a whole number of frames.
    pub bpm: usize,
    pub beats: usize,
    /// How late every second quaver is, in beats.
    pub swing: f32,
    /// The degree of each bar's root. A `#` makes a minor chord major.
    pub chords: &'static str,
    pub motif: &'static str,
    pub tune: &'static str,
    pub stems: &'static [&'static [Part]],
}

/// Four beats to the bar, played straight.
pub const COMMON_TIME: Piece =
    Piece { about: "", bpm: 120, beats: 4, swing: 0.0, chords: "", motif: "", tune: "", stems: &[] };

impl Piece {
    pub fn frames(&self) -> usize {
        self.chords.split_whitespace().count() * self.beats * 60 * crate::RATE as usize / self.bpm
    }
}

/// What a part's degrees are counted from.
#[derive(Clone, Copy, PartialEq)]
pub enum Counting {
    Tonic,
    /// The root of the bar's chord.
    Root,
    /// The root, but kept within one octave, so that each voice moves little from chord to chord.
    RootInPlace,
}

/// What one player does. A line that is shorter than the piece goes round.
#[derive(Clone, Copy)]
pub struct Part {
    pub instrument: Instrument,
    /// Without one, the piece's tune.
    pub line: Option<&'static str>,
    pub counting: Counting,
    pub octave: i32,
    pub db: f32,
    pub pan: f32,
    /// How far its notes lie either side of `pan`.
    pub spread: f32,
    /// For each phrase of four bars, `x` to play or `.` to rest.
    pub phrases: &'static str,
    /// Seconds from one note of a chord to the next.
    pub strum: f32,
    pub echoes: bool,
    /// Kept out of the room, which would blur it.
    pub is_dry: bool,
}

pub const fn tune(instrument: Instrument) -> Part {
    Part {
        instrument,
        line: None,
        counting: Counting::Tonic,
        octave: 0,
        db: 0.0,
        pan: 0.0,
        spread: 0.0,
        phrases: "x",
        strum: 0.0,
        echoes: false,
        is_dry: false,
    }
}

/// An arpeggio or riff that follows the chords.
pub const fn figure(instrument: Instrument, line: &'static str) -> Part {
    Part { line: Some(line), counting: Counting::Root, db: -7.0, spread: 0.35, ..tune(instrument) }
}

pub const fn chords(instrument: Instrument, line: &'static str) -> Part {
    Part { counting: Counting::RootInPlace, db: -5.0, spread: 0.7, ..figure(instrument, line) }
}

pub const fn bass(instrument: Instrument, line: &'static str) -> Part {
    Part { octave: -2, db: 1.0, spread: 0.0, is_dry: true, ..figure(instrument, line) }
}

/// A line that takes no notice of the chords: drums, or a drone.
pub const fn beat(instrument: Instrument, line: &'static str, db: f32) -> Part {
    Part { line: Some(line), db, ..tune(instrument) }
}

impl Part {
    pub const fn up(self, octaves: i32) -> Self {
        Self { octave: self.octave + octaves, ..self }
    }

    pub const fn down(self, octaves: i32) -> Self {
        self.up(-octaves)
    }

    /// Louder than is usual for its kind of part.
    pub const fn db(self, db: f32) -> Self {
        Self { db: self.db + db, ..self }
    }

    pub const fn pan(self, pan: f32) -> Self {
        Self { pan, ..self }
    }

    pub const fn during(self, phrases: &'static str) -> Self {
        Self { phrases, ..self }
    }

    pub const fn strummed(self) -> Self {
        Self { strum: 0.011, spread: 0.25, ..self }
    }

    pub const fn echoing(self) -> Self {
        Self { echoes: true, ..self }
    }

    pub const fn dry(self) -> Self {
        Self { is_dry: true, ..self }
    }
}
