//! Reads and summarises every file, in parallel.

use std::sync::atomic::Ordering::Relaxed;

use rayon::prelude::*;
use regex::Regex;
use whyslow_analysis::Analysis;
use whyslow_formats::{Context, Item, Origin, discover, format_named};
use whyslow_model::{Diagnostic, Error, ErrorKind, Interval, Parameter, Result, Run, RunInfo, Severity};

use super::Inputs;

/// One run of one file, after its data has been dropped.
pub(super) struct File<S> {
    /// The position of the input that it was found in.
    pub input: usize,
    pub info: RunInfo,
    /// Whether its file gave other runs too.
    pub has_siblings: bool,
    pub locations: usize,
    pub spans: usize,
    pub extent: Option<Interval>,
    pub summary: Option<S>,
}

/// The files of `inputs`, in order. A file that cannot be read is an error if the user named it or
/// no other can be read either; otherwise it becomes a diagnostic.
pub(super) fn read<A: Analysis>(
    inputs: &Inputs,
    analysis: &A,
    threads: usize,
    diagnostics: &mut Vec<Diagnostic>,
) -> Result<Vec<File<A::Summary>>> {
    let pattern = inputs.parameters_from.as_deref().map(parameter_pattern).transpose()?;
    let items = items(inputs, diagnostics)?;
    let total_bytes: u64 = items.iter().map(|(_, item)| item.bytes).sum();
    inputs.progress.read.store(0, Relaxed);
    inputs.progress.total.store(total_bytes, Relaxed);

    let read_one = |(input, item): &(usize, Item)| {
        let mut context = Context::new(analysis.wants());
        context.wants.csv_columns.clone_from(&inputs.csv_columns);
        // A file gets threads in proportion to its size, so one large file among small ones gets all.
        let share = if items.len() == 1 { 1.0 } else { item.bytes as f64 / total_bytes.max(1) as f64 };
        context.threads = ((threads as f64 * share).round() as usize).max(1);
        context.progress = inputs.progress.read.clone();
        let files = item.read(&mut context).and_then(|runs| {
            let has_siblings = runs.len() > 1;
            let summarise = |mut run: Run| {
                if let Some(pattern) = &pattern {
                    add_parameters(&mut run.info, pattern, &mut context);
                }
                let (locations, spans, extent) =
                    (run.location_count(), run.timeline.span_count(), run.timeline.extent());
                let info = run.info.clone();
                let summary = analysis.take(run).map_err(|error| error.in_file(item.name()))?;
                Ok(File { input: *input, info, has_siblings, locations, spans, extent, summary })
            };
            runs.into_iter().map(summarise).collect::<Result<Vec<_>>>()
        });
        (files, context.diagnostics.into_vec())
    };
    let outcomes: Vec<_> = items.par_iter().with_max_len(1).map(read_one).collect();

    let (mut files, mut failures) = (Vec::new(), Vec::new());
    for ((_, item), (outcome, reported)) in items.iter().zip(outcomes) {
        let error = match outcome {
            Ok(more) => {
                files.extend(more);
                let named =
                    |each: Diagnostic| if each.file.is_some() { each } else { each.in_file(item.name()) };
                diagnostics.extend(reported.into_iter().map(named));
                continue;
            }
            Err(error) => error,
        };
        let (severity, code) = match error.kind {
            ErrorKind::UnknownFormat if item.in_folder => (Severity::Note, "skipped"),
            ErrorKind::Malformed | ErrorKind::MissingData => (Severity::Error, "unreadable"),
            ErrorKind::Io | ErrorKind::Limit if item.in_folder => (Severity::Error, "unreadable"),
            _ => return Err(error),
        };
        let file = error.file.clone().unwrap_or_else(|| item.name());
        diagnostics
            .push(Diagnostic::new(severity, code, format!("skipped: {}", error.message)).in_file(file));
        failures.push(error);
    }
    if files.is_empty() { Err(nothing_read(inputs, failures)) } else { Ok(files) }
}

fn items(inputs: &Inputs, diagnostics: &mut Vec<Diagnostic>) -> Result<Vec<(usize, Item)>> {
    let format = inputs.format.as_deref().map(format_named).transpose()?;
    if inputs.inputs.is_empty() {
        return Err(Error::usage("no input was given"));
    } else if inputs.inputs.iter().filter(|input| input.path.is_none()).count() > 1 {
        return Err(Error::usage("standard input can be read only once"));
    }
    let mut items = Vec::new();
    for (position, input) in inputs.inputs.iter().enumerate() {
        let found = match &input.path {
            Some(path) => discover(path, format, diagnostics)?,
            None => vec![Item { origin: Origin::Stdin, format, bytes: 0, in_folder: false }],
        };
        items.extend(found.into_iter().map(|item| (position, item)));
    }
    Ok(items)
}

fn nothing_read(inputs: &Inputs, failures: Vec<Error>) -> Error {
    if let Some(ours) = failures.iter().find(|error| error.kind != ErrorKind::UnknownFormat) {
        return ours.clone();
    }
    let message = match failures.first() {
        Some(first) => {
            format!("none of the files in this folder can be read ({} tried); {first}", failures.len())
        }
        None => "this folder holds no files".to_owned(),
    };
    Error::new(ErrorKind::UnknownFormat, message).in_file(inputs.inputs[0].argument())
}

fn parameter_pattern(text: &str) -> Result<Regex> {
    match Regex::new(text) {
        Ok(pattern) if pattern.capture_names().flatten().next().is_some() => Ok(pattern),
        _ => Err(Error::usage(
            r"--param-from needs a regular expression with named groups, such as 'n(?<n>\d+)'",
        )),
    }
}

fn add_parameters(info: &mut RunInfo, pattern: &Regex, context: &mut Context) {
    let Some(captures) = pattern.captures(&info.file) else {
        return context
            .diagnostics
            .add(Diagnostic::warning("no_parameters", "--param-from does not match this path"));
    };
    for name in pattern.capture_names().flatten() {
        if let Some(value) = captures.name(name) {
            info.parameters.insert(name.to_owned(), Parameter::parse(value.as_str()));
        }
    }
}
