//! Arrow's results as plain values.

use datafusion::arrow::array::{Array, AsArray, StructArray};
use datafusion::arrow::compute::cast;
use datafusion::arrow::datatypes::{DataType, Float64Type, Int64Type};
use datafusion::arrow::error::ArrowError;
use datafusion::arrow::util::display::{ArrayFormatter, FormatOptions};
use datafusion::error::Result;
use datafusion::prelude::DataFrame;
use futures::TryStreamExt;
use whyslow::engine::{Rows, Value};
use whyslow_model::OrderedSet;

/// Runs the query, keeping its first `top` rows, or all if that is 0, and counting the others.
pub async fn collect(frame: DataFrame, top: usize) -> Result<Rows> {
    let mut columns = OrderedSet::default();
    for field in frame.schema().fields() {
        // `SELECT a.name, b.name` would otherwise repeat a key in JSON.
        let numbered = (2..).map(|number| format!("{}_{number}", field.name()));
        std::iter::once(field.name().clone()).chain(numbered).find(|name| columns.insert(name.clone()));
    }
    let mut result = Rows { columns: columns.into_iter().collect(), ..Rows::default() };
    let mut batches = frame.execute_stream().await?;
    while let Some(batch) = batches.try_next().await? {
        let kept = if top == 0 { batch.num_rows() } else { batch.num_rows().min(top - result.rows.len()) };
        result.omitted += batch.num_rows() - kept;
        let first = result.rows.len();
        result.rows.resize_with(first + kept, Vec::new);
        for column in batch.slice(0, kept).columns() {
            result.rows[first..].iter_mut().zip(values(column)?).for_each(|(row, value)| row.push(value));
        }
    }
    Ok(result)
}

fn values(array: &dyn Array) -> Result<Vec<Value>, ArrowError> {
    fn each<T>(items: impl Iterator<Item = Option<T>>, value: impl Fn(T) -> Value) -> Vec<Value> {
        items.map(|item| item.map_or(Value::Null, &value)).collect()
    }
    let numbers =
        || Ok(each(cast(array, &DataType::Float64)?.as_primitive::<Float64Type>().iter(), Value::Number));
    match array.data_type() {
        DataType::Boolean => Ok(each(array.as_boolean().iter(), Value::Bool)),
        kind if kind.is_integer() || matches!(kind, DataType::Decimal128(_, 0)) => {
            let integers = cast(array, &DataType::Int64)?;
            let all_fit = integers.null_count() == array.null_count();
            if all_fit {
                Ok(each(integers.as_primitive::<Int64Type>().iter(), Value::Integer))
            } else {
                numbers()
            }
        }
        kind if kind.is_numeric() => numbers(),
        DataType::List(item) | DataType::LargeList(item) | DataType::FixedSizeList(item, _) => {
            let lists = cast(array, &DataType::LargeList(item.clone()))?;
            let lists = lists.as_list::<i64>().iter();
            lists.map(|list| list.map_or(Ok(Value::Null), |list| values(&list).map(Value::List))).collect()
        }
        DataType::Struct(fields) => {
            let mut rows: Vec<Vec<_>> = (0..array.len()).map(|_| Vec::new()).collect();
            for (field, column) in fields.iter().zip(array.as_struct().columns()) {
                rows.iter_mut()
                    .zip(values(column)?)
                    .for_each(|(row, value)| row.push((field.name().clone(), value)));
            }
            Ok(each(
                rows.into_iter().enumerate().map(|(row, entries)| array.is_valid(row).then_some(entries)),
                Value::Map,
            ))
        }
        DataType::Map(..) => {
            let entries = |map: StructArray| {
                let keys = cast(map.column(0), &DataType::LargeUtf8)?;
                let keys = keys.as_string::<i64>().iter().map(|key| key.unwrap_or_default().to_owned());
                Ok(Value::Map(keys.zip(values(map.column(1))?).collect()))
            };
            array.as_map().iter().map(|map| map.map_or(Ok(Value::Null), entries)).collect()
        }
        DataType::Dictionary(_, kind) => values(&cast(array, kind)?),
        _ => {
            let (shown, nulls) =
                (ArrayFormatter::try_new(array, &FormatOptions::new())?, array.logical_nulls());
            let is_valid = |row: &usize| nulls.as_ref().is_none_or(|nulls| nulls.is_valid(*row));
            Ok(each((0..array.len()).map(|row| Some(row).filter(is_valid)), |row| {
                Value::Text(shown.value(row).to_string())
            }))
        }
    }
}
