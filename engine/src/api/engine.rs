//! The engine object: making one, playing, and hearing back.

use std::sync::atomic::Ordering;
use std::sync::{Arc, Mutex};
use std::time::Duration;

use belfry_render::Config;

use super::banks::Shelf;
use crate::control::{Call, Control, ControlThread, Hub, Overload};
use crate::director::{Scene, Timing};

use super::Placement;
use crate::loading::{Loader, Streams};
#[cfg(feature = "device")]
use crate::output::device::{ActiveDevice, Host, Output, System};
use crate::recording::Recorder;
use crate::settings::{Dimensions, Scale};
use crate::units::{self, BadValue, Checked, FOREVER};
use crate::{
    Error, Event, Frame, InstanceId, Layout, Offline, Planner, Play, Playable, Refusal, Renderer, Report,
    Settings,
};

/// How many instances can exist at once. A play beyond that is refused.
pub const MAX_INSTANCES: usize = 1 << 17;

/// A game's sound. Clones are cheap, and share one engine from any thread.
///
/// When the last clone is dropped, the sound fades out and the engine's threads end.
#[derive(Clone)]
pub struct Engine {
    pub(super) core: Arc<Core>,
    /// The frame that this handle's calls are for, unless they are for now.
    stamp: Option<u64>,
}

pub(super) struct Core {
    pub hub: Arc<Hub>,
    pub loader: Loader,
    pub config: Config,
    seed: u64,
    pub scale: Scale,
    /// Held for the whole of a change to the banks, so that two cannot cross.
    pub shelf: Mutex<Shelf>,
    _control: Option<ControlThread>,
    /// Dropped after the control thread, whose end starts the fade-out that this waits for.
    #[cfg(feature = "device")]
    output: Option<Output>,
}

/// An engine before it is decided what drives it.
struct Parts {
    core: Core,
    control: Control,
    renderer: Renderer,
}

/// What makes time pass.
#[derive(Clone, Copy, PartialEq)]
enum Drive {
    Callback,
    Offline,
    Planner,
}

impl Parts {
    fn new(settings: &Settings, drive: Drive) -> Result<Self, Error> {
        let (config, threaded, mixes) =
            (settings.config()?, drive == Drive::Callback, drive != Drive::Planner);
        let (link, renderer) = belfry_render::connect(
            config,
            (mixes && config.layout == Layout::Headphones)
                .then(|| settings.hrtf.filters(config.sample_rate))
                .as_ref(),
        );
        let seed = settings.seed.unwrap_or_else(|| if threaded { fastrand::u64(..1 << 53) } else { 0 });
        let timing = Timing::new(&config, threaded);
        let recorder = (settings.record.is_some())
            .then(|| Recorder::new(Settings { seed: Some(seed), ..settings.clone() }, timing.lead));
        let hub = Arc::new(Hub::new(link.clock().clone(), config.sample_rate, recorder));
        let mut loader = Loader::new(hub.clone(), threaded);
        loader.measure_only = !mixes;

        let mut scene = Scene::new(&config, settings.voices, seed, timing, hub.clone(), loader.clone());
        if let Dimensions::Two { pan_width } = settings.dimensions {
            scene.head = pan_width * settings.metres_per_unit;
        }
        scene.streams = mixes.then(|| Streams::new(hub.clone(), config, threaded.then_some(settings.buffer)));
        let mut control = Control::new(&config, scene, mixes.then_some(link), hub.clone());
        control.overload =
            (threaded && settings.shed_voices).then(|| Overload::new(settings.voices, config.sample_rate));
        hub.desk().report.voice_limit = settings.voices;
        Ok(Self {
            control,
            renderer: Renderer::new(renderer, hub.clone()),
            core: Core {
                hub,
                loader,
                config,
                seed,
                scale: Scale {
                    metres_per_unit: settings.metres_per_unit,
                    is_flat: settings.dimensions != Dimensions::Three,
                },
                shelf: Mutex::default(),
                _control: None,
                #[cfg(feature = "device")]
                output: None,
            },
        })
    }
}

#[cfg(feature = "device")]
impl Engine {
    /// An engine that plays on the default device, or on none until one appears. Time runs either way.
    pub fn open() -> Result<Self, Error> {
        Self::open_with(Settings::default())
    }

    /// As [`open`](Self::open), but it is an error if [`Settings::device`] names one that cannot play.
    pub fn open_with(settings: Settings) -> Result<Self, Error> {
        Self::open_on(Arc::new(System), &settings)
    }

    pub(crate) fn open_on(host: Arc<dyn Host>, settings: &Settings) -> Result<Self, Error> {
        // With a block longer than the buffer, one callback in several would do all the mixing, and be late.
        let settings = &Settings { block: settings.block.min(settings.buffer.max(16)), ..settings.clone() };
        let Parts { mut core, control, renderer } = Parts::new(settings, Drive::Callback)?;
        core._control = Some(ControlThread::spawn(control)?);
        core.output = Some(Output::open(host, settings, renderer, core.hub.clone())?);
        Ok(Self::over(Arc::new(core)))
    }

    /// The device that is playing now, if any.
    pub fn device(&self) -> Option<ActiveDevice> {
        self.core.output.as_ref()?.device()
    }
}

impl Engine {
    /// An engine for a host that has its own audio callback, and calls [`Renderer::render`] from it.
    pub fn split(settings: Settings) -> Result<(Self, Renderer), Error> {
        let Parts { mut core, control, renderer } = Parts::new(&settings, Drive::Callback)?;
        core._control = Some(ControlThread::spawn(control)?);
        Ok((Self::over(Arc::new(core)), renderer))
    }

    /// An engine with no threads and no device. Time passes only in [`Offline::render`], and the same
    /// calls always give the same samples.
    pub fn offline(settings: Settings) -> Result<(Self, Offline), Error> {
        let Parts { core, control, renderer } = Parts::new(&settings, Drive::Offline)?;
        let offline = Offline::new(control, renderer, core.hub.clone());
        Ok((Self::over(Arc::new(core)), offline))
    }

    /// An engine that makes every decision that an [offline](Self::offline) one would, but decodes and mixes nothing.
    pub fn planner(settings: Settings) -> Result<(Self, Planner), Error> {
        let Parts { core, control, .. } = Parts::new(&settings, Drive::Planner)?;
        let planner = Planner::new(control, core.hub.clone());
        Ok((Self::over(Arc::new(core)), planner))
    }

    pub(super) fn over(core: Arc<Core>) -> Self {
        Self { core, stamp: None }
    }

    /// The seed of its random choices.
    pub fn seed(&self) -> u64 {
        self.core.seed
    }

    /// The mix rate.
    pub fn sample_rate(&self) -> u32 {
        self.core.config.sample_rate
    }

    /// The speakers that are mixed for.
    pub fn layout(&self) -> Layout {
        self.core.config.layout
    }

    /// The first frame that has not been mixed, which is the earliest that a call can land on.
    pub fn now(&self) -> Frame {
        Frame(self.core.hub.now())
    }

    /// The frame that is leaving the speakers, which moves smoothly between callbacks. Offline, the first
    /// that has not been rendered.
    pub fn heard(&self) -> Frame {
        Frame(self.core.hub.speakers.heard(self.sample_rate()))
    }

    /// A handle whose calls are for `frame`, or for now if that is past.
    ///
    /// Plays and stops land on that exact frame. So does every other call offline; in real time it lands
    /// within a tick, about 10 ms.
    ///
    /// ```
    /// # let (audio, _) = belfry::Engine::offline(Default::default())?;
    /// # let tick = audio.load_samples(48_000, 1, &[0.0])?;
    /// for beat in 0..4 {
    ///     audio.at(belfry::Frame(audio.now().0 + beat * 24_000)).play(&tick);
    /// }
    /// # Ok::<(), belfry::Error>(())
    /// ```
    pub fn at(&self, frame: Frame) -> Self {
        Self { core: self.core.clone(), stamp: Some(frame.0.min(FOREVER)) }
    }

    /// Plays a [`Clip`](crate::Clip), a [`Sound`](crate::Sound), or a [`Play`] made from either. A refused play
    /// gives an id that has already ended, and [`Event::Skipped`].
    pub fn play(&self, play: impl Into<Play>) -> InstanceId {
        let (mut play, at) = (play.into(), self.stamp.unwrap_or(0).max(self.now().0));
        if let Placement::At(position) = &mut play.placement {
            *position = self.place(position.to_array()).unwrap_or_default();
        }
        let desk = &mut *self.core.hub.desk_with_room();
        // A timed play is judged when its time comes.
        let mut admitted = true;
        if let (Playable::Sound(sound), None, None) = (&play.subject, self.stamp, play.bad_value) {
            admitted = desk.cooldowns.admit(sound.0, &desk.library, play.admission, at);
            play.admission.granted = true;
        }
        match if admitted { desk.register(&play, desk.next_call()) } else { Err(Refusal::CoolingDown) } {
            Ok(id) => {
                desk.push((self.stamp, Call::Play(id, play)));
                id
            }
            Err(why) => {
                self.core.hub.record(|recorder| match (&play.subject, why) {
                    (Playable::Sound(sound), Refusal::CoolingDown) => recorder.refuse(sound.id(), at),
                    _ => recorder.gap(&format!("a play that was refused is left out: {why}")),
                });
                desk.tell(Event::Skipped { sound: play.subject.name().to_owned(), why, at: Frame(at) });
                InstanceId::NONE
            }
        }
    }

    /// Commits the calls made so far, so that they land together, and returns what has happened since the
    /// last update. Call it once a frame. A program that never does has its calls committed for it.
    pub fn update(&self) -> Vec<Event> {
        self.commit();
        self.core.hub.desk().take_events()
    }

    /// Commits as [`update`](Self::update) does, and leaves the events for whoever collects them.
    pub fn commit(&self) {
        let has_calls = self.core.hub.desk().commit();
        if has_calls {
            self.core.hub.wake();
        }
    }

    /// Levels, voice counts and health, as of the latest tick.
    pub fn report(&self) -> Report {
        let hub = &self.core.hub;
        let desk = hub.desk();
        let (library, report) =
            (desk.library.clone(), Report { instances: desk.instances.in_use(), ..desk.report.clone() });
        drop(desk);
        let clips = || library.mounts.iter().flat_map(|mount| mount.clips());
        Report {
            clips_loaded: clips().filter(|clip| clip.frames().is_some()).count(),
            clips_loading: clips().filter(|clip| clip.is_loading()).count(),
            load: f32::from_bits(hub.load.load(Ordering::Relaxed)),
            late_callbacks: hub.late_callbacks.load(Ordering::Relaxed),
            ..report
        }
    }

    /// A position or a velocity of the game's, in metres.
    #[inline]
    pub(super) fn place(&self, vector: impl Into<[f32; 3]>) -> Result<glam::Vec3, BadValue> {
        self.core.scale.apply(vector.into()).checked()
    }

    pub(super) fn stamp(&self) -> Option<u64> {
        self.stamp
    }

    #[inline]
    pub(super) fn frames(&self, time: Duration) -> u64 {
        units::frames(time, self.sample_rate())
    }

    /// Appends the call, or reports the value that made it meaningless.
    #[inline]
    pub(super) fn call(&self, call: Result<Call, BadValue>) {
        let mut desk = self.core.hub.desk_with_room();
        match call {
            Ok(call) => desk.push((self.stamp, call)),
            Err(setting) => desk.tell(Event::BadValue { setting }),
        }
    }
}
