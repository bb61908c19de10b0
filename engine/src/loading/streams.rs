//! Keeps the rings of streamed voices full, emptiest first: on a few workers, or offline on the caller.

use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Arc, Condvar, Mutex, PoisonError};
use std::thread;
use std::time::Duration;

use basedrop::Owned;
use belfry_decode::Format;
use belfry_render::{Config, Loop, MAX_BLOCK, MAX_CHANNELS, REACH_LIMIT, Source, StreamWriter};

use super::crew::Crew;
use super::generated::Guarded;
use super::looper::Looper;
use super::{Audio, AudioFile, Data, heap};
use crate::control::{Hub, lock};
use crate::{Error, Event};

/// More than one, so that a stalled reader does not starve the other streams.
const WORKERS: usize = 3;
/// Workers that have taken no stream for this long are thought to be stuck, and more are started.
const PATIENCE: Duration = Duration::from_millis(20);
/// How many frames are decoded at a time.
const CHUNK: usize = 2_048;
/// What the ring of a mono or stereo stream is held to: 128 KiB.
const RING_SAMPLES: usize = 32_768;

/// How a stream is getting on.
#[derive(Default)]
pub(crate) struct FeedState {
    primed: AtomicBool,
    failed: AtomicBool,
}

impl FeedState {
    /// Whether its ring is full enough for a voice to start, or holds all that there will be.
    pub fn is_primed(&self) -> bool {
        self.primed.load(Ordering::Acquire)
    }

    pub fn fail(&self) {
        self.failed.store(true, Ordering::Release);
    }

    pub fn has_failed(&self) -> bool {
        self.failed.load(Ordering::Acquire)
    }
}

/// A stream on its way to a voice.
pub(crate) struct Feed {
    pub source: Source,
    pub state: Arc<FeedState>,
}

/// The control side's handle on the workers.
pub(crate) struct Streams {
    pool: Arc<Pool>,
    config: Config,
    /// The frames that are mixed between two chances to fill a ring, if that is left to workers.
    callback: Option<usize>,
    /// For filling on this thread.
    buffer: Vec<f32>,
}

struct Pool {
    shift: Mutex<Shift>,
    work: Condvar,
    hub: Arc<Hub>,
}

#[derive(Default)]
struct Shift {
    /// The streams that no worker is holding.
    idle: Vec<Filler>,
    crew: Crew,
    /// How many of the crew have nothing to do.
    resting: usize,
    is_over: bool,
}

struct Filler {
    audio: Arc<Audio>,
    file: AudioFile,
    repeat: Option<Loop>,
    first: u64,
    looper: Option<Looper>,
    ring: StreamWriter,
    state: Arc<FeedState>,
}

impl Streams {
    pub fn new(hub: Arc<Hub>, config: Config, callback: Option<usize>) -> Self {
        let pool = Arc::new(Pool { shift: Mutex::default(), work: Condvar::new(), hub });
        Self { pool, config, callback, buffer: Vec::new() }
    }

    /// Starts decoding or generating for a voice that will begin at `frame` of the unrolled timeline.
    pub fn open(&mut self, audio: &Arc<Audio>, repeat: Option<Loop>, frame: u64) -> Feed {
        let (room, state) = (self.ring_frames(audio), Arc::new(FeedState::default()));
        let feed = |reader| Feed {
            source: Source::streamed(Owned::new(heap::handle(), reader), audio.sample_rate),
            state: state.clone(),
        };
        let file = match &audio.data {
            Data::Streamed(file) => file,
            Data::Generated(recipe) => {
                state.primed.store(true, Ordering::Release);
                return feed(belfry_render::generated(
                    Box::new(Guarded::start(recipe, frame, state.clone())),
                    audio.channels,
                    room,
                    frame,
                ));
            }
            Data::Resident(_) => unreachable!("a clip in memory needs no feed"),
        };
        let first = frame.saturating_sub(REACH_LIMIT as u64);
        let (ring, reader) = belfry_render::stream(audio.channels, room, first);

        let filler = Filler {
            audio: audio.clone(),
            file: file.clone(),
            repeat,
            first,
            looper: None,
            ring,
            state: state.clone(),
        };
        let mut shift = lock(&self.pool.shift);
        shift.idle.push(filler);
        if self.callback.is_some() && shift.crew.threads < WORKERS {
            self.hire(&mut shift.crew);
        }
        drop(shift);
        self.top_up();
        feed(reader)
    }

    /// A third of a second if that fits, and always enough for the highest pitch over two blocks, and for
    /// pitch 4 over two callbacks: the one that was last read, the next, and a fade in case the stream then runs dry.
    fn ring_frames(&self, audio: &Audio) -> usize {
        let (rate, margin) = (audio.sample_rate as usize, 2 * REACH_LIMIT as usize + CHUNK);
        let read = |pitch: usize, frames: usize| pitch * (2 * frames + self.config.declick() as usize);
        let least = read(16, MAX_BLOCK).max(read(4, self.callback.unwrap_or(0))) * rate
            / self.config.sample_rate as usize
            + margin;
        (rate / 3 + margin).min(RING_SAMPLES / audio.channels.min(2)).max(least)
    }

    fn hire(&self, crew: &mut Crew) {
        let pool = self.pool.clone();
        let worker = thread::Builder::new().name("belfry-stream".into()).spawn(move || pool.work());
        crew.threads += usize::from(worker.is_ok());
    }

    /// Has every ring with room filled.
    pub fn top_up(&mut self) {
        let mut shift = lock(&self.pool.shift);
        // With no file open, these cannot wait for the disk as they go.
        shift.idle.retain(|filler| filler.looper.is_some() || !filler.ring.is_abandoned());
        if shift.crew.threads == 0 {
            drop(shift);
            while let Some(filler) = { take_emptiest(&mut lock(&self.pool.shift).idle) } {
                self.pool.fill(filler, &mut self.buffer);
            }
        } else if !shift.idle.iter().any(Filler::wants_work) {
            shift.crew.note_progress();
        } else if shift.resting > 0 {
            self.pool.work.notify_all();
        } else {
            (0..shift.crew.reinforcements(PATIENCE)).for_each(|_| self.hire(&mut shift.crew));
        }
    }
}

impl Drop for Streams {
    /// Does not wait for the workers, since one may be stuck in a reader.
    fn drop(&mut self) {
        lock(&self.pool.shift).is_over = true;
        self.pool.work.notify_all();
    }
}

fn take_emptiest(idle: &mut Vec<Filler>) -> Option<Filler> {
    let wanting = (0..idle.len()).filter(|&index| idle[index].wants_work());
    let emptiest = wanting.min_by(|&a, &b| idle[a].ring.fullness().total_cmp(&idle[b].ring.fullness()))?;
    Some(idle.swap_remove(emptiest))
}

impl Pool {
    fn work(&self) {
        let mut buffer = Vec::new();
        let mut shift = lock(&self.shift);
        while !shift.is_over {
            shift.crew.note_progress();
            if let Some(filler) = take_emptiest(&mut shift.idle) {
                drop(shift);
                self.fill(filler, &mut buffer);
                shift = lock(&self.shift);
            } else if shift.resting < WORKERS {
                shift.resting += 1;
                shift = self.work.wait(shift).unwrap_or_else(PoisonError::into_inner);
                shift.resting -= 1;
            } else {
                break;
            }
        }
        shift.crew.threads -= 1;
    }

    /// Decodes one chunk, and puts the filler back unless its stream is over.
    fn fill(&self, mut filler: Filler, buffer: &mut Vec<f32>) {
        if filler.ring.is_abandoned() {
            return;
        }
        buffer.resize(CHUNK * MAX_CHANNELS, 0.0);
        let state = filler.state.clone();
        let more = filler.file.clone().guard(|| filler.decode(buffer, &self.hub)).unwrap_or_else(|error| {
            self.hub.record(|recorder| recorder.gap(&format!("the failure of a stream: {error}")));
            self.hub.desk().tell(Event::Failed(error));
            state.fail();
            false
        });
        let primed = !more || filler.ring.fullness() >= 0.5;
        if more {
            lock(&self.shift).idle.push(filler);
        } else {
            // Ends the stream, before a voice is given it.
            drop(filler);
        }
        if primed && !state.primed.swap(true, Ordering::Release) {
            self.hub.wake();
        }
    }
}

impl Filler {
    fn wants_work(&self) -> bool {
        self.ring.room() >= CHUNK || self.ring.is_abandoned()
    }

    /// Returns whether there is more to come.
    fn decode(&mut self, buffer: &mut [f32], hub: &Hub) -> Result<bool, Error> {
        let looper = match &mut self.looper {
            Some(looper) => looper,
            None => {
                let decoder = self.file.decoder()?;
                let Format { sample_rate, channels, .. } = *decoder.format();
                if (sample_rate, channels) != (self.audio.sample_rate, self.audio.channels) {
                    return Err(Error::Invalid(format!(
                        "{}: its format has changed since it was loaded",
                        self.file.name()
                    )));
                }
                self.looper.insert(Looper::new(decoder, self.repeat, self.first)?)
            }
        };
        let buffer = &mut buffer[..CHUNK * self.audio.channels];
        let count = looper.read(buffer)?;
        self.ring.write(&buffer[..count]);

        let warnings = looper.decoder.take_warnings();
        if !warnings.is_empty() && !self.audio.warned.swap(true, Ordering::Relaxed) {
            hub.warn(warnings);
        }
        Ok(count == buffer.len())
    }
}
