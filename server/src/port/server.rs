//! Accepts connections, and drains them.

use std::sync::Arc;
use std::time::Duration;

use tokio::sync::watch;
use tokio::time::{Instant, sleep};
use tonic_health::ServingStatus;

use super::{Fronts, Listener, connection};
use crate::service::callers::Tls;

/// How long a drain waits, with no call in flight, for clients that do not hang up.
const LINGER: Duration = Duration::from_secs(2);

/// Serves the fronts on the connections that a listener brings.
pub struct Server {
    fronts: Arc<Fronts>,
    tls: Option<Tls>,
    /// Tells connections to close. Each holds a receiver for as long as it is open.
    closing: watch::Sender<()>,
}

impl Server {
    /// Nothing is served until [`Self::accept_until`].
    pub fn new(fronts: Fronts, tls: Option<Tls>) -> Self {
        Self { fronts: Arc::new(fronts), tls, closing: watch::Sender::new(()) }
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
                    let (fronts, closing) = (self.fronts.clone(), self.closing.subscribe());
                    let tls = self.tls.as_ref().map(Tls::acceptor);
                    tokio::spawn(async move {
                        if let Err(error) = connection::serve(stream, tls, fronts, closing).await {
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
        self.fronts.grpc.report_health(ServingStatus::NotServing).await;
    }

    /// Tells clients to go away, and waits up to `patience` for the calls in flight.
    pub async fn drain(self, patience: Duration) {
        tracing::info!("no longer accepting connections");
        self.fronts.grpc.end_health_watches().await;
        self.closing.send_replace(());
        let idle = async {
            let mut last_busy = Instant::now();
            while last_busy.elapsed() < LINGER {
                sleep(Duration::from_millis(20)).await;
                if self.fronts.grpc.is_busy() {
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
