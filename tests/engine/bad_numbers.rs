//! NaN, infinity and denormals, from setters and from a game's effects.

use std::hint::black_box;
use std::sync::mpsc;

use belfry::effects::{Block, Effect};
use belfry_tests::effects::{Custom, built_in};

use crate::effects::amplifier;
use crate::prelude::*;

const BANK: &str = r#"
sound.footstep = '0.5 10ms'
snapshot.dim.bus.sfx.gain = 0.5
music.set.calm = { low = '0.1 100ms', high = '0.2 100ms' }
"#;

/// Plays a mix that any setter could spoil, and tries `setter` on it, which returns whether it gave an error.
fn assert_refused(name: &str, setter: impl Fn(&Studio, InstanceId, EmitterId, EffectId, f32) -> bool) {
    for bad in [f32::NAN, f32::INFINITY, f32::NEG_INFINITY] {
        let mut studio = Studio::with(Settings { voices: 4, ..Settings::default() }, BANK);
        let emitter = studio.add_emitter([1.0, 0.0, -1.0]);
        let id = studio.play(studio.constant(0.5).on(emitter));
        let effect = studio.bus(BusId::SFX).add_effect(amplifier(0.5)).unwrap();
        studio.music().over(ms(0)).play("set", "calm");
        let before = studio.settled();
        studio.update();

        let failed = setter(&studio, id, emitter, effect, bad);
        assert!(difference(&studio.render(4_800), &before.repeat(4_800)) < 1e-6, "{name} of {bad} is heard");
        let tells = |event: &Event| {
            matches!(event, Event::BadValue { .. } | Event::Skipped { why: Refusal::BadValue(_), .. })
        };
        assert!(failed || studio.update().iter().any(tells), "{name} of {bad} is not reported");
    }
}

#[test]
fn every_setter_refuses_what_is_not_finite() {
    macro_rules! each {
        (|$audio:ident, $id:ident, $emitter:ident, $effect:ident, $bad:ident| $($call:expr;)*) => {$(
            #[allow(unused_variables)]
            assert_refused(stringify!($call), |$audio, $id, $emitter, $effect, $bad| {
                _ = $call;
                false
            });
        )*};
    }
    let cone = Cone { inner: 10.0, outer: 90.0, gain: 0.1, cutoff: None };
    each! { |audio, id, emitter, effect, bad|
        audio.instance(id).set_gain(Gain(bad));
        audio.instance(id).set_pitch(Pitch(bad));
        audio.instance(id).set_pan(Pan(bad));
        audio.instance(id).set_low_pass(Hz(bad));
        audio.instance(id).set_send(BusId::UI, Gain(bad));
        audio.instance(id).set("occlusion", bad);
        audio.add_emitter([bad; 3]);
        audio.emitter(emitter).place([bad; 3]);
        audio.emitter(emitter).set_velocity(Some([bad; 3]));
        audio.emitter(emitter).set("occlusion", bad);
        audio.emitter(emitter).land(bad);
        audio.emitter(emitter).walk(Walker::default().gain(Gain(bad)));
        audio.listener().face([0.0, 0.0, -1.0], [bad; 3]);
        audio.world().set("occlusion", bad);
        audio.bus(BusId::SFX).set_volume(Gain(bad));
        audio.bus(BusId::SFX).set_slider(Gain(bad));
        audio.bus(BusId::SFX).modulate(bad);
        audio.bus(BusId::SFX).modulate(Amount::following("x", [(0.0, bad)]));
        audio.effect(effect).set("gain", bad);
        audio.snapshot("dim").set_weight(bad);
        audio.music().set_intensity(bad);
        audio.duck(Duck::new([BusId::SFX]).to(Gain(bad)));
        audio.set_dialogue_duck(Duck::new([BusId::SFX]).to(Gain(bad)));
        audio.ambience().add_zone(Zone::snapshot("dim", Extent::Sphere(bad)));
        audio.ambience().add_zone(Zone::snapshot("dim", Extent::Sphere(9.0)).at([bad; 3]));
        audio.ambience().add_zone(Zone::snapshot("dim", Extent::Sphere(9.0)).edge(bad));
        audio.ambience().add_zone(Zone::new(audio.get("footstep"), Extent::Sphere(9.0)).gain(Gain(bad)));
        audio.play(audio.constant(0.5).gain(Gain(bad)));
        audio.play(audio.constant(0.5).pitch(Pitch(bad)));
        audio.play(audio.constant(0.5).pan(Pan(bad)));
        audio.play(audio.constant(0.5).low_pass(Hz(bad)));
        audio.play(audio.constant(0.5).at([bad; 3]));
        audio.play(audio.constant(0.5).set("x", bad));
        audio.play(audio.constant(0.5).send(BusId::UI, bad));
        audio.play(audio.constant(0.5).doppler(bad));
        audio.play(audio.constant(0.5).air(bad));
        audio.play(audio.constant(0.5).size(bad));
        audio.play(audio.constant(0.5).cone(Cone { gain: bad, ..cone }));
        audio.play(audio.constant(0.5).attenuation(Attenuation::inverse(bad, 9.0)));
        audio.play(audio.constant(0.5).attenuation(Attenuation::default().rolloff(bad)));
        audio.play(audio.constant(0.5).attenuation(Attenuation::curve([(0.0, bad)])));
    }
    assert_refused("a send", |audio, _, _, _, bad| audio.bus(BusId::SFX).send(BusId::UI, bad).is_err());
    assert_refused("an insert", |audio, _, _, _, bad| {
        audio.bus(BusId::SFX).add_effect(amplifier(bad)).is_err()
    });
}

#[test]
fn an_effect_that_breaks_in_mid_play_leaves_no_trace_in_the_mix() {
    let faults: [fn(&mut f32); 3] =
        [|sample| *sample = f32::NAN, |sample| *sample = f32::NEG_INFINITY, |_| panic!("a game's bug")];
    for fault in faults {
        let [broken, sound] = [Some(fault), None].map(|fault| {
            let (mut rig, mut blocks) = (Rig::stereo(), 0);
            let effect = Custom(move |block: Block| {
                blocks += 1;
                fault
                    .filter(|_| blocks >= 20)
                    .inspect(|fault| fault(&mut block.channels[1].0[block.frames - 1]));
            });
            let id = rig.bus(BusId::SFX).add_effect(effect).unwrap();
            // These would keep a NaN for ever.
            rig.bus(BusId::SFX).add_effect(effects::Reverb::default()).unwrap();
            rig.bus(BusId::MASTER).add_effect(effects::Compressor::default()).unwrap();
            rig.play(rig.clip(&noise(1, SECOND)));
            rig.play(rig.clip(&noise(2, SECOND)).bus(BusId::MUSIC));
            let output = rig.render(SECOND / 2);
            let is_failure = |event: &&Event| matches!(event, Event::EffectFailed(failed) if *failed == id);
            assert_eq!(rig.update().iter().filter(is_failure).count(), usize::from(fault.is_some()));
            output
        });
        assert!(broken == sound && peak(&sound) > 0.1);
    }
}

#[test]
fn an_effect_that_panics_as_it_goes_to_rest_is_bypassed_too() {
    struct Mute;
    impl Effect for Mute {
        fn process(&mut self, block: Block) {
            block.channels.fill(effects::Plane::SILENT);
        }
        fn reset(&mut self) {
            panic!("a game's bug")
        }
    }
    let mut rig = Rig::mono();
    let id = rig.bus(BusId::SFX).add_effect(Mute).unwrap();
    rig.play(rig.clip(&noise(1, 1_000)));
    assert_eq!(peak(&rig.render(SECOND)), 0.0);
    rig.play(rig.constant(0.5));
    assert_eq!(rig.settled(), [0.5]);
    assert!(rig.update().iter().any(|event| matches!(event, Event::EffectFailed(failed) if *failed == id)));
}

/// An effect is skipped only while all before it on its bus are, so a probe behind one sees how long it works.
#[test]
fn after_an_impulse_every_effect_goes_to_rest_without_a_denormal() {
    // By its bits, since a processor that flushes denormals also compares them as zero.
    let is_denormal = |sample: &f32| (1..f32::MIN_POSITIVE.to_bits()).contains(&(sample.to_bits() << 1 >> 1));
    for (kind, insert) in built_in() {
        let (mut rig, (tell, blocks)) = (Rig::stereo(), mpsc::channel());
        let probe = move |block: Block| {
            let can_arise = is_denormal(&black_box(black_box(f32::MIN_POSITIVE) / 4.0));
            let mut samples = block.channels.iter().flat_map(|plane| &plane.0[..block.frames]);
            tell.send((can_arise, samples.any(is_denormal))).unwrap();
        };
        rig.bus(BusId::SFX).add_effect(insert).unwrap();
        rig.bus(BusId::SFX).add_effect(Custom(probe)).unwrap();
        rig.play(rig.clip(&[0.0, 1.0, 0.0, 1e-40, 0.0]));
        let tail = rig.render(20 * SECOND);
        assert!(peak(&tail) > 1e-3 && !tail.iter().any(is_denormal), "{kind}");
        let flushes = cfg!(any(target_arch = "x86_64", target_arch = "aarch64"));
        assert_eq!(blocks.try_iter().max(), Some((!flushes, false)), "{kind}");

        assert!((20..120).all(|_| rig.render(SECOND).iter().all(|&sample| sample == 0.0)), "{kind}");
        assert_eq!(blocks.try_iter().count(), 0, "{kind} is still at work");
    }
}
