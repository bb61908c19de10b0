//! What a real server cannot be made to do. `tests/device` covers the rest.

mod formats;
mod mock;

use std::f32::consts::TAU;
use std::thread::sleep;
use std::time::{Duration, Instant};

use crate::{Engine, Event, Gain, Settings, units};
use mock::{Mock, wait_until};

const MILLISECOND: Duration = Duration::from_millis(1);

/// A second of stereo, the same on both sides.
fn load(audio: &Engine, sample: impl Fn(f32) -> f32) -> crate::Clip {
    let samples: Vec<_> = (0..48_000).flat_map(|frame| [sample(frame as f32 / 48_000.0); 2]).collect();
    audio.load_samples(48_000, 2, &samples).unwrap()
}

#[test]
fn a_device_that_stops_calling_and_never_closes_is_replaced() {
    let mock = Mock::new(48_000, 2);
    let audio = Engine::open_on(mock.clone(), &Settings::default()).unwrap();
    let (started, first_frame) = (Instant::now(), audio.now().0);
    let level = audio.play(load(&audio, |_| 0.5).looping());
    wait_until(|| mock.left().last() == Some(&0.5));
    assert_eq!(mock.opened(), 1);

    let wedged = Instant::now();
    mock.wedge();
    wait_until(|| mock.opened() == 2 && mock.left().last() == Some(&0.5));
    assert!(wedged.elapsed() < 1_000 * MILLISECOND);
    let events = audio.update();
    assert!(matches!(events[..], [.., Event::DeviceLost { .. }, Event::DeviceChanged(_)]), "{events:?}");
    assert!(audio.instance(level).is_playing());
    // The half second that it took to notice has been made up.
    wait_until(|| {
        started.elapsed().abs_diff(units::duration(audio.now().0 - first_frame, 48_000)) < 100 * MILLISECOND
    });

    let steepest = mock.left().windows(2).map(|pair| (pair[1] - pair[0]).abs()).fold(0.0, f32::max);
    assert!(mock.left()[0] == 0.0 && steepest < 0.002, "it came back with a step of {steepest}");

    mock.wedge();
    drop(audio);
}

#[test]
fn pitch_position_and_fade_time_hold_across_formats() {
    let mock = Mock::new(48_000, 2);
    let audio = Engine::open_on(mock.clone(), &Settings::default()).unwrap();
    let note = audio.play(load(&audio, |time| 0.5 * (TAU * 1_000.0 * time).sin()).looping());
    audio.update();
    let started = Instant::now();

    for (rate, channels) in [(44_100, 8), (48_000, 2)] {
        audio.instance(note).set_gain(Gain(1.0));
        audio.update();
        mock.replace(rate, channels);
        wait_until(|| audio.device().is_some_and(|device| device.sample_rate == rate));
        assert_eq!(audio.device().unwrap().channels, channels);
        sleep(300 * MILLISECOND);

        let left = mock.left();
        let tenth = &left[left.len() - rate as usize / 10 - 1..];
        let cycles = tenth.windows(2).filter(|pair| pair[0] < 0.1 && pair[1] >= 0.1).count();
        assert_eq!(cycles, 100, "at {rate}");
        let drift = audio.now().0 as f32 / 48_000.0 - started.elapsed().as_secs_f32();
        assert!(drift.abs() < 0.2, "the clock is {drift} s out at {rate}");

        audio.instance(note).over(400 * MILLISECOND).set_gain(Gain(0.0));
        audio.update();
        wait_until(|| mock.left().iter().rev().take(100).all(|&sample| sample == 0.0));
        let left = mock.left();
        let last_above = |level: f32| left.iter().rposition(|sample| sample.abs() > level).unwrap() as f32;
        // A straight fade spends half its time between three quarters and one quarter.
        let half = (last_above(0.125) - last_above(0.375)) / rate as f32;
        assert!((half - 0.2).abs() < 0.004, "half the fade took {half} s at {rate}");
    }
}
