//! What to read, and what has been read.

use std::ffi::OsString;
use std::path::PathBuf;

use pyo3::prelude::*;

use crate::arrays;
use crate::table::Table;
use crate::work::interruptibly;

#[pyclass(frozen, from_py_object, module = "whyslow._native")]
#[derive(Clone)]
pub struct Input(pub whyslow::Input);

#[pymethods]
impl Input {
    #[staticmethod]
    fn parse(argument: OsString) -> Self {
        Self(whyslow::Input::parse(argument))
    }

    #[staticmethod]
    fn at(path: PathBuf) -> Self {
        Self(whyslow::Input::new(path))
    }

    fn labelled(&self, label: String) -> Self {
        Self(self.0.clone().labelled(label))
    }
}

#[pyclass(frozen, module = "whyslow._native")]
pub struct Inputs(pub whyslow::Inputs);

#[pymethods]
impl Inputs {
    fn each(&self) -> Vec<Input> {
        self.0.inputs.iter().cloned().map(Input).collect()
    }

    fn table(&self, py: Python<'_>, name: String, columns: Option<Vec<String>>) -> PyResult<Table> {
        let (mut inputs, asked) = (self.0.clone(), name.clone());
        let batches = interruptibly(py, move |progress| {
            inputs.progress = progress;
            let (headings, batches) = inputs.rows(&asked, columns.as_deref())?;
            Ok(arrays::of_rows(&headings, batches))
        })?;
        Ok(Table::of_batches(name, batches.map_err(arrays::exception)?))
    }
}
