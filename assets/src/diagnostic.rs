//! Problems in data files, shown with the line, a caret and a way out. Any thread.

use std::fmt;

use annotate_snippets::{AnnotationKind, Level, Origin, Renderer, Snippet};

use crate::{Source, Span};

/// How many bytes of a line are shown on each side of a problem's start. A minified file is all one line.
const CONTEXT: usize = 240;
/// Comparing two names takes the square of their length.
const LONGEST_COMPARED: usize = 128;
/// How many problems are spelled out at once.
const MOST_SHOWN: usize = 1_000;

/// Whether a problem stops the file from being used.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Severity {
    /// The file works, but probably not as its author meant.
    Warning,
    /// The file cannot be used.
    Error,
}

/// One problem. Its `Display` is safe to print to a terminal, whatever the file holds.
#[derive(Clone, Debug)]
pub struct Diagnostic {
    /// How bad it is.
    pub severity: Severity,
    /// The file.
    pub source: Source,
    /// The place, unless the whole file is at fault.
    pub span: Option<Span>,
    /// What is wrong.
    pub message: String,
    /// What to do about it.
    pub help: Option<String>,
}

impl Diagnostic {
    /// A problem that stops the file from being used.
    pub fn error(source: &Source, span: impl Into<Option<Span>>, message: impl Into<String>) -> Self {
        let (source, span, message) = (source.clone(), span.into(), message.into());
        Self { severity: Severity::Error, source, span, message, help: None }
    }

    /// A problem that does not.
    pub fn warning(source: &Source, span: impl Into<Option<Span>>, message: impl Into<String>) -> Self {
        Self { severity: Severity::Warning, ..Self::error(source, span, message) }
    }

    /// Says what to do about it.
    pub fn help(self, help: impl Into<String>) -> Self {
        Self { help: Some(help.into()), ..self }
    }

    /// Replaces the help with the candidate that `written` is most likely a slip for, if any is close.
    pub fn suggest(self, written: &str, candidates: impl IntoIterator<Item = impl AsRef<str>>) -> Self {
        match closest(written, candidates.into_iter().take_while(|_| self.source.may_compare())) {
            Some(closest) => self.help(format!("did you mean `{closest}`?")),
            None => self,
        }
    }

    /// The line, counted from 1.
    pub fn line(&self) -> Option<usize> {
        self.span.as_ref().map(|span| self.source.line_at(span.start).0)
    }

    /// The first line of `span`, or the part of it that is near, with a caret under it. Also the caret's
    /// place, if the excerpt starts too late in the line to tell it.
    fn excerpt(&self, span: &Span) -> (Snippet<'_, annotate_snippets::Annotation<'_>>, Option<[usize; 2]>) {
        let text = self.source.text();
        let (number, line) = self.source.line_at(span.start);
        let start = span.start.min(line.end);
        let (first, last) = (start.saturating_sub(CONTEXT).max(line.start), line.end.min(start + CONTEXT));
        let [first, start, end, last] =
            [first, start, span.end.min(last), last].map(|at| text.floor_char_boundary(at));
        let [before, marked, after] =
            [first..start, start..end, end..last].map(|part| printable(&text[part].replace('\t', " ")));
        let caret = AnnotationKind::Primary.span(before.len()..before.len() + marked.len());
        let place = (first > line.start).then(|| [number, text[line.start..start].chars().count() + 1]);
        (Snippet::source(before + &marked + &after).line_start(number).annotation(caret), place)
    }
}

impl fmt::Display for Diagnostic {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let level = match self.severity {
            Severity::Warning => Level::WARNING,
            Severity::Error => Level::ERROR,
        };
        let title = level.primary_title(printable(&self.message));
        let path = printable(&self.source.path().to_string_lossy());
        let group = match self.span.as_ref().map(|span| self.excerpt(span)) {
            Some((excerpt, None)) => title.element(excerpt.path(path)),
            Some((excerpt, Some([line, column]))) => {
                title.element(Origin::path(path).line(line).char_column(column)).element(excerpt)
            }
            None => title.element(Origin::path(path)),
        };
        let help = self.help.iter().map(|help| Level::HELP.message(printable(help)));
        f.write_str(&Renderer::plain().render(&[group.elements(help)]))
    }
}

impl std::error::Error for Diagnostic {}

/// Every problem found in one run, in the order of the files' lines.
#[derive(Clone, Default)]
pub struct Diagnostics(Vec<Diagnostic>);

impl Diagnostics {
    /// Whether any is more than a warning.
    pub fn has_errors(&self) -> bool {
        self.iter().any(|problem| problem.severity == Severity::Error)
    }

    /// Each one spelled out. Of more than a thousand, errors are preferred, and a last line counts the rest.
    pub fn spelled_out(&self) -> Vec<String> {
        let is_error = |problem: &&Diagnostic| problem.severity == Severity::Error;
        let mut room_for_warnings = 0..MOST_SHOWN.saturating_sub(self.iter().filter(is_error).count());
        let shown = self.iter().filter(|problem| is_error(problem) || room_for_warnings.next().is_some());
        let rest =
            (self.len() > MOST_SHOWN).then(|| format!("and {} more problems", self.len() - MOST_SHOWN));
        shown.take(MOST_SHOWN).map(Diagnostic::to_string).chain(rest).collect()
    }
}

impl std::ops::Deref for Diagnostics {
    type Target = [Diagnostic];

    fn deref(&self) -> &[Diagnostic] {
        &self.0
    }
}

impl FromIterator<Diagnostic> for Diagnostics {
    fn from_iter<I: IntoIterator<Item = Diagnostic>>(problems: I) -> Self {
        let start = |problem: &Diagnostic| problem.span.as_ref().map(|span| span.start);
        let mut problems: Vec<_> = problems.into_iter().collect();
        problems.sort_by(|a, b| (a.source.path(), start(a)).cmp(&(b.source.path(), start(b))));
        Self(problems)
    }
}

impl From<Diagnostic> for Diagnostics {
    fn from(problem: Diagnostic) -> Self {
        Self(vec![problem])
    }
}

impl fmt::Display for Diagnostics {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.spelled_out().join("\n\n"))
    }
}

/// The same as `Display`, so that `unwrap` and `?` in a test show the carets.
impl fmt::Debug for Diagnostics {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "\n{self}")
    }
}

impl std::error::Error for Diagnostics {}

/// `text` with the characters that a terminal would obey or hide spelled out as escapes.
pub fn printable(text: &str) -> String {
    let mut shown = String::with_capacity(text.len());
    for character in text.chars() {
        if is_printable(character) {
            shown.push(character);
        } else {
            shown.extend(character.escape_default());
        }
    }
    shown
}

/// Whether [`printable`] leaves it as it is.
pub fn is_printable(character: char) -> bool {
    let turns_text_around = matches!(character, '\u{61c}' | '\u{200e}' | '\u{200f}' | '\u{202a}'..='\u{202e}' | '\u{2066}'..='\u{2069}');
    let passes_for_a_space = character.is_whitespace() && character != ' ';
    !(character.is_control() || turns_text_around || passes_for_a_space)
}

/// The candidate that `written` is most likely a slip for, if any is close.
pub fn closest(written: &str, candidates: impl IntoIterator<Item = impl AsRef<str>>) -> Option<String> {
    let written = written.to_lowercase();
    let length = written.chars().count();
    let slips_allowed = (length / 3).max(1);
    let close = candidates.into_iter().filter_map(|candidate| {
        let lowercase = candidate.as_ref().to_lowercase();
        let is_comparable =
            length <= LONGEST_COMPARED && lowercase.chars().count().abs_diff(length) <= slips_allowed;
        let slips = if is_comparable { strsim::osa_distance(&written, &lowercase) } else { usize::MAX };
        let cut_short = written.len() >= 3 && lowercase.starts_with(&written);
        let slips = if cut_short { slips.min(1) } else { slips };
        (slips <= slips_allowed).then(|| (slips, candidate.as_ref().to_owned()))
    });
    close.min().map(|(_, closest)| closest)
}
