use whyslow_analysis::Erased;
use whyslow_analysis::compare::Compare;
pub use whyslow_analysis::compare::{CompareOptions, Correction, Criteria, Thresholds};

use crate::load::Joining;
use crate::{Input, Inputs, Report, Result};

/// What changed from the first input to each of the others, in the tables `changes` and `geomeans`.
///
/// For traces and profiles, `changes` holds the whole and its frames, and `paths` the call paths.
pub fn compare(inputs: &Inputs, options: &CompareOptions) -> Result<Report> {
    let path = |input: &Input| input.path().map_or("-".to_owned(), |path| path.display().to_string());
    inputs.analyse_joining(
        "compare",
        &Erased(&Compare::new(options, inputs.inputs.iter().map(path).collect())?),
        Joining::Never,
    )
}
