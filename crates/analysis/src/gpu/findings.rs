//! What the figures of a run's devices mean.

use whyslow_model::{Finding, OrderedMap, Role, Unit, counted, percent};

use super::Located;
use super::device::{Device, Idle};
use crate::names::{pattern_for, short_name};
use crate::selection::Filter;
use crate::{Subject, TimeRange};

/// The share of a device's window from which a loss gets a finding.
const NOTABLE_SHARE: f64 = 0.1;

/// The devices of one run. Amounts are means over them, since they work side by side.
pub(super) struct Fleet<'a> {
    pub subject: &'a Subject,
    pub devices: &'a [Located<'a>],
}

impl Fleet<'_> {
    pub fn findings(&self, filter: &Filter) -> impl Iterator<Item = Finding> {
        let findings =
            [self.starvation(), self.other_idleness(), self.exposed_comm(), self.largest_kernel(filter)];
        findings.into_iter().flatten().map(|finding| finding.in_run(&self.subject.info.label))
    }

    /// Mean idle time by host frame, largest first.
    pub fn idle_by_host(&self) -> Vec<(&str, (Role, f64))> {
        let mut sums: OrderedMap<&str, (Role, f64)> = OrderedMap::default();
        for (name, idle) in self.devices.iter().flat_map(|each| &each.device.idle) {
            sums.entry(name).or_insert((idle.role, 0.0)).1 += idle.time as f64 / self.devices.len() as f64;
        }
        sums.sorted_by(|_, left, _, right| right.1.total_cmp(&left.1)).collect()
    }

    /// (count, total) of kernels over all devices, largest first.
    pub fn kernels(&self) -> Vec<(&str, (usize, f64))> {
        let mut sums: OrderedMap<&str, (usize, f64)> = OrderedMap::default();
        for (name, &(count, total)) in self.devices.iter().flat_map(|each| &each.device.kernels) {
            let sum = sums.entry(name).or_default();
            *sum = (sum.0 + count, sum.1 + total as f64);
        }
        sums.sorted_by(|_, left, _, right| right.1.total_cmp(&left.1)).collect()
    }

    pub fn mean(&self, figure: impl Fn(&Device) -> i64) -> f64 {
        self.devices.iter().map(|each| figure(each.device) as f64).sum::<f64>() / self.devices.len() as f64
    }

    fn window(&self) -> f64 {
        self.mean(|device| device.window.duration())
    }

    /// `idle for 392.9 ms of 996.5 ms (39.4%)`.
    fn idleness(&self) -> String {
        let (idle, window) = (self.mean(Device::idle_time), self.window());
        format!(
            "idle for {} of {} ({}{})",
            show(idle),
            show(window),
            percent(idle / window.max(1.0)),
            self.averaged()
        )
    }

    fn averaged(&self) -> String {
        if self.devices.len() > 1 {
            format!(", mean of {} devices", self.devices.len())
        } else {
            String::new()
        }
    }

    fn starved_time(&self) -> Option<f64> {
        let loading = self.mean(|device| {
            device.idle.values().filter(|idle| idle.role == Role::Input).map(|idle| idle.time).sum()
        });
        (loading > 0.0 && loading >= NOTABLE_SHARE * self.window()).then_some(loading)
    }

    fn starvation(&self) -> Option<Finding> {
        let loading = self.starved_time()?;
        let (loader, _) = self.idle_by_host().into_iter().find(|(_, (role, _))| *role == Role::Input)?;
        let message = format!(
            "Data loading starves the GPU: it is {}, and for {} of that the host is in {}. \
             Use more loader workers, prefetch, or move preprocessing off the main thread.",
            self.idleness(),
            show(loading),
            short_name(loader),
        );
        let finding =
            Finding::new("input_starvation", message).at_stake(loading, self.window(), Unit::Nanoseconds);
        let next = self.subject.next("tree", &["--filter", &pattern_for(loader)]);
        Some(self.at_longest_gap(finding.at_path([loader]), |idle| idle.role == Role::Input).next(next))
    }

    /// The idle time that [`Self::starvation`] does not report.
    fn other_idleness(&self) -> Option<Finding> {
        let starved = self.starved_time();
        let idle = self.mean(Device::idle_time) - starved.unwrap_or(0.0);
        let is_notable = idle > 0.0 && idle >= NOTABLE_SHARE * self.window();
        if starved.is_some() && !is_notable {
            return None;
        }
        let is_open = |role: Role| starved.is_none() || role != Role::Input;
        let causes = self.idle_by_host().into_iter().filter(|(_, (role, _))| is_open(*role)).take(3);
        let causes: Vec<_> = causes
            .map(|(name, (role, time))| format!("{} ({})", host_activity(name, role), show(time)))
            .collect();
        let opening = match starved {
            Some(_) => format!("The GPU is idle for another {}.", show(idle)),
            None if is_notable => format!("The GPU is {}.", self.idleness()),
            None => format!("The GPU is kept busy: it is {}.", self.idleness()),
        };
        let message = match is_notable {
            true => format!("{opening} Meanwhile the host is mostly in {}.", causes.join(", ")),
            false => opening,
        };
        let finding = Finding::new("gpu_idle", message).at_stake(idle, self.window(), Unit::Nanoseconds);
        Some(self.at_longest_gap(finding.next(self.subject.next("top", &["--by", "thread"])), |idle| {
            is_open(idle.role)
        }))
    }

    fn exposed_comm(&self) -> Option<Finding> {
        let (exposed, comm, window) =
            (self.mean(|device| device.exposed_comm), self.mean(|device| device.comm), self.window());
        let message = format!(
            "Communication runs with no computation beside it for {} of {} ({}{}); {} of it is hidden. \
             That includes waiting for slower ranks.",
            show(exposed),
            show(window),
            percent(exposed / window),
            self.averaged(),
            percent(1.0 - exposed / comm),
        );
        let finding =
            Finding::new("exposed_communication", message).at_stake(exposed, window, Unit::Nanoseconds);
        let next = self.subject.next("top", &["--filter", "(?i)[nrh]ccl|hcom"]);
        (exposed > 0.0 && exposed >= NOTABLE_SHARE / 2.0 * window).then(|| finding.next(next))
    }

    fn largest_kernel(&self, filter: &Filter) -> Option<Finding> {
        let kernels = self.kernels();
        let all: f64 = kernels.iter().map(|(_, (_, total))| total).sum();
        let &(name, (count, total)) =
            kernels.iter().find(|(name, (_, total))| *total > 0.0 && filter.keeps(name))?;
        let each = total / self.devices.len() as f64;
        let message = format!(
            "The largest kernel is {}: {} ({} of kernel time{}) in {}.",
            short_name(name),
            show(each),
            percent(total / all),
            self.averaged(),
            counted(count, "run"),
        );
        let next = self.subject.next("top", &["--filter", &pattern_for(name)]);
        Some(
            Finding::new("largest_kernel", message)
                .at_stake(each, self.window(), Unit::Nanoseconds)
                .at_path([name])
                .next(next),
        )
    }

    /// Points `finding` at the longest gap with a cause that passes `counts`.
    fn at_longest_gap(&self, finding: Finding, counts: impl Fn(&Idle) -> bool) -> Finding {
        let causes =
            self.devices.iter().flat_map(|each| each.device.idle.values().map(move |idle| (each, idle)));
        let longest = causes
            .filter(|(_, idle)| counts(idle))
            .max_by_key(|(_, idle)| idle.longest_gap.duration().min(idle.time));
        let Some((each, Idle { longest_gap, .. })) = longest else { return finding };
        let next = self.subject.next_on(
            &[each.file],
            "tree",
            &["--range", &TimeRange::argument(*longest_gap, each.first)],
        );
        finding.in_file(each.file).at_location(&each.device.name).during(*longest_gap).next(next)
    }
}

/// Completes "the host is in ...".
pub(super) fn host_activity(name: &str, role: Role) -> String {
    match role {
        _ if name.is_empty() => "code that is not traced".to_owned(),
        Role::Step => "the step's own code, between operators".to_owned(),
        _ => short_name(name),
    }
}

fn show(nanoseconds: f64) -> String {
    Unit::Nanoseconds.show(nanoseconds.round())
}
