//! The cost of the spatial scene on headphones, beside Belfry's cost of panning it.

use serde_json::{Map, Value, json};

use super::{TARGET_VOICES, check, print_header, print_row, record, speed};
use crate::peers::{Peer, belfry};
use crate::scene::{RATE, Scene, Workload};

/// The most that Belfry's headphones should cost, as a multiple of its panning.
const TARGET: f64 = 2.0;

pub fn run(peers: &[Peer]) -> Result<(), String> {
    measure(peers).map(drop)
}

/// Prints the table, and returns its figures.
pub fn measure(peers: &[Peer]) -> Result<Value, String> {
    let peers: Vec<&Peer> =
        peers.iter().filter(|peer| peer.is_binaural || peer.name == belfry::DEFAULT).collect();
    let index_of = |name| {
        peers.iter().position(|peer| peer.name == name).ok_or(format!("{name} is not among the peers"))
    };
    let (panned, ours) = (index_of(belfry::DEFAULT)?, index_of(belfry::HEADPHONES)?);
    let delays = verify(&peers)?;
    let costs = speed::costs(
        super::rounds(),
        peers.iter().map(|&peer| (peer, Scene::noise(Workload::Spatial, TARGET_VOICES))),
    );

    let columns =
        ["median ns/voice-frame", "over Belfry panned", "over Belfry headphones", "far ear's delay, ms"];
    print_header(&format!("Headphones: Spatial, {TARGET_VOICES} voices"), &columns);
    let mut figures = Map::new();
    for ((peer, cost), delay) in peers.iter().zip(&costs).zip(delays) {
        let [over_panned, over_ours] = [panned, ours].map(|index| format!("{:.2}", cost / costs[index]));
        print_row(&peer.name, &[format!("{cost:.3}"), over_panned, over_ours, format!("{delay:.2}")]);
        figures.insert(peer.name.clone(), json!({ "ns_per_voice_frame": cost, "interaural_ms": delay }));
    }
    let ratio = costs[ours] / costs[panned];
    let verdict = if ratio <= TARGET { "meets" } else { "misses" };
    println!("\nHeadphones cost {ratio:.2} times panning, which {verdict} the target of at most {TARGET}.");
    Ok(json!({ "over_panned": ratio, "target": TARGET, "peers": figures }))
}

/// Fails unless each peer mixes every voice, and in a way of its own. Returns their interaural delays.
fn verify(peers: &[&Peer]) -> Result<Vec<f64>, String> {
    let ears: Vec<_> = peers.iter().map(|peer| tone_on_the_right(peer)).collect();
    let delays: Vec<f64> = ears.iter().map(interaural_ms).collect();
    for (index, peer) in peers.iter().enumerate().filter(|(_, peer)| peer.is_binaural) {
        let delay = ("the far ear's delay, in ms", delays[index], 0.4..=0.95);
        check::require(peer, [delay, check::all_mixed(peer, TARGET_VOICES)])?;
        if let Some(twin) = ears[..index].iter().position(|other| *other == ears[index]) {
            return Err(format!("{} gives the same samples as {}", peer.name, peers[twin].name));
        }
    }
    Ok(delays)
}

/// Nearly at the side, so that panning leaves something in the left ear.
fn tone_on_the_right(peer: &Peer) -> [Vec<f64>; 2] {
    let mut scene = Scene::sine(Workload::Spatial, 400.0, 1.0);
    scene.voices[0].position = [2.0, 0.0, -0.5];
    record(&mut *peer.play(&scene), 24, 48)
}

/// How late the left ear is, up to a millisecond: the lag at which it best matches the right.
fn interaural_ms([left, right]: &[Vec<f64>; 2]) -> f64 {
    let millisecond = RATE as usize / 1000;
    let right = &right[..right.len() - millisecond];
    let likeness = |lag: usize| left[lag..].iter().zip(right).map(|(left, right)| left * right).sum::<f64>();
    let lag = (0..=millisecond).max_by(|&a, &b| likeness(a).total_cmp(&likeness(b))).unwrap();
    lag as f64 / millisecond as f64
}
