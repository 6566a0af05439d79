//! Runs an analysis over inputs: read each file, summarise it, group the files into runs, report.

mod adding;
pub(crate) mod grouping;
mod held;
mod inputs;
mod kept;
mod loaded;
pub(crate) mod overview;
mod progress;
pub(crate) mod reading;
mod rows;
pub(crate) mod stream;

use whyslow_analysis::{Analysis, AnyAnalysis, AnySummary, Erased, Pictured};
use whyslow_facts::engine::{Part, Summarised};
use whyslow_model::{Error, ErrorKind, Report, Result, limits};

pub use inputs::{Input, Inputs};
pub use loaded::{Loaded, load};
pub use progress::Progress;
pub(crate) use progress::Stage;
use reading::{Outcome, Reading};

/// Whether inputs that are files of one job become one run.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Joining {
    Allowed,
    /// Each input is one side of a comparison.
    Never,
}

impl Inputs {
    pub(crate) fn analyse<A: Analysis>(&self, command: &'static str, analysis: &A) -> Result<Report> {
        self.analyse_joining(command, &Erased(analysis), Joining::Allowed)
    }

    pub(crate) fn analyse_joining(
        &self,
        command: &'static str,
        analysis: &AnyAnalysis<'_>,
        joining: Joining,
    ) -> Result<Report> {
        let analyse = |analysis: &AnyAnalysis<'_>| {
            self.analyse_with(command, analysis, joining, &|reading| Ok(reading.read_all(analysis, joining)))
        };
        match analysis.pictured().filter(|_| self.pictures) {
            Some(selection) => analyse(&Erased(&Pictured::new(analysis, selection)?)),
            None => analyse(analysis),
        }
    }

    /// As [`Self::analyse_joining`], where `read` gives the outcome of each item.
    pub(crate) fn analyse_with(
        &self,
        command: &'static str,
        analysis: &AnyAnalysis<'_>,
        joining: Joining,
        read: &(dyn Fn(&Reading<'_>) -> Result<Vec<Outcome<AnySummary>>> + Sync),
    ) -> Result<Report> {
        let may_join = joining == Joining::Allowed;
        let inputs = &if may_join {
            self.with_whole_databases()
        } else {
            self.clone().with_sources_of_datasets(false)
        };
        self.pool()?.install(|| {
            let mut report = Report::default();
            report.command = command;
            report.pictures = self.pictures.then(Default::default);
            let reading = Reading::new(inputs, &mut report.diagnostics)?;
            let files = reading::gather(&reading, read(&reading)?, &mut report.diagnostics)?;
            self.progress.enter(Stage::Analysing);
            let runs = grouping::group(inputs, files, may_join, &mut report.diagnostics);
            let runs_table = overview::describe(&runs, &mut report);

            let summarised = runs.into_iter().filter_map(|(subject, files)| {
                let parts = files
                    .into_iter()
                    .filter_map(|file| Some(Part { info: file.info, summary: file.summary? }));
                Some(Summarised { subject, parts: parts.collect() }).filter(|run| !run.parts.is_empty())
            });
            analysis.report(summarised.collect(), &mut report)?;
            self.progress.check()?;
            report.tables.push(runs_table);
            Ok(report)
        })
    }

    pub(crate) fn pool(&self) -> Result<rayon::ThreadPool> {
        let threads = match self.threads {
            0 => std::thread::available_parallelism().map_or(1, usize::from),
            threads => threads.min(limits::THREADS),
        };
        let pool = rayon::ThreadPoolBuilder::new().num_threads(threads).build();
        pool.map_err(|error| Error::new(ErrorKind::Io, format!("cannot start {threads} threads: {error}")))
    }
}
