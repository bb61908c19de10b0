//! A game's loop over one engine: steer every voice, then render a game frame.

use std::hint::black_box;
use std::ops::AddAssign;

use crate::peers::{Engine, Peer};
use crate::probe::cpu_ns;
use crate::scene::*;

/// In this many frames every size of callback, and SoLoud's 512-frame buses, come round together.
pub const LAP: usize = 4 * TICK;

/// Nanoseconds of the thread's CPU time.
#[derive(Clone, Copy, Default)]
pub struct Cost {
    pub control: f64,
    pub render: f64,
}

impl Cost {
    pub fn total(self) -> f64 {
        self.control + self.render
    }
}

impl AddAssign for Cost {
    fn add_assign(&mut self, other: Self) {
        *self = Self { control: self.control + other.control, render: self.render + other.render };
    }
}

pub struct Game {
    pub scene: Scene,
    engine: Box<dyn Engine>,
    /// Each voice's position, pitch and cutoff. Working them out is the game's cost, not the engine's.
    wanted: Vec<(Position, (f32, f32))>,
    tick: usize,
    rendered: usize,
    /// The latest callback.
    pub output: Vec<f32>,
}

impl Game {
    pub fn new(peer: &Peer, scene: Scene) -> Self {
        let (engine, output) = (peer.play(&scene), vec![0.0; scene.callback * scene.speakers]);
        let mut game = Self { scene, engine, wanted: Vec::new(), tick: 0, rendered: 0, output };
        // Let fade-ins and parameter smoothing end.
        (0..4).for_each(|_| _ = game.lap());
        game
    }

    /// Plays [`LAP`] frames.
    pub fn lap(&mut self) -> Cost {
        let mut spent = Cost::default();
        for _ in 0..LAP / TICK {
            self.tick += 1;
            spent += Cost { control: self.steer(), render: self.render() };
        }
        spent
    }

    fn steer(&mut self) -> f64 {
        let Self { scene, engine, wanted, tick, .. } = self;
        let moves = scene.workload.is_spatial();
        if !moves && !scene.sweeps {
            return 0.0;
        }
        wanted.clear();
        wanted.extend(scene.voices.iter().map(|voice| {
            (voice.position_at(*tick), if scene.sweeps { voice.sweep_at(*tick) } else { (0.0, 0.0) })
        }));
        cpu_ns(|| {
            for (slot, &(position, (pitch, cutoff))) in wanted.iter().enumerate() {
                if moves {
                    engine.set_position(slot, position);
                }
                if scene.sweeps {
                    engine.sweep(slot, pitch, cutoff);
                }
            }
            engine.commit();
        })
    }

    fn render(&mut self) -> f64 {
        cpu_ns(|| {
            while self.rendered < self.tick * TICK {
                self.engine.render(black_box(&mut self.output));
                self.rendered += self.scene.callback;
            }
        })
    }
}
