//! `whyslow._native`, which the Python package wraps. `python/whyslow/_native.pyi` has its types.

mod answer;
mod arrays;
mod inputs;
mod table;
mod work;

use pyo3::prelude::*;

#[global_allocator]
static ALLOCATOR: whyslow_allocator::Allocator = whyslow_allocator::Allocator;

#[pymodule]
mod _native {
    use std::ffi::OsString;

    use pyo3::prelude::*;
    use whyslow::cli::embedded::{self, Call};

    #[pymodule_export]
    use crate::answer::Answer;
    #[pymodule_export]
    use crate::inputs::{Input, Inputs};
    #[pymodule_export]
    use crate::table::Table;
    use crate::work::{interruptibly, to_json};

    #[pymodule_export]
    const VERSION: &str = env!("CARGO_PKG_VERSION");

    #[pyfunction]
    fn run(py: Python<'_>, arguments: Vec<OsString>, inputs: Vec<Input>) -> PyResult<Answer> {
        let inputs = inputs.into_iter().map(|input| input.0).collect();
        interruptibly(py, |progress| Call { arguments, inputs, progress }.run()).map(Answer::new)
    }

    #[pyfunction]
    fn load(py: Python<'_>, arguments: Vec<OsString>, inputs: Vec<Input>) -> PyResult<(Inputs, Answer)> {
        let inputs = inputs.into_iter().map(|input| input.0).collect();
        let (inputs, answer) = interruptibly(py, |progress| Call { arguments, inputs, progress }.load())?;
        Ok((Inputs(inputs), Answer::new(answer)))
    }

    #[pyfunction]
    fn describe() -> PyResult<String> {
        to_json(&embedded::describe())
    }

    #[pyfunction]
    fn main(py: Python<'_>, arguments: Vec<OsString>) {
        py.detach::<(), _>(|| whyslow::cli::main(arguments));
    }
}
