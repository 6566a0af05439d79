//! Which files belong to which commit, and in what order the commits came.

use std::path::{Component, Path, PathBuf};

use jiff::Timestamp;
use jiff::civil::DateTime;
use jiff::tz::TimeZone;
use whyslow_model::{Diagnostic, Error, Map, OrderBy, OrderedMap, OrderedSet, Result, a_few, counted};

use super::numbering::{Numbers, numbers};
use crate::benchmarks::Results;
use crate::engine::Summarised;

/// Git abbreviates a hash to no fewer digits than this by default.
const SHORTEST_HASH: usize = 7;

/// Where the order of the commits comes from. It never comes from hashes or from the times of files.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum Order {
    /// The dates recorded in the logs if all have one, and else numbered names.
    #[default]
    Automatic,
    /// The dates recorded in the logs.
    Dates,
    /// The numbers in the names of the files or folders.
    Names,
    /// Commit hashes, tags or file names, the oldest first.
    List(Vec<String>),
}

/// The results of one commit.
pub(super) struct Commit<'a> {
    pub label: String,
    /// The file or folder that holds it.
    pub path: String,
    /// The path below the folder that all commits share.
    name: String,
    pub runs: Vec<&'a Summarised<Results>>,
}

impl<'a> Commit<'a> {
    pub fn hash(&self) -> Option<&'a str> {
        self.runs.iter().find_map(|run| run.subject.info.harness.commit.as_deref())
    }

    pub fn written_date(&self) -> Option<&'a str> {
        self.runs.iter().find_map(|run| run.subject.info.harness.date.as_deref())
    }

    /// Whether none of its logs holds a result, as when it did not build.
    pub fn is_empty(&self) -> bool {
        self.runs.iter().flat_map(|run| &run.parts).all(|part| part.summary.metrics.is_empty())
    }

    /// A date without an offset is taken as UTC.
    fn date(&self) -> Option<Timestamp> {
        let text = self.written_date()?;
        let civil = || TimeZone::UTC.to_timestamp(text.parse::<DateTime>().ok()?).ok();
        text.parse().ok().or_else(civil)
    }
}

/// What the order of the commits came from.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum OrderSource {
    List,
    Dates,
    Names,
}

pub(super) struct Ordered<'a> {
    /// The oldest first.
    pub commits: Vec<Commit<'a>>,
    pub source: OrderSource,
    pub warnings: Vec<Diagnostic>,
    /// The newest entry of the list, if it has no log.
    pub unmeasured: Option<String>,
}

pub(super) fn commits<'a>(runs: &'a [Summarised<Results>], order: &Order) -> Result<Ordered<'a>> {
    let commits = by_place(runs);
    if commits.len() < 2 {
        return Err(Error::missing_data(
            "a history needs the logs of several commits; give the folder that holds them",
        ));
    }
    if let Order::List(list) = order {
        return by_list(commits, list);
    }
    let names: Vec<String> = commits.iter().map(|commit| commit.name.clone()).collect();
    let numbers = match order {
        Order::Dates => None,
        _ => numbers(&names.iter().map(String::as_str).collect::<Vec<_>>()),
    };
    let dates = if *order == Order::Names { None } else { dates(&commits, numbers.as_deref()) };
    let ordered = |commits, source, warnings| Ok(Ordered { commits, source, warnings, unmeasured: None });
    match (dates, numbers) {
        (Some(dates), numbers) => {
            let number = |position: usize| numbers.as_ref().map(|numbers| &numbers[position]);
            let keys: Vec<_> =
                (0..commits.len()).map(|position| (dates[position], number(position))).collect();
            let mut by_date = keys.clone();
            by_date.order();
            let agree = by_date.is_sorted_by_key(|(_, number)| *number);
            // The files of one numbered commit are written one after another, so their dates differ.
            let is_numbered = agree && numbers.is_some();
            let keys = keys.into_iter().map(|(date, number)| ((!is_numbered).then_some(date), number));
            let mut warnings = Vec::new();
            if !agree {
                let message = "the recorded dates, which were used, and the numbered names give different orders; \
                               choose with --order-by";
                warnings.push(Diagnostic::warning("orders_differ", message));
            }
            ordered(sorted(commits, keys.collect()), OrderSource::Dates, warnings)
        }
        (None, Some(numbers)) => ordered(sorted(commits, numbers), OrderSource::Names, Vec::new()),
        (None, None) => Err(Error::missing_data(format!(
            "the order of the commits is unknown ({}): {}. Give it with --rev-list FILE, which takes the output of \
             `git rev-list`, or with --order FILE",
            a_few(names.iter().cloned()),
            match order {
                Order::Dates => "the logs do not each record a date of their own",
                Order::Names => "the names are not numbered",
                _ => "the names are not numbered, and the logs do not each record a date",
            }
        ))),
    }
}

/// The date of each commit, if all that have results record one and those differ.
///
/// An empty log records none. It takes the date of the commit that is numbered before it. Without numbers it
/// goes last, since nothing shows that it is not the newest.
fn dates(commits: &[Commit<'_>], numbers: Option<&[Numbers<'_>]>) -> Option<Vec<Timestamp>> {
    let dated = commits.iter().enumerate().filter(|(_, commit)| !commit.is_empty());
    let dated: Vec<(usize, Timestamp)> =
        dated.map(|(at, commit)| Some((at, commit.date()?))).collect::<Option<_>>()?;
    if dated.iter().all(|(_, date)| *date == dated[0].1) {
        return None;
    }
    let guess = |position: usize| {
        let Some(numbers) = numbers else { return Timestamp::MAX };
        let earlier = dated.iter().filter(|&&(at, _)| numbers[at] <= numbers[position]);
        earlier.max_by_key(|&&(at, date)| (&numbers[at], date)).map_or(Timestamp::MIN, |&(_, date)| date)
    };
    Some(
        commits
            .iter()
            .enumerate()
            .map(|(position, commit)| commit.date().unwrap_or_else(|| guess(position)))
            .collect(),
    )
}

/// A commit for each file or, where folders hold files of the same names, for each folder.
fn by_place(runs: &[Summarised<Results>]) -> Vec<Commit<'_>> {
    let files: OrderedSet<&Path> = runs.iter().map(|run| Path::new(&run.subject.info.file)).collect();
    let holds_all = |folder: &&Path| {
        files.iter().all(|file| file.parent().is_some_and(|parent| parent.starts_with(folder)))
    };
    let shared = files[0].ancestors().skip(1).find(holds_all).unwrap_or(Path::new(""));
    let below = |file: &Path| file.strip_prefix(shared).unwrap_or(file).to_owned();
    let split = |file: &Path| {
        let below = below(file);
        let mut parts = below.components().filter(|part| *part != Component::CurDir);
        (parts.next().into_iter().collect::<PathBuf>(), parts.collect::<PathBuf>())
    };
    let within: Vec<PathBuf> = files.iter().map(|file| split(file).1).collect();
    let is_by_folder = within.iter().all(|rest| !rest.as_os_str().is_empty())
        && within.iter().collect::<OrderedSet<_>>().len() < within.len();

    let mut commits: OrderedMap<PathBuf, Commit<'_>> = OrderedMap::default();
    for run in runs {
        let file = Path::new(&run.subject.info.file);
        let place = if is_by_folder { split(file).0 } else { below(file) };
        let (name, path) = (place.display().to_string(), shared.join(&place).display().to_string());
        commits
            .entry(place)
            .or_insert(Commit { label: name.clone(), path, name, runs: Vec::new() })
            .runs
            .push(run);
    }
    commits.into_values().collect()
}

/// In order of their keys. Those with one key are one commit.
fn sorted<K: Ord>(commits: Vec<Commit<'_>>, keys: Vec<K>) -> Vec<Commit<'_>> {
    let mut keyed: Vec<_> = keys.into_iter().zip(commits).collect();
    keyed.order_by(|left, right| left.0.cmp(&right.0));
    keyed.dedup_by(|later, first| {
        let is_same = later.0 == first.0;
        if is_same {
            first.1.runs.append(&mut later.1.runs);
        }
        is_same
    });
    keyed.into_iter().map(|(_, commit)| commit).collect()
}

fn by_list<'a>(commits: Vec<Commit<'a>>, list: &[String]) -> Result<Ordered<'a>> {
    let is_hash =
        |word: &str| word.len() >= SHORTEST_HASH && word.bytes().all(|byte| byte.is_ascii_hexdigit());
    let mut exact: Map<&str, usize> = Map::default();
    let mut by_start: Map<String, Vec<usize>> = Map::default();
    for (position, entry) in list.iter().enumerate() {
        exact.entry(entry.trim_end_matches('/')).or_insert(position);
        if is_hash(entry) {
            by_start.entry(entry[..SHORTEST_HASH].to_lowercase()).or_default().push(position);
        }
    }
    let by_hash = |word: &str| {
        let word = Some(word).filter(|word| is_hash(word))?.to_lowercase();
        let agrees =
            |&position: &usize| word.bytes().zip(list[position].to_lowercase().bytes()).all(|(a, b)| a == b);
        by_start.get(&word[..SHORTEST_HASH])?.iter().copied().find(agrees)
    };
    let position = |commit: &Commit<'_>| {
        let name = commit.name.as_str();
        // Longest first, so that `v1.2.3.txt` is `v1.2.3` even if `v1.2` is listed too.
        let stems = name.rmatch_indices(['.', '/']).map(|(at, _)| &name[..at]);
        let words = || name.split(|each: char| !each.is_alphanumeric()).chain(commit.hash());
        let mut candidates = [&*commit.path, name].into_iter().chain(stems).chain(words());
        candidates.find_map(|candidate| exact.get(candidate).copied()).or_else(|| words().find_map(by_hash))
    };
    let (listed, unlisted): (Vec<_>, Vec<_>) = commits
        .into_iter()
        .map(|commit| (position(&commit), commit))
        .partition(|(position, _)| position.is_some());
    let names = a_few(unlisted.iter().map(|(_, commit)| commit.name.clone()));
    let (positions, listed): (Vec<_>, Vec<_>) = listed.into_iter().unzip();
    let has_newest = positions.contains(&list.last().map(|newest| exact[newest.trim_end_matches('/')]));
    let unmeasured = if has_newest { None } else { list.last().cloned() };
    let (listed, mut warnings) = (sorted(listed, positions), Vec::new());
    if listed.len() < 2 {
        return Err(Error::missing_data(format!(
            "the list ({}) names fewer than two of the logs ({names}); a log is matched by its name or by a commit hash",
            a_few(list.iter().cloned())
        )));
    }
    if !unlisted.is_empty() {
        let message =
            format!("left out {} that the list does not name: {names}", counted(unlisted.len(), "log"));
        warnings.push(Diagnostic::warning("not_listed", message));
    }
    let dates: Vec<_> = listed.iter().filter_map(Commit::date).collect();
    if dates.len() > 2 && dates.is_sorted_by(|earlier, later| earlier > later) {
        let message = "the list runs against the recorded dates; --order takes the oldest first, and --rev-list the newest";
        warnings.push(Diagnostic::warning("orders_differ", message));
    }
    Ok(Ordered { commits: listed, source: OrderSource::List, warnings, unmeasured })
}
