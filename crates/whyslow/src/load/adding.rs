//! Adds up the summaries of a build's files while they are read, so that memory follows the distinct names and
//! not the number of files.

use std::path::PathBuf;

use whyslow_analysis::{AnyAnalysis, AnySummary};
use whyslow_model::{Job, Map, OrderedSet};

use super::Inputs;
use super::grouping::{Key, key, real_path};
use super::reading::{File, Outcome};

/// The outcomes so far. The first file of each build has absorbed the later ones.
pub(super) struct Adding<'a> {
    inputs: &'a Inputs,
    analysis: &'a AnyAnalysis<'a>,
    may_join: bool,
    pub outcomes: Vec<Outcome<AnySummary>>,
    /// For each build, the position of its first outcome, and the files that it holds.
    builds: Map<Key, (usize, OrderedSet<PathBuf>)>,
}

impl<'a> Adding<'a> {
    pub fn new(inputs: &'a Inputs, analysis: &'a AnyAnalysis<'a>, may_join: bool) -> Self {
        Self { inputs, analysis, may_join, outcomes: Vec::new(), builds: Map::default() }
    }

    pub fn push(&mut self, mut outcome: Outcome<AnySummary>) {
        if let Ok([file]) = outcome.files.as_deref_mut()
            && matches!(file.info.job, Some(Job::Piece(_)))
        {
            self.add(file);
        }
        self.outcomes.push(outcome);
    }

    fn add(&mut self, file: &mut File<AnySummary>) {
        let position = self.outcomes.len();
        let key = key(&self.inputs.inputs[file.input], file, position, self.may_join, false);
        let (first, paths) = self.builds.entry(key).or_insert_with(|| (position, OrderedSet::default()));
        // A file that is given a second time stays apart, for grouping to drop.
        if paths.insert(real_path(&file.info.file))
            && let Some(Outcome { files: Ok(first), .. }) = self.outcomes.get_mut(*first)
            && let (Some(earlier), Some(later)) = (&mut first[0].summary, &mut file.summary)
        {
            self.analysis.absorb(earlier, later);
        }
    }
}
