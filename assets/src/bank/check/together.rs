//! The checks between the banks of a stack. Any thread.

use std::collections::HashSet;

use super::{error, growth, mix, warning};
use crate::Diagnostic;
use crate::bank::index::alias_key;
use crate::bank::stack::prefixes;
use crate::bank::{Bank, Body, Name, Stack};

pub fn together(stack: &Stack) -> Vec<Diagnostic> {
    let entries = stack.entries().map(|(bank, entry)| (&**bank, entry));
    let mut problems =
        growth::check(entries, |name| stack.locate(name).map(|(bank, entry)| (&**bank, entry)));
    for bank in stack.banks() {
        problems.extend(unknown_sounds(stack, bank));
        problems.extend(lost_aliases(stack, bank));
        problems.extend(idle_cooldowns(stack, bank));
    }
    problems.extend(mix::check(stack));
    problems
}

fn unknown_sounds(stack: &Stack, bank: &Bank) -> impl Iterator<Item = Diagnostic> {
    let unknown = sounds_named(bank).into_iter().filter(|name| stack.find(name.text).is_none());
    unknown.map(|name| {
        error(bank, name, format!("there is no sound called `{name}`")).suggest(&name.text, stack.names())
    })
}

fn sounds_named(bank: &Bank) -> Vec<&Name> {
    let mut names = Vec::new();
    for entry in &bank.entries {
        entry.sound.walk(&mut |sound| {
            if let Body::Use(name) = &sound.body {
                names.push(name);
            }
        });
    }
    names.extend(bank.events.iter().map(|rule| &rule.sound));
    names.extend(bank.music.iter().flat_map(|set| &set.transitions).flat_map(|change| &change.segment));
    names.extend(bank.footsteps.iter().flat_map(|steps| [&steps.sound].into_iter().chain(&steps.landing)));
    names.extend(bank.stage.autoplay.iter().map(|autoplay| &autoplay.sound));
    names.extend(bank.stage.zones.iter().filter(|zone| !zone.is_snapshot).map(|zone| &zone.sound));
    names
}

/// Aliases that no longer lead to the id that they were written for.
fn lost_aliases(stack: &Stack, bank: &Bank) -> impl Iterator<Item = Diagnostic> {
    let aliases =
        bank.entries.iter().flat_map(|entry| entry.aliases.iter().map(move |alias| (&entry.id, alias)));
    aliases.filter_map(move |(id, alias)| match stack.locate(alias.text) {
        None => {
            let (overrider, winner) = stack.locate(id.text)?;
            let problem = format!("this override of `{id}` drops the alias `{alias}`");
            let help =
                format!("list it here too, or whatever plays `{}` finds nothing", alias_key(alias.text));
            (!std::ptr::eq(&**overrider, bank)).then(|| warning(overrider, &winner.id, problem).help(help))
        }
        Some((other, owner)) => (owner.id != *id && !std::ptr::eq(&**other, bank)).then(|| {
            let problem =
                format!("`{alias}` plays `{}` of {}, not `{id}`", owner.id, other.source.path().display());
            warning(bank, alias, problem)
        }),
    })
}

fn idle_cooldowns(stack: &Stack, bank: &Bank) -> Vec<Diagnostic> {
    if bank.cooldowns.is_empty() {
        return Vec::new();
    }
    let known: HashSet<_> = stack.entries().flat_map(|(_, entry)| prefixes(entry.id.text.as_str())).collect();
    let idle = bank.cooldowns.iter().filter(|(prefix, _)| !known.contains(prefix.text.as_str()));
    let problem = |(prefix, _): &(Name, _)| {
        let problem = warning(bank, prefix, format!("no sound's id begins with the parts `{prefix}`"));
        problem.help("a prefix is whole parts of an id: `ui` covers `ui.click`").suggest(&prefix.text, &known)
    };
    idle.map(problem).collect()
}
