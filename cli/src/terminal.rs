//! All that the command prints. A closed pipe is no failure, and names from files are shown as plain text.
//! Main thread.

use std::fmt::Display;
use std::io::{self, Write};

use anyhow::{Context, Result};
use belfry::Event;
use belfry_assets::{Diagnostics, is_printable, printable};
use console::Term;

/// Writes a result to standard output.
pub fn print(text: &str) -> Result<()> {
    match writeln!(io::stdout(), "{text}") {
        Err(error) if error.kind() == io::ErrorKind::BrokenPipe => Ok(()),
        other => other.context("cannot write to standard output"),
    }
}

/// Writes JSON to standard output. What a terminal would obey is escaped, which leaves its meaning alone.
pub fn print_json(value: &impl serde::Serialize) -> Result<()> {
    let mut json = String::new();
    for character in serde_json::to_string_pretty(value)?.chars() {
        if character == '\n' || is_printable(character) {
            json.push(character);
        } else {
            json += &format!("\\u{:04x}", u32::from(character));
        }
    }
    print(&json)
}

pub fn note(text: impl Display) {
    to_stderr(printable(&text.to_string()));
}

pub fn warn(text: impl Display) {
    note(format_args!("warning: {text}"));
}

pub fn show(problems: &Diagnostics) {
    if !problems.is_empty() {
        to_stderr(problems);
    }
}

pub fn complain(error: &anyhow::Error) {
    match (error.downcast_ref(), error.downcast_ref()) {
        (Some(problems), _) | (_, Some(belfry::Error::Bank(problems))) => show(problems),
        _ => note(format_args!("error: {error:#}")),
    }
}

/// There is nowhere left to report a failure of standard error.
fn to_stderr(text: impl Display) {
    _ = writeln!(io::stderr(), "{text}");
}

/// Lines that are redrawn in place on a terminal, and wiped when dropped.
pub struct Live {
    terminal: Term,
    lines: usize,
}

impl Live {
    pub fn new() -> Self {
        Self { terminal: Term::buffered_stderr(), lines: 0 }
    }

    pub fn is_visible(&self) -> bool {
        self.terminal.is_term() && !console::is_dumb()
    }

    pub fn draw(&mut self, lines: &[String]) {
        if self.is_visible() {
            _ = self.redraw(lines);
        }
    }

    /// Says what the user should know of the engine's events. A file that cannot be read is an error.
    pub fn relay(&mut self, events: Vec<Event>) -> Result<()> {
        for event in events {
            let warning = match event {
                Event::Failed(error) => return Err(error.into()),
                Event::Warning(text) => text,
                Event::Skipped { sound, why, .. } => format!("{sound} was not played: {why}"),
                Event::Missing { sound, what, .. } => format!("{sound} is missing: {what}"),
                Event::BadValue { setting } => format!("a bad {setting} was ignored"),
                Event::Overloaded { voices, .. } => format!("there is time to mix only {voices} voices"),
                Event::Underruns(_) => "a stream could not be read in time".into(),
                Event::DeviceLost { why } => format!("the sound device is lost: {why}"),
                Event::DeviceChanged(device) => format!("the sound now goes to {}", device.name),
                _ => continue,
            };
            self.above(|| warn(warning));
        }
        Ok(())
    }

    /// Prints something that is to stay.
    pub fn above(&mut self, print: impl FnOnce()) {
        self.draw(&[]);
        print();
    }

    /// Lines that wrapped or scrolled away could not be wiped, so they are cut to fit.
    fn redraw(&mut self, lines: &[String]) -> io::Result<()> {
        let (rows, columns) = self.terminal.size();
        let lines = &lines[..lines.len().min(usize::from(rows).saturating_sub(1))];
        self.terminal.clear_last_lines(std::mem::replace(&mut self.lines, lines.len()))?;
        for line in lines {
            self.terminal.write_line(&console::truncate_str(&printable(line), columns.into(), ""))?;
        }
        self.terminal.flush()
    }
}

impl Drop for Live {
    fn drop(&mut self) {
        self.draw(&[]);
    }
}

/// A bar of `width` characters, `share` of it filled.
pub fn bar(share: f64, width: usize) -> String {
    let filled = (share.clamp(0.0, 1.0) * width as f64).round() as usize;
    "█".repeat(filled) + &"·".repeat(width - filled)
}
