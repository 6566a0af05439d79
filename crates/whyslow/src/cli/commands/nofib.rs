use std::ffi::OsString;
use std::path::PathBuf;

use clap::{ArgAction, Args, ValueEnum};

use crate::cli::Exit;
use crate::cli::embedded::caller;
use crate::cli::presenter::{warn, write_stdout};
use crate::{Input, Inputs, NofibOptions, NofibOutput, Normalise, Result};

const EXAMPLES: &str = "\
A TABLE goes by its title or its short name: Runtime, Allocs, \"Compile Times\", PAPI_TOT_CYC.
Under the name nofib-analyse, the program is this command.

Examples:
  whyslow nofib old.log new.log
  whyslow nofib --csv=Runtime --stddev old.log new.log
  whyslow nofib --latex --columns=Allocs,PAPI_TOT_CYC old.log new.log";

/// Tabulate logs of GHC's nofib suite as nofib-analyse does, with CPU counters
#[derive(Args)]
#[command(after_help = EXAMPLES, infer_long_args = true, args_override_self = true, disable_help_flag = true)]
pub struct Nofib {
    /// Logs, of which the first is the baseline [default: standard input]
    #[arg(value_name = "LOG")]
    logs: Vec<PathBuf>,
    /// Write the summary and every table as text, which is the default
    #[arg(short, long)]
    ascii: bool,
    /// Write LaTeX rows of the summary, or of one table
    #[arg(short, long, value_name = "TABLE", num_args = 0..=1, require_equals = true, default_missing_value = "")]
    latex: Vec<String>,
    /// Write one table as CSV
    #[arg(long, value_name = "TABLE")]
    csv: Vec<String>,
    /// The first line of text [default: NoFib Results]
    #[arg(short, long, allow_hyphen_values = true)]
    title: Vec<String>,
    /// Do not compare with a baseline time this short or shorter [default: 0.2]
    #[arg(short, long, value_name = "SECONDS", allow_negative_numbers = true)]
    ignore: Vec<f64>,
    /// End tables with their average and its deviation, which is the default
    #[arg(short, long, conflicts_with = "nodeviations")]
    deviations: bool,
    /// Leave those rows out
    #[arg(short, long)]
    nodeviations: bool,
    /// Keep the baseline's column in a LaTeX table
    #[arg(short = 'b', long)]
    include_baseline: bool,
    /// Follow each CSV value with its standard deviation
    #[arg(long)]
    stddev: bool,
    /// The tables that make the summary's columns
    #[arg(long, value_name = "TABLE,...")]
    columns: Vec<String>,
    /// The programs that make the summary's rows
    #[arg(long, value_name = "PROGRAM,...")]
    rows: Option<String>,
    /// Show later logs as a change, as baseline divided by new, or as they are
    #[arg(long, value_name = "HOW", default_value = "percent")]
    normalise: Against,
    /// With html, write a page that compares the logs, instead of nofib-analyse's tables
    #[arg(long, value_parser = ["text", "html"], default_value = "text")]
    format: String,
    /// Print help
    #[arg(short, long, short_alias = '?', action = ArgAction::Help)]
    help: Option<bool>,
}

#[derive(Clone, Copy, ValueEnum)]
enum Against {
    Percent,
    Ratio,
    None,
}

impl Nofib {
    /// Rewrites `-lTABLE` as `-l=TABLE`, since clap lets an optional value be attached only so.
    pub fn attach_tables(arguments: &mut [OsString]) {
        for argument in arguments.iter_mut().take_while(|argument| *argument != "--") {
            let Some(flags) = argument.to_str().and_then(|text| text.strip_prefix('-')) else { continue };
            let table = flags.trim_start_matches(['a', 'b', 'd', 'n']).strip_prefix('l').unwrap_or_default();
            if !table.is_empty() && !table.starts_with('=') {
                *argument = format!("-{}={table}", &flags[..flags.len() - table.len()]).into();
            }
        }
    }

    pub fn run(self) -> Result<Exit> {
        let input = |path: &PathBuf| if path.as_os_str() == "-" { Input::stdin() } else { Input::new(path) };
        let logs =
            if self.logs.is_empty() { vec![Input::stdin()] } else { self.logs.iter().map(input).collect() };
        let mut logs = Inputs::new(logs);
        caller::supply(&mut logs);
        if self.format == "html" {
            return write_page(logs);
        }
        let tables = crate::nofib(&logs.inputs, &self.options())?;
        tables.diagnostics.iter().for_each(warn);
        caller::answer(|answer| answer.report.diagnostics = tables.diagnostics);
        write_stdout(|out| Ok(out.write_all(tables.text.as_bytes())?))?;
        Ok(Exit::Done)
    }

    /// Of a repeated flag the first counts, as in nofib-analyse, except that of `--rows` the last does.
    fn options(&self) -> NofibOptions {
        let list = |text: &String| text.split(',').map(str::to_owned).collect();
        let mut options = NofibOptions::default();
        options.output = match (self.csv.first(), self.latex.first()) {
            (Some(table), _) => NofibOutput::Csv(table.clone()),
            (None, Some(table)) if table.is_empty() => NofibOutput::LatexSummary,
            (None, Some(table)) => NofibOutput::Latex(table.clone()),
            (None, None) => NofibOutput::Ascii,
        };
        options.title = self.title.first().cloned().unwrap_or(options.title);
        options.too_quick = self.ignore.first().copied().unwrap_or(options.too_quick);
        options.deviations = !self.nodeviations;
        options.include_baseline = self.include_baseline;
        options.stddev = self.stddev;
        options.columns = self.columns.first().map(list);
        options.rows = self.rows.as_ref().map(list);
        options.normalise = match self.normalise {
            Against::Percent => Normalise::Percent,
            Against::Ratio => Normalise::Ratio,
            Against::None => Normalise::None,
        };
        options
    }
}

fn write_page(mut inputs: Inputs) -> Result<Exit> {
    inputs.pictures = true;
    let report = match inputs.inputs.len() {
        1 => crate::stats(&inputs, &crate::StatsOptions::default())?,
        _ => crate::compare(&inputs, &crate::CompareOptions::default())?,
    };
    let mut options = crate::RenderOptions::default();
    options.format = crate::OutputFormat::Html;
    write_stdout(|out| crate::render(&report, &options, out))?;
    Ok(Exit::Done)
}
