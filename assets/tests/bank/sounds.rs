//! What each key of a sound and of a bank means.

use std::sync::Arc;

use belfry_assets::bank::*;

use crate::rig::{bank, files, ms, sound};

fn clip(path: &str) -> Arc<Sound> {
    Arc::new(Body::Clip(File { path: path.into(), stream: None }).into())
}

fn switch(sound: &Sound) -> &Switch {
    let Body::Switch(switch) = &sound.body else { panic!("{sound:?}") };
    switch
}

#[test]
fn a_sound_plays_as_it_is() {
    assert_eq!(sound("file = 'a.ogg'"), clip("a.ogg"));
    assert_eq!(sound("file = 'a.ogg' \n instances = 0"), clip("a.ogg"));
    assert_eq!(bank("sound.it = 'a.ogg'").entries[0].sound, clip("a.ogg"));
}

#[test]
fn each_body_reads() {
    let both = || vec![clip("b"), clip("a")];
    let uses = |id: &str| Arc::new(Sound::from(Body::Use(id.into())));
    let playlist =
        |order, crossfade| Body::Repeat(Arc::new(Body::Pick(both(), order).into()), Pulse::End { crossfade });
    for (keys, body) in [
        ("silence = true", Body::Silence),
        ("use = 'x'", Body::Use("x".into())),
        ("layers = ['b', { file = 'a' }]", Body::Layers(both())),
        ("takes = ['b', { file = 'a' }]", Body::Pick(both(), Order::Shuffle)),
        ("takes = ['b', 'a'] \n shuffle = false", Body::Pick(both(), Order::Sequence)),
        ("variants = ['x', 'y']", Body::Pick(vec![uses("x"), uses("y")], Order::Shuffle)),
        ("playlist = ['b', 'a']", playlist(Order::Sequence, ms(0))),
        ("playlist = ['b', 'a'] \n shuffle = true \n crossfade = 2", playlist(Order::Shuffle, ms(2000))),
    ] {
        assert_eq!(sound(keys).body, body, "{keys}");
    }
}

#[test]
fn the_shape_reads_from_whole_numbers_and_floats() {
    let keys = "file = 'a' \n gain_db = -20 \n cents = 50.5 \n cutoff = 800 \n delay = 1 \n attack = 0.25
        release = 2 \n jitter = { cents = 300, db = [-3, 0] } \n loop = { start = 0.5, end_frame = 96000.0 }";
    let region = Loop::Region {
        start: Moment::Time(ms(500)),
        end: Some(Moment::Frame(96_000)),
        written: "loop".into(),
    };
    let shape = Shape {
        gain: 0.1,
        cents: 50.5,
        jitter: Jitter { cents: [-300.0, 300.0], db: [-3.0, 0.0] },
        cutoff: Some(800.0),
        delay: ms(1000),
        attack: Some(ms(250)),
        release: Some(ms(2000)),
        looping: Some(region),
    };
    assert_eq!(sound(keys).shape, shape);
}

#[test]
fn stream_reaches_the_files_below() {
    let sound = sound(
        "stream = true \n layers = ['a', { takes = ['b'], stream = false }, { file = 'c', stream = 'memory' }]",
    );
    let mut streams = Vec::new();
    sound.walk(&mut |part| {
        if let Body::Clip(file) = &part.body {
            streams.push(file.stream);
        }
    });
    assert_eq!(streams, [Streaming::FromFile, Streaming::Off, Streaming::FromMemory].map(Some));
}

#[test]
fn cases_are_words_numbers_or_truths() {
    let sound = sound("by = 's' \n cases = { nan = 'a', 2 = 'b', true = 'c' } \n otherwise = 'd'");
    let tests: Vec<_> = sound.conditions().map(|when| when.test.clone()).collect();
    assert_eq!(tests, ["nan".into(), 2.0.into(), true.into()].map(|value| Test::AnyOf(vec![value])));
    assert_eq!((files(&sound), switch(&sound).follow), (vec!["a", "b", "c", "d"], None));
}

#[test]
fn a_switch_can_keep_choosing() {
    let follow =
        |value| switch(&sound(&format!("choose = [{{ if.x = 1, file = 'a' }}] \n follow = {value}"))).follow;
    assert_eq!((follow("true"), follow("false")), (Some(Follow::default()), None));
    assert_eq!(
        follow("{ on_after = 1, off_after = 2, fade = 3, fade_first = false, sync = 'bar' }"),
        Some(Follow {
            on_after: ms(1000),
            off_after: ms(2000),
            fade: ms(3000),
            fade_first: false,
            sync: Sync::Bar
        })
    );
}

#[test]
fn when_wraps_the_sound_and_leaves_what_holds_for_an_instance_outside() {
    let sound = sound(
        "file = 'a' \n loop = true \n bus = 'ui' \n instances = 2 \n cooldown = 1 \n priority = -3
        caption = 'Hello' \n speaker = 'Ada' \n fade = 4
        when = { a = 'rain', b = [1, 'x'], c = { min = 0, max = 20 }, d = { exists = false }, e = { min = 5, stay_min = 2 } }",
    );
    let tests: Vec<_> = sound.conditions().map(|when| when.test.clone()).collect();
    let expected = [
        Test::AnyOf(vec!["rain".into()]),
        Test::AnyOf(vec![1.0.into(), "x".into()]),
        Test::Range { enter: [0.0, 20.0], stay: [-1.0, 21.0] },
        Test::Exists(false),
        Test::Range { enter: [5.0, f32::INFINITY], stay: [2.0, f32::INFINITY] },
    ];
    assert_eq!(tests, expected);
    assert_eq!((sound.bus.clone(), sound.priority), (Some("ui".into()), Some(-3)));
    assert_eq!(sound.limits, Limits { instances: Some(2), cooldown: Some(ms(1000)) });
    assert_eq!(sound.caption, Some(Caption { text: "Hello".into(), speaker: Some("Ada".into()) }));
    let switch = switch(&sound);
    assert_eq!(switch.follow, Some(Follow { fade: ms(4000), ..Follow::default() }));
    assert_eq!(switch.otherwise, Some(Arc::default()));
    assert_eq!(switch.cases[0].sound, crate::rig::sound("file = 'a' \n loop = true"));
}

#[test]
fn each_trigger_reads() {
    for (trigger, pulse) in [
        ("signal = 's', every = 2", Pulse::Every("s".into(), 2.0)),
        ("signal = 's', change = true", Pulse::Change("s".into())),
        ("at = [2, 0.5]", Pulse::At(vec![ms(500), ms(2000)])),
        ("rate = 3", Pulse::Rate(None, Curve::new([(0.0, 3.0)]))),
        (
            "signal = 's', rate = [[0, 1], [1, 4]]",
            Pulse::Rate(Some("s".into()), Curve::new([(0.0, 1.0), (1.0, 4.0)])),
        ),
    ] {
        assert_eq!(
            sound(&format!("file = 'a' \n trigger = {{ {trigger} }}")).body,
            Body::Repeat(clip("a"), pulse)
        );
    }
}

#[test]
fn each_modulation_reads() {
    let targets = [
        ("gain", Target::Gain),
        ("cents", Target::Cents),
        ("pitch", Target::Pitch),
        ("cutoff", Target::Cutoff),
    ];
    for (key, target) in targets {
        let sound =
            sound(&format!("file = 'a' \n modulate = {{ signal = 's', {key} = [[1, 16], [0, 10]] }}"));
        let curve = Curve::new([(0.0, 10.0), (1.0, 16.0)]);
        assert_eq!(sound.bindings, [Binding { signal: "s".into(), curve, target, smooth: ms(100) }]);
    }
}

#[test]
fn a_decibel_curve_is_straight_in_decibels() {
    let sound = sound(
        "file = 'a' \n modulate = [{ signal = 's', gain_db = [[-1, -inf], [0, -60], [1, 0]], smooth = 2 }]",
    );
    let Binding { curve, smooth, .. } = &sound.bindings[0];
    for input in (0..=1000).map(|step| step as f32 / 1000.0) {
        assert!((20.0 * curve.at(input).log10() - 60.0 * (input - 1.0)).abs() < 0.13, "{input}");
    }
    assert_eq!((curve.at(-1.0), *smooth), (0.0, ms(2000)));
}

#[test]
fn the_trim_counts_once_on_the_way_to_each_file() {
    let bank =
        bank("gain_db = -20 \n [sound] \n a = { file = 'a', gain = 2 } \n b.layers = ['b', { use = 'a' }]");
    let mut gains = Vec::new();
    bank.entries.iter().for_each(|entry| entry.sound.walk(&mut |part| gains.push(part.shape.gain)));
    assert_eq!(gains, [0.2, 1.0, 0.1, 1.0]);
}

#[test]
fn distance_falls_back_to_the_banks() {
    let bank = bank(
        "distance = { model = 'linear', near = 2, far = 50 } \n [sound]
        a = 'a'
        b = { file = 'a', max_distance = 20 }
        c = { file = 'a', distance = { model = 'exponential', rolloff = 2 } }
        d = { file = 'a', distance = false }
        e = { file = 'a', distance = [[0, 1], [9, 0]] }
        f.use = 'd'",
    );
    let law = |law, far, rolloff| Some(Spatial::Law { law, near: 2.0, far, rolloff });
    let expected = [
        law(Law::Linear, 50.0, 1.0),
        law(Law::Linear, 20.0, 1.0),
        law(Law::Exponential, 50.0, 2.0),
        Some(Spatial::Flat),
        Some(Spatial::Curve(Curve::new([(0.0, 1.0), (9.0, 0.0)]))),
        None,
    ];
    assert_eq!(bank.entries.iter().map(|entry| entry.sound.spatial.clone()).collect::<Vec<_>>(), expected);
}

#[test]
fn the_world_reads() {
    let bank = bank(
        "listener = 'me' \n voices = 48 \n autoplay = ['a', { sound = 'b', on = 'me' }] \n signals.wet = true
        emitter.me = { position = [1, 2, 3], signals.surface = 'mud' }
        bus = { guns = { parent = 'combat', gain_db = -20 }, combat.parent = 'sfx' }
        event = { hit = 'a', crash = { sound = 'b', at = 'where' } }
        footsteps = { sound = 'a', landing = 'b', stride = 0.5, listener = true, keywords.deck = 'wood' }
        zone = [{ sound = 'a', on = 'me', radius = 4 }, { sound = 'b', size = [1, 2, 3], edge = 1, gain = 0.5 }]
        file.'x\\a.ogg' = { license = 'MIT', author = 'A', title = 'T', source = 'S', hash = 'H', seconds = 2 }",
    );
    let (me, position) = (Some(Name::from("me")), [0.0; 3]);
    let stage = Stage {
        props: vec![Prop {
            name: "me".into(),
            position: [1.0, 2.0, 3.0],
            facing: None,
            signals: vec![("surface".into(), "mud".into())],
        }],
        listener: me.clone(),
        autoplay: vec![
            Autoplay { sound: "a".into(), on: None },
            Autoplay { sound: "b".into(), on: me.clone() },
        ],
        zones: vec![
            Zone {
                sound: "a".into(),
                on: me,
                position,
                extent: Extent::Sphere(4.0),
                edge: 5.0,
                gain: 1.0,
                is_snapshot: false,
            },
            Zone {
                sound: "b".into(),
                on: None,
                position,
                extent: Extent::Box([1.0, 2.0, 3.0]),
                edge: 1.0,
                gain: 0.5,
                is_snapshot: false,
            },
        ],
        signals: vec![("wet".into(), true.into())],
        voices: Some(48),
    };
    assert_eq!(bank.stage, stage);
    let bus = |name: &str, parent: &str, gain| Bus {
        name: name.into(),
        parent: Some(parent.into()),
        gain,
        modulation: None,
        effects: vec![],
        sends: vec![],
    };
    assert_eq!(bank.buses, [bus("combat", "sfx", None), bus("guns", "combat", Some(0.1))]);
    let event = |event: &str, sound: &str, at| EventRule { event: event.into(), sound: sound.into(), at };
    let events = [
        event("hit", "a", vec!["emitter".into(), "position".into()]),
        event("crash", "b", vec!["where".into()]),
    ];
    assert_eq!(bank.events, events);
    let keywords = vec![("deck".into(), "wood".into())];
    let footsteps = Footsteps {
        sound: "a".into(),
        landing: Some("b".into()),
        stride: Some(0.5),
        gain: None,
        listener: true,
        keywords,
    };
    assert_eq!(bank.footsteps, Some(footsteps));
    let [author, title, source] = ["A", "T", "S"].map(|text| Some(text.into()));
    let origin = Origin {
        license: Some("MIT".into()),
        author,
        title,
        source,
        hash: Some("H".into()),
        length: Some(ms(2000)),
    };
    assert_eq!(bank.origins, [("x/a.ogg".into(), origin)]);
}
