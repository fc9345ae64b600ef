//! Requests, encoded beforehand, with the replies that they must get.

use std::sync::Arc;
use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};

use anyhow::{Context, Result, ensure};
use callgate_engine::Verdict;
use prost::Message;
use prost::bytes::Bytes;

/// The bytes before a gRPC message: a flag and a length.
pub(super) const GRPC_PREFIX: usize = 5;

/// Finds the verdicts in a reply.
type Reader = fn(&[u8]) -> Result<Vec<Verdict>>;

/// One request, and the verdicts that its reply must hold.
pub struct Exchange {
    pub path: &'static str,
    pub body: Bytes,
    pub expected: Vec<Verdict>,
    pub read: Reader,
}

impl Exchange {
    pub fn grpc(
        path: &'static str,
        request: &impl Message,
        expected: Vec<Verdict>,
        read: Reader,
    ) -> Self {
        let length = (request.encoded_len() as u32).to_be_bytes();
        let body = [&[0], &length[..], &request.encode_to_vec()].concat().into();
        Self { path, body, expected, read }
    }

    /// How many calls it stands for.
    pub(super) fn calls(&self) -> usize {
        self.expected.len().max(1)
    }

    pub(super) fn check(&self, reply: &[u8]) -> Result<()> {
        let (got, expected) = ((self.read)(reply)?, &self.expected);
        let start = self.body.get(..400).unwrap_or(&self.body).escape_ascii();
        ensure!(got == *expected, "got {got:?}, not {expected:?}, for {start}");
        Ok(())
    }
}

/// Exchanges that are sent round and round. Clones share their place in it.
#[derive(Clone)]
pub struct Script {
    exchanges: Arc<[Exchange]>,
    sent: Arc<AtomicUsize>,
}

impl Script {
    pub fn next(&self) -> Result<&Exchange> {
        let index = self.sent.fetch_add(1, Relaxed).checked_rem(self.exchanges.len());
        index.and_then(|index| self.exchanges.get(index)).context("the script is empty")
    }

    /// How many exchanges have been taken from it.
    pub fn sent(&self) -> usize {
        self.sent.load(Relaxed)
    }
}

impl FromIterator<Exchange> for Script {
    fn from_iter<I: IntoIterator<Item = Exchange>>(exchanges: I) -> Self {
        Self { exchanges: exchanges.into_iter().collect(), sent: Arc::default() }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_wrong_or_missing_verdict_fails() {
        let read: Reader = |reply| Ok(serde_json::from_slice(reply)?);
        let exchange = Exchange::grpc("/", &(), vec![Verdict::Deny], read);
        assert!(exchange.check(br#"["deny"]"#).is_ok());
        assert!(exchange.check(br#"["allow"]"#).is_err());
        assert!(exchange.check(b"[]").is_err());
    }
}
