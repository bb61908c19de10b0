//! Loading clips.

use std::time::Duration;

use crate::loading::{Audio, Loader, Method, Recipe, pcm_stream, raw_format};
use crate::{AudioFile, Clip, Engine, Error, Generator, PcmSender, units};

impl Engine {
    /// Decodes a whole file into memory, on this thread. Best for short sounds.
    pub fn load(&self, file: impl Into<AudioFile>) -> Result<Clip, Error> {
        self.core.loader.now(file.into(), Loader::decode)
    }

    /// Checks a file, on this thread, and leaves it to be decoded as it plays. Best for long sounds.
    pub fn stream(&self, file: impl Into<AudioFile>) -> Result<Clip, Error> {
        self.core.loader.now(file.into(), Loader::probe)
    }

    /// Reads a file into memory as it is, on this thread, and leaves it to be decoded as it plays. Best for
    /// sounds of middling length, which then take little memory and never wait for the disk.
    pub fn load_compressed(&self, file: impl Into<AudioFile>) -> Result<Clip, Error> {
        self.core.loader.now(file.into(), Loader::hold)
    }

    /// As [`load`](Self::load), but returns at once. The clip can be played straight away, and starts when
    /// it is ready. [`Event::Loaded`](crate::Event::Loaded) or [`Event::Failed`](crate::Event::Failed)
    /// follows. An offline engine has no other thread, and loads before it returns.
    pub fn load_in_background(&self, file: impl Into<AudioFile>) -> Clip {
        self.in_background(file.into(), Loader::decode)
    }

    /// As [`stream`](Self::stream), in the manner of [`load_in_background`](Self::load_in_background).
    pub fn stream_in_background(&self, file: impl Into<AudioFile>) -> Clip {
        self.in_background(file.into(), Loader::probe)
    }

    /// As [`load_compressed`](Self::load_compressed), in the manner of
    /// [`load_in_background`](Self::load_in_background).
    pub fn load_compressed_in_background(&self, file: impl Into<AudioFile>) -> Clip {
        self.in_background(file.into(), Loader::hold)
    }

    /// A clip whose frames are made on the audio thread as it plays. `start` makes a generator, on the control
    /// thread, each time that the clip gets a voice; it is told the frame to start from. It must not wait for
    /// a game thread, which in a flood of calls waits for the control thread.
    ///
    /// ```
    /// # let (audio, _) = belfry::Engine::offline(Default::default())?;
    /// let hum = audio.generate("hum", 48_000, 1, |mut frame: u64| {
    ///     move |samples: &mut [f32]| {
    ///         for sample in samples.iter_mut() {
    ///             *sample = ((frame % 480) as f32 * std::f32::consts::TAU / 480.0).sin() / 4.0;
    ///             frame += 1;
    ///         }
    ///         samples.len()
    ///     }
    /// })?;
    /// audio.play(hum);
    /// # Ok::<(), belfry::Error>(())
    /// ```
    pub fn generate<G: Generator>(
        &self,
        name: &str,
        sample_rate: u32,
        channels: usize,
        start: impl Fn(u64) -> G + Send + Sync + 'static,
    ) -> Result<Clip, Error> {
        let recipe = Recipe { start: Box::new(move |frame| Box::new(start(frame))), speed: None };
        Ok(Clip::loaded(name, Audio::generated(recipe, &raw_format(sample_rate, channels)?)))
    }

    /// A clip that plays what the game pushes, such as voice chat or a video's sound. It keeps about `latency`
    /// in hand, up to 10 s, and follows a sender whose clock is up to 1% out. Play it once.
    pub fn pcm_stream(
        &self,
        sample_rate: u32,
        channels: usize,
        latency: Duration,
    ) -> Result<(PcmSender, Clip), Error> {
        let format = raw_format(sample_rate, channels)?;
        let (sender, recipe) = pcm_stream(
            sample_rate,
            channels,
            units::frames(latency.min(Duration::from_secs(10)), sample_rate) as usize,
        );
        Ok((sender, Clip::loaded("pushed samples", Audio::generated(recipe, &format))))
    }

    fn in_background(&self, file: AudioFile, method: Method) -> Clip {
        let clip = Clip::loading(file, method, true);
        self.core.loader.hurry(&clip);
        clip
    }

    /// Copies interleaved samples, with channels in WAV order, into a clip.
    pub fn load_samples(&self, sample_rate: u32, channels: usize, samples: &[f32]) -> Result<Clip, Error> {
        self.core.loader.raw(sample_rate, channels, samples)
    }
}
