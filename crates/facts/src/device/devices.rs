//! The files of a run put together: a device's successive windows added up, and ranks side by side.

use whyslow_model::{MemoryPeak, OrderBy, OrderedMap, OrderedSet, Result, Wants};

use super::scope::Choice;
use super::summary::DeviceFile;
use super::usage::Usage;
use crate::engine::{Fact, Facts, File, Part, Query};
use crate::launches::{Launches, is_stream};

/// A device that is busy for less than this share of the busiest one's time takes no part in the job.
const BYSTANDER_SHARE: f64 = 0.01;

/// The accelerators of a run. With a [`Choice`], it is also known of a timeline that has none.
#[derive(Debug)]
pub struct Devices {
    /// In order of rank, then of time.
    pub files: Vec<Part<DeviceFile>>,
    pub workers: Vec<Worker>,
    /// The rank that the user asked about.
    pub rank: Option<u32>,
    pub typical: Typical,
}

/// One device of one rank.
#[derive(Debug, Default)]
pub struct Worker {
    pub rank: Option<u32>,
    pub device: String,
    pub usage: Usage,
    /// Over the typical steps or, without steps, the same.
    pub typical: Usage,
    /// The number of steps in `typical`.
    pub steps: usize,
    pub memory: Option<MemoryPeak>,
}

/// What the shown devices do in their typical steps.
#[derive(Debug, Default)]
pub struct Typical {
    /// Summed over the devices.
    pub usage: Usage,
    pub devices: f64,
    /// For each device.
    pub steps: f64,
    /// Whether some steps are left out as not typical.
    pub is_partial: bool,
}

impl Devices {
    pub fn shows(&self, rank: Option<u32>) -> bool {
        self.rank.is_none() || self.rank == rank
    }

    pub fn shown_files(&self) -> impl Iterator<Item = &Part<DeviceFile>> {
        self.files.iter().filter(|file| self.shows(file.info.rank()))
    }

    pub fn shown_workers(&self) -> impl Iterator<Item = &Worker> {
        self.workers.iter().filter(|worker| self.shows(worker.rank))
    }

    /// The sum of the shown workers' usages.
    pub fn total(&self) -> Usage {
        let mut total = Usage::default();
        self.shown_workers().for_each(|worker| total.add(&worker.usage));
        total
    }

    pub fn ranks(&self) -> OrderedSet<u32> {
        self.files.iter().filter_map(|file| file.info.rank()).collect()
    }

    fn add_up_typical(&self) -> Typical {
        let busiest = self.shown_workers().map(|worker| worker.typical.times.busy).fold(0.0, f64::max);
        let mut typical = Typical::default();
        for worker in self.shown_workers() {
            if worker.typical.times.busy >= BYSTANDER_SHARE * busiest {
                typical.usage.add(&worker.typical);
                typical.devices += 1.0;
                typical.steps += worker.steps as f64;
            }
        }
        typical.steps /= typical.devices.max(1.0);
        let is_mixed = |file: &Part<DeviceFile>| file.summary.typical_steps() < file.summary.steps.len();
        typical.is_partial = self.shown_files().any(is_mixed);
        typical
    }
}

impl Fact for Devices {
    type Part = DeviceFile;

    fn wants(_query: &Query) -> Wants {
        Wants { links: true, devices: true, shapes: true, ..Wants::default() }
    }

    fn gather(file: &File<'_>) -> Result<Option<DeviceFile>> {
        let tracks = file.run.timeline.tracks.len();
        let has_streams = (0..tracks).any(|track| is_stream(file.run, track));
        if tracks == 0 || !has_streams && file.query.settings::<Choice>().is_none() {
            return Ok(None);
        }
        let summary = DeviceFile::new(file);
        // A file that merely lies outside the selection is not one that lacks GPU events.
        let is_outside =
            has_streams && summary.devices.is_empty() && !file.index::<Launches>().devices.is_empty();
        Ok((!is_outside).then_some(summary))
    }

    fn merge(mut files: Vec<Part<DeviceFile>>, run: &Facts) -> Result<Option<Self>> {
        files.order_by_key(|file| (file.info.rank(), file.summary.first));
        let mut workers: OrderedMap<(Option<u32>, &str), Worker> = OrderedMap::default();
        for Part { info, summary } in &files {
            for device in &summary.devices {
                let new = || Worker { rank: info.rank(), device: device.name.clone(), ..Worker::default() };
                let worker = workers.entry((info.rank(), &device.name)).or_insert_with(new);
                worker.usage.add(&device.usage);
                worker.typical.add(device.typical.as_ref().unwrap_or(&device.usage));
                worker.steps += summary.typical_steps();
                if let Some(peak) = device.memory {
                    worker.memory.get_or_insert_default().raise(peak);
                }
            }
        }
        let workers = workers.into_values().collect();
        let rank = run.query.settings::<Choice>().and_then(|choice| choice.rank);
        let devices = Self { files, workers, rank, typical: Typical::default() };
        Ok(Some(Self { typical: devices.add_up_typical(), ..devices }))
    }
}
