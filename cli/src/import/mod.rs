//! `belfry import`: brings audio files into a TOML bank. Main thread.
//!
//! All is worked out and checked in memory first. Only `transfer` writes, and it undoes itself on failure.

mod edit;
mod gather;
mod layout;
mod naming;
mod transfer;

use std::collections::HashSet;
use std::fs;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};
use belfry_assets::bank::{Bank, Body, Disk, Paths};
use belfry_assets::{Diagnostics, Source, printable};
use clap::builder::NonEmptyStringValueParser as NotEmpty;

use crate::{interrupt, terminal};
use edit::Editor;
use transfer::Transfer;

const NEW_BANK: &str = "format = \"belfry/bank@1\"\n";

#[derive(clap::Args)]
pub struct Args {
    /// Audio files, or folders of them
    #[arg(required = true, value_name = "PATH")]
    paths: Vec<PathBuf>,
    /// The TOML bank, which is made if it is missing
    #[arg(long)]
    bank: PathBuf,
    /// Make all the files takes of this sound. Default: ids from their folders and names
    #[arg(long, value_parser = NotEmpty::new())]
    id: Option<String>,
    /// Add takes to sounds that the bank already has
    #[arg(long)]
    append: bool,
    /// The files' licence, as an SPDX identifier such as CC-BY-4.0
    #[arg(long, alias = "licence", value_parser = NotEmpty::new())]
    license: Option<String>,
    /// Who made the files
    #[arg(long, value_parser = NotEmpty::new())]
    author: Option<String>,
    /// Where the files were got
    #[arg(long, value_name = "URL", value_parser = NotEmpty::new())]
    source: Option<String>,
    /// What their author called them
    #[arg(long, value_parser = NotEmpty::new())]
    title: Option<String>,
    /// What the sounds are
    #[arg(long, value_parser = NotEmpty::new())]
    description: Option<String>,
    /// A word to find the sounds by; may be given again
    #[arg(long = "tag", value_name = "TAG", value_parser = NotEmpty::new())]
    tags: Vec<String>,
    /// Make the sounds loop
    #[arg(long = "loop")]
    loops: bool,
}

pub fn run(args: &Args) -> Result<()> {
    interrupt::defer()?;
    let shown = args.bank.display();
    let is_toml = args.bank.extension().is_some_and(|extension| extension.eq_ignore_ascii_case("toml"));
    ensure!(is_toml, "{shown} is not a TOML bank: import into a `.bank.toml`, and mount that after it");

    let saved = saved_text(&args.bank)?;
    let old_text = saved.as_deref().unwrap_or(NEW_BANK);
    let source = Source::new(&args.bank, old_text);
    // Errors may wait until after the edit, which can cure some, such as a glob that matches nothing.
    let before = Bank::salvage(source.clone(), &Disk)?;
    if let Some((allowed, given)) = before.license.as_ref().zip(args.license.as_ref()) {
        ensure!(allowed.eq_ignore_ascii_case(given), "{shown} allows only `{allowed}`, not `{given}`");
    }
    let sounds = gather::sounds(args, &before)?;
    let transfer = Transfer::plan(&source, sounds.values().flatten())?;

    let with_copies = Bank::salvage(source.clone(), &transfer)?;
    let mut editor = Editor::new(old_text, &with_copies, &Paths::new(&source, &transfer))?;
    let mut report = Vec::new();
    for (id, takes) in &sounds {
        let (had, covered) = (files_of(&before, id), files_of(&with_copies, id));
        let files = takes.iter().map(|take| take.relative.as_str());
        let added: Vec<_> = files.filter(|file| !had.contains(file)).collect();
        let allowed = args.append || added.is_empty() || had.is_empty();
        ensure!(allowed, "{shown} already has `{id}`: pass --append to add takes to it, or another --id");

        let unlisted: Vec<_> = added.iter().copied().filter(|file| !covered.contains(file)).collect();
        editor.sound(id, &unlisted, args).with_context(|| format!("cannot add to `{id}`"))?;
        takes.iter().try_for_each(|take| editor.file(take, args))?;
        report.extend(added.iter().map(|file| printable(&format!("{id} + {file}"))));
    }

    let text = editor.finish();
    let after = Bank::parse(Source::new(&args.bank, &text), &transfer)
        .inspect_err(|_| terminal::note("nothing was imported, as the bank would have these problems:"))?;
    let changed = transfer.commit(saved.as_deref(), &text)?;
    terminal::show(&after.problems);
    report.push(printable(&format!("{shown} is {}", if changed { "updated" } else { "unchanged" })));
    terminal::print(&report.join("\n"))
}

/// The bank as it is on the disk, byte-order mark and all, if it is there.
fn saved_text(bank: &Path) -> Result<Option<String>> {
    let context = || format!("cannot read {}", bank.display());
    if !bank.try_exists().with_context(context)? {
        return Ok(None);
    }
    // Refuses a file that is too large.
    Bank::read_source(bank).map_err(Diagnostics::from)?;
    fs::read_to_string(bank).map(Some).with_context(context)
}

/// The files that an entry names itself, from the bank's folder.
fn files_of(bank: &Bank, id: &str) -> HashSet<&'static str> {
    let mut files = HashSet::new();
    for entry in bank.entries.iter().filter(|entry| entry.id.text == id) {
        entry.sound.walk(&mut |sound| {
            if let Body::Clip(file) = &sound.body {
                files.insert(bank.relative(&file.path));
            }
        });
    }
    files
}
