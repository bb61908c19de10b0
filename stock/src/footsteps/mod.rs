//! Footsteps: each surface in each kind of footwear, and the sound that chooses among them. Loader threads.

mod firm;
mod foot;
mod loose;

use fastrand::Rng;

use crate::shelf::Shelf;
use crate::synth::Track;
use foot::{FOOTWEAR, Touch};

const TAKES: usize = 4;

struct Surface {
    name: &'static str,
    /// Its answer to a heel or a toe.
    sound: fn(&Touch, &mut Rng) -> Track,
    place: &'static str,
    tag: &'static str,
    /// The other families of surface to which it is the nearest.
    serves: &'static str,
}

/// The first is the default.
#[rustfmt::skip]
static SURFACES: [Surface; 8] = [
    Surface { name: "stone", sound: firm::stone, place: "on gritty paving", tag: "hard", serves: "brick ceramic concrete glass rock" },
    Surface { name: "wood", sound: firm::wood, place: "on floorboards", tag: "hollow", serves: "composite leather plastic rubber" },
    Surface { name: "metal", sound: firm::metal, place: "on a steel plate", tag: "ringing", serves: "energy grate" },
    Surface { name: "gravel", sound: loose::gravel, place: "among loose stones", tag: "crunchy", serves: "mineral" },
    Surface { name: "sand", sound: loose::sand, place: "in dry sand", tag: "soft", serves: "dirt fabric foam ground" },
    Surface { name: "snow", sound: loose::snow, place: "in cold snow", tag: "crunchy", serves: "ice" },
    Surface { name: "grass", sound: loose::grass, place: "through grass", tag: "soft", serves: "organic paper vegetation" },
    Surface { name: "water", sound: loose::water, place: "in a puddle", tag: "splashy", serves: "flesh liquid mud" },
];

pub fn stock(shelf: &mut Shelf) {
    for surface in &SURFACES {
        for footwear in &FOOTWEAR {
            let (Surface { name, place, tag, .. }, worn) = (surface, footwear.name);
            let takes: [_; TAKES] =
                std::array::from_fn(|take| format!("footsteps/{name}_{worn}_{}.wav", take + 1));
            for (take, path) in takes.iter().enumerate() {
                shelf.file(path, move |dice| footwear.step(surface.sound, take as f32 / TAKES as f32, dice));
            }
            shelf.write(&format!(
                "[sound.\"footsteps.{name}_{worn}\"]\n\
                 description = \"{} {place}\"\n\
                 tags = [\"footsteps\", \"{name}\", \"{worn}\", \"{tag}\"]\n\
                 takes = {takes:?}\n\
                 jitter = {{ cents = 60, db = 1 }}",
                footwear.description
            ));
        }
    }
    shelf.write(&chooser());
    shelf.write("[footsteps]\nsound = \"footstep\"");
}

fn chooser() -> String {
    let mut toml = String::from(
        "[sound.footstep]\n\
         description = \"One step, to suit the signals surface and footwear\"\n\
         tags = [\"footsteps\", \"walk\"]\n\
         by = \"surface\"\n",
    );
    for surface in &SURFACES {
        for family in [surface.name].into_iter().chain(surface.serves.split(' ')) {
            toml += &format!("cases.{family} = {}\n", by_footwear(surface));
        }
    }
    toml + "otherwise = " + &by_footwear(&SURFACES[0])
}

fn by_footwear(Surface { name, .. }: &Surface) -> String {
    let cases =
        FOOTWEAR.each_ref().map(|worn| format!("cases.{0}.use = \"footsteps.{name}_{0}\"", worn.name));
    format!("{{ by = \"footwear\", {}, otherwise.use = \"footsteps.{name}_shoe\" }}", cases.join(", "))
}
