//! `whyslow::load`, which no command uses. The Python package's tests run every command on it.

use std::fs;

use whyslow::{ErrorKind, Inputs, OutputFormat, RenderOptions, Report, Result};

use crate::support::{Folder, root};

fn json(report: Result<Report>) -> Result<String> {
    let (mut options, mut out) = (RenderOptions::default(), Vec::new());
    options.format = OutputFormat::Json;
    whyslow::render(&report?, &options, &mut out)?;
    Ok(String::from_utf8(out).unwrap())
}

fn answers(inputs: &Inputs) -> [Result<String>; 4] {
    let mut raw = whyslow::TopOptions::default();
    raw.raw = true;
    [
        whyslow::explain(inputs, &Default::default()),
        whyslow::gpu(inputs, &Default::default()),
        whyslow::top(inputs, &Default::default()),
        whyslow::top(inputs, &raw),
    ]
    .map(json)
}

#[test]
fn loaded_inputs_answer_alike_once_their_files_are_gone() {
    let folder = Folder::new();
    let paths = ["rank0.json", "rank1.json"].map(|name| {
        folder.write(name, fs::read(root().join("examples/sql/job").join(name)).unwrap());
        folder.path(name)
    });
    let inputs = Inputs::new(&paths);
    let (expected, loaded) = (answers(&inputs), whyslow::load(&inputs).unwrap());
    assert!(expected.iter().all(Result::is_ok));
    assert_eq!(loaded.report.table("runs").unwrap().rows.len(), 1);

    paths.iter().for_each(|path| fs::remove_file(path).unwrap());
    assert_eq!(answers(&loaded.inputs), expected);
}

#[test]
fn a_cancelled_command_fails_and_blames_no_file() {
    let inputs = Inputs::new([root().join("examples/build")]);
    let loaded = whyslow::load(&inputs).unwrap().inputs;
    inputs.progress.cancel();
    for inputs in [&inputs, &loaded] {
        let error = whyslow::top(inputs, &Default::default()).unwrap_err();
        assert_eq!((error.kind, error.file), (ErrorKind::Cancelled, None));
    }
    assert_eq!(whyslow::load(&inputs).unwrap_err().kind, ErrorKind::Cancelled);
}
