//! One bank with its clips. Built by the thread that mounts or reloads it.

use std::collections::HashMap;
use std::fs;
use std::io;
use std::path::{self, Path};
use std::sync::{Arc, OnceLock};
use std::time::SystemTime;

use belfry_assets::bank::{BANK_SIZE, Bank, Body, Disk, Entry, File, Folder, STOCK, Sound, Streaming};
use belfry_assets::{Diagnostic, Diagnostics, Source};
use ustr::Ustr;

use crate::loading::{Input, Loader};
use crate::{AudioFile, BankId, Clip, Error};

/// A game's own store of files, such as a pack, to [mount](crate::Engine::mount_from) banks from.
pub trait Archive: Folder + Send + Sync + 'static {
    /// Opens a bank or one of its audio files. Loader and stream threads call it too.
    fn open(&self, path: &Path) -> io::Result<Box<dyn Input>>;

    /// Whether a bank's clips start loading when it is mounted. If not, each loads when it is first played.
    fn loads_ahead(&self) -> bool {
        true
    }
}

/// Reads the bank that [`Engine::mount`](crate::Engine::mount) would, without mounting it.
pub fn read_bank(path: &Path) -> Result<Bank, Diagnostics> {
    Origin::of(path).and_then(|origin| origin.read(path)).map_err(|error| match error {
        Error::Bank(problems) => problems,
        error => Diagnostic::error(&Source::new(path, ""), None, error.to_string()).into(),
    })
}

/// Sounds that are written in code, for [`Engine::define`](crate::Engine::define).
///
/// ```
/// use belfry::bank::{Body, Order, Sound};
/// # let (audio, _) = belfry::Engine::offline(Default::default())?;
/// # let [creak, groan] = [(); 2].map(|()| audio.load_samples(48_000, 1, &[0.0]).unwrap());
///
/// let mut sounds = belfry::Definitions::default();
/// let takes = vec![sounds.clip(&creak).into(), sounds.clip(&groan).into()];
/// let mut door = Sound::from(Body::Pick(takes, Order::Shuffle));
/// door.shape.jitter.cents = [-100.0, 100.0];
/// sounds.add("door.open", door);
///
/// audio.define(sounds)?;
/// audio.play(audio.sound("door.open")?);
/// # Ok::<(), belfry::Error>(())
/// ```
pub struct Definitions {
    /// The bank so far. It can say all that a file can, such as music, events and cooldowns.
    pub bank: Bank,
    clips: Vec<(Ustr, Clip)>,
}

impl Default for Definitions {
    fn default() -> Self {
        Self { bank: Bank::empty(Source::new("sounds defined in code", "")), clips: Vec::new() }
    }
}

impl Definitions {
    /// A sound that plays `clip`, to add or to build on.
    pub fn clip(&mut self, clip: &Clip) -> Sound {
        // No file has a NUL in its name, and no other living clip has this address.
        let path = format!("\0{:x}", clip.address());
        self.clips.push((path.as_str().into(), clip.clone()));
        Body::Clip(File { path: path.as_str().into(), stream: None }).into()
    }

    /// Gives a sound a name, in place of any that it had here.
    pub fn add(&mut self, id: &str, sound: Sound) -> &mut Self {
        self.bank.entries.retain(|entry| entry.id.text != id);
        let (aliases, tags) = (Vec::new(), Vec::new());
        self.bank.entries.push(Entry {
            id: id.into(),
            aliases,
            description: None,
            tags,
            sound: sound.into(),
        });
        self
    }

    /// Adds a set of music, or more states to one. Each state loops on the `music` bus unless it says otherwise.
    pub fn add_music<'a>(
        &mut self,
        set: &str,
        states: impl IntoIterator<Item = (&'a str, Sound)>,
    ) -> &mut Self {
        use belfry_assets::bank::{Loop, MusicSet};

        let index = self.bank.music.iter().position(|other| other.name.text == set).unwrap_or_else(|| {
            self.bank.music.push(MusicSet {
                name: set.into(),
                states: Vec::new(),
                stingers: Vec::new(),
                transitions: Vec::new(),
            });
            self.bank.music.len() - 1
        });
        for (state, mut sound) in states {
            sound.shape.looping.get_or_insert(Loop::AsTagged);
            self.bank.music[index].states.retain(|other| other.text != state);
            self.bank.music[index].states.push(state.into());
            self.add(&MusicSet::id(set, state), sound);
        }
        self
    }
}

/// Where a bank's files are.
#[derive(Clone)]
pub(crate) enum Origin {
    /// Paths are relative to this directory.
    Disk(Arc<Path>),
    Archive(Arc<dyn Archive>),
}

impl Origin {
    pub fn here() -> Self {
        Self::Disk(path::absolute(".").unwrap_or_default().into())
    }

    /// The disk, unless `path` is the name of the stock library.
    pub fn of(path: &Path) -> Result<Self, Error> {
        if path != Path::new(STOCK) {
            return Ok(Self::here());
        }
        #[cfg(feature = "stock")]
        return Ok(Self::Archive(Arc::new(crate::stock::Stock)));
        #[cfg(not(feature = "stock"))]
        Err(Error::Invalid("the stock library needs belfry's `stock` feature".into()))
    }

    fn loads_ahead(&self) -> bool {
        !matches!(self, Self::Archive(archive) if !archive.loads_ahead())
    }

    pub fn read(&self, path: &Path) -> Result<Bank, Error> {
        let parsed = match self {
            Self::Disk(_) => Bank::read(path),
            Self::Archive(archive) => {
                let failed = |cause| Error::Open { name: path.display().to_string(), cause: Arc::new(cause) };
                let file = archive.open(path).map_err(failed)?;
                Bank::parse(
                    Source::read_from(path, file, &BANK_SIZE)
                        .map_err(|problem| Error::Bank(problem.into()))?,
                    &**archive,
                )
            }
        };
        parsed.map_err(Error::Bank)
    }
}

/// What tells one save of a file from the next.
pub(crate) type Stamp = Option<(SystemTime, u64)>;

fn stamp(path: &Path) -> Stamp {
    fs::metadata(path).and_then(|file| Ok((file.modified()?, file.len()))).ok()
}

#[derive(Clone)]
struct Shelved {
    clip: Clip,
    /// The file as it was when it was first opened.
    opened: Arc<OnceLock<Stamp>>,
}

pub(crate) struct Mount {
    pub id: BankId,
    pub bank: Arc<Bank>,
    pub origin: Origin,
    /// Whether it has a file to be reloaded from.
    pub is_file: bool,
    clips: HashMap<(Ustr, Option<Streaming>), Shelved>,
    /// Its impulse responses on disk, as they were when it was read.
    impulses: HashMap<Ustr, Stamp>,
}

impl Mount {
    /// Starts loading its clips, but takes over those of the `old` mount that have not been saved since.
    /// One that has is loaded here, and if it is broken the old one stays.
    pub fn new(id: BankId, bank: Bank, origin: Origin, old: Option<&Self>, loader: &Loader) -> Self {
        let stamped = |file: &File| match &origin {
            Origin::Disk(base) => Some((file.path.text, stamp(&base.join(file.path.text.as_str())))),
            Origin::Archive(_) => None,
        };
        let impulses = bank.impulses().filter_map(stamped).collect();
        let mut mount =
            Self { id, bank: Arc::new(bank), origin, is_file: true, clips: HashMap::new(), impulses };
        mount.shelve(old, loader);
        mount
    }

    pub fn defined(id: BankId, Definitions { bank, clips }: Definitions, loader: &Loader) -> Self {
        let clips =
            clips.into_iter().map(|(path, clip)| ((path, None), Shelved { clip, opened: Arc::default() }));
        let mut mount = Self {
            id,
            bank: Arc::new(bank),
            origin: Origin::here(),
            is_file: false,
            clips: clips.collect(),
            impulses: HashMap::new(),
        };
        mount.shelve(None, loader);
        mount
    }

    fn shelve(&mut self, old: Option<&Self>, loader: &Loader) {
        let (bank, mut new_clips) = (self.bank.clone(), Vec::new());
        let mut shelve = |sound: &Sound| {
            let Body::Clip(file) = &sound.body else { return };
            let key = (file.path.text, file.stream);
            if self.clips.contains_key(&key) {
                return;
            }
            let before = old.and_then(|old| old.clips.get(&key));
            let is_current = |before: &&Shelved| match (&self.origin, before.opened.get()) {
                (Origin::Disk(base), Some(opened)) => *opened == stamp(&base.join(file.path.text.as_str())),
                _ => true,
            };
            let shelved = before.filter(is_current).cloned().unwrap_or_else(|| {
                let fresh = self.fresh(file);
                let Some(before) = before else {
                    new_clips.push(fresh.clip.clone());
                    return fresh;
                };
                loader.load(&fresh.clip);
                if fresh.clip.wait().is_ok() { fresh } else { Shelved { clip: before.clip.clone(), ..fresh } }
            });
            self.clips.insert(key, shelved);
        };
        bank.entries.iter().for_each(|entry| entry.sound.walk(&mut shelve));
        if self.origin.loads_ahead() {
            loader.when_idle(&new_clips);
        }
    }

    fn fresh(&self, file: &File) -> Shelved {
        let opened = Arc::default();
        let method = match file.stream {
            None => Loader::by_length,
            Some(Streaming::Off) => Loader::decode,
            Some(Streaming::FromFile) => Loader::probe,
            Some(Streaming::FromMemory) => Loader::hold,
        };
        Shelved { clip: Clip::loading(self.file(file, Arc::clone(&opened)), method, false), opened }
    }

    /// One of its files. `first_opened` is set when it is.
    pub fn file(&self, file: &File, first_opened: Arc<OnceLock<Stamp>>) -> AudioFile {
        let (path, origin) = (Path::new(file.path.text.as_str()), self.origin.clone());
        // What the game names in code is its own business.
        let bank = self.is_file.then(|| self.bank.source.clone());
        let open = move || -> io::Result<Box<dyn Input>> {
            match &origin {
                Origin::Archive(archive) => archive.open(path),
                Origin::Disk(base) => {
                    let path = base.join(path);
                    first_opened.get_or_init(|| stamp(&path));
                    let real = bank
                        .as_ref()
                        .map_or(Ok(path.clone()), |bank| Disk::confine(&base.join(bank.path()), &path))?;
                    Ok(Box::new(fs::File::open(real)?))
                }
            }
        };
        AudioFile::opened_by(&file.path.text, open)
    }

    /// Whether anything that can be heard has been saved since `old` was mounted.
    pub fn differs_from(&self, old: &Self) -> bool {
        let is_new =
            |(key, shelved): (_, &Shelved)| old.clips.get(key).is_none_or(|old| old.clip != shelved.clip);
        self.bank.source.text() != old.bank.source.text()
            || self.impulses != old.impulses
            || self.clips.len() != old.clips.len()
            || self.clips.iter().any(is_new)
    }

    pub fn clip(&self, file: &File) -> Option<&Clip> {
        self.clips.get(&(file.path.text, file.stream)).map(|shelved| &shelved.clip)
    }

    pub fn impulse_stamp(&self, file: &File) -> Stamp {
        *self.impulses.get(&file.path.text)?
    }

    /// Those that have loaded or are going to.
    pub fn clips(&self) -> impl Iterator<Item = &Clip> {
        self.clips
            .values()
            .map(|shelved| &shelved.clip)
            .filter(|clip| self.origin.loads_ahead() || clip.is_wanted())
    }

    /// The directories that hold the bank and its files, if they are on disk.
    #[cfg(feature = "watch")]
    pub fn directories(&self) -> std::collections::BTreeSet<path::PathBuf> {
        let (Origin::Disk(base), true) = (&self.origin, self.is_file) else { return Default::default() };
        let audio = self.clips.keys().map(|(path, _)| path).chain(self.impulses.keys());
        let files = audio.map(|path| Path::new(path.as_str())).chain([self.bank.source.path()]);
        files.filter_map(Path::parent).map(|directory| base.join(directory)).collect()
    }
}
