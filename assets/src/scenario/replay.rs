//! What a recording keeps besides its cues: all that chance decided in the live run. Any thread.

use super::Name;
use super::values::{name, streaming};
use crate::bank::Streaming;
use crate::fields::{Field, Table};

/// Far more frames than any run has, and few enough that sums cannot overflow.
const MOST: i128 = 1 << 50;

/// The `[replay]` table. Times are frames.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Replay {
    /// How many sounds were mixed at once.
    pub voices: usize,
    /// How many frames were mixed at a time.
    pub block: usize,
    /// How early timed starts and stops were sent.
    pub lead: u64,
    /// Every tick, in order.
    pub ticks: Vec<Tick>,
    /// For each [`Question`], when the answer was no: the tick, and how often it had asked that before.
    pub noes: [Vec<[u64; 2]>; Question::ALL.len()],
    /// The plays that a cooldown refused as they were made: the tick, the frame and the sound.
    pub refused: Vec<(usize, u64, String)>,
    /// What cues call the clips that were made as they played. Silence stands in for them.
    pub generated: Vec<String>,
    /// What cues call each clip, its file, and whether it is streamed.
    pub clips: Vec<(String, Name, Streaming)>,
}

/// One run of the control side.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Tick {
    /// The time that it saw.
    pub now: u64,
    /// How many packets had come back from the mixer since the tick before.
    pub heard: u32,
    /// When its own packet reached the mixer, which is when a replay runs it.
    pub due: u64,
}

/// What a tick asks, whose answer depends on other threads.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Question {
    /// Has this clip loaded?
    Loaded,
    /// Is this stream ready to be heard?
    Primed,
    /// Has this sound cooled down?
    Cooled,
}

impl Question {
    /// Every question, with the key that lists its noes.
    pub const ALL: [(Self, &str); 3] =
        [(Self::Loaded, "loading"), (Self::Primed, "priming"), (Self::Cooled, "cooling")];
}

pub(super) fn read(mut table: Table) -> Replay {
    let mut whole = |key, range| table.get(key).and_then(|field| field.whole::<u64>(range));
    let replay = Replay {
        voices: whole("voices", 1..=65_536).unwrap_or(512) as usize,
        block: whole("block", 16..=256).unwrap_or(256) as usize,
        lead: whole("lead", 0..=MOST).unwrap_or(0),
        ticks: rows(&mut table, "ticks", 2, tick),
        noes: Question::ALL
            .map(|(_, key)| rows(&mut table, key, 2, |row| Some([count(&row[0])?, count(&row[1])?]))),
        refused: rows(&mut table, "refused", 3, |row| {
            Some((count(&row[0])? as usize, count(&row[1])?, row[2].name()?.value))
        }),
        generated: (table
            .get("generated")
            .map(|names| names.list("[\"clip 0\"]"))
            .unwrap_or_default()
            .iter())
        .filter_map(|name| Some(name.name()?.value))
        .collect(),
        clips: table
            .get("clips")
            .and_then(|clips| clips.table("[replay.clips]"))
            .map(clips)
            .unwrap_or_default(),
    };
    table.finish("`replay`");
    replay
}

fn count(field: &Field) -> Option<u64> {
    field.whole(0..=MOST)
}

fn tick(row: &[Field]) -> Option<Tick> {
    let now = count(&row[0])?;
    Some(Tick { now, heard: row[1].whole(0..=64)?, due: row.get(2).map_or(Some(now), count)? })
}

/// A list of lists, each of at least `width` items.
fn rows<T>(
    table: &mut Table,
    key: &'static str,
    width: usize,
    read: impl Fn(&[Field]) -> Option<T>,
) -> Vec<T> {
    let rows = table.get(key).map(|rows| rows.list("[[...], [...]]")).unwrap_or_default();
    let read_row = |row: &Field| {
        let items = row.list("[...]");
        if items.len() < width {
            table.reader.report(row.error(format!("each row of `{key}` has at least {width} items")));
            return None;
        }
        read(&items)
    };
    rows.iter().filter_map(read_row).collect()
}

fn clips(table: Table) -> Vec<(String, Name, Streaming)> {
    let clip = |field: &Field| {
        let mut keys = field.table("{ file = \"door.ogg\" }")?;
        let (file, stream) = (name(&mut keys, "file"), streaming(&mut keys));
        keys.finish("a clip");
        Some((field.key.to_owned(), file?, stream))
    };
    table.fields().iter().filter_map(clip).collect()
}
