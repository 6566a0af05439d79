//! `trace.db`: each thread's context over time.

use whyslow_model::{
    Diagnostic, Error, LocationId, LocationKind, Map, MetricId, Result, Run, Sample, Unit, Value, limits,
};

use super::file::{Database, View};
use super::tree::Contexts;
use crate::input::Context;

const SAMPLE_BYTES: u64 = 12;

/// Adds the samples to `run`. Each weighs the time until its thread's next one.
pub(super) fn read(
    file: &mut Database,
    contexts: &Contexts,
    locations: &Map<u32, LocationId>,
    run: &mut Run,
    context: &mut Context,
) -> Result<()> {
    let (records, stride) = file.records(24)?;
    let (on_threads, on_streams) = (time_metric(run, false), time_metric(run, true));
    let mut unknown = 0;
    for record in records.chunks_exact(stride).map(View::whole) {
        let (profile, start, end) = (record.u32(0)?, record.u64(8)?, record.u64(16)?);
        let Some((&location, size)) = locations.get(&profile).zip(end.checked_sub(start)) else {
            return Err(Error::malformed(format!("the trace of profile {profile} does not fit profile.db")));
        };
        let is_stream = run.locations[location.index()].kind == LocationKind::Stream;
        let Some(metric) = (if is_stream { on_streams } else { on_threads }) else { continue };
        let count = size / SAMPLE_BYTES;
        let bytes = file.read(start, count, SAMPLE_BYTES)?;
        let samples = View::whole(&bytes);
        let time_of =
            |index| samples.u64(index * SAMPLE_BYTES).map(|time| time.min(limits::TIMESTAMP as u64) as i64);
        for index in 1..count {
            let (time, next) = (time_of(index - 1)?, time_of(index)?);
            // Context 0 marks a stretch in which the thread did not run.
            let id = samples.u32((index - 1) * SAMPLE_BYTES + 8)?;
            match contexts.get(&id) {
                _ if id == 0 => {}
                Some(node) if next >= time => {
                    let value = Value { path: node.path, location, amount: (next - time) as f64 };
                    run.timeline.samples.push(Sample { time, metric, value });
                }
                _ => unknown += 1,
            }
        }
    }
    run.timeline.samples.sort_by_key(|sample| sample.time);
    let message = "a sample of trace.db is out of order or in an unlisted context, and is left out";
    context.report(Diagnostic::warning("bad_sample", message).times(unknown));
    Ok(())
}

/// The first metric that measures time on a GPU, or else on a CPU. HPCToolkit starts the former with `G`.
fn time_metric(run: &Run, on_gpu: bool) -> Option<MetricId> {
    run.profile.metrics().find(|id| {
        let metric = &run.metrics[id.index()];
        metric.unit == Unit::Nanoseconds && metric.name.starts_with('G') == on_gpu
    })
}
