//! The tables that SQL queries. Their columns become arrays without a copy.

use std::ops::Range;
use std::sync::Arc;

use arrow_array::cast::AsArray;
use arrow_array::types::{Float64Type, Int64Type};
use arrow_array::{ArrayRef, Float64Array, Int64Array, LargeStringArray, RecordBatch};
use arrow_buffer::{NullBuffer, OffsetBuffer};
use arrow_schema::{ArrowError, DataType, Field, Schema};
use whyslow::Cell;
use whyslow_formats::dataset::tables::{Batch, Heading, Kind, Values};

use super::Batches;

pub fn of_rows(headings: &[Heading], batches: Vec<Batch>) -> Result<Batches, ArrowError> {
    let schema = Arc::new(Schema::new(headings.iter().map(field).collect::<Vec<_>>()));
    let convert = |batch: Batch| {
        RecordBatch::try_new(schema.clone(), batch.columns.into_iter().map(array).collect::<Result<_, _>>()?)
    };
    let batches = batches.into_iter().map(convert).collect::<Result<_, _>>()?;
    Ok(Batches { schema, batches })
}

fn field(heading: &Heading) -> Field {
    let data_type = match heading.kind {
        Kind::Integer | Kind::Sequence => DataType::Int64,
        Kind::Number => DataType::Float64,
        Kind::Text => DataType::LargeUtf8,
    };
    Field::new(heading.name, data_type, true)
}

fn array((values, present): (Values, Vec<bool>)) -> Result<ArrayRef, ArrowError> {
    let nulls = present.contains(&false).then(|| NullBuffer::from(present));
    Ok(match values {
        Values::Integers(values) => Arc::new(Int64Array::try_new(values.into(), nulls)?),
        Values::Numbers(values) => Arc::new(Float64Array::try_new(values.into(), nulls)?),
        Values::Texts { text, bounds } => {
            let bounds = OffsetBuffer::new(bounds.into());
            Arc::new(LargeStringArray::try_new(bounds, text.into_bytes().into(), nulls)?)
        }
    })
}

impl Batches {
    /// Some rows of what [`of_rows`] gave.
    pub fn cells(&self, rows: Range<usize>) -> Vec<Vec<Cell>> {
        let (mut cells, mut first) = (Vec::new(), 0);
        for batch in &self.batches {
            let within =
                rows.start.saturating_sub(first)..rows.end.saturating_sub(first).min(batch.num_rows());
            cells.extend(within.map(|row| batch.columns().iter().map(|array| cell(array, row)).collect()));
            first += batch.num_rows();
        }
        cells
    }
}

fn cell(array: &ArrayRef, row: usize) -> Cell {
    match array.data_type() {
        _ if array.is_null(row) => Cell::Null,
        DataType::Int64 => Cell::Integer(array.as_primitive::<Int64Type>().value(row)),
        DataType::Float64 => array.as_primitive::<Float64Type>().value(row).into(),
        _ => array.as_string::<i64>().value(row).into(),
    }
}
