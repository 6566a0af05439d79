//! Corrections for testing many benchmarks at once.

use whyslow_model::OrderBy;

/// How the p values of one metric are corrected for the number of benchmarks.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum Correction {
    /// Bounds the share of false verdicts among all verdicts.
    #[default]
    BenjaminiHochberg,
    /// Bounds the chance of any false verdict. It finds fewer real changes.
    Holm,
    /// Tests each benchmark alone, so that a large suite nearly always has a false verdict.
    None,
}

/// The p values after `correction`, in their order. Those at most alpha are significant.
pub fn adjust(p: &[f64], correction: Correction) -> Vec<f64> {
    let mut order: Vec<usize> = (0..p.len()).collect();
    order.order_by(|&left, &right| p[left].total_cmp(&p[right]));
    let (mut adjusted, count) = (p.to_vec(), p.len() as f64);
    match correction {
        Correction::BenjaminiHochberg => {
            let mut least = 1.0_f64;
            for (rank, &row) in order.iter().enumerate().rev() {
                least = least.min(p[row] * count / (rank + 1) as f64);
                adjusted[row] = least;
            }
        }
        Correction::Holm => {
            let mut most = 0.0_f64;
            for (rank, &row) in order.iter().enumerate() {
                most = most.max(p[row] * (count - rank as f64));
                adjusted[row] = most.min(1.0);
            }
        }
        Correction::None => {}
    }
    adjusted
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn adjusted_values_keep_the_order_of_the_raw_ones() {
        let p = [0.375, 0.0625, 0.75, 0.078125];
        assert_eq!(adjust(&p, Correction::BenjaminiHochberg), [0.5, 0.15625, 0.75, 0.15625]);
        assert_eq!(adjust(&p, Correction::Holm), [0.75, 0.25, 0.75, 0.25]);
    }
}
