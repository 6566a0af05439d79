"""Writes `perf script` text shaped like a server's: profiles_perf.py MEGABYTES FILE.

Stacks are walks over a call graph with skewed weights, 30 frames deep on average. Callers stop at
fixed call sites and leaves anywhere, so many lines are new, as in a real recording.
"""

import random
import sys

LAYERS = 60
FUNCTIONS_PER_LAYER = 150
THREADS = 32
PERIOD = 1_010_101
MODULES = [
    "/opt/server/bin/server",
    "/usr/lib/x86_64-linux-gnu/libc.so.6",
    "/tmp/perf-4100.map",
    "[kernel.kallsyms]",
]
WORDS = [
    "buffer",
    "channel",
    "decode",
    "event",
    "flush",
    "handler",
    "index",
    "merge",
    "queue",
    "read",
    "socket",
]


def main(megabytes: int, path: str) -> None:
    rng = random.Random(1)

    def function(layer: int, position: int) -> tuple[int, str, str]:
        name = (
            rng.choice(["::", "_", "."]).join(rng.choices(WORDS, k=rng.randint(2, 6))) + f"{layer}_{position}"
        )
        return 0x7F3A10000000 + 0x1000 * (layer * FUNCTIONS_PER_LAYER + position), name, rng.choice(MODULES)

    functions = [
        [function(layer, position) for position in range(FUNCTIONS_PER_LAYER)] for layer in range(LAYERS)
    ]
    callees = [[rng.sample(range(FUNCTIONS_PER_LAYER), 4) for _ in layer] for layer in functions]

    def line(layer: int, position: int, offset: int) -> str:
        address, name, module = functions[layer][position]
        return f"\t{address + offset:16x} {name}+{offset:#x} ({module})\n"

    written, time = 0, 1000.0
    with open(path, "w") as out:
        while written < megabytes * 1_000_000:
            thread, position, lines = rng.randrange(THREADS), 0, []
            depth = rng.randrange(1, LAYERS)
            for layer in range(depth):
                site = thread % 4 if layer == 0 else min(3, int(rng.expovariate(3)))
                lines.append(line(layer, position, 0x24 + 0x40 * site))
                position = callees[layer][position][site]
            lines.append(line(depth, position, rng.randrange(0x200)))
            time += PERIOD / 1e9 / THREADS
            place = f"worker-{thread} 4100/{4101 + thread} [{thread:03}]"
            header = f"{place} {time:12.6f}: {PERIOD:10} cpu-clock:pppH: \n"
            written += out.write(header + "".join(reversed(lines)) + "\n")


if __name__ == "__main__":
    main(int(sys.argv[1]), sys.argv[2])
