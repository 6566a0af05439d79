//! A call tree of one metric, and names for its contexts.

use std::sync::{Arc, OnceLock};

use crate::classify::Classes;
use crate::names::short_name;
use whyslow_model::{
    CallTree, Frame, FrameId, FrameKind, LocationId, OrderEntries, OrderedMap, PathId, Paths, Run, Source,
    StrId, Value, limits,
};

pub const ROOT_NAME: &str = "(whole program)";

pub struct Contexts<'a> {
    pub run: &'a Run,
    pub paths: &'a Paths,
    pub values: &'a [Value],
    /// By frame.
    pub labels: Vec<Arc<str>>,
    /// What one sample weighs, or 0 if the values are not known to be samples.
    sample: f64,
    classes: OnceLock<Classes>,
}

/// A context, as results name it.
#[derive(Clone, Debug, Default)]
pub struct Site {
    pub name: Arc<str>,
    /// The function that it is or lies in.
    pub function: Option<Arc<str>>,
    /// The frames and loops that lead to it, and itself.
    pub path: Vec<Arc<str>>,
    /// The file and line, where known.
    pub source: Option<(String, u32)>,
    /// For code without source, the nearest function above it that has some, or else its caller.
    pub reached_from: Option<String>,
    /// The nearest of the user's own code on the way to it.
    pub user: Option<Source>,
}

impl<'a> Contexts<'a> {
    pub fn new(run: &'a Run, tree: &'a CallTree) -> Self {
        let labels = run.frames.iter().map(|frame| run.strings[frame.label].into()).collect();
        Self { run, paths: &tree.paths, values: &tree.values, labels, sample: 0.0, classes: OnceLock::new() }
    }

    /// Says that the values are those of so many samples.
    pub fn count_samples(&mut self, counts: &[Value]) {
        let sum = |values: &[Value]| values.iter().map(|value| value.amount).sum::<f64>();
        if sum(counts) > 0.0 {
            self.sample = sum(self.values) / sum(counts);
        }
    }

    /// By how much the largest of `count` equal costs of `mean` may exceed it by the chance of sampling alone.
    pub fn noise(&self, mean: f64, count: usize) -> f64 {
        let deviations = 1.0 + (2.0 * (count.max(1) as f64).ln()).sqrt();
        deviations * (mean.max(0.0) * self.sample).sqrt()
    }

    pub fn frame(&self, path: PathId) -> Option<&'a Frame> {
        self.paths.split(path).map(|(_, frame)| &self.run.frames[frame])
    }

    pub fn parent(&self, path: PathId) -> PathId {
        self.paths.split(path).map_or(PathId::ROOT, |(parent, _)| parent)
    }

    pub fn label(&self, path: PathId) -> &str {
        self.paths.split(path).map_or(ROOT_NAME, |(_, frame)| &self.labels[frame.index()])
    }

    /// For each path, the outermost context on it whose frame passes `test`.
    pub fn outermost(&self, test: impl Fn(&Run, &Frame) -> bool) -> Vec<Option<PathId>> {
        let passes: Vec<bool> = self.run.frames.iter().map(|frame| test(self.run, frame)).collect();
        let mut found = vec![None];
        for (path, parent, frame) in self.paths.iter() {
            found.push(found[parent.index()].or(passes[frame.index()].then_some(path)));
        }
        found
    }

    /// For each path, the innermost context on it that is not a loop or a line.
    pub fn functions(&self) -> Vec<PathId> {
        let mut found = vec![PathId::ROOT];
        for (path, parent, frame) in self.paths.iter() {
            found.push(if is_within_function(&self.run.frames[frame]) {
                found[parent.index()]
            } else {
                path
            });
        }
        found
    }

    /// For each path, its inclusive value summed over the locations that pass `keep`.
    pub fn inclusive(&self, keep: impl Fn(LocationId) -> bool) -> Vec<f64> {
        let mut sums = vec![0.0; self.paths.count()];
        for value in self.values.iter().filter(|value| keep(value.location)) {
            sums[value.path.index()] += value.amount;
        }
        self.paths.accumulate(&mut sums);
        sums
    }

    /// Adds up `amounts` by the name of their context, largest first. A name's site is its costliest context.
    pub fn by_name(&self, amounts: impl Iterator<Item = (PathId, f64)>) -> Vec<(Site, f64)> {
        // The sum, the largest amount and its context.
        let mut names: OrderedMap<&str, (f64, f64, PathId)> = OrderedMap::default();
        for (path, amount) in amounts.filter(|&(_, amount)| amount != 0.0) {
            let (sum, largest, costliest) = names.entry(self.label(path)).or_insert((0.0, amount, path));
            *sum += amount;
            if amount > *largest {
                (*largest, *costliest) = (amount, path);
            }
        }
        names.order_by(|_, left, _, right| right.0.total_cmp(&left.0));
        names.into_values().map(|(sum, _, path)| (self.site(path), sum)).collect()
    }

    pub fn site(&self, path: PathId) -> Site {
        let steps = std::iter::successors(self.paths.split(path), |&(parent, _)| self.paths.split(parent));
        let frames: Vec<FrameId> =
            steps.map(|(_, frame)| frame).take(2 * limits::BLAMED_PATH_FRAMES).collect();
        let Some(&last) = frames.first() else {
            return Site { name: ROOT_NAME.into(), ..Site::default() };
        };
        let label = |frame: &FrameId| self.labels[frame.index()].clone();
        let shown =
            frames.iter().filter(|&&frame| frame == last || self.run.frames[frame].kind != FrameKind::Line);
        let mut path: Vec<_> = shown.take(limits::BLAMED_PATH_FRAMES).map(label).collect();
        path.reverse();
        let mut functions = frames.iter().filter(|&&frame| !is_within_function(&self.run.frames[frame]));
        let (function, site) = (functions.next().map(label), self.site_of_frame(last));
        let with_source = functions.clone().find(|&&frame| self.run.frames[frame].line > 0);
        let caller = with_source.or(functions.next()).filter(|_| site.source.is_none());
        let user = self
            .classes
            .get_or_init(|| Classes::new(self.run))
            .nearest_user(self.run, frames.iter().copied());
        Site {
            function,
            path,
            user,
            reached_from: caller.map(|&frame| self.site_of_frame(frame).phrase()),
            ..site
        }
    }

    /// A site of which the callers are not known.
    fn site_of_frame(&self, id: FrameId) -> Site {
        let (name, frame) = (self.labels[id.index()].clone(), &self.run.frames[id]);
        let has_source = frame.file != StrId::EMPTY && frame.line > 0;
        let source = has_source.then(|| (self.run.strings[frame.file].to_owned(), frame.line));
        Site {
            function: Some(name.clone()),
            path: vec![name.clone()],
            name,
            source,
            reached_from: None,
            user: None,
        }
    }
}

fn is_within_function(frame: &Frame) -> bool {
    matches!(frame.kind, FrameKind::Loop | FrameKind::Line)
}

impl Site {
    /// For a sentence: `solve (grid.c:12)`, `loop grid.c:40 in solve`.
    pub fn phrase(&self) -> String {
        let name = short_name(&self.name);
        match (&self.function, &self.source) {
            (Some(function), _) if *function != self.name => format!("{name} in {}", short_name(function)),
            (_, Some((file, line))) => format!("{name} ({}:{line})", file.rsplit('/').next().unwrap_or(file)),
            _ => name,
        }
    }
}
