//! The bus panel: a line for the RMS level of each bus that sounded. Main thread.

use std::ops::Range;

use belfry::{BusId, Report};

use super::canvas::{Align, Area, Canvas, Colour, LABEL, TEXT};
use super::timeline::{COLUMNS, Timeline};

pub const HEIGHT: i32 = 250;

const FLOOR_DB: f32 = -60.0;
const LEGEND_PITCH: i32 = 20;
const MASTER: Colour = [58, 63, 76];

/// A report's levels cover the last whole window of this length. On average they are this late, and
/// averaging over it turns their steps into a line.
const METER_SECONDS: f64 = 0.053;

pub struct Levels {
    timeline: Timeline,
    /// Master first.
    buses: Vec<Bus>,
    /// How many frames each column has taken in.
    frames: Vec<f64>,
}

struct Bus {
    id: BusId,
    name: String,
    energy: Vec<f64>,
}

impl Levels {
    pub fn new(timeline: Timeline) -> Self {
        Self { timeline, buses: Vec::new(), frames: vec![0.0; COLUMNS] }
    }

    /// Takes in the report that was made after `frames` were rendered.
    pub fn push(&mut self, frames: Range<u64>, report: &Report) {
        let lag = (METER_SECONDS * f64::from(self.timeline.rate)) as u64;
        let Some(start) = frames.start.checked_sub(lag) else { return };
        let columns = self.timeline.columns(start..frames.end - lag);
        let share = (frames.end - frames.start) as f64 / columns.len() as f64;
        self.frames[columns.clone()].iter_mut().for_each(|frames| *frames += share);
        for bus in &report.buses {
            let index = self.buses.iter().position(|known| known.id == bus.id).unwrap_or(self.buses.len());
            if index == self.buses.len() {
                self.buses.push(Bus { id: bus.id, name: bus.name.to_string(), energy: vec![0.0; COLUMNS] });
            }
            let energy = f64::from(bus.rms.0).powi(2) * share;
            self.buses[index].energy[columns.clone()].iter_mut().for_each(|sum| *sum += energy);
        }
    }

    pub fn draw(&self, canvas: &mut Canvas, area: Area) {
        canvas.heading(area, "Bus levels (RMS, dBFS)");
        let Some((master, others)) = self.buses.split_first() else { return };
        // Master is a filled shape, because a line would hide behind that of a bus playing alone.
        for (x, level) in self.curve(master).into_iter().enumerate().filter(|&(_, level)| level > 0.0) {
            canvas.fill(area.column(x, area.y(level), area.y(0.0)), MASTER);
        }
        for decibels in (FLOOR_DB as i32..=0).step_by(12) {
            canvas.rule(area, 1.0 - decibels as f32 / FLOOR_DB, &decibels.to_string());
        }

        let mut legend = vec![(master.name.as_str(), MASTER)];
        let curves = others.iter().map(|bus| (bus, self.curve(bus)));
        let heard = curves.filter(|(_, curve)| curve.iter().any(|&level| level > 0.0));
        for ((bus, curve), colour) in heard.zip(colorous::SET2.iter().cycle()) {
            for (x, pair) in curve.windows(2).enumerate().filter(|(_, pair)| pair[0].max(pair[1]) > 0.0) {
                let stroke = area.column(x, area.y(pair[0]), area.y(pair[1]));
                canvas.fill(Area { width: 2, height: stroke.height + 1, ..stroke }, colour.as_array());
            }
            legend.push((&bus.name, colour.as_array()));
        }
        draw_legend(canvas, area, &legend);
    }

    /// The level in each column, up to the last that was reported: 0 at the floor, 1 at full scale.
    fn curve(&self, bus: &Bus) -> Vec<f32> {
        let columns_per_second = COLUMNS as f64 * f64::from(self.timeline.rate) / self.timeline.frames as f64;
        let reach = ((METER_SECONDS / 2.0 * columns_per_second) as usize).min(COLUMNS);
        let level = |x: usize| {
            let near = x.saturating_sub(reach)..(x + reach + 1).min(COLUMNS);
            let power = bus.energy[near.clone()].iter().sum::<f64>() / self.frames[near].iter().sum::<f64>();
            (1.0 - 10.0 * power.log10() as f32 / FLOOR_DB).max(0.0)
        };
        (0..self.frames.partition_point(|&frames| frames > 0.0)).map(level).collect()
    }
}

fn draw_legend(canvas: &mut Canvas, panel: Area, entries: &[(&str, Colour)]) {
    let (shown, rest) = entries.split_at(entries.len().min((HEIGHT / LEGEND_PITCH) as usize));
    let (left, mut y) = (panel.right() + 14, panel.top + 8);
    for &(name, colour) in shown {
        canvas.fill(Area { left, top: y - 5, width: 16, height: 10 }, colour);
        canvas.text(&belfry_assets::printable(name), (left + 24, y), Align::Left, TEXT);
        y += LEGEND_PITCH;
    }
    if !rest.is_empty() {
        canvas.text(&format!("and {} more", rest.len()), (left, y), Align::Left, LABEL);
    }
}
