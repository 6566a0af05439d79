//! The input formats of the performance modeller Extra-P. None of them states units.

pub(super) mod document;
pub(super) mod lines;
#[cfg(test)]
mod tests;
pub(super) mod text;

use std::borrow::Cow;
use std::sync::LazyLock;

use regex::bytes::{Captures, Regex};
use serde_json::Value;
use whyslow_model::{Diagnostic, Error, Metric, MetricId, Parameter, Parameters, Result, Run, Unit};

use super::results::{Results, not_a_number};
use crate::input::Context;

/// What stands for a call path or a metric that the file does not name.
const UNNAMED_PATH: &str = "<root>";
const UNNAMED_METRIC: &str = "value";

/// A string, or what is not JSON outside one: Talpas's semicolons, and Python's NaN and Infinity.
static DIALECT: LazyLock<Regex> =
    LazyLock::new(|| Regex::new(r#"(?-u)"(?:[^"\\]|\\.)*"|;|NaN|-?Infinity"#).expect("the pattern is valid"));

fn plain_json(text: &[u8]) -> Cow<'_, [u8]> {
    DIALECT.replace_all(text, |found: &Captures| match &found[0] {
        [b'"', ..] => found[0].to_vec(),
        b";" => b",".to_vec(),
        _ => b"null".to_vec(),
    })
}

fn metric(results: &mut Results, name: &str) -> MetricId {
    let name = if name.is_empty() { UNNAMED_METRIC } else { name };
    results.metric(name, || Metric::new(name, Unit::Count))
}

fn parameter(value: &Value) -> Option<Parameter> {
    match value {
        Value::String(text) => Some(Parameter::parse(text)),
        Value::Bool(flag) => Some(Parameter::Word(flag.to_string())),
        other => other.as_f64().map(Parameter::Number),
    }
}

/// A list's items, or a single value as a list of one.
fn items(value: &Value) -> &[Value] {
    value.as_array().map_or(std::slice::from_ref(value), Vec::as_slice)
}

/// Adds one value or a list of repetitions. Returns what was left out.
fn add(results: &mut Results, path: &str, name: &str, at: Parameters, values: &Value) -> Option<Diagnostic> {
    let (case, metric) = (results.case(path.trim(), at), metric(results, name.trim()));
    let number = |value: &Value| value.as_f64().or_else(|| value.as_str()?.trim().parse().ok());
    let bad: Vec<_> =
        items(values).iter().filter(|value| !results.add(case, metric, number(value))).collect();
    let first =
        bad.first().map(|value| if value.is_null() { "NaN".to_owned() } else { value.to_string() })?;
    Some(not_a_number(&first).times(bad.len() as u64))
}

fn finish(results: Results, context: &mut Context) -> Result<Vec<Run>> {
    let run = results.into_run();
    if run.series.is_empty() {
        let cause = context.diagnostics.find_mut("malformed_line").map(|first| match first.line {
            Some(line) => format!("; line {line}: {}", first.message),
            None => format!("; {}", first.message),
        });
        return Err(Error::malformed(format!("it holds no measurements{}", cause.unwrap_or_default())));
    }
    Ok(vec![run])
}
