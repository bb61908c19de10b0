//! Meters for the tests, which share no code with the mastering.

use ebur128::{EbuR128, Mode};
use realfft::RealFftPlanner;

pub const RATE: usize = belfry_stock::RATE as usize;

pub fn bank() -> toml::Table {
    belfry_stock::bank().parse().unwrap()
}

pub fn channels(path: &str) -> Vec<Vec<f32>> {
    let audio = belfry_stock::render(path).unwrap();
    let channel = |first| audio.samples.iter().skip(first).step_by(audio.channels);
    (0..audio.channels).map(|first| channel(first).map(|&x| f32::from(x) / 32_768.0).collect()).collect()
}

pub fn mean(values: &[f32]) -> f32 {
    (values.iter().map(|&x| f64::from(x)).sum::<f64>() / values.len() as f64) as f32
}

pub fn power(samples: &[f32]) -> f32 {
    (samples.iter().map(|&x| f64::from(x * x)).sum::<f64>() / samples.len() as f64) as f32
}

pub fn envelope(samples: &[f32], milliseconds: usize) -> Vec<f32> {
    samples.chunks_exact(RATE * milliseconds / 1_000).map(|window| power(window).sqrt()).collect()
}

/// Loudness with no gate, through the two filters that ITU-R BS.1770 gives for 48 kHz.
pub fn lufs(channels: &[&[f32]]) -> f32 {
    let shelf = [1.535_124_86, -2.691_696_19, 1.198_392_81, -1.690_659_29, 0.732_480_77];
    let low_cut = [1.0, -2.0, 1.0, -1.990_047_454_8, 0.990_072_250_4];
    let weighted = |samples: &[f32]| {
        [shelf, low_cut].into_iter().fold(samples.to_vec(), |mut samples, [b0, b1, b2, a1, a2]: [f64; 5]| {
            let mut state = (0.0, 0.0);
            for sample in &mut samples {
                let x = f64::from(*sample);
                let y = b0 * x + state.0;
                (state, *sample) = ((b1 * x - a1 * y + state.1, b2 * x - a2 * y), y as f32);
            }
            samples
        })
    };
    10.0 * channels.iter().map(|samples| power(&weighted(samples))).sum::<f32>().log10() - 0.691
}

pub fn true_peak_db(samples: &[f32]) -> f64 {
    let mut meter = EbuR128::new(1, belfry_stock::RATE, Mode::TRUE_PEAK).unwrap();
    meter.add_frames_f32(samples).unwrap();
    20.0 * meter.true_peak(0).unwrap().log10()
}

/// How alike two equally long signals are, from -1 to 1, with one turned round its loop by each lag.
pub fn correlation(a: &[f32], b: &[f32]) -> Vec<f32> {
    let (mut planner, length) = (RealFftPlanner::new(), a.len());
    let [(a, a_power), (b, b_power)] = [a, b].map(|signal| {
        let (middle, fft) = (mean(signal), planner.plan_fft_forward(length));
        let mut signal: Vec<f32> = signal.iter().map(|x| x - middle).collect();
        let (power, mut spectrum) = (power(&signal), fft.make_output_vec());
        fft.process(&mut signal, &mut spectrum).unwrap();
        (spectrum, power)
    });
    let scale = (length as f32).powi(2) * (a_power * b_power).sqrt();
    let mut product: Vec<_> = a.iter().zip(b).map(|(a, b)| a * b.conj() / scale).collect();
    let mut lags = vec![0.0; length];
    planner.plan_fft_inverse(length).process(&mut product, &mut lags).unwrap();
    lags
}

pub fn largest(values: &[f32]) -> f32 {
    values.iter().fold(0.0, |largest, value| value.abs().max(largest))
}

/// At a quarter of the rate, for speed.
pub fn coarse(samples: &[f32]) -> Vec<f32> {
    samples.chunks(4).map(mean).collect()
}

pub fn slope(samples: &[f32]) -> Vec<f32> {
    samples.windows(2).map(|pair| pair[1] - pair[0]).collect()
}
