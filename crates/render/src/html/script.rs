//! The viewer's modules as one script, since a page that may load nothing cannot import.

macro_rules! modules {
    ($($name:literal),* $(,)?) => {
        [$(($name, include_str!(concat!("../../viewer/", $name, ".js")))),*]
    };
}

/// Each comes after those that it imports.
const MODULES: &[(&str, &str)] = &modules![
    "text",
    "dom",
    "state",
    "theme",
    "data",
    "tooltip",
    "search",
    "grid",
    "chart/strips",
    "chart/chart",
    "chart/gestures",
    "timeline/spans",
    "timeline/bands",
    "timeline/paint",
    "timeline/panel",
    "timeline/timeline",
    "flame/tree",
    "flame/pane",
    "flame/flame",
    "plots/marks",
    "plots/bars",
    "plots/changes",
    "plots/curves",
    "plots/heat",
    "plots/automaton",
    "plots/catalogue",
    "plots/plots",
    "tables",
    "evidence",
    "findings",
    "help",
    "main",
];

/// Each module keeps its own scope, and shares what it exports.
pub(super) fn joined() -> String {
    let mut script = String::new();
    for (_, source) in MODULES {
        let (mut exported, mut body, mut is_importing) = (Vec::new(), String::new(), false);
        for line in source.lines() {
            if is_importing || line.starts_with("import ") {
                is_importing = !line.ends_with(';');
                continue;
            }
            let declaration = line.strip_prefix("export ");
            exported.extend(declaration.and_then(declared_name));
            let line = declaration.unwrap_or(line).trim_start();
            if !is_only_comment(line) {
                body.extend([line, "\n"]);
            }
        }
        let names = exported.join(", ");
        script += &format!("const {{ {names} }} = (() => {{\n{body}return {{ {names} }};\n}})();\n");
    }
    script
}

/// Code may follow a type annotation on its line. Prettier starts no line of code with an operator.
fn is_only_comment(line: &str) -> bool {
    let is_block = line.starts_with("/*") && line.split_once("*/").is_none_or(|(_, rest)| rest.is_empty());
    is_block || line.is_empty() || line.starts_with('*') || line.starts_with("//")
}

fn declared_name(declaration: &str) -> Option<&str> {
    let mut words = declaration.split(|each: char| !each.is_alphanumeric() && each != '_');
    words.find(|word| !["async", "function", "class", "const"].contains(word))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_import_is_of_an_earlier_module() {
        let file = |path: &'static str| path.rsplit('/').next().unwrap_or(path);
        let mut imports = 0;
        for (position, (name, source)) in MODULES.iter().enumerate() {
            let lines =
                source.lines().filter(|line| line.starts_with("import ") || line.starts_with("} from "));
            for path in lines.filter_map(|line| line.strip_suffix(".js\";")) {
                let is_earlier = MODULES[..position].iter().any(|(earlier, _)| file(earlier) == file(path));
                assert!(is_earlier, "{name}: {path}");
                imports += 1;
            }
        }
        assert!(imports > MODULES.len());
    }

    #[test]
    fn nothing_in_the_script_ends_its_element() {
        assert!(!joined().contains("</") && !joined().contains("<!--"));
    }
}
