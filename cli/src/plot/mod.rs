//! A picture of a render: waveform, spectrogram and bus levels over one time axis. Main thread.
//!
//! Each panel keeps one summary per column of pixels, so memory does not grow with the length.

pub mod canvas;
mod levels;
mod spectrogram;
pub mod timeline;
mod waveform;

use std::io::Write;

use belfry::{Layout, Report};
use canvas::{Align, Area, Canvas, TEXT};
use levels::Levels;
use spectrogram::Spectrogram;
use timeline::{COLUMNS, Timeline};
use waveform::Waveform;

const LEFT_MARGIN: i32 = 84;
const RIGHT_MARGIN: i32 = 136;
/// Above each panel, for its heading.
const GAP: i32 = 38;
const TITLE_HEIGHT: i32 = 26;
const TIME_AXIS_HEIGHT: i32 = 56;

pub struct Plot {
    timeline: Timeline,
    waveform: Waveform,
    spectrogram: Spectrogram,
    levels: Levels,
    channels: usize,
    frames_seen: u64,
}

impl Plot {
    pub fn new(rate: u32, layout: Layout, frames: u64) -> Self {
        let timeline = Timeline { rate, frames };
        Self {
            timeline,
            waveform: Waveform::new(timeline, layout),
            spectrogram: Spectrogram::new(timeline, layout.channels()),
            levels: Levels::new(timeline),
            channels: layout.channels(),
            frames_seen: 0,
        }
    }

    /// Takes in the next interleaved frames, and the engine's report straight after them.
    pub fn push(&mut self, samples: &[f32], report: &Report) {
        let start = self.frames_seen;
        for frame in samples.chunks_exact(self.channels) {
            self.waveform.push(self.frames_seen, frame);
            self.spectrogram.push(frame);
            self.frames_seen += 1;
        }
        self.levels.push(start..self.frames_seen, report);
    }

    pub fn write_png(mut self, title: &str, out: impl Write) -> anyhow::Result<()> {
        self.spectrogram.finish();
        let mut bottom = TITLE_HEIGHT;
        let [waveform, spectrogram, levels] =
            [self.waveform.height(), spectrogram::ROWS as i32, levels::HEIGHT].map(|height| {
                bottom += GAP + height;
                Area { left: LEFT_MARGIN, top: bottom - height, width: COLUMNS as i32, height }
            });

        let mut canvas = Canvas::new(levels.right() + RIGHT_MARGIN, bottom + TIME_AXIS_HEIGHT)?;
        canvas.text(&belfry_assets::printable(title), (LEFT_MARGIN, 20), Align::Left, TEXT);
        for area in [waveform, spectrogram, levels] {
            self.timeline.draw_grid(&mut canvas, area);
        }
        self.waveform.draw(&mut canvas, waveform);
        self.spectrogram.draw(&mut canvas, spectrogram);
        self.levels.draw(&mut canvas, levels);
        self.timeline.draw_axis(&mut canvas, levels);
        Ok(canvas.write_png(out)?)
    }
}
