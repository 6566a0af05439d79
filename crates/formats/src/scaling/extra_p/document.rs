//! Extra-P's JSON: nested by call path and metric or, in the old layout, tables joined by id.

use serde::Deserialize;
use serde_json::Value;
use whyslow_model::{Diagnostic, Error, Map, Parameters, Result, Run};

use super::{add, finish, items, parameter, plain_json};
use crate::input::{Context, Source};
use crate::json::{self, has_key};
use crate::registry::{Format, Reader};
use crate::scaling::is_markdown;
use crate::scaling::results::Results;

pub static FORMAT: Format = Format {
    name: "extrap-json",
    description: "Extra-P's JSON, in the current layout or the old one with ids",
    reader: Reader::Stream { recognises, read },
};

#[derive(Deserialize)]
struct Document {
    parameters: Vec<Value>,
    measurements: Value,
    #[serde(default)]
    callpaths: Vec<Value>,
    #[serde(default)]
    metrics: Vec<Value>,
    #[serde(default)]
    coordinates: Vec<Value>,
}

fn recognises(head: &[u8]) -> bool {
    let has = |keys: &[&str]| keys.iter().all(|key| has_key(head, key));
    json::document_start(head).is_some()
        && (has(&["measurements", "point", "values"])
            || has(&["parameter_value_pairs"])
            || has(&["coordinate_id", "callpath_id"]))
        && !is_markdown(head)
}

fn read(source: &mut Source, context: &mut Context) -> Result<Vec<Run>> {
    let bytes = source.read_all()?;
    let document: Document = json::parse(&bytes).or_else(|_| json::parse(&plain_json(&bytes)))?;
    let mut results = Results::default();
    match &document.measurements {
        Value::Object(paths) => nested(&document.parameters, paths, &mut results, context)?,
        other => joined(&document, items(other), &mut results, context),
    }
    finish(results, context)
}

fn nested(
    names: &[Value],
    paths: &serde_json::Map<String, Value>,
    results: &mut Results,
    context: &mut Context,
) -> Result<()> {
    let names: Option<Vec<&str>> = names.iter().map(Value::as_str).collect();
    let names = names.ok_or_else(|| Error::malformed("\"parameters\" must be a list of names"))?;
    for (path, metrics) in paths {
        for (metric, measurements) in metrics.as_object().into_iter().flatten() {
            for measurement in items(measurements) {
                let point = items(&measurement["point"]);
                let at: Option<Parameters> = names
                    .iter()
                    .zip(point)
                    .map(|(&name, value)| Some((name.into(), parameter(value)?)))
                    .collect();
                let trouble = match at.filter(|_| point.len() == names.len()) {
                    Some(at) => add(results, path, metric, at, &measurement["values"]),
                    None => {
                        Some(left_out(format!("a point of {path} does not have one value per parameter")))
                    }
                };
                trouble.into_iter().for_each(|trouble| context.report(trouble));
            }
        }
    }
    Ok(())
}

fn joined(document: &Document, measurements: &[Value], results: &mut Results, context: &mut Context) {
    let [parameters, paths, metrics] = [&document.parameters, &document.callpaths, &document.metrics]
        .map(|table| by_id(table, |row| row["name"].as_str()));
    let points = by_id(&document.coordinates, |row| {
        let pair = |pair: &Value| {
            Some(((*parameters.get(&pair["parameter_id"])?).to_owned(), parameter(&pair["parameter_value"])?))
        };
        items(&row["parameter_value_pairs"]).iter().map(pair).collect::<Option<Parameters>>()
    });
    for row in measurements {
        let joined = (
            paths.get(&row["callpath_id"]),
            metrics.get(&row["metric_id"]),
            points.get(&row["coordinate_id"]),
        );
        let trouble = match joined {
            (Some(path), Some(metric), Some(at)) => add(results, path, metric, at.clone(), &row["value"]),
            _ => Some(left_out(format!("measurement {} refers to an id that the file lacks", row["id"]))),
        };
        trouble.into_iter().for_each(|trouble| context.report(trouble));
    }
}

fn by_id<'a, T>(table: &'a [Value], read: impl Fn(&'a Value) -> Option<T>) -> Map<&'a Value, T> {
    table.iter().filter_map(|row| Some((row.get("id")?, read(row)?))).collect()
}

fn left_out(cause: String) -> Diagnostic {
    Diagnostic::warning("malformed_line", format!("{cause}; it is left out"))
}
