//! Parsed events, gathered in file order and filed by what they are.

use whyslow_model::{
    Distinct, Error, ErrorKind, FrameId, Inputs, Map, MemoryPeak, OrderedMap, Payload, Result, Role, Run,
    Span, StrId, Tag, TagId, TrackBuilder, Wants, limits,
};

use super::async_ops::AsyncOps;
use super::harvest::{Harvest, Parsed};
use super::kineto::{self, WrittenSync};
use super::links::{Binding, FlowPoint};
use super::producers;
use super::samples::V8Chunks;
use super::trouble::{Cause, Trouble};
use crate::json;

/// A span's identity as written. Until `finish` gives roles, a [`FrameId`] indexes these.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(super) struct Written {
    pub name: StrId,
    pub category: StrId,
    pub detail: StrId,
}

/// A (pid, tid) pair, compared as text.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(super) struct Lane {
    pub pid: StrId,
    pub tid: StrId,
}

/// An event's `id` and, unless that is global, its process.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(crate) struct EventId {
    pub text: StrId,
    pub pid: Option<StrId>,
}

/// What to take from the `args` of the spans of one written identity.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Extra {
    Nothing,
    /// The identity holds it already: these are the inputs, and a tag with them that its spans share.
    Inputs(Inputs, TagId),
    Bytes,
    Exchange,
    Sync,
}

pub(super) struct WrittenInstant {
    pub time: i64,
    pub written: FrameId,
    pub lane: usize,
    pub scope: u8,
    pub tag: TagId,
}

#[derive(Default)]
pub(super) struct Collector {
    pub wants: Wants,
    /// The run so far: its strings and tags.
    pub run: Run,
    pub written: Distinct<Written>,
    pub lanes: OrderedMap<Lane, TrackBuilder>,
    pub process_names: Map<StrId, StrId>,
    pub thread_names: Map<Lane, StrId>,
    pub async_ops: AsyncOps,
    pub flow_points: Vec<FlowPoint>,
    /// Samples by (pid, series name).
    pub counters: OrderedMap<(StrId, StrId), Vec<(i64, f64)>>,
    pub instants: Vec<WrittenInstant>,
    pub v8: V8Chunks,
    pub latest: Option<i64>,
    pub trouble: Trouble,
    /// With the pid of their device.
    pub syncs: Vec<(StrId, WrittenSync)>,
    /// By device number.
    pub memory_peaks: OrderedMap<u64, MemoryPeak>,
    /// By written identity.
    pub extras: Vec<Extra>,
    events: usize,
}

impl Collector {
    pub fn new(wants: Wants) -> Self {
        Self { wants, ..Self::default() }
    }

    /// What would have been collected of the spans under [`Wants::raw`], without the tags that they refer to.
    pub fn twin(&self) -> Option<Self> {
        self.v8.is_empty().then(|| Self {
            run: Run { strings: self.run.strings.clone(), ..Run::default() },
            written: self.written.clone(),
            lanes: self.lanes.clone(),
            process_names: self.process_names.clone(),
            thread_names: self.thread_names.clone(),
            async_ops: self.async_ops.clone(),
            latest: self.latest,
            ..Self::new(Wants { raw: true, ..Wants::default() })
        })
    }

    /// Adds the events that were found in `chunk`, which starts at `offset` in the file.
    pub fn add(&mut self, harvest: &mut Harvest<'_>, chunk: &[u8], offset: u64) -> Result<()> {
        self.trouble.absorb(&mut harvest.trouble, offset);
        self.latest = self.latest.max(harvest.latest);
        self.events += harvest.events.len();
        if self.events > limits::SPANS {
            return Err(Error::new(
                ErrorKind::Limit,
                format!("more events than the limit of {}", limits::SPANS),
            ));
        }
        for event in &harvest.events {
            let byte = offset + u64::from(event.at);
            let written = harvest.names.shared(event.name, |parts| self.share_name(parts, byte))?;
            let lane = harvest.lanes.shared(event.lane, |parts| self.share_lane(parts, byte))?;
            let (written, lane) = (FrameId::new(written as usize), lane as usize);
            match event.phase {
                b'X' | b'B' | b'E' => self.add_span(event, chunk, written, lane),
                _ => self.add_other(event, chunk, written, lane, byte),
            }
        }
        Ok(())
    }

    pub fn lane(&self, index: usize) -> Lane {
        *self.lanes.get_index(index).expect("lanes are never removed").0
    }

    #[inline(always)]
    fn add_span(&mut self, event: &Parsed, chunk: &[u8], frame: FrameId, lane: usize) {
        let tag = match self.extras[frame.index()] {
            Extra::Nothing => self.tag(event, chunk, None),
            Extra::Inputs(_, shared) if !self.wants_arguments() => shared,
            extra => {
                let payload = self.payload(extra, event.args.of(chunk), lane);
                self.tag(event, chunk, payload)
            }
        };
        let builder = &mut self.lanes[lane];
        match event.phase {
            b'X' => builder.push(Span { start: event.start, end: event.end, frame, tag }),
            b'B' => builder.begin(event.start, frame, tag),
            _ => builder.end_of(frame, event.start, tag),
        }
        if (event.rare.flow_in || event.rare.flow_out) && self.wants.links {
            let flow = (StrId::EMPTY, StrId::EMPTY, self.event_id(event, chunk, lane, false));
            let binding = Binding::Own(frame);
            let (receives, sends) = (event.rare.flow_in, event.rare.flow_out);
            self.flow_points.push(FlowPoint { flow, lane, time: event.start, binding, receives, sends });
        }
    }

    fn add_other(&mut self, event: &Parsed, chunk: &[u8], frame: FrameId, lane: usize, byte: u64) {
        let (written, args, time) = (self.written[frame.index()], event.args.of(chunk), event.start);
        match event.phase {
            b'M' => self.add_metadata(written.name, args, lane),
            b'b' | b'S' | b'e' | b'F' => {
                let key = (written.category, self.event_id(event, chunk, lane, true));
                let may_cross = !event.rare.id_is_object;
                if matches!(event.phase, b'b' | b'S') {
                    let span = Span { start: time, end: time, frame, tag: self.tag(event, chunk, None) };
                    self.async_ops.begin(key, written.name, lane, span, may_cross);
                } else {
                    self.async_ops.end(key, written.name, time, may_cross);
                }
            }
            b's' | b't' | b'f' => {
                let flow = (written.category, written.name, self.event_id(event, chunk, lane, false));
                let to_next = event.phase == b'f' && !event.rare.binds_enclosing;
                let binding = if to_next { Binding::Next } else { Binding::Enclosing };
                let (receives, sends) = (event.phase != b's', event.phase != b'f');
                self.flow_points.push(FlowPoint { flow, lane, time, binding, receives, sends });
            }
            b'C' => self.add_counter(event, chunk, written.name, lane, byte),
            b'P' => {
                let id = self.event_id(event, chunk, lane, true);
                if self.v8.add(id, lane, time, args).is_none() {
                    self.trouble.at(Cause::UnreadableSamples, byte);
                }
            }
            _ => {
                if &self.run.strings[written.name] == producers::MEMORY
                    && let Some((device, in_use)) = kineto::memory(args)
                {
                    self.memory_peaks.entry(device).or_default().raise(in_use);
                }
                if !self.wants.instants {
                    return;
                }
                let tag = self.tag(event, chunk, None);
                self.instants.push(WrittenInstant {
                    time,
                    written: frame,
                    lane,
                    scope: event.rare.scope as u8,
                    tag,
                });
            }
        }
    }

    fn add_metadata(&mut self, kind: StrId, args: &[u8], lane: usize) {
        let Some(name) = json::member(args, "name") else { return };
        let (lane, name) = (self.lane(lane), self.run.strings.intern(json::value_text(name).trim()));
        match &self.run.strings[kind] {
            "process_name" => self.process_names.insert(lane.pid, name),
            "thread_name" => self.thread_names.insert(lane, name),
            _ => None,
        };
    }

    fn add_counter(&mut self, event: &Parsed, chunk: &[u8], name: StrId, lane: usize, byte: u64) {
        let (pid, id) = (self.lane(lane).pid, json::unescape(event.rare.id.of(chunk)));
        for (key, value) in json::members(event.args.of(chunk)) {
            let Some(value) = json::value_text(value).parse().ok().filter(|value: &f64| value.is_finite())
            else {
                self.trouble.at(Cause::UnreadableCounter, byte);
                continue;
            };
            let parts = [&self.run.strings[name], &id, &json::unescape(key)];
            let series = parts.into_iter().filter(|part| !part.is_empty()).collect::<Vec<_>>().join(" ");
            self.counters
                .entry((pid, self.run.strings.intern(&series)))
                .or_default()
                .push((event.start, value));
        }
    }

    fn payload(&mut self, extra: Extra, args: &[u8], lane: usize) -> Option<Payload> {
        match extra {
            Extra::Nothing => None,
            Extra::Inputs(inputs, _) => Some(Payload::Inputs(inputs)),
            Extra::Bytes => kineto::bytes(args).map(Payload::Bytes),
            Extra::Exchange => {
                kineto::exchange(args, &mut self.run.strings).map(Box::new).map(Payload::Exchange)
            }
            Extra::Sync => {
                let device = self.lane(lane).pid;
                self.syncs.extend(kineto::sync(args).map(|sync| (device, sync)));
                None
            }
        }
    }

    fn extra(&mut self, Written { name, category, detail }: Written) -> Extra {
        let (name, category) = (&self.run.strings[name], self.run.strings[category].as_bytes());
        match producers::device_role(category) {
            _ if category == b"cuda_sync" && self.wants.links => Extra::Sync,
            _ if !self.wants.devices => Extra::Nothing,
            Some(Role::Copy) => Extra::Bytes,
            Some(_) if producers::is_collective(name) => Extra::Exchange,
            None if name == "record_param_comms" => Extra::Exchange,
            None if producers::is_operator(category) && detail != StrId::EMPTY => {
                let text = self.run.strings[detail].to_owned();
                let inputs = kineto::read_inputs(&text, &mut self.run.strings);
                if inputs.shapes == StrId::EMPTY {
                    return Extra::Nothing;
                }
                let tag = Tag { payload: Some(Payload::Inputs(inputs)), ..Tag::default() };
                Extra::Inputs(inputs, self.run.timeline.add_tag(tag))
            }
            _ => Extra::Nothing,
        }
    }

    #[inline(always)]
    fn tag(&mut self, event: &Parsed, chunk: &[u8], payload: Option<Payload>) -> TagId {
        match (event.correlation, payload) {
            (_, payload) if self.wants_arguments() => self.tag_with_arguments(event, chunk, payload),
            (None, None) => TagId::NONE,
            (correlation, payload) => {
                self.run.timeline.add_tag(Tag { correlation, payload, ..Tag::default() })
            }
        }
    }

    #[inline(always)]
    fn wants_arguments(&self) -> bool {
        self.wants.all_arguments || !self.wants.arguments.is_empty()
    }

    fn tag_with_arguments(&mut self, event: &Parsed, chunk: &[u8], payload: Option<Payload>) -> TagId {
        let all = if self.wants.all_arguments { json::compact(event.args.of(chunk)) } else { None };
        let mut arguments = Vec::new();
        for key in &self.wants.arguments {
            if let Some(value) = json::member_at(event.args.of(chunk), key) {
                arguments
                    .push((self.run.strings.intern(key), self.run.strings.intern(&json::value_text(value))));
            }
        }
        if event.correlation.is_none() && payload.is_none() && all.is_none() && arguments.is_empty() {
            return TagId::NONE;
        }
        let tag = Tag { correlation: event.correlation, arguments: arguments.into(), payload };
        let tag = self.run.timeline.add_tag(tag);
        if let Some(all) = all {
            self.run.timeline.all_arguments.set(tag, &all);
        }
        tag
    }

    /// `local` says whether a plain `id` belongs to one process. `id2` says so itself.
    fn event_id(&mut self, event: &Parsed, chunk: &[u8], lane: usize, mut local: bool) -> EventId {
        let mut raw = event.rare.id.of(chunk);
        if let Some((scope, id)) = json::members(raw).next().filter(|_| event.rare.id_is_object) {
            (local, raw) = (scope == b"local", id);
        }
        EventId {
            text: self.run.strings.intern(&json::value_text(raw)),
            pid: local.then(|| self.lane(lane).pid),
        }
    }

    #[cold]
    fn share_name(&mut self, [name, category, detail]: [&[u8]; 3], byte: u64) -> Result<u32> {
        let detail = detail.strip_prefix(b"\"").and_then(|text| text.strip_suffix(b"\"")).unwrap_or(detail);
        // An operator with thousands of inputs is read without them.
        let is_too_long = producers::is_operator(category) && detail.len() > limits::NAME_BYTES;
        let detail = if is_too_long { &[] } else { detail };
        let index = {
            let mut intern = |raw| self.intern(raw, byte);
            let written =
                Written { name: intern(name)?, category: intern(category)?, detail: intern(detail)? };
            self.written.intern(written)
        };
        if index == self.extras.len() {
            let extra = self.extra(self.written[index]);
            self.extras.push(extra);
            if json::is_damaged(name) {
                self.trouble.at(Cause::UnescapedText, byte);
            }
        }
        Ok(index as u32)
    }

    #[cold]
    fn share_lane(&mut self, [pid, tid, _]: [&[u8]; 3], byte: u64) -> Result<u32> {
        // A trace that has been through a data frame writes some ids as `7.0`.
        let [pid, tid] = [pid, tid].map(|id| {
            id.strip_suffix(b".0").filter(|whole| whole.iter().all(u8::is_ascii_digit)).unwrap_or(id)
        });
        let lane = Lane { pid: self.intern(pid, byte)?, tid: self.intern(tid, byte)? };
        let entry = self.lanes.entry(lane);
        let index = entry.index();
        entry.or_default();
        Ok(index as u32)
    }

    fn intern(&mut self, raw: &[u8], byte: u64) -> Result<StrId> {
        if raw.len() > limits::NAME_BYTES {
            return Err(Error::too_large(format!("a name in the event at byte {byte}"), limits::NAME_BYTES));
        }
        Ok(self.run.strings.intern(&json::unescape(raw)))
    }
}
