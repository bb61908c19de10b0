//! The options, the three kinds of output, and what goes wrong.

use super::{Plan, TWO_TICKS, studio};
use crate::rig::{Rig, assert_near};

const BANK: &str = "format = 'belfry/bank@1'
    sound.bell = { file = 'a.wav', cooldown = 1, aliases = ['chime'] }
    sound.rain = { file = 'b.wav', loop = true, bus = 'ambience', when.weather = 'rain' }
    sound.fan = { file = 'c.wav', loop = true, modulate = [{ signal = 'dial', pitch = [[0, 1], [1, 2]] }] }";

fn rig(cues: &str) -> Rig {
    let rig = studio(&[("bank.toml", BANK)]);
    rig.stage(&["bank.toml"], 3.0, cues);
    rig
}

#[test]
fn the_text_has_loops_one_shots_and_skips() {
    let rig = rig("{ set = { dial = 0 } }
                   { play = 'fan' }
                   { at = 1, set = { dial = 0.5 } }
                   { at = 1, play = 'chime', gain_db = -6 }
                   { at = 1.25, play = 'bell' }");
    let expected = "\
Loops (1)
  start  end  sound  bus  peak  pitch      file
  0.000  ...  fan    sfx  1.00  1.00-1.50  c.wav

One-shots (1)
  start    end  sound  bus  peak  pitch  file
  1.000  1.500  bell   sfx  0.50  1.00   a.wav

Skipped (1)
     at  sound  why
  1.250  bell   cooldown
";
    assert_eq!(rig.succeed(&["plan", "scene.toml"]).stdout, expected);
}

#[test]
fn files_are_named_from_their_bank_or_as_the_scenario_writes_them() {
    let rig = rig("");
    std::fs::create_dir_all(rig.path("pack/hits")).unwrap();
    rig.write("pack/hits/x.wav", rig.bytes("a.wav"));
    rig.write("pack/bank.toml", "format = 'belfry/bank@1'\nsound.hit = 'hits/x.wav'");
    rig.stage(&["pack/bank.toml"], 2.0, "{ play = 'hit' }\n{ at = 1, play = 'pack/../b.wav' }");
    for scenario in ["scene.toml", rig.path("scene.toml").to_str().unwrap()] {
        rig.plan_with(&[scenario])
            .assert_voices("hit hits/x.wav sfx 0 0.5 1 1\npack/../b.wav pack/../b.wav sfx 1 1.5 1 1");
    }
}

#[test]
fn set_holds_from_the_start_over_the_scenarios_own_cues() {
    let rig = rig("{ set = { weather = 'fair', dial = 1 } }\n{ play = 'rain' }\n{ at = 1, play = 'fan' }");
    rig.plan_with(&["scene.toml"]).assert_voices("fan c.wav sfx 1 - 1 2");
    rig.plan_with(&["scene.toml", "--set", "weather=rain"])
        .assert_voices("rain b.wav ambience 0 - 1 1\nfan c.wav sfx 1 - 1 2");
    rig.plan_with(&["scene.toml", "--set", "dial=0.25"]).assert_voices("fan c.wav sfx 1 - 1 1.25");
    rig.plan_with(&["scene.toml", "--set", "dial=false"]).assert_voices("fan c.wav sfx 1 - 1 1");
    for wrong in ["dial", "=1", "dial=", "dial=1e99"] {
        rig.run(&["plan", "scene.toml", "--set", wrong]).assert_failed(2, "--set");
    }
}

#[test]
fn a_bank_on_the_command_line_overrides_the_scenarios() {
    let rig = rig("{ play = 'bell' }");
    rig.write("mod.toml", "format = 'belfry/bank@1'\nsound.bell = 'd.wav'");
    rig.plan_with(&["scene.toml", "--bank", "mod.toml"]).assert_voices("bell d.wav sfx 0 0.5 1 1");
}

#[test]
fn an_unknown_signal_is_a_warning_with_a_suggestion() {
    let warnings =
        rig("{ set = { wether = 'rain' } }").plan_with(&["scene.toml", "--set", "dail=1"]).warnings;
    assert_eq!(warnings.len(), 2, "{warnings:?}");
    for meant in ["weather", "dial"] {
        assert!(
            warnings.iter().any(|text| text.contains("did you mean") && text.contains(meant)),
            "{warnings:?}"
        );
    }
}

#[test]
fn an_unknown_sound_fails_with_a_suggestion() {
    rig("{ play = 'bel' }").run(&["plan", "scene.toml"]).assert_failed(1, "did you mean `bell`?");
}

#[test]
fn so_does_one_that_a_bank_leads_to_but_only_if_it_is_reached() {
    let rig = rig("{ at = 1, play = 'door' }");
    rig.write("door.toml", "format = 'belfry/bank@1'\nsound.door.layers = ['d.wav', { use = 'bel' }]");
    let run = rig.run(&["plan", "scene.toml", "--bank", "door.toml", "--json"]);
    assert_eq!(run.status, Some(1));
    assert!(
        run.stderr.contains("error: there is no sound named \"bel\"; did you mean \"bell\"?"),
        "{}",
        run.stderr
    );
    assert_eq!(serde_json::from_str::<Plan>(&run.stdout).unwrap().skips(), [(1.0, "bel", "unknown")]);

    rig.stage(&["bank.toml", "door.toml"], 1.0, "{ play = 'bell' }");
    assert_eq!(rig.plan_with(&["scene.toml"]).warnings.len(), 1);
}

#[test]
fn a_file_that_cannot_be_loaded_fails() {
    for cue in ["{ play = 'bell' }", "{ play = 'a.wav' }"] {
        let rig = rig(cue);
        rig.write("a.wav", "not audio");
        let run = rig.run(&["plan", "scene.toml"]);
        assert!(run.status == Some(1) && run.stderr.contains("a.wav"), "{}", run.stderr);
    }
}

#[test]
fn nothing_is_lost_when_there_are_more_events_than_the_engine_keeps() {
    let rig = rig("{ play = 'rattle' }");
    rig.write(
        "rattle.toml",
        "format = 'belfry/bank@1'\nsound.rattle = { use = 'bell', trigger.rate = 1000 }",
    );
    rig.stage(&["bank.toml", "rattle.toml"], 70.0, "{ play = 'rattle' }");
    let plan = rig.plan_with(&["scene.toml"]);
    assert_eq!((plan.voices.len(), plan.skipped.len(), plan.warnings.len()), (70, 70_000 - 70, 0));
}

#[test]
fn names_stay_text() {
    let rig = rig(r#"{ play = "x\u001b[2J" }"#);
    rig.write("odd.toml", "format = 'belfry/bank@1'\nsound.\"x\\u001b[2J\" = 'a.wav'");
    let run = rig.run(&["plan", "scene.toml", "--bank", "odd.toml"]);
    let shown = run.stdout + &run.stderr;
    assert!(shown.contains("[2J") && !shown.contains('\u{1b}'), "{shown:?}");
}

#[test]
fn the_picture_has_a_bar_where_a_clip_plays_and_replaces_no_input() {
    let rig = rig("{ at = 1, play = 'flat.wav', as = 'it' }
                   { at = 1.5, change = 'it', gain_db = -inf }
                   { at = 2.5, change = 'it', gain_db = 0 }");
    rig.succeed(&["plan", "scene.toml", "--plot", "plan.png"]);
    let mut png = png::Decoder::new(std::io::Cursor::new(rig.bytes("plan.png"))).read_info().unwrap();
    let mut pixels = vec![0; png.output_buffer_size().unwrap()];
    let width = png.next_frame(&mut pixels).unwrap().width as usize;
    let green =
        |row: &[[u8; 3]]| row.iter().filter(|[red, green, _]| *green > red.saturating_add(40)).count();
    let mut lengths: Vec<_> = pixels.as_chunks().0.chunks(width).map(green).collect();
    lengths.sort_unstable();
    // A second is 460 pixels. The line runs for two, and the bar for the one in which there is gain.
    assert_eq!(lengths.pop(), Some(920));
    assert_near(lengths.pop().unwrap() as f64, 460, 460.0 * TWO_TICKS);

    for input in ["scene.toml", "bank.toml", "a.wav", "flat.wav"] {
        rig.run(&["plan", "scene.toml", "--plot", input]).assert_failed(1, "will not overwrite");
    }
}

#[test]
fn a_state_of_another_set_of_music_is_one_error_with_its_line() {
    let rig = rig("{ play = 'bell' }");
    rig.write(
        "music.toml",
        "format = 'belfry/bank@1'\nmusic.town.calm = 'a.wav'\nmusic.cave.dread = 'a.wav'",
    );
    let scene = |set| {
        format!(
            "seconds = 2\nbanks = ['music.toml']\ncue = [{{ music.set = '{set}' }},\n{{ at = 1, music.state = 'dread' }}]"
        )
    };
    rig.write("scene.toml", scene("cave"));
    rig.succeed(&["plan", "scene.toml"]);
    rig.write("scene.toml", scene("town"));
    let run = rig.run(&["plan", "scene.toml"]);
    for part in ["the music `town` has no state called `dread`", "scene.toml:4:", "set = \"cave\""] {
        run.assert_failed(1, part);
    }
    assert_eq!(run.stderr.matches("error:").count(), 1, "{}", run.stderr);
}
