//! Computes the facts that were asked for, each once and after those that it needs.

use std::sync::Arc;

use rayon::prelude::*;
use whyslow_model::{OrderBy, Result, Run, Wants};

use super::fact::{Gathered, Need};
use super::file::File;
use super::known::{Facts, Survey};
use super::query::Query;
use super::summarised::Summarised;

/// The facts of a smaller file are gathered too quickly for a second thread to help.
const LEAST_SPANS_TO_SHARE: usize = 20_000;

/// The facts that one command computes.
#[derive(Debug)]
pub struct Plan {
    query: Arc<Query>,
    needs: Vec<Need>,
}

impl Plan {
    pub fn new<'a>(query: Query, needs: impl IntoIterator<Item = &'a Need>) -> Self {
        let mut plan = Self { query: Arc::new(query), needs: Vec::new() };
        needs.into_iter().for_each(|need| plan.add(need));
        plan
    }

    fn add(&mut self, need: &Need) {
        if self.needs.iter().all(|known| known.fact != need.fact) {
            need.needs.iter().for_each(|earlier| self.add(earlier));
            self.needs.push(*need);
        }
    }

    pub fn query(&self) -> &Query {
        &self.query
    }

    /// What readers must keep.
    pub fn wants(&self) -> Wants {
        let wanted = self.needs.iter().map(|need| (need.wants)(&self.query));
        wanted.fold(self.query.selection.wants(), Wants::union)
    }

    /// What is kept of one file. Threads take up the facts in the order in which they were named.
    pub fn gather(&self, run: &Run) -> Result<Gathered> {
        let file = File::new(run, &self.query)?;
        let gather = |(position, need): (usize, &Need)| {
            let mut part = Gathered::default();
            (position, (need.gather)(&file, &mut part).map(|()| part))
        };
        let mut parts: Vec<_> = match run.timeline.span_count() < LEAST_SPANS_TO_SHARE {
            true => self.needs.iter().enumerate().map(gather).collect(),
            false => self.needs.iter().enumerate().par_bridge().map(gather).collect(),
        };
        parts.order_by_key(|&(position, _)| position);
        let mut gathered = Gathered::default();
        for (_, part) in parts {
            gathered.extend(part?);
        }
        Ok(gathered)
    }

    /// Moves the parts that add up from a later file of a run to an earlier one.
    pub fn absorb(&self, earlier: &mut Gathered, later: &mut Gathered) {
        self.needs.iter().for_each(|need| (need.absorb)(earlier, later));
    }

    /// Merges what was kept of each run's files.
    pub fn merge(&self, mut runs: Vec<Summarised<Gathered>>) -> Result<Survey> {
        let facts = runs.iter().map(|run| Facts::new(run.subject.clone(), Arc::clone(&self.query)));
        let mut survey = Survey::new(facts.collect(), Arc::clone(&self.query));
        for need in &self.needs {
            (need.merge)(&mut runs, &mut survey)?;
        }
        Ok(survey)
    }
}
