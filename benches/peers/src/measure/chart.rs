//! Draws cost against quality, with a line through each engine's settings.

use std::error::Error;

use plotters::prelude::*;

/// `costs` are nanoseconds per voice-frame and `sinads` decibels, both by peer.
pub fn draw(path: &str, costs: &[(&str, f64)], sinads: &[(&str, f64)]) -> Result<(), Box<dyn Error>> {
    let mut engines: Vec<(String, Vec<(f64, f64)>)> = Vec::new();
    for (&(name, cost), (_, sinad)) in costs.iter().zip(sinads) {
        let engine = engine_of(name);
        if engines.iter().all(|(other, _)| *other != engine) {
            engines.push((engine.clone(), Vec::new()));
        }
        engines
            .iter_mut()
            .filter(|(other, _)| *other == engine)
            .for_each(|(_, points)| points.push((cost, *sinad)));
    }

    let page = SVGBackend::new(path, (860, 480)).into_drawing_area();
    page.fill(&WHITE)?;
    let mut chart = ChartBuilder::on(&page)
        .caption("Cost against quality: 1024 pitched voices, a point for each setting", ("sans-serif", 20))
        .margin(14)
        .x_label_area_size(44)
        .y_label_area_size(52)
        .build_cartesian_2d(
            (0.2..40.0).log_scale().with_key_points(vec![0.2, 0.5, 1.0, 2.0, 5.0, 10.0, 20.0]),
            0.0..90.0,
        )?;
    chart
        .configure_mesh()
        .max_light_lines(0)
        .x_desc("Nanoseconds per voice per frame (less is better)")
        .y_desc("Worst SINAD up to 15 kHz, dB (more is better)")
        .y_label_formatter(&|decibels| format!("{decibels:.0}"))
        .label_style(("sans-serif", 15))
        .draw()?;
    for (index, (engine, points)) in engines.iter_mut().enumerate() {
        // The third colour is a yellow that does not show on white.
        let colour = Palette99::pick(if index < 2 { index } else { index + 1 }).filled();
        points.sort_by(|a, b| a.0.total_cmp(&b.0));
        chart.draw_series([PathElement::new(points.clone(), colour.color.mix(0.4))])?;
        chart
            .draw_series(points.iter().map(|&point| Circle::new(point, 5, colour)))?
            .label(&*engine)
            .legend(move |point| Circle::new(point, 5, colour));
    }
    chart
        .configure_series_labels()
        .position(SeriesLabelPosition::UpperRight)
        .label_font(("sans-serif", 15))
        .background_style(WHITE)
        .border_style(BLACK)
        .draw()?;
    Ok(page.present()?)
}

/// A peer's name without its resampler.
fn engine_of(name: &str) -> String {
    let words: Vec<&str> = name.split([' ', ',']).filter(|word| !word.is_empty()).collect();
    words[..if matches!(words[..], ["openal", ..] | [_, "avx2", ..]) { 2 } else { 1 }].join(" ")
}
