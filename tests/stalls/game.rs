//! Game threads that panic inside a call, and that all call at once.

use std::io;
use std::path::Path;
use std::sync::Arc;
use std::sync::atomic::{AtomicUsize, Ordering};
use std::thread;

use belfry::bank::{Amount, Folder, Listed};
use belfry::*;
use belfry_tests::host::Host;
use belfry_tests::rig::{RATE, ms};
use belfry_tests::signal::wav;

use crate::{alone, settles_at};

/// Whatever the engine asks of it, it panics.
struct Bomb;

macro_rules! converts_to {
    ($($type:ty),+) => {$(
        impl From<Bomb> for $type {
            fn from(_: Bomb) -> Self {
                panic!("a bug in the game")
            }
        }
    )+};
}

converts_to!(Gain, Amount, Value, Signal, Playable, [f32; 3]);

impl Folder for Bomb {
    fn list(&self, _: &Path) -> io::Result<Vec<Listed>> {
        panic!("a bug in the game")
    }
}

impl Archive for Bomb {
    fn open(&self, _: &Path) -> io::Result<Box<dyn Input>> {
        panic!("a bug in the game")
    }
}

#[test]
fn a_thread_that_panics_inside_a_call_leaves_the_engine_as_it_was() {
    let (_turn, mut host) = (alone(), Host::default());
    let (hum, audio) = (host.audio.play(host.constant(0.5)), host.audio.clone());
    let calls: [&(dyn Fn() + Sync); 8] = [
        &|| _ = audio.play(Bomb),
        &|| _ = audio.instance(hum).set_gain(Bomb),
        &|| _ = audio.world().set(Bomb, Bomb),
        &|| _ = audio.add_emitter(Bomb),
        &|| _ = audio.listener().place(Bomb),
        &|| _ = audio.bus(BusId::SFX).set_volume(Bomb),
        &|| _ = audio.bus(BusId::SFX).send(BusId::UI, Bomb),
        &|| _ = audio.mount_from(Arc::new(Bomb), "game.bank.toml"),
    ];
    for call in calls {
        assert!(thread::scope(|scope| scope.spawn(call).join()).is_err());
        settles_at(&mut host, 0.5);
    }
    // Half of a send the other way would make this a cycle.
    audio.bus(BusId::UI).send(BusId::SFX, Gain(1.0)).unwrap();
    audio.define(Definitions::default()).unwrap();
    audio.instance(hum).stop();
    settles_at(&mut host, 0.0);
}

#[test]
fn a_reader_that_panics_on_every_worker_ends_only_its_own_streams() {
    let (_turn, mut host, opens) = (alone(), Host::default(), AtomicUsize::new(0));
    let bytes = belfry_tests::signal::wav_bytes(RATE, 1, &[0.5; 1_000]);
    let file = AudioFile::opened_by("pack/a.wav", move || {
        assert_eq!(opens.fetch_add(1, Ordering::Relaxed), 0, "a bug in the game");
        Ok(io::Cursor::new(bytes.clone()))
    });
    let clip = host.audio.stream(file).unwrap();
    (0..8).for_each(|_| _ = host.audio.play(clip.looping()));
    host.audio.play(host.audio.stream(wav(RATE, &[0.25; 1_000])).unwrap().looping());
    settles_at(&mut host, 0.25);
    belfry_tests::rig::wait_until("the broken streams have ended", || {
        host.render(256);
        host.audio.report().instances == 1
    });
}

#[test]
fn no_stop_is_lost_among_the_calls_of_eight_threads() {
    let (_turn, mut host) = (alone(), Host::default());
    let (audio, hum) = (host.audio.clone(), host.constant(1.0 / 64.0));
    let game = |seed| {
        let mut random = fastrand::Rng::with_seed(seed);
        let (bus, car) =
            (audio.add_bus(&format!("bus {seed}"), BusId::SFX).unwrap(), audio.add_emitter([0.0; 3]));
        for _ in 0..2_000 {
            let id = audio.play(hum.clone().on(car).bus(bus));
            audio.emitter(car).place([random.f32(); 3]);
            match random.u8(..6) {
                0 => _ = audio.update(),
                1 => _ = audio.report(),
                2 => _ = audio.instance(id).pause(),
                3 => _ = audio.bus(bus).set_parent([BusId::SFX, BusId::UI][random.usize(..2)]).unwrap(),
                4 => audio.unmount(audio.define(Definitions::default()).unwrap()),
                _ => thread::yield_now(),
            }
            audio.at(Frame(audio.now().0 + random.u64(..500))).instance(id).stop_over(ms(random.u64(..10)));
        }
        audio.play(hum.clone());
    };
    thread::scope(|scope| {
        let games: Vec<_> = (0..8).map(|seed| scope.spawn(move || game(seed))).collect();
        while !games.iter().all(|game| game.is_finished()) {
            host.render(256);
        }
    });
    host.render(4_000);
    settles_at(&mut host, 8.0 / 64.0);
    assert_eq!(audio.report().instances, 8);
}
