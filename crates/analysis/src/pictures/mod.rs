//! The timelines and call trees that a page shows beside any analysis.
//!
//! `sketch` reduces a file to `lane`s, with `implied` for those that the file only implies, and `timeline`
//! joins a run's files.

mod implied;
mod lane;
mod look;
mod sketch;
mod timeline;

use std::sync::{Arc, Mutex};

use whyslow_facts::blame::rules::Rules;
use whyslow_facts::engine::Summarised;
use whyslow_facts::flat::StackFilter;
use whyslow_facts::selection::Selection;
use whyslow_model::{Picture, Report, Result, Run, Table, Wants};

use self::sketch::{Load, Sketch};
use crate::analysis::Analysis;
use crate::critical::{CriticalPath, CriticalPathOptions, CriticalPathSummary};
use crate::erased::{AnyAnalysis, AnySummary};
use crate::flame::Flame;

/// An analysis, and the pictures of the data that it looked at.
pub struct Pictured<'a> {
    analysis: &'a AnyAnalysis<'a>,
    selection: &'a Selection,
    stacks: Arc<StackFilter>,
    usual_rules: Rules,
    path: CriticalPath,
    /// Of the files read so far, so that each keeps no more than the page can still hold.
    load: Mutex<Load>,
}

/// What [`Pictured`] keeps of a file.
pub struct PicturedSummary {
    own: Option<AnySummary>,
    sketch: Option<Sketch>,
    flame: Option<Flame>,
    path: Option<CriticalPathSummary>,
}

impl<'a> Pictured<'a> {
    /// `selection` is that of [`Analysis::pictured`].
    pub fn new(analysis: &'a AnyAnalysis<'a>, selection: &'a Selection) -> Result<Self> {
        let mut options = CriticalPathOptions::default();
        options.selection.range.clone_from(&selection.range);
        let stacks =
            Arc::new(analysis.pictured_stacks().map(StackFilter::new).transpose()?.unwrap_or_default());
        Ok(Self {
            analysis,
            selection,
            stacks,
            usual_rules: Rules::default(),
            path: CriticalPath::new(&options)?,
            load: Mutex::default(),
        })
    }

    /// The table `segments` of the critical path: the report's own if it is whole, or else the default one.
    fn segments(&self, runs: Vec<Summarised<CriticalPathSummary>>, report: &Report) -> Option<Table> {
        report.table("segments").filter(|table| table.omitted == 0).cloned().or_else(|| {
            // A run without a critical path is drawn without one.
            let mut own = Report::default();
            self.path.report(runs, &mut own).ok()?;
            own.tables.into_iter().find(|table| table.name == "segments")
        })
    }
}

impl Analysis for Pictured<'_> {
    type Summary = PicturedSummary;

    fn wants(&self) -> Wants {
        let own = self.analysis.wants();
        let drawn = Wants { counters: true, instants: true, samples: true, ..self.path.wants() };
        Wants { raw: own.raw, all_arguments: true, ..own.union(drawn) }
    }

    fn summarise(&self, run: &Run) -> Result<Option<Self::Summary>> {
        let own = self.analysis.summarise(run)?;
        let mut sketch = Sketch::of(run, self.selection.interval(run)?);
        if let Some(sketch) = &mut sketch {
            let load = self.load.lock().expect("adding does not panic").add(sketch);
            sketch.fit(&load);
        }
        // With nothing that ties tracks together, the path would only retrace one of them.
        let is_tied = !run.timeline.links.is_empty() || run.schedule.is_some();
        let path = if is_tied { self.path.summarise(run)? } else { None };
        let rules = self.analysis.pictured_rules().unwrap_or(&self.usual_rules);
        let flame = Flame::of(run, self.selection, &self.stacks, rules)?;
        Ok(Some(PicturedSummary { own, sketch, flame, path }))
    }

    fn absorb(&self, earlier: &mut Self::Summary, later: &mut Self::Summary) {
        if let (Some(earlier), Some(later)) = (&mut earlier.own, &mut later.own) {
            self.analysis.absorb(earlier, later);
        }
    }

    fn report(&self, mut runs: Vec<Summarised<Self::Summary>>, report: &mut Report) -> Result<()> {
        self.analysis.report(picked(&mut runs, |each| each.own.take()), report)?;
        let segments = self.segments(picked(&mut runs, |each| each.path.take()), report);
        let load = *self.load.lock().expect("adding does not panic");
        let timelines = picked(&mut runs, |each| each.sketch.take()).into_iter();
        let timelines = timelines.map(|run| timeline::picture(run, &load, segments.as_ref()));
        let mut pictures: Vec<Picture> = timelines.collect();
        for run in picked(&mut runs, |each| each.flame.take()) {
            let (subject, mut flame) = run.merged(Flame::merge);
            flame.add_joint_imbalance(self.analysis.pictured_rules().unwrap_or(&self.usual_rules));
            pictures.push(flame.into_picture("flame", &subject.info.label));
        }
        let all = report.pictures.get_or_insert_default();
        all.large.extend(pictures);
        all.has_looked = true;
        Ok(())
    }
}

fn picked<S, T>(runs: &mut [Summarised<S>], pick: impl Fn(&mut S) -> Option<T>) -> Vec<Summarised<T>> {
    runs.iter_mut().filter_map(|run| run.pick(&pick)).collect()
}
