//! An engine in the middle of a long note, and what it must do when devices come and go.

use std::time::Instant;

use belfry::{Engine, Event, InstanceId, Settings};
use belfry_tests::rig::{ms, wait_until};

use super::sine;

pub struct Game {
    pub audio: Engine,
    pub note: InstanceId,
    started: Instant,
}

impl Game {
    pub fn start() -> Self {
        Self::with(Settings::default())
    }

    pub fn with(settings: Settings) -> Self {
        let audio = Engine::open_with(settings).unwrap();
        let note = sine::play(&audio);
        audio.update();
        Self { audio, note, started: Instant::now() }
    }

    pub fn is_told_of_a_loss(&self) {
        let is_loss = |event: &Event| matches!(event, Event::DeviceLost { .. });
        wait_until("the loss is reported", || self.audio.update().iter().any(is_loss));
        assert_eq!(self.audio.device(), None);
    }

    /// Checks that the game hears of this device and no other, and that the note has kept time.
    pub fn is_told_of(&self, id: &str) {
        wait_until("the device is reported", || {
            let arrival =
                |event| if let Event::DeviceChanged(device) = event { Some(device.id) } else { None };
            let arrivals: Vec<_> = self.audio.update().into_iter().filter_map(arrival).collect();
            assert!(arrivals.iter().all(|arrival| arrival == id), "{arrivals:?}");
            !arrivals.is_empty()
        });
        assert_eq!(self.audio.device().unwrap().id, id);
        self.has_kept_time();
    }

    /// A late thread only delays a reading, while lost time is lost for good, so one good reading settles it.
    pub fn has_kept_time(&self) {
        wait_until("the note is where the clock says", || {
            let position = self.audio.instance(self.note).position().expect("the id is still good");
            position.abs_diff(self.started.elapsed()) < ms(150)
        });
    }
}
