//! Which front answers a request.

use std::convert::Infallible;
use std::sync::Arc;

use http::header::{CONTENT_TYPE, ORIGIN};
use http::{Request, Response, Version};
use hyper::body::Incoming;
use tonic::body::Body;

use super::listener::Address;
use crate::grpc::Router;
use crate::http::{Origins, answer, console, refusal};
use crate::service::Service;

/// gRPC and plain HTTP, on one service.
pub struct Fronts {
    pub(super) grpc: Router,
    origins: Origins,
}

impl Fronts {
    /// The fronts of a server that listens at `address`.
    pub async fn new(service: Service, address: &Address) -> anyhow::Result<Self> {
        let origins = if service.authenticator.has_keys() {
            Origins::Any
        } else if address.is_loopback() {
            Origins::OwnOnLoopback
        } else {
            Origins::Own
        };
        Ok(Self { grpc: Router::new(Arc::new(service)).await?, origins })
    }

    /// Answers a request, whatever goes wrong. Its work stops if the future is dropped.
    pub(super) async fn answer(
        self: Arc<Self>,
        request: Request<Incoming>,
    ) -> Result<Response<Body>, Infallible> {
        let (service, is_grpc) = (self.grpc.service(), is_grpc(&request));
        // gRPC clients give the server any name, and a browser's POST always has an origin.
        let may_be_from_a_page = !is_grpc || request.headers().contains_key(ORIGIN);
        if may_be_from_a_page && let Err(status) = self.origins.admit(&request) {
            service.metrics.failed(status.code());
            return Ok(if is_grpc { status.into_http() } else { refusal(&status) });
        }
        if is_grpc {
            return Ok(self.grpc.answer(request).await);
        }
        match console::file(&request) {
            Some(file) => Ok(file),
            None => Ok(answer(service, request).await),
        }
    }
}

fn is_grpc(request: &Request<Incoming>) -> bool {
    let content_type = request.headers().get(CONTENT_TYPE);
    request.version() == Version::HTTP_2
        && content_type.is_some_and(|value| value.as_bytes().starts_with(b"application/grpc"))
}
