//! A snapshot of the mix, from [`Engine::report`](crate::Engine::report).

use std::sync::Arc;

use crate::bank::Caption;
use crate::{BusId, Clip, Db, Frame, Gain, InstanceId, Pitch, Playable};

/// What the engine is doing. Levels cover the latest 50 ms.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Report {
    /// When the report was made.
    pub frame: Frame,
    /// Every bus, in the order added. The first is the master, metered after the limiter.
    pub buses: Vec<BusReport>,
    /// The limiter's lowest gain: 1 if it did nothing.
    pub limiter: Gain,
    /// Instances that have not ended, paused and waiting ones included.
    pub instances: usize,
    /// Sounds that are being mixed.
    pub voices: usize,
    /// Sounds that keep their place without being mixed, being silent or outranked.
    pub virtual_voices: usize,
    /// How many sounds may be mixed: [`Settings::voices`](crate::Settings::voices), or fewer under overload.
    pub voice_limit: usize,
    /// How often that limit has been lowered. 0 offline.
    pub overloads: u64,
    /// How many plays have been refused.
    pub skipped: u64,
    /// How often a stream has run dry.
    pub underruns: u64,
    /// The share of the time that the callback is busy, averaged over half a second. 0 offline.
    pub load: f32,
    /// How many callbacks came or finished too late to keep the output fed. 0 offline.
    pub late_callbacks: u64,
    /// How many of the mounted banks' clips are ready to play.
    pub clips_loaded: usize,
    /// How many are not yet. An offline engine loads each when it is first played.
    pub clips_loading: usize,
    /// The music that was last asked for, unless it has ended.
    pub music: Option<MusicReport>,
    /// The line that is being said.
    pub line: Option<LineReport>,
}

/// The music in a [`Report`].
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct MusicReport {
    /// Its set.
    pub set: &'static str,
    /// Its state.
    pub state: &'static str,
    /// From 0 to 1.
    pub intensity: f32,
    /// What plays it.
    pub instance: InstanceId,
    /// Its take, its first stem or its playlist's item, once it has started.
    pub clip: Option<Clip>,
    /// That clip's gain, before the buses.
    pub gain: Gain,
    /// That clip's pitch.
    pub pitch: Pitch,
}

/// The spoken line in a [`Report`].
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct LineReport {
    /// What plays it.
    pub instance: InstanceId,
    /// What was said.
    pub sound: Playable,
    /// Its words, once it has started.
    pub caption: Option<Caption>,
    /// How many lines wait behind it.
    pub waiting: usize,
}

/// One bus in a [`Report`].
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct BusReport {
    /// Its id.
    pub id: BusId,
    /// Its name.
    pub name: Arc<str>,
    /// Its own volume: the designer's level.
    pub volume: Gain,
    /// The gain that the player's sliders and mutes leave it.
    pub slider: Gain,
    /// The gain that ducks leave it.
    pub duck: Gain,
    /// The largest sample that it put out.
    pub peak: Gain,
    /// The RMS of what it put out, over all channels.
    pub rms: Gain,
    /// The gain that snapshots leave it.
    pub snapshots: Gain,
    /// Once it has been [measured](crate::Bus::measure_loudness) for 0.1 s.
    pub loudness: Option<Loudness>,
}

/// A bus's loudness by ITU-R BS.1770, in LUFS. Silence is minus infinity.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Loudness {
    /// Over the latest 0.4 s.
    pub momentary: Db,
    /// Over the latest 3 s.
    pub short_term: Db,
    /// Gated, since measuring began.
    pub integrated: Db,
    /// The highest level between samples too, since measuring began, in dBTP.
    pub true_peak: Db,
}

impl Report {
    pub(crate) fn new() -> Self {
        let mut report = Self {
            frame: Frame(0),
            buses: Vec::new(),
            limiter: Gain(1.0),
            instances: 0,
            voices: 0,
            virtual_voices: 0,
            voice_limit: 0,
            overloads: 0,
            skipped: 0,
            underruns: 0,
            load: 0.0,
            late_callbacks: 0,
            clips_loaded: 0,
            clips_loading: 0,
            music: None,
            line: None,
        };
        BusId::standard().for_each(|(id, name)| report.add_bus(id, name));
        report
    }

    pub(crate) fn add_bus(&mut self, id: BusId, name: &str) {
        let (unity, silence) = (Gain(1.0), Gain(0.0));
        self.buses.push(BusReport {
            id,
            name: name.into(),
            volume: unity,
            slider: unity,
            duck: unity,
            peak: silence,
            rms: silence,
            snapshots: unity,
            loudness: None,
        });
    }

    /// One bus.
    ///
    /// # Panics
    ///
    /// If the bus had been removed, or had not been added, when the report was made.
    pub fn bus(&self, id: BusId) -> &BusReport {
        self.buses.iter().find(|bus| bus.id == id).expect("the bus is in the report")
    }

    /// The largest sample of the output.
    pub fn peak(&self) -> Gain {
        self.bus(BusId::MASTER).peak
    }

    /// The RMS of the output.
    pub fn rms(&self) -> Gain {
        self.bus(BusId::MASTER).rms
    }
}
