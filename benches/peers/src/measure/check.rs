//! Evidence that each adapter does the work it is timed on.

use std::ops::RangeInclusive;

use super::{decibels, power, print_header, print_row, record, voice_counts};
use crate::peers::{Engine, Peer};
use crate::scene::*;

pub fn run(peers: &[Peer]) -> Result<(), String> {
    let counts: Vec<usize> = voice_counts().into_iter().filter(|&voices| voices > 64).collect();
    let title =
        format!("RMS of {counts:?} voices over sqrt(N / 64) times the RMS of 64 (1 = nothing culled)");
    print_header(&title, &Workload::ALL.map(|workload| format!("{workload:?}")));
    for peer in peers {
        print_row(&peer.name, &Workload::ALL.map(|workload| growths(peer, workload, &counts)));
    }

    let most = counts.iter().copied().max().unwrap_or(64);
    let title = format!(
        "RMS that the farthest of {most} voices adds to the mix, over its RMS alone (1 = fully mixed)"
    );
    print_header(&title, &["Spatial"]);
    for peer in peers {
        print_row(&peer.name, &[format!("{:.3}", farthest_voice(peer, most))]);
    }

    let columns = [
        "pan right, R/L",
        "move right, R/L",
        "move 2 m to 16 m",
        "low-pass at 12 kHz",
        "after looping",
        "after stop",
    ];
    print_header("Effect of each control on one voice, dB", &columns);
    for peer in peers {
        let effects =
            [pan(peer), move_right(peer), move_away(peer), low_pass(peer), looping(peer), stop(peer)];
        let cell = |ratio: f64| if ratio.is_nan() { "-".into() } else { format!("{:.1}", decibels(ratio)) };
        print_row(&peer.name, &effects.map(cell));
    }
    peers.iter().filter(|peer| peer.is_belfry()).try_for_each(|peer| verify(peer, most))
}

/// Fails unless `peer` mixes all of `voices`, and obeys every control.
pub fn verify(peer: &Peer, voices: usize) -> Result<(), String> {
    let mut checks = vec![
        all_mixed(peer, voices),
        ("right over left when panned right, in dB", decibels(pan(peer)), 1.0..=20.0),
        ("right over left when moved right, in dB", decibels(move_right(peer)), 1.0..=20.0),
        ("the change from 2 m to 16 m, in dB", decibels(move_away(peer)), -19.0..=-17.0),
        ("the low-pass at 12 kHz, in dB", decibels(low_pass(peer)), -30.0..=-18.0),
        ("the change after looping, in dB", decibels(looping(peer)), -0.1..=0.1),
        ("the share of the power left after a stop", stop(peer), 0.0..=1e-9),
    ];
    for workload in Workload::ALL {
        checks.push(("the growth of level with voices", growth(peer, workload, voices), 0.97..=1.03));
    }
    require(peer, checks)
}

/// What was measured, its value, and the values that pass.
pub type Check = (&'static str, f64, RangeInclusive<f64>);

pub fn all_mixed(peer: &Peer, voices: usize) -> Check {
    ("the share of the farthest voice that is mixed", farthest_voice(peer, voices), 0.99..=1.01)
}

pub fn require(peer: &Peer, checks: impl IntoIterator<Item = Check>) -> Result<(), String> {
    match checks.into_iter().find(|(_, value, range)| !range.contains(value)) {
        Some((what, value, range)) => Err(format!("{}: {what} is {value:.3}, outside {range:?}", peer.name)),
        None => Ok(()),
    }
}

fn growths(peer: &Peer, workload: Workload, counts: &[usize]) -> String {
    if !(peer.supports)(&tone(workload)) {
        return "-".into();
    }
    counts
        .iter()
        .map(|&voices| format!("{:.3}", growth(peer, workload, voices)))
        .collect::<Vec<_>>()
        .join(", ")
}

fn growth(peer: &Peer, workload: Workload, voices: usize) -> f64 {
    let power_per_voice = |voices: usize| {
        let [left, right] = record(&mut *peer.play(&Scene::noise(workload, voices)), 12, 48);
        (power(&left) + power(&right)) / voices as f64
    };
    (power_per_voice(voices.min(peer.max_voices)) / power_per_voice(64)).sqrt()
}

/// The total RMS would hardly notice an engine that drops its quietest voices; this does.
fn farthest_voice(peer: &Peer, voices: usize) -> f64 {
    let scene = Scene::noise(Workload::Spatial, voices.min(peer.max_voices));
    let last = scene.voices.len() - 1;
    let [all, others, alone] = [0..=last, 0..=last - 1, last..=last].map(|slots| {
        let mut engine = (peer.open)(&scene);
        slots.for_each(|slot| engine.start(slot, &scene.voices[slot]));
        engine.commit();
        record(&mut *engine, 6, 6).concat()
    });
    let added: Vec<f64> = all.iter().zip(others).map(|(all, others)| all - others).collect();
    (power(&added) / power(&alone)).sqrt()
}

/// Left and right power after a second, when all smoothing has ended.
fn settled(engine: &mut dyn Engine) -> [f64; 2] {
    record(engine, 188, 24).map(|channel| power(&channel))
}

fn tone(workload: Workload) -> Scene {
    Scene::sine(workload, 1_000.0, 1.0)
}

fn moved_to(peer: &Peer, position: Position) -> [f64; 2] {
    let mut engine = peer.play(&tone(Workload::Spatial));
    settled(&mut *engine);
    engine.set_position(0, position);
    engine.commit();
    settled(&mut *engine)
}

fn pan(peer: &Peer) -> f64 {
    let mut scene = tone(Workload::Pitched);
    scene.voices[0].pan = 0.3;
    let [left, right] = settled(&mut *peer.play(&scene));
    right / left
}

fn move_right(peer: &Peer) -> f64 {
    let [left, right] = moved_to(peer, [1.0, 0.0, -3.0]);
    right / left
}

fn move_away(peer: &Peer) -> f64 {
    moved_to(peer, [0.0, 0.0, -16.0])[0] / moved_to(peer, [0.0, 0.0, -2.0])[0]
}

fn low_pass(peer: &Peer) -> f64 {
    let level = |workload| settled(&mut *peer.play(&Scene::sine(workload, 12_000.0, 1.0)))[0];
    if (peer.supports)(&tone(Workload::Filtered)) {
        level(Workload::Filtered) / level(Workload::Spatial)
    } else {
        f64::NAN
    }
}

fn looping(peer: &Peer) -> f64 {
    let mut engine = peer.play(&tone(Workload::Pitched));
    let levels = [(); 4].map(|()| settled(&mut *engine)[0]);
    levels[3] / levels[0]
}

fn stop(peer: &Peer) -> f64 {
    let mut engine = peer.play(&tone(Workload::Spatial));
    let before = settled(&mut *engine)[0];
    engine.stop(0);
    engine.commit();
    settled(&mut *engine)[0] / before
}
