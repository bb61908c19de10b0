//! Reads a bank in any format. Any thread that may block.

use std::path::Path;

use super::{Bank, Disk, Folder, Paths, check, molen, toml, xml};
use crate::{Diagnostic, Diagnostics, SizeLimit, Source};

/// How large a bank's file may be: 16 MiB, or some 100,000 sounds.
pub const BANK_SIZE: SizeLimit = SizeLimit { bytes: 16 << 20, kind: "bank or scenario" };

/// What stands for the built-in library, wherever a bank's path goes. A file of that name is `./stock`.
pub const STOCK: &str = "stock";

/// Reads the bank at a path.
pub type Opener = fn(&Path) -> Result<Bank, Diagnostics>;

impl Bank {
    /// Whether it is the built-in library, whose files are on no disk.
    pub fn is_stock(&self) -> bool {
        self.source.path() == Path::new(STOCK)
    }
    /// Reads and checks the file at `path`. Its audio files are not opened.
    pub fn read(path: impl AsRef<Path>) -> Result<Self, Diagnostics> {
        Self::parse(Self::read_source(path.as_ref())?, &Disk)
    }

    /// The text of the file at `path`, unless it is too large to be a bank.
    pub fn read_source(path: &Path) -> Result<Source, Diagnostic> {
        let source = Source::read(path, &BANK_SIZE)?;
        BANK_SIZE.check_text(&source).map(|()| source)
    }

    /// Reads and checks text, whose globs are matched in `folder`.
    pub fn parse(source: Source, folder: &dyn Folder) -> Result<Self, Diagnostics> {
        Self::salvage(source, folder)?.unless_broken()
    }

    /// Reads all that makes sense, and leaves the errors among the [`problems`](Self::problems), so that
    /// a caller can add its own to the same report. The result is fit to play only if there are no errors.
    /// Fails if the text is not a bank at all.
    pub fn salvage(source: Source, folder: &dyn Folder) -> Result<Self, Diagnostics> {
        BANK_SIZE.check_text(&source)?;
        let paths = Paths::new(&source, folder);
        // No TOML document starts with `{`, `/` or `<`, so the content tells the format whatever the file's name.
        let bank = match source.text().trim_start().chars().next() {
            Some('{' | '/') => molen::read(&source, &paths)?,
            Some('<') => xml::read(&source, &paths)?,
            _ => toml::read(&source, &paths)?,
        };
        Ok(bank.with_own_problems())
    }

    /// Checks a bank that was built in code.
    pub fn checked(self) -> Result<Self, Diagnostics> {
        self.with_own_problems().unless_broken()
    }

    fn with_own_problems(self) -> Self {
        Self { problems: self.problems.iter().cloned().chain(check::alone(&self)).collect(), ..self }
    }

    fn unless_broken(self) -> Result<Self, Diagnostics> {
        if self.problems.has_errors() { Err(self.problems) } else { Ok(self) }
    }
}
