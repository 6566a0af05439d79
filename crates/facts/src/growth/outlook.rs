//! What the models give at one target, largest first.

use std::sync::Arc;

use rayon::prelude::*;
use whyslow_model::{OrderBy, OrderedMap, OrderedSet, Parameters};

use super::fitted::Model;
use super::gather::Kind;
use crate::formulas::fit::Estimate;

/// How far the parts may exceed their whole, as rounding and noise make them.
const SLACK: f64 = 1.01;
/// The share of the whole that its parts must make up to speak for it.
const MOSTLY: f64 = 0.8;
const BISECTIONS: usize = 100;

/// Where to look.
#[derive(Clone, Copy)]
pub enum Target<'a> {
    /// At these values and, for the other parameters, at the largest measured.
    At(&'a Parameters),
    /// At this many times the largest measured values.
    Beyond(f64),
}

/// One model at one target.
#[derive(Debug)]
pub struct Outlook {
    /// The model's position among all.
    pub position: usize,
    pub model: Arc<Model>,
    pub at: Parameters,
    /// `None` where the formula is undefined.
    pub estimate: Option<Estimate>,
    /// Of the sum of all call paths.
    pub share: Option<f64>,
}

impl Outlook {
    pub fn value(&self) -> f64 {
        self.estimate.map_or(f64::NEG_INFINITY, |estimate| estimate.value)
    }

    /// The value at the largest measured sizes.
    pub fn measured(&self) -> f64 {
        let curve = &self.model.curve;
        if self.model.is_sum_of_sites() {
            return self.model.predict(&curve.beyond(1.0)).map_or(f64::NAN, |estimate| estimate.value);
        }
        curve.coordinates(&curve.beyond(1.0)).map_or(f64::NAN, |at| curve.fit.value(&at))
    }
}

/// The models that hold at `target`: by metric, a total first, then by value.
pub fn outlooks(models: &[Arc<Model>], target: Target<'_>) -> Vec<Outlook> {
    let look = |(position, model): (usize, &Arc<Model>)| {
        let mut at = model.curve.beyond(if let Target::Beyond(factor) = target { factor } else { 1.0 });
        if let Target::At(wanted) = target {
            let fixed = model.fixed();
            if wanted.iter().any(|(name, value)| fixed.get(name).is_some_and(|fixed| fixed != value))
                || !wanted.keys().any(|name| at.contains_key(name) || fixed.contains_key(name))
            {
                return None;
            }
            at.extend(
                wanted
                    .clone()
                    .into_iter()
                    .filter(|(name, _)| fixed.contains_key(name) || model.curve.parameters.contains(name)),
            );
        }
        Some(Outlook { position, model: Arc::clone(model), estimate: model.predict(&at), at, share: None })
    };
    let mut outlooks: Vec<_> = models.par_iter().enumerate().filter_map(look).collect();

    let mut trees: OrderedMap<String, Vec<&mut Outlook>> = OrderedMap::default();
    for outlook in
        outlooks.iter_mut().filter(|each| each.model.kind != Kind::Result && each.estimate.is_some())
    {
        trees
            .entry(format!("{} {:?}", outlook.model.metric, outlook.model.fixed()))
            .or_default()
            .push(outlook);
    }
    for tree in trees.into_values() {
        let (mut totals, mut paths): (Vec<_>, Vec<_>) =
            tree.into_iter().partition(|each| each.model.kind == Kind::Total);
        if let [total] = &mut totals[..]
            && total.model.is_reconciled
            && let covered = paths.iter().map(|path| path.measured()).sum::<f64>() / total.measured()
            && let Some(whole) = &mut total.estimate
        {
            // The parts are a second opinion on the whole, and the interval must allow for both.
            if covered >= MOSTLY {
                whole.low = whole.low.min(paths.iter().map(|path| path.value()).sum());
            }
            reconcile(whole, paths.iter_mut().filter_map(|path| path.estimate.as_mut()).collect());
        }
        let whole: f64 = paths.iter().map(|path| path.value()).sum();
        paths.into_iter().for_each(|path| path.share = (whole > 0.0).then(|| path.value() / whole));
    }

    let metrics: OrderedSet<&str> = models.iter().map(|model| model.metric.as_str()).collect();
    let class =
        |each: &Outlook| (metrics.get_index_of(each.model.metric.as_str()), each.model.kind != Kind::Total);
    outlooks
        .order_by(|left, right| class(left).cmp(&class(right)).then(right.value().total_cmp(&left.value())));
    outlooks
}

/// Makes `parts` fit in their `whole`. Each formula was fitted alone, so their sum can exceed it. They meet
/// where least squares puts them: each gives way in proportion to its variance in that direction.
fn reconcile(whole: &mut Estimate, mut parts: Vec<&mut Estimate>) {
    if parts.iter().any(|part| part.value < 0.0) || whole.value <= 0.0 {
        return;
    }
    let sum: f64 = parts.iter().map(|part| part.value).sum();
    if sum > SLACK * whole.value {
        // Even an exact formula has a little room, so that some adjustment always closes the gap.
        let variance = |room: f64, value: f64| room.max(1e-6 * value).powi(2);
        let lowered = |part: &Estimate, pull: f64| {
            (part.value - pull * variance(part.value - part.low, part.value)).max(0.0)
        };
        let raised = |pull: f64| whole.value + pull * variance(whole.high - whole.value, whole.value);
        let exceeds = |pull: f64| parts.iter().map(|part| lowered(part, pull)).sum::<f64>() > raised(pull);
        let (mut least, mut most) =
            (0.0_f64, (sum - whole.value) / variance(whole.high - whole.value, whole.value));
        for _ in 0..BISECTIONS {
            let middle = least.midpoint(most);
            if exceeds(middle) { least = middle } else { most = middle }
        }
        whole.value = raised(most);
        whole.high = whole.high.max(whole.value);
        for part in &mut parts {
            part.value = lowered(part, most);
            part.low = part.low.min(part.value);
        }
    }
    for part in parts {
        *part = part.map(|amount| amount.min(whole.high));
        part.value = part.value.min(whole.value);
        part.low = part.low.min(part.value);
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn what_is_less_certain_gives_way() {
        let estimate = |low, value, high| Estimate { value, low, high };
        let (mut whole, mut sure, mut wild) =
            (estimate(60.0, 65.0, 70.0), estimate(59.0, 60.0, 61.0), estimate(0.0, 245.0, 900.0));
        reconcile(&mut whole, vec![&mut sure, &mut wild]);
        assert_eq!([whole.value, sure.value, wild.value, wild.high].map(f64::round), [65.0, 60.0, 5.0, 70.0]);

        let (mut whole, mut exact) = (estimate(50.0, 100.0, 300.0), estimate(200.0, 200.0, 200.0));
        reconcile(&mut whole, vec![&mut exact]);
        assert_eq!([whole.value, exact.value].map(f64::round), [200.0, 200.0]);
    }
}
