//! How busy the accelerators were, and what the host did while they were not.

mod device;
mod findings;
mod host;

use whyslow_model::{Cell, Interval, Report, Result, Run, Unit, Wants};

use self::device::Device;
use self::findings::{Fleet, host_activity};
use crate::selection::Filter;
use crate::subject::table_of_runs;
use crate::{Analysis, Selection, Summarised};

pub(crate) struct GpuFindings {
    selection: Selection,
    filter: Filter,
}

pub(crate) struct Summary {
    /// The start of the file's first span.
    first: i64,
    devices: Vec<Device>,
}

/// A device, with the file that it was recorded in.
struct Located<'a> {
    file: &'a str,
    rank: Option<u32>,
    first: i64,
    device: &'a Device,
}

impl GpuFindings {
    pub fn new(selection: &Selection) -> Result<Self> {
        Ok(Self { selection: selection.clone(), filter: selection.name_filter()? })
    }
}

impl Analysis for GpuFindings {
    type Summary = Summary;

    fn wants(&self) -> Wants {
        Wants { links: true, ..Wants::default() }
    }

    fn summarise(&self, run: &Run) -> Result<Option<Summary>> {
        let devices = device::devices(run, self.selection.interval(run)?.unwrap_or(Interval::ALL));
        Ok((!devices.is_empty())
            .then(|| Summary { first: run.timeline.extent().map_or(0, |all| all.start), devices }))
    }

    fn report(&self, runs: Vec<Summarised<Summary>>, report: &mut Report) -> Result<()> {
        let columns = [
            "rank",
            "device",
            "window",
            "compute",
            "non_compute",
            "idle",
            "comm",
            "exposed_comm",
            "overlap_pct",
        ];
        let mut devices = table_of_runs("gpu", runs.len(), &columns);
        let mut idle = table_of_runs("idle_host", runs.len(), &["idle", "idle_share", "name"])
            .titled("What the host was doing while the GPU was idle");
        let mut kernels = table_of_runs("kernels", runs.len(), &["total", "count", "name"]);
        let time = |nanoseconds: f64| Cell::amount(nanoseconds, &Unit::Nanoseconds);

        for Summarised { subject, parts } in &runs {
            let located = parts.iter().flat_map(|part| {
                let rank = part.info.rank();
                part.summary.devices.iter().map(move |device| Located {
                    file: &part.info.file,
                    rank,
                    first: part.summary.first,
                    device,
                })
            });
            let fleet = Fleet { subject, devices: &located.collect::<Vec<_>>() };
            let label = Cell::from(subject.info.label.as_str());
            report.findings.extend(fleet.findings(&self.filter));

            for Located { rank, device, .. } in fleet.devices {
                let Device { window, compute, busy, comm, exposed_comm, .. } = **device;
                let mut row = vec![
                    label.clone(),
                    rank.map(|rank| Cell::Integer(rank.into())).into(),
                    device.name.as_str().into(),
                ];
                let times =
                    [window.duration(), compute, busy - compute, device.idle_time(), comm, exposed_comm];
                row.extend(times.map(|amount| time(amount as f64)));
                row.push(Cell::amount(100.0 * (comm - exposed_comm) as f64 / comm as f64, &Unit::Percent));
                devices.push(row);
            }
            let all_idle = fleet.mean(Device::idle_time);
            let cells = |(name, (role, idle)): (&str, (_, f64))| {
                [label.clone(), time(idle), Cell::share(idle, all_idle), host_activity(name, role).into()]
            };
            idle.push_top(fleet.idle_by_host().into_iter().map(cells), self.selection.top);
            let mut rows = fleet.kernels();
            rows.retain(|(name, _)| self.filter.keeps(name));
            let cells = |(name, (count, total)): (&str, (usize, f64))| {
                [label.clone(), time(total), count.into(), name.into()]
            };
            kernels.push_top(rows.into_iter().map(cells), self.selection.top);
        }
        report.tables.extend([devices, idle, kernels]);
        Ok(())
    }
}
