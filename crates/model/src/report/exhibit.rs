//! A figure of a finding, taken apart for a page to draw.

use serde::Serialize;

use super::finding::Source;
use crate::OrderBy;

/// The bars of one exhibit. Beyond them, the smallest are summed.
const MOST_BARS: usize = 14;
/// The same where they stand against a level, and so are of one kind, as ranks and steps are.
const MOST_LEVELLED_BARS: usize = 32;

/// Bars whose marked parts add up to a figure that a finding states, in that finding's unit.
#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct Exhibit {
    /// It follows the figure: `in MPI, by call`.
    pub title: String,
    /// In the order in which they are drawn.
    pub bars: Vec<Bar>,
    /// What the bars are held against, with its name: `the mean`.
    pub level: Option<(&'static str, f64)>,
    /// How many bars with nothing marked are left out.
    pub omitted: usize,
}

/// One value of an [`Exhibit`].
#[derive(Clone, Debug, Default, PartialEq, Serialize)]
pub struct Bar {
    /// What it is the value of.
    pub name: String,
    /// Its length.
    pub whole: f64,
    /// The end of the bar that counts towards the figure. If it is negative, it lies past that end.
    pub marked: f64,
    /// The line that it stands for.
    pub source: Option<Source>,
}

impl Bar {
    /// One that stands for no line.
    pub fn new(name: impl Into<String>, whole: f64, marked: f64) -> Self {
        Self { name: name.into(), whole, marked, source: None }
    }
}

impl Exhibit {
    /// The bars with most marked come first, and then the longest.
    pub fn new(title: impl Into<String>, mut bars: Vec<Bar>) -> Self {
        bars.retain(|bar| bar.whole != 0.0 || bar.marked != 0.0);
        bars.order_by(|left, right| {
            right.marked.abs().total_cmp(&left.marked.abs()).then(right.whole.total_cmp(&left.whole))
        });
        let mut rest = bars.split_off(bars.len().min(MOST_BARS));
        let omitted = rest.iter().filter(|bar| bar.marked == 0.0).count();
        rest.truncate(rest.len() - omitted);
        if rest.len() > 1 {
            let (marked, name) =
                (rest.iter().map(|bar| bar.marked).sum(), format!("({} others)", rest.len()));
            rest = vec![Bar::new(name, f64::max(marked, 0.0), marked)];
        }
        bars.extend(rest);
        Self { title: title.into(), bars, level: None, omitted }
    }

    /// The bars keep their order. Of very many, the marked ones and an even choice of the others are kept.
    pub fn against(title: impl Into<String>, bars: Vec<Bar>, level: Option<(&'static str, f64)>) -> Self {
        let (count, stride) = (bars.len(), bars.len().div_ceil(MOST_LEVELLED_BARS));
        let kept = bars.into_iter().enumerate().filter(|(at, bar)| bar.marked != 0.0 || at % stride == 0);
        let bars: Vec<Bar> = kept.map(|(_, bar)| bar).collect();
        Self { title: title.into(), omitted: count - bars.len(), bars, level }
    }

    /// The sum of the marked parts.
    pub fn figure(&self) -> f64 {
        self.bars.iter().map(|bar| bar.marked).sum()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn leaving_bars_out_keeps_the_figure() {
        let bars = |marked: fn(u32) -> f64| (0..100).map(|at| Bar::new("", 200.0, marked(at))).collect();
        let summed = Exhibit::new("", bars(|at| if at < 50 { f64::from(at) - 10.0 } else { 0.0 }));
        assert_eq!((summed.figure(), summed.bars.len(), summed.omitted), (725.0, MOST_BARS + 1, 51));
        let thinned = Exhibit::against("", bars(|at| if at == 51 { 7.0 } else { 0.0 }), None);
        assert_eq!((thinned.figure(), thinned.bars.len(), thinned.omitted), (7.0, 26, 74));
    }
}
