// The twin of every_call.rs. It also holds the C++ interface still: add calls to it, but change none.

#include <iostream>

#include <whyslow.hpp>

using namespace whyslow;

static Recorder record(Clock clock) {
    Recorder trace(clock);
    const MachineId core = trace.machine(Machine::core("AIC", 3).named("größer \"3\""));
    const MachineId hub = trace.machine(Machine::hub(4));
    const MachineId scheduler = trace.machine(Machine::scheduler(5).pid(77));
    for (const auto &other : {Machine::device(6), Machine::pipe(7), Machine::cache(8)})
        trace.span(trace.machine(other), "idle", 1, 2);
    const Lane cube = trace.pipe(core, "cube");
    const Lane placer = trace.thread(scheduler, std::string("placer"));
    const Lane copy = trace.lane(core, 9, "copy", LaneKind::Pipe);
    const Lane buffers = trace.lane(core, 10, "buffers", LaneKind::Thread);

    const SpanId boot = trace.span(placer, "boot", 0, 5, SpanOptions().hint("cold").setup());
    trace.task(core, Task(1).label("load").subgraph(-2).hash(99), 10, 20);
    trace.task(hub, Task(2), 20, 20);
    trace.task(core, Task(3).virtual_join(), 21, 21);
    trace.begin_task(core, Task(4).sequence(6), 30);
    trace.tile(cube, "1 matmul", 31, 35, SpanOptions().hint("a, b"));
    trace.tile(copy, "2 store", 36, 39);
    const bool known = trace.tile_flow(core, 1, 2);
    std::cout << known << ' ' << trace.tile_flow(core, 1, 7) << '\n';
    const SpanId ended = trace.end(core, 40);
    trace.end_span(trace.begin(buffers, "held", 32, SpanOptions().hint("4 KiB")), 38);
    trace.flow("wake", boot, ended);
    trace.task_flow(1, 2);
    trace.task_flow(2, {6, 4});

    trace.set_window(10);
    const Queue inbox = trace.queue(core, "inbox"), ready = trace.ready_queue("ready");
    const Cache l1 = trace.cache(core, "L1");
    trace.push(inbox, 3);
    trace.pop(inbox, 14);
    trace.push(ready, 4);
    trace.hit(l1, 11);
    trace.miss(l1, 22);

    const Checkpoint mark = trace.checkpoint();
    trace.span(cube, "trial", 0, 9);
    trace.rollback_to(mark);
    trace.span(cube, "cut", 45, 60);
    trace.begin(placer, "open", 46);
    trace.rollback(50);
    return trace;
}

// NOLINTNEXTLINE(bugprone-exception-escape): an exception is to fail the program
int main() {
    for (const Clock clock : {Clock::hertz(2000000000), Clock::cycles(), Clock::nanoseconds()}) {
        const Recorder trace = record(clock);
        for (const Export format : {Export::Chrome, Export::ChromeRaw, Export::Ftrace, Export::Tasks,
                                    Export::Pipes, Export::Calendar})
            for (const Diagnostic &note : trace.write(format, std::cout))
                std::cout << (note.severity == Severity::Note ? "Note " : "Warning ") << note.code << ' '
                          << note.count << ' ' << note.message << '\n';
    }
}
