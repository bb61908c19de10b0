//! Runs the real `belfry` command, as a user would.

mod banks;
mod catalog;
mod check;
mod corpus;
mod cues;
mod errors;
mod import;
mod info;
#[cfg(target_os = "linux")]
mod limits;
mod mix;
#[cfg(target_os = "linux")]
mod no_device;
mod plan;
mod render;
mod rig;
mod space;
mod stock;
mod text;
