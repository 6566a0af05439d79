//! Extra-P's text: `PARAMETER`, `POINTS`, then per `REGION` and `METRIC` one `DATA` line per point.

use whyslow_model::{Diagnostic, Error, Parameter, Parameters, Result, Run, counted, limits};

use super::{UNNAMED_PATH, finish, metric};
use crate::input::{Context, Source};
use crate::registry::{Format, Reader};
use crate::scaling::is_markdown;
use crate::scaling::results::{Results, malformed_line, not_a_number, quoted};
use crate::text::{Lines, head_lines};

pub static FORMAT: Format = Format {
    name: "extrap-text",
    description: "Extra-P's text, with PARAMETER, POINTS, REGION, METRIC and DATA lines",
    reader: Reader::Stream { recognises, read },
};

/// A line's first word in upper case, and the rest.
fn keyword(line: &str) -> (String, &str) {
    let line = line.trim();
    let (word, rest) =
        line.split_at(line.find(|each: char| !each.is_ascii_alphabetic()).unwrap_or(line.len()));
    (word.to_ascii_uppercase(), rest.trim())
}

fn recognises(head: &[u8]) -> bool {
    let mut lines = head_lines(head).take(limits::PREAMBLE_LINES);
    let is_points = |(word, rest): (String, &str)| {
        word == "POINTS" && rest.starts_with(|first: char| first.is_ascii_digit() || "(-.".contains(first))
    };
    lines.any(|line| keyword(&line).0 == "PARAMETER")
        && lines.any(|line| is_points(keyword(&line)))
        && !is_markdown(head)
}

#[derive(Default)]
struct Experiment {
    names: Vec<String>,
    points: Vec<Parameters>,
    region: Option<String>,
    metric: String,
    /// The `DATA` lines since the last `REGION` or `METRIC`, and where the latest was.
    filled: usize,
    last_data: u64,
    results: Results,
}

fn read(source: &mut Source, context: &mut Context) -> Result<Vec<Run>> {
    let (mut experiment, mut lines) = (Experiment::default(), Lines::new(source));
    while let Some(line) = lines.next_line()? {
        let text = String::from_utf8_lossy(line.bytes);
        let (word, rest) = keyword(&text);
        match &*word {
            "PARAMETER" => experiment.names.extend(rest.split_whitespace().map(str::to_owned)),
            "POINTS" => {
                let added = experiment.add_points(uncommented(rest));
                added.map_err(|cause| Error::malformed(format!("line {}: {cause}", line.number)))?;
            }
            "REGION" => {
                experiment.end_block(context);
                experiment.region = Some(rest.to_owned());
            }
            "METRIC" => {
                experiment.end_block(context);
                rest.clone_into(&mut experiment.metric);
            }
            "DATA" => experiment.add_data(uncommented(rest), line.number, context),
            "" if uncommented(rest).is_empty() => {}
            _ if experiment.names.is_empty() => {}
            _ => context.report(malformed_line(line.number, format!("{} is left out", quoted(text.trim())))),
        }
    }
    experiment.end_block(context);
    finish(experiment.results, context)
}

fn uncommented(text: &str) -> &str {
    text.split('#').next().unwrap_or_default()
}

/// The values of a list. A comma inside one stays, since it may be a decimal mark.
fn values(list: &str) -> impl Iterator<Item = &str> {
    let words = list.split(|each: char| each.is_whitespace() || each == ';');
    words.map(|word| word.trim_matches(',')).filter(|word| !word.is_empty())
}

impl Experiment {
    fn add_points(&mut self, list: &str) -> Result<(), String> {
        let points: Vec<Vec<&str>> = match list.contains('(') {
            true => list.split(['(', ')']).map(|point| values(point).collect()).collect(),
            false => values(list).map(|value| vec![value]).collect(),
        };
        for point in points.into_iter().filter(|point| !point.is_empty()) {
            if point.len() != self.names.len() {
                let (has, needs) =
                    (counted(point.len(), "coordinate"), counted(self.names.len(), "parameter"));
                return Err(format!("a point has {has} for {needs}; write each as (1 2 ...)"));
            }
            let parameter = |(name, value): (&String, &str)| match Parameter::parse(value) {
                Parameter::Word(_) => Err(format!("the coordinate {} is not a number", quoted(value))),
                number => Ok((name.clone(), number)),
            };
            self.points.push(self.names.iter().zip(point).map(parameter).collect::<Result<_, _>>()?);
        }
        Ok(())
    }

    fn add_data(&mut self, list: &str, line: u64, context: &mut Context) {
        let Some(point) = self.points.get(self.filled) else {
            return context
                .report(malformed_line(line, "there are more DATA lines than points; it is left out"));
        };
        (self.filled, self.last_data) = (self.filled + 1, line);
        let case = self.results.case(self.region.as_deref().unwrap_or(UNNAMED_PATH), point.clone());
        let metric = metric(&mut self.results, &self.metric);
        for value in values(list).filter(|value| !self.results.add(case, metric, value.parse().ok())) {
            context.report(not_a_number(value).at_line(line));
        }
    }

    fn end_block(&mut self, context: &mut Context) {
        if (1..self.points.len()).contains(&self.filled) {
            let message = format!(
                "{} has {} for {}; they are taken to be those of the first points",
                quoted(self.region.as_deref().unwrap_or(UNNAMED_PATH)),
                counted(self.filled, "DATA line"),
                counted(self.points.len(), "point")
            );
            context.report(Diagnostic::warning("missing_points", message).at_line(self.last_data));
        }
        self.filled = 0;
    }
}
