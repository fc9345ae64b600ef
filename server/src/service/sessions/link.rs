//! The connection to the store: one for all calls, made again in the background when it breaks.

use std::mem;
use std::pin::pin;
use std::sync::Arc;
use std::time::{Duration, Instant};

use dashmap::DashMap;
use redis::aio::MultiplexedConnection;
use redis::cluster::ClusterClient;
use redis::cluster_async::ClusterConnection;
use redis::cluster_routing::{RoutingInfo, SingleNodeRoutingInfo};
use redis::{AsyncConnectionConfig, Client, ConnectionInfo, ErrorKind, FromRedisValue};
use redis::{RedisError, RedisResult, ScriptInvocation, ServerErrorKind, TlsCertificates};
use tokio::sync::{Notify, watch};
use tokio::time::{sleep, timeout};

use super::log;

const CONNECT_TIMEOUT: Duration = Duration::from_secs(2);
const RECONNECT_PAUSE: Duration = Duration::from_millis(100);
const NODE_REST: Duration = Duration::from_secs(1);

/// Where the store is, and how to log in.
pub struct Endpoint {
    client: Client,
    certificates: Option<TlsCertificates>,
}

/// Runs scripts on the store. No call waits longer than the timeout, or at all once the store is
/// known to be down.
pub struct Link {
    pub client: Client,
    state: watch::Receiver<State>,
    timeout: Duration,
    /// Tenants whose node of a cluster did not answer, and when to try it again.
    resting: DashMap<String, Instant>,
}

enum State {
    /// The last connection broke, and the first try at another is under way.
    Connecting,
    Up(Arc<OpenConnection>),
    Down,
}

struct OpenConnection {
    connection: Connection,
    broken: Notify,
}

#[derive(Clone)]
enum Connection {
    Single(MultiplexedConnection),
    Cluster(ClusterConnection),
}

impl Link {
    /// Connects. A store that is down may yet come up, but one that refuses the login is an error.
    pub async fn start(endpoint: Endpoint, timeout: Duration) -> anyhow::Result<Self> {
        let first = endpoint.connect(timeout).await;
        if let Err(error) = &first
            && (error.kind() == ErrorKind::AuthenticationFailed || error.code() == Some("NOAUTH"))
        {
            anyhow::bail!("--sessions: the store refused the user or password: {error}");
        }
        let (states, state) = watch::channel(State::Connecting);
        let client = endpoint.client.clone();
        tokio::spawn(endpoint.keep_connected(first, timeout, states));
        Ok(Self { client, state, timeout, resting: DashMap::new() })
    }

    /// Runs a script on a tenant's keys. It must be safe to run twice, since it is sent again if
    /// the connection drops.
    pub async fn run<T: FromRedisValue>(
        &self,
        tenant: &str,
        script: &ScriptInvocation<'_>,
    ) -> RedisResult<T> {
        if self.resting.get(tenant).is_some_and(|until| Instant::now() < *until) {
            return Err(timed_out());
        }
        let mut used = None;
        let attempts = async {
            let first = used.insert(self.connection(None).await?).clone();
            match first.run(script).await {
                Err(error) if first.is_broken_by(&error) => {
                    first.broken.notify_one();
                    used.insert(self.connection(Some(&first)).await?).run(script).await
                }
                result => result,
            }
        };
        let result = timeout(self.timeout, attempts).await.unwrap_or_else(|_| Err(timed_out()));
        match (&result, used) {
            (Err(error), Some(live)) if live.is_broken_by(error) => live.broken.notify_one(),
            (Err(error), Some(live)) if error.is_io_error() => {
                let now = Instant::now();
                if self.resting.insert(tenant.into(), now + NODE_REST).is_none_or(|end| end < now) {
                    tokio::spawn(live.look_for_failover(log::key(tenant, "secret")));
                }
            }
            _ => {}
        }
        result
    }

    /// Forgets the tenants whose rest is over.
    pub fn sweep(&self) {
        self.resting.retain(|_, until| Instant::now() < *until);
    }

    /// The current connection, or the one that replaces `stale`.
    async fn connection(
        &self,
        stale: Option<&Arc<OpenConnection>>,
    ) -> RedisResult<Arc<OpenConnection>> {
        let settled = |state: &State| match state {
            State::Connecting => false,
            State::Up(live) => !stale.is_some_and(|stale| Arc::ptr_eq(stale, live)),
            State::Down => true,
        };
        match self.state.clone().wait_for(settled).await.as_deref() {
            Ok(State::Up(live)) => Ok(live.clone()),
            _ => Err((ErrorKind::Io, "not connected").into()),
        }
    }
}

impl OpenConnection {
    async fn run<T: FromRedisValue>(&self, script: &ScriptInvocation<'_>) -> RedisResult<T> {
        match self.connection.clone() {
            Connection::Single(mut connection) => script.invoke_async(&mut connection).await,
            Connection::Cluster(mut connection) => script.invoke_async(&mut connection).await,
        }
    }

    /// A cluster's client reads the slot map again when it is redirected, but not when a node
    /// hangs. So ask any node for a key of the hung one's, to be redirected to whichever has it now.
    async fn look_for_failover(self: Arc<Self>, key: String) -> RedisResult<()> {
        if let Connection::Cluster(mut connection) = self.connection.clone() {
            let anywhere = RoutingInfo::SingleNode(SingleNodeRoutingInfo::Random);
            connection.route_command(redis::Cmd::exists(key), anywhere).await?;
        }
        Ok(())
    }

    /// A cluster's client mends itself node by node, so one node down need not be all tenants'
    /// outage. It is, unless the cluster has `cluster-require-full-coverage no`.
    fn is_broken_by(&self, error: &RedisError) -> bool {
        // READONLY comes from a primary that a failover has demoted.
        matches!(self.connection, Connection::Single(_))
            && (error.is_io_error()
                || error.is_unrecoverable_error()
                || error.kind() == ErrorKind::Server(ServerErrorKind::ReadOnly))
    }
}

impl Endpoint {
    pub fn new(info: ConnectionInfo, certificates: Option<TlsCertificates>) -> RedisResult<Self> {
        let client = match certificates.clone() {
            Some(certificates) => Client::build_with_tls(info, certificates)?,
            None => Client::open(info)?,
        };
        Ok(Self { client, certificates })
    }

    async fn keep_connected(
        self,
        mut attempt: RedisResult<Connection>,
        call_timeout: Duration,
        states: watch::Sender<State>,
    ) {
        let address = self.client.get_connection_info().addr();
        let mut reported = false;
        while !states.is_closed() {
            match attempt {
                Ok(connection) => {
                    tracing::info!("connected to the session store at {address}");
                    reported = false;
                    let live = Arc::new(OpenConnection { connection, broken: Notify::new() });
                    states.send_replace(State::Up(live.clone()));
                    // A store that takes connections and fails every call must not cause a storm.
                    tokio::join!(live.broken.notified(), sleep(RECONNECT_PAUSE));
                    states.send_replace(State::Connecting);
                }
                Err(error) => {
                    if !mem::replace(&mut reported, true) {
                        tracing::error!("the session store at {address} is down: {error}");
                    }
                    states.send_replace(State::Down);
                    sleep(RECONNECT_PAUSE).await;
                }
            }
            // Calls wait for a healthy store's handshake, and stop waiting for a hung one's.
            let mut connecting = pin!(self.connect(call_timeout));
            attempt = match timeout(call_timeout / 2, &mut connecting).await {
                Ok(attempt) => attempt,
                Err(_) => {
                    states.send_replace(State::Down);
                    connecting.await
                }
            };
        }
    }

    async fn connect(&self, call_timeout: Duration) -> RedisResult<Connection> {
        let limit = CONNECT_TIMEOUT.max(call_timeout);
        let connecting = async {
            // The client's own timeouts would cut ours short.
            let config = AsyncConnectionConfig::new()
                .set_connection_timeout(None)
                .set_response_timeout(None);
            let mut single =
                self.client.get_multiplexed_async_connection_with_config(&config).await?;
            let info: String = redis::cmd("INFO").arg("cluster").query_async(&mut single).await?;
            if !info.contains("cluster_enabled:1") {
                return Ok(Connection::Single(single));
            }
            self.cluster(call_timeout)?.get_async_connection().await.map(Connection::Cluster)
        };
        timeout(limit, connecting).await.unwrap_or_else(|_| Err(timed_out()))
    }

    fn cluster(&self, call_timeout: Duration) -> RedisResult<ClusterClient> {
        let seed = self.client.get_connection_info();
        // By default it would go on retrying for minutes after the caller has had its answer.
        let builder = ClusterClient::builder([seed.clone()])
            .tcp_settings(seed.tcp_settings().clone())
            .response_timeout(call_timeout)
            .retries(3)
            .min_retry_wait(5)
            .max_retry_wait(50);
        match self.certificates.clone() {
            Some(certificates) => builder.certs(certificates).build(),
            None => builder.build(),
        }
    }
}

fn timed_out() -> RedisError {
    std::io::Error::from(std::io::ErrorKind::TimedOut).into()
}
