//! What files of each codec, and files with odd headers, sound like through the engine.

use crate::prelude::*;

/// The length that the clip reports and all that it plays, at its own rate, preloaded and then streamed.
fn heard(file: impl Fn() -> AudioFile) -> [(usize, Vec<f32>); 2] {
    let sample_rate = Rig::mono().load(file()).unwrap().sample_rate().unwrap();
    [Engine::load, Engine::stream].map(|load| {
        let mut rig =
            Rig::new(Settings { sample_rate, layout: Layout::Mono, voices: 1, ..Settings::default() });
        let clip = load(&rig, file()).unwrap();
        let frames = clip.frames().unwrap() as usize;
        rig.play(&clip);
        let mut output = rig.render(frames + SECOND);
        assert_eq!(peak(&output.split_off(frames + DECLICK)), 0.0, "{clip:?} plays past its length");
        output.truncate(frames);
        (frames, output)
    })
}

#[test]
fn every_codec_that_records_its_padding_starts_and_ends_with_the_original() {
    let Some(folder) = corpus("formats/gapless") else { return };
    let sets = [
        ("loop_44100", &[".flac", ".mp3", ".ogg", "_aac.m4a"][..]),
        ("loop_48000", &[".flac", ".mp3", ".ogg", ".opus", "_aac.m4a", "_alac.m4a"]),
    ];
    for (stem, endings) in sets {
        let [(length, original), _] = heard(|| folder.join(format!("{stem}.wav")).into());
        for ending in endings {
            for (frames, copy) in heard(|| folder.join(format!("{stem}{ending}")).into()) {
                let error = |from: usize| {
                    rms(&copy[3..length - 3]
                        .iter()
                        .zip(&original[from..])
                        .map(|(a, b)| a - b)
                        .collect::<Vec<_>>())
                };
                assert_eq!(frames, length, "{stem}{ending}");
                assert_eq!((0..=6).min_by(|&a, &b| error(a).total_cmp(&error(b))), Some(3), "{stem}{ending}");
                assert!(error(3) < 0.2 * rms(&original), "{stem}{ending}");
            }
        }
    }
}

#[test]
fn a_wav_with_a_wrong_size_or_alignment_plays_whole() {
    let samples = noise(1, 10_000);
    let good = wav_bytes(RATE, 1, &samples);
    let data_size = good.len() - 4 * samples.len() - 4;
    let mistakes: [(usize, &[u8]); 5] =
        [(4, &[40, 0, 0, 0]), (4, &[0xff; 4]), (32, &[1, 0]), (data_size, &[0; 4]), (data_size, &[0xff; 4])];
    for (offset, mistake) in mistakes {
        let mut bytes = good.clone();
        bytes[offset..][..mistake.len()].copy_from_slice(mistake);
        for (_, output) in heard(|| AudioFile::bytes("odd.wav", bytes.clone())) {
            assert!(output == samples, "{mistake:?} at {offset}");
        }
    }
}

#[test]
fn a_chained_ogg_plays_every_link() {
    let Some(path) = corpus("formats/gapless/loop_48000.ogg") else { return };
    let link = std::fs::read(path).unwrap();
    let [(_, once), _] = heard(|| AudioFile::bytes("link.ogg", link.clone()));
    for (_, output) in heard(|| AudioFile::bytes("chain.ogg", link.repeat(3))) {
        assert_eq!(output.len(), 3 * once.len());
        // A clip that opens mid-wave is eased in, and its later links are not.
        output.chunks(once.len()).for_each(|link| assert!(link[DECLICK..] == once[DECLICK..]));
    }
}

#[test]
fn a_stream_reports_the_length_that_decodes() {
    let rig = Rig::mono();
    let lengths =
        |path: &std::path::Path| Some([rig.load(path).ok()?.frames(), rig.stream(path).ok()?.frames()]);
    let files = crate::streams::files_in(&crate::streams::FOLDERS);
    let wrong: Vec<_> =
        files.iter().filter_map(|path| Some((path, lengths(path).filter(|[a, b]| a != b)?))).collect();
    assert!(wrong.is_empty(), "{wrong:?}");
}
