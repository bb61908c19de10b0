//! How much memory clips, streams and an idle engine take.

use std::fs;
use std::path::{Path, PathBuf};

use allocation_counter::measure;
use belfry::decode::Decoder;
use belfry::{AudioFile, Clip, Engine, Layout, Settings};
use belfry_tests::measure::peak;
use belfry_tests::rig::{Rig, SECOND};
use belfry_tests::signal::{corpus, noise};

use crate::alone;

/// What a clip may take besides its audio: its name, its format and its handles.
const BOOKKEEPING: usize = 1_024;

/// What `make` makes, and the bytes that it leaves on the heap.
fn weigh<T>(make: impl FnOnce() -> T) -> (T, usize) {
    let mut made = None;
    let bytes = measure(|| made = Some(make())).bytes_current;
    (made.unwrap(), bytes.try_into().unwrap())
}

/// Two seconds of stereo noise.
fn wav(folder: &Path, sample_rate: u32, bits_per_sample: u16) -> PathBuf {
    let path = folder.join(format!("{sample_rate} Hz, {bits_per_sample} bits.wav"));
    let spec =
        hound::WavSpec { channels: 2, sample_rate, bits_per_sample, sample_format: hound::SampleFormat::Int };
    let mut writer = hound::WavWriter::create(&path, spec).unwrap();
    for sample in noise(1, 4 * sample_rate as usize) {
        writer.write_sample((sample * 2f32.powi(bits_per_sample.into())) as i32).unwrap();
    }
    writer.finalize().unwrap();
    path
}

fn real(names: &[&str]) -> Vec<PathBuf> {
    names.iter().filter_map(|name| corpus(&format!("formats/{name}"))).collect()
}

fn decoder(path: &Path) -> Decoder {
    Decoder::open("", fs::File::open(path).unwrap()).unwrap()
}

fn assert_takes(bytes_per_sample: usize, path: &Path) {
    let rig = Rig::mono();
    // The first load builds the tables that all decoders share.
    let _warm = rig.load(path).unwrap();
    let (clip, bytes) = weigh(|| rig.load(path).unwrap());
    let samples = clip.frames().unwrap() as usize * clip.channels().unwrap();
    assert!(
        bytes <= bytes_per_sample * samples + BOOKKEEPING,
        "{bytes} bytes for {samples} samples of {path:?}"
    );
}

#[test]
fn a_preloaded_clip_takes_two_bytes_a_sample_or_at_most_four() {
    let (_turn, folder) = (alone(), tempfile::tempdir().unwrap());
    for (bits, bytes) in [(8, 2), (16, 2), (24, 4), (32, 4)] {
        assert_takes(bytes, &wav(folder.path(), 44_100, bits));
    }
    real(&["flac/flac_s24_96k_mono.flac"]).iter().for_each(|path| assert_takes(4, path));
    let halved =
        ["flac/flac_s16.flac", "ogg/oggenc_q5.ogg", "ogg/oggenc_5.1_tones.ogg", "mp3/lame_vbr_v2.mp3"];
    real(&halved).iter().for_each(|path| assert_takes(2, path));
}

fn files_under(folder: &Path) -> Vec<PathBuf> {
    let paths = folder.read_dir().unwrap().map(|entry| entry.unwrap().path());
    paths.flat_map(|path| if path.is_dir() { files_under(&path) } else { vec![path] }).collect()
}

#[test]
fn so_does_a_lossy_one_that_goes_past_full_scale() {
    let Some(game) = corpus("game") else { return };
    let _turn = alone();
    let is_hot = |path: &PathBuf| {
        let decoder = Decoder::open("", fs::File::open(path).unwrap()).ok();
        let short = decoder.filter(|decoder| decoder.format().is_lossy() && decoder.file_bytes() < 100_000);
        short.is_some_and(|decoder| peak(&decoder.read_all().unwrap().samples) > 1.0)
    };
    let hot: Vec<_> = files_under(&game).into_iter().filter(is_hot).collect();
    assert!(!hot.is_empty());
    hot.iter().for_each(|path| assert_takes(2, path));
}

#[test]
fn a_compressed_clip_takes_the_size_of_its_file_once() {
    let (_turn, folder, rig) = (alone(), tempfile::tempdir().unwrap(), Rig::mono());
    for path in real(&["ogg/oggenc_q5.ogg"]).into_iter().chain([wav(folder.path(), 48_000, 16)]) {
        let (_warm, file) = (rig.stream(&path).unwrap(), fs::read(&path).unwrap());
        let (_clip, bytes) = weigh(|| rig.load_compressed(&path).unwrap());
        assert!((file.len()..file.len() + BOOKKEEPING).contains(&bytes), "{bytes} bytes for {path:?}");
        let file = AudioFile::bytes("in memory already", file);
        assert!(weigh(|| rig.load_compressed(file.clone()).unwrap()).1 < BOOKKEEPING);
    }
}

/// The most that one more voice of `clip` holds between blocks, over several laps.
fn weigh_voice(clip: &Clip) -> usize {
    let mut rig = Rig::stereo();
    rig.play(clip.looping());
    rig.render(8 * SECOND);
    let mut held = measure(|| _ = rig.play(clip.looping())).bytes_current;
    let mut after_more = |_| {
        held += measure(|| assert!(rig.render(SECOND / 10).iter().all(|sample| sample.is_finite())))
            .bytes_current;
        held
    };
    (0..80).map(&mut after_more).max().unwrap() as usize
}

#[test]
fn a_stream_has_under_256_kb_of_buffers_and_at_96_khz_only_a_longer_ring() {
    /// Symphonia reads ahead into this, which is the least that it allows.
    const READ_AHEAD: usize = 65_536;
    let (_turn, folder) = (alone(), tempfile::tempdir().unwrap());
    let wavs = [44_100, 48_000, 96_000].map(|rate| wav(folder.path(), rate, 16));
    let lossy =
        real(&["ogg/oggenc_q5.ogg", "ogg/ffmpeg_libvorbis.ogg", "ogg/oggenc_96k.ogg", "mp3/lame_vbr_v2.mp3"]);
    for path in wavs.into_iter().chain(lossy) {
        let clip = Rig::stereo().stream(&path).unwrap();
        // What else a decoder holds before it has decoded anything is the codec's tables.
        let tables = weigh(|| decoder(&path)).1.saturating_sub(READ_AHEAD);
        let buffers = weigh_voice(&clip) - tables;
        let (name, shape) = (path.file_name().unwrap(), (clip.sample_rate(), clip.channels()));
        println!("{name:?} {shape:?}: {buffers} bytes of buffers and {tables} of tables");
        // At pitch 16, two blocks and a fade of 192 frames take this much more of a stereo clip at twice the rate.
        let more = if clip.sample_rate() == Some(96_000) { 16 * (2 * 256 + 192) * 8 } else { 0 };
        assert!((64_000..256_000 + more).contains(&buffers), "{buffers} bytes for {path:?}");
    }
}

#[test]
fn an_idle_engine_takes_under_10_mb() {
    let _turn = alone();
    for layout in [Layout::Stereo, Layout::Headphones] {
        // Offline, so that all of it is on this thread.
        let (_engine, bytes) = weigh(|| {
            let (audio, mut output) = Engine::offline(Settings { layout, ..Settings::default() }).unwrap();
            output.render(&mut [0.0; 9_600]);
            (audio, output)
        });
        println!("{layout:?}: {bytes} bytes");
        assert!(bytes < 10_000_000, "{bytes} bytes for {layout:?}");
    }
}
