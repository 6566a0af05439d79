//! The runs of each program, gathered from all files.

use std::collections::BTreeSet;

use crate::engine::Summarised;
use whyslow_model::{
    CallCost, Calls, CallsBuilder, Diagnostic, Interval, Metric, OrderedMap, Parameter, Parameters, Result,
    Run, Setting, Status, StrId, Strings, Unit,
};

use crate::formulas::curve::number;
use crate::formulas::points::{ignore, left_out};
use crate::formulas::target::LOOK_AHEAD;

/// The program that ordinary traces are runs of.
const TRACED: &str = "trace";
pub const LATENCY: &str = "latency";

/// What `behaviour` keeps of a file.
#[derive(Debug)]
pub struct Recorded {
    /// What they call their latency is `metric`.
    pub calls: Calls,
    pub metric: Metric,
    /// Whether it is one run, of which a part is worth nothing.
    pub is_one_run: bool,
}

/// What `calls` measure, the latency first.
pub fn measurements(calls: &Calls) -> impl Iterator<Item = Metric> {
    std::iter::once(Metric::new(LATENCY, Unit::Nanoseconds)).chain(calls.measurements.iter().cloned())
}

impl Recorded {
    /// The calls of a log, in the measurement that is `wanted` or else the first that they have.
    pub fn of(calls: &Calls, wanted: Option<&str>) -> Option<Self> {
        let is_stated = |position: usize| {
            let sums = calls.settings.iter().map(|setting| {
                position.checked_sub(1).map_or(Some(&setting.latency), |other| setting.others.get(other))
            });
            sums.flatten().any(|sum| sum.count > 0.0)
        };
        let mut all = measurements(calls).enumerate();
        let (position, metric) = match wanted {
            Some(name) => all.find(|(_, metric)| name.eq_ignore_ascii_case(&metric.name))?,
            None => all
                .find(|&(position, _)| is_stated(position))
                .or_else(|| measurements(calls).enumerate().next())?,
        };
        let calls = if position == 0 { calls.clone() } else { calls.clone().measuring(position - 1) };
        Some(Self { calls, metric, is_one_run: false })
    }
}

#[derive(Debug)]
pub struct Program {
    pub name: String,
    /// What its settings call their latency.
    pub metric: String,
    pub unit: Unit,
    pub sites: Strings,
    /// Each with its own parameters.
    pub settings: Vec<Setting>,
    pub costs: Vec<CallCost>,
}

/// A trace as one run: each span is a call, in order of start, with its self time as the latency.
pub fn calls_of_spans(run: &Run, range: Interval) -> Option<Calls> {
    let (mut builder, mut has_calls) = (CallsBuilder::default(), false);
    for track in &run.timeline.tracks {
        let spans = run.nest(track, range);
        if has_calls && !spans.is_empty() {
            builder.end_thread();
        }
        for span in spans {
            let name = run.label(track.spans[span.index()].frame);
            builder.call(
                if name.is_empty() { "(unnamed)" } else { name },
                &[(CallsBuilder::LATENCY, span.self_time as f64)],
                std::iter::empty(),
                None,
            );
            has_calls = true;
        }
    }
    builder.end_run(TRACED, Parameters::new());
    builder.finish().filter(|_| has_calls)
}

pub fn programs(
    runs: Vec<Summarised<Recorded>>,
    ignored: &[String],
    diagnostics: &mut Vec<Diagnostic>,
) -> Result<Vec<Program>> {
    let mut files = Vec::new();
    for Summarised { subject, parts } in runs {
        for mut part in parts {
            if part.summary.is_one_run && part.info.status != Status::Complete {
                diagnostics.push(left_out(&subject.info.label, part.info.status));
                continue;
            }
            for setting in &mut part.summary.calls.settings {
                let own = std::mem::replace(&mut setting.parameters, part.info.parameters.clone());
                setting.parameters.extend(own);
            }
            let Recorded { calls, mut metric, is_one_run } = part.summary;
            if is_one_run {
                metric.unit = part.info.clock.unit();
            }
            files.push((metric, calls));
        }
    }
    let settings = files.iter_mut().flat_map(|(_, calls)| &mut calls.settings);
    ignore(ignored, settings.map(|setting| &mut setting.parameters))?;

    /// Of a program's settings, by their parameters.
    type Positions = OrderedMap<String, usize>;
    let mut programs: OrderedMap<(&str, &str, &Unit), (Program, Positions)> = OrderedMap::default();
    for (metric, calls) in &files {
        let mut own = BTreeSet::new();
        for from in &calls.settings {
            let entry = programs.entry((&from.program, &metric.name, &metric.unit));
            own.insert(entry.index());
            let (program, positions) =
                entry.or_insert_with(|| (Program::new(&from.program, metric), OrderedMap::default()));
            let position = *positions.entry(format!("{:?}", from.parameters)).or_insert_with(|| {
                program.settings.push(Setting { parameters: from.parameters.clone(), ..Setting::default() });
                program.settings.len() - 1
            });
            merge(&mut program.settings[position], from, |site| program.sites.intern(&calls.sites[site]));
        }
        for position in own {
            let (program, _) = &mut programs[position];
            let renumbered = |cost: &CallCost| {
                Some(CallCost {
                    site: program.sites.find(&calls.sites[cost.site])?,
                    others: Vec::new(),
                    ..cost.clone()
                })
            };
            program.costs.extend(calls.costs.iter().filter_map(renumbered));
        }
    }
    Ok(programs.into_values().map(|(program, _)| program).collect())
}

fn merge(into: &mut Setting, from: &Setting, mut renumber: impl FnMut(StrId) -> StrId) {
    into.runs += from.runs;
    into.latency.merge(from.latency);
    for (&site, visits) in &from.sites {
        into.sites.entry(renumber(site)).or_default().merge(visits);
    }
    for (&(source, target), &taken) in &from.edges {
        into.edges.entry((renumber(source), renumber(target))).or_default().merge(taken);
    }
}

impl Program {
    fn new(name: &str, metric: &Metric) -> Self {
        let Metric { name: metric, unit, .. } = metric.clone();
        Self {
            name: name.to_owned(),
            metric,
            unit,
            sites: Strings::default(),
            settings: Vec::new(),
            costs: Vec::new(),
        }
    }

    /// The name of an edge's end. `unnamed` stands for the start or the end of a run.
    pub fn state<'a>(&'a self, site: StrId, unnamed: &'a str) -> &'a str {
        if site == StrId::EMPTY { unnamed } else { &self.sites[site] }
    }

    pub fn parameters(&self) -> BTreeSet<&String> {
        self.settings.iter().flat_map(|setting| setting.parameters.keys()).collect()
    }

    /// The numbers that a parameter takes, rising.
    pub fn values(&self, name: &str) -> Vec<f64> {
        let mut values: Vec<_> =
            self.settings.iter().filter_map(|each| number(&each.parameters, name)).collect();
        values.sort_unstable_by(f64::total_cmp);
        values.dedup();
        values
    }

    /// The parameters of the runs that take longest or, without latencies, make the most calls.
    pub fn costliest(&self) -> Parameters {
        let calls = |setting: &Setting| setting.sites.values().map(|site| site.calls.mean).sum::<f64>();
        let by_cost = |left: &&Setting, right: &&Setting| {
            left.latency.mean.total_cmp(&right.latency.mean).then(calls(left).total_cmp(&calls(right)))
        };
        self.settings.iter().max_by(by_cost).map(|setting| setting.parameters.clone()).unwrap_or_default()
    }

    /// The costliest setting, taken further in each parameter that is at its largest there.
    pub fn look_ahead(&self) -> Parameters {
        let mut at = self.costliest();
        for (name, value) in &mut at {
            if let (Parameter::Number(value), [_, _, .., largest]) = (value, &self.values(name)[..])
                && value == largest
            {
                *value *= LOOK_AHEAD;
            }
        }
        at
    }

    /// A parameter of `at` whose value nothing can be said of: a new word, or a number never varied.
    pub fn unmeasured<'a>(&self, at: &'a Parameters) -> Option<(&'a String, &'a Parameter)> {
        at.iter().find(|&(name, value)| {
            let is_measured = self.settings.iter().any(|setting| setting.parameters.get(name) == Some(value));
            !is_measured && (matches!(value, Parameter::Word(_)) || self.values(name).len() < 2)
        })
    }
}
