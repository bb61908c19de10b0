//! A host that pulls the renderer while a game makes random calls.

use belfry::{BusId, Engine, Insert, Settings, Simd};
use belfry_render::{Config, Converter};
use belfry_tests::rig::{RATE, wait_until};
use belfry_tests::workload::Workload;

/// Runs one callback, and watches what it does.
pub type Watch = fn(&mut dyn FnMut());

const LONGEST_CALLBACK: usize = 1_500;

/// Plays with every layout at both qualities, and checks that the rarer features came up.
pub fn play_every_way(watch: Watch) {
    let events: Vec<String> = (0..12).flat_map(|seed| play(seed, None, watch)).collect();
    for kind in ["Take", "Beat", "Step", "Caption", "Loaded", "EffectFailed", "BadValue"] {
        assert!(events.iter().any(|event| event.starts_with(kind)), "there was no {kind}");
    }
}

/// Plays one game, with a `planted` effect on the master, and returns its events as text, which holds no clip.
pub fn play(seed: u64, planted: Option<Insert>, watch: Watch) -> Vec<String> {
    let mut random = fastrand::Rng::with_seed(seed);
    let simds: Vec<Simd> = Simd::available().collect();
    let (simd, block) = (simds[seed as usize % simds.len()], random.choice([256, 256, 100, 16]).unwrap());
    let settings = Settings { simd, block, ..Workload::settings(seed, 16) };
    let Settings { layout, quality, .. } = settings;
    let (audio, mut renderer) = Engine::split(settings).unwrap();
    planted.into_iter().for_each(|effect| _ = audio.bus(BusId::MASTER).add_effect(effect).unwrap());
    let mut workload = Workload::new(&audio, seed);
    workload.add_every_effect();

    // Some have a device of another format.
    let device = [None, Some((44_100, 8)), None, Some((96_000, 1)), None][seed as usize % 5];
    let mix = Config { sample_rate: RATE, layout, block, voices: 1, buses: 1, simd, quality };
    let mut converter = device.map(|(rate, channels)| Converter::new(&mix, rate, channels));
    let channels = device.map_or(layout.channels(), |(_, channels)| channels);
    let mut output = vec![0.0; LONGEST_CALLBACK * channels];
    let mut callback = |frames: usize| {
        let output = &mut output[..frames * channels];
        watch(&mut || match &mut converter {
            Some(converter) => converter.convert(output, |mix| renderer.render(mix)),
            None => renderer.render(output),
        });
        output.iter().any(|&sample| sample != 0.0)
    };

    let (mut heard, mut events) = (false, Vec::new());
    for _ in 0..150 {
        (0..random.usize(..20)).for_each(|_| workload.act());
        events.extend(audio.update().iter().map(|event| format!("{event:?}")));
        // Now and then the callback runs ahead, so that commands come late.
        if random.bool() {
            wait_until("the control thread has ticked", || audio.report().frame == audio.now());
        }
        heard |= callback(random.usize(..LONGEST_CALLBACK));
    }
    assert!(heard, "seed {seed} made no sound");
    // The renderer is now the last holder of its clips, effects, streams and packets.
    drop((workload, audio));
    (0..10).for_each(|_| _ = callback(1_000));
    events
}
