//! Which plans Ballista can be trusted with. On others it fails, never ends, or gives wrong rows.

use datafusion::common::tree_node::TreeNodeRecursion;
use datafusion::error::Result;
use datafusion::execution::SessionState;
use datafusion::logical_expr::{JoinType, LogicalPlan};

use crate::scan::Provider;

/// What keeps `plan` from running on a cluster, if anything does.
pub fn obstacle(state: &SessionState, plan: &LogicalPlan) -> Result<Option<&'static str>> {
    // As the scheduler will see it, with subqueries turned into joins.
    let mut state = state.clone();
    state.config_mut().options_mut().optimizer.enable_physical_uncorrelated_scalar_subquery = false;
    let mut found = None;
    state.optimize(plan)?.apply_with_subqueries(|node| {
        found = obstacle_at(node);
        Ok(if found.is_some() { TreeNodeRecursion::Stop } else { TreeNodeRecursion::Continue })
    })?;
    Ok(found)
}

fn obstacle_at(node: &LogicalPlan) -> Option<&'static str> {
    use LogicalPlan::*;
    match node {
        // Each task would take the rows that it alone cannot match for unmatched.
        Join(join) if join.on.is_empty() && join.join_type != JoinType::Inner => {
            Some("an outer join or a subquery that matches on no equal columns")
        }
        Join(join) if join.null_aware => Some("NOT IN with a subquery"),
        // A branch that is sorted or summed in one partition would be repeated by every task.
        Union(_) => Some("UNION"),
        TableScan(scan) if Provider::of(scan).is_none() => Some("a table that is not one of the inputs'"),
        EmptyRelation(_) => Some("a SELECT that reads no table"),
        RecursiveQuery(_) => Some("WITH RECURSIVE"),
        Unnest(_) => Some("unnest"),
        Aggregate(_) | Analyze(_) | Distinct(_) | Filter(_) | Join(_) | Limit(_) | Projection(_)
        | Sort(_) | Subquery(_) | SubqueryAlias(_) | TableScan(_) | Values(_) | Window(_) => None,
        _ => Some("this kind of query"),
    }
}
