//! The lines between two banners. Where chunks repeat, the same one wins as in nofib-analyse.

use std::sync::LazyLock;

use regex::Regex;
use whyslow_model::{GhcStats, NofibFailure, NofibLog, OrderedMap};

use super::stats::{self, CounterList};
use crate::benchmark::written::pattern;

/// The counter lists of each program's runs.
pub(super) type Counters = OrderedMap<String, Vec<CounterList>>;

static BANNER: LazyLock<Regex> = LazyLock::new(|| {
    pattern(concat!(
        r"^==nofib[A-Za-z0-9_]*==\s+([A-Za-z0-9_.-]+):\s+",
        r"(size of|time to (?:link|run|compile & run|compile))\s+([A-Za-z0-9/_.-]+?)(?:\.(?:[a-z_]+_)?o)?\s+follows"
    ))
});
static SIZE: LazyLock<Regex> = LazyLock::new(|| pattern(r"^\s*([0-9]+)\s+([0-9]+)\s+[0-9]+"));
static USER_TIME: LazyLock<Regex> = LazyLock::new(|| pattern(r"([0-9.]+)\s*user\s+[0-9.]+\s*sys"));
static EXIT: LazyLock<Regex> =
    LazyLock::new(|| pattern(r"^\**\s*expected exit status [0-9]+ not seen ; got ([0-9]+)"));

#[derive(Clone, Copy, Default, PartialEq, Eq)]
enum Kind {
    #[default]
    Size,
    Link,
    Compile,
    Run,
    CompileAndRun,
}

#[derive(Default)]
pub(super) struct Chunk {
    kind: Kind,
    program: String,
    subject: String,
    size: Option<u64>,
    link_time: Option<f64>,
    stats: Vec<GhcStats>,
    counters: Vec<CounterList>,
    last_failure: Option<NofibFailure>,
    worst_failure: Option<NofibFailure>,
}

impl Chunk {
    /// The chunk that `line` begins, if it is a banner.
    pub fn begin(line: &str) -> Option<Self> {
        let (_, [program, kind, subject]) = BANNER.captures(line)?.extract();
        let kind = match kind {
            "size of" => Kind::Size,
            "time to link" => Kind::Link,
            "time to compile" => Kind::Compile,
            "time to run" => Kind::Run,
            _ => Kind::CompileAndRun,
        };
        Some(Self { kind, program: program.to_owned(), subject: subject.to_owned(), ..Self::default() })
    }

    /// `None` if the line is a result that is cut or damaged.
    pub fn add(&mut self, line: &str, is_terminated: bool) -> Option<()> {
        match self.kind {
            Kind::Size => {
                if let Some(sizes) = SIZE.captures(line) {
                    self.size = Some(sizes[1].parse::<u64>().ok()?.checked_add(sizes[2].parse().ok()?)?);
                }
            }
            Kind::Link => {
                self.link_time =
                    USER_TIME.captures(line).and_then(|time| time[1].parse().ok()).or(self.link_time);
            }
            _ if line.starts_with("<<ghc") => {
                let (stats, counters) = stats::parse(line)?;
                self.stats.push(stats);
                self.counters.extend(Some(counters).filter(|list| !list.is_empty()));
                self.last_failure = None;
            }
            Kind::Compile => {}
            Kind::Run | Kind::CompileAndRun => self.add_failure(line),
        }
        let is_stump =
            |start: &str| !line.is_empty() && (start.starts_with(line) || line.starts_with("==nofib"));
        (is_terminated || !(is_stump("<<ghc") || is_stump("==nofib"))).then_some(())
    }

    fn add_failure(&mut self, line: &str) {
        let exhausted = match line.strip_prefix('+') {
            Some(rest) if rest.ends_with(" Heap exhausted;") => Some(NofibFailure::Heap),
            Some(rest) if rest.contains(" Stack space overflow:") => Some(NofibFailure::Stack),
            _ => None,
        };
        let failure = exhausted.or_else(|| match line {
            "expected stdout not matched by reality" => Some(NofibFailure::Stdout),
            "expected stderr not matched by reality" => Some(NofibFailure::Stderr),
            _ => Some(NofibFailure::Exit(EXIT.captures(line)?[1].parse().ok()?)),
        });
        self.worst_failure = worse(self.worst_failure, failure);
        // nofib-analyse misses these two where the program's name stands first, and shows the exit status.
        if exhausted.is_none() || line.starts_with("+ ") {
            self.last_failure = worse(self.last_failure, failure);
        }
    }

    /// Whether it announces a run and holds nothing of one.
    pub fn awaits_run(&self) -> bool {
        self.kind == Kind::Run && self.stats.is_empty() && self.worst_failure.is_none()
    }

    pub fn finish(mut self, log: &mut NofibLog, counters: &mut Counters) {
        if self.size.is_none()
            && self.link_time.is_none()
            && self.stats.is_empty()
            && self.worst_failure.is_none()
        {
            return;
        }
        let program = log.programs.entry(self.program.clone()).or_default();
        program.link_time = self.link_time.or(program.link_time);
        match self.size {
            Some(size) if self.subject == self.program => program.binary_size = Some(size),
            Some(size) => _ = program.module_sizes.entry(self.subject.clone()).or_insert(size),
            None => {}
        }
        if let (Kind::Compile | Kind::CompileAndRun, Some(last)) = (self.kind, self.stats.last()) {
            program.compilations.entry(self.subject).or_insert_with(|| last.clone());
        }
        if matches!(self.kind, Kind::Run | Kind::CompileAndRun) {
            program.runs.append(&mut self.stats);
            program.last_failure = self.last_failure;
            program.failure = self.worst_failure.map(in_words).or(program.failure.take());
            counters.entry(self.program).or_default().append(&mut self.counters);
        }
    }
}

/// The failure that says more of the cause or, of two alike, the later.
fn worse(earlier: Option<NofibFailure>, later: Option<NofibFailure>) -> Option<NofibFailure> {
    earlier.into_iter().chain(later).max_by_key(|failure| match failure {
        NofibFailure::Heap => 3,
        NofibFailure::Stack => 2,
        NofibFailure::Exit(_) => 1,
        NofibFailure::Stdout | NofibFailure::Stderr => 0,
    })
}

fn in_words(failure: NofibFailure) -> String {
    match failure {
        NofibFailure::Heap => "heap exhausted".to_owned(),
        NofibFailure::Stack => "stack overflow".to_owned(),
        NofibFailure::Exit(status) => format!("exit {status}"),
        NofibFailure::Stdout => "wrong stdout".to_owned(),
        NofibFailure::Stderr => "wrong stderr".to_owned(),
    }
}
