//! Logs of benchmark harnesses.
//!
//! Every reader fills [`whyslow_model::Run::series`] through a [`suite::Suite`], in base units and
//! with the main metric first. A recorded date and commit become the attributes `date` and `commit`.

mod document;
mod go;
mod hyperfine;
mod names;
mod suite;
mod units;

use crate::registry::Format;

pub(crate) static FORMATS: &[&Format] = &[&hyperfine::FORMAT, &go::FORMAT];
