//! Keeps other sites' pages from using a server that trusts whoever can connect.
//!
//! A page's request names its origin. That is not enough: a site can point its own name at this
//! server's address, and its pages would then pass for the server's.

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
    /// The server's own, under a name that no other site can have.
    Own,
    /// The same, and no request at all under a name that is not loopback's.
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
        if self == Self::OwnOnLoopback && host.is_some_and(|host| kind(host) != Host::Loopback) {
            return Err(Status::permission_denied(
                "host: a server without keys answers only as localhost or a loopback address",
            ));
        }
        let Some(origin) = request.headers().get(ORIGIN) else { return Ok(()) };
        if host.is_some_and(|host| is_own(origin.as_bytes(), host)) {
            return Ok(());
        }
        Err(Status::permission_denied(
            "origin: a server without keys answers no page but its own, opened by HTTPS, by an \
             address or as localhost",
        ))
    }
}

fn is_own(origin: &[u8], host: &[u8]) -> bool {
    let is_host = |rest: &[u8]| rest.eq_ignore_ascii_case(host);
    // A certificate shows that a name is this server's, or its proxy's.
    origin.strip_prefix(b"https://").is_some_and(is_host)
        || (origin.strip_prefix(b"http://").is_some_and(is_host) && kind(host) != Host::Name)
}

#[derive(PartialEq, Eq)]
enum Host {
    Loopback,
    Address,
    /// Whoever owns it chooses where it leads.
    Name,
}

fn kind(host: &[u8]) -> Host {
    let Ok(authority) = Authority::try_from(host) else { return Host::Name };
    match authority.host().trim_matches(['[', ']']).parse::<IpAddr>() {
        Ok(address) if address.to_canonical().is_loopback() => Host::Loopback,
        Ok(_) => Host::Address,
        Err(_) if authority.host().eq_ignore_ascii_case("localhost") => Host::Loopback,
        Err(_) => Host::Name,
    }
}
