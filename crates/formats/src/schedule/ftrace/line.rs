//! One line of ftrace text: `comm-tid [(tgid)] [cpu] [flags] seconds: event: body`.

/// The fields of an event line.
#[derive(Debug, PartialEq, Eq)]
pub(super) struct Line<'a> {
    pub comm: &'a str,
    pub tid: u32,
    pub tgid: Option<u32>,
    pub cpu: u32,
    pub seconds: &'a str,
    pub event: &'a str,
    pub body: &'a str,
}

/// How far into a line its `[cpu]` may stand.
const CPU_WITHIN: usize = 256;

impl<'a> Line<'a> {
    /// A thread's name may hold anything, so each `[` is tried in turn.
    pub fn parse(text: &'a str) -> Option<Self> {
        let start = &text.as_bytes()[..text.len().min(CPU_WITHIN)];
        memchr::memchr_iter(b'[', start).find_map(|bracket| Self::around(text, bracket))
    }

    fn around(text: &'a str, bracket: usize) -> Option<Self> {
        let (cpu, rest) = text[bracket + 1..].split_once(']')?;
        let cpu = cpu.parse().ok()?;
        let (mut word, mut rest) = first_word(rest);
        if seconds(word).is_none() {
            (word, rest) = first_word(rest);
        }
        let seconds = seconds(word)?;

        let mut task = text[..bracket].trim_ascii();
        let mut tgid = None;
        if let Some((before, inside)) = task.strip_suffix(')').and_then(|task| task.rsplit_once('(')) {
            (task, tgid) = (before.trim_ascii_end(), inside.trim_ascii().parse().ok());
        }
        let (comm, tid) = task.rsplit_once('-')?;

        let (mut event, mut body) = rest.split_once(':').unwrap_or((rest, ""));
        // trace-cmd writes `print: tracing_mark_write: ...`, and some vendors' kernels `print: B|...`.
        if event == "print" {
            let named = body.split_once(':').filter(|(name, _)| !name.contains('|'));
            (event, body) = named.map_or((MARK, body), |(_, body)| (MARK, body));
        }
        let event = if event == "0" || event.ends_with(MARK) { MARK } else { event };
        Some(Self { comm, tid: tid.parse().ok()?, tgid, cpu, seconds, event, body: body.trim_ascii() })
    }
}

pub(super) const MARK: &str = "tracing_mark_write";

fn first_word(text: &str) -> (&str, &str) {
    let text = text.trim_ascii_start();
    let (word, rest) =
        text.split_at(text.bytes().position(|byte| byte.is_ascii_whitespace()).unwrap_or(text.len()));
    (word, rest.trim_ascii_start())
}

fn seconds(word: &str) -> Option<&str> {
    let number = word.strip_suffix(':')?;
    let (whole, fraction) = number.split_once('.')?;
    [whole, fraction]
        .iter()
        .all(|part| !part.is_empty() && part.bytes().all(|byte| byte.is_ascii_digit()))
        .then_some(number)
}

/// The word after `key` in `body`.
pub(super) fn field<'a>(body: &'a str, key: &str) -> Option<&'a str> {
    body.rsplit_once(key).map(|(_, rest)| rest.split(' ').next().unwrap_or(rest))
}

/// One side of a switch, or the thread that is woken.
#[derive(Debug, PartialEq, Eq)]
pub(super) struct Named<'a> {
    pub comm: &'a str,
    pub tid: u32,
}

/// (outgoing thread, its state, incoming thread), in the kernel's form or in trace-cmd's.
pub(super) fn switch(body: &str) -> Option<(Named<'_>, &str, Named<'_>)> {
    if let Some(rest) = body.strip_prefix("prev_comm=") {
        let (prev, next) = rest.split_once("==> next_comm=")?;
        // Without the priority, the line was cut, perhaps inside the id.
        let next = keyed(next.rsplit_once(" next_prio=")?.0, " next_pid=")?;
        return Some((keyed(prev, " prev_pid=")?, field(prev, "prev_state=")?, next));
    }
    let (prev, next) = body.split_once(" ==> ")?;
    Some((compact(prev)?, prev.rsplit(' ').next()?, compact(next)?))
}

pub(super) fn woken(body: &str) -> Option<Named<'_>> {
    match body.strip_prefix("comm=") {
        Some(rest) => keyed(rest.rsplit_once(" prio=")?.0, " pid="),
        None => compact(body),
    }
}

/// `comm<key>tid ...`
fn keyed<'a>(text: &'a str, key: &str) -> Option<Named<'a>> {
    let (comm, rest) = text.rsplit_once(key)?;
    Some(Named { comm, tid: first_word(rest).0.parse().ok()? })
}

/// `comm:tid [prio] ...`
fn compact(text: &str) -> Option<Named<'_>> {
    let (comm, tid) = text.rsplit_once(" [")?.0.rsplit_once(':')?;
    Some(Named { comm, tid: tid.parse().ok()? })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_layout_gives_the_same_fields() {
        for (head, comm, tgid) in [
            ("  irq/3-ARM64 s-77 [001]", "irq/3-ARM64 s", None),
            ("a[2] (x)-77  (   70) [001] d..2", "a[2] (x)", Some(70)),
            ("<...>-77 (-------) [001] ..L.1.1", "<...>", None),
        ] {
            for event in ["tracing_mark_write:", "0:", "print:   tracing_mark_write:", "print:"] {
                let text = format!("{head} 50.000100: {event} B|70|a: [b] ");
                let expected = Line {
                    comm,
                    tid: 77,
                    tgid,
                    cpu: 1,
                    seconds: "50.000100",
                    event: MARK,
                    body: "B|70|a: [b]",
                };
                assert_eq!(Line::parse(&text), Some(expected), "{text}");
            }
        }
        assert_eq!(Line::parse("prog-1 4242 [000] 1.500000: cycles:"), None);
    }

    #[test]
    fn a_switch_is_split_at_its_keys() {
        let expected =
            Some((Named { comm: "my pid=3", tid: 7 }, "R+", Named { comm: "kworker/0:1", tid: 9 }));
        let kernel = "prev_comm=my pid=3 prev_pid=7 prev_prio=120 prev_state=R+ ==> next_comm=kworker/0:1 next_pid=9 next_prio=1";
        assert_eq!(switch(kernel), expected);
        assert_eq!(switch("my pid=3:7 [120] R+ ==> kworker/0:1:9 [1]"), expected);
        assert_eq!(
            woken("kworker/0:1:9 [120] success=1 CPU:000"),
            Some(Named { comm: "kworker/0:1", tid: 9 })
        );
    }
}
