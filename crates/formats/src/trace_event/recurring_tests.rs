//! Events that recur with other digits must read as they do when each is parsed in full.

use whyslow_model::Wants;

use super::known::Known;
use super::skeletons::{Sight, Skeletons};
use super::*;
use crate::json::Strict;

/// Each `@` stands for a digit. A digit changes the meaning of `ac2g`, `id2`, a name, a lane or an input.
const PATTERNS: [&str; 12] = [
    r#""ph":"X","cat":"cpu_op","name":"aten::mm","pid":1,"tid":@,"ts":@@@@.@@@,"dur":@.@,"args":{"Ev Idx":@@,"Input type":["c10::Half"],"Input Dims":[[@,1@],[]]}"#,
    r#""ph":"X","cat":"cuda_runtime","name":"cudaLaunchKernel","pid":1,"tid":1,"ts":@@@@,"dur":@,"args":{"correlation":@@}"#,
    r#""ph":"X","cat":"kernel","name":"gemm_@<{lambda()}>","pid":0,"tid":7,"ts":"@@@@.@","dur":@e@,"args":{"correlation": "@@"}"#,
    r#""ph":"X","name":"open { @","pid":1,"tid":"t@","ts":-@@@.@@@@@,"dur":@@"#,
    r#""ph":"X","name":"shut } \u003@","pid":1,"tid":1,"ts":9@@@@@@@@@@@@@@@.@@@,"dur":@"#,
    r#""ph":"X","name":"Source","pid":1,"tid":2,"ts":@@@@,"dur":@,"args":{"detail":"file@.h","x":@x1f}"#,
    r#""ph":"s","cat":"ac@g","name":"flow","id":@,"pid":1,"tid":1,"ts":@@@@"#,
    r#""ph":"f","cat":"ac@g","name":"flow","id":@,"pid":0,"tid":7,"ts":@@@@,"bp":"e""#,
    r#""ph":"b","cat":"c","name":"async","id@":{"local":"0x@"},"pid":1,"tid":1,"ts":1@@@"#,
    r#""ph":"e","cat":"c","name":"async","id@":{"local":"0x@"},"pid":1,"tid":1,"ts":2@@@"#,
    r#""ph":"C","name":"load","pid":1,"ts":@@@@,"args":{"value":@@}"#,
    r#""ph":"@","name":"odd","pid":1,"tid":1,"ts":@@@@,"dur":@"#,
];

/// A trace whose events have a further member, which is the same in all of them unless they are to be `distinct`.
fn trace(seed: u64, distinct: bool) -> String {
    let mut random = fastrand::Rng::with_seed(seed);
    let event = |number: usize| {
        let pattern = PATTERNS[random.usize(..PATTERNS.len())];
        let members: String =
            pattern.chars().map(|each| if each == '@' { random.digit(4) } else { each }).collect();
        let letter =
            |place: u32| char::from(b'a' + (usize::from(distinct) * number / 26_usize.pow(place) % 26) as u8);
        format!(r#"{{"pad":"{}",{members}}}"#, String::from_iter((0..3).map(letter)))
    };
    format!("[{}]", (0..1500).map(event).collect::<Vec<_>>().join(",\n"))
}

fn described(text: &str, wants: &Wants, threads: usize) -> String {
    let mut context = Context { threads, ..Context::new(wants.clone()) };
    let run = read_in_chunks(&mut Source::of(text.as_bytes()), &mut context, 20_000).unwrap();
    let labels: Vec<_> = run.frames.iter().map(|frame| &run.strings[frame.label]).collect();
    let timeline = &run.timeline;
    let arguments: Vec<_> = timeline.spans().map(|(_, span)| timeline.all_arguments.get(span.tag)).collect();
    let lists =
        (&timeline.tracks, &timeline.tags, &timeline.links, &timeline.async_spans, &timeline.counters);
    format!("{labels:?} {:?} {lists:?} {arguments:?} {:?}", run.locations, context.diagnostics.into_vec())
}

#[test]
fn a_known_skeleton_reads_as_a_new_one_does() {
    let linked = Wants { all_arguments: false, ..Wants::everything() };
    for (seed, wants) in (1..).zip([Wants::default(), linked, Wants::everything()]) {
        let expected = described(&trace(seed, true), &wants, 1);
        for threads in [1, 3] {
            assert!(
                described(&trace(seed, false), &wants, threads) == expected,
                "{wants:?}, {threads} threads"
            );
        }
    }
}

#[test]
fn a_skeleton_is_known_from_its_third_sight_and_only_for_digits() {
    let mut skeletons = Skeletons::new();
    let mut times_known = |time: &str| {
        let text = format!(r#"{{"ph":"i","name":"a","ts":{time}}}{:64}"#, "");
        let (bytes, mut count) = (text.as_bytes(), 0);
        if let Sight::Recurring(skeleton) = skeletons.follow(bytes, 0, |_, _| count += 1).next {
            let mut event = event::Event::EMPTY;
            event.parse::<Strict>(bytes, 0).unwrap();
            skeletons.learn(skeleton, Known::new(event, bytes).unwrap());
        }
        count
    };
    assert_eq!(["12", "34", "90", "1/", "1:", "123", "56"].map(&mut times_known), [0, 0, 1, 0, 0, 0, 1]);
}
