//! Every option whose text a parser of ours reads, for the damage tests and the fuzzer.

use whyslow::*;

use super::questions::{after, shown, with};

pub struct Parser {
    pub name: &'static str,
    /// The input, below `tests/samples`, on which what parses is used.
    pub sample: &'static str,
    /// Texts that it accepts.
    pub seeds: &'static [&'static str],
    pub run: fn(&str, &Inputs) -> Result<()>,
}

const THRESHOLDS: &str = "version = 1\nfloor = 2\nthreshold = 5\n\n\
    [[benchmark]]\npattern = \"^Sort/\"\nmetric = \"ns/op\"\nthreshold = 20\n\n\
    [[benchmark]]\nname = \"Hash-2\"\nignore = true\nfloor = 0.5\nbetter = \"higher\"\n";

pub const PARSERS: &[Parser] = &[
    Parser {
        name: "range",
        sample: "trace-event/job",
        seeds: &["10us..2.5ms", "..1s", "30..500us", "100ns.."],
        run: |text, inputs| {
            let range = Some(text.parse()?);
            shown(explain(inputs, &with(|explain: &mut ExplainOptions| explain.selection.range = range)))
        },
    },
    Parser {
        name: "by",
        sample: "trace-event/job",
        seeds: &["thread", "category", "arg:correlation"],
        run: |text, inputs| {
            let by = text.parse()?;
            shown(top(inputs, &with(|top: &mut TopOptions| top.by = by)))
        },
    },
    Parser {
        name: "what-if",
        sample: "trace-event/job",
        seeds: &["gemm=0.5", "DataLoader=0"],
        run: |text, inputs| {
            let what_if = vec![text.parse()?];
            shown(critical_path(inputs, &with(|path: &mut CriticalPathOptions| path.what_if = what_if)))
        },
    },
    Parser {
        name: "cores",
        sample: "sim-folder/run",
        seeds: &["matrix=3,vector=12"],
        run: |text, inputs| {
            let cores = vec![text.parse()?];
            shown(schedule(inputs, &with(|schedule: &mut ScheduleOptions| schedule.cores = cores)))
        },
    },
    Parser {
        name: "thresholds",
        sample: "go-bench/bench.txt",
        seeds: &[THRESHOLDS],
        run: |text, inputs| {
            let thresholds = text.parse()?;
            let options = with(|compare: &mut CompareOptions| {
                (compare.criteria.thresholds, compare.criteria.fail_on_regression) = (thresholds, true);
            });
            shown(compare(&after(inputs.inputs[0].path().unwrap(), 1, inputs), &options))
        },
    },
    Parser {
        name: "expect",
        sample: "whyslow-models/sort.model",
        seeds: &["n*log(n)", "n^(3/2) * log2(n)^2", "sqrt(n)", "1"],
        run: |text, inputs| {
            shown(model(inputs, &with(|model: &mut ModelOptions| model.expect = Some(text.to_owned()))))
        },
    },
    Parser {
        name: "at",
        sample: "whyslow-models/sort.model",
        seeds: &["n=1e8", "n=4096"],
        run: |text, inputs| {
            shown(model(inputs, &with(|model: &mut ModelOptions| model.at.push(text.into()))))
        },
    },
    Parser {
        name: "derive",
        sample: "gpgpu-sim/run.log",
        seeds: &["mpki = 1e3 * l2_misses / instructions", "x = -({cycles} - 2.5) + fork_figure"],
        run: |text, inputs| {
            shown(stats(inputs, &with(|stats: &mut StatsOptions| stats.derive.push(text.into()))))
        },
    },
    Parser {
        name: "metric",
        sample: "gpgpu-sim/run.log",
        seeds: &["fork_figure,Total_core_cache_stats_breakdown[GLOBAL_ACC_R][HIT]"],
        run: |text, inputs| {
            shown(stats(inputs, &with(|stats: &mut StatsOptions| stats.selection.metric = Some(text.into()))))
        },
    },
    Parser {
        name: "csv-columns",
        sample: "csv/results.csv",
        seeds: &["name=benchmark,param=size,value=value,unit=ms,better=lower"],
        run: |text, inputs| {
            let mut inputs = inputs.clone();
            inputs.csv_columns = Some(text.to_owned());
            shown(stats(&inputs, &Default::default()))
        },
    },
];
