//! Holds the models against `--expect`.

use whyslow_model::{OrderBy, Result};

use super::expect::{Expectation, Size, Verdict};
use super::fitted::{Model, Undecided};
use crate::formulas::formula::growth_text;
use crate::formulas::obstacle::Obstacle;
use crate::formulas::target::unknown_parameter;

#[derive(Debug)]
pub struct Judged {
    pub name: String,
    pub metric: String,
    pub growth: Option<String>,
    pub verdict: Verdict,
}

/// Judges each name's first metric, unless more of it is better. The gravest verdict comes first.
pub(super) fn judge(
    expectation: &Expectation,
    models: &[&Model],
    undecided: &[Undecided],
    size: impl Fn(&Model) -> Size,
) -> Result<Vec<Judged>> {
    let is_used = |name: &&String| models.iter().any(|model| Expectation::applies(name, &model.curve));
    if let Some(name) = expectation.bounds.keys().find(|name| !models.is_empty() && !is_used(name)) {
        return Err(unknown_parameter(
            "--expect",
            name,
            models.iter().flat_map(|model| &model.curve.parameters),
        ));
    }
    let fitted = models.iter().filter(|model| model.is_main).map(|model| {
        let verdict = if model.is_cost { expectation.judge(model, size(model)) } else { Verdict::CannotTell };
        let growth = Some(growth_text(&model.leading()));
        Judged { name: model.name.clone(), metric: model.metric.clone(), growth, verdict }
    });
    let open = undecided.iter().filter(|each| each.is_main).map(|each| {
        let (verdict, growth) = match &each.obstacle {
            Obstacle::TooSteep { parameter, power } if each.is_cost => {
                let verdict = if each.is_negligible {
                    Verdict::Negligible
                } else {
                    expectation.judge_power(parameter, *power)
                };
                (verdict, Some(format!("{parameter}^{power:.1} or faster")))
            }
            _ => (Verdict::CannotTell, None),
        };
        Judged { name: each.name.clone(), metric: each.metric.clone(), growth, verdict }
    });
    let mut judged: Vec<_> = fitted.chain(open).collect();
    judged.order_by_key(|each| each.verdict);
    Ok(judged)
}
