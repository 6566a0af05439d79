//! `top --derive`: arithmetic over several metrics of each row, such as cycles per instruction.

use whyslow_facts::engine::{Gathered, Plan, Query, Summarised, Survey, need};
use whyslow_facts::expression::{Expression, derivations};
use whyslow_facts::flat::{Flat, FlatPart, FlatProfile, RowName, Totals};
use whyslow_model::{Amount, Error, OrderBy, OrderedMap, OrderedSet, Result, Rows, Run, Table, Wants};

/// The name of the first row, which is about all that the filters keep.
const WHOLE: &str = "(total)";

#[derive(Debug)]
pub(super) struct Derived {
    /// Each may use those before it.
    expressions: Vec<(String, Expression)>,
    /// The flat profile of each metric that they name.
    metrics: OrderedMap<String, Plan>,
}

struct Row<'a> {
    run: &'a str,
    name: &'a str,
    flats: Vec<&'a Flat>,
    /// One for each metric, and then one for each expression.
    own: Vec<Option<f64>>,
    total: Vec<Option<f64>>,
}

impl Derived {
    pub fn new(texts: &[String], query: &Query) -> Result<Self> {
        let mut derived = Self { expressions: Vec::new(), metrics: OrderedMap::default() };
        for (name, expression) in derivations(texts)? {
            for metric in
                expression.names().filter(|used| derived.expressions.iter().all(|(known, _)| known != used))
            {
                let mut query = query.clone();
                query.selection.metric = Some(metric.to_owned());
                derived.metrics.insert(metric.to_owned(), Plan::new(query, &[need::<FlatProfile>()]));
            }
            if derived.metrics.is_empty() || derived.metrics.contains_key(name) {
                return Err(Error::usage(format!(
                    "--derive cannot define '{name}': it needs a name that is not yet used, and an expression over the metrics"
                )));
            }
            derived.expressions.push((name.to_owned(), expression));
        }
        Ok(derived)
    }

    pub fn wants(&self) -> Wants {
        self.metrics.values().map(Plan::wants).fold(Wants::default(), Wants::union)
    }

    /// A part for each metric.
    pub fn gather(&self, run: &Run) -> Result<Vec<Option<FlatPart>>> {
        self.metrics.values().map(|plan| Ok(plan.gather(run)?.take::<FlatProfile>())).collect()
    }

    /// `None` if nothing is derived.
    pub fn table(&self, mut runs: Vec<Summarised<Vec<Option<FlatPart>>>>) -> Result<Option<Table>> {
        let mut surveys = Vec::new();
        for (position, plan) in self.metrics.values().enumerate() {
            let gathered = |parts: &mut Vec<Option<FlatPart>>| {
                let mut gathered = Gathered::default();
                gathered.put::<FlatProfile>(parts[position].take());
                Some(gathered)
            };
            surveys.push(plan.merge(runs.iter_mut().filter_map(|run| run.pick(gathered)).collect())?);
        }
        let Some(first) = surveys.first() else { return Ok(None) };
        let mut rows = Rows::default();
        for run in 0..first.runs.len() {
            // The row of the whole is not one of the first `top`.
            let top = first.query.selection.top;
            rows.extend_top(
                self.rows_of(&surveys, run).unwrap_or_default(),
                if top == 0 { 0 } else { top + 1 },
            );
        }

        let mut table = rows.table("derived").run_column(first.runs.len(), |row| row.run);
        for (position, metric) in self.metrics.keys().enumerate() {
            table = table
                .column(metric, |row| Some(Amount(row.own[position]?, &row.flats[position].metric.unit)))
                .headed(metric);
        }
        for (position, (name, _)) in (self.metrics.len()..).zip(&self.expressions) {
            table = table.column(name, |row| row.own[position]).headed(name);
            table = table
                .column(&format!("{name}_total"), |row| row.total[position])
                .headed(format!("{name} with callees"));
        }
        Ok(Some(
            table
                .column("name", |row| row.name)
                .titled("Derived figures, computed from self values and sorted by the first metric"),
        ))
    }

    fn rows_of<'a>(&self, surveys: &'a [Survey], run: usize) -> Option<Vec<Row<'a>>> {
        let flat = |survey: &'a Survey| Some(&survey.runs[run].get::<FlatProfile>()?.frames.as_ref()?.flat);
        let flats: Vec<&Flat> = surveys.iter().map(flat).collect::<Option<_>>()?;
        let label = surveys[0].runs[run].subject.info.label.as_str();
        let row = |name, own, total| Row {
            run: label,
            name,
            flats: flats.clone(),
            own: self.extended(own),
            total: self.extended(total),
        };
        // A row that a metric lacks had none of its samples.
        let values = |key: RowName<'_>, pick: fn(&Totals) -> f64| {
            flats.iter().map(|flat| flat.position(key).map_or(0.0, |row| pick(&flat.row(row).1))).collect()
        };
        let keys: OrderedSet<RowName<'_>> =
            flats.iter().flat_map(|flat| flat.rows().map(|(name, _)| name)).collect();
        let kept = keys.into_iter().filter(|key| surveys[0].query.filter.keeps(key.name));
        let mut rows: Vec<_> = kept
            .map(|key| row(key.name, values(key, |totals| totals.own), values(key, |totals| totals.total)))
            .collect();
        rows.order_by(|left, right| {
            right.own[0].unwrap_or(0.0).total_cmp(&left.own[0].unwrap_or(0.0)).then(left.name.cmp(right.name))
        });
        let wholes: Vec<f64> = flats.iter().map(|flat| flat.whole()).collect();
        rows.insert(0, row(WHOLE, wholes.clone(), wholes));
        Some(rows)
    }

    /// The value of each metric, followed by that of each expression.
    fn extended(&self, metrics: Vec<f64>) -> Vec<Option<f64>> {
        let mut values: Vec<_> = metrics.into_iter().map(Some).collect();
        for (_, expression) in &self.expressions {
            let names = || self.metrics.keys().chain(self.expressions.iter().map(|(name, _)| name));
            values.push(
                expression.evaluate(|wanted| *names().zip(&values).find(|(name, _)| *name == wanted)?.1),
            );
        }
        values
    }
}
