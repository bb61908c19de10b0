//! Belfry's own bank format. Any thread that may block.
//!
//! `keys` describes the format, in the terms of `grammar`. `conform` holds a document to that and `schema`
//! tells it to editors, so the two agree. The other modules build the model from what conformed.

mod body;
mod conform;
mod grammar;
mod keys;
mod mix;
mod music;
mod node;
mod rules;
mod schema;
mod sound;
mod stage;

pub use schema::schema;

use self::keys::{BANK, FORMAT};
use self::node::Node;
use super::{Bank, Name, Origin, Paths, Spatial, Streaming};
use crate::fields::{Field, Reader, Table};
use crate::{Diagnostic, Diagnostics, Source, Span};

/// What every part of one bank is built with.
struct Builder<'a> {
    reader: &'a Reader,
    paths: &'a Paths<'a>,
    /// It goes on the clips, so that a sound which uses another is not trimmed twice.
    trim: f32,
    distance: Option<Spatial>,
}

pub(super) fn read(source: &Source, paths: &Paths) -> Result<Bank, Diagnostics> {
    let reader = Reader::new(source);
    let document = reader.document()?;
    let mut root = Table::new(&reader, &document, 0..0);
    root.get("format").map_or(Ok(()), |format| check_format(&format))?;
    let root = conform::document(&root, &BANK);

    let mut builder = Builder { reader: &reader, paths, trim: root.gain().unwrap_or(1.0), distance: None };
    builder.distance = builder.spatial(&root);
    let mut entries: Vec<_> = root.entries_of("sound").map(|sound| builder.effect(sound)).collect();
    let music = root.entries_of("music").map(|set| builder.music_set(set, &mut entries)).collect();
    let cooldown = |prefix: &Node| Some((prefix.key_name(), prefix.seconds()?));
    Ok(Bank {
        source: source.clone(),
        title: root.read("title", Node::string),
        license: root.read("license", Node::string),
        entries,
        music,
        snapshots: root.entries_of("snapshot").map(|snapshot| builder.snapshot(snapshot)).collect(),
        cooldowns: root.entries_of("cooldown").filter_map(cooldown).collect(),
        buses: builder.buses(&root),
        events: root.entries_of("event").filter_map(stage::event).collect(),
        footsteps: root.read("footsteps", stage::footsteps),
        stage: builder.stage(&root),
        origins: root.entries_of("file").filter_map(|file| builder.origin(file)).collect(),
        problems: reader.problems(),
    })
}

/// The keys of another format or version would only give misleading errors.
fn check_format(format: &Field) -> Result<(), Diagnostic> {
    let version = |format: &str| format.strip_prefix("belfry/bank@")?.parse::<u64>().ok();
    match format.word() {
        FORMAT => Ok(()),
        newer if version(newer) > version(FORMAT) => Err(format
            .error(format!("`{newer}` is newer than this version of Belfry, which reads `{FORMAT}`"))
            .help("update Belfry")),
        other => Err(format
            .error(format!("`{other}` is not a format of TOML bank"))
            .help(format!("write `format = \"{FORMAT}\"`"))),
    }
}

impl Builder<'_> {
    fn origin(&self, file: &Node) -> Option<(Name, Origin)> {
        let origin = Origin {
            license: file.read("license", Node::name),
            author: file.read("author", Node::string),
            title: file.read("title", Node::string),
            source: file.read("source", Node::string),
            hash: file.read("hash", Node::name),
            length: file.read("seconds", Node::seconds),
        };
        Some((self.accept(self.paths.file(file.key, file.key_span.clone()))?, origin))
    }

    fn accept<T>(&self, result: Result<T, Diagnostic>) -> Option<T> {
        result.map_err(|problem| self.reader.report(problem)).ok()
    }

    fn error(&self, span: &Span, message: impl Into<String>) {
        self.reader.report(self.reader.error(span, message));
    }

    fn no_effect(&self, key: &Node, why: &str) {
        let problem = format!("`{}` has no effect here", key.key);
        self.reader.report(Diagnostic::warning(&self.reader.source, key.key_span.clone(), problem).help(why));
    }
}

impl Field<'_> {
    /// A `stream` key, written as in a bank.
    pub(crate) fn streaming(&self) -> Option<Streaming> {
        conform::value(self, &keys::STREAM)?.streaming()
    }
}
