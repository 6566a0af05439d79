//! A simulator's calendar: for each core, tasks between waits on counters.

use std::borrow::Cow;

use serde::Deserialize;
use serde_json::value::RawValue;
use whyslow_model::{Calendar, CalendarStep, Error, Result, Run, Schedule};

use super::tables::run_of;
use super::whole::Whole;
use crate::input::Source;
use crate::json;
use crate::registry::{Format, Reader};

pub(super) static FORMAT: Format = Format {
    name: "sim-calendar",
    description: "A simulator's static schedule (calendar.json)",
    reader: Reader::Stream { recognises, read: |source, _| Ok(vec![read(source)?]) },
};

fn recognises(head: &[u8]) -> bool {
    let Some(start) = json::document_start(head) else { return false };
    let has = |key| json::has_key(&head[start..], key);
    has("cores") && has("coreId") && (has("numSupportedCounters") || has("counterId"))
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct Written<'a> {
    num_supported_counters: Option<Whole<u32>>,
    #[serde(borrow)]
    cores: Vec<WrittenCore<'a>>,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct WrittenCore<'a> {
    core_id: Whole<u32>,
    #[serde(borrow)]
    tasks: Option<Vec<WrittenStep<'a>>>,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct WrittenStep<'a> {
    #[serde(default, borrow)]
    operation: Cow<'a, str>,
    #[serde(default)]
    counter_id: Whole<u32>,
    expected_value: Option<Whole<u64>>,
    task_id: Option<Whole<u64>>,
    #[serde(borrow)]
    function_hash: Option<&'a RawValue>,
}

impl WrittenStep<'_> {
    fn step(&self) -> Option<CalendarStep> {
        let (counter, value) = (self.counter_id.0, self.expected_value.map(|value| value.0));
        Some(match self.operation.trim().to_lowercase().as_str() {
            "wait" => CalendarStep::Wait(counter, value?),
            "setwait" => CalendarStep::SetWait(counter, value?),
            "set" => CalendarStep::Set(counter, value.unwrap_or(0)),
            _ => {
                let hash = self.function_hash.and_then(|hash| hash.get().trim_matches('"').parse().ok());
                CalendarStep::Run(self.task_id?.0, hash.filter(|&hash| hash != 0))
            }
        })
    }
}

/// Part of a calendar would seem to deadlock, so a damaged one is refused.
pub(super) fn read(source: &mut Source) -> Result<Run> {
    let bytes = source.read_all()?;
    let written: Written = json::parse(&bytes)?;
    let (mut cores, mut counters) = (Vec::new(), written.num_supported_counters.map_or(1, |count| count.0));
    for WrittenCore { core_id: Whole(core_id), tasks } in written.cores {
        let steps = tasks.iter().flatten().enumerate().map(|(entry, written)| {
            counters = counters.max(written.counter_id.0.saturating_add(1));
            written.step().ok_or_else(|| {
                Error::malformed(format!(
                    "entry {entry} of core {core_id} is not a task, a set, or a wait with a value"
                ))
            })
        });
        cores.push((core_id, steps.collect::<Result<_>>()?));
    }
    Ok(run_of(Schedule { calendar: Some(Calendar { counters, cores }), ..Schedule::default() }))
}
