//! Reads the kinds of value that several cues have. Any thread.

use std::ops::RangeInclusive;
use std::time::Duration;

use toml::de::DeValue;

use super::{Name, Place};
use crate::bank::{self, Amount, Streaming, Sync, Value};
use crate::fields::{Field, Table, quoted};

pub const GAIN: RangeInclusive<f64> = 0.0..=1e4;
pub const METRES: RangeInclusive<f64> = -1e9..=1e9;
pub const LENGTH: RangeInclusive<f64> = 0.0..=1e9;

pub fn need_any(cue: &Table, verb: &Field, keys: &[&str]) {
    if !keys.iter().any(|key| cue.has(key)) {
        let one_of = if keys.len() > 1 { "one of " } else { "" };
        cue.reader.report(verb.key_error(format!("a `{}` cue needs {one_of}{}", verb.key, quoted(keys))));
    }
}

pub fn refuse_both(cue: &Table, first: &str, second: &str) {
    if cue.has(first)
        && let Some(field) = cue.fields().iter().find(|field| field.key == second)
    {
        cue.reader.report(field.key_error(format!("a cue takes `{first}` or `{second}`, not both")));
    }
}

pub fn name(cue: &mut Table, key: &'static str) -> Option<Name> {
    cue.get(key)?.name()
}

pub fn seconds(cue: &mut Table, key: &'static str) -> Option<Duration> {
    cue.get(key)?.seconds()
}

pub fn float(cue: &mut Table, key: &'static str, range: RangeInclusive<f64>) -> Option<f32> {
    cue.get(key)?.float(range)
}

pub fn flag(cue: &mut Table, key: &'static str) -> Option<bool> {
    cue.get(key)?.flag()
}

pub fn streaming(cue: &mut Table) -> Streaming {
    cue.get("stream").and_then(|field| field.streaming()).unwrap_or_default()
}

pub fn is_false(field: &Field) -> bool {
    field.raw().get_ref().as_bool() == Some(false)
}

/// An amount that cannot be negative or huge.
pub fn gain(field: &Field) -> Option<Amount> {
    bounded(field, GAIN)
}

pub fn bounded(field: &Field, range: RangeInclusive<f64>) -> Option<Amount> {
    let amount = field.amount()?;
    let is_within = |value: f32| range.contains(&value.into());
    let fits = match &amount {
        Amount::Fixed(value) => is_within(*value),
        Amount::Steered { curve, .. } => curve.points().iter().all(|&(_, value)| is_within(value)),
    };
    if !fits {
        let (key, least, most) = (field.key, range.start(), range.end());
        field.reader.report(field.error(format!("`{key}` must stay from {least} to {most}")));
    }
    fits.then_some(amount)
}

/// A table of amounts, by name. `shape` shows how to write one.
pub fn amounts<'a>(
    table: &Field<'a>,
    shape: &str,
    read: impl Fn(&Field<'a>) -> Option<Amount>,
) -> Vec<(bank::Name, Amount)> {
    let fields = table.table(shape).map(|table| table.fields()).unwrap_or_default();
    let entry = |field: &Field<'a>| Some((bank::Name::new(field.key, field.key_span.clone()), read(field)?));
    fields.iter().filter_map(entry).collect()
}

pub fn place(cue: &mut Table) -> Option<Place> {
    refuse_both(cue, "position", "on");
    let position = cue.get("position").and_then(|position| position.vector(METRES));
    position.map(Place::At).or(name(cue, "on").map(Place::On))
}

pub fn sync(cue: &mut Table) -> Option<Sync> {
    one_of(cue, "sync", &[("now", Sync::Now), ("beat", Sync::Beat), ("bar", Sync::Bar), ("loop", Sync::Loop)])
}

pub fn one_of<T: Copy>(cue: &mut Table, key: &'static str, choices: &[(&str, T)]) -> Option<T> {
    let (field, words) = (cue.get(key)?, || choices.iter().map(|(word, _)| word));
    let chosen = choices.iter().find(|(word, _)| *word == field.word());
    if chosen.is_none() {
        let problem = field.error(format!("`{key}` must be one of {}", quoted(words())));
        cue.reader.report(problem.suggest(field.word(), words()));
    }
    chosen.map(|&(_, choice)| choice)
}

/// A table of signals. TOML reads the dots of a bare `a.b` as tables, and these are joined up again.
pub fn signals(table: &Field) -> Vec<(Name, Option<Value>)> {
    let fields = table.table("{ speed = 3 }").map(|table| table.fields()).unwrap_or_default();
    let read = |field: &Field| {
        let value = match field.raw().get_ref() {
            DeValue::Table(_) => {
                let join = |part: Name| Name { value: format!("{}.{}", field.key, part.value), ..part };
                return signals(field).into_iter().map(|(part, value)| (join(part), value)).collect();
            }
            DeValue::String(word) => Some(Value::from(&**word)),
            DeValue::Boolean(truth) => Some(Value::from(*truth)),
            _ => field.float(-1e30..=1e30).map(Value::Number),
        };
        vec![(field.key_name(), value)]
    };
    fields.iter().flat_map(read).collect()
}
