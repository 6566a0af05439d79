//! The tables of `blame`.

use std::sync::Arc;

use whyslow_facts::blame::cause::Cause;
use whyslow_facts::blame::contexts::Site;
use whyslow_facts::blame::efficiency::Efficiency;
use whyslow_facts::blame::outcome::{Account, Blamed, Outcome, Verdict};
use whyslow_facts::blame::ranks::Rank;
use whyslow_facts::blame::scaling::{Loss, Scaling};
use whyslow_facts::delays::Delays;
use whyslow_facts::engine::{Facts, Survey, need};
use whyslow_facts::names::short_name;
use whyslow_facts::waits::{Library, WaitKind, Waits};
use whyslow_model::{Amount, Cell, Columns, OrderBy, Report, Result, Rows, Table, Unit};

use crate::section::Section;

pub(crate) const SECTION: Section =
    Section { prefix: "blame", needs: &[need::<Outcome>(), need::<Delays>()], tables: section };

/// The ranks of a job whose collectives run on the host, as PyTorch's do with gloo.
pub(crate) const STRAGGLERS: Section =
    Section { prefix: "ranks", needs: &[need::<Waits>()], tables: host_stragglers };

struct Tables<'a> {
    survey: &'a Survey,
    runs: Vec<(&'a Facts, &'a Outcome)>,
    losses: &'a [Loss],
}

/// Something of one metric of one run.
struct Row<'a, T> {
    run: &'a str,
    outcome: &'a Outcome,
    account: &'a Account,
    of: T,
}

impl<T> Row<'_, T> {
    fn amount(&self, amount: f64) -> Amount<'_> {
        Amount(amount, &self.account.metric.unit)
    }
}

pub(super) fn add(survey: &Survey, published: bool, report: &mut Report) {
    let tables = Tables::new(survey);
    let (mut details, scaling) =
        (tables.details(), [tables.scaling_loss(), tables.scaling(), tables.scaling_paths()]);
    if details.iter().chain(&scaling).all(|table| table.rows.is_empty()) {
        survey.query.selection.explain_no_rows(report);
    }
    let summaries = [tables.totals(), tables.efficiency()];
    if tables.losses.is_empty() {
        report.tables.extend(details.into_iter().chain(summaries).chain(scaling));
    } else {
        details.iter_mut().for_each(|table| table.title = None);
        report.tables.extend(scaling.into_iter().chain(details).chain(summaries));
    }
    report.tables.extend(published.then(|| tables.imbalances()));
}

fn section(survey: &Survey, report: &mut Report) -> Result<()> {
    let tables = Tables::new(survey);
    for mut table in tables.details().into_iter().chain([tables.totals(), tables.efficiency()]) {
        if report.pictures.is_none() {
            table.title = None;
        }
        report.tables.push(table);
    }
    Ok(())
}

fn host_stragglers(survey: &Survey, report: &mut Report) -> Result<()> {
    let mut runs: Vec<_> = survey.each::<Waits>().collect();
    runs.retain(|(_, waits)| waits.turns.iter().any(|turn| turn.library == Library::Host));
    let mut rows = Vec::new();
    for (run, waits) in &runs {
        let records = waits.records(|turn| turn.is_selected).into_iter();
        rows.extend(records.map(|(rank, record)| (run.subject.info.label.as_str(), rank as usize, record)));
    }
    let table = Table::of("stragglers", &rows)
        .run_column(runs.len(), |(run, ..)| run)
        .column("rank", |(_, rank, _)| *rank)
        .column("arrived_last", |(.., record)| record.arrived_last)
        .column("made_others_wait", |(.., record)| Amount(record.made_others_wait, &Unit::Nanoseconds));
    report.tables.extend((!runs.is_empty()).then(|| table.hidden()));
    Ok(())
}

impl<'a> Tables<'a> {
    fn new(survey: &'a Survey) -> Self {
        let losses = survey.get::<Scaling>().map_or(&[][..], |scaling| &scaling.losses);
        Self { survey, runs: survey.each().collect(), losses }
    }

    fn details(&self) -> [Table; 6] {
        let (mut blamed, delays) = (self.blamed(), self.delays());
        // Sums over a whole trace can name a rank that made nobody wait.
        if self.runs.iter().all(|(run, _)| run.get::<Delays>().is_some_and(|delays| delays.explains_ranks)) {
            blamed.title = None;
        }
        [blamed, delays, self.stragglers(), self.waits(), self.idle_threads(), self.overheads()]
    }

    fn keeps(&self, name: &str) -> bool {
        name.is_empty() || self.survey.query.filter.keeps(name)
    }

    /// The rows that `list` gives for each account, each with its name for `--filter`. Its last argument says
    /// whether the account is the run's first.
    fn rows<T>(
        &self,
        list: impl Fn(&'a Facts, &'a Outcome, &'a Account, bool) -> Vec<(&'a str, T)>,
    ) -> Rows<Row<'a, T>> {
        let mut rows = Rows::default();
        for &(facts, outcome) in &self.runs {
            for (position, account) in outcome.accounts.iter().enumerate() {
                let kept = list(facts, outcome, account, position == 0)
                    .into_iter()
                    .filter(|(name, _)| self.keeps(name));
                let row = |(_, of)| Row { run: &facts.subject.info.label, outcome, account, of };
                rows.extend_top(kept.map(row), self.survey.query.selection.top);
            }
        }
        rows
    }

    /// Starts a table with `run` and `metric`. Text shows those only where they vary.
    fn table<'r, T>(&self, name: &str, rows: &'r Rows<Row<'a, T>>) -> Columns<'r, Row<'a, T>> {
        rows.table(name)
            .run_column(self.runs.len(), |row| row.run)
            .column("metric", |row| &row.account.metric.name)
            .machine_only_if(self.runs.iter().all(|(_, outcome)| outcome.accounts.len() == 1))
    }

    fn totals(&self) -> Table {
        let rows =
            self.rows(|_, outcome, _, is_first| vec![("", is_first && outcome.threads.capacity > 0.0)]);
        self.table("totals", &rows)
            .column("total", |row| row.amount(row.account.total))
            .column("work", |row| row.amount(row.account.total - row.account.overhead()))
            .column("overhead", |row| row.amount(row.account.overhead()))
            .column("idleness", |row| row.amount(row.account.idleness()))
            .column("unit", |row| row.account.metric.unit.name())
            .machine_only()
            .column("ranks", |row| row.outcome.ranks)
            .machine_only()
            .column("rank_total", |row| row.amount(row.account.compared))
            .machine_only()
            .column("threshold", |row| row.outcome.threshold)
            .machine_only()
            .column("thread_idleness", |row| row.of.then(|| row.amount(row.outcome.threads.idle)))
            .machine_only()
            .titled("Totals; idleness is the time in MPI")
    }

    fn waits(&self) -> Table {
        let rows = self.rows(|_, _, account, _| {
            account.waits.iter().map(|(name, time)| (&**name, (name, *time))).collect()
        });
        self.table("waits", &rows)
            .column("time", |row| row.amount(row.of.1))
            .column("time_share", |row| Amount::share(row.of.1, row.account.compared))
            .column("name", |row| row.of.0.clone())
            .titled("Time in MPI, by call")
    }

    fn blamed(&self) -> Table {
        fn cause<'r>(row: &'r Row<'_, &Blamed>) -> Option<&'r Cause> {
            match &row.of.verdict {
                Verdict::Cause(cause) => Some(cause),
                _ => None,
            }
        }
        let rows = self
            .rows(|_, _, account, _| account.blamed.iter().map(|each| (&*each.site.name, each)).collect());
        let table = self
            .table("blamed", &rows)
            .column("imbalance", |row| row.amount(row.of.imbalance))
            .column("imbalance_share", |row| Amount::share(row.of.imbalance, row.account.compared));
        site_columns(table, |row| &row.of.site)
            .column("late_rank", |row| cause(row).map(|cause| rank_cell(&cause.late)))
            .column("verdict", |row| match &row.of.verdict {
                Verdict::NoLateRank => "no late rank explains this".to_owned(),
                Verdict::NotExamined => "not examined".to_owned(),
                Verdict::Cause(cause) => format!("late in {}", short_name(&cause.site.name)),
            })
            .column("call", |row| row.of.call.clone())
            .machine_only()
            .column("cause", |row| {
                cause(row).map(|cause| Cell::List(cause.chain.iter().cloned().map(Cell::Text).collect()))
            })
            .machine_only()
            .column("cause_file", |row| Some(&cause(row)?.site.source.as_ref()?.0))
            .machine_only()
            .column("cause_line", |row| Some(cause(row)?.site.source.as_ref()?.1))
            .machine_only()
            .column("excess", |row| cause(row).map(|cause| row.amount(cause.excess)))
            .machine_only()
            .column("correlation", |row| cause(row).map(|cause| cause.correlation))
            .machine_only()
            .column("explains", |row| cause(row).map(|cause| ratio(cause.explains)))
            .machine_only()
            .column("other_ranks", |row| {
                cause(row).map(|cause| Cell::List(cause.others.iter().map(rank_cell).collect()))
            })
            .machine_only()
            .titled("The code that the time in MPI is blamed on")
    }

    fn delays(&self) -> Table {
        let rows = self.rows(|facts, _, _, is_first| {
            let causes =
                facts.get::<Delays>().filter(|_| is_first).into_iter().flat_map(|delays| &delays.causes);
            causes
                .map(|cause| {
                    (
                        cause.culprit.names.last().map_or("", |name| &**name),
                        (cause, facts.subject.info.clock.unit()),
                    )
                })
                .collect()
        });
        rows.table("delays")
            .run_column(self.runs.len(), |row| row.run)
            .column("waiting", |row| Amount(row.of.0.waiting, &row.of.1))
            .column("gain", |row| row.of.0.gain.map(|gain| Amount(gain.saved, &row.of.1)))
            .column("pattern", |row| row.of.0.pattern.name())
            .column("rank", |row| {
                row.of
                    .0
                    .ranks
                    .first()
                    .filter(|_| row.of.0.pattern.is_between_ranks())
                    .map(|(rank, _)| rank_cell(rank))
            })
            .column("ranks", |row| row.of.0.ranks.len())
            .machine_only()
            .column("times", |row| row.of.0.times)
            .column("context", |row| row.of.0.culprit.names.last().cloned())
            .column("path", |row| Cell::Path(row.of.0.culprit.path.clone()))
            .machine_only()
            .titled("The code that the waits go back to, by the trace")
    }

    fn stragglers(&self) -> Table {
        let rows = self.rows(|facts, _, _, _| {
            let stragglers = facts.get::<Delays>().into_iter().flat_map(|delays| &delays.stragglers);
            stragglers.map(|straggler| (&*straggler.call, straggler)).collect()
        });
        self.table("stragglers", &rows)
            .column("made_others_wait", |row| row.amount(row.of.waited))
            .column("wait_share", |row| Amount::share(row.of.waited, row.account.compared))
            .column("rank", |row| rank_cell(&row.of.rank))
            .column("arrived_last", |row| row.of.times)
            .column("call", |row| row.of.call.clone())
            .column("kind", |row| match row.of.kind {
                WaitKind::LateSender => "message",
                WaitKind::LateReceiver => "receive",
                _ => "collective",
            })
            .column("location", |row| &row.of.rank.name)
            .machine_only()
            .column("running", |row| row.of.running.last().map(|code| code.label.clone()))
            .column("path", |row| row.of.running.last().map(|code| Cell::Path(vec![code.label.clone()])))
            .machine_only()
            .column("file", |row| {
                row.of.running.last().filter(|code| code.line > 0).map(|code| code.file.clone())
            })
            .machine_only()
            .column("line", |row| row.of.running.last().filter(|code| code.line > 0).map(|code| code.line))
            .machine_only()
            .titled("Who came last, by the trace")
    }

    fn idle_threads(&self) -> Table {
        struct Idle<'a> {
            kind: &'static str,
            site: &'a Site,
            time: f64,
        }
        let rows = self.rows(|_, outcome, _, is_first| {
            let mut rows = Vec::new();
            if is_first {
                for (kind, sites) in
                    [("serial", &outcome.threads.serial), ("imbalance", &outcome.threads.regions)]
                {
                    rows.extend(
                        sites.iter().map(|(site, time)| (&*site.name, Idle { kind, site, time: *time })),
                    );
                }
            }
            rows.order_by(|left, right| right.1.time.total_cmp(&left.1.time));
            rows
        });
        let table = self
            .table("idle_threads", &rows)
            .column("idle", |row| row.amount(row.of.time))
            .column("idle_share", |row| Amount::share(row.of.time, row.outcome.threads.capacity))
            .column("kind", |row| row.of.kind);
        site_columns(table, |row| row.of.site).titled("The code that left OpenMP threads idle")
    }

    fn overheads(&self) -> Table {
        let rows = self
            .rows(|_, _, account, _| account.overheads.iter().map(|each| (&*each.0.name, each)).collect());
        let table = self
            .table("overheads", &rows)
            .column("time", |row| row.amount(row.of.1))
            .column("time_share", |row| Amount::share(row.of.1, row.account.total));
        site_columns(table, |row| &row.of.0).titled("Overhead, by function")
    }

    fn imbalances(&self) -> Table {
        let rows = self
            .rows(|_, _, account, _| account.imbalances.iter().map(|each| (&*each.0.name, each)).collect());
        let table = self
            .table("imbalance", &rows)
            .column("exclusive", |row| row.amount(row.of.1))
            .column("inclusive", |row| row.amount(row.of.2));
        site_columns(table, |row| &row.of.0).hidden()
    }

    fn efficiency(&self) -> Table {
        let mut rows = Vec::new();
        for (position, &(facts, outcome)) in self.runs.iter().enumerate() {
            if outcome.threshold.is_some() || !self.losses.is_empty() && outcome.efficiency.is_some() {
                let of = self.losses.iter().find_map(|loss| match position {
                    _ if position == loss.reference => loss.computation_scaling.map(|_| 1.0),
                    _ if position == loss.run => loss.computation_scaling,
                    _ => None,
                });
                rows.push(Row { run: &facts.subject.info.label, outcome, account: &outcome.accounts[0], of });
            }
        }
        let table = Table::of("efficiency", &rows)
            .run_column(self.runs.len(), |row| row.run)
            .column("ranks", |row| row.outcome.ranks)
            .column("load_balance", |row| row.outcome.efficiency.map(Efficiency::load_balance).map(ratio))
            .column("communication", |row| row.outcome.efficiency.map(Efficiency::communication).map(ratio))
            .column("parallel", |row| row.outcome.efficiency.map(Efficiency::parallel).map(ratio))
            .column("computation_scaling", |row| row.of.map(ratio))
            .machine_only_if(self.losses.is_empty())
            .column("global", |row| Some(ratio(row.outcome.efficiency?.parallel() * row.of?)))
            .machine_only_if(self.losses.is_empty())
            .column("useful", |row| row.outcome.efficiency.map(|each| row.amount(each.useful)))
            .machine_only()
            .column("runtime", |row| row.outcome.efficiency.map(|each| row.amount(each.runtime)))
            .machine_only();
        match rows.iter().any(|row| row.outcome.efficiency.is_some()) {
            true => table.titled("POP efficiencies; 80% or more is acceptable"),
            false => table.hidden(),
        }
    }

    fn label(&self, run: usize) -> &'a str {
        &self.runs[run].0.subject.info.label
    }

    fn scaling(&self) -> Table {
        Table::of("scaling", self.losses)
            .column("run", |loss| self.label(loss.run))
            .column("reference", |loss| self.label(loss.reference))
            .column("size", |loss| loss.sizes[1])
            .column("reference_size", |loss| loss.sizes[0])
            .machine_only()
            .column("counts", |loss| format!("{}s", loss.counts))
            .machine_only()
            .column("loss", |loss| ratio(loss.total))
            .titled("Scaling loss, as a share of each run's time")
    }

    fn scaling_loss(&self) -> Table {
        let mut rows = Rows::default();
        for loss in self.losses.iter().rev() {
            let kept = loss.by_name.iter().filter(|(name, _)| self.keeps(name));
            rows.extend_top(
                kept.map(|(name, share)| (self.label(loss.run), name, *share)),
                self.survey.query.selection.top,
            );
        }
        rows.table("scaling_loss")
            .run_column(self.losses.len(), |(run, ..)| run)
            .column("loss", |(.., share)| ratio(*share))
            .column("context", |(_, name, _)| Arc::clone(name))
            .titled("Scaling loss in each function itself")
    }

    fn scaling_paths(&self) -> Table {
        struct PathLoss<'a> {
            run: &'a str,
            path: Vec<Arc<str>>,
            own: f64,
            inclusive: f64,
        }
        let mut rows = Rows::default();
        for loss in self.losses.iter().rev() {
            let kept = loss.by_path().filter(|(path, ..)| path.iter().any(|name| self.keeps(name)));
            let row = |(path, own, inclusive)| PathLoss { run: self.label(loss.run), path, own, inclusive };
            rows.extend_top(kept.map(row), self.survey.query.selection.top);
        }
        rows.table("scaling_paths")
            .run_column(self.losses.len(), |row| row.run)
            .column("inclusive_loss", |row| ratio(row.inclusive))
            .column("loss", |row| ratio(row.own))
            .column("context", |row| row.path.last().cloned())
            .column("path", |row| Cell::Path(row.path.clone()))
            .hidden()
    }
}

fn site_columns<'r, R>(table: Columns<'r, R>, site: fn(&'r R) -> &'r Site) -> Columns<'r, R> {
    table
        .column("context", |row| site(row).name.clone())
        .column("path", |row| Cell::Path(site(row).path.clone()))
        .machine_only()
        .column("file", |row| site(row).source.as_ref().map(|(file, _)| file))
        .machine_only()
        .column("line", |row| site(row).source.as_ref().map(|(_, line)| *line))
        .machine_only()
}

fn rank_cell(rank: &Rank) -> Cell {
    rank.number.map_or_else(|| rank.name.as_str().into(), |number| Cell::Integer(number.into()))
}

fn ratio(value: f64) -> Amount<'static> {
    Amount(value, &Unit::Ratio)
}
