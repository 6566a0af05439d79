//! A run that wrote a file per rank, made into one profile.

use whyslow_model::{
    CallTree, Error, Frame, Interval, Location, LocationId, Metric, MetricId, PathId, Result, Run, Value,
};

/// The call tree of one metric of `run`, as a run that holds nothing else.
pub(super) fn reduce(
    run: &Run,
    (id, metric): (Option<MetricId>, Metric),
    range: Option<Interval>,
) -> Result<Run> {
    let mut reduced = Run { metrics: vec![metric], ..Run::default() };
    append(&mut reduced, run, &run.call_tree(id, range)?);
    Ok(reduced)
}

/// The sum of runs from [`reduce`], of which there is at least one.
pub(super) fn join(pieces: &[Run]) -> Result<Run> {
    let mut joined = Run { metrics: pieces[0].metrics.clone(), ..Run::default() };
    for piece in pieces {
        if piece.metrics[0].unit != joined.metrics[0].unit {
            return Err(Error::missing_data("the files of this run measure time in different units"));
        }
        append(&mut joined, piece, &piece.call_tree(Some(MetricId::default()), None)?);
    }
    Ok(joined)
}

fn append(whole: &mut Run, run: &Run, tree: &CallTree) {
    let mut copy = |frame: &Frame| {
        let [name, label, category, module, file] =
            [frame.name, frame.label, frame.category, frame.module, frame.file]
                .map(|text| whole.strings.intern(&run.strings[text]));
        whole.frames.intern(Frame { name, label, category, module, file, ..*frame })
    };
    let frames: Vec<_> = run.frames.iter().map(&mut copy).collect();
    let mut paths = vec![PathId::ROOT];
    for (_, parent, frame) in tree.paths.iter() {
        paths.push(whole.profile.paths.child(paths[parent.index()], frames[frame.index()]));
    }
    let first = whole.locations.len();
    let with_rank =
        |location: &Location| Location { rank: location.rank.or(run.info.rank()), ..location.clone() };
    whole.locations.extend(run.locations.iter().map(with_rank));
    whole.profile.values_mut(MetricId::default()).extend(tree.values.iter().map(|value| Value {
        path: paths[value.path.index()],
        location: LocationId::new(first + value.location.index()),
        amount: value.amount,
    }));
    whole.metrics[0].counted_by = None;
}
