//! The parameters that a benchmark's name holds.

use whyslow_model::{Parameter, Parameters};

use super::units;

/// Splits `Sort/n=8/random/100` into the family `Sort/random` and the parameters `n` and `arg`.
/// `assign` stands between a parameter's name and its value. A name without parameters has no family.
pub(super) fn split(name: &str, assign: char) -> (Option<String>, Parameters) {
    let mut parameters = Parameters::new();
    let Some((first, parts)) = name.split_once('/') else { return (None, parameters) };
    let (mut family, mut unnamed) = (first.to_owned(), 0);
    for part in parts.split('/') {
        let assignments: Option<Vec<_>> = part.split(',').map(|each| assignment(each, assign)).collect();
        match (assignments, value(part)) {
            (Some(pairs), _) => {
                parameters.extend(pairs.into_iter().map(|(key, text)| (key.to_owned(), value(text))));
            }
            (None, number @ Parameter::Number(_)) => {
                unnamed += 1;
                parameters.insert(if unnamed == 1 { "arg".into() } else { format!("arg{unnamed}") }, number);
            }
            (None, Parameter::Word(word)) => family.extend(["/", &word]),
        }
    }
    (Some(family).filter(|_| !parameters.is_empty()), parameters)
}

fn assignment(text: &str, assign: char) -> Option<(&str, &str)> {
    text.split_once(assign).filter(|(key, value)| !key.is_empty() && !value.starts_with(assign))
}

/// A parameter's value, where `4k`, `4kB` and `4KiB` are numbers too.
fn value(text: &str) -> Parameter {
    let (digits, suffix) = text.split_at(text.trim_end_matches(char::is_alphabetic).len());
    match (Parameter::parse(digits), units::multiplier(suffix).or_else(|| units::bytes(suffix))) {
        (Parameter::Number(number), Some(factor)) => Parameter::Number(number * factor),
        _ => Parameter::Word(text.to_owned()),
    }
}

/// `name` followed by its parameters: `sort/n=8/order=random`.
pub(super) fn with_parameters(name: &str, parameters: &Parameters) -> String {
    parameters.iter().fold(name.to_owned(), |name, (key, value)| format!("{name}/{key}={value}"))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_name_splits_into_family_and_parameters() {
        let joined = |name, assign| {
            let (family, parameters) = split(name, assign);
            family.map(|family| with_parameters(&family, &parameters))
        };
        assert_eq!(joined("Sort/n=4KiB/random/10/2", '=').unwrap(), "Sort/random/arg=10/arg2=2/n=4096");
        assert_eq!(joined("Get/keys=8,kind=hot", '=').unwrap(), "Get/keys=8/kind=hot");
        assert_eq!(joined("BM_Add/std::list/threads:2", ':').unwrap(), "BM_Add/std::list/threads=2");
        assert_eq!(joined("Sort/random", '='), None);
    }
}
