//! Masks credentials and environments, since a page is made to be sent to others.
//!
//! A secret is known by the name that it stands under, or by the prefix that its issuer gives it. In a span's
//! arguments any name counts. Elsewhere only a URL's parts and a command's options and variables do, since
//! `token=5` in a benchmark's name is no secret.

use std::borrow::Cow;
use std::ops::Range;
use std::sync::LazyLock;

use regex::Regex;
use serde_json::Value;
use whyslow_model::{OrderBy, OrderedSet};

const MASK: &str = "(masked)";

/// A name with one of these in it is a credential's.
const TELLING_PARTS: [&str; 6] =
    ["password", "passwd", "passphrase", "secret", "credential", "authorization"];
/// So is one that ends in one of these, whatever separates its words.
const TELLING_ENDS: [&str; 23] = [
    "token",
    "tokens",
    "cookie",
    "cookies",
    "sessionid",
    "apikey",
    "apikeyid",
    "apikeys",
    "accesskey",
    "accesskeyid",
    "accountkey",
    "authkey",
    "clientkey",
    "encryptionkey",
    "licensekey",
    "masterkey",
    "privatekey",
    "sessionkey",
    "signingkey",
    "sshkey",
    "subscriptionkey",
    "envvar",
    "envvars",
];
/// These are too short to look for inside a word.
const TELLING_LAST_WORDS: [&str; 7] = ["auth", "bearer", "dsn", "jwt", "oauth", "pat", "pwd"];
const ENVIRONMENTS: [&str; 5] = ["env", "environ", "environment", "envp", "envs"];
/// Last words that say only in what form a value is held, as in `auth_header`.
const FORMS: [&str; 15] = [
    "value",
    "values",
    "header",
    "headers",
    "pem",
    "var",
    "vars",
    "variable",
    "variables",
    "list",
    "map",
    "dict",
    "str",
    "string",
    "json",
];
/// A `key` or a `pass` is a credential after one of these, unlike in `cache_key` or `render_pass`.
const OWNERS: [&str; 14] = [
    "admin",
    "anthropic",
    "aws",
    "database",
    "db",
    "ftp",
    "mysql",
    "openai",
    "postgres",
    "proxy",
    "redis",
    "root",
    "smtp",
    "stripe",
];
/// These mean a credential only as a parameter of a URL.
const TELLING_IN_URL: [&str; 7] = ["code", "key", "pass", "session", "sid", "sig", "signature"];
/// The tokens of GitHub, GitLab, Slack, Hugging Face, OpenAI and Anthropic, and the ids of AWS's keys.
const ISSUED: &str = r"(?-u:(?:gh[pousr]_|hf_)[A-Za-z0-9]{34,}|(?:github_pat_|glpat-|xox[abprs]-|sk-(?:proj|ant)-)[\w-]{20,}|sk-[A-Za-z0-9]{48}|A[KS]IA[A-Z2-7]{16})";

/// Text without a match holds nothing to mask. It spares nearly all spans the parsing of their arguments.
static HINT: LazyLock<Regex> = LazyLock::new(|| {
    regex(&format!(
        r"(?i-u:pass|secret|credential|auth|token|cookie|session|key|bearer|dsn|env|jwt|pwd|pat[[:punct:] ]|-u |--user|[?@]|\\u00)|{ISSUED}"
    ))
});
/// A name and what leads to its value: `a=`, `'a': `, `A: `, `A:`, `-a ` and the same in a URL inside a URL.
static NAMED: LazyLock<Regex> =
    LazyLock::new(|| regex(r#"(?-u)([\w.-]+)(?:["']? ?= ?|%3[Dd]|["'] ?: ?|: ?)|(-[\w-]+) +"#));
static TOKEN: LazyLock<Regex> = LazyLock::new(|| regex(&format!(r"(?-u:\b){ISSUED}")));
static USER_IN_URL: LazyLock<Regex> = LazyLock::new(|| regex(r#"://([^\s/?#"']+)@"#));

fn regex(pattern: &str) -> Regex {
    Regex::new(pattern).expect("the pattern is valid")
}

/// The secrets that have been masked so far, as (name, value).
#[derive(Default)]
pub(super) struct Secrets(OrderedSet<(String, String)>);

impl Secrets {
    /// One that many spans repeat counts once.
    pub fn count(&self) -> usize {
        self.0.len()
    }

    /// `json` with the secrets in its strings masked. It may be too large to parse into values.
    pub fn mask<'a>(&mut self, json: &'a str) -> Cow<'a, str> {
        let mut replacements = Vec::new();
        for place in string_literals(json).filter(|place| HINT.is_match(&json[place.clone()])) {
            let text: String = serde_json::from_str(&json[place.clone()]).unwrap_or_default();
            if let Cow::Owned(masked) = self.in_text(&text, text.starts_with('{')) {
                replacements.push((place, Value::from(masked).to_string()));
            }
        }
        replaced(json, replacements)
    }

    fn in_text<'a>(&mut self, text: &'a str, is_argument: bool) -> Cow<'a, str> {
        if is_argument
            && text.starts_with(['{', '['])
            && let Ok(mut value) = serde_json::from_str::<Value>(text)
        {
            return if self.in_value(&mut value) { value.to_string().into() } else { text.into() };
        }
        let users = USER_IN_URL.captures_iter(text).filter_map(|found| Some(("user", found.get(1)?.range())));
        let mut secrets: Vec<(&str, Range<usize>)> = users.collect();
        let mut masked_to = 0;
        for found in NAMED.captures_iter(text) {
            let (whole, (_, [name])) = (found.get_match(), found.extract());
            let (before, lead, rest) = (&text[..whole.start()], whole.as_str(), &text[whole.end()..]);
            let is_in_url =
                (before.ends_with(['?', '&', '#']) || before.ends_with("&amp;")) && lead.ends_with('=');
            let is_secret = match is_in_url {
                true => names_secret(name) || TELLING_IN_URL.contains(&last_word(name).as_str()),
                false => leads_to_secret(name, [before, lead, rest], is_argument),
            };
            if is_secret && whole.start() >= masked_to {
                masked_to = whole.end() + value_length(rest, lead, is_in_url);
                secrets.push((name, whole.end()..masked_to));
            }
        }
        let is_new = |place: &Range<usize>| !secrets.iter().any(|(_, named)| named.contains(&place.start));
        let issued: Vec<_> = TOKEN.find_iter(text).map(|found| found.range()).filter(is_new).collect();
        secrets.extend(issued.into_iter().map(|place| ("", place)));
        secrets.retain(|(name, place)| !place.is_empty() && !is_count(name, &text[place.clone()]));
        secrets.order_by_key(|(_, place)| place.start);
        self.0
            .extend(secrets.iter().map(|(name, place)| ((*name).to_owned(), text[place.clone()].to_owned())));
        replaced(text, secrets.into_iter().map(|(_, place)| (place, MASK.to_owned())).collect())
    }

    /// Whether anything was masked. serde_json bounds the depth.
    fn in_value(&mut self, value: &mut Value) -> bool {
        let mut is_changed = false;
        match value {
            Value::String(text) => {
                if let Cow::Owned(masked) = self.in_text(text, true) {
                    (*text, is_changed) = (masked, true);
                }
            }
            // A command line, or a header as a pair.
            Value::Array(items) => {
                let (is_pair, mut name) = (items.len() == 2, String::new());
                for item in items {
                    is_changed |= self.under_name(&name, item);
                    name = match item.as_str() {
                        Some(text)
                            if (is_pair || text.starts_with('-')) && !text.contains(['=', ' ', '/']) =>
                        {
                            text.to_owned()
                        }
                        _ => String::new(),
                    };
                }
            }
            Value::Object(members) => {
                // A header or a variable as `{"name": ..., "value": ...}`.
                let stated = ["name", "key"].iter().find_map(|key| members.get(*key)?.as_str());
                let stated = stated.unwrap_or_default().to_owned();
                for (key, member) in members {
                    is_changed |= self.under_name(if key == "value" { &stated } else { key }, member);
                }
            }
            _ => {}
        }
        is_changed
    }

    fn under_name(&mut self, name: &str, value: &mut Value) -> bool {
        if !names_secret(name) {
            return self.in_value(value);
        }
        let written = value.to_string();
        if ["null", "true", "false", "\"\""].contains(&written.as_str()) || is_count(name, &written) {
            return false;
        }
        self.0.insert((name.to_owned(), written));
        *value = MASK.into();
        true
    }
}

/// Whether `rest` starts with a secret, where `lead` is `name` with what joins it to its value.
fn leads_to_secret(name: &str, [before, lead, rest]: [&str; 3], is_argument: bool) -> bool {
    let value = || rest.split(' ').next().unwrap_or_default();
    let starts_word = !before.ends_with(|each: char| each.is_alphanumeric() || "/:".contains(each));
    let joint = &lead[name.len()..];
    let is_option = name.starts_with('-') && starts_word && !rest.starts_with("--");
    if is_option && ["-u", "--user"].contains(&name) {
        return value().contains(':');
    }
    if !names_secret(name) {
        false
    } else if !is_argument {
        // `NODE_ENV=test` may be all that tells two commands apart.
        let is_variable = joint == "=" && starts_word && is_in_capitals(name);
        (is_option || is_variable) && (!names_environment(name) || value().contains('='))
    } else if joint == ":" {
        // A header, but not `std::env::var`, `//auth:80` or `secrets.py:12`.
        starts_word && !name.contains('.') && !rest.starts_with([':', '/'])
    } else {
        is_option || !joint.trim().is_empty()
    }
}

fn is_in_capitals(name: &str) -> bool {
    !name.contains(|each: char| each.is_ascii_lowercase())
}

fn names_environment(name: &str) -> bool {
    ENVIRONMENTS.contains(&last_word(without_forms(name)).as_str())
}

/// `token` of `token_value`.
fn without_forms(mut name: &str) -> &str {
    while FORMS.contains(&last_word(name).as_str()) {
        name = without_last_word(name);
    }
    name
}

fn without_last_word(name: &str) -> &str {
    let name = name.trim_end_matches(|each: char| !each.is_ascii_alphabetic());
    &name[..name.len() - last_word(name).len()]
}

fn names_secret(name: &str) -> bool {
    let name = without_forms(name);
    let owner = last_word(without_last_word(name));
    let is_owned = OWNERS.contains(&owner.as_str()) || !owner.is_empty() && is_in_capitals(name);
    let letters: String = name.chars().filter(char::is_ascii_alphabetic).collect::<String>().to_lowercase();
    TELLING_PARTS.iter().any(|part| letters.contains(part))
        || TELLING_ENDS.iter().any(|end| letters.ends_with(end))
        || TELLING_LAST_WORDS.contains(&last_word(name).as_str())
        || names_environment(name)
        || is_owned && ["key", "pass"].contains(&last_word(name).as_str())
}

/// Of `client_env`, `clientEnv` and `CLIENT-ENV` alike.
fn last_word(name: &str) -> String {
    let word = name.rsplit(|each: char| !each.is_ascii_alphabetic()).find(|word| !word.is_empty());
    let word = word.unwrap_or_default();
    let is_boundary = |pair: &[u8]| pair[0].is_ascii_lowercase() && pair[1].is_ascii_uppercase();
    word[word.as_bytes().windows(2).rposition(is_boundary).map_or(0, |at| at + 1)..].to_lowercase()
}

/// A language model's tokens are counted and numbered.
fn is_count(name: &str, value: &str) -> bool {
    let value = value.trim_end_matches(|each: char| each.is_ascii_punctuation());
    last_word(without_forms(name)).starts_with("token") && value.len() < 10 && value.parse::<f64>().is_ok()
}

/// The length of the value at the start of `rest`, which follows `lead`.
fn value_length(rest: &str, lead: &str, is_in_url: bool) -> usize {
    let until = |ends: &[char]| rest.find(ends).unwrap_or(rest.len());
    match rest.chars().next() {
        _ if is_in_url => until(&['&', '#', ' ', '\n', '"', '\'']),
        Some(quote @ ('"' | '\'')) => quoted_length(rest, quote as u8),
        // A collection, whose end cannot be known for sure.
        _ if rest[..until(&[' '])].contains(['{', '[']) => rest.len(),
        // A header, such as `Authorization: Bearer 123`.
        _ if lead.ends_with(':') => until(&['\n', '\r', '"', '\'']),
        _ if lead.ends_with(": ") || rest.starts_with("Bearer ") => until(&['\n', '\r']),
        _ => until(&[' ', '\n', '\t']),
    }
}

/// The length of the string at the start of `text`, with its quotes.
fn quoted_length(text: &str, quote: u8) -> usize {
    let mut at = 1;
    while let Some(&byte) = text.as_bytes().get(at) {
        if byte == quote {
            return at + 1;
        }
        at += if byte == b'\\' { 2 } else { 1 };
    }
    text.len()
}

fn string_literals(json: &str) -> impl Iterator<Item = Range<usize>> {
    let mut end = 0;
    std::iter::from_fn(move || {
        let start = end + json[end..].find('"')?;
        end = start + quoted_length(&json[start..], b'"');
        Some(start..end)
    })
}

/// `replacements` are in order of their starts. One that overlaps the one before extends it.
fn replaced(text: &str, replacements: Vec<(Range<usize>, String)>) -> Cow<'_, str> {
    if replacements.is_empty() {
        return text.into();
    }
    let (mut result, mut done) = (String::new(), 0);
    for (place, replacement) in replacements {
        if place.start >= done {
            result.extend([&text[done..place.start], &replacement]);
        }
        done = done.max(place.end);
    }
    (result + &text[done..]).into()
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::*;

    /// A string of a page after masking, and the count.
    fn masked(text: &str) -> (String, usize) {
        let mut secrets = Secrets::default();
        let page = json!([text, 1, text]).to_string();
        let page: Value = serde_json::from_str(&secrets.mask(&page)).unwrap();
        (page[2].as_str().unwrap().to_owned(), secrets.count())
    }

    #[test]
    fn a_secret_is_masked_wherever_its_name_shows_it() {
        for arguments in [
            json!({"GITHUB_TOKEN": "hush", "kept": 1}),
            json!({"kept": {"x-api-key": "hush"}}),
            json!({"kept": [{"dbPassword": "hush"}]}),
            json!({"env": {"HOME": "hush", "USER": "hush"}, "kept": 1}),
            json!({"environmentVariables": ["A=hush"], "kept": 1}),
            json!({"url": "https://a.example/b?access_token=hush&kept=1"}),
            json!({"url": "https://a.example/b?kept=1&X-Amz-Signature=hush"}),
            json!({"kept": "https://a.example/?to=b%3Ftoken%3Dhush"}),
            json!({"url": "postgres://me:hush@kept/db"}),
            json!({"headers": [{"name": "Cookie", "value": "a=hush"}, {"name": "Accept", "value": "kept"}]}),
            json!({"headers": [["Authorization", "Basic hush"], ["Accept", "kept"]]}),
            json!({"headers": "Authorization: Bearer hush\r\nAccept: kept"}),
            json!({"command": "curl -H 'Authorization:Bearer hush' kept"}),
            json!({"command": "curl -u me:hush kept"}),
            json!({"command": "tool -v -token hush kept"}),
            json!({"argv": ["run", "--password", "hush", "kept"]}),
            json!({"command": "build --client_env=A=hush --kept"}),
            json!({"command": "AWS_SECRET_ACCESS_KEY='hush hush' kept"}),
            json!({"command": "login --api-key hush --kept"}),
            json!({"kwargs": "{'password': 'hush', 'kept': 1}"}),
            json!({"kept": "Popen(env={'A': 'hush', 'B': 'hush'})"}),
            json!({"body": r#"{"client_secret":"hush","kept":1}"#}),
        ] {
            let (text, count) = masked(&arguments.to_string());
            assert!(!text.contains("hush") && text.contains("kept") && text.contains(MASK), "{text}");
            assert!(serde_json::from_str::<Value>(&text).is_ok() && count == 1, "{text}: {count}");
        }
        assert_eq!(masked(r#"{"token": "hush", "cut": tr"#).0, r#"{"token": (masked), "cut": tr"#);
        assert_eq!(masked("GET /items?key=hush&page=2"), ("GET /items?key=(masked)&page=2".to_owned(), 1));
    }

    #[test]
    fn a_name_shows_a_secret_by_its_owner_or_despite_its_form() {
        let names = "DB_PASS dbPass OPENAI_KEY stripe_key token_value auth_header cookie_header private_key_pem \
                     env_var envVariables env_list pat github_pat azurePat";
        for name in names.split_whitespace() {
            assert!(!masked(&json!({name: "hush"}).to_string()).0.contains("hush"), "{name}");
        }
    }

    #[test]
    fn a_token_with_its_issuers_prefix_is_masked_under_any_name() {
        let body = "A2".repeat(18);
        for prefix in ["ghp_", "github_pat_", "glpat-", "xoxb-", "hf_", "sk-ant-"] {
            assert_eq!(masked(&format!("clone {prefix}{body} kept")), ("clone (masked) kept".to_owned(), 1));
            let (text, count) = masked(&json!({"x": format!("a\n{prefix}{body}")}).to_string());
            assert!(!text.contains(&body) && count == 1, "{text}");
        }
        assert_eq!(masked(&format!("TOKEN=ghp_{body}")), ("TOKEN=(masked)".to_owned(), 1));
    }

    #[test]
    fn a_command_is_masked_where_it_is_a_name() {
        let expected = "GITHUB_TOKEN=(masked) deploy --password (masked) --api-key=(masked)".to_owned();
        assert_eq!(masked("GITHUB_TOKEN=a deploy --password b --api-key=c"), (expected, 3));
    }

    #[test]
    fn what_only_resembles_a_secret_is_kept_as_written() {
        for text in [
            r#"{"num_tokens": 512, "token": 7, "token_count": "3", "id": 18446744073709551616}"#,
            r#"{"key": "cache/7", "author": "me", "venv": "/opt", "signature": "f(int)", "pass": "inline"}"#,
            r#"{"detail": "std::env::var", "has_password": false, "url": "http://auth:80/a@b?page=2"}"#,
            r#"{"cache_key": "a", "render_pass": "b", "value": "c", "at": "secrets.py:12", "a": "per-token cost"}"#,
            r#"{"path": "a", "compat": "b", "pattern": "c", "at": "hf_hub_download", "task": "sk-learn"}"#,
            "NODE_ENV=test serve --env prod --max-tokens 512",
            "BenchmarkLex/token=word/env=prod",
        ] {
            assert_eq!(masked(text), (text.to_owned(), 0));
        }
    }
}
