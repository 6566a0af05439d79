//! Makes every call of the recorder and prints every export. Its twins in C and C++ must print the same.

use whyslow::record::{Clock, Export, Label, LaneKind, Machine, Recorder, Save, Task};

fn main() -> whyslow::Result<()> {
    for clock in [Clock::Hertz(2_000_000_000), Clock::Cycles, Clock::Nanoseconds] {
        let trace = record(clock)?;
        use Export::*;
        for format in [Chrome, ChromeRaw, Ftrace, Tasks, Pipes, Calendar] {
            for note in trace.write(format, &mut std::io::stdout())? {
                println!("{:?} {} {} {}", note.severity, note.code, note.count, note.message);
            }
        }
    }
    Ok(())
}

fn record(clock: Clock) -> whyslow::Result<Recorder> {
    let mut trace = Recorder::new(clock);
    let core = trace.machine(Machine::core("AIC", 3).named("größer \"3\""))?;
    let hub = trace.machine(Machine::hub(4))?;
    let scheduler = trace.machine(Machine::scheduler(5).pid(77))?;
    for other in [Machine::device(6), Machine::pipe(7), Machine::cache(8)] {
        let other = trace.machine(other)?;
        trace.span(other, "idle", 1..2)?;
    }
    let cube = trace.pipe(core, "cube")?;
    let placer = trace.thread(scheduler, "placer")?;
    let copy = trace.lane(core, 9, "copy", LaneKind::Pipe)?;
    let buffers = trace.lane(core, 10, "buffers", LaneKind::Thread)?;

    let boot = trace.span(placer, Label::new("boot").hint("cold").setup(), 0..5)?;
    trace.task(core, Task::new(1).label("load").subgraph(-2).hash(99), 10..20)?;
    trace.task(hub, Task::new(2), 20..20)?;
    trace.task(core, Task::new(3).virtual_join(), 21..21)?;
    trace.begin_task(core, Task::new(4).sequence(6), 30)?;
    trace.tile(cube, Label::new("1 matmul").hint("a, b"), 31..35)?;
    trace.tile(copy, "2 store", 36..39)?;
    println!("{} {}", u8::from(trace.tile_flow(core, 1, 2)?), u8::from(trace.tile_flow(core, 1, 7)?));
    let ended = trace.end(core, 40)?;
    let held = trace.begin(buffers, Label::new("held").hint("4 KiB"), 32)?;
    trace.end_span(held, 38)?;
    trace.flow("wake", boot, ended)?;
    trace.task_flow(1, 2)?;
    trace.task_flow(2, (6, 4))?;

    trace.set_window(10)?;
    let (inbox, ready, l1) =
        (trace.queue(core, "inbox")?, trace.ready_queue("ready"), trace.cache(core, "L1")?);
    trace.push(inbox, 3)?;
    trace.pop(inbox, 14)?;
    trace.push(ready, 4)?;
    trace.hit(l1, 11)?;
    trace.miss(l1, 22)?;

    let mark = trace.checkpoint();
    trace.span(cube, "trial", 0..9)?;
    trace.rollback_to(&mark)?;
    trace.span(cube, "cut", 45..60)?;
    trace.begin(placer, "open", 46)?;
    trace.rollback(50);
    Ok(trace)
}
