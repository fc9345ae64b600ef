//! A request's headers and body.

use std::time::Duration;

use callgate_proto::json::Shape;
use http::header::{CONTENT_ENCODING, CONTENT_TYPE};
use http::{HeaderMap, HeaderName};
use http_body_util::BodyExt;
use tonic::Status;

use super::reply;
use crate::grpc::MeteredBody;
use crate::service::limits::{REQUEST_BYTES, SILENCE};

static TIMEOUT: HeaderName = HeaderName::from_static("connect-timeout-ms");

/// Whether the body is said to be what an RPC of this shape takes. A page of another origin cannot
/// say so without the server's leave, which is never given.
pub fn has_content_type(headers: &HeaderMap, shape: Shape) -> bool {
    let Some(Ok(value)) = headers.get(CONTENT_TYPE).map(|value| value.to_str()) else {
        return false;
    };
    let without_charset = value.split_once(';').map_or(value, |(start, _)| start);
    without_charset.trim().eq_ignore_ascii_case(reply::content_type(shape))
}

/// What `connect-timeout-ms` says.
pub fn timeout(headers: &HeaderMap) -> Result<Option<Duration>, Status> {
    let Some(value) = headers.get(&TIMEOUT) else { return Ok(None) };
    match value.to_str().map(str::parse) {
        Ok(Ok(milliseconds)) => Ok(Some(Duration::from_millis(milliseconds))),
        _ => Err(Status::invalid_argument("connect-timeout-ms: must be a whole number")),
    }
}

pub fn refuse_compression(headers: &HeaderMap) -> Result<(), Status> {
    if headers.get(CONTENT_ENCODING).is_some_and(|encoding| encoding != "identity") {
        return Err(Status::unimplemented("content-encoding: only identity is supported"));
    }
    Ok(())
}

/// The JSON of a request, which counts against its caller until this is dropped.
pub struct Received {
    json: Vec<u8>,
    _body: MeteredBody,
}

impl Received {
    pub async fn read(mut body: MeteredBody, shape: Shape) -> Result<Self, Status> {
        let mut json = Vec::new();
        let stalled = |_| Status::deadline_exceeded("the request's body stopped arriving");
        while let Some(frame) =
            tokio::time::timeout(SILENCE, body.frame()).await.map_err(stalled)?
        {
            let Ok(bytes) = frame?.into_data() else { continue };
            if json.len() + bytes.len() > REQUEST_BYTES {
                let message = format!("the request is over the limit of {REQUEST_BYTES} bytes");
                return Err(Status::out_of_range(message));
            }
            json.extend_from_slice(&bytes);
        }
        if shape == Shape::Stream {
            json = open_envelope(&json)?.to_vec();
        }
        Ok(Self { json, _body: body })
    }
}

impl AsRef<[u8]> for Received {
    fn as_ref(&self) -> &[u8] {
        &self.json
    }
}

fn open_envelope(body: &[u8]) -> Result<&[u8], Status> {
    if let Some((&reply::MESSAGE, rest)) = body.split_first()
        && let Some((length, json)) = rest.split_first_chunk()
        && u32::from_be_bytes(*length) as usize == json.len()
    {
        return Ok(json);
    }
    Err(Status::invalid_argument(
        "a stream's request is a zero byte, the JSON's length in four bytes, and then the JSON",
    ))
}
