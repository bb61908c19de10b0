//! Past each limit the command refuses, within 1 GB of address space and 10 s of the processor.

use std::fs::File;
use std::process::Command;

use crate::rig::{Rig, Run};

const FORMAT: &str = "format = 'belfry/bank@1'\n";
const RENDER: &str = "render -o out.wav";

fn confined(rig: &Rig, args: &str) -> Run {
    let script = r#"ulimit -v 1000000 && ulimit -t 10 && exec "$0" "$@""#;
    let mut command = Command::new("sh");
    command.args(["-c", script, env!("CARGO_BIN_EXE_belfry")]).args(args.split(' '));
    Run::of(command.current_dir(rig.path("")))
}

/// Each of the `commands` must refuse a file that holds `contents`.
#[track_caller]
fn refuses(commands: &[&str], name: &str, contents: impl AsRef<[u8]>, complaint: &str) {
    let rig = Rig::new();
    rig.write(name, contents);
    for command in commands {
        let run = confined(&rig, &format!("{command} {name}"));
        run.assert_failed(1, complaint);
        run.assert_failed(1, name);
    }
}

fn nest(open: &str, core: &str, close: &str, depth: usize) -> String {
    [&open.repeat(depth), core, &close.repeat(depth)].concat()
}

fn each(count: usize, line: impl Fn(usize) -> String) -> String {
    (0..count).map(line).collect()
}

/// 16-bit PCM, whose header says that there are `claimed` bytes of it.
fn wav(channels: u16, rate: u32, claimed: u32) -> Vec<u8> {
    let frame = channels.wrapping_mul(2);
    let shorts = |values: [u16; 2]| values.map(u16::to_le_bytes).concat();
    let rates = [rate, rate.wrapping_mul(frame.into())].map(u32::to_le_bytes).concat();
    let format = [shorts([1, channels]), rates, shorts([frame, 16])].concat();
    let [riff, data] = [claimed.saturating_add(36), claimed].map(u32::to_le_bytes);
    [b"RIFF", &riff[..], b"WAVEfmt \x10\0\0\0", &format, b"data", &data, &[0; 7_200]].concat()
}

#[test]
fn nesting_in_every_format() {
    let layers = |depth| format!("{FORMAT}sound.a = {}", nest("{ layers = [", "'flat.wav'", "] }", depth));
    let rig = Rig::new();
    rig.write("bank.toml", layers(31));
    assert_eq!(confined(&rig, "check bank.toml").status, Some(0));
    refuses(&["check", "catalog"], "bank.toml", layers(32), "32 levels");

    let deep = 100_000;
    refuses(&["check", RENDER], "bank.toml", layers(deep), "recurs");
    refuses(&["check"], "bank.toml", format!("{FORMAT}[sound{}]", ".a".repeat(deep)), "recurs");
    refuses(
        &[RENDER, "plan"],
        "scene.toml",
        format!("seconds = 1\ncue = {}", nest("[", "", "]", deep)),
        "recurs",
    );
    refuses(&["check", "plan"], "bank.json", nest("{ \"a\": ", "1", "}", deep), "depth");
    refuses(
        &["check"],
        "bank.xml",
        format!("<sound-banks>{}</sound-banks>", nest("<a>", "", "</a>", deep)),
        "no element `a`",
    );
}

#[test]
fn nesting_by_name() {
    let uses = each(10_000, |n| format!("sound.s{n}.use = 's{}'\n", n + 1));
    refuses(&["check"], "bank.toml", format!("{FORMAT}{uses}sound.s10000 = 'flat.wav'"), "32 levels");
    let variants = each(40, |n| format!("<sound-bank id='s{n}'><variant id='s{}'/></sound-bank>", n + 1));
    refuses(&["check"], "bank.xml", format!("<sound-banks>{variants}</sound-banks>"), "32 levels");
    let prefabs = each(10_000, |n| format!("p{n}: {{ extends: 'p{}' }},\n", n + 1));
    let scene =
        format!("{{ format: 'molen/scene@3', prefabs: {{ {prefabs} }}, entities: [{{ prefab: 'p0' }}] }}");
    refuses(&["check"], "scene.json", scene, "32");
}

#[test]
fn the_clips_of_one_play() {
    let doubling =
        each(15, |n| format!("sound.s{n}.layers = [{}]\n", format!("{{ use = 's{}' }},", n + 1).repeat(9)));
    refuses(
        &["check", RENDER],
        "bank.toml",
        format!("{FORMAT}{doubling}sound.s15 = 'flat.wav'"),
        "the limit is 256",
    );
    let layers = "<layer source='flat.wav'/>".repeat(257);
    let bank = format!("<sound-banks><sound-bank id='a'>{layers}</sound-bank></sound-banks>");
    refuses(&["check"], "bank.xml", bank, "the limit is 256");
}

#[test]
fn the_size_of_a_bank_or_a_scenario() {
    let rig = Rig::new();
    std::os::unix::fs::symlink("/dev/zero", rig.path("endless.toml")).unwrap();
    for (name, bytes) in [("large.toml", (16 << 20) + 1), ("huge.toml", 4 << 30)] {
        File::create(rig.path(name)).unwrap().set_len(bytes).unwrap();
    }
    for name in ["large.toml", "huge.toml", "endless.toml"] {
        for command in ["check", "catalog", "plan", RENDER, "import flat.wav --bank"] {
            confined(&rig, &format!("{command} {name}")).assert_failed(1, "the file is too large");
        }
    }
    refuses(&["check", RENDER], "dense.toml", format!("x = [{}]", "{},".repeat(5_000_000)), "2097152 lines");
    let cues = format!("seconds = 1\n{}", "[[cue]]\nplay = 'flat.wav'\n".repeat(131_073));
    refuses(&[RENDER], "scene.toml", cues, "may have 131072 cues");
}

#[test]
fn channels_and_sample_rates() {
    for channels in [0, 9, u16::MAX] {
        refuses(&["info", RENDER], "a.wav", wav(channels, 48_000, 7_200), "channels");
    }
    for rate in [0, 999, 768_001, u32::MAX] {
        refuses(&["info", RENDER], "a.wav", wav(1, rate, 7_200), "sample rate");
    }
    refuses(&[RENDER], "scene.toml", "seconds = 1\nrate = 384001", "from 8000 to 384000");
}

#[test]
fn decoded_size_and_the_length_of_a_wav() {
    refuses(&[RENDER], "scene.toml", "seconds = 11185", "longer than a WAV file can hold");
    let rig = Rig::new();
    rig.write("long.wav", wav(1, 48_000, 3 << 30));
    File::options().write(true).open(rig.path("long.wav")).unwrap().set_len(44 + (3 << 30)).unwrap();
    confined(&rig, &format!("{RENDER} long.wav")).assert_failed(1, "a WAV file cannot hold");
    for (stream, complaint) in [("false", "too long to decode"), ("'memory'", "too large to hold")] {
        rig.write("scene.toml", format!("seconds = 1\ncue = [{{ play = 'long.wav', stream = {stream} }}]"));
        confined(&rig, &format!("{RENDER} scene.toml")).assert_failed(1, complaint);
    }
    rig.write("scene.toml", "seconds = 1\noutput = 'headphones'\nhrtf = 'long.wav'");
    confined(&rig, &format!("{RENDER} scene.toml")).assert_failed(1, "too large to hold");
    assert!(!rig.path("out.wav").exists());
}

#[test]
fn a_header_that_claims_gigabytes_gets_what_is_there() {
    let rig = Rig::new();
    rig.write("liar.wav", wav(1, 48_000, 3 << 30));
    rig.write("scene.toml", "seconds = 1\ncue = [{ play = 'liar.wav' }]");
    assert!(confined(&rig, "info --json liar.wav").stdout.contains("\"frames\": 3600"));
    assert_eq!(confined(&rig, &format!("{RENDER} scene.toml")).status, Some(0));
}

#[test]
fn problems_by_the_thousand_on_one_line_make_a_short_report() {
    let rig = Rig::new();
    let sounds = each(20_000, |n| format!("sound{n} = {{ use = 'absent{n}' }}, "));
    rig.write("bank.toml", format!("{FORMAT}sound = {{ {sounds} last = 'flat.wav' }}"));
    let run = confined(&rig, "check bank.toml");
    let column = "sound = { ".len() + sounds.find("'absent999'").unwrap() + 1;
    run.assert_failed(1, &format!("bank.toml:2:{column}\n"));
    run.assert_failed(1, "and 19000 more problems");
    assert!(run.stderr.len() < 1 << 20);
}
