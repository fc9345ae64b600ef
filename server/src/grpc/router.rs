//! Sends each request to its service.

use std::convert::Infallible;
use std::future::{poll_fn, ready};
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::pin::Pin;
use std::sync::Arc;
use std::task::Poll;

use callgate_proto::v1::admin_service_server::{self, AdminServiceServer};
use callgate_proto::v1::decision_service_server::{self, DecisionServiceServer};
use hyper::body::Incoming;
use tonic::body::Body;
use tonic::service::Routes;
use tonic::{Code, Status};
use tonic_health::ServingStatus;
use tonic_health::server::HealthReporter;
use tonic_reflection::server::Builder as Reflection;
use tower::Service;

use super::intake::Metered;
use super::limits::{OPEN_REQUEST_BYTES, REQUEST_BYTES};
use super::{Gate, Handler, status};
use crate::auth::Authenticator;

type Request = http::Request<Incoming>;
type Response = http::Response<Body>;
type Answer = Pin<Box<dyn Future<Output = Result<Response, Infallible>> + Send>>;

/// The names that health answers for. The empty one is the whole server.
const SERVICES: [&str; 3] =
    ["", decision_service_server::SERVICE_NAME, admin_service_server::SERVICE_NAME];

/// The API behind keys, and health and reflection open to all.
pub struct Router {
    gate: Arc<Gate>,
    authenticator: Authenticator,
    health: HealthReporter,
    open_services: Routes,
}

impl Router {
    /// A router whose health is SERVING.
    pub async fn new(gate: Gate, authenticator: Authenticator) -> anyhow::Result<Self> {
        let (health, health_service) = tonic_health::server::health_reporter();
        let reflection = || {
            Reflection::configure()
                .register_encoded_file_descriptor_set(callgate_proto::DESCRIPTORS)
                .register_encoded_file_descriptor_set(tonic_health::pb::FILE_DESCRIPTOR_SET)
        };
        let open_services =
            Routes::new(health_service.max_decoding_message_size(OPEN_REQUEST_BYTES))
                .add_service(reflection().build_v1()?.max_decoding_message_size(OPEN_REQUEST_BYTES))
                .add_service(
                    reflection().build_v1alpha()?.max_decoding_message_size(OPEN_REQUEST_BYTES),
                )
                .prepare();
        let router = Self { gate: Arc::new(gate), authenticator, health, open_services };
        router.report_health(ServingStatus::Serving).await;
        Ok(router)
    }

    pub(super) async fn report_health(&self, status: ServingStatus) {
        for service in SERVICES {
            self.health.set_service_status(service, status).await;
        }
    }

    /// Ends the streams that watch health, which would otherwise hold their connections open.
    pub(super) async fn end_health_watches(&self) {
        for service in SERVICES {
            self.health.clone().clear_service_status(service).await;
        }
    }

    /// Whether any call to the API is being read or answered. Each holds the gate.
    pub(super) fn is_busy(&self) -> bool {
        Arc::strong_count(&self.gate) > 1
    }

    /// Answers a request, whatever goes wrong.
    pub(super) fn answer(
        &self,
        request: Request,
    ) -> impl Future<Output = Result<Response, Infallible>> + use<> {
        let answer =
            self.route(request).unwrap_or_else(|status| Box::pin(ready(Ok(status.into_http()))));
        let gate = self.gate.clone();
        async move {
            let response = contain_panic(answer).await;
            // Only a call that failed has its status among the headers.
            if let Some(code) = response.headers().get(Status::GRPC_STATUS) {
                gate.metrics.failed(Code::from_bytes(code.as_bytes()));
            }
            Ok(response)
        }
    }

    /// The key is checked before any of the body is read.
    fn route(&self, request: Request) -> Result<Answer, Status> {
        let admit = |request: Request| {
            let caller = self.authenticator.caller(request.headers())?;
            let handler = Handler { gate: self.gate.clone(), caller };
            Ok::<_, Status>((request.map(|body| Metered::new(body, handler.clone())), handler))
        };
        Ok(match request.uri().path().split('/').nth(1) {
            Some(decision_service_server::SERVICE_NAME) => {
                let (request, handler) = admit(request)?;
                DecisionServiceServer::new(handler)
                    .max_decoding_message_size(REQUEST_BYTES)
                    .call(request)
            }
            Some(admin_service_server::SERVICE_NAME) => {
                let (request, handler) = admit(request)?;
                AdminServiceServer::new(handler)
                    .max_decoding_message_size(REQUEST_BYTES)
                    .call(request)
            }
            _ => Box::pin(self.open_services.clone().call(request)),
        })
    }
}

async fn contain_panic(mut answer: Answer) -> Response {
    let Ok(response) = poll_fn(|context| {
        catch_unwind(AssertUnwindSafe(|| answer.as_mut().poll(context)))
            .unwrap_or_else(|_| Poll::Ready(Ok(status::crashed().into_http())))
    })
    .await;
    response
}

#[cfg(test)]
mod tests {
    use super::*;

    #[tokio::test]
    async fn a_panic_becomes_an_internal_error() {
        let response = contain_panic(Box::pin(async { panic!("a bug") })).await;
        assert_eq!(Status::from_header_map(response.headers()).unwrap().code(), Code::Internal);
    }
}
