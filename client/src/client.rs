//! One connection, with a deadline and retries around every call.

use std::time::Duration;

use tonic::metadata::AsciiMetadataValue;
use tonic::service::Interceptor;
use tonic::service::interceptor::InterceptedService;
use tonic::transport::Channel;
use tonic::{Code, Request, Response, Status};

use crate::v1::admin_service_client::AdminServiceClient;
use crate::v1::decision_service_client::DecisionServiceClient;
use crate::{Builder, Decision, Error, Session, v1};

const FIRST_PAUSE: Duration = Duration::from_millis(25);
const LONGEST_PAUSE: Duration = Duration::from_secs(1);

/// Room for the trace of the longest call, and for a tenant's files.
const MAX_REPLY_BYTES: usize = 64 << 20;

/// The connection under the generated clients.
pub type Transport = InterceptedService<Channel, Bearer>;

/// A connection to a callgate server. Clones are cheap and share it.
#[derive(Clone, Debug)]
pub struct Client {
    pub(crate) transport: Transport,
    pub(crate) deadline: Duration,
    pub(crate) retries: u32,
}

/// When a failed request may be sent again.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Resend {
    /// Sending it twice does what sending it once does.
    Freely,
    /// Only if the server did not take it up.
    IfUnavailable,
}

impl Client {
    /// A client with the default settings. See [`Client::builder`] for the address.
    pub fn new(address: impl Into<String>) -> Result<Self, Error> {
        Self::builder(address).build()
    }

    /// Starts on a client of `http://HOST:PORT`, `https://HOST:PORT` or `unix:PATH`.
    ///
    /// A bare `HOST:PORT` gets TLS if there are certificates, or a key and a host other than
    /// loopback.
    pub fn builder(address: impl Into<String>) -> Builder {
        Builder::new(address.into())
    }

    /// A handle on one conversation. An empty id means no grants and no repeat guard.
    ///
    /// It never starts the session, which may have a past that the server has lost. For a new
    /// conversation under limits or marks, go on to [`Session::start_new`].
    pub fn session(&self, id: impl Into<String>) -> Session {
        Session::new(self.clone(), id.into())
    }

    /// Decides a request as it stands, but for a `request_id` if it has none. With `can_look`, it
    /// looks at this machine's disk where the server asks it to.
    pub async fn decide(&self, mut request: v1::DecideRequest) -> Result<Decision, Error> {
        identify(&mut request)?;
        let decide = |mut service: Service, request| async move { service.decide(request).await };
        let second = request.can_look.then(|| request.clone());
        let reply = self.call(Resend::Freely, request, decide).await?;
        let Some(second) = second.filter(|_| !reply.looks.is_empty()) else {
            return reply.try_into();
        };
        let seen = tokio::task::spawn_blocking(move || crate::look(&reply.looks)).await;
        let seen =
            seen.map_err(|error| Error::Setup(format!("cannot look at the disk: {error}")))?;
        let second = v1::DecideRequest { seen, can_look: false, ..second };
        self.call(Resend::Freely, second, decide).await?.try_into()
    }

    /// Decides requests in order, under one revision of the policies. Each gets its own result.
    /// None looks at the disk, since that would change their order.
    pub async fn decide_batch(
        &self,
        mut requests: Vec<v1::DecideRequest>,
    ) -> Result<Vec<Result<Decision, Error>>, Error> {
        for request in &mut requests {
            identify(request)?;
            request.can_look = false;
        }
        let asked = requests.len();
        let send = |mut service: Service, batch| async move { service.decide_batch(batch).await };
        let reply = self.call(Resend::Freely, v1::DecideBatchRequest { requests }, send).await?;
        if reply.results.len() != asked {
            let answered = reply.results.len();
            return Err(Error::BadReply(format!("{answered} results for {asked} calls")));
        }
        Ok(reply.results.into_iter().map(Decision::try_from).collect())
    }

    /// The generated `DecisionService` client, with the key but no deadline or retries.
    pub fn decision_service(&self) -> DecisionServiceClient<Transport> {
        Service::new(self.transport.clone()).max_decoding_message_size(MAX_REPLY_BYTES)
    }

    /// The generated `AdminService` client, with the key but no deadline or retries.
    pub fn admin_service(&self) -> AdminServiceClient<Transport> {
        AdminServiceClient::new(self.transport.clone()).max_decoding_message_size(MAX_REPLY_BYTES)
    }

    /// Sends a request until it is answered, or the retries or the deadline run out.
    pub(crate) async fn call<Q: Clone, A, F: Future<Output = Result<Response<A>, Status>>>(
        &self,
        resend: Resend,
        request: Q,
        send: impl Fn(Service, Q) -> F,
    ) -> Result<A, Error> {
        let attempts = async move {
            let mut pause = FIRST_PAUSE;
            for _ in 0..self.retries {
                match send(self.decision_service(), request.clone()).await {
                    Err(status) if resend.after(&status) => tokio::time::sleep(pause).await,
                    answer => return answer,
                }
                pause = LONGEST_PAUSE.min(pause * 2);
            }
            send(self.decision_service(), request).await
        };
        let answer = tokio::time::timeout(self.deadline, attempts).await;
        Ok(answer.map_err(|_| Error::TimedOut(self.deadline))??.into_inner())
    }
}

pub(crate) type Service = DecisionServiceClient<Transport>;

impl Resend {
    fn after(self, status: &Status) -> bool {
        let connection_broke = std::error::Error::source(status).is_some();
        status.code() == Code::Unavailable || (self == Self::Freely && connection_broke)
    }
}

/// Names the request, so that the server takes a resend for what it is: no repeat, and no second run.
fn identify(request: &mut v1::DecideRequest) -> Result<(), Error> {
    if request.request_id.is_empty() && !request.session.is_empty() {
        request.request_id = random_id()?;
    }
    Ok(())
}

pub(crate) fn random_id() -> Result<String, Error> {
    let mut random = [0; 16];
    getrandom::fill(&mut random).map_err(|error| Error::Setup(error.to_string()))?;
    Ok(format!("{:032x}", u128::from_le_bytes(random)))
}

/// Adds the key, if there is one, to every request.
#[derive(Clone, Debug)]
pub struct Bearer(Option<AsciiMetadataValue>);

impl Bearer {
    pub(crate) fn new(key: Option<&str>) -> Result<Self, Error> {
        let Some(key) = key else { return Ok(Self(None)) };
        let mut value: AsciiMetadataValue = format!("Bearer {}", key.trim())
            .parse()
            .map_err(|_| Error::Setup("the key holds a character that no key has".into()))?;
        value.set_sensitive(true);
        Ok(Self(Some(value)))
    }
}

impl Interceptor for Bearer {
    fn call(&mut self, mut request: Request<()>) -> Result<Request<()>, Status> {
        if let Some(value) = &self.0 {
            request.metadata_mut().insert("authorization", value.clone());
        }
        Ok(request)
    }
}
