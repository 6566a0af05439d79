"""Writes an HPCToolkit database with sparse values: blame_sparse.py RANKS CONTEXTS FOLDER.

Each rank has inclusive values in 1% of the contexts, and one rank has extra work that the others wait for.
"""

import random
import struct
import sys
from pathlib import Path

DENSITY = 0.01
HEADER_BYTES = 144
ENTRY, MAIN, STEP, EXTRA, ALLREDUCE, FIRST_KERNEL = range(1, 7)
FAN_OUT = 8
# Point, function and inclusive, as hpcprof writes them.
SCOPE_TYPES = (1, 3, 2)


class File:
    """Bytes that are appended to, after a header whose section offsets are filled in later."""

    def __init__(self, path: Path, tag: bytes) -> None:
        self.out = path.open("wb")
        self.out.write((b"HPCTOOLKIT" + tag + b"\4\0").ljust(HEADER_BYTES, b"\0"))

    def put(self, data: bytes) -> int:
        offset = self.out.tell()
        self.out.write(data)
        return offset

    def text(self, text: str) -> int:
        return self.put(text.encode() + b"\0")

    def finish(self, sections: list[bytes], footer: bytes) -> None:
        table = b"".join(struct.pack("<QQ", len(section), self.put(section)) for section in sections)
        self.put(footer)
        self.out.seek(16)
        self.put(table)
        self.out.close()


def parent_of(context: int) -> int:
    if context < FIRST_KERNEL:
        return min(context - 1, STEP)
    return (
        FIRST_KERNEL + (context - FIRST_KERNEL) // FAN_OUT - 1 if context >= FIRST_KERNEL + FAN_OUT else STEP
    )


def write_meta(path: Path, contexts: int) -> None:
    file = File(path, b"meta")
    kinds = file.put(struct.pack("<QQ", file.text("RANK"), file.text("THREAD")))
    scopes = [file.put(struct.pack("<QB", 0, kind)) for kind in SCOPE_TYPES]
    instances = file.put(b"".join(struct.pack("<QH6x", scope, number) for number, scope in enumerate(scopes)))
    metric = file.put(struct.pack("<QQQHH4x", file.text("REALTIME (sec)"), instances, 0, len(scopes), 0))
    names = {MAIN: "main", STEP: "step", EXTRA: "refine", ALLREDUCE: "MPI_Allreduce"}
    children = [b""] * (contexts + 1)
    for context in range(contexts, ENTRY, -1):
        function = file.put(
            struct.pack("<QQQQI4x", file.text(names.get(context, f"kernel_{context}")), 0, 0, 0, 0)
        )
        below = children[context]
        record = struct.pack("<QQI4B8xQ", len(below), file.put(below), context, 1, 1, 0, 1, function)
        children[parent_of(context)] += record
    below = children[ENTRY]
    entry = file.put(struct.pack("<QQIH2xQ", len(below), file.put(below), ENTRY, 1, file.text("main thread")))
    sections = [
        struct.pack("<Q", file.text("sparse")),
        struct.pack("<QB", kinds, 2),
        struct.pack("<QIBBB", metric, 1, 32, 16, 24),
        struct.pack("<QHB", entry, 1, 32),
    ]
    file.finish(sections, b"_meta.db")


def self_times(rank: int, contexts: int, chance: random.Random) -> dict[int, float]:
    """Every context on a sampled path gets a value, so that self values are as dense as inclusive ones."""
    times: dict[int, float] = {}
    while len(times) < DENSITY * contexts:
        context = chance.randrange(FIRST_KERNEL, contexts + 1)
        while context >= FIRST_KERNEL and context not in times:
            times[context] = chance.randrange(1, 20) / 1000
            context = parent_of(context)
    times[EXTRA] = 9.0 if rank == 7 else 0.1
    times[ALLREDUCE] = 15 - sum(times.values())
    return {0: 0.0, ENTRY: 0.0, MAIN: 0.0, STEP: 0.0} | times


def write_profiles(path: Path, ranks: int, contexts: int) -> None:
    file = File(path, b"prof")
    chance = random.Random(1)
    records = [struct.pack("<40xI4x", 1)]
    for rank in range(ranks):
        own = self_times(rank, contexts, chance)
        ids = sorted(own)
        total = dict(own)
        for context in reversed(ids[1:]):
            total[parent_of(context)] += total[context]
        values = file.put(b"".join(struct.pack("<HdHdHd", 0, own[c], 1, own[c], 2, total[c]) for c in ids))
        index = file.put(b"".join(struct.pack("<IQ", c, 3 * position) for position, c in enumerate(ids)))
        identity = file.put(struct.pack("<H6xB3xIQB3xIQ", 2, 0, rank, rank, 1, 0, 0))
        records.append(struct.pack("<QQI4xQQI4x", 3 * len(ids), values, len(ids), index, identity, 0))
    file.finish([struct.pack("<QIB", file.put(b"".join(records)), len(records), 48)], b"_prof.db")


def main() -> None:
    ranks, contexts, folder = int(sys.argv[1]), int(sys.argv[2]), Path(sys.argv[3])
    folder.mkdir(parents=True)
    write_meta(folder / "meta.db", contexts)
    write_profiles(folder / "profile.db", ranks, contexts)


if __name__ == "__main__":
    main()
