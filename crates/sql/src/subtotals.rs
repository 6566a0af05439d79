//! Keeps `ROLLUP`, `CUBE` and `GROUPING SETS` right after a filter such as `WHERE role = 'step'`.
//!
//! DataFusion 55 goes on taking that column for a constant, though subtotals have a null in it. It then
//! splits groups and drops sort keys. So the grouped columns pass through an expression that it cannot see into.

use std::sync::Arc;

use datafusion::common::tree_node::Transformed;
use datafusion::error::Result;
use datafusion::functions::expr_fn::random;
use datafusion::logical_expr::{Aggregate, Expr, LogicalPlan, Projection, lit, when};

pub fn protect(plan: LogicalPlan) -> Result<LogicalPlan> {
    let protected = plan.transform_up_with_subqueries(|node| match node {
        LogicalPlan::Aggregate(each) if matches!(each.group_expr[..], [Expr::GroupingSet(_)]) => {
            Ok(Transformed::yes(LogicalPlan::Aggregate(with_opaque_groups(each)?)))
        }
        other => Ok(Transformed::no(other)),
    });
    Ok(protected?.data)
}

fn with_opaque_groups(Aggregate { input, group_expr, aggr_expr, .. }: Aggregate) -> Result<Aggregate> {
    let grouped = group_expr[0].column_refs();
    let columns = input.schema().columns().into_iter().map(|column| {
        let same = Expr::Column(column.clone());
        if !grouped.contains(&column) {
            return Ok(same);
        }
        Ok(when(random().lt(lit(2.0)), same).end()?.alias_qualified(column.relation, column.name))
    });
    let opaque = Projection::try_new(columns.collect::<Result<_>>()?, input)?;
    Aggregate::try_new(Arc::new(LogicalPlan::Projection(opaque)), group_expr, aggr_expr)
}
