//! The iterations of a program's main loop in one file, and which of them are typical.

use std::ops::Deref;

use serde::{Deserialize, Serialize};
use whyslow_model::{Interval, IntervalSet, OrderBy, Role, Run, SpanRef, partition_near};

use crate::engine::{File, FileIndex};

/// How many times the median of the later steps a leading step must take to count as warm-up.
const WARM_UP_FACTOR: f64 = 1.3;
/// The same where only one later step is there to compare with.
const LONE_WARM_UP_FACTOR: f64 = 2.0;
/// The share of a step that compiling must take for it to be a compile step.
const COMPILE_SHARE: f64 = 0.1;
/// A last step below this share of every other is the stub that a profiler leaves when the loop ends.
const STUB_SHARE: f64 = 0.05;

#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub struct Step {
    pub at: SpanRef,
    /// The number in its name or, without one, its position.
    pub number: u64,
    pub time: Interval,
    /// Neither warm-up, compilation nor the stub after the last real step.
    pub is_typical: bool,
}

/// The steps of a file, whatever the range. See [`steps`].
#[derive(Debug)]
pub struct Steps(Vec<Step>);

impl FileIndex for Steps {
    fn of(file: &File<'_>) -> Self {
        Self(steps(file.run))
    }
}

impl Deref for Steps {
    type Target = [Step];

    fn deref(&self) -> &[Step] {
        &self.0
    }
}

impl Steps {
    /// The typical steps that lie wholly in `range` or, if none of those there is typical, all of them.
    pub fn typical(&self, range: Option<Interval>) -> Vec<Step> {
        let range = range.unwrap_or(Interval::ALL);
        let mut steps = self.0.clone();
        steps.retain(|step| step.time.within(range) == Some(step.time));
        if steps.iter().any(|step| step.is_typical) {
            steps.retain(|step| step.is_typical);
        }
        steps
    }
}

/// The steps of the first thread that has any, in order. At least one of them is typical.
pub fn steps(run: &Run) -> Vec<Step> {
    let with_role = |role| {
        let is_used = run.frames.iter().any(|frame| frame.role == role);
        let spans = is_used.then(|| run.timeline.spans()).into_iter().flatten();
        spans.filter(move |(_, span)| run.frames[span.frame].role == role)
    };
    let mut steps: Vec<Step> = Vec::new();
    for (at, span) in with_role(Role::Step) {
        if steps.last().is_none_or(|last| {
            last.at.track == at.track && last.time.start < span.start && last.time.end < span.end
        }) {
            let name = &run.strings[run.frames[span.frame].name];
            let digits = name.trim_end_matches(|each: char| each.is_ascii_digit()).len();
            let number = name[digits..].parse().unwrap_or(steps.len() as u64);
            steps.push(Step { at, number, time: span.interval(), is_typical: true });
        }
    }

    let compiling: IntervalSet = with_role(Role::Compile).map(|(_, span)| span.interval()).collect();
    let real = without_stub(run, &mut steps);
    for step in &mut *real {
        let compiled = compiling.duration_within(step.time);
        step.is_typical = compiled as f64 <= COMPILE_SHARE * step.time.duration() as f64;
    }
    if real.iter().all(|step| !step.is_typical) {
        real.iter_mut().for_each(|step| step.is_typical = true);
    }
    mark_warm_up(real);
    steps
}

/// The steps before the stub, which is marked, or all if there is none. After a single step, a short one may
/// as well be the first that is warm, unless only the other calls operators.
fn without_stub<'a>(run: &Run, steps: &'a mut [Step]) -> &'a mut [Step] {
    let calls_operators = |step: &Step| {
        let spans = &run.timeline.tracks[step.at.track as usize].spans[step.at.index as usize..];
        let mut inside = spans.iter().take_while(|span| span.start < step.time.end);
        inside.any(|span| matches!(run.frames[span.frame].role, Role::Operator | Role::Launch))
    };
    let mut real = steps.len();
    if let [earlier @ .., last] = steps
        && (earlier.len() > 1 || earlier.iter().any(calls_operators) && !calls_operators(last))
        && earlier.iter().all(|step| (last.time.duration() as f64) < STUB_SHARE * step.time.duration() as f64)
    {
        last.is_typical = false;
        real -= 1;
    }
    &mut steps[..real]
}

fn mark_warm_up(steps: &mut [Step]) {
    let mut typical: Vec<&mut Step> = steps.iter_mut().filter(|step| step.is_typical).collect();
    let half = typical.len() / 2;
    let mut later: Vec<i64> = typical[half..].iter().map(|step| step.time.duration()).collect();
    later.order();
    let factor = if later.len() > 1 { WARM_UP_FACTOR } else { LONE_WARM_UP_FACTOR };
    let is_slow = |step: &Step| step.time.duration() as f64 > factor * later[later.len() / 2] as f64;
    typical[..half].iter_mut().take_while(|step| is_slow(step)).for_each(|step| step.is_typical = false);
}

/// The position of the step that `time` lies in.
#[inline]
pub fn step_at(steps: &[Step], time: i64) -> Option<usize> {
    step_near(steps, steps.len() / 2, time)
}

/// As [`step_at`], which is quickest if the answer is near `hint`.
#[inline]
pub fn step_near(steps: &[Step], hint: usize, time: i64) -> Option<usize> {
    let position = partition_near(steps, hint + 1, |step| step.time.start <= time).checked_sub(1)?;
    (time < steps[position].time.end).then_some(position)
}
