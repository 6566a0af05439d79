//! The tables of `model`.

use whyslow_model::{Cell, Table, Unit};

use super::fitted::{Model, Undecided};
use super::outlook::Outlook;
use super::target::at_cell;

pub(crate) fn ratio(value: Option<f64>) -> Cell {
    value.map(|value| Cell::amount(value, &Unit::Ratio)).into()
}

pub(super) fn models(models: &[&Model], top: usize) -> Table {
    let columns =
        ["name", "metric", "unit", "formula", "backtest_error", "leading", "kind", "fixed", "measured"];
    let has_units = models.iter().any(|model| model.unit() != Unit::Count);
    let mut table = Table::new("models", &columns)
        .titled("Formulas, and how far off the largest size is when predicted from the others")
        .machine_only(&columns[5..])
        .machine_only(if has_units { &[] } else { &["unit"] });
    let row = |model: &&Model| {
        let axes = model.curve.parameters.iter().zip(&model.curve.fit.axes);
        let measured = axes
            .map(|(name, axis)| (name.clone(), Cell::List(axis.values.iter().map(|&x| x.into()).collect())));
        [
            model.name.as_str().into(),
            model.metric.as_str().into(),
            model.unit().name().into(),
            model.curve.formula().to_string().into(),
            ratio(model.curve.fit.backtest_error()),
            model.curve.leading_cell(),
            model.kind.name().into(),
            at_cell(&model.fixed()),
            Cell::Map(measured.collect()),
        ]
    };
    table.push_top(models.iter().map(row), top);
    table
}

pub(super) fn predictions(targets: &[Vec<&Outlook<'_>>], top: usize) -> Table {
    let columns = ["name", "metric", "at", "value", "low", "high", "share", "backtest_error", "unit"];
    let has_shares = targets.iter().flatten().any(|outlook| outlook.share.is_some());
    let mut table = Table::new("predictions", &columns)
        .titled("Predictions, with 90% intervals")
        .machine_only(if has_shares { &["unit"] } else { &["unit", "share"] });
    let row = |&Outlook { model, at, estimate, share, .. }: &&Outlook<'_>| {
        let unit = model.unit();
        let amount = |value: Option<f64>| Cell::from(value.map(|value| Cell::amount(value, &unit)));
        [
            model.name.as_str().into(),
            model.metric.as_str().into(),
            at_cell(at),
            amount(estimate.map(|estimate| estimate.value)),
            amount(estimate.map(|estimate| estimate.low)),
            amount(estimate.map(|estimate| estimate.high)),
            ratio(*share),
            ratio(model.curve.fit.backtest_error()),
            unit.name().into(),
        ]
    };
    targets.iter().for_each(|outlooks| table.push_top(outlooks.iter().map(row), top));
    table
}

pub(super) fn undecided(undecided: &[Undecided], top: usize) -> Table {
    let mut table = Table::new("undecided", &["name", "metric", "reason"]);
    let row = |each: &Undecided| {
        [each.name.clone(), each.metric.clone(), each.obstacle.to_string()].map(Cell::from)
    };
    table.push_top(undecided.iter().map(row), top);
    table
}
