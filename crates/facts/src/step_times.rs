//! How long a run's steps take.

use whyslow_model::{Interval, OrderBy, Result, Wants};

use crate::engine::{Fact, Facts, File, Part, Query};
use crate::launches::Launches;
use crate::statistics::median;
use crate::steps::Steps;

/// The steps that lie wholly in the selected range, over all files of a run. There is at least one.
#[derive(Debug)]
pub struct StepTimes {
    /// The name that `top` and `tree` give all steps.
    pub label: String,
    /// The number of files that have steps.
    pub files: usize,
    /// The one with the shortest pace comes first.
    pub steps: Vec<TimedStep>,
}

#[derive(Debug)]
pub struct TimedStep {
    pub name: String,
    pub time: Interval,
    /// Its share of the slowest device's time, which is longer where the host runs ahead, or else its own length.
    pub paced: f64,
    pub file: String,
    /// The start of that file's first span.
    pub file_start: i64,
    /// Its position among the steps of that file.
    pub position: usize,
    pub steps_in_file: usize,
}

impl StepTimes {
    fn lengths(&self) -> impl Iterator<Item = f64> {
        self.steps.iter().map(|step| step.time.duration() as f64)
    }

    /// The lengths at which the program really proceeds. See [`TimedStep::paced`].
    pub fn paces(&self) -> impl Iterator<Item = f64> {
        self.steps.iter().map(|step| step.paced)
    }

    pub fn sum(&self) -> f64 {
        self.lengths().sum()
    }

    pub fn mean(&self) -> f64 {
        self.sum() / self.steps.len() as f64
    }

    pub fn median(&self) -> f64 {
        median(self.lengths()).unwrap_or(f64::NAN)
    }

    pub fn min(&self) -> f64 {
        self.lengths().fold(f64::NAN, f64::min)
    }

    pub fn max(&self) -> f64 {
        self.lengths().fold(f64::NAN, f64::max)
    }
}

impl Fact for StepTimes {
    type Part = Self;

    fn wants(_query: &Query) -> Wants {
        Wants { links: true, ..Wants::default() }
    }

    fn gather(file: &File<'_>) -> Result<Option<Self>> {
        let (run, range) = (file.run, file.range.unwrap_or(Interval::ALL));
        let all = file.index::<Steps>();
        let mut whole: Vec<_> = all.iter().enumerate().collect();
        whole.retain(|(_, step)| step.time.within(range) == Some(step.time));
        let Some((_, first)) = whole.first() else { return Ok(None) };
        let windows: Vec<_> =
            file.index::<Launches>().devices.iter().map(|work| work.step_windows(&all)).collect();
        let on_devices = |step: usize| {
            windows
                .iter()
                .map(|windows| windows[step].end - windows[step].start.max(all[step].time.start))
                .max()
        };
        let file_start = file.extent().map_or(0, |extent| extent.start);
        let timed = whole.iter().enumerate().map(|(position, &(number, step))| TimedStep {
            name: run.strings[run.frames[run.timeline.span(step.at).frame].name].to_owned(),
            time: step.time,
            paced: on_devices(number).unwrap_or(step.time.duration()) as f64,
            file: run.info.file.clone(),
            file_start,
            position,
            steps_in_file: whole.len(),
        });
        let label = run.label(run.timeline.span(first.at).frame).to_owned();
        Ok(Some(Self { label, files: 1, steps: timed.collect() }))
    }

    fn merge(parts: Vec<Part<Self>>, _run: &Facts) -> Result<Option<Self>> {
        let (label, files) = (parts[0].summary.label.clone(), parts.len());
        let mut steps: Vec<_> = parts.into_iter().flat_map(|part| part.summary.steps).collect();
        steps.order_by(|left, right| left.paced.total_cmp(&right.paced));
        Ok(Some(Self { label, files, steps }))
    }
}
