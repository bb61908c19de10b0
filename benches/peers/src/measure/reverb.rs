//! The cost of one reverb at its default settings: a voice of noise through it, less the same voice without it.

use serde_json::{Map, Value, json};

use super::{check, decibels, power, print_header, print_row, record, speed};
use crate::peers::{Peer, belfry};
use crate::scene::{BLOCK, Effect, RATE, Scene, Workload};

const TENTH_OF_A_SECOND: usize = (RATE as usize / 10).div_ceil(BLOCK);

pub fn run(peers: &[Peer]) -> Result<(), String> {
    measure(peers).map(drop)
}

/// Prints the table, and returns its figures.
pub fn measure(peers: &[Peer]) -> Result<Value, String> {
    let (peers, names): (Vec<&Peer>, Vec<&String>) =
        peers.iter().filter_map(|peer| Some((peer, peer.reverb.as_ref()?))).unzip();
    let ours =
        peers.iter().position(|peer| peer.name == belfry::DEFAULT).ok_or("Belfry is not among the peers")?;
    let tails = peers.iter().map(|peer| verify(peer)).collect::<Result<Vec<f64>, _>>()?;
    let costs = speed::costs(
        super::rounds(),
        peers.iter().flat_map(|&peer| [(peer, scene(true)), (peer, scene(false))]),
    );
    let costs: Vec<(f64, f64)> = costs.chunks(2).map(|pair| (pair[0] - pair[1], pair[1])).collect();

    let columns = ["median ns/stereo frame", "over Belfry", "the scene without it", "tail after 0.1 s, dB"];
    print_header("One reverb", &columns);
    let mut figures = Map::new();
    for ((name, (cost, without)), tail) in names.into_iter().zip(&costs).zip(tails) {
        let ratio = cost / costs[ours].0;
        print_row(
            name,
            &[format!("{cost:.1}"), format!("{ratio:.2}"), format!("{without:.1}"), format!("{tail:.1}")],
        );
        figures.insert(name.clone(), json!({ "ns_per_frame": cost, "over_belfry": ratio, "tail_db": tail }));
    }
    Ok(figures.into())
}

fn scene(reverb: bool) -> Scene {
    Scene { effect: reverb.then_some(Effect::Reverb), buses: 1, ..Scene::noise(Workload::Flat, 1) }
}

/// Fails unless both sides have a tail that dies away, and only with the reverb. Returns its level in dB.
fn verify(peer: &Peer) -> Result<f64, String> {
    let ([early, late], [dry, _]) = (after_stop(peer, true), after_stop(peer, false));
    let (level, fall) =
        (decibels(early[0].min(early[1])), decibels((early[0] + early[1]) / (late[0] + late[1])));
    check::require(
        peer,
        [
            ("the tail 0.1 s after a stop, in dB", level, -60.0..=0.0),
            ("the tail's fall over the next 0.2 s, in dB", fall, 1.0..=60.0),
            ("the share of the power left without the reverb", dry[0] + dry[1], 0.0..=1e-9),
        ],
    )?;
    Ok(level)
}

/// Left and right power 0.1 and 0.3 s after the voice stops, over that while it played.
fn after_stop(peer: &Peer, reverb: bool) -> [[f64; 2]; 2] {
    let mut engine = peer.play(&scene(reverb));
    let playing = power(&record(&mut *engine, 9 * TENTH_OF_A_SECOND, TENTH_OF_A_SECOND).concat());
    engine.stop(0);
    engine.commit();
    [(); 2].map(|()| {
        record(&mut *engine, TENTH_OF_A_SECOND, TENTH_OF_A_SECOND).map(|side| power(&side) / playing)
    })
}
