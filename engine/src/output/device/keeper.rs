//! Keeps an engine on a device, and its time running when there is none. The keeper's own thread, which
//! never calls a sound system and so is never stuck.

use std::sync::atomic::Ordering::Relaxed;
use std::sync::mpsc::{Receiver, RecvTimeoutError, TryRecvError};
use std::sync::{Arc, Mutex};
use std::thread;
use std::time::{Duration, Instant};

use super::feed::{Baton, FADE, Tap};
use super::host::{Host, Request};
use super::line::{Line, News};
use super::timer::Timer;
use super::{ActiveDevice, PATIENCE};
use crate::control::{Hub, lock};
use crate::{Error, Event, Renderer, units};

/// How often a playing stream is looked at.
const WATCH: Duration = Duration::from_millis(100);
/// A stream that has taken nothing for this long, on top of its buffers, is dead.
const STALL: Duration = Duration::from_millis(300);
/// The pause between attempts to find a device.
const RETRY: Duration = Duration::from_millis(400);
/// The longest waits for the last sound to get out, and then for the stream to close.
const DRAIN: Duration = Duration::from_secs(1);
const CLOSE: Duration = Duration::from_millis(200);

enum State {
    Waiting {
        until: Instant,
    },
    /// The patience doubles whenever it runs out, so that stuck threads do not pile up.
    Dialling {
        line: Line,
        since: Instant,
        patience: Duration,
    },
    Playing(Playing),
}

pub(super) struct Keeper {
    state: State,
    timer: Timer,
    context: Context,
}

/// What stays the same from one device to the next.
struct Context {
    host: Arc<dyn Host>,
    request: Request,
    baton: Arc<Baton>,
    hub: Arc<Hub>,
    device: Arc<Mutex<Option<ActiveDevice>>>,
}

impl Keeper {
    /// Makes the first attempt, on the caller's thread. It fails only for a device that was named.
    pub fn open(
        host: Arc<dyn Host>,
        request: Request,
        renderer: Renderer,
        hub: Arc<Hub>,
        device: Arc<Mutex<Option<ActiveDevice>>>,
    ) -> Result<Self, Error> {
        let context = Context { host, request, baton: Arc::new(Baton::new(renderer)), hub, device };
        let (line, since) = (context.line()?, Instant::now());
        let state = match (line.news.recv_timeout(PATIENCE), &context.request.device) {
            (Ok(News::Ready(device)), _) => context.play(line, device),
            (Ok(News::Refused(error)), Some(_)) => return Err(error),
            (Ok(News::Refused(error)), None) => {
                context.lose(&error.to_string());
                State::retry()
            }
            (Ok(_), _) => State::retry(),
            (Err(_), Some(name)) => {
                return Err(Error::Device {
                    name: name.clone(),
                    cause: "the sound system does not answer".into(),
                });
            }
            (Err(_), None) => State::Dialling { line, since, patience: 2 * PATIENCE },
        };
        Ok(Self { state, timer: Timer::new(context.baton.clone(), context.hub.clone()), context })
    }

    pub fn run(self, quit: &Receiver<()>) {
        let Self { mut state, mut timer, context } = self;
        while quit.recv_timeout(state.period()) == Err(RecvTimeoutError::Timeout) {
            state = match state {
                State::Playing(playing) => context.watch(playing, &mut timer),
                seeking => {
                    timer.catch_up();
                    context.seek(seeking)
                }
            };
        }
        if let State::Playing(playing) = state {
            playing.drain();
            playing.line.close(CLOSE);
        }
        context.baton.retire();
    }
}

impl State {
    fn retry() -> Self {
        Self::Waiting { until: Instant::now() + RETRY }
    }

    fn period(&self) -> Duration {
        if matches!(self, Self::Playing(_)) { WATCH } else { Timer::PERIOD }
    }
}

impl Context {
    fn line(&self) -> Result<Line, Error> {
        Line::dial(self.host.clone(), self.request.clone(), Tap::new(self.baton.clone()))
    }

    fn dial(&self, patience: Duration) -> State {
        self.line()
            .map_or_else(|_| State::retry(), |line| State::Dialling { line, since: Instant::now(), patience })
    }

    fn seek(&self, state: State) -> State {
        match state {
            State::Waiting { until } if Instant::now() >= until => self.dial(PATIENCE),
            State::Dialling { line, since, patience } => match line.news.try_recv() {
                Ok(News::Ready(device)) => {
                    let playing = self.play(line, device.clone());
                    self.hub.desk().tell(Event::DeviceChanged(device));
                    playing
                }
                Err(TryRecvError::Empty) if since.elapsed() < patience => {
                    State::Dialling { line, since, patience }
                }
                Err(TryRecvError::Empty) => self.dial(2 * patience),
                _ => State::retry(),
            },
            unchanged => unchanged,
        }
    }

    fn play(&self, line: Line, device: ActiveDevice) -> State {
        *lock(&self.device) = Some(device.clone());
        line.tap.open.store(true, Relaxed);
        State::Playing(Playing { line, device, frames: 0, still: Duration::ZERO })
    }

    fn watch(&self, mut playing: Playing, timer: &mut Timer) -> State {
        let why = if playing.line.tap.failed.load(Relaxed) {
            "has gone"
        } else if playing.has_stalled() {
            "has stopped taking sound"
        } else if let Ok(News::Superseded) = playing.line.news.try_recv() {
            playing.line.tap.open.store(false, Relaxed);
            playing.drain();
            "is no longer the device to play on"
        } else {
            if playing.still.is_zero() {
                timer.reset();
            }
            return State::Playing(playing);
        };
        playing.line.tap.open.store(false, Relaxed);
        self.lose(&format!("{} {why}", playing.device.name));
        State::Waiting { until: timer.level_at() }
    }

    fn lose(&self, why: &str) {
        *lock(&self.device) = None;
        self.hub.desk().tell(Event::DeviceLost { why: why.to_owned() });
    }
}

struct Playing {
    line: Line,
    device: ActiveDevice,
    /// The tap's count at the last look.
    frames: u64,
    /// How long that has stood still. It is counted in looks, so a pause in a debugger is not a stall.
    still: Duration,
}

impl Playing {
    fn buffer(&self) -> Duration {
        units::duration(self.device.buffer as u64, self.device.sample_rate)
    }

    fn has_stalled(&mut self) -> bool {
        let frames = self.line.tap.frames.load(Relaxed);
        self.still = if frames == self.frames { self.still + WATCH } else { Duration::ZERO };
        self.frames = frames;
        self.still > STALL + 2 * self.buffer()
    }

    /// Waits until a fade-out that starts now has reached the speaker: closing discards what is queued.
    fn drain(&self) {
        let tap = &self.line.tap;
        let queued = Duration::from_micros(tap.latency.load(Relaxed)).max(2 * self.buffer());
        // The mixer's own fade comes a block and the limiter's look-ahead late.
        let tail = 2 * FADE + units::duration(belfry_render::MAX_BLOCK as u64, tap.mix_rate());
        let done =
            tap.frames.load(Relaxed) + units::frames(self.buffer() + tail + queued, self.device.sample_rate);
        let deadline = Instant::now() + DRAIN;
        while tap.frames.load(Relaxed) < done && !tap.failed.load(Relaxed) && Instant::now() < deadline {
            thread::sleep(FADE / 2);
        }
    }
}
