"""Chrome JSON, with and without a GPU, and ftrace."""

from collections.abc import Iterable, Iterator

from .shape import document, folder, text

TIMELINE = ("explain", "top", "tree", "compare {} {}", "critical-path", "convert --to chrome", "report")
GPU = ("explain", "gpu", "critical-path", "convert --to chrome")

Event = dict[str, object]


def span(name: str, start: int, length: int, thread: int = 1, **more: object) -> Event:
    return {"ph": "X", "name": name, "pid": 1, "tid": thread, "ts": start, "dur": length, **more}


def point(phase: str, name: str, time: int, thread: int = 1, **more: object) -> Event:
    return {"ph": phase, "name": name, "pid": 1, "tid": thread, "ts": time, **more}


def trace(events: Iterable[Event], **members: object) -> list[str]:
    return document(**members, traceEvents=list(events))


@text("trace-event: spans", 50_000, *TIMELINE, "convert --to ftrace", "convert --to speedscope")
def spans(count: int) -> list[str]:
    return trace(span(f"f{i % 97}", i // 4 * 10 + i % 4, 9 - 2 * (i % 4)) for i in range(count))


@text("trace-event: names", 10_000, *TIMELINE, "tree --bottom-up", "convert --to pprof")
def names(count: int) -> list[str]:
    return trace(span(f"f{i}", 10 * i, 1 + i % 9) for i in range(count))


@text("trace-event: threads", 5000, *TIMELINE, "top --by thread", "convert --to ftrace")
def threads(count: int) -> list[str]:
    return trace(span(f"f{i % 7}", i, 1 + i % 9, i) for i in range(count))


@text("trace-event: processes", 3000, *TIMELINE, "convert --to ftrace")
def processes(count: int) -> list[str]:
    return trace(span(f"f{i % 7}", i, 1 + i % 9, pid=i) for i in range(count))


@text("trace-event: levels", 10_000, *TIMELINE, "convert --to speedscope")
def levels(count: int) -> list[str]:
    return trace(span(f"f{i % 5}", i, 2 * (count - i)) for i in range(count))


@text("trace-event: overlaps in reverse order", 10_000, *TIMELINE, "convert --to ftrace")
def overlaps(count: int) -> list[str]:
    return trace(span("f", count - i, count) for i in range(count))


@text("trace-event: open async operations", 10_000, "explain", "top", "convert --to chrome", "report")
def operations(count: int) -> list[str]:
    ends = (point("be"[i // count], "load", i, id=i % count, cat="io") for i in range(2 * count))
    return trace([span("main", 0, 2 * count), *ends])


@text("trace-event: counters", 5000, "explain", "convert --to chrome", "convert --to ftrace", "report")
def counters(count: int) -> list[str]:
    return trace([span("main", 0, count), *(point("C", f"c{i}", i, args={"v": i}) for i in range(count))])


@text("trace-event: flows", 10_000, "explain", "critical-path", "convert --to chrome", "report")
def flows(count: int) -> list[str]:
    def hop(i: int) -> Iterator[Event]:
        yield span("job", 10 * i, 9, i % 4)
        yield point("f", "next", 10 * i + 1, i % 4, id=i, cat="job", bp="e")
        yield point("s", "next", 10 * i + 8, i % 4, id=i + 1, cat="job")

    return trace(event for i in range(count) for event in hop(i))


@folder("trace-event: files of a build", 300, "explain", "top", "tree", "convert --to chrome")
def build(count: int) -> Iterator[tuple[str, str]]:
    for unit in range(count):
        headers = (span("Source", 10 * i + 1, 8, args={"detail": f"{unit + i}.h"}) for i in range(20))
        yield f"{unit}.json", trace([span("ExecuteCompiler", 0, 300), *headers], beginningOfTime=1)[0]


@folder("trace-event: runs", 200, "explain", "top", "compare {} {}", "convert --to chrome")
def runs(count: int) -> Iterator[tuple[str, str]]:
    for run in range(count):
        yield f"{run}.json", trace(span(f"f{i}", 100 * i, 50 + run % 3) for i in range(20))[0]


def job(launches: int, per_step: int = 50, kinds: int = 20, streams: int = 2) -> Iterator[Event]:
    for i in range(launches):
        start, stream = 100 * i, 6 if i % 10 == 9 else 7 + i % streams
        if i % per_step == 0:
            yield span(f"ProfilerStep#{i // per_step}", start, 100 * per_step, cat="user_annotation")
        kernel = "ncclDevKernel_AllReduce" if i % 10 == 9 else f"kernel{i % kinds}"
        place = {"correlation": i + 1, "device": 0, "stream": stream}
        yield span(f"aten::op{i % kinds}", start + 1, 30, cat="cpu_op")
        yield span("cudaLaunchKernel", start + 5, 10, cat="cuda_runtime", args={"correlation": i + 1})
        yield span(kernel, start + 20, 60, stream, cat="kernel", pid=0, args=place)
        if i % 5 == 4:
            yield span("cudaDeviceSynchronize", start + 40, 45, cat="cuda_runtime")


text("trace-event: GPU launches", 5000, *GPU)(lambda count: trace(job(count, per_step=count // 4)))
text("trace-event: GPU steps", 1000, *GPU)(lambda count: trace(job(5 * count, per_step=5)))
text("trace-event: GPU kernel names", 3000, *GPU)(lambda count: trace(job(count, count, kinds=count)))
text("trace-event: GPU streams", 200, *GPU)(lambda count: trace(job(10 * count, 10 * count, streams=count)))


@folder("trace-event: GPU ranks", 64, *GPU, "blame", "top")
def ranks(count: int) -> Iterator[tuple[str, str]]:
    for rank in range(count):
        yield f"{rank}.json", trace(job(100), distributedInfo={"rank": rank, "world_size": count})[0]


def ftrace(count: int, threads: int) -> Iterator[str]:
    yield "# tracer: nop"
    for i in range(count):
        own, following = 1 + i % threads, 1 + (i + 1) % threads
        switch = f"prev_comm=app prev_pid={own} prev_prio=120 prev_state=S"
        events = (
            f"tracing_mark_write: B|1|f{i % 9}",
            "tracing_mark_write: E|1",
            f"sched_wakeup: comm=app pid={following} prio=120 target_cpu=000",
            f"sched_switch: {switch} ==> next_comm=app next_pid={following} next_prio=120",
        )
        for step, event in enumerate(events):
            yield f"app-{own} (1) [000] d..2 {1 + (4 * i + step) / 1e6:.6f}: {event}"


text("ftrace: switches", 10_000, "explain", "top", "critical-path")(lambda count: ftrace(count, 8))
text("ftrace: threads", 3000, "explain", "top", "critical-path")(lambda count: ftrace(2 * count, count))
