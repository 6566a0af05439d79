//! What each reader puts into the model.

mod go;
mod harnesses;
mod nofib;
mod perf_stat;
mod table;

use whyslow_model::{Observed, Run, Series, Status, Wants};

use super::names::with_parameters;
use crate::input::testing;

/// The one run in a log, and the codes of its diagnostics.
struct Log {
    run: Run,
    codes: Vec<&'static str>,
}

impl Log {
    #[track_caller]
    fn of(text: &str) -> Self {
        Self::wanting(text, Wants::default())
    }

    #[track_caller]
    fn wanting(text: &str, wants: Wants) -> Self {
        let (mut runs, diagnostics) = testing::read(text, wants).unwrap();
        assert_eq!(runs.len(), 1);
        Self { run: runs.remove(0), codes: diagnostics.iter().map(|each| each.code).collect() }
    }

    /// Each series as `name | metric unit | outcome`.
    fn lines(&self) -> Vec<String> {
        self.run.series.iter().map(|series| self.line(series)).collect()
    }

    /// The lines of one metric.
    fn lines_of(&self, metric: &str) -> Vec<String> {
        self.lines().into_iter().filter(|line| line.contains(&format!("| {metric} "))).collect()
    }

    fn line(&self, series: &Series) -> String {
        let metric = &self.run.metrics[series.metric.index()];
        let outcome = match &series.observed {
            Observed::Samples(samples) => format!("{samples:?}").replace(".0,", ",").replace(".0]", "]"),
            Observed::Summary { n, mean, deviation } => {
                let n = n.map_or("?".to_owned(), |n| n.to_string());
                format!("{mean} ± {} of {n}", deviation.map_or("?".to_owned(), |each| format!("{each:.0}")))
            }
            Observed::Missing(reason) => format!("missing: {reason}"),
            Observed::Failed(reason) => format!("failed: {reason}"),
        };
        format!("{} | {} {} | {outcome}", series.name, metric.name, metric.unit.name())
    }

    /// The family and parameters of each benchmark that has them.
    fn families(&self) -> Vec<String> {
        let described = |series: &Series| Some(with_parameters(series.family.as_ref()?, &series.parameters));
        let mut families: Vec<_> = self.run.series.iter().filter_map(described).collect();
        families.dedup();
        families
    }

    fn attribute(&self, key: &str) -> &str {
        &self.run.info.attributes[key]
    }
}

/// Cuts `text` at every byte. Whatever can still be read must hold only values of the whole log.
#[track_caller]
fn assert_cuts_invent_nothing(text: &str) {
    let samples = |run: &Run| -> Vec<(String, f64)> {
        let of_series = |series: &Series| match &series.observed {
            Observed::Samples(samples) => samples.clone(),
            Observed::Summary { mean, .. } => vec![*mean],
            _ => Vec::new(),
        };
        let metric = |series: &Series| run.metrics[series.metric.index()].name.clone();
        run.series
            .iter()
            .flat_map(|series| of_series(series).into_iter().map(|value| (metric(series), value)))
            .collect()
    };
    let (whole, mut reported) = (samples(&Log::of(text).run), 0);
    for end in 0..text.len() {
        for run in
            testing::read(&text.as_bytes()[..end], Wants::default()).map_or(Vec::new(), |(runs, _)| runs)
        {
            let invented = samples(&run).into_iter().find(|sample| !whole.contains(sample));
            assert_eq!(invented, None, "cut after {:?}", String::from_utf8_lossy(&text.as_bytes()[..end]));
            reported += usize::from(run.info.status == Status::CutShort);
        }
    }
    assert!(reported > 0);
}
