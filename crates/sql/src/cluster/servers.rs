//! The commands `scheduler` and `executor`.

use std::net::{IpAddr, SocketAddr, TcpListener};
use std::path::PathBuf;
use std::sync::Arc;
use std::time::Duration;

use ballista_core::extension::SessionConfigExt;
use ballista_executor::executor_process::{ExecutorProcessConfig, start_executor_process};
use ballista_scheduler::cluster::BallistaCluster;
use ballista_scheduler::config::{SchedulerConfig, TaskDistributionPolicy};
use ballista_scheduler::scheduler_process::{create_scheduler, start_grpc_service_with_listener};
use clap::Args;
use datafusion::prelude::SessionConfig;
use datafusion_proto::protobuf::{LogicalPlanNode, PhysicalPlanNode};
use whyslow::engine::parse_bytes;
use whyslow::{Error, ErrorKind, Result};

use super::codec::Codec;
use super::{Address, DEFAULT_PORT, MESSAGE_BYTES};
use crate::say;
use crate::scan::Site;

const HEARTBEAT_SECONDS: u64 = 1;
/// How long an executor waits for a scheduler that was started at the same time.
const SCHEDULER_WAIT: Duration = Duration::from_secs(10);
const FAREWELL: Duration = Duration::from_secs(3);

/// The flags of both kinds of server.
#[derive(Args)]
struct Server {
    /// The address to listen on. A cluster has no authentication: choose a network that you trust
    #[arg(long, value_name = "IP", default_value = "127.0.0.1", alias = "bind-host")]
    bind: IpAddr,
    /// The name or address by which the other machines reach this one [default: that of --bind]
    #[arg(long, value_name = "HOST")]
    external_host: Option<String>,
    /// End after this long, as at the end of a batch job
    #[arg(long, value_name = "SECONDS")]
    stop_after: Option<u64>,
}

/// Start a scheduler, which hands files and shares of a query to executors
#[derive(Args)]
pub struct Scheduler {
    #[command(flatten)]
    server: Server,
    /// The port to listen on; 0 for any free one
    #[arg(long, default_value_t = DEFAULT_PORT, alias = "bind-port")]
    port: u16,
    /// Give an executor's work to the others once it has been silent this long
    #[arg(long, value_name = "SECONDS", default_value_t = 20, value_parser = clap::value_parser!(u64).range(3..))]
    executor_timeout: u64,
}

/// Start an executor, which reads files for a scheduler
#[derive(Args)]
pub struct Executor {
    /// The scheduler to work for
    #[arg(long, value_name = "URL", default_value = "http://127.0.0.1:50050")]
    scheduler: Address,
    #[command(flatten)]
    server: Server,
    /// The port for data; the next one is for control [default: any two free ones]
    #[arg(long, alias = "bind-port", value_parser = clap::value_parser!(u16).range(1..65535))]
    port: Option<u16>,
    /// Files to read at once [default: one per core]
    #[arg(long, value_name = "N")]
    threads: Option<usize>,
    /// Memory for sorts, joins and groups, beside the files being read [default: 70% of the machine's]
    #[arg(long, value_name = "SIZE", value_parser = parse_bytes)]
    memory_limit: Option<u64>,
    /// Where to keep intermediate results [default: the system's temporary folder]
    #[arg(long, value_name = "FOLDER")]
    work_dir: Option<PathBuf>,
}

impl Server {
    fn listen(&self, port: u16) -> Result<TcpListener> {
        let address = SocketAddr::new(self.bind, port);
        TcpListener::bind(address).map_err(|cause| failure(format!("cannot listen on {address}: {cause}")))
    }

    /// The address of `--bind` as it stands before a port.
    fn bind_host(&self) -> String {
        if self.bind.is_ipv6() { format!("[{}]", self.bind) } else { self.bind.to_string() }
    }

    fn host(&self) -> Result<String> {
        if !self.bind.is_loopback() {
            say(
                "warning: a cluster has no authentication; whoever reaches this port can read and write files as you",
            );
        }
        match &self.external_host {
            Some(host) => Ok(host.clone()),
            None if self.bind.is_unspecified() => Err(Error::usage(format!(
                "with --bind {}, give this machine's name with --external-host",
                self.bind
            ))),
            None => Ok(self.bind_host()),
        }
    }

    fn serve(&self, threads: usize, work: impl Future<Output = Result<()>>) -> Result<()> {
        let lifetime = self.stop_after.map_or(Duration::MAX, Duration::from_secs);
        let runtime = crate::runtime(threads)?;
        let outcome = runtime.block_on(async { tokio::time::timeout(lifetime, work).await });
        runtime.shutdown_background();
        outcome.unwrap_or(Ok(()))
    }
}

impl Scheduler {
    pub fn run(self) -> Result<()> {
        let (host, listener) = (self.server.host()?, self.server.listen(self.port)?);
        listener.set_nonblocking(true)?;
        let address = Address { host, port: listener.local_addr()?.port() };
        let codec = Arc::new(Codec::new(Site::Elsewhere));
        let config = SchedulerConfig {
            bind_host: self.server.bind_host(),
            bind_port: address.port,
            external_host: address.host.clone(),
            task_distribution: TaskDistributionPolicy::RoundRobin,
            executor_timeout_seconds: self.executor_timeout,
            no_executors_grace_period_seconds: self.executor_timeout,
            expire_dead_executor_interval_seconds: HEARTBEAT_SECONDS,
            grpc_server_max_decoding_message_size: MESSAGE_BYTES,
            grpc_server_max_encoding_message_size: MESSAGE_BYTES,
            grpc_client_max_message_size: MESSAGE_BYTES as _,
            override_logical_codec: Some(codec.clone()),
            override_physical_codec: Some(codec),
            ..SchedulerConfig::default()
        };
        self.server.serve(0, async {
            let cluster = BallistaCluster::new_from_config(&config).await.map_err(failure)?;
            let scheduler = create_scheduler::<LogicalPlanNode, PhysicalPlanNode>(cluster, Arc::new(config));
            let scheduler = scheduler.await.map_err(failure)?;
            say(&format!("scheduler listening on {address}"));
            start_grpc_service_with_listener(listener.try_into()?, scheduler).await.map_err(failure)
        })
    }
}

impl Executor {
    pub fn run(self) -> Result<()> {
        let host = self.server.host()?;
        self.await_scheduler()?;
        // Ballista binds the ports itself, so these only find out that they are free.
        let (data, control) = (
            self.server.listen(self.port.unwrap_or(0))?,
            self.server.listen(self.port.map_or(0, |port| port + 1))?,
        );
        let (port, grpc_port) = (data.local_addr()?.port(), control.local_addr()?.port());
        drop((data, control));
        let parent = self.work_dir.clone().unwrap_or_else(std::env::temp_dir);
        let folder = tempfile::Builder::new().prefix("whyslow-executor-").tempdir_in(parent)?;

        let threads = crate::thread_count(self.threads.unwrap_or(0));
        let codec = Arc::new(Codec::new(Site::Executor(format!("{host}:{port}"))));
        say(&format!("executor listening on {host}:{port}, for {}", self.scheduler));
        let config = ExecutorProcessConfig {
            bind_host: self.server.bind_host(),
            external_host: Some(host),
            port,
            grpc_port,
            scheduler_host: self.scheduler.host.clone(),
            scheduler_port: self.scheduler.port,
            vcores: threads,
            work_dir: Some(folder.path().display().to_string()),
            memory_pool_size: self.memory_limit,
            executor_heartbeat_interval_seconds: HEARTBEAT_SECONDS,
            grpc_max_decoding_message_size: MESSAGE_BYTES,
            grpc_max_encoding_message_size: MESSAGE_BYTES,
            override_config_producer: Some(Arc::new(|| {
                SessionConfig::new_with_ballista()
                    .with_ballista_grpc_client_max_message_size(MESSAGE_BYTES as usize)
            })),
            override_logical_codec: Some(codec.clone()),
            override_physical_codec: Some(codec),
            ..ExecutorProcessConfig::default()
        };
        // One thread more, for heartbeats.
        self.server.serve(threads + 1, async {
            tokio::select! {
                // So that ours hears any signal that Ballista's does.
                biased;
                outcome = told_to_stop() => outcome,
                outcome = start_executor_process(Arc::new(config)) => outcome.map_err(failure),
            }
        })
    }

    fn await_scheduler(&self) -> Result<()> {
        let Address { host, port } = &self.scheduler;
        let started = std::time::Instant::now();
        while let Err(cause) = std::net::TcpStream::connect(format!("{host}:{port}")) {
            if started.elapsed() > SCHEDULER_WAIT {
                return Err(failure(format!(
                    "the scheduler at {} cannot be reached: {cause}",
                    self.scheduler
                )));
            }
            std::thread::sleep(SCHEDULER_WAIT / 50);
        }
        Ok(())
    }
}

/// Returns a little after Ctrl-C or `kill`. Ballista takes its leave of the scheduler meanwhile, but
/// would then wait for its tasks, however long they take.
async fn told_to_stop() -> Result<()> {
    #[cfg(unix)]
    {
        use tokio::signal::unix::{SignalKind, signal};
        let (mut interrupt, mut terminate) =
            (signal(SignalKind::interrupt())?, signal(SignalKind::terminate())?);
        tokio::select! { _ = interrupt.recv() => {}, _ = terminate.recv() => {} }
    }
    #[cfg(not(unix))]
    tokio::signal::ctrl_c().await?;
    tokio::time::sleep(FAREWELL).await;
    Ok(())
}

fn failure(cause: impl std::fmt::Display) -> Error {
    Error::new(ErrorKind::Io, cause)
}
