//! The built-in library, as a bank and the WAV files that it names. A game only needs `audio.mount("stock")`.
//!
//! A file is synthesised by the thread that opens it, which in an engine is a loader's.

use std::collections::BTreeSet;
use std::io::{self, Cursor};
use std::path::Path;

use belfry_assets::bank::{Folder, Listed, STOCK};
pub use belfry_stock::{bank, files};
use hound::{SampleFormat, WavSpec, WavWriter};

use crate::{Archive, Input};

/// Synthesises one of the [`files`], as a 16-bit WAV.
pub fn wav(file: &str) -> io::Result<Vec<u8>> {
    let audio = belfry_stock::render(file).ok_or(io::ErrorKind::NotFound)?;
    let (channels, sample_rate) = (audio.channels as u16, belfry_stock::RATE);
    let spec = WavSpec { channels, sample_rate, bits_per_sample: 16, sample_format: SampleFormat::Int };
    let mut bytes = Cursor::new(Vec::new());
    let mut write = || {
        let mut wav = WavWriter::new(&mut bytes, spec)?;
        let mut samples = wav.get_i16_writer(audio.samples.len() as u32);
        audio.samples.iter().for_each(|&sample| samples.write_sample(sample));
        samples.flush()?;
        wav.finalize()
    };
    write().map_err(io::Error::other)?;
    Ok(bytes.into_inner())
}

pub(crate) struct Stock;

impl Folder for Stock {
    fn list(&self, directory: &Path) -> io::Result<Vec<Listed>> {
        let first_step = |file| {
            let mut steps = Path::new(file).strip_prefix(directory).ok()?.iter();
            Some((steps.next()?.to_string_lossy().into_owned(), steps.next().is_some()))
        };
        let listed: BTreeSet<_> = files().filter_map(first_step).collect();
        Ok(listed.into_iter().map(|(name, is_directory)| Listed { name, is_directory }).collect())
    }
}

impl Archive for Stock {
    fn open(&self, path: &Path) -> io::Result<Box<dyn Input>> {
        let bytes = if path == Path::new(STOCK) {
            bank().into()
        } else {
            wav(&path.to_string_lossy().replace('\\', "/"))?
        };
        Ok(Box::new(Cursor::new(bytes)))
    }

    fn loads_ahead(&self) -> bool {
        false
    }
}
