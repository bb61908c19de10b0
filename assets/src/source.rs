//! The text of a data file, and places in it. Any thread.

use std::fmt;
use std::fs::File;
use std::io::{self, Read};
use std::ops::Range;
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::sync::atomic::{AtomicU64, Ordering};

use crate::Diagnostic;

/// A suggestion is a search of every name, so a file with slips by the thousand runs out of them.
const MOST_COMPARISONS: u64 = 2_000_000;

/// A stretch of a [`Source`], in bytes.
pub type Span = Range<usize>;

/// A value and where it was written, so that a later stage can point at it.
#[derive(Clone, Debug, PartialEq)]
pub struct Located<T> {
    /// What was written.
    pub value: T,
    /// Where.
    pub span: Span,
}

/// A file's path and text. Clones share both.
#[derive(Clone)]
pub struct Source(Arc<Contents>);

struct Contents {
    path: PathBuf,
    text: String,
    line_starts: Vec<usize>,
    comparisons: AtomicU64,
}

/// How large a kind of file may be.
pub struct SizeLimit {
    /// The most.
    pub bytes: u64,
    pub(crate) kind: &'static str,
}

impl SizeLimit {
    /// Refuses the file at `path`, if so many `bytes` are too many.
    fn check(&self, path: &Path, bytes: u64) -> Result<(), Diagnostic> {
        if bytes <= self.bytes {
            return Ok(());
        }
        let problem = format!("the file is too large: a {} may have {} MiB", self.kind, self.bytes >> 20);
        Err(Diagnostic::error(&Source::new(path, ""), None, problem).help("split it into several"))
    }

    /// Also refuses text that is nearly all structure, since a parser takes some 100 bytes for each item.
    pub(crate) fn check_text(&self, source: &Source) -> Result<(), Diagnostic> {
        self.check(source.path(), source.text().len() as u64)?;
        let (items, most) =
            (source.text().bytes().filter(|byte| b"\n,=[{<".contains(byte)).count(), self.bytes / 8);
        if items as u64 <= most {
            return Ok(());
        }
        let problem =
            format!("the file is too large: a {} may have {most} lines, values and brackets", self.kind);
        Err(Diagnostic::error(source, None, problem).help("split it into several"))
    }
}

fn unreadable(path: &Path, error: &io::Error) -> Diagnostic {
    Diagnostic::error(&Source::new(path, ""), None, format!("cannot read the file: {error}"))
}

impl Source {
    /// Text that stands for the file at `path`, which need not exist.
    pub fn new(path: impl Into<PathBuf>, text: &str) -> Self {
        let text = text.trim_start_matches('\u{feff}').to_owned();
        let breaks = text.match_indices('\n').map(|(at, _)| at + 1);
        let line_starts = [0].into_iter().chain(breaks).collect();
        Self(Arc::new(Contents { path: path.into(), text, line_starts, comparisons: 0.into() }))
    }

    /// Reads a UTF-8 file.
    pub fn read(path: &Path, limit: &SizeLimit) -> Result<Self, Diagnostic> {
        limit.check(path, path.metadata().map_or(0, |metadata| metadata.len()))?;
        Self::read_from(path, File::open(path).map_err(|error| unreadable(path, &error))?, limit)
    }

    /// Reads UTF-8 that stands for the file at `path`, and stops at the limit even if `reader` never ends.
    pub fn read_from(path: &Path, reader: impl Read, limit: &SizeLimit) -> Result<Self, Diagnostic> {
        let mut bytes = Vec::new();
        reader.take(limit.bytes + 1).read_to_end(&mut bytes).map_err(|error| unreadable(path, &error))?;
        limit.check(path, bytes.len() as u64)?;
        let text = String::from_utf8(bytes).map_err(|_| {
            Diagnostic::error(&Self::new(path, ""), None, "the file is not UTF-8 text")
                .help("if it was saved as UTF-16 or Latin-1, save it again as UTF-8")
        })?;
        Ok(Self::new(path, &text))
    }

    /// Counts a name that a slip in this file is compared with, and returns whether that is still worth it.
    pub(crate) fn may_compare(&self) -> bool {
        self.0.comparisons.fetch_add(1, Ordering::Relaxed) < MOST_COMPARISONS
    }

    /// Where the file is.
    pub fn path(&self) -> &Path {
        &self.0.path
    }

    /// What it says, without a byte-order mark.
    pub fn text(&self) -> &str {
        &self.0.text
    }

    /// Where a path written in this file leads. Either slash separates folders, on every system.
    pub fn resolve(&self, written: &str) -> PathBuf {
        self.path().parent().unwrap_or(Path::new("")).join(written.replace('\\', "/"))
    }

    /// The number, from 1, of the line that holds byte `offset`, and its span without the line break.
    pub(crate) fn line_at(&self, offset: usize) -> (usize, Span) {
        let number = self.0.line_starts.partition_point(|&start| start <= offset);
        let start = self.0.line_starts[number - 1];
        let next = self.0.line_starts.get(number).copied().unwrap_or(self.text().len());
        (number, start..start + self.text()[start..next].trim_end_matches(['\r', '\n']).len())
    }
}

impl fmt::Debug for Source {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.path().fmt(f)
    }
}
