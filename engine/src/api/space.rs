//! Emitters and the listener. Distances are metres.
//!
//! The listener starts at the origin, facing -Z, with +X to the right and +Y up.

use std::time::Duration;

use glam::{Mat3, Quat, Vec3};

use crate::control::{Call, EmitterCall};

use crate::{EmitterId, Engine, Event, Signal, Value};

/// A way to steer an emitter, from [`Engine::emitter`]. If it has been removed, calls do nothing.
#[derive(Clone, Copy)]
pub struct Emitter<'a> {
    pub(super) engine: &'a Engine,
    pub(super) id: EmitterId,
    over: u64,
}

impl Engine {
    /// Adds something that sounds can play [on](crate::Play::on). It lasts until it is removed.
    pub fn add_emitter(&self, position: impl Into<[f32; 3]>) -> EmitterId {
        let position = self.place(position);
        let mut desk = self.core.hub.desk_with_room();
        let id = EmitterId(desk.emitters.add(()));
        let position =
            position.inspect_err(|setting| desk.tell(Event::BadValue { setting })).unwrap_or_default();
        desk.push((None, Call::AddEmitter(id, position)));
        id
    }

    /// Steers an emitter.
    #[inline]
    pub fn emitter(&self, id: EmitterId) -> Emitter<'_> {
        Emitter { engine: self, id, over: 0 }
    }

    /// Steers the listener, which is the emitter [`EmitterId::LISTENER`]. Any sound can read its signals as `listener.NAME`.
    pub fn listener(&self) -> Emitter<'_> {
        self.emitter(EmitterId::LISTENER)
    }
}

impl Emitter<'_> {
    /// Makes the moves that follow take `time`, at a steady speed.
    #[must_use]
    pub fn over(self, time: Duration) -> Self {
        Self { over: self.engine.frames(time), ..self }
    }

    /// Says where it is now. Its sounds glide there over the time since the previous update, up to 0.1 s.
    #[inline]
    pub fn place(self, position: impl Into<[f32; 3]>) -> Self {
        let Self { engine, id, over, .. } = self;
        match engine.place(position) {
            Ok(position) => engine
                .core
                .hub
                .desk_with_room()
                .push_with(|| (engine.stamp(), Call::MoveEmitter(id, position, over))),
            Err(setting) => engine.call(Err(setting)),
        }
        self
    }

    /// Says which way it faces, for cones and listening, and roughly which way is up. Neither need have length 1.
    pub fn face(self, forward: impl Into<[f32; 3]>, up: impl Into<[f32; 3]>) -> Self {
        let scale = self.engine.core.scale;
        let up = if scale.is_flat { Vec3::Y } else { up.into().into() };
        self.steer(rotation(scale.turn(forward.into()).into(), up).map(EmitterCall::Turn).ok_or("direction"))
    }

    /// Says how fast it moves, in units a second. With `None`, as at first, that is worked out from its places.
    pub fn set_velocity(self, velocity: Option<[f32; 3]>) -> Self {
        self.steer(
            velocity.map(|velocity| self.engine.place(velocity)).transpose().map(EmitterCall::Velocity),
        )
    }

    /// Makes it a further listener, as for a split screen, or undoes that. Each sound goes to the one that hears it best.
    pub fn set_listening(self, listens: bool) -> Self {
        self.steer(Ok(EmitterCall::Listen(listens)))
    }

    fn steer(self, call: Result<EmitterCall, &'static str>) -> Self {
        self.engine.call(call.map(|call| Call::Emitter(self.id, call, self.over)));
        self
    }

    /// Sets a signal for the sounds on it, which hides the world's. A number can take time to get there.
    pub fn set(self, signal: impl Into<Signal>, value: impl Into<Value>) -> Self {
        self.engine.set_signal(Some(self.id), signal.into(), value.into(), self.over);
        self
    }

    /// Undoes [`set`](Self::set).
    pub fn unset(self, signal: impl Into<Signal>) -> Self {
        self.engine.call(Ok(Call::Signal(Some(self.id), signal.into().0, None, 0)));
        self
    }

    /// Removes it. Its loops fade out, and its other sounds finish where it last was.
    pub fn remove(self) {
        self.engine.call(Ok(Call::RemoveEmitter(self.id)));
    }
}

fn rotation(forward: Vec3, up: Vec3) -> Option<Quat> {
    let (forward, up) = (forward.try_normalize()?, up.try_normalize()?);
    // Looking straight up or down, the right ear stays as near to +X as it can.
    let right = [forward.cross(up), Vec3::X.reject_from(forward), Vec3::Z]
        .into_iter()
        .find_map(Vec3::try_normalize)?;
    Some(Quat::from_mat3(&Mat3::from_cols(right, right.cross(forward), -forward)).normalize())
}
