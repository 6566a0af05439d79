//! Inputs that can be read more than once.

use std::sync::Arc;

use crate::load::stream::StreamCopy;
use crate::{Inputs, Result};

/// Inputs in which a temporary file stands in for standard input and for each pipe.
#[derive(Debug)]
pub(super) struct Spooled {
    pub inputs: Inputs,
    _copies: Vec<Arc<StreamCopy>>,
}

impl Spooled {
    pub fn new(inputs: &Inputs) -> Result<Self> {
        let mut spooled = Self::nothing(inputs);
        for input in &mut spooled.inputs.inputs {
            let copy = match input.kept.take() {
                Some(kept) => kept.release(input, inputs)?,
                None => StreamCopy::of(input, &inputs.progress)?.map(Arc::new),
            };
            if let Some(copy) = copy {
                input.path = Some(copy.path.clone());
                spooled._copies.push(copy);
            }
        }
        Ok(spooled)
    }

    pub fn nothing(inputs: &Inputs) -> Self {
        Self { inputs: inputs.with_whole_databases(), _copies: Vec::new() }
    }
}
