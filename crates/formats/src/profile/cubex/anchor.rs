//! `anchor.xml`: the metrics, regions, call tree and locations of a Cube file.

use whyslow_model::{Error, Frame, FrameId, Location, LocationKind, Map, OrderBy, PathId, Result, Role, Run};

use crate::profile::xml::{Element, Tag, Tags};

#[derive(Default)]
pub(super) struct Metric {
    /// The number in the names of its files.
    pub id: String,
    pub name: String,
    pub data_type: String,
    pub unit: String,
    pub is_inclusive: bool,
}

/// A node of the call tree. They are kept in the order of the file, which is depth first.
pub(super) struct Node {
    pub path: PathId,
    pub children: Vec<usize>,
}

#[derive(Default)]
pub(super) struct Anchor {
    pub metrics: Vec<Metric>,
    pub nodes: Vec<Node>,
    pub roots: Vec<usize>,
    /// The length of a row of values. A location's id is its column.
    pub locations: usize,
}

/// The text of a region's, a location group's or a location's elements.
#[derive(Clone, Default)]
struct Fields {
    name: String,
    rank: Option<u32>,
    /// `type`, or a region's `role`.
    kind: String,
}

/// An element that has not been closed yet.
enum Open<'a> {
    Metric(usize),
    Region(Element<'a>, Fields),
    Node(usize),
    Group(Fields),
    Location(Option<usize>, Fields),
    Other,
}

pub(super) fn read(text: &str, run: &mut Run) -> Result<Anchor> {
    let (mut anchor, mut tags) = (Anchor::default(), Tags::new(text));
    let mut regions: Map<String, FrameId> = Map::default();
    let (mut open, mut locations) = (Vec::new(), Vec::new());
    while let Some(tag) = tags.next()? {
        let Tag::Open(element) = tag else {
            match (open.pop(), open.last()) {
                (Some(Open::Region(element, fields)), _) => {
                    regions.insert(element.get("id").into_owned(), region(&element, &fields, run));
                }
                (Some(Open::Location(id, fields)), Some(Open::Group(group))) => {
                    locations.push((id, location(group, &fields)));
                }
                _ => {}
            }
            continue;
        };
        match (open.last_mut(), element.name()) {
            (Some(&mut Open::Metric(at)), "uniq_name") => anchor.metrics[at].name = tags.text(&element)?,
            (Some(&mut Open::Metric(at)), "dtype") => anchor.metrics[at].data_type = tags.text(&element)?,
            (Some(&mut Open::Metric(at)), "uom") => anchor.metrics[at].unit = tags.text(&element)?,
            (
                Some(Open::Region(_, fields) | Open::Group(fields) | Open::Location(_, fields)),
                field @ ("name" | "rank" | "type" | "role"),
            ) => {
                let text = tags.text(&element)?;
                match field {
                    "name" => fields.name = text,
                    "rank" => fields.rank = text.parse().ok(),
                    _ => fields.kind = text,
                }
            }
            (None, "cube") if !element.get("version").starts_with('4') => {
                let version = element.get("version");
                return Err(Error::malformed(format!(
                    "it has version {version}, and only major version 4 is known"
                )));
            }
            (_, "metric") => {
                let is_inclusive = element.get("type") == "INCLUSIVE";
                open.push(Open::Metric(anchor.metrics.len()));
                anchor.metrics.push(Metric {
                    id: element.get("id").into_owned(),
                    is_inclusive,
                    ..Metric::default()
                });
            }
            (_, "region") => open.push(Open::Region(element, Fields::default())),
            (above, "cnode") => {
                let callee = regions.get(&*element.get("calleeId"));
                let &frame =
                    callee.ok_or_else(|| tags.error("a call path names a region that is not defined"))?;
                let parent = if let Some(&mut Open::Node(parent)) = above { Some(parent) } else { None };
                open.push(Open::Node(anchor.add_node(parent, frame, run)));
            }
            (_, "locationgroup" | "process") => open.push(Open::Group(Fields::default())),
            (_, "location" | "thread") => open.push(Open::Location(element.number("Id"), Fields::default())),
            _ => open.push(Open::Other),
        }
    }
    locations.order_by_key(|&(id, _)| id);
    if locations.is_empty() || locations.iter().enumerate().any(|(column, &(id, _))| id != Some(column)) {
        return Err(Error::malformed("its locations are missing, or not numbered from 0"));
    }
    anchor.locations = locations.len();
    run.locations.extend(locations.into_iter().map(|(_, location)| location));
    Ok(anchor)
}

impl Anchor {
    fn add_node(&mut self, parent: Option<usize>, frame: FrameId, run: &mut Run) -> usize {
        let (position, above) =
            (self.nodes.len(), parent.map_or(PathId::ROOT, |parent| self.nodes[parent].path));
        self.nodes.push(Node { path: run.profile.paths.child(above, frame), children: Vec::new() });
        parent.map_or(&mut self.roots, |parent| &mut self.nodes[parent].children).push(position);
        position
    }
}

fn region(element: &Element<'_>, fields: &Fields, run: &mut Run) -> FrameId {
    let line = element.number("begin").unwrap_or(0);
    // Regions that have no source give their paradigm, such as `MPI`, in place of a file.
    let file = element.get("mod");
    let is_file = line > 0 || file.contains(['.', '/']);
    let role = match fields.kind.as_str() {
        "task wait" | "thread wait" => Role::Wait,
        _ => Role::in_parallel_program(&fields.name),
    };
    let frame = Frame {
        file: run.strings.intern(if is_file { &file } else { "" }),
        line,
        role,
        ..Frame::named(run.strings.intern(&fields.name))
    };
    run.frames.intern(frame)
}

fn location(group: &Fields, fields: &Fields) -> Location {
    let is_thread = matches!(fields.kind.as_str(), "thread" | "");
    let is_stream = fields.kind.starts_with("accelerator") || fields.kind.eq_ignore_ascii_case("gpu");
    Location {
        name: format!("{} / {}", group.name, fields.name),
        kind: if is_stream { LocationKind::Stream } else { LocationKind::Thread },
        group: group.name.clone(),
        rank: group.rank.filter(|_| matches!(group.kind.as_str(), "process" | "")),
        thread: fields.rank.filter(|_| is_thread),
    }
}
