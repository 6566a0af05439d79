//! How long a step takes, and whether one stands out.

use whyslow_model::{Cell, Finding, Interval, Report, Result, Role, Run, counted};

use crate::gpu::steps::{Step, steps};
use crate::names::pattern_for;
use crate::subject::table_of_runs;
use crate::{Analysis, Selection, Summarised, TimeRange};

/// How many times the median a step must take to stand out.
const SLOW_FACTOR: f64 = 1.3;

pub(super) struct Steps {
    selection: Selection,
}

pub(super) struct Summary {
    /// The start of the file's first span.
    first: i64,
    /// The name that `top` and `tree` give all steps.
    label: String,
    steps: Vec<(String, Interval)>,
}

impl Steps {
    pub fn new(selection: &Selection) -> Self {
        Self { selection: selection.clone() }
    }
}

impl Analysis for Steps {
    type Summary = Summary;

    fn summarise(&self, run: &Run) -> Result<Option<Summary>> {
        let Some(step) = run.frames.iter().find(|frame| frame.role == Role::Step) else { return Ok(None) };
        let label = run.strings[step.label].to_owned();
        let range = self.selection.interval(run)?.unwrap_or(Interval::ALL);
        let whole_steps = steps(run).into_iter().filter(|step| step.time.within(range) == Some(step.time));
        let name = |step: &Step| run.strings[run.frames[run.timeline.span(step.at).frame].name].to_owned();
        let steps: Vec<_> = whole_steps.map(|step| (name(&step), step.time)).collect();
        Ok(run.timeline.extent().filter(|_| !steps.is_empty()).map(|extent| Summary {
            first: extent.start,
            label,
            steps,
        }))
    }

    fn report(&self, runs: Vec<Summarised<Summary>>, report: &mut Report) -> Result<()> {
        let mut table = table_of_runs("steps", runs.len(), &["steps", "mean", "median", "min", "max"]);
        for Summarised { subject, parts } in runs {
            let (label, unit) = (subject.info.label.as_str(), subject.info.clock.unit());
            let mut steps: Vec<_> = parts
                .iter()
                .flat_map(|part| part.summary.steps.iter().map(move |(name, step)| (part, name, *step)))
                .collect();
            steps.sort_by_key(|(.., step)| step.duration());
            let lengths: Vec<f64> = steps.iter().map(|(.., step)| step.duration() as f64).collect();
            let (count, sum) = (lengths.len(), lengths.iter().sum::<f64>());
            let (mean, median) = (sum / count as f64, (lengths[(count - 1) / 2] + lengths[count / 2]) / 2.0);
            let (min, max) = (lengths[0], lengths[count - 1]);
            let figures = [mean, median, min, max].map(|length| Cell::amount(length, &unit));
            table.push([&[label.into(), count.into()][..], &figures].concat());

            let files = if parts.len() > 1 { format!(" in {} files", parts.len()) } else { String::new() };
            let message = match count {
                1 => format!("The one recorded step takes {}.", unit.show(mean)),
                _ => format!(
                    "A step takes {} on average, from {} to {} over {}{files}.",
                    unit.show(mean),
                    unit.show(min),
                    unit.show(max),
                    counted(count, "step")
                ),
            };
            let next = subject.next("tree", &["--filter", &pattern_for(&parts[0].summary.label)]);
            let (part, _, typical) = steps[count / 2];
            let finding = Finding::new("step_time", message).in_file(&part.info.file).during(typical);
            report.findings.push(finding.in_run(label).next(next));

            let (part, name, slowest) = steps[count - 1];
            if part.summary.steps.len() >= 3 && median > 0.0 && max >= SLOW_FACTOR * median {
                let is_first = part.summary.steps[0].1 == slowest;
                let remark = if is_first { " A first step is often warm-up." } else { "" };
                let message = format!(
                    "{name} takes {}, {:.1} times the median step ({}).{remark}",
                    unit.show(max),
                    max / median,
                    unit.show(median)
                );
                let next = subject.next_on(
                    &[&part.info.file],
                    "top",
                    &["--range", &TimeRange::argument(slowest, part.summary.first)],
                );
                let finding =
                    Finding::new("slow_step", message).at_stake(max - median, sum / parts.len() as f64, unit);
                report
                    .findings
                    .push(finding.in_run(label).in_file(&part.info.file).during(slowest).next(next));
            }
        }
        report.tables.push(table);
        Ok(())
    }
}
