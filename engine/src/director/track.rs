//! One clip being played, with or without a voice. Control thread.
//!
//! The track owns the playhead, and a voice is only a way to hear it. So pausing, seeking, losing a
//! voice and getting one back are all the same two steps: release a voice, and start one at the playhead.

use std::sync::Arc;
use std::time::Duration;

use belfry_assets::scenario::Question;
use belfry_render::{
    Change, Entrance, Level, Loop, MAX_CHANNELS, ONE, OPEN_CUTOFF, Playhead, Ramp, Source, Start, reach,
};

use super::controls::Controls;
use super::{Scene, Timing};
use crate::control::Place;
use crate::loading::{Audio, Data, Feed, FeedState};
use crate::{Ending, InstanceId, units};

/// Past this many new streams in a tick, the rest start unheard and are opened only if they win a voice.
const MOST_PRIMINGS: usize = 64;
/// A primed stream holds at least this much, and so still serves a start that lies no further back.
const PRIMED_FOR: Duration = Duration::from_millis(100);

/// The instant at which a track's clip ends.
#[derive(Clone, Copy, PartialEq)]
pub(super) struct Seam {
    /// The first output frame after it.
    pub frame: u64,
    /// How far past the end the playhead is by then, and its step.
    overshoot: i128,
    step: i64,
    last_frame: [f32; MAX_CHANNELS],
}

/// What a voice must be told. Each ramp comes with whether it has changed since the last packet.
pub(super) struct Steering<'a> {
    /// In the order of [`Level::ALL`].
    pub levels: [(&'a Ramp, bool); Level::ALL.len()],
    pub cutoff: (&'a Ramp, bool),
    pub controls: &'a Controls,
}

struct Voice {
    slot: u32,
    /// The last packet that set its start or its speed, or `None` if a new speed is yet to be sent.
    timed_by: Option<u64>,
    /// It plays from before a seek, until the new place is ready.
    stale: bool,
    stream: Option<Arc<FeedState>>,
}

pub(super) struct Track {
    voice: Option<Voice>,
    /// The first frame after its end, or `u64::MAX` while it stands or loops.
    pub ends_at: u64,
    /// It stands at its position unless `running`.
    playhead: Playhead,
    running: bool,
    entrance: Entrance,
    /// Whether the ranking last left it without a voice.
    pub is_virtual: bool,
    /// The last frame of the clip that it joins on to.
    follows: [f32; MAX_CHANNELS],
    /// Set once the renderer has played all that there is.
    exhausted: Option<Ending>,

    pub repeat: Option<Loop>,
    feed: Option<Box<Feed>>,
    pub audio: Arc<Audio>,
}

impl Track {
    pub fn new(audio: Arc<Audio>, from: Duration, repeat: Option<Loop>) -> Self {
        let mut track = Self {
            voice: None,
            ends_at: u64::MAX,
            playhead: Playhead::new(0, 0, ONE),
            running: false,
            entrance: Entrance::Fresh,
            is_virtual: false,
            follows: [0.0; MAX_CHANNELS],
            exhausted: None,
            repeat,
            feed: None,
            audio,
        };
        track.seek(from);
        track
    }

    pub fn is_running(&self) -> bool {
        self.running
    }

    pub fn has_voice(&self) -> bool {
        self.voice.is_some()
    }

    /// The playhead, while it runs.
    pub fn playhead(&self) -> Option<Playhead> {
        self.running.then_some(self.playhead)
    }

    fn note_timing(&mut self) {
        let ends = self.running && self.repeat.is_none();
        self.ends_at =
            if ends { self.playhead.reaches(i128::from(self.audio.frames) << 32) } else { u64::MAX };
    }

    /// Whether it is about to take over from another track.
    pub fn is_joining(&self, now: u64) -> bool {
        self.entrance == Entrance::Joined && self.playhead.frame >= now
    }

    /// Stands still at `position`, until it is told to [`begin`](Self::begin) again.
    pub fn seek(&mut self, position: Duration) {
        self.playhead.position = i128::from(units::frames(position, self.audio.sample_rate)) << 32;
        (self.running, self.exhausted, self.feed) = (false, None, None);
        self.note_timing();
        self.voice.iter_mut().for_each(|voice| voice.stale = true);
    }

    /// Stands still at where it is at `frame`, without a voice.
    pub fn hold(&mut self, frame: u64, scene: &mut Scene) {
        if std::mem::take(&mut self.running) {
            self.playhead.advance(frame);
            self.playhead.position = self.playhead.position.max(0);
            self.note_timing();
        }
        self.release(scene);
    }

    /// Whether it could be heard at once if it began now. A stream is opened to that end.
    pub fn prime(&mut self, scene: &mut Scene) -> Result<bool, Ending> {
        if matches!(self.audio.data, Data::Resident(_))
            || scene.voices.primings >= MOST_PRIMINGS && self.feed.is_none()
        {
            return Ok(true);
        }
        scene.voices.primings += 1;
        self.open_feed(scene)
    }

    /// Whether the source can be given to a voice.
    fn open_feed(&mut self, scene: &mut Scene) -> Result<bool, Ending> {
        let (Data::Streamed(_) | Data::Generated(_), Some(streams)) = (&self.audio.data, &mut scene.streams)
        else {
            return Ok(true);
        };
        let playhead = if self.running { self.playhead.at(scene.now) } else { self.playhead };
        let frame = playhead.source_frame().max(0) as u64;
        let feed = self.feed.get_or_insert_with(|| Box::new(streams.open(&self.audio, self.repeat, frame)));
        let primed = scene.chance.answer(Question::Primed, feed.state.is_primed());
        if feed.state.has_failed() { Err(Ending::Failed) } else { Ok(primed) }
    }

    fn step(&self, pitch: f32, timing: Timing) -> i64 {
        let ratio = f64::from(pitch) * f64::from(self.audio.sample_rate) / f64::from(timing.sample_rate);
        (ratio * ONE as f64 + 0.5) as i64
    }

    /// Runs from its position, starting at `frame`.
    pub fn begin(&mut self, frame: u64, entrance: Entrance, pitch: &Ramp, scene: &mut Scene) {
        self.playhead =
            Playhead::new(self.playhead.position, frame, self.step(pitch.at(frame), scene.timing));
        self.playhead.glide(self.step(pitch.to, scene.timing), pitch.end.saturating_sub(frame));
        (self.running, self.entrance) = (true, entrance);
        if frame + scene.timing.frames(PRIMED_FOR) < scene.now {
            // Its stream is opened again at the place that it has reached, rather than decoded up to there.
            self.feed = None;
        }
        self.note_timing();
        self.release_voice(scene);
    }

    /// Runs so that its first frame falls on `seam`, to a fraction of a frame.
    ///
    /// It starts a little early, in the silence before its clip. There the resampler rings in as the
    /// other track's rings out, and the two sum to what one unbroken clip would give.
    pub fn begin_at_seam(&mut self, seam: Seam, pitch: &Ramp, scene: &mut Scene) {
        if self.playhead.position != 0 {
            return self.begin(seam.frame, Entrance::Timed, pitch, scene);
        }
        let step = self.step(pitch.at(seam.frame), scene.timing).clamp(1, belfry_render::MAX_STEP);
        let early = ((reach(step) * ONE / step) as u64).min(seam.frame.saturating_sub(scene.now));
        let (step, leaders) = (i128::from(step), i128::from(seam.step));
        self.playhead.position = seam.overshoot * step / leaders - i128::from(early) * step;
        self.follows = seam.last_frame;
        self.begin(seam.frame - early, Entrance::Joined, pitch, scene);
    }

    /// When it will reach the end of its clip, as things stand.
    pub fn seam(&self) -> Option<Seam> {
        (self.ends_at != u64::MAX).then(|| {
            let end = self.playhead.at(self.ends_at);
            let overshoot = end.position - (i128::from(self.audio.frames) << 32);
            Seam {
                frame: end.frame,
                overshoot: overshoot.min(end.step().into()),
                step: end.step(),
                last_frame: self.audio.last_frame,
            }
        })
    }

    #[inline]
    pub fn ending(&self, now: u64) -> Option<Ending> {
        self.exhausted.or((now >= self.ends_at).then_some(Ending::Finished))
    }

    /// Follows a ramp that has just been set.
    pub fn bend(&mut self, pitch: &Ramp, now: u64, timing: Timing) {
        if self.running {
            if self.playhead.frame < now {
                self.playhead.advance(now);
                self.entrance = Entrance::Rejoining;
            }
            let frames = pitch.end.saturating_sub(self.playhead.frame);
            self.playhead.glide(self.step(pitch.to, timing), frames);
            self.voice.iter_mut().for_each(|voice| voice.timed_by = None);
            self.note_timing();
        }
    }

    /// Adopts the renderer's playhead, unless newer timing is on its way there. Returns by how many output
    /// frames that put it forward.
    pub fn correct(&mut self, slot: u32, serial: u64, playhead: Playhead) -> Option<f64> {
        self.voice
            .as_ref()
            .filter(|voice| voice.slot == slot && voice.timed_by == Some(serial) && !voice.stale)?;
        // If it was a change of speed that came late, the opening is past.
        if playhead.position != self.playhead.position {
            self.entrance = Entrance::Rejoining;
        }
        let settled = playhead.glide_end().max(self.playhead.glide_end());
        let (real, expected) = (playhead.at(settled), self.playhead.at(settled));
        self.playhead = playhead;
        self.note_timing();
        Some((real.position - expected.position) as f64 / real.step() as f64)
    }

    /// Follows a correction of a track that it must stay in lock with, unless it has a voice to correct it.
    pub fn nudge(&mut self, frames: f64) {
        if self.running && self.voice.is_none() {
            self.playhead.position +=
                (frames * self.playhead.at(self.playhead.glide_end()).step() as f64).round() as i128;
            self.note_timing();
        }
    }

    pub fn voice_ended(&mut self, slot: u32) {
        if let Some(voice) = self.voice.take_if(|voice| voice.slot == slot) {
            let failed = voice.stream.is_some_and(|stream| stream.has_failed());
            self.exhausted = (!voice.stale).then_some(if failed { Ending::Failed } else { Ending::Finished });
        }
    }

    /// Gives up its voice and its stream.
    pub fn release(&mut self, scene: &mut Scene) {
        self.feed = None;
        self.release_voice(scene);
    }

    fn release_voice(&mut self, scene: &mut Scene) {
        if let Some(voice) = self.voice.take() {
            scene.voices.change(voice.slot, Change::Release);
        }
    }

    /// Gets a voice if it has none and can, and sends it what has changed.
    #[inline]
    pub fn sound(&mut self, owner: InstanceId, steering: Steering, scene: &mut Scene) -> Result<(), Ending> {
        let Steering { levels, cutoff, controls } = steering;
        let is_new = self.voice.is_none();
        if is_new && self.running && self.open_feed(scene)? {
            self.start_voice(owner, controls, scene);
        }
        let Some(voice) = &mut self.voice else { return Ok(()) };
        let (changes, serial) = (&controls.changes, scene.voices.serial);
        let mut send = |change| scene.voices.change(voice.slot, change);
        // A new voice starts with every level at 1 and no filter.
        let must_send = |(ramp, changed): (&Ramp, bool), default| {
            if is_new { ramp.from != default || ramp.to != default } else { changed }
        };
        for (level, ramp) in Level::ALL.into_iter().zip(levels).filter(|&(_, ramp)| must_send(ramp, 1.0)) {
            send(Change::Level(level, *ramp.0));
        }
        if must_send(cutoff, OPEN_CUTOFF) {
            send(Change::Cutoff(*cutoff.0));
        }
        if let Some(frames) = changes.aim.or(is_new.then_some(0)) {
            let (mut channel, field) = (0, controls.aim.is_in_field(scene.layout));
            controls.aim.spread(&self.audio, scene.layout, |gains| {
                send(Change::Pan { channel, field, gains, frames });
                channel += 1;
            });
        }
        if let Some(frames) = changes.bus.filter(|_| !is_new) {
            send(Change::Route { bus: controls.bus.slot, frames });
        }
        for to in controls.sends.iter().filter(|to| to.changed || is_new) {
            send(Change::Send(to.bus.slot, to.gain.sent.0));
        }
        if voice.timed_by.is_none() && !voice.stale {
            send(self.playhead.speed());
            voice.timed_by = Some(serial);
        }

        Ok(())
    }

    fn start_voice(&mut self, owner: InstanceId, controls: &Controls, scene: &mut Scene) {
        let Some(slot) = scene.voices.vacancy() else { return };
        let stream = self.feed.as_ref().map(|feed| feed.state.clone());
        let mut source = match (&self.audio.data, self.feed.take()) {
            (Data::Resident(samples), _) => {
                Source::resident(samples.clone(), self.audio.sample_rate, self.repeat)
            }
            (_, Some(feed)) => feed.source,
            (_, None) => return,
        };
        source.follow(self.follows);
        // Only a voice that is on time plays the track's opening.
        let entrance = if self.playhead.frame >= scene.now { self.entrance } else { Entrance::Rejoining };
        let start = Start {
            voice: slot,
            source,
            playhead: self.playhead.at(scene.now),
            bus: controls.bus.slot,
            entrance,
        };
        scene.voices.start(owner, start);
        self.voice = Some(Voice { slot, timed_by: Some(scene.voices.serial), stale: false, stream });
    }

    pub fn place(&self) -> Place {
        let Audio { sample_rate, .. } = *self.audio;
        let moving = Place::Moving {
            playhead: self.playhead,
            sample_rate,
            repeat: self.repeat,
            frames: self.audio.frames,
        };
        if self.running { moving } else { Place::Still(moving.at(0, false)) }
    }
}
