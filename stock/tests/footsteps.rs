//! The footsteps: what there is, how it is chosen, and how each take measures.

mod measure;

use std::iter::repeat;
use std::sync::LazyLock;

use belfry_assets::bank::SURFACE_FAMILIES;
use measure::{
    RATE, bank, channels, coarse, correlation, envelope, largest, lufs, mean, power, slope, true_peak_db,
};

const SURFACES: [&str; 8] = ["grass", "gravel", "metal", "sand", "snow", "stone", "water", "wood"];
const FOOTWEAR: [&str; 3] = ["barefoot", "boot", "shoe"];

static STEPS: LazyLock<Vec<(&str, Vec<f32>)>> = LazyLock::new(|| {
    let mono = |path| <[_; 1]>::try_from(channels(path)).map(|[samples]| (path, samples)).unwrap();
    belfry_stock::files().filter(|path| path.starts_with("footsteps/")).map(mono).collect()
});

fn steps(part: &str) -> impl Iterator<Item = &'static (&'static str, Vec<f32>)> {
    STEPS.iter().filter(move |(path, _)| path.contains(part))
}

/// The frequency of the sine whose slope is as steep, averaged over the takes.
fn brightness(part: &str) -> f32 {
    let hz = |samples: &[f32]| {
        (power(&slope(samples)) / power(samples)).sqrt() * RATE as f32 / std::f32::consts::TAU
    };
    mean(&steps(part).map(|(_, samples)| hz(samples)).collect::<Vec<_>>())
}

#[test]
fn each_surface_has_four_takes_in_each_footwear() {
    let bank = bank();
    assert_eq!(STEPS.len(), 96);
    for (surface, worn) in SURFACES.iter().flat_map(|surface| FOOTWEAR.map(|worn| (surface, worn))) {
        let sound = &bank["sound"][format!("footsteps.{surface}_{worn}")];
        let takes: Vec<_> =
            sound["takes"].as_array().unwrap().iter().flat_map(|take| take.as_str()).collect();
        let files: Vec<_> = steps(&format!("/{surface}_{worn}_")).map(|step| step.0).collect();
        assert_eq!((takes.len(), takes), (4, files));
        assert!(sound["description"].is_str() && sound["tags"].is_array());
    }
}

#[test]
fn every_family_has_a_step_in_each_footwear() {
    let bank = bank();
    let step = &bank["sound"][bank["footsteps"]["sound"].as_str().unwrap()];
    assert_eq!(step["by"].as_str(), Some("surface"));
    let surface_of = |case: &toml::Value| {
        let shoe = case["otherwise"]["use"].as_str().unwrap();
        let surface =
            SURFACES.into_iter().find(|surface| shoe == format!("footsteps.{surface}_shoe")).unwrap();
        assert_eq!(case["by"].as_str(), Some("footwear"));
        for worn in FOOTWEAR {
            assert_eq!(case["cases"][worn]["use"].as_str().unwrap(), format!("footsteps.{surface}_{worn}"));
        }
        surface
    };
    for family in SURFACE_FAMILIES {
        assert!(SURFACES.contains(&surface_of(&step["cases"][family])));
    }
    let near = [("grate", "metal"), ("concrete", "stone"), ("mud", "water"), ("vegetation", "grass")];
    for (family, surface) in SURFACES.map(|surface| (surface, surface)).into_iter().chain(near) {
        assert_eq!(surface_of(&step["cases"][family]), surface);
    }
    assert_eq!(surface_of(&step["otherwise"]), "stone");
}

#[test]
fn surfaces_are_level_and_footwear_sets_the_weight() {
    for (worn, expected) in [("boot", -24.5), ("shoe", -26.0), ("barefoot", -29.0)] {
        for (path, samples) in steps(worn) {
            let level = lufs(&[&samples[..RATE * 4 / 10]]);
            assert!((level - expected).abs() < 0.2, "{path}: {level} LUFS");
        }
    }
}

#[test]
fn nothing_clips_clicks_or_carries_an_offset() {
    for (path, samples) in &*STEPS {
        assert!(true_peak_db(samples) < -1.0, "{path}: {} dB", true_peak_db(samples));
        assert!(samples[0] == 0.0 && largest(&samples[samples.len() - 48..]) < 1e-4, "{path}");
        assert!(mean(samples).abs() < 1e-4, "{path}");
    }
}

#[test]
fn on_a_firm_floor_the_toe_follows_the_heel() {
    for (path, samples) in ["stone", "wood", "metal"].into_iter().flat_map(steps) {
        // The treble shows each blow, even while the floor still rings with the last.
        let levels = envelope(&slope(samples), 10);
        let rise = |at: usize| largest(&levels[at..at + 2]) / levels[at - 1];
        let toe = (6..17).max_by(|&a, &b| rise(a).total_cmp(&rise(b))).unwrap();
        assert!(rise(toe) > 1.41, "{path}: a rise of {}", rise(toe));
        assert!(largest(&levels[..4]) > largest(&levels[toe..]), "{path}: the heel is the louder");
    }
}

#[test]
fn materials_and_soles_colour_a_step() {
    for surface in SURFACES {
        let [bare, shod] = ["barefoot", "shoe"].map(|worn| brightness(&format!("{surface}_{worn}")));
        assert!(bare < shod, "{surface}: {bare} Hz bare and {shod} Hz shod");
    }
    assert!(brightness("gravel") > 1.5 * brightness("sand") && brightness("sand") > 1.5 * brightness("wood"));
    let tail = |part| steps(part).map(|(_, samples)| power(&samples[RATE / 4..])).sum::<f32>();
    assert!(tail("metal") > 4.0 * tail("stone"));
}

#[test]
fn no_two_takes_are_near_copies() {
    let padded = |samples| coarse(samples).into_iter().chain(repeat(0.0)).take(8_192).collect();
    let takes: Vec<Vec<f32>> = STEPS.iter().map(|(_, samples)| padded(samples)).collect();
    let mut nearest = (0.0, "", "");
    for (a, b) in (0..96).flat_map(|a| (0..a).map(move |b| (a, b))) {
        let likeness = largest(&correlation(&takes[a], &takes[b]));
        if likeness > nearest.0 {
            nearest = (likeness, STEPS[a].0, STEPS[b].0);
        }
    }
    println!("{nearest:?}");
    assert!(nearest.0 < 0.9, "{nearest:?}");
}
