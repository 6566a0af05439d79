"""Writes an OTF2 trace of a ring exchange and an allreduce per step: blame_otf2.py STEPS FOLDER."""

import struct
import sys
from collections.abc import Iterable, Iterator
from pathlib import Path

RANKS = 8
CHUNK_BYTES = 1 << 20
STEP_TICKS = 1000
REGIONS = ["main", "step", "pack", "solve", "MPI_Send", "MPI_Recv", "MPI_Allreduce"]
MAIN, STEP, PACK, SOLVE, SEND, RECEIVE, ALLREDUCE = range(len(REGIONS))
UNDEFINED = b"\xff"


def numbers(*values: int) -> bytes:
    sizes = [(value.bit_length() + 7) // 8 for value in values]
    return b"".join(
        bytes([size]) + value.to_bytes(size, "little") for value, size in zip(values, sizes, strict=True)
    )


def record(kind: int, payload: bytes) -> bytes:
    return bytes([kind, len(payload)]) + payload


def write_chunks(path: Path, records: Iterable[bytes]) -> int:
    """Returns the number of records."""
    count = 0
    with path.open("wb") as out:
        first, body = 1, bytearray()
        for each in records:
            if len(body) + len(each) > CHUNK_BYTES - 32:
                out.write((struct.pack("<BBQQ", 3, 0x42, first, count) + body).ljust(CHUNK_BYTES, b"\0"))
                first, body = count + 1, bytearray()
            body += each
            count += 1
        out.write(struct.pack("<BBQQ", 3, 0x42, first, count) + body + b"\2\1")
    return count


def events(rank: int, steps: int) -> Iterator[bytes]:
    enter, leave = ([bytes([kind]) + numbers(region) for region in range(len(REGIONS))] for kind in (12, 13))
    sent = record(14, numbers((rank + 1) % RANKS, 0, 7, 512))
    received = record(18, numbers((rank - 1) % RANKS, 0, 7, 512))
    reduced = record(23, b"\x0b" + numbers(0) + UNDEFINED + numbers(8, 8))

    def step(work: int) -> list[tuple[int, bytes]]:
        exchange = [enter[STEP], enter[PACK], leave[PACK], enter[SEND], sent, leave[SEND], enter[RECEIVE]]
        return [
            *enumerate([*exchange, received, leave[RECEIVE], enter[SOLVE]], start=1),
            *enumerate([leave[SOLVE], enter[ALLREDUCE], record(22, b"")], start=work),
            *enumerate([reduced, leave[ALLREDUCE], leave[STEP]], start=STEP_TICKS - 10),
        ]

    on_time, late = step(500), step(900)
    yield struct.pack("<BQ", 5, 0) + enter[MAIN]
    for number in range(steps):
        for tick, event in late if number % RANKS == rank else on_time:
            yield struct.pack("<BQ", 5, number * STEP_TICKS + tick) + event
    yield struct.pack("<BQ", 5, steps * STEP_TICKS) + leave[MAIN]


def definitions(steps: int, counts: list[int]) -> Iterator[bytes]:
    yield record(5, numbers(2_000_000, 0, steps * STEP_TICKS) + UNDEFINED)
    texts = [*REGIONS, "", *(f"MPI Rank {rank}" for rank in range(RANKS))]
    empty = texts.index("")
    yield from (record(10, numbers(id) + text.encode() + b"\0") for id, text in enumerate(texts))
    yield record(12, numbers(0, empty, empty) + UNDEFINED)
    for rank, count in enumerate(counts):
        yield record(13, numbers(rank, empty + 1 + rank) + b"\1" + numbers(0) + UNDEFINED)
        yield record(14, numbers(rank, empty + 1 + rank) + b"\1" + numbers(count, rank))
    for id in range(len(REGIONS)):
        yield record(15, numbers(id, id, empty) + b"\0" + numbers(empty, 0, 0, id) + b"\1\1\0")
    for id, kinds in enumerate([b"\6\4", b"\4\5"]):
        members = numbers(RANKS, *range(RANKS))
        yield record(18, numbers(id, empty) + kinds[:1] + members + kinds[1:] + b"\4\0")
    yield record(22, numbers(0, empty, 1) + UNDEFINED + b"\0")


def main() -> None:
    steps, folder = int(sys.argv[1]), Path(sys.argv[2])
    (folder / "traces").mkdir(parents=True)
    counts = [write_chunks(folder / f"traces/{rank}.evt", events(rank, steps)) for rank in range(RANKS)]
    for rank in range(RANKS):
        write_chunks(folder / f"traces/{rank}.def", [])
    count = write_chunks(folder / "traces.def", definitions(steps, counts))
    sizes = struct.pack("<QQBBQQ", CHUNK_BYTES, CHUNK_BYTES, 1, 1, RANKS, count)
    # No machine name, creator, description or properties; a trace id; no snapshots or thumbnails.
    rest = struct.pack("<3xIQII", 0, 1, 0, 0)
    (folder / "traces.otf2").write_bytes(b"\3\x42OTF2\0\3\2\3\0\0" + sizes + rest + b"\2\1\0")


if __name__ == "__main__":
    main()
