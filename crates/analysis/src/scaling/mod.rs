//! How results grow with their parameters.

use whyslow_model::Result;

use crate::Selection;
use crate::explain::Section;

/// What this adds to `explain`.
pub(crate) fn sections(_selection: &Selection) -> Result<Vec<Section>> {
    Ok(Vec::new())
}
