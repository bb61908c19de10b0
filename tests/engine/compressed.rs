//! Clips that are kept in memory as their files' bytes.

use std::fs;

use belfry::scenario::{self, Performance};

use crate::prelude::*;

#[test]
fn it_has_the_bits_of_a_preloaded_clip_and_needs_its_file_no_more() {
    let folder = Folder::new("sound.a.file = 'noise 900ms'");
    let real = ["ogg/oggenc_q5.ogg", "mp3/lame_vbr_v2.mp3", "flac/flac_s16.flac"];
    let real = real.into_iter().filter_map(|name| corpus(&format!("formats/{name}")));
    for original in real.chain([folder.path("noise 900ms")]) {
        let (rig, copy) = (Rig::stereo(), folder.path("copy"));
        fs::write(&copy, fs::read(&original).unwrap()).unwrap();
        let clips = [
            rig.load(&copy).unwrap(),
            rig.load_compressed(&copy).unwrap(),
            rig.load_compressed_in_background(&copy),
        ];
        fs::remove_file(copy).unwrap();
        let [preloaded, compressed, in_background] = clips.map(|clip| {
            let mut rig = Rig::stereo();
            rig.play(clip.looping().pitch(Pitch(1.7)));
            rig.play(clip.loop_region(ms(100)..ms(800)).starting_from(ms(300)));
            rig.render(3 * SECOND)
        });
        assert!(peak(&preloaded) > 0.05);
        assert!(compressed == preloaded && in_background == preloaded, "{original:?}");
    }
}

#[test]
fn a_bank_holds_what_it_is_told_to_and_long_files_that_are_small() {
    // At four bytes a frame, 2 MiB are 10.92 s.
    for (keys, is_held) in [
        ("file = '0.5 50ms', stream = \"memory\"", true),
        ("file = '0.5 50ms', stream = true", false),
        ("file = '0.5 10900ms'", true),
        ("file = '0.5 11000ms'", false),
        ("file = '0.5 11000ms', stream = \"memory\"", true),
    ] {
        let mut studio = Studio::new(&format!("sound.a = {{ {keys} }}"));
        let first = studio.play(studio.get("a"));
        assert_eq!(studio.after(0.02), 0.5);
        studio.instance(first).stop();
        studio.settled();
        fs::remove_file(studio.folder.path(keys.split('\'').nth(1).unwrap())).unwrap();
        studio.play(studio.get("a"));
        assert_eq!(studio.after(0.03), if is_held { 0.5 } else { 0.0 }, "{keys}");
    }
}

#[test]
fn a_recording_keeps_the_choice_and_a_scenario_follows_it() {
    let folder = Folder::new("sound.a.file = 'noise 100ms'");
    let (file, path) = (folder.path("noise 100ms"), folder.path("run.toml"));
    let mut rig = Rig::new(Settings { record: Some(1 << 20), ..Settings::default() });
    rig.play(rig.load_compressed(&file).unwrap());
    let live = rig.render(SECOND / 5);
    rig.save_recording(&path).unwrap();
    let by_hand = folder.path("scene.toml");
    fs::write(&by_hand, "seconds = 1 \n cue = [{ play = 'noise 100ms', stream = 'memory' }]").unwrap();

    let replays = [path, by_hand].map(|path| {
        let scenario = scenario::read(path).unwrap();
        let rig = Rig::new(scenario::settings(&scenario).unwrap());
        Performance::load(&scenario, &rig).unwrap().start(rig.now());
        rig
    });
    fs::remove_file(file).unwrap();
    assert!(peak(&live) > 0.05);
    replays.into_iter().for_each(|mut rig| assert!(rig.render(SECOND / 5) == live));
}
