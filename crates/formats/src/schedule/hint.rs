//! A task's fields, from the text that a timeline gives it.
//!
//! ```text
//! [0-0-1-0-5] Executing SeqNo:0 TaskId:1 pSgId:5 Function:, hash:10383622145683144615
//! Task:[0-0-1], rootHash:1392, callOpMagic:10008, leafHash:1038, TaskId:1
//! ```

use std::str::FromStr;

use whyslow_model::Task;

/// The task that `hint` describes, without its core and times. `None` if it describes none.
pub(super) fn task(hint: &str) -> Option<Task> {
    // The function's name is free text, so no field is looked for in it.
    let (fields, rest) = hint.split_once("Function:").unwrap_or((hint, ""));
    let (label, hash) = rest.rsplit_once(", hash:").unwrap_or((rest, ""));
    let batch = number(fields, "SeqNo:").or_else(|| number(fields, "Task:["));
    Some(Task {
        key: (batch.unwrap_or(0), number(fields, "TaskId:")?).into(),
        subgraph: number(fields, "pSgId:"),
        hash: number(hash, "").or_else(|| number(fields, "leafHash:")),
        label: label.into(),
        is_virtual: fields.ends_with(" Virtual "),
        ..Task::default()
    })
}

fn number<T: FromStr>(text: &str, key: &str) -> Option<T> {
    let rest = text.split_once(key)?.1.trim_start();
    let end = rest.char_indices().find(|&(at, each)| !(each.is_ascii_digit() || at == 0 && each == '-'));
    rest[..end.map_or(rest.len(), |(at, _)| at)].parse().ok()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_missing_field_is_missing_and_a_name_forges_none() {
        let join = task("Executing TaskId:5000000000").unwrap();
        assert_eq!((join.key.id, join.subgraph, join.hash), (5_000_000_000, None, None));
        let odd =
            task("Executing SeqNo:2 TaskId:1 Function:pSgId:9, hash:3, hash:18446744073709551615").unwrap();
        assert_eq!((odd.key.sequence, odd.subgraph, odd.hash), (2, None, Some(u64::MAX)));
        assert_eq!(&*odd.label, "pSgId:9, hash:3");
        assert_eq!(task("Device Machine Thread: 0"), None);
    }
}
