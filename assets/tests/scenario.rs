//! Reading scenarios: what they mean, and what is said when they are wrong.

use std::path::Path;
use std::time::Duration;

use belfry_assets::scenario::{Action, Output, Place, Scenario};
use belfry_assets::{Diagnostics, Severity, Source};

fn parse(text: &str) -> Result<Scenario, Diagnostics> {
    Scenario::parse(Source::new("levels/scene.toml", text))
}

fn with_cues(cues: &str) -> Result<Scenario, Diagnostics> {
    parse(&format!("seconds = 10\ncue = [{cues}]"))
}

#[track_caller]
fn assert_only_problem(result: Result<Scenario, Diagnostics>, expected: &str) {
    let problems = result.unwrap_err();
    assert!(problems.len() == 1 && problems.to_string().contains(expected), "{expected}: {problems}");
}

#[test]
fn only_the_length_is_required() {
    let scenario = parse("seconds = 0.1").unwrap();
    assert_eq!((scenario.rate, scenario.output, scenario.seed), (48_000, Output::Stereo, 0));
    assert_eq!(scenario.length, Duration::from_millis(100));
}

#[test]
fn cues_are_sorted_by_time_and_ties_keep_their_order() {
    let cues = "{ at = 2, play = 'd' }, { at = 1, play = 'b' }, { at = 1.0, play = 'c' }, { play = 'a' }";
    let sounds = with_cues(cues).unwrap().cues.into_iter().map(|cue| match cue.action {
        Action::Play(play) => play.sound.value,
        other => panic!("{other:?}"),
    });
    assert_eq!(sounds.collect::<String>(), "abcd");
}

#[test]
fn a_file_saved_on_windows_reads_the_same() {
    let text = "\u{feff}seconds = 2\r\nrate = 44100.0\r\noutput = 5.1\r\n[[cue]]\r\n\
                play = 'sfx\\door.ogg'\r\npitch = 2\r\nfade = 1\r\nposition = [1, 0.5, -2]\r\n";
    let scenario = parse(text).unwrap();
    let Action::Play(play) = &scenario.cues[0].action else { panic!("not a play") };
    assert_eq!((scenario.rate, scenario.output), (44_100, Output::Surround51));
    assert_eq!(scenario.source.resolve(&play.sound.value), Path::new("levels/sfx/door.ogg"));
    assert_eq!((play.steering.pitch, play.fade), (Some(2.0), Some(Duration::from_secs(1))));
    assert_eq!(play.place, Some(Place::At([1.0, 0.5, -2.0])));
}

#[test]
fn other_encodings_are_named() {
    let utf16 = "\u{feff}seconds = 1".encode_utf16().flat_map(u16::to_le_bytes).collect();
    for bytes in [utf16, b"seconds = 1 # caf\xe9".to_vec()] {
        let file = tempfile::NamedTempFile::new().unwrap();
        std::fs::write(&file, bytes).unwrap();
        assert_only_problem(Scenario::read(&file), "UTF-16 or Latin-1");
    }
}

#[test]
fn a_problem_shows_its_line_a_caret_and_a_suggestion() {
    let expected = "\
error: a `play` cue has no key `gain`
 --> levels/scene.toml:4:1
  |
4 | gain = -3
  | ^^^^
  |
  = help: did you mean `gain_db`?";
    assert_eq!(parse("seconds = 1\n[[cue]]\nplay = 'a'\ngain = -3\n").unwrap_err().to_string(), expected);
}

#[test]
fn all_problems_come_in_one_run_in_line_order() {
    let cues = "\n{ at = 5, stop = 'x' },\n{ play = 'a', pan = 2,\n pitch = 0 },\n{ volume = { musik = 1 } }";
    let lines: Vec<_> = with_cues(cues).unwrap_err().iter().map(|problem| problem.line().unwrap()).collect();
    assert_eq!(lines, [3, 4, 5, 6]);
}

#[test]
fn each_mistake_in_a_cue_is_named_once() {
    for (cues, expected) in [
        ("{ paly = 'a' }", "did you mean `play`?"),
        ("{ at = 1 }", "this cue does nothing"),
        ("3", "`cue` must be a table"),
        ("{ play = 'a', stop = 'a' }", "both `play` and `stop`"),
        ("{ play = 'a', volume = 0.5 }", "`gain_db`"),
        ("{ play = 'a', hold = 1 }", "a `play` cue has no key `hold`"),
        ("{ play = '' }", "`play` must be a name"),
        ("{ play = 'a', at = -1 }", "`at` must be a number from 0"),
        ("{ play = 'a', fade = inf }", "`fade` must be a number"),
        ("{ play = 'a', gain_db = nan }", "`gain_db` must be a number"),
        ("{ play = 'a', pitch = 17 }", "from 0.0625 to 16"),
        ("{ play = 'a', loop = 'yes' }", "true or false"),
        ("{ play = 'a', priority = 0.5 }", "a whole number"),
        ("{ play = 'a', position = [1, 2] }", "[x, y, z]"),
        ("{ play = 'a', position = [1, 2, 3], on = 'car' }", "not both"),
        ("{ play = 'a', bus = 'Music' }", "did you mean `music`?"),
        ("{ play = 'a', as = 'shot' }, { stop = 'shto' }", "did you mean `shot`?"),
        ("{ at = 2, play = 'a', as = 'x' }, { at = 1, pause = 'x' }", "used before it starts"),
        ("{ play = 'a', as = 'x', after = 'x' }", "used before it starts"),
        ("{ play = 'a', as = 'x' }, { seek = 'x' }", "needs `to`"),
        ("{ play = 'a', as = 'x' }, { change = 'x', over = 1 }", "needs one of"),
        ("{ duck = ['music'], as = 'x' }, { pause = 'x' }", "is a duck"),
        ("{ duck = 'music' }", "must be a list"),
        ("{ move = 'listener', facing = [0, 0, 0] }", "points nowhere"),
        ("{ volume = { music = -6 } }", "`music` must be a number from 0"),
        ("{ say = 'line', key = 1, forse = true }", "did you mean `force`?"),
        ("{ zone = 'a' }", "needs one of `radius`, `size`"),
        ("{ zone = 'a', radius = 1, as = 'z' }, { pause = 'z' }", "is a zone"),
        ("{ music = { intensity = 1 }, sync = 'bars' }", "did you mean `bar`?"),
        ("{ music = { set = 'war' } }", "no bank has a set of music called `war`"),
        ("{ play = 'a', loop_region = [2, 1] }", "a later end"),
        ("{ mount = [] }", "only a recording"),
    ] {
        assert_only_problem(with_cues(cues), expected);
    }
}

#[test]
fn each_mistake_in_the_header_is_named_once() {
    for (text, expected) in [
        ("", "does not say how long"),
        ("seconds = 1,5", "scene.toml:1:"),
        ("seconds =\u{a0}1", "\\u{a0}1"),
        ("seconds = 'é", "scene.toml:1:"),
        ("seconds = 3000\noutput = '7.1'", "the most is 2796 seconds"),
        ("seconds = 1\nrate = 48", "from 8000"),
        ("seconds = 1\noutput = 'sterio'", "did you mean `stereo`?"),
        ("seconds = 1\nhrtf = 'ears.sofa'", "only for headphones"),
        ("seconds = 1\ndimensions = 2", "needs a `pan_width`"),
        ("seconds = 1\npan_width = 2", "needs `dimensions = 2`"),
        ("seconds = 1\nbanks = ['lost.toml']", "cannot read `lost.toml`"),
        ("seconds = 1\n[cue]\nplay = 'a'", "written [[cue]]"),
        ("seconds = 1\n[[cues]]\nplay = 'a'", "did you mean `cue`?"),
        ("seconds = 1\nbuses = { guns = 'sxf' }", "did you mean `sfx`?"),
        ("seconds = 1\nbuses = { guns = 'guns' }", "does not lead to `master`"),
        ("seconds = 1\nbuses = { ui = 'sfx' }", "standard bus"),
    ] {
        assert_only_problem(parse(text), expected);
    }
}

#[test]
fn buses_come_after_their_parents() {
    let scenario = parse("seconds = 1\n[buses]\npistol = 'guns'\nguns = 'war'\nwar = 'sfx'").unwrap();
    let names: Vec<_> = scenario.buses.iter().map(|bus| bus.name.value.as_str()).collect();
    assert_eq!(names, ["war", "guns", "pistol"]);
}

#[test]
fn likely_slips_are_warnings() {
    let scenario =
        with_cues("{ move = 'car', to = [1, 0, 0] }, { at = 11, play = 'a', on = 'cra' }").unwrap();
    let [late, unmoved] = &*scenario.problems else { panic!("{}", scenario.problems) };
    assert_eq!((late.severity, unmoved.severity), (Severity::Warning, Severity::Warning));
    assert!(late.message.contains("ends at 10 s"));
    assert_eq!(unmoved.help.as_deref(), Some("did you mean `car`?"));
}

#[test]
fn text_from_a_file_cannot_steer_the_terminal() {
    for cues in ["{ stop = \"\\u001b[2J\\u009b\\u202e\" }", "{ stop = '\u{1b}[2J\u{9b}' }"] {
        let shown = with_cues(cues).unwrap_err().to_string();
        assert!(shown.contains("\\u{1b}[2J"), "{shown}");
        assert!(shown.chars().all(|c| c == '\n' || c.is_ascii() && !c.is_control()), "{shown}");
    }
}
