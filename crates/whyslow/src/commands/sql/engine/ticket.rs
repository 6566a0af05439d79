//! One file as work for another process.

use std::ffi::OsString;
use std::path::{Path, PathBuf};

use serde::{Deserialize, Serialize};
use whyslow_analysis::{Analysis, Gpu, Top};
use whyslow_formats::{Context, Item, Origin, format_named};
use whyslow_model::{Run, Wants};

use super::encode;
use super::survey::Surveyed;
use crate::load::reading::{Outcome, Reading, parameter_pattern};
use crate::{Error, ErrorKind, GpuOptions, Inputs, Result, TopOptions};

/// All that is needed to read one item on any machine that has it at the same path.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Ticket {
    /// Its name in messages and results.
    pub name: String,
    path: OsString,
    format: Option<String>,
    in_folder: bool,
    /// The position of its input.
    pub(crate) input: usize,
    parameters_from: Option<String>,
    csv_columns: Option<String>,
}

impl Ticket {
    pub(super) fn new(inputs: &Inputs, (input, item): &(usize, Item)) -> Result<Self> {
        let Origin::Path(path) = &item.origin else {
            return Err(Error::usage(
                "a cluster cannot read standard input; name a file that its executors see",
            ));
        };
        Ok(Self {
            name: item.name(),
            path: std::path::absolute(path)?.into(),
            format: item.format.map(|format| format.name.to_owned()),
            in_folder: item.in_folder,
            input: *input,
            parameters_from: inputs.parameters_from.clone(),
            csv_columns: inputs.csv_columns.clone(),
        })
    }

    pub(crate) fn of_all(inputs: &Inputs, reading: &Reading<'_>) -> Result<Vec<Self>> {
        reading.items.iter().map(|item| Self::new(inputs, item)).collect()
    }

    /// The item, at its absolute path.
    pub fn item(&self) -> Result<Item> {
        let format = self.format.as_deref().map(format_named).transpose()?;
        Ok(Item {
            origin: Origin::Path(PathBuf::from(&self.path)),
            format,
            bytes: 0,
            in_folder: self.in_folder,
        })
    }

    /// A context for reading it on one thread.
    pub fn context(&self, wants: Wants) -> Context {
        Context::new(Wants { csv_columns: self.csv_columns.clone(), ..wants })
    }

    /// The encoded [`Outcome`]. What only this machine cannot read is an error, as the answer would be partial.
    fn read<S: Serialize>(
        &self,
        wants: Wants,
        summarise: impl FnMut(Run) -> Result<Option<S>>,
    ) -> Result<Vec<u8>> {
        let (item, mut context) = (self.item()?, self.context(wants));
        let mut runs = item.read(&mut context);
        match &mut runs {
            Ok(runs) => runs.iter_mut().for_each(|run| run.info.file.clone_from(&self.name)),
            Err(error) if error.kind == ErrorKind::Io => return Err(error.clone()),
            Err(error) => self.rename(&mut error.file),
        }
        let pattern = self.parameters_from.as_deref().map(parameter_pattern).transpose()?;
        let mut outcome = Outcome::of(runs, self.input, pattern.as_ref(), context, summarise);
        outcome.diagnostics.iter_mut().for_each(|diagnostic| self.rename(&mut diagnostic.file));
        encode(&outcome)
    }

    fn summarise(&self, analysis: &impl Analysis<Summary: Serialize>) -> Result<Vec<u8>> {
        self.read(analysis.wants(), |run| analysis.take(run))
    }

    /// Turns the absolute path of the item, or of a file in it, back into what the user wrote.
    fn rename(&self, file: &mut Option<String>) {
        if let Some(rest) = file.as_deref().and_then(|file| Path::new(file).strip_prefix(&self.path).ok()) {
            *file = Some(match rest.as_os_str().is_empty() {
                true => self.name.clone(),
                false => Path::new(&self.name).join(rest).display().to_string(),
            });
        }
    }
}

/// What an executor is asked of a file.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub enum Question {
    /// What runs it holds, for a [`super::Survey`].
    Survey(Wants),
    Top(TopOptions),
    Gpu(GpuOptions),
}

impl Question {
    /// Reads the file, and encodes what the local path would keep of it.
    pub fn answer(&self, ticket: &Ticket) -> Result<Vec<u8>> {
        match self {
            Self::Survey(wants) => ticket.read(wants.clone(), |_| Ok(Some(Surveyed::default()))),
            Self::Top(options) => ticket.summarise(&Top::new(options)?),
            Self::Gpu(options) => ticket.summarise(&Gpu::new(options)?),
        }
    }
}
