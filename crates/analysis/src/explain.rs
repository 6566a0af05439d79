//! `explain`: every rule that the data supports, as one ranked list of findings, above each subject's tables.

use whyslow_diagnose::{needs_of, rules};
use whyslow_facts::device::Devices;
use whyslow_facts::engine::{Gathered, Need, Plan, Query, Summarised, Survey, need};
use whyslow_facts::flat::FlatProfile;
use whyslow_facts::selection::Selection;
use whyslow_facts::torch::Operations;
use whyslow_model::{Diagnostic, Report, Result, Run, Wants};

use crate::analysis::Analysis;
use crate::findings::add_findings;
use crate::section::Section;
use crate::{behaviour, blame, builds, gpu, growth, schedule, simulation, stats, steps, top};

/// The most specific comes first.
const SECTIONS: &[Section] = &[
    simulation::SECTION,
    schedule::SECTION,
    growth::SECTION,
    behaviour::SECTION,
    stats::SECTION,
    blame::SECTION,
    steps::SECTION,
    gpu::SECTION,
    blame::STRAGGLERS,
    builds::COMPILATIONS,
    builds::ACTIONS,
    top::frames::SECTION,
];

/// The facts that take longest, so that no thread is left alone with one at the end. The flat profile is second
/// because it needs none of the indexes that the first is building meanwhile.
const FIRST: &[Need] = &[need::<Operations>(), need::<FlatProfile>(), need::<Devices>()];

/// The options of `explain`.
#[derive(Clone, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct ExplainOptions {
    /// The options that every command shares. `top` also limits the findings.
    pub selection: Selection,
    /// The peak rates of the GPU, in place of those that whyslow knows.
    pub peaks: Option<gpu::Peaks>,
}

/// The `explain` analysis.
pub struct Explain {
    plan: Plan,
}

impl Explain {
    /// Checks the options.
    pub fn new(options: &ExplainOptions) -> Result<Self> {
        let query = Query::new(&options.selection)?;
        Ok(Self::asking(match options.peaks {
            Some(peaks) => query.with(peaks),
            None => query,
        }))
    }

    /// With the settings of particular facts.
    pub fn asking(query: Query) -> Self {
        let tabled = SECTIONS.iter().flat_map(|section| section.needs);
        Self { plan: Plan::new(query, FIRST.iter().chain(tabled).chain(needs_of(rules::EXPLAINING))) }
    }
}

impl Analysis for Explain {
    type Summary = Gathered;

    fn pictured(&self) -> Option<&Selection> {
        Some(&self.plan.query().selection)
    }

    fn wants(&self) -> Wants {
        self.plan.wants()
    }

    fn summarise(&self, run: &Run) -> Result<Option<Gathered>> {
        self.plan.gather(run).map(Some)
    }

    fn absorb(&self, earlier: &mut Gathered, later: &mut Gathered) {
        self.plan.absorb(earlier, later);
    }

    fn report(&self, runs: Vec<Summarised<Gathered>>, report: &mut Report) -> Result<()> {
        let survey = self.plan.merge(runs)?;
        let selection = &survey.query.selection;
        add_tables(&survey, report)?;
        add_findings(&survey, rules::EXPLAINING, selection.top, report);
        if survey.is_empty() {
            let message =
                "the input holds no spans, call paths or results to explain; record a trace with durations";
            report.diagnostics.push(Diagnostic::warning("nothing_to_explain", message));
        } else if report.findings.is_empty() {
            selection.explain_no_rows(report);
        }
        Ok(())
    }
}

fn add_tables(survey: &Survey, report: &mut Report) -> Result<()> {
    for section in SECTIONS.iter().filter(|section| section.needs[0].is_met(survey)) {
        let first_table = report.tables.len();
        (section.tables)(survey, report)?;
        for table in &mut report.tables[first_table..] {
            table.name = format!("{}.{}", section.prefix, table.name);
        }
    }
    // A page shows every table. A screen has room for one, and only if there is a single run.
    if report.pictures.is_none() {
        let shown = report.tables.iter_mut().filter(|table| table.title.is_some() && !table.rows.is_empty());
        shown.skip(usize::from(survey.runs.len() == 1)).for_each(|table| table.title = None);
    }
    Ok(())
}
