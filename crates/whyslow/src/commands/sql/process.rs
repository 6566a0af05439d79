//! Finds, starts and talks to the `whyslow-sql` program.

use std::env;
use std::io::{self, BufReader};
use std::path::PathBuf;
use std::process::{Child, ChildStdout, Command, Stdio};

use tempfile::TempDir;

use super::engine::{Request, Response, VERSION, receive, send};
use crate::scratch::Scratch;
use crate::{Error, ErrorKind, Progress, Result};

const PROGRAM: &str = "whyslow-sql";
const INSTALL: &str =
    "install it from whyslow's source folder with `cargo install --locked --path crates/sql`";

/// A running `whyslow-sql serve`, which ends when this is dropped.
#[derive(Debug)]
pub(crate) struct Engine {
    child: Child,
    responses: BufReader<ChildStdout>,
    /// Its temporary folder, where sorts spill. Ctrl-C ends it before it can clear up.
    _spills: Option<Scratch>,
}

impl Engine {
    pub fn start() -> Result<Self> {
        let program = locate();
        let unusable = |error: io::Error| match error.kind() {
            io::ErrorKind::NotFound => Error::new(
                ErrorKind::Io,
                format!(
                    "SQL and clusters need the program {}, which was not found; {INSTALL}",
                    program.display()
                ),
            ),
            _ => Error::from(error).in_file(program.display()),
        };
        let stated = Command::new(&program).arg("--version").output().map_err(unusable)?.stdout;
        let stated = String::from_utf8_lossy(&stated);
        if stated.trim() != format!("{PROGRAM} {VERSION}") {
            let message =
                format!("it is '{}', and this whyslow needs version {VERSION}; {INSTALL}", stated.trim());
            return Err(Error::usage(message).in_file(program.display()));
        }
        let mut command = Command::new(&program);
        // Most queries need none, so one that cannot be made is no reason to refuse.
        let spills = TempDir::new().ok().map(|folder| Scratch::adopt(folder.keep()));
        command.envs(spills.iter().map(|folder| ("TMPDIR", folder.path())));
        let mut child =
            command.arg("serve").stdin(Stdio::piped()).stdout(Stdio::piped()).spawn().map_err(unusable)?;
        let responses = BufReader::new(child.stdout.take().expect("it is piped"));
        Ok(Self { child, responses, _spills: spills })
    }

    /// Sends `request` and waits for its answer, passing on what is said of progress meanwhile.
    pub fn request(&mut self, request: &Request, progress: &Progress) -> Result<Response> {
        if self.child.try_wait()?.is_some() {
            // An earlier query was cancelled, or ended it.
            *self = Self::start()?;
        }
        let pipe = self.child.stdin.as_mut().ok_or_else(Self::confused)?;
        send(pipe, request).inspect_err(|_| self.stop())?;
        loop {
            match receive(&mut self.responses)? {
                Some(Response::Progress { read, total }) => {
                    progress.set(read, total);
                    progress.check().inspect_err(|_| self.stop())?;
                }
                Some(Response::Failed(error)) => return Err(error),
                Some(answer) => return Ok(answer),
                None => {
                    let status = self.child.wait()?;
                    return Err(Error::new(
                        ErrorKind::Io,
                        format!("{PROGRAM} ended without an answer ({status})"),
                    ));
                }
            }
        }
    }

    fn stop(&mut self) {
        let _ = self.child.kill().and_then(|()| self.child.wait());
    }

    pub fn confused() -> Error {
        Error::new(ErrorKind::Io, format!("{PROGRAM} did not answer as expected; {INSTALL}"))
    }
}

impl Drop for Engine {
    fn drop(&mut self) {
        // Waiting closes its input, which is what tells it to end.
        let _ = self.child.wait();
    }
}

/// The program that `WHYSLOW_SQL` names, or else the one beside this program, or else its bare name.
fn locate() -> PathBuf {
    let name = format!("{PROGRAM}{}", env::consts::EXE_SUFFIX);
    let beside =
        || env::current_exe().ok().map(|own| own.with_file_name(&name)).filter(|path| path.is_file());
    env::var_os("WHYSLOW_SQL").map(PathBuf::from).or_else(beside).unwrap_or_else(|| name.into())
}
