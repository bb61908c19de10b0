//! Builds a sound around what it plays. Any thread that may block.
//!
//! From the inside out: the body with its shape and bindings, its `trigger`, its `when`, and on the
//! outermost node all that holds for a whole instance.

use std::sync::Arc;

use super::Builder;
use super::body::Stream;
use super::node::Node;
use crate::bank::{
    Body, Caption, Case, Entry, Follow, Jitter, Law, Limits, Loop, Moment, Name, Shape, Sound, Spatial,
    Switch,
};

impl Builder<'_> {
    /// An entry under `[sound]`.
    pub(super) fn effect(&self, node: &Node) -> Entry {
        let mut sound = self.wrapped(node, self.shaped(node, None));
        // The outermost distance counts, so the default must not hide that of a part or of a sound it uses.
        let (mut has_clips, mut has_distance) = (false, false);
        sound.walk(&mut |part| {
            has_clips |= matches!(part.body, Body::Clip(_));
            has_distance |= part.spatial.is_some();
        });
        if has_clips && !has_distance {
            sound.spatial = self.distance.clone();
        }
        entry(node.key_name(), node, sound)
    }

    /// A sound inside another.
    pub(super) fn part(&self, node: &Node, stream: Stream) -> Sound {
        for key in ["instances", "cooldown", "aliases", "tags"].into_iter().filter_map(|key| node.get(key)) {
            self.no_effect(key, "it belongs to a sound with an id: give this part one, and `use` it");
        }
        self.wrapped(node, self.shaped(node, stream))
    }

    pub(super) fn shaped(&self, node: &Node, stream: Stream) -> Sound {
        let sound = self.body(node, node.read("stream", Node::streaming).or(stream));
        let jitter =
            |key| node.get("jitter").and_then(|jitter| self.spread(jitter.get(key)?)).unwrap_or_default();
        let shape = Shape {
            gain: sound.shape.gain * node.gain().unwrap_or(1.0),
            cents: node.read("cents", Node::float).unwrap_or(0.0),
            jitter: Jitter { cents: jitter("cents"), db: jitter("db") },
            cutoff: node.read("cutoff", Node::float),
            delay: node.read("delay", Node::seconds).unwrap_or_default(),
            attack: node.read("attack", Node::seconds),
            release: node.read("release", Node::seconds),
            looping: node.get("loop").map(|region| self.looping(region)),
        };
        if let (Some(key), Body::Repeat(..)) = (node.get("loop"), &sound.body) {
            self.no_effect(key, "a playlist goes round until it is stopped, and each piece plays once");
        }
        Sound {
            shape,
            bindings: node.items_of("modulate").filter_map(super::rules::binding).collect(),
            ..sound
        }
    }

    pub(super) fn wrapped(&self, node: &Node, mut sound: Sound) -> Sound {
        if let Some(pulse) = node.read("trigger", |trigger| self.pulse(trigger)) {
            sound = Body::Repeat(sound.into(), pulse).into();
        }
        if node.get("when").is_some() {
            let cases = vec![Case { when: self.conditions(node, "when"), sound: sound.into() }];
            let usual = Follow::default();
            let follow = Follow { fade: node.read("fade", Node::seconds).unwrap_or(usual.fade), ..usual };
            sound =
                Body::Switch(Switch { cases, otherwise: Some(Arc::default()), follow: Some(follow) }).into();
        }
        Sound {
            bus: node.read("bus", Node::name),
            spatial: self.spatial(node),
            acoustics: self.acoustics(node),
            priority: node.read("priority", Node::whole),
            caption: caption(node),
            tempo: super::music::tempo(node),
            ..sound
        }
    }

    /// What a table's `distance` and `max_distance` say. A law takes what it leaves out from the bank's.
    pub(super) fn spatial(&self, node: &Node) -> Option<Spatial> {
        let (distance, max_distance) = (node.get("distance"), node.get("max_distance"));
        let written = distance.or(max_distance)?;
        let lawless = written.curve().map(Spatial::Curve).or(written.flag().map(|_| Spatial::Flat));
        if let Some(key) = max_distance.filter(|_| lawless.is_some() || written.get("far").is_some()) {
            self.no_effect(key, "`distance` already says how far it is heard");
        }
        if lawless.is_some() {
            return lawless;
        }
        let (law, near, far, rolloff) = match self.distance {
            Some(Spatial::Law { law, near, far, rolloff }) => (law, near, far, rolloff),
            _ => (Law::Inverse, 1.0, 100.0, 1.0),
        };
        let law = match written.read("model", Node::text) {
            Some("linear") => Law::Linear,
            Some("exponential") => Law::Exponential,
            Some(_) => Law::Inverse,
            None => law,
        };
        let near = written.read("near", Node::float).unwrap_or(near);
        let far = written.get("far").or(max_distance).and_then(Node::float).unwrap_or(far);
        if near >= far {
            self.error(&written.span, format!("`near` ({near} m) must be less than `far` ({far} m)"));
            return None;
        }
        Some(Spatial::Law {
            law,
            near,
            far,
            rolloff: written.read("rolloff", Node::float).unwrap_or(rolloff),
        })
    }

    fn spread(&self, node: &Node) -> Option<[f32; 2]> {
        let [least, most] = node.float().map(|size| [-size, size]).or_else(|| node.floats())?;
        if least > most {
            self.error(&node.span, format!("the least comes first: write [{most}, {least}]"));
        }
        Some([least, most])
    }

    fn looping(&self, node: &Node) -> Loop {
        let moment = |seconds, frame| {
            node.read(seconds, Node::seconds)
                .map(Moment::Time)
                .or(node.read(frame, Node::whole).map(Moment::Frame))
        };
        match node.flag() {
            Some(true) => Loop::AsTagged,
            Some(false) => Loop::Off,
            None => Loop::Region {
                start: moment("start", "start_frame").unwrap_or(Moment::Frame(0)),
                end: moment("end", "end_frame"),
                written: Name::new("loop", node.span.clone()),
            },
        }
    }
}

pub(super) fn entry(id: Name, node: &Node, sound: Sound) -> Entry {
    let limits = Limits {
        instances: node.read("instances", Node::whole).filter(|&cap| cap > 0),
        cooldown: node.read("cooldown", Node::seconds),
    };
    Entry {
        id,
        aliases: node.items_of("aliases").filter_map(Node::name).collect(),
        description: node.read("description", Node::string),
        tags: node.items_of("tags").filter_map(Node::string).collect(),
        sound: Arc::new(Sound { limits, ..sound }),
    }
}

fn caption(node: &Node) -> Option<Caption> {
    let caption = node.get("caption")?;
    let speaker = caption.get("speaker").or(node.get("speaker")).and_then(Node::text);
    Some(Caption {
        text: caption.get("text").unwrap_or(caption).string()?.into(),
        speaker: speaker.map(Arc::from),
    })
}
