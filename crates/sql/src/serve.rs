//! The other end of the pipes that `whyslow` opens.

use std::io;
use std::sync::mpsc::{self, RecvTimeoutError};
use std::thread;
use std::time::Duration;

use whyslow::engine::{Request, Response, receive, send};
use whyslow::{Error, ErrorKind, Progress, Result};

use crate::cluster::Cluster;
use crate::query::Session;

const TICK: Duration = Duration::from_millis(100);

/// Answers requests until standard input ends, or until nobody reads the answers.
pub fn serve() -> Result<()> {
    let mut session = Session::default();
    while let Some(request) = receive::<Request>(&mut io::stdin().lock())? {
        let progress = match &request {
            Request::Query(query) => query.inputs.progress.clone(),
            Request::Ask { .. } => Progress::default(),
        };
        let (done, answered) = mpsc::channel();
        thread::Builder::new().stack_size(64 << 20).spawn(move || {
            let response = answer(&mut session, request).unwrap_or_else(Response::Failed);
            let _ = done.send((session, response));
        })?;
        session = loop {
            let (session, response) = match answered.recv_timeout(TICK) {
                Ok((session, response)) => (Some(session), response),
                Err(RecvTimeoutError::Timeout) => {
                    (None, Response::Progress { read: progress.bytes_read(), total: progress.bytes_total() })
                }
                Err(RecvTimeoutError::Disconnected) => {
                    return Err(Error::new(ErrorKind::Io, "the engine failed"));
                }
            };
            if send(&mut io::stdout().lock(), &response).is_err() {
                return Ok(());
            } else if let Some(session) = session {
                break session;
            }
        };
    }
    Ok(())
}

fn answer(session: &mut Session, request: Request) -> Result<Response> {
    match request {
        Request::Query(query) => session.answer(&query),
        Request::Ask { cluster, question, tickets } => crate::runtime(0)?
            .block_on(async { Cluster::at(&cluster).await?.ask(question, tickets).await })
            .map(Response::Answers),
    }
}
