//! Every key of the format: what it takes and what it means. Any thread.

mod bank;
mod mix;
mod music;
mod rules;
mod sound;

pub use bank::{BANK, FORMAT};
pub use mix::{AMOUNT, EFFECT};
pub use sound::{BODIES, CONE, STREAM};

use super::grammar::Kind::{self, Either, Flag, Number, Text, Tuple, Whole, Word};
use crate::fields::MOST_SECONDS;

const ANY_NUMBER: Kind = Number(-1e30, 1e30);
const SIGNAL_VALUE: Kind = Either(&[Text, ANY_NUMBER, Flag]);
const SECONDS: Kind = Number(0.0, MOST_SECONDS);
const FRAME: Kind = Whole(0, 1 << 48);
const GAIN: Kind = Number(0.0, 1000.0);
const DECIBELS: Kind = Number(f64::NEG_INFINITY, 60.0);
const CENTS: Kind = Number(-4800.0, 4800.0);
const HERTZ: Kind = Number(10.0, 192_000.0);
const METRES: Kind = Number(0.0, 1e9);
const LENGTH: Kind = Number(0.001, 1e9);
const POSITION: Kind = Tuple(&[Number(-1e9, 1e9); 3], "[x, y, z]");
const PRIORITY: Kind = Whole(i16::MIN as i64, i16::MAX as i64);
const SYNC: Kind = Word(&["now", "beat", "bar", "loop"]);

/// A list of points, with outputs of this kind.
macro_rules! curve {
    ($output:expr) => {
        Several(&Tuple(&[super::ANY_NUMBER, $output], "[input, output]"))
    };
}

/// A number of this kind, or a table by which a signal steers one.
#[rustfmt::skip]
macro_rules! amount {
    ($what:literal, $output:expr) => {
        Either(&[$output, Table(&Form::new($what, &[&[
            Key("signal", Text, "The curve's input. While it holds no number, the default counts."),
            Key("curve", curve!($output), "From the signal to the value."),
            Key("smooth", SECONDS, "The time constant with which it follows, in seconds. Default 0.1."),
        ]], &[&[OneOf(&["signal"]), OneOf(&["curve"])]]))])
    };
}

/// A path, or a table of this form.
macro_rules! file_or {
    ($form:ident) => {
        Either(&[Text, Table(&$form)])
    };
}

use {amount, curve, file_or};
