//! One pass over a thread's spans, which lists its calls, operations, kernels and events.

use std::cmp::Reverse;

use whyslow_model::{
    FrameId, Inputs, Interval, IntervalSet, Map, OrderBy, Payload, Role, Run, Span, SpanRef, StrId,
};

use super::meaning::{Meaning, Operator};
use super::process::Process;
use super::record::{Call, Event, EventKind, Kernel, Operation, Pass, Signature, Site, Slice};
use super::sites::Sites;
use crate::activity::TrackActivity;
use crate::kernels::{Class, Traits};
use crate::launches::Op;
use crate::roofline::{Cost, is_extension, operands};

/// A call into the runtime that takes longer than this has waited for something.
const RUNTIME_CALL_NS: i64 = 30_000;
/// If its work then stays in the queue for this long, it has waited for room there.
const DEEP_QUEUE_NS: i64 = 1_000_000;

/// What holds for a span and all that it calls.
#[derive(Clone, Copy, Default)]
struct Context {
    pass: Pass,
    call: Option<u32>,
    operation: Option<u32>,
    /// The innermost operator.
    operator: Option<u32>,
    /// The outermost operator that may index with a mask.
    selector: Option<u32>,
    is_compiled: bool,
    in_region: bool,
    in_runtime: bool,
    in_capture: bool,
}

/// One span, while it is being looked at.
#[derive(Clone, Copy)]
struct Visit<'a> {
    track: usize,
    activity: &'a TrackActivity,
    spans: &'a [Span],
    index: usize,
}

impl Visit<'_> {
    fn span(&self) -> &Span {
        &self.spans[self.index]
    }

    fn slice(&self) -> Slice {
        Slice { track: self.track as u32, time: self.span().interval() }
    }
}

#[derive(Clone, Copy)]
struct KernelKind {
    name: StrId,
    class: Class,
    traits: Traits,
}

pub(super) struct Lister<'a> {
    pub run: &'a Run,
    /// By frame.
    pub meanings: &'a [Meaning],
    pub process: Process,
    pub sites: Sites<'a>,
    /// When any device is at work.
    pub busy: IntervalSet,
    /// The calls that block on a device and are still to come, the next last.
    blocking: Vec<SpanRef>,
    names: Vec<Option<StrId>>,
    kernel_kinds: Vec<Option<KernelKind>>,
    signatures: Map<(FrameId, Class, Inputs), u32>,
}

impl<'a> Lister<'a> {
    pub fn new(
        run: &'a Run,
        meanings: &'a [Meaning],
        process: Process,
        sites: Sites<'a>,
        busy: IntervalSet,
        mut blocking: Vec<SpanRef>,
    ) -> Self {
        blocking.order_by_key(|&call| Reverse(call));
        let (names, kernel_kinds) = (vec![None; meanings.len()], vec![None; meanings.len()]);
        Self {
            run,
            meanings,
            process,
            sites,
            busy,
            blocking,
            names,
            kernel_kinds,
            signatures: Map::default(),
        }
    }

    /// Lists what begins in `scope`. `launched` is the work that the track asked for, in order of its origin.
    pub fn walk(
        &mut self,
        track: usize,
        activity: &TrackActivity,
        scope: &IntervalSet,
        mut launched: &[(u32, &Op)],
    ) {
        let spans = &self.run.timeline.tracks[track].spans;
        let (mut open, mut windows) = (Vec::<(usize, Context)>::new(), scope.intervals());
        for (index, span) in spans.iter().enumerate() {
            let own;
            (own, launched) =
                launched.split_at(launched.iter().take_while(|(at, _)| *at as usize <= index).count());
            windows = &windows[windows.iter().take_while(|window| window.end <= span.start).count()..];
            let meaning = self.meanings[span.frame.index()];
            if meaning == Meaning::Overlay {
                continue;
            }
            let parent = activity.parent(index);
            while open.pop_if(|(outer, _)| Some(*outer) != parent).is_some() {}
            open.push((index, open.last().map_or_else(Context::default, |(_, context)| *context)));
            if windows.first().is_some_and(|window| window.contains(span.start))
                && let Some((_, context)) = open.last_mut()
            {
                let visit = Visit { track, activity, spans, index };
                self.enter(visit, meaning, context);
                own.iter().for_each(|(_, op)| self.add_launched(visit, context, op));
            }
        }
    }

    fn enter(&mut self, visit: Visit<'_>, meaning: Meaning, context: &mut Context) {
        match meaning {
            Meaning::Input | Meaning::Compile | Meaning::Save => context.pass = Pass::Aside,
            Meaning::Runtime | Meaning::Allocator => self.enter_runtime(visit, meaning, context),
            _ if context.pass == Pass::Aside => {}
            Meaning::OptimizerStep => self.begin_pass(visit, Pass::Optimizer, context),
            Meaning::Region => {
                let kind = if context.in_region { EventKind::ResumedRegion } else { EventKind::Region };
                self.add_event(visit, kind, context);
                (context.in_region, context.is_compiled) = (true, true);
            }
            Meaning::CompiledGraph { has_kernels } => {
                context.is_compiled = true;
                context
                    .call
                    .into_iter()
                    .for_each(|call| self.process.calls[call as usize].is_compiled = true);
                if has_kernels {
                    self.add_event(visit, EventKind::CompiledKernels, context);
                }
            }
            Meaning::StackCapture if context.call.is_some() && !context.in_capture => {
                context.in_capture = true;
                self.add_event(visit, EventKind::StackCapture, context);
            }
            Meaning::BackwardNode { accumulates } => {
                context.pass = Pass::Backward;
                let call = self.call(visit, context);
                self.process.calls[call as usize].accumulates |= accumulates;
            }
            Meaning::Operator(operator) => self.enter_operator(visit, operator, context),
            Meaning::Wrapper => context.operator = Some(visit.index as u32),
            Meaning::StackCapture | Meaning::Overlay | Meaning::Other => {}
        }
    }

    fn enter_operator(&mut self, visit: Visit<'_>, operator: Operator, context: &mut Context) {
        let call = self.call(visit, context);
        self.process.calls[call as usize].operators += 1;
        if context.pass == Pass::Backward {
            let parent = visit.activity.parent(visit.index).map(|parent| visit.spans[parent].frame);
            let is_engine =
                |frame: FrameId| matches!(self.meanings[frame.index()], Meaning::BackwardNode { .. });
            if operator.checks_nan && parent.is_some_and(is_engine) {
                self.begin_pass(visit, Pass::NanCheck, context);
            } else if operator.is_layer && !context.is_compiled {
                self.begin_pass(visit, Pass::Recompute, context);
            }
        }
        if operator.selects {
            let selector = *context.selector.get_or_insert(visit.index as u32);
            let outer = Visit { index: selector as usize, ..visit };
            let is_listed = self.process.events.iter().rev().take(8).any(|event| event.host == outer.slice());
            if operator.is_nonzero && !is_listed {
                self.add_event(outer, EventKind::Selection, context);
            }
        }
        context.operator = Some(visit.index as u32);
        if let (None, Some(class)) = (context.operation, operator.class) {
            let signature = self.signature(visit.span(), class);
            context.operation = Some(self.add_operation(visit.slice(), call, signature, context.pass));
        }
    }

    fn enter_runtime(&mut self, visit: Visit<'_>, meaning: Meaning, context: &mut Context) {
        let call = self.call(visit, context);
        self.process.calls[call as usize].uses_device = true;
        if std::mem::replace(&mut context.in_runtime, true) {
            return;
        }
        self.process.waiting += (visit.span().duration() - RUNTIME_CALL_NS).max(0) as f64;
        if meaning == Meaning::Allocator {
            self.add_event(visit, EventKind::Allocation, context);
        } else if self.blocks(SpanRef::new(visit.track, visit.index)) {
            let Interval { start, end } = visit.span().interval();
            let busy = self.busy.intervals();
            let next = busy.partition_point(|work| work.start < end);
            let drained = next.checked_sub(1).map_or(start, |last| busy[last].end.max(start));
            let idle_after = busy.get(next).map_or(0, |work| (work.start - drained).max(0));
            self.add_event(visit, EventKind::Block { idle_after }, context);
        }
    }

    /// Calls must be asked about in order.
    fn blocks(&mut self, call: SpanRef) -> bool {
        while self.blocking.pop_if(|next| *next < call).is_some() {}
        self.blocking.last() == Some(&call)
    }

    fn begin_pass(&mut self, visit: Visit<'_>, pass: Pass, context: &mut Context) {
        if std::mem::replace(&mut context.pass, pass) != pass {
            self.add_event(visit, EventKind::Pass(pass), context);
        }
    }

    /// The call that the span lies in, which begins here if there is none.
    fn call(&mut self, visit: Visit<'_>, context: &mut Context) -> u32 {
        if let Some(call) = context.call {
            return call;
        }
        let site = match context.pass {
            Pass::Backward => Site::UNKNOWN,
            _ => self.sites.of(visit.track, visit.activity, visit.index),
        };
        let call = self.add_call(visit.slice(), visit.span().frame, site, context);
        *context.call.insert(call)
    }

    fn add_call(&mut self, host: Slice, frame: FrameId, site: u32, context: &Context) -> u32 {
        let (name, first) = (self.name(frame), self.process.operations.len() as u32);
        self.process.calls.push(Call {
            host,
            name,
            pass: context.pass,
            site,
            forward: None,
            operations: first..first,
            operators: 0,
            is_compiled: context.is_compiled,
            uses_device: false,
            accumulates: false,
        });
        self.process.calls.len() as u32 - 1
    }

    fn add_operation(&mut self, host: Slice, call: u32, signature: u32, pass: Pass) -> u32 {
        let Process { operations, kernels, calls, on_device, .. } = &mut self.process;
        let (first, time) = (kernels.len() as u32, if *on_device { 0.0 } else { host.duration() });
        operations.push(Operation {
            host,
            call,
            signature,
            pass,
            kernels: first..first,
            time,
            handles_scores: false,
        });
        calls[call as usize].operations.end = operations.len() as u32;
        operations.len() as u32 - 1
    }

    fn add_event(&mut self, visit: Visit<'_>, kind: EventKind, context: &Context) {
        let site = match context.call {
            Some(call) => self.process.calls[call as usize].site,
            None => self.sites.of(visit.track, visit.activity, visit.index),
        };
        let name = self.name(visit.span().frame);
        self.process.events.push(Event { kind, name, host: visit.slice(), site, call: context.call });
    }

    fn add_launched(&mut self, visit: Visit<'_>, context: &mut Context, op: &Op) {
        let call = self.call(visit, context);
        self.process.calls[call as usize].uses_device = true;
        let is_listed = self.process.events.last().is_some_and(|event| event.host == visit.slice());
        let is_slow = context.in_runtime && visit.span().duration() > RUNTIME_CALL_NS;
        if is_slow && !is_listed && op.time.start - visit.span().end > DEEP_QUEUE_NS {
            self.add_event(visit, EventKind::Stall, context);
        }
        let kind = self.kernel_kind(op);
        let is_latest = |operation: &u32| *operation as usize + 1 == self.process.operations.len();
        let operation = context.operation.filter(is_latest).unwrap_or_else(|| {
            let named_by =
                context.operator.map_or(self.run.timeline.span(op.at), |span| &visit.spans[span as usize]);
            let signature = self.signature(named_by, kind.class);
            // The kernels of one call share its cost.
            let continues = self.process.operations.last().is_some_and(|last| {
                (last.signature, last.call) == (signature, call)
                    && last.host.time.start >= named_by.start
                    && self.process.signature(last).cost.is_some()
            });
            match continues {
                true => self.process.operations.len() as u32 - 1,
                false => self.add_operation(visit.slice(), call, signature, context.pass),
            }
        });
        self.add_kernel(operation, op, kind);
    }

    /// Work whose launch is not recorded stands for a call of its own, which takes the host no time.
    pub fn add_unlaunched(&mut self, op: &Op) {
        let host = Slice { track: op.at.track, time: Interval { end: op.time.start, ..op.time } };
        let call = self.add_call(host, op.frame, Site::UNKNOWN, &Context::default());
        self.process.calls[call as usize].uses_device = true;
        let kind = self.kernel_kind(op);
        let signature = self.signature(self.run.timeline.span(op.at), kind.class);
        let operation = self.add_operation(host, call, signature, Pass::Forward);
        self.add_kernel(operation, op, kind);
    }

    fn add_kernel(&mut self, operation: u32, op: &Op, KernelKind { name, traits, .. }: KernelKind) {
        let slice = Slice { track: op.at.track, time: op.time };
        self.process.kernels.push(Kernel { slice, name, traits });
        let operation = &mut self.process.operations[operation as usize];
        operation.kernels.end = self.process.kernels.len() as u32;
        operation.time += slice.duration();
        let Signature { class, cost, .. } = &mut self.process.signatures[operation.signature as usize];
        if let (Class::Concatenation, Some(cost @ Cost { bytes: None, .. })) = (class, cost) {
            *cost = cost.of_concatenation(&self.process.names[name]);
        }
    }

    fn name(&mut self, frame: FrameId) -> StrId {
        *self.names[frame.index()].get_or_insert_with(|| self.process.names.intern(self.run.label(frame)))
    }

    fn kernel_kind(&mut self, op: &Op) -> KernelKind {
        let (name, written) = (self.name(op.frame), &self.run.strings[self.run.frames[op.frame].name]);
        *self.kernel_kinds[op.frame.index()].get_or_insert_with(|| {
            let class = match op.role {
                Role::Comm => Class::Communication,
                Role::Copy => Class::Copy,
                _ => Class::of_kernel(written),
            };
            KernelKind { name, class, traits: Traits::of(written) }
        })
    }

    fn signature(&mut self, span: &Span, class: Class) -> u32 {
        let recorded = match self.run.timeline.payload(span) {
            Some(Payload::Inputs(inputs)) => *inputs,
            _ => Inputs::default(),
        };
        let key = (span.frame, class, recorded);
        self.signatures.get(&key).copied().unwrap_or_else(|| {
            let signature = self.add_signature(span, class, recorded);
            *self.signatures.entry(key).or_insert(signature)
        })
    }

    #[cold]
    fn add_signature(&mut self, span: &Span, class: Class, Inputs { shapes, types, values }: Inputs) -> u32 {
        let [shapes, types, values] = [shapes, types, values].map(|id| &self.run.strings[id]);
        // A kernel's name does not say what the inputs of the operator around it are.
        let is_known = |known: Operator| known.class.is_some() || is_extension(self.run.label(span.frame));
        let is_modelled = class != Class::MultiTensor
            && matches!(self.meanings[span.frame.index()], Meaning::Operator(known) if is_known(known));
        let inputs = if is_modelled { operands(shapes, types, values) } else { Vec::new() };
        let cost = Cost::of(self.run.label(span.frame), class, &inputs);
        let (name, shapes) = (self.name(span.frame), self.process.names.intern(shapes));
        self.process.signatures.push(Signature { name, class, shapes, inputs, cost, uses: None });
        self.process.signatures.len() as u32 - 1
    }
}
