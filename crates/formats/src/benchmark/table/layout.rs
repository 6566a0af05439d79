//! Which column is what.

use whyslow_model::{Better, Error, Result};

/// The headers that need no `--csv-columns`: (columns that must be there, what to read).
const KNOWN: [(&[&str], &str); 3] = [
    (
        &["command", "time_wall_clock_mean"],
        "name=command,value=time_wall_clock_mean,stddev=time_wall_clock_stddev,unit=time_wall_clock_unit,metric=time",
    ),
    (
        &["command", "mean", "stddev", "median", "user", "system"],
        "name=command,value=mean,stddev=stddev,unit=s,metric=time",
    ),
    (
        &["benchmark", "mode", "threads", "samples", "score", "unit"],
        "name=benchmark,metric=mode,value=score,unit=unit",
    ),
];
/// How hyperfine and JMH head the column of a parameter.
const PARAMETER_PREFIXES: [&str; 2] = ["parameter_", "Param: "];

/// A column, or one word for all rows.
#[derive(Clone, Debug)]
pub(super) enum Field {
    Column(usize),
    Fixed(String),
}

#[derive(Debug, Default)]
pub(super) struct Layout {
    pub names: Vec<usize>,
    pub parameters: Vec<(String, usize)>,
    pub values: Vec<usize>,
    pub metric: Option<Field>,
    pub unit: Option<Field>,
    pub deviation: Option<Field>,
    pub n: Option<Field>,
    pub better: Option<Better>,
    /// Whether the rows are commands to be compared with each other.
    pub are_alternatives: bool,
}

impl Layout {
    pub fn known(header: &[String]) -> Option<Self> {
        let has = |name: &&str| position(header, name).is_some();
        let long = || {
            let name = ["benchmark", "name"].into_iter().find(has)?;
            let optional = ["unit", "metric"].into_iter().filter(has).map(|role| format!(",{role}={role}"));
            (name == "benchmark" || has(&"unit"))
                .then(|| format!("name={name},value=value{}", optional.collect::<String>()))
        };
        let tool = KNOWN.iter().position(|(columns, _)| columns.iter().all(has));
        let request = tool.map(|tool| KNOWN[tool].1.to_owned()).or_else(long)?;
        let mut layout = Request::parse(&request).ok()?.resolve(header).ok()?;
        layout.are_alternatives = tool.is_some() && has(&"command");
        for (column, heading) in header.iter().enumerate() {
            let name = PARAMETER_PREFIXES.iter().find_map(|prefix| heading.strip_prefix(prefix));
            layout.parameters.extend(name.map(|name| (name.to_owned(), column)));
        }
        Some(layout)
    }

    /// As `--csv-columns` would say it.
    pub fn describe(&self, header: &[String]) -> String {
        let columns = [("name", &self.names), ("value", &self.values)];
        let columns = columns
            .into_iter()
            .flat_map(|(role, columns)| columns.iter().map(move |&at| (role, &header[at])));
        let fields = self.fields().filter_map(|(role, field)| match field.as_ref()? {
            Field::Column(at) => Some((role, &header[*at])),
            Field::Fixed(word) => Some((role, word)),
        });
        columns.chain(fields).map(|(role, text)| format!("{role}={text}")).collect::<Vec<_>>().join(",")
    }

    pub fn uses(&self, column: usize) -> bool {
        self.names
            .iter()
            .chain(&self.values)
            .chain(self.parameters.iter().map(|(_, at)| at))
            .any(|&at| at == column)
            || self.fields().any(|(_, field)| matches!(field, Some(Field::Column(at)) if *at == column))
    }

    fn fields(&self) -> impl Iterator<Item = (&'static str, &Option<Field>)> {
        [("metric", &self.metric), ("unit", &self.unit), ("stddev", &self.deviation), ("n", &self.n)]
            .into_iter()
    }
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum Role {
    Name,
    Parameter,
    Value,
    Metric,
    Unit,
    Deviation,
    Repetitions,
    Direction(Better),
}

/// The argument of `--csv-columns`.
pub(super) struct Request(Vec<(Role, String)>);

impl Request {
    pub fn parse(text: &str) -> Result<Self> {
        let usage = |problem: String| {
            Error::usage(format!(
                "--csv-columns: {problem}; it takes name=COLUMN, value=COLUMN, param=COLUMN, unit=, metric=, \
                 stddev=, n= and better=lower|higher|neither, joined by commas"
            ))
        };
        let pair = |pair: &str| {
            let (role, column) = pair.split_once('=').unwrap_or(("", pair));
            let role = match (role.trim(), column.trim()) {
                ("name" | "key", _) => Role::Name,
                ("param", _) => Role::Parameter,
                ("value", _) => Role::Value,
                ("metric", _) => Role::Metric,
                ("unit", _) => Role::Unit,
                ("stddev", _) => Role::Deviation,
                ("n", _) => Role::Repetitions,
                ("better", "lower") => Role::Direction(Better::Lower),
                ("better", "higher") => Role::Direction(Better::Higher),
                ("better", "neither") => Role::Direction(Better::Neither),
                _ => return Err(usage(format!("'{pair}' is not understood"))),
            };
            Ok((role, column.trim().to_owned()))
        };
        let pairs: Vec<_> = text.split(',').map(pair).collect::<Result<_>>()?;
        let count = |wanted| pairs.iter().filter(|(role, _)| *role == wanted).count();
        match (count(Role::Value), count(Role::Metric) + count(Role::Deviation)) {
            (0, _) => Err(usage("no value column is named".to_owned())),
            (2.., 1..) => Err(usage("metric= and stddev= go with one value column".to_owned())),
            _ => Ok(Self(pairs)),
        }
    }

    /// The error is a column that `header` lacks.
    pub fn resolve(&self, header: &[String]) -> Result<Layout, &str> {
        let mut layout = Layout::default();
        for (role, text) in &self.0 {
            let column = position(header, text).ok_or(text.as_str());
            let field = || Some(column.map_or(Field::Fixed(text.clone()), Field::Column));
            match role {
                Role::Name => layout.names.push(column?),
                Role::Parameter => layout.parameters.push((text.clone(), column?)),
                Role::Value => layout.values.push(column?),
                // A column of values may well be headed by their unit or their metric.
                Role::Metric | Role::Unit if self.0.contains(&(Role::Value, text.clone())) => {
                    let word = Some(Field::Fixed(text.clone()));
                    if *role == Role::Unit { layout.unit = word } else { layout.metric = word }
                }
                Role::Metric => layout.metric = field(),
                Role::Unit => layout.unit = field(),
                Role::Deviation => layout.deviation = Some(Field::Column(column?)),
                Role::Repetitions if text.parse::<u64>().is_ok() => layout.n = field(),
                Role::Repetitions => layout.n = Some(Field::Column(column?)),
                Role::Direction(better) => layout.better = Some(*better),
            }
        }
        Ok(layout)
    }
}

fn position(header: &[String], name: &str) -> Option<usize> {
    let exact = header.iter().position(|heading| heading == name);
    exact.or_else(|| header.iter().position(|heading| heading.eq_ignore_ascii_case(name)))
}
