//! The checks that need a bank's files. Any thread that may block.

use std::collections::HashSet;
use std::io;

use ustr::UstrMap;

use super::alone::BACKWARD_LOOP;
use super::{MOST_SUGGESTIONS, error, warning};
use crate::Diagnostic;
use crate::bank::{Bank, Body, Folder, Loop, MAX_DEPTH, Name, Paths, Sound, Stack};

/// What decoding a file found.
#[derive(Clone, Debug, Default)]
pub struct Probe {
    /// Its length.
    pub frames: u64,
    /// Its frames a second.
    pub sample_rate: u32,
    /// Its hash, written as for [`Origin::hash`](crate::bank::Origin::hash).
    pub hash: String,
    /// What is wrong with it, though it plays. Each names the file.
    pub warnings: Vec<String>,
}

type Prober<'a> = dyn FnMut(&Bank, &Name) -> io::Result<Probe> + 'a;

pub fn check(stack: &Stack, folder: &dyn Folder, probe: &mut Prober) -> Vec<Diagnostic> {
    let mut audit = Audit { stack, files: UstrMap::default(), problems: Vec::new() };
    for bank in stack.banks().filter(|bank| !bank.is_stock()) {
        audit.files(bank, &Paths::new(&bank.source, folder), probe);
        audit.hashes(bank);
    }
    for bank in stack.banks() {
        bank.entries.iter().for_each(|entry| entry.sound.walk(&mut |sound| audit.loop_points(bank, sound)));
    }
    audit.problems
}

struct Audit<'a> {
    stack: &'a Stack,
    files: UstrMap<Probe>,
    problems: Vec<Diagnostic>,
}

impl<'a> Audit<'a> {
    /// A file's problem is reported where the bank first plays it, or else where it records it.
    fn files(&mut self, bank: &Bank, paths: &Paths, probe: &mut Prober) {
        let mut named: Vec<_> = bank.files().into_iter().map(|file| &file.path).collect();
        named.extend(bank.origins.iter().map(|(path, _)| path));
        let mut seen = HashSet::new();
        for path in named.into_iter().filter(|path| seen.insert(path.text)) {
            let shown = bank.relative(path);
            // Where letter case does not count, such a file opens, and then fails on a player's machine.
            if let Some(stored) = paths.in_another_case(shown) {
                let problem =
                    error(bank, path, format!("`{shown}` differs from the file's name by letter case"));
                self.problems.push(problem.help(format!("did you mean `{stored}`?")));
                continue;
            }
            match probe(bank, path) {
                Ok(found) => {
                    let flaws = found.warnings.iter().map(|flaw| warning(bank, path, flaw.clone()));
                    self.problems.extend(flaws);
                    self.files.insert(path.text, found);
                }
                Err(cause) if cause.kind() == io::ErrorKind::NotFound => {
                    let problem = error(bank, path, format!("there is no file `{shown}`"));
                    let is_early = self.problems.len() < MOST_SUGGESTIONS;
                    self.problems.push(if is_early {
                        paths.explain(problem, shown.split('/'))
                    } else {
                        problem
                    });
                }
                Err(cause) => self.problems.push(error(bank, path, cause.to_string())),
            }
        }
    }

    fn hashes(&mut self, bank: &Bank) {
        for (path, origin) in &bank.origins {
            if let (Some(recorded), Some(found)) = (&origin.hash, self.files.get(&path.text))
                && !recorded.text.eq_ignore_ascii_case(&found.hash)
            {
                let problem = format!("`{}` has changed since its hash was recorded", bank.relative(path));
                let help = format!("if that is meant, the hash is now `{}`", found.hash);
                self.problems.push(error(bank, recorded, problem).help(help));
            }
        }
    }

    fn loop_points(&mut self, bank: &Bank, sound: &'a Sound) {
        let Some(Loop::Region { start, end, written }) = &sound.shape.looping else { return };
        let mut clips = Vec::new();
        self.looped_by(sound, MAX_DEPTH, &mut HashSet::new(), &mut clips);
        for (path, file) in clips.into_iter().filter_map(|path| Some((path, self.files.get(&path.text)?))) {
            let (start, end) = (start.frame(file.sample_rate), end.map(|end| end.frame(file.sample_rate)));
            let beyond = |edge, frame| {
                let seconds = file.frames as f64 / f64::from(file.sample_rate);
                let problem = format!(
                    "the loop {edge} at frame {frame}, which is past the end of `{}`",
                    bank.relative(path)
                );
                let help =
                    format!("it has {} frames at {} Hz, or {seconds:.3} s", file.frames, file.sample_rate);
                error(bank, written, problem).help(help)
            };
            self.problems.extend(match end {
                Some(end) if end <= start => Some(error(bank, written, BACKWARD_LOOP.into())),
                _ if start >= file.frames => Some(beyond("starts", start)),
                Some(end) if end > file.frames => Some(beyond("ends", end)),
                _ => None,
            });
        }
    }

    /// The files that the loop of `sound` reaches: not through a repeat, nor a part with a loop of its own.
    fn looped_by(
        &self,
        sound: &'a Sound,
        room: usize,
        seen: &mut HashSet<*const Sound>,
        clips: &mut Vec<&'a Name>,
    ) {
        if room == 0 || !seen.insert(sound) {
            return;
        }
        let used = match &sound.body {
            Body::Clip(file) => return clips.push(&file.path),
            Body::Repeat(..) => return,
            Body::Use(name) => self.stack.find(name.text).map(|entry| &entry.sound),
            _ => None,
        };
        for part in sound.children().chain(used).filter(|part| part.shape.looping.is_none()) {
            self.looped_by(part, room - 1, seen, clips);
        }
    }
}
