//! Finds the few rules of a file that could match an action, however many it has.
//!
//! Each rule is filed under the rarest four characters that whatever it matches must hold. An
//! action's text is read once, four characters at a time.

use foldhash::HashMap;
use smallvec::SmallVec;

use crate::pattern::Alternative;

/// Four characters, or the hash of a program's name.
type Key = u32;

const GAP: u8 = b' ';

pub(super) type Candidates = SmallVec<[u32; 16]>;

#[derive(Debug, Default)]
pub(super) struct Index {
    /// A bit for each key's hash, so that most lookups end here.
    filter: Box<[u64]>,
    /// Keys and entries, sorted.
    filed: Box<[(Key, u32)]>,
    /// The entries with no key.
    unfiled: Box<[u32]>,
}

/// What an entry can be filed under.
pub(super) struct Clues<'p> {
    /// Patterns that must each match some text of the action, each as its alternatives.
    pub musts: Vec<Vec<Alternative<'p>>>,
    /// The programs whose unknown words could make it match without that.
    pub programs: Vec<&'p str>,
}

impl Index {
    pub fn new(entries: &[Clues<'_>]) -> Self {
        let mut counts: HashMap<Key, u32> =
            HashMap::with_capacity_and_hasher(entries.len() * 8, Default::default());
        for alternative in entries.iter().flat_map(|entry| entry.musts.iter().flatten()) {
            keys(alternative.outline()).for_each(|key| *counts.entry(key).or_default() += 1);
        }
        let rarest = |alternative: &Alternative<'_>| {
            keys(alternative.outline())
                .map(|key| (counts.get(&key).copied().unwrap_or(0), key))
                .min()
        };

        let (mut filed, mut unfiled) = (Vec::with_capacity(entries.len()), Vec::new());
        for (entry, clues) in (0..).zip(entries) {
            let choices = clues
                .musts
                .iter()
                .filter_map(|must| must.iter().map(rarest).collect::<Option<SmallVec<[_; 2]>>>());
            match choices.min_by_key(|keys| keys.iter().map(|(count, _)| count).sum::<u32>()) {
                Some(keys) => filed.extend(keys.iter().map(|&(_, key)| (key, entry))),
                None => unfiled.push(entry),
            }
            filed.extend(clues.programs.iter().map(|program| (program_key(program), entry)));
        }
        filed.sort_unstable();
        filed.dedup();

        let mut filter = vec![0_u64; filed.len().next_power_of_two()];
        for &(key, _) in &filed {
            let (word, bit) = slot(key, filter.len());
            filter.iter_mut().skip(word).take(1).for_each(|word| *word |= bit);
        }
        Self { filter: filter.into(), filed: filed.into(), unfiled: unfiled.into() }
    }

    /// The entries that any action could match.
    pub fn start(&self) -> Candidates {
        Candidates::from_slice(&self.unfiled)
    }

    /// Adds the entries that this text could match. Some may be there twice.
    pub fn search(&self, text: &str, found: &mut Candidates) {
        if !self.filed.is_empty() {
            keys(text.bytes().map(Some)).for_each(|key| self.look_up(key, found));
        }
    }

    /// Adds the entries that an unknown word after this program could match.
    pub fn search_doubts(&self, program: &str, found: &mut Candidates) {
        [program, ""].into_iter().for_each(|program| self.look_up(program_key(program), found));
    }

    #[inline]
    fn look_up(&self, key: Key, found: &mut Candidates) {
        let (word, bit) = slot(key, self.filter.len());
        if self.filter.get(word).is_some_and(|word| word & bit != 0) {
            let first = self.filed.partition_point(|&(other, _)| other < key);
            let entries = self.filed.iter().skip(first).take_while(|&&(other, _)| other == key);
            found.extend(entries.map(|&(_, entry)| entry));
            // A long text may hold one key a great many times.
            if found.len() > 2 * (self.filed.len() + self.unfiled.len()) {
                found.sort_unstable();
                found.dedup();
            }
        }
    }
}

/// Each run of four known characters that stays within one word, ignoring case and punctuation.
fn keys(text: impl Iterator<Item = Option<u8>>) -> impl Iterator<Item = Key> {
    let mut window = Key::from(GAP);
    text.chain([Some(GAP)]).filter_map(move |byte| {
        window = byte.map_or(0, |byte| window << 8 | Key::from(class(byte)));
        let [first, second, third, _] = window.to_be_bytes();
        (first != 0 && second != GAP && third != GAP).then_some(window)
    })
}

fn class(byte: u8) -> u8 {
    if byte.is_ascii_alphanumeric() || !byte.is_ascii() { byte.to_ascii_lowercase() } else { GAP }
}

fn program_key(program: &str) -> Key {
    let name = program.rsplit('/').next().unwrap_or(program);
    name.bytes().fold(1, |hash: Key, byte| hash.wrapping_mul(31).wrapping_add(class(byte).into()))
}

/// A key's word and bit in a filter of this many words, which is a power of two.
fn slot(key: Key, words: usize) -> (usize, u64) {
    let hash = u64::from(key).wrapping_mul(0x9E37_79B9_7F4A_7C15);
    ((hash >> 32) as usize & words.wrapping_sub(1), 1 << (hash >> 58))
}
