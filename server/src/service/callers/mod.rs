//! Who may call: bearer keys, what each may do, and TLS.

mod caller;
mod key_file;
mod keys;
mod tls;

use std::path::PathBuf;
use std::sync::Arc;

use anyhow::Context;
use arc_swap::ArcSwap;
use http::HeaderMap;
use http::header::AUTHORIZATION;
use rustls::ServerConfig;
use tokio_rustls::TlsAcceptor;

pub use caller::{Caller, KeyRole};
pub use key_file::add_key;
use keys::Keys;

use crate::service::error::{Error, ErrorKind};
use crate::service::metrics::Metrics;
use crate::service::watch::{Stamp, follow_files};

/// The flags of `serve` that say who may call.
#[derive(clap::Args)]
#[group(id = "auth")]
#[command(next_help_heading = "Who may call")]
pub struct Args {
    /// A file of keys made by `callgate keygen`. Every call then needs one.
    #[arg(long, env = "CALLGATE_KEYS", value_name = "FILE")]
    keys: Option<PathBuf>,
    /// Serve TLS with this PEM certificate chain.
    #[arg(long, env = "CALLGATE_TLS_CERT", value_name = "FILE", requires = "tls_key")]
    tls_cert: Option<PathBuf>,
    /// The certificate's PEM private key.
    #[arg(long, env = "CALLGATE_TLS_KEY", value_name = "FILE", requires = "tls_cert")]
    tls_key: Option<PathBuf>,
    /// Require a client certificate from one of these PEM authorities.
    #[arg(long, env = "CALLGATE_TLS_CLIENT_CA", value_name = "FILE", requires = "tls_cert")]
    tls_client_ca: Option<PathBuf>,
    /// Listen beyond loopback with no credentials, behind a mesh that authenticates callers.
    #[arg(long, env = "CALLGATE_ALLOW_UNAUTHENTICATED")]
    #[arg(value_parser = clap::builder::BoolishValueParser::new())]
    allow_unauthenticated: bool,
}

impl Args {
    /// Checks that these settings are fit for an address that other machines can reach.
    pub fn check_exposure(&self) -> anyhow::Result<()> {
        anyhow::ensure!(
            self.keys.is_some() || self.tls_client_ca.is_some() || self.allow_unauthenticated,
            "--listen is not a loopback address, and there are no credentials: set --keys (see \
             `callgate keygen`) or --tls-client-ca, or pass --allow-unauthenticated if a mesh \
             authenticates callers"
        );
        if self.keys.is_some() && self.tls_cert.is_none() {
            tracing::warn!("keys cross the network in clear text; set --tls-cert and --tls-key");
        }
        Ok(())
    }

    /// Loads the keys, and follows their file.
    pub fn authenticator(&self, metrics: &Metrics) -> anyhow::Result<Authenticator> {
        let Some(path) = &self.keys else {
            return Ok(Authenticator::Open(Arc::new(Caller::unrestricted())));
        };
        Keys::start(path, metrics.key_faults.clone()).map(Authenticator::Keys)
    }

    /// Loads the certificates, if there are any, and follows their files.
    pub fn tls(&self) -> anyhow::Result<Option<Tls>> {
        let Some((cert, key)) = self.tls_cert.clone().zip(self.tls_key.clone()) else {
            return Ok(None);
        };
        let client_ca = self.tls_client_ca.clone();
        let stamp = Stamp::of([&cert, &key].into_iter().chain(&client_ca));
        let read = move || tls::config(&cert, &key, client_ca.as_deref());
        let first = read().context("cannot load the certificates")?;
        let config = Arc::new(ArcSwap::from_pointee(first));
        let tls = Tls(config.clone());
        follow_files("certificates", stamp, read, move |result| match result {
            Ok(new) => {
                config.store(Arc::new(new));
                tracing::info!("reloaded the certificates");
            }
            Err(error) => {
                tracing::error!(error, "cannot reload the certificates; keeping the last good ones")
            }
        })?;
        Ok(Some(tls))
    }
}

/// Tells who is calling.
#[derive(Clone)]
pub enum Authenticator {
    /// Whoever can connect is this caller.
    Open(Arc<Caller>),
    /// Each call carries a key.
    Keys(Keys),
}

impl Authenticator {
    /// Whether a caller has to show a key.
    pub fn has_keys(&self) -> bool {
        matches!(self, Self::Keys(_))
    }

    /// The caller that a request's headers prove.
    pub fn caller(&self, headers: &HeaderMap) -> Result<Arc<Caller>, Error> {
        match self {
            Self::Open(anyone) => Ok(anyone.clone()),
            Self::Keys(keys) => {
                let refuse = |message| Error::new(ErrorKind::Unauthenticated, message);
                let secret = bearer(headers)
                    .ok_or_else(|| refuse("send a key as `authorization: Bearer KEY`"))?;
                keys.caller(secret).ok_or_else(|| refuse("unknown key"))
            }
        }
    }

    /// The same caller as its key now stands, for a request that has been open for a while.
    pub fn renew(&self, caller: &Caller) -> Result<Arc<Caller>, Error> {
        match self {
            Self::Open(anyone) => Ok(anyone.clone()),
            Self::Keys(keys) => {
                let holder = caller.key_hash.and_then(|hash| keys.holder(&hash));
                holder.ok_or_else(|| Error::new(ErrorKind::Unauthenticated, "the key was revoked"))
            }
        }
    }
}

fn bearer(headers: &HeaderMap) -> Option<&str> {
    let (scheme, secret) = headers.get(AUTHORIZATION)?.to_str().ok()?.split_once(' ')?;
    scheme.eq_ignore_ascii_case("bearer").then(|| secret.trim())
}

/// The server's side of TLS.
pub struct Tls(Arc<ArcSwap<ServerConfig>>);

impl Tls {
    /// Accepts connections with the newest certificates.
    pub fn acceptor(&self) -> TlsAcceptor {
        self.0.load_full().into()
    }
}
