//! `profile.db`: who each thread is, and its values by context.

use whyslow_model::{
    Diagnostic, Error, Location, LocationId, LocationKind, Map, OrderBy, OrderEntries, OrderedMap, PathId,
    Result, Run, Unit, Value, Variation,
};

use super::file::{Database, View};
use super::metrics::Stored;
use super::tree::Contexts;
use crate::input::Context;

const IS_SUMMARY: u32 = 1;
const VALUE_BYTES: u64 = 10;
const INDEX_BYTES: u64 = 12;
const IDENTIFIER_BYTES: u64 = 16;
/// The share of an inclusive value that rounding can leave when its children are subtracted.
const ROUNDING: f64 = 1e-9;

/// What `meta.db` says of the values.
pub(super) struct Layout<'a> {
    pub id_kinds: &'a [String],
    pub metrics: &'a [Stored],
    pub contexts: &'a Contexts,
}

/// Adds the locations and values to `run`. Returns the location of each profile, by its position in the file.
pub(super) fn read(
    file: &mut Database,
    layout: &Layout,
    run: &mut Run,
    context: &mut Context,
) -> Result<Map<u32, LocationId>> {
    let (records, stride) = file.records(44)?;
    let records: Vec<View> = records.chunks_exact(stride).map(View::whole).collect();
    let mut threads = Vec::new();
    for (position, &record) in records.iter().enumerate().skip(1) {
        if record.u32(40)? & IS_SUMMARY == 0 {
            threads.push((position, identify(file, record.u64(32)?, layout.id_kinds)?));
        }
    }
    threads.order_by_cached_key(|(_, location)| {
        (
            location.rank,
            location.group.clone(),
            location.thread.is_none(),
            location.thread,
            location.name.clone(),
        )
    });

    let mut locations = Map::default();
    let mut faults = 0;
    if let Some(&summary) = records.first().filter(|_| threads.is_empty()) {
        let location = run.add_location(Location { name: "all threads".to_owned(), ..Location::default() });
        faults += add_values(file, summary, layout, |stored| stored.in_summary[0], location, run)?;
        add_variations(file, summary, layout, run)?;
    }
    let mut uses: Map<String, usize> = Map::default();
    for (position, mut location) in threads {
        let count = uses.entry(location.name.clone()).and_modify(|count| *count += 1).or_insert(1);
        if *count > 1 {
            location.name += &format!(" #{count}");
        }
        let location = run.add_location(location);
        locations.insert(position as u32, location);
        faults += add_values(file, records[position], layout, |stored| stored.in_thread, location, run)?;
    }
    let message = "a value is not finite, or less than the sum of those below it; figures may be off";
    context.report(Diagnostic::warning("bad_value", message).times(faults));
    if run.profile.metrics().next().is_none() {
        return Err(Error::missing_data(
            "the database holds no samples; measure a longer run, or sample more often",
        ));
    }
    Ok(locations)
}

/// The location that the identifier tuple at `offset` describes, such as NODE 0, RANK 3, THREAD 1.
fn identify(file: &mut Database, offset: u64, kinds: &[String]) -> Result<Location> {
    let count = View::whole(&file.read(offset, 8, 1)?).u16(0)?;
    let mut location = Location::default();
    let (mut node, mut words) = (0, Vec::new());
    for identifier in
        file.read(offset + 8, count.into(), IDENTIFIER_BYTES)?.chunks_exact(IDENTIFIER_BYTES as usize)
    {
        let number = View::whole(identifier).u32(4)?;
        let kind = kinds.get(usize::from(identifier[0])).map_or("ID", String::as_str);
        match kind {
            "NODE" => node = number,
            "RANK" => location.rank = Some(number),
            "THREAD" => location.thread = Some(number),
            _ if kind.starts_with("GPU") => location.kind = LocationKind::Stream,
            _ => {}
        }
        if !matches!(kind, "NODE" | "CORE") {
            words.push(format!("{} {number}", kind.to_lowercase()));
        }
    }
    location.group = location.rank.map_or(format!("node {node}"), |rank| format!("rank {rank}"));
    if location.rank.is_none() && (node > 0 || words.is_empty()) {
        words.insert(0, location.group.clone());
    }
    location.name = words.join(" ");
    Ok(location)
}

/// Calls `visit` with the context id, metric number and value of everything in one profile.
fn visit_values(file: &mut Database, record: View, mut visit: impl FnMut(u32, u16, f64)) -> Result<()> {
    let count = record.u64(0)?;
    let values = file.read(record.u64(8)?, count, VALUE_BYTES)?;
    let contexts = u64::from(record.u32(16)?);
    let index = file.read(record.u64(24)?, contexts, INDEX_BYTES)?;
    let (values, index) = (View::whole(&values), View::whole(&index));
    for entry in 0..contexts {
        let (id, start) = (index.u32(entry * INDEX_BYTES)?, index.u64(entry * INDEX_BYTES + 4)?);
        let end = if entry + 1 < contexts { index.u64((entry + 1) * INDEX_BYTES + 4)? } else { count };
        if start > end || end > count {
            return Err(Error::malformed(format!(
                "the file is corrupt: context {id} has values {start} to {end} of a profile that holds {count}"
            )));
        }
        for value in start..end {
            visit(id, values.u16(value * VALUE_BYTES)?, values.f64(value * VALUE_BYTES + 2)?);
        }
    }
    Ok(())
}

/// Adds one profile's self values. `number` gives the number under which it stores a metric.
/// Returns how many values were unsound.
fn add_values(
    file: &mut Database,
    record: View,
    layout: &Layout,
    number: impl Fn(&Stored) -> Option<u16>,
    location: LocationId,
    run: &mut Run,
) -> Result<u64> {
    let by_number: Map<u16, &Stored> =
        layout.metrics.iter().filter_map(|stored| Some((number(stored)?, stored))).collect();
    // (self, inclusive) by metric and path.
    let mut sums: OrderedMap<_, (f64, f64)> = OrderedMap::default();
    let mut faults = 0;
    visit_values(file, record, |id, number, value| {
        let Some(stored) = by_number.get(&number) else { return };
        // Contexts that are not listed are a part of their parent's inclusive value.
        let Some(node) = layout.contexts.get(&id) else { return };
        let value = value * stored.scale;
        if !value.is_finite() {
            faults += 1;
            return;
        }
        let (own, inclusive) = sums.entry((stored.id, node.path)).or_default();
        (*own, *inclusive) = (*own + value, *inclusive + value);
        if stored.is_inclusive && id != 0 {
            sums.entry((stored.id, layout.contexts[&node.parent].path)).or_default().0 -= value;
        }
    })?;
    for ((metric, path), (own, inclusive)) in sums {
        let is_time = run.metrics[metric.index()].unit == Unit::Nanoseconds;
        let amount = if is_time { own.round() } else { own };
        if amount.abs() > ROUNDING * inclusive.abs() {
            faults += u64::from(amount < 0.0);
            run.profile.values_mut(metric).push(Value { path, location, amount });
        }
    }
    Ok(faults)
}

/// Derives each path's variation from the summary's sums of squares, where it has them.
fn add_variations(file: &mut Database, summary: View, layout: &Layout, run: &mut Run) -> Result<()> {
    let mut by_number = Map::default();
    for stored in layout.metrics.iter().filter(|stored| stored.is_inclusive) {
        let numbers = stored.in_summary.iter().enumerate();
        by_number.extend(numbers.filter_map(|(statistic, &number)| Some((number?, (stored.id, statistic)))));
    }
    let mut statistics: OrderedMap<_, [f64; 3]> = OrderedMap::default();
    visit_values(file, summary, |id, number, value| {
        if let Some(&(metric, statistic)) = by_number.get(&number) {
            statistics.entry((metric, id)).or_default()[statistic] = value;
        }
    })?;
    // Where contexts share a path, the largest speaks for it.
    statistics.order_by(|_, left, _, right| left[0].total_cmp(&right[0]));
    for (&(metric, id), &[sum, squares, _]) in &statistics {
        let threads = statistics.get(&(metric, 0)).map_or(0.0, |root| root[2]);
        let path: Option<PathId> = layout.contexts.get(&id).map(|node| node.path);
        if let Some(path) = path.filter(|_| threads >= 1.0 && sum > 0.0 && squares > 0.0) {
            let new = || Variation { locations: Some(threads as usize), ..Variation::default() };
            let variation = (threads * squares / (sum * sum) - 1.0).max(0.0).sqrt();
            run.profile.variations.entry(metric).or_insert_with(new).by_path.insert(path, variation);
        }
    }
    Ok(())
}
