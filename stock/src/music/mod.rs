//! The eight sets of music: their part of the bank, and their files. Loader threads.
//!
//! A set is a [`score`] in the [`notation`]. The arranger plays it on the [`instruments`], a stem at a time,
//! and the stems are mastered together.

mod arrange;
mod instruments;
mod mixdown;
mod notation;
mod score;
mod sets;
mod waiting;

use crate::Audio;
use crate::shelf::{Shelf, dice};
use score::{Piece, Set};

/// Each stem's name, and the intensity at which it joins.
const STEMS: [(&str, f32); 3] = [("theme", 0.0), ("drive", 0.3), ("peak", 0.65)];
/// Below the music that it plays over, so that their sum is not much louder.
const STINGER_LUFS: f32 = -16.0;

pub fn stock(shelf: &mut Shelf) {
    for set in sets::ALL {
        state(shelf, set, "menu", &set.menu, -14.0);
        state(shelf, set, "explore", &set.explore, -14.0);
        state(shelf, set, "action", &set.action, -13.0);
        stinger(shelf, set);
    }
}

fn state(shelf: &mut Shelf, set: &'static Set, state: &str, piece: &'static Piece, lufs: f32) {
    let name = format!("music/{}_{state}", set.name);
    let mut stems = Vec::new();
    for (index, (stem, from)) in STEMS.into_iter().enumerate().take(piece.stems.len()) {
        let (name, path) = (name.clone(), format!("{name}_{stem}.wav"));
        stems.push(format!("{{ file = {path:?}, from = {from} }}"));
        shelf.file(&path, move |_| waiting::take(&name, index, || looped(&name, set, piece, lufs)));
    }
    let body = match stems.len() {
        1 => format!("file = \"{name}_{}.wav\"", STEMS[0].0),
        _ => format!("stems = [{}]", stems.join(", ")),
    };
    shelf.write(&format!(
        "[music.{}.{state}]\n{}\n{body}\nbpm = {}\nbeats_per_bar = {}\nsync = \"bar\"",
        set.name,
        shared_keys(set, piece),
        piece.bpm,
        piece.beats
    ));
}

fn stinger(shelf: &mut Shelf, set: &'static Set) {
    let (piece, path) = (&set.stinger, format!("music/{}_stinger.wav", set.name));
    let keys = shared_keys(set, piece);
    shelf.write(&format!("[music.{}.stingers.flourish]\n{keys}\nfile = {path:?}", set.name));
    shelf.file(&path, move |dice| {
        let sound = arrange::stem(set, piece, piece.stems[0], dice);
        mixdown::together(vec![mixdown::faded(sound)], STINGER_LUFS).remove(0)
    });
}

fn shared_keys(set: &Set, piece: &Piece) -> String {
    format!("description = {:?}\ntags = {:?}\nstream = false", piece.about, set.tags)
}

fn looped(name: &str, set: &Set, piece: &Piece, lufs: f32) -> Vec<Audio> {
    let mut dice = dice(name);
    let stems = piece.stems.iter().map(|parts| arrange::stem(set, piece, parts, &mut dice));
    mixdown::together(stems.map(|stem| mixdown::centred(stem.wrapped(piece.frames()))).collect(), lufs)
}
