//! Writes the files whose paths start with a prefix, and says how long each took: `write FOLDER [PREFIX]`.

use std::error::Error;
use std::path::Path;
use std::time::Instant;
use std::{env, fs};

use hound::{SampleFormat, WavSpec, WavWriter};

fn main() -> Result<(), Box<dyn Error>> {
    let (folder, prefix) =
        (env::args().nth(1).ok_or("usage: write FOLDER [PREFIX]")?, env::args().nth(2).unwrap_or_default());
    for file in belfry_stock::files().filter(|file| file.starts_with(&prefix)) {
        let started = Instant::now();
        let audio = belfry_stock::render(file).ok_or("it is listed")?;
        println!("{:7.1} ms  {file}", started.elapsed().as_secs_f64() * 1e3);
        let path = Path::new(&folder).join(file);
        path.parent().map(fs::create_dir_all).transpose()?;
        let spec = WavSpec {
            channels: audio.channels as u16,
            sample_rate: belfry_stock::RATE,
            bits_per_sample: 16,
            sample_format: SampleFormat::Int,
        };
        let mut writer = WavWriter::create(path, spec)?;
        audio.samples.iter().try_for_each(|&sample| writer.write_sample(sample))?;
        writer.finalize()?;
    }
    Ok(())
}
