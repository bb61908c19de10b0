//! Applies commands and mixes blocks. Audio thread.

use std::mem;
use std::ops::Range;

use crate::bus::{Buses, pour_through};
use crate::dsp::{Plane, Pour, Resampler, Upcoming};
use crate::insert::note_failure;
use crate::limiter::Limiter;
use crate::voice::{Stage, Voice};
use crate::{Change, Command, Config, EarFilters, Insertion, News, Packet, Playhead, Ramp};

/// How many voices ahead samples are fetched: about the time that main memory takes to answer.
const AHEAD: usize = 6;

pub(crate) struct Mixer {
    config: Config,
    voices: Box<[Option<Voice>]>,
    /// The filled slots, oldest first.
    playing: Vec<u32>,
    resampler: Resampler,
    buses: Buses,
    limiter: Limiter,

    /// Closes when the control side has gone.
    exit: Ramp,
    news: News,
}

impl Mixer {
    pub fn new(config: Config, ears: Option<&EarFilters>) -> Self {
        let channels = config.layout.channels();
        Self {
            config,
            voices: (0..config.voices).map(|_| None).collect(),
            playing: Vec::with_capacity(config.voices),
            resampler: Resampler::new(config.simd, config.quality),
            buses: Buses::new(config, ears),
            limiter: Limiter::new(config.simd, config.sample_rate, channels),

            exit: Ramp::steady(1.0),
            news: News::new(&config),
        }
    }

    pub fn latency(&self) -> usize {
        self.limiter.latency()
    }

    /// Takes the packet's commands, and leaves the news in their place.
    pub fn exchange(&mut self, packet: &mut Packet, now: u64) {
        for start in packet.starts.drain(..) {
            let (slot, late) = (start.voice, start.playhead.frame < now);
            if let Some(empty @ None) = self.voices.get_mut(slot as usize) {
                let playhead = Voice::start(empty, start, now).playhead();
                self.playing.push(slot);
                self.note_if(late, slot, playhead);
            }
        }
        for Insertion { bus, before, insert } in packet.insertions.drain(..) {
            self.buses
                .insert(bus, before, insert)
                .into_iter()
                .for_each(|id| note_failure(&mut self.news.failed_inserts, id));
        }
        if !packet.order.is_empty() {
            mem::swap(&mut self.buses.order, &mut packet.order);
            packet.order.clear();
        }
        for (index, command) in packet.commands.iter().enumerate() {
            if let Some(Command::Voice(slot, _)) = packet.commands.get(index + 2 * AHEAD) {
                self.voices.get(*slot as usize).into_iter().for_each(Voice::fetch_to_steer);
            }
            self.apply(command, now);
        }
        packet.commands.clear();
        mem::swap(&mut self.news, &mut packet.news);
        self.news.clear();
    }

    fn apply(&mut self, command: &Command, now: u64) {
        match *command {
            Command::Voice(slot, ref change) => {
                if let Some(Some(voice)) = self.voices.get_mut(slot as usize) {
                    voice.apply(change, now, self.config.declick());
                    if let Change::Speed { at, .. } = *change {
                        let playhead = voice.playhead();
                        self.note_if(at != playhead.frame, slot, playhead);
                    }
                }
            }
            Command::Bus(slot, change) => self.buses.apply(slot, change, now),
        }
    }

    fn note_if(&mut self, late: bool, slot: u32, playhead: Playhead) {
        if late && self.news.late.len() < self.news.late.capacity() {
            self.news.late.push((slot, playhead));
        }
    }

    pub fn fade_out_for_good(&mut self, now: u64) {
        if self.exit.to != 0.0 {
            self.exit.retarget(0.0, now + self.latency() as u64, self.config.declick());
        }
    }

    /// Overwrites `output` with the block, [`latency`](Self::latency) frames late.
    pub fn mix(&mut self, block: Range<u64>, output: &mut [Plane]) {
        if self.exit.at(block.start) == 0.0 {
            return output.fill(Plane::SILENT);
        }
        let frames = (block.end - block.start) as usize;
        self.mix_voices(block.clone());
        let gain = self.limiter.process(self.buses.mix_down(&block, &mut self.news), frames);
        let master = self.buses.listen(0, &block, &mut self.news);
        let meter = pour_through(self.config.simd, Pour::Move, master, output, &[self.exit], &block);
        self.news.meter(0).merge(meter);
        self.news.limiter_gain = self.news.limiter_gain.min(gain);
        self.news.frames += frames as u64;
    }

    fn mix_voices(&mut self, block: Range<u64>) {
        let mut stage = Stage {
            block,
            declick: self.config.declick(),
            resampler: &mut self.resampler,
            buses: &mut self.buses,
            underruns: &mut self.news.underruns,
            upcoming: [Upcoming::NOTHING; 2],
        };
        let mut kept = 0;
        for index in 0..self.playing.len() {
            if let Some(&slot) = self.playing.get(index + 2 * AHEAD) {
                Voice::fetch(&self.voices[slot as usize]);
            }
            if let Some(Some(soon)) = self.playing.get(index + AHEAD).map(|&slot| &self.voices[slot as usize])
            {
                stage.upcoming = soon.upcoming(stage.block.end);
            }
            let slot = self.playing[index];
            let voice = &mut self.voices[slot as usize];
            if voice.as_mut().is_some_and(|voice| voice.mix(&mut stage)) {
                self.playing[kept] = slot;
                kept += 1;
            } else {
                *voice = None;
                self.news.ended.push(slot);
            }
        }
        self.playing.truncate(kept);
    }
}
