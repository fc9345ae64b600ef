//! One connection, from its first byte to its last.
//!
//! This drives hyper itself. tonic's server cannot reload certificates, and puts a router and
//! several boxed layers in the way of every call.

use std::pin::{Pin, pin};
use std::sync::Arc;
use std::time::Duration;

use hyper::server::conn::{http1, http2};
use hyper::service::service_fn;
use hyper_util::rt::{TokioExecutor, TokioIo, TokioTimer};
use tokio::io;
use tokio::sync::watch;
use tokio::time::timeout;
use tokio_rustls::TlsAcceptor;

use super::fronts::Fronts;
use super::stream::Stream;
use crate::grpc::{LONG_CALLS, LongCalls};
use crate::service::limits::{HEADER_BYTES, PING_AFTER, SILENCE};

const STREAMS_PER_CONNECTION: u32 = 1024 + LONG_CALLS;
/// How long a new connection has to finish TLS and show which HTTP it speaks.
const HANDSHAKE_TIMEOUT: Duration = Duration::from_secs(10);
const HTTP2_PREFACE: &[u8] = b"PRI * HTTP/2.0\r\n\r\nSM\r\n\r\n";
/// How long an HTTP/1.1 client may go on sending a request that has been refused.
const DISCARD_TIMEOUT: Duration = Duration::from_secs(2);

/// Serves a connection until it ends, or until `closing` changes and its calls are answered.
pub async fn serve(
    stream: Stream,
    tls: Option<TlsAcceptor>,
    fronts: Arc<Fronts>,
    closing: watch::Receiver<()>,
) -> anyhow::Result<()> {
    let handshake = async {
        let mut stream = match tls {
            Some(tls) => Stream::new(tls.accept(stream).await?),
            None => stream,
        };
        let is_http2 = stream.starts_with(HTTP2_PREFACE).await?;
        io::Result::Ok((stream, is_http2))
    };
    let (stream, is_http2) = timeout(HANDSHAKE_TIMEOUT, handshake).await??;
    if is_http2 {
        Ok(serve_http2(stream, fronts, closing).await?)
    } else {
        Ok(serve_http1(stream, fronts, closing).await?)
    }
}

async fn serve_http2(
    stream: Stream,
    fronts: Arc<Fronts>,
    mut closing: watch::Receiver<()>,
) -> hyper::Result<()> {
    let long_calls = LongCalls::default();
    let service = service_fn(move |request| fronts.clone().answer(long_calls.attach(request)));
    let connection = http2::Builder::new(TokioExecutor::new())
        .timer(TokioTimer::new())
        .keep_alive_interval(PING_AFTER)
        .keep_alive_timeout(SILENCE - PING_AFTER)
        .auto_date_header(false)
        .max_header_list_size(HEADER_BYTES as u32)
        .max_concurrent_streams(STREAMS_PER_CONNECTION)
        // The default of 20 would drop a connection whose calls all pass their deadline at once.
        .max_pending_accept_reset_streams(STREAMS_PER_CONNECTION as usize)
        // Several streams' worth, so that one large upload does not hold up the calls beside it.
        .initial_connection_window_size(4 << 20)
        .serve_connection(TokioIo::new(stream), service);
    until_closed(connection, &mut closing, http2::Connection::graceful_shutdown).await
}

async fn serve_http1(
    mut stream: Stream,
    fronts: Arc<Fronts>,
    mut closing: watch::Receiver<()>,
) -> hyper::Result<()> {
    let service = service_fn(move |request| fronts.clone().answer(request));
    let connection = http1::Builder::new()
        .timer(TokioTimer::new())
        // This also runs between requests.
        .header_read_timeout(SILENCE)
        .max_header_size(HEADER_BYTES)
        .serve_connection(TokioIo::new(&mut stream), service);
    let ended = until_closed(connection, &mut closing, http1::Connection::graceful_shutdown).await;
    // To close with bytes unread resets the connection, and the client might never see why.
    let _ = timeout(DISCARD_TIMEOUT, io::copy(&mut stream, &mut io::sink())).await;
    ended
}

/// Runs a connection, and tells it to `shut_down` when `closing` changes.
async fn until_closed<Connection: Future>(
    connection: Connection,
    closing: &mut watch::Receiver<()>,
    shut_down: fn(Pin<&mut Connection>),
) -> Connection::Output {
    let mut connection = pin!(connection);
    tokio::select! {
        ended = &mut connection => return ended,
        _ = closing.changed() => shut_down(connection.as_mut()),
    }
    connection.await
}
