"""Times calls of the whyslow package from inside Python, and prints the figures as JSON."""

import json
import sys
import time
import tracemalloc
from collections.abc import Callable
from importlib import import_module

import whyslow


def seconds(call: Callable[[], object]) -> float:
    """Until it has returned. Freeing its result is left out, as a process that ends skips that too."""
    start = time.perf_counter()
    result = call()
    taken = time.perf_counter() - start
    del result
    return taken


def commands(path: str) -> dict[str, float]:
    start = time.perf_counter()
    loaded = whyslow.load(path)
    loaded.top()
    return {
        "load_and_top": time.perf_counter() - start,
        "top_again": seconds(loaded.top),
        "top_function": seconds(lambda: whyslow.top(path)),
    }


def hand_over(path: str) -> dict[str, float]:
    loaded, polars = whyslow.load(path), import_module("polars")
    polars.DataFrame(loaded.runs)
    tracemalloc.start()
    taken = seconds(lambda: polars.DataFrame(loaded.spans))
    return {"seconds": taken, "heap": tracemalloc.get_traced_memory()[1], "spans": loaded.runs[0]["spans"]}


if __name__ == "__main__":
    print(json.dumps({"commands": commands, "hand_over": hand_over}[sys.argv[1]](sys.argv[2])))
