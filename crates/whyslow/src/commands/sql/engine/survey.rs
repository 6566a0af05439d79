//! A first reading of all inputs. No row can be made before it, since a run's label, and whether a
//! file is skipped, depend on the other files.

use std::borrow::Cow;

use rayon::prelude::*;
use serde::{Deserialize, Serialize};
use whyslow_formats::dataset::Whole;
use whyslow_formats::dataset::tables::Entry;
use whyslow_formats::{Context, Item};
use whyslow_model::{OrderBy, Run, Wants};

use super::{Question, Ticket, decode};
use crate::load::grouping;
use crate::load::reading::{File, Outcome, Reading, gather};
use crate::{Diagnostic, Inputs, Result};

/// The positions of an item, and of a run in it.
#[derive(Clone, Copy, Default, Serialize, Deserialize)]
pub struct Surveyed(usize, usize);

/// What some inputs hold.
pub struct Survey {
    /// The items that have runs.
    pub listed: Vec<Listed>,
    pub findings: Findings,
}

/// An item, with an entry for each of its runs.
pub struct Listed {
    pub item: Item,
    pub ticket: Ticket,
    /// Its position among all items, as [`Survey::locally`] tells it.
    pub position: usize,
    pub entries: Vec<Entry>,
}

/// What a report says of its inputs.
#[derive(Clone, Serialize, Deserialize)]
pub struct Findings {
    pub(crate) files: Vec<File<Surveyed>>,
    pub diagnostics: Vec<Diagnostic>,
}

impl Survey {
    /// Reads the inputs here, handing each run to `keep` with the positions of its item and in that item.
    /// `one_by_one` holds a single file in memory at a time.
    pub fn locally(
        inputs: &Inputs,
        wants: &Wants,
        one_by_one: bool,
        keep: impl Fn(usize, usize, Run) + Sync,
    ) -> Result<Self> {
        let mut diagnostics = Vec::new();
        let reading = Reading::new(inputs, &mut diagnostics)?;
        let read = |position: usize| {
            let mut context = reading.context(&reading.items[position].1, wants.clone());
            if one_by_one {
                context.threads = rayon::current_num_threads();
            }
            let mut runs = 0;
            reading.read(position, context, |run| {
                keep(position, runs, run);
                runs += 1;
                Ok(Some(Surveyed::default()))
            })
        };
        let positions = 0..reading.items.len();
        let outcomes = inputs.pool()?.install(|| match one_by_one {
            true => positions.map(read).collect(),
            false => positions.into_par_iter().with_max_len(1).map(read).collect(),
        });
        Self::new(inputs, &reading, outcomes, diagnostics)
    }

    /// For writing a dataset. A lone trace is read whole at once, which saves reading it again.
    pub(crate) fn for_dataset(inputs: &Inputs) -> Result<(Self, Option<Whole>)> {
        let is_plain = inputs.format.is_none() && inputs.parameters_from.is_none() && inputs.dump.is_none();
        let is_lone_trace = matches!(&inputs.inputs[..], [input] if input.kept.is_none()
            && input.path().is_some_and(|path| path.is_file() && Whole::is_listed_alike(path)));
        if !(is_plain && is_lone_trace) {
            return Ok((Self::locally(inputs, &Wants::default(), false, |_, _, _| {})?, None));
        }
        let mut diagnostics = Vec::new();
        let reading = Reading::new(inputs, &mut diagnostics)?;
        let item = &reading.items[0].1;
        let whole =
            inputs.pool()?.install(|| Whole::read(item, None, reading.context(item, Wants::default())));
        inputs.progress.check()?;
        let whole = whole?;
        let (runs, context) =
            (whole.runs.iter().map(Cow::Borrowed).collect(), Context::new(Wants::default()));
        let mut outcome = Outcome::of_lent(Ok(runs), 0, None, context, |_| Ok(Some(Surveyed::default())));
        outcome.diagnostics.clone_from(&whole.diagnostics);
        Ok((Self::new(inputs, &reading, vec![outcome], diagnostics)?, Some(whole)))
    }

    /// Has `ask` put a question to each file elsewhere.
    pub fn remotely(
        inputs: &Inputs,
        wants: &Wants,
        ask: impl FnOnce(Question, Vec<Ticket>) -> Result<Vec<Vec<u8>>>,
    ) -> Result<Self> {
        let mut diagnostics = Vec::new();
        let reading = Reading::new(inputs, &mut diagnostics)?;
        let answers = ask(Question::Survey(wants.clone()), Ticket::of_all(inputs, &reading)?)?;
        let outcomes = answers.iter().map(|answer| decode(answer)).collect::<Result<_>>()?;
        Self::new(inputs, &reading, outcomes, diagnostics)
    }

    /// The entries of all files, in order of number.
    pub fn entries(&self) -> Vec<Entry> {
        let mut entries: Vec<_> = self.listed.iter().flat_map(|file| file.entries.clone()).collect();
        entries.order_by_key(|entry| entry.number);
        entries
    }

    fn new(
        inputs: &Inputs,
        reading: &Reading<'_>,
        mut outcomes: Vec<Outcome<Surveyed>>,
        mut diagnostics: Vec<Diagnostic>,
    ) -> Result<Self> {
        for (item, outcome) in outcomes.iter_mut().enumerate() {
            for (run, file) in outcome.files.iter_mut().flatten().enumerate() {
                file.summary = Some(Surveyed(item, run));
            }
        }
        let files = gather(reading, outcomes, &mut diagnostics)?;

        let mut entries = Vec::new();
        for (subject, files) in grouping::group(inputs, files.clone(), true, &mut Vec::new()) {
            for File { info, locations, spans, extent, summary, .. } in files {
                let (number, run) = (entries.len() as u64, subject.info.label.clone());
                let entry = Entry { number, run, info, files: 1, locations, spans, extent };
                entries.push((summary.unwrap_or_default(), entry));
            }
        }
        entries.order_by_key(|&(Surveyed(item, run), _)| (item, run));
        let listed = entries.chunk_by(|left, right| left.0.0 == right.0.0).map(|runs| {
            let position = runs[0].0.0;
            let (item, entries) =
                (&reading.items[position], runs.iter().map(|(_, entry)| entry.clone()).collect());
            Ok(Listed { ticket: Ticket::new(inputs, item)?, item: item.1.clone(), position, entries })
        });
        Ok(Self { listed: listed.collect::<Result<_>>()?, findings: Findings { files, diagnostics } })
    }
}
