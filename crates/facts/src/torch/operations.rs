//! The processes of a run together, and how near each operator comes to the device's limits.

use whyslow_model::{OrderBy, OrderedMap, Result, Wants};

use super::listing::list;
use super::process::Process;
use super::record::{Operation, Signature, Uses};
use crate::engine::{Fact, Facts, File, Part, Query};
use crate::kernels::Class;
use crate::roofline::{Floor, Peaks};

/// As pieces of time, its keys are slices of a process.
#[derive(Debug)]
pub struct Operations {
    pub processes: Vec<Part<Process>>,
    /// Those that the user stated, as a setting of the query, or else those of the table.
    pub peaks: Option<Peaks>,
}

/// All operations with one operator and the same inputs.
#[derive(Clone, Debug)]
pub struct Roof<'a> {
    pub name: &'a str,
    pub shapes: &'a str,
    pub signature: &'a Signature,
    pub count: usize,
    pub time: f64,
    /// Of one operation.
    pub floor: Option<Floor>,
    pub is_plain_fp32: bool,
}

impl Roof<'_> {
    /// The floor as a share of the time. Above 1, the model or the peak is wrong, or the data was in a cache.
    pub fn efficiency(&self) -> Option<f64> {
        self.floor.map(|floor| floor.time() * self.count as f64 / self.time)
    }
}

impl Operations {
    pub fn each(&self) -> impl Iterator<Item = &Process> + Clone {
        self.processes.iter().map(|part| &part.summary)
    }

    pub fn on_device(&self) -> bool {
        self.each().any(|process| process.on_device)
    }

    pub fn has_steps(&self) -> bool {
        self.each().all(|process| process.steps > 0)
    }

    /// What a sum over the processes is divided by to give the part of one step of one process.
    pub fn shares(&self) -> f64 {
        self.each().map(|process| process.steps.max(1) as f64).sum()
    }

    /// The length of a typical step or, without steps, of the trace.
    pub fn step_length(&self) -> f64 {
        self.each().map(|process| process.length).sum::<f64>() / self.shares()
    }

    pub fn floor(&self, process: &Process, operation: &Operation) -> Option<Floor> {
        let signature = process.signature(operation);
        let peaks = self.peaks.filter(|_| operation.time > 0.0)?;
        peaks.floor(signature.cost?, signature.class, process.is_plain_fp32(operation))
    }

    /// The longest first. The operators that only the host of a device runs are left out.
    pub fn roofs(&self, shows: impl Fn(Option<u32>) -> bool) -> Vec<Roof<'_>> {
        let mut roofs: OrderedMap<_, Roof<'_>> = OrderedMap::default();
        for Part { summary: process, .. } in self.processes.iter().filter(|part| shows(part.info.rank())) {
            for signature in &process.signatures {
                let Some(Uses { first, count, time }) = signature.uses else { continue };
                let (name, shapes) = (&process.names[signature.name], &process.names[signature.shapes]);
                let cost =
                    signature.cost.map(|cost| (cost.operations.to_bits(), cost.bytes.map(f64::to_bits)));
                let roof = roofs.entry((name, shapes, signature.class, cost)).or_insert_with(|| {
                    let operation = &process.operations[first as usize];
                    let (floor, is_plain_fp32) =
                        (self.floor(process, operation), process.is_plain_fp32(operation));
                    Roof { name, shapes, signature, count: 0, time: 0.0, floor, is_plain_fp32 }
                });
                roof.count += count;
                roof.time += time;
            }
        }
        let mut roofs: Vec<_> = roofs.into_values().collect();
        roofs.retain(|roof| roof.signature.class != Class::Communication);
        roofs.order_by(|left, right| right.time.total_cmp(&left.time));
        roofs
    }
}

impl Fact for Operations {
    type Part = Process;

    fn wants(_query: &Query) -> Wants {
        Wants { links: true, devices: true, shapes: true, ..Wants::default() }
    }

    fn gather(file: &File<'_>) -> Result<Option<Process>> {
        Ok(list(file).filter(|process| process.length > 0.0))
    }

    fn merge(processes: Vec<Part<Process>>, run: &Facts) -> Result<Option<Self>> {
        let devices = processes.iter().map(|part| &part.summary).filter(|process| process.on_device);
        let mut known = devices.map(|process| process.accelerator.as_ref().and_then(Peaks::of));
        let first = known.next().flatten();
        let listed = if known.all(|peaks| peaks == first) { first } else { None };
        let stated = run.query.settings::<Peaks>().map(|peaks| peaks.or(listed.unwrap_or_default()));
        Ok(Some(Self { processes, peaks: stated.or(listed) }))
    }
}
