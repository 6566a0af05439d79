//! Caliper's json-split: rows of `data` under `columns`, where some cells index a forest of `nodes`.

mod columns;
#[cfg(test)]
mod tests;

use serde::Deserialize;
use serde_json::Value as Json;
use serde_json::value::RawValue;
use whyslow_model::{
    Diagnostic, Error, ErrorKind, Location, LocationId, Map, OrderedMap, PathId, Result, Run, Value,
};

use self::columns::{Columns, Metadata};
use super::{count_ranks, function};
use crate::input::{Context, Source};
use crate::json;
use crate::registry::{Format, Reader};

pub(super) static FORMAT: Format = Format {
    name: "caliper",
    description: "Caliper json-split profile, as hatchet-region-profile and cali-query write it",
    reader: Reader::Stream { recognises, read },
};

#[derive(Deserialize)]
struct Document<'a> {
    /// Parsed a row at a time, once the columns that follow it are known.
    #[serde(borrow)]
    data: &'a RawValue,
    #[serde(default)]
    columns: Vec<String>,
    column_metadata: Option<Vec<Metadata>>,
    #[serde(default)]
    nodes: Vec<Node>,
}

#[derive(Deserialize)]
struct Node {
    label: Json,
    parent: Option<usize>,
}

fn recognises(head: &[u8]) -> bool {
    let Some(start) = json::document_start(head) else { return false };
    // The rows come first, and can be longer than the head.
    let opening: Vec<u8> =
        head[start..].iter().copied().filter(|byte| !byte.is_ascii_whitespace()).take(10).collect();
    opening == br#"{"data":[["# || json::has_key(head, "column_metadata") && json::has_key(head, "is_value")
}

fn read(source: &mut Source, context: &mut Context) -> Result<Vec<Run>> {
    let bytes = source.read_all()?;
    let Document { data, columns, column_metadata, nodes } = json::parse(&bytes)?;
    let Some(metadata) = column_metadata else {
        let message = "not a format that whyslow reads: it is a JSON table without Caliper's column_metadata";
        return Err(Error::new(ErrorKind::UnknownFormat, message));
    };
    let mut run = Run::default();
    let columns = Columns::new(&columns, &metadata, &mut run)?;
    let mut rows = Rows {
        columns: &columns,
        nodes: &nodes,
        paths: vec![None; nodes.len()],
        locations: Map::default(),
        run,
    };

    let (data, mut at, mut skipped) = (data.get().as_bytes(), 1, 0);
    let mut cells = Vec::new();
    while let Some(start) = memchr::memchr(b'[', data.get(at..).unwrap_or_default()).map(|offset| at + offset)
    {
        at = json::value_end::<json::Strict>(data, start).unwrap_or(data.len());
        let row = &mut serde_json::Deserializer::from_slice(&data[start..at]);
        let is_whole =
            Deserialize::deserialize_in_place(row, &mut cells).is_ok() && cells.len() == metadata.len();
        skipped += u64::from(!is_whole || !rows.add(&cells)?);
    }
    let message = "a row does not fit the columns or the nodes, and is left out";
    context.report(Diagnostic::warning("bad_row", message).times(skipped));

    let mut run = rows.run;
    columns.finish(&mut run, context);
    if run.profile.metrics().next().is_none() {
        return Err(Error::missing_data("the Caliper profile holds no values"));
    }
    count_ranks(&mut run);
    run.info.attributes.extend(globals(&bytes));
    Ok(vec![run])
}

/// The facts about the run, which are the document's members with a string for a value.
fn globals(bytes: &[u8]) -> OrderedMap<String, String> {
    let members = json::members(&bytes[json::document_start(bytes).unwrap_or(0)..]);
    let texts = members.filter(|(_, value)| value.starts_with(b"\""));
    texts
        .map(|(key, value)| (json::unescape(key).into_owned(), json::value_text(value).into_owned()))
        .collect()
}

/// Turns rows into values.
struct Rows<'a> {
    columns: &'a Columns,
    nodes: &'a [Node],
    /// The path of each node that has been met.
    paths: Vec<Option<PathId>>,
    /// By rank and thread.
    locations: Map<[Option<u32>; 2], LocationId>,
    run: Run,
}

impl Rows<'_> {
    /// Whether the row is sound.
    fn add(&mut self, cells: &[Json]) -> Result<bool> {
        let path = match &cells[self.columns.path] {
            Json::Null => PathId::ROOT,
            cell => match self.node_at(cell) {
                Some(node) => self.path(node)?,
                None => return Ok(false),
            },
        };
        let is_sound = |cell: &Json| cell.is_null() || number(cell).is_some();
        if !self.columns.measures.iter().all(|measure| is_sound(&cells[measure.position])) {
            return Ok(false);
        }
        let identify = |&(position, is_value): &(usize, bool)| {
            let cell =
                if is_value { &cells[position] } else { &self.nodes[self.node_at(&cells[position])?].label };
            number(cell).filter(|id| (0.0..=f64::from(u32::MAX)).contains(id)).map(|id| id as u32)
        };
        let columns = [self.columns.rank, self.columns.thread];
        let ids = columns.map(|column| column.as_ref().and_then(identify));
        if columns.iter().zip(ids).any(|(column, id)| {
            id.is_none() && column.is_some_and(|(position, _)| !cells[position].is_null())
        }) {
            return Ok(false);
        }
        let location = *self.locations.entry(ids).or_insert_with(|| self.run.add_location(location(ids)));
        for measure in &self.columns.measures {
            if let Some(amount) = number(&cells[measure.position]).filter(|&amount| amount != 0.0) {
                self.run.profile.values_mut(measure.metric).push(Value { path, location, amount });
            }
        }
        Ok(true)
    }

    fn node_at(&self, cell: &Json) -> Option<usize> {
        usize::try_from(cell.as_u64()?).ok().filter(|&node| node < self.nodes.len())
    }

    fn path(&mut self, node: usize) -> Result<PathId> {
        let (mut new, mut next, mut path) = (Vec::new(), Some(node), PathId::ROOT);
        while let Some(above) = next {
            match self.paths.get(above) {
                None => {
                    return Err(Error::malformed(format!(
                        "node {node} descends from node {above}, which is missing"
                    )));
                }
                Some(&Some(known)) => (next, path) = (None, known),
                Some(None) if new.len() == self.nodes.len() => {
                    return Err(Error::malformed(format!(
                        "the nodes have a cycle: node {above} is its own ancestor"
                    )));
                }
                Some(None) => {
                    new.push(above);
                    next = self.nodes[above].parent;
                }
            }
        }
        for node in new.into_iter().rev() {
            let label = &self.nodes[node].label;
            let frame =
                function(&mut self.run, &label.as_str().map_or_else(|| label.to_string(), str::to_owned));
            path = self.run.profile.paths.child(path, self.run.frames.intern(frame));
            self.paths[node] = Some(path);
        }
        Ok(path)
    }
}

/// Caliper quotes the numbers of some attributes.
fn number(cell: &Json) -> Option<f64> {
    cell.as_f64().or_else(|| cell.as_str()?.parse().ok()).filter(|number| number.is_finite())
}

fn location([rank, thread]: [Option<u32>; 2]) -> Location {
    let group = rank.map_or("process".to_owned(), |rank| format!("rank {rank}"));
    let name = thread.map_or(group.clone(), |thread| format!("{group} thread {thread}"));
    Location { name, group, rank, thread, ..Location::default() }
}
