//! The tables of `behaviour`.

use std::cmp::Reverse;
use std::rc::Rc;

use whyslow_facts::behaviour::{LATENCY, Learnt, validations};
use whyslow_facts::engine::Query;
use whyslow_facts::formulas::fit::Estimate;
use whyslow_facts::formulas::formula::Formula;
use whyslow_model::{Amount, Cell, Columns, OrderBy, Parameters, Rows, StrId, Table, Unit};

use crate::growth::cells::{at_cell, ratio};

/// The states before the first call and after the last.
pub(super) const START: &str = "__init__";
pub(super) const END: &str = "__end__";

pub(super) struct Tables<'a> {
    pub programs: &'a [Learnt],
    pub query: &'a Query,
    /// How many were asked for. Text leaves out the columns that say nothing with so few.
    pub targets: usize,
    pub targets_of: fn(&Learnt) -> &[Parameters],
}

/// Something of one program, at one target.
struct Row<'a, T> {
    learnt: &'a Learnt,
    at: Option<&'a Parameters>,
    of: T,
}

impl<T> Row<'_, T> {
    fn name(&self, site: StrId) -> &str {
        &self.learnt.program.sites[site]
    }

    fn amount(&self, estimate: Option<Estimate>, pick: fn(Estimate) -> f64) -> Option<Amount<'_>> {
        // Clocks tick in whole units, and an exact formula should give the exact figure.
        let (amount, unit) = (pick(estimate?), &self.learnt.program.unit);
        Some(Amount(
            if matches!(unit, Unit::Nanoseconds | Unit::Cycles) { amount.round() } else { amount },
            unit,
        ))
    }
}

struct SiteCost {
    site: StrId,
    cost: Option<Estimate>,
    total: Option<Estimate>,
}

fn text(formula: Option<Formula>) -> Option<String> {
    formula.map(|formula| formula.to_string())
}

impl<'a> Tables<'a> {
    /// What the columns of latency hold.
    fn metric(&self) -> &str {
        self.programs.first().map_or(LATENCY, |learnt| &learnt.program.metric)
    }

    /// The first `--top` rows of each program.
    fn rows<T>(&self, rows_of: impl Fn(&'a Learnt) -> Vec<(Option<&'a Parameters>, T)>) -> Rows<Row<'a, T>> {
        let mut rows = Rows::default();
        for learnt in self.programs {
            rows.extend_top(
                rows_of(learnt).into_iter().map(|(at, of)| Row { learnt, at, of }),
                self.query.selection.top,
            );
        }
        rows
    }

    fn table<'r, T>(&self, name: &str, rows: &'r Rows<Row<'a, T>>) -> Columns<'r, Row<'a, T>> {
        rows.table(name)
            .column("program", |row| &row.learnt.program.name)
            .machine_only_if(self.programs.len() == 1 && name != "programs")
    }

    fn with_target<'r, T>(&self, table: Columns<'r, Row<'a, T>>) -> Columns<'r, Row<'a, T>> {
        table.column("at", |row| row.at.map(at_cell)).machine_only_if(self.targets < 2)
    }

    /// The targets, or one `None` if there are none.
    fn each_target(&self, learnt: &'a Learnt) -> impl Iterator<Item = Option<&'a Parameters>> + use<'a> {
        let targets = (self.targets_of)(learnt);
        targets.iter().map(Some).chain(targets.is_empty().then_some(None))
    }

    fn shown(&self, learnt: &Learnt) -> Vec<StrId> {
        learnt
            .sites
            .0
            .keys()
            .copied()
            .filter(|&site| self.query.filter.keeps(&learnt.program.sites[site]))
            .collect()
    }

    /// In the order of a run or, if there are more than `--top`, the costliest first.
    pub fn sites(&self, title: &str) -> Table {
        let metric = self.metric();
        let rows = self.rows(|learnt| {
            let (sites, mut shown) = (&learnt.sites, self.shown(learnt));
            if (1..shown.len()).contains(&self.query.selection.top) {
                let at =
                    (self.targets_of)(learnt).first().cloned().unwrap_or_else(|| learnt.program.costliest());
                shown.order_by_cached_key(|&site| {
                    Reverse(sites.latency_at(site, &at).map_or(0, |cost| cost.value.max(0.0).to_bits()))
                });
            }
            let mut rows = Vec::new();
            for at in self.each_target(learnt) {
                let total = at.and_then(|at| sites.total_at(at));
                rows.extend(shown.iter().map(|&site| {
                    (at, SiteCost { site, cost: at.and_then(|at| sites.latency_at(site, at)), total })
                }));
            }
            rows
        });
        let table = self
            .table("sites", &rows)
            .column("site", |row| row.name(row.of.site))
            .column("count_formula", |row| text(row.learnt.sites.count_formula(row.of.site)))
            .column("latency_formula", |row| text(row.learnt.sites.latency_formula(row.of.site)))
            .headed(format!("{metric} formula"));
        self.with_target(table)
            .column("calls", |row| Some(row.learnt.sites.calls_at(row.of.site, row.at?)?.value))
            .machine_only_if(self.targets == 0)
            .column("latency", |row| row.amount(row.of.cost, |cost| cost.value))
            .headed(metric)
            .machine_only_if(self.targets == 0)
            .column("latency_share", |row| Some(Amount::share(row.of.cost?.value, row.of.total?.value)))
            .headed("share")
            .machine_only_if(self.targets == 0)
            .column("low", |row| row.amount(row.of.cost, |cost| cost.low))
            .machine_only()
            .column("high", |row| row.amount(row.of.cost, |cost| cost.high))
            .machine_only()
            .column("guard", |row| row.learnt.sites.guard_text(row.of.site))
            .machine_only()
            .column("metric", |row| &row.learnt.program.metric)
            .machine_only()
            .titled(format!("{title}, with {metric} summed over a run's calls"))
    }

    pub fn totals(&self) -> Table {
        let metric = self.metric();
        let rows = self.rows(|learnt| {
            self.each_target(learnt).map(|at| (at, at.and_then(|at| learnt.sites.total_at(at)))).collect()
        });
        let table = self
            .table("programs", &rows)
            .column("runs", |row| row.learnt.program.settings.iter().map(|setting| setting.runs).sum::<f64>())
            .column("unit", |row| row.learnt.program.unit.name())
            .column("latency_formula", |row| text(row.learnt.sites.total_formula()))
            .headed(format!("{metric} formula"));
        self.with_target(table)
            .column("calls", |row| row.learnt.calls_at(row.at?))
            .machine_only_if(self.targets == 0)
            .column("latency", |row| row.amount(row.of, |total| total.value))
            .headed(metric)
            .machine_only_if(self.targets == 0)
            .column("low", |row| row.amount(row.of, |total| total.low))
            .machine_only_if(self.targets == 0)
            .column("high", |row| row.amount(row.of, |total| total.high))
            .machine_only_if(self.targets == 0)
            .column("dominant", |row| Some(row.name(row.learnt.dominant(row.at?)?.0)))
            .machine_only()
            .column("metric", |row| &row.learnt.program.metric)
            .machine_only()
            .titled(format!("Total {metric}"))
    }

    pub fn sequence(&self) -> Table {
        let rows = self.rows(|learnt| {
            let targets = (self.targets_of)(learnt).iter();
            targets.flat_map(|at| learnt.sequence(at).into_iter().map(move |step| (Some(at), step))).collect()
        });
        self.with_target(self.table("sequence", &rows))
            .column("times", |row| row.of.times)
            .column("step", |row| {
                "  ".repeat(row.of.depth) + row.of.site.map_or("loop:", |site| row.name(site))
            })
            .column("depth", |row| row.of.depth)
            .machine_only()
            .column("site", |row| row.of.site.map(|site| row.name(site)))
            .machine_only()
            .titled("Predicted sequence")
    }

    pub fn edges(&self) -> Table {
        let rows = self.rows(|learnt| {
            let keeps = |site, unnamed| self.query.filter.keeps(learnt.program.state(site, unnamed));
            learnt
                .edges()
                .into_iter()
                .filter(|edge| keeps(edge.from, START) || keeps(edge.to, END))
                .map(|edge| (None, edge))
                .collect()
        });
        self.table("edges", &rows)
            .column("from", |row| row.learnt.program.state(row.of.from, START))
            .column("to", |row| row.learnt.program.state(row.of.to, END))
            .column("kind", |row| row.of.kind.name())
            .column("guard", |row| row.of.guard.as_deref())
            .column("probability", |row| ratio(row.of.probability))
            .titled("Which call follows which")
    }

    pub fn arguments(&self) -> Table {
        let rows = self.rows(|learnt| {
            let mut rows = Vec::new();
            for site in self.shown(learnt) {
                for (name, argument) in learnt.arguments(site) {
                    let argument = Rc::new(argument);
                    rows.extend(self.each_target(learnt).map(|at| (at, (site, name, Rc::clone(&argument)))));
                }
            }
            rows
        });
        let table = self
            .table("arguments", &rows)
            .column("site", |row| row.name(row.of.0))
            .column("name", |row| row.of.1)
            .column("formula", |row| row.of.2.formula());
        self.with_target(table)
            .column("value", |row| {
                let (site, _, argument) = &row.of;
                let at = row.at.filter(|at| row.learnt.sites.0[site].guard.holds(at))?;
                Some(Cell::from(&argument.at(at)?))
            })
            .machine_only_if(self.targets == 0)
            .titled("Arguments")
    }

    pub fn costs(&self) -> Table {
        let rows = self.rows(|learnt| {
            self.shown(learnt)
                .into_iter()
                .filter_map(|site| Some((None, (site, learnt.cost_by_arguments(site)?))))
                .collect()
        });
        self.table("costs", &rows)
            .column("site", |row| row.name(row.of.0))
            .column("formula", |row| row.of.1.to_string())
            .column("unit", |row| row.learnt.program.unit.name())
            .titled(format!("The {} of one call, from its arguments", self.metric()))
    }

    pub fn validation(&self) -> Table {
        let rows = self.rows(|learnt| {
            validations(&learnt.program).into_iter().map(|validation| (None, validation)).collect()
        });
        self.table("validation", &rows)
            .column("left_out", |row| at_cell(&row.of.left_out))
            .column("runs", |row| row.of.runs)
            .column("exact_counts", |row| ratio(Some(row.of.exact_counts)))
            .column("calls_error", |row| ratio(row.of.calls_error))
            .column("latency_error", |row| ratio(row.of.latency_error))
            .titled("The largest runs, predicted from the others")
    }
}
