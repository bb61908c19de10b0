//! The converter between the mix and a device with another rate or layout.

use belfry::{Layout, Simd};
use belfry_render::{Config, Converter};
use belfry_tests::assert_near;
use belfry_tests::measure::{Tone, channel, db, peak};
use belfry_tests::rig::{RATE, SECOND};
use belfry_tests::signal::{noise, sine, spread};

use crate::take_turn;

const DEVICE_RATES: [u32; 7] = [8_000, 22_050, 44_100, 48_000, 48_001, 96_000, 192_000];

/// Converts a mix at the default rate into `frames` frames, in callbacks that may not touch the heap.
fn convert(
    (layout, mix): (Layout, &[f32]),
    (rate, channels): (u32, usize),
    frames: usize,
    mut callback_size: impl FnMut() -> usize,
) -> Vec<f32> {
    let config = Config {
        sample_rate: RATE,
        layout,
        block: 256,
        voices: 1,
        buses: 1,
        simd: Simd::default(),
        quality: Default::default(),
    };
    let mut converter = Converter::new(&config, rate, channels);
    let (mut mix, mut output) = (mix.iter().copied(), vec![f32::NAN; frames * channels]);
    let heap = allocation_counter::measure(|| {
        let mut rest = &mut output[..];
        while !rest.is_empty() {
            let (callback, later) = rest.split_at_mut(rest.len().min(callback_size() * channels));
            converter.convert(callback, |wanted| wanted.fill_with(|| mix.next().unwrap_or(0.0)));
            rest = later;
        }
    });
    assert_eq!((heap.count_total, heap.count_current), (0, 0), "{layout:?} to {channels} at {rate}");
    output
}

#[test]
fn every_channel_is_overwritten() {
    let _turn = take_turn();
    for layout in Layout::ALL {
        let mix = spread(&noise(1, 8_000), layout.channels());
        for device in
            DEVICE_RATES.into_iter().flat_map(|rate| [1, 2, 3, 4, 6, 8, 12].map(|channels| (rate, channels)))
        {
            let loudest = peak(&convert((layout, &mix), device, 1_000, || 300));
            assert!(loudest > 0.01 && loudest <= 1.0, "{layout:?} to {device:?} peaks at {loudest}");
        }
    }
}

#[test]
fn the_size_of_the_callback_makes_no_difference() {
    let _turn = take_turn();
    let (mix, mut random) = (noise(2, 2 * SECOND), fastrand::Rng::with_seed(2));
    for rate in DEVICE_RATES {
        let run = |size: &mut dyn FnMut() -> usize| convert((Layout::Stereo, &mix), (rate, 2), 6_000, size);
        let whole = run(&mut || 96_000);
        assert!(whole == run(&mut || 1), "single frames at {rate}");
        assert!(whole == run(&mut || random.usize(..700)), "random sizes at {rate}");
    }
}

#[test]
fn a_tone_keeps_its_pitch_level_and_purity() {
    let _turn = take_turn();
    for rate in DEVICE_RATES {
        for hz in [100.0, 1_000.0, 10_000.0, 15_000.0].into_iter().filter(|&hz| hz < 0.35 * f64::from(rate)) {
            let output =
                convert((Layout::Mono, &sine(hz, RATE, SECOND)), (rate, 1), rate as usize / 2, || 441);
            let tone = Tone::fit(&output[500..], hz, rate);
            println!("{hz} Hz at {rate}: SINAD {:.1} dB", tone.sinad);
            assert!(tone.sinad >= 70.0, "{hz} Hz at {rate} has a SINAD of {} dB", tone.sinad);
            assert_near!(db(tone.amplitude / 0.5), 0.0, 0.5, "{hz} Hz at {rate}");
        }
    }
}

#[test]
fn what_a_slow_device_cannot_carry_does_not_alias() {
    let _turn = take_turn();
    for rate in [8_000, 16_000, 22_050] {
        let output = convert((Layout::Mono, &sine(15_000.0, RATE, SECOND)), (rate, 1), 4_000, || 512);
        let alias = db(f64::from(peak(&output[500..])) / 0.5);
        assert!(alias < -60.0, "15 kHz comes through a rate of {rate} at {alias} dB");
    }
}

#[test]
fn stereo_reaches_the_front_pair_unchanged() {
    let _turn = take_turn();
    let mix = noise(3, 2_000);
    let output = convert((Layout::Stereo, &mix), (RATE, 8), 1_000, || 77);
    for speaker in 0..8 {
        let expected = if speaker < 2 { channel(&mix, speaker, 2) } else { vec![0.0; 1_000] };
        assert!(channel(&output, speaker, 8) == expected, "speaker {speaker}");
    }
}
