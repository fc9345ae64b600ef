//! `GET /metrics`.

use std::net::SocketAddr;
use std::sync::Arc;
use std::time::Duration;

use anyhow::Context;
use http::{Request, Response, StatusCode, header};
use hyper::server::conn::http1;
use hyper::service::service_fn;
use hyper_util::rt::{TokioIo, TokioTimer};
use tokio::net::{TcpListener, TcpStream};

use super::Metrics;

const OPEN_METRICS: &str = "application/openmetrics-text; version=1.0.0; charset=utf-8";

/// Binds `address`, and serves it in the background.
pub async fn start(address: SocketAddr, metrics: Arc<Metrics>) -> anyhow::Result<()> {
    let listener = TcpListener::bind(address)
        .await
        .with_context(|| format!("--metrics-listen: cannot listen on {address}"))?;
    tracing::info!("serving metrics on {}", listener.local_addr()?);
    tokio::spawn(async move {
        loop {
            match listener.accept().await {
                Ok((stream, _)) => drop(tokio::spawn(serve(stream, metrics.clone()))),
                // Out of file descriptors, most likely: spinning would not free any.
                Err(_) => tokio::time::sleep(Duration::from_millis(100)).await,
            }
        }
    });
    Ok(())
}

async fn serve(stream: TcpStream, metrics: Arc<Metrics>) -> hyper::Result<()> {
    let service = service_fn(|request| std::future::ready(respond(&request, &metrics)));
    // The timer turns on hyper's timeout for clients that send no request.
    http1::Builder::new()
        .timer(TokioTimer::new())
        .serve_connection(TokioIo::new(stream), service)
        .await
}

fn respond<B>(request: &Request<B>, metrics: &Metrics) -> anyhow::Result<Response<String>> {
    let response = Response::builder();
    Ok(if request.uri().path() == "/metrics" {
        response.header(header::CONTENT_TYPE, OPEN_METRICS).body(metrics.render()?)?
    } else {
        response.status(StatusCode::NOT_FOUND).body("metrics are at /metrics\n".into())?
    })
}
