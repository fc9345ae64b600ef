//! `callgate serve`.

use std::io::{self, IsTerminal};
use std::num::NonZero;
use std::path::PathBuf;
use std::process::ExitCode;
use std::time::Duration;

use callgate_engine::Escaped;
use tokio::runtime;
use tokio::signal::unix::{SignalKind, signal};
use tracing_subscriber::EnvFilter;

use crate::port::{Address, Fronts, Listener, Server};
use crate::service::audit::{self, Audit};
use crate::service::inbox::{self, Inbox};
use crate::service::metrics::{self, Metrics};
use crate::service::sessions::{self, Sessions};
use crate::service::tenants::PolicyFolder;
use crate::service::{LiveCatalog, Service, callers, cores};

/// Run the server.
#[derive(clap::Args)]
#[group(id = "serve")]
pub struct Args {
    /// A policy file or folder, reloaded when it changes. Without one, the built-in defaults apply.
    #[arg(long, env = "CALLGATE_POLICIES", value_name = "PATH")]
    policies: Option<PathBuf>,
    /// HOST:PORT, or unix:PATH.
    #[arg(
        long,
        env = "CALLGATE_LISTEN",
        value_name = "ADDRESS",
        default_value = "127.0.0.1:50051"
    )]
    listen: Address,
    /// The most calls a second that one tenant may make to this replica [default: no limit]
    #[arg(long, env = "CALLGATE_TENANT_RATE", value_name = "CALLS")]
    tenant_rate: Option<NonZero<u32>>,
    /// After SIGTERM, how long to go on taking calls while health says NOT_SERVING.
    #[arg(long, env = "CALLGATE_DRAIN_DELAY", value_name = "DURATION", default_value = "1s")]
    drain_delay: humantime::Duration,
    /// After that, how long calls in flight have to finish.
    #[arg(long, env = "CALLGATE_DRAIN_TIMEOUT", value_name = "DURATION", default_value = "20s")]
    drain_timeout: humantime::Duration,
    /// How to write the log, which goes to standard error.
    #[arg(long, env = "CALLGATE_LOG_FORMAT", value_name = "FORMAT", default_value = "text")]
    log_format: LogFormat,
    /// The least that is logged: error, warn, info or debug.
    #[arg(long, env = "CALLGATE_LOG_LEVEL", value_name = "LEVEL", default_value = "info")]
    log_level: tracing::Level,
    #[command(flatten)]
    auth: callers::Args,
    #[command(flatten)]
    sessions: sessions::Args,
    #[command(flatten)]
    inbox: inbox::Args,
    #[command(flatten)]
    audit: audit::Args,
    #[command(flatten)]
    metrics: metrics::Args,
}

#[derive(Clone, Copy, clap::ValueEnum)]
enum LogFormat {
    Text,
    Json,
}

pub fn run(args: Args) -> anyhow::Result<ExitCode> {
    start_logging(args.log_format, args.log_level);
    let mut builder = match cores() {
        1 => runtime::Builder::new_current_thread(),
        _ => runtime::Builder::new_multi_thread(),
    };
    let runtime = builder.enable_all().build()?;
    let served = runtime.block_on(serve(args));
    // Whatever still runs has outlasted the drain.
    runtime.shutdown_background();
    served.map(|()| ExitCode::SUCCESS)
}

async fn serve(args: Args) -> anyhow::Result<()> {
    let mut terminate = signal(SignalKind::terminate())?;
    let mut interrupt = signal(SignalKind::interrupt())?;
    if args.listen.is_exposed() {
        args.auth.check_exposure()?;
    }
    let metrics = Metrics::start(&args.metrics).await?;
    let (authenticator, tls) = (args.auth.authenticator(&metrics)?, args.auth.tls()?);
    let audit = Audit::start(&args.audit, &metrics)?;
    let sessions = Sessions::start(&args.sessions, &metrics).await?;
    let inbox = Inbox::start(&args.inbox, sessions.clone(), args.sessions.session_idle, &metrics);
    let folder = args.policies.as_deref().map(PolicyFolder::new);
    let catalog = LiveCatalog::start(folder, inbox.clone(), audit.clone(), metrics.clone())?;
    let tenants = catalog.current().tenants().len();

    let service = Service::new(
        authenticator,
        catalog,
        sessions,
        inbox.clone(),
        audit.clone(),
        metrics,
        args.tenant_rate,
    );
    let server = Server::new(Fronts::new(service, &args.listen).await?, tls);
    let listener = Listener::bind(&args.listen).await?;
    tracing::info!(tenants, "listening on {}", listener.address()?);

    let stop = async {
        let delay = tokio::select! {
            _ = terminate.recv() => *args.drain_delay,
            // Ctrl-C has no load balancer to wait for.
            _ = interrupt.recv() => Duration::ZERO,
        };
        server.stop_being_healthy().await;
        tracing::info!("draining");
        tokio::time::sleep(delay).await;
    };
    server.accept_until(listener, stop).await;
    inbox.close();
    server.drain(*args.drain_timeout).await;
    audit.close();
    tracing::info!("stopped");
    Ok(())
}

fn start_logging(format: LogFormat, level: tracing::Level) {
    // Below `warn`, libraries describe every frame.
    let filter = EnvFilter::new(format!("{},callgate={level}", level.min(tracing::Level::WARN)));
    let log = tracing_subscriber::fmt().with_env_filter(filter).with_writer(io::stderr);
    // Reporting that standard error is full or closed, on standard error, would panic.
    let log = log.with_target(false).log_internal_errors(false);
    match format {
        LogFormat::Text => log.with_ansi(io::stderr().is_terminal()).init(),
        LogFormat::Json => log.json().flatten_event(true).init(),
    }
    // A panic's message can quote a caller's text, which the default hook would print raw.
    std::panic::set_hook(Box::new(|panic| tracing::error!("{}", Escaped(&panic.to_string()))));
}
