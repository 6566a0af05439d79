//! Matches the rows of two sides, and gives each its verdict.

use std::borrow::Cow;

use whyslow_model::{Centre, Map, Observed, OrderBy, OrderedSet};

use super::deaths::{death, marks_ends};
use super::naming::Naming;
use super::outcome::{Runs, both_sides, expected_status, explain_absence, failure_note, is_new_failure};
use super::side::{Key, Metrics, Side};
use crate::benchmarks::{centre_of, is_counter};
use crate::comparison::{Change, Comparison, Criteria, DeadRun, Pair, Verdict, judge};
use crate::statistics::Tally;

/// How many rows took which kind of sample.
#[derive(Clone, Copy, Debug, Default)]
pub struct Sampling {
    /// Each file was one sample.
    pub by_file: usize,
    /// One side had several files and the other had one, so the runs of the files were pooled.
    pub pooled: usize,
    /// A side kept only a mean and a deviation.
    pub summarised: usize,
}

/// Two sides, and how they are judged.
pub(crate) struct Matching<'m, 'a> {
    pub sides: [&'m Side<'a>; 2],
    pub metrics: &'m Metrics<'a>,
    pub naming: &'m Naming,
    pub criteria: &'m Criteria,
    /// Whether the sides are two commands of one log, whose exit statuses need not agree.
    pub are_rivals: bool,
}

impl<'a> Matching<'_, 'a> {
    pub fn runs(&self, key: &Key<'a>) -> [Runs<'a>; 2] {
        let exit_status = if self.are_rivals { None } else { Some(expected_status(key, self.sides)) };
        both_sides(key, self.sides, exit_status, self.criteria.alpha())
    }

    /// The samples of each side. With several files on both, a file is one sample.
    pub fn samples(&self, runs: &[Runs<'a>; 2]) -> [Option<Cow<'a, Observed>>; 2] {
        runs.each_ref().map(|side| side.combined(is_by_file(runs), self.sides[0].centre))
    }

    /// Compares the rows that `keeps` accepts.
    pub fn compare(&self, keeps: impl Fn(&Key<'a>) -> bool) -> (Comparison, Sampling) {
        let ([base, new], metrics) = (self.sides, self.metrics);
        let mut sampling = Sampling::default();
        let mut families: Vec<Vec<(Change, [Cow<'_, Observed>; 2])>> = vec![Vec::new(); metrics.iter().len()];
        let mut lone = Vec::new();
        let only_new = new.rows.keys().filter(|key| !base.rows.contains_key(*key));
        for key in base.rows.keys().chain(only_new).filter(|key| keeps(key)) {
            let runs = self.runs(key);
            let samples = self.samples(&runs);
            // A mean is only ever set against another mean.
            let is_summarised =
                samples.iter().flatten().any(|side| matches!(**side, Observed::Summary { .. }));
            let centre = if is_summarised { Centre::Mean } else { base.centre };

            let mut change = Change::new(&*key.0, metrics.get(key.1).clone(), Verdict::CannotTell);
            change.is_advisory = metrics.is_derived(key.1);
            [change.base, change.new] = samples.each_ref().map(|side| centre_of(side.as_ref()?, centre));
            [change.n_base, change.n_new] = samples.each_ref().map(|side| side.as_ref()?.repetitions());
            if let [Some(first), Some(second)] = samples {
                change.note = failure_note(&runs);
                sampling.by_file += usize::from(is_by_file(&runs));
                sampling.summarised += usize::from(is_summarised);
                sampling.pooled +=
                    usize::from(!is_by_file(&runs) && runs.iter().any(|side| side.files.len() > 1));
                families[key.1].push((change, [first, second]));
            } else {
                explain_absence(&mut change, key, self.sides, &runs);
                lone.push((key.1, change));
            }
        }

        let mut changes = Vec::new();
        for (metric, family) in families.into_iter().enumerate() {
            let (rows, sides): (Vec<_>, Vec<_>) = family.into_iter().unzip();
            let pairs =
                rows.into_iter().zip(&sides).map(|(change, [base, new])| Pair { change, sides: [base, new] });
            changes.extend(judge(pairs.collect(), self.criteria).into_iter().map(|change| (metric, change)));
        }
        changes.extend(lone);
        (self.comparison(changes), sampling)
    }

    /// Puts rows, each given with the position of its metric, in the order in which they are shown.
    pub fn comparison(&self, mut changes: Vec<(usize, Change)>) -> Comparison {
        changes.order_by_key(|&(metric, _)| metric);
        self.annotate(&mut changes);
        let places = self.places(&changes);
        let mut placed: Vec<_> =
            places.into_iter().zip(changes).map(|(place, (_, change))| (place, change)).collect();
        placed.order_by_cached_key(|&(place, _)| place);
        let changes: Vec<Change> = placed.into_iter().map(|(_, change)| change).collect();
        Comparison {
            base: self.sides[0].label.clone(),
            new: self.sides[1].label.clone(),
            metrics: self.metrics.iter().map(|metric| metric.name.clone()).collect(),
            dead_runs: self.dead_runs(&changes),
            changes,
            ..Comparison::default()
        }
    }

    /// Marks each benchmark's main rows, and those that only inform. `changes` is in the order of the metrics.
    fn annotate(&self, changes: &mut [(usize, Change)]) {
        let (is_main, is_present): (Vec<bool>, Vec<bool>) = {
            let compared = changes.iter().filter(|(_, change)| change.is_compared());
            let present: OrderedSet<&str> = compared.map(|(_, change)| &*change.name).collect();
            let mut seen = OrderedSet::default();
            let marks = changes.iter().map(|(metric, change)| {
                // A metric that the base lacks cannot be what the benchmark is judged by.
                let is_first = (change.base.is_some() || change.verdict == Verdict::Failed)
                    && seen.insert(&*change.name);
                (is_first || self.metrics.is_primary(*metric), present.contains(&*change.name))
            });
            marks.unzip()
        };
        for (row, (_, change)) in changes.iter_mut().enumerate() {
            change.is_main = is_main[row];
            if change.verdict == Verdict::Removed && is_present[row] && !is_main[row] {
                change.is_advisory = true;
                // One command has not lost what only another one measured.
                if self.are_rivals {
                    change.verdict = Verdict::CannotTell;
                }
            }
            if self.criteria.for_row(&change.name, &change.metric).is_ignored {
                change.note =
                    Some(change.note.take().map_or("ignored".to_owned(), |note| format!("ignored; {note}")));
            }
        }
    }

    fn places(&self, changes: &[(usize, Change)]) -> Vec<Place> {
        let metrics = self.metrics.iter().enumerate();
        let is_counter: Vec<bool> =
            metrics.map(|(at, metric)| self.metrics.is_derived(at) || is_counter(&metric.name)).collect();
        // Each benchmark's first row with both figures, which its counters are shown under.
        let mut leading: Map<&str, usize> = Map::default();
        for (row, (_, change)) in changes.iter().enumerate().filter(|(_, (_, change))| change.is_compared()) {
            leading.entry(&change.name).or_insert(row);
        }
        let place = |(row, (metric, change)): (usize, &(usize, Change))| {
            let leader =
                if is_counter[*metric] && change.is_compared() { leading[&*change.name] } else { row };
            let (metric, lead) = &changes[leader];
            let is_blank = lead.base.is_none() && lead.new.is_none() && lead.verdict != Verdict::Failed;
            Place {
                is_blank,
                verdict: lead.verdict,
                metric: *metric,
                smallness: !lead.size().to_bits(),
                leader,
                row,
            }
        };
        changes.iter().enumerate().map(place).collect()
    }

    /// The new runs that died with no benchmark among `changes` to show for it, unless the base's do so too.
    fn dead_runs(&self, changes: &[Change]) -> Vec<DeadRun> {
        // A base that never has closing lines lost them to a filter, and excuses no new run that lacks one.
        let in_base = marks_ends(self.sides[0].infos());
        let ends_are_marked = [in_base, in_base || marks_ends(self.sides[1].infos())];
        if self.sides[1].logs.iter().all(|log| death(log, ends_are_marked[1]).is_none()) {
            return Vec::new();
        }
        let shown: OrderedSet<&str> = changes.iter().map(|change| &*change.name).collect();
        let [base, new] = [0, 1].map(|which| {
            let side = self.sides[which];
            let lacking = side.absences.iter().filter(|(name, _)| shown.contains(&***name));
            let lacking: OrderedSet<usize> = lacking.flat_map(|(_, logs)| logs).copied().collect();
            let mut dead = Vec::new();
            for (position, log @ &(info, results)) in side.logs.iter().enumerate() {
                let mut failed =
                    results.entries.iter().filter(|entry| matches!(entry.observed, Observed::Failed(_)));
                if !lacking.contains(&position)
                    && !failed.any(|entry| shown.contains(&*self.naming.matched(&entry.name, info)))
                {
                    dead.extend(death(log, ends_are_marked[which]));
                }
            }
            (Tally { count: dead.len(), runs: side.logs.len() }, dead)
        });
        if is_new_failure(base.0, new.0, self.criteria.alpha()) { new.1 } else { Vec::new() }
    }
}

fn is_by_file(runs: &[Runs<'_>; 2]) -> bool {
    runs.iter().all(|side| side.files.len() > 1)
}

/// Where a row is shown. All but `row` are those of the row that it follows, which is mostly itself.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
struct Place {
    is_blank: bool,
    verdict: Verdict,
    metric: usize,
    smallness: u64,
    leader: usize,
    row: usize,
}
