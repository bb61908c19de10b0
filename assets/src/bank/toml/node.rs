//! A value that the grammar has passed. Any thread.
//!
//! What was wrong has been reported and left out, so a getter's `None` needs no message.

use std::time::Duration;

use crate::Span;
use crate::bank::{Curve, Name, Streaming, Sync, Value};

pub struct Node<'a> {
    /// Its key, or that of the list that it is in.
    pub key: &'a str,
    pub key_span: Span,
    pub span: Span,
    pub data: Data<'a>,
}

pub enum Data<'a> {
    Text(&'a str),
    Flag(bool),
    Number(f64),
    List(Vec<Node<'a>>),
    /// In the order written.
    Table(Vec<Node<'a>>),
}

impl<'a> Node<'a> {
    /// The entries of a table.
    pub fn entries(&self) -> &[Self] {
        if let Data::Table(entries) = &self.data { entries } else { &[] }
    }

    /// The items of a list, or else this alone.
    pub fn items(&self) -> &[Self] {
        if let Data::List(items) = &self.data { items } else { std::slice::from_ref(self) }
    }

    pub fn get(&self, key: &str) -> Option<&Self> {
        self.entries().iter().find(|entry| entry.key == key)
    }

    pub fn entries_of(&self, key: &str) -> impl Iterator<Item = &Self> {
        self.get(key).map_or(&[][..], Self::entries).iter()
    }

    pub fn items_of(&self, key: &str) -> impl Iterator<Item = &Self> {
        self.get(key).map_or(&[][..], Self::items).iter()
    }

    /// The value of `key`, read by one of the getters below.
    pub fn read<T>(&self, key: &str, getter: impl FnOnce(&Self) -> Option<T>) -> Option<T> {
        self.get(key).and_then(getter)
    }

    pub fn key_name(&self) -> Name {
        Name::new(self.key, self.key_span.clone())
    }

    pub fn text(&self) -> Option<&'a str> {
        if let Data::Text(text) = self.data { Some(text) } else { None }
    }

    /// Text for people, with the same line breaks however the file was saved.
    pub fn string(&self) -> Option<String> {
        self.text().map(|text| text.replace("\r\n", "\n"))
    }

    pub fn name(&self) -> Option<Name> {
        Some(Name::new(self.text()?, self.span.clone()))
    }

    pub fn flag(&self) -> Option<bool> {
        if let Data::Flag(flag) = self.data { Some(flag) } else { None }
    }

    pub fn number(&self) -> Option<f64> {
        if let Data::Number(number) = self.data { Some(number) } else { None }
    }

    pub fn float(&self) -> Option<f32> {
        self.number().map(|number| number as f32)
    }

    pub fn whole<T: TryFrom<i64>>(&self) -> Option<T> {
        (self.number()? as i64).try_into().ok()
    }

    pub fn seconds(&self) -> Option<Duration> {
        Duration::try_from_secs_f64(self.number()?).ok()
    }

    pub fn floats<const N: usize>(&self) -> Option<[f32; N]> {
        self.items().iter().filter_map(Self::float).collect::<Vec<_>>().try_into().ok()
    }

    pub fn curve(&self) -> Option<Curve> {
        let points: Option<Vec<_>> =
            self.items().iter().map(|point| point.floats().map(Into::into)).collect();
        points.filter(|points| !points.is_empty()).map(Curve::new)
    }

    pub fn value(&self) -> Option<Value> {
        self.text().map(Value::from).or(self.flag().map(Value::from)).or(self.float().map(Value::from))
    }

    pub fn sync(&self) -> Option<Sync> {
        Some(match self.text()? {
            "beat" => Sync::Beat,
            "bar" => Sync::Bar,
            "loop" => Sync::Loop,
            _ => Sync::Now,
        })
    }

    pub fn streaming(&self) -> Option<Streaming> {
        let of_flag = |flag| if flag { Streaming::FromFile } else { Streaming::Off };
        self.flag().map(of_flag).or(self.text().map(|_| Streaming::FromMemory))
    }

    /// The factor that a table's `gain` or `gain_db` gives.
    pub fn gain(&self) -> Option<f32> {
        self.read("gain", Self::float).or_else(|| self.read("gain_db", Self::float).map(amplitude))
    }
}

pub fn amplitude(decibels: f32) -> f32 {
    10.0_f32.powf(decibels / 20.0)
}
