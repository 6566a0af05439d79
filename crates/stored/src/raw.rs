//! A file's runs under [`whyslow_model::Wants::raw`]. Their frames and tracks are their own, but the
//! times and arguments of nearly all their spans are in the table already, and are not stored again.

use whyslow_model::{ArgumentTexts, Map, Run, Span, Tag, TagId, Timeline};

pub struct RawRun {
    /// With no time and no arguments in the spans that borrow them.
    pub run: Run,
    /// For each span, the usual run's span that it borrows from, as a step from the last one's position.
    pub lenders: Vec<Option<i64>>,
}

impl RawRun {
    /// From a reading of its own. Both were read with all arguments.
    pub fn new(mut run: Run, usual: &Timeline) -> Self {
        let key = |span: &Span, texts: &ArgumentTexts| (span.start, span.end, texts.get(span.tag));
        let positions: Map<_, i64> =
            usual.spans().map(|(_, span)| key(span, &usual.all_arguments)).zip(0..).collect();
        let Timeline { tracks, tags, all_arguments, .. } = &mut run.timeline;
        let (mut lenders, mut last, mut emptied) = (Vec::new(), 0, Vec::new());
        for span in tracks.iter_mut().flat_map(|track| &mut track.spans) {
            let lender = positions.get(&key(span, all_arguments)).copied();
            lenders.push(lender.map(|at| at - std::mem::replace(&mut last, at)));
            if lender.is_some() {
                emptied.push(span.tag);
                let tag = span.tag.index().checked_sub(1).map(|position| &tags[position]);
                let says_more = tag.is_some_and(|tag| !tag.arguments.is_empty());
                *span =
                    Span { start: 0, end: 0, tag: if says_more { span.tag } else { TagId::NONE }, ..*span };
            }
        }
        emptied.into_iter().for_each(|tag| all_arguments.set(tag, ""));
        Self { run, lenders }
    }

    /// From a twin that was made while the usual run was read, whose spans have the tags of that run.
    pub fn of_twin(mut run: Run, usual: &Timeline) -> Self {
        let (mut by_tag, mut untagged) = (vec![None; usual.tags.len() + 1], Map::default());
        for ((_, span), at) in usual.spans().zip(0_u32..) {
            match span.tag {
                TagId::NONE => _ = untagged.insert((span.start, span.end), at),
                tag => by_tag[tag.index()] = Some(at),
            }
        }
        let mut own = Timeline::default();
        let mut own_tag = |tag: TagId| {
            let Some(text) = usual.all_arguments.get(tag) else { return TagId::NONE };
            let tag = own.add_tag(Tag::default());
            own.all_arguments.set(tag, &text);
            tag
        };
        let (mut lenders, mut last) = (Vec::new(), 0);
        for span in run.timeline.tracks.iter_mut().flat_map(|track| &mut track.spans) {
            let lender = match span.tag {
                TagId::NONE => untagged.get(&(span.start, span.end)).copied(),
                tag => by_tag[tag.index()],
            };
            lenders.push(lender.map(i64::from).map(|at| at - std::mem::replace(&mut last, at)));
            *span = match lender {
                Some(_) => Span { start: 0, end: 0, tag: TagId::NONE, ..*span },
                None => Span { tag: own_tag(span.tag), ..*span },
            };
        }
        run.timeline.async_spans.iter_mut().for_each(|each| each.span.tag = own_tag(each.span.tag));
        (run.timeline.tags, run.timeline.all_arguments) = (own.tags, own.all_arguments);
        Self { run, lenders }
    }

    /// The raw run, given the usual one with its spans.
    pub fn restore(self, usual: Run) -> Run {
        let Self { mut run, lenders } = self;
        let candidates: Vec<&Span> = usual.timeline.spans().map(|(_, span)| span).collect();
        let (mut tracks, mut at) = (std::mem::take(&mut run.timeline.tracks), 0);
        let spans = tracks.iter_mut().flat_map(|track| &mut track.spans);
        for (span, step) in spans.zip(lenders).filter_map(|(span, step)| Some((span, step?))) {
            at += step;
            let lender = candidates[at as usize];
            (span.start, span.end) = (lender.start, lender.end);
            if let Some(object) = usual.timeline.all_arguments.get(lender.tag) {
                if span.tag == TagId::NONE {
                    span.tag = run.timeline.add_tag(Tag::default());
                }
                run.timeline.all_arguments.set(span.tag, &object);
            }
        }
        run.timeline.tracks = tracks;
        // Samples that must be asked for come from readers to which `raw` means nothing.
        if run.timeline.samples.is_empty() {
            run.timeline.samples = usual.timeline.samples;
        }
        Run { info: usual.info, ..run }
    }
}
