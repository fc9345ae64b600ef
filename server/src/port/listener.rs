//! TCP and Unix sockets, alike.

use std::net::{SocketAddr, ToSocketAddrs};
use std::os::unix::fs::FileTypeExt;
use std::path::{Path, PathBuf};
use std::str::FromStr;
use std::{fmt, fs, io};

use anyhow::Context;
use socket2::{SockRef, TcpKeepalive};
use tokio::net::{TcpListener, UnixListener, UnixStream};

use super::stream::Stream;
use crate::service::limits::{PING_AFTER, SILENCE};

/// HTTP/1.1 has no pings, so only this finds a peer that vanished while it waited for a reply.
const KEEPALIVE: TcpKeepalive = TcpKeepalive::new()
    .with_time(PING_AFTER)
    .with_interval(SILENCE.saturating_sub(PING_AFTER))
    .with_retries(1);

/// Where to listen.
#[derive(Clone, Debug)]
pub enum Address {
    /// `HOST:PORT`.
    Tcp(SocketAddr),
    /// `unix:PATH`.
    Unix(PathBuf),
}

impl Address {
    /// Whether other machines can reach it.
    pub fn is_exposed(&self) -> bool {
        matches!(self, Self::Tcp(address) if !address.ip().to_canonical().is_loopback())
    }

    /// Whether it is a port that only this machine can reach.
    pub fn is_loopback(&self) -> bool {
        matches!(self, Self::Tcp(_)) && !self.is_exposed()
    }
}

impl FromStr for Address {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        let expected = "expected HOST:PORT or unix:PATH";
        if let Some(path) = text.strip_prefix("unix://").or(text.strip_prefix("unix:")) {
            return if path.is_empty() {
                Err(expected.into())
            } else {
                Ok(Self::Unix(path.into()))
            };
        }
        let found = text.to_socket_addrs().map_err(|error| format!("{error}; {expected}"))?;
        found.min_by_key(SocketAddr::is_ipv6).map(Self::Tcp).ok_or(expected.into())
    }
}

impl fmt::Display for Address {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Tcp(address) => address.fmt(out),
            Self::Unix(path) => write!(out, "unix:{}", path.display()),
        }
    }
}

/// A bound socket.
pub enum Listener {
    /// A TCP port.
    Tcp(TcpListener),
    /// A Unix socket, whose file goes when this is dropped.
    Unix(UnixListener, PathBuf),
}

impl Listener {
    /// Starts to listen.
    pub async fn bind(address: &Address) -> anyhow::Result<Self> {
        let listener = match address {
            Address::Tcp(address) => TcpListener::bind(address).await.map(Self::Tcp),
            Address::Unix(path) => bind_unix(path).await.map(|unix| Self::Unix(unix, path.clone())),
        };
        listener.with_context(|| format!("cannot listen on {address}"))
    }

    /// Where it listens, with the port that was chosen for port 0.
    pub fn address(&self) -> io::Result<Address> {
        match self {
            Self::Tcp(listener) => listener.local_addr().map(Address::Tcp),
            Self::Unix(_, path) => Ok(Address::Unix(path.clone())),
        }
    }

    pub(super) async fn accept(&self) -> io::Result<Stream> {
        match self {
            Self::Tcp(listener) => {
                let (stream, _) = listener.accept().await?;
                // These fail only on a connection that is already dead, which the first read finds.
                let _ = stream.set_nodelay(true);
                let _ = SockRef::from(&stream).set_tcp_keepalive(&KEEPALIVE);
                Ok(Stream::new(stream))
            }
            Self::Unix(listener, _) => Ok(Stream::new(listener.accept().await?.0)),
        }
    }
}

impl Drop for Listener {
    fn drop(&mut self) {
        if let Self::Unix(_, path) = self {
            let _ = fs::remove_file(path);
        }
    }
}

/// Takes over the socket of a server that was killed, but never a live one or another kind of file.
async fn bind_unix(path: &Path) -> io::Result<UnixListener> {
    let refused = |error: io::Error| error.kind() == io::ErrorKind::ConnectionRefused;
    if fs::symlink_metadata(path).is_ok_and(|file| file.file_type().is_socket())
        && UnixStream::connect(path).await.is_err_and(refused)
    {
        fs::remove_file(path)?;
    }
    UnixListener::bind(path)
}
