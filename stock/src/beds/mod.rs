//! The beds of ambience: long stereo loops, each a few layers. Loader threads.

mod animals;
mod built;
mod lap;
mod weather;
mod wild;

use fastrand::Rng;

use crate::shelf::Shelf;
use lap::{Lap, Layers};

const LUFS: f32 = -16.0;

/// A name, its length, its recipe, its tags and its description.
type Bed = (&'static str, f32, fn(Lap, &mut Rng) -> Layers, &'static str, &'static str);

/// The lengths differ, so that two beds that play together do not come round together.
#[rustfmt::skip]
const BEDS: [Bed; 8] = [
    ("forest", 43.0, wild::forest, "nature outdoor birds fantasy", "Songbirds and a dove among trees that stir"),
    ("city", 41.0, built::city, "urban outdoor traffic street", "Cars go by, with horns and traffic streets away"),
    ("cave", 39.0, wild::cave, "underground dungeon drips dark", "Water drips into pools in a great echoing hollow"),
    ("wind", 37.0, weather::wind, "weather outdoor gusts mountain", "Gusts that whistle, moan and blow grit about"),
    ("rain", 38.0, weather::rain, "weather outdoor storm calm", "Drops on leaves and in puddles, and thunder far off"),
    ("station", 36.0, built::station, "scifi space indoor machinery hum", "Aboard a space station: ducts, pumps and consoles"),
    ("shore", 42.0, wild::shore, "beach ocean waves outdoor", "Waves break, fizz and drain back, under gulls"),
    ("night", 40.0, wild::night, "nature outdoor crickets frogs calm", "Crickets in a field, frogs by a pond, and an owl"),
];

pub fn stock(shelf: &mut Shelf) {
    for (name, seconds, recipe, tags, description) in BEDS {
        let (path, lap) = (format!("beds/{name}_1.wav"), Lap(seconds));
        let tags: Vec<_> = ["ambience"].into_iter().chain(tags.split(' ')).collect();
        shelf.file(&path, move |dice| lap.finish(recipe(lap, dice), LUFS));
        shelf.write(&format!(
            "[sound.\"beds.{name}\"]\n\
             description = \"{description}\"\n\
             tags = {tags:?}\n\
             aliases = [\"{name}\"]\n\
             file = \"{path}\"\n\
             bus = \"ambience\"\n\
             loop = true\n\
             stream = false"
        ));
    }
}
