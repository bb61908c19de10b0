//! The keys of a sound. Any thread.

use super::mix::{SENDS, SENDS_DB};
use super::rules::{CONDITIONS, FOLLOW, MODULATION, TRIGGER};
use super::{CENTS, DECIBELS, FRAME, GAIN, HERTZ, LENGTH, METRES, PRIORITY, SECONDS, amount, curve, file_or};
use crate::bank::toml::grammar::{Form, Key, Kind, Kind::*, Rule, Rule::*};

pub static SOUND: Form = Form::new("a sound", &[KEYS], &[&[OneOf(BODIES)], RULES]);

static CHOICE: Form = Form::new(
    "a choice",
    &[&[Key("if", CONDITIONS, "The conditions under which it is chosen, written as for `when`.")], KEYS],
    &[&[OneOf(&["if"]), OneOf(BODIES)], RULES],
);

pub const STREAM: Kind = Either(&[Flag, Word(&["memory"])]);

pub const BODIES: &[&str] =
    &["file", "takes", "variants", "use", "layers", "by", "choose", "playlist", "silence"];

#[rustfmt::skip]
pub static KEYS: &[Key] = &[
    Key("file", Text, "Plays an audio file."),
    Key("takes", Either(&[Text, Several(&file_or!(SOUND))]),
        "Plays one of these: a glob, or a list of files, globs and sounds."),
    Key("variants", Several(&Text), "Plays one of the sounds with these ids, under that sound's own limits."),
    Key("use", Text, "Plays the sound with this id or alias, from whichever bank wins it."),
    Key("layers", Several(&file_or!(SOUND)), "Plays all of these together."),
    Key("by", Text, "Plays the one of `cases` that this signal names."),
    Key("cases", Named(&file_or!(SOUND)), "A sound for each word, number, `true` or `false` that `by` may be."),
    Key("choose", Several(&Table(&CHOICE)), "Plays the first of these sounds whose `if` holds."),
    Key("otherwise", file_or!(SOUND), "What plays if no case holds. Default: the marker for a missing sound."),
    Key("follow", Either(&[Flag, Table(&FOLLOW)]), "Keeps choosing while it plays. Default: it chooses once."),
    Key("playlist", Either(&[Text, Several(&file_or!(SOUND))]),
        "Plays these one after another until stopped. Written as for `takes`."),
    Key("shuffle", Flag, "Draws at random, not in turn. Default: true, but false for a playlist."),
    Key("crossfade", SECONDS, "Seconds that the pieces of a playlist overlap. Default 0: gapless."),
    Key("silence", Only(true), "Plays nothing."),

    Key("gain_db", DECIBELS, "Its level in decibels."),
    Key("gain", GAIN, "Its level as a factor."),
    Key("cents", CENTS, "A change of pitch."),
    Key("jitter", Table(&JITTER), "Changes drawn afresh for each play."),
    Key("cutoff", HERTZ, "A low-pass, in Hz."),
    Key("delay", SECONDS, "Seconds before it starts."),
    Key("attack", SECONDS, "Seconds to fade in."),
    Key("release", SECONDS, "Seconds to fade out when stopped."),
    Key("loop", Either(&[Flag, Table(&LOOP)]), "A region, or true for the file's own loop points or else all of it."),
    Key("stream", STREAM,
        "Streams its files from disk, or with `\"memory\"` from their bytes in memory, or with false preloads them. Default: by length."),

    Key("bus", Text, "The bus that it plays on. Default `sfx`."),
    Key("priority", PRIORITY, "Its claim to a voice when they run short. Default 0."),
    Key("distance", FALLOFF, "How it fades with distance: a law, a curve from metres to gain, or false to play flat."),
    Key("max_distance", LENGTH, "Short for `distance.far`."),
    Key("instances", Whole(0, 1 << 16), "How many may sound at once; the oldest makes room. Default 0: no cap."),
    Key("cooldown", SECONDS, "Seconds after a play in which further ones are refused."),

    Key("doppler", FACTOR, "A factor on the speeds that make the Doppler effect. Default 1."),
    Key("air", FACTOR, "A factor on how much the air dulls it with distance. Default 0."),
    Key("size", amount!("a size", METRES), "The radius of its source in metres: it widens as it nears. Default 0."),
    Key("cone", Table(&CONE), "How it beams along the way that its emitter faces."),
    Key("sends", SENDS, "Buses that get it besides its own, each at a factor."),
    Key("sends_db", SENDS_DB, "Buses that get it besides its own, each at a level in decibels."),

    Key("modulate", Either(&[Table(&MODULATION), List(&Table(&MODULATION))]), "Curves by which signals change it."),
    Key("when", CONDITIONS, "It sounds only while each of these signals passes its test."),
    Key("fade", SECONDS, "Seconds that `when` takes to fade it in and out. Default 1.5."),
    Key("trigger", Table(&TRIGGER), "Plays it each time that something happens, until stopped."),

    Key("bpm", Number(1.0, 1000.0), "Its tempo, in beats a minute."),
    Key("beats_per_bar", Whole(1, 64), "Its metre. Default 4."),
    Key("offset", SECONDS, "Seconds before its first beat. Default 0."),
    Key("markers", Named(&Either(&[SECONDS, Table(&PLACE), Several(&Either(&[SECONDS, Table(&PLACE)]))])),
        "Places to tell the game of, by name: seconds, `{ frame = N }` or a list of those."),

    Key("caption", Either(&[Text, Table(&CAPTION)]), "Words to show while it plays."),
    Key("speaker", Text, "Short for `caption.speaker`."),
    Key("description", Text, "What it is, for people."),
    Key("tags", List(&Text), "Words to find it by."),
    Key("aliases", List(&Text), "Its other names, which may look like paths."),
];

pub const RULES: &[Rule] = &[
    Apart("gain_db", "gain"),
    Needs("by", &["cases"]),
    Needs("cases", &["by"]),
    Needs("otherwise", &["by", "choose"]),
    Needs("follow", &["by", "choose"]),
    Needs("shuffle", &["takes", "variants", "playlist"]),
    Needs("crossfade", &["playlist"]),
    Needs("fade", &["when"]),
    Needs("beats_per_bar", &["bpm"]),
    Needs("offset", &["bpm"]),
    Needs("markers", &["bpm"]),
    Needs("speaker", &["caption"]),
];

#[rustfmt::skip]
static JITTER: Form = Form::new("a jitter", &[&[
    Key("cents", Either(&[Number(0.0, 4800.0), Tuple(&[CENTS; 2], "[least, most]")]),
        "Of pitch: plus or minus so much, or `[least, most]`."),
    Key("db", Either(&[Number(0.0, 60.0), Tuple(&[Number(-60.0, 60.0); 2], "[least, most]")]),
        "Of level: plus or minus so much, or `[least, most]`."),
]], &[]);

#[rustfmt::skip]
static LOOP: Form = Form::new("a loop", &[&[
    Key("start", SECONDS, "Where it begins, in seconds. What comes before is an intro. Default 0."),
    Key("end", SECONDS, "Where it ends, in seconds. Default: the end of the file."),
    Key("start_frame", FRAME, "Its first frame, at the file's own rate."),
    Key("end_frame", FRAME, "The frame after its last."),
]], &[&[Apart("start", "start_frame"), Apart("end", "end_frame")]]);

pub const FALLOFF: Kind = Either(&[Only(false), Table(&DISTANCE), curve!(GAIN)]);

#[rustfmt::skip]
static DISTANCE: Form = Form::new("a distance law", &[&[
    Key("model", Word(&["inverse", "linear", "exponential"]), "As in Web Audio. Default `inverse`."),
    Key("near", LENGTH, "Metres within which it is at full level. Default 1."),
    Key("far", LENGTH, "Metres beyond which it is not heard. Default 100."),
    Key("rolloff", Number(0.0, 1000.0), "How steeply it falls. Default 1."),
]], &[]);

const FACTOR: Kind = amount!("a factor", Number(0.0, 100.0));
const DEGREES: Kind = Number(0.0, 360.0);

#[rustfmt::skip]
pub static CONE: Form = Form::new("a cone", &[&[
    Key("inner", DEGREES, "The whole angle, in degrees, within which it is unchanged."),
    Key("outer", DEGREES, "The whole angle outside which it has this level and cutoff."),
    Key("gain_db", DECIBELS, "Its level there in decibels."),
    Key("gain", GAIN, "Its level there as a factor."),
    Key("cutoff", HERTZ, "Its low-pass there, in Hz."),
]], &[&[
    OneOf(&["inner"]),
    OneOf(&["outer"]),
    AtLeastOne(&["gain_db", "gain", "cutoff"]),
    Apart("gain_db", "gain"),
]]);

#[rustfmt::skip]
static PLACE: Form = Form::new("a marker", &[&[
    Key("frame", FRAME, "Its frame, at the file's own rate."),
]], &[&[OneOf(&["frame"])]]);

#[rustfmt::skip]
static CAPTION: Form = Form::new("a caption", &[&[
    Key("text", Text, "What is said."),
    Key("speaker", Text, "Who says it."),
]], &[&[OneOf(&["text"])]]);
