//! What is kept of a run's files once their data is dropped.

use whyslow_model::RunInfo;

use crate::subject::Subject;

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

    /// The run with each summary converted.
    pub fn map<T>(self, convert: impl Fn(S) -> T) -> Summarised<T> {
        let converted = |Part { info, summary }| Part { info, summary: convert(summary) };
        Summarised { subject: self.subject, parts: self.parts.into_iter().map(converted).collect() }
    }

    /// The subject, and the summaries folded into the first by `merge`.
    pub fn merged(self, merge: impl Fn(&mut S, S)) -> (Subject, S) {
        let mut summaries = self.parts.into_iter().map(|part| part.summary);
        let mut whole = summaries.next().expect("a run has a part");
        summaries.for_each(|summary| merge(&mut whole, summary));
        (self.subject, whole)
    }
}
