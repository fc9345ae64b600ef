//! A plain HTTP client, which sends whatever it is given.

use http::{HeaderMap, Request, Version};
use http_body_util::{BodyExt, Full};
use hyper::body::{Bytes, Incoming};
use hyper::client::conn::{http1, http2};
use hyper_util::rt::{TokioExecutor, TokioIo};
use serde_json::Value;
use tokio::io::{AsyncRead, AsyncWrite};
use tokio::net::TcpStream;

use crate::support::{PATIENCE, Server};

pub const VERSIONS: [Version; 2] = [Version::HTTP_11, Version::HTTP_2];
pub const DECIDE: &str = "/callgate.v1.DecisionService/Decide";

/// A request that is yet to be sent.
#[derive(Clone)]
pub struct Post(Request<Bytes>);

#[derive(Debug)]
pub struct Reply {
    pub status: u16,
    pub headers: HeaderMap,
    pub body: Bytes,
}

impl Post {
    pub fn new(path: &str, json: impl ToString) -> Self {
        let request = Request::post(path).header("content-type", "application/json");
        Self(request.header("host", "localhost").body(json.to_string().into()).unwrap())
    }

    /// The request of an RPC that replies with a stream.
    pub fn for_stream(path: &str, json: impl ToString) -> Self {
        let json = json.to_string().into_bytes();
        let length = u32::try_from(json.len()).unwrap().to_be_bytes();
        let mut post = Self::new(path, "").header("content-type", "application/connect+json");
        *post.0.body_mut() = [&[0], length.as_slice(), &json].concat().into();
        post
    }

    pub fn header(mut self, name: &'static str, value: &str) -> Self {
        self.0.headers_mut().insert(name, value.parse().unwrap());
        self
    }

    pub fn key(self, key: &str) -> Self {
        self.header("authorization", &format!("Bearer {key}"))
    }

    pub fn method(mut self, method: &str) -> Self {
        *self.0.method_mut() = method.parse().unwrap();
        self
    }

    pub fn version(mut self, version: Version) -> Self {
        *self.0.version_mut() = version;
        self
    }

    pub async fn send(self, server: &Server) -> Reply {
        self.send_on(TcpStream::connect(&server.address).await.unwrap()).await
    }

    pub async fn send_on(self, stream: impl Carrier) -> Reply {
        let (head, body) = self.begin_on(stream).await.into_parts();
        let body = body.collect().await.unwrap().to_bytes();
        Reply { status: head.status.as_u16(), headers: head.headers, body }
    }

    /// Sends the request of a stream, and returns once the reply has begun.
    pub async fn watch(self, server: &Server) -> Envelopes {
        let reply = self.begin_on(TcpStream::connect(&server.address).await.unwrap()).await;
        assert_eq!(reply.status(), 200);
        assert_eq!(reply.headers()["content-type"], "application/connect+json");
        Envelopes { body: reply.into_body(), unread: Vec::new() }
    }

    async fn begin_on(self, stream: impl Carrier) -> http::Response<Incoming> {
        let (mut request, stream) = (self.0.map(Full::new), TokioIo::new(stream));
        if request.version() == Version::HTTP_11 {
            let (mut sender, connection) = http1::handshake(stream).await.unwrap();
            tokio::spawn(connection);
            return sender.send_request(request).await.unwrap();
        }
        let host = request.headers_mut().remove("host").unwrap();
        let url = format!("http://{}{}", host.to_str().unwrap(), request.uri());
        *request.uri_mut() = url.parse().unwrap();
        let (mut sender, connection) =
            http2::handshake(TokioExecutor::new(), stream).await.unwrap();
        tokio::spawn(connection);
        sender.send_request(request).await.unwrap()
    }
}

/// The reply of a stream.
pub struct Envelopes {
    body: Incoming,
    unread: Vec<u8>,
}

impl Envelopes {
    /// The flags and the JSON of the next one.
    pub async fn next(&mut self) -> (u8, Value) {
        let head = self.take(5).await;
        let length = u32::from_be_bytes(head[1..].try_into().unwrap());
        (head[0], serde_json::from_slice(&self.take(length as usize).await).unwrap())
    }

    async fn take(&mut self, bytes: usize) -> Vec<u8> {
        while self.unread.len() < bytes {
            let frame = tokio::time::timeout(PATIENCE, self.body.frame()).await.unwrap();
            self.unread.extend(frame.unwrap().unwrap().into_data().unwrap());
        }
        self.unread.drain(..bytes).collect()
    }
}

pub trait Carrier: AsyncRead + AsyncWrite + Send + Unpin + 'static {}

impl<T: AsyncRead + AsyncWrite + Send + Unpin + 'static> Carrier for T {}

impl Reply {
    /// The message of a unary RPC that succeeded.
    #[track_caller]
    pub fn json(&self) -> Value {
        assert_eq!(self.status, 200, "{self:?}");
        assert_eq!(self.headers["content-type"], "application/json");
        serde_json::from_slice(&self.body).unwrap()
    }

    /// Checks the error of a unary RPC, or of a stream that had no message.
    #[track_caller]
    pub fn assert_refused(&self, status: u16, code: &str, phrase: &str) {
        assert_eq!(self.status, status, "{self:?}");
        let error = match self.body.split_first_chunk() {
            Some(([2, _, _, _, _], end)) => {
                serde_json::from_slice::<Value>(end).unwrap()["error"].take()
            }
            _ => serde_json::from_slice(&self.body).unwrap(),
        };
        assert_eq!(error["code"], code, "{error}");
        assert!(error["message"].as_str().unwrap().contains(phrase), "no {phrase:?} in {error}");
    }
}
