//! Every analysis and writer as a call of the library, for the damage tests and the fuzzer.

use std::io::sink;
use std::path::Path;

use whyslow::*;

/// Asks something of the inputs. The path is a sound input of the same kind, for comparisons.
pub type Question = fn(&Inputs, &Path) -> Result<()>;

pub const QUESTIONS: &[Question] = &[
    |inputs, _| shown(explain(inputs, &Default::default())),
    |inputs, _| shown(top(inputs, &Default::default())),
    |inputs, _| shown(top(inputs, &with(|top: &mut TopOptions| top.by = "thread".parse().unwrap()))),
    |inputs, _| shown(top(inputs, &with(|top: &mut TopOptions| top.selection.range = "2us..".parse().ok()))),
    |inputs, _| shown(tree(inputs, &Default::default())),
    |inputs, _| shown(tree(inputs, &with(|tree: &mut TreeOptions| tree.bottom_up = true))),
    |inputs, _| shown(blame(inputs, &Default::default())),
    |inputs, _| shown(gpu(inputs, &Default::default())),
    |inputs, _| shown(critical_path(inputs, &Default::default())),
    |inputs, _| shown(schedule(inputs, &with(|schedule: &mut ScheduleOptions| schedule.delay = 140))),
    |inputs, _| shown(stats(inputs, &Default::default())),
    |inputs, _| shown(model(inputs, &Default::default())),
    |inputs, _| shown(behaviour(inputs, &Default::default())),
    |inputs, sound| shown(compare(&after(sound, 1, inputs), &Default::default())),
    |inputs, sound| shown(history(&after(sound, 3, inputs), &Default::default())),
    |inputs, sound| nofib(&after(sound, 1, inputs).inputs, &Default::default()).map(drop),
    |inputs, _| {
        let page = with(|options: &mut RenderOptions| options.format = OutputFormat::Html);
        render(&report(inputs, &Default::default())?, &page, &mut sink())
    },
    |inputs, _| converted(inputs, "chrome"),
    |inputs, _| converted(inputs, "ftrace"),
    |inputs, _| converted(inputs, "tasks"),
    |inputs, _| converted(inputs, "pipes"),
    |inputs, _| converted(inputs, "calendar"),
    |inputs, _| converted(inputs, "folded"),
    |inputs, _| converted(inputs, "pprof"),
    |inputs, _| converted(inputs, "speedscope"),
];

/// The questions that `sound` has an answer to.
pub fn answered_by(sound: &Path) -> Vec<Question> {
    QUESTIONS.iter().copied().filter(|ask| ask(&inputs_of(sound), sound).is_ok()).collect()
}

pub fn inputs_of(path: &Path) -> Inputs {
    with(|inputs: &mut Inputs| (inputs.inputs, inputs.threads) = (vec![Input::new(path)], 1))
}

/// The default options, with one change.
pub fn with<T: Default>(change: impl FnOnce(&mut T)) -> T {
    let mut options = T::default();
    change(&mut options);
    options
}

/// Renders a report for people and for scripts, which must always be possible.
pub fn shown(report: Result<Report>) -> Result<()> {
    let report = report?;
    for format in [OutputFormat::Text, OutputFormat::Json] {
        render(&report, &with(|options: &mut RenderOptions| options.format = format), &mut sink()).unwrap();
    }
    Ok(())
}

/// `inputs`, with some copies of `sound` before them.
pub fn after(sound: &Path, copies: usize, inputs: &Inputs) -> Inputs {
    let mut all = inputs.clone();
    all.inputs.splice(..0, (0..copies).map(|copy| Input::new(sound).labelled(format!("sound {copy}"))));
    all
}

fn converted(inputs: &Inputs, to: &str) -> Result<()> {
    convert(inputs, &ConvertOptions::new(to.parse().unwrap()))?.write(&mut sink()).map(drop)
}
