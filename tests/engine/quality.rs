//! The fast quality: how clean it is, and that a recording keeps it.

use belfry::scenario;

use crate::prelude::*;

fn fast() -> Settings {
    Settings { layout: Layout::Mono, quality: Quality::Fast, ..Settings::default() }
}

/// The bounds are what kira's cubic gives for 10 and 15 kHz in a 44.1 kHz clip at pitch 1.03.
#[test]
fn it_is_at_least_as_clean_as_cubic_interpolation() {
    for (share, least) in [(10.0 / 44.1, 26.4), (15.0 / 44.1, 13.8)] {
        let mut worst = f64::MAX;
        for rate in [8_000, 22_050, 44_100, 48_000, 96_000] {
            let hz = share * f64::from(rate);
            let pitches = [0.1, 0.3, 0.51, 0.94, 1.0, 1.03, 1.21, 1.49, 1.9, 2.3, 4.1, 7.0];
            for pitch in pitches.into_iter().filter(|&pitch| hz * f64::from(pitch) < 20_000.0) {
                let mut rig = Rig::new(fast());
                rig.play(rig.load_samples(rate, 1, &sine(hz, rate, 20_000)).unwrap().pitch(Pitch(pitch)));
                let tone = Tone::fit(&rig.render(8_192)[2_048..], hz * f64::from(pitch), RATE);
                assert!(
                    tone.sinad >= least,
                    "SINAD {} dB: {hz} Hz from {rate} Hz at pitch {pitch}",
                    tone.sinad
                );
                worst = worst.min(tone.sinad);
            }
        }
        println!("worst SINAD {worst:.1} dB, against {least}");
    }
}

#[test]
fn a_recording_keeps_it() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("run.toml");
    let [high, fast] = [Quality::High, Quality::Fast].map(|quality| {
        let mut rig = Rig::new(Settings { quality, record: Some(1 << 20), ..fast() });
        rig.play(rig.clip(&noise(1, 5_000)).pitch(Pitch(1.03)));
        let live = rig.render(SECOND / 5)[..5_000].to_vec();
        rig.save_recording(&path).unwrap();
        assert!(scenario::render(&path).unwrap().samples[..5_000] == live, "{quality:?}");
        live
    });
    assert!(difference(&high, &fast) > 0.01);
}
