//! The tables and the calling context tree of `experiment.xml`.

use std::path::Path;

use whyslow_model::{Error, Frame, FrameKind, Map, PathId, Result, Role, Run, StrId};

use crate::profile::inclusive::remainder;
use crate::profile::xml::{Element, Tag, Tags};

/// An element of the tree. The first is the root, and parents come before their children.
#[derive(Clone, Copy)]
pub(super) struct Node {
    pub parent: usize,
    pub path: PathId,
    /// Its row in a metric-db file, from 1.
    pub id: Option<usize>,
    pub is_statement: bool,
    /// Where it is, which the elements inside it take over unless they say otherwise.
    module: StrId,
    file: StrId,
}

/// The frame that stands for the part of a tree that a cut took.
pub(super) const CUT_OFF: &str = "(cut off)";

/// How a column's values relate to self values.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Scope {
    Inclusive,
    /// Self values on statements, repeated on the frames and loops that hold them.
    Exclusive,
    /// Self values, each written once.
    Raw,
}

/// A `Metric` or `MetricDB` element.
pub(super) struct Column {
    pub id: usize,
    /// Without the ending `(I)` or `(E)`.
    pub name: String,
    pub scope: Scope,
}

#[derive(Default)]
pub(super) struct Experiment {
    pub nodes: Vec<Node>,
    /// The columns of the metric-db files.
    pub columns: Vec<Column>,
    /// The metrics of the `M` elements.
    pub metrics: Vec<Column>,
    /// The `M` elements as (node, value), by metric id.
    pub values: Map<usize, Vec<(usize, f64)>>,
    /// Where the file ends, if that is within the tree.
    pub cut: Option<Error>,
}

impl Experiment {
    /// Gives what is left of the `open` nodes a frame of its own, since it may belong to lost callees.
    fn cut_off(&mut self, mut open: Vec<usize>, cut: Error, run: &mut Run) {
        let frame = run.frame_named(CUT_OFF);
        open.dedup();
        for node in open {
            self.nodes[node].path = run.profile.paths.child(self.nodes[node].path, frame);
        }
        self.cut = Some(cut);
    }

    /// The self values that are not zero, from a value per node.
    pub fn self_values(&self, values: &[f64], scope: Scope, noise: f64) -> Vec<(PathId, f64)> {
        let mut below = vec![0.0; values.len()];
        for (node, value) in self.nodes.iter().zip(values).skip(1) {
            below[node.parent] += value;
        }
        let own = |(position, node): (usize, &Node)| match scope {
            // Some versions write nothing for the root.
            Scope::Inclusive if values[position] == 0.0 && position == 0 => (node.path, 0.0),
            Scope::Inclusive => (node.path, remainder(values[position], below[position], noise)),
            Scope::Exclusive if !node.is_statement => (node.path, 0.0),
            Scope::Exclusive | Scope::Raw => (node.path, values[position]),
        };
        self.nodes.iter().enumerate().map(own).filter(|&(_, own)| own != 0.0).collect()
    }
}

/// One column per name: the inclusive one, which still holds what was pruned from the tree.
pub(super) fn distinct(columns: &[Column]) -> impl Iterator<Item = &Column> {
    let mut best: whyslow_model::OrderedMap<&str, &Column> = Default::default();
    for column in columns {
        let kept = best.entry(&column.name).or_insert(column);
        if kept.scope == Scope::Exclusive {
            *kept = column;
        }
    }
    best.into_values()
}

/// The names that the tree refers to by number.
#[derive(Default)]
struct Tables {
    modules: Map<String, StrId>,
    files: Map<String, StrId>,
    procedures: Map<String, StrId>,
}

pub(super) fn read(text: &str, run: &mut Run) -> Result<Experiment> {
    let (mut experiment, mut tables) = (Experiment::default(), Tables::default());
    let mut tags = Tags::new(text);
    // For each open element, the node that it is or lies in.
    let mut open: Vec<Option<usize>> = Vec::new();
    loop {
        let tag = match tags.next() {
            Ok(Some(tag)) => tag,
            Ok(None) => break,
            Err(cut) if tags.is_at_end() && experiment.nodes.len() > 1 => {
                experiment.cut_off(open.into_iter().flatten().collect(), cut, run);
                break;
            }
            Err(error) => return Err(error),
        };
        let Tag::Open(element) = tag else {
            // A flat profile may follow, which repeats the values.
            if open.pop().flatten().is_some() && open.last() == Some(&None) {
                break;
            }
            continue;
        };
        let mut current = open.last().copied().flatten();
        let mut define = |table: &mut Map<String, StrId>, name: &str| {
            table.insert(element.get("i").into_owned(), run.strings.intern(name));
        };
        match (element.name(), current) {
            ("HPCToolkitExperiment", None) => check_version(&element.get("version"))?,
            ("LoadModule", None) => define(&mut tables.modules, &element.get("n")),
            ("File", None) => define(&mut tables.files, known_file(&element.get("n"))),
            ("Procedure", None) => define(&mut tables.procedures, without_module(&element.get("n"))),
            ("Metric", None) => experiment.metrics.extend(column(&element, "i")),
            ("MetricDB", None) => experiment.columns.extend(column(&element, "db-id")),
            ("SecCallPathProfileData", None) => {
                let (module, file) = (StrId::EMPTY, StrId::EMPTY);
                let root =
                    Node { parent: 0, path: PathId::ROOT, id: Some(1), is_statement: false, module, file };
                experiment.nodes.push(root);
                current = Some(0);
            }
            ("M", Some(node)) => {
                let value = element.number::<f64>("v").filter(|value| value.is_finite());
                if let Some((metric, value)) = element.number("n").zip(value) {
                    experiment.values.entry(metric).or_default().push((node, value));
                }
            }
            ("PF" | "Pr" | "L" | "C" | "S", Some(parent)) => {
                current = Some(experiment.nodes.len());
                experiment.nodes.push(tables.node(&element, parent, experiment.nodes[parent], run));
            }
            _ => {}
        }
        open.push(current);
    }
    if experiment.nodes.is_empty() {
        return Err(Error::missing_data(
            "it holds no call paths; make the database with hpcprof, not hpcprof-flat",
        ));
    }
    Ok(experiment)
}

fn check_version(version: &str) -> Result<()> {
    match version.split('.').next() {
        Some("2" | "4" | "") => Ok(()),
        _ => Err(Error::malformed(format!(
            "it has version {version}, and only major versions 2 and 4 are known"
        ))),
    }
}

fn column(element: &Element<'_>, id: &str) -> Option<Column> {
    let name = element.get("n");
    let scope = match (&*element.get("v"), &*element.get("t")) {
        ("derived", _) => return None,
        _ if name.contains(":PARTIAL") => return None,
        ("raw", _) => Scope::Raw,
        (_, "inclusive") => Scope::Inclusive,
        (_, "exclusive") => Scope::Exclusive,
        _ if name.ends_with("(I)") => Scope::Inclusive,
        _ if name.ends_with("(E)") => Scope::Exclusive,
        _ => Scope::Raw,
    };
    let name = name.trim_end_matches("(I)").trim_end_matches("(E)").trim_end().to_owned();
    Some(Column { id: element.number(id)?, name, scope })
}

fn known_file(name: &str) -> &str {
    if name.starts_with("<unknown file>") || name.starts_with("~unknown-file~") { "" } else { name }
}

/// `psm_recv [libmpi.so.12]` without the module, which the frame holds apart.
fn without_module(name: &str) -> &str {
    let is_module = |rest: &str| rest.len() > 1 && rest.ends_with(']') && !rest.contains(' ');
    name.rsplit_once(" [").filter(|(_, rest)| is_module(rest)).map_or(name, |(name, _)| name)
}

impl Tables {
    fn node(&self, element: &Element<'_>, parent: usize, above: Node, run: &mut Run) -> Node {
        let mut look_up = |table: &Map<String, StrId>, key| match element.get(key) {
            text if text.is_empty() => None,
            // Files without tables write the names in place.
            text => Some(table.get(&*text).copied().unwrap_or_else(|| run.strings.intern(&text))),
        };
        let module = look_up(&self.modules, "lm").unwrap_or(above.module);
        let file = look_up(&self.files, "f").unwrap_or(above.file);
        let procedure = look_up(&self.procedures, "n").unwrap_or_default();
        let line = element.get("l").split('-').next().and_then(|line| line.parse().ok()).unwrap_or(0);

        let place = |prefix: &str, run: &mut Run| {
            let known = [file, module].into_iter().find(|&name| name != StrId::EMPTY).unwrap_or_default();
            let base = Path::new(&run.strings[known]).file_name().unwrap_or_default().display();
            let name = format!("{prefix}{base}:{line}");
            run.strings.intern(&name)
        };
        let (name, kind) = match element.name() {
            "PF" => (procedure, FrameKind::Function),
            // This one only marks the line at which the frame inside it was inlined.
            "Pr" if matches!(&run.strings[procedure], "" | "<inline>") => (place("", run), FrameKind::Line),
            "Pr" => (procedure, FrameKind::Inlined),
            "L" => (place("loop ", run), FrameKind::Loop),
            _ => (place("", run), FrameKind::Line),
        };
        let role = Role::in_parallel_program(&run.strings[name]);
        let frame = run.frames.intern(Frame { module, file, line, kind, role, ..Frame::named(name) });
        let path = run.profile.paths.child(above.path, frame);
        Node { parent, path, id: element.number("i"), is_statement: element.name() == "S", module, file }
    }
}
