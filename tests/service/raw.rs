//! A call over bare HTTP/2, whose body can be late or malformed.

use std::time::Duration;

use h2::SendStream;
use h2::client::ResponseFuture;
use prost::bytes::Bytes;
use tokio::net::TcpStream;
use tonic::Status;

use crate::support::{PATIENCE, Server};

/// A call to `DecisionService` whose headers the server has read.
pub struct Call {
    body: SendStream<Bytes>,
    response: ResponseFuture,
}

impl Call {
    pub async fn begin(server: &Server, method: &str) -> Self {
        Self::with_timeout(server, method, PATIENCE).await
    }

    /// The server is told of the timeout, and this side does nothing about it.
    pub async fn with_timeout(server: &Server, method: &str, timeout: Duration) -> Self {
        let stream = TcpStream::connect(&server.address).await.unwrap();
        let (mut client, connection) = h2::client::handshake(stream).await.unwrap();
        tokio::spawn(connection);
        let post = |path: &str| {
            let request = http::Request::post(format!("{}/{path}", server.url()));
            let request = request.header("grpc-timeout", format!("{}m", timeout.as_millis()));
            request.header("content-type", "application/grpc").body(()).unwrap()
        };
        let path = format!("callgate.v1.DecisionService/{method}");
        let (response, body) = client.send_request(post(&path), false).unwrap();
        // Streams are read in order, so an answer on a later one shows that this one has arrived.
        let mut client = client.ready().await.unwrap();
        client.send_request(post("nothing"), true).unwrap().0.await.unwrap();
        Self { body, response }
    }

    /// Sends `message` as the body, and returns how the call ended.
    pub async fn finish(self, message: &[u8]) -> Result<(), Status> {
        self.finish_with([&prefix(message.len()), message].concat()).await
    }

    /// The same, for a body that need not be one message.
    pub async fn finish_with(mut self, body: Vec<u8>) -> Result<(), Status> {
        // The server may have ended the call already, which the outcome then says.
        let _ = self.body.send_data(body.into(), true);
        self.outcome().await
    }

    /// Promises a body of `length` bytes, and sends only `part` of it.
    pub fn send_part(&mut self, length: usize, part: Bytes) {
        self.body.send_data(prefix(length).into(), false).unwrap();
        self.body.send_data(part, false).unwrap();
    }

    /// How the call ends with no more of its body.
    pub async fn outcome(self) -> Result<(), Status> {
        let (head, mut body) = self.response.await.unwrap().into_parts();
        while body.data().await.transpose().unwrap().is_some() {}
        let trailers = body.trailers().await.unwrap().unwrap_or(head.headers);
        let status = Status::from_header_map(&trailers).unwrap();
        if status.code() == tonic::Code::Ok { Ok(()) } else { Err(status) }
    }
}

/// What goes before a message of `length` bytes.
fn prefix(length: usize) -> Vec<u8> {
    [&[0], u32::try_from(length).unwrap().to_be_bytes().as_slice()].concat()
}
