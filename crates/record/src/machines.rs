//! Declaring machines and their lanes. Declarations outlive every rollback.

use whyslow_model::trace::{self, OVERVIEW_PID, OWN_LANE};
use whyslow_model::{Error, Map, Result, limits};

use crate::counts::{READY_PID, SUMS_PID};
use crate::flows::Tiles;
use crate::{LaneKind, Machine, Recorder};

const FIRST_TID: u32 = 100;

/// A declared [`Machine`]. It also stands for the machine's own [`Lane`], where a core's tasks go.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct MachineId {
    pub(crate) index: u32,
    pub(crate) own: Lane,
}

/// A row of spans on a machine. Viewers show it as a thread.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Lane {
    pub(crate) owner: u32,
    pub(crate) index: u32,
}

impl From<MachineId> for Lane {
    fn from(machine: MachineId) -> Self {
        machine.own
    }
}

#[derive(Debug)]
pub(crate) struct MachineState {
    pub described: Machine,
    pub id: MachineId,
    pub lane_of_tid: Map<u32, Lane>,
    pub lane_of_name: Map<String, Lane>,
    /// Positions in [`Recorder::counted`], by (name, whether it is a cache).
    pub counted: Map<(String, bool), u32>,
    pub next_tid: u32,
    /// The order of its latest declaration.
    pub declared: u64,
    /// (span, order of its end) of its tasks, newest last. A rollback leaves stale ones on top.
    pub task_ends: Vec<(u32, u64)>,
    pub tiles: Tiles,
}

#[derive(Debug)]
pub(crate) struct LaneState {
    /// `process` is the position of its machine.
    pub described: trace::Lane,
    /// The positions of its open spans, newest last.
    pub open: Vec<u32>,
}

impl Recorder {
    /// Declares a machine. Declaring its process id again renames it and forgets its tile operations.
    pub fn machine(&mut self, machine: Machine) -> Result<MachineId> {
        let pid = machine.pid;
        if [0, OVERVIEW_PID, READY_PID, SUMS_PID].contains(&pid) || pid > limits::VIEWER_ID {
            return Err(Error::usage(format!("process id {pid} is reserved or above {}", limits::VIEWER_ID)));
        }
        let known = self.machine_of_pid.get(&pid).copied();
        let core = |machine: &Machine| machine.core.as_ref().map(|core| (core.index, core.kind.clone()));
        let rival = match known {
            Some(known) => {
                Some(known).filter(|&known| core(&self.machines[known].described) != core(&machine))
            }
            None => core(&machine).and_then(|(index, _)| self.machine_of_core.get(&index).copied()),
        };
        if let Some(rival) = rival {
            let (name, rival) = (&machine.name, &self.machines[rival].described.name);
            return Err(Error::usage(format!("{name} has the core index or process id of {rival}")));
        }
        let declared = self.next_order();
        if let Some(known) = known.map(|known| &mut self.machines[known]) {
            (known.described, known.declared) = (machine, declared);
            return Ok(known.id);
        }

        let index = self.machines.len();
        let (name, kind) = match &machine.core {
            Some(core) => {
                self.machine_of_core.insert(core.index, index);
                ("tasks", trace::LaneKind::Tasks)
            }
            None => ("main", trace::LaneKind::Thread),
        };
        let id = MachineId { index: index as u32, own: self.add_lane(index as u32, OWN_LANE, name, kind) };
        self.machine_of_pid.insert(pid, index);
        self.machines.push(MachineState {
            described: machine,
            id,
            lane_of_tid: Map::from_iter([(OWN_LANE, id.own)]),
            lane_of_name: Map::default(),
            counted: Map::default(),
            next_tid: FIRST_TID,
            declared,
            task_ends: Vec::new(),
            tiles: Tiles::default(),
        });
        Ok(id)
    }

    /// The work pipe of `core` with this name, which is declared if new.
    pub fn pipe(&mut self, core: MachineId, name: &str) -> Result<Lane> {
        self.lane_named(core, name, LaneKind::Pipe)
    }

    /// The thread of `machine` with this name, which is declared if new.
    pub fn thread(&mut self, machine: MachineId, name: &str) -> Result<Lane> {
        self.lane_named(machine, name, LaneKind::Thread)
    }

    /// Declares the lane with the thread id `tid`, or replaces its name and kind. Thread 1 is the
    /// machine's own lane, and keeps its kind.
    pub fn lane(&mut self, machine: MachineId, tid: u32, name: &str, kind: LaneKind) -> Result<Lane> {
        self.check_owner(machine.own.owner)?;
        let state = &self.machines[machine.index as usize];
        if tid > limits::VIEWER_ID {
            return Err(Error::usage(format!("thread id {tid} is above {}", limits::VIEWER_ID)));
        } else if kind == LaneKind::Pipe && state.described.core.is_none() {
            return Err(Error::usage(format!("{} is no core, so it has no pipes", state.described.name)));
        }
        let kind = match kind {
            _ if tid == OWN_LANE => self.lanes[machine.own.index as usize].described.kind,
            LaneKind::Thread => trace::LaneKind::Thread,
            LaneKind::Pipe => trace::LaneKind::Pipe,
        };
        let known = state.lane_of_tid.get(&tid).copied();
        let lane = known.unwrap_or_else(|| self.add_lane(machine.index, tid, name, kind));
        let (state, described) =
            (&mut self.machines[machine.index as usize], &mut self.lanes[lane.index as usize].described);
        if state.lane_of_name.get(&described.name) == Some(&lane) {
            state.lane_of_name.remove(&described.name);
        }
        (described.name, described.kind) = (name.to_owned(), kind);
        state.lane_of_tid.insert(tid, lane);
        state.lane_of_name.insert(name.to_owned(), lane);
        state.next_tid = state.next_tid.max(tid + 1);
        Ok(lane)
    }

    /// What messages call `lane`.
    pub(crate) fn lane_name(&self, lane: Lane) -> String {
        let lane = &self.lanes[lane.index as usize].described;
        format!("{} / {}", self.machines[lane.process as usize].described.name, lane.name)
    }

    fn lane_named(&mut self, machine: MachineId, name: &str, kind: LaneKind) -> Result<Lane> {
        self.check_owner(machine.own.owner)?;
        let state = &self.machines[machine.index as usize];
        let Some(&lane) = state.lane_of_name.get(name) else {
            return self.lane(machine, state.next_tid, name, kind);
        };
        if (self.lanes[lane.index as usize].described.kind == trace::LaneKind::Pipe)
            != (kind == LaneKind::Pipe)
        {
            return Err(Error::usage(format!("{} cannot be both a pipe and a thread", self.lane_name(lane))));
        }
        Ok(lane)
    }

    fn add_lane(&mut self, process: u32, tid: u32, name: &str, kind: trace::LaneKind) -> Lane {
        let described = trace::Lane::new(process, tid, name, kind);
        self.lanes.push(LaneState { described, open: Vec::new() });
        Lane { owner: self.identity, index: self.lanes.len() as u32 - 1 }
    }
}
