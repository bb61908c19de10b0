//! The stock library in a game.

use belfry::{EmitterId, Walker, scenario};
use belfry_tests::host::Host;

use crate::prelude::*;

#[test]
fn nothing_is_synthesised_until_it_is_played() {
    let mut host = Host::with(Settings::default());
    host.audio.mount("stock").unwrap();
    host.render(4_800);
    let clips = |report: belfry::Report| (report.clips_loaded, report.clips_loading);
    assert_eq!(clips(host.audio.report()), (0, 0));
    host.audio.play(host.audio.sound("impacts.metal").unwrap());
    host.wait_for_voices(1);
    assert_eq!(clips(host.audio.report()), (1, 0));
}

#[test]
fn a_walk_over_every_surface_is_heard_and_replays_to_the_bit() {
    let (audio, mut output) =
        Engine::offline(Settings { record: Some(1 << 24), ..Settings::default() }).unwrap();
    audio.mount("stock").unwrap();
    audio.emitter(EmitterId::LISTENER).walk(Walker::default().by_hand());
    let mut heard = Vec::new();
    for surface in belfry::bank::SURFACE_FAMILIES {
        audio.world().set("surface", surface);
        audio.emitter(EmitterId::LISTENER).step();
        let step = output.render_for(std::time::Duration::from_millis(700));
        assert!(peak(&step) > 0.01, "{surface}");
        heard.extend(step);
    }
    let complaints = audio
        .update()
        .into_iter()
        .filter(|event| matches!(event, Event::Missing { .. } | Event::Warning(_) | Event::Failed(_)));
    assert_eq!(complaints.count(), 0);

    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("walk.toml");
    assert!(audio.save_recording(&path).unwrap().is_empty());
    let replayed = scenario::render(&path).unwrap().samples;
    let both = replayed.len().min(heard.len());
    assert!(both > heard.len() * 9 / 10 && replayed[..both] == heard[..both]);
}
