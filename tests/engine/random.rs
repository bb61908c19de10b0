//! What must hold under any calls at all.

use belfry_tests::workload::Workload;

use crate::prelude::*;

/// Renders a second of random calls, taking `callback` frames at a time.
fn render(seed: u64, callback: usize) -> (Vec<f32>, Rig, Workload) {
    let mut rig = Rig::new(Workload::settings(seed, 12));
    let (layout, mut workload) = (rig.layout(), Workload::new(&rig, seed));
    let mut output = vec![f32::NAN; SECOND * layout.channels()];
    for game_frame in output.chunks_mut(800 * layout.channels()) {
        (0..12).for_each(|_| workload.act());
        game_frame.chunks_mut(callback * layout.channels()).for_each(|callback| rig.offline.render(callback));
    }
    (output, rig, workload)
}

#[test]
fn the_output_is_in_range_and_everything_can_be_stopped() {
    let mut heard = 0;
    for seed in 0..std::env::var("BELFRY_SEEDS").map_or(60, |seeds| seeds.parse().unwrap()) {
        let (output, mut rig, workload) = render(seed, 800);
        assert!(peak(&output) <= 1.0, "seed {seed}");
        heard += usize::from(peak(&output) > 0.01);
        workload.finish();
        // Tails may ring for half a minute, with up to two seconds between echoes.
        (0..12).any(|_| peak(&rig.render(3 * SECOND)) == 0.0);
        assert_eq!(peak(&rig.settled()), 0.0, "seed {seed}");
        let report = rig.report();
        assert_eq!((report.instances, report.voices, report.virtual_voices), (0, 0, 0), "seed {seed}");
    }
    assert!(heard > 50);
}

#[test]
fn the_size_of_the_callback_makes_no_difference() {
    for seed in 0..10 {
        let whole = render(seed, 800).0;
        for callback in [1, 37, 256] {
            assert!(render(seed, callback).0 == whole, "seed {seed}, {callback} frames at a time");
        }
    }
}
