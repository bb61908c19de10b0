//! Loads the OpenAL Soft libraries, and lists the settings of each as peers. It runs before any other thread.
//!
//! `PEERS_OPENAL` lists the libraries to load, separated as in `PATH`. When it lists several, give
//! full paths (a bare name matches whichever is already loaded), newest first (so that the newest
//! C++ runtime is the one loaded).

use std::error::Error;
use std::ffi::{CStr, OsStr, c_void};
use std::os::unix::ffi::OsStrExt;
use std::path::PathBuf;
use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};
use std::{env, fs, mem, process};

use super::OpenAl;
use super::api::*;
use crate::peers::Peer;
use crate::scene::{Effect, Scene, Workload};

/// For each library, one peer for each resampler, and one for each HRTF mode with the default resampler.
pub fn peers() -> Vec<Peer> {
    let libraries = env::var_os("PEERS_OPENAL").unwrap_or_else(|| "libopenal.so.1".into());
    let mut peers = Vec::new();
    for path in env::split_paths(&libraries) {
        match Api::load(path.as_os_str()).map(Library::describe) {
            Ok(library) => {
                peers.extend(library.panned());
                peers.extend(library.hrtf_modes().iter().map(|mode| library.binaural(mode)));
            }
            Err(error) => eprintln!("skipping OpenAL: {error}"),
        }
    }
    peers
}

struct Library {
    api: &'static Api,
    version: String,
    resamplers: Vec<String>,
    default_resampler: i32,
}

impl Library {
    fn describe(api: &'static Api) -> Self {
        let engine = OpenAl::open(api, &Scene::sine(Workload::Flat, 0.0, 1.0), 0, false);
        let al = engine.al();
        // SAFETY: a context is current, and these calls return static strings.
        unsafe {
            let text = |text| CStr::from_ptr(text).to_string_lossy().to_lowercase();
            let resampler = |index| text((al.alGetStringiSOFT)(AL_RESAMPLER_NAME_SOFT, index));
            Self {
                api,
                version: text((al.alGetString)(AL_VERSION)).rsplit(' ').next().unwrap().into(),
                resamplers: (0..(al.alGetInteger)(AL_NUM_RESAMPLERS_SOFT)).map(resampler).collect(),
                default_resampler: (al.alGetInteger)(AL_DEFAULT_RESAMPLER_SOFT),
            }
        }
    }

    fn panned(&self) -> impl Iterator<Item = Peer> {
        self.resamplers.iter().zip(0..).map(|(name, resampler)| {
            let (api, version, is_default) = (self.api, &self.version, resampler == self.default_resampler);
            let name = format!("openal {version} {name}{}", if is_default { " (default)" } else { "" });
            Peer {
                is_rust: false,
                supports: |scene| {
                    !scene.streamed
                        && (scene.effect.is_none()
                            || (scene.effect, scene.buses) == (Some(Effect::Reverb), 1))
                },
                reverb: is_default.then(|| format!("openal {version} efx")),
                ..Peer::new(name, move |scene| OpenAl::open(api, scene, resampler, false))
            }
        })
    }

    /// `full` is the default, and filters each source. The others filter an ambisonic mix.
    fn hrtf_modes(&self) -> &'static [&'static str] {
        match self.version.split('.').nth(1).and_then(|minor| minor.parse().ok()) {
            Some(25..) => &["full", "ambi4", "ambi3", "ambi2", "ambi1"],
            Some(20..) => &["full", "ambi2", "ambi1"],
            Some(_) => &["full", "basic"],
            None => &["full"],
        }
    }

    fn binaural(&self, mode: &str) -> Peer {
        let resampler = self.default_resampler;
        let name = format!("openal {} hrtf {mode}, {}", self.version, self.resamplers[resampler as usize]);
        let api = self
            .configured(&format!("hrtf-mode = {mode}\n"))
            .unwrap_or_else(|error| panic!("{name}: {error}"));
        let peer = Peer::new(name, move |scene| OpenAl::open(api, scene, resampler, true));
        Peer { is_rust: false, is_binaural: true, ..peer }
    }

    /// OpenAL reads its configuration once, so each configuration needs its own copy of the library.
    fn configured(&self, configuration: &str) -> Result<&'static Api, Box<dyn Error>> {
        // The loader knows a library by its path, so no two copies may share one.
        static COPIES: AtomicUsize = AtomicUsize::new(0);
        let folder = env::current_exe()?.with_file_name(format!(
            "openal-{}-{}",
            process::id(),
            COPIES.fetch_add(1, Relaxed)
        ));
        let (library, file) = (folder.join("libopenal.so"), folder.join("alsoft.conf"));
        fs::create_dir_all(&folder)?;
        fs::copy(self.path(), &library)?;
        fs::write(&file, configuration)?;
        // SAFETY: there is no other thread, since OpenAL's own ends with its context.
        unsafe { env::set_var("ALSOFT_CONF", &file) };
        // Opening a device is what reads the file.
        let copy = Api::load(library.as_os_str()).map(Self::describe);
        // SAFETY: as above.
        unsafe { env::remove_var("ALSOFT_CONF") };
        fs::remove_dir_all(folder)?;
        Ok(copy?.api)
    }

    /// Where the loader found it.
    fn path(&self) -> PathBuf {
        // SAFETY: all zeros is a valid `Dl_info`, and success fills in the file's name.
        unsafe {
            let mut found: libc::Dl_info = mem::zeroed();
            assert_ne!(libc::dladdr(self.api.alGetError as *const c_void, &mut found), 0);
            OsStr::from_bytes(CStr::from_ptr(found.dli_fname).to_bytes()).into()
        }
    }
}
