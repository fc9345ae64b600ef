//! A server that misbehaves on cue, as the real one will not.

use std::collections::VecDeque;
use std::sync::{Arc, Mutex};

use callgate_proto::v1::decision_service_server::{DecisionService, DecisionServiceServer};
use callgate_proto::v1::*;
use tokio_stream::StreamExt;
use tonic::transport::server::TcpIncoming;
use tonic::{Request, Response, Status};

type Reply<T> = Result<Response<T>, Status>;

pub struct Scripted {
    pub url: String,
    replies: Mutex<VecDeque<Result<i32, Status>>>,
    request_ids: Mutex<Vec<String>>,
}

impl Scripted {
    /// Answers each `Decide` with the next verdict or status.
    pub fn start(replies: impl Into<VecDeque<Result<i32, Status>>>) -> Arc<Self> {
        Self::after_hanging_up(0, replies)
    }

    /// The same, once it has dropped its first connections.
    pub fn after_hanging_up(
        connections: usize,
        replies: impl Into<VecDeque<Result<i32, Status>>>,
    ) -> Arc<Self> {
        let incoming = TcpIncoming::bind(([127, 0, 0, 1], 0).into()).unwrap();
        let url = format!("http://{}", incoming.local_addr().unwrap());
        let replies = Mutex::new(replies.into());
        let server = Arc::new(Self { url, replies, request_ids: Mutex::default() });
        let service = DecisionServiceServer::from_arc(server.clone());
        let incoming = incoming.skip(connections);
        tokio::spawn(tonic::transport::Server::builder().serve_with_incoming(service, incoming));
        server
    }

    /// The `request_id` of each `Decide` so far.
    pub fn request_ids(&self) -> Vec<String> {
        self.request_ids.lock().unwrap().clone()
    }
}

#[tonic::async_trait]
impl DecisionService for Scripted {
    async fn decide(&self, request: Request<DecideRequest>) -> Reply<DecideResponse> {
        self.request_ids.lock().unwrap().push(request.into_inner().request_id);
        let verdict = self.replies.lock().unwrap().pop_front().unwrap()?;
        Ok(Response::new(DecideResponse { verdict, ..Default::default() }))
    }

    /// No results, whatever was asked.
    async fn decide_batch(&self, _: Request<DecideBatchRequest>) -> Reply<DecideBatchResponse> {
        Ok(Response::new(DecideBatchResponse::default()))
    }

    async fn grant(&self, _: Request<GrantRequest>) -> Reply<GrantResponse> {
        unscripted()
    }

    async fn record_run(&self, _: Request<RecordRunRequest>) -> Reply<RecordRunResponse> {
        unscripted()
    }

    async fn resolve(&self, _: Request<ResolveRequest>) -> Reply<ResolveResponse> {
        unscripted()
    }

    async fn describe_caller(
        &self,
        _: Request<DescribeCallerRequest>,
    ) -> Reply<DescribeCallerResponse> {
        unscripted()
    }

    async fn reset_turn(&self, _: Request<ResetTurnRequest>) -> Reply<ResetTurnResponse> {
        unscripted()
    }

    async fn list_grants(&self, _: Request<ListGrantsRequest>) -> Reply<ListGrantsResponse> {
        unscripted()
    }

    async fn revoke_grant(&self, _: Request<RevokeGrantRequest>) -> Reply<RevokeGrantResponse> {
        unscripted()
    }

    async fn start_session(&self, _: Request<StartSessionRequest>) -> Reply<StartSessionResponse> {
        unscripted()
    }

    async fn end_session(&self, _: Request<EndSessionRequest>) -> Reply<EndSessionResponse> {
        unscripted()
    }

    async fn list_asks(&self, _: Request<ListAsksRequest>) -> Reply<ListAsksResponse> {
        unscripted()
    }

    type WatchAsksStream = tonic::Streaming<WatchAsksResponse>;

    async fn watch_asks(&self, _: Request<WatchAsksRequest>) -> Reply<Self::WatchAsksStream> {
        unscripted()
    }

    /// Every ask is approved at once.
    async fn await_answer(&self, _: Request<AwaitAnswerRequest>) -> Reply<AwaitAnswerResponse> {
        Ok(Response::new(AwaitAnswerResponse { state: AskState::Approved.into() }))
    }
}

fn unscripted<T>() -> Reply<T> {
    Err(Status::unimplemented("not in the script"))
}
