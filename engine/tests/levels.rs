//! A whole mix is the same, within -100 dB, at every SIMD level and on every kind of processor.
//!
//! It needs no device library, so that `./dev cross` can run it for aarch64. There `BELFRY_MIXES` is a folder of the
//! host's mixes.

use std::path::Path;
use std::time::Duration;

use belfry::golden::{self, Audio};
use belfry::*;

/// -100 dB of full scale, for any one sample.
const TOLERANCE: f32 = 1e-5;
const LENGTH: Duration = Duration::from_millis(250);

/// Noise in each form that memory holds it in: floats, 16-bit PCM and 16-bit companded.
fn clips(audio: &Engine) -> [Clip; 3] {
    let mut random = fastrand::Rng::with_seed(1);
    let floats: Vec<f32> = (0..6_000).map(|_| random.f32() - 0.5).collect();
    let pcm = floats.iter().map(|sample| (sample * 32_768.0).round() / 32_768.0).collect();
    let mut companded = floats.clone();
    belfry_render::round_lossy(&mut companded);
    [(48_000, 1, floats), (44_100, 2, pcm), (22_050, 1, companded)]
        .map(|(rate, channels, samples)| audio.load_samples(rate, channels, &samples).unwrap())
}

/// A bus for each built-in effect.
fn buses(audio: &Engine) -> Vec<BusId> {
    let bus = |&kind: &&str| {
        let bus = audio.add_bus(kind, BusId::SFX).unwrap();
        audio.bus(bus).add_effect(Insert::boxed(effects::by_name(kind).unwrap())).unwrap();
        bus
    };
    effects::KINDS.iter().map(bus).chain([BusId::MUSIC]).collect()
}

fn mix(settings: Settings) -> Audio {
    let (audio, mut output) = Engine::offline(settings).unwrap();
    let (clips, buses) = (clips(&audio), buses(&audio));
    let car = audio.add_emitter([-3.0, 1.0, -1.0]);
    audio.emitter(car).over(LENGTH).place([3.0, 0.0, 2.0]);
    audio.bus(buses[0]).over(LENGTH).set_volume(Gain(0.2)).send(BusId::UI, 0.5).unwrap();

    let pitches = [1.0, 0.3, 1.03, 1.7, 5.0];
    for (number, &bus) in buses.iter().cycle().take(30).enumerate() {
        let play = clips[number % 3].looping().pitch(Pitch(pitches[number % 5])).bus(bus).gain(Gain(0.5));
        let play = if number % 2 == 0 { play.on(car) } else { play.pan(Pan(-0.4)) };
        let play = if number % 4 == 3 { play.low_pass(Hz(900.0)) } else { play };
        let instance = audio.at(Frame(37 * number as u64)).play(play);
        if number % 7 == 0 {
            audio
                .at(Frame(3_000))
                .instance(instance)
                .over(LENGTH)
                .set_pitch(Pitch(2.5))
                .set_low_pass(Hz(300.0));
        }
    }
    // Loud enough to work the limiter.
    audio.at(Frame(8_000)).play(clips[0].gain(Gain(6.0)));

    let samples = output.render_for(LENGTH);
    assert!(samples.iter().any(|sample| sample.abs() > 0.85));
    Audio { rate: audio.sample_rate(), channels: audio.layout().channels(), samples }
}

#[test]
fn a_whole_mix_is_the_same_at_every_level() {
    for layout in [Layout::Stereo, Layout::Surround51, Layout::Headphones] {
        for quality in [Quality::High, Quality::Fast] {
            let at = |simd| mix(Settings { layout, quality, simd, ..Settings::default() });
            let baseline = at(Simd::BASELINE);
            for simd in Simd::available() {
                let pairs = baseline.samples.iter().zip(at(simd).samples);
                let worst = pairs.map(|(a, b)| (a - b).abs()).max_by(f32::total_cmp).unwrap();
                let verdict = format!("{layout:?}, {quality:?}, {simd}: {:.1} dB", 20.0 * worst.log10());
                assert!(worst <= TOLERANCE, "{verdict}");
                println!("{verdict}");
            }
            if let Some(folder) = std::env::var_os("BELFRY_MIXES") {
                let path = Path::new(&folder).join(format!("{layout:?}-{quality:?}.wav"));
                golden::check(&baseline, path, TOLERANCE).unwrap();
            }
        }
    }
}
