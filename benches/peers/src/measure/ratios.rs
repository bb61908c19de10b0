//! The headline: how many times faster than its peers Belfry is, all in one run, with headphones and reverb.
//!
//! It first makes sure that Belfry mixes every voice and is as clean as it claims, and it picks the peers
//! of equal quality by measuring them.

use std::fs;

use serde_json::{Value, json};

use super::quality::CLEAN;
use super::{TARGET_VOICES, chart, check, headphones, print_header, print_row, quality, reverb, speed};
use crate::peers::{Peer, belfry};
use crate::scene::Workload;

const CHART: &str = "target/peers.svg";
const REPORT: &str = "target/peers.json";

#[derive(Clone, Copy)]
enum Rivals {
    Clean,
    /// Any setting but nearest-sample.
    Interpolating,
}

struct Row {
    name: &'static str,
    belfry: &'static str,
    rivals: Rivals,
    /// The ratio to aim at for each of [`Workload::ALL`].
    targets: [f64; Workload::ALL.len()],
}

const ROWS: [Row; 4] = [
    Row { name: "equal", belfry: belfry::DEFAULT, rivals: Rivals::Clean, targets: [4.0, 5.0, 5.0, 5.0, 3.0] },
    Row {
        name: "any",
        belfry: belfry::DEFAULT,
        rivals: Rivals::Interpolating,
        targets: [4.0, 1.5, 1.5, 3.0, 1.0],
    },
    Row {
        name: "fast",
        belfry: belfry::FAST,
        rivals: Rivals::Interpolating,
        targets: [4.0, 3.0, 3.0, 4.0, 2.0],
    },
    Row { name: "avx2", belfry: belfry::AVX2, rivals: Rivals::Clean, targets: [4.0, 3.0, 3.0, 3.0, 2.0] },
];

/// A row's result on one workload.
struct Cell<'a> {
    row: &'a Row,
    workload: Workload,
    rival: &'a str,
    ratio: f64,
    target: f64,
}

pub fn run(peers: &[Peer]) -> Result<(), String> {
    let panned: Vec<&Peer> = peers.iter().filter(|peer| !peer.is_binaural).collect();
    let (ours, theirs): (Vec<&Peer>, Vec<&Peer>) = panned.iter().partition(|peer| peer.is_belfry());
    ours.iter().try_for_each(|peer| verify(peer, &theirs))?;
    let sinads: Vec<(&str, f64)> =
        panned.iter().map(|peer| (&*peer.name, quality::worst_sinad(peer))).collect();
    let interpolating: Vec<&str> =
        theirs.iter().filter(|peer| peer.interpolates()).map(|peer| &*peer.name).collect();
    let clean: Vec<&str> = sinads
        .iter()
        .filter(|(name, sinad)| *sinad >= CLEAN && interpolating.contains(name))
        .map(|(name, _)| *name)
        .collect();
    let costs = Workload::ALL.map(|workload| speed::measure(panned.iter().copied(), workload, TARGET_VOICES));

    let mut cells = Vec::new();
    for row in ROWS.iter().filter(|row| ours.iter().any(|peer| peer.name == row.belfry)) {
        let rivals = match row.rivals {
            Rivals::Clean => &clean,
            Rivals::Interpolating => &interpolating,
        };
        for ((costs, workload), target) in costs.iter().zip(Workload::ALL).zip(row.targets) {
            let ((rival, theirs), (_, ours)) = fastest(costs, rivals)
                .zip(fastest(costs, &[row.belfry]))
                .ok_or(format!("no peer qualifies for `{}`: is OpenAL Soft 1.25 missing?", row.name))?;
            cells.push(Cell { row, workload, rival, ratio: theirs / ours, target });
        }
    }

    let mut report = json!({ "headphones": headphones::measure(peers)?, "reverb": reverb::measure(peers)? });
    for (costs, workload) in costs.iter().zip(Workload::ALL) {
        report["ns_per_voice_frame"][workload.name()] = costs.iter().copied().collect::<Value>();
    }
    report["worst_sinad_db"] = sinads.iter().copied().collect();
    for cell in &cells {
        let (row, scene) = (cell.row.name, cell.workload.name());
        report[row][&scene] = cell.ratio.into();
        report["targets"][row][&scene] = cell.target.into();
        report["rivals"][row][&scene] = cell.rival.into();
    }
    print_table("The fastest peer", &cells, |cell| cell.rival.into());
    print_table("Its time over Belfry's (target)", &cells, |cell| {
        format!("{:.2} ({})", cell.ratio, cell.target)
    });
    chart::draw(CHART, &costs[Workload::Pitched as usize], &sinads)
        .map_err(|error| format!("{CHART}: {error}"))?;
    fs::write(REPORT, format!("{report:#}\n")).map_err(|error| format!("{REPORT}: {error}"))?;
    judge(&cells)
}

fn verify(peer: &Peer, rivals: &[&Peer]) -> Result<(), String> {
    check::verify(peer, TARGET_VOICES)?;
    if peer.name != belfry::FAST {
        return check::require(
            peer,
            [("the worst SINAD, in dB", quality::worst_sinad(peer), CLEAN..=f64::INFINITY)],
        );
    }
    let kira =
        rivals.iter().find(|rival| rival.name.starts_with("kira")).ok_or("kira is not among the peers")?;
    let margin = |hz| quality::sinad(peer, hz) - quality::sinad(kira, hz);
    check::require(
        peer,
        [10_000.0, 15_000.0].map(|hz| ("the SINAD over kira's, in dB", margin(hz), 0.0..=f64::INFINITY)),
    )
}

fn fastest<'a>(costs: &[(&'a str, f64)], among: &[&str]) -> Option<(&'a str, f64)> {
    costs.iter().copied().filter(|(name, _)| among.contains(name)).min_by(|a, b| a.1.total_cmp(&b.1))
}

fn print_table(title: &str, cells: &[Cell], text: impl Fn(&Cell) -> String) {
    print_header(title, &Workload::ALL.map(Workload::name));
    for row in cells.chunks(Workload::ALL.len()) {
        print_row(row[0].row.name, &row.iter().map(&text).collect::<Vec<_>>());
    }
}

/// Prints the ratio that is worst against its target, and fails if it is under it.
fn judge(cells: &[Cell]) -> Result<(), String> {
    // Without AVX-512 only the AVX2 row has targets.
    let counts = |cell: &&Cell| cell.row.belfry == belfry::AVX2 || ::belfry::Simd::named("avx512").is_some();
    let margin = |cell: &Cell| cell.ratio / cell.target;
    let worst = cells
        .iter()
        .filter(counts)
        .min_by(|a, b| margin(a).total_cmp(&margin(b)))
        .ok_or("no row applies to this processor and these peers")?;
    let Cell { row, workload, ratio, target, .. } = worst;
    let verdict =
        format!("Worst: {} on {} is {ratio:.2}, against a target of {target}.", row.name, workload.name());
    if ratio < target {
        return Err(verdict);
    }
    println!("\n{verdict}");
    Ok(())
}
