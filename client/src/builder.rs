//! How to reach a server.

use std::net::IpAddr;
use std::time::Duration;

use tonic::transport::{Certificate, ClientTlsConfig, Endpoint, Identity, Uri};

use crate::error::root_cause;
use crate::{Bearer, Client, Error, Transport};

/// How long a connection may be silent under a call before it is probed, and replaced if dead.
const KEEP_ALIVE: Duration = Duration::from_secs(10);

/// The settings of a [`Client`]. Made by [`Client::builder`].
#[derive(Clone)]
#[must_use]
pub struct Builder {
    address: String,
    key: Option<String>,
    authority: Option<Certificate>,
    identity: Option<Identity>,
    deadline: Duration,
    retries: u32,
}

impl Builder {
    pub(crate) fn new(address: String) -> Self {
        let deadline = Duration::from_secs(5);
        Self { address, key: None, authority: None, identity: None, deadline, retries: 4 }
    }

    /// Sends a key made by `callgate keygen` with every call.
    pub fn key(self, key: impl Into<String>) -> Self {
        Self { key: Some(key.into()), ..self }
    }

    /// Trusts these PEM certificates, in place of the system's.
    pub fn ca_certificate(self, pem: impl AsRef<[u8]>) -> Self {
        Self { authority: Some(Certificate::from_pem(pem)), ..self }
    }

    /// Presents this PEM certificate and private key, for mutual TLS.
    pub fn identity(self, certificate: impl AsRef<[u8]>, private_key: impl AsRef<[u8]>) -> Self {
        Self { identity: Some(Identity::from_pem(certificate, private_key)), ..self }
    }

    /// How long one call may take, connecting and retries included. The default is 5 seconds.
    pub fn deadline(self, deadline: Duration) -> Self {
        Self { deadline, ..self }
    }

    /// How often a call is sent again when the server is unavailable. The default is 4.
    pub fn retries(self, retries: u32) -> Self {
        Self { retries, ..self }
    }

    /// Makes the client, within a Tokio runtime. It connects on first use, and again as needed.
    pub fn build(self) -> Result<Client, Error> {
        tokio::runtime::Handle::try_current().map_err(|error| Error::Setup(error.to_string()))?;
        let bearer = Bearer::new(self.key.as_deref())?;
        let channel = self
            .endpoint()?
            .connect_timeout(self.deadline)
            .http2_keep_alive_interval(KEEP_ALIVE)
            .keep_alive_timeout(self.deadline)
            .connect_lazy();
        let transport = Transport::new(channel, bearer);
        Ok(Client { transport, deadline: self.deadline, retries: self.retries })
    }

    fn endpoint(&self) -> Result<Endpoint, Error> {
        let url = self.url();
        let bad_address = || {
            let forms = "http://HOST:PORT, https://HOST:PORT or unix:PATH";
            Error::Setup(format!("{:?} is not a server's address; write {forms}", self.address))
        };
        let endpoint = Endpoint::from_shared(url.clone()).map_err(|_| bad_address())?;
        match url.split_once(':') {
            Some(("https", _)) => endpoint
                .tls_config(self.tls()?)
                .map_err(|error| Error::Setup(format!("TLS: {}", root_cause(&error)))),
            Some(("http" | "unix", _)) if self.has_certificates() => {
                Err(Error::Setup(format!("certificates need an https:// address, not {url:?}")))
            }
            Some(("http" | "unix", _)) => Ok(endpoint),
            _ => Err(bad_address()),
        }
    }

    /// The address with a scheme. A key leaves this machine in clear only if the address says so.
    fn url(&self) -> String {
        let address = self.address.trim();
        if address.contains("://") || address.starts_with("unix:") {
            address.into()
        } else if self.has_certificates() || (self.key.is_some() && !is_loopback(address)) {
            format!("https://{address}")
        } else {
            format!("http://{address}")
        }
    }

    fn has_certificates(&self) -> bool {
        self.authority.is_some() || self.identity.is_some()
    }

    fn tls(&self) -> Result<ClientTlsConfig, Error> {
        let tls = ClientTlsConfig::new().timeout(self.deadline);
        let tls = match self.authority.clone() {
            None => tls.with_native_roots(),
            Some(pem) if String::from_utf8_lossy(pem.as_ref()).contains("BEGIN CERTIFICATE") => {
                tls.ca_certificate(pem)
            }
            // tonic would take it, trust nobody, and blame the server's certificate.
            Some(_) => return Err(Error::Setup("the CA file holds no PEM certificate".into())),
        };
        Ok(match self.identity.clone() {
            Some(identity) => tls.identity(identity),
            None => tls,
        })
    }
}

fn is_loopback(address: &str) -> bool {
    let Ok(uri) = address.parse::<Uri>() else { return false };
    let host = uri.host().unwrap_or_default().trim_matches(['[', ']']);
    host == "localhost" || host.parse().is_ok_and(|ip: IpAddr| ip.is_loopback())
}

#[cfg(test)]
mod tests {
    use crate::Client;

    #[test]
    fn a_bare_address_gets_tls_when_a_key_would_leave_the_machine() {
        let url = |address| Client::builder(address).key("secret").url();
        assert_eq!(url("gate.example:50051"), "https://gate.example:50051");
        assert_eq!(url("http://gate.example:50051"), "http://gate.example:50051");
        assert_eq!(url("localhost:50051"), "http://localhost:50051");
        assert_eq!(url("[::1]:50051"), "http://[::1]:50051");
        assert_eq!(Client::builder("gate.example:50051").url(), "http://gate.example:50051");
    }
}
