//! One server, or two replicas with their store.

use crate::agent::{Agent, policies};
use crate::replicas::replica;
use crate::support::Server;
use crate::valkey::Valkey;

/// Two ways into the same sessions.
pub struct Gate {
    pub a: Agent,
    pub b: Agent,
    pub servers: Vec<Server>,
    _store: Option<Valkey>,
}

impl Gate {
    pub fn in_memory(flags: &[&str]) -> Self {
        let server = Server::on(policies(), flags);
        Self { a: Agent::of(&server), b: Agent::of(&server), servers: vec![server], _store: None }
    }

    pub async fn replicated(flags: &[&str]) -> Self {
        let store = Valkey::start().await;
        let servers = vec![replica(&store.url(), flags), replica(&store.url(), flags)];
        Self { a: Agent::of(&servers[0]), b: Agent::of(&servers[1]), servers, _store: Some(store) }
    }
}

/// Runs each behaviour, with its flags, against both kinds of store.
macro_rules! on_both_stores {
    ($($behaviour:ident $flags:tt)*) => {
        mod in_memory {
            $(#[tokio::test]
            async fn $behaviour() {
                super::$behaviour(&super::Gate::in_memory(&$flags)).await;
            })*
        }
        mod replicated {
            $(#[tokio::test]
            #[ignore = "needs valkey-server"]
            async fn $behaviour() {
                super::$behaviour(&super::Gate::replicated(&$flags).await).await;
            })*
        }
    };
}

pub(crate) use on_both_stores;
