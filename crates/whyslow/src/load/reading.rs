//! Reads and summarises every file, in parallel.

use std::borrow::Cow;
use std::ops::Range;

use rayon::prelude::*;
use regex::Regex;
use serde::{Deserialize, Serialize};
use whyslow_analysis::{AnyAnalysis, AnySummary};
use whyslow_formats::{Context, Item, Origin, discover, format_named, with_one_dump};
use whyslow_model::{
    Diagnostic, Error, ErrorKind, Interval, Parameter, Result, Run, RunInfo, Severity, Wants,
};

use super::adding::Adding;
use super::kept::KeptItem;
use super::{Inputs, Joining};

/// Items are read in rounds, between which summaries are added up. With this many, threads seldom wait.
const ITEMS_PER_THREAD: usize = 32;
const LEAST_AT_ONCE: usize = 256;

/// One run of one file, after its data has been dropped.
#[derive(Clone, Serialize, Deserialize)]
pub struct File<S> {
    /// The position of the input that it was found in.
    pub(crate) input: usize,
    pub(crate) info: RunInfo,
    /// Whether its file gave other runs too.
    pub(crate) has_siblings: bool,
    pub(crate) locations: usize,
    pub(crate) spans: usize,
    pub(crate) extent: Option<Interval>,
    pub(crate) summary: Option<S>,
}

/// What came of reading one item.
#[derive(Serialize, Deserialize)]
pub struct Outcome<S> {
    pub(crate) files: Result<Vec<File<S>>>,
    pub(crate) diagnostics: Vec<Diagnostic>,
}

/// The items of some inputs, each with the position of its input, ready to be read.
pub(crate) struct Reading<'a> {
    inputs: &'a Inputs,
    pattern: Option<Regex>,
    pub items: Vec<(usize, Item)>,
}

impl<'a> Reading<'a> {
    pub fn new(inputs: &'a Inputs, diagnostics: &mut Vec<Diagnostic>) -> Result<Self> {
        Self::of_items(inputs, find_items(inputs, |_, more| diagnostics.extend(more))?)
    }

    pub(super) fn of_items(inputs: &'a Inputs, items: Vec<(usize, Item)>) -> Result<Self> {
        let pattern = inputs.parameters_from.as_deref().map(parameter_pattern).transpose()?;
        inputs.progress.set(0, items.iter().map(|(_, item)| item.bytes).sum());
        Ok(Self { inputs, pattern, items })
    }

    /// The context for reading `item` while the current pool reads the others.
    pub fn context(&self, item: &Item, wants: Wants) -> Context {
        let mut context = Context::new(wants);
        context.wants.csv_columns.clone_from(&self.inputs.csv_columns);
        // A file gets threads in proportion to its size, so one large file among small ones gets all.
        let total_bytes = self.inputs.progress.bytes_total().max(1);
        let share = if self.items.len() == 1 { 1.0 } else { item.bytes as f64 / total_bytes as f64 };
        context.threads = ((rayon::current_num_threads() as f64 * share).round() as usize).max(1);
        context.progress = self.inputs.progress.meter.clone();
        context
    }

    /// Reads and summarises the item at `position`.
    pub fn read<S>(
        &self,
        position: usize,
        context: Context,
        mut summarise: impl FnMut(Run) -> Result<Option<S>>,
    ) -> Outcome<S> {
        self.lend(position, context, |run| summarise(run.into_owned()))
    }

    /// Reads and summarises every item, in parallel.
    pub fn read_all(&self, analysis: &AnyAnalysis<'_>, joining: Joining) -> Vec<Outcome<AnySummary>> {
        let summarise = |run| match run {
            Cow::Borrowed(run) => analysis.summarise(run),
            Cow::Owned(run) => analysis.take(run),
        };
        let (wants, mut adding) =
            (analysis.wants(), Adding::new(self.inputs, analysis, joining == Joining::Allowed));
        let at_once = (ITEMS_PER_THREAD * rayon::current_num_threads()).max(LEAST_AT_ONCE);
        for first in (0..self.items.len()).step_by(at_once) {
            let outcomes = self.lend_each(first..self.items.len().min(first + at_once), &wants, summarise);
            outcomes.into_iter().for_each(|outcome| adding.push(outcome));
        }
        adding.outcomes
    }

    /// Reads and summarises the items at `positions`, in parallel.
    pub(super) fn lend_each<S: Send>(
        &self,
        positions: Range<usize>,
        wants: &Wants,
        summarise: impl Fn(Cow<'a, Run>) -> Result<Option<S>> + Sync,
    ) -> Vec<Outcome<S>> {
        let lend = |position: usize| {
            self.lend(position, self.context(&self.items[position].1, wants.clone()), &summarise)
        };
        positions.into_par_iter().with_max_len(1).map(lend).collect()
    }

    /// As [`Self::read`], where the runs of a loaded input are only borrowed.
    fn lend<S>(
        &self,
        position: usize,
        mut context: Context,
        mut summarise: impl FnMut(Cow<'a, Run>) -> Result<Option<S>>,
    ) -> Outcome<S> {
        let ((input, item), progress) = (&self.items[position], &self.inputs.progress);
        let runs = progress.check().and_then(|()| match self.kept(position) {
            Some(kept) => kept.lend(&mut context),
            None => Ok(item.read(&mut context)?.into_iter().map(Cow::Owned).collect()),
        });
        // A reader takes being cancelled for a file that is truncated.
        let summarise = |run| progress.check().and_then(|()| summarise(self.with_dump(run)?));
        Outcome::of_lent(runs, *input, self.pattern.as_ref(), context, summarise)
    }

    fn with_dump(&self, run: Cow<'a, Run>) -> Result<Cow<'a, Run>> {
        let Some(number) = self.inputs.dump else { return Ok(run) };
        Ok(with_one_dump(&run, number)?.map_or(run, Cow::Owned))
    }

    fn kept(&self, position: usize) -> Option<&'a KeptItem> {
        let input = self.items[position].0;
        let kept = self.inputs.inputs[input].kept.as_deref()?;
        Some(&kept.items[position - self.items.partition_point(|&(earlier, _)| earlier < input)])
    }
}

impl<S: Send + 'static> Outcome<S> {
    /// With summaries that an [`AnyAnalysis`] takes.
    pub(crate) fn erased(self) -> Outcome<AnySummary> {
        let erased = |File { input, info, has_siblings, locations, spans, extent, summary }: File<S>| {
            let summary = summary.map(|summary| Box::new(summary) as AnySummary);
            File { input, info, has_siblings, locations, spans, extent, summary }
        };
        let files = self.files.map(|files| files.into_iter().map(erased).collect());
        Outcome { files, diagnostics: self.diagnostics }
    }
}

impl<S> Outcome<S> {
    pub(crate) fn of(
        runs: Result<Vec<Run>>,
        input: usize,
        pattern: Option<&Regex>,
        context: Context,
        mut summarise: impl FnMut(Run) -> Result<Option<S>>,
    ) -> Self {
        let runs = runs.map(|runs| runs.into_iter().map(Cow::Owned).collect());
        Self::of_lent(runs, input, pattern, context, |run| summarise(run.into_owned()))
    }

    pub(crate) fn of_lent<'a>(
        runs: Result<Vec<Cow<'a, Run>>>,
        input: usize,
        pattern: Option<&Regex>,
        mut context: Context,
        mut summarise: impl FnMut(Cow<'a, Run>) -> Result<Option<S>>,
    ) -> Self {
        let has_siblings = runs.as_ref().is_ok_and(|runs| runs.len() > 1);
        let file = |mut run: Cow<'a, Run>| {
            if let Some(pattern) = pattern {
                add_parameters(&mut run.to_mut().info, pattern, &mut context);
            }
            let (locations, spans, extent) =
                (run.location_count(), run.timeline.span_count(), run.timeline.extent());
            let info = run.info.clone();
            let summary = summarise(run).map_err(|error| error.in_file(&info.file))?;
            Ok(File { input, info, has_siblings, locations, spans, extent, summary })
        };
        let files = runs.and_then(|runs| runs.into_iter().map(file).collect());
        Self { files, diagnostics: context.diagnostics.into_vec() }
    }
}

/// The files in the outcomes of all items, in order. A file that cannot be read is an error if the
/// user named it or no other can be read either; otherwise it becomes a diagnostic.
pub(crate) fn gather<S>(
    Reading { inputs, items, .. }: &Reading<'_>,
    outcomes: Vec<Outcome<S>>,
    diagnostics: &mut Vec<Diagnostic>,
) -> Result<Vec<File<S>>> {
    inputs.progress.check()?;
    let (mut files, mut failures) = (Vec::new(), Vec::new());
    for ((_, item), Outcome { files: outcome, diagnostics: reported }) in items.iter().zip(outcomes) {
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

/// The items of all inputs, in order. `note` is given the position of each input, and its diagnostics.
pub(super) fn find_items(
    inputs: &Inputs,
    mut note: impl FnMut(usize, Vec<Diagnostic>),
) -> Result<Vec<(usize, Item)>> {
    let format = inputs.format.as_deref().map(format_named).transpose()?;
    if inputs.inputs.is_empty() {
        return Err(Error::usage("no input was given"));
    } else if inputs.inputs.iter().filter(|input| input.path.is_none() && input.kept.is_none()).count() > 1 {
        return Err(Error::usage("standard input can be read only once"));
    }
    let mut items = Vec::new();
    for (position, input) in inputs.inputs.iter().enumerate() {
        let mut diagnostics = Vec::new();
        let found = match (&input.kept, &input.path) {
            (Some(kept), _) => {
                kept.check_settings(inputs)?;
                diagnostics.clone_from(&kept.diagnostics);
                kept.items.iter().map(|kept| kept.item.clone()).collect()
            }
            (None, Some(path)) => discover(path, format, &mut diagnostics)?,
            (None, None) => vec![Item { origin: Origin::Stdin, format, bytes: 0, in_folder: false }],
        };
        note(position, diagnostics);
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

pub(crate) fn parameter_pattern(text: &str) -> Result<Regex> {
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
