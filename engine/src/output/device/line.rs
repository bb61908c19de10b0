//! One stream's whole life, on a thread of its own that nobody joins: opening it, asking about it and
//! closing it can each block for good. The [`Line`] is the keeper's end.

use std::sync::Arc;
use std::sync::atomic::Ordering::Relaxed;
use std::sync::mpsc::{self, Receiver, RecvTimeoutError, Sender};
use std::time::{Duration, Instant};

use super::feed::Tap;
use super::host::{Host, Request, Stream};
use super::{ActiveDevice, spawn};
use crate::{Error, units};

/// How long a stream must run before its pace is judged.
const TRIAL: Duration = Duration::from_millis(40);
/// How long a stream may take to get going, on top of its buffers. Wireless devices are slow to wake.
const WAKING: Duration = Duration::from_secs(2);
/// No real device takes this much more sound than the time that has passed, on top of its buffers.
const HEAD_START: Duration = Duration::from_millis(500);
const TRIAL_POLL: Duration = Duration::from_millis(5);
const NOTICE_POLL: Duration = Duration::from_millis(200);

/// What a line tells the keeper.
pub(super) enum News {
    /// The device is taking silence at a steady pace, and the tap can be opened.
    Ready(ActiveDevice),
    /// There is no default device.
    Absent,
    Refused(Error),
    /// The request has come to mean another device.
    Superseded,
}

/// Dropping it closes the stream.
pub(super) struct Line {
    pub tap: Arc<Tap>,
    /// Disconnected once the stream has closed.
    pub news: Receiver<News>,
    _hold: Sender<()>,
}

impl Line {
    pub fn dial(host: Arc<dyn Host>, request: Request, tap: Tap) -> Result<Self, Error> {
        let (tap, (tell, news), (hold, held)) = (Arc::new(tap), mpsc::channel(), mpsc::channel());
        let line = Self { tap: tap.clone(), news, _hold: hold };
        spawn("belfry-line", move || run(&*host, &request, &tap, &|news| _ = tell.send(news), &held))?;
        Ok(line)
    }

    /// Closes the stream, and waits at most `patience` for that to finish.
    pub fn close(self, patience: Duration) {
        let Self { news, _hold: hold, .. } = self;
        drop(hold);
        while news.recv_timeout(patience).is_ok() {}
    }
}

fn run(host: &dyn Host, request: &Request, tap: &Arc<Tap>, tell: &dyn Fn(News), held: &Receiver<()>) {
    let opened = Instant::now();
    let mut stream = match host.open(request, tap) {
        Ok(Some(stream)) => stream,
        Ok(None) => return tell(News::Absent),
        Err(error) => return tell(News::Refused(error)),
    };
    let device = stream.device();
    if let Err(cause) = try_out(&mut *stream, tap, opened, held) {
        return tell(News::Refused(Error::Device { name: device.name, cause: cause.to_owned() }));
    }
    tell(News::Ready(device));
    while !stream.is_superseded() {
        if !is_held_for(held, NOTICE_POLL) {
            return;
        }
    }
    tell(News::Superseded);
    // The stream stays open while the keeper fades it out.
    let _ = held.recv();
}

/// Waits until the device has filled its buffers and come back for more. One that never does, or that
/// has no clock, must not be given the engine's time to keep.
fn try_out(
    stream: &mut dyn Stream,
    tap: &Tap,
    opened: Instant,
    held: &Receiver<()>,
) -> Result<(), &'static str> {
    let (device, started) = (stream.device(), Instant::now());
    let buffer = units::duration(device.buffer as u64, device.sample_rate);
    while is_held_for(held, TRIAL_POLL) {
        let taken = units::duration(tap.frames.load(Relaxed), device.sample_rate);
        if tap.failed.load(Relaxed) {
            return Err("it failed as it started");
        } else if stream.is_superseded() {
            return Err("another device took its place as it started");
        } else if taken > opened.elapsed() + 4 * buffer + HEAD_START {
            return Err("it discards sound instead of playing it");
        } else if taken > 3 * buffer && started.elapsed() >= TRIAL {
            return Ok(());
        } else if started.elapsed() > WAKING + 4 * buffer {
            return Err("it takes no sound");
        }
    }
    Err("it is no longer wanted")
}

/// Waits for `time`, unless the keeper lets go first.
fn is_held_for(held: &Receiver<()>, time: Duration) -> bool {
    held.recv_timeout(time) == Err(RecvTimeoutError::Timeout)
}
