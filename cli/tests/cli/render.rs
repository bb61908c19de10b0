//! What `render` and `demo` write.

use std::io::Cursor;

use belfry::golden;

use crate::rig::{Rig, Run, assert_near, channel, rms};

const BUSY: &str = "{ play = 'tone.wav', as = 'a', pitch = 0.7, bus = 'music', stream = true }
                    { move = 'car', to = [-5, 0, -1] }
                    { at = 0.01, play = 'clock.wav', on = 'car', low_pass = 900 }
                    { at = 0.123, move = 'car', to = [5, 0, -1], over = 0.7 }
                    { at = 0.3, duck = ['music'], hold = 0.1 }
                    { at = 0.51, play = 'tone.wav', replace = 'a', fade = 0.3, gain_db = 12 }";

#[test]
fn neither_the_block_size_nor_a_plot_changes_a_bit() {
    let rig = Rig::new();
    rig.perform("", BUSY);
    for option in [["--block", "1"], ["--block", "441"], ["--block", "96000"], ["--plot", "out.png"]] {
        rig.succeed(&["render", "scene.toml", "-o", "again.wav", option[0], option[1]]);
        assert!(rig.bytes("again.wav") == rig.bytes("out.wav"), "{option:?}");
    }
}

#[test]
fn the_library_renders_what_the_command_does() {
    let rig = Rig::new();
    let written = rig.perform("", BUSY);
    golden::compare(&belfry::scenario::render(rig.path("scene.toml")).unwrap(), &written, 0.0).unwrap();
}

#[test]
fn a_scenario_sets_the_format_and_exact_length() {
    let rig = Rig::new();
    for (output, channels) in [("mono", 1), ("stereo", 2), ("quad", 4), ("5.1", 6), ("7.1", 8)] {
        let audio = rig.perform(&format!("rate = 22050\noutput = '{output}'"), "{ play = 'tone.wav' }");
        assert_eq!((audio.rate, audio.channels, audio.frames()), (22_050, channels, 22_050));
        assert_near(rig.info("out.wav")["peak_dbfs"].as_f64().unwrap(), -6.02, 0.1);
    }
}

#[test]
fn a_plain_file_passes_unchanged_or_is_converted() {
    let rig = Rig::new();
    let run = rig.succeed(&["render", "tone.wav", "-o", "out.wav"]);
    assert_eq!(run.stdout, "");
    golden::compare(&rig.audio("out.wav"), &rig.audio("tone.wav"), 0.0).unwrap();

    rig.succeed(&["render", "tone.wav", "-o", "out.wav", "--rate", "44100", "--layout", "mono"]);
    let converted = rig.audio("out.wav");
    assert_eq!((converted.rate, converted.channels, converted.frames()), (44_100, 1, 88_200));
}

#[test]
fn a_truncated_file_renders_what_it_has_with_a_warning() {
    let rig = Rig::new();
    let whole = rig.bytes("tone.wav");
    rig.write("cut.wav", &whole[..whole.len() - 48_000 * 8]);
    for args in [&["info", "cut.wav"][..], &["render", "cut.wav", "-o", "out.wav"]] {
        let Run { stderr, .. } = rig.succeed(args);
        assert_eq!(stderr.matches("warning: cut.wav: the file is truncated").count(), 1, "{stderr}");
    }
    assert_eq!(rig.audio("out.wav").frames(), 48_000);
}

#[test]
fn the_plot_shows_sound_only_where_there_is_some() {
    let rig = Rig::new();
    rig.perform("", "{ at = 0.6, play = 'tone.wav' }");
    rig.succeed(&["render", "scene.toml", "-o", "out.wav", "--plot", "out.png"]);
    let mut png = png::Decoder::new(Cursor::new(rig.bytes("out.png"))).read_info().unwrap();
    let mut pixels = vec![0; png.output_buffer_size().unwrap()];
    let width = png.next_frame(&mut pixels).unwrap().width as usize;

    // The frame and labels are grey, and only the data has colour.
    let is_vivid = |pixel: &&[u8]| pixel.iter().max().unwrap() - pixel.iter().min().unwrap() > 60;
    let vivid_in_column = |x| pixels.chunks(3).skip(x).step_by(width).filter(is_vivid).count();
    assert_eq!(vivid_in_column(width / 4), 2, "silence is a flat line in each of two lanes");
    assert!(vivid_in_column(width * 3 / 4) > 200);
}

#[test]
fn very_short_and_silent_renders_can_be_plotted() {
    let rig = Rig::new();
    for (seconds, frames) in [("0", 0), ("0.00002", 1), ("0.01", 480)] {
        rig.write("scene.toml", format!("seconds = {seconds}"));
        rig.succeed(&["render", "scene.toml", "-o", "out.wav", "--plot", "out.png"]);
        assert_eq!(rig.audio("out.wav").frames(), frames);
        assert!(rig.bytes("out.png").starts_with(b"\x89PNG"));
    }
}

#[test]
fn the_demo_sounds_throughout_and_ends_in_silence() {
    let rig = Rig::new();
    let run = rig.succeed(&["demo", "-o", "demo.wav"]);
    assert!(run.stdout.contains("demo.wav"));
    assert!(run.stderr.lines().all(|line| line.starts_with("rendering:")), "{}", run.stderr);
    let audio = rig.audio("demo.wav");
    let (left, right) = (channel(&audio, 0), channel(&audio, 1));
    assert!((1..56).map(f64::from).all(|second| rms(&left, second..second + 1.0) > 0.01));
    assert!(left.iter().chain(&right).all(|sample| sample.abs() < 0.89), "the limiter should be idle");
    assert_eq!(rms(&left, 59.6..60.0), 0.0);
}

#[test]
fn the_quality_is_the_scenarios_unless_the_command_gives_one() {
    let rig = Rig::new();
    let render = |header: &str, quality| {
        rig.perform(header, BUSY);
        rig.succeed(&["render", "scene.toml", "-o", "again.wav", "--quality", quality]);
        (rig.bytes("out.wav"), rig.bytes("again.wav"))
    };
    let (high, made_fast) = render("", "fast");
    let (fast, made_high) = render("quality = 'fast'", "high");
    assert!(high != fast && made_fast == fast && made_high == high);
}
