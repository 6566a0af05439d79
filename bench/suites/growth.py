"""Each reader and analysis at a usual size and at ten times that."""

import os
import shlex
import sys
from collections.abc import Iterator
from pathlib import Path

from generators.growth import SHAPES
from harness import ROOT, Figure, Setup

FACTOR = 10
# Sorting adds a logarithm, and the larger input outgrows the caches. Squared growth would give 100.
MOST = 20
# The formats that only whyslow writes: (what, the shape that it is made from, how, commands).
MADE = [
    ("parquet: spans", "trace-event-spans", "convert --to parquet -o", ("explain", "top")),
    ("sim-trace: tasks", "sim-folder-tasks", "convert --to chrome -o", ("explain", "schedule")),
    ("whyslow-models: formulas", "extrap-text-regions", "model --quiet --save", ("model --at p=512",)),
]


def run(setup: Setup) -> Iterator[Figure]:
    wanted = os.environ.get("WHYSLOW_SHAPES", "")
    for name, shape in SHAPES.items():
        if wanted in shape.what:
            yield figure(setup, shape.what, shape.size, shape.commands, inputs(setup, name))
    for what, source, how, commands in MADE:
        if wanted in what:
            command, *flags = how.split()
            made = [
                setup.generated(f"{path.name}-made", setup.whyslow, command, path, *flags)
                for path in inputs(setup, source)
            ]
            yield figure(setup, what, SHAPES[source].size, commands, made)


def inputs(setup: Setup, name: str) -> list[Path]:
    generator = ["env", f"PYTHONPATH={ROOT / 'bench'}", sys.executable, "-m", "generators.growth", name]
    ending = ".xml" if "xml" in name else ""
    sizes = (SHAPES[name].size, FACTOR * SHAPES[name].size)
    return [setup.generated(f"growth-{name}-{size}{ending}", *generator, str(size)) for size in sizes]


def figure(setup: Setup, what: str, size: int, commands: tuple[str, ...], paths: list[Path]) -> Figure:
    """The largest growth of CPU time and of memory among `commands`."""
    costs = {command: setup.measure(*(line(setup, command, path) for path in paths)) for command in commands}
    time, slowest = max((large.cpu / small.cpu, command) for command, (small, large) in costs.items())
    memory = max(large.memory / small.memory for small, large in costs.values())
    peak = max(large.memory for _, large in costs.values())
    measured = (
        f"time {time:.1f} (`{slowest.replace(' {}', '')}`, to {costs[slowest][1].cpu:.2f} s), "
        f"memory {memory:.1f} (to {peak / 1e6:.0f} MB)"
    )
    return Figure(what.replace(": ", f": {size:,} "), measured, f"at most {MOST}", max(time, memory) <= MOST)


def line(setup: Setup, command: str, path: Path) -> list[str | Path]:
    words = shlex.split(command if "{}" in command else f"{command} {{}}")
    threads = [] if words[0] == "nofib" else ["--threads", "1"]
    output = ["-o", os.devnull] if words[0] == "report" else []
    return [setup.whyslow, *(path if word == "{}" else word for word in words), *threads, *output]
