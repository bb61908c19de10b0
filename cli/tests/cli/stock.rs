//! The stock library, through the command.

use serde_json::Value;

use crate::rig::Rig;

/// The ids that the catalogue lists with these arguments.
fn listed(rig: &Rig, args: &[&str]) -> Vec<Value> {
    let answer: Value =
        serde_json::from_str(&rig.succeed(&[&["catalog", "stock", "--json"], args].concat()).stdout).unwrap();
    ["sounds", "music"].iter().flat_map(|kind| answer[kind].as_array().unwrap().clone()).collect()
}

#[test]
fn the_catalogue_finds_every_entry_by_its_own_words() {
    let stack: belfry::bank::Stack =
        [belfry::read_bank("stock".as_ref()).unwrap().into()].into_iter().collect();
    let (catalog, rig) = (stack.catalog(), Rig::new());
    let items = catalog.list(None, "");
    for (_, entry) in stack.entries() {
        let (id, description) = (entry.id.text.as_str(), entry.description.as_deref().unwrap_or_default());
        assert!(!description.is_empty() && !entry.tags.is_empty(), "{id} is not described");
        for words in [id, description, &entry.tags.join(" ")] {
            assert!(
                items.iter().any(|item| item.entry.id.text == id && item.matches(words)),
                "{id} by `{words}`"
            );
        }
    }
    assert_eq!(listed(&rig, &[]).len(), stack.entries().count());
    assert!(listed(&rig, &["--search", "sword"]).iter().any(|item| item["id"] == "weapons.sword_clash"));
}

#[test]
fn it_checks_clean_and_a_games_bank_can_build_on_it() {
    let rig = Rig::new();
    rig.write("game.toml", "format = 'belfry/bank@1'\nsound.loot.use = 'pickups.coin'");
    assert!(rig.succeed(&["check", "stock", "game.toml"]).stdout.contains("no errors, 0 warnings"));
    rig.succeed(&["render", "loot", "--bank", "stock", "--bank", "game.toml", "-o", "loot.wav"]);
    assert!(rig.audio("loot.wav").samples.iter().any(|sample| sample.abs() > 0.02));
}

#[test]
fn an_export_sounds_the_same_and_is_never_overwritten() {
    let rig = Rig::new();
    rig.succeed(&["stock", "export", "my sounds"]);
    assert!(belfry::stock::files().all(|file| rig.path("my sounds").join(file).is_file()));
    let cues =
        "{ play = 'impacts.glass' }, { ambience = 'rain' }, { music = { set = 'chiptune', state = 'menu' } }";
    let [exported, built_in] = ["my sounds/stock.bank.toml", "stock"].map(|bank| {
        rig.write("scene.toml", format!("seconds = 2\nbanks = ['{bank}']\ncue = [{cues}]"));
        rig.succeed(&["render", "scene.toml", "-o", "scene.wav"]);
        rig.audio("scene.wav").samples
    });
    assert!(exported == built_in && exported.iter().any(|sample| sample.abs() > 0.1));

    rig.write("my sounds/stock.bank.toml", "# edited");
    rig.run(&["stock", "export", "my sounds"]).assert_failed(1, "stock.bank.toml exists");
    assert_eq!(rig.bytes("my sounds/stock.bank.toml"), b"# edited");
}
