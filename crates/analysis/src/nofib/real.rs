//! Arithmetic and printing as nofib-analyse does them: in 32 bits, rounding the shortest decimals.

/// The width in which a table's figures are computed. Values travel as `f64` in either.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Precision {
    Single,
    /// For CPU counters, which outgrow 24 bits within milliseconds.
    Double,
}

impl Precision {
    /// Rounding the result of one operation gives what that operation gives in this width.
    pub fn round(self, value: f64) -> f64 {
        match self {
            Self::Single => f64::from(value as f32),
            Self::Double => value,
        }
    }

    pub fn sum(self, values: impl IntoIterator<Item = f64>) -> f64 {
        values.into_iter().fold(0.0, |sum, value| self.round(sum + self.round(value)))
    }

    pub fn ln(self, value: f64) -> f64 {
        match self {
            Self::Single => f64::from((value as f32).ln()),
            Self::Double => value.ln(),
        }
    }

    pub fn exp(self, value: f64) -> f64 {
        match self {
            Self::Single => f64::from((value as f32).exp()),
            Self::Double => value.exp(),
        }
    }

    /// The mean, and the standard deviation with n as its divisor.
    pub fn mean_and_deviation(self, values: &[f64]) -> (f64, f64) {
        let (n, sum) = (values.len() as f64, self.sum(values.iter().copied()));
        let mean = self.round(sum / n);
        let spread = match self {
            Self::Single => {
                let squares = self.sum(values.iter().map(|&value| self.round(value).powi(2)));
                // Cancellation can leave this below zero, where nofib-analyse prints NaN.
                self.round(self.round(n * squares) - self.round(sum * sum)).max(0.0)
            }
            Self::Double => n * self.sum(values.iter().map(|value| (value - mean).powi(2))),
        };
        (mean, self.round(self.round(spread.sqrt()) / n))
    }

    /// `value` with `decimals` decimals. Haskell rounds the shortest digits that identify the value,
    /// not the value itself, and a half goes to the even digit.
    pub fn fixed(self, value: f64, decimals: usize) -> String {
        let sign = if value.is_sign_negative() { "-" } else { "" };
        let shortest = match self {
            _ if value.is_nan() => return "NaN".to_owned(),
            _ if value.is_infinite() => return format!("{sign}Infinity"),
            Self::Single => (value.abs() as f32).to_string(),
            Self::Double => value.abs().to_string(),
        };
        let (whole, fraction) = shortest.split_once('.').unwrap_or((&shortest, ""));
        let (kept, dropped) = fraction.split_at(fraction.len().min(decimals));
        let digits = format!("{whole}{kept:0<decimals$}");
        // A value with digits to drop has at most 17 in all.
        let digits = match digits.parse::<u64>() {
            Ok(scaled) if dropped > "5" || (dropped == "5" && scaled % 2 == 1) => {
                format!("{:0width$}", scaled + 1, width = digits.len())
            }
            _ => digits,
        };
        let (whole, fraction) = digits.split_at(digits.len() - decimals);
        format!("{sign}{whole}.{fraction}")
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_shortest_digits_are_rounded_half_to_even() {
        let single = |value: f64, decimals| Precision::Single.fixed(value, decimals);
        assert_eq!([single(0.35, 1), single(0.25, 1), single(0.251, 1)], ["0.4", "0.2", "0.3"]);
        assert_eq!([single(9.9996, 3), single(-0.01, 1), single(2.0, 3)], ["10.000", "-0.0", "2.000"]);
        assert_eq!(single(123_456_789_012.0, 3), "123456790000.000");
        assert_eq!(Precision::Double.fixed(123_456_789_012.0, 3), "123456789012.000");
    }
}
