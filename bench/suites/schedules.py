"""The recorder beside `tracing-chrome`, its rollback and exports, and how `schedule` grows."""

import math
import subprocess
from collections.abc import Iterator
from pathlib import Path

from harness import ROOT, Figure, Setup, at_most

SPANS = 10_000_000
PEER_SPANS = 1_000_000
TASKS = 1_000_000


def recorder_bench(setup: Setup) -> Path:
    """Builds the Rust program that records."""
    manifest, target = ROOT / "crates/whyslow/benches/recorder/Cargo.toml", setup.cache / "recorder"
    build = [
        "cargo",
        "build",
        "--release",
        "--quiet",
        "--manifest-path",
        str(manifest),
        "--target-dir",
        str(target),
    ]
    subprocess.run(build, check=True)
    return target / "release/recorder-bench"


def run(setup: Setup) -> Iterator[Figure]:
    program = recorder_bench(setup)

    def job(name: str, count: int) -> list[str]:
        return [str(program), name, str(count)]

    ours, peer, chrome, ftrace, few, few_rolled, many, many_rolled = setup.measure(
        job("record", SPANS),
        job("tracing-chrome", PEER_SPANS),
        job("chrome", SPANS),
        job("ftrace", SPANS),
        job("record", SPANS // 100),
        job("rollback", SPANS // 100),
        job("record", SPANS // 2),
        job("rollback", SPANS // 2),
    )
    own, other = ours.cpu / SPANS * 1e9, peer.cpu / PEER_SPANS * 1e9
    yield at_most("CPU time per span / `tracing-chrome`", own / other, 0.1, f"{own:.0f} ns / {other:.0f} ns")
    yield at_most("Bytes of peak RSS per span", ours.memory / SPANS, 64)
    for name, cost in (("Chrome", chrome), ("ftrace", ftrace)):
        detail = f"{(cost.cpu - ours.cpu) / SPANS * 1e9:.0f} ns per span"
        yield at_most(f"{name} export: peak RSS / that of recording", cost.memory / ours.memory, 1.25, detail)
    factor = (many_rolled.cpu - many.cpu) / (few_rolled.cpu - few.cpu)
    yield at_most("Rollbacks with 50 times the spans kept: CPU time factor", factor, 2)

    traces = (setup.generated(f"tasks-{count}.json", *job("tasks", count)) for count in (TASKS // 10, TASKS))
    small, large = setup.measure(*([str(setup.whyslow), "schedule", str(trace)] for trace in traces))
    n_log_n = round(10 * math.log(TASKS) / math.log(TASKS // 10), 1)
    detail = f"{large.cpu:.1f} s and {large.memory / 1e6:.0f} MB for a million"
    yield at_most("`schedule`, ten times the tasks: CPU time factor", large.cpu / small.cpu, n_log_n, detail)
