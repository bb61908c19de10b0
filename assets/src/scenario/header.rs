//! Reads the keys of a scenario that are not cues. Any thread.

use std::collections::HashMap;
use std::time::Duration;

use super::values::{float, one_of};
use super::{Bus, Name, Output, STANDARD_BUSES, Scenario, replay};
use crate::bank::Stack;
use crate::fields::{Field, Reader, Table, quoted};
use crate::{Diagnostic, Diagnostics};

const DEFAULT_RATE: u32 = 48_000;

/// A WAV's size is a 32-bit count of bytes, and its header takes a few.
const MOST_SAMPLES: u32 = (u32::MAX - 128) / size_of::<f32>() as u32;

/// A scenario with no cues.
pub(super) fn read(root: &mut Table, banks: Stack) -> Scenario {
    let reader = root.reader;
    let rate = root.get("rate").and_then(|rate| rate.whole(8_000..=384_000)).unwrap_or(DEFAULT_RATE);
    let output = root.get("output").and_then(|field| output(reader, &field)).unwrap_or_default();
    let replay = root.get("replay").and_then(|field| field.table("[replay]")).map(replay::read);
    let own_buses = root.get("buses").and_then(|field| field.table("[buses]"));
    Scenario {
        source: reader.source.clone(),
        // With no length known, no cue is called late.
        length: length(root, rate, output).unwrap_or(Duration::MAX),
        seed: root.get("seed").and_then(|seed| seed.whole(0..=u64::MAX.into())).unwrap_or(0),
        rate,
        output,
        is_fast: one_of(root, "quality", &[("high", false), ("fast", true)]).unwrap_or(false),
        hrtf: hrtf(root, output),
        metres_per_unit: float(root, "metres_per_unit", 1e-6..=1e6).unwrap_or(1.0),
        pan_width: pan_width(root),
        buses: own_buses.map(|table| buses(table, &banks)).unwrap_or_default(),
        banks,
        replay,
        cues: Vec::new(),
        problems: Diagnostics::default(),
    }
}

fn output(reader: &Reader, field: &Field) -> Option<Output> {
    let (word, names) = (field.word(), Output::ALL.map(Output::name));
    let output = Output::named(word);
    if output.is_none() {
        let problem = field.error(format!("there is no output called `{word}`"));
        reader.report(problem.help(format!("the outputs are {}", quoted(names))).suggest(word, names));
    }
    output
}

fn hrtf(root: &mut Table, output: Output) -> Option<Name> {
    let field = root.get("hrtf")?;
    if output != Output::Headphones {
        let problem = field.key_error("`hrtf` is only for headphones");
        root.reader.report(problem.help("add `output = \"headphones\"`"));
    }
    field.name()
}

fn pan_width(root: &mut Table) -> Option<f32> {
    let flat = root.get("dimensions").filter(|field| field.whole(2..=3) == Some(2_u8));
    let (blamed, problem) = match (flat, root.get("pan_width")) {
        (Some(_), Some(width)) => return width.float(1e-6..=1e9),
        (None, None) => return None,
        (Some(flat), None) => (flat, "a world of two dimensions needs a `pan_width`"),
        (None, Some(width)) => (width, "`pan_width` needs `dimensions = 2`"),
    };
    root.reader.report(blamed.key_error(problem));
    None
}

fn length(root: &mut Table, rate: u32, output: Output) -> Option<Duration> {
    let Some(field) = root.get("seconds") else {
        let problem =
            Diagnostic::error(&root.reader.source, None, "the scenario does not say how long it is");
        root.reader.report(problem.help("put a line such as `seconds = 10` at the top, before any cue"));
        return None;
    };
    let length = field.seconds()?;
    let most = MOST_SAMPLES / output.channels() / rate;
    if length > Duration::from_secs(most.into()) {
        let limit = format!("at {rate} Hz in {}, the most is {most} seconds", output.name());
        root.reader.report(field.error("this is longer than a WAV file can hold").help(limit));
    }
    Some(length)
}

/// The buses that there are before the scenario adds its own.
pub(super) fn given_buses(banks: &Stack) -> impl Iterator<Item = &str> {
    let of_banks = banks.banks().flat_map(|bank| &bank.buses).map(|bus| bus.name.text.as_str());
    STANDARD_BUSES.into_iter().chain(of_banks)
}

/// The buses of a `[buses]` table, parents first.
fn buses(table: Table, banks: &Stack) -> Vec<Bus> {
    let reader = table.reader;
    let mut children: HashMap<String, Vec<Bus>> = HashMap::new();
    for field in table.fields() {
        if STANDARD_BUSES.contains(&field.key) {
            reader.report(field.key_error(format!("`{}` is a standard bus and keeps its place", field.key)));
        } else if let Some(parent) = field.name() {
            children.entry(parent.value.clone()).or_default().push(Bus { name: field.key_name(), parent });
        }
    }

    let mut buses: Vec<_> = given_buses(banks).filter_map(|bus| children.remove(bus)).flatten().collect();
    let mut visited = 0;
    while let Some(bus) = buses.get(visited) {
        buses.extend(children.remove(&bus.name.value).unwrap_or_default());
        visited += 1;
    }

    // The rest never reach master. They are kept so that the cues that use them are not blamed too.
    for stray in children.into_values().flatten() {
        if table.has(&stray.parent.value) {
            let problem = format!("bus `{}` does not lead to `master`", stray.name.value);
            let help = "following the parents must end at a standard bus, not go round in a circle";
            reader.report(reader.error(&stray.parent.span, problem).help(help));
        }
        buses.push(stray);
    }
    buses
}
