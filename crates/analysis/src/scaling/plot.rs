//! The measured points and the curves of models, for a page to draw.

use whyslow_model::{Cell, Parameters, Report};

use super::curve::number;
use super::fit::Coordinates;
use super::fitted::Model;
use super::target::{LOOK_AHEAD, at_text};
use crate::pictures::plots::{add_plot_rows, numbers};

/// Each curve costs a prediction for each of its steps.
const MOST_MODELS: usize = 100;
const STEPS: usize = 40;
const COLUMNS: [&str; 12] = [
    "name",
    "metric",
    "unit",
    "formula",
    "parameter",
    "held",
    "xs",
    "means",
    "errors",
    "curve_xs",
    "curve",
    "bounds",
];

/// A row for each parameter of each model, with the others held at their largest measured values.
/// A curve reaches as far as the `targets` do.
pub(super) fn add(models: &[&Model], targets: &[Parameters], report: &mut Report) {
    let axes = models
        .iter()
        .take(MOST_MODELS)
        .flat_map(|model| (0..model.curve.parameters.len()).map(move |parameter| (model, parameter)));
    let row = |(model, axis): (&&Model, usize)| {
        let (curve, name) = (&model.curve, &model.curve.parameters[axis]);
        let mut held = curve.beyond(1.0);
        let largest = curve.coordinates(&held)?;
        held.remove(name);
        let at = |x: f64| -> Coordinates {
            std::array::from_fn(|each| if each == axis { x } else { largest[each] })
        };
        let mut points: Vec<_> = curve.points.iter().filter(|point| point.at == at(point.at[axis])).collect();
        points.sort_by(|left, right| left.at[axis].total_cmp(&right.at[axis]));

        let first = curve.fit.axes[axis].values[0];
        let last = targets
            .iter()
            .filter_map(|at| number(at, name))
            .reduce(f64::max)
            .unwrap_or(LOOK_AHEAD * largest[axis])
            .max(largest[axis]);
        let step = |step: usize| match step as f64 / STEPS as f64 {
            share if first > 0.0 => first * (last / first).powf(share),
            share => first + (last - first) * share,
        };
        let line: Vec<_> =
            (0..=STEPS).map(step).filter_map(|x| Some((x, curve.fit.predict(&at(x))?))).collect();
        Some([
            model.name.as_str().into(),
            model.metric.as_str().into(),
            model.unit().name().into(),
            curve.formula().to_string().into(),
            name.as_str().into(),
            at_text(&held).into(),
            numbers(points.iter().map(|point| point.at[axis])),
            numbers(points.iter().map(|point| point.mean)),
            Cell::List(points.iter().map(|point| point.error.into()).collect()),
            numbers(line.iter().map(|&(x, _)| x)),
            numbers(line.iter().map(|(_, estimate)| estimate.value)),
            Cell::List(line.iter().map(|(_, estimate)| numbers([estimate.low, estimate.high])).collect()),
        ])
    };
    add_plot_rows(report, "curves", &COLUMNS, || axes.filter_map(row));
}
