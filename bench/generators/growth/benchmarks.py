"""Logs of benchmark harnesses, and measurements for `model` and `behaviour`."""

import json
from collections.abc import Iterator

from .shape import document, folder, noisy, text

RESULTS = ("explain", "stats", "compare {} {}")
SIZES = (4, 8, 16, 32, 64)


def go(benchmarks: int, samples: int, metrics: int = 1) -> Iterator[str]:
    yield "goos: linux"
    for i in range(benchmarks * samples):
        figures = (f"{noisy(100)} {f'unit{metric}' if metric else 'ns'}/op" for metric in range(metrics))
        yield f"BenchmarkB{i // samples}-2 100 {' '.join(figures)}"


text("go-bench: benchmarks", 2000, *RESULTS)(lambda count: go(count, 6))
text("go-bench: samples", 5000, *RESULTS)(lambda count: go(4, count))
text("go-bench: metrics", 500, *RESULTS)(lambda count: go(2, 6, count))


@folder("go-bench: files", 200, *RESULTS, "history")
def files(count: int) -> Iterator[tuple[str, str]]:
    return ((f"{run}.txt", "\n".join(go(20, 1))) for run in range(count))


@folder("go-bench: benchmarks in a history", 200, "history")
def history(count: int) -> Iterator[tuple[str, str]]:
    return ((f"{run}.txt", "\n".join(go(count, 1))) for run in range(20))


@text("hyperfine: commands", 1000, *RESULTS)
def hyperfine(count: int) -> list[str]:
    def result(i: int) -> dict[str, object]:
        times = [noisy(i) for _ in range(10)]
        return {"command": f"pack {i}", "mean": i, "user": i, "times": times, "parameters": {"n": str(i)}}

    return document(results=[result(i) for i in range(1, count + 1)])


@text("google-benchmark: benchmarks", 3000, *RESULTS)
def google(count: int) -> list[str]:
    rows = [{"name": f"B{i}", "iterations": 9, "real_time": noisy(9), "cpu_time": 9} for i in range(count)]
    return document(context={"num_cpus": 2}, benchmarks=rows)


@text("jmh: benchmarks", 3000, "stats")
def jmh(count: int) -> list[str]:
    metric = {"score": 4, "scoreUnit": "ops/ms", "rawData": [[1, 3], [5, 7]]}
    return [
        json.dumps([{"benchmark": f"b{i}", "mode": "thrpt", "primaryMetric": metric} for i in range(count)])
    ]


@text("pytest-benchmark: benchmarks", 3000, "stats")
def pytest(count: int) -> list[str]:
    stats = {"mean": 2, "data": [1, 3]}
    return document(benchmarks=[{"fullname": f"t.py::b{i}", "stats": stats} for i in range(count)])


@text("cargo-bench: benchmarks", 3000, "stats")
def cargo(count: int) -> Iterator[str]:
    return (f"b{i}   time:   [96.080 us 100.00 us 103.92 us]" for i in range(count))


@folder("criterion: benchmarks", 200, "stats")
def criterion(count: int) -> Iterator[tuple[str, str]]:
    for i in range(count):
        yield f"b{i}/new/benchmark.json", document(full_id=f"b{i}", directory_name=f"b{i}")[0]
        yield f"b{i}/new/sample.json", document(iters=[1] * 50, times=[noisy(9) for _ in range(50)])[0]


@text("perf-stat: commands", 2000, "explain", "stats")
def perf_stat(count: int) -> Iterator[str]:
    for i in range(count):
        yield f" Performance counter stats for 'c{i}':\n  1,000  cycles\n  1.5 seconds time elapsed"


@text("csv: rows", 20_000, *RESULTS)
def table(count: int) -> Iterator[str]:
    yield "benchmark,value,unit"
    yield from (f"b{i // 10},{noisy(9)},ms" for i in range(count))


@text("nofib: programs", 1000, "stats", "nofib {} {}")
def nofib(count: int) -> Iterator[str]:
    memory = "5000 bytes, 40 GCs, 1/9 avg/max bytes residency (2 samples), 3M in use"
    times = "0.10 INIT (0.00 elapsed), 2.20 MUT (2.21 elapsed), 0.40 GC (0.41 elapsed)"
    for i in range(count):
        yield f"==nofib== p{i}: time to run p{i} follows...\n<<ghc: {memory}, {times} :ghc>>"


@text("extrap-text: regions", 50, "explain", "model")
def regions(count: int) -> Iterator[str]:
    yield f"PARAMETER p\nPOINTS {' '.join(map(str, SIZES))}\nMETRIC time"
    for i in range(count):
        yield f"REGION f{i}"
        yield from (f"DATA {noisy(size)} {noisy(size)}" for size in SIZES)


@text("extrap-jsonl: sizes", 200, "model")
def sizes(count: int) -> Iterator[str]:
    return (document(params={"p": size}, value=noisy(size))[0] for size in range(1, count + 1))


@text("talpas: repetitions", 10_000, "model")
def talpas(count: int) -> Iterator[str]:
    return (f'{{"parameters":{{"p":{SIZES[i % 5]}}};"value":{noisy(SIZES[i % 5])}}}' for i in range(count))


@text("extrap-json: regions", 50, "model")
def nested(count: int) -> list[str]:
    points = [{"point": [size], "values": [noisy(size)]} for size in SIZES]
    return document(parameters=["p"], measurements={f"f{i}": {"time": points} for i in range(count)})


def annotated(sizes: list[int], sites: int) -> Iterator[str]:
    for size in sizes:
        yield f"[>>] copy | n={size}"
        for site in range(sites if size > 8 else sites - 1):
            yield f"[::] f{site} @ copy.c | bytes={8 * size} | latency_us={noisy(size)}"
        yield "[<<] copy |"


BEHAVIOUR = ("explain", "behaviour")
text("annotated: runs", 2000, *BEHAVIOUR)(lambda count: annotated([*SIZES] * (count // 5), 3))
text("annotated: sizes", 100, *BEHAVIOUR)(lambda count: annotated([*range(1, count + 1)], 3))
text("annotated: sites", 30, *BEHAVIOUR)(lambda count: annotated([*SIZES] * 2, count))
