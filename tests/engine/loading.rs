//! The ways to get a clip.

use std::io::Cursor;

use crate::prelude::*;

#[test]
fn paths_bytes_readers_and_samples_give_the_same_sound() {
    let samples = noise(1, 30_000);
    let bytes = wav_bytes(RATE, 1, &samples);
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("épée (1).ogg");
    std::fs::write(&path, &bytes).unwrap();

    let files =
        [path.into(), AudioFile::bytes("b", bytes.clone()), AudioFile::reader("r", Cursor::new(bytes))];
    for file in files {
        let mut rig = Rig::mono();
        let clips = [
            rig.load(file.clone()).unwrap(),
            rig.stream(file.clone()).unwrap(),
            rig.load_in_background(file.clone()),
            rig.stream_in_background(file),
        ];
        for clip in &clips {
            assert_eq!(
                (clip.frames(), clip.duration(), clip.channels()),
                (Some(30_000), Some(ms(625)), Some(1))
            );
            rig.play(clip.gain(Gain(0.25)));
        }
        assert!(difference(&rig.render(30_000), &samples) < 1e-7);
    }
}

#[test]
fn errors_name_the_file_and_the_cause() {
    let rig = Rig::mono();
    let message = |result: Result<Clip, Error>| result.unwrap_err().to_string();
    assert!(message(rig.load("sounds/gone.ogg")).starts_with("sounds/gone.ogg: "));
    let empty = message(rig.stream(AudioFile::bytes("void.wav", [])));
    assert!(empty.contains("void.wav") && empty.contains("empty"), "{empty}");
    assert!(message(rig.load_samples(0, 1, &[])).contains("sample rate is 0"));
    assert!(message(rig.load_samples(RATE, 9, &[])).contains("channels is 9"));
    assert!(message(rig.load_samples(RATE, 2, &[0.0; 3])).contains("3 samples"));
    let settings = Settings { voices: 0, ..Settings::default() };
    assert!(Engine::offline(settings).err().unwrap().to_string().contains("voices is 0"));
}

#[test]
fn a_clip_of_no_frames_ends_at_once_even_when_looped() {
    for streamed in [false, true] {
        let mut rig = Rig::mono();
        let id = rig.play(rig.clip_as(streamed, RATE, &[]).looping());
        assert_eq!(peak(&rig.render(2_000)), 0.0);
        assert_eq!(endings(&rig.update()), [(id, Ending::Finished)]);
    }
}

#[test]
fn a_truncated_file_plays_what_it_has_with_one_warning() {
    let samples = noise(1, 30_000);
    let mut bytes = wav_bytes(RATE, 1, &samples);
    bytes.truncate(bytes.len() - 4 * 10_000);
    for load in [Engine::load, Engine::stream, Engine::load_compressed] {
        let mut rig = Rig::mono();
        rig.play(load(&rig, AudioFile::bytes("cut.wav", bytes.clone())).unwrap().looping());
        assert_eq!(rig.render(60_000), samples[..20_000].repeat(3));
        let warnings = rig
            .update()
            .into_iter()
            .filter(|event| matches!(event, Event::Warning(text) if text.contains("cut.wav")));
        assert_eq!(warnings.count(), 1);
    }
}

#[test]
fn a_clip_outlives_its_engine_and_plays_in_another() {
    let clip = Rig::mono().clip(&[0.5; 10]);
    let mut rig = Rig::mono();
    rig.play(clip.looping());
    drop(clip);
    assert_eq!(rig.settled(), [0.5]);
}
