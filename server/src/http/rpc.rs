//! One RPC, from its key to its reply.

use std::sync::Arc;

use callgate_proto::json::{self, Reply, Shape};
use http::header::ALLOW;
use http::{HeaderValue, Method, Request, Response, StatusCode};
use hyper::body::Incoming;
use tonic::Status;
use tonic::body::Body;

use super::request::Received;
use super::{reply, request};
use crate::grpc::{MeteredBody, Rpc, deadline};
use crate::service::Service;

/// Answers a request for an RPC, or says why it is none.
pub async fn answer(service: &Arc<Service>, request: Request<Incoming>) -> Response<Body> {
    let refuse = |http_status, status: Status| {
        service.metrics.failed(status.code());
        let mut response = reply::refusal(&status);
        *response.status_mut() = http_status;
        response
    };
    let Some(shape) = json::shape(request.uri().path()) else {
        let hint = "there is no such RPC; one is at /callgate.v1.DecisionService/Decide";
        return refuse(StatusCode::NOT_FOUND, Status::unimplemented(hint));
    };
    if request.method() != Method::POST {
        let status = Status::unimplemented("an RPC takes POST");
        let mut response = refuse(StatusCode::METHOD_NOT_ALLOWED, status);
        response.headers_mut().insert(ALLOW, HeaderValue::from_static("POST"));
        return response;
    }
    if !request::has_content_type(request.headers(), shape) {
        let message = format!("content-type: must be {}", reply::content_type(shape));
        return refuse(StatusCode::UNSUPPORTED_MEDIA_TYPE, Status::invalid_argument(message));
    }
    let response = match start(service, request, shape) {
        Ok(running) => running.await,
        Err(status) => Err(status),
    };
    response.unwrap_or_else(|status| {
        service.metrics.failed(status.code());
        match shape {
            Shape::Unary => reply::refusal(&status),
            Shape::Stream => reply::refused_stream(&status),
        }
    })
}

/// Decodes, handles and encodes an RPC as one job. The key is checked before the body is read.
fn start(
    service: &Arc<Service>,
    request: Request<Incoming>,
    shape: Shape,
) -> Result<impl Future<Output = Result<Response<Body>, Status>>, Status> {
    let (head, body) = request.into_parts();
    let rpc = Rpc::authenticate(service, &head.headers, &head.extensions)?;
    let deadline = deadline::after(request::timeout(&head.headers)?);
    request::refuse_compression(&head.headers)?;
    let (handlers, uri) = (rpc.clone(), head.uri);
    let work = async move {
        let received = Received::read(MeteredBody::new(body, handlers.clone()), shape).await?;
        Ok(match json::call(&*handlers, uri.path(), received).await? {
            Reply::Unary(json) => reply::unary(json),
            Reply::Stream(messages) => reply::stream(messages, deadline),
        })
    };
    Ok(rpc.run(deadline, work))
}
