//! The flags of `serve` that are about sessions.

use std::fs;
use std::path::PathBuf;
use std::time::Duration;

use anyhow::Context;
use callgate_engine::session::Limits;
use clap::builder::RangedU64ValueParser;
use redis::io::tcp::TcpSettings;
use redis::{IntoConnectionInfo, TlsCertificates};

use super::link::Endpoint;

const MIB: usize = 1 << 20;

/// Where sessions are kept, for how long, and how many.
#[derive(clap::Args)]
#[group(id = "session_store")]
#[command(next_help_heading = "Sessions")]
pub struct Args {
    /// Share sessions through Valkey or Redis: redis://HOST:PORT, or rediss://… for TLS
    #[arg(long, env = "CALLGATE_SESSIONS", hide_env_values = true, value_name = "URL")]
    sessions: Option<String>,

    /// The store's password, if it is not in the URL
    #[arg(long, env = "CALLGATE_SESSIONS_PASSWORD", hide_env_values = true, value_name = "TEXT")]
    #[arg(requires = "sessions")]
    sessions_password: Option<String>,

    /// Trust these PEM certificates for the store, in place of the system's
    #[arg(long, env = "CALLGATE_SESSIONS_CA", value_name = "FILE", requires = "sessions")]
    sessions_ca: Option<PathBuf>,

    /// How long a call waits for the store before it is decided without it
    #[arg(long, env = "CALLGATE_SESSIONS_TIMEOUT", value_name = "DURATION")]
    #[arg(default_value = "250ms", value_parser = duration)]
    pub(super) sessions_timeout: Duration,

    /// Forget a session that is unused for this long, which is also the time to answer an ask
    #[arg(long, env = "CALLGATE_SESSION_IDLE", value_name = "DURATION")]
    #[arg(default_value = "24h", value_parser = duration)]
    pub session_idle: Duration,

    /// The most live sessions in one tenant
    #[arg(long, env = "CALLGATE_MAX_SESSIONS", value_name = "N", value_parser = count())]
    #[arg(default_value_t = Limits::DEFAULT.sessions)]
    max_sessions: usize,

    /// The most memory that all of one tenant's sessions may take
    #[arg(long, env = "CALLGATE_MAX_SESSIONS_MIB", value_name = "MIB", value_parser = count())]
    #[arg(default_value_t = Limits::DEFAULT.bytes / MIB)]
    max_sessions_mib: usize,

    /// The most live grants in one session
    #[arg(long, env = "CALLGATE_MAX_GRANTS", value_name = "N", value_parser = count())]
    #[arg(default_value_t = Limits::DEFAULT.grants)]
    max_grants: usize,

    /// The most answered asks in one session
    #[arg(long, env = "CALLGATE_MAX_ANSWERS", value_name = "N", value_parser = count())]
    #[arg(default_value_t = Limits::DEFAULT.answers)]
    max_answers: usize,

    /// The most agents with a turn under way in one session
    #[arg(long, env = "CALLGATE_MAX_AGENTS", value_name = "N", value_parser = count())]
    #[arg(default_value_t = Limits::DEFAULT.agents)]
    max_agents: usize,

    /// The most distinct calls in one agent's turn
    #[arg(long, env = "CALLGATE_MAX_TURN_CALLS", value_name = "N", value_parser = count())]
    #[arg(default_value_t = Limits::DEFAULT.turn_calls)]
    max_turn_calls: usize,
}

impl Args {
    pub(super) fn limits(&self) -> Limits {
        Limits {
            sessions: self.max_sessions,
            bytes: self.max_sessions_mib.saturating_mul(MIB),
            grants: self.max_grants,
            answers: self.max_answers,
            agents: self.max_agents,
            turn_calls: self.max_turn_calls,
        }
    }

    /// The shared store, if there is one. Errors never quote the URL, which may hold a password.
    pub(super) fn endpoint(&self) -> anyhow::Result<Option<Endpoint>> {
        let Some(url) = &self.sessions else { return Ok(None) };
        let mut info = url
            .as_str()
            .into_connection_info()
            .context("--sessions: expected redis://[USER:PASSWORD@]HOST[:PORT][/DB] or rediss://…")?
            .set_tcp_settings(TcpSettings::default().set_nodelay(true));
        if let Some(password) = &self.sessions_password {
            // A secret that was made from a file often ends in a newline.
            let password = password.trim_end_matches(['\r', '\n']);
            let login = info.redis_settings().clone().set_password(password);
            info = info.set_redis_settings(login);
        }
        let read = |path: &PathBuf| {
            let pem = fs::read(path)
                .with_context(|| format!("--sessions-ca: cannot read {}", path.display()))?;
            anyhow::Ok(TlsCertificates { client_tls: None, root_cert: Some(pem) })
        };
        let certificates = self.sessions_ca.as_ref().map(read).transpose()?;
        Endpoint::new(info, certificates).context("--sessions").map(Some)
    }
}

pub fn count() -> RangedU64ValueParser<usize> {
    RangedU64ValueParser::new().range(1..)
}

pub fn duration(text: &str) -> anyhow::Result<Duration> {
    const YEAR: Duration = Duration::from_secs(366 * 24 * 60 * 60);
    let duration = humantime::parse_duration(text)?;
    anyhow::ensure!((Duration::from_millis(1)..=YEAR).contains(&duration), "must be 1ms to 1year");
    Ok(duration)
}
