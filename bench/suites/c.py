"""Recording from C++ beside recording from Rust."""

import subprocess
from collections.abc import Iterator
from itertools import product

from harness import ROOT, Figure, Setup, at_most
from suites.schedules import SPANS, recorder_bench


def run(setup: Setup) -> Iterator[Figure]:
    built = setup.cache / "c"
    options = ["-DCMAKE_BUILD_TYPE=Release", f"-DWHYSLOW_CARGO_DIR={ROOT / 'target'}"]
    for command in (
        ["-S", str(ROOT / "crates/c/bench"), "-B", str(built), *options],
        ["--build", str(built)],
    ):
        subprocess.run(["cmake", *command], check=True, stdout=subprocess.DEVNULL)

    jobs = list(product(("static", "shared"), ("calls", "scopes")))
    rust, *costs = setup.measure(
        [str(recorder_bench(setup)), "record", str(SPANS)],
        *([str(built / f"spans_{linkage}"), style, str(SPANS)] for linkage, style in jobs),
    )
    for (linkage, style), cost in zip(jobs, costs, strict=True):
        detail = f"{cost.cpu / SPANS * 1e9:.0f} ns / {rust.cpu / SPANS * 1e9:.0f} ns"
        yield at_most(f"CPU time per span / Rust: {style}, {linkage} library", cost.cpu / rust.cpu, 2, detail)
    yield Figure("Peak RSS / Rust", f"{max(cost.memory for cost in costs) / rust.memory:.3g}")
