//! The headers and trailers that go around gRPC's messages.

use callgate_proto::grpc::Reply;
use futures_util::stream;
use http::header::CONTENT_TYPE;
use http::{HeaderMap, HeaderName, HeaderValue, Response};
use http_body_util::StreamBody;
use hyper::body::Frame;
use tonic::Status;
use tonic::body::Body;
use tonic::metadata::{GRPC_CONTENT_TYPE, MetadataValue};

static ENCODING: HeaderName = HeaderName::from_static("grpc-encoding");
const OK: HeaderValue = HeaderValue::from_static("0");

pub fn refuse_compression(headers: &HeaderMap) -> Result<(), Status> {
    if headers.get(&ENCODING).is_none_or(|encoding| encoding == "identity") {
        return Ok(());
    }
    let mut status = Status::unimplemented("grpc-encoding: only identity is supported");
    status.metadata_mut().insert("grpc-accept-encoding", MetadataValue::from_static("identity"));
    Err(status)
}

pub fn response(reply: Reply) -> Response<Body> {
    let mut response = Response::new(match reply {
        Reply::Stream(messages) => messages,
        Reply::Unary(message) => {
            let trailers = one_header(Status::GRPC_STATUS, OK);
            let frames = [Ok::<_, Status>(Frame::data(message)), Ok(Frame::trailers(trailers))];
            Body::new(StreamBody::new(stream::iter(frames)))
        }
    });
    *response.headers_mut() = one_header(CONTENT_TYPE, GRPC_CONTENT_TYPE);
    response
}

fn one_header(name: HeaderName, value: HeaderValue) -> HeaderMap {
    let mut headers = HeaderMap::with_capacity(1);
    headers.insert(name, value);
    headers
}
