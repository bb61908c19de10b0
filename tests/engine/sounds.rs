//! What a bank's sounds do when they are played: takes, layers, caps and cooldowns.

use crate::prelude::*;

fn takes(studio: &Studio, id: &'static str) -> Vec<u32> {
    studio.events(|event| match event {
        Event::Take { sound, take, .. } if sound == id => take,
        _ => None,
    })
}

fn refusals(studio: &Studio) -> Vec<Refusal> {
    studio.events(|event| if let Event::Skipped { why, .. } = event { Some(why) } else { None })
}

const TAKES: &str = "[sound]
    step = { takes = ['0 1ms', '0 2ms', '0 3ms', '0 4ms'], jitter = { cents = 300, db = 2 } }
    other = { takes = ['0 1ms', '0 2ms', '0 3ms'] }";

fn play_steps(seed: u64, with_other: bool) -> Studio {
    let mut studio = Studio::with(Settings { seed: Some(seed), ..Settings::default() }, TAKES);
    for play in 0..400 {
        studio.at(Frame(300 * play)).play(studio.get("step"));
        if with_other {
            studio.at(Frame(300 * play)).play(studio.get("other"));
        }
    }
    studio.render(125_000);
    studio
}

#[test]
fn the_most_recent_half_of_the_takes_sit_out() {
    let takes = takes(&play_steps(1, false), "step");
    assert!(takes.windows(3).all(|three| three[2] != three[1] && three[2] != three[0]));
    for take in 0..4 {
        assert_near!(takes.iter().filter(|&&other| other == take).count() as f64, 100, 20.0);
    }
    assert!(takes.windows(5).any(|five| five[0] != five[4]), "they only go round in turn");
}

#[test]
fn jitter_fills_its_range_and_no_more() {
    let studio = play_steps(1, false);
    let range = |values: Vec<f32>| {
        (values.iter().copied().fold(f32::MAX, f32::min), values.into_iter().fold(f32::MIN, f32::max))
    };
    let played = studio.offline.played();
    let cents = range(played.iter().map(|clip| Cents::from(clip.pitch[0]).0).collect());
    let db = range(played.iter().map(|clip| Db::from(clip.peak_gain).0).collect());
    assert!((-300.0..-290.0).contains(&cents.0) && (290.0..300.0).contains(&cents.1), "{cents:?}");
    assert!((-2.0..-1.9).contains(&db.0) && (1.9..2.0).contains(&db.1), "{db:?}");
}

#[test]
fn draws_follow_the_seed_and_not_other_sounds() {
    let draws = |seed, with_other| takes(&play_steps(seed, with_other), "step");
    assert_eq!(draws(1, false), draws(1, true));
    assert_ne!(draws(1, false), draws(2, false));
}

#[test]
fn a_sound_with_no_settings_plays_its_file_as_it_is() {
    let mut studio = Studio::new("sound.hiss = 'noise 100ms'");
    let id = studio.at(Frame(77)).play(studio.get("hiss"));
    assert_eq!(studio.render(6_000)[77..][..4_800], noise(1, 4_800));
    assert_eq!(endings(&studio.update()), [(id, Ending::Finished)]);
}

#[test]
fn layers_have_their_own_gain_delay_loop_attack_and_release() {
    let mut studio = Studio::new(
        "[sound.thing]
        gain = 0.5
        layers = [
            { file = '0.25 100ms', gain = 0.5, delay = 0.25 },
            { file = '1 10ms', loop = true, attack = 0.1, release = 0.2 },
        ]",
    );
    let id = studio.play(studio.get("thing"));
    studio.at(Frame(24_000)).instance(id).stop();
    let output = studio.render(SECOND);
    let expected =
        [(2_400, 0.25), (11_999, 0.5), (13_000, 0.5625), (20_000, 0.5), (28_800, 0.25), (33_600, 0.0)];
    for (frame, level) in expected {
        assert_near!(output[frame], level, 1e-6, "at frame {frame}");
    }
    assert_eq!(studio.starts(), [0, 12_000]);
    assert_eq!(endings(&studio.update()), [(id, Ending::Stopped)]);
}

#[test]
fn cents_add_and_the_lowest_cutoff_wins() {
    let mut studio = Studio::new(
        "[sound.tone]
        cents = 700
        cutoff = 200
        layers = [{ file = 'sine 4000ms', cents = 500, cutoff = 5000 }]",
    );
    studio.play(studio.get("tone").low_pass(Hz(900.0)));
    let tone = Tone::fit(&studio.render(SECOND)[9_600..], 200.0, RATE);
    assert_near!(tone.amplitude, 0.5 * FRAC_1_SQRT_2, 1e-3);
    assert!(tone.sinad > 70.0);
}

#[test]
fn a_pause_holds_a_delay() {
    let mut studio = Studio::new("sound.late.layers = ['0 500ms', { file = '0.5 10ms', delay = 0.2 }]");
    let id = studio.play(studio.get("late"));
    studio.at(Frame(7_000)).instance(id).pause();
    studio.at(Frame(30_000)).instance(id).resume();
    studio.render(SECOND);
    assert_eq!(studio.starts(), [0, 30_000 + 9_600 - 7_000 - DECLICK as u64]);
}

#[test]
fn over_its_cap_the_oldest_fades_out() {
    let mut studio = Studio::new("sound.hum = { file = '0.125 10ms', loop = true, instances = 2 }");
    let ids = [0, 1_000, 5_000].map(|frame| studio.at(Frame(frame)).play(studio.get("hum")));
    let output = studio.render(12_000);
    assert!(largest_step(&output) < 2e-3);
    assert_eq!((output[4_999], output[11_999]), (0.25, 0.25));
    assert_eq!(endings(&studio.update()), [(ids[0], Ending::Stopped)]);
}

#[test]
fn of_a_burst_only_as_many_as_the_cap_ever_sound() {
    let mut studio = Studio::new("sound.hit = { file = '0.125 100ms', instances = 3 }");
    (0..10).for_each(|_| _ = studio.play(studio.get("hit")));
    assert_eq!(peak(&studio.render(9_600)), 0.375);
    assert_eq!((studio.starts().len(), refusals(&studio)), (3, vec![Refusal::Capped; 7]));
}

#[test]
fn each_variant_is_under_its_own_cap_and_bus() {
    let mut studio = Studio::new(
        r#"[sound]
        a = { file = '0.5 10ms', loop = true, instances = 1, bus = "ui" }
        b = { file = '0.125 10ms', loop = true, instances = 2 }
        any.variants = ["a", "b"]"#,
    );
    studio.bus(BusId::UI).set_volume(Gain(0.5));
    (0..10).for_each(|play| _ = studio.at(Frame(500 * play)).play(studio.get("any")));
    assert_eq!(studio.after(0.5), 0.5);
}

#[test]
fn cooldowns_go_by_sound_prefix_key_and_play() {
    let mut studio = Studio::new(
        r#"cooldown.ui = 0.1
        sound."ui.click" = '0 1ms'
        sound."ui.error" = { file = '0 1ms', cooldown = 1 }"#,
    );
    let [click, error] = ["ui.click", "ui.error"].map(|id| studio.get(id));
    let plays = |studio: &Studio, play: Play| {
        let would = studio.would_play(play.clone());
        assert_eq!(studio.instance(studio.play(play)).is_playing(), would);
        would
    };
    assert_eq!(
        [click, click, error, error].map(|sound| plays(&studio, sound.into())),
        [true, false, true, false]
    );
    assert_eq!([1, 2, 1].map(|door| plays(&studio, click.cooldown_key(door))), [true, true, false]);
    assert!(plays(&studio, click.force()));
    assert_eq!(refusals(&studio), [Refusal::CoolingDown; 3]);

    studio.after(0.2);
    assert!(!plays(&studio, click.cooldown(ms(500))) && plays(&studio, click.into()));
    assert!(!plays(&studio, error.into()) && plays(&studio, error.cooldown(ms(100))));
    studio.set_audition(true);
    assert!(plays(&studio, error.into()));

    studio.set_cooldown("ui", Some(ms(7)));
    assert_eq!([click, error].map(|sound| studio.cooldown(sound)), [ms(7), ms(1_000)]);
    studio.set_cooldown("ui.error", Some(ms(9)));
    studio.set_cooldown("ui", None);
    assert_eq!([click, error].map(|sound| studio.cooldown(sound)), [ms(100), ms(9)]);
}

#[test]
fn timed_plays_cool_down_by_their_own_times() {
    let mut studio = Studio::new("sound.click = { file = '0 1ms', cooldown = 0.05 }");
    (0..6).for_each(|play| _ = studio.at(Frame(1_000 * play)).play(studio.get("click")));
    studio.render(9_000);
    assert_eq!(studio.starts(), [0, 3_000]);
}

#[test]
fn a_one_shot_stretches_to_a_length_and_a_loop_does_not() {
    let mut studio = Studio::new(
        "sound.spool.layers = [{ file = 'sine 100ms', cents = 300 }, { file = '0 10ms', loop = true }]",
    );
    studio.play(studio.get("spool").stretched_to(ms(400)));
    studio.render(SECOND);
    let [shot, hum] = studio.offline.played() else { panic!("not two clips") };
    assert_near!(shot.end.unwrap().0 as f64, 19_200, 1.0);
    assert_eq!((hum.pitch, hum.end), ([Pitch(1.0); 2], None));
}

#[test]
fn a_switch_falls_back_and_then_plays_the_marker() {
    let mut studio = Studio::new(
        r#"[sound]
        step = { by = "surface", cases.wood = '0.5 500ms', otherwise = '0.25 500ms' }
        bare = { by = "surface", cases.wood = '0.5 500ms' }"#,
    );
    let walker = studio.add_emitter([0.0; 3]);
    studio.world().set("surface", "mud");
    studio.emitter(walker).set("surface", "wood");
    let step = studio.get("step");
    for (play, level) in
        [(step.into(), 0.25), (step.on(walker), 0.5), (step.on(walker).set("surface", "ice"), 0.25)]
    {
        studio.play(play);
        assert_eq!(studio.after(0.3), level);
        studio.after(0.3);
    }

    (0..2).for_each(|_| _ = studio.play(studio.get("bare").gain(Gain(0.5))));
    assert!(rms(&studio.render(9_600)) > 0.1);
    let misses = studio.events(|event| {
        if let Event::Missing { sound, what, .. } = event { Some((sound, what)) } else { None }
    });
    assert_eq!(misses, vec![("bare", "there is no case for when surface is mud".to_owned()); 2]);
}

#[test]
fn a_sounds_bus_distance_and_priority_count_unless_the_play_says() {
    let settings = Settings { layout: Layout::Mono, voices: 1, ..Settings::default() };
    let bank = r#"bus.machines = { parent = "sfx", gain = 0.5 }
        sound.hum = { file = '1 10ms', loop = true, bus = "machines", priority = 5, distance = { near = 4 } }"#;
    let mut studio = Studio::with(settings, bank);
    studio.play(studio.constant(0.9));
    let hum = studio.get("hum").at([8.0, 0.0, 0.0]);
    let plays = [
        (hum.clone(), 0.25),
        (hum.clone().bus(BusId::SFX), 0.5),
        (hum.clone().attenuation(Attenuation::default()), 0.0625),
    ];
    for (play, level) in plays.into_iter().chain([(hum.priority(Priority(0)), 0.9)]) {
        let id = studio.play(play);
        assert_eq!(studio.settled(), [level]);
        studio.instance(id).stop();
    }
}

#[test]
fn a_game_event_plays_where_it_says() {
    let mut studio = Studio::new("event.crash = \"bang\"\nsound.bang = '1 500ms'");
    let car = studio.add_emitter([2.0, 0.0, 0.0]);
    let place = ("position", [0.0, 4.0, 0.0].into());
    for (fields, level) in [(&[place, ("emitter", car.into())][..], 0.5), (&[place], 0.25), (&[], 1.0)] {
        assert!(studio.post("crash", fields).is_some());
        assert_eq!(studio.after(0.3), level);
        studio.after(0.3);
    }
    assert_eq!(studio.post("sneeze", &[]), None);
}

#[test]
fn a_replacement_that_is_cooling_down_leaves_the_old_sound_playing() {
    let mut studio = Studio::new("sound.x = { file = '0.5 10ms', cooldown = 10 }");
    let old = studio.play(studio.constant(0.25));
    studio.play(studio.get("x"));
    studio.at(Frame(10_000)).play(studio.get("x").replacing(old, ms(100)));
    assert_eq!(studio.after(1.0), 0.25);
}

#[test]
fn a_rule_lets_a_one_shot_keep_its_attack() {
    for is_set_first in [true, false] {
        let mut studio = Studio::new("sound.x = { file = '0.5 50ms', when = { y = 1 } }");
        studio.at(Frame(if is_set_first { 0 } else { 10_000 })).world().set("y", 1.0);
        studio.play(studio.get("x"));
        assert_eq!(peak(&studio.render(SECOND)), 0.5);
    }
}

#[test]
fn a_sound_in_code_may_be_only_so_deep_and_so_wide() {
    use belfry::bank::{Body, Sound};
    let rig = Rig::mono();
    let define = |depth: usize, width: usize| {
        let mut sounds = Definitions::default();
        let wide = Sound::from(Body::Layers(vec![sounds.clip(&rig.clip(&[0.0])).into(); width]));
        sounds.add("tree", (2..depth).fold(wide, |inner, _| Body::Layers(vec![inner.into()]).into()));
        rig.define(sounds).map_err(|error| error.to_string())
    };
    define(32, 256).unwrap();
    assert!([33, 1_000].iter().all(|&depth| define(depth, 1).unwrap_err().contains("32 levels")));
    assert!(define(2, 257).unwrap_err().contains("the limit is 256"));
}
