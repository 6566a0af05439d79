//! Scaling loss (Coarfa and others, ICS 2007): the time that a larger run spends beyond ideal scaling.

use std::sync::Arc;

use whyslow_model::{Error, OrderBy, OrderedMap, PathId, Result, limits};

use super::costs::Costs;
use super::outcome::Outcome;
use super::question::{BlameQuestion, ScalingKind};
use crate::engine::{Facts, File, JointFact, Need, Summarised, Survey, need};

const OUTSIDE: &str = "(outside any function)";

/// Every run but the smallest, in order of size.
#[derive(Debug)]
pub struct Scaling {
    pub kind: ScalingKind,
    pub losses: Vec<Loss>,
}

impl JointFact for Scaling {
    type Part = ();

    const NEEDS: &'static [Need] = &[need::<Outcome>()];

    fn gather(_: &File<'_>) -> Result<Option<()>> {
        Ok(Some(()))
    }

    fn merge(_: Vec<Summarised<()>>, survey: &Survey) -> Result<Option<Self>> {
        let runs: Vec<_> = survey.each::<Outcome>().collect();
        match survey.query.settings::<BlameQuestion>().and_then(|question| question.scaling) {
            Some(kind) if !runs.is_empty() => Ok(Some(Self { kind, losses: compare(&runs, kind)? })),
            _ => Ok(None),
        }
    }
}

/// One run beside the smallest.
#[derive(Debug)]
pub struct Loss {
    /// Positions among the runs that have an [`Outcome`].
    pub run: usize,
    pub reference: usize,
    /// The sizes of the reference and the run, and what they count.
    pub sizes: [usize; 2],
    pub counts: &'static str,
    /// As a share of the run's total.
    pub total: f64,
    pub computation_scaling: Option<f64>,
    /// Self loss by function, largest first. These add up to `total`.
    pub by_name: Vec<(Arc<str>, f64)>,
    /// The run's costs less the ideal ones, as shares of its total.
    difference: Costs,
}

impl Loss {
    /// (path, self loss, inclusive loss) of the paths with a loss or a gain, largest inclusive loss first.
    pub fn by_path(&self) -> impl ExactSizeIterator<Item = (Vec<Arc<str>>, f64, f64)> {
        let Costs { names, paths, own, .. } = &self.difference;
        let mut inclusive = own.clone();
        paths.accumulate(&mut inclusive);
        let mut rows: Vec<usize> =
            (1..own.len()).filter(|&path| own[path] != 0.0 || inclusive[path] != 0.0).collect();
        rows.order_by(|&left, &right| inclusive[right].total_cmp(&inclusive[left]));
        rows.into_iter().map(move |path| {
            let steps =
                std::iter::successors(paths.split(PathId::new(path)), |&(parent, _)| paths.split(parent));
            let mut frames: Vec<_> =
                steps.take(limits::BLAMED_PATH_FRAMES).map(|(_, name)| names[name.index()].clone()).collect();
            frames.reverse();
            (frames, own[path], inclusive[path])
        })
    }
}

/// Size is the number of ranks or, where that does not vary, threads.
fn compare(runs: &[(&Facts, &Outcome)], kind: ScalingKind) -> Result<Vec<Loss>> {
    let outcomes: Vec<(&Outcome, &Costs)> =
        runs.iter().filter_map(|(_, run)| Some((*run, run.costs.as_ref()?))).collect();
    let ranks: Vec<usize> = outcomes.iter().map(|(outcome, _)| outcome.ranks.unwrap_or(1)).collect();
    let threads: Vec<usize> = outcomes.iter().map(|(_, costs)| costs.threads.max(1)).collect();
    let varies = |sizes: &[usize]| sizes.iter().any(|&size| size != sizes[0]);
    let Some((sizes, counts)) =
        [(ranks, "rank"), (threads, "thread")].into_iter().find(|(sizes, _)| varies(sizes))
    else {
        return Err(Error::missing_data(
            "scaling loss needs at least two runs with different numbers of ranks or threads",
        ));
    };
    let mut order: Vec<usize> = (0..runs.len()).collect();
    order.order_by_key(|&run| sizes[run]);
    let (reference, (base, base_costs)) = (order[0], outcomes[order[0]]);

    let loss = |&run: &usize| {
        let (outcome, costs) = outcomes[run];
        let (metric, base_metric) = (&outcome.accounts[0].metric, &base.accounts[0].metric);
        let (whole, label) = (outcome.accounts[0].total, &runs[run].0.subject.info.label);
        if metric.unit != base_metric.unit {
            let (name, base_name) = (&metric.name, &base_metric.name);
            return Err(Error::missing_data(format!(
                "{label} measures {name}, which cannot be set against {base_name}"
            )));
        } else if whole <= 0.0 {
            return Err(Error::missing_data(format!("{label} holds no time to compare")));
        }
        let ideal = if kind == ScalingKind::Weak { sizes[run] as f64 / sizes[reference] as f64 } else { 1.0 };
        let mut difference = Costs::default();
        difference.add(costs, 1.0);
        difference.add(base_costs, -ideal);
        difference.own.iter_mut().for_each(|amount| *amount /= whole);

        let mut by_name: OrderedMap<Arc<str>, f64> =
            OrderedMap::from_iter([(OUTSIDE.into(), difference.own[0])]);
        for (path, _, name) in difference.paths.iter() {
            *by_name.entry(difference.names[name.index()].clone()).or_default() +=
                difference.own[path.index()];
        }
        by_name.retain(|_, loss| *loss != 0.0);
        let useful = base.efficiency.zip(outcome.efficiency).filter(|_| counts == "rank");
        Ok(Loss {
            run,
            reference,
            sizes: [sizes[reference], sizes[run]],
            counts,
            total: 1.0 - ideal * base.accounts[0].total / whole,
            computation_scaling: useful.map(|(base, own)| ideal * base.useful / own.useful),
            by_name: by_name.sorted_by(|_, left, _, right| right.total_cmp(left)).collect(),
            difference,
        })
    };
    order[1..].iter().map(loss).collect()
}
