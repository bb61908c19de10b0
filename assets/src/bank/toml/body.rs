//! Builds what a sound plays. Any thread that may block.

use std::sync::Arc;

use super::node::Node;
use super::{Builder, rules};
use crate::bank::paths::is_glob;
use crate::bank::{Body, Case, File, Name, Order, Pulse, Sound, Streaming, Switch};

/// The `stream` of the nearest sound above that has one.
pub type Stream = Option<Streaming>;

impl Builder<'_> {
    /// What `node` plays, not yet shaped.
    pub(super) fn body(&self, node: &Node, stream: Stream) -> Sound {
        if node.text().is_some() {
            return self.file(node, stream);
        }
        let order = |by_default| match node.read("shuffle", Node::flag).unwrap_or(by_default) {
            true => Order::Shuffle,
            false => Order::Sequence,
        };
        let body = |value: &Node| {
            Some(
                match value.key {
                    "file" => return Some(self.file(value, stream)),
                    "use" => Body::Use(value.name()?),
                    "takes" => Body::Pick(self.takes(value, stream), order(true)),
                    "variants" => {
                        let ids = value.items().iter().filter_map(Node::name);
                        Body::Pick(ids.map(|id| Arc::new(Body::Use(id).into())).collect(), order(true))
                    }
                    "layers" => Body::Layers(
                        value.items().iter().map(|layer| self.part(layer, stream).into()).collect(),
                    ),
                    "playlist" => {
                        let next = Body::Pick(self.takes(value, stream), order(false));
                        let crossfade = node.read("crossfade", Node::seconds).unwrap_or_default();
                        Body::Repeat(Arc::new(next.into()), Pulse::End { crossfade })
                    }
                    "by" | "choose" => Body::Switch(self.switch(node, stream)),
                    "stems" => self.stems(value, stream),
                    "low" => self.tiers(node, stream)?,
                    _ => return None,
                }
                .into(),
            )
        };
        node.entries().iter().find_map(body).unwrap_or_default()
    }

    fn file(&self, path: &Node, stream: Stream) -> Sound {
        let written = path.text().unwrap_or_default();
        if is_glob(written) {
            let problem = self.reader.error(&path.span, format!("`{written}` is a glob, not one file"));
            self.reader.report(problem.help("to play one of the files that it matches, use `takes`"));
            return Sound::default();
        }
        let path = self.accept(self.paths.file(written, path.span.clone()));
        path.map(|path| self.clip(path, stream)).unwrap_or_default()
    }

    fn clip(&self, path: Name, stream: Stream) -> Sound {
        let mut clip = Sound::from(Body::Clip(File { path, stream }));
        clip.shape.gain = self.trim;
        clip
    }

    fn takes(&self, list: &Node, stream: Stream) -> Vec<Arc<Sound>> {
        let mut takes = Vec::new();
        for item in list.items() {
            match item.text() {
                Some(glob) => {
                    let paths = self.accept(self.paths.glob(glob, item.span.clone())).unwrap_or_default();
                    takes.extend(paths.into_iter().map(|path| Arc::new(self.clip(path, stream))));
                }
                None => takes.push(self.part(item, stream).into()),
            }
        }
        takes
    }

    fn switch(&self, node: &Node, stream: Stream) -> Switch {
        let case = |when, sound| Case { when, sound: self.part(sound, stream).into() };
        let cases = match node.read("by", Node::name) {
            Some(signal) => {
                node.entries_of("cases").map(|sound| case(rules::equals(&signal, sound), sound)).collect()
            }
            None => node.items_of("choose").map(|sound| case(self.conditions(sound, "if"), sound)).collect(),
        };
        let otherwise = node.get("otherwise").map(|sound| self.part(sound, stream).into());
        Switch { cases, otherwise, follow: node.read("follow", rules::follow) }
    }
}
