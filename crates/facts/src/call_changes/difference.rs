//! One side against the base.

use whyslow_model::{Metric, Observed, OrderBy, StrId, Strings};

use super::average::{Average, Basis, Runs, Side};
use super::causes::{ChargeChange, charge_changes};
use super::matching::Matching;
use super::overlay::{Overlay, Part, change_in};
use crate::comparison::{Change, Comparison, Criteria, Pair, Sparse, Verdict, judge, judge_sparse};
use crate::engine::Query;

/// The least share of the difference, and of the whole, that is worth a finding.
const LEAST_SHARE: f64 = 0.1;
const LEAST_OF_WHOLE: f64 = 0.005;

#[derive(Debug)]
pub struct Difference {
    pub sides: [Side; 2],
    pub basis: Basis,
    pub whole: FrameChange,
    /// By self cost, the largest difference first.
    pub frames: Vec<FrameDifference>,
    /// The verdicts on those of `frames` that `--filter` and `--top` leave.
    pub listed: Vec<FrameChange>,
    /// Base and new self time outside the steps, the largest difference first.
    pub outside: Vec<(String, [f64; 2])>,
    pub overlay: Overlay,
    /// The parts of the tree that changed by more than [`Self::least`], the largest first.
    pub parts: Vec<Part>,
    /// Empty for steps.
    pub charges: Vec<ChargeChange>,
    matching: Matching,
    names: Strings,
}

#[derive(Debug)]
pub struct FrameChange {
    pub change: Change,
    /// The difference with the frame's callees included.
    pub total_difference: Option<f64>,
}

/// The self cost of a frame that counts towards the whole on either side.
#[derive(Debug)]
pub struct FrameDifference {
    name: StrId,
    /// A frame that a side lacks costs nothing there.
    pub amounts: [f64; 2],
    pub is_on_both_sides: bool,
}

impl FrameChange {
    /// A frame that a side lacks costs nothing there.
    pub fn amounts(&self) -> [f64; 2] {
        [self.change.base, self.change.new].map(Option::unwrap_or_default)
    }

    pub fn difference(&self) -> f64 {
        change_in(self.amounts())
    }
}

impl Difference {
    pub(super) fn new(sides: [&Runs; 2], per_step: bool, criteria: &Criteria, query: &Query) -> Self {
        let basis = Basis { per_step, by_run: sides.iter().all(|side| side.runs.len() > 1) };
        let (matching, mut names) = (Matching::new(sides), Strings::default());
        let averages = [0, 1].map(|side| {
            Average::new(sides[side], basis, |row| {
                names.intern(matching.name(side, row.name, row.file)).index()
            })
        });
        let (sides_of, metric) = (averages.each_ref(), &sides[0].side.metric);
        let frames = frame_differences(sides_of, names.count());
        let kept = frames.iter().filter(|frame| query.filter.keeps(&names[frame.name]));
        let listed = kept.take(if query.selection.top == 0 { usize::MAX } else { query.selection.top });
        let mut listed =
            Judging { sides: sides_of, names: &names, metric, criteria }.changes(listed.collect());

        let outside = (0..names.count()).map(|name| (name, sides_of.map(|side| side.frame(name).outside)));
        let outside = outside.filter(|(_, [base, new])| base != new);
        let mut outside: Vec<_> =
            outside.map(|(name, amounts)| (names[StrId::new(name)].to_owned(), amounts)).collect();
        outside.order_by_key(|(_, amounts)| !change_in(*amounts).abs().to_bits());

        let mut change =
            Change::new(if per_step { "(step)" } else { "(total)" }, metric.clone(), Verdict::Removed);
        [change.base, change.new] = sides_of.map(|side| Some(side.whole));
        let samples = sides_of.map(|side| Observed::Samples(side.whole_samples.clone()));
        let change = judge(vec![Pair { change, sides: samples.each_ref() }], criteria).remove(0);
        let whole = FrameChange { change, total_difference: None };
        let (overlay, placed) = Overlay::new(sides, averages.map(|side| side.divisor), &matching, per_step);
        if per_step {
            // Like its self time, a frame's total leaves out what runs outside the steps.
            let in_steps = overlay.total_changes();
            for frame in &mut listed {
                frame.total_difference = in_steps(&frame.change.name);
            }
        }
        let charges = if per_step { Vec::new() } else { charge_changes(sides, &matching, &placed) };
        let parts = overlay.parts(least_of(&whole));
        let sides = sides.map(|runs| runs.side.clone());
        Self { sides, basis, whole, frames, listed, outside, overlay, parts, charges, matching, names }
    }

    pub fn name(&self, frame: &FrameDifference) -> &str {
        &self.names[frame.name]
    }

    /// The size below which a part of the difference is not worth a finding.
    pub fn least(&self) -> f64 {
        least_of(&self.whole)
    }

    /// The side on which `amounts` are larger, and the name that it has for the frame called `name` here.
    pub fn on_larger_side<'a>(&'a self, name: &'a str, amounts: [f64; 2]) -> (&'a Side, &'a str) {
        let side = usize::from(amounts[1] > amounts[0]);
        (&self.sides[side], self.matching.own_name(side, name))
    }

    /// Frames explain the whole, and only the whole is gated: work that moves between them is no regression.
    pub(super) fn comparison(&self) -> Comparison {
        let [base, new] = &self.sides;
        // The steps that a truncated base still holds are as good as any, but a truncated new run may have died.
        let mut truncated = if self.basis.per_step { Vec::new() } else { base.truncated.clone() };
        truncated.extend_from_slice(&new.truncated);
        // Some tracers always stop inside a span, which the base then shows too.
        if base.unclosed.is_empty() {
            truncated.extend_from_slice(&new.unclosed);
        }
        Comparison {
            base: base.label.clone(),
            new: new.label.clone(),
            changes: vec![self.whole.change.clone()],
            metrics: vec![self.whole.change.metric.name.clone()],
            truncated,
            ..Comparison::default()
        }
    }
}

/// The largest first. Among equals, those on both sides come first.
fn frame_differences(sides: [&Average; 2], names: usize) -> Vec<FrameDifference> {
    let difference = |name: usize| {
        let counts = sides.map(|side| !side.samples(name).values.is_empty());
        let amounts = [0, 1].map(|side| if counts[side] { sides[side].frame(name).own } else { 0.0 });
        let frame =
            FrameDifference { name: StrId::new(name), amounts, is_on_both_sides: counts == [true; 2] };
        counts.contains(&true).then_some(frame)
    };
    let mut frames: Vec<_> = (0..names).filter_map(difference).collect();
    frames.order_by_key(|frame| (!change_in(frame.amounts).abs().to_bits(), !frame.is_on_both_sides));
    frames
}

struct Judging<'a> {
    sides: [&'a Average; 2],
    names: &'a Strings,
    metric: &'a Metric,
    criteria: &'a Criteria,
}

impl Judging<'_> {
    /// The verdicts on `listed`. The other frames count too, in the correction for their number.
    fn changes(&self, listed: Vec<&FrameDifference>) -> Vec<FrameChange> {
        let samples = |name: usize| self.sides.map(|side| side.samples(name));
        let is_shared = |&name: &usize| samples(name).iter().all(|side| !side.values.is_empty());
        let shared: Vec<usize> = (0..self.names.count()).filter(is_shared).collect();
        let position = |frame: &&FrameDifference| shared.binary_search(&frame.name.index()).ok();
        let rows: Vec<[Sparse<'_>; 2]> = shared.iter().map(|&name| samples(name)).collect();
        let wanted: Vec<usize> = listed.iter().filter_map(position).collect();
        let mut judged =
            judge_sparse(&rows, &|row| self.row(shared[row]), &wanted, self.criteria).into_iter();
        let with_total = |frame: &FrameDifference| {
            let name = frame.name.index();
            let change = frame.is_on_both_sides.then(|| judged.next()).flatten();
            FrameChange {
                change: change.unwrap_or_else(|| self.row(name)),
                total_difference: Some(change_in(self.sides.map(|side| side.frame(name).total))),
            }
        };
        listed.into_iter().map(with_total).collect()
    }

    /// With the verdict that it has if one side lacks the frame.
    fn row(&self, name: usize) -> Change {
        let own =
            self.sides.map(|side| (!side.samples(name).values.is_empty()).then(|| side.frame(name).own));
        let verdict = if own[0].is_some() { Verdict::Removed } else { Verdict::Added };
        let mut change = Change::new(&self.names[StrId::new(name)], self.metric.clone(), verdict);
        [change.base, change.new] = own;
        change
    }
}

fn least_of(whole: &FrameChange) -> f64 {
    (LEAST_SHARE * whole.difference().abs()).max(LEAST_OF_WHOLE * whole.amounts()[0].abs())
}
