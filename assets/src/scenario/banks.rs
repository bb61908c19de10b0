//! Reads a scenario's banks, and checks the cues against them. Any thread that may block.

use std::collections::BTreeSet;
use std::path::PathBuf;
use std::sync::Arc;

use super::{Action, Kit, Mix, Name, Play, Scenario, Tenant};
use crate::bank::{MusicSet, Opener, STOCK, Stack};
use crate::fields::{Field, Reader, Table};
use crate::{Diagnostic, Source};

/// The signals that the engine reads for each walker.
const WALKERS_READ: [&str; 3] = ["surface", "footwear", "grounded"];

/// Where the bank is that the scenario in `source` calls `written`.
pub fn bank_path(source: &Source, written: &str) -> PathBuf {
    if written == STOCK { STOCK.into() } else { source.resolve(written) }
}

/// Those that the scenario lists and then `more`, unless any is broken.
pub(super) fn read(root: &mut Table, more: &[PathBuf], opener: Opener) -> Option<Stack> {
    let reader = root.reader;
    let open = |path: &PathBuf| {
        let blame = |problems: crate::Diagnostics| problems.iter().for_each(|one| reader.report(one.clone()));
        opener(path).map(Arc::new).map_err(blame).ok()
    };
    let listed = |field: &Field| {
        let written = field.name()?.value;
        let path = bank_path(&reader.source, &written);
        match path.metadata() {
            Err(error) if written != STOCK => {
                reader.report(
                    field
                        .error(format!("cannot read `{written}`: {error}"))
                        .help("paths are relative to the scenario"),
                );
                None
            }
            _ => open(&path),
        }
    };
    let fields = root.get("banks").map(|banks| banks.list("[\"game.bank.toml\"]")).unwrap_or_default();
    let banks: Vec<_> = fields.iter().map(listed).chain(more.iter().map(open)).collect();
    banks.into_iter().collect()
}

impl Scenario {
    /// The signals that its banks, its cues or its walkers read.
    pub fn signals_read(&self) -> Vec<&'static str> {
        let has_walkers = self.banks.banks().any(|bank| bank.footsteps.is_some())
            || self.cues.iter().any(|cue| matches!(cue.action, Action::Kit(Kit::Walker { .. })));
        let of_walkers = WALKERS_READ.into_iter().filter(|_| has_walkers);
        let amounts = self.cues.iter().flat_map(|cue| cue.action.amounts());
        let of_cues = amounts.filter_map(|amount| Some(amount.signal()?.text.as_str()));
        let of_places =
            self.cues.iter().any(|cue| matches!(&cue.action, Action::Play(play) if play.place.is_some()));
        let of_banks = self.banks.signals();
        let of_banks = of_banks.iter().map(|signal| signal.as_str());
        of_banks.chain(of_walkers).chain(of_cues).chain(of_places.then_some("occlusion")).collect()
    }
}

pub(super) fn check(reader: &Reader, scenario: &Scenario) {
    let checker =
        Checker { reader, banks: &scenario.banks, read: scenario.signals_read().into_iter().collect() };
    let mut playing = None;
    for cue in &scenario.cues {
        match &cue.action {
            Action::Play(play) => checker.play(play),
            Action::Set { signals, on, .. } => {
                let on_listener = on.as_ref().is_some_and(|on| scenario.is_listener(&on.value));
                signals.iter().for_each(|(signal, _)| checker.signal(signal, on_listener));
            }
            Action::Post(event, _) => checker.event(event),
            Action::Kit(Kit::Music { set, state, .. }) => {
                playing = checker.music(playing, set.as_ref(), state.as_ref())
            }
            Action::Kit(Kit::StopMusic(_)) => playing = None,
            Action::Kit(Kit::Stinger(stinger, _)) => checker.stinger(stinger),
            Action::Mix(Mix::Snapshot(name, _), _)
            | Action::Kit(Kit::Zone { tenant: Tenant::Snapshot(name), .. }) => {
                checker.snapshot(name);
            }
            _ => {}
        }
    }
}

struct Checker<'a> {
    reader: &'a Reader,
    banks: &'a Stack,
    /// The signals that anything reads.
    read: BTreeSet<&'a str>,
}

impl<'a> Checker<'a> {
    fn play(&self, play: &Play) {
        play.signals.iter().for_each(|(signal, _)| self.signal(signal, false));
    }

    fn signal(&self, Name { value: name, span }: &Name, on_listener: bool) {
        let as_listeners =
            self.read.iter().filter(|_| on_listener).filter_map(|read| read.strip_prefix("listener."));
        let known = self.read.iter().copied().chain(as_listeners);
        let is_read = self.read.contains(name.as_str())
            || on_listener && self.read.contains(&*format!("listener.{name}"));
        if !is_read {
            let problem = format!("nothing reads the signal `{name}`");
            self.reader
                .report(Diagnostic::warning(&self.reader.source, span.clone(), problem).suggest(name, known));
        }
    }

    /// A game posts many events that make no sound, so this is no error.
    fn event(&self, Name { value: name, span }: &Name) {
        if self.banks.event(name.as_str().into()).is_none() {
            let known = self.banks.banks().flat_map(|bank| &bank.events).map(|rule| rule.event.text);
            let problem = format!("no bank has a sound for the event `{name}`");
            self.reader
                .report(Diagnostic::warning(&self.reader.source, span.clone(), problem).suggest(name, known));
        }
    }

    /// Returns the set that is playing afterwards. A state alone is one of that set, or at first of the first.
    fn music(
        &self,
        playing: Option<&'a MusicSet>,
        set: Option<&Name>,
        state: Option<&Name>,
    ) -> Option<&'a MusicSet> {
        let all = || self.banks.banks().flat_map(|bank| &bank.music);
        let latest = |set: &MusicSet| self.banks.music(set.name.text);
        let meant = match (set, state) {
            (None, None) => return playing,
            (None, Some(_)) => playing
                .or_else(|| all().find(|&set| latest(set).is_some_and(|latest| std::ptr::eq(set, latest)))),
            (Some(set), _) => {
                if !self.require("set of music", set, || all().map(|music| music.name.text.as_str())) {
                    return playing;
                }
                self.banks.music(set.value.as_str().into())
            }
        };
        let Some(state) = state else { return meant };
        let has_it = |set: &&MusicSet| set.states.iter().any(|known| known.text == state.value);
        match (meant.filter(|set| !has_it(set)), all().filter_map(latest).find(has_it)) {
            (Some(meant), Some(other)) => {
                let problem = format!("the music `{}` has no state called `{}`", meant.name, state.value);
                let help = format!("`{0}` has one: write `set = \"{0}\"`", other.name);
                self.reader.report(self.reader.error(&state.span, problem).help(help));
            }
            _ => {
                _ = self.require("state of music", state, || {
                    meant.into_iter().flat_map(|set| &set.states).map(|state| state.text.as_str())
                })
            }
        }
        meant
    }

    fn stinger(&self, stinger: &Name) {
        if self.banks.find(stinger.value.as_str().into()).is_none() {
            let own = || self.banks.banks().flat_map(|bank| &bank.music).flat_map(|music| &music.stingers);
            let known =
                || own().map(|(name, _)| name.text).chain(self.banks.names()).map(|name| name.as_str());
            self.require("stinger or sound", stinger, known);
        }
    }

    fn snapshot(&self, name: &Name) {
        let all = || self.banks.banks().flat_map(|bank| &bank.snapshots);
        self.require("snapshot", name, || all().map(|snapshot| snapshot.name.text.as_str()));
    }

    fn require<I: Iterator<Item = &'static str>>(
        &self,
        kind: &str,
        Name { value: name, span }: &Name,
        known: impl Fn() -> I,
    ) -> bool {
        let is_known = known().any(|known| known == name);
        if !is_known {
            let problem = self.reader.error(span, format!("no bank has a {kind} called `{name}`"));
            self.reader.report(problem.suggest(name, known()));
        }
        is_known
    }
}
