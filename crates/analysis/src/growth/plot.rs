//! The measured points and the curves of models, for a page to draw.

use std::sync::Arc;

use whyslow_facts::formulas::curve::number;
use whyslow_facts::formulas::fit::{Estimate, Point};
use whyslow_facts::formulas::target::{LOOK_AHEAD, at_text};
use whyslow_facts::growth::Model;
use whyslow_model::{Cell, OrderBy, Parameter, Parameters, Report, Table};

use crate::plots::numbers;

/// Each curve costs a prediction for each of its steps.
const MOST_MODELS: usize = 100;
const STEPS: usize = 40;

/// One model along one parameter, with the others `held` at their largest measured values.
struct Line<'a> {
    model: &'a Model,
    axis: usize,
    held: Parameters,
    points: Vec<&'a Point>,
    predicted: Vec<(f64, Estimate)>,
}

impl<'a> Line<'a> {
    /// It reaches as far as the `targets` do.
    fn of(model: &'a Model, axis: usize, targets: &[Parameters]) -> Option<Self> {
        let (curve, name) = (&model.curve, &model.curve.parameters[axis]);
        let mut held = curve.beyond(1.0);
        let largest = curve.coordinates(&held)?;
        held.remove(name);
        let is_held =
            |point: &&Point| (0..largest.len()).all(|each| each == axis || point.at[each] == largest[each]);
        let mut points: Vec<_> = curve.points.iter().filter(is_held).collect();
        points.order_by(|left, right| left.at[axis].total_cmp(&right.at[axis]));

        let first = curve.fit.axes[axis].values[0];
        let furthest = targets.iter().filter_map(|at| number(at, name)).reduce(f64::max);
        let last = furthest.unwrap_or(LOOK_AHEAD * largest[axis]).max(largest[axis]);
        let predict = |step: usize| {
            let share = step as f64 / STEPS as f64;
            let x =
                if first > 0.0 { first * (last / first).powf(share) } else { first + (last - first) * share };
            let mut at = held.clone();
            at.insert(name.clone(), Parameter::Number(x));
            Some((x, model.predict(&at)?))
        };
        let predicted = (0..=STEPS).filter_map(predict).collect();
        Some(Self { model, axis, held, points, predicted })
    }
}

/// Adds the table `curves` to the report's pictures, if it has any.
pub(super) fn add(models: &[Arc<Model>], targets: &[Parameters], report: &mut Report) {
    let Some(pictures) = &mut report.pictures else { return };
    let axes = models
        .iter()
        .take(MOST_MODELS)
        .flat_map(|model| (0..model.curve.parameters.len()).map(move |axis| (model, axis)));
    let lines: Vec<_> = axes.filter_map(|(model, axis)| Line::of(model, axis, targets)).collect();
    let table = Table::of("curves", &lines)
        .column("name", |line| &line.model.name)
        .column("metric", |line| &line.model.metric)
        .column("unit", |line| line.model.unit().name().to_owned())
        .column("formula", |line| line.model.formula().to_string())
        .column("parameter", |line| &line.model.curve.parameters[line.axis])
        .column("held", |line| at_text(&line.held))
        .column("xs", |line| numbers(line.points.iter().map(|point| point.at[line.axis])))
        .column("means", |line| numbers(line.points.iter().map(|point| point.mean)))
        .column("errors", |line| Cell::List(line.points.iter().map(|point| point.error.into()).collect()))
        .column("curve_xs", |line| numbers(line.predicted.iter().map(|&(x, _)| x)))
        .column("curve", |line| numbers(line.predicted.iter().map(|(_, estimate)| estimate.value)))
        .column("bounds", |line| {
            Cell::List(
                line.predicted.iter().map(|(_, estimate)| numbers([estimate.low, estimate.high])).collect(),
            )
        });
    pictures.tables.push(table.hidden());
}
