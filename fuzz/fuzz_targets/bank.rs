//! Reads any text as a bank, browses it, and plays it if it has no errors.
//!
//! The text's first character picks the reader, so seeds in all three formats reach all three.

#![no_main]

use std::io::{self, Cursor};
use std::path::Path;
use std::sync::Arc;

use belfry::bank::{Bank, Folder, Listed, Stack};
use belfry::{Archive, Input, Settings};
use belfry_assets::Source;
use belfry_fuzz::{assert_in_range, assert_plain_text, seeds};
use belfry_tests::rig::Rig;
use belfry_tests::signal::{noise, wav_bytes};

const PATH: &str = "sounds/bank";

/// The places where a snippet might belong.
const FRAMES: [(&str, &str); 6] = [
    ("", ""),
    ("format = 'belfry/bank@1'\n", ""),
    ("<sound-banks>", "</sound-banks>"),
    ("{ format: 'molen/soundbank@1', id: 'a', sounds: {", "} }"),
    ("{ format: 'molen/scene@3', entities: [", "] }"),
    ("{ format: 'molen/scene@3', entities: [{ id: 'a', components: { audioEnvironment: {", "} } }] }"),
];

libfuzzer_sys::fuzz_target!(init: seed(), |text: &str| {
    match Bank::salvage(Source::new(PATH, text), &Pack(String::new())) {
        Ok(bank) if bank.problems.has_errors() => browse(bank),
        Ok(bank) => {
            browse(bank);
            play(text);
        }
        Err(problems) => assert_plain_text(&problems),
    }
});

fn seed() {
    let snippets = seeds::snippets(&[
        "assets/**/tests.rs",
        "assets/tests/bank/*.rs",
        "cli/tests/**/*.rs",
        "tests/**/*.rs",
    ]);
    let framed = snippets.iter().flat_map(|text| FRAMES.map(|(head, tail)| [head, text, tail].concat()));
    let banks = framed.filter(|text| Bank::salvage(Source::new(PATH, text), &Pack(String::new())).is_ok());
    let seeds = banks.map(String::into_bytes).chain(seeds::from_corpus("game/*bank*"));
    seeds::write("bank", seeds, &["assets/src/bank/**/*.rs"]);
}

/// A bank's text. Every directory lists the same two files, and any other path is a short noise.
struct Pack(String);

impl Folder for Pack {
    fn list(&self, _: &Path) -> io::Result<Vec<Listed>> {
        Ok(["a1.ogg", "é2.ogg"].map(|name| Listed { name: name.into(), is_directory: false }).into())
    }
}

impl Archive for Pack {
    fn open(&self, path: &Path) -> io::Result<Box<dyn Input>> {
        let bytes = if path == PATH { self.0.clone().into() } else { wav_bytes(8_000, 1, &noise(1, 200)) };
        Ok(Box::new(Cursor::new(bytes)))
    }
}

fn browse(bank: Bank) {
    assert_plain_text(&bank.problems);
    let stack = Stack::from_iter([Arc::new(bank)]);
    assert_plain_text(&stack.problems());
    let catalog = stack.catalog();
    for item in catalog.list(None, "") {
        for file in catalog.describe(&item.name).expect("what is listed can be described").files {
            assert!(file.path.starts_with("sounds/") && file.path.split('/').all(|part| part != ".."));
        }
    }
}

fn play(text: &str) {
    let mut rig = Rig::new(Settings { sample_rate: 8_000, voices: 8, buses: 16, ..Settings::default() });
    if let Err(error) = rig.mount_from(Arc::new(Pack(text.into())), PATH) {
        return assert_plain_text(&error);
    }
    let (banks, emitter) = (rig.banks(), rig.add_emitter([1.0, 0.0, -2.0]));
    let sounds: Vec<_> = banks.names().take(16).flat_map(|name| rig.sound(&name)).collect();
    let music = rig.music().sets();
    for (turn, level) in [0.0, 1.0, 100.0].into_iter().enumerate() {
        for signal in banks.signals().iter().flat_map(|name| rig.signal(name)) {
            rig.world().set(signal, level);
        }
        for &sound in &sounds {
            rig.play(if turn == 1 { sound.on(emitter) } else { sound.into() });
        }
        for (set, states) in &music {
            states.get(turn).map(|state| rig.music().play(set, state));
        }
        for snapshot in banks.banks().flat_map(|bank| &bank.snapshots) {
            rig.snapshot(&snapshot.name.text).set_weight(level);
        }
        assert_in_range(&rig.render(400));
    }
}
