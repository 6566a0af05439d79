//! What version 1 held in another form. Above all, a function was a new frame for each line that it executed.

mod directions;
mod harness;

use whyslow_model::{Frame, FrameId, Frames, Map, Run, StrId};

use crate::placed_names::PlacedName;
use crate::profile::site::{Site, replace_frames};
use crate::profile::{symbols, units};

pub(super) fn upgrade(run: &mut Run) {
    harness::upgrade(&mut run.info);
    run.info.on_request.sample_labels = run.info.format == "pprof";
    run.info.on_request.sample_times = run.info.format == "perf-script";
    run.saved_models = run.info.attributes.remove("saved_models");
    run.has_estimated_paths = !run.stated_totals.is_empty();
    if let Some(schedule) = &mut run.schedule {
        schedule.is_whole = run.info.format == "sim-folder";
    }
    directions::upgrade(run);
    let frames: Vec<Frame> = run.frames.iter().copied().collect();
    // Totals were stated by label, whose id stands in place of the frame's.
    let labelled: Map<usize, usize> =
        frames.iter().enumerate().rev().map(|(id, frame)| (frame.label.index(), id)).collect();
    for (_, frame, _) in &mut run.stated_totals {
        *frame = FrameId::new(labelled.get(&frame.index()).copied().unwrap_or_default());
    }
    let sites: Vec<Option<Site>> = match run.info.format {
        "pprof" => frames.iter().map(|&frame| Some(at_own_line(frame, run))).collect(),
        "perf-script" => {
            for metric in run.metrics.iter_mut().filter(|metric| metric.counted_by.is_some()) {
                metric.measure = units::measure_of_event(&metric.name);
            }
            let sites = frames.iter().map(|&frame| at_own_line(frame, run)).collect();
            in_first_file(sites, run).into_iter().map(Some).collect()
        }
        "speedscope" if run.timeline.tracks.is_empty() && has_executing_lines(&frames, run) => {
            frames.iter().map(|&frame| Some(at_own_line(frame, run))).collect()
        }
        "folded" => {
            let names: Vec<String> = frames.iter().map(|frame| run.strings[frame.name].to_owned()).collect();
            names.iter().map(|name| Site::named(name, run)).collect()
        }
        "ftrace" => return run.metrics.iter_mut().for_each(|running| running.has_stretches = true),
        "trace-event" => return place_python_functions(&frames, run),
        _ => return,
    };
    replace_frames(run, &sites);
    symbols::demangle(run);
}

fn at_own_line(frame: Frame, run: &mut Run) -> Site {
    Site::new(Frame { line: 0, ..frame }, frame.line, run)
}

/// perf gave a function the file of each of its lines, or none.
fn in_first_file(mut sites: Vec<Site>, run: &Run) -> Vec<Site> {
    let key = |function: FrameId| Frame { file: StrId::EMPTY, ..run.frames[function] };
    let mut first = Map::default();
    for site in sites.iter().filter(|site| site.line.is_some()) {
        first.entry(key(site.function)).or_insert(site.function);
    }
    for site in &mut sites {
        site.function = first.get(&key(site.function)).copied().unwrap_or(site.function);
    }
    sites
}

/// The exporter's name was not kept, but a module has only one definition.
fn has_executing_lines(frames: &[Frame], run: &Run) -> bool {
    let may_repeat =
        |name: &str| name != "<module>" && (name.starts_with(['<', '(', '_']) || name.is_empty());
    let mut lines = Map::default();
    let mut named = frames.iter().filter(|frame| !may_repeat(&run.strings[frame.name]));
    named.any(|frame| *lines.entry((frame.name, frame.file)).or_insert(frame.line) != frame.line)
}

/// Frames keep their ids, since their names differ.
fn place_python_functions(frames: &[Frame], run: &mut Run) {
    run.frames = Frames::default();
    for &(mut frame) in frames {
        if let Some(placed) = PlacedName::of_span(&run.strings[frame.name], &run.strings[frame.category]) {
            let (file, line) = (placed.file.to_owned(), placed.line);
            (frame.file, frame.line) = (run.strings.intern(&file), line);
        }
        run.frames.intern(frame);
    }
}
