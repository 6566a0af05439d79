//! The shape of every analysis: a summary per file, then a report over the summaries.

use whyslow_model::{Report, Result, Run, RunInfo, Wants};

use crate::{Selection, Subject};

/// A question about runs. A file's data is dropped as soon as it is summarised, so memory is bounded
/// by threads times the largest file, plus the summaries.
pub trait Analysis: Sync {
    /// What is kept of one file. It refers to things by name, since ids differ between files.
    type Summary: Send + 'static;

    /// The optional data that [`Self::summarise`] reads.
    fn wants(&self) -> Wants {
        Wants::default()
    }

    /// What a page should draw of the runs' timelines and call trees. `None` if they are beside the point.
    fn pictured(&self) -> Option<&Selection> {
        None
    }

    /// Summarises one file. `None` if it holds nothing for this question.
    fn summarise(&self, run: &Run) -> Result<Option<Self::Summary>>;

    /// As [`Self::summarise`], where the run is not needed again. Saves a copy for one that keeps the data.
    fn take(&self, run: Run) -> Result<Option<Self::Summary>> {
        self.summarise(&run)
    }

    /// Adds the answer to `report`. `runs` holds those that have a summary, and may be empty.
    fn report(&self, runs: Vec<Summarised<Self::Summary>>, report: &mut Report) -> Result<()>;
}

/// One run, as the summaries of its files.
#[derive(Debug)]
pub struct Summarised<S> {
    /// The run as a whole.
    pub subject: Subject,
    /// At least one, in order of rank, then of file name.
    pub parts: Vec<Part<S>>,
}

/// The summary of one file.
#[derive(Debug)]
pub struct Part<S> {
    /// What the file says of itself.
    pub info: RunInfo,
    /// What the analysis kept.
    pub summary: S,
}

impl<S> Summarised<S> {
    /// The run with those parts for which `pick` gives a summary, if there are any.
    pub fn pick<T>(&mut self, mut pick: impl FnMut(&mut S) -> Option<T>) -> Option<Summarised<T>> {
        let picked =
            |part: &mut Part<S>| Some(Part { summary: pick(&mut part.summary)?, info: part.info.clone() });
        let parts: Vec<_> = self.parts.iter_mut().filter_map(picked).collect();
        (!parts.is_empty()).then(|| Summarised { subject: self.subject.clone(), parts })
    }

    /// The subject, and the summaries folded into the first by `merge`.
    pub(crate) fn merged(self, merge: impl Fn(&mut S, S)) -> (Subject, S) {
        let mut summaries = self.parts.into_iter().map(|part| part.summary);
        let mut whole = summaries.next().expect("a run has a part");
        summaries.for_each(|summary| merge(&mut whole, summary));
        (self.subject, whole)
    }
}
