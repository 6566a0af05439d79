use std::io::Write;
use std::str::FromStr;

use whyslow_analysis::convert::{Gather, Gathered};
use whyslow_formats::export::{self, Chosen, Export};
use whyslow_model::Schedule;

use crate::{Diagnostic, Error, Inputs, Result, Selection};

/// A format that `convert` writes.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Target {
    /// One of the recorder's formats.
    Timeline(Export),
    /// Folded stacks, for flame graphs.
    Folded,
    /// A gzipped pprof profile.
    Pprof,
    /// speedscope's JSON.
    Speedscope,
    /// A folder of Parquet tables, which [`write_dataset`](crate::write_dataset) writes.
    Parquet,
}

/// Each target with its names, the usual one first.
const TARGETS: [(Target, &[&str]); 10] = [
    (
        Target::Timeline(Export::Chrome),
        &["chrome", "chrome-json", "trace-event", "perfetto", "json", "sim-trace"],
    ),
    (Target::Timeline(Export::ChromeRaw), &["chrome-raw", "raw"]),
    (Target::Timeline(Export::Ftrace), &["ftrace", "systrace", "smartperf"]),
    (Target::Timeline(Export::Tasks), &["tasks", "per-core", "cores", "swim", "sim-tasks"]),
    (Target::Timeline(Export::Pipes), &["pipes", "per-pipe", "pipe", "pipe-swim", "sim-pipes"]),
    (Target::Timeline(Export::Calendar), &["calendar", "sim-calendar"]),
    (Target::Folded, &["folded", "collapsed"]),
    (Target::Pprof, &["pprof"]),
    (Target::Speedscope, &["speedscope"]),
    (Target::Parquet, &["parquet"]),
];

impl FromStr for Target {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self> {
        let name = text.to_lowercase().replace('_', "-");
        let found = TARGETS.iter().find(|(_, names)| names.contains(&name.as_str()));
        found.map(|&(target, _)| target).ok_or_else(|| {
            let names = TARGETS.map(|(_, names)| names[0]).join(", ");
            Error::usage(format!("cannot write '{text}'; the formats are {names}"))
        })
    }
}

/// The options of `convert`.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct ConvertOptions {
    /// The format to write.
    pub to: Target,
    /// The range, the names and, for stacks, the metric to write.
    pub selection: Selection,
}

impl ConvertOptions {
    /// Writes all of the input.
    pub fn new(to: Target) -> Self {
        Self { to, selection: Selection::default() }
    }
}

/// Inputs that have been read, and can be written in another format.
#[derive(Debug)]
pub struct Conversion {
    options: ConvertOptions,
    gathered: Gathered,
    diagnostics: Vec<Diagnostic>,
}

/// Reads `inputs` for writing. Several ranks or runs are merged into one file.
pub fn convert(inputs: &Inputs, options: &ConvertOptions) -> Result<Conversion> {
    let gather = Gather::new(&options.selection, matches!(options.to, Target::Timeline(_)))?;
    let diagnostics = inputs.analyse("convert", &gather)?.diagnostics;
    Ok(Conversion { options: options.clone(), gathered: gather.finish(), diagnostics })
}

impl Conversion {
    /// Streams the result to `out`. Returns what was lost in reading, and what the format cannot hold.
    ///
    /// If the input lacks the data that the format is for, that is an error and nothing is written.
    pub fn write(self, out: &mut dyn Write) -> Result<Vec<Diagnostic>> {
        let Self { options, gathered: Gathered { files, schedules }, mut diagnostics } = self;
        let parts = files.iter().map(|file| Chosen {
            run: &file.run,
            prefix: file.prefix.clone(),
            range: file.range,
            frames: file.frames.clone(),
        });
        let (parts, metric) = (parts.collect::<Vec<_>>(), options.selection.metric.as_deref());
        let written = match options.to {
            Target::Folded => export::write_folded(&parts, metric, out),
            Target::Pprof => export::write_pprof(&parts, metric, out),
            Target::Speedscope => export::write_speedscope(&parts, metric, out),
            Target::Parquet => return Err(Error::usage("a dataset is a folder, which write_dataset writes")),
            Target::Timeline(export) => write_timeline(&parts, schedules, export, out),
        };
        diagnostics.extend(written.map_err(|error| match (error.kind, files.first()) {
            (crate::ErrorKind::Io, _) | (_, None) => error,
            (_, Some(first)) => error.in_file(&first.run.info.file),
        })?);
        Ok(diagnostics)
    }
}

fn write_timeline(
    parts: &[Chosen],
    mut schedules: Vec<Schedule>,
    export: Export,
    out: &mut dyn Write,
) -> Result<Vec<Diagnostic>> {
    let is_of_spans = matches!(export, Export::Chrome | Export::ChromeRaw | Export::Ftrace);
    let is_one_run = schedules.len() <= 1 && parts.iter().all(|part| part.prefix.is_empty());
    let mut notes = Vec::new();
    if !is_one_run && !schedules.is_empty() {
        if !is_of_spans {
            return Err(Error::usage(
                "this format holds one run, and the input has several; convert each by itself",
            ));
        }
        schedules.clear();
        notes.push(Diagnostic::note(
            "not_held",
            "in a timeline of several runs, tasks are plain spans without their graph",
        ));
    }
    let trace = export::trace_of(parts, schedules.pop().unwrap_or_default())?;
    export::require_data(&trace, export)?;
    notes.extend(export::write_trace(&trace, export, out)?);
    if is_of_spans {
        notes.extend(export::left_behind(parts));
    }
    Ok(notes)
}
