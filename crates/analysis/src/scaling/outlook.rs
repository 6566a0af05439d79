//! What the models give at one target, largest first.

use rayon::prelude::*;
use whyslow_model::{OrderedMap, OrderedSet, Parameters};

use super::fit::Estimate;
use super::fitted::Model;
use super::gather::Kind;

/// Where to look.
#[derive(Clone, Copy)]
pub(super) enum Target<'a> {
    /// At these values and, for the other parameters, at the largest measured.
    At(&'a Parameters),
    /// At this many times the largest measured values.
    Beyond(f64),
}

/// One model at one target.
pub(super) struct Outlook<'a> {
    /// The model's position among all.
    pub position: usize,
    pub model: &'a Model,
    pub at: Parameters,
    /// `None` where the formula is undefined.
    pub estimate: Option<Estimate>,
    /// Of the sum of all call paths.
    pub share: Option<f64>,
}

impl Outlook<'_> {
    pub fn value(&self) -> f64 {
        self.estimate.map_or(f64::NEG_INFINITY, |estimate| estimate.value)
    }

    /// The value at the largest measured sizes.
    pub fn measured(&self) -> f64 {
        let curve = &self.model.curve;
        curve.coordinates(&curve.beyond(1.0)).map_or(f64::NAN, |at| curve.fit.value(&at))
    }
}

/// The models that hold at `target`: by metric, a total first, then by value.
pub(super) fn outlooks<'a>(models: &'a [Model], target: Target<'_>) -> Vec<Outlook<'a>> {
    let look = |(position, model): (usize, &'a Model)| {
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
        Some(Outlook { position, model, estimate: model.curve.predict(&at), at, share: None })
    };
    let mut outlooks: Vec<_> = models.par_iter().enumerate().filter_map(look).collect();

    let mut trees: OrderedMap<String, Vec<&mut Outlook<'_>>> = OrderedMap::default();
    for outlook in outlooks.iter_mut().filter(|each| each.model.kind == Kind::Path && each.estimate.is_some())
    {
        trees
            .entry(format!("{} {:?}", outlook.model.metric, outlook.model.fixed()))
            .or_default()
            .push(outlook);
    }
    for paths in trees.into_values() {
        let whole: f64 = paths.iter().map(|path| path.value()).sum();
        paths.into_iter().for_each(|path| path.share = (whole > 0.0).then(|| path.value() / whole));
    }

    let metrics: OrderedSet<&str> = models.iter().map(|model| model.metric.as_str()).collect();
    let class = |each: &Outlook<'_>| {
        (metrics.get_index_of(each.model.metric.as_str()), each.model.kind != Kind::Total)
    };
    outlooks
        .sort_by(|left, right| class(left).cmp(&class(right)).then(right.value().total_cmp(&left.value())));
    outlooks
}
