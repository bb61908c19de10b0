//! Reads a line of music. Loader threads.
//!
//! Bars are parted by `|`, and each is shared evenly among its steps. Spaces part the steps; in a bar
//! without spaces or digits, each character is one.
//!
//! | Step | Means |
//! |---|---|
//! | `1` to `9` | A degree of the scale. Several together, as in `135`, are a chord |
//! | `,` `'` `#` `b` | After a degree: an octave down or up, a semitone up or down |
//! | `?` | After a step: softly |
//! | `x` `o` | A stroke, and a soft one |
//! | `-` `.` | Hold, and rest |
//!
//! | Bar | Means |
//! |---|---|
//! | `%` | The bar before, again |
//! | `M`, `M+2`, `M-1` | All the bars of the motif, as it is or in sequence so many degrees away |
//! | `W`, `W+3` | The motif upside down, about the third degree |

const SOFTLY: f32 = 0.5;

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Note {
    /// In bars, as is `length`.
    pub at: f32,
    pub length: f32,
    /// Steps of the scale above the first degree.
    pub steps: i32,
    pub sharps: i32,
    pub force: f32,
    /// Its place in a chord.
    pub voice: usize,
}

#[derive(Default)]
pub struct Line {
    pub notes: Vec<Note>,
    pub bars: usize,
}

impl Line {
    pub fn read(text: &str, motif: &str) -> Self {
        let (mut line, mut bar) = (Self::default(), "");
        for written in text.split('|').map(str::trim) {
            bar = if written == "%" { bar } else { written };
            match bar.split_at(1) {
                ("M", shift) => line.quote(motif, shift, |steps| steps),
                ("W", shift) => line.quote(motif, shift, |steps| 4 - steps),
                _ if bar.contains(|sign: char| sign == ' ' || sign.is_ascii_digit()) => {
                    line.bar(&bar.split_whitespace().collect::<Vec<_>>());
                }
                _ => line.bar(&bar.split_inclusive(|_| true).collect::<Vec<_>>()),
            }
        }
        line
    }

    fn quote(&mut self, motif: &str, shift: &str, turn: fn(i32) -> i32) {
        let (motif, shift, start) = (Self::read(motif, ""), shift.parse().unwrap_or(0), self.bars as f32);
        let moved = |note: &Note| Note { at: start + note.at, steps: turn(note.steps) + shift, ..*note };
        self.notes.extend(motif.notes.iter().map(moved));
        self.bars += motif.bars;
    }

    fn bar(&mut self, steps: &[&str]) {
        let length = 1.0 / steps.len() as f32;
        for (index, &step) in steps.iter().enumerate() {
            let at = self.bars as f32 + index as f32 * length;
            if step == "-" {
                let sounding = self.notes.iter_mut().filter(|note| note.at + note.length > at - 0.5 * length);
                sounding.for_each(|note| note.length += length);
            } else if step != "." {
                self.notes.extend(chord(step, at, length));
            }
        }
        self.bars += 1;
    }
}

fn chord(step: &str, at: f32, length: f32) -> Vec<Note> {
    let force = if step.ends_with(['?', 'o']) { SOFTLY } else { 1.0 };
    let mut notes: Vec<Note> = Vec::new();
    for sign in step.trim_end_matches('?').bytes() {
        let first = Note { at, length, steps: 0, sharps: 0, force, voice: notes.len() };
        match (sign, notes.last_mut()) {
            (b'x' | b'o', _) => notes.push(first),
            (b'1'..=b'9', _) => notes.push(Note { steps: i32::from(sign - b'1'), ..first }),
            (b',', Some(note)) => note.steps -= 7,
            (b'\'', Some(note)) => note.steps += 7,
            (b'#', Some(note)) => note.sharps += 1,
            (b'b', Some(note)) => note.sharps -= 1,
            _ => unreachable!("`{step}` is not a step"),
        }
    }
    notes
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_motif_is_quoted_moved_and_turned_over() {
        let line = Line::read("M | M+1 | W | W-1", "1 2 5 -");
        let steps: Vec<_> = line.notes.iter().map(|note| note.steps).collect();
        assert_eq!((line.bars, steps), (4, vec![0, 1, 4, 1, 2, 5, 4, 3, 0, 3, 2, -1]));
    }

    #[test]
    fn steps_share_a_bar_and_hold_across_its_end() {
        let line = Line::read(". 5,3#? | - . . . | x-.o | %", "");
        let notes: Vec<_> = line
            .notes
            .iter()
            .map(|note| (note.at, note.length, note.steps, note.sharps, note.force))
            .collect();
        assert_eq!(notes[..2], [(0.5, 0.75, -3, 0, 0.5), (0.5, 0.75, 2, 1, 0.5)]);
        assert_eq!(notes[4..], [(3.0, 0.5, 0, 0, 1.0), (3.75, 0.25, 0, 0, 0.5)]);
    }
}
