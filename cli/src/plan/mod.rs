//! `belfry plan`: what a scenario would play, found by the engine's director with nothing mixed. Main thread.

mod condition;
mod picture;
mod survey;
mod text;

use std::path::{Path, PathBuf};
use std::time::Duration;

use anyhow::{Context, Result, bail};
use belfry::golden::StagedFile;
use belfry::scenario::{self, Performance, Scenario};
use belfry::{Engine, Frame};
use belfry_assets::Source;
use condition::Condition;
use survey::{Plan, Survey};

use crate::input::{Input, files_of_banks};
use crate::render::{refuse_to_overwrite, writing};
use crate::terminal;

const SCENE_SECONDS: f64 = 10.0;
const MOST_SECONDS: f64 = 10_000.0;

#[derive(clap::Args)]
pub struct Args {
    /// A scenario (.toml), or a Molen scene
    #[arg(value_name = "SCENARIO")]
    input: PathBuf,
    /// Print JSON
    #[arg(long)]
    json: bool,
    /// Also draw a timeline
    #[arg(long, value_name = "OUT.png")]
    plot: Option<PathBuf>,
    /// Hold a signal of the world at a number, a word, true or false, whatever the cues set it to
    #[arg(long = "set", value_name = "NAME=VALUE")]
    conditions: Vec<Condition>,
    /// A bank to mount over the scenario's own, or under a scene
    #[arg(long = "bank", value_name = "BANK")]
    banks: Vec<PathBuf>,
    /// How long to plan for [default: a scenario's own length, or 10]
    #[arg(long, value_name = "N", value_parser = seconds)]
    seconds: Option<f64>,
}

fn seconds(text: &str) -> Result<f64, String> {
    let seconds = text.parse().ok().filter(|&seconds| seconds > 0.0 && seconds <= MOST_SECONDS);
    seconds.ok_or(format!("give a number above 0 and up to {MOST_SECONDS}"))
}

pub fn run(args: &Args) -> Result<()> {
    let mut scenario = read(args)?;
    let (audio, mut planner) = Engine::planner(scenario::settings(&scenario)?)?;
    args.conditions.iter().for_each(|condition| condition.impose(&mut scenario, &audio));
    let performance = Performance::load(&scenario, &audio)?;
    if let Some(path) = &args.plot {
        refuse_to_overwrite(&inputs(&scenario, &performance), path, None)?;
    }

    let mut survey = Survey::new(&scenario, &audio);
    args.conditions
        .iter()
        .filter_map(|condition| condition.doubt(&scenario))
        .for_each(|doubt| survey.warn(&doubt));
    let plan = survey.run(&mut planner, performance.start(Frame(0)));

    if let Some(path) = &args.plot {
        draw(&plan, &scenario, path).with_context(writing(path))?;
    }
    if args.json { terminal::print_json(&plan) } else { terminal::print(&text::tables(&plan)) }?;
    for warning in &plan.warnings {
        format!("warning: {warning}").lines().for_each(terminal::note);
    }
    let Some((last, others)) = plan.errors.split_last() else { return Ok(()) };
    others.iter().for_each(|error| terminal::note(format_args!("error: {error}")));
    bail!("{last}")
}

/// A scene is a bank that starts its own sounds, so it is planned as a scenario with no cues.
fn read(Args { input, banks, seconds, .. }: &Args) -> Result<Scenario> {
    let mut scenario = if Input::is_scenario(input) {
        scenario::read_with(input, banks)?
    } else {
        let source = Source::new(input, &format!("seconds = {SCENE_SECONDS}"));
        Scenario::salvage_with(
            source,
            &[&banks[..], std::slice::from_ref(input)].concat(),
            belfry::read_bank,
        )?
    };
    scenario.length = seconds.map_or(scenario.length, Duration::from_secs_f64);
    Ok(scenario)
}

/// Every file that the plan may read.
fn inputs(scenario: &Scenario, performance: &Performance) -> Vec<PathBuf> {
    let own = performance.files().chain([scenario.source.path().into()]);
    own.chain(files_of_banks(&scenario.banks)).collect()
}

fn draw(plan: &Plan, scenario: &Scenario, path: &Path) -> Result<()> {
    let mut png = StagedFile::create(path)?;
    let title = format!("The plan of {}", scenario.source.path().display());
    picture::write_png(plan, scenario.rate, &title, &mut png)?;
    Ok(png.commit()?)
}
