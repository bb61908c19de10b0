//! Reads any text as a scenario and, if it has no errors, renders its start.

#![no_main]

use std::fs;
use std::sync::LazyLock;

use belfry::scenario::{self, Diagnostics, Performance};
use belfry::{Engine, Frame, Settings};
use belfry_fuzz::{assert_in_range, assert_plain_text, seeds};
use belfry_tests::rig::Rig;
use belfry_tests::signal::noise;
use belfry_tests::studio::Folder;
use belfry_tests::workload::{BANK, Workload};

const HEADER: &str = "seconds = 1\nrate = 8000\nbanks = ['test.bank.toml']\n";

static FOLDER: LazyLock<Folder> = LazyLock::new(|| {
    let folder = Folder::new(BANK);
    folder.save("a.wav", &noise(1, 2_000));
    folder
});

libfuzzer_sys::fuzz_target!(init: seed(), |text: &str| {
    // With no separators, no path can lead out of the folder.
    let path = FOLDER.path("scenario.toml");
    fs::write(&path, text.replace(['/', '\\'], "_")).unwrap();
    if let Err(problems) = scenario::read(path).and_then(|scenario| perform(&scenario)) {
        assert_plain_text(&problems);
    }
});

fn perform(scenario: &scenario::Scenario) -> Result<(), Diagnostics> {
    assert_plain_text(&scenario.problems);
    let Ok((audio, mut output)) = Engine::offline(scenario::settings(scenario)?) else { return Ok(()) };
    let end = Performance::load(scenario, &audio)?.start(Frame(0));
    let mut samples = vec![f32::NAN; end.0.min(8_000) as usize * audio.layout().channels()];
    output.render(&mut samples);
    assert_in_range(&samples);
    Ok(())
}

fn seed() {
    let snippets = seeds::snippets(&["assets/tests/scenario.rs", "cli/tests/**/*.rs"]);
    let whole = |text: String| match text.trim() {
        cues if cues.starts_with('{') => format!("{HEADER}cue = [{}]", cues.replace("}\n", "},\n")),
        text if text.contains("seconds") => text.into(),
        text => format!("{HEADER}{text}"),
    };
    let texts = snippets.into_iter().map(whole).chain((0..24).map(recording));
    seeds::write(
        "scenario",
        texts.map(|text| with_our_files(&text)),
        &["assets/src/scenario/*.rs", "effects/src/**/*.rs"],
    );
}

/// Recordings of random calls have every verb, and a `[replay]`.
fn recording(seed: u64) -> String {
    let mut rig =
        Rig::new(Settings { sample_rate: 8_000, voices: 8, record: Some(1 << 20), ..Settings::default() });
    let mut workload = Workload::new(&rig, seed);
    for _ in 0..30 {
        workload.act();
        rig.render(100);
    }
    rig.save_recording(FOLDER.path("recording.toml")).unwrap();
    fs::read_to_string(FOLDER.path("recording.toml")).unwrap()
}

/// Changes each quoted file name to that of one in the folder.
fn with_our_files(text: &str) -> String {
    let rename = |piece| match str::rsplit_once(piece, '.') {
        Some((_, "wav" | "ogg")) => "a.wav",
        Some((_, "toml" | "json" | "xml")) => "test.bank.toml",
        _ => piece,
    };
    text.split(['"', '\'']).map(rename).collect::<Vec<_>>().join("'")
}
