//! Gives a session any messages, and mixes what comes of them.
//!
//! A message is some bytes written over a good one, so that most get past the header. The session's own replies join
//! the good ones.

#![no_main]

use std::time::Duration;

use belfry::multiplayer::{MAX_MESSAGE, Session};
use belfry::{Definitions, Settings};
use belfry_fuzz::{assert_in_range, assert_plain_text, seeds};
use belfry_tests::rig::Rig;

libfuzzer_sys::fuzz_target!(init: seeds::write("messages", [[1; 64]], &[]), |edits: Vec<Edit>| exercise(&edits));

/// The sender, the good message, where to write over it, with what, and the hundredths of a second since the last.
type Edit<'a> = (u8, u8, u8, &'a [u8], u8);

fn exercise(edits: &[Edit]) {
    let mut rig = Rig::new(Settings { sample_rate: 8_000, voices: 8, buses: 8, ..Settings::default() });
    let mut sounds = Definitions::default();
    let sound = sounds.clip(&rig.clip(&[0.25; 480]));
    sounds.add_music("m", [("a", sound.clone()), ("b", sound.clone())]).add("s", sound);
    rig.define(sounds).unwrap();

    let mut session = Session::new(&rig, 0);
    session.music().play("m", "a").unwrap();
    session.set_footwear(Some("boot")).unwrap();
    session.broadcast(rig.sound("s").unwrap().at([1.0, 0.0, 0.0])).unwrap();
    let (mut good, mut now) = (Vec::new(), Duration::ZERO);
    for &(peer, pick, offset, edit, wait) in edits.iter().take(32) {
        now += Duration::from_millis(10) * wait.into();
        good.extend(session.update(now, Some(now)));
        assert!(good.iter().all(|message| message.len() <= MAX_MESSAGE));

        let mut bytes = good[usize::from(pick) % good.len()].clone();
        let start = usize::from(offset) % (bytes.len() + 1);
        bytes.splice(start..bytes.len().min(start + edit.len()), edit.iter().copied());
        if let Err(refusal) = session.receive(peer.into(), &bytes) {
            assert_plain_text(&refusal);
        }
        assert_in_range(&rig.render(200));
    }
}
