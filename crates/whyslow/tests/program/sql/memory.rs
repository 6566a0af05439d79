//! `--memory-limit`.

use super::{JOB, asking, run, worked_queries};
use crate::support::{Folder, root};

#[test]
#[ignore = "needs whyslow-sql"]
fn a_limit_changes_no_answer_and_one_too_small_is_owned_up_to() {
    for (query, input, expected) in worked_queries().into_iter().filter(|(_, input, _)| input == JOB) {
        let outcome =
            run(&Folder::at(root()), &asking(&query, &format!("{input} --format csv --memory-limit 10M")));
        assert_eq!(outcome.stdout, expected, "{query}: {}", outcome.stderr);
        assert!(outcome.stderr.contains("--memory-limit was not kept"));
    }
}

#[test]
#[ignore = "needs whyslow-sql"]
fn under_a_limit_a_join_can_spill_and_no_partitions_compete() {
    let query =
        "EXPLAIN SELECT a.name, count(*) FROM spans a JOIN spans b ON a.id = b.parent GROUP BY 1 ORDER BY 2";
    for threads in [1, 4] {
        let options = format!("{JOB} --format csv --memory-limit 1G --threads {threads}");
        let plan = run(&Folder::at(root()), &asking(query, &options)).stdout;
        assert!(plan.contains("SortMergeJoin") && !plan.contains("SortPreservingMerge"), "{plan}");
    }
}

#[test]
#[cfg(unix)]
#[ignore = "needs whyslow-sql"]
fn an_interrupted_sort_leaves_nothing_on_disk() {
    use std::os::unix::process::CommandExt;
    use std::process::Command;
    use std::time::Duration;

    use super::command;

    fn holds_a_file(folder: &std::path::Path) -> bool {
        let mut paths = folder.read_dir().into_iter().flatten().flatten().map(|entry| entry.path());
        paths.any(|path| path.is_file() || holds_a_file(&path))
    }
    let (temporary, query) =
        (Folder::new(), "SELECT repeat('x', 1000) || value FROM range(100000000) ORDER BY 1");
    let mut sort = command(&Folder::at(root()), &asking(query, &format!("{JOB} --memory-limit 100M")));
    let mut sort = sort.env("TMPDIR", temporary.path("")).process_group(0).spawn().unwrap();
    while !holds_a_file(&temporary.path("")) {
        assert!(sort.try_wait().unwrap().is_none());
        std::thread::sleep(Duration::from_millis(20));
    }
    // As Ctrl-C does, to both programs.
    assert!(
        Command::new("sh")
            .args(["-c", &format!("kill -s INT -- -{}", sort.id())])
            .status()
            .unwrap()
            .success()
    );
    sort.wait().unwrap();
    assert_eq!(temporary.path("").read_dir().unwrap().count(), 0);
}

#[test]
#[cfg(target_os = "linux")]
#[ignore = "needs whyslow-sql and Python"]
fn a_folder_larger_than_the_limit_is_sorted_within_it() {
    use std::process::Command;

    use super::engine;
    use crate::support::Outcome;

    const PEAK: &str = "import resource, subprocess, sys; subprocess.run(sys.argv[1:], check=True); \
                        print(resource.getrusage(resource.RUSAGE_CHILDREN).ru_maxrss * 1024)";
    const LIMIT: u64 = 256_000_000;
    let (folder, padding) = (Folder::new(), "x".repeat(1000));
    let event = |at| {
        format!(
            r#"{{"ph":"X","name":"a","ts":{at},"dur":1,"pid":1,"tid":1,"args":{{"n":{at},"text":"{padding}"}}}}"#
        )
    };
    let trace = format!("[{}]", (0..5000).map(event).collect::<Vec<_>>().join(",\n"));
    (0..56).for_each(|file| folder.write(&format!("in/{file}.json"), &trace));
    assert!(56 * trace.len() as u64 > LIMIT);

    let query = "SELECT start, arg(arguments, 'n') AS n FROM (SELECT start, arguments, \
                 row_number() OVER (ORDER BY start DESC, id) AS place FROM spans) WHERE place = 57";
    let mut command = Command::new("python3");
    command.args(["-c", PEAK, env!("CARGO_BIN_EXE_whyslow"), "sql", query, "in", "--format", "csv"]);
    command.args(["--memory-limit", &LIMIT.to_string()]).env("WHYSLOW_SQL", engine());
    let outcome = Outcome::from(command.current_dir(folder.path("")).output().unwrap());
    let peak = outcome.stdout.strip_prefix("start,n\n4998000,4998\n").expect(&outcome.stderr);
    assert!(peak.trim().parse::<u64>().unwrap() < LIMIT, "{peak}");
}
