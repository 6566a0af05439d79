//! Sums calls as they are read.

use super::{CallArgument, Calls, Moments, Setting, merge_arguments};
use crate::{Map, OrderedMap, Parameters, StrId};

/// Takes the calls of one run after another.
///
/// A run counts as one pass: its set-up, its last repetition and whatever follows that.
#[derive(Debug, Default)]
pub struct CallsBuilder {
    calls: Calls,
    /// Positions in [`Calls::settings`], by program and parameters, and by whether runs lost a call.
    settings: Map<(String, bool), usize>,
    has_lost_call: bool,
    /// The calls before the first repetition, and the last site among them.
    set_up: Pass,
    set_up_end: Option<StrId>,
    current: Pass,
    previous: StrId,
}

/// The calls of a part of a run. Its storage is reused from run to run.
#[derive(Debug, Default)]
struct Pass {
    /// By site.
    tallies: Vec<Tally>,
    visited: Vec<StrId>,
    edges: OrderedMap<(StrId, StrId), f64>,
}

#[derive(Debug, Default)]
struct Tally {
    calls: f64,
    /// The calls that stated a latency, and its sum.
    timed: f64,
    latency: f64,
    arguments: CallArguments,
}

/// Takes the arguments of a call.
#[derive(Debug, Default)]
pub struct CallArguments(OrderedMap<String, CallArgument>);

impl CallArguments {
    /// Adds an argument, as a number if it reads as one.
    pub fn add(&mut self, name: &str, value: &str) {
        let position = self
            .0
            .get_index_of(name)
            .unwrap_or_else(|| self.0.insert_full(name.into(), Default::default()).0);
        match value.parse::<f64>() {
            Ok(number) if number.is_finite() => self.0[position].numbers.merge(Moments::of(number)),
            _ => self.0[position].add_word(value),
        }
    }
}

impl Pass {
    fn visit(&mut self, site: StrId, calls: f64) -> &mut Tally {
        if self.tallies.len() <= site.index() {
            self.tallies.resize_with(site.index() + 1, Tally::default);
        }
        let tally = &mut self.tallies[site.index()];
        if tally.calls == 0.0 {
            self.visited.push(site);
        }
        tally.calls += calls;
        tally
    }

    fn absorb(&mut self, other: &Self) {
        for &site in &other.visited {
            let from = &other.tallies[site.index()];
            let into = self.visit(site, from.calls);
            into.timed += from.timed;
            into.latency += from.latency;
            merge_arguments(&mut into.arguments.0, &from.arguments.0);
        }
        other.edges.iter().for_each(|(&edge, count)| *self.edges.entry(edge).or_default() += count);
    }

    fn clear(&mut self) {
        for site in self.visited.drain(..) {
            let tally = &mut self.tallies[site.index()];
            (tally.calls, tally.timed, tally.latency) = (0.0, 0.0, 0.0);
            tally.arguments.0.values_mut().for_each(|argument| *argument = CallArgument::default());
        }
        self.edges.clear();
    }
}

impl CallsBuilder {
    /// Forgets the calls since the last run ended.
    pub fn abandon_run(&mut self) {
        self.set_up.clear();
        self.current.clear();
        (self.set_up_end, self.previous, self.has_lost_call) = (None, StrId::EMPTY, false);
    }

    /// Notes that a call could not be read. The run then counts only if no whole one has its parameters,
    /// since a count that is one short would make a rule look like chance.
    pub fn lose_call(&mut self) {
        self.has_lost_call = true;
    }

    /// Starts a repetition, which replaces the one before it.
    pub fn repeat(&mut self) {
        if self.set_up_end.is_none() {
            std::mem::swap(&mut self.set_up, &mut self.current);
        }
        self.previous = *self.set_up_end.get_or_insert(self.previous);
        self.current.clear();
    }

    /// Ends one thread's calls. The next call is the first of another thread of the same run.
    pub fn end_thread(&mut self) {
        *self.current.edges.entry((self.previous, StrId::EMPTY)).or_default() += 1.0;
        self.previous = StrId::EMPTY;
    }

    /// Adds a call. `site` must not be empty.
    pub fn call(&mut self, site: &str, latency: Option<f64>) -> &mut CallArguments {
        let site = self.calls.sites.intern(site);
        *self.current.edges.entry((self.previous, site)).or_default() += 1.0;
        self.previous = site;
        let tally = self.current.visit(site, 1.0);
        if let Some(latency) = latency {
            tally.timed += 1.0;
            tally.latency += latency;
        }
        &mut tally.arguments
    }

    /// Ends a run, whose parameters may have been unknown until now.
    pub fn end_run(&mut self, program: &str, parameters: Parameters) {
        self.end_thread();
        self.current.absorb(&self.set_up);
        let settings = &mut self.calls.settings;
        let key = (format!("{program} {parameters:?}"), self.has_lost_call);
        let position = *self.settings.entry(key).or_insert_with(|| {
            settings.push(Setting { program: program.to_owned(), parameters, ..Setting::default() });
            settings.len() - 1
        });
        let setting = &mut settings[position];
        setting.runs += 1.0;
        let mut total = None;
        for &site in &self.current.visited {
            let (tally, visits) =
                (&self.current.tallies[site.index()], setting.sites.entry(site).or_default());
            visits.calls.merge(Moments::of(tally.calls));
            if tally.timed > 0.0 {
                // A call whose latency is lost is taken to be like the others, not to be free.
                let per_call = tally.latency / tally.timed;
                visits.latency_per_call.merge(Moments::of(per_call));
                visits.latency.merge(Moments::of(per_call * tally.calls));
                *total.get_or_insert(0.0) += per_call * tally.calls;
            }
            merge_arguments(&mut visits.arguments, &tally.arguments.0);
        }
        setting.latency.merge(total.map(Moments::of).unwrap_or_default());
        for (&edge, &count) in &self.current.edges {
            setting.edges.entry(edge).or_default().merge(Moments::of(count));
        }
        self.abandon_run();
    }

    /// The runs that ended, if there are any.
    pub fn finish(mut self) -> Option<Calls> {
        for ((key, has_lost_call), &position) in &self.settings {
            if *has_lost_call && self.settings.contains_key(&(key.clone(), false)) {
                self.calls.settings[position].runs = 0.0;
            }
        }
        self.calls.settings.retain(|setting| setting.runs > 0.0);
        Some(self.calls).filter(|calls| !calls.settings.is_empty())
    }
}
