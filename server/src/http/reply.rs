//! A reply, a stream or an error, as the Connect protocol has them.

use std::convert::Infallible;

use callgate_proto::json::{Messages, Shape};
use futures_util::{StreamExt, stream};
use http::header::CONTENT_TYPE;
use http::{HeaderValue, Response, StatusCode};
use http_body_util::{Full, StreamBody};
use hyper::body::{Bytes, Frame};
use serde_json::{Value, json};
use tokio::time::Instant;
use tonic::body::Body;
use tonic::{Code, Status};

use crate::grpc::deadline;
use crate::service::Error;

/// The flags that start each envelope of a stream. Its length follows, in four bytes.
pub const MESSAGE: u8 = 0;
const END_OF_STREAM: u8 = 2;

/// The content type of an RPC's request and of its reply.
pub fn content_type(shape: Shape) -> &'static str {
    match shape {
        Shape::Unary => "application/json",
        Shape::Stream => "application/connect+json",
    }
}

pub fn unary(json: Vec<u8>) -> Response<Body> {
    response(Shape::Unary, Body::new(Full::new(Bytes::from(json))))
}

/// The answer to a unary RPC that failed, or to a request that is no RPC.
pub fn refusal(status: &Status) -> Response<Body> {
    let mut response = unary(error(status).to_string().into_bytes());
    *response.status_mut() = name_and_status(status.code()).1;
    response
}

/// Each message in an envelope, and then one that says how the stream ended.
pub fn stream(messages: Messages, deadline: Option<Instant>) -> Response<Body> {
    let envelopes = stream::unfold(Some(messages), move |messages| async move {
        let mut messages = messages?;
        let next = deadline::within(deadline, async { messages.next().await.transpose() });
        Some(match next.await {
            Ok(Some(message)) => (envelope(MESSAGE, &message), Some(messages)),
            Ok(None) => (envelope(END_OF_STREAM, b"{}"), None),
            Err(status) => (failed_end(&status), None),
        })
    });
    let frames = envelopes.map(|bytes| Ok::<_, Infallible>(Frame::data(bytes)));
    let mut response = response(Shape::Stream, Body::new(StreamBody::new(frames)));
    // nginx would otherwise keep an ask until its buffer fills.
    response.headers_mut().insert("x-accel-buffering", HeaderValue::from_static("no"));
    response
}

/// The answer to a stream that failed before its first message. Its HTTP status is still 200.
pub fn refused_stream(status: &Status) -> Response<Body> {
    response(Shape::Stream, Body::new(Full::new(failed_end(status))))
}

fn response(shape: Shape, body: Body) -> Response<Body> {
    let mut response = Response::new(body);
    response.headers_mut().insert(CONTENT_TYPE, HeaderValue::from_static(content_type(shape)));
    response
}

fn failed_end(status: &Status) -> Bytes {
    envelope(END_OF_STREAM, json!({"error": error(status)}).to_string().as_bytes())
}

fn envelope(flags: u8, json: &[u8]) -> Bytes {
    [&[flags], (json.len() as u32).to_be_bytes().as_slice(), json].concat().into()
}

fn error(status: &Status) -> Value {
    // A message about JSON that cannot be read may quote any amount of it.
    json!({"code": name_and_status(status.code()).0, "message": Error::cut(status.message())})
}

fn name_and_status(code: Code) -> (&'static str, StatusCode) {
    match code {
        // Only a caller that has gone is told this.
        Code::Cancelled => ("canceled", StatusCode::REQUEST_TIMEOUT),
        Code::InvalidArgument => ("invalid_argument", StatusCode::BAD_REQUEST),
        Code::DeadlineExceeded => ("deadline_exceeded", StatusCode::GATEWAY_TIMEOUT),
        Code::NotFound => ("not_found", StatusCode::NOT_FOUND),
        Code::AlreadyExists => ("already_exists", StatusCode::CONFLICT),
        Code::PermissionDenied => ("permission_denied", StatusCode::FORBIDDEN),
        Code::ResourceExhausted => ("resource_exhausted", StatusCode::TOO_MANY_REQUESTS),
        Code::FailedPrecondition => ("failed_precondition", StatusCode::BAD_REQUEST),
        Code::Aborted => ("aborted", StatusCode::CONFLICT),
        Code::OutOfRange => ("out_of_range", StatusCode::BAD_REQUEST),
        Code::Unimplemented => ("unimplemented", StatusCode::NOT_IMPLEMENTED),
        Code::Internal => ("internal", StatusCode::INTERNAL_SERVER_ERROR),
        Code::Unavailable => ("unavailable", StatusCode::SERVICE_UNAVAILABLE),
        Code::DataLoss => ("data_loss", StatusCode::INTERNAL_SERVER_ERROR),
        Code::Unauthenticated => ("unauthenticated", StatusCode::UNAUTHORIZED),
        Code::Ok | Code::Unknown => ("unknown", StatusCode::INTERNAL_SERVER_ERROR),
    }
}
