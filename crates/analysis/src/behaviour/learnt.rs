//! A program with what was learnt of it, and the findings that follow.

use whyslow_model::{Finding, Parameters, Setting, StrId, Unit, counted, percent};

use super::graph::Graph;
use super::program::Program;
use super::site::Sites;
use crate::names::short_name;
use crate::scaling::again::Again;
use crate::scaling::findings::with_interval;
use crate::scaling::target::at_text;

pub(super) struct Learnt<'a> {
    pub program: &'a Program,
    pub settings: Vec<&'a Setting>,
    pub graph: Graph,
    pub sites: Sites,
}

impl<'a> Learnt<'a> {
    pub fn new(program: &'a Program) -> Self {
        let settings: Vec<_> = program.settings.iter().collect();
        let graph = Graph::new(&settings);
        Self { program, sites: Sites::learn(&settings, &graph), settings, graph }
    }

    /// `wanted`, with the costliest run's values for the parameters that it leaves out. `None` if it
    /// names none of this program's. The error says why nothing can be told there.
    pub fn complete(&self, wanted: &Parameters) -> Option<Result<Parameters, Box<Finding>>> {
        let known = self.program.parameters();
        let own: Parameters = wanted.clone().into_iter().filter(|(name, _)| known.contains(name)).collect();
        if let Some((name, value)) = self.program.unmeasured(&own) {
            let message = format!(
                "The data cannot tell what {} does at {name}={value}, as no run shows the effect of that. Measure there too.",
                self.program.name
            );
            return Some(Err(Finding::new("cannot_tell", message).into()));
        }
        (!own.is_empty()).then(|| Ok(self.program.costliest().into_iter().chain(own).collect()))
    }

    pub fn calls_at(&self, at: &Parameters) -> Option<f64> {
        self.sites.0.keys().map(|&site| Some(self.sites.calls_at(site, at)?.value)).sum()
    }

    /// The site with the most latency, and that latency. `None` unless all can be told.
    pub fn dominant(&self, at: &Parameters) -> Option<(StrId, f64)> {
        self.sites.total_at(at)?;
        let latencies =
            self.sites.0.keys().filter_map(|&site| Some((site, self.sites.latency_at(site, at)?.value)));
        latencies.max_by(|left, right| left.1.total_cmp(&right.1))
    }

    /// Which call dominates at `at`, and whether that is news.
    pub fn dominant_finding(&self, at: &Parameters, again: &Again) -> Option<Finding> {
        let Program { name, unit, sites, .. } = self.program;
        let (total, (site, latency)) = (self.sites.total_at(at)?, self.dominant(at)?);
        let place = if at.is_empty() { "Run again".to_owned() } else { format!("At {}", at_text(at)) };
        let mut message = format!(
            "{place}, {name} would make {} and take {}. {} dominates with {}",
            counted(self.calls_at(at)?.round() as usize, "call"),
            with_interval(total, unit),
            short_name(&sites[site]),
            unit.show(latency),
        );
        if total.value > 0.0 {
            message += &format!(" ({})", percent(latency / total.value));
        }
        let calls = self.sites.calls_at(site, at)?.value;
        message += &if calls > 1.0 {
            format!(" in {} calls.", Unit::Count.show(calls.round()))
        } else {
            ".".to_owned()
        };
        let measured = self.program.costliest();
        if let Some((before, _)) = self.dominant(&measured).filter(|&(before, _)| before != site) {
            message += &format!(
                " In the longest runs measured, at {}, {} does.",
                at_text(&measured),
                short_name(&sites[before])
            );
        }
        let target = at_text(at);
        let next = again.command("behaviour", &["--at", &target][..if at.is_empty() { 0 } else { 2 }]);
        let finding = Finding::new("dominant_call", message).at_stake(latency, total.value, unit.clone());
        Some(finding.at_path([&sites[site]]).next(next))
    }

    /// What to measure, if some site lacks a formula or has none that reaches one of `targets`.
    pub fn doubt(&self, targets: &[Parameters]) -> Option<Finding> {
        let name = |site| format!("{} in {}", short_name(&self.program.sites[site]), self.program.name);
        let out_of_reach = |at: &Parameters| {
            Some(format!(
                "what {} does at {}, as it was called at too few values of some parameter. Measure nearer to there",
                name(self.sites.unknown_at(at)?),
                at_text(at)
            ))
        };
        let doubt = match self.sites.obstacle() {
            Some((site, obstacle)) => format!("how {} scales: {obstacle}", name(site)),
            None => targets.iter().find_map(out_of_reach)?,
        };
        Some(Finding::new("cannot_tell", format!("The data cannot tell {doubt}.")))
    }
}
