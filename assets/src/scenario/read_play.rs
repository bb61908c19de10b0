//! Reads a `play` or `say` cue. Any thread.

use std::ops::RangeInclusive;

use super::values::{
    GAIN, LENGTH, amounts, bounded, flag, float, gain, name, one_of, place, refuse_both, seconds, signals,
    streaming, sync,
};
use super::{Play, Steering};
use crate::bank::{Acoustics, Curve, Law, Moment, Spatial, Sync};
use crate::fields::{Field, Table};

const DECIBELS: RangeInclusive<f64> = f64::NEG_INFINITY..=60.0;
const PITCH: RangeInclusive<f64> = 1.0 / 16.0..=16.0;
const HERTZ: RangeInclusive<f64> = 10.0..=f64::INFINITY;

pub(super) fn play(cue: &mut Table, verb: &Field) -> Option<Play> {
    refuse_both(cue, "replace", "after");
    refuse_both(cue, "loop_region", "loop_frames");
    let sync = sync(cue).unwrap_or(Sync::Beat);
    let in_seconds = region(cue, "loop_region", |end| end.seconds().map(Moment::Time));
    let in_frames = region(cue, "loop_frames", |end| end.whole(0..=u64::MAX.into()).map(Moment::Frame));
    Some(Play {
        spoken: verb.key == "say",
        name: name(cue, "as"),
        steering: steering(cue),
        looping: cue.get("loop").and_then(|key| key.flag()),
        region: in_seconds.or(in_frames),
        stream: streaming(cue),
        paused: flag(cue, "paused").unwrap_or(false),
        fade: seconds(cue, "fade"),
        from: seconds(cue, "from"),
        length: seconds(cue, "length"),
        priority: cue.get("priority").and_then(|priority| priority.whole(i16::MIN.into()..=i16::MAX.into())),
        place: place(cue),
        attenuation: cue.get("attenuation").and_then(|field| attenuation(&field)),
        acoustics: acoustics(cue),
        replace: name(cue, "replace"),
        after: name(cue, "after"),
        beat_of: name(cue, "beat_of").map(|music| (music, sync)),
        signals: cue.get("signals").map(|table| signals(&table)).unwrap_or_default(),
        cooldown: seconds(cue, "cooldown"),
        key: cue.get("key").map(|key| key.word().to_owned()),
        force: flag(cue, "force").unwrap_or(false),
        sound: verb.name()?,
    })
}

pub(super) fn steering(cue: &mut Table) -> Steering {
    refuse_both(cue, "gain_db", "amplitude");
    Steering {
        gain_db: float(cue, "gain_db", DECIBELS),
        amplitude: float(cue, "amplitude", GAIN),
        pitch: float(cue, "pitch", PITCH),
        pan: float(cue, "pan", -1.0..=1.0),
        low_pass: float(cue, "low_pass", HERTZ),
        bus: name(cue, "bus"),
    }
}

fn acoustics(cue: &mut Table) -> Acoustics {
    Acoustics {
        doppler: cue.get("doppler").and_then(|factor| gain(&factor)),
        air: cue.get("air").and_then(|factor| gain(&factor)),
        size: cue.get("size").and_then(|radius| bounded(&radius, LENGTH)),
        cone: cue.get("cone").and_then(|cone| cone.cone()),
        sends: cue.get("sends").map(|sends| amounts(&sends, "{ echo = 0.5 }", gain)).unwrap_or_default(),
    }
}

fn region(cue: &mut Table, key: &'static str, end: fn(&Field) -> Option<Moment>) -> Option<[Moment; 2]> {
    let field = cue.get(key)?;
    let ends: Vec<_> = field.list("[start, end]").iter().map(end).collect::<Option<_>>()?;
    match ends[..] {
        [Moment::Time(start), Moment::Time(end)] if start < end => {}
        [Moment::Frame(start), Moment::Frame(end)] if start < end => {}
        _ => cue.reader.report(field.error(format!("`{key}` must be a start and a later end"))),
    }
    ends.try_into().ok()
}

fn attenuation(field: &Field) -> Option<Spatial> {
    if field.word() == "flat" {
        return Some(Spatial::Flat);
    }
    let mut keys = field.table("{ near = 1, far = 100 }, or \"flat\"")?;
    let spatial = if let Some(curve) = keys.get("curve") {
        let point = |point: &Field| match &point.list("[distance, gain]")[..] {
            [distance, gain] => distance.float(LENGTH).zip(gain.float(GAIN)),
            _ => {
                keys.reader.report(point.error("a point of `curve` is [distance, gain]"));
                None
            }
        };
        Spatial::Curve(Curve::new(curve.list("[[0, 1], [50, 0]]").iter().filter_map(point)))
    } else {
        let laws = [("inverse", Law::Inverse), ("linear", Law::Linear), ("exponential", Law::Exponential)];
        let near = float(&mut keys, "near", LENGTH).unwrap_or(1.0);
        let far = float(&mut keys, "far", 0.0..=f64::INFINITY).unwrap_or(100.0);
        if near == 0.0 || far <= near {
            keys.reader.report(field.error("`near` must be more than 0, and `far` more than `near`"));
        }
        let law = one_of(&mut keys, "law", &laws).unwrap_or(Law::Inverse);
        Spatial::Law { law, near, far, rolloff: float(&mut keys, "rolloff", LENGTH).unwrap_or(1.0) }
    };
    keys.finish("`attenuation`");
    Some(spatial)
}
