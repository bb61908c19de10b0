//! `belfry catalog`: lists, searches, describes and credits what banks hold. Main thread.

use std::path::PathBuf;
use std::sync::Arc;

use anyhow::Result;
use belfry_assets::bank::Stack;
use belfry_assets::bank::catalog::{Credit, Credits, Description, Item, Kind, Recording, Work};
use belfry_assets::{Diagnostics, printable};
use clap::builder::{PossibleValuesParser, TypedValueParser};
use serde_json::{Value, json};

use crate::terminal;

const KINDS: [(&str, Kind); 3] = [("sounds", Kind::Sound), ("music", Kind::Music), ("events", Kind::Event)];

#[derive(clap::Args)]
pub struct Args {
    /// Banks in any format; later ones override earlier ones
    #[arg(required = true, value_name = "BANK")]
    banks: Vec<PathBuf>,
    /// List only one kind
    #[arg(long, value_parser = kind_parser())]
    kind: Option<Kind>,
    /// List only the ids that begin with these parts, such as `ui`
    #[arg(long, value_name = "PREFIX")]
    under: Option<String>,
    /// List only what has all these words in its names, tags or description
    #[arg(long, value_name = "WORDS")]
    search: Option<String>,
    /// Show one sound in full
    #[arg(long, value_name = "ID", conflicts_with_all = ["kind", "under", "search", "credits"])]
    describe: Option<String>,
    /// Print the credits that the licences require
    #[arg(long, conflicts_with_all = ["kind", "under", "search"])]
    credits: bool,
    /// Credit those whose licences do not require it too
    #[arg(long, requires = "credits")]
    all: bool,
    /// Print JSON
    #[arg(long)]
    json: bool,
}

fn kind_parser() -> impl TypedValueParser<Value = Kind> {
    let kind =
        |word: String| KINDS.iter().find(|kind| kind.0 == word).map(|kind| kind.1).ok_or("unknown kind");
    PossibleValuesParser::new(KINDS.map(|kind| kind.0)).try_map(kind)
}

/// An answer, for people and for programs.
struct Answer {
    lines: Vec<String>,
    json: Value,
}

pub fn run(args: &Args) -> Result<()> {
    let stack: Stack =
        args.banks.iter().map(|path| belfry::read_bank(path).map(Arc::new)).collect::<Result<_, _>>()?;
    let catalog = stack.catalog();
    let answer = if let Some(name) = &args.describe {
        description(&catalog.describe(name).map_err(Diagnostics::from)?)
    } else if args.credits {
        credits(catalog.credits(), args.all)
    } else {
        let mut items = catalog.list(args.kind, args.under.as_deref().unwrap_or(""));
        items.retain(|item| args.search.as_ref().is_none_or(|words| item.matches(words)));
        listing(&items)
    };
    if args.json {
        return terminal::print_json(&answer.json);
    }
    if answer.lines.is_empty() {
        terminal::note(if args.credits {
            "no recorded licence requires a credit"
        } else {
            "nothing matches"
        });
    }
    answer.lines.iter().try_for_each(|line| terminal::print(printable(line).trim_end()))
}

fn listing(items: &[Item]) -> Answer {
    const WIDEST_COLUMN: usize = 40;
    let width = items.iter().map(|item| item.name.chars().count()).max().unwrap_or(0).min(WIDEST_COLUMN);
    let line = |Item { kind, name, entry }: &Item| {
        let plays = (*kind == Kind::Event).then(|| format!("plays {}", entry.id));
        let tags = (!entry.tags.is_empty()).then(|| format!("[{}]", entry.tags.join(", ")));
        let notes: Vec<_> = [plays, tags, entry.description.clone()].into_iter().flatten().collect();
        format!("  {:<width$}  {}", name.as_str(), notes.join(" "))
    };
    let object = |Item { name, entry, .. }: &Item| json!({ "id": **name, "sound": *entry.id.text, "tags": entry.tags, "description": entry.description });

    let mut answer = Answer { lines: Vec::new(), json: json!({}) };
    for (heading, kind) in KINDS {
        let items: Vec<_> = items.iter().filter(|item| item.kind == kind).collect();
        answer.json[heading] = items.iter().copied().map(object).collect();
        answer.lines.extend((!items.is_empty()).then(|| heading.to_owned()));
        answer.lines.extend(items.into_iter().map(line));
    }
    answer
}

fn description(sound: &Description) -> Answer {
    let aliases: Vec<_> = sound.entry.aliases.iter().map(|alias| alias.text.as_str()).collect();
    let facts = [
        ("id", json!(*sound.entry.id.text)),
        ("description", json!(sound.entry.description)),
        ("tags", json!(sound.entry.tags)),
        ("aliases", json!(aliases)),
        ("bank", json!(sound.bank.source.path().to_string_lossy())),
        ("bus", json!(sound.bus)),
        ("takes", json!(sound.takes)),
        ("instances", json!(sound.instances)),
        ("cooldown", json!(sound.cooldown.map(|cooldown| cooldown.as_secs_f64()))),
        ("uses", json!(sound.uses)),
        ("signals", json!(sound.signals)),
        ("licenses", json!(sound.licenses)),
    ];
    let rows = facts.iter().map(|(key, value)| (*key, plain(value))).filter(|(_, text)| !text.is_empty());
    let files =
        sound.files.iter().map(|file| ("file", format!("{}  {}", file.relative, file.license.unwrap_or(""))));
    let lines = rows.chain(files).map(|(key, text)| format!("{key:<13}{text}")).collect();
    let files = ("files", sound.files.iter().map(recording).collect());
    Answer { lines, json: facts.into_iter().chain([files]).collect() }
}

fn plain(value: &Value) -> String {
    match value {
        Value::Null => String::new(),
        Value::String(text) => text.clone(),
        Value::Array(items) => items.iter().map(plain).collect::<Vec<_>>().join(", "),
        other => other.to_string(),
    }
}

fn recording(file: &Recording) -> Value {
    let origin = file.origin.cloned().unwrap_or_default();
    json!({
        "path": file.relative,
        "license": file.license,
        "author": origin.author,
        "title": origin.title,
        "source": origin.source,
        "seconds": origin.length.map(|length| length.as_secs_f64()),
    })
}

/// What is missing is a warning, so that standard output can go into a game's credits as it is.
fn credits(Credits { mut required, optional, unlicensed }: Credits, all: bool) -> Answer {
    for path in &unlicensed {
        terminal::warn(format_args!("no licence is recorded for {path}"));
    }
    let anonymous = required.iter().filter(|credit| credit.author.is_none());
    for file in anonymous.flat_map(|credit| &credit.works).flat_map(|work| &work.files) {
        terminal::warn(format_args!("{file} needs a credit, but no author is recorded"));
    }
    required.extend(optional.into_iter().filter(|_| all));

    let mut lines = Vec::new();
    for Credit { author, license, works } in &required {
        lines.push(format!("{} ({license})", author.unwrap_or("Unknown author")));
        lines.extend(works.iter().map(|work| {
            let name = work.title.map_or_else(|| work.files.join(", "), |title| format!("\"{title}\""));
            format!("  {name}{}", work.source.map(|source| format!(", from {source}")).unwrap_or_default())
        }));
    }
    let work = |work: &Work| json!({ "title": work.title, "source": work.source, "files": work.files });
    let credit = |Credit { author, license, works }: &Credit| json!({ "author": author, "license": license, "works": Value::from_iter(works.iter().map(work)) });
    let unlicensed: Value = unlicensed.iter().map(|path| path.as_str()).collect();
    let json = json!({ "credits": Value::from_iter(required.iter().map(credit)), "unlicensed": unlicensed });
    Answer { lines, json }
}
