//! Keyed hashes, and the decision ids that are made with them.

use std::cell::Cell;
use std::hash::{BuildHasher, Hash, Hasher, RandomState};

use serde::{Deserialize, Serialize};
use siphasher::sip::SipHasher13;
use siphasher::sip128::{self, Hasher128};

use super::Name;
use super::answers::AskKey;

const NO_AGENT: u64 = 0;

/// The key of every hash in a session. Callers never see it or the hash of a call alone, so they
/// cannot make two calls collide.
#[derive(Clone, Copy, PartialEq, Eq)]
pub struct Secret([u8; 16]);

/// What the id of an ask says. Most asks are answered in process and never resolved, so the id
/// carries all that an answer needs and the session keeps nothing until one comes.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub(super) struct AskId {
    /// Tells it from the call's other asks: the hash with its `call_id`, or else the event's id.
    pub number: u64,
    /// The identity of the call that an answer is for.
    pub call: u64,
    /// Where that call is made.
    pub place: u64,
    /// Whose turn a rejection stands for, where there is no `call_id`.
    pub agent: Option<u64>,
    /// The session's. An id that was altered, or is another session's, opens to noise.
    pub first_event: u64,
}

impl AskId {
    pub fn key(&self) -> AskKey {
        (self.call, self.number, self.place)
    }
}

impl Secret {
    /// A new key.
    pub fn random() -> Self {
        Self((u128::from(nonce()) << 64 | u128::from(nonce())).to_le_bytes())
    }

    /// The key that [`to_bytes`](Self::to_bytes) gave.
    pub fn from_bytes(bytes: [u8; 16]) -> Self {
        Self(bytes)
    }

    /// The key, to share with other replicas.
    pub fn to_bytes(self) -> [u8; 16] {
        self.0
    }

    /// What a session is stored under.
    pub fn session_key(&self, name: Name<'_>) -> [u8; 16] {
        let mut hasher = sip128::SipHasher13::new_with_key(&self.0);
        (name.tenant, name.session).hash(&mut hasher);
        hasher.finish128().as_bytes()
    }

    pub(super) fn hasher(&self) -> SipHasher13 {
        SipHasher13::new_with_key(&self.0)
    }

    pub(super) fn hash(&self, value: impl Hash) -> u64 {
        let mut hasher = self.hasher();
        value.hash(&mut hasher);
        hasher.finish()
    }

    pub(super) fn hash_if_given(&self, text: &str) -> Option<u64> {
        (!text.is_empty()).then(|| self.hash(text))
    }

    /// The decision id of an ask. Each word is masked with a hash of those before it.
    pub(super) fn seal(&self, AskId { number, call, place, agent, first_event }: AskId) -> String {
        let call = call ^ self.hash(("call", number));
        let place = place ^ self.hash(("place", number, call));
        let agent = agent.unwrap_or(NO_AGENT) ^ self.hash(("agent", number, call, place));
        let first_event = first_event ^ self.hash(("session", number, call, place, agent));
        hexadecimal([number, call, place, agent, first_event])
    }

    pub(super) fn open(&self, id: &str) -> Option<AskId> {
        let mut bytes = [[0; 8]; 5];
        hex::decode_to_slice(id, bytes.as_flattened_mut()).ok()?;
        let [number, call, place, agent, first_event] = bytes.map(u64::from_be_bytes);
        Some(AskId {
            number,
            call: call ^ self.hash(("call", number)),
            place: place ^ self.hash(("place", number, call)),
            agent: Some(agent ^ self.hash(("agent", number, call, place)))
                .filter(|&id| id != NO_AGENT),
            first_event: first_event ^ self.hash(("session", number, call, place, agent)),
        })
    }
}

/// The id of a grant, or of a decision that cannot be answered.
pub(super) fn random_id() -> String {
    hexadecimal([nonce(), nonce()])
}

fn hexadecimal<const N: usize>(words: [u64; N]) -> String {
    let mut digits = vec![0; 16 * N];
    // Neither step can fail: there is room for the digits, and they are ASCII.
    let _ = hex::encode_to_slice(words.map(u64::to_be_bytes).as_flattened(), &mut digits);
    String::from_utf8(digits).unwrap_or_default()
}

/// An unpredictable number. Each thread has its own source, so threads do not contend.
pub(super) fn nonce() -> u64 {
    thread_local! {
        static SOURCE: (RandomState, Cell<u64>) = Default::default();
    }
    SOURCE.with(|(seed, counter)| seed.hash_one(counter.replace(counter.get() + 1)))
}
