use whyslow_model::{Observed, Wants};

use crate::input::testing::read;

const TEXT: &str =
    "# comment\nPARAMETER p n\nPOINTS (4 10) ( 8 10 )\nMETRIC time\nREGION  a->b;c\nDATA 1 2\nDATA 3 nan\n";
const LINES: &str = r#"{"params":{"p":4,"n":10},"callpath":"a->b;c","metric":"time","value":1}

{"params":{"n":10,"p":4},"callpath":"a->b;c","metric":"time","value":2}
{"params":{"p":8,"n":10},"callpath":"a->b;c","metric":"time","value":[3,NaN]}"#;
const TALPAS: &str = r#"{"parameters":{"p":4,"n":10};"metric":"time";"callpath":"a->b;c";"value":[1,2]}
{"parameters":{"p":8,"n":10};"metric":"time";"callpath":"a->b;c";"value":[3,-Infinity]}"#;
const NESTED: &str = r#"{"parameters":["p","n"],"measurements":{"a->b;c":{"time":[
{"point":[4,10],"values":[1,2]},{"point":[8,10],"values":[3,NaN]}]}}}"#;
const JOINED: &str = r#"{"callpaths":[{"id":7,"name":"a->b;c"}],"metrics":[{"id":1,"name":"time"}],
"parameters":[{"id":2,"name":"n"},{"id":1,"name":"p"}],"coordinates":[
{"id":1,"parameter_value_pairs":[{"parameter_id":1,"parameter_value":4},{"parameter_id":2,"parameter_value":10}]},
{"id":2,"parameter_value_pairs":[{"parameter_id":2,"parameter_value":10},{"parameter_id":1,"parameter_value":8}]}],
"measurements":[{"callpath_id":7,"coordinate_id":1,"metric_id":1,"value":1},
{"callpath_id":7,"coordinate_id":1,"metric_id":1,"value":2},{"callpath_id":7,"coordinate_id":2,"metric_id":1,"value":3},
{"callpath_id":7,"coordinate_id":2,"metric_id":1,"value":null}]}"#;

#[test]
fn every_format_gives_the_same_series() {
    let formats = ["extrap-text", "extrap-jsonl", "talpas", "extrap-json", "extrap-json"];
    for (text, format) in [TEXT, LINES, TALPAS, NESTED, JOINED].into_iter().zip(formats) {
        let (runs, diagnostics) = read(text, Wants::default()).unwrap();
        let series: Vec<_> = runs[0].series.iter().map(|each| (&*each.name, each.observed.clone())).collect();
        let samples = |values: &[f64]| Observed::Samples(values.to_vec());
        assert_eq!(series, [("a->b;c/n=10/p=4", samples(&[1.0, 2.0])), ("a->b;c/n=10/p=8", samples(&[3.0]))]);
        assert_eq!((runs[0].info.format, &*runs[0].metrics[0].name), (format, "time"));
        assert_eq!(diagnostics.iter().map(|each| each.code).collect::<Vec<_>>(), ["not_a_number"]);
    }
}

#[test]
fn damage_is_named_by_line() {
    let last = |text: &str| read(text, Wants::default()).unwrap().1.pop().map(|each| (each.code, each.line));
    assert_eq!(last(&LINES[..LINES.len() - 9]), Some(("malformed_line", Some(4))));
    assert_eq!(last(&format!("{TEXT}DATA 5\n")), Some(("malformed_line", Some(8))));
    assert_eq!(last(&format!("{TEXT}REGION d\nDATA 5\n")), Some(("missing_points", Some(9))));
    let error = read(TEXT.replace("(4 10)", "(4)"), Wants::default()).unwrap_err();
    assert!(error.message.starts_with("line 3: a point has 1 coordinate for 2 parameters"), "{error}");
}
