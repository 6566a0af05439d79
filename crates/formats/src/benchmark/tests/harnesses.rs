//! hyperfine, Google Benchmark, JMH, pytest-benchmark and cargo bench.

use whyslow_model::{Better, Status};

use super::{Log, assert_cuts_invent_nothing};

const SCAN: &str = r#"{"results": [
  {"command": "zip -1 f1", "mean": 2, "user": 1, "times": [1, 3], "exit_codes": [0, 0], "parameters": {"level": "1"}},
  {"command": "zip -9 f1", "mean": 5, "user": 4, "times": [4, 6], "exit_codes": [0, 2], "parameters": {"level": "9"}}
]}"#;

#[test]
fn hyperfine_scans_get_their_template_and_a_failed_run_fails_its_command() {
    let log = Log::of(SCAN);
    assert_eq!(
        log.lines(),
        [
            "zip -1 f1 | time ns | [1000000000, 3000000000]",
            "zip -1 f1 | user ns | 1000000000 ± ? of 2",
            "zip -9 f1 | time ns | failed: exit 2",
            "zip -9 f1 | user ns | failed: exit 2",
        ]
    );
    assert_eq!(log.families(), ["zip -{level} f1/level=1", "zip -{level} f1/level=9"]);
    assert_eq!(log.attribute("alternatives"), "true");
    assert_cuts_invent_nothing(SCAN);
}

#[test]
fn hyperfine_2_has_a_sample_of_every_metric() {
    let run = |seconds| {
        format!(
            r#"{{"time_wall_clock": {{"value": {seconds}, "unit": "second"}}, "cpu_cycles": {{"value": 7}}, "exit_code": 0}}"#
        )
    };
    let log = Log::of(&format!(
        r#"{{"schema_version": 2, "metadata": {{"start_time": "2026-01-02T03:04:05Z"}}, "results": [
           {{"command": "sleep 1", "name": "wait 1", "parameters": {{"t": {{"value": "1"}}}}, "measurements": [{}, {}]}}]}}"#,
        run(0.001),
        run(0.002)
    ));
    assert_eq!(log.lines(), ["wait 1 | time ns | [1000000, 2000000]", "wait 1 | cycles cycles | [7, 7]"]);
    assert_eq!(log.families(), ["wait {t}/t=1"]);
    assert_eq!(log.attribute("date"), "2026-01-02T03:04:05Z");
}

#[test]
fn google_aggregates_count_only_where_repetitions_are_absent() {
    let text = r#"{"context": {"date": "2016-08-02 17:44:46"}, "benchmarks": [
      {"name": "A/8/threads:2", "iterations": 9, "threads": 2, "real_time": 1.5, "cpu_time": 1, "time_unit": "us", "rate": NaN},
      {"name": "A/8/threads:2_mean", "iterations": 1, "real_time": 99, "time_unit": "us"},
      {"name": "A_BigO", "run_name": "A", "aggregate_name": "BigO", "cpu_coefficient": 4},
      {"name": "B_mean", "run_name": "B", "aggregate_name": "mean", "iterations": 5, "real_time": 20},
      {"name": "B_stddev", "run_name": "B", "aggregate_name": "stddev", "iterations": 5, "real_time": 3},
      {"name": "B_cv", "run_name": "B", "aggregate_name": "cv", "iterations": 5, "real_time": 0.15},
      {"name": "C_mean", "run_type": "iteration", "real_time": 4},
      {"name": "D", "error_occurred": true, "error_message": "no file", "real_time": 0},
      {"name": "E", "skipped": true, "skip_message": "no GPU", "real_time": 0}]}"#;
    let log = Log::of(text);
    assert_eq!(
        log.lines(),
        [
            "A/8/threads:2 | real_time ns | [1500]",
            "A/8/threads:2 | cpu_time ns | [1000]",
            "A/8/threads:2 | rate count | missing: not a finite number",
            "B | real_time ns | 20 ± 3 of 5",
            "C_mean | real_time ns | [4]",
            "D | real_time ns | failed: error: no file",
            "E | real_time ns | missing: skipped: no GPU",
        ]
    );
    assert_eq!(log.families(), ["A/arg=8/threads=2"]);
    assert_eq!(log.attribute("date"), "2016-08-02T17:44:46");
    assert_cuts_invent_nothing(text);
}

#[test]
fn google_console_output_is_read_with_its_counters() {
    let text = "Benchmark      Time     CPU   Iterations UserCounters...\n-----\n\
                BM_A<int, 2>  1.5 us  1.25 us  100 bytes_per_second=2Ki/s hits=1.5k\n\
                BM_A<int, 2>_cv  4.0 %  3.0 %  10\nBM_B   ERROR OCCURRED: 'no file'\n";
    let log = Log::of(text);
    let results = [
        "real_time ns | [1500]",
        "cpu_time ns | [1250]",
        "bytes_per_second B/s | [2048]",
        "hits count | [1500]",
    ];
    assert_eq!(log.lines()[..4], results.map(|result| format!("BM_A<int, 2> | {result}")));
    assert_eq!(log.lines()[4], "BM_B | real_time ns | failed: error: no file");
    assert_cuts_invent_nothing(text);
}

#[test]
fn a_jmh_fork_is_a_sample_and_the_mode_a_metric() {
    let log = Log::of(
        r#"[{"benchmark": "q.poll", "mode": "thrpt", "params": {"size": "16"},
             "primaryMetric": {"score": 4, "scoreUnit": "ops/ms", "rawData": [[1, 3], [5, 7]]},
             "secondaryMetrics": {"·gc.alloc.rate": {"score": "NaN", "scoreUnit": "MB/sec"}}},
            {"benchmark": "q.offer", "mode": "sample",
             "primaryMetric": {"score": 2, "scoreUnit": "us/op", "rawDataHistogram": [[[[1, 3], [5, 1]], [[3, 2]]]]}}]"#,
    );
    assert_eq!(
        log.lines(),
        [
            "q.poll/size=16 | thrpt ops/s | [2000, 6000]",
            "q.poll/size=16 | gc.alloc.rate B/s | missing: not a finite number",
            "q.offer | sample ns | [2000, 3000]",
        ]
    );
    let directions: Vec<_> = log.run.metrics.iter().map(|metric| metric.better).collect();
    assert_eq!(directions, [Better::Higher, Better::Lower, Better::Neither]);
    assert_eq!((log.families(), log.codes), (vec!["q.poll/size=16".to_owned()], vec!["one_fork"]));
}

#[test]
fn pytest_gives_rounds_or_their_summary() {
    let log = Log::of(
        r#"{"commit_info": {"id": "5b78"}, "datetime": "2026-01-02T03:04:05+00:00", "benchmarks": [
          {"fullname": "t.py::sort[8]", "params": {"n": 8}, "stats": {"mean": 2e-6, "data": [1e-6, 3e-6]}},
          {"fullname": "t.py::find", "params": null, "stats": {"mean": 5e-6, "stddev": 1e-6, "rounds": 40}}]}"#,
    );
    assert_eq!(
        log.lines(),
        ["t.py::sort[8] | time ns | [1000, 3000]", "t.py::find | time ns | 5000 ± 1000 of 40"]
    );
    assert_eq!(log.families(), ["t.py::sort/n=8"]);
    assert_eq!((log.attribute("commit"), log.attribute("date")), ("5b78", "2026-01-02T03:04:05+00:00"));
}

#[test]
fn criterion_intervals_are_summaries_and_changes_are_not_results() {
    let text = "a long name: with a colon\n        time:   [980.40 ns 1.0000 µs 1.0196 µs]\n\
                \x20       thrpt:  [1.9608 Kelem/s 2.0000 Kelem/s 2.0392 Kelem/s]\n   change:\n\
                \x20       time:   [−70.857% −55.148% −26.183%] (p = 0.00 < 0.05)\n\
                Found 1 outliers among 100 measurements (1.00%)\n\
                sum/8   time:   [96.080 us 100.00 us 103.92 us]\n\
                test old style ... bench:   1,234.50 ns/iter (+/- 4) = 3 MB/s\ntest unit ... ignored\n";
    assert_eq!(
        Log::of(text).lines(),
        [
            "a long name: with a colon | time ns | 1000 ± 100 of 100",
            "a long name: with a colon | throughput elem/s | 2000 ± 200 of 100",
            "sum/8 | time ns | 100000 ± 2000 of ?",
            "old style | time ns | [1234.5]",
            "old style | throughput B/s | [3000000]",
        ]
    );
    assert_cuts_invent_nothing(text);
}

#[test]
fn a_custom_measurement_is_not_called_time() {
    let log = Log::of("test a ... bench: 28 cycles/iter (+/- 1)\ntest b ... bench: 19 MS/s (+/- 4)");
    assert_eq!(log.lines(), ["a | cycles cycles | [28]", "b | throughput MS/s | [19]"]);
}

#[test]
fn a_panic_fails_the_benchmark_that_was_running() {
    let log = Log::of(
        "a  time:   [1.0 ns 2.0 ns 3.0 ns]\nBenchmarking b: Warming up for 3 s\nthread 'main' panicked at x\n",
    );
    assert_eq!(log.lines()[1], "b | time ns | failed: thread 'main' panicked at x");
    assert_eq!(log.run.info.status, Status::Failed);
}
