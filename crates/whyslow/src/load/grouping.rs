//! Which files make one run, and what each run is called.

use std::path::{Path, PathBuf};

use whyslow_facts::subject::Subject;
use whyslow_formats::split_rank;
use whyslow_model::{Diagnostic, Job, Map, OrderBy, OrderedMap, OrderedSet};

use super::reading::File;
use super::{Input, Inputs};

/// With more files than this, a command line names their folder.
const MOST_NAMED_FILES: usize = 8;

/// What files must share to be one run.
#[derive(PartialEq, Eq, Hash)]
pub(super) enum Key {
    Alone(usize),
    Job {
        kind: &'static str,
        size: Option<u32>,
        folder: String,
        input: Option<usize>,
        label: Option<String>,
        parameters: String,
    },
}

/// The runs, in order of their first files. `may_join` lets files that were named one by one make a run.
pub(crate) fn group<S>(
    inputs: &Inputs,
    files: Vec<File<S>>,
    may_join: bool,
    diagnostics: &mut Vec<Diagnostic>,
) -> Vec<(Subject, Vec<File<S>>)> {
    let mut per_input = vec![0; inputs.inputs.len()];
    let mut groups: OrderedMap<Key, Vec<File<S>>> = OrderedMap::default();
    let repeating = folders_with_repeated_ranks(&files);
    for (position, file) in files.into_iter().enumerate() {
        per_input[file.input] += 1;
        let repeats = repeating.contains(&folder_of(&file.info.file));
        groups
            .entry(key(&inputs.inputs[file.input], &file, position, may_join, repeats))
            .or_default()
            .push(file);
    }

    let mut runs = Vec::new();
    for mut files in groups.into_values() {
        drop_repeated_paths(&mut files, diagnostics);
        files.order_by_key(|file| file.info.rank());
        if matches!(files[0].info.job, Some(Job::Piece(_))) {
            runs.push(files);
        } else if files[0].info.rank() == files[files.len() - 1].info.rank() {
            runs.extend(successive_windows(files));
        } else {
            runs.push(without_copies(files, diagnostics));
        }
    }
    let mut subjects: Vec<_> =
        runs.iter().map(|files| subject(inputs, files, per_input[files[0].input])).collect();
    make_labels_unique(&mut subjects);
    subjects.into_iter().zip(runs).collect()
}

/// Leaves out a file that is named, or linked to, a second time, which would count its part of a job twice.
fn drop_repeated_paths<S>(files: &mut Vec<File<S>>, diagnostics: &mut Vec<Diagnostic>) {
    if files.len() < 2 {
        return;
    }
    let mut first_names: Map<PathBuf, (usize, String)> = Map::default();
    let mut repeats = OrderedSet::default();
    files.retain(|file| {
        let name = (file.input, file.info.file.clone());
        let path = real_path(&name.1);
        let is_first = *first_names.entry(path).or_insert_with(|| name.clone()) == name;
        if !is_first {
            repeats.insert(name.1);
        }
        is_first
    });
    let note =
        |file| Diagnostic::note("duplicate_file", "given more than once, and counted once").in_file(file);
    diagnostics.extend(repeats.into_iter().map(note));
}

pub(super) fn real_path(file: &str) -> PathBuf {
    Path::new(file).canonicalize().unwrap_or_else(|_| file.into())
}

/// Files that all claim one rank are separate runs, such as a before and an after, unless they hold
/// later and later steps of one process.
fn successive_windows<S>(files: Vec<File<S>>) -> Vec<Vec<File<S>>> {
    let follows = |earlier: &File<S>, later: &File<S>| {
        let (first, second) = earlier.info.window.as_ref().zip(later.info.window.as_ref())?;
        let is_later = earlier.extent?.end <= later.extent?.start && first.steps.end() < second.steps.start();
        Some(is_later && first.process == second.process)
    };
    let mut by_time: Vec<&File<S>> = files.iter().collect();
    by_time.order_by_key(|file| file.extent);
    if by_time.windows(2).all(|pair| follows(pair[0], pair[1]) == Some(true)) {
        return vec![files];
    }
    files.into_iter().map(|file| vec![file]).collect()
}

/// Leaves out a file that repeats another of its rank, which would count that rank twice.
fn without_copies<S>(mut files: Vec<File<S>>, diagnostics: &mut Vec<Diagnostic>) -> Vec<File<S>> {
    let mut seen = Map::default();
    files.retain(|file| {
        let Some(extent) = file.extent else { return true };
        let Some(original) =
            seen.insert((file.info.rank(), extent.start, extent.end, file.spans), file.info.file.clone())
        else {
            return true;
        };
        let message = format!("skipped: it holds the same rank and the same spans as {original}");
        diagnostics.push(Diagnostic::warning("duplicate_file", message).in_file(&file.info.file));
        false
    });
    files
}

/// Files that hold several ranks each are the nodes of one job, unless a rank occurs twice in their folder.
fn folders_with_repeated_ranks<S>(files: &[File<S>]) -> OrderedSet<String> {
    let mut seen = OrderedSet::default();
    let ranks = files.iter().filter_map(|file| Some((folder_of(&file.info.file), file.info.rank()?)));
    ranks.filter(|rank| !seen.insert(rank.clone())).map(|(folder, _)| folder).collect()
}

/// `repeats` says that a rank occurs twice in the folder, so a file that holds several ranks is a whole job.
pub(super) fn key<S>(input: &Input, file: &File<S>, position: usize, may_join: bool, repeats: bool) -> Key {
    // Files named one by one, as by a shell's wildcard, may join. Two folders never do.
    let in_folder = input.argument() != file.info.file;
    let (kind, size, folder) = match file.info.job {
        None if file.info.window.is_none() => return Key::Alone(position),
        None => ("window", None, folder_of(&file.info.file)),
        Some(Job::Rank { size, .. }) if repeats && file.has_siblings => {
            ("rank", size, file.info.file.clone())
        }
        // `before.rank0.txt` and `after.rank1.txt` are not of one job.
        Some(Job::Rank { size: None, .. }) if repeats && file.info.window.is_none() => {
            let pattern = split_rank(&file.info.file).map(|(pattern, _)| pattern);
            ("rank", None, folder_of(&file.info.file) + &pattern.unwrap_or_default())
        }
        Some(Job::Rank { size, .. }) => ("rank", size, folder_of(&file.info.file)),
        Some(Job::Piece(kind)) => (kind, None, String::new()),
    };
    let parameters = format!("{:?}", file.info.parameters);
    Key::Job {
        kind,
        size,
        folder,
        input: (in_folder || !may_join).then_some(file.input),
        label: input.label.clone(),
        parameters,
    }
}

fn subject<S>(inputs: &Inputs, files: &[File<S>], files_in_input: usize) -> Subject {
    let (first, input) = (&files[0], &inputs.inputs[files[0].input]);
    let argument = input.argument();
    let is_whole_input = files.len() == files_in_input && files.iter().all(|file| file.input == first.input);
    let place = if files.iter().all(|file| file.info.file == first.info.file) {
        first.info.file.clone()
    } else {
        common_folder(files)
    };
    let within_input =
        Path::new(&place).strip_prefix(&argument).ok().filter(|rest| !rest.as_os_str().is_empty());
    let own_name = match within_input {
        _ if !first.info.label.is_empty() => first.info.label.clone(),
        Some(rest) => rest.display().to_string(),
        None => last_name(&place),
    };

    let mut info = first.info.clone();
    info.status = files.iter().map(|file| file.info.status).max().unwrap_or_default();
    info.file.clone_from(&place);
    info.label = match &input.label {
        Some(label) if files.len() >= files_in_input => label.clone(),
        Some(label) => format!("{label}/{own_name}"),
        None => own_name,
    };
    let paths = match files.len() {
        2.. if is_whole_input => vec![argument.clone()],
        count if count > MOST_NAMED_FILES => vec![place],
        _ => files.iter().map(|file| file.info.file.clone()).collect::<OrderedSet<_>>().into_iter().collect(),
    };
    let flags = [
        ("--from", &inputs.format),
        ("--param-from", &inputs.parameters_from),
        ("--csv-columns", &inputs.csv_columns),
    ];
    let flags = flags
        .into_iter()
        .filter_map(|(flag, value)| Some([flag.to_owned(), value.clone()?]))
        .flatten()
        .collect();
    let input_label = input.label.clone().unwrap_or_else(|| last_name(&argument));
    Subject { info, input: first.input, input_label, input_path: argument, paths, flags }
}

/// Runs with one label are told apart by their paths or, failing that, by `#2`, `#3`.
fn make_labels_unique(subjects: &mut [Subject]) {
    let mut places: Map<String, OrderedSet<String>> = Map::default();
    for Subject { info, .. } in &*subjects {
        places.entry(info.label.clone()).or_default().insert(info.file.clone());
    }
    let mut uses: Map<String, usize> = Map::default();
    for Subject { info, .. } in subjects {
        if places[&info.label].len() > 1 && Path::new(&info.file).ends_with(&info.label) {
            info.label.clone_from(&info.file);
        }
        let count = uses.entry(info.label.clone()).and_modify(|count| *count += 1).or_insert(1);
        if *count > 1 {
            info.label += &format!("#{count}");
        }
    }
}

fn folder_of(file: &str) -> String {
    Path::new(file).parent().map_or(String::new(), |folder| folder.display().to_string())
}

fn common_folder<S>(files: &[File<S>]) -> String {
    let holds_all = |folder: &&Path| files.iter().all(|file| Path::new(&file.info.file).starts_with(folder));
    let folder = Path::new(&files[0].info.file).ancestors().skip(1).find(holds_all);
    folder
        .map(|folder| folder.display().to_string())
        .filter(|folder| !folder.is_empty())
        .unwrap_or(".".to_owned())
}

fn last_name(path: &str) -> String {
    match (path, Path::new(path).file_name()) {
        ("-", _) => "stdin".to_owned(),
        (_, Some(name)) => name.display().to_string(),
        (_, None) => path.to_owned(),
    }
}
