//! What is kept of one file's device work.

use serde::{Deserialize, Serialize};
use whyslow_model::{Interval, MemoryPeak, Role};

use super::counting::Counted;
use super::lost::lost_launches;
use super::scope::{Choice, Scope};
use super::times::{Coverage, Times};
use super::usage::Usage;
use crate::engine::File;
use crate::launches::Launches;
use crate::steps::{Step, Steps};

#[derive(Debug, Serialize, Deserialize)]
pub struct DeviceFile {
    /// The start of the file's first span.
    pub first: i64,
    /// Those in the selection.
    pub steps: Vec<Step>,
    pub devices: Vec<Device>,
    pub has_collectives: bool,
    /// The launches whose work is not recorded, though that of later ones is.
    pub lost_launches: usize,
}

#[derive(Debug, Serialize, Deserialize)]
pub struct Device {
    pub name: String,
    pub usage: Usage,
    /// The same over the typical steps, if there are steps.
    pub typical: Option<Usage>,
    /// For each of [`DeviceFile::steps`].
    pub by_step: Vec<Times>,
    pub memory: Option<MemoryPeak>,
}

impl DeviceFile {
    pub(super) fn new(file: &File<'_>) -> Self {
        let (steps, launches) = (file.index::<Steps>(), file.index::<Launches>());
        let range = file.range.unwrap_or(Interval::ALL);
        let chosen = file.query.settings::<Choice>().and_then(|choice| choice.step);
        let is_selected = |step: &Step| {
            chosen.is_none_or(|number| step.number == number) && step.time.within(range).is_some()
        };
        let ops = || launches.devices.iter().flat_map(|work| &work.ops);
        let mut summary = Self {
            first: file.extent().map_or(0, |extent| extent.start),
            steps: steps.iter().copied().filter(is_selected).collect(),
            devices: Vec::new(),
            has_collectives: ops().any(|op| op.role == Role::Comm),
            lost_launches: 0,
        };
        if launches.devices.is_empty() {
            return summary;
        }

        let lost = lost_launches(file.run, &launches);
        summary.lost_launches = lost.len();
        for (position, work) in launches.devices.iter().enumerate() {
            let coverage = Coverage::new(work, &steps);
            let windows = steps.iter().zip(work.step_windows(&steps)).filter(|(step, _)| is_selected(step));
            let windows: Vec<(&Step, Interval)> = windows.collect();
            let scope = match chosen {
                Some(_) => Scope::new(windows.iter().map(|(_, window)| *window), range),
                None => Scope::new([Interval::ALL], range),
            };
            if scope.share(coverage.covered).is_some() {
                let counted =
                    Counted { file, work, coverage: &coverage, lost: &lost, lists_syncs: position == 0 };
                summary.devices.push(Device::new(&counted, scope, &windows));
            }
        }
        summary
    }

    /// How many steps [`Device::typical`] covers. If the selection has no typical step, those are all of them.
    pub fn typical_steps(&self) -> usize {
        match self.steps.iter().filter(|step| step.is_typical).count() {
            0 => self.steps.len(),
            typical => typical,
        }
    }
}

impl Device {
    fn new(counted: &Counted<'_>, scope: Scope, steps: &[(&Step, Interval)]) -> Self {
        let Counted { file, work, coverage, .. } = *counted;
        let range = file.range.unwrap_or(Interval::ALL);
        let any_typical = steps.iter().any(|(step, _)| step.is_typical);
        let typical = steps.iter().filter(|(step, _)| step.is_typical || !any_typical);
        let typical = Scope::new(typical.map(|(_, window)| *window), range);
        let times = |(_, window): &(&Step, Interval)| {
            window.within(range).map_or(Times::default(), |part| coverage.times(part))
        };
        let scopes = if steps.is_empty() { vec![scope] } else { vec![scope, typical] };
        let mut usages = counted.usage(&scopes).into_iter();
        let peaks = &file.run.timeline.memory_peaks;
        Self {
            name: work.device.clone(),
            usage: usages.next().expect("each scope has a usage"),
            typical: usages.next(),
            by_step: steps.iter().map(times).collect(),
            memory: peaks.iter().find(|(device, _)| *device == work.device).map(|(_, peak)| *peak),
        }
    }
}
