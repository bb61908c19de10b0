//! Floods of calls while nobody calls the renderer.

use belfry::effects::Limiter;
use belfry::*;
use belfry_tests::host::Host;
use belfry_tests::measure::largest_step;
use belfry_tests::rig::{RATE, ms};

use crate::{HEAP, alone, settles_at, wait_for_end};

const MILLION: usize = 1_000_000;
const MIB: usize = 1 << 20;

/// A host whose renderer has played a loop, and now holds every packet.
fn stalled() -> (Host, InstanceId, Clip) {
    let mut host = Host::default();
    let hum = host.audio.play(host.constant(0.5));
    let blip = host.audio.load_samples(RATE, 1, &[0.0; 100]).unwrap();
    settles_at(&mut host, 0.5);
    for step in 0..20 {
        host.audio.instance(hum).set_gain(Gain(1.0 - step as f32 / 100.0));
        catch_up(&host, &blip);
    }
    (host, hum, blip)
}

/// Waits until the control thread has taken every call so far.
fn catch_up(host: &Host, blip: &Clip) {
    let marker = host.audio.play(blip);
    host.audio.instance(marker).stop();
    wait_for_end(host, marker);
    host.audio.update();
}

/// Runs `flood`, and says by how much the heap rose at most.
fn peak_of(what: &str, flood: impl FnOnce()) -> usize {
    let before = HEAP.current_usage();
    HEAP.reset_peak_usage();
    flood();
    let peak = HEAP.peak_usage().saturating_sub(before);
    println!("{what}: the heap rose by {} MiB at most", peak / MIB);
    peak
}

#[test]
fn a_million_changes_leave_nothing_behind() {
    const CALLS_PER_ROUND: usize = 20;
    let (_turn, (mut host, hum, blip)) = (alone(), stalled());
    let (audio, car) = (&host.audio, host.audio.add_emitter([0.0; 3]));
    let [inner, outer] = ["inner", "outer"].map(|name| audio.add_bus(name, BusId::SFX).unwrap());
    let limiter = audio.bus(inner).add_effect(Limiter::default()).unwrap();
    let round = |round: usize| {
        let (x, is_odd) = ((round % 100) as f32 / 100.0, round % 2 == 1);
        audio.instance(hum).set_gain(Gain(0.5 + x / 2.0)).set("strain", x);
        audio.emitter(car).place([x, 0.0, 0.0]).over(ms(50)).place([0.0, x, 0.0]).set("speed", x);
        audio.world().set("rain", x);
        audio.bus(BusId::UI).set_volume(Gain(x)).send(inner, Gain(x)).unwrap().remove_send(inner);
        let [child, parent] = if is_odd { [inner, outer] } else { [outer, inner] };
        audio.bus(parent).set_parent(BusId::SFX).unwrap();
        audio.bus(child).set_parent(parent).unwrap();
        audio.effect(limiter).set_bypassed(is_odd);
        audio.release_duck(audio.duck(Duck::new([BusId::MUSIC])));
        audio.duck(Duck::new([BusId::MUSIC]).hold(ms(10)));
        let spark = audio.add_emitter([x; 3]);
        audio.instance(audio.play(blip.on(spark))).stop();
        audio.emitter(spark).remove();
        audio.instance(hum).seek(ms(1));
    };
    let flood = |calls: usize| {
        for _ in 0..calls / CALLS_PER_ROUND / 250 {
            (0..250).for_each(round);
            audio.effect(audio.bus(outer).add_effect(Limiter::default()).unwrap()).remove();
            catch_up(&host, &blip);
        }
    };
    flood(MILLION / 4);
    assert!(peak_of("changes", || flood(MILLION)) < 4 * MIB);

    audio.instance(hum).stop();
    settles_at(&mut host, 0.0);
    assert!(largest_step(host.heard()) < 0.01);
}

#[test]
fn a_million_plays_are_refused_past_the_limit() {
    let (_turn, (mut host, hum, blip)) = (alone(), stalled());
    let peak = peak_of("plays", || {
        (0..MILLION).for_each(|_| _ = host.audio.play(&blip));
        assert_eq!(host.audio.report().instances, MAX_INSTANCES);
        assert_eq!(host.audio.report().skipped as usize, MILLION + 1 - MAX_INSTANCES);
        host.audio.instance(hum).stop();
        settles_at(&mut host, 0.0);
    });
    assert!(peak < 600 * MIB);
    assert_eq!(host.audio.report().instances, 0);
}

#[test]
fn a_million_timed_calls_keep_their_order_and_their_stop() {
    let (_turn, (mut host, hum, blip)) = (alone(), stalled());
    let (other, start) = (host.audio.play(host.constant(0.25)), host.audio.now().0 + 10_000);
    host.audio.at(Frame(start)).instance(hum).stop();
    let peak = peak_of("timed calls", || {
        for call in 1..=MILLION {
            let gain = Gain(call as f32 / MILLION as f32 / 2.0);
            host.audio.at(Frame(start + call as u64 / 100)).instance(other).set_gain(gain);
        }
        let is_warning = |event: &Event| matches!(event, Event::Warning(text) if text.contains("came early"));
        assert!(host.audio.update().iter().any(is_warning));
        catch_up(&host, &blip);
    });
    assert!(peak < 300 * MIB);
    settles_at(&mut host, 0.125);
}

#[test]
fn a_game_cannot_outrun_the_control_thread() {
    let (_turn, (mut host, hum, _)) = (alone(), stalled());
    let audio = &host.audio;
    let calls: [&(dyn Fn() + Sync); 2] =
        [&|| _ = audio.instance(hum).set_gain(Gain(0.5)), &|| _ = audio.listener().place([0.0; 3])];
    for call in calls {
        let flood = || (0..MILLION / 4).for_each(|_| call());
        let peak = peak_of("eight threads", || {
            std::thread::scope(|scope| (0..8).for_each(|_| _ = scope.spawn(flood)))
        });
        assert!(peak < 100 * MIB);
    }
    audio.instance(hum).stop();
    settles_at(&mut host, 0.0);
}
