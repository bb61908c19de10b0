//! The graph of buses. Audio thread.
//!
//! A bus decodes its field, runs its effects, applies its gain, and pours into its parent and its sends. The
//! control side gives the order, in which every bus comes before all that it feeds.

use std::ops::Range;

use arrayvec::ArrayVec;
use basedrop::Owned;

use crate::binaural::Decoder;
use crate::dsp::{Plane, Pour, Slope, pour};
use crate::insert::Rack;
use crate::{BUS_GAINS, BusChange, Config, EarFilters, FIELD_CHANNELS, Insert, News, Ramp, Simd};

/// How many effects and listeners a bus can hold, those that are ringing out included.
pub const MAX_INSERTS: usize = 32;
/// How many parents and sends a bus can feed, those that are fading out included.
pub const MAX_OUTPUTS: usize = 32;

/// The level of a signal over some stretch of time.
#[derive(Clone, Copy, Debug, Default)]
pub struct Meter {
    /// The largest magnitude in any channel.
    pub peak: f32,
    /// The sum of the squares of all samples.
    pub energy: f64,
}

impl Meter {
    /// Takes in another stretch, or another channel.
    pub fn merge(&mut self, other: Self) {
        self.peak = self.peak.max(other.peak);
        self.energy += other.energy;
    }
}

struct Output {
    to: u16,
    is_send: bool,
    gain: Ramp,
}

struct Bus {
    gains: [Ramp; BUS_GAINS],
    outputs: ArrayVec<Output, MAX_OUTPUTS>,
    inserts: ArrayVec<Owned<Insert>, MAX_INSERTS>,
    /// Only on headphones.
    decoder: Option<Decoder>,
    /// Whether it has been mixed since it was opened.
    started: bool,
    /// Whether its output holds sound.
    sounding: bool,
    closing: bool,
}

impl Bus {
    /// Whether a block in which nothing feeds it would change nothing.
    fn is_asleep(&self) -> bool {
        self.started
            && !self.sounding
            && !self.closing
            && self.inserts.is_empty()
            && self.outputs.iter().all(|output| output.gain.to != 0.0)
    }
}

/// How far a bus is in this block. Silent buses are skipped.
#[derive(Clone, Copy, Default)]
struct Turn {
    /// Whether anything has been added to its speakers, and to its field.
    fed: [bool; 2],
    done: bool,
}

pub(crate) struct Buses {
    config: Config,
    channels: usize,
    buses: Box<[Bus]>,
    turns: Box<[Turn]>,
    pub order: Vec<u16>,
    /// Each bus's channels, side by side, and then on headphones each bus's field.
    inputs: Box<[Plane]>,
    outputs: Box<[Plane]>,
    dry: Box<[Plane]>,
}

impl Buses {
    pub fn new(config: Config, ears: Option<&EarFilters>) -> Self {
        let channels = config.layout.channels();
        let decoder = ears.map(Decoder::new);
        let bus = |_| Bus {
            gains: [Ramp::steady(1.0); BUS_GAINS],
            outputs: ArrayVec::new(),
            inserts: ArrayVec::new(),
            decoder: decoder.clone(),
            started: false,
            sounding: false,
            closing: false,
        };
        let planes = |each: usize| vec![Plane::SILENT; each].into();
        Self {
            config,
            channels,
            buses: (0..config.buses).map(bus).collect(),
            turns: vec![Turn::default(); config.buses].into(),
            order: Vec::new(),
            inputs: planes(config.buses * (channels + ears.map_or(0, |_| FIELD_CHANNELS))),
            outputs: planes(config.buses * channels),
            dry: planes(channels),
        }
    }

    pub fn apply(&mut self, slot: u16, change: BusChange, now: u64) {
        let Some(bus) = self.buses.get_mut(usize::from(slot)) else { return };
        // Before a bus's first block there is nothing to be smooth with.
        let started = bus.started;
        let adopt = |ramp: &mut Ramp, wanted| if started { ramp.follow(wanted, now) } else { *ramp = wanted };
        match change {
            BusChange::Gain(factor, ramp) => {
                bus.gains.get_mut(usize::from(factor)).into_iter().for_each(|gain| adopt(gain, ramp))
            }
            BusChange::Output { to, is_send, gain } => {
                let is_it = |output: &Output| (output.to, output.is_send) == (to, is_send);
                if !bus.outputs.iter().any(is_it) {
                    _ = bus.outputs.try_push(Output { to, is_send, gain: Ramp::steady(0.0) });
                }
                for output in &mut bus.outputs {
                    if is_it(output) {
                        adopt(&mut output.gain, gain);
                    } else if !is_send && !output.is_send {
                        // Former parents give way in step, so the shares always sum to one.
                        adopt(&mut output.gain, Ramp { from: 0.0, to: 0.0, ..gain });
                    }
                }
            }
            BusChange::Insert(id, change) => {
                bus.inserts
                    .iter_mut()
                    .filter(|insert| insert.id == id)
                    .for_each(|insert| insert.apply(change, now, &self.config));
            }
            BusChange::Close => {
                bus.closing = true;
                bus.inserts.iter_mut().for_each(|insert| insert.remove(now, &self.config));
            }
        }
    }

    /// Puts an effect before the one called `before`, or last. Returns its id if there is no room.
    pub fn insert(&mut self, slot: u16, before: Option<u64>, insert: Owned<Insert>) -> Option<u64> {
        let inserts = &mut self.buses.get_mut(usize::from(slot))?.inserts;
        let index = inserts.iter().position(|other| Some(other.id) == before).unwrap_or(inserts.len());
        inserts.try_insert(index, insert).err().map(|full| full.element().id)
    }

    /// Which of [`planes`](Self::planes) to add into, to feed a bus's speakers or its field.
    #[inline]
    pub fn input(&mut self, slot: u16, field: bool) -> Range<usize> {
        let (slot, speakers) = (usize::from(slot), self.turns.len() * self.channels);
        let (first, count) = if field {
            (speakers + slot * FIELD_CHANNELS, FIELD_CHANNELS)
        } else {
            (slot * self.channels, self.channels)
        };
        match self.turns.get_mut(slot) {
            Some(turn) if !turn.done && first + count <= self.inputs.len() => {
                turn.fed[usize::from(field)] = true;
                first..first + count
            }
            _ => 0..0,
        }
    }

    /// The product of the gains at `frame` that a sound on `slot` meets, and one on `other` does not.
    pub fn gain_apart(&self, slot: u16, other: u16, frame: u64) -> f32 {
        let apart =
            self.lineage(slot).take_while(|&(own, _)| self.lineage(other).all(|(other, _)| other != own));
        apart.flat_map(|(_, bus)| &bus.gains).map(|gain| gain.at(frame)).product()
    }

    /// A bus and its ancestors.
    fn lineage(&self, slot: u16) -> impl Iterator<Item = (u16, &Bus)> {
        let get = |slot: u16| Some((slot, self.buses.get(usize::from(slot))?));
        let is_parent = |output: &&Output| !output.is_send && output.gain.to != 0.0;
        std::iter::successors(get(slot), move |(_, bus)| get(bus.outputs.iter().find(is_parent)?.to))
            .take(self.buses.len())
    }

    #[inline]
    pub fn planes(&mut self) -> &mut [Plane] {
        &mut self.inputs
    }

    /// Mixes every bus, and returns the master's output, which has not been metered or listened to, and must be left silent.
    pub fn mix_down(&mut self, block: &Range<u64>, news: &mut News) -> &mut [Plane] {
        for index in 0..self.order.len() {
            let slot = usize::from(self.order[index]);
            let (Some(bus), Some(turn)) = (self.buses.get(slot), self.turns.get_mut(slot)) else { continue };
            if turn.fed == [false; 2] && bus.is_asleep() {
                turn.done = true;
            } else if !turn.done {
                self.mix_bus(slot, block, news);
            }
        }
        for &slot in &self.order {
            self.turns.get_mut(usize::from(slot)).into_iter().for_each(|turn| turn.done = false);
        }
        &mut self.outputs[..self.channels]
    }

    fn mix_bus(&mut self, slot: usize, block: &Range<u64>, news: &mut News) {
        let Self { config, channels, buses, turns, inputs, outputs, dry, .. } = self;
        let (bus, planes) = (&mut buses[slot], |slot: usize| slot * *channels..(slot + 1) * *channels);
        let [mut fed, field_fed] =
            std::mem::replace(&mut turns[slot], Turn { done: true, ..Turn::default() }).fed;
        let (speakers, fields) = inputs.split_at_mut(turns.len() * *channels);
        let input = &mut speakers[planes(slot)];
        if let Some((decoder, field)) =
            bus.decoder.as_mut().zip(fields.chunks_exact_mut(FIELD_CHANNELS).nth(slot))
        {
            fed |= decoder.decode(config.simd, field, field_fed, input, (block.end - block.start) as usize);
        }
        let mut rack = Rack { config, block, dry, failures: &mut news.failed_inserts };
        for insert in bus.inserts.iter_mut().filter(|insert| !insert.listens) {
            let key = insert.key.and_then(|key| outputs.get(planes(key.into())));
            fed = insert.process(input, key, fed, &mut rack);
        }
        bus.inserts.retain(|insert| !insert.is_gone(block.end));
        bus.outputs.retain(|output| output.gain.to != 0.0 || block.start < output.gain.end);
        bus.started = true;

        let output = &mut outputs[planes(slot)];
        if std::mem::replace(&mut bus.sounding, fed) && !fed {
            output.fill(Plane::SILENT);
        }
        if fed {
            let meter = pour_through(config.simd, Pour::Move, input, output, &bus.gains, block);
            // An effect may have run over.
            input.iter_mut().for_each(|plane| plane.0[(block.end - block.start) as usize..].fill(0.0));
            if slot != 0 {
                news.meter(slot).merge(meter);
            }
        } else if bus.closing {
            (bus.gains, bus.started, bus.closing) = ([Ramp::steady(1.0); BUS_GAINS], false, false);
            bus.outputs.clear();
            bus.inserts.clear();
            news.closed_buses.push(slot as u16);
        }
        if slot != 0 && !self.buses[slot].inserts.is_empty() {
            self.listen(slot, block, news);
        }
        for index in 0..if fed { self.buses[slot].outputs.len() } else { 0 } {
            let Output { to, gain, .. } = self.buses[slot].outputs[index];
            let (to, own) = (self.input(to, false), slot * self.channels..(slot + 1) * self.channels);
            pour_through(
                self.config.simd,
                Pour::Add,
                &mut self.outputs[own],
                &mut self.inputs[to],
                &[gain],
                block,
            );
        }
    }

    /// Shows a bus's output to the inserts that only listen, and returns it.
    pub fn listen(&mut self, slot: usize, block: &Range<u64>, news: &mut News) -> &mut [Plane] {
        let output = &mut self.outputs[slot * self.channels..][..self.channels];
        let mut rack =
            Rack { config: &self.config, block, dry: &mut self.dry, failures: &mut news.failed_inserts };
        for insert in self.buses[slot].inserts.iter_mut().filter(|insert| insert.listens) {
            insert.process(output, None, true, &mut rack);
        }
        output
    }
}

/// Pours `from` into `to` through the product of `gains`.
#[inline]
pub(crate) fn pour_through(
    simd: Simd,
    how: Pour,
    from: &mut [Plane],
    to: &mut [Plane],
    gains: &[Ramp],
    block: &Range<u64>,
) -> Meter {
    let gain_at = |frame| gains.iter().map(|gain| gain.at(frame)).product::<f32>();
    let (mut now, mut meter) = (block.start, Meter::default());
    while now < block.end {
        let end = gains.iter().map(|gain| gain.straight_until(now)).fold(block.end, u64::min);
        let (frames, first) = ((now - block.start) as usize..(end - block.start) as usize, gain_at(now));
        let gain = Slope { first, per_frame: (gain_at(end) - first) / frames.len() as f32 };
        meter.merge(pour(simd, how, from, to, frames, gain));
        now = end;
    }
    meter
}
