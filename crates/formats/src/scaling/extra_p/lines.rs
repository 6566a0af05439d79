//! A measurement per line: `{"params":{"p":4},"callpath":"a->b","metric":"time","value":1.5}`.

use serde::Deserialize;
use serde_json::{Map, Value};
use whyslow_model::{Parameters, Result, Run, limits};

use super::{UNNAMED_PATH, add, finish, parameter, plain_json};
use crate::input::{Context, Source};
use crate::registry::{Format, Reader};
use crate::scaling::is_markdown;
use crate::scaling::results::{Results, malformed_line};
use crate::text::{Lines, head_lines};

pub static JSON_LINES: Format = Format {
    name: "extrap-jsonl",
    description: "Extra-P's JSON Lines: a measurement per line, with params and value",
    reader: Reader::Stream { recognises: |head| starts_with_record(head, "\"params\""), read },
};

pub static TALPAS: Format = Format {
    name: "talpas",
    description: "Extra-P's Talpas lines: like JSON Lines, with parameters and semicolons",
    reader: Reader::Stream { recognises: |head| starts_with_record(head, "\"parameters\""), read },
};

#[derive(Deserialize)]
struct Record {
    #[serde(alias = "parameters")]
    params: Map<String, Value>,
    callpath: Option<String>,
    metric: Option<String>,
    value: Value,
}

fn parse(line: &[u8]) -> serde_json::Result<Record> {
    let line = line.strip_suffix(b",").unwrap_or(line);
    serde_json::from_slice(line).or_else(|_| serde_json::from_slice(&plain_json(line)))
}

fn starts_with_record(head: &[u8], key: &str) -> bool {
    let is_record = |line: &str| {
        line.trim_start().starts_with('{') && line.contains(key) && parse(line.as_bytes()).is_ok()
    };
    head_lines(head).take(limits::PREAMBLE_LINES).any(|line| is_record(&line)) && !is_markdown(head)
}

fn read(source: &mut Source, context: &mut Context) -> Result<Vec<Run>> {
    let (mut results, mut lines) = (Results::default(), Lines::new(source));
    while let Some(line) = lines.next_line()? {
        let text = line.bytes.trim_ascii();
        if text.is_empty() || text.starts_with(b"#") {
            continue;
        }
        let Record { params, callpath, metric, value } = match parse(text) {
            Ok(record) => record,
            Err(error) => {
                let error = error.to_string();
                let cause = error.split(" at line ").next().unwrap_or_default();
                context.report(malformed_line(
                    line.number,
                    format!("not a measurement ({cause}); it is left out"),
                ));
                continue;
            }
        };
        let at: Option<Parameters> =
            params.into_iter().map(|(name, value)| Some((name, parameter(&value)?))).collect();
        let (path, metric) = (callpath.as_deref().unwrap_or(UNNAMED_PATH), metric.unwrap_or_default());
        let trouble = match at {
            Some(at) => {
                add(&mut results, path, &metric, at, &value).map(|trouble| trouble.at_line(line.number))
            }
            None => Some(malformed_line(
                line.number,
                "a parameter is neither a number nor a word; the line is left out",
            )),
        };
        trouble.into_iter().for_each(|trouble| context.report(trouble));
    }
    finish(results, context)
}
