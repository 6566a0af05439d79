//! The automata of a report in Graphviz's language.

use whyslow_model::{Cell, Error, OrderedMap, Report, Result, percent};

use super::tables::{END, START};

/// The automata in a report of `behaviour` as one Graphviz graph, with a cluster per program.
pub fn automata_as_dot(report: &Report) -> Result<String> {
    let missing = || Error::usage("only a report of `behaviour` can be drawn");
    let mut programs: OrderedMap<&str, Vec<String>> = OrderedMap::default();
    let sites = columns(report, "sites", ["program", "site", "count_formula"]).ok_or_else(missing)?;
    for [program, site, count] in sites {
        let (program, site) = (text(program), text(site));
        let count = count.as_str().filter(|&count| count != "1").map(|count| format!("\ncalls: {count}"));
        let label = quoted(&format!("{site}{}", count.unwrap_or_default()));
        programs.entry(program).or_default().push(format!("{} [label={label}]", node(program, site)));
    }
    let edges =
        columns(report, "edges", ["program", "from", "to", "guard", "probability"]).ok_or_else(missing)?;
    for [program, from, to, guard, probability] in edges {
        let program = text(program);
        let chance = probability.as_f64().filter(|&probability| probability < 1.0).map(percent);
        let style = if chance.is_some() { "dashed" } else { "solid" };
        let label = quoted(
            &guard.as_str().map(str::to_owned).into_iter().chain(chance).collect::<Vec<_>>().join(", "),
        );
        let [from, to] = [from, to].map(|site| node(program, text(site)));
        programs.entry(program).or_default().push(format!("{from} -> {to} [label={label}, style={style}]"));
    }

    let mut dot = String::from("digraph behaviour {\n  node [shape=box];\n");
    for (position, (program, statements)) in programs.iter().enumerate() {
        dot += &format!("  subgraph cluster_{position} {{\n    label={};\n", quoted(program));
        let ends =
            [START, END].map(|end| format!("{} [label={}, shape=oval]", node(program, end), quoted(end)));
        dot.extend(ends.iter().chain(statements).map(|statement| format!("    {statement};\n")));
        dot += "  }\n";
    }
    Ok(dot + "}\n")
}

fn columns<'a, const N: usize>(
    report: &'a Report,
    table: &str,
    names: [&str; N],
) -> Option<Vec<[&'a Cell; N]>> {
    let table = report.table(table)?;
    let position = |name: &&str| table.columns.iter().position(|column| column.name == *name);
    let positions: Vec<usize> = names.iter().map(position).collect::<Option<_>>()?;
    table
        .rows
        .iter()
        .map(|row| positions.iter().map(|&at| row.get(at)).collect::<Option<Vec<_>>>()?.try_into().ok())
        .collect()
}

fn text(cell: &Cell) -> &str {
    cell.as_str().unwrap_or_default()
}

fn node(program: &str, site: &str) -> String {
    quoted(&format!("{program}: {site}"))
}

fn quoted(text: &str) -> String {
    let escaped = text.replace('\\', r"\\").replace('"', "\\\"").replace('\n', r"\n");
    format!("\"{}\"", escaped.replace(char::is_control, " "))
}
