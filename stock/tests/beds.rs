//! The beds: what there is, and that each is level, wide, seamless and never the same twice in a lap.

mod measure;

use std::sync::LazyLock;

use measure::{
    RATE, bank, channels, coarse, correlation, envelope, largest, lufs, mean, power, slope, true_peak_db,
};

const NAMES: [&str; 8] = ["forest", "city", "cave", "wind", "rain", "station", "shore", "night"];

type Sides = [Vec<f32>; 2];

static BEDS: LazyLock<[(&str, Sides); 8]> = LazyLock::new(|| {
    let bank = bank();
    let file = |name| bank["sound"][format!("beds.{name}")]["file"].as_str().unwrap();
    NAMES.map(|name| (name, channels(file(name)).try_into().unwrap()))
});

/// The most that a loop is like itself, when turned by at least `least` steps.
fn repetition(signal: &[f32], least: usize) -> f32 {
    correlation(signal, signal)[least..signal.len() / 2 + 1].iter().copied().fold(0.0, f32::max)
}

#[test]
fn there_are_eight_that_loop_on_the_ambience_bus() {
    let bank = bank();
    assert_eq!(belfry_stock::files().filter(|path| path.starts_with("beds/")).count(), 8);
    for (name, [left, _]) in &*BEDS {
        let sound = &bank["sound"][format!("beds.{name}")];
        assert_eq!((sound["aliases"][0].as_str(), sound["bus"].as_str()), (Some(*name), Some("ambience")));
        assert_eq!((sound["loop"].as_bool(), sound["stream"].as_bool()), (Some(true), Some(false)));
        assert!(sound["description"].is_str() && sound["tags"].is_array());
        assert!(left.len() >= 30 * RATE, "{name}");
    }
}

#[test]
fn all_are_equally_loud_with_room_for_their_peaks() {
    for (name, [left, right]) in &*BEDS {
        let (level, peak) = (lufs(&[left, right]), true_peak_db(left).max(true_peak_db(right)));
        println!("{name}: {level:.2} LUFS, {peak:.2} dB at the peak");
        assert!((level + 16.0).abs() < 0.3 && peak < -1.0, "{name}");
        assert!(mean(left).abs().max(mean(right).abs()) < 1e-4, "{name}");
    }
}

#[test]
fn the_end_runs_into_the_start() {
    let half = RATE / 4;
    for (name, side) in BEDS.iter().flat_map(|(name, sides)| sides.iter().map(move |side| (name, side))) {
        let joint = [&side[side.len() - half..], &side[..half]].concat();
        // A break in the wave stands out most in its curvature.
        let bends = slope(&slope(&joint));
        let (across, beside) =
            (largest(&bends[half - 2..half]), power(&bends[half - 480..half + 480]).sqrt());
        assert!(across < 4.0 * beside, "{name}: {across} against {beside}");
        let lull = envelope(side, 50).into_iter().fold(f32::MAX, f32::min);
        let [before, after] = [&joint[..half], &joint[half..]].map(power);
        assert!((10.0 * (after / before).log10()).abs() < 4.0, "{name}: a step in level");
        assert!(power(&joint[half - 1_200..half + 1_200]).sqrt() > lull, "{name}: a hole");
    }
}

#[test]
fn nothing_repeats_within_a_lap() {
    for (name, [left, _]) in &*BEDS {
        let wave = repetition(&coarse(left), RATE / 4);
        let swells = repetition(&envelope(left, 100), 40);
        let events = repetition(&slope(&envelope(&slope(left), 20)), 50);
        println!("{name}: {wave:.2} in the wave, {swells:.2} in its swells, {events:.2} in its events");
        assert!(wave < 0.3 && swells < 0.6 && events < 0.4, "{name}");
    }
}

#[test]
fn the_measure_of_repetition_finds_a_half_played_twice() {
    let twice = BEDS[0].1[0][..8 * RATE].repeat(2);
    assert!(repetition(&coarse(&twice), RATE / 4) > 0.99 && repetition(&envelope(&twice, 100), 40) > 0.99);
}

#[test]
fn each_is_wide_balanced_and_safe_in_mono() {
    for (name, [left, right]) in &*BEDS {
        let products: Vec<f32> = left.iter().zip(right).map(|(left, right)| left * right).collect();
        let likeness = mean(&products) / (power(left) * power(right)).sqrt();
        let balance = 10.0 * (power(left) / power(right)).log10();
        println!("{name}: the sides are {likeness:.2} alike and {balance:.1} dB apart");
        assert!((0.0..0.7).contains(&likeness) && balance.abs() < 2.0, "{name}");
    }
}

#[test]
fn no_two_are_near_copies() {
    let starts = BEDS.each_ref().map(|(_, [left, _])| coarse(&left[..1 << 20]));
    for (a, b) in (0..8).flat_map(|a| (0..a).map(move |b| (a, b))) {
        let likeness = largest(&correlation(&starts[a], &starts[b]));
        assert!(likeness < 0.1, "{} and {}: {likeness}", NAMES[a], NAMES[b]);
    }
}
