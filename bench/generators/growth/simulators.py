"""The logs and schedules of simulators."""

import json
from collections.abc import Iterator

from .shape import document, folder, text

LOGS = ("explain", "stats", "compare {} {}")
SCHEDULE = ("explain", "schedule --delay 9", "critical-path", "convert --to chrome", "convert --to calendar")


def gpu(kernels: int, names: int) -> Iterator[str]:
    yield "*** GPGPU-Sim Simulator Version 4.2.0  [build] ***"
    for i in range(1, kernels + 1):
        shape = "gridDim= (8,1,1) blockDim = (64,1,1)"
        yield f"GPGPU-Sim PTX: pushing kernel 'k{i % names}' to stream 0, {shape}"
        yield f"kernel_name = k{i % names}\nkernel_launch_uid = {i}\ngpu_sim_cycle = 100"
        yield f"gpu_tot_sim_cycle = {100 * i}\ngpu_tot_sim_insn = {800 * i}"
        yield f"gpgpu_simulation_time = 0 days, 0 hrs, 0 min, 1 sec ({i} sec)"
    yield "GPGPU-Sim: *** exit detected ***"


text("gpgpu-sim: launches", 3000, *LOGS)(lambda count: gpu(count, 10))
text("gpgpu-sim: kernel names", 2000, *LOGS)(lambda count: gpu(count, count))


@folder("gpgpu-sim: logs", 200, *LOGS)
def logs(count: int) -> Iterator[tuple[str, str]]:
    return ((f"app{i}/run.log", "\n".join(gpu(5, 5))) for i in range(count))


def gem5(dumps: int, cpus: int) -> Iterator[str]:
    counts = ("numCycles", "committedInsts", "dcache.overallAccesses::total", "dcache.overallMisses::total")
    for i in range(1, dumps + 1):
        yield f"---------- Begin Simulation Statistics ----------\nsimTicks {1000 * i}\nfinalTick {1000 * i}"
        yield from (f"system.cpu{cpu}.{name} {100 * i}" for cpu in range(cpus) for name in counts)
        yield "---------- End Simulation Statistics   ----------"


text("gem5: dumps", 1000, *LOGS)(lambda count: gem5(count, 2))
text("gem5: CPUs", 300, *LOGS)(lambda count: gem5(2, count))


@text("champsim: CPUs", 300, *LOGS)
def champsim(count: int) -> Iterator[str]:
    yield "*** ChampSim Multicore Out-of-Order Simulator ***\nRegion of Interest Statistics"
    for cpu in range(count):
        yield f"CPU {cpu} cumulative IPC: 0.5 instructions: 1000 cycles: 2000"
        yield from (f"{cache} TOTAL ACCESS: 400 HIT: 300 MISS: 100" for cache in ("L1D", "L2C", "LLC"))


def tasks(count: int, cores: int) -> list[str]:
    def of_core(core: int) -> list[dict[str, int]]:
        ids = range(core, count, cores)
        return [{"taskId": i, "execStart": i // cores * 10, "execEnd": i // cores * 10 + 8} for i in ids]

    return [json.dumps([{"blockIdx": i, "coreType": "AIC", "tasks": of_core(i)} for i in range(cores)])]


def schedule(count: int, cores: int) -> Iterator[tuple[str, str]]:
    def after(i: int) -> list[int]:
        row = (i // cores + 1) * cores
        return [later for later in (row + i % cores, row + (i + 1) % cores) if later < count]

    yield "_simulate.swim.json", tasks(count, cores)[0]
    yield "_simulate.topo.json", json.dumps([{"taskId": i, "successors": after(i)} for i in range(count)])


text("sim-tasks: tasks", 10_000, "explain", "convert --to tasks")(lambda count: tasks(count, 8))
folder("sim-folder: tasks", 5000, *SCHEDULE, "schedule --cores AIC=4")(lambda count: schedule(count, 8))
folder("sim-folder: cores", 500, *SCHEDULE, "schedule --cores AIC=4")(
    lambda count: schedule(4 * count, count)
)


@text("sim-pipes: operations", 20_000, "explain", "convert --to pipes")
def pipes(count: int) -> list[str]:
    log = [{"tileOp": f"{i} COPY", "execStart": 10 * i, "execEnd": 10 * i + 8} for i in range(count)]
    return [json.dumps([{"blockIdx": 0, "coreType": "AIC", "pipeLogs": {"load": log}}])]


@text("sim-calendar: tasks", 20_000, "explain")
def calendar(count: int) -> list[str]:
    steps = [{"taskId": i, "functionHash": "0"} for i in range(count)]
    return document(numSupportedCounters=1, cores=[{"coreId": 0, "tasks": steps}])
