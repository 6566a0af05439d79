//! Attention in blocks, on matrix and vector cores that one scheduler feeds.

use std::cmp::Reverse;
use std::collections::BinaryHeap;

use whyslow::Result;
use whyslow::record::{Cache, Clock, Label, Lane, Machine, MachineId, Queue, Recorder, Task};

const HEADS: usize = 4;
const BLOCKS: usize = 4;
const CORE_TYPES: [&str; 2] = ["matrix", "vector"];
/// Each tile passes through these pipes in turn, with these opcodes.
const STAGES: [(&str, &str); 3] = [("load", "COPY_IN"), ("compute", "EXECUTE"), ("store", "COPY_OUT")];
const TILES: u64 = 4;
/// What a core pays to fetch a function that its one-entry cache does not hold.
const FETCH_CYCLES: u64 = 120;

struct Function {
    name: &'static str,
    core_type: usize,
    /// What a tile takes in each stage.
    cycles: [u64; 3],
}

const FUNCTIONS: [Function; 3] = [
    Function { name: "scores", core_type: 0, cycles: [300, 180, 90] },
    Function { name: "softmax", core_type: 1, cycles: [120, 200, 80] },
    Function { name: "context", core_type: 0, cycles: [340, 260, 60] },
];

/// A task. Its id is its position, which is after those of its predecessors.
struct Node {
    function: usize,
    needs: Vec<usize>,
}

/// For each head: scores and a softmax per block, then one product of them all.
fn graph() -> Vec<Node> {
    let mut nodes = Vec::new();
    for _ in 0..HEADS {
        let mut softmaxes = Vec::new();
        for _ in 0..BLOCKS {
            nodes.push(Node { function: 0, needs: Vec::new() });
            nodes.push(Node { function: 1, needs: vec![nodes.len() - 1] });
            softmaxes.push(nodes.len() - 1);
        }
        nodes.push(Node { function: 2, needs: softmaxes });
    }
    nodes
}

struct Core {
    machine: MachineId,
    core_type: usize,
    pipes: Vec<Lane>,
    /// Tiles that are loaded and wait to be computed.
    loaded: Queue,
    code: Cache,
    cached: Option<usize>,
    is_free: bool,
}

impl Core {
    fn new(trace: &mut Recorder, core_type: usize, index: u32) -> Result<Self> {
        let machine = trace.machine(Machine::core(CORE_TYPES[core_type], index))?;
        let pipes = STAGES.iter().map(|(name, _)| trace.pipe(machine, name)).collect::<Result<_>>()?;
        let (loaded, code) = (trace.queue(machine, "loaded tiles")?, trace.cache(machine, "code")?);
        trace.span(machine, Label::new("reset").setup(), 0..1)?;
        Ok(Self { machine, core_type, pipes, loaded, code, cached: None, is_free: true })
    }

    /// Starts task `id` at `now`, and returns when its last tile is stored.
    fn start(&mut self, trace: &mut Recorder, id: usize, function: usize, mut now: u64) -> Result<u64> {
        let Function { name, cycles, .. } = FUNCTIONS[function];
        let task = Task::new(id as u64).label(name).subgraph(function as i64).hash(0xf00d + function as u64);
        trace.begin_task(self.machine, task, now)?;
        if self.cached.replace(function) == Some(function) {
            trace.hit(self.code, now)?;
        } else {
            trace.miss(self.code, now)?;
            now += FETCH_CYCLES;
        }
        let mut free = [now; STAGES.len()];
        for tile in 0..TILES {
            let mut arrives = now;
            for (stage, (_, opcode)) in STAGES.iter().enumerate() {
                let (number, start) = (tile * 10 + stage as u64, arrives.max(free[stage]));
                free[stage] = start + cycles[stage];
                trace.tile(self.pipes[stage], &format!("{number} {opcode}"), start..free[stage])?;
                if stage > 0 {
                    trace.tile_flow(self.machine, number - 1, number)?;
                }
                if stage == 1 {
                    trace.push(self.loaded, arrives)?;
                    trace.pop(self.loaded, start)?;
                }
                arrives = free[stage];
            }
        }
        Ok(free[STAGES.len() - 1])
    }
}

/// Runs each function once to learn its length, and leaves no trace of having done so.
fn trial_pass(trace: &mut Recorder, cores: &mut [Core], now: u64) -> Result<Vec<u64>> {
    let before = trace.checkpoint();
    let mut lengths = Vec::new();
    for (function, Function { core_type, .. }) in FUNCTIONS.iter().enumerate() {
        let core = cores.iter_mut().find(|core| core.core_type == *core_type).expect("each type has a core");
        let end = core.start(trace, function, function, now)?;
        trace.end(core.machine, end)?;
        lengths.push(end - now);
        core.cached = None;
        trace.rollback_to(&before)?;
    }
    Ok(lengths)
}

#[derive(PartialEq, Eq, PartialOrd, Ord)]
enum Event {
    /// (core, task).
    Finished(usize, usize),
    /// (core, task): the scheduler has handed it over, and is free again.
    Dispatched(usize, usize),
}

/// Simulates a machine with `cores` of each type, whose scheduler takes `dispatch` cycles per task.
pub fn simulate(dispatch: u64, cores: u32) -> Result<Recorder> {
    let mut trace = Recorder::new(Clock::Hertz(1_500_000_000));
    let scheduler = trace.machine(Machine::scheduler(0))?;
    let queues = CORE_TYPES.map(|name| trace.ready_queue(&format!("{name} ready")));
    let all = (0..2 * cores).map(|index| Core::new(&mut trace, (index / cores) as usize, index));
    let (mut cores, nodes, mut now) = (all.collect::<Result<Vec<_>>>()?, graph(), 10);

    // A task's priority is the length of the longest chain from it.
    let lengths = trial_pass(&mut trace, &mut cores, now)?;
    let mut priority = vec![0_u64; nodes.len()];
    for (id, node) in nodes.iter().enumerate().rev() {
        priority[id] += lengths[node.function];
        node.needs.iter().for_each(|&earlier| priority[earlier] = priority[earlier].max(priority[id]));
    }

    let type_of = |id: usize| FUNCTIONS[nodes[id].function].core_type;
    let mut unmet: Vec<usize> = nodes.iter().map(|node| node.needs.len()).collect();
    let mut ready: Vec<usize> = (0..nodes.len()).filter(|&id| unmet[id] == 0).collect();
    ready.iter().try_for_each(|&id| trace.push(queues[type_of(id)], now))?;
    let (mut events, mut is_dispatching) = (BinaryHeap::new(), false);
    loop {
        ready.sort_by_key(|&id| (Reverse(priority[id]), id));
        let free_core = |id| cores.iter().position(|core| core.is_free && core.core_type == type_of(id));
        let choice = ready.iter().enumerate().find_map(|(place, &id)| Some((place, free_core(id)?)));
        if let Some((place, core)) = choice.filter(|_| !is_dispatching) {
            let id = ready.remove(place);
            (cores[core].is_free, is_dispatching) = (false, true);
            trace.pop(queues[type_of(id)], now)?;
            trace.begin(scheduler, "dispatch", now)?;
            events.push(Reverse((now + dispatch, Event::Dispatched(core, id))));
        }

        let Some(Reverse((time, event))) = events.pop() else { return Ok(trace) };
        now = time;
        match event {
            Event::Dispatched(core, id) => {
                is_dispatching = false;
                trace.end(scheduler, now)?;
                let end = cores[core].start(&mut trace, id, nodes[id].function, now)?;
                nodes[id].needs.iter().try_for_each(|&earlier| trace.task_flow(earlier as u64, id as u64))?;
                events.push(Reverse((end, Event::Finished(core, id))));
            }
            Event::Finished(core, id) => {
                cores[core].is_free = true;
                trace.end(cores[core].machine, now)?;
                for later in (0..nodes.len()).filter(|&later| nodes[later].needs.contains(&id)) {
                    unmet[later] -= 1;
                    if unmet[later] == 0 {
                        ready.push(later);
                        trace.push(queues[type_of(later)], now)?;
                    }
                }
            }
        }
    }
}
