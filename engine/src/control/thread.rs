//! The control thread: ticks on each commit, and on a timer so that sound carries on through a hitch.

use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};
use std::thread::{self, JoinHandle};
use std::time::{Duration, Instant};

use super::{Control, Hub};
use crate::{Error, units};

/// A game that has not committed for this long has its calls committed for it.
const PATIENCE: Duration = Duration::from_millis(100);

/// Dropping it ends the thread, which makes the renderer fade to silence.
pub(crate) struct ControlThread {
    quit: Arc<AtomicBool>,
    thread: Option<JoinHandle<()>>,
}

impl ControlThread {
    pub fn spawn(control: Control) -> Result<Self, Error> {
        let (quit, hub) = (Arc::new(AtomicBool::new(false)), control.hub.clone());
        hub.speakers.epoch.get_or_init(Instant::now);
        let (told_to_quit, attendance) = (quit.clone(), Attendance::at(hub.clone()));
        let thread = thread::Builder::new()
            .name("belfry-control".into())
            .spawn(move || run(control, &told_to_quit, attendance))
            .map_err(|cause| Error::Thread(Arc::new(cause)))?;
        hub.control_thread.get_or_init(|| thread.thread().clone());
        Ok(Self { quit, thread: Some(thread) })
    }
}

/// Says that the desk is attended for as long as it lives, so that no call waits for a thread that has died.
struct Attendance(Arc<Hub>);

impl Attendance {
    fn at(hub: Arc<Hub>) -> Self {
        hub.desk().is_attended = true;
        Self(hub)
    }
}

impl Drop for Attendance {
    fn drop(&mut self) {
        self.0.desk().is_attended = false;
        self.0.desk_cleared.notify_all();
    }
}

fn run(mut control: Control, quit: &AtomicBool, _attendance: Attendance) {
    let timing = control.director.scene.timing;
    let period = units::duration(timing.period, timing.sample_rate);
    let (mut commits, mut patient_until) = (0, Instant::now());
    while !quit.load(Ordering::Relaxed) {
        let latest = control.hub.desk().commits;
        if latest != commits {
            (commits, patient_until) = (latest, Instant::now() + PATIENCE);
        }
        control.tick(Instant::now() >= patient_until);
        thread::park_timeout(period);
    }
}

impl Drop for ControlThread {
    fn drop(&mut self) {
        self.quit.store(true, Ordering::Relaxed);
        if let Some(thread) = self.thread.take() {
            thread.thread().unpark();
            // A panic there has already been printed, and there is nobody else to tell.
            let _ = thread.join();
        }
    }
}
