//! The effects, measured from their samples.

use std::collections::BTreeMap;
use std::sync::LazyLock;

use realfft::RealFftPlanner;

const IDS: [(&str, &str); 7] = [
    ("ui", "back click close confirm error hover notify open"),
    ("impacts", "glass metal punch stone thud wood"),
    ("weapons", "arrow_hit bow_shot explosion laser pistol reload sword_clash sword_swing"),
    ("magic", "buff cast fireball heal ice lightning teleport"),
    ("pickups", "coin gem health item key powerup"),
    ("vehicles", "boost door engine_start horn hover_pass skid"),
    ("creatures", "bird critter growl insect roar slime wolf zombie"),
];

static CLIPS: LazyLock<BTreeMap<&str, Vec<f32>>> = LazyLock::new(|| {
    let clip = |path| {
        let audio = belfry_stock::render(path).unwrap();
        assert_eq!(audio.channels, 1, "{path}");
        (path, audio.samples.iter().map(|&sample| f32::from(sample) / 32_768.0).collect())
    };
    belfry_stock::files().filter(|path| path.starts_with("effects/")).map(clip).collect()
});

fn ids() -> impl Iterator<Item = String> {
    IDS.iter().flat_map(|(group, names)| names.split(' ').map(move |name| format!("{group}.{name}")))
}

fn takes(id: &str) -> [&'static [f32]; 3] {
    [1, 2, 3].map(|take| &CLIPS[&*format!("effects/{}_{take}.wav", id.replace('.', "/"))][..])
}

fn dot(a: &[f32], b: &[f32]) -> f32 {
    a.iter().zip(b).map(|(a, b)| a * b).sum()
}

fn peak(clip: &[f32]) -> f32 {
    clip.iter().fold(0.0, |peak, sample| sample.abs().max(peak))
}

fn powers(clip: &[f32], size: usize, planner: &mut RealFftPlanner<f32>) -> Vec<f32> {
    let (fft, mut input) = (planner.plan_fft_forward(size), clip.to_vec());
    let mut bins = fft.make_output_vec();
    input.resize(size, 0.0);
    fft.process(&mut input, &mut bins).unwrap();
    bins.iter().map(|bin| bin.norm_sqr()).collect()
}

fn centroid(clip: &[f32]) -> f32 {
    let powers = powers(clip, 1 << 17, &mut RealFftPlanner::new());
    let hz: Vec<_> = (0..powers.len()).map(|bin| bin as f32 * 48_000.0 / 131_072.0).collect();
    dot(&powers, &hz) / powers.iter().sum::<f32>()
}

/// The frames by which 99% of the energy has passed.
fn decay(clip: &[f32]) -> f32 {
    let mut left = 0.99 * dot(clip, clip);
    let spent = |sample: &f32| {
        left -= sample * sample;
        left <= 0.0
    };
    clip.iter().position(spent).unwrap() as f32
}

/// By ITU-R BS.1770, from its printed coefficients, less its constant.
fn loudness(clip: &[f32]) -> f32 {
    let mut clip = clip.to_vec();
    clip.resize(clip.len().max(19_200), 0.0);
    for [b0, b1, b2, a1, a2] in [
        [1.535_125, -2.691_696, 1.198_393, -1.690_659, 0.732_481],
        [1.0, -2.0, 1.0, -1.990_047_455, 0.990_072_25],
    ] {
        let (mut first, mut second) = (0.0, 0.0);
        for sample in &mut clip {
            let input = f64::from(*sample);
            let output = b0 * input + first;
            (first, second, *sample) =
                (b1 * input - a1 * output + second, b2 * input - a2 * output, output as f32);
        }
    }
    let blocks: Vec<_> =
        clip.windows(19_200).step_by(4_800).map(|block| dot(block, block) / 19_200.0).collect();
    let mean_above = |gate: f32| {
        let kept = blocks.iter().filter(|&&block| block > gate);
        kept.clone().sum::<f32>() / kept.count() as f32
    };
    10.0 * mean_above(0.1 * mean_above(1.17e-7)).log10()
}

#[test]
fn every_sound_is_in_the_bank_with_its_defaults() {
    assert_eq!((ids().count(), CLIPS.len()), (49, 49 * 3 + 6 + 1));
    for id in ids() {
        let (_, rest) = belfry_stock::bank().split_once(&format!("[sound.{id:?}]")).expect(&id);
        let (entry, ui) = (rest.split("\n\n").next().unwrap(), id.starts_with("ui."));
        assert!(entry.contains("jitter") && entry.matches(".wav").count() == 3, "{id}");
        assert_eq!(entry.contains("cooldown = 0.05"), ui || id.starts_with("pickups."), "{id}");
        assert_eq!(entry.contains("bus = \"ui\"\ndistance = false"), ui, "{id}");
        assert_eq!(entry.contains("max_distance = 30"), !ui, "{id}");
    }
}

#[test]
fn takes_are_within_a_decibel() {
    for id in ids() {
        let mut levels = takes(&id).map(loudness);
        levels.sort_by(f32::total_cmp);
        assert!(levels[2] - levels[0] < 1.0, "{id}: {levels:?}");
    }
}

#[test]
fn nothing_clips_clicks_or_carries_dc() {
    for (path, clip) in &*CLIPS {
        assert!((0.1..0.891).contains(&peak(clip)), "{path}: {}", peak(clip));
        assert!(clip.iter().sum::<f32>().abs() < 0.001 * clip.len() as f32, "{path}");
        let end = clip.len();
        if path.starts_with("effects/vehicle/") {
            let steps: Vec<_> = clip.windows(2).map(|pair| pair[1] - pair[0]).collect();
            let nearby = peak(&steps[..480]).max(peak(&steps[end - 480..]));
            assert!((clip[0] - clip[end - 1]).abs() <= nearby, "{path} has a seam");
            let seam = [&clip[end - 2_400..], &clip[..2_400]].concat();
            let level = (dot(&seam, &seam) / 4_800.0) / (dot(clip, clip) / end as f32);
            assert!((0.5..2.0).contains(&level), "{path}: {level}");
        } else {
            assert!(clip[0].abs() < 0.001 && peak(&clip[end - 24..]) < 0.002, "{path}");
        }
    }
}

#[test]
fn no_two_clips_are_near_copies() {
    let mut planner = RealFftPlanner::new();
    let mut spectrogram = |clip: &[f32]| -> Vec<f32> {
        clip.chunks(1_024)
            .flat_map(|frame| powers(frame, 1_024, &mut planner).into_iter().take(256))
            .map(f32::sqrt)
            .collect()
    };
    let unit = |values: &[f32]| -> Vec<f32> {
        let length = dot(values, values).sqrt();
        values.iter().map(|value| value / length).collect()
    };
    let clips: Vec<_> =
        CLIPS.iter().map(|(path, clip)| (path, unit(clip), unit(&spectrogram(clip)))).collect();
    let (mut waves, mut pictures) = (Vec::new(), Vec::new());
    for (index, a) in clips.iter().enumerate() {
        for b in &clips[..index] {
            waves.push((dot(&a.1, &b.1).abs(), a.0, b.0));
            pictures.push((dot(&a.2, &b.2), a.0, b.0));
        }
    }
    let [wave, picture] =
        [waves, pictures].map(|pairs| pairs.into_iter().max_by(|a, b| a.0.total_cmp(&b.0)).unwrap());
    println!("the likest are {wave:?} and {picture:?}");
    assert!(wave.0 < 0.8 && picture.0 < 0.95);
}

#[test]
fn materials_and_sizes_tell() {
    let exceeds = |measure: fn(&[f32]) -> f32, more: &str, factor: f32, less: &str| {
        let (high, low) = (takes(more).map(measure), takes(less).map(measure));
        assert!(high.iter().all(|&high| high > factor * peak(&low)), "{more} {high:?}, {less} {low:?}");
    };
    exceeds(decay, "impacts.metal", 4.0, "impacts.wood");
    exceeds(decay, "weapons.explosion", 3.0, "weapons.pistol");
    exceeds(centroid, "impacts.glass", 3.0, "impacts.stone");
    exceeds(centroid, "impacts.wood", 1.5, "impacts.thud");
    exceeds(centroid, "creatures.critter", 4.0, "creatures.growl");
}
