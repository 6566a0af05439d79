//! Launches, and which of them each statistics block names.

use std::collections::VecDeque;
use std::sync::Arc;

use whyslow_model::{GpuKernel, KernelName, Map, StatisticsBlock, demangled, limits};

use super::phrases::Phrase;
use crate::simulator::scan::{after, assigned, count, split, triple, words};

/// Each kernel's name, demangled once.
#[derive(Default)]
pub(super) struct Names(Map<Box<[u8]>, Arc<KernelName>>);

impl Names {
    fn get(&mut self, symbol: &[u8]) -> Arc<KernelName> {
        let symbol = &symbol[..symbol.len().min(limits::NAME_BYTES)];
        if let Some(known) = self.0.get(symbol) {
            return known.clone();
        }
        let text: Arc<str> = String::from_utf8_lossy(symbol).into();
        let demangled = demangled(&text).into();
        self.0.entry(symbol.into()).or_insert(Arc::new(KernelName { symbol: text, demangled })).clone()
    }
}

/// The launches of one run.
#[derive(Default)]
pub(super) struct Launches {
    pub kernels: Vec<GpuKernel>,
    /// Traces whose headers have been read, but which have not been launched.
    pub headers: VecDeque<GpuKernel>,
    /// Positions in `kernels` of those that no block has named yet.
    waiting: VecDeque<usize>,
    named: Map<u64, usize>,
    /// Those that a block has named, and whose stream has not ended one since.
    running: Vec<usize>,
    /// Only for traces does each kernel end a block of its own.
    is_traced: bool,
    /// The value of the last `kernel_name` line.
    listed_names: Vec<u8>,
}

impl Launches {
    /// Takes a line about a launch. `rest` is what follows its phrase.
    pub fn take(&mut self, phrase: Phrase, rest: &[u8], names: &mut Names) -> Option<()> {
        let stream = |key| after(rest, key).and_then(count);
        self.is_traced |= phrase == Phrase::TraceLaunch;
        match phrase {
            // pushing kernel 'K' to stream 0, gridDim= (7,1,1) blockDim = (128,1,1)
            Phrase::Push => {
                let name = split(rest, "'").map_or(rest, |(name, _)| name);
                let [grid, block] = ["gridDim", "blockDim"].map(|key| after(rest, key).and_then(triple));
                self.launch(
                    GpuKernel { stream: stream("to stream"), grid, block, ..kernel(names.get(name)) },
                    None,
                );
            }
            Phrase::TraceName => self.headers.push_back(kernel(names.get(assigned(rest)?))),
            Phrase::TraceGrid => self.headers.back_mut()?.grid = triple(rest),
            Phrase::TraceBlock => self.headers.back_mut()?.block = triple(rest),
            Phrase::TraceStream => self.headers.back_mut()?.stream = count(assigned(rest)?),
            Phrase::TraceLaunch if rest.starts_with(b"command") => {
                let header = self.headers.pop_front().unwrap_or_else(|| kernel(names.get(b"")));
                self.launch(header, None);
            }
            // launching kernel name: K uid: 1 cuda_stream_id: 0
            Phrase::TraceLaunch => {
                let (name, uid) = split(rest.strip_prefix(b"name:")?, " uid:")?;
                let (name, stream) = (names.get(name.trim_ascii()), stream("stream_id:"));
                let is_same =
                    |header: &GpuKernel| header.name == name && (stream.is_none() || header.stream == stream);
                let header = self.headers.iter().take(limits::WAITING_KERNELS).position(is_same);
                let header = header.and_then(|position| self.headers.remove(position));
                self.launch(header.unwrap_or(GpuKernel { stream, ..kernel(name) }), count(uid));
            }
            Phrase::KernelNames => assigned(rest)?.clone_into(&mut self.listed_names),
            _ => {}
        }
        Some(())
    }

    /// The simulator numbers launches from 1, and says so only for traces.
    fn launch(&mut self, kernel: GpuKernel, uid: Option<u64>) {
        self.waiting.push_back(self.kernels.len());
        self.kernels.push(GpuKernel { uid: uid.unwrap_or(self.kernels.len() as u64 + 1), ..kernel });
    }

    /// The positions of the kernels that a block names. `uids` is the value of `kernel_launch_uid`.
    pub fn of_block(&mut self, uids: &[u8], names: &mut Names) -> Vec<usize> {
        let uids: Vec<u64> = words(uids).map_while(count).collect();
        let listed = std::mem::take(&mut self.listed_names);
        // The name of a trace may hold spaces.
        let is_spaced = uids.len() == 1 && !listed.starts_with(b"_Z") && listed.ends_with(b")");
        let mut symbols = if is_spaced { vec![&listed[..]] } else { words(&listed).collect() }.into_iter();
        uids.into_iter()
            .map(|uid| self.find(uid, symbols.next().map(|symbol| names.get(symbol)), names))
            .collect()
    }

    fn find(&mut self, uid: u64, name: Option<Arc<KernelName>>, names: &mut Names) -> usize {
        if let Some(&earlier) = self.named.get(&uid) {
            return earlier;
        }
        let search = |test: &dyn Fn(&GpuKernel) -> bool| {
            self.waiting
                .iter()
                .take(limits::WAITING_KERNELS)
                .position(|&waiting| test(&self.kernels[waiting]))
        };
        let is_namesake = |kernel: &GpuKernel| Some(&kernel.name) == name.as_ref();
        let found = search(&|kernel| kernel.uid == uid && is_namesake(kernel))
            .or_else(|| search(&is_namesake))
            .or_else(|| search(&|kernel| kernel.uid == uid));
        // A kernel that another kernel launches has no line of its own.
        let position = found.and_then(|found| self.waiting.remove(found)).unwrap_or_else(|| {
            self.kernels.push(kernel(names.get(b"")));
            self.kernels.len() - 1
        });
        let launched = &mut self.kernels[position];
        if let Some(name) = name.filter(|_| launched.name.symbol.is_empty()) {
            launched.name = name;
        }
        (launched.uid, launched.has_statistics) = (uid, true);
        self.named.insert(uid, position);
        position
    }

    /// Notes in `block` which earlier kernels it continues. The kernel of its stream ends with it.
    pub fn follow(&mut self, block: &mut StatisticsBlock) {
        block.continued = std::mem::take(&mut self.running);
        block.continued.retain(|kernel| !block.kernels.contains(kernel));
        let at_work = || block.continued.iter().chain(&block.kernels).copied();
        let ended =
            at_work().find(|&kernel| block.stream.is_some() && self.kernels[kernel].stream == block.stream);
        if let Some(ended) = ended.filter(|_| self.is_traced) {
            let stream = |kernel: usize| self.kernels[kernel].stream;
            self.running = at_work()
                .filter(|&kernel| stream(kernel) != stream(ended))
                .take(limits::WAITING_KERNELS)
                .collect();
        }
    }

    /// The number that the next block would give its kernel, in versions that print none.
    pub fn next_uid(&self) -> u64 {
        self.named.len() as u64 + 1
    }
}

fn kernel(name: Arc<KernelName>) -> GpuKernel {
    GpuKernel { name, uid: 0, stream: None, grid: None, block: None, has_statistics: false }
}
