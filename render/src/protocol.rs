//! What passes between the control thread and the audio thread.
//!
//! A few packets circulate through two rings that can hold them all, so no push can fail. A packet
//! takes commands out and brings news home.

use std::sync::Arc;
use std::sync::atomic::AtomicU64;

use basedrop::Owned;
use rtrb::{Consumer, Producer, RingBuffer};

use crate::{
    EarFilters, FIELD_CHANNELS, Insert, InsertChange, Layout, Meter, Playhead, Quality, Ramp, Renderer, Simd,
    Source,
};

const PACKETS: usize = 8;

/// How many independent factors a bus's gain has.
pub const BUS_GAINS: usize = 5;

/// How loud a source channel is in each speaker, or in each channel of a sound field.
pub type Gains = [f32; FIELD_CHANNELS];

/// What is fixed for a renderer's life.
#[derive(Clone, Copy, Debug)]
pub struct Config {
    /// Frames per second.
    pub sample_rate: u32,
    /// The speakers that are mixed for.
    pub layout: Layout,
    /// Frames mixed at a time, from 1 to [`MAX_BLOCK`](crate::MAX_BLOCK).
    pub block: usize,
    /// The number of voice slots.
    pub voices: usize,
    /// The number of bus slots. Bus 0 is the master.
    pub buses: usize,
    /// The vector instructions to use.
    pub simd: Simd,
    /// How voices are resampled.
    pub quality: Quality,
}

impl Config {
    /// The length of the shortest fade: 4 ms.
    pub fn declick(&self) -> u64 {
        u64::from(self.sample_rate / 250)
    }
}

/// The independent factors of a voice's gain.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Level {
    /// The gain that the game asked for.
    Gain,
    /// The gain that its sound and the signals give it.
    Shape,
    /// The fade at the start.
    FadeIn,
    /// The fade of a stop.
    FadeOut,
    /// The fades of pausing and resuming.
    Pause,
}

impl Level {
    /// Every level, in the order of `as usize`.
    pub const ALL: [Self; 5] = [Self::Gain, Self::Shape, Self::FadeIn, Self::FadeOut, Self::Pause];
}

/// How a voice begins.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Entrance {
    /// A sound begins: untouched if it starts near zero, and otherwise with a short fade. If the
    /// command comes late, so does the sound.
    Fresh,
    /// As `Fresh`, but if the command comes late it keeps time, as `Rejoining` does.
    Timed,
    /// It takes over from a clip that ends, so it is not faded: see [`Source::follow`].
    Joined,
    /// The sound was already under way: it fades in, and if the command comes late it keeps time.
    Rejoining,
}

/// Fills a free voice slot. The voice is silent until a [`Change::Pan`] sends it somewhere.
pub struct Start {
    /// The slot.
    pub voice: u32,
    /// What it plays.
    pub source: Source,
    /// From where, when and how fast.
    pub playhead: Playhead,
    /// The bus that it feeds.
    pub bus: u16,
    /// How it begins.
    pub entrance: Entrance,
}

/// A change to a voice. One that has not sounded yet takes it as it is; one that has moves smoothly
/// from wherever it really is.
#[derive(Clone, Copy, Debug)]
#[allow(missing_docs, reason = "each variant describes its fields")]
pub enum Change {
    /// Moves one factor of the gain.
    Level(Level, Ramp),
    /// Moves the low-pass cutoff, in octaves above the mix rate.
    Cutoff(Ramp),
    /// Reaches `step` source frames per output frame after `frames`, counted from frame `at`.
    Speed { step: i64, at: u64, frames: u64 },
    /// Moves a source channel to these gains over `frames`. On headphones they may be those of a `field`.
    Pan { channel: u8, field: bool, gains: Gains, frames: u32 },
    /// Moves the gain at which a bus gets the voice, besides what goes to its own.
    Send(u16, Ramp),
    /// Crosses over to `bus` in `frames`.
    Route { bus: u16, frames: u64 },

    /// Fades out quickly and frees the slot.
    Release,
}

/// An order to the renderer.
#[derive(Clone, Copy, Debug)]
#[allow(missing_docs, reason = "each variant describes its fields")]
pub enum Command {
    /// Changes the voice in a slot. An empty slot ignores it.
    Voice(u32, Change),
    /// Changes the bus in a slot. It is mixed for as long as it is in [`Packet::order`].
    Bus(u16, BusChange),
}

/// A change to a bus.
#[derive(Clone, Copy, Debug)]
#[allow(missing_docs, reason = "each variant describes its fields")]
pub enum BusChange {
    /// Moves one of the [`BUS_GAINS`] factors of its gain.
    Gain(u8, Ramp),
    /// Moves the gain at which it feeds the bus `to`, as its parent or by a send. At 0 that costs nothing.
    Output { to: u16, is_send: bool, gain: Ramp },
    /// Changes the insert with this id.
    Insert(u64, InsertChange),
    /// Empties the slot once it is silent.
    Close,
}

/// An effect on its way to a bus.
pub struct Insertion {
    /// The bus.
    pub bus: u16,
    /// The id of the insert that it goes before, unless it goes last.
    pub before: Option<u64>,
    /// The effect.
    pub insert: Owned<Insert>,
}

/// What has happened since the previous packet.
#[derive(Debug, Default)]
pub struct News {
    /// Voice slots that have become free.
    pub ended: Vec<u32>,
    /// The real playheads of voices whose start or change of speed in this packet came late.
    pub late: Vec<(u32, Playhead)>,
    /// Bus slots that have become free.
    pub closed_buses: Vec<u16>,
    /// The ids of inserts that have panicked, gone out of range or found no room.
    pub failed_inserts: Vec<u64>,
    /// The output of each bus, as far as the last that has sounded.
    pub meters: Vec<Meter>,
    /// The frames that the meters cover.
    pub frames: u64,
    /// The limiter's lowest gain.
    pub limiter_gain: f32,
    /// How often a stream ran dry.
    pub underruns: u32,
}

impl News {
    /// Has room for all that can happen, so the audio thread never grows it.
    pub(crate) fn new(config: &Config) -> Self {
        Self {
            ended: Vec::with_capacity(config.voices),
            late: Vec::with_capacity(config.voices),
            closed_buses: Vec::with_capacity(config.buses),
            failed_inserts: Vec::with_capacity(config.buses),
            meters: Vec::with_capacity(config.buses),
            limiter_gain: 1.0,
            ..Self::default()
        }
    }

    pub(crate) fn meter(&mut self, slot: usize) -> &mut Meter {
        if self.meters.len() <= slot {
            self.meters.resize(slot + 1, Meter::default());
        }
        &mut self.meters[slot]
    }

    pub(crate) fn clear(&mut self) {
        self.ended.clear();
        self.late.clear();
        self.closed_buses.clear();
        self.failed_inserts.clear();
        self.meters.clear();
        (self.frames, self.limiter_gain, self.underruns) = (0, 1.0, 0);
    }
}

/// Changes that land together, at the start of the next block.
#[derive(Default)]
pub struct Packet {
    /// For the sender to know the packet again.
    pub serial: u64,
    /// New voices, which begin before `commands` apply.
    pub starts: Vec<Start>,
    /// New effects, likewise.
    pub insertions: Vec<Insertion>,
    /// The buses to mix, each before all that it feeds or keys. Empty if that has not changed.
    pub order: Vec<u16>,
    /// Applied in order.
    pub commands: Vec<Command>,
    /// Filled in by the renderer.
    pub news: News,
}

/// The control thread's end. When it is dropped, the renderer fades to silence.
pub struct Link {
    outbound: Producer<Packet>,
    inbound: Consumer<Packet>,
    spare: Vec<Packet>,
    clock: Arc<AtomicU64>,
}

/// The audio thread's end.
pub(crate) struct Port {
    pub inbound: Consumer<Packet>,
    pub outbound: Producer<Packet>,
    pub clock: Arc<AtomicU64>,
}

/// Makes a renderer and the link that steers it. Only headphones need `ears`.
pub fn connect(config: Config, ears: Option<&EarFilters>) -> (Link, Renderer) {
    let (to_renderer, from_control) = RingBuffer::new(PACKETS);
    let (to_control, from_renderer) = RingBuffer::new(PACKETS);
    let clock = Arc::new(AtomicU64::new(0));
    let packet = |_| Packet { news: News::new(&config), ..Packet::default() };
    let spare = (0..PACKETS).map(packet).collect();
    let port = Port { inbound: from_control, outbound: to_control, clock: clock.clone() };
    (Link { outbound: to_renderer, inbound: from_renderer, spare, clock }, Renderer::new(config, ears, port))
}

impl Link {
    /// Holds the first frame that a packet sent now can change.
    pub fn clock(&self) -> &Arc<AtomicU64> {
        &self.clock
    }

    /// Hands over the serial and news of each packet that has come home, oldest first, and of at `most` so many.
    pub fn receive(&mut self, most: usize, mut read: impl FnMut(u64, &News)) {
        for packet in std::iter::from_fn(|| self.inbound.pop().ok()).take(most) {
            read(packet.serial, &packet.news);
            self.spare.push(packet);
        }
    }

    /// Whether the renderer holds every packet.
    pub fn is_stalled(&self) -> bool {
        self.spare.is_empty()
    }

    /// Has `fill` fill a packet, and sends it. Does nothing while the renderer holds them all.
    ///
    /// An empty packet goes out only to fetch news, so only if no other is on its way. Returns whether one went.
    pub fn send(&mut self, fill: impl FnOnce(&mut Packet)) -> bool {
        let Some(mut packet) = self.spare.pop() else { return false };
        fill(&mut packet);
        if packet.starts.is_empty()
            && packet.insertions.is_empty()
            && packet.order.is_empty()
            && packet.commands.is_empty()
            && self.spare.len() + 1 < PACKETS
        {
            self.spare.push(packet);
            return false;
        }
        let sent = self.outbound.push(packet);
        debug_assert!(sent.is_ok(), "the ring holds every packet");
        true
    }
}
