//! The library's public items. They are read from rustdoc's pages, because its JSON leaves out what
//! is re-exported from the inner crates.

use std::fs;
use std::path::Path;
use std::process::Command;

use regex::Regex;

use super::snapshot;
use crate::support::root;

/// The first group of each match of `pattern`.
fn matches<'a>(html: &'a str, pattern: &str) -> Vec<&'a str> {
    let pattern = Regex::new(&format!("(?s){pattern}")).unwrap();
    pattern.captures_iter(html).map(|found| found.get(1).unwrap().as_str()).collect()
}

/// Code on one line, without markup.
fn plain(html: &str) -> String {
    let markup = Regex::new(r"(?s)<summary.*?</summary>|<a [^>]*tooltip.*?</a>|<[^>]*>").unwrap();
    let text = markup.replace_all(&html.replace("<div", " <div").replace("</div>", " "), "").into_owned();
    let text = text.replace("&lt;", "<").replace("&gt;", ">").replace("&#39;", "'").replace("&amp;", "&");
    text.split_whitespace().collect::<Vec<_>>().join(" ").replace("( ", "(").replace(", )", ")")
}

/// What one item's page promises. A type that cannot grow is promised whole, so adding to it is a break.
fn promises(page: &str) -> Vec<String> {
    let page = page.split(r#"id="blanket-implementations""#).next().unwrap();
    let (own, traits) = page.split_at(
        ["trait-implementations", "synthetic-implementations", "implementors"]
            .iter()
            .find_map(|id| page.find(&format!(r#"<h2 id="{id}""#)))
            .unwrap_or(page.len()),
    );
    let declaration = plain(matches(own, r#"<pre class="rust item-decl">(.*?)</pre>"#)[0]);
    let can_grow =
        ["#[non_exhaustive]", "private fields", ": Sealed"].iter().any(|mark| declaration.contains(mark));
    let head = if can_grow { declaration.split(['{', '(']).next().unwrap().trim() } else { &declaration };

    let members = [
        r#"<span id="structfield[^>]*>.*?<code>(.*?)</code>"#,
        r#"<section id="variant[^>]*>.*?<h3 class="code-header">(.*?)</h3>"#,
        r#"<h4 class="code-header">(.*?)</h4>"#,
    ];
    let members = members.iter().flat_map(|pattern| matches(own, pattern)).map(plain);
    let is_for_compiler = Regex::new(r"^impl.* (!\w+|Freeze|UnsafeUnpin|Structural\w+) for ").unwrap();
    let traits = matches(traits, r#"<h3 class="code-header">(.*?)</h3>"#).into_iter().map(plain);
    let traits = traits.filter(|line| !is_for_compiler.is_match(line));
    [head.to_owned()].into_iter().chain(members).chain(traits).collect()
}

#[test]
#[ignore = "runs rustdoc"]
fn the_library_keeps_its_promises() {
    let mut rustdoc = Command::new(env!("CARGO"));
    rustdoc.current_dir(root()).env("RUSTDOCFLAGS", "-D warnings");
    assert!(
        rustdoc.args(["doc", "--locked", "--no-deps", "--package", "whyslow"]).status().unwrap().success()
    );

    let pages = Path::new(env!("CARGO_TARGET_TMPDIR")).join("../doc/whyslow");
    let index = fs::read_to_string(pages.join("all.html")).unwrap();
    let mut lines = Vec::new();
    for link in matches(&index, r#"<li><a href="([\w/]+\.\w+\.html".*?)</a>"#) {
        let (file, name) = link.split_once("\">").unwrap();
        let page = fs::read_to_string(pages.join(file)).unwrap();
        lines.extend(promises(&page).into_iter().map(|line| format!("{}: {line}", plain(name))));
    }
    snapshot::check("rust", lines);
}
