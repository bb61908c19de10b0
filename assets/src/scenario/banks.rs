//! Reads a scenario's banks, and checks the cues against them. Any thread that may block.

use std::path::PathBuf;
use std::sync::Arc;

use super::{Action, Kit, Mix, Name, Play, Scenario, Tenant};
use crate::Diagnostic;
use crate::bank::{Opener, STOCK, Stack};
use crate::fields::{Field, Reader, Table};

/// The signals that the engine reads for each walker.
const WALKERS_READ: [&str; 3] = ["surface", "footwear", "grounded"];

/// Those that the scenario lists and then `more`, unless any is broken.
pub(super) fn read(root: &mut Table, more: &[PathBuf], opener: Opener) -> Option<Stack> {
    let reader = root.reader;
    let open = |path: &PathBuf| {
        let blame = |problems: crate::Diagnostics| problems.iter().for_each(|one| reader.report(one.clone()));
        opener(path).map(Arc::new).map_err(blame).ok()
    };
    let listed = |field: &Field| {
        let written = field.name()?.value;
        let path = reader.source.resolve(&written);
        match path.metadata() {
            _ if written == STOCK => open(&STOCK.into()),
            Ok(_) => open(&path),
            Err(error) => {
                reader.report(
                    field
                        .error(format!("cannot read `{written}`: {error}"))
                        .help("paths are relative to the scenario"),
                );
                None
            }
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
    let checker = Checker { reader, banks: &scenario.banks, read: scenario.signals_read() };
    for cue in &scenario.cues {
        match &cue.action {
            Action::Play(play) => checker.play(play),
            Action::Set { signals, on, .. } => {
                let on_listener = on.as_ref().is_some_and(|on| scenario.is_listener(&on.value));
                signals.iter().for_each(|(signal, _)| checker.signal(signal, on_listener));
            }
            Action::Post(event, _) => checker.event(event),
            Action::Kit(Kit::Music { set, state, .. }) => checker.music(set.as_ref(), state.as_ref()),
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
    read: Vec<&'a str>,
}

impl Checker<'_> {
    fn play(&self, play: &Play) {
        play.signals.iter().for_each(|(signal, _)| self.signal(signal, false));
    }

    fn signal(&self, Name { value: name, span }: &Name, on_listener: bool) {
        let as_listeners =
            self.read.iter().filter(|_| on_listener).filter_map(|read| read.strip_prefix("listener."));
        let known: Vec<&str> = self.read.iter().copied().chain(as_listeners).collect();
        if !known.contains(&name.as_str()) {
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

    fn music(&self, set: Option<&Name>, state: Option<&Name>) {
        let all = || self.banks.banks().flat_map(|bank| &bank.music);
        let sets = all().map(|music| music.name.text.as_str());
        if set.is_none_or(|set| self.require("set of music", set, sets.collect())) {
            let meant = all().filter(|music| set.is_none_or(|set| music.name.text == set.value));
            let states = meant.flat_map(|music| &music.states).map(|state| state.text.as_str());
            state.map(|state| self.require("state of music", state, states.collect()));
        }
    }

    fn stinger(&self, stinger: &Name) {
        let own = self.banks.banks().flat_map(|bank| &bank.music).flat_map(|music| &music.stingers);
        let known = own.map(|(name, _)| name.text).chain(self.banks.names());
        self.require("stinger or sound", stinger, known.map(|name| name.as_str()).collect());
    }

    fn snapshot(&self, name: &Name) {
        let all = self.banks.banks().flat_map(|bank| &bank.snapshots);
        self.require("snapshot", name, all.map(|snapshot| snapshot.name.text.as_str()).collect());
    }

    fn require(&self, kind: &str, Name { value: name, span }: &Name, known: Vec<&str>) -> bool {
        let is_known = known.contains(&name.as_str());
        if !is_known {
            let problem = self.reader.error(span, format!("no bank has a {kind} called `{name}`"));
            self.reader.report(problem.suggest(name, known));
        }
        is_known
    }
}
