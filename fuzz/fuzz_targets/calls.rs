//! Makes any sequence of calls on an offline engine.
//!
//! Two bytes choose the settings and the clips. Each four that follow are the seed of one call, and a time to mix for.

#![no_main]

use belfry::{Settings, Simd};
use belfry_fuzz::{assert_in_range, seeds};
use belfry_tests::rig::Rig;
use belfry_tests::signal::noise;
use belfry_tests::workload::Workload;

const MOST_CALLS: usize = 200;

libfuzzer_sys::fuzz_target!(init: seed(), |input: &[u8]| {
    let &[settings, clips, ref calls @ ..] = input else { return };
    let choice = usize::from(settings);
    let mut rig = Rig::new(Settings {
        sample_rate: [8_000, 8_000, 44_100, 48_000, 384_000][choice % 5],
        block: [256, 256, 256, 256, 100, 17, 16][choice % 7],
        simd: Simd::available().nth(choice / 16 % 4).unwrap_or_default(),
        buses: 16,
        ..Workload::settings(settings.into(), 1 + choice % 11)
    });
    let mut workload = Workload::new(&rig, clips.into());
    for &[a, b, c, wait] in calls.as_chunks().0.iter().take(MOST_CALLS) {
        workload.reseed(u32::from_le_bytes([a, b, c, 0]).into());
        workload.act();
        assert_in_range(&rig.render(usize::from(wait.saturating_sub(128)) * 3));
    }
    workload.finish();
    assert_in_range(&rig.render(256));
});

fn seed() {
    let bytes = |seed| {
        noise(seed, 2 + 4 * MOST_CALLS).iter().map(|sample| (sample * 1e6) as i32 as u8).collect::<Vec<_>>()
    };
    seeds::write("calls", (0..32).map(bytes), &[]);
}
