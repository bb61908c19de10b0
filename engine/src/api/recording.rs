//! Saving a run as a scenario, and what repeating one needs of the engine.

use std::any::Any;
use std::path::Path;
use std::sync::Arc;

use belfry_effects::{Convolution, kind_of};
use belfry_render::Effect;

use crate::control::{Call, EffectRecipe, Hub};
use crate::library::{Library, Mount, Origin};
use crate::recording::Recorder;
use crate::{BankId, Engine, Error};

impl Engine {
    /// Writes the run so far as a [scenario](crate::scenario), which replays offline to the same decisions.
    /// It needs [`Settings::record`](crate::Settings::record), and recording goes on afterwards.
    ///
    /// Clips that are not files on disk are copied into a folder beside it. The result lists all that could
    /// not be kept, such as sounds defined in code, and is empty if nothing is missing.
    pub fn save_recording(&self, path: impl AsRef<Path>) -> Result<Vec<String>, Error> {
        let off = || Error::Invalid("there is no recording to save: `Settings::record` is not set".into());
        Recorder::save(self.core.hub.recorder.as_ref().ok_or_else(off)?, path.as_ref())
    }

    pub(crate) fn hub(&self) -> &Hub {
        &self.core.hub
    }

    /// How a replay can make `effect` again, if the run is recorded and it can.
    pub(super) fn recipe(&self, effect: &dyn Effect) -> Option<EffectRecipe> {
        self.core.hub.recorder.as_ref()?;
        let Some(convolution) = (effect as &dyn Any).downcast_ref::<Convolution>() else {
            return Some(EffectRecipe { kind: kind_of(effect)?, impulse: None });
        };
        let (sample_rate, channels, samples) = convolution.normalised_impulse()?;
        let impulse = self.load_samples(sample_rate, channels, samples).ok()?;
        Some(EffectRecipe { kind: "convolution", impulse: Some(impulse) })
    }

    /// Reads a bank for [`set_mounts`](Self::set_mounts).
    pub(crate) fn read_mount(&self, path: &Path) -> Result<Arc<Mount>, Error> {
        let (origin, id) = (Origin::of(path)?, BankId(self.core.hub.desk().next_serial()));
        Ok(Arc::new(Mount::new(id, origin.read(path)?, origin, None, &self.core.loader)))
    }

    /// Changes the banks and nothing else: a recording has its own cues for their mix, emitters and zones.
    pub(crate) fn set_mounts(&self, mounts: Vec<Arc<Mount>>) {
        let stack = mounts.iter().map(|mount| mount.bank.clone()).collect();
        let library = Arc::new(Library { revision: self.library().revision + 1, stack, mounts });
        self.core.hub.desk().library = library.clone();
        self.call(Ok(Call::Library(library)));
    }
}
