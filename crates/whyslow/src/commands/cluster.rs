//! Analyses whose files are read and summarised by a cluster. The summaries are merged here as ever.

use serde::de::DeserializeOwned;
use whyslow_analysis::{Analysis, Erased, Gpu, Top};

use super::sql::engine::{Question, Request, Response, Ticket, decode};
use super::sql::process::Engine;
use crate::load::Joining;
use crate::load::reading::Outcome;
use crate::{GpuOptions, Inputs, Report, Result, TopOptions};

/// As [`top`](crate::top), with the files read by the executors of the scheduler at `url`.
/// It needs the `whyslow-sql` program.
pub fn top_on_cluster(url: &str, inputs: &Inputs, options: &TopOptions) -> Result<Report> {
    analyse(url, inputs, ("top", &Top::new(options)?), Question::Top(options.clone()))
}

/// As [`gpu`](crate::gpu), with the files read by the executors of the scheduler at `url`.
/// It needs the `whyslow-sql` program.
pub fn gpu_on_cluster(url: &str, inputs: &Inputs, options: &GpuOptions) -> Result<Report> {
    analyse(url, inputs, ("gpu", &Gpu::new(options)?), Question::Gpu(options.clone()))
}

fn analyse<A: Analysis<Summary: DeserializeOwned>>(
    url: &str,
    inputs: &Inputs,
    (command, analysis): (&'static str, &A),
    question: Question,
) -> Result<Report> {
    inputs.analyse_with(command, &Erased(analysis), Joining::Allowed, &|reading| {
        let question = question.clone();
        let request =
            Request::Ask { cluster: url.to_owned(), question, tickets: Ticket::of_all(inputs, reading)? };
        match Engine::start()?.request(&request, &inputs.progress)? {
            Response::Answers(answers) => {
                answers.iter().map(|answer| decode(answer).map(Outcome::<A::Summary>::erased)).collect()
            }
            _ => Err(Engine::confused()),
        }
    })
}
