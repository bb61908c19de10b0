//! Adaptive music.

use std::time::Duration;

use belfry_assets::bank::Sync;
use ustr::Ustr;

use crate::control::{Call, Desk, MusicCall};
use crate::library::Piece;
use crate::{Engine, MusicReport, Value};

/// The signal that stems and takes follow.
pub(crate) const INTENSITY: &str = "music.intensity";

/// A way to steer the music, from [`Engine::music`].
///
/// A change crosses over at equal power once the new piece is ready. It takes as long as [`over`](Self::over)
/// says, or the bank, or else 2.5 s. A set or a state that there is not gives
/// [`Event::Failed`](crate::Event::Failed), and changes nothing.
#[derive(Clone, Copy)]
pub struct Music<'a> {
    engine: &'a Engine,
    fade: Option<Duration>,
    sync: Option<Sync>,
    from: Option<Duration>,
}

/// The music that was last asked for.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct NowPlaying {
    /// Its set.
    pub set: &'static str,
    /// Its state.
    pub state: &'static str,
    /// From 0 to 1.
    pub intensity: f32,
}

impl Engine {
    /// Steers the music.
    pub fn music(&self) -> Music<'_> {
        Music { engine: self, fade: None, sync: None, from: None }
    }
}

/// The piece and the intensity, with the calls made so far taken into account.
fn foreseen(desk: &Desk) -> (Option<Piece>, f32) {
    let (piece, intensity, calls) = desk.music;
    match &desk.report.music {
        _ if !desk.has_published(calls) => (piece, intensity),
        Some(music) => (Some(Piece { set: music.set.into(), state: music.state.into() }), music.intensity),
        None => (None, intensity),
    }
}

impl Music<'_> {
    /// Makes the changes that follow take `time`.
    #[must_use]
    pub fn over(self, time: Duration) -> Self {
        Self { fade: Some(time), ..self }
    }

    /// Makes the changes that follow wait for the next beat, bar or end of the loop.
    #[must_use]
    pub fn sync(self, sync: Sync) -> Self {
        Self { sync: Some(sync), ..self }
    }

    /// Makes the change that follows start so far into its piece, even if that is already playing.
    #[must_use]
    pub fn starting_from(self, position: Duration) -> Self {
        Self { from: Some(position), ..self }
    }

    /// Plays a state of a set.
    pub fn play(self, set: &str, state: &str) -> Self {
        self.change(Some(set.into()), Some(state.into()))
    }

    /// Changes to a set: in the same state if it has that, or else in `explore`, or else in its first.
    pub fn use_set(self, set: &str) -> Self {
        self.change(Some(set.into()), None)
    }

    /// Changes to another state of the same set.
    pub fn set_state(self, state: &str) -> Self {
        self.change(None, Some(state.into()))
    }

    /// Sets the intensity, from 0 to 1, which brings in stems or the high take. It is cheap to call each frame.
    pub fn set_intensity(self, intensity: f32) -> Self {
        if !intensity.is_finite() {
            self.engine.call(Err("intensity"));
            return self;
        }
        let (intensity, over) =
            (intensity.clamp(0.0, 1.0), self.engine.frames(self.fade.unwrap_or_default()));
        let call = Call::Signal(None, INTENSITY.into(), Some(Value::Number(intensity)), over);
        self.call(call, |_, (piece, _)| (piece, intensity))
    }

    /// Plays one of the set's stingers, or any sound, over the music. It waits for the next beat, unless
    /// [`sync`](Self::sync) or the bank says otherwise.
    pub fn stinger(self, name: &str) -> Self {
        self.call(Call::Music(MusicCall::Stinger(name.into(), self.sync)), |_, now| now)
    }

    /// Fades out.
    pub fn stop(self) {
        self.call(Call::Music(MusicCall::Stop(self.fade)), |_, (_, intensity)| (None, intensity));
    }

    /// What was last asked for, unless it has been stopped or has ended.
    pub fn current(self) -> Option<NowPlaying> {
        let (piece, intensity) = foreseen(&self.engine.core.hub.desk());
        piece.map(|piece| NowPlaying { set: piece.set.as_str(), state: piece.state.as_str(), intensity })
    }

    /// Where in the current piece the speakers are: the output's latency is taken off, and it moves smoothly
    /// between callbacks.
    pub fn position(self) -> Option<Duration> {
        let instance = self.engine.core.hub.desk().report.music.as_ref()?.instance;
        self.engine.instance(instance).heard_position()
    }

    /// The sets that the banks have, each with its states.
    pub fn sets(self) -> Vec<(&'static str, Vec<&'static str>)> {
        let names =
            |states: &[belfry_assets::bank::Name]| states.iter().map(|state| state.text.as_str()).collect();
        self.engine.library().sets().map(|set| (set.name.text.as_str(), names(&set.states))).collect()
    }

    /// What the report says of the music, once a tick has come after `frame`.
    pub(crate) fn report_after(self, frame: u64) -> Option<Option<MusicReport>> {
        let report = &self.engine.core.hub.desk().report;
        (report.frame.0 > frame).then(|| report.music.clone())
    }

    fn change(self, set: Option<Ustr>, state: Option<Ustr>) -> Self {
        let Self { fade, sync, from, .. } = self;
        self.call(
            Call::Music(MusicCall::Change { set, state, fade, sync, from }),
            |desk, (piece, intensity)| (desk.library.piece(piece, set, state).ok().or(piece), intensity),
        )
    }

    fn call(
        self,
        call: Call,
        foresee: impl FnOnce(&Desk, (Option<Piece>, f32)) -> (Option<Piece>, f32),
    ) -> Self {
        let (mut desk, stamp) = (self.engine.core.hub.desk_with_room(), self.engine.stamp());
        if stamp.is_none() {
            let (piece, intensity) = foresee(&desk, foreseen(&desk));
            desk.music = (piece, intensity, desk.next_call());
        }
        desk.push((stamp, call));
        self
    }
}
