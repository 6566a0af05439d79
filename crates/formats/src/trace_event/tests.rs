//! The reader on every phase and quirk, and against `serde_json` on generated files.

use proptest::prelude::*;
use proptest::test_runner::{Config, RngSeed};
use serde_json::{Value, json};
use whyslow_model::{Diagnostic, ErrorKind, LinkKind, Role, Run, Status, Wants, limits};

use super::*;
use crate::input::testing;

type Spans = Vec<(String, i64, i64)>;

fn everything() -> Wants {
    Wants { links: true, counters: true, instants: true, ..Wants::default() }
}

fn read_one(text: impl AsRef<[u8]>) -> (Run, Vec<Diagnostic>) {
    let (mut runs, diagnostics) = testing::read(text, everything()).unwrap();
    (runs.remove(0), diagnostics)
}

fn read_split(text: &[u8], chunk_bytes: usize, threads: usize) -> Result<(Spans, Vec<Diagnostic>)> {
    let mut context = Context { threads, ..Context::new(Wants { raw: true, ..everything() }) };
    let run = read_in_chunks(&mut Source::of(text), &mut context, chunk_bytes)?;
    Ok((spans(&run), context.diagnostics.into_vec()))
}

fn spans(run: &Run) -> Spans {
    run.timeline.spans().map(|(_, span)| (run.label(span.frame).to_owned(), span.start, span.end)).collect()
}

/// Names and times in microseconds.
fn expected(spans: &[(&str, i64, i64)]) -> Spans {
    spans.iter().map(|&(name, start, end)| (name.to_owned(), start * 1000, end * 1000)).collect()
}

fn counts(diagnostics: &[Diagnostic]) -> Vec<(&str, u64)> {
    diagnostics.iter().map(|each| (each.code, each.count)).collect()
}

fn span(name: &str, start: usize, duration: usize) -> String {
    format!(
        r#"{{"ph":"X","name":"{name}","pid":1,"tid":1,"ts":{start},"dur":{duration},"args":{{"n":[1,2]}}}}"#
    )
}

/// Far longer than the first read, so that chunks are really cut.
fn long_trace() -> Vec<String> {
    (0..200).map(|index| span(&format!("f{index}"), index * 10, 5)).collect()
}

#[test]
fn every_envelope_gives_the_same_spans() {
    let (a, b) = (span("a", 0, 5), span("b", 6, 1));
    for text in [
        format!("[{a},{b}]"),
        format!("\u{feff}[\r\n{a},\r\n{b},\r\n]\r\n"),
        format!("{a}\n{b}\n"),
        format!("[info] wrote a trace\n\n{{\"x\":[{{}}],\"traceEvents\":[{a},{b}],\"y\":NaN}}"),
    ] {
        let (run, diagnostics) = read_one(&text);
        assert_eq!((spans(&run), diagnostics), (expected(&[("a", 0, 5), ("b", 6, 7)]), vec![]), "{text}");
    }
}

#[test]
fn begins_and_ends_pair_by_time_before_they_nest() {
    let (run, diagnostics) = read_one(
        r#"[{"ph":"E","ts":1},{"ph":"E","name":"a","ts":8},{"ph":"B","name":"a","ts":2},{"ph":"B","name":"b","ts":3},
            {"ph":"E","name":"b","ts":9},{"ph":"X","name":"x","ts":2,"dur":1},
            {"ph":"B","name":"empty","ts":10},{"ph":"E","ts":10},{"ph":"B","name":"open","ts":11},
            {"ph":"i","name":"last","ts":20},{"ph":"M","name":"other","ts":99}]"#,
    );
    assert_eq!(
        spans(&run),
        expected(&[("a", 2, 9), ("x", 2, 3), ("b", 3, 8), ("empty", 10, 10), ("open", 11, 20)])
    );
    assert_eq!(counts(&diagnostics), [("stray_e", 1), ("unclosed_b", 1)]);
}

#[test]
fn begins_with_one_start_get_their_own_ends_in_any_order() {
    let event = |phase, name, time| format!(r#"{{"ph":"{phase}","name":"{name}","ts":{time}}}"#);
    let [outer, inner] = ["outer", "inner"].map(|name| event("B", name, 0));
    let named = [event("E", "outer", 9), event("E", "inner", 4)];
    let bare = [event("E", "", 9), event("E", "", 4)];
    for events in [
        [&inner, &named[1], &outer, &named[0]],
        [&inner, &bare[1], &outer, &bare[0]],
        [&inner, &outer, &named[1], &named[0]],
        [&outer, &bare[0], &inner, &bare[1]],
        [&outer, &inner, &bare[1], &bare[0]],
    ] {
        let text = format!("[{}]", events.map(String::as_str).join(","));
        assert_eq!(spans(&read_one(&text).0), expected(&[("outer", 0, 9), ("inner", 0, 4)]), "{text}");
    }
}

#[test]
fn null_elements_are_passed_over_wherever_a_chunk_ends() {
    let text = format!("[null,\n{},null]", long_trace().join(",null,"));
    assert_eq!(counts(&read_one(&text).1), [("no_phase", 201)]);
    for chunk_bytes in 1..40 {
        let (spans, diagnostics) = read_split(text.as_bytes(), chunk_bytes, 1).unwrap();
        assert_eq!((spans.len(), counts(&diagnostics)), (200, vec![("no_phase", 201)]), "{chunk_bytes}");
    }
}

#[test]
fn odd_values_are_kept_and_unusable_events_are_counted_by_cause() {
    let (run, diagnostics) = read_one(
        r#"[{"ph":"X","name":"a","tid":7,"ts":"-2.000","dur":1e0,"args":{"x":NaN,"y":-inf}},
            {"ph":"X","name":"b","tid":"7","ts":0,"dur":"2"},{"ph":"X","name":"c","tid":-8589934592,"ts":0,"dur":1e-06},
            {"ph":"X","ts":1},{"ph":"X","ts":1,"dur":-1},{"ph":"X","dur":1},{"ph":"X","ts":1e30,"dur":1},
            {"ph":"Z","ts":1},{"ph":"N","ts":1},{}]"#,
    );
    assert_eq!(spans(&run), expected(&[("a", -2, -1), ("b", 0, 2), ("c", 0, 0)]));
    assert_eq!(run.timeline.tracks.len(), 2);
    let causes =
        ["no_timestamp", "x_without_dur", "negative_dur", "unknown_phase", "no_phase", "untimed_phase"];
    assert_eq!(counts(&diagnostics), causes.into_iter().zip([2, 1, 1, 1, 1, 1]).collect::<Vec<_>>());
}

#[test]
fn unescaped_text_loses_no_event() {
    let names = [r"C:\temp\units", r#"f("a", "b")"#, r"ends\", "two\nlines", r#"5" disk"#];
    let odd_args = r#"{"ph":"X","name":"args","pid":1,"tid":1,"ts":9,"dur":0,"args":{"size":"5" disk"}}"#;
    let mut events: Vec<_> = names.iter().enumerate().map(|(index, name)| span(name, index, 1)).collect();
    events.extend([odd_args.to_owned(), odd_args.to_owned(), span("last", 10, 1)]);
    let (run, diagnostics) = read_one(format!("[{}]", events.join(",")));
    let read: Vec<_> = spans(&run).into_iter().map(|(name, ..)| name).collect();
    assert_eq!(read, [&names[..], &["args", "args", "last"]].concat());
    assert_eq!(counts(&diagnostics), [("unescaped_text", 7)]);
}

#[test]
fn a_trace_cut_anywhere_keeps_its_complete_events_with_one_warning() {
    let events = [span("a", 0, 1), span("b", 1, 1), span("c", 2, 1)];
    let text = format!("{{\"traceEvents\":[{}],\"meta\":{{\"a\":\"b\"}}}}", events.join(",\n"));
    let ends: Vec<_> = events.iter().map(|event| text.find(event).unwrap() + event.len()).collect();
    for cut in ends[0]..text.len() {
        let (run, diagnostics) = read_one(&text[..cut]);
        assert_eq!(run.timeline.span_count(), ends.iter().filter(|&&end| end <= cut).count(), "{cut}");
        assert_eq!(
            (counts(&diagnostics), run.info.status),
            (vec![("cut_short", 1)], Status::CutShort),
            "{cut}"
        );
        assert!(
            diagnostics[0]
                .byte
                .is_some_and(|byte| byte <= cut as u64 && byte as usize + events[0].len() > cut)
        );
    }
}

#[test]
fn damage_in_the_middle_is_reported_and_costs_only_the_events_it_touches() {
    let events = long_trace();
    let text = format!("[{}]", events.join(","));
    let first = text.find(&events[100]).unwrap();
    for start in first..first + events[100].len() {
        let mut damaged = text.clone().into_bytes();
        damaged[start..start + 3 * (events[100].len() + 1)].fill(0);
        let (spans, diagnostics) = read_split(&damaged, 64, 1).unwrap();
        assert!((196..=197).contains(&spans.len()), "{start}: {}", spans.len());
        assert_eq!(
            (counts(&diagnostics), diagnostics[0].byte),
            (vec![("damaged", 1)], Some(first as u64)),
            "{start}"
        );
    }
}

#[test]
fn a_second_trace_in_one_file_is_not_dropped_silently() {
    let (run, diagnostics) = read_one(format!("[{0}]\n[{0}]", span("a", 0, 1)));
    assert_eq!((counts(&diagnostics), run.info.status), (vec![("trailing_events", 1)], Status::CutShort));
}

#[test]
fn limits_are_refused_by_name() {
    let nested = |depth: usize| {
        format!(r#"[{{"ph":"X","ts":0,"dur":1,"args":{}{}}}]"#, "[".repeat(depth), "]".repeat(depth))
    };
    assert_eq!(read_one(nested(limits::JSON_DEPTH)).0.timeline.span_count(), 1);
    let long_name = format!("[{}]", span(&"n".repeat(limits::NAME_BYTES + 1), 0, 1));
    for (text, cause) in [(nested(limits::JSON_DEPTH + 1), "nests deeper"), (long_name, "a name")] {
        let error = testing::read(text, Wants::default()).unwrap_err();
        assert!(error.kind == ErrorKind::Limit && error.message.contains(cause), "{error}");
    }
}

#[test]
fn async_operations_pair_by_category_id_and_scope() {
    let (run, diagnostics) = read_one(
        r#"[{"ph":"b","cat":"c","name":"outer","id":1,"pid":1,"ts":0},{"ph":"b","cat":"c","name":"inner","id":1,"pid":1,"ts":1},
            {"ph":"e","cat":"c","name":"outer","id":1,"pid":2,"ts":2},{"ph":"e","cat":"c","name":"outer","id":1,"pid":1,"ts":3},
            {"ph":"e","cat":"c","id":1,"pid":1,"ts":4},
            {"ph":"e","name":"global","id2":{"global":"0x1"},"pid":2,"ts":7},{"ph":"b","name":"global","id2":{"global":"0x1"},"pid":1,"ts":5},
            {"ph":"S","name":"old","id":"0x2","ts":1},{"ph":"T","name":"old","id":"0x2","ts":2},{"ph":"F","name":"old","id":"0x2","ts":9}]"#,
    );
    let operations = run
        .timeline
        .async_spans
        .iter()
        .map(|each| (run.label(each.span.frame).to_owned(), each.span.start, each.span.end));
    assert_eq!(
        operations.collect::<Spans>(),
        expected(&[("outer", 0, 3), ("inner", 1, 4), ("old", 1, 9), ("global", 5, 7)])
    );
    assert_eq!((counts(&diagnostics), run.timeline.span_count()), (vec![("unpaired_async", 1)], 0));
}

#[test]
fn flows_and_correlations_become_links() {
    let (run, _) = read_one(
        r#"[{"ph":"X","name":"outer","tid":1,"ts":0,"dur":10},{"ph":"X","name":"send","tid":1,"ts":1,"dur":3},
            {"ph":"X","name":"relay","tid":2,"ts":5,"dur":3},{"ph":"X","name":"next","tid":2,"ts":9,"dur":1},
            {"ph":"f","name":"m","id":1,"tid":2,"ts":7},{"ph":"s","name":"m","id":1,"tid":1,"ts":2},{"ph":"t","name":"m","id":1,"tid":2,"ts":6},
            {"ph":"s","name":"n","id":1,"tid":1,"ts":5},{"ph":"f","bp":"e","name":"n","id":1,"tid":2,"ts":7},
            {"ph":"X","name":"out","tid":3,"ts":0,"dur":1,"bind_id":"0x9","flow_out":true},
            {"ph":"X","name":"in","tid":3,"ts":2,"dur":1,"bind_id":"0x9","flow_in":true},
            {"ph":"X","cat":"cuda_runtime","name":"anyLaunch","tid":3,"ts":4,"dur":1,"args":{"correlation": 12}},
            {"ph":"X","cat":"kernel","name":"gemm","pid":0,"tid":7,"ts":6,"dur":1,"args":{"correlation":12}}]"#,
    );
    let name = |at| run.label(run.timeline.span(at).frame);
    let links: Vec<_> =
        run.timeline.links.iter().map(|link| (name(link.from), name(link.to), link.kind)).collect();
    let flows = [("outer", "relay"), ("send", "relay"), ("relay", "next"), ("out", "in")];
    let flows = flows.map(|(from, to)| (from, to, LinkKind::Dependency));
    assert_eq!(links, [&flows[..], &[("anyLaunch", "gemm", LinkKind::Launch)]].concat());
}

#[test]
fn counters_instants_and_late_metadata_are_read() {
    let (run, _) = read_one(
        r#"[{"ph":"C","name":"cpu","pid":1,"ts":2,"args":{"user":"0.5","system":1}},{"ph":"C","name":"cpu","pid":1,"ts":1,"args":{"user":2}},
            {"ph":"X","name":"a","pid":1,"tid":2,"ts":0,"dur":1},{"ph":"I","name":"tick","pid":1,"tid":2,"ts":1},{"ph":"R","name":"all","s":"g","ts":1},
            {"ph":"M","name":"process_name","pid":1,"args":{"name":"app"}},{"ph":"M","name":"thread_name","pid":1,"tid":2,"args":{"name":"main"}}]"#,
    );
    let counters: Vec<_> =
        run.timeline.counters.iter().map(|each| (&*each.group, &*each.name, &each.samples[..])).collect();
    assert_eq!(
        counters,
        [("app (1)", "cpu user", &[(1000, 2.0), (2000, 0.5)][..]), ("app (1)", "cpu system", &[(2000, 1.0)])]
    );
    assert_eq!(run.locations[0].name, "app (1) / main (2)");
    assert_eq!(
        run.timeline.instants.iter().map(|each| each.location.is_some()).collect::<Vec<_>>(),
        [true, false]
    );
}

#[test]
fn both_kinds_of_stack_samples_fill_the_profile() {
    let (run, diagnostics) = read_one(
        r#"{"traceEvents":[{"ph":"P","name":"Profile","id":"0x1","pid":1,"tid":1,"ts":9,"args":{"data":{"startTime":10}}},
            {"ph":"P","name":"ProfileChunk","id":"0x1","pid":1,"tid":5,"ts":50,"args":{"data":{"timeDeltas":[1,4],"cpuProfile":{"samples":[2,3],
              "nodes":[{"id":1,"callFrame":{"functionName":"(root)"}},{"id":2,"parent":1,"callFrame":{"functionName":"f"}},
                       {"id":3,"parent":2,"callFrame":{"functionName":"g"}}]}}}},
            {"ph":"P","name":"ProfileChunk","id":"0x1","pid":1,"tid":5,"ts":60,"args":{"data":{"timeDeltas":[7],"cpuProfile":{"samples":[2]}}}}],
            "stackFrames":{"1":{"name":"main"},"2":{"name":"leaf","parent":1},"3":{"name":"cycle","parent":"3"}},
            "samples":[{"ts":1,"tid":1,"sf":2,"weight":"30"},{"ts":2,"tid":1,"sf":"1","weight":4},{"ts":3,"tid":1,"sf":3}]}"#,
    );
    let values = |metric: &str| -> Vec<(&str, f64)> {
        let values = run.profile.values(run.tree_metric(Some(metric)).unwrap().0.unwrap());
        values
            .iter()
            .map(|value| (run.label(run.profile.paths.split(value.path).unwrap().1), value.amount))
            .collect()
    };
    assert_eq!(values("js"), [("f", 4000.0), ("g", 7000.0), ("f", 0.0)]);
    assert_eq!(values("weight"), [("leaf", 30.0), ("main", 4.0)]);
    assert_eq!((counts(&diagnostics), run.locations.len()), (vec![("unreadable_samples", 1)], 1));
}

#[test]
fn roles_follow_the_producer() {
    let role = |event: &str, tail: &str| {
        let (run, _) =
            read_one(format!(r#"{{"traceEvents":[{{"ph":"X","pid":1,"ts":0,"dur":1,{event}}}{tail}}}"#));
        run.frames[run.timeline.tracks[0].spans[0].frame].role
    };
    let process =
        |name: &str| format!(r#",{{"ph":"M","name":"process_name","pid":1,"args":{{"name":"{name}"}}}}]"#);
    let (kineto, clang) = (r#"],"deviceProperties":[]"#, r#"],"beginningOfTime":1"#);
    for (event, tail, expected) in [
        (r#""name":"PyTorch Profiler (0)","cat":"Trace""#, "]", Role::Overlay),
        (r#""name":"request","cat":"Trace""#, "]", Role::Work),
        (r#""name":"ProfilerStep#3","cat":"gpu_user_annotation""#, kineto, Role::Overlay),
        (r#""name":"ProfilerStep#3","cat":"user_annotation""#, kineto, Role::Step),
        (r#""name":"ncclDevKernel_AllReduce","cat":"kernel""#, kineto, Role::Comm),
        (r#""name":"Memset (Device)","cat":"Memset""#, kineto, Role::Copy),
        (r#""name":"hipStreamSynchronize","cat":"cuda_runtime""#, kineto, Role::Sync),
        (r#""name":"Total Frontend""#, clang, Role::Overlay),
        (r#""name":"Total price""#, "]", Role::Work),
        (r#""name":"link","cat":"critical path component""#, "]", Role::CriticalPath),
        (r#""name":"Free""#, &process("Overlap Analysis"), Role::Overlay),
        (r#""name":"MEMCPY_ASYNC""#, &process("Ascend Hardware"), Role::Copy),
    ] {
        assert_eq!(role(event, tail), expected, "{event}");
    }
}

#[test]
fn a_warning_names_its_first_byte_whichever_stage_finds_it() {
    let in_name = r#"{"ph":"X","name":"a\qb","ts":1,"dur":1}"#;
    let in_arguments = r#"{"ph":"X","name":"c","ts":3,"dur":1,"args":{"s":"say "hi" now"}}"#;
    let (_, diagnostics) = read_one(format!("[{in_name},{in_arguments}]"));
    let found: Vec<_> = diagnostics.iter().map(|each| (each.code, each.count, each.byte)).collect();
    assert_eq!(found, [("unescaped_text", 2, Some(1))]);
}

/// Text that is hard on a scanner, and sometimes looks like the start of an event.
fn awkward_text() -> impl Strategy<Value = String> {
    let pieces = prop::sample::select(vec![
        "\"",
        "\\",
        "{",
        "}",
        "[",
        "]",
        ",",
        ":",
        " ",
        "\n",
        "é",
        "😀",
        "},{\"ph\":",
        "name",
    ]);
    prop::collection::vec(pieces, 0..12).prop_map(|pieces| pieces.concat())
}

fn any_json() -> impl Strategy<Value = Value> {
    let decoy = json!([{"ph": "X", "ts": 1, "dur": 1}, {"ph": "X", "ts": 2, "dur": 1}]);
    let leaves = prop_oneof![
        prop::sample::select(vec![Value::Null, json!(true), json!(false), json!("plain"), decoy]),
        any::<f64>().prop_map(Value::from),
        any::<i32>().prop_map(Value::from),
        awkward_text().prop_map(Value::from),
    ];
    leaves.prop_recursive(4, 24, 5, |inner| {
        prop_oneof![
            prop::collection::vec(inner.clone(), 0..5).prop_map(Value::from),
            prop::collection::vec((awkward_text(), inner), 0..5).prop_map(Value::from_iter),
        ]
    })
}

fn any_event() -> impl Strategy<Value = Value> {
    let fields = (awkward_text(), -9_999_999_i64..9_999_999, 0..99_999_i64, 0..3, any_json(), any_json());
    let members = fields
        .prop_map(|(name, start, duration, tid, args, extra)| {
            let (ts, dur) = (json!(start as f64 / 1e3), json!(duration as f64 / 1e3));
            let values = [json!("X"), json!(name), ts, dur, json!(tid), json!({"a": args}), extra];
            ["ph", "name", "ts", "dur", "tid", "args", "extra"].into_iter().zip(values).collect::<Vec<_>>()
        })
        .boxed();
    // Most events share a layout, as in real files, so that the fast path is taken.
    prop_oneof![3 => members.clone(), 1 => members.prop_shuffle()].prop_map(Value::from_iter)
}

proptest! {
    #![proptest_config(Config { cases: 48, rng_seed: RngSeed::Fixed(7), failure_persistence: None, ..Config::default() })]

    #[test]
    fn the_scanner_agrees_with_serde_json(
        events in prop::collection::vec(any_event(), 1..60),
        pretty: bool,
        chunk_bytes in 16..600_usize,
        threads in 1..4_usize,
    ) {
        let trace = json!({"traceEvents": events});
        let text = if pretty { format!("{trace:#}") } else { trace.to_string() };
        let parsed: Value = serde_json::from_str(&text).unwrap();
        let mut expected: Spans = parsed["traceEvents"].as_array().unwrap().iter().map(|event| {
            let [start, duration] = ["ts", "dur"].map(|key| (event[key].as_f64().unwrap() * 1e3).round() as i64);
            (event["name"].as_str().unwrap().to_owned(), start, start + duration)
        }).collect();

        let (mut spans, diagnostics) = read_split(text.as_bytes(), chunk_bytes, threads).unwrap();
        spans.sort();
        expected.sort();
        prop_assert_eq!(spans, expected);
        prop_assert!(diagnostics.iter().all(|each| each.code == "partial_overlap"), "{:?}", diagnostics);
    }

    #[test]
    fn damaged_text_gives_one_result_on_any_number_of_threads(
        edits in prop::collection::vec((any::<prop::sample::Index>(), prop::sample::select(&b"\"\\{}[],:x0\0"[..])), 1..12),
        chunk_bytes in 16..600_usize,
    ) {
        let mut text = format!("[{}]", long_trace().join(",")).into_bytes();
        for (place, byte) in edits {
            *place.get_mut(&mut text[1..]) = byte;
        }
        prop_assert_eq!(read_split(&text, chunk_bytes, 1), read_split(&text, chunk_bytes, 3));
    }
}
