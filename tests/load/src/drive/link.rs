//! Connections, with as little as possible between the driver and the socket.

use std::net::SocketAddr;
use std::sync::{Arc, Mutex};

use anyhow::{Context, Result, anyhow, ensure};
use http::header::{AUTHORIZATION, CONTENT_TYPE, HOST, TE};
use http::uri::{Authority, PathAndQuery, Scheme};
use http::{HeaderValue, Request, Uri};
use http_body_util::{BodyExt, Full};
use hyper::client::conn::http1;
use hyper_util::rt::TokioIo;
use prost::bytes::Bytes;
use tokio::io::{AsyncRead, AsyncWrite};
use tokio::net::TcpStream;
use tokio::task::JoinSet;
use tokio_rustls::TlsConnector;
use tokio_rustls::rustls::pki_types::CertificateDer;
use tokio_rustls::rustls::{ClientConfig, RootCertStore, crypto};

use super::IN_FLIGHT;
use super::script::{Exchange, GRPC_PREFIX};

/// How many connections gRPC calls are spread over. HTTP/1.1 needs one for each call in flight.
const GRPC_CONNECTIONS: usize = 4;
const WINDOW: u32 = 16 << 20;

/// Where a server listens, and how.
#[derive(Clone)]
pub struct Endpoint {
    pub address: SocketAddr,
    pub protocol: Protocol,
}

#[derive(Clone)]
pub enum Protocol {
    Grpc,
    SecureGrpc(Credentials),
    Http1,
}

/// A certificate to trust, and a key to send.
#[derive(Clone)]
pub struct Credentials {
    tls: TlsConnector,
    bearer: HeaderValue,
}

impl Credentials {
    pub fn new(certificate: &CertificateDer<'static>, key: &str) -> Result<Self> {
        let mut roots = RootCertStore::empty();
        roots.add(certificate.clone())?;
        #[expect(deprecated, reason = "the server uses ring too")]
        let provider = crypto::ring::default_provider();
        let mut config = ClientConfig::builder_with_provider(provider.into())
            .with_safe_default_protocol_versions()?
            .with_root_certificates(roots)
            .with_no_client_auth();
        config.alpn_protocols = vec![b"h2".into()];
        Ok(Self { tls: Arc::new(config).into(), bearer: format!("Bearer {key}").try_into()? })
    }
}

/// Open connections to a server. Dropping it cuts them, with no goodbye.
pub struct Link {
    authority: Authority,
    senders: Senders,
    _connections: JoinSet<()>,
}

enum Senders {
    Grpc { all: Vec<h2::client::SendRequest<Bytes>>, bearer: Option<HeaderValue> },
    Http1 { idle: Mutex<Vec<http1::SendRequest<Full<Bytes>>>> },
}

impl Link {
    pub async fn open(Endpoint { address, protocol }: &Endpoint) -> Result<Self> {
        let mut connections = JoinSet::new();
        let connect = async || -> Result<TcpStream> {
            let stream = TcpStream::connect(address).await?;
            stream.set_nodelay(true)?;
            Ok(stream)
        };
        let senders = if let Protocol::Http1 = protocol {
            let mut idle = Vec::new();
            for _ in 0..IN_FLIGHT {
                let (sender, connection) = http1::handshake(TokioIo::new(connect().await?)).await?;
                connections.spawn(async { _ = connection.await });
                idle.push(sender);
            }
            Senders::Http1 { idle: idle.into() }
        } else {
            let (mut all, mut bearer) = (Vec::new(), None);
            for _ in 0..GRPC_CONNECTIONS {
                all.push(if let Protocol::SecureGrpc(credentials) = protocol {
                    bearer = Some(credentials.bearer.clone());
                    let stream = credentials.tls.connect(address.ip().into(), connect().await?);
                    start_http2(stream.await?, &mut connections).await?
                } else {
                    start_http2(connect().await?, &mut connections).await?
                });
            }
            Senders::Grpc { all, bearer }
        };
        Ok(Self { authority: address.to_string().parse()?, senders, _connections: connections })
    }

    /// Sends the request, and fails unless the reply is right. `lane` picks a gRPC connection.
    pub async fn send(&self, lane: usize, exchange: &Exchange) -> Result<()> {
        match &self.senders {
            Senders::Grpc { all, bearer } => {
                let sender = all.get(lane % GRPC_CONNECTIONS).context("no connection")?;
                let reply = self.call_grpc(sender.clone(), bearer.as_ref(), exchange).await?;
                exchange.check(reply.get(GRPC_PREFIX..).context("the reply has no message")?)
            }
            Senders::Http1 { idle } => {
                let lock = || idle.lock().map_err(|_| anyhow!("another call panicked"));
                let mut sender = loop {
                    if let Some(sender) = lock()?.pop() {
                        break sender;
                    }
                    // Only a fixed rate that the server is not holding gets here.
                    tokio::time::sleep(std::time::Duration::from_millis(1)).await;
                };
                let reply = self.call_http1(&mut sender, exchange).await?;
                lock()?.push(sender);
                exchange.check(&reply)
            }
        }
    }

    async fn call_grpc(
        &self,
        sender: h2::client::SendRequest<Bytes>,
        bearer: Option<&HeaderValue>,
        exchange: &Exchange,
    ) -> Result<Vec<u8>> {
        let uri = Uri::builder()
            .scheme(if bearer.is_some() { Scheme::HTTPS } else { Scheme::HTTP })
            .authority(self.authority.clone())
            .path_and_query(PathAndQuery::from_static(exchange.path));
        let mut request = Request::post(uri.build()?)
            .header(CONTENT_TYPE, HeaderValue::from_static("application/grpc"))
            .header(TE, HeaderValue::from_static("trailers"));
        if let Some(bearer) = bearer {
            request = request.header(AUTHORIZATION, bearer);
        }
        let (reply, mut upload) = sender.ready().await?.send_request(request.body(())?, false)?;
        upload.send_data(exchange.body.clone(), true)?;

        let (head, mut download) = reply.await?.into_parts();
        let mut body = Vec::new();
        while let Some(chunk) = download.data().await.transpose()? {
            download.flow_control().release_capacity(chunk.len())?;
            body.extend_from_slice(&chunk);
        }
        let ending = download.trailers().await?.unwrap_or(head.headers);
        ensure!(ending.get("grpc-status").is_some_and(|code| code == "0"), "failed: {ending:?}");
        Ok(body)
    }

    async fn call_http1(
        &self,
        sender: &mut http1::SendRequest<Full<Bytes>>,
        exchange: &Exchange,
    ) -> Result<Bytes> {
        let request = Request::post(exchange.path)
            .header(HOST, self.authority.as_str())
            .header(CONTENT_TYPE, HeaderValue::from_static("application/json"));
        sender.ready().await?;
        let reply = sender.send_request(request.body(exchange.body.clone().into())?).await?;
        ensure!(reply.status().is_success(), "failed: {}", reply.status());
        Ok(reply.collect().await?.to_bytes())
    }
}

async fn start_http2(
    stream: impl AsyncRead + AsyncWrite + Send + Unpin + 'static,
    connections: &mut JoinSet<()>,
) -> Result<h2::client::SendRequest<Bytes>> {
    let mut builder = h2::client::Builder::new();
    builder.initial_window_size(WINDOW).initial_connection_window_size(WINDOW);
    let (sender, connection) = builder.handshake(stream).await?;
    // If it fails, so do its calls.
    connections.spawn(async { _ = connection.await });
    Ok(sender)
}
