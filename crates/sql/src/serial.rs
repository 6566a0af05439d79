//! Plans whose sorts, joins and groups each run in one partition.
//!
//! Under a memory limit, partitions race for the memory to merge what they spilled, and the loser fails the
//! query. Asking for one partition will not do, since the planner then picks hash joins, which cannot spill.
//! So only the rules that spread a plan over partitions are told that there is one.

use std::sync::Arc;

use datafusion::config::ConfigOptions;
use datafusion::error::Result;
use datafusion::execution::{SessionState, SessionStateBuilder};
use datafusion::physical_optimizer::PhysicalOptimizerRule;
use datafusion::physical_plan::ExecutionPlan;

pub fn in_one_partition(mut state: SessionState) -> SessionState {
    state.config_mut().options_mut().execution.target_partitions = 2;
    let rules = state.physical_optimizers().iter().map(|rule| Arc::new(Serial(rule.clone())) as _).collect();
    SessionStateBuilder::new_from_existing(state).with_physical_optimizer_rules(rules).build()
}

#[derive(Debug)]
struct Serial(Arc<dyn PhysicalOptimizerRule + Send + Sync>);

impl PhysicalOptimizerRule for Serial {
    fn optimize(
        &self,
        plan: Arc<dyn ExecutionPlan>,
        config: &ConfigOptions,
    ) -> Result<Arc<dyn ExecutionPlan>> {
        let mut config = config.clone();
        (config.execution.target_partitions, config.optimizer.repartition_sorts) = (1, false);
        self.0.optimize(plan, &config)
    }

    fn name(&self) -> &str {
        self.0.name()
    }

    fn schema_check(&self) -> bool {
        self.0.schema_check()
    }
}
