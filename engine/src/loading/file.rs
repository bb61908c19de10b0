//! Where encoded audio comes from. Opened by loaders and stream workers.

use std::fs::File;
use std::io::{self, Cursor, Read, Seek, SeekFrom};
use std::panic::{self, AssertUnwindSafe};
use std::path::{self, Path, PathBuf};
use std::sync::{Arc, Mutex};

use belfry_decode::Decoder;

use crate::Error;
use crate::control::lock;

/// The largest file that is read into memory as it is.
const MOST_HELD_BYTES: u64 = 512 << 20;

/// What audio can be read from.
pub trait Input: Read + Seek + Send {}
impl<T: Read + Seek + Send> Input for T {}

/// An audio file on disk, in memory or behind a reader. Paths convert to it.
#[derive(Clone)]
pub struct AudioFile {
    name: Arc<str>,
    path: Option<Arc<Path>>,
    is_in_memory: bool,
    open: Arc<dyn Fn() -> io::Result<Box<dyn Input>> + Send + Sync>,
}

impl AudioFile {
    /// A file that is opened afresh for each load, and each time that it streams.
    /// `name` is for messages.
    pub fn opened_by<R: Read + Seek + Send + 'static>(
        name: &str,
        open: impl Fn() -> io::Result<R> + Send + Sync + 'static,
    ) -> Self {
        Self {
            name: name.into(),
            path: None,
            is_in_memory: false,
            open: Arc::new(move || Ok(Box::new(open()?))),
        }
    }

    /// A whole file in memory, such as from `include_bytes!`. Its streams share the bytes, with no lock.
    pub fn bytes(name: &str, bytes: impl AsRef<[u8]> + Send + Sync + 'static) -> Self {
        let bytes = Arc::new(bytes);
        Self {
            is_in_memory: true,
            ..Self::opened_by(name, move || Ok(Cursor::new(SharedBytes(bytes.clone()))))
        }
    }

    /// A file behind one reader, such as an entry in a game's archive. It starts at position 0.
    /// Instances that stream it at the same time take turns with the reader.
    pub fn reader(name: &str, reader: impl Read + Seek + Send + 'static) -> Self {
        let shared = Arc::new(Mutex::new(reader));
        Self::opened_by(name, move || Ok(Bookmark { shared: shared.clone(), position: 0 }))
    }

    pub(crate) fn name(&self) -> &Arc<str> {
        &self.name
    }

    /// Where it is, if it is a plain file on disk.
    pub(crate) fn path(&self) -> Option<&Path> {
        self.path.as_deref()
    }

    pub(crate) fn is_in_memory(&self) -> bool {
        self.is_in_memory
    }

    /// The same file, read into memory unless it is there already.
    pub(super) fn held(&self) -> Result<Self, Error> {
        Ok(if self.is_in_memory {
            self.clone()
        } else {
            Self::bytes(&self.name, self.read_all()?.into_boxed_slice())
        })
    }

    pub(crate) fn read_all(&self) -> Result<Vec<u8>, Error> {
        let read = || {
            let mut file = (self.open)()?;
            let length = file.seek(SeekFrom::End(0))?;
            if length > MOST_HELD_BYTES {
                let problem =
                    format!("the file is too large to hold in memory, over {} MiB", MOST_HELD_BYTES >> 20);
                return Err(io::Error::new(io::ErrorKind::FileTooLarge, problem));
            }
            file.rewind()?;
            let mut bytes = Vec::new();
            bytes.try_reserve_exact(length as usize)?;
            file.take(length).read_to_end(&mut bytes).map(|_| bytes)
        };
        self.guard(|| {
            read().map_err(|cause| Error::Open { name: self.name.to_string(), cause: Arc::new(cause) })
        })
    }

    /// Makes an error of a panic in the game's opener or reader, so that nobody waits for ever.
    pub(crate) fn guard<T>(&self, work: impl FnOnce() -> Result<T, Error>) -> Result<T, Error> {
        let panicked = |_| {
            Err(Error::Open {
                name: self.name.to_string(),
                cause: Arc::new(io::Error::other("its reader panicked")),
            })
        };
        panic::catch_unwind(AssertUnwindSafe(work)).unwrap_or_else(panicked)
    }

    pub(crate) fn decoder(&self) -> Result<Decoder, Error> {
        let failed = |cause| Error::Open { name: self.name.to_string(), cause: Arc::new(cause) };
        Ok(Decoder::open(&self.name, (self.open)().map_err(failed)?)?)
    }
}

impl<P: AsRef<Path>> From<P> for AudioFile {
    fn from(path: P) -> Self {
        let path = path.as_ref();
        // A stream must still open after the working directory has changed.
        let absolute = path::absolute(path).unwrap_or_else(|_| PathBuf::from(path));
        let on_disk = Some(absolute.as_path().into());
        Self { path: on_disk, ..Self::opened_by(&path.display().to_string(), move || File::open(&absolute)) }
    }
}

struct SharedBytes<B>(Arc<B>);

impl<B: AsRef<[u8]>> AsRef<[u8]> for SharedBytes<B> {
    fn as_ref(&self) -> &[u8] {
        (*self.0).as_ref()
    }
}

/// One place in a reader that several share.
struct Bookmark<R> {
    shared: Arc<Mutex<R>>,
    position: u64,
}

impl<R: Read + Seek> Read for Bookmark<R> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        let mut reader = lock(&self.shared);
        reader.seek(SeekFrom::Start(self.position))?;
        let count = reader.read(buffer)?;
        self.position += count as u64;
        Ok(count)
    }
}

impl<R: Seek> Seek for Bookmark<R> {
    fn seek(&mut self, to: SeekFrom) -> io::Result<u64> {
        let mut reader = lock(&self.shared);
        reader.seek(SeekFrom::Start(self.position))?;
        self.position = reader.seek(to)?;
        Ok(self.position)
    }
}
