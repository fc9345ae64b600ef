//! A call over bare HTTP/2, whose body can be late or malformed.

use h2::SendStream;
use h2::client::ResponseFuture;
use prost::bytes::Bytes;
use tokio::net::TcpStream;
use tonic::Status;

use crate::support::Server;

/// A call to `DecisionService` whose headers the server has read.
pub struct Call {
    body: SendStream<Bytes>,
    response: ResponseFuture,
}

impl Call {
    pub async fn begin(server: &Server, method: &str) -> Self {
        let stream = TcpStream::connect(&server.address).await.unwrap();
        let (mut client, connection) = h2::client::handshake(stream).await.unwrap();
        tokio::spawn(connection);
        let post = |path: &str| {
            let request = http::Request::post(format!("{}/{path}", server.url()));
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
    pub async fn finish(mut self, message: &[u8]) -> Result<(), Status> {
        self.send_part(message.len(), Bytes::copy_from_slice(message));
        self.body.send_data(Bytes::new(), true).unwrap();
        self.outcome().await
    }

    /// Promises a body of `length` bytes, and sends only `part` of it.
    pub fn send_part(&mut self, length: usize, part: Bytes) {
        let length = u32::try_from(length).unwrap().to_be_bytes();
        self.body.send_data([&[0], length.as_slice()].concat().into(), false).unwrap();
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
