//! Steering and asking about one instance.

use std::time::Duration;

use crate::control::{Call, InstanceCall, Place, Status};
use crate::units::{BadValue, Checked};
use crate::{BusId, Engine, Gain, Hz, InstanceId, Pan, Pitch, Signal, Value};

/// What an instance is doing.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum State {
    /// It is playing, or will as soon as its time comes and its clip is ready.
    Playing,
    /// It or its bus is paused, or is fading to a pause.
    Paused,
    /// It is fading out, or is set to.
    Stopping,
    /// It is over, or was refused.
    Ended,
}

/// A way to steer an instance, from [`Engine::instance`]. If the instance has ended, calls do nothing.
///
/// A change takes 4 ms, so that it cannot click, or as long as [`over`](Self::over) says:
///
/// ```
/// # use {belfry::*, std::time::Duration};
/// # let (audio, _) = Engine::offline(Settings::default())?;
/// # let motor = audio.play(audio.load_samples(48_000, 1, &[0.0])?);
/// audio.instance(motor).over(Duration::from_secs(2)).set_pitch(Pitch(1.5)).set_gain(Db(-6.0));
/// # Ok::<(), Error>(())
/// ```
#[derive(Clone, Copy)]
pub struct Instance<'a> {
    engine: &'a Engine,
    id: InstanceId,
    over: u64,
}

impl Engine {
    /// Steers or asks about an instance.
    pub fn instance(&self, id: InstanceId) -> Instance<'_> {
        Instance { engine: self, id, over: 0 }
    }
}

impl Instance<'_> {
    /// Makes the changes that follow take `time`.
    #[must_use]
    pub fn over(self, time: Duration) -> Self {
        Self { over: self.engine.frames(time), ..self }
    }

    /// Sets the gain. It moves in a straight line of amplitude.
    pub fn set_gain(self, gain: impl Into<Gain>) -> Self {
        self.steer(gain.into().checked().map(InstanceCall::Gain))
    }

    /// Sets the speed and pitch. It moves in a straight line of speed.
    pub fn set_pitch(self, pitch: impl Into<Pitch>) -> Self {
        self.steer(pitch.into().checked().map(InstanceCall::Pitch))
    }

    /// Sets the pan, which counts unless the instance has a position.
    pub fn set_pan(self, pan: Pan) -> Self {
        self.steer(pan.checked().map(InstanceCall::Pan))
    }

    /// Sets the cutoff of the low-pass, or removes it with [`Hz::OPEN`]. It moves evenly through the octaves.
    pub fn set_low_pass(self, cutoff: Hz) -> Self {
        self.steer(cutoff.checked().map(InstanceCall::Cutoff))
    }

    /// Moves to another bus.
    pub fn set_bus(self, bus: BusId) -> Self {
        self.steer(Ok(InstanceCall::Bus(bus)))
    }

    /// Sets the gain at which another bus gets it, as well as its own. It can have four such sends.
    pub fn set_send(self, bus: BusId, gain: impl Into<Gain>) -> Self {
        self.steer(gain.into().checked().map(|gain| InstanceCall::Send(bus, gain)))
    }

    /// Sets a signal of its own, which hides the emitter's and the world's. A number can take time to get there.
    pub fn set(self, signal: impl Into<Signal>, value: impl Into<Value>) -> Self {
        self.steer(value.into().checked().map(|value| InstanceCall::Signal(signal.into().0, Some(value))))
    }

    /// Undoes [`set`](Self::set).
    pub fn unset(self, signal: impl Into<Signal>) -> Self {
        self.steer(Ok(InstanceCall::Signal(signal.into().0, None)))
    }

    /// Fades out and ends: with no time given, over its sound's release. Of several stops, the one that ends first counts.
    pub fn stop(self) {
        self.transport(InstanceCall::Stop, |status| status.state = State::Stopping);
    }

    /// Short for `over(time).stop()`.
    pub fn stop_over(self, time: Duration) {
        self.over(time).stop();
    }

    /// Fades out, and then keeps its place.
    pub fn pause(self) -> Self {
        self.set_paused(true, State::Playing, State::Paused)
    }

    /// Fades back in from where it paused. It stays silent while its bus is paused.
    pub fn resume(self) -> Self {
        self.set_paused(false, State::Paused, State::Playing)
    }

    /// Jumps to `position` in the clip, with a short crossfade. A stream plays on until it is ready there.
    pub fn seek(self, position: Duration) -> Self {
        self.transport(InstanceCall::Seek(position), |status| status.place = Place::Still(position))
    }

    /// What it is doing, with the calls made so far taken into account.
    pub fn state(self) -> State {
        self.status().map_or(State::Ended, |status| status.state)
    }

    /// Whether it is neither paused nor over. One that is fading out is still playing.
    pub fn is_playing(self) -> bool {
        matches!(self.state(), State::Playing | State::Stopping)
    }

    /// Whether it is keeping its place without being mixed, being silent or outranked.
    pub fn is_virtual(self) -> bool {
        self.status().is_some_and(|status| status.is_virtual)
    }

    /// Where in its clip it is at [`Engine::now`], unless it has ended.
    pub fn position(self) -> Option<Duration> {
        Some(self.status()?.place.at(self.engine.now().0, false))
    }

    /// Where in its clip it is at [`Engine::heard`]: what a rhythm game judges by.
    pub fn heard_position(self) -> Option<Duration> {
        let (heard, now) = (self.engine.heard().0, self.engine.now().0);
        let place = self.status()?.place;
        Some(place.at(heard, place.is_running_at(now)))
    }

    /// The seconds of its clip that have been heard, laps and all, while it runs. Negative before its start.
    pub(crate) fn heard_progress(self) -> Option<f64> {
        let Place::Moving { playhead, sample_rate, .. } = self.status()?.place else { return None };
        let heard = self.engine.heard().0;
        let ahead = i128::from(playhead.frame.saturating_sub(heard)) * i128::from(playhead.step());
        Some(
            (playhead.at(heard).position - ahead) as f64 / belfry_render::ONE as f64 / f64::from(sample_rate),
        )
    }

    fn status(self) -> Option<Status> {
        self.engine.core.hub.desk().instances.get(self.id.0).map(|entry| entry.status)
    }

    fn steer(self, call: Result<InstanceCall, BadValue>) -> Self {
        self.engine.call(call.map(|call| Call::Instance(self.id, call, self.over)));
        self
    }

    fn set_paused(self, paused: bool, from: State, to: State) -> Self {
        self.transport(InstanceCall::Pause(paused), |status| {
            if status.state == from {
                status.state = to;
            }
        })
    }

    /// Makes a call whose result queries should show at once.
    fn transport(self, call: InstanceCall, foresee: impl FnOnce(&mut Status)) -> Self {
        let (mut desk, stamp) = (self.engine.core.hub.desk_with_room(), self.engine.stamp());
        let calls = desk.next_call();
        let Some(entry) = desk.instances.get_mut(self.id.0) else { return self };
        if stamp.is_none() {
            foresee(&mut entry.status);
            entry.calls = calls;
        }
        desk.push((stamp, Call::Instance(self.id, call, self.over)));
        self
    }
}
