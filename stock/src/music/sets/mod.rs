//! The scores. Any thread.
//!
//! A tune is in phrases of four bars, a phrase to a line: the motif and an answer, the motif and another answer,
//! the motif in sequence and upside down, and the motif with a cadence. The faster pieces have a fifth phrase,
//! which builds up to that last return.

mod cartoon;
mod chiptune;
mod cozy;
mod fantasy;
mod horror;
mod scifi;
mod synthwave;
mod western;

use super::instruments::*;
use super::score::*;

pub static ALL: [&Set; 8] = [
    &fantasy::SET,
    &scifi::SET,
    &cartoon::SET,
    &horror::SET,
    &chiptune::SET,
    &cozy::SET,
    &synthwave::SET,
    &western::SET,
];

#[cfg(test)]
mod tests {
    use super::super::notation::Line;
    use super::*;

    #[test]
    fn each_bar_of_a_tune_opens_on_a_note_of_its_chord() {
        let mut clashes = Vec::new();
        for piece in ALL.iter().flat_map(|set| [&set.menu, &set.explore, &set.action, &set.stinger]) {
            let tune = Line::read(piece.tune, piece.motif);
            let roots: Vec<_> =
                piece.chords.split_whitespace().map(|chord| chord.as_bytes()[0] - b'1').collect();
            assert_eq!(tune.bars, roots.len(), "{}", piece.about);
            for note in tune.notes.iter().filter(|note| note.at.fract() == 0.0) {
                let above_root = (note.steps - i32::from(roots[note.at as usize])).rem_euclid(7);
                if ![0, 2, 4].contains(&above_root) {
                    clashes.push((piece.about, note.at));
                }
            }
        }
        assert_eq!(clashes, []);
    }
}
