use whyslow_analysis::behaviour::Behaviour;
pub use whyslow_analysis::behaviour::{BehaviourOptions, automata_as_dot};

use crate::{Inputs, Report, Result};

/// Which calls a program makes, how often and at what cost, in the tables `sites`, `programs`,
/// `sequence`, `edges`, `arguments` and `validation`.
pub fn behaviour(inputs: &Inputs, options: &BehaviourOptions) -> Result<Report> {
    inputs.analyse("behaviour", &Behaviour::new(options)?)
}
