"""Profiles that are text."""

from collections.abc import Iterator

from .shape import document, noisy, text

PROFILE = ("explain", "top", "tree", "tree --bottom-up", "compare {} {}", "convert --to pprof", "report")


def stack(node: int) -> list[int]:
    """The path to `node` in a tree in which each has 16 children."""
    return [*stack((node - 1) // 16), node] if node else [0]


@text("folded: paths", 10_000, *PROFILE, "convert --to folded")
def folded(count: int) -> Iterator[str]:
    return (";".join(f"f{node}" for node in stack(i)) + f" {1 + i % 9}" for i in range(count))


@text("folded: levels", 20_000, *PROFILE)
def deep(count: int) -> list[str]:
    return ["main;f 1", ";".join(f"f{i}" for i in range(count)) + " 5"]


def perf(count: int, threads: int, events: int) -> Iterator[str]:
    for i in range(count):
        event = f"event{i % events}" if i % events else "cpu-clock"
        yield f"app 1/{1 + i % threads} [000] {1 + i / 1e4:.6f}: 100 {event}:u:"
        yield from (f"\t    {node:x} f{node}+0x8 (/opt/app)" for node in reversed(stack(i % 500)))
        yield ""


text("perf-script: samples", 20_000, "explain", "top --range 1ms..")(lambda count: perf(count, 4, 1))
text("perf-script: threads", 3000, *PROFILE, "blame")(lambda count: perf(2 * count, count, 1))
text("perf-script: events", 500, "explain", "convert --to pprof")(lambda count: perf(10 * count, 4, count))


@text("callgrind: functions", 5000, "explain", "top", "tree")
def callgrind(count: int) -> Iterator[str]:
    totals = [5] * count
    for node in range(count - 1, 0, -1):
        totals[(node - 1) // 4] += totals[node]
    yield "# callgrind format\nevents: Ir\nfl=app.c"
    for node in range(count):
        yield f"fn=f{node}\n1 5"
        for child in range(4 * node + 1, min(4 * node + 5, count)):
            yield f"cfn=f{child}\ncalls=1 1\n2 {totals[child]}"


@text("callgrind: functions in one cycle", 2000, "explain", "tree")
def ring(count: int) -> Iterator[str]:
    yield f"# callgrind format\nevents: Ir\nfn=main\n1 5\ncfn=f0\ncalls=1 1\n2 {10 * count}"
    for node in range(count):
        yield f"fn=f{node}\n1 10\ncfn=f{(node + 1) % count}\ncalls=1 1\n2 {10 * (count - node) - 5}"


@text("cpuprofile: nodes", 10_000, "explain", "top --range 1ms..")
def cpuprofile(count: int) -> list[str]:
    def node(i: int) -> dict[str, object]:
        children = list(range(16 * i + 2, min(16 * i + 18, count + 1)))
        return {"id": i + 1, "callFrame": {"functionName": f"f{i}"}, "children": children}

    nodes, samples = [node(i) for i in range(count)], list(range(1, count + 1))
    return document(nodes=nodes, startTime=0, endTime=10 * count, samples=samples, timeDeltas=[9] * count)


@text("speedscope: threads", 3000, "explain", "convert --to speedscope")
def speedscope(count: int) -> list[str]:
    def thread(i: int) -> dict[str, object]:
        samples = [stack((i + j) % 500) for j in range(10)]
        return {
            "type": "sampled",
            "name": f"t{i}",
            "unit": "seconds",
            "samples": samples,
            "weights": [1] * 10,
        }

    frames = [{"name": f"f{i}"} for i in range(500)]
    return document(shared={"frames": frames}, profiles=[thread(i) for i in range(count)])


def caliper(ranks: int, regions: int) -> list[str]:
    nodes = [{"label": f"f{i}" if i % 8 else "MPI_Barrier", "parent": i // 9} for i in range(1, regions)]
    return document(
        data=[[rank, noisy(1 + (rank + i) % 3), i] for rank in range(ranks) for i in range(regions)],
        columns=["mpi.rank", "time", "path"],
        column_metadata=[{"is_value": True}, {"is_value": True}, {"is_value": False}],
        nodes=[{"label": "main"}, *nodes],
    )


text("caliper: ranks", 1000, "explain", "blame", "tree")(lambda count: caliper(count, 30))
text("caliper: regions", 5000, "explain", "blame", "tree")(lambda count: caliper(4, count))


@text("hpctoolkit-xml: statements", 10_000, "explain", "tree --lines")
def experiment(count: int) -> Iterator[str]:
    yield '<HPCToolkitExperiment version="2.1"><Metric i="2" n="CPUTIME (usec):Sum (I)" t="inclusive"/>'
    yield from (f'<Procedure i="{i}" n="f{i}"/>' for i in range(count))
    yield "<SecCallPathProfileData>"
    value = '<M n="2" v="20"/>'
    yield from (f'<PF n="{i}">{value}<S l="{i}">{value}</S></PF>' for i in range(count))
    yield "</SecCallPathProfileData></HPCToolkitExperiment>"
