"""Writes a trace of tiny nested events: the worst case for a reader's cost per event."""

import argparse
import random
from collections.abc import Iterator
from pathlib import Path

NAMES = 2000
THREADS = 8
DEEPEST = 12


def events(count: int) -> Iterator[str]:
    """Like a real tracer, writes each span when it ends, and a burst per thread at a time."""
    choose = random.Random(1)
    clocks = [1_000_000_000] * THREADS
    stacks: list[list[tuple[int, int]]] = [[] for _ in range(THREADS)]
    thread = 0
    while count > 0:
        if choose.random() < 0.01:
            thread = choose.randrange(THREADS)
        stack = stacks[thread]
        clocks[thread] += choose.randrange(50, 5000)
        if not stack or (len(stack) < DEEPEST and choose.random() < 0.5):
            stack.append((choose.randrange(NAMES), clocks[thread]))
            continue
        name, start = stack.pop()
        count -= 1
        yield (
            f'{{"name":"function_{name}","cat":"app","ph":"X","ts":{start / 1000:.3f},'
            f'"dur":{(clocks[thread] - start) / 1000:.3f},"pid":4242,"tid":{4300 + thread}}}'
        )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("events", type=int)
    parser.add_argument("out", type=Path)
    options = parser.parse_args()
    with options.out.open("w") as out:
        out.write('{"traceEvents":[')
        for index, event in enumerate(events(options.events)):
            out.write(f",{event}" if index else event)
        out.write("]}\n")


if __name__ == "__main__":
    main()
