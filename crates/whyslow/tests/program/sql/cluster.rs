//! A real scheduler and two executor processes, on loopback.

use std::io::{BufRead, BufReader, Lines, Write};
use std::net::{TcpListener, TcpStream};
use std::process::{Child, ChildStderr, Command, Stdio};
use std::time::{Duration, Instant};

use super::{JOB, asking, command, engine, error, generated, json, run, worked_queries};
use crate::support::{Folder, Outcome, codes, root, rows};

const BY_RANK: &str =
    "SELECT run, rank, name, count(*) AS n, sum(self) AS self FROM spans GROUP BY 1, 2, 3 ORDER BY 1, 2, 3";

/// A process that is killed when dropped, and that stops by itself if the test is killed instead.
struct Server {
    child: Child,
    log: Lines<BufReader<ChildStderr>>,
    address: String,
}

impl Server {
    fn start(folder: &Folder, arguments: &[&str]) -> Self {
        let mut command = Command::new(engine());
        command
            .args(arguments)
            .args(["--stop-after", "900"])
            .current_dir(folder.path(""))
            .env("TMPDIR", folder.path(""));
        let mut child = command.stderr(Stdio::piped()).spawn().unwrap();
        let mut log = BufReader::new(child.stderr.take().unwrap()).lines();
        let first = log.next().unwrap().unwrap();
        let address = first.split([' ', ',']).nth(3).unwrap().to_owned();
        assert!(address.contains("127.0.0.1:"), "{first}");
        Self { child, log, address }
    }

    /// Kills it, and counts the files that it read.
    fn kill(&mut self) -> usize {
        let _ = self.child.kill();
        self.child.wait().unwrap();
        self.log.by_ref().map_while(Result::ok).filter(|line| line.starts_with("reading ")).count()
    }
}

impl Drop for Server {
    fn drop(&mut self) {
        self.kill();
    }
}

struct Cluster {
    executors: Vec<Server>,
    scheduler: Server,
    _home: Folder,
}

impl Cluster {
    /// One that takes no executor for lost, however slow the machine.
    fn start(executors: usize) -> Self {
        Self::with_timeout(executors, "900")
    }

    fn with_timeout(executors: usize, timeout: &str) -> Self {
        let home = Folder::new();
        let scheduler = Server::start(&home, &["scheduler", "--port", "0", "--executor-timeout", timeout]);
        let executor =
            |_| Server::start(&home, &["executor", "--scheduler", &scheduler.address, "--threads", "1"]);
        let executors: Vec<_> = (0..executors).map(executor).collect();
        await_registration(&scheduler.address, executors.len());
        Self { executors, scheduler, _home: home }
    }

    fn with(&self, arguments: &str) -> String {
        format!("{arguments} --cluster {}", self.scheduler.address)
    }
}

/// Executors register some time after they print their address, and one that is late gets no work.
fn await_registration(scheduler: &str, executors: usize) {
    let readiness = || {
        let mut stream = TcpStream::connect(scheduler.trim_start_matches("http://")).unwrap();
        stream.write_all(b"GET /readyz HTTP/1.0\r\n\r\n").unwrap();
        std::io::read_to_string(stream).unwrap()
    };
    let started = Instant::now();
    while ![" ", "/1 "].iter().any(|after| readiness().contains(&format!("ready: {executors}{after}"))) {
        assert!(started.elapsed() < Duration::from_secs(120), "{}", readiness());
        std::thread::sleep(Duration::from_millis(50));
    }
}

fn sixteen_ranks() -> Folder {
    generated(&["--ranks", "16", "--mb", "0.5", "--straggler", "5"])
}

#[test]
#[ignore = "needs whyslow-sql and the trace generator"]
fn sixteen_ranks_give_the_local_results_and_both_executors_work() {
    let (folder, mut cluster) = (sixteen_ranks(), Cluster::start(2));
    folder.text("convert job --to parquet -o data");
    let commands = ["top job --by rank --focus mm --range 1ms..", "top data --metric imbalance", "gpu job"];
    let queries =
        [BY_RANK, "SELECT count(*) AS n FROM spans WHERE duration > (SELECT avg(duration) FROM spans)"];
    let queries = [asking(queries[0], "job"), asking(queries[1], "data")];
    for arguments in commands.map(str::to_owned).into_iter().chain(queries) {
        let local = json(&folder, &arguments);
        assert_eq!(rows(&local, "runs")[0]["files"], 16);
        assert_eq!(json(&folder, &cluster.with(&arguments)), local, "{arguments}");
    }
    let files: Vec<_> = cluster.executors.iter_mut().map(Server::kill).collect();
    assert!(files.iter().all(|&count| count > 0), "{files:?}");
}

#[test]
#[ignore = "needs whyslow-sql"]
fn the_manuals_queries_give_the_same_on_a_cluster() {
    let cluster = Cluster::start(2);
    for (query, input, expected) in worked_queries() {
        let outcome =
            run(&Folder::at(root()), &cluster.with(&asking(&query, &format!("{input} --format csv"))));
        assert_eq!((&*outcome.stdout, &*outcome.stderr), (&*expected, ""), "{query}");
    }
}

/// Each of these once failed, never ended, or gave wrong rows on Ballista.
#[test]
#[ignore = "needs whyslow-sql"]
fn every_shape_of_query_gives_the_local_result_and_one_that_ran_here_says_so() {
    let (folder, cluster) = (Folder::at(root()), Cluster::start(2));
    let here = [
        "SELECT count(*), count(b.id) FROM spans a LEFT JOIN spans b ON b.start > a.start + 3000000",
        "SELECT count(*) FROM spans a WHERE NOT EXISTS (SELECT 1 FROM spans b WHERE b.start > a.start + 3000000)",
        "SELECT rank FROM files UNION ALL SELECT rank FROM counters ORDER BY 1",
        "SELECT count(*) FROM (SELECT rank FROM files UNION ALL SELECT 5)",
        "SELECT count(*) FROM spans, generate_series(1, 3)",
        "SELECT unnest(string_to_array(path, ';')) AS frame FROM paths ORDER BY 1 LIMIT 2",
        "WITH RECURSIVE up AS (SELECT parent FROM spans UNION ALL SELECT s.parent FROM spans s JOIN up ON s.id = up.parent) SELECT count(*) FROM up",
    ];
    let there = [
        "SELECT count(*) FROM runs LEFT JOIN async_spans USING (run)",
        "SELECT role, count(*) FROM spans WHERE role = 'step' GROUP BY ROLLUP (role) ORDER BY 1",
    ];
    for query in here.iter().chain(&there) {
        let arguments = asking(query, JOB);
        let (local, remote) = (json(&folder, &arguments), json(&folder, &cluster.with(&arguments)));
        assert_eq!(remote["tables"], local["tables"], "{query}");
        assert_eq!(codes(&remote) == ["ran_locally"], here.contains(query), "{query}");
    }
    let message = error(&folder, &cluster.with(&asking("SELECT 1 / (depth - depth) FROM spans", JOB)));
    assert!(message.contains("DivideByZero") && !message.contains("stage"), "{message}");
}

#[test]
#[ignore = "needs whyslow-sql and the trace generator"]
fn with_an_executor_killed_midway_the_answer_is_right_or_an_error() {
    let (folder, mut cluster) = (sixteen_ranks(), Cluster::with_timeout(2, "8"));
    let arguments = asking(BY_RANK, "job --format csv");
    let mut asker = command(&folder, &cluster.with(&arguments));
    let asker = asker.stdout(Stdio::piped()).stderr(Stdio::piped()).spawn().unwrap();
    assert!(cluster.executors[0].log.next().unwrap().unwrap().starts_with("reading "));
    cluster.executors[0].kill();

    let outcome = Outcome::from(asker.wait_with_output().unwrap());
    if outcome.code == 0 {
        assert!(outcome.stdout == run(&folder, &arguments).stdout);
    } else {
        assert_eq!((outcome.code, &*outcome.stdout), (2, ""));
        assert!(
            outcome.stderr.contains(&format!("the cluster at {}", cluster.scheduler.address)),
            "{}",
            outcome.stderr
        );
    }
}

#[test]
#[ignore = "needs whyslow-sql"]
fn a_cluster_that_cannot_work_is_named() {
    let (folder, mut cluster) = (Folder::at(root()), Cluster::start(0));
    let top = cluster.with(&format!("top {JOB}"));
    assert!(error(&folder, &top).contains(&format!("{} has no executors", cluster.scheduler.address)));
    cluster.scheduler.kill();
    assert!(error(&folder, &top).contains(&format!("{} cannot be reached", cluster.scheduler.address)));

    let silent = TcpListener::bind("127.0.0.1:0").unwrap();
    let message =
        error(&folder, &asking("SELECT 1", &format!("{JOB} --cluster {}", silent.local_addr().unwrap())));
    assert!(message.contains("no answer"), "{message}");
}

#[test]
#[cfg(unix)]
#[ignore = "needs whyslow-sql"]
fn a_lost_scheduler_is_an_error_and_its_busy_executor_can_be_stopped() {
    let (folder, mut cluster) = (Folder::new(), Cluster::start(1));
    // Nobody writes to it, so the executor's task never ends.
    assert!(Command::new("mkfifo").arg(folder.path("pipe")).status().unwrap().success());
    let mut asker = command(&folder, &cluster.with("top pipe"));
    let asker = asker.stdout(Stdio::piped()).stderr(Stdio::piped()).spawn().unwrap();
    assert_eq!(cluster.executors[0].log.next().unwrap().unwrap(), "reading pipe");
    cluster.scheduler.kill();
    let outcome = Outcome::from(asker.wait_with_output().unwrap());
    assert_eq!((outcome.code, &*outcome.stdout), (2, ""));
    assert!(outcome.stderr.contains(&cluster.scheduler.address), "{}", outcome.stderr);

    let (executor, started) = (&mut cluster.executors[0].child, Instant::now());
    assert!(Command::new("sh").args(["-c", &format!("kill {}", executor.id())]).status().unwrap().success());
    assert!(executor.wait().unwrap().success());
    assert!(started.elapsed() < Duration::from_secs(300), "only --stop-after ended it");
}

/// The path leads to each process's own working folder, and so to another place for an executor.
#[test]
#[cfg(target_os = "linux")]
#[ignore = "needs whyslow-sql"]
fn a_file_that_an_executor_cannot_see_is_named() {
    let (cluster, input) = (Cluster::start(1), format!("/proc/self/cwd/{JOB}"));
    for arguments in [format!("top {input}"), asking("SELECT count(*) FROM spans", &input)] {
        let message = error(&Folder::at(root()), &cluster.with(&arguments));
        let expected = format!(".json: the executor at {} cannot read it", cluster.executors[0].address);
        assert!(message.contains(&input) && message.contains(&expected), "{message}");
    }
}
