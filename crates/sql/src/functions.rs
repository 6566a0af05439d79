//! The functions that we add to SQL.

use std::sync::Arc;

use datafusion::arrow::array::{AsArray, LargeStringArray};
use datafusion::arrow::datatypes::DataType::LargeUtf8;
use datafusion::logical_expr::{ColumnarValue, ScalarUDF, Volatility, create_udf};
use whyslow_formats::dataset::tables::argument;

/// `arg(object, key)`: a member of a JSON object as text, or null.
pub fn arg() -> ScalarUDF {
    let call = |operands: &[ColumnarValue]| {
        let operands = ColumnarValue::values_to_arrays(operands)?;
        let pairs = operands[0].as_string::<i64>().iter().zip(operands[1].as_string::<i64>());
        let values: LargeStringArray = pairs.map(|(object, key)| argument(object?, key?)).collect();
        Ok(ColumnarValue::Array(Arc::new(values)))
    };
    create_udf("arg", vec![LargeUtf8, LargeUtf8], LargeUtf8, Volatility::Immutable, Arc::new(call))
}
