//! A plain tonic server on callgate's API that decides nothing: the cost of gRPC itself.

use std::env;
use std::net::SocketAddr;

use anyhow::Result;
use callgate_engine::Verdict;
use callgate_proto::v1::decision_service_server::{DecisionService, DecisionServiceServer};
use callgate_proto::v1::{self, DecideRequest, DecideResponse};
use tonic::{Request, Response, Status};

use super::{Server, callgate, free_address};
use crate::bench::Bench;
use crate::drive::{Protocol, Script};
use crate::workload::traffic::Visit;

/// Runs this same program as the server, so it has callgate's release profile.
pub fn start(bench: &Bench) -> Result<Server> {
    let address = free_address()?;
    let mut command = bench.cores.server.command(env::current_exe()?);
    Server::start(command.arg(format!("--serve-empty={address}")), address, Protocol::Grpc)
}

/// The requests that callgate gets.
pub fn script(visits: &[Visit]) -> Script {
    visits.iter().map(|visit| callgate::decide(&visit.request(), Verdict::Deny)).collect()
}

pub async fn serve(address: SocketAddr) -> Result<()> {
    Ok(tonic::transport::Server::builder()
        .serve(address, DecisionServiceServer::new(Empty))
        .await?)
}

struct Empty;

type Reply<T> = Result<Response<T>, Status>;

macro_rules! only_decide {
    ($($method:ident($request:ident) -> $reply:ident,)*) => {
        #[tonic::async_trait]
        impl DecisionService for Empty {
            async fn decide(&self, _: Request<DecideRequest>) -> Reply<DecideResponse> {
                let verdict = v1::Verdict::Deny.into();
                Ok(Response::new(DecideResponse { verdict, ..DecideResponse::default() }))
            }

            type WatchAsksStream = tonic::Streaming<v1::WatchAsksResponse>;

            async fn watch_asks(&self, _: Request<v1::WatchAsksRequest>) -> Reply<Self::WatchAsksStream> {
                Err(Status::unimplemented("the empty server has only Decide"))
            }

            $(async fn $method(&self, _: Request<v1::$request>) -> Reply<v1::$reply> {
                Err(Status::unimplemented("the empty server has only Decide"))
            })*
        }
    };
}

only_decide! {
    decide_batch(DecideBatchRequest) -> DecideBatchResponse,
    grant(GrantRequest) -> GrantResponse,
    resolve(ResolveRequest) -> ResolveResponse,
    record_run(RecordRunRequest) -> RecordRunResponse,
    describe_caller(DescribeCallerRequest) -> DescribeCallerResponse,
    reset_turn(ResetTurnRequest) -> ResetTurnResponse,
    list_grants(ListGrantsRequest) -> ListGrantsResponse,
    revoke_grant(RevokeGrantRequest) -> RevokeGrantResponse,
    start_session(StartSessionRequest) -> StartSessionResponse,
    end_session(EndSessionRequest) -> EndSessionResponse,
    list_asks(ListAsksRequest) -> ListAsksResponse,
    await_answer(AwaitAnswerRequest) -> AwaitAnswerResponse,
}
