//! Every analysis as one type, so that the code which reads, groups and draws files is compiled only once.

use std::any::Any;

use whyslow_facts::blame::rules::Rules;
use whyslow_facts::engine::Summarised;
use whyslow_facts::flat::Stacks;
use whyslow_facts::selection::Selection;
use whyslow_model::{Report, Result, Run, Wants};

use crate::analysis::Analysis;

/// The summary of some analysis.
pub type AnySummary = Box<dyn Any + Send>;

/// Some analysis. It must only be given summaries that it has made.
pub type AnyAnalysis<'a> = dyn Analysis<Summary = AnySummary> + 'a;

/// Makes an [`AnyAnalysis`] of an analysis.
pub struct Erased<'a, A>(pub &'a A);

const OWN: &str = "an analysis is given its own summaries";

impl<A: Analysis> Analysis for Erased<'_, A> {
    type Summary = AnySummary;

    fn wants(&self) -> Wants {
        self.0.wants()
    }

    fn pictured(&self) -> Option<&Selection> {
        self.0.pictured()
    }

    fn pictured_stacks(&self) -> Option<&Stacks> {
        self.0.pictured_stacks()
    }

    fn pictured_rules(&self) -> Option<&Rules> {
        self.0.pictured_rules()
    }

    fn summarise(&self, run: &Run) -> Result<Option<AnySummary>> {
        Ok(self.0.summarise(run)?.map(|summary| Box::new(summary) as AnySummary))
    }

    fn take(&self, run: Run) -> Result<Option<AnySummary>> {
        Ok(self.0.take(run)?.map(|summary| Box::new(summary) as AnySummary))
    }

    fn absorb(&self, earlier: &mut AnySummary, later: &mut AnySummary) {
        self.0.absorb(earlier.downcast_mut().expect(OWN), later.downcast_mut().expect(OWN));
    }

    fn report(&self, runs: Vec<Summarised<AnySummary>>, report: &mut Report) -> Result<()> {
        let own = |run: Summarised<AnySummary>| run.map(|summary| *summary.downcast().expect(OWN));
        self.0.report(runs.into_iter().map(own).collect(), report)
    }
}
