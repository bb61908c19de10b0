//! Turns files into clips, on the caller's thread or on loader threads.

use std::collections::VecDeque;
use std::num::NonZero;
use std::sync::{Arc, Mutex};
use std::thread;
use std::time::Duration;

use belfry_assets::bank::Streaming;
use belfry_decode::{Decoder, Format, MAX_SAMPLE, SAMPLE_RATES, SpareTables};
use belfry_render::MAX_CHANNELS;

use super::clip::{Job, WeakClip};
use super::crew::Crew;
use super::{Audio, AudioFile, Clip, Data};
use crate::control::{Hub, lock};
use crate::{Error, Event};

/// A bank's clip that is longer than this is streamed, unless the bank says otherwise.
const LONGEST_PRELOAD_SECONDS: u64 = 10;
/// It is streamed from memory if its file is no larger than this: about what the longest preload takes.
const LARGEST_HELD_BYTES: u64 = 2 << 20;

/// Loaders that have taken no clip for this long are thought to be stuck.
const PATIENCE: Duration = Duration::from_millis(500);

/// How to get a clip's audio from its file.
pub(crate) type Method = fn(&Loader, AudioFile) -> Result<Audio, Error>;

#[derive(Clone)]
pub(crate) struct Loader {
    hub: Arc<Hub>,
    /// `None` where there are no threads.
    queue: Option<Arc<Mutex<Queue>>>,
    /// Whether only lengths are wanted, because nothing will be mixed.
    pub measure_only: bool,
    _spare_tables: SpareTables,
}

#[derive(Default)]
struct Queue {
    /// A clip that nobody holds any more is not loaded.
    clips: VecDeque<WeakClip>,
    crew: Crew,
}

impl Loader {
    pub fn new(hub: Arc<Hub>, threaded: bool) -> Self {
        Self {
            hub,
            queue: threaded.then(Arc::default),
            measure_only: false,
            _spare_tables: SpareTables::keep(),
        }
    }

    /// A [`Method`] that decodes the whole file.
    pub fn decode(&self, file: AudioFile) -> Result<Audio, Error> {
        self.open(file, |_| Streaming::Off)
    }

    /// A [`Method`] that only makes sure that the file can be streamed.
    pub fn probe(&self, file: AudioFile) -> Result<Audio, Error> {
        self.open(file, |_| Streaming::FromFile)
    }

    /// A [`Method`] that probes the file, and keeps its bytes to stream from.
    pub fn hold(&self, file: AudioFile) -> Result<Audio, Error> {
        self.open(file, |_| Streaming::FromMemory)
    }

    /// A [`Method`] that decodes a short file, holds a long one that is small, and probes the rest.
    pub fn by_length(&self, file: AudioFile) -> Result<Audio, Error> {
        self.open(file, |decoder| {
            let frames = decoder.format().frames.or_else(|| decoder.seek(u64::MAX).ok());
            let longest = LONGEST_PRELOAD_SECONDS * u64::from(decoder.format().sample_rate);
            if frames.is_some_and(|frames| frames <= longest) && decoder.seek(0).is_ok() {
                Streaming::Off
            } else if decoder.file_bytes() <= LARGEST_HELD_BYTES {
                Streaming::FromMemory
            } else {
                Streaming::FromFile
            }
        })
    }

    fn open(&self, file: AudioFile, choose: fn(&mut Decoder) -> Streaming) -> Result<Audio, Error> {
        let audio = file.guard(|| {
            let mut decoder = file.decoder()?;
            let streaming = if self.measure_only { Streaming::FromFile } else { choose(&mut decoder) };
            if streaming == Streaming::Off {
                let mut decoded = decoder.read_all()?;
                super::round(&decoded.format, &mut decoded.samples);
                self.hub.warn(decoded.warnings);
                return Ok(Audio::resident(&decoded.samples, &decoded.format));
            }
            // Virtual voices and loops need the true length, which a header may omit or overstate.
            let frames = decoder.seek(u64::MAX)?;
            let source = if streaming == Streaming::FromMemory { file.held()? } else { file.clone() };
            let mut audio = Audio::new(Data::Streamed(source), decoder.format(), frames);
            decoder.seek(frames.saturating_sub(1))?;
            decoder.read(&mut audio.last_frame[..audio.channels])?;
            super::round(decoder.format(), &mut audio.last_frame);
            let warnings = decoder.take_warnings();
            *audio.warned.get_mut() = !warnings.is_empty();
            self.hub.warn(warnings);
            Ok(audio)
        });
        audio.map(|audio| self.with_origin(audio, || Some(file)))
    }

    fn with_origin(&self, mut audio: Audio, origin: impl FnOnce() -> Option<AudioFile>) -> Audio {
        audio.origin = self.hub.recorder.as_ref().and_then(|_| origin());
        audio
    }

    pub fn raw(&self, sample_rate: u32, channels: usize, samples: &[f32]) -> Result<Clip, Error> {
        const NAME: &str = "raw samples";
        let format = raw_format(sample_rate, channels)?;
        if !samples.len().is_multiple_of(channels) {
            let count = samples.len();
            return Err(Error::Invalid(format!(
                "{count} samples are not whole frames of {channels} channels"
            )));
        }
        if samples.iter().any(|sample| !sample.is_finite()) {
            self.hub.warn([format!("{NAME}: some are NaN or infinite, and play as silence")]);
        }
        let tame =
            |&sample: &f32| if sample.is_finite() { sample.clamp(-MAX_SAMPLE, MAX_SAMPLE) } else { 0.0 };
        let samples: Vec<_> = samples.iter().map(tame).collect();
        let as_file = || Some(AudioFile::bytes(NAME, wav(&samples, &format).ok()?));
        Ok(Clip::loaded(NAME, self.with_origin(Audio::resident(&samples, &format), as_file)))
    }

    pub fn now(&self, file: AudioFile, method: Method) -> Result<Clip, Error> {
        let name = file.name().clone();
        Ok(Clip::loaded(&name, method(self, file)?))
    }

    /// Loads `clip` on this thread, unless that has been done or is being done.
    pub fn load(&self, clip: &Clip) {
        let Some(Job { file, method, announce, .. }) = clip.take_job() else { return };
        clip.finish(method(self, file));
        match clip.wait() {
            Err(error) => self.hub.desk().tell(Event::Failed(error)),
            Ok(()) if announce => self.hub.desk().tell(Event::Loaded(clip.clone())),
            Ok(()) => {}
        }
        self.hub.wake();
    }

    /// Has `clip` loaded before all that are only waiting for idle time. With no threads, loads it.
    pub fn hurry(&self, clip: &Clip) {
        match &self.queue {
            _ if !clip.is_loading() || !clip.mark_urgent() => {}
            Some(queue) => self.enqueue(queue, |clips| clips.push_front(clip.downgrade())),
            None => self.load(clip),
        }
    }

    /// Has `clips` loaded in turn. With no threads, each waits until it is [hurried](Self::hurry).
    pub fn when_idle(&self, clips: &[Clip]) {
        self.queue.iter().for_each(|queue| {
            self.enqueue(queue, |waiting| waiting.extend(clips.iter().map(Clip::downgrade)))
        });
    }

    /// Threads are started as there is work, up to one a core, and end when there is none.
    fn enqueue(&self, queue: &Arc<Mutex<Queue>>, add: impl FnOnce(&mut VecDeque<WeakClip>)) {
        static CORES: std::sync::LazyLock<usize> =
            std::sync::LazyLock::new(|| thread::available_parallelism().map_or(1, NonZero::get));
        let mut waiting = lock(queue);
        if waiting.clips.len() == waiting.clips.capacity() {
            waiting.clips.retain(WeakClip::is_held);
            // So that the next sweep is as far off as this one was long.
            let held = waiting.clips.len();
            waiting.clips.reserve(held);
        }
        add(&mut waiting.clips);
        let more = CORES.saturating_sub(waiting.crew.threads);
        self.hire(more, queue, &mut waiting);
        if waiting.crew.threads == 0 {
            waiting.crew.threads = 1;
            drop(waiting);
            self.work(queue);
        }
    }

    /// Starts more threads if clips wait behind stalled ones. Control thread.
    pub fn relieve(&self) {
        let Some(queue) = &self.queue else { return };
        let mut waiting = lock(queue);
        if !waiting.clips.is_empty() {
            let more = waiting.crew.reinforcements(PATIENCE);
            self.hire(more, queue, &mut waiting);
        }
    }

    fn hire(&self, most: usize, queue: &Arc<Mutex<Queue>>, waiting: &mut Queue) {
        for _ in 0..most.min(waiting.clips.len()) {
            let (loader, jobs) = (self.clone(), queue.clone());
            let thread = thread::Builder::new().name("belfry-load".into()).spawn(move || loader.work(&jobs));
            waiting.crew.threads += usize::from(thread.is_ok());
        }
    }

    fn work(&self, queue: &Mutex<Queue>) {
        loop {
            let mut waiting = lock(queue);
            waiting.crew.note_progress();
            let Some(clip) = waiting.clips.pop_front() else {
                waiting.crew.threads -= 1;
                return;
            };
            drop(waiting);
            clip.upgrade().iter().for_each(|clip| self.load(clip));
        }
    }
}

fn wav(samples: &[f32], format: &Format) -> hound::Result<Vec<u8>> {
    let (channels, sample_rate) = (format.channels as u16, format.sample_rate);
    let spec = hound::WavSpec {
        channels,
        sample_rate,
        bits_per_sample: 32,
        sample_format: hound::SampleFormat::Float,
    };
    let mut bytes = std::io::Cursor::new(Vec::new());
    let mut writer = hound::WavWriter::new(&mut bytes, spec)?;
    samples.iter().try_for_each(|&sample| writer.write_sample(sample))?;
    writer.finalize()?;
    Ok(bytes.into_inner())
}

pub(crate) fn raw_format(sample_rate: u32, channels: usize) -> Result<Format, Error> {
    Error::unless_in("the sample rate", sample_rate, SAMPLE_RATES)?;
    Format::raw(sample_rate, channels).ok_or_else(|| {
        Error::Invalid(format!("the number of channels is {channels}, but must be from 1 to {MAX_CHANNELS}"))
    })
}
