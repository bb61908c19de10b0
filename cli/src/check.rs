//! `belfry check`: reads banks as they would be mounted, and decodes each of their files. Main thread.

use std::collections::HashSet;
use std::io;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use anyhow::{Result, bail};
use belfry_assets::bank::{self, Bank, Disk, Name, Probe, Stack};
use belfry_assets::{Diagnostic, Diagnostics, Severity};

use crate::{probe, terminal};

#[derive(clap::Args)]
pub struct Args {
    /// Banks in any format, in the order that the game mounts them
    #[arg(required = true, value_name = "BANK")]
    banks: Vec<PathBuf>,
}

pub fn run(args: &Args) -> Result<()> {
    let (mut stack, mut problems) = (Stack::default(), Vec::new());
    for path in &args.banks {
        match salvage(path) {
            Ok(bank) => stack.push(Arc::new(bank)),
            Err(fatal) => problems.extend_from_slice(&fatal),
        }
    }
    let mut files = 0;
    problems.extend_from_slice(&bank::check(&stack, &Disk, |bank, file| {
        files += 1;
        probe(bank, file)
    }));
    // The engine also refuses a missing bus or file, which has been better explained by now.
    let place = |problem: &Diagnostic| (problem.source.path().to_owned(), problem.span.clone());
    let explained: HashSet<_> = problems.iter().filter(|problem| is_error(problem)).map(place).collect();
    let refused = belfry::effects::check(&stack)?;
    problems.extend(refused.iter().filter(|problem| !explained.contains(&place(problem))).cloned());

    let errors = problems.iter().filter(|problem| is_error(problem)).count();
    let warnings = count(problems.len() - errors, "warning");
    terminal::show(&problems.into_iter().collect());
    if errors > 0 {
        bail!("the check found {} and {warnings}", count(errors, "error"));
    }
    let (sounds, files) = (count(stack.entries().count(), "sound"), count(files, "file"));
    terminal::print(&format!("{sounds} and {files}: no errors, {warnings}"))
}

fn is_error(problem: &Diagnostic) -> bool {
    problem.severity == Severity::Error
}

fn salvage(path: &Path) -> Result<Bank, Diagnostics> {
    if path == Path::new(bank::STOCK) {
        belfry::read_bank(path)
    } else {
        Bank::salvage(Bank::read_source(path)?, &Disk)
    }
}

fn probe(bank: &Bank, file: &Name) -> io::Result<Probe> {
    let (name, path) = (bank.relative(file), Disk::confine(bank.source.path(), Path::new(&file.text)));
    probe::audio(name, &path.map_err(|error| probe::named(name, &error))?)
}

fn count(number: usize, thing: &str) -> String {
    format!("{number} {thing}{}", if number == 1 { "" } else { "s" })
}
