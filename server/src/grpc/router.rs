//! Sends each request to its service.

use std::sync::Arc;

use callgate_proto::grpc::{self, Input, Reply};
use callgate_proto::v1::{admin_service_server, decision_service_server};
use hyper::body::Incoming;
use tonic::body::Body;
use tonic::service::Routes;
use tonic::{Code, Status};
use tonic_health::ServingStatus;
use tonic_health::server::HealthReporter;
use tonic_reflection::server::Builder as Reflection;
use tower::Service as _;

use super::body::MeteredBody;
use super::{Rpc, deadline, wire};
use crate::service::Service;
use crate::service::limits::REQUEST_BYTES;

type Request = http::Request<Incoming>;
type Response = http::Response<Body>;

/// For health and reflection, which anyone may call.
const OPEN_REQUEST_BYTES: usize = 4 << 10;

/// The names that health answers for. The empty one is the whole server.
const SERVICES: [&str; 3] =
    ["", decision_service_server::SERVICE_NAME, admin_service_server::SERVICE_NAME];

/// The API behind keys, and health and reflection open to all.
pub struct Router {
    service: Arc<Service>,
    health: HealthReporter,
    open_services: Routes,
}

impl Router {
    /// A router whose health is SERVING.
    pub async fn new(service: Arc<Service>) -> anyhow::Result<Self> {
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
        let router = Self { service, health, open_services };
        router.report_health(ServingStatus::Serving).await;
        Ok(router)
    }

    /// The service behind it.
    pub fn service(&self) -> &Arc<Service> {
        &self.service
    }

    /// Sets what health says.
    pub async fn report_health(&self, status: ServingStatus) {
        for service in SERVICES {
            self.health.set_service_status(service, status).await;
        }
    }

    /// Ends the streams that watch health, which would otherwise hold their connections open.
    pub async fn end_health_watches(&self) {
        for service in SERVICES {
            self.health.clone().clear_service_status(service).await;
        }
    }

    /// Whether any call to the API is being read or answered. Each holds the service.
    pub fn is_busy(&self) -> bool {
        Arc::strong_count(&self.service) > 1
    }

    /// Answers a request, whatever goes wrong. Its work stops if the future is dropped.
    pub async fn answer(&self, request: Request) -> Response {
        let service = request.uri().path().split('/').nth(1);
        if !matches!(
            service,
            Some(decision_service_server::SERVICE_NAME | admin_service_server::SERVICE_NAME)
        ) {
            let Ok(response) = self.open_services.clone().call(request).await;
            return self.counted(response);
        }
        let reply = match self.start_rpc(request) {
            Ok(running) => running.await,
            Err(status) => Err(status),
        };
        reply.map_or_else(|status| self.counted(status.into_http()), wire::response)
    }

    /// Decodes, handles and encodes an RPC as one job. The key is checked before the body is read.
    fn start_rpc(
        &self,
        request: Request,
    ) -> Result<impl Future<Output = Result<Reply, Status>>, Status> {
        let (head, body) = request.into_parts();
        let rpc = Rpc::authenticate(&self.service, &head.headers, &head.extensions)?;
        let deadline = deadline::after(deadline::timeout(&head.headers));
        wire::refuse_compression(&head.headers)?;
        let input = Input { body: MeteredBody::new(body, rpc.clone()), limit: REQUEST_BYTES };
        let (handlers, uri) = (rpc.clone(), head.uri);
        Ok(rpc.run(deadline, async move { grpc::call(&*handlers, uri.path(), input).await }))
    }

    fn counted(&self, response: Response) -> Response {
        // Only a call that failed has its status among the headers.
        if let Some(code) = response.headers().get(Status::GRPC_STATUS) {
            self.service.metrics.failed(Code::from_bytes(code.as_bytes()));
        }
        response
    }
}
