//! Writes an inline TOML table, one key at a time. Any thread.

use std::time::Duration;

use belfry_assets::bank::{Curve, Streaming, Sync};
use glam::Vec3;
use toml_writer::{ToTomlValue, TomlStringBuilder};

use crate::{Player, Value};

/// The longest time and the furthest place that a scenario can name.
const LONGEST: f64 = 1e6;
const FURTHEST: f32 = 1e9;

#[derive(Default)]
pub(super) struct Line(Vec<String>);

impl Line {
    pub fn new(key: &str, value: impl Toml) -> Self {
        Self::default().with(key, value)
    }

    pub fn with(mut self, key: &str, value: impl Toml) -> Self {
        self.0.push(format!("{key} = {}", value.toml()));
        self
    }

    pub fn maybe(self, key: &str, value: Option<impl Toml>) -> Self {
        value.into_iter().fold(self, |line, value| line.with(key, value))
    }

    /// Leaves out a key that has its usual value.
    pub fn unless<T: Toml + PartialEq>(self, key: &str, value: T, usual: T) -> Self {
        self.maybe(key, Some(value).filter(|value| *value != usual))
    }

    pub fn then(mut self, rest: Self) -> Self {
        self.0.extend(rest.0);
        self
    }
}

/// A value as a scenario spells it. Whatever a name holds, it comes out as one quoted line.
pub(super) trait Toml {
    fn toml(&self) -> String;
}

macro_rules! spell {
    ($($($type:ty),+ => |$value:ident| $text:expr;)*) => {$($(
        impl Toml for $type {
            fn toml(&self) -> String {
                let $value = self;
                $text
            }
        }
    )+)*};
}

spell! {
    str, String, ustr::Ustr => |text| TomlStringBuilder::new(text).as_basic().to_toml_value();
    bool, i16, u32, u64, usize, f32, f64 => |number| format!("{number:?}");
    Duration => |time| time.as_secs_f64().min(LONGEST).toml();
    Vec3 => |place| place.to_array().map(|part| part.clamp(-FURTHEST, FURTHEST))[..].toml();
    Curve => |curve| curve.points().iter().map(|&(input, output)| vec![input, output]).collect::<Vec<_>>().toml();
    Line => |line| format!("{{ {} }}", line.0.join(", "));
    Sync => |sync| format!("{sync:?}").to_lowercase().toml();
    Streaming => |stream| if *stream == Streaming::FromMemory { "memory".toml() } else { (*stream == Streaming::FromFile).toml() };
    Value => |value| value.number().map_or_else(|| value.to_string().toml(), |number| number.toml());
    Player => |player| if let Player::Remote(peer) = player { peer.toml() } else { "local".toml() };
}

impl<T: Toml + ?Sized> Toml for &T {
    fn toml(&self) -> String {
        T::toml(self)
    }
}

impl<T: Toml> Toml for [T] {
    fn toml(&self) -> String {
        format!("[{}]", self.iter().map(T::toml).collect::<Vec<_>>().join(", "))
    }
}

impl<T: Toml> Toml for Vec<T> {
    fn toml(&self) -> String {
        self[..].toml()
    }
}
