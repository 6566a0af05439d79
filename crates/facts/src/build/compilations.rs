//! The compilations of one build, added up.

use whyslow_model::{Interval, OrderEntries, OrderedMap, OrderedSet, Result};

use super::compilation::{Compilation, Cost, Header, Name, Place};
use super::header_paths::{Spellings, folder_of, is_absolute};
use super::recognise::is_compilation;
use crate::engine::{Add, Fact, Facts, File, Part};
use crate::statistics::median;

/// The share of an includer's time from which one header that it includes is the reason for its cost.
const DOMINANT_SHARE: f64 = 0.5;

/// Times are summed over the compilations. Headers, templates and activities are listed costliest first.
#[derive(Debug, Default)]
pub struct Compilations {
    pub count: usize,
    pub time: f64,
    pub median_time: f64,
    pub slowest: Slowest,
    pub headers: OrderedMap<Name, Header>,
    /// By name without arguments.
    pub templates: OrderedMap<Name, Cost>,
    /// All but the reading of headers.
    pub activities: OrderedMap<Name, Cost>,
    /// Self time by activity and by the function, class or pass that it worked on.
    pub subjects: OrderedMap<(Name, Name), f64>,
    /// For each activity, the file that has most of it, and its time there.
    pub largest_files: OrderedMap<Name, (String, f64)>,
    pub places: OrderedMap<Place, f64>,
}

/// The compilation that takes longest.
#[derive(Debug, Default)]
pub struct Slowest {
    pub file: String,
    pub time: f64,
    pub places: Vec<(Place, f64)>,
}

impl Compilations {
    /// The headers through which source files mostly reach `name`, outermost first.
    pub fn includers_of<'a>(&'a self, name: &'a str) -> Vec<&'a str> {
        let mut chain: Vec<&str> = vec![name];
        while let Some(header) = chain.last().and_then(|last| self.headers.get(*last))
            && let Some((includer, time)) =
                header.includers.iter().max_by(|left, right| left.1.total_cmp(right.1))
            && *time >= DOMINANT_SHARE * header.cost.total
            && !chain.contains(&&**includer)
        {
            chain.push(includer);
        }
        chain[1..].iter().rev().copied().collect()
    }

    /// The header that `name` includes and that accounts for most of its time, with that time.
    pub fn main_inclusion_of(&self, name: &str) -> Option<(&str, f64)> {
        let least = DOMINANT_SHARE * self.headers.get(name)?.cost.total;
        let times =
            self.headers.iter().filter_map(|(inner, header)| Some((&**inner, *header.includers.get(name)?)));
        times
            .filter(|&(inner, time)| inner != name && time >= least)
            .max_by(|left, right| left.1.total_cmp(&right.1))
    }

    fn of(file: &str, unit: Compilation) -> Self {
        let Compilation { time, headers, templates, activities, subjects, places } = unit;
        let largest_files =
            activities.iter().map(|(name, cost)| (name.clone(), (file.to_owned(), cost.own))).collect();
        let slowest = Slowest { file: file.to_owned(), time, places: places.clone().into_iter().collect() };
        Self {
            count: 1,
            time,
            median_time: time,
            slowest,
            headers,
            templates,
            activities,
            subjects,
            largest_files,
            places,
        }
    }

    /// Adds later compilations, with each header under the name that `named` gives its spelling.
    fn add(&mut self, more: Self, named: &dyn Fn(Name) -> Name) {
        let renamed =
            |(place, time): (Place, f64)| (Place { header: place.header.map(named), ..place }, time);
        add_up(&mut self.places, more.places.into_iter().map(renamed));
        if more.slowest.time > self.slowest.time {
            self.slowest =
                Slowest { places: more.slowest.places.into_iter().map(renamed).collect(), ..more.slowest };
        }
        self.count += more.count;
        self.time += more.time;
        add_up(&mut self.subjects, more.subjects);
        for (name, cost) in more.templates {
            self.templates.entry(name).or_default().add(cost);
        }
        for (name, cost) in more.activities {
            self.activities.entry(name).or_default().add(cost);
        }
        for (name, candidate) in more.largest_files {
            let largest = self.largest_files.entry(name).or_default();
            if candidate.1 > largest.1 {
                *largest = candidate;
            }
        }
        for (name, more) in more.headers {
            let header = self.headers.entry(named(name)).or_default();
            header.cost.add(more.cost);
            header.units += more.units;
            header.labels.extend(more.labels);
            add_up(&mut header.includers, more.includers.into_iter().map(|(name, time)| (named(name), time)));
            let reached = more.reached_through.into_iter().map(|(name, time)| (named(name), time));
            add_up(&mut header.reached_through, reached);
        }
    }
}

/// Some compilations, with their headers as they spell them. Which spellings are one header depends on all.
#[derive(Debug)]
pub struct Spelt {
    sums: Compilations,
    times: Vec<f64>,
    /// Each spelling, with each folder of traces from which it may lead to another place.
    spellings: OrderedSet<(Name, Name)>,
}

fn add_up<K: std::hash::Hash + Eq>(sums: &mut OrderedMap<K, f64>, more: impl IntoIterator<Item = (K, f64)>) {
    for (key, time) in more {
        *sums.entry(key).or_default() += time;
    }
}

impl Fact for Compilations {
    type Part = Spelt;

    const ADD: Option<Add<Spelt>> = Some(|whole, more| {
        whole.sums.add(more.sums, &|spelling| spelling);
        whole.times.extend(more.times);
        whole.spellings.extend(more.spellings);
    });

    fn gather(file: &File<'_>) -> Result<Option<Spelt>> {
        if !is_compilation(file.run) {
            return Ok(None);
        }
        let (trace, unit) =
            (&file.run.info.file, Compilation::of(file.run, file.range.unwrap_or(Interval::ALL)));
        let (folder, anywhere) = (Name::from(folder_of(trace)), Name::default());
        let placed = |spelling: &Name| {
            (spelling.clone(), if is_absolute(spelling) { &anywhere } else { &folder }.clone())
        };
        let spellings = unit.headers.keys().map(placed).collect();
        Ok(Some(Spelt { times: vec![unit.time], spellings, sums: Self::of(trace, unit) }))
    }

    fn merge(parts: Vec<Part<Spelt>>, _run: &Facts) -> Result<Option<Self>> {
        let Some(Spelt { sums, times, spellings: seen }) = Self::added(parts) else { return Ok(None) };
        let mut spellings = Spellings::default();
        seen.iter().for_each(|(spelling, folder)| spellings.add(spelling, folder));
        let mut whole = Self { median_time: median(times).unwrap_or(0.0), ..Self::default() };
        whole.add(sums, &|spelling| match spellings.name(&spelling) {
            name if name == &*spelling => spelling.clone(),
            name => name.into(),
        });
        let costliest_first = |left: &Name, first: &Cost, right: &Name, second: &Cost| {
            second.total.total_cmp(&first.total).then(left.cmp(right))
        };
        whole
            .headers
            .order_by(|left, first, right, second| costliest_first(left, &first.cost, right, &second.cost));
        whole.templates.order_by(costliest_first);
        whole.activities.order_by(costliest_first);
        Ok(Some(whole))
    }
}
