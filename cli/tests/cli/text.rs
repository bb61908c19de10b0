//! Text from banks stays text, wherever the command puts it.

use std::fs;

use crate::rig::Rig;

/// Clears a terminal in two ways, turns the line round, and tries to leave its quotes and its line.
const HOSTILE: &str = "x\u{1b}[2J\u{9b}2J\u{7f}\u{202e}\u{200f}\"'\r\n[sound.planted]";
/// How the command shows it to people.
const SHOWN: &str = r#"x\u{1b}[2J\u{9b}2J\u{7f}\u{202e}\u{200f}"'\r\n[sound.planted]"#;

/// `name` is a sound, its bus, and all that is said of both it and its file.
fn rig_with(name: &str) -> Rig {
    let (rig, name) = (Rig::new(), toml_edit::Key::new(name).to_string());
    let sound = format!("{{ file = 'flat.wav', bus = {name}, description = {name}, tags = [{name}] }}");
    let file = format!("{{ license = {name}, author = {name}, title = {name} }}");
    rig.write(
        "bank.toml",
        format!(
            "format = 'belfry/bank@1'\nbus.{name} = {{}}\nsound.{name} = {sound}\nfile.'flat.wav' = {file}"
        ),
    );
    rig.write("scene.toml", format!("seconds = 0.2\nbanks = ['bank.toml']\ncue = [{{ play = {name} }}]"));
    rig.write("broken.toml", format!("format = 'belfry/bank@1'\nsound.a.use = {name}"));
    rig
}

#[track_caller]
fn assert_plain(text: &str) {
    assert!(text.chars().all(|it| it == '\n' || it == ' ' || it.is_ascii_graphic()), "{text:?}");
}

#[test]
fn in_a_terminal() {
    let rig = rig_with(HOSTILE);
    let commands: [&[&str]; 5] = [
        &["catalog", "bank.toml"],
        &["catalog", "bank.toml", "--credits"],
        &["catalog", "bank.toml", "--describe", HOSTILE],
        &["plan", "scene.toml"],
        &["check", "broken.toml"],
    ];
    for args in commands {
        let run = rig.run(args);
        let printed = run.stdout + &run.stderr;
        assert_plain(&printed);
        assert!(printed.contains(SHOWN), "{args:?}: {printed}");
    }
}

#[test]
fn in_json() {
    let rig = rig_with(HOSTILE);
    for (args, place) in [
        (["catalog", "bank.toml", "--json"], "/sounds/0/id"),
        (["plan", "scene.toml", "--json"], "/voices/0/bus"),
    ] {
        let printed = rig.succeed(&args).stdout;
        assert_plain(&printed);
        assert_eq!(
            serde_json::from_str::<serde_json::Value>(&printed).unwrap().pointer(place).unwrap(),
            HOSTILE
        );
    }
}

#[test]
fn in_pictures() {
    for command in ["plan scene.toml", "render scene.toml -o out.wav"] {
        let [hostile, spelled_out] = [HOSTILE, SHOWN].map(|name| {
            let rig = rig_with(name);
            // A backslash in a cue's name is a slash, so the sound plays by itself.
            let bank = String::from_utf8(rig.bytes("bank.toml")).unwrap();
            rig.write("bank.toml", format!("autoplay = [{}]\n{bank}", toml_edit::Key::new(name)));
            rig.write("scene.toml", "seconds = 0.2\nbanks = ['bank.toml']");
            rig.succeed(&command.split(' ').chain(["--plot", "out.png"]).collect::<Vec<_>>());
            rig.bytes("out.png")
        });
        assert!(hostile == spelled_out, "{command}");
    }
}

#[test]
fn in_a_bank_that_import_writes() {
    let rig = Rig::new();
    let options = ["--id", "--description", "--author", "--tag"].map(|option| [option, HOSTILE]).concat();
    assert_plain(
        &rig.succeed(&[&["import", "flat.wav", "--bank", "new.toml"], &options[..]].concat()).stdout,
    );
    let bank: toml_edit::DocumentMut = fs::read_to_string(rig.path("new.toml")).unwrap().parse().unwrap();
    assert_eq!(bank["sound"].as_table().unwrap().len(), 1);
    assert_eq!(bank["sound"][HOSTILE]["description"].as_str(), Some(HOSTILE));
}
