//! `belfry stock export`: writes the built-in library out as files. Main thread.

use std::fs;
use std::io::{self, Write};
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, bail};
use belfry::golden::StagedFile;
use belfry::stock;
use belfry_assets::printable;

use crate::interrupt;
use crate::terminal::{self, Live};

const BANK: &str = "stock.bank.toml";

#[derive(clap::Subcommand)]
pub enum Command {
    /// Write every clip as a WAV file, with a bank to edit
    Export {
        /// A folder, which is made if need be; nothing in it is replaced
        #[arg(value_name = "DIR")]
        folder: PathBuf,
    },
}

pub fn run(Command::Export { folder }: &Command) -> Result<()> {
    if let Some(taken) =
        [BANK].into_iter().chain(stock::files()).map(|file| folder.join(file)).find(|path| path.exists())
    {
        bail!("{} exists, and may have been edited; export to another folder", taken.display());
    }
    interrupt::defer()?;
    let (mut live, count) = (Live::new(), stock::files().count());
    for (done, file) in stock::files().enumerate() {
        live.draw(&[format!("{} {file}", terminal::bar(done as f64 / count as f64, 30))]);
        interrupt::check()?;
        write(&folder.join(file), &stock::wav(file)?)?;
    }
    drop(live);
    write(&folder.join(BANK), stock::bank().as_bytes())?;
    terminal::print(&printable(&format!("wrote {} and its {count} files", folder.join(BANK).display())))
}

fn write(path: &Path, bytes: &[u8]) -> Result<()> {
    let write = || -> io::Result<()> {
        path.parent().map(fs::create_dir_all).transpose()?;
        let mut file = StagedFile::create(path)?;
        file.write_all(bytes)?;
        file.commit()
    };
    write().with_context(|| format!("cannot write {}", path.display()))
}
