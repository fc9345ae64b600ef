//! HTTP/2 connections, from the first byte to the drain.
//!
//! This drives hyper itself. tonic's server cannot reload certificates, and puts a router and
//! several boxed layers in the way of every call.

use std::io;
use std::pin::pin;
use std::sync::Arc;
use std::time::Duration;

use hyper::server::conn::http2;
use hyper::service::service_fn;
use hyper_util::rt::{TokioExecutor, TokioIo, TokioTimer};
use tokio::io::{AsyncBufReadExt, BufReader};
use tokio::sync::watch;
use tokio::time::{Instant, sleep, timeout};
use tokio_rustls::TlsAcceptor;
use tonic_health::ServingStatus;

use super::stream::Stream;
use super::{Listener, Router};
use crate::service::callers::Tls;

const STREAMS_PER_CONNECTION: u32 = 1024;
/// How long a new connection has to finish TLS and begin HTTP/2.
const HANDSHAKE_TIMEOUT: Duration = Duration::from_secs(10);
/// How long a connection may be silent before it is pinged. It then has 20 s to answer.
const KEEPALIVE: Duration = Duration::from_secs(60);
/// How long a drain waits, with no call in flight, for clients that do not hang up.
const LINGER: Duration = Duration::from_secs(2);

/// Serves a router on the connections that a listener brings.
pub struct Server {
    router: Arc<Router>,
    tls: Option<Tls>,
    /// Tells connections to close. Each holds a receiver for as long as it is open.
    closing: watch::Sender<()>,
}

impl Server {
    /// Nothing is served until [`Self::accept_until`].
    pub fn new(router: Router, tls: Option<Tls>) -> Self {
        Self { router: Arc::new(router), tls, closing: watch::Sender::new(()) }
    }

    /// Takes new connections until `stop` is done, and then closes the listener.
    pub async fn accept_until(&self, listener: Listener, stop: impl Future<Output = ()>) {
        tokio::select! {
            () = stop => {}
            () = self.accept(&listener) => {}
        }
    }

    async fn accept(&self, listener: &Listener) {
        loop {
            match listener.accept().await {
                Ok(stream) => {
                    let (router, closing) = (self.router.clone(), self.closing.subscribe());
                    let tls = self.tls.as_ref().map(Tls::acceptor);
                    tokio::spawn(async move {
                        if let Err(error) = serve_connection(stream, tls, router, closing).await {
                            tracing::debug!(error = format!("{error:#}"), "connection failed");
                        }
                    });
                }
                Err(error) => {
                    // Most likely out of file descriptors, and trying again at once would spin.
                    tracing::error!(%error, "cannot accept a connection");
                    sleep(Duration::from_millis(100)).await;
                }
            }
        }
    }

    /// Makes health say NOT_SERVING. Calls are still answered.
    pub async fn stop_being_healthy(&self) {
        self.router.report_health(ServingStatus::NotServing).await;
    }

    /// Tells clients to go away, and waits up to `patience` for the calls in flight.
    pub async fn drain(self, patience: Duration) {
        tracing::info!("no longer accepting connections");
        self.router.end_health_watches().await;
        self.closing.send_replace(());
        let idle = async {
            let mut last_busy = Instant::now();
            while last_busy.elapsed() < LINGER {
                sleep(Duration::from_millis(20)).await;
                if self.router.is_busy() {
                    last_busy = Instant::now();
                }
            }
        };
        tokio::select! {
            () = self.closing.closed() => {}
            () = idle => {}
            () = sleep(patience) => tracing::warn!("the drain timed out with connections open"),
        }
    }
}

async fn serve_connection(
    stream: Stream,
    tls: Option<TlsAcceptor>,
    router: Arc<Router>,
    mut closing: watch::Receiver<()>,
) -> anyhow::Result<()> {
    let stream = timeout(HANDSHAKE_TIMEOUT, handshake(stream, tls)).await??;
    let connection = http2::Builder::new(TokioExecutor::new())
        .timer(TokioTimer::new())
        .keep_alive_interval(KEEPALIVE)
        .auto_date_header(false)
        .max_concurrent_streams(STREAMS_PER_CONNECTION)
        // The default of 20 would drop a connection whose calls all pass their deadline at once.
        .max_pending_accept_reset_streams(STREAMS_PER_CONNECTION as usize)
        // Several streams' worth, so that one large upload does not hold up the calls beside it.
        .initial_connection_window_size(4 << 20)
        .serve_connection(
            TokioIo::new(stream),
            service_fn(move |request| router.clone().answer(request)),
        );
    let mut connection = pin!(connection);
    tokio::select! {
        ended = &mut connection => return Ok(ended?),
        _ = closing.changed() => connection.as_mut().graceful_shutdown(),
    }
    Ok(connection.await?)
}

async fn handshake(stream: Stream, tls: Option<TlsAcceptor>) -> io::Result<BufReader<Stream>> {
    let stream: Stream = match tls {
        Some(tls) => Stream::new(tls.accept(stream).await?),
        None => stream,
    };
    // hyper would wait for ever on a peer that says nothing. Later reads pass this small buffer by.
    let mut stream = BufReader::with_capacity(1, stream);
    stream.fill_buf().await?;
    Ok(stream)
}
