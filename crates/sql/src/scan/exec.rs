//! The node of a plan that reads files.

use std::fmt;
use std::sync::Arc;

use datafusion::arrow::array::AsArray;
use datafusion::common::tree_node::TreeNodeRecursion;
use datafusion::common::{Result, internal_datafusion_err};
use datafusion::execution::{SendableRecordBatchStream, TaskContext};
use datafusion::physical_expr::{EquivalenceProperties, PhysicalExpr};
use datafusion::physical_plan::execution_plan::{Boundedness, EmissionType};
use datafusion::physical_plan::stream::RecordBatchReceiverStream;
use datafusion::physical_plan::{
    DisplayAs, DisplayFormatType, ExecutionPlan, ExecutionPlanProperties, Partitioning, PlanProperties,
};
use futures::TryStreamExt;
use tokio::runtime::Handle;
use whyslow::engine::decode;
use whyslow::{Error, ErrorKind};

use super::{Site, Subject, Work};
use crate::errors::carry;

/// Batches that a reader may be ahead of the query.
const WAITING_BATCHES: usize = 2;

/// Does its work on each file that a row of its input describes.
#[derive(Debug)]
pub struct ReadExec {
    input: Arc<dyn ExecutionPlan>,
    pub work: Work,
    site: Site,
    properties: Arc<PlanProperties>,
}

impl ReadExec {
    pub fn new(input: Arc<dyn ExecutionPlan>, work: Work, site: Site) -> Result<Self> {
        let schema = work.subject.schema().map_err(carry)?.project(&work.columns)?;
        let properties = PlanProperties::new(
            EquivalenceProperties::new(Arc::new(schema)),
            Partitioning::UnknownPartitioning(input.output_partitioning().partition_count()),
            EmissionType::Incremental,
            Boundedness::Bounded,
        );
        Ok(Self { input, work, site, properties: Arc::new(properties) })
    }
}

impl DisplayAs for ReadExec {
    fn fmt_as(&self, _: DisplayFormatType, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        let subject = if let Subject::Table(name) = &self.work.subject { name } else { "answers" };
        let columns: Vec<_> = self.schema().fields().iter().map(|field| field.name().clone()).collect();
        write!(out, "ReadExec: {subject}, columns=[{}]", columns.join(", "))
    }
}

impl ExecutionPlan for ReadExec {
    fn name(&self) -> &str {
        "ReadExec"
    }

    fn properties(&self) -> &Arc<PlanProperties> {
        &self.properties
    }

    fn children(&self) -> Vec<&Arc<dyn ExecutionPlan>> {
        vec![&self.input]
    }

    /// The partitions are as many as may hold a file at once.
    fn benefits_from_input_partitioning(&self) -> Vec<bool> {
        vec![false]
    }

    fn apply_expressions(
        &self,
        _: &mut dyn FnMut(&Arc<dyn PhysicalExpr>) -> Result<TreeNodeRecursion>,
    ) -> Result<TreeNodeRecursion> {
        Ok(TreeNodeRecursion::Continue)
    }

    fn with_new_children(
        self: Arc<Self>,
        mut children: Vec<Arc<dyn ExecutionPlan>>,
    ) -> Result<Arc<dyn ExecutionPlan>> {
        let input = children.pop().ok_or_else(|| internal_datafusion_err!("ReadExec needs an input"))?;
        Ok(Arc::new(Self::new(input, self.work.clone(), self.site.clone())?))
    }

    fn execute(&self, partition: usize, context: Arc<TaskContext>) -> Result<SendableRecordBatchStream> {
        let batch_rows = context.session_config().batch_size();
        let mut input = self.input.execute(partition, context)?;
        let (work, site, schema) = (self.work.clone(), self.site.clone(), self.schema());
        let mut stream = RecordBatchReceiverStream::builder(self.schema(), WAITING_BATCHES);
        let sender = stream.tx();
        stream.spawn_blocking(move || {
            let mut take = |batch| {
                sender
                    .blocking_send(Ok(batch))
                    .map_err(|_| Error::new(ErrorKind::Io, "no more rows are wanted"))
            };
            while let Some(pieces) = Handle::current().block_on(input.try_next())? {
                for piece in pieces.column(0).as_binary::<i64>().iter().flatten() {
                    let done = decode(piece)
                        .and_then(|piece| work.run(&piece, &site, (&schema, batch_rows), &mut take));
                    if sender.is_closed() {
                        return Ok(());
                    }
                    done.map_err(carry)?;
                }
            }
            Ok(())
        });
        Ok(stream.build())
    }
}
