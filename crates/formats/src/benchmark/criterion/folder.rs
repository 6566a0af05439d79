//! `target/criterion`, which holds `BENCHMARK/BASELINE/{benchmark,sample}.json`. The last run is the
//! baseline `new`.

use std::collections::{BTreeMap, BTreeSet};
use std::path::{Path, PathBuf};

use serde::Deserialize;
use serde::de::DeserializeOwned;
use walkdir::{DirEntry, WalkDir};
use whyslow_model::{Diagnostic, Error, Result, Run};

use crate::benchmark::names;
use crate::benchmark::suite::{self, Suite};
use crate::benchmark::units::{Meaning, SECOND};
use crate::input::{Context, Source};
use crate::json;

const LATEST: &str = "new";
/// Group, function, parameter, baseline and file.
const DEPTH: usize = 5;
/// Where there are benchmarks, the first is found within a few entries.
const PROBED_ENTRIES: usize = 100;

#[derive(Deserialize)]
struct Identity {
    full_id: String,
    directory_name: String,
    throughput: Option<BTreeMap<String, serde_json::Value>>,
}

#[derive(Deserialize, PartialEq)]
struct Batches {
    iters: Vec<f64>,
    times: Vec<f64>,
}

/// Claims the folder that benchmarks are named from, or one below it. One above may hold several runs.
pub(super) fn claims(path: &Path) -> bool {
    let (root, _) = split(path);
    let belongs = |file: &Path| {
        let benchmark = file.parent()?.strip_prefix(&root).ok()?.parent().unwrap_or(Path::new(""));
        let identity: Identity = parse(file, &Context::new(Default::default())).ok()?;
        Some(Path::new(&identity.directory_name).ends_with(benchmark))
    };
    root.is_dir()
        && entries(WalkDir::new(&root))
            .take(PROBED_ENTRIES)
            .find(is_identity)
            .and_then(|file| belongs(file.path()))
            == Some(true)
}

pub(super) fn read(path: &Path, context: &mut Context) -> Result<Vec<Run>> {
    let (root, asked) = split(path);
    let files = entries(WalkDir::new(&root).sort_by_file_name()).filter(is_identity);
    let folders: Vec<_> = files.filter_map(|file| Some(file.path().parent()?.to_owned())).collect();
    let baselines: BTreeSet<_> = folders.iter().map(|folder| baseline_of(folder)).collect();
    let listed = baselines.iter().map(String::as_str).collect::<Vec<_>>().join(", ");
    let only = baselines.first().filter(|_| baselines.len() == 1);
    let wanted = asked.as_deref().or(only.map(String::as_str)).unwrap_or(LATEST);
    if !baselines.contains(wanted) {
        return Err(Error::usage(format!("no baseline '{wanted}' here; FOLDER@NAME picks one of {listed}")));
    } else if asked.is_none() && only.is_none() {
        let message = format!("this is the last run; FOLDER@NAME reads another of the baselines {listed}");
        context.report(Diagnostic::note("other_baselines", message));
    }

    let mut suite = Suite::default();
    let mut is_copy = wanted == "base";
    for folder in folders.iter().filter(|folder| baseline_of(folder) == wanted) {
        match add(&mut suite, folder, context) {
            Ok(batches) => {
                let latest = folder.with_file_name(LATEST).join("sample.json");
                is_copy = is_copy && parse(&latest, context).is_ok_and(|latest| batches == latest);
            }
            Err(error) => {
                let warning = Diagnostic::warning("unreadable", format!("skipped: {}", error.message));
                context.report(warning.in_file(error.file.unwrap_or_default()));
            }
        }
    }
    if is_copy {
        let message = "the baseline 'base' is a copy of the last run; keep one with --save-baseline NAME";
        context.report(Diagnostic::warning("same_baseline", message));
    }
    suite::runs([suite], context, "no sample.json can be read")
}

fn add(suite: &mut Suite, folder: &Path, context: &Context) -> Result<Batches> {
    let identity: Identity = parse(&folder.join("benchmark.json"), context)?;
    let batches: Batches = parse(&folder.join("sample.json"), context)?;
    if batches.iters.len() != batches.times.len() {
        return Err(Error::malformed("its iters and times differ in number").in_file(folder.display()));
    }
    let time = suite.time("time");
    let work = identity.throughput.iter().flatten().find_map(|(kind, amount)| {
        let unit = match kind.as_str() {
            "Bytes" | "BytesDecimal" => "B/s",
            "Bits" => "b/s",
            _ => "elem/s",
        };
        Some((amount.as_f64()?, suite.metric(Meaning::of(unit).metric("throughput"))))
    });
    let benchmark = suite.benchmark(&identity.full_id);
    (benchmark.family, benchmark.parameters) = names::split(&identity.full_id, '=');
    for each in batches.times.iter().zip(&batches.iters).map(|(total, iterations)| total / iterations) {
        benchmark.sample(time, each);
        if let Some((amount, throughput)) = work {
            benchmark.sample(throughput, amount * SECOND / each);
        }
    }
    Ok(batches)
}

/// Splits `FOLDER@BASELINE`. A path that exists wins.
fn split(path: &Path) -> (PathBuf, Option<String>) {
    match path.to_str().and_then(|text| text.rsplit_once('@')).filter(|_| !path.exists()) {
        Some((folder, baseline)) => (folder.into(), Some(baseline.to_owned())),
        None => (path.to_owned(), None),
    }
}

fn entries(walk: WalkDir) -> impl Iterator<Item = DirEntry> {
    let is_plots =
        |entry: &DirEntry| entry.file_name() == "report" && entry.path().join("index.html").exists();
    walk.max_depth(DEPTH).into_iter().filter_entry(move |entry| !is_plots(entry)).flatten()
}

fn is_identity(entry: &DirEntry) -> bool {
    entry.file_name() == "benchmark.json" && entry.path().is_file()
}

fn baseline_of(folder: &Path) -> String {
    folder.file_name().unwrap_or_default().to_string_lossy().into_owned()
}

fn parse<T: DeserializeOwned>(file: &Path, context: &Context) -> Result<T> {
    json::parse(&Source::open_member(file, &context.progress)?.read_all()?)
        .map_err(|error| error.in_file(file.display()))
}
