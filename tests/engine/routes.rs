//! Sends, and buses that move and go while they play.

use crate::prelude::*;

/// With a bus at half volume beside the standard ones.
fn rig() -> (Rig, BusId) {
    let rig = Rig::mono();
    let aux = rig.add_bus("aux", BusId::MASTER).unwrap();
    rig.bus(aux).set_volume(Gain(0.5));
    (rig, aux)
}

/// The output moves to `level` with no step.
#[track_caller]
fn glides_to(rig: &mut Rig, level: f32) {
    let output = rig.render(SECOND / 2);
    assert!(
        largest_step(&output) <= 0.5 / DECLICK as f32 + f32::EPSILON,
        "a step of {}",
        largest_step(&output)
    );
    assert_near!(output[output.len() - 1], level, 1e-5);
}

#[test]
fn a_bus_sends_after_its_volume() {
    let (mut rig, aux) = rig();
    rig.play(rig.constant(0.8));
    rig.bus(BusId::SFX).set_volume(Gain(0.5));
    rig.settled();
    rig.bus(BusId::SFX).send(aux, 1.0).unwrap();
    glides_to(&mut rig, 0.6);
    rig.bus(BusId::SFX).send(aux, 0.5).unwrap();
    glides_to(&mut rig, 0.5);
    rig.bus(BusId::SFX).remove_send(aux);
    glides_to(&mut rig, 0.4);
}

#[test]
fn a_voice_sends_after_its_gain_and_distance() {
    let (mut rig, aux) = rig();
    let id = rig.play(rig.constant(0.8).at([2.0, 0.0, 0.0]).send(aux, 1.0));
    assert_near!(rig.settled()[0], 0.6, 1e-6);
    rig.instance(id).set_send(aux, Gain(0.5));
    glides_to(&mut rig, 0.5);
    rig.instance(id).set_gain(Gain(0.5)).set_send(BusId::UI, Gain(1.0));
    glides_to(&mut rig, 0.45);
    rig.instance(id).stop();
    glides_to(&mut rig, 0.0);
}

#[test]
fn a_slider_that_silences_a_sound_silences_its_sends() {
    let (mut rig, aux) = rig();
    rig.play(rig.constant(0.2).send(aux, 1.0));
    rig.settled();
    rig.bus(BusId::SFX).set_volume(Gain(0.5));
    glides_to(&mut rig, 0.15);
    rig.bus(BusId::SFX).set_slider(Gain(0.0));
    glides_to(&mut rig, 0.0);
}

#[test]
fn a_signal_steers_sends_and_gains() {
    let (mut rig, aux) = rig();
    let rising = || Amount::following("wet", [(0.0, 0.0), (1.0, 1.0)]);
    rig.world().set("wet", 0.0);
    rig.play(rig.constant(0.2).send(aux, rising()));
    rig.bus(BusId::SFX).send(aux, rising()).unwrap();
    rig.bus(aux).modulate(rising());
    assert_near!(rig.settled()[0], 0.2, 1e-6);
    rig.world().set("wet", 0.5);
    assert!(largest_step(&rig.render(SECOND)) < 1e-4);
    glides_to(&mut rig, 0.2 + (0.1 + 0.1) * 0.25);
}

#[test]
fn a_bus_crosses_over_to_a_new_parent() {
    let (mut rig, aux) = rig();
    rig.play(rig.constant(0.5));
    rig.settled();
    rig.bus(BusId::SFX).set_parent(aux).unwrap();
    glides_to(&mut rig, 0.25);
    rig.bus(aux).pause();
    glides_to(&mut rig, 0.0);
    rig.bus(BusId::SFX).over(ms(100)).set_parent(BusId::MASTER).unwrap();
    glides_to(&mut rig, 0.5);
}

#[test]
fn cycles_are_refused() {
    let (rig, aux) = rig();
    rig.bus(BusId::SFX).send(aux, 1.0).unwrap();
    for refused in
        [rig.bus(aux).send(BusId::SFX, 1.0), rig.bus(aux).send(aux, 1.0), rig.bus(aux).set_parent(BusId::SFX)]
    {
        assert!(refused.err().unwrap().to_string().contains("\"aux\""));
    }
    assert!(rig.bus(BusId::MASTER).set_parent(aux).is_err());
}

#[test]
fn a_removed_bus_leaves_its_sounds_and_buses_to_its_parent() {
    let (mut rig, aux) = rig();
    let inner = rig.add_bus("inner", aux).unwrap();
    rig.play(rig.constant(0.2).bus(aux));
    rig.play(rig.constant(0.2).bus(inner));
    rig.play(rig.constant(0.1).send(aux, 1.0));
    rig.bus(BusId::SFX).send(aux, 1.0).unwrap();
    assert_near!(rig.settled()[0], 0.4, 1e-6);
    rig.bus(aux).remove();
    glides_to(&mut rig, 0.5);
    assert!(rig.find_bus("aux").is_err());
}

#[test]
fn buses_can_be_added_and_removed_for_ever() {
    let mut rig = Rig::new(Settings { layout: Layout::Mono, buses: 8, ..Settings::default() });
    let mut old = None;
    for _ in 0..50 {
        let bus = rig.add_bus("level", BusId::SFX).unwrap();
        old.replace(bus).into_iter().for_each(|old| _ = rig.bus(old).set_volume(Gain(0.0)));
        let id = rig.play(rig.constant(0.5).bus(bus));
        assert_eq!(rig.settled(), [0.5]);
        rig.instance(id).stop();
        rig.bus(bus).set_volume(Gain(0.1)).remove();
        rig.settled();
    }
}

#[test]
fn a_second_move_takes_over_from_a_slow_one() {
    let (mut rig, aux) = rig();
    rig.play(rig.constant(0.5));
    rig.settled();
    rig.bus(BusId::SFX).over(ms(4_000)).set_parent(aux).unwrap();
    rig.settled();
    rig.bus(BusId::SFX).set_parent(BusId::UI).unwrap();
    glides_to(&mut rig, 0.5);
}

#[test]
fn two_buses_can_change_places() {
    for over in [0, 1_000] {
        let mut rig = Rig::mono();
        let upper = rig.add_bus("upper", BusId::MASTER).unwrap();
        let lower = rig.add_bus("lower", upper).unwrap();
        rig.play(rig.constant(0.25).bus(upper));
        rig.play(rig.constant(0.25).bus(lower));
        rig.settled();
        rig.bus(lower).over(ms(over)).set_parent(BusId::MASTER).unwrap();
        rig.bus(upper).over(ms(over)).set_parent(lower).unwrap();
        assert!(difference(&rig.render(2 * SECOND), &[0.5; 2 * SECOND]) < 1e-6);
        rig.bus(lower).set_volume(Gain(0.0));
        glides_to(&mut rig, 0.0);
    }
}

#[test]
fn a_branch_that_is_taken_down_leaves_its_sounds_to_what_held_it() {
    let (mut rig, aux) = rig();
    let upper = rig.add_bus("upper", aux).unwrap();
    let lower = rig.add_bus("lower", upper).unwrap();
    rig.bus(lower).set_volume(Gain(0.5));
    rig.play(rig.constant(0.8).bus(lower));
    rig.settled();
    [lower, upper].into_iter().for_each(|bus| rig.bus(bus).over(ms(1_000)).remove());
    assert_near!(rig.render(SECOND)[SECOND / 2], 0.3, 1e-3);
    glides_to(&mut rig, 0.4);
}

#[test]
fn a_fifth_send_is_refused() {
    let (mut rig, aux) = rig();
    let four = || {
        [BusId::MUSIC, BusId::UI, BusId::VOICE, BusId::AMBIENCE]
            .into_iter()
            .fold(rig.constant(0.1), |play, bus| play.send(bus, 1.0))
    };
    rig.play(four().send(aux, 1.0));
    rig.instance(rig.play(four())).set_send(aux, Gain(1.0));
    assert_near!(rig.settled()[0], 0.5, 1e-6);
    let is_refusal = |event: &&Event| matches!(event, Event::BadValue { .. } | Event::Skipped { .. });
    assert_eq!(rig.update().iter().filter(is_refusal).count(), 2);
}

#[test]
fn a_timed_route_that_has_become_a_cycle_is_reported() {
    let mut rig = Rig::mono();
    let [a, b] = ["a", "b"].map(|name| rig.add_bus(name, BusId::SFX).unwrap());
    rig.play(rig.constant(0.5).bus(b));
    rig.at(Frame(5_000)).bus(a).set_parent(b).unwrap();
    rig.bus(a).set_parent(BusId::SFX).unwrap();
    rig.bus(b).set_parent(a).unwrap();
    assert_eq!(rig.settled(), [0.5]);
    let failure = |event| if let Event::Failed(error) = event { Some(error.to_string()) } else { None };
    let failures: Vec<_> = rig.update().into_iter().filter_map(failure).collect();
    assert_eq!(failures, ["cannot route the bus \"a\" to \"b\": by its time, that would make a cycle"]);
}
