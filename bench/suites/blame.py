"""OTF2 beside `otf2-print`, and the memory that `blame` needs for a sparse profile."""

import shutil
import sys
from collections.abc import Iterator

from harness import ROOT, Figure, Setup, at_least, at_most

STEPS = 40_000
RANKS = 4096
CONTEXTS = 50_000


def run(setup: Setup) -> Iterator[Figure]:
    peer = shutil.which("otf2-print")
    if peer is None:
        sys.exit("this suite needs otf2-print; Debian's package is otf2-tools")
    generators = ROOT / "bench/generators"
    trace = (
        setup.generated("blame-otf2", sys.executable, generators / "blame_otf2.py", str(STEPS))
        / "traces.otf2"
    )
    sparse = setup.generated(
        "blame-sparse", sys.executable, generators / "blame_sparse.py", str(RANKS), str(CONTEXTS)
    )

    printed, top, blame, wide = setup.measure(
        [peer, trace],
        [setup.whyslow, "top", trace, "--threads", "1"],
        [setup.whyslow, "blame", trace, "--threads", "1"],
        [setup.whyslow, "blame", sparse],
    )
    for name, cost in (("top", top), ("blame", blame)):
        detail = f"{printed.cpu:.1f} s / {cost.cpu:.2f} s"
        yield at_least(f"OTF2: CPU time of `otf2-print` / `{name}`", printed.cpu / cost.cpu, 10, detail)
    yield at_most(
        "Sparse profile: MB of peak RSS in `blame`", wide.memory / 1e6, 200, f"{wide.cpu:.2f} s of CPU"
    )
