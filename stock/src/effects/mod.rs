//! The one-shots and the vehicles' loops. Loader threads.
//!
//! They are mono, and dry unless a room is part of the sound, as the engine places them.

mod air;
mod bodies;
mod creatures;
mod impacts;
mod loops;
mod magic;
mod motor;
mod pickups;
mod throat;
mod ui;
mod vehicles;
mod weapons;

use fastrand::Rng;
use fundsp::prelude32::highpass_hz;

use crate::Audio;
use crate::shelf::Shelf;
use crate::synth::{Track, curve, frames, master};

const TAKES: usize = 3;

/// Pitch within 6% and level within 10%.
const JITTER: &str = "jitter = { cents = [-107, 101], db = [-0.92, 0.83] }";

/// The sounds whose ids start alike.
struct Group {
    name: &'static str,
    /// The bank's keys for each of them.
    keys: &'static str,
    sounds: &'static [Sound],
}

struct Sound {
    name: &'static str,
    description: &'static str,
    /// With spaces between.
    tags: &'static str,
    seconds: f32,
    /// Lower for a sharp sound, whose peaks need the room.
    lufs: f32,
    /// Given the number of the take, from 0.
    recipe: fn(usize, &mut Rng) -> Track,
}

pub fn stock(shelf: &mut Shelf) {
    let groups = [
        &ui::GROUP,
        &impacts::GROUP,
        &weapons::GROUP,
        &magic::GROUP,
        &pickups::GROUP,
        &vehicles::GROUP,
        &creatures::GROUP,
    ];
    for Group { name: group, keys, sounds } in groups {
        for sound in *sounds {
            let takes: [_; TAKES] =
                std::array::from_fn(|take| format!("effects/{group}/{}_{}.wav", sound.name, take + 1));
            for (take, path) in takes.iter().enumerate() {
                shelf.file(path, move |dice| sound.take(take, dice));
            }
            let heading = heading(&format!("{group}.{}", sound.name), sound.description, sound.tags);
            shelf.write(&format!("{heading}\ntakes = {takes:?}\n{JITTER}\n{keys}"));
        }
    }
    loops::stock(shelf);

    let (marker, path) = (&ui::MISSING, "effects/missing.wav");
    shelf.file(path, |dice| marker.take(0, dice));
    shelf.write(&format!("{}\nfile = {path:?}", heading(marker.name, marker.description, marker.tags)));
}

fn heading(id: &str, description: &str, tags: &str) -> String {
    let tags: Vec<_> = tags.split(' ').collect();
    format!("[sound.{id:?}]\ndescription = {description:?}\ntags = {tags:?}")
}

impl Sound {
    fn take(&self, take: usize, dice: &mut Rng) -> Audio {
        let mut track = (self.recipe)(take, dice);
        track.0.resize(frames(self.seconds), 0.0);
        let edges = curve([(0.0, 0.0), (0.0003, 1.0), (0.85 * self.seconds, 1.0), (self.seconds, 0.0)]);
        master(&[track.centred().shape(edges)], self.lufs)
    }
}

impl Track {
    /// Without DC, or rumble too low to hear.
    fn centred(self) -> Self {
        self.padded(0.0).through(highpass_hz(28.0, 0.7))
    }

    /// Longer by `seconds`, for a filter to ring into. The offset keeps that filter from going denormal.
    fn padded(mut self, seconds: f32) -> Self {
        self.0.resize(self.0.len() + frames(seconds), 0.0);
        self.map(|sample| sample + 1e-12)
    }

    /// Overloaded, as air and microphones are by a loud sound. The peak is 1.
    fn driven(self, drive: f32) -> Self {
        self.normalised().map(|sample| sample * drive / (1.0 + (sample * drive).powi(2)).sqrt()).normalised()
    }
}
