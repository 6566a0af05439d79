//! The folder in which a simulator left several views of one run.

use std::path::{Path, PathBuf};

use whyslow_model::{
    Diagnostic, Error, LocationKind, OrderBy, Result, Run, Schedule, Severity, Span, Status, Track,
};

use super::{calendar, chrome, ftrace, tables};
use crate::input::{Context, Source};
use crate::registry::{Format, Reader};

pub(super) static FORMAT: Format = Format {
    name: "sim-folder",
    description: "A folder of a simulator's exports of one run (_simulate.*), read together",
    reader: Reader::Folder { claims, read },
};

/// In the order of reading: a view that holds more comes first.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
enum View {
    Chrome,
    Tasks,
    Pipes,
    Summary,
    Ftrace,
    Graph,
    Calendar,
}

const ENDINGS: [(&str, View); 7] = [
    ("_simulate.pipe.swim.json", View::Pipes),
    ("_simulate.swim.json", View::Tasks),
    ("fetto.trace.json", View::Chrome),
    ("merged_swimlane.json", View::Summary),
    ("_simulate.smartperf.trace", View::Ftrace),
    ("_simulate.topo.json", View::Graph),
    ("calendar.json", View::Calendar),
];

/// What `folder` holds, by view, then with `2_` before `10_`.
fn entries(folder: &Path) -> Vec<(Option<View>, PathBuf)> {
    let listed = folder.read_dir().into_iter().flatten().flatten().filter_map(|entry| {
        let name = entry.file_name().to_string_lossy().to_lowercase();
        let plain = [".gz", ".zst", ".xz"].iter().fold(&*name, |name, ending| name.trim_end_matches(ending));
        let view = ENDINGS.iter().find(|(ending, _)| plain.ends_with(ending)).map(|&(_, view)| view);
        (!name.starts_with('.')).then(|| (view.filter(|_| entry.path().is_file()), entry.path()))
    });
    let mut entries: Vec<_> = listed.collect();
    entries.order_by_key(|(view, path)| (*view, path.as_os_str().len(), path.clone()));
    entries
}

/// Two files of one view, graphs and calendars apart, are two runs.
fn claims(folder: &Path) -> bool {
    let views: Vec<View> = entries(folder).into_iter().filter_map(|(view, _)| view).collect();
    let is_one_run = views.windows(2).all(|pair| pair[0] != pair[1] || pair[0] >= View::Graph);
    views.len() > 1 && views[0] < View::Graph && is_one_run
}

fn read(folder: &Path, context: &mut Context) -> Result<Vec<Run>> {
    let (mut run, mut schedule, mut failure) = (None::<Run>, Schedule::default(), None);
    for (view, path) in entries(folder) {
        let Some(view) = view else {
            if !path.file_name().is_some_and(|name| name.as_encoded_bytes().starts_with(b"_simulate.")) {
                let message = "skipped: not one of the simulator's exports; name it to have it read";
                context.report(Diagnostic::note("skipped", message).in_file(path.display().to_string()));
            }
            continue;
        };
        let is_whole = run.as_ref().is_some_and(|run| run.info.status == Status::Complete);
        let has_pipes =
            run.iter().flat_map(|run| &run.locations).any(|place| place.kind == LocationKind::Pipe);
        let adds_nothing = match view {
            View::Tasks => is_whole && !schedule.tasks.is_empty(),
            View::Pipes => has_pipes,
            View::Summary | View::Ftrace => !schedule.tasks.is_empty(),
            View::Calendar => schedule.calendar.is_some(),
            View::Chrome | View::Graph => false,
        };
        if adds_nothing {
            continue;
        }
        match read_view(view, &path, context) {
            Ok(mut more) => {
                schedule.absorb(more.schedule.take().unwrap_or_default());
                match &mut run {
                    Some(run) if view == View::Pipes => add_tracks(run, &more),
                    Some(_) if view >= View::Graph || view == View::Tasks => {}
                    _ => run = Some(more),
                }
            }
            Err(error) => {
                let (file, message) = (path.display().to_string(), format!("skipped: {}", error.message));
                context.report(Diagnostic::new(Severity::Error, "unreadable", message).in_file(&file));
                failure.get_or_insert(error.in_file(file));
            }
        }
    }
    let mut run =
        run.ok_or_else(|| failure.unwrap_or_else(|| Error::missing_data("the folder holds no exports")))?;
    schedule.match_graphs().into_iter().for_each(|warning| context.report(warning));
    run.schedule = Some(Schedule { is_whole: true, ..schedule });
    Ok(vec![run])
}

fn read_view(view: View, path: &Path, outer: &mut Context) -> Result<Run> {
    let mut source = Source::open(path, &outer.progress)?;
    let mut context = Context::new(outer.wants.clone());
    context.threads = outer.threads;
    let run = match view {
        View::Chrome | View::Summary => chrome::read(&mut source, &mut context),
        View::Tasks | View::Pipes => tables::read_cores(&mut source, &mut context),
        View::Ftrace => ftrace::read(&mut source, &mut context),
        View::Graph => tables::read_graph(&mut source),
        View::Calendar => calendar::read(&mut source),
    }?;
    for diagnostic in context.diagnostics.into_vec() {
        outer.report(diagnostic.in_file(path.display().to_string()));
    }
    Ok(run)
}

fn add_tracks(run: &mut Run, more: &Run) {
    let frames = more.frames.iter().map(|frame| {
        let [name, label] = [frame.name, frame.label].map(|text| run.strings.intern(&more.strings[text]));
        run.frames.intern(whyslow_model::Frame { name, label, ..*frame })
    });
    let frames: Vec<_> = frames.collect();
    for track in &more.timeline.tracks {
        let location = run.add_location(more.locations[track.location.index()].clone());
        let spans = track.spans.iter().map(|span| Span { frame: frames[span.frame.index()], ..*span });
        run.timeline.tracks.push(Track { location, spans: spans.collect() });
    }
    run.info.status = run.info.status.max(more.info.status);
}
