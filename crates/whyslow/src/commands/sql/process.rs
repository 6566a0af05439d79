//! Finds, starts and talks to the `whyslow-sql` program.

use std::env;
use std::io::{self, BufReader};
use std::path::PathBuf;
use std::process::{Child, ChildStdout, Command, Stdio};

use super::engine::{Request, Response, VERSION, receive, send};
use crate::{Error, ErrorKind, Progress, Result};

const PROGRAM: &str = "whyslow-sql";
const INSTALL: &str =
    "install it from whyslow's source folder with `cargo install --locked --path crates/sql`";

/// A running `whyslow-sql serve`, which ends when this is dropped.
#[derive(Debug)]
pub(crate) struct Engine {
    child: Child,
    responses: BufReader<ChildStdout>,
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
        let mut child =
            command.arg("serve").stdin(Stdio::piped()).stdout(Stdio::piped()).spawn().map_err(unusable)?;
        let responses = BufReader::new(child.stdout.take().expect("it is piped"));
        Ok(Self { child, responses })
    }

    /// Sends `request` and waits for its answer, passing on what is said of progress meanwhile.
    pub fn request(&mut self, request: &Request, progress: &Progress) -> Result<Response> {
        send(self.child.stdin.as_mut().ok_or_else(Self::confused)?, request)?;
        loop {
            match receive(&mut self.responses)? {
                Some(Response::Progress { read, total }) => {
                    progress.set(read, total);
                    progress.check().inspect_err(|_| _ = self.child.kill())?;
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
