"""An annotated program with a hidden quadratic step.

for n in 256 512 1024 2048 3072 4096 6144; do for r in 1 2 3; do python3 dedupe.py $n; done; done > dedupe.log
"""

import hashlib
import heapq
import sys
import time
from collections.abc import Iterator
from contextlib import contextmanager

CHUNK = 256


@contextmanager
def call(name: str, items: int) -> Iterator[None]:
    start = time.process_time()
    yield
    print(f"[::] {name} @ dedupe.py | items={items} | latency_us={(time.process_time() - start) * 1e6:.0f}")


n = int(sys.argv[1])
print("[>>] dedupe |")
with call("load", n):
    keys = [hashlib.pbkdf2_hmac("sha256", b"%d" % number, b"", 100) for number in range(n)]
chunks = []
for first in range(0, n, CHUNK):
    with call("sort", CHUNK):
        chunks.append(sorted(keys[first : first + CHUNK]))
if len(chunks) > 4:
    with call("merge", n):
        keys = list(heapq.merge(*chunks))
with call("check", n):
    assert all(key not in keys[:position] for position, key in enumerate(keys))
print(f"[<<] dedupe | n={n}")
