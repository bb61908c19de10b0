//! The music: what there is, and that each piece is level, in key, wide, seamless and like no other.

mod measure;

use std::sync::LazyLock;

use measure::{
    RATE, bank, channels, coarse, correlation, envelope, largest, lufs, mean, power, slope, true_peak_db,
};
use realfft::RealFftPlanner;

const SETS: [&str; 8] = ["fantasy", "scifi", "cartoon", "horror", "chiptune", "cozy", "synthwave", "western"];
const STATES: [(&str, usize, f32); 3] = [("menu", 1, -14.0), ("explore", 3, -14.0), ("action", 3, -13.0)];

/// What is kept of a piece, since all of them would take a gigabyte.
struct Piece {
    name: String,
    bars: f64,
    seconds: f32,
    wanted_lufs: f32,
    /// After each stem has joined: the loudness and the true peak.
    levels: Vec<(f32, f64)>,
    /// Of each side of each stem: the curvature across the seam, over that around it.
    seams: Vec<f32>,
    /// The first 16 s of each stem's left side, at a quarter of the rate.
    openings: Vec<Vec<f32>>,
    envelope: Vec<f32>,
    side_over_middle: f32,
    offset: f32,
}

static PIECES: LazyLock<Vec<Piece>> = LazyLock::new(|| {
    let bank = bank();
    let piece = |set: &str, (state, count, wanted_lufs): (&str, usize, f32)| {
        let keys = &bank["music"][set][state];
        let stems = keys.get("stems").map_or(std::slice::from_ref(keys), |stems| stems.as_array().unwrap());
        assert_eq!((stems.len(), keys["sync"].as_str()), (count, Some("bar")));
        let (mut levels, mut seams, mut openings, mut mix) = (vec![], vec![], vec![], [vec![], vec![]]);
        for stem in stems {
            let sides = channels(stem["file"].as_str().unwrap());
            for (mix, side) in mix.iter_mut().zip(&sides) {
                assert!(mix.is_empty() || mix.len() == side.len());
                mix.resize(side.len(), 0.0);
                mix.iter_mut().zip(side).for_each(|(sum, sample)| *sum += sample);
                let bends = slope(&slope(&[&side[side.len() - 240..], &side[..240]].concat()));
                seams.push(largest(&bends[238..240]) / power(&bends).sqrt().max(1.0 / 32_768.0));
            }
            levels.push((lufs(&[&mix[0], &mix[1]]), true_peak_db(&mix[0]).max(true_peak_db(&mix[1]))));
            openings.push(coarse(&sides[0][..16 * RATE]));
        }
        let [left, right] = &mix;
        let combined =
            |sign: f32| left.iter().zip(right).map(|(left, right)| left + sign * right).collect::<Vec<_>>();
        let [bpm, beats] = ["bpm", "beats_per_bar"].map(|key| keys[key].as_integer().unwrap() as f64);
        Piece {
            name: format!("{set} {state}"),
            bars: left.len() as f64 * bpm / (60.0 * RATE as f64 * beats),
            seconds: left.len() as f32 / RATE as f32,
            wanted_lufs,
            levels,
            seams,
            openings,
            envelope: envelope(left, 10),
            side_over_middle: power(&combined(-1.0)) / power(&combined(1.0)),
            offset: mean(left),
        }
    };
    SETS.iter().flat_map(|set| STATES.map(|state| piece(set, state))).collect()
});

#[test]
fn each_piece_is_whole_bars_of_at_least_thirty_seconds_and_does_not_repeat_within_them() {
    assert_eq!(belfry_stock::files().filter(|path| path.starts_with("music/")).count(), 8 * (1 + 3 + 3 + 1));
    for Piece { name, bars, seconds, envelope, .. } in &*PIECES {
        assert!(bars.fract() == 0.0 && *seconds >= 30.0, "{name}: {bars} bars in {seconds} s");
        let repetition = largest(&correlation(envelope, envelope)[100..=envelope.len() / 2]);
        assert!(repetition < 0.95, "{name}: {repetition}");
    }
}

#[test]
fn stems_add_up_to_one_loudness_with_room_for_their_peaks() {
    for Piece { name, levels, wanted_lufs, offset, .. } in &*PIECES {
        println!("{name}: {levels:.1?}");
        assert!((levels[levels.len() - 1].0 - wanted_lufs).abs() < 1.0, "{name}");
        assert!(levels.iter().all(|&(_, peak)| peak < -1.0) && offset.abs() < 1e-3, "{name}");
        assert!(levels.windows(2).all(|pair| pair[1].0 > pair[0].0 + 0.2), "{name}: a stem adds nothing");
    }
}

#[test]
fn each_is_wide_and_its_end_runs_into_its_start() {
    for Piece { name, seams, side_over_middle, .. } in &*PIECES {
        assert!(largest(seams) < 4.0, "{name}: {seams:?}");
        assert!((0.02..0.5).contains(side_over_middle), "{name}: {side_over_middle}");
    }
}

#[test]
fn each_theme_keeps_to_a_key() {
    for Piece { name, openings, .. } in &*PIECES {
        let fft = RealFftPlanner::new().plan_fft_forward(openings[0].len());
        let (mut spectrum, mut chroma) = (fft.make_output_vec(), [0.0; 12]);
        fft.process(&mut openings[0].clone(), &mut spectrum).unwrap();
        // From 110 to 1760 Hz, at 16 bins to the hertz.
        for (bin, value) in spectrum.iter().enumerate().take(16 * 1_760).skip(16 * 110) {
            chroma[(12.0 * (bin as f32 / (16.0 * 110.0)).log2()).round() as usize % 12] += value.norm_sqr();
        }
        let in_key =
            |tonic: usize| [0, 2, 4, 5, 7, 9, 11].iter().map(|step| chroma[(tonic + step) % 12]).sum::<f32>();
        // Noise would give seven twelfths.
        let share = (0..12).map(in_key).fold(0.0, f32::max) / chroma.iter().sum::<f32>();
        assert!(share > 0.85, "{name}: {share}");
    }
}

#[test]
fn no_two_stems_are_near_copies() {
    let stems: Vec<_> = PIECES
        .iter()
        .flat_map(|piece| piece.openings.iter().map(|stem| (&piece.name, &stem[..1 << 16])))
        .collect();
    for (index, (name, stem)) in stems.iter().enumerate() {
        for (other_name, other) in &stems[..index] {
            let likeness = largest(&correlation(stem, other));
            assert!(likeness < 0.8, "{name} and {other_name}: {likeness}");
        }
    }
}

#[test]
fn each_set_has_a_stinger_that_starts_and_ends_in_silence() {
    let bank = bank();
    for set in SETS {
        let sides = channels(bank["music"][set]["stingers"]["flourish"]["file"].as_str().unwrap());
        for side in &sides {
            assert!(side[0].abs().max(side[side.len() - 1].abs()) < 1e-3, "{set}");
            assert!((-12.0..-1.0).contains(&true_peak_db(side)), "{set}");
        }
    }
}
