//! Tables as Arrow arrays.

mod cells;
mod rows;

use arrow_array::RecordBatch;
use arrow_schema::{ArrowError, SchemaRef};
use pyo3::PyErr;
use pyo3::exceptions::PyRuntimeError;

pub use cells::of_cells;
pub use rows::of_rows;

/// A whole table. Clones share its memory.
#[derive(Clone)]
pub struct Batches {
    pub schema: SchemaRef,
    pub batches: Vec<RecordBatch>,
}

impl Batches {
    pub fn len(&self) -> usize {
        self.batches.iter().map(RecordBatch::num_rows).sum()
    }
}

pub fn exception(error: ArrowError) -> PyErr {
    PyRuntimeError::new_err(error.to_string())
}
