//! The keys that steer the demo while it plays. Main thread.

use std::io::{self, IsTerminal};
use std::time::Duration;

use anyhow::Result;
use belfry::Engine;
use crossterm::event::{self, Event, KeyCode, KeyEvent, KeyModifiers};
use crossterm::terminal::{disable_raw_mode, enable_raw_mode};

use crate::interrupt::Interrupted;
use crate::play::Player;

const SURFACES: [&str; 8] = ["grass", "stone", "wood", "metal", "gravel", "sand", "water", "snow"];

#[derive(Default)]
pub struct Keys {
    surface: Option<&'static str>,
}

impl Keys {
    pub fn are_there() -> bool {
        io::stdin().is_terminal()
    }

    /// Returns whether to play on.
    fn press(&mut self, key: KeyCode, audio: &Engine) -> bool {
        let (music, sets) = (audio.music(), audio.music().sets());
        match (key, music.current()) {
            (KeyCode::Char('q') | KeyCode::Esc, _) => return false,
            (KeyCode::Char('f'), _) => {
                _ = audio
                    .world()
                    .set("surface", *self.surface.insert(after(SURFACES, self.surface.unwrap_or("grass"))))
            }
            (KeyCode::Char('m'), Some(now)) => {
                _ = music.use_set(after(sets.iter().map(|(set, _)| *set), now.set))
            }
            (KeyCode::Char('s'), Some(now)) => {
                let states = sets.iter().filter(|(set, _)| *set == now.set).flat_map(|(_, states)| states);
                music.set_state(after(states.copied(), now.state));
            }
            (KeyCode::Up | KeyCode::Char('+'), Some(now)) => {
                _ = music.set_intensity((now.intensity + 0.25).min(1.0))
            }
            (KeyCode::Down | KeyCode::Char('-'), Some(now)) => {
                _ = music.set_intensity((now.intensity - 0.25).max(0.0))
            }
            _ => {}
        }
        true
    }
}

/// The word that follows `current`, round and round.
fn after(words: impl IntoIterator<Item = &'static str>, current: &'static str) -> &'static str {
    let words: Vec<_> = words.into_iter().collect();
    let next = words.iter().position(|&word| word == current).map_or(0, |index| index + 1);
    words.get(next).or(words.first()).unwrap_or(&current)
}

impl Player for Keys {
    fn legend(&self, audio: &Engine) -> Vec<String> {
        let music = audio
            .music()
            .current()
            .map(|now| format!("{} {}, intensity {:.2}", now.set, now.state, now.intensity));
        let surface = self.surface.map(|surface| format!("; last floor chosen: {surface}"));
        vec![
            music.unwrap_or_default() + &surface.unwrap_or_default(),
            "m: music set   s: state   up, down: intensity   f: floor   q: quit".into(),
        ]
    }

    fn wait(&mut self, audio: &Engine, time: Duration) -> Result<bool> {
        // The terminal is raw only in here, so all else prints as usual and no way out can leave it so.
        enable_raw_mode()?;
        let event = event::poll(time).and_then(|ready| ready.then(event::read).transpose());
        disable_raw_mode()?;
        match event?.as_ref().and_then(Event::as_key_press_event) {
            Some(KeyEvent { code: KeyCode::Char('c'), modifiers: KeyModifiers::CONTROL, .. }) => {
                Err(Interrupted.into())
            }
            Some(key) => Ok(self.press(key.code, audio)),
            None => Ok(true),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn keys_change_the_set_the_state_the_intensity_and_the_floor() {
        let (audio, _planner) = Engine::planner(Default::default()).unwrap();
        audio.mount("stock").unwrap();
        audio.music().play("western", "explore");
        let mut keys = Keys::default();
        assert!("ms+++-ff".chars().all(|key| keys.press(KeyCode::Char(key), &audio)));
        let now = audio.music().current().unwrap();
        assert!(now.set != "western" && now.state != "explore");
        assert_eq!((now.intensity, keys.surface), (0.5, Some("wood")));
        assert!(!keys.press(KeyCode::Char('q'), &audio));
    }
}
