//! The jobs that `bench/suites/schedules.py` measures: `recorder-bench JOB COUNT [FILE]`.

use std::hint::black_box;
use std::io::sink;

use tracing_subscriber::layer::SubscriberExt;
use whyslow::Result;
use whyslow::record::{Clock, Export, Machine, MachineId, Recorder, Save, Task};

const CORES: u32 = 64;
const TRIALS: u64 = 1_000_000;

fn main() -> Result<()> {
    let arguments: Vec<String> = std::env::args().collect();
    let count = arguments[2].parse().expect("a count");
    match arguments[1].as_str() {
        "tracing-chrome" => peer(count),
        "record" => drop(black_box(spans(count)?)),
        "rollback" => rollback(count)?,
        "chrome" => drop(spans(count)?.0.write(Export::Chrome, &mut sink())?),
        "ftrace" => drop(spans(count)?.0.write(Export::Ftrace, &mut sink())?),
        "tasks" => drop(tasks(count)?.save(Export::Chrome, &arguments[3])?),
        job => panic!("no job {job}"),
    }
    Ok(())
}

fn machine() -> Result<(Recorder, Vec<MachineId>)> {
    let mut recorder = Recorder::new(Clock::Hertz(1_800_000_000));
    let cores =
        (0..CORES).map(|index| recorder.machine(Machine::core("AIC", index))).collect::<Result<_>>()?;
    Ok((recorder, cores))
}

/// Pairs of spans, one inside the other.
fn spans(count: u64) -> Result<(Recorder, Vec<MachineId>)> {
    let (mut recorder, cores) = machine()?;
    for (time, &core) in (0..2 * count).step_by(4).zip(cores.iter().cycle()) {
        recorder.begin(core, black_box("outer"), time)?;
        recorder.begin(core, black_box("inner"), time + 1)?;
        recorder.end(core, time + 2)?;
        recorder.end(core, time + 3)?;
    }
    Ok((recorder, cores))
}

/// The same pairs. The layer's thread writes to a sink.
fn peer(count: u64) {
    let (layer, _flush_when_dropped) =
        tracing_chrome::ChromeLayerBuilder::new().writer(sink()).include_locations(false).build();
    tracing::subscriber::with_default(tracing_subscriber::registry().with(layer), || {
        for _ in 0..count / 2 {
            let _outer = tracing::info_span!("outer").entered();
            let _inner = tracing::info_span!("inner").entered();
        }
    });
}

/// Trial passes of ten spans, on top of `count` that stay.
fn rollback(count: u64) -> Result<()> {
    let ((mut recorder, cores), now) = (spans(count)?, 2 * count);
    for _ in 0..TRIALS {
        for step in 1..=10 {
            recorder.span(cores[0], "trial", now + step..now + step + 1)?;
        }
        recorder.rollback(now);
    }
    Ok(())
}

/// Layers of tasks, each of which needs two of the layer before.
fn tasks(count: u64) -> Result<Recorder> {
    let ((mut recorder, cores), width) = (machine()?, u64::from(CORES));
    for id in 0..count {
        let (start, length) = (id / width * 1000, 100 + id * 7919 % 800);
        recorder.task(cores[(id % width) as usize], Task::new(id).label("step"), start..start + length)?;
        if let Some(above) = id.checked_sub(width) {
            recorder.task_flow(above, id)?;
            recorder.task_flow(above ^ 5, id)?;
        }
    }
    Ok(recorder)
}
