//! Keyed hashes, and the decision ids that are made with them.

use std::cell::Cell;
use std::hash::{BuildHasher, Hash, Hasher, RandomState};

use serde::{Deserialize, Serialize};
use siphasher::sip::SipHasher13;
use siphasher::sip128::{self, Hasher128};

use super::Name;

/// The key of every hash in a session. Callers never see it or a hash, so they cannot make two
/// calls collide.
#[derive(Clone, Copy, PartialEq, Eq)]
pub struct Secret([u8; 16]);

/// What the id of an ask says. Most asks are answered in process and never resolved, so the id
/// carries all that an answer needs and the session keeps nothing until one comes.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub(super) struct Ticket {
    /// The event that asked.
    pub ask: u64,
    /// The call that an approval is for.
    pub binding: u64,
    /// The session's first event. An id that was altered, or is another session's, opens to noise.
    pub birth: u64,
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

    /// The decision id for `ticket`, which shows neither of its hashes.
    pub(super) fn seal(&self, Ticket { ask, binding, birth }: Ticket) -> String {
        let binding = binding ^ self.hash(("binding", ask));
        let birth = birth ^ self.hash(("birth", ask, binding));
        hexadecimal([ask, binding, birth])
    }

    pub(super) fn open(&self, id: &str) -> Option<Ticket> {
        let word = |digits: Option<&str>| u64::from_str_radix(digits?, 16).ok();
        let id = Some(id).filter(|id| id.len() == 48)?;
        let (ask, binding) = (word(id.get(..16))?, word(id.get(16..32))?);
        Some(Ticket {
            ask,
            binding: binding ^ self.hash(("binding", ask)),
            birth: word(id.get(32..))? ^ self.hash(("birth", ask, binding)),
        })
    }
}

/// The id of a grant, or of a decision that cannot be answered.
pub(super) fn random_id() -> String {
    hexadecimal([nonce(), nonce()])
}

fn hexadecimal<const N: usize>(words: [u64; N]) -> String {
    let mut digits = vec![0; 16 * N];
    // The lengths agree, and digits are text, so neither step can fail.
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
