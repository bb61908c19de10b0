//! One sound being mixed. Audio thread.
//!
//! A block is cut wherever a ramp starts, ends or bends, so that every change lands on its exact frame
//! and the kernel only ever sees straight lines.

use std::mem::offset_of;
use std::ops::Range;

use arrayvec::ArrayVec;

use crate::bus::Buses;
use crate::dsp::{Filter, LowPass, Memory, Pass, Resampler, Send, Slope, Upcoming, prefetch_bytes};
use crate::ramp::SHORTEST_PIECE;
use crate::routes::{Detours, MOST_BUSES};
use crate::{
    Change, Entrance, FIELD_CHANNELS, Gains, Level, MAX_CHANNELS, OPEN_CUTOFF, Playhead, Ramp, Source, Start,
};

/// A moving cutoff is retuned at least this often, in octaves.
const CUTOFF_GRAIN: f32 = 1.0 / 24.0;

/// A filter that holds less than this, -120 dB, is silent.
const RUNG_OUT: f32 = 1e-6;

// The voice's own factors of the gain follow the control side's.
/// Opens at the start and closes on release.
const PRESENCE: usize = Level::ALL.len();
/// Closes while a stream is dry.
const FLOW: usize = PRESENCE + 1;

/// What a voice needs to mix a block.
pub(crate) struct Stage<'a> {
    pub block: Range<u64>,
    pub declick: u64,
    pub resampler: &'a mut Resampler,
    pub buses: &'a mut Buses,
    pub underruns: &'a mut u32,
    /// What a later voice will read.
    pub upcoming: [Upcoming; 2],
}

impl Stage<'_> {
    /// Adds a channel from its playhead's frame up to `end`, and moves the gains of its `sends` on to there.
    #[inline(always)]
    fn add(
        &mut self,
        source: &mut Source,
        channel: usize,
        playhead: &Playhead,
        end: u64,
        filter: Option<Filter>,
        sends: &mut [Send],
    ) {
        let (offset, frames) =
            ((playhead.frame - self.block.start) as usize, (end - playhead.frame) as usize);
        let pass = Pass { channel, playhead, offset, frames, filter, upcoming: self.upcoming[channel % 2] };
        self.resampler.mix(source, pass, sends, self.buses.planes());
        sends.iter_mut().for_each(|Send { gain, .. }| gain.first += gain.per_frame * frames as i32 as f32);
    }
}

#[derive(Clone, Copy)]
#[repr(C)]
struct Channel {
    /// From 0 at `from` to 1 at `to`.
    panning: Ramp,
    memory: Memory,
    /// Whether the gains are those of a sound field.
    field: bool,
    to: Gains,
    from: Gains,
}

impl Channel {
    const SILENT: Self = Self {
        panning: Ramp::steady(1.0),
        to: [0.0; FIELD_CHANNELS],
        memory: Memory::ZERO,
        field: false,
        from: [0.0; FIELD_CHANNELS],
    };

    #[inline]
    fn gain(&self, speaker: usize, progress: f32) -> f32 {
        if progress == 1.0 {
            self.to[speaker]
        } else {
            self.from[speaker] + (self.to[speaker] - self.from[speaker]) * progress
        }
    }

    #[inline]
    fn gains_at(&self, frame: u64) -> Gains {
        let progress = self.panning.at(frame);
        let mut gains = self.to;
        if progress != 1.0 {
            gains.iter_mut().enumerate().for_each(|(speaker, gain)| *gain = self.gain(speaker, progress));
        }
        gains
    }
}

/// The straight lines that a voice's gains are on, so that they need not be worked out for each block.
#[derive(Default)]
struct Course {
    /// The frame at which something bends.
    until: u64,
    /// For each channel, from the playhead's frame on. A voice that needs more has no course.
    sends: ArrayVec<ArrayVec<Send, 2>, 2>,
}

/// In the order written, so that a steady mono voice reads only its first few cache lines.
#[repr(C, align(64))]
pub(crate) struct Voice {
    playhead: Playhead,
    source: Source,
    course: Course,
    bus: u16,
    dry: bool,
    filtering: bool,
    /// From this frame on, levels, cutoff and route stand still at `level` and `cutoff.to`.
    settled: u64,
    level: f32,
    /// Until it has first sounded.
    entrance: Option<Entrance>,
    released: bool,
    has_sends: bool,
    cutoff: Ramp,
    channels: ArrayVec<Channel, MAX_CHANNELS>,
    low_pass: LowPass,
    levels: [Ramp; FLOW + 1],
    detours: Detours,
}

impl Voice {
    /// Fills a slot where it lies, since most of a voice is room that few use.
    #[inline(always)]
    pub fn start(slot: &mut Option<Self>, start: Start, now: u64) -> &mut Self {
        let mut playhead = start.playhead;
        if start.entrance == Entrance::Fresh {
            let delay = now.saturating_sub(playhead.frame);
            playhead.frame += delay;
            playhead.glide_end = playhead.glide_end.saturating_add(delay);
        }
        let voice = slot.get_or_insert_with(|| Self {
            playhead: playhead.at(now),
            source: start.source,
            course: Course::default(),
            settled: 0,
            level: 1.0,
            bus: start.bus,
            entrance: Some(if start.entrance == Entrance::Timed && playhead.frame < now {
                Entrance::Rejoining
            } else {
                start.entrance
            }),
            released: false,
            dry: false,
            filtering: false,
            has_sends: false,
            cutoff: Ramp::steady(OPEN_CUTOFF),
            channels: ArrayVec::new(),
            low_pass: LowPass::default(),
            levels: [Ramp::steady(1.0); FLOW + 1],
            detours: Detours::default(),
        });
        voice.channels.extend(std::iter::repeat_n(Channel::SILENT, voice.source.channels()));
        voice
    }

    pub fn playhead(&self) -> Playhead {
        self.playhead
    }

    #[inline]
    pub fn apply(&mut self, change: &Change, now: u64, declick: u64) {
        self.course.until = 0;
        let sounding = self.entrance.is_none();
        let adopt =
            |ramp: &mut Ramp, wanted| if sounding { ramp.follow(wanted, now) } else { *ramp = wanted };
        match *change {
            Change::Pan { channel, field, gains, frames } => {
                if let Some(channel) = self.channels.get_mut(usize::from(channel)) {
                    let from =
                        if field == channel.field { channel.gains_at(now) } else { Channel::SILENT.to };
                    (channel.from, channel.to, channel.field) = (from, gains, field);
                    channel.panning = Ramp::linear(0.0, 1.0, now, if sounding { frames.into() } else { 0 });
                }
                return;
            }
            Change::Speed { step, frames, .. } => return self.playhead.glide(step, frames),

            Change::Level(level, ramp) => adopt(&mut self.levels[level as usize], ramp),
            Change::Cutoff(ramp) => adopt(&mut self.cutoff, ramp),
            Change::Send(bus, ramp) => {
                self.detours.send(bus, now).into_iter().for_each(|gain| adopt(gain, ramp))
            }
            Change::Route { bus, frames } => self.detours.cross_over(
                std::mem::replace(&mut self.bus, bus),
                bus,
                now,
                if sounding { frames } else { 0 },
            ),
            Change::Release => {
                self.released = true;
                self.levels[PRESENCE].retarget(0.0, now, if sounding { declick } else { 0 });
            }
        }
        self.note_ramps();
    }

    fn ramps(&self) -> impl Iterator<Item = &Ramp> {
        self.levels.iter().chain([&self.cutoff]).chain(self.detours.ramps())
    }

    fn note_ramps(&mut self) {
        self.course.until = 0;
        self.settled = self.ramps().map(|ramp| ramp.end).max().unwrap_or(0);
        self.has_sends = self.detours.has_sends();
        self.level = self.levels.iter().map(|level| level.to).product();
    }

    /// Asks the cache for what a voice that keeps its course reads of itself.
    #[inline]
    pub fn fetch(slot: &Option<Self>) {
        prefetch_bytes(slot, offset_of!(Voice, settled));
    }

    /// Asks for what a change of speed or of pan touches.
    #[inline]
    pub fn fetch_to_steer(slot: &Option<Self>) {
        prefetch_bytes(slot, offset_of!(Voice, channels) + size_of::<Channel>());
    }

    /// Asks for the rest if it is needed, and says what its first two channels will read next.
    #[inline]
    pub fn upcoming(&self, block_end: u64) -> [Upcoming; 2] {
        if self.course.until < block_end {
            prefetch_bytes(
                &self.settled,
                offset_of!(Voice, channels) - offset_of!(Voice, settled) + size_of::<Channel>() + 63,
            );
        }
        if self.filtering {
            prefetch_bytes(&self.low_pass, size_of::<LowPass>() + 63);
        }
        self.source.upcoming(&self.playhead)
    }

    /// Adds one block into the buses. Returns whether the voice lives on.
    #[inline(always)]
    pub fn mix(&mut self, stage: &mut Stage) -> bool {
        if self.playhead.frame < stage.block.end {
            self.mind_the_source(stage);
        }
        if stage.block.end <= self.course.until {
            self.keep_course(stage);
        } else if !self.mix_in_pieces(stage) {
            return false;
        }
        !self.source.is_over(&self.playhead) || self.is_ringing()
    }

    #[inline(always)]
    fn keep_course(&mut self, stage: &mut Stage) {
        stage.buses.input(self.bus, false);
        for (index, (sends, channel)) in self.course.sends.iter_mut().zip(&mut self.channels).enumerate() {
            let filter =
                self.filtering.then_some(Filter { low_pass: &self.low_pass, memory: &mut channel.memory });
            stage.add(&mut self.source, index, &self.playhead, stage.block.end, filter, sends);
        }
        self.playhead.advance(stage.block.end);
    }

    /// Returns false once it has been released and is silent.
    #[inline(never)]
    fn mix_in_pieces(&mut self, stage: &mut Stage) -> bool {
        if self.released && self.levels[PRESENCE].end <= stage.block.start {
            return false;
        }
        if self.playhead.frame < stage.block.end {
            if self.has_sends {
                self.detours.follow_buses(self.bus, stage.buses, &stage.block, stage.declick);
            }
            if let Some(entrance) = self.entrance.take() {
                self.enter(entrance, stage.declick);
            }
        }
        while self.playhead.frame < stage.block.end {
            let (now, bend) = (self.playhead.frame, self.straight_until());
            let end = bend.min(stage.block.end);
            self.mix_straight(end, stage);
            // Levels multiply, so only while they stand still are the gains straight for longer than a piece.
            let is_straight = now >= self.settled && !self.released && !self.has_sends;
            self.course.until =
                if is_straight && self.course.sends.len() == self.source.channels() { bend } else { 0 };
            self.playhead.advance(end);
        }
        true
    }

    /// Whether the low-pass still has something to let out.
    fn is_ringing(&self) -> bool {
        self.filtering && self.channels.iter().any(|channel| channel.memory.l1_norm() > RUNG_OUT)
    }

    fn enter(&mut self, entrance: Entrance, declick: u64) {
        let untouched = match entrance {
            Entrance::Fresh | Entrance::Timed => {
                self.playhead.position <= 0 && self.source.starts_near_zero()
            }
            Entrance::Joined => {
                self.source.open_as_follower();
                true
            }
            Entrance::Rejoining => false,
        };
        if !untouched {
            self.levels[PRESENCE] = Ramp::linear(0.0, 1.0, self.playhead.frame, declick);
            self.note_ramps();
        }
    }

    /// Fades out while a stream still has the frames for it, and back in once it has caught up.
    /// The playhead runs on regardless, so the sound returns in time.
    #[inline(always)]
    fn mind_the_source(&mut self, stage: &mut Stage) {
        let (now, reserve) = (self.playhead.frame, if self.dry { 2 * stage.declick } else { stage.declick });
        let dry = !self.source.prepare(&self.playhead, stage.block.end - now + reserve);
        if dry != self.dry {
            let sounding = self.entrance.is_none();
            self.dry = dry;
            self.levels[FLOW].retarget(f32::from(!dry), now, if sounding { stage.declick } else { 0 });
            self.note_ramps();
            *stage.underruns += u32::from(dry && sounding);
        }
    }

    /// The first frame at which something bends.
    #[inline]
    fn straight_until(&self) -> u64 {
        let now = self.playhead.frame;
        // All channels are panned together.
        let mut end = self.channels[0].panning.straight_until(now);
        if now < self.playhead.glide_end {
            end = end.min(self.playhead.glide_end);
        }
        if now < self.settled {
            end = self.ramps().map(|ramp| ramp.straight_until(now)).fold(end, u64::min);
            let Ramp { from, to, start, end: cutoff_end, .. } = self.cutoff;
            if (start..cutoff_end).contains(&now) {
                let grain = (cutoff_end - start) as f32 * CUTOFF_GRAIN / (to - from).abs();
                end = end.min(now.saturating_add((grain as u64).max(SHORTEST_PIECE)));
            }
        }
        end
    }

    #[inline(always)]
    fn mix_straight(&mut self, end: u64, stage: &mut Stage) {
        let now = self.playhead.frame;
        let frames = (end - now) as usize;
        let (steady, moving);
        let shares = if now >= self.settled && !self.has_sends {
            steady = [(self.bus, [self.level; 2])];
            &steady[..]
        } else {
            let level = [now, end].map(|frame| self.levels.iter().map(|level| level.at(frame)).product());
            moving = self.detours.share(self.bus, level, [now, end]);
            &moving[..]
        };
        self.tune_filter(now.midpoint(end));

        let per_frame = 1.0 / frames as f32;
        self.course.sends.clear();
        for (index, channel) in self.channels.iter_mut().enumerate() {
            let progress = [channel.panning.at(now), channel.panning.at(end)];
            let mut sends = ArrayVec::<Send, { MOST_BUSES * FIELD_CHANNELS }>::new();
            for &(bus, level) in shares {
                for (plane, speaker) in stage.buses.input(bus, channel.field).zip(0..FIELD_CHANNELS) {
                    let [first, last] = [
                        level[0] * channel.gain(speaker, progress[0]),
                        level[1] * channel.gain(speaker, progress[1]),
                    ];
                    if first != 0.0 || last != 0.0 {
                        sends.push(Send {
                            plane,
                            gain: Slope { first, per_frame: (last - first) * per_frame },
                        });
                    }
                }
            }
            if sends.is_empty() {
                channel.memory = Memory::ZERO;
                continue;
            }
            let filter =
                self.filtering.then_some(Filter { low_pass: &self.low_pass, memory: &mut channel.memory });
            stage.add(&mut self.source, index, &self.playhead, end, filter, &mut sends);
            match sends[..] {
                [only] if !channel.field => _ = self.course.sends.try_push([only].into_iter().collect()),
                [left, right] if !channel.field => _ = self.course.sends.try_push([left, right].into()),
                _ => {}
            }
        }
    }

    #[inline]
    fn tune_filter(&mut self, frame: u64) {
        let cutoff = self.cutoff.at(frame);
        let was_filtering = std::mem::replace(&mut self.filtering, cutoff < OPEN_CUTOFF);
        if self.filtering {
            self.low_pass.tune(cutoff);
        }
        if self.filtering && !was_filtering {
            // As if it had been running, so that it comes in without a transient.
            for channel in 0..self.source.channels() {
                self.channels[channel].memory =
                    self.source.sample(channel, self.playhead.source_frame() - 1).into();
            }
        }
    }
}
