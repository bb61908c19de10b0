//! Belfry's data files: models, readers and validation.
//!
//! This crate starts no threads and holds no samples. Its readers run on the caller's thread, and
//! report every problem in a file at once, as [`Diagnostics`].
//!
//! ```
//! use belfry_assets::{Source, scenario::Scenario};
//!
//! let text = "seconds = 2 \n cue = [{ play = 'door.ogg', pich = 1.5 }]";
//! let problems = Scenario::parse(Source::new("scene.toml", text)).unwrap_err();
//! assert!(problems.to_string().contains("did you mean `pitch`?"));
//! ```

pub mod bank;
mod diagnostic;
mod fields;
pub mod scenario;
mod source;

pub use diagnostic::{Diagnostic, Diagnostics, Severity, closest, is_printable, printable};
pub use source::{Located, SizeLimit, Source, Span};
