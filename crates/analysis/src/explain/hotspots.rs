//! The frames that take the most time, on any trace or profile.

use whyslow_model::{Finding, Interval, LocationKind, Report, Result, Role, Run, counted, percent};

use crate::names::{pattern_for, short_name};
use crate::selection::Filter;
use crate::top::{Flat, Group, Query, Totals, frames_table, push_frames};
use crate::{Analysis, Selection, Subject, Summarised};

const MOST_HOTSPOTS: usize = 3;
/// The share below which a frame is no hotspot, unless it is the largest.
const HOTSPOT_SHARE: f64 = 0.05;
/// The share from which waiting gets a finding.
const WAITING_SHARE: f64 = 0.2;

pub(super) struct Hotspots {
    selection: Selection,
    filter: Filter,
}

pub(super) struct Summary {
    frames: Flat,
    /// By category, where labels are too detailed for any one to stand out, as a compiler's are.
    activities: Option<Flat>,
    /// The stack samples that a trace carries beside its spans.
    samples: Option<Flat>,
    operations: Flat,
    /// With a device, host time is only at stake while the device waits for it.
    has_device: bool,
}

impl Hotspots {
    pub fn new(selection: &Selection) -> Result<Self> {
        Ok(Self { selection: selection.clone(), filter: selection.name_filter()? })
    }

    fn ranked<'a>(&self, flat: &'a Flat) -> Vec<(&'a str, Totals)> {
        let mut rows = flat.ranked(|totals| totals.own);
        rows.retain(|(name, _)| self.filter.keeps(name));
        rows
    }

    /// A finding for each of the largest rows. Waits and headers get findings of their own. `next` gives a row's command.
    fn hotspots(&self, flat: &Flat, most: usize, next: impl Fn(&str) -> String) -> Vec<Finding> {
        let (whole, unit) = (flat.whole(), &flat.metric.unit);
        let working = self
            .ranked(flat)
            .into_iter()
            .filter(|(_, row)| !matches!(row.role, Role::Wait | Role::Include) && row.own > 0.0);
        let large = working
            .take(most)
            .enumerate()
            .filter(|(place, (_, row))| *place == 0 || row.own >= HOTSPOT_SHARE * whole);
        let finding = |(name, row): (&str, Totals)| {
            let count = row.count.filter(|&count| count > 1.0 && flat.metric.counted_by.is_none());
            let message = format!(
                "{} itself takes {}{}, {} of all {} ({}).",
                short_name(name),
                unit.show(row.own),
                count.map_or(String::new(), |count| format!(" in {}", counted(count as usize, "call"))),
                percent(row.own / whole),
                if flat.metric.name == "time" {
                    "recorded time".to_owned()
                } else {
                    format!("'{}'", flat.metric.name)
                },
                unit.show(whole),
            );
            Finding::new("hotspot", message)
                .at_stake(row.own, whole, unit.clone())
                .at_path([name])
                .next(next(name))
        };
        large.map(|(_, row)| finding(row)).collect()
    }

    fn waiting(&self, flat: &Flat, subject: &Subject) -> Option<Finding> {
        let waits: Vec<_> = self.ranked(flat).into_iter().filter(|(_, row)| row.role == Role::Wait).collect();
        let (waited, whole, unit) =
            (waits.iter().map(|(_, row)| row.own).sum::<f64>(), flat.whole(), &flat.metric.unit);
        let &(name, largest) = waits.first().filter(|_| waited > 0.0 && waited >= WAITING_SHARE * whole)?;
        let message = format!(
            "Threads wait or sleep for {}, {} of all recorded time; {} of that is in {}.",
            unit.show(waited),
            percent(waited / whole),
            unit.show(largest.own),
            short_name(name)
        );
        let finding = Finding::new("waiting", message).at_stake(waited, whole, unit.clone()).at_path([name]);
        Some(finding.next(self.callers(subject, name, self.selection.metric.as_deref())))
    }

    fn slowest_operation(&self, operations: &Flat, subject: &Subject) -> Option<Finding> {
        let rows = operations.ranked(|totals| totals.total);
        let &(name, row) = rows.iter().find(|(name, row)| row.total > 0.0 && self.filter.keeps(name))?;
        let message = format!(
            "Among async operations, {} stays open longest: {} over {}. They overlap, so this is latency, not work.",
            short_name(name),
            operations.metric.unit.show(row.total),
            counted(row.count.unwrap_or(0.0) as usize, "operation"),
        );
        Some(
            Finding::new("async_latency", message)
                .at_path([name])
                .next(subject.next("top", &["--filter", &pattern_for(name)])),
        )
    }

    fn callers(&self, subject: &Subject, name: &str, metric: Option<&str>) -> String {
        let (pattern, range) = (pattern_for(name), self.selection.range.as_ref().map(ToString::to_string));
        let mut options = vec!["--bottom-up", "--filter", &pattern];
        options.extend(metric.into_iter().flat_map(|metric| ["--metric", metric]));
        options.extend(range.iter().flat_map(|range| ["--range", range]));
        subject.next("tree", &options)
    }

    fn findings(&self, summary: &Summary, subject: &Subject) -> Vec<Finding> {
        let mut findings = Vec::new();
        if let Some(activities) = &summary.activities {
            let instances =
                |name: &str| subject.next("top", &["--filter", &format!("^{}( |$)", regex::escape(name))]);
            findings.extend(self.hotspots(activities, MOST_HOTSPOTS, instances));
        } else if !summary.has_device {
            let callers = |name: &str| self.callers(subject, name, self.selection.metric.as_deref());
            findings.extend(self.hotspots(&summary.frames, MOST_HOTSPOTS, callers));
            findings.extend(self.waiting(&summary.frames, subject));
        }
        if let Some(samples) = &summary.samples {
            findings.extend(
                self.hotspots(samples, 2, |name| self.callers(subject, name, Some(&samples.metric.name))),
            );
        }
        findings.extend(self.slowest_operation(&summary.operations, subject));
        findings
    }
}

impl Analysis for Hotspots {
    type Summary = Summary;

    fn summarise(&self, run: &Run) -> Result<Option<Summary>> {
        // A simulation's own section names its kernels, and says why they are slow.
        if run.simulation.is_some() {
            return Ok(None);
        }
        let Some(metric) = self.selection.tree_metric(run)? else { return Ok(None) };
        let range = self.selection.interval(run)?;
        let flat = |metric, by| Flat::new(run, metric, Query { by, range, repeat_recursion: false });
        let of_spans = metric.0.is_none();
        let detailed =
            run.frames.iter().any(|frame| frame.label != frame.name && frame.category == frame.name);
        let sampled =
            run.tree_metrics().into_iter().nth(1).filter(|_| of_spans && self.selection.metric.is_none());
        Ok(Some(Summary {
            activities: detailed.then(|| flat(metric.clone(), &Group::Category)).transpose()?,
            samples: sampled.map(|metric| flat(metric, &Group::Name)).transpose()?,
            frames: flat(metric, &Group::Name)?,
            operations: Flat::of_async(run, range.unwrap_or(Interval::ALL)),
            has_device: of_spans
                && run.locations.iter().any(|location| location.kind == LocationKind::Stream),
        }))
    }

    fn report(&self, runs: Vec<Summarised<Summary>>, report: &mut Report) -> Result<()> {
        let mut table = frames_table(runs.len()).titled("Where the time went");
        for run in runs {
            let (subject, summary) = run.merged(Summary::merge);
            let label = &subject.info.label;
            report
                .findings
                .extend(self.findings(&summary, &subject).into_iter().map(|finding| finding.in_run(label)));
            push_frames(
                &mut table,
                label,
                &summary.frames,
                &self.ranked(&summary.frames),
                self.selection.top,
            );
        }
        report.tables.push(table);
        Ok(())
    }
}

impl Summary {
    fn merge(&mut self, other: Self) {
        self.frames.merge(other.frames);
        Flat::merge_optional(&mut self.activities, other.activities);
        Flat::merge_optional(&mut self.samples, other.samples);
        self.operations.merge(other.operations);
        self.has_device |= other.has_device;
    }
}
