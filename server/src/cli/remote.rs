//! Flags for reaching a server.

use std::ffi::OsStr;
use std::path::{Path, PathBuf};
use std::time::Duration;
use std::{env, fs};

use anyhow::Context;
use callgate_client::{Client, Error};

/// Where `callgate serve` listens unless told otherwise.
const LOCAL_SERVER: &str = "http://127.0.0.1:50051";

#[derive(clap::Args)]
#[command(next_help_heading = "Server")]
pub struct Remote {
    /// The server: http://HOST:PORT, https://HOST:PORT or unix:PATH.
    #[arg(long, env = "CALLGATE_SERVER", value_name = "URL")]
    pub server: Option<String>,
    /// A key made by `callgate keygen`. Others can see flags, so prefer the variable or a file.
    #[arg(long, env = "CALLGATE_KEY", hide_env_values = true)]
    pub key: Option<String>,
    /// A file that holds the key.
    #[arg(long, env = "CALLGATE_KEY_FILE", value_name = "FILE")]
    pub key_file: Option<PathBuf>,
    /// PEM certificates to trust, in place of the system's.
    #[arg(long, env = "CALLGATE_CA_CERT", value_name = "FILE")]
    pub ca_cert: Option<PathBuf>,
    /// A PEM certificate to present, for mutual TLS.
    #[arg(long, env = "CALLGATE_CLIENT_CERT", value_name = "FILE", requires = "client_key")]
    pub client_cert: Option<PathBuf>,
    /// That certificate's private key.
    #[arg(long, env = "CALLGATE_CLIENT_KEY", value_name = "FILE", requires = "client_cert")]
    pub client_key: Option<PathBuf>,
    /// How long to wait for an answer.
    #[arg(long, env = "CALLGATE_TIMEOUT", value_name = "DURATION", default_value = "5s")]
    #[arg(value_parser = humantime::parse_duration)]
    pub timeout: Duration,
}

impl Remote {
    /// Makes one call to the server, on a runtime that lasts no longer.
    pub fn call<T>(&self, call: impl AsyncFnOnce(Client) -> Result<T, Error>) -> anyhow::Result<T> {
        let runtime = tokio::runtime::Builder::new_current_thread().enable_all().build()?;
        let answer = runtime.block_on(async {
            let answer = call(self.client()?).await;
            answer.with_context(|| self.address().to_owned())
        });
        // Dropping it would wait for a name lookup that hangs.
        runtime.shutdown_background();
        answer
    }

    fn address(&self) -> &str {
        self.server.as_deref().unwrap_or(LOCAL_SERVER)
    }

    fn key(&self) -> anyhow::Result<Option<String>> {
        match (&self.key, &self.key_file) {
            (Some(key), Some(_)) if is_flag(key, "CALLGATE_KEY") => Ok(Some(key.clone())),
            (_, Some(file)) => read(file).map(Some),
            (key, None) => Ok(key.clone()),
        }
    }

    fn client(&self) -> anyhow::Result<Client> {
        let mut client = Client::builder(self.address()).deadline(self.timeout);
        if let Some(key) = self.key()? {
            client = client.key(key);
        }
        if let Some(file) = &self.ca_cert {
            client = client.ca_certificate(read(file)?);
        }
        if let (Some(certificate), Some(key)) = (&self.client_cert, &self.client_key) {
            client = client.identity(read(certificate)?, read(key)?);
        }
        Ok(client.build()?)
    }
}

/// Flags that name a session on a server.
#[derive(clap::Args)]
pub struct SessionName {
    /// The session.
    #[arg(long, env = "CALLGATE_SESSION", value_name = "ID")]
    session: String,
    /// The session's tenant [default: the key's own]
    #[arg(long, env = "CALLGATE_TENANT", value_name = "NAME")]
    tenant: Option<String>,
}

impl SessionName {
    /// A handle on the session.
    pub fn on(self, client: &Client) -> callgate_client::Session {
        client.session(self.session).tenant(self.tenant.unwrap_or_default())
    }
}

/// The flag that names who answers or grants.
#[derive(clap::Args)]
pub struct Actor {
    /// Who said so, for the audit log [default: $USER]
    #[arg(long, env = "CALLGATE_ACTOR", value_name = "NAME")]
    actor: Option<String>,
}

impl Actor {
    pub fn name(&self) -> String {
        self.actor.clone().or_else(|| env::var("USER").ok()).unwrap_or_default()
    }
}

/// Whether a value was given as a flag, rather than taken from its variable.
pub fn is_flag(value: impl AsRef<OsStr>, variable: &str) -> bool {
    env::var_os(variable).is_none_or(|set| set != value.as_ref())
}

fn read(file: &Path) -> anyhow::Result<String> {
    let text = fs::read_to_string(file).with_context(|| format!("cannot read {file:?}"))?;
    Ok(text.trim_start_matches('\u{feff}').into())
}
