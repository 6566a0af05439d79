//! How often each site is called, and how long that takes.

use rayon::prelude::*;
use whyslow_model::{Moments, OrderedMap, OrderedSet, Parameters, Setting, SiteVisits, StrId};

use super::graph::Graph;
use super::guard::Guard;
use super::law::{Law, OF_COUNTS, OF_TIMES};
use crate::scaling::fit::Estimate;
use crate::scaling::formula::Formula;
use crate::scaling::obstacle::Obstacle;

/// A count follows another by chance if it strays by at most this many times a Poisson variance.
const CHANCE_VARIANCE: f64 = 3.0;
/// The 95% quantile of the normal distribution.
const BOUND: f64 = 1.645;

pub(super) struct Site {
    pub guard: Guard,
    pub count: Count,
    /// `None` where no call stated one.
    latency: Option<Latency>,
}

pub(super) enum Count {
    /// The parameters decide it.
    Steady(Law),
    /// So many per call of a steady site, or per run. A noisy count fitted by itself comes out low.
    Chance { driver: StrId, rate: f64, events: f64 },
    /// A fit to its mean.
    Mean(Law),
}

enum Latency {
    PerCall(Law),
    Summed(Law),
}

/// The sites of a program, in the order in which runs come to them.
pub(super) struct Sites(pub OrderedMap<StrId, Site>);

/// The calls of `site` per run, over all runs. The start of a run counts as one call.
pub(super) fn calls(setting: &Setting, site: StrId) -> Moments {
    match setting.sites.get(&site) {
        None if site == StrId::EMPTY => Moments { count: setting.runs, mean: 1.0, squares: 0.0 },
        visits => visits.map(|visits| visits.calls).unwrap_or_default().padded(setting.runs),
    }
}

/// The law of one figure of a site's visits, over the settings that have it.
pub(super) fn law_of(
    settings: &[&Setting],
    site: StrId,
    tolerance: f64,
    figure: impl Fn(&SiteVisits) -> Moments,
) -> Option<Law> {
    let observed =
        settings.iter().filter_map(|setting| Some((&setting.parameters, figure(setting.sites.get(&site)?))));
    Law::learn(observed.filter(|(_, moments)| moments.count > 0.0).collect(), tolerance)
}

impl Sites {
    pub fn learn(settings: &[&Setting], graph: &Graph) -> Self {
        let runs: f64 = settings.iter().map(|setting| setting.runs).sum();
        let has_repeats = runs > settings.len() as f64;
        let spreads = |site| settings.iter().any(|setting| calls(setting, site).squares > 0.0);
        let by_parameters = |&site: &StrId| {
            let examples: Vec<_> =
                settings.iter().map(|each| (&each.parameters, each.sites.contains_key(&site))).collect();
            let guard = Guard::learn(&examples, runs);
            let law = (guard.is_some() && !spreads(site))
                .then(|| law_of(settings, site, OF_COUNTS, |visits| visits.calls));
            // Without repeats, only an exact formula shows that a count is no accident.
            (guard, law.flatten().filter(|law| has_repeats || law.is_exact()))
        };
        let first: Vec<_> = graph.order.par_iter().map(by_parameters).collect();
        let steady =
            graph.order.iter().zip(&first).filter(|(_, (_, law))| law.is_some()).map(|(&site, _)| site);
        let steady: OrderedSet<StrId> = steady.chain([StrId::EMPTY]).collect();

        let finish = |(&site, (guard, law)): (&StrId, (Option<Guard>, Option<Law>))| {
            let (guard, count) = match law {
                Some(law) => (guard?, Count::Steady(law)),
                None => unsteady(settings, site, guard, &graph.nearest_before(site, &steady), spreads(site))?,
            };
            let latency = latency(settings, site, &count);
            Some((site, Site { guard, count, latency }))
        };
        Self(graph.order.par_iter().zip(first).filter_map(finish).collect::<Vec<_>>().into_iter().collect())
    }

    pub fn is_steady(&self, site: StrId) -> bool {
        self.0.get(&site).is_none_or(|site| matches!(site.count, Count::Steady(_)))
    }

    /// `None` where the data cannot tell.
    pub fn calls_at(&self, site: StrId, at: &Parameters) -> Option<Estimate> {
        let exactly = |value| Estimate { value, low: value, high: value };
        let Some(site) = self.0.get(&site) else { return Some(exactly(1.0)) };
        match &site.count {
            _ if !site.guard.holds(at) => Some(exactly(0.0)),
            Count::Steady(law) => law.at(at).map(|calls| calls.map(f64::round)),
            Count::Mean(law) => law.at(at),
            &Count::Chance { driver, rate, events } => {
                let Estimate { value, low, high } = self.calls_at(driver, at)?.map(|calls| calls * rate);
                // Doubt about the rate, and the luck of one run.
                let spread = BOUND * (value * value / events + value).sqrt();
                Some(Estimate { value, low: (low - spread).max(0.0), high: high + spread })
            }
        }
    }

    /// The sum over the site's calls.
    pub fn latency_at(&self, site: StrId, at: &Parameters) -> Option<Estimate> {
        let calls = self.calls_at(site, at);
        match self.0[&site].latency.as_ref()? {
            _ if calls.is_some_and(|calls| calls.value == 0.0) => Some(Estimate::default()),
            Latency::Summed(law) => law.at(at),
            Latency::PerCall(law) => {
                let (calls, each) = (calls?, law.at(at)?);
                Some(Estimate {
                    value: calls.value * each.value,
                    low: calls.low * each.low,
                    high: calls.high * each.high,
                })
            }
        }
    }

    /// The sum over all sites. Their errors may all lean one way, so the bounds add up.
    pub fn total_at(&self, at: &Parameters) -> Option<Estimate> {
        self.timed().next()?;
        self.timed().try_fold(Estimate::default(), |sum, site| {
            let Estimate { value, low, high } = self.latency_at(site, at)?;
            Some(Estimate { value: sum.value + value, low: sum.low + low, high: sum.high + high })
        })
    }

    pub fn count_formula(&self, site: StrId) -> Option<Formula> {
        let Some(site) = self.0.get(&site) else { return Some(Formula::constant(1.0)) };
        Some(site.guarded(match &site.count {
            Count::Steady(law) | Count::Mean(law) => law.formula()?,
            &Count::Chance { driver, rate, .. } => {
                self.count_formula(driver)?.times(&Formula::constant(rate))
            }
        }))
    }

    pub fn latency_formula(&self, site: StrId) -> Option<Formula> {
        match self.0[&site].latency.as_ref()? {
            Latency::Summed(law) => Some(self.0[&site].guarded(law.formula()?)),
            Latency::PerCall(law) => Some(self.count_formula(site)?.times(&law.formula()?)),
        }
    }

    pub fn total_formula(&self) -> Option<Formula> {
        self.timed().next()?;
        self.timed().try_fold(Formula::default(), |sum, site| Some(sum.plus(self.latency_formula(site)?)))
    }

    /// The first site that lacks a formula, and why.
    pub fn obstacle(&self) -> Option<(StrId, &Obstacle)> {
        self.0.iter().find_map(|(&id, site)| {
            let of_count = match &site.count {
                Count::Steady(law) | Count::Mean(law) => law.obstacle(),
                Count::Chance { .. } => None,
            };
            let of_latency = site
                .latency
                .as_ref()
                .and_then(|(Latency::PerCall(law) | Latency::Summed(law))| law.obstacle());
            Some((id, of_count.or(of_latency)?))
        })
    }

    /// The first site whose count or latency cannot be told at `at`.
    pub fn unknown_at(&self, at: &Parameters) -> Option<StrId> {
        let uncounted = self.0.keys().copied().find(|&site| self.calls_at(site, at).is_none());
        uncounted.or_else(|| self.timed().find(|&site| self.latency_at(site, at).is_none()))
    }

    /// The first site whose count is the same in each repetition, yet fits no formula exactly.
    pub fn approximated(&self, settings: &[&Setting]) -> Option<StrId> {
        let is_approximate = |&(&id, site): &(&StrId, &Site)| match &site.count {
            Count::Steady(law) => law.obstacle().is_none() && !law.is_exact(),
            _ => settings.iter().all(|setting| setting.runs > 1.0 && calls(setting, id).squares == 0.0),
        };
        self.0.iter().find(is_approximate).map(|(&id, _)| id)
    }

    fn timed(&self) -> impl Iterator<Item = StrId> {
        self.0.iter().filter(|(_, site)| site.latency.is_some()).map(|(&id, _)| id)
    }
}

impl Site {
    fn guarded(&self, formula: Formula) -> Formula {
        self.guard.text().iter().fold(formula, |formula, condition| formula.when(condition))
    }
}

/// A count that parameters do not decide: a rate per call of one of `drivers` if that fits, without
/// the guard if possible, since a rare event misses the small runs by chance. Else a fit to the means.
fn unsteady(
    settings: &[&Setting],
    site: StrId,
    guard: Option<Guard>,
    drivers: &[StrId],
    spreads: bool,
) -> Option<(Guard, Count)> {
    let by_chance = |guard: &Guard, driver: StrId| {
        let guarded = settings.iter().filter(|setting| guard.holds(&setting.parameters));
        let pairs: Vec<_> =
            guarded.map(|setting| [site, driver].map(|each| calls(setting, each).sum())).collect();
        let [events, chances] = [0, 1].map(|side| pairs.iter().map(|pair| pair[side]).sum::<f64>());
        let rate = events / chances;
        let stray = |&[seen, chances]: &[f64; 2]| (seen - rate * chances).powi(2) / (rate * chances).max(0.1);
        let misfit = pairs.iter().map(stray).sum::<f64>() / pairs.len() as f64;
        (misfit <= CHANCE_VARIANCE && (spreads || rate < 1.0))
            .then_some((misfit, Count::Chance { driver, rate, events }))
    };
    for guard in [Some(Guard::default()), guard.clone()].into_iter().flatten() {
        let fitting = drivers.iter().filter_map(|&driver| by_chance(&guard, driver));
        if let Some((_, count)) = fitting.min_by(|left, right| left.0.total_cmp(&right.0)) {
            return Some((guard, count));
        }
    }
    let guard = guard.unwrap_or_default();
    let guarded = settings.iter().filter(|setting| guard.holds(&setting.parameters));
    let law =
        Law::learn(guarded.map(|setting| (&setting.parameters, calls(setting, site))).collect(), OF_COUNTS)?;
    Some((guard, Count::Mean(law)))
}

/// Per call or, in a loop whose sum has the simpler shape, summed.
fn latency(settings: &[&Setting], site: StrId, count: &Count) -> Option<Latency> {
    let per_call = law_of(settings, site, OF_TIMES, |visits| visits.latency_per_call)?;
    let is_repeated = settings.iter().any(|setting| calls(setting, site).mean > 1.0);
    let summed = (is_repeated && matches!(count, Count::Steady(_)))
        .then(|| law_of(settings, site, OF_TIMES, |visits| visits.latency))
        .flatten();
    Some(summed.filter(|summed| summed.beats(&per_call)).map_or(Latency::PerCall(per_call), Latency::Summed))
}
