//! Streamed sound against preloaded, on real files of every codec.

use std::path::{Path, PathBuf};

use crate::prelude::*;

pub fn files_in(folders: &[&str]) -> Vec<PathBuf> {
    let Some(root) = corpus("formats") else { return Vec::new() };
    let entries = folders.iter().flat_map(|folder| root.join(folder).read_dir().unwrap());
    entries.map(|entry| entry.unwrap().path()).collect()
}

/// The largest difference between the two, or `None` if the file is refused both ways.
fn streamed_against_preloaded(path: &Path, how: impl Fn(&Clip) -> Play) -> Option<f32> {
    let [preloaded, streamed] = [Engine::load, Engine::stream].map(|load| {
        let mut rig = Rig::new(Settings { voices: 1, ..Settings::default() });
        rig.play(how(&load(&rig, path).ok()?));
        Some(rig.render(5 * SECOND / 2))
    });
    assert_eq!(preloaded.is_some(), streamed.is_some(), "{path:?}");
    Some(difference(&preloaded?, &streamed?))
}

pub const FOLDERS: [&str; 10] =
    ["aiff", "caf", "damaged", "flac", "gapless", "m4a", "mp3", "ogg", "opus", "wav"];

fn assert_equal_for_every_file(how: impl Fn(&Clip) -> Play) {
    let differences = files_in(&FOLDERS)
        .into_iter()
        .filter_map(|path| Some((streamed_against_preloaded(&path, &how)?, path)));
    let unequal: Vec<_> =
        differences.filter(|&(difference, _)| difference.is_nan() || difference > 1e-4).collect();
    assert!(unequal.is_empty(), "{unequal:#?}");
}

#[test]
fn played_once() {
    assert_equal_for_every_file(|clip| clip.into());
}

#[test]
fn looped_as_tagged() {
    assert_equal_for_every_file(|clip| clip.looping().pitch(Pitch(3.0)));
}

#[test]
fn looped_over_ten_milliseconds() {
    assert_equal_for_every_file(|clip| clip.loop_region(ms(333)..ms(343)));
}

#[test]
fn started_inside_a_later_lap() {
    assert_equal_for_every_file(|clip| clip.loop_region(ms(100)..ms(450)).starting_from(ms(1_234)));
}

#[test]
fn loop_tags_are_followed() {
    let Some(path) = corpus("formats/ogg/oggenc_loopstart_looplength.ogg") else { return };
    let mut rig = Rig::new(Settings { sample_rate: 44_100, layout: Layout::Mono, ..Settings::default() });
    rig.play(rig.stream(path).unwrap().looping());
    let output = rig.render(44_101 + 2 * 66_150);
    assert!(peak(&output) > 0.1);
    assert_eq!(output[44_101..][..66_150], output[44_101 + 66_150..]);
}

#[test]
fn a_stream_keeps_up_at_the_highest_pitch() {
    for (sample_rate, clip_rate) in
        [(8_000, 192_000), (48_000, 192_000), (48_000, 96_000), (8_000, 8_000), (384_000, 8_000)]
    {
        let [preloaded, streamed] = [false, true].map(|streamed| {
            let mut rig = Rig::new(Settings { sample_rate, layout: Layout::Mono, ..Settings::default() });
            rig.play(rig.clip_as(streamed, clip_rate, &noise(1, 50_000)).looping().pitch(Pitch(16.0)));
            rig.render(5_000)
        });
        assert!(peak(&preloaded) > 0.01);
        assert_eq!(streamed, preloaded);
    }
}

/// An engine hands the tables of one Vorbis decoder on to the next.
#[test]
fn a_file_decodes_the_same_whatever_was_decoded_before_it() {
    let decode = |path: &PathBuf| {
        Some(decode::Decoder::open("", std::fs::File::open(path).unwrap()).ok()?.read_all().ok()?.samples)
    };
    let (_engine, files) = (Rig::mono(), files_in(&["ogg", "damaged"]));
    let forwards: Vec<_> = files.iter().map(decode).collect();
    for (path, first) in files.iter().zip(forwards).rev() {
        assert!(decode(path) == first && decode(path) == first, "{path:?}");
    }
}
