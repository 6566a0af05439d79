//! The phrases and commands that the rules on profiles share.

use whyslow_facts::call_tree::{CallCosts, ROOT};
use whyslow_facts::charges::{Charge, Charges, OffCpu};
use whyslow_facts::classify::Language;
use whyslow_facts::engine::Facts;
use whyslow_facts::names::{pattern_for, short_name};
use whyslow_facts::step_times::StepTimes;
use whyslow_model::{FrameKind, Measure, Metric, OrderBy, Source, Unit, percent};

use crate::claim::Claim;
use crate::saving::Saving;

/// A run's call tree and its charges.
#[derive(Clone, Copy)]
pub(super) struct Profile<'a> {
    pub facts: &'a Facts,
    pub costs: &'a CallCosts,
    pub charges: &'a Charges,
}

impl<'a> Profile<'a> {
    pub fn of(facts: &'a Facts) -> Option<Self> {
        Some(Self { facts, costs: facts.get()?, charges: facts.get()? })
    }

    pub fn metric(&self) -> &'a Metric {
        &self.costs.tree.metric
    }

    /// Whether the values stand for time, so that removing some is a gain.
    pub fn is_time(&self) -> bool {
        let Metric { name, unit, measure, .. } = self.metric();
        match unit {
            Unit::Nanoseconds | Unit::Cycles => true,
            Unit::Bytes => false,
            // Collapsed stacks state no unit, and instructions stand in for time.
            _ => {
                matches!(measure, Measure::Cpu | Measure::Wall)
                    || matches!(name.as_str(), "count" | "weight" | "samples" | "Ir" | "instructions")
            }
        }
    }

    /// The function of `node`, for a sentence.
    pub fn function(&self, node: usize) -> String {
        if self.costs.class(node).is_stripped {
            return "code without symbols".to_owned();
        }
        let name = self.name(node);
        // perf's map of a JVM has whole signatures.
        let is_signature = self.costs.class(node).language == Language::Java && name.ends_with(')');
        let method = name.split('(').next().and_then(|start| start.rsplit(' ').next());
        // glibc calls itself by such aliases.
        let bare = name
            .strip_prefix("__GI_")
            .map_or(name, |alias| alias.trim_start_matches('_').trim_start_matches("libc_"));
        short_name(method.filter(|_| is_signature).unwrap_or(bare))
    }

    /// The function of `node`, to start a sentence.
    pub fn subject(&self, node: usize) -> String {
        let tree = &self.costs.tree;
        match tree.names[tree.frame(tree.function(node)).file].rsplit(['/', '\\']).next() {
            Some(file) if self.name(node) == "<module>" && !file.is_empty() => format!("<module> of {file}"),
            _ if self.costs.class(node).is_stripped => "Code without symbols".to_owned(),
            _ => self.function(node),
        }
    }

    /// The same with its line, where that is known: `main (app.py:7)`.
    pub fn function_at(&self, node: usize) -> String {
        let (function, line) = (self.function(node), self.costs.tree.frame(node).kind == FrameKind::Line);
        if line { format!("{function} ({})", self.costs.tree.name(node)) } else { function }
    }

    pub fn name(&self, node: usize) -> &'a str {
        self.costs.tree.name(self.costs.tree.function(node))
    }

    /// Whether `--filter` lets `charge` be shown.
    pub fn keeps(&self, charge: &Charge) -> bool {
        let names = [charge.place, charge.named].into_iter().flatten().map(|node| self.name(node));
        self.facts.query.selection.filter.is_none()
            || names.into_iter().any(|name| self.facts.query.filter.keeps(name))
    }

    /// The user's function that calls the function of `node`.
    pub fn caller(&self, node: usize) -> Option<usize> {
        let (tree, name) = (&self.costs.tree, self.name(node));
        // An outlined parallel region bears the name of the function that holds it.
        let is_other = |caller: &str| {
            name.strip_prefix(caller).is_none_or(|rest| !rest.is_empty() && !rest.starts_with('('))
        };
        let file = |at: usize| tree.frame(tree.function(at)).file;
        let is_caller = |&at: &usize| {
            let class = self.costs.class(at);
            class.is_user() && !class.is_library_line && (is_other(self.name(at)) || file(at) != file(node))
        };
        tree.ancestry(node).find(is_caller)
    }

    /// The place in the user's code at or above `node`.
    pub fn source(&self, node: usize) -> Option<Source> {
        self.costs.nearest_user(node).map(|node| self.costs.tree.source(node))
    }

    /// `810 ms, 70.4% of all 'cpu' (1.150 s)`.
    pub fn of_whole(&self, amount: f64) -> String {
        let whole = self.charges.whole;
        if let Some(steps) = self.facts.get::<StepTimes>().filter(|_| self.costs.is_of_steps) {
            let (unit, share) = (&self.metric().unit, amount / whole);
            // The time of threads that run side by side does not divide into steps.
            if steps.steps.len() == steps.files || whole > 1.1 * steps.sum() {
                return part_of(amount, whole, unit, "the time recorded in steps");
            }
            let each = unit.show((share * steps.median().min(whole)).round());
            return format!(
                "{} of the steps' time ({each} a step, {} in all)",
                percent(share),
                unit.show(amount)
            );
        }
        let has_waiting = whole > 1.001 * self.costs.scale();
        let what = if has_waiting { "the time on and off the CPU".to_owned() } else { all_of(self.metric()) };
        part_of(amount, whole, &self.metric().unit, &what)
    }

    /// Sets what is at stake and, if that is time, the gain: the `estimate`, or else all of it as a bound.
    pub fn weigh(&self, claim: Claim, amount: f64, estimate: Option<f64>) -> Claim {
        let (whole, unit) = (self.charges.whole, &self.metric().unit);
        let claim = claim.at_stake(amount, whole, unit.clone());
        let claim = claim.of_metric(self.facts.query.selection.metric.as_deref());
        // Time that is summed over threads, ranks or steps is longer than the run, or the step, that a gain is of.
        let step = self.facts.get::<StepTimes>().filter(|_| self.costs.is_of_spans).map(StepTimes::median);
        let scale = match step.or(self.costs.length) {
            Some(length) if length > 0.0 => (length / whole).min(1.0),
            _ => 1.0,
        };
        let whole = whole * scale;
        match estimate {
            _ if !self.is_time() => claim,
            Some(saved) => claim.saves(Saving::Estimate { amount: saved * scale, whole }),
            None => claim.saves(Saving::Bound { amount: amount * scale, whole }),
        }
    }

    /// The command that shows what the function of `node` calls, line by line.
    pub fn callees(&self, node: usize) -> String {
        tree_command(self.facts, &["--focus", &pattern_for(self.name(node)), "--lines"], None)
    }

    /// The command that shows who calls the function of `node`.
    pub fn callers(&self, node: usize) -> String {
        let name = if node == ROOT { whyslow_facts::call_tree::OUTSIDE } else { self.name(node) };
        tree_command(self.facts, &["--bottom-up", "--filter", &pattern_for(name)], None)
    }
}

/// The nodes of `charges` with their amounts. Of very many, the smallest are left out, so that walking up from
/// each stays cheap.
pub(super) fn heaviest_pieces<'a>(charges: impl IntoIterator<Item = &'a Charge>) -> Vec<(usize, f64)> {
    const MOST: usize = 2000;
    let mut pieces: Vec<_> = charges.into_iter().flat_map(|charge| charge.pieces.iter().copied()).collect();
    pieces.order_by(|left, right| right.1.total_cmp(&left.1));
    pieces.truncate(MOST);
    pieces
}

/// `tree` with `options`, on the selected range and on `metric` or else the selected one.
pub(super) fn tree_command(facts: &Facts, options: &[&str], metric: Option<&str>) -> String {
    let selection = &facts.query.selection;
    let range = selection.range.as_ref().map(ToString::to_string);
    let mut options = options.to_vec();
    options
        .extend(metric.or(selection.metric.as_deref()).into_iter().flat_map(|metric| ["--metric", metric]));
    options.extend(range.iter().flat_map(|range| ["--range", range]));
    facts.subject.next("tree", &options)
}

/// `810 ms, 70.4% of the CPU time (1.150 s)`. A number without a unit says little, so there the share leads.
pub(super) fn part_of(amount: f64, whole: f64, unit: &Unit, what: &str) -> String {
    let (share, amount, whole) = (percent(amount / whole), unit.show(amount), unit.show(whole));
    if *unit == Unit::Count {
        format!("{share} of {what} ({amount} of {whole})")
    } else {
        format!("{amount}, {share} of {what} ({whole})")
    }
}

/// `all recorded time`, `all 'cycles'`.
pub(super) fn all_of(metric: &Metric) -> String {
    match (metric.name.as_str(), &metric.unit) {
        ("cpu" | "samples", Unit::Nanoseconds) => "the CPU time".to_owned(),
        (name, Unit::Nanoseconds) if name.contains("-clock") => "the CPU time".to_owned(),
        (_, Unit::Nanoseconds) if matches!(metric.measure, Measure::Blocked | Measure::LockHeld) => {
            "all waiting".to_owned()
        }
        ("time", _) | ("weight" | "ns", Unit::Nanoseconds) => "all recorded time".to_owned(),
        ("count" | "weight", _) => "the total".to_owned(),
        ("samples", _) => "all samples".to_owned(),
        ("Ir" | "instructions", _) => "all instructions".to_owned(),
        (name, _) => format!("all '{name}'"),
    }
}

/// The sentence that opens a finding on a program that mostly waits.
pub(super) fn mostly_waits(off_cpu: &OffCpu) -> String {
    format!(
        "The program mostly waits: it is on the CPU for only {} of its {}.",
        percent(off_cpu.cpu_use),
        Unit::Nanoseconds.show(off_cpu.duration)
    )
}
