//! Keeps other sites' pages from using a server that trusts whoever can connect.

use std::net::IpAddr;

use http::header::{HOST, ORIGIN};
use http::uri::Authority;
use http::{HeaderValue, Request};
use tonic::Status;

/// The web pages whose requests are answered.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Origins {
    /// A page has to have a key, like any caller.
    Any,
    /// The server's own.
    Own,
    /// The server's own, under a name for loopback. A site can point its own name at 127.0.0.1, and
    /// its pages would then pass for the server's.
    OwnOnLoopback,
}

impl Origins {
    /// Refuses a request that another site's page may have made.
    pub fn admit<Body>(self, request: &Request<Body>) -> Result<(), Status> {
        if self == Self::Any {
            return Ok(());
        }
        let host = match request.uri().authority() {
            Some(authority) => Some(authority.as_str().as_bytes()),
            None => request.headers().get(HOST).map(HeaderValue::as_bytes),
        };
        if self == Self::OwnOnLoopback && host.is_some_and(|host| !is_loopback(host)) {
            return Err(Status::permission_denied(
                "host: a server without keys answers only as localhost or a loopback address",
            ));
        }
        if request.headers().get(ORIGIN).is_some_and(|origin| !is_same_host(origin, host)) {
            return Err(Status::permission_denied(
                "origin: a server without keys answers no page but its own",
            ));
        }
        Ok(())
    }
}

fn is_loopback(host: &[u8]) -> bool {
    let Ok(authority) = Authority::try_from(host) else { return false };
    let name = authority.host().trim_matches(['[', ']']);
    name.eq_ignore_ascii_case("localhost")
        || name.parse().is_ok_and(|address: IpAddr| address.to_canonical().is_loopback())
}

/// Either scheme will do, since a proxy may have ended TLS.
fn is_same_host(origin: &HeaderValue, host: Option<&[u8]>) -> bool {
    let origin = origin.as_bytes();
    match (origin.strip_prefix(b"http://").or(origin.strip_prefix(b"https://")), host) {
        (Some(origin), Some(host)) => origin.eq_ignore_ascii_case(host),
        _ => false,
    }
}
