//! Opens, reads and seeks any bytes as an audio file.

#![no_main]

#[allow(dead_code)]
#[path = "../../decode/tests/decode/make.rs"]
mod make;

use std::io::Cursor;
use std::panic;

use belfry::decode::{Decoder, MAX_CHANNELS, MAX_SAMPLE, SAMPLE_RATES};
use belfry_fuzz::seeds;

libfuzzer_sys::fuzz_target!(
    init: {
        overlook_codec_panics();
        seed();
    },
    |file: &[u8]| exercise(file)
);

// Ogg's checksums would otherwise keep all damage from the tags and the codecs.
libfuzzer_sys::fuzz_mutator!(|file: &mut [u8], size: usize, most: usize, _seed: u32| {
    let size = libfuzzer_sys::fuzzer_mutate(file, size, most);
    make::seal_ogg_pages(&mut file[..size]);
    size
});

/// The fuzzer's hook aborts on any panic, but the decoder turns those of the codec libraries into errors. One of
/// theirs that escapes still aborts, and so does one of ours that is caught.
fn overlook_codec_panics() {
    let abort = panic::take_hook();
    panic::set_hook(Box::new(move |panic| {
        let file = panic.location().map_or("", |location| location.file());
        if !["symphonia", "lewton", "rusty-opus"].iter().any(|library| file.contains(library)) {
            abort(panic);
        }
    }));
}

fn seed() {
    let opus = make::opus(2, 2_000, 440.0, &["LOOPSTART=1", "LOOPLENGTH=900"]);
    let made = [make::stereo_wav(50), make::silent_flac(2, 0), opus.repeat(2), opus];
    // Tags sit at either end, so a long file loses its middle.
    let shorten = |mut file: Vec<u8>| {
        if file.len() > 16_000 {
            file.drain(12_000..file.len() - 4_000);
        }
        file
    };
    let real = seeds::from_corpus("formats/*/*").into_iter().map(shorten);
    seeds::write("decode", made.into_iter().chain(real), &["decode/src/**/*.rs"]);
}

fn exercise(file: &[u8]) {
    let Ok(mut decoder) = Decoder::open("input", Cursor::new(file.to_vec())) else { return };
    let format = decoder.format().clone();
    assert!((1..=MAX_CHANNELS).contains(&format.channels) && SAMPLE_RATES.contains(&format.sample_rate));
    assert_eq!(format.channel_mask.count_ones() as usize, format.channels);

    // Targets come from the file's size, so that real audio files serve as seeds unchanged.
    let size = file.len() as u64;
    let mut block = vec![f32::NAN; 4096 * format.channels];
    for target in [0, 8 * size, u64::MAX, size / 3] {
        let position = decoder.seek(target).expect("memory does not fail");
        let frames = decoder.read(&mut block).expect("memory does not fail");
        assert!(position == target || (position < target && frames == 0));
        assert!(format.frames.is_none_or(|length| position + frames as u64 <= length));
        assert!(block[..frames * format.channels].iter().all(|sample| sample.abs() <= MAX_SAMPLE));
    }
}
