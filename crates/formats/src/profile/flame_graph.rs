//! A flame graph as SVG, from `flamegraph.pl` or inferno: a box for each call path, with its weight in its title.

use whyslow_model::{Diagnostic, Error, Measure, Metric, OrderBy, PathId, Result, Run, Status, Unit, limits};

use super::site::Site;
use super::sums::Sums;
use super::xml::{Element, Tag, Tags};
use super::{idle, symbols, units, whole_program};
use crate::input::{CUT_SHORT, Context, Source};
use crate::registry::{Format, Reader};
use crate::text::Lines;

pub(super) static FORMAT: Format = Format {
    name: "flamegraph",
    description: "Flame graph SVG: py-spy, cargo flamegraph, inferno, flamegraph.pl",
    reader: Reader::Stream { recognises, read },
};

fn recognises(head: &[u8]) -> bool {
    let has = |text: &str| memchr::memmem::find(head, text.as_bytes()).is_some();
    let is_flame_graph = has("Flame graph stack visualization")
        || has("</title><rect") && (has("class=\"func_g\"") || has("id=\"frames\""));
    has("<svg") && !has("<html") && is_flame_graph
}

/// What a box says when the pointer is over it: `main (1,204 samples, 61.2%)`.
struct Title {
    name: String,
    weight: f64,
    unit: String,
}

impl Title {
    fn parse(text: &str) -> Option<Self> {
        let (name, figures) = text.strip_suffix(')')?.rsplit_once('(')?;
        let (weight, unit) = figures.split_once(", ")?.0.split_once(' ')?;
        let weight = weight.replace(',', "").parse().ok().filter(|weight| (0.0..1e30).contains(weight))?;
        Some(Self { name: name.trim_end().to_owned(), weight, unit: unit.to_owned() })
    }
}

struct Drawn {
    title: Title,
    left: f64,
    width: f64,
    top: f64,
}

impl Drawn {
    fn new(title: Title, rectangle: &Element<'_>) -> Option<Self> {
        let number = |key| {
            rectangle.get(key).trim_end_matches('%').parse().ok().filter(|value: &f64| value.is_finite())
        };
        // inferno also gives the place in samples, which is exact.
        let (left, width) = number("fg:x").zip(number("fg:w")).or(number("x").zip(number("width")))?;
        Some(Self { title, left, width, top: number("y")? })
    }
}

fn read(source: &mut Source, context: &mut Context) -> Result<Vec<Run>> {
    // Read by lines, it loses what a console or a CI log has added to them.
    let (mut text, mut lines) = (String::new(), Lines::new(source));
    while let Some(line) = lines.next_line()? {
        text.push_str(&String::from_utf8_lossy(line.bytes));
        text.push('\n');
        if text.len() > limits::IN_MEMORY_BYTES {
            return Err(Error::too_large("a flame graph", limits::IN_MEMORY_BYTES));
        }
    }
    let (mut run, mut boxes) = (Run::default(), Vec::new());
    match (add_boxes(&mut Tags::new(&text), &mut boxes), boxes.is_empty()) {
        (Err(error), true) => return Err(error),
        (Ok(()), true) => return Err(Error::missing_data("the flame graph has no frames")),
        (Err(error), false) => {
            run.info.status = Status::CutShort;
            context.report(Diagnostic::warning(
                CUT_SHORT,
                format!("{error}; the frames after that are missing"),
            ));
        }
        (Ok(()), false) => {}
    }
    let (unit, scale) = match boxes[0].title.unit.as_str() {
        "samples" => (Unit::Count, 1.0),
        other => units::named(other),
    };
    let metric = run.add_metric(Metric::new(if unit == Unit::Count { "samples" } else { "weight" }, unit));
    // Other tools write "samples" also where they weigh each by its period.
    if text.contains("py-spy record") {
        let own = &mut run.metrics[metric.index()];
        (own.measure, own.counted_by) = (Measure::Wall, Some(metric));
    }
    let (location, mut sums) = (whole_program(&mut run), Sums::default());
    for (path, own) in nest(boxes, &mut run) {
        sums.add(path, location, own.max(0.0) * scale);
    }
    sums.store(&mut run, metric);
    if run.profile.values(metric).is_empty() {
        return Err(Error::missing_data("the flame graph has no samples"));
    }
    symbols::demangle(&mut run);
    idle::set_aside(&mut run, &[metric], None);
    Ok(vec![run])
}

fn add_boxes(tags: &mut Tags<'_>, boxes: &mut Vec<Drawn>) -> Result<()> {
    let mut title = None;
    while let Some(tag) = tags.next()? {
        match tag {
            Tag::Open(element) if element.name() == "title" => title = Title::parse(&tags.text(&element)?),
            Tag::Open(element) if element.name() == "rect" => {
                boxes.extend(title.take().and_then(|title| Drawn::new(title, &element)));
            }
            _ => {}
        }
    }
    Ok(())
}

/// The path and the self weight of each box. Its caller is the box beside it in the row before.
fn nest(mut boxes: Vec<Drawn>, run: &mut Run) -> Vec<(PathId, f64)> {
    boxes.order_by(|one, other| one.top.total_cmp(&other.top).then(one.left.total_cmp(&other.left)));
    let mut rows: Vec<&[Drawn]> = boxes.chunk_by(|one, other| one.top == other.top).collect();
    // A flame grows upwards and an icicle downwards, from the heaviest row.
    let heft =
        |row: &[Drawn]| (row.iter().map(|each| each.title.weight).sum::<f64>(), row[0].title.name == "all");
    if heft(rows[0]) <= heft(rows[rows.len() - 1]) {
        rows.reverse();
    }
    let (mut nested, mut callers): (Vec<(PathId, f64)>, &[Drawn]) = (Vec::new(), &[]);
    for row in rows {
        let first_caller = nested.len() - callers.len();
        for Drawn { title, left, width, .. } in row {
            let middle = left + width / 2.0;
            let nearest = callers.partition_point(|caller| caller.left <= middle).checked_sub(1);
            let mut path = PathId::ROOT;
            if let Some(caller) = nearest.filter(|&at| middle <= callers[at].left + callers[at].width) {
                path = nested[first_caller + caller].0;
                nested[first_caller + caller].1 -= title.weight;
            }
            let is_whole = callers.is_empty() && matches!(title.name.as_str(), "all" | "");
            if !is_whole && let Some(site) = Site::named(&title.name, run) {
                path = site.below(path, &mut run.profile.paths);
            }
            nested.push((path, title.weight));
        }
        callers = row;
    }
    nested
}
