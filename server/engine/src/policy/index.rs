//! Finds the few rules of a file that could match an action, however many it has.
//!
//! A rule is filed under its head: the program that it names, or else its tool. Where many share a
//! head, each is filed under the rarest four characters that whatever it matches must hold, and an
//! action with that head has its text searched for those.

use callgate_model::{Budget, Text};
use foldhash::HashMap;
use smallvec::{SmallVec, smallvec};

use crate::call::McpName;
use crate::matcher::TargetMatcher;
use crate::pattern::Alternative;

/// Four characters of a word, or the hash of a head. A collision only adds a candidate.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(super) struct Key(u32);

/// How many entries under one head cost less to try than to search for.
const FEW: u32 = 8;
/// Filed in place of the entries that only a search of the text finds.
const SEARCH: u32 = u32::MAX;
/// The same, for those that a command's meaning may match where its text does not.
const SEARCH_MEANING: u32 = SEARCH - 1;
/// What every character but a letter or a digit counts as.
const SPACE: u8 = b' ';
/// What it costs to count, weigh and file one key.
const KEY_STEPS: usize = 32;
/// How many keys share a shelf, on average at most. More make the filter smaller and less exact.
const SHELF_KEYS: usize = 4;

type Entries = SmallVec<[u32; 16]>;

/// Keys are spread over shelves by their hash, so that a lookup touches little memory.
#[derive(Debug, Default)]
pub(super) struct Index {
    /// For each shelf, the bits of its keys, so that most lookups end here.
    filter: Box<[u64]>,
    /// Where each shelf starts in `filed`, and then where the last one ends.
    starts: Box<[u32]>,
    /// Keys and entries, sorted within each shelf.
    filed: Box<[(Key, u32)]>,
}

/// What an entry can be filed under.
pub(super) struct Clues<'p> {
    /// Every action that it matches has one of these.
    pub heads: SmallVec<[Key; 1]>,
    /// Patterns that must each match some text of the action, each as its alternatives.
    pub required: Vec<Vec<Alternative<'p>>>,
    /// The programs whose unknown words could make it match without that.
    pub doubted: Vec<&'p str>,
    /// It is in doubt only where one of these follows the program. None, for any word.
    pub first_words: Option<Vec<&'p str>>,
    /// It is tried on what a command means, and not only on its spellings.
    pub reads_meaning: bool,
}

/// A search under way.
pub(super) struct Search<'i> {
    index: &'i Index,
    budget: &'i Budget,
    found: Entries,
}

impl Key {
    /// The head of every action.
    const ANY: Self = Self(0);
    /// The head of every action on a path.
    pub const PATH: Self = Self(1);
    /// The window at the start of a text.
    const BEFORE_TEXT: Self = Self(SPACE as u32);
    /// How much of a tool's name is its head. All MCP tools with a prefix have one.
    const TOOL_BYTES: usize = 4;

    /// Every action that a target is about has one of these heads.
    pub fn heads_of(target: &TargetMatcher) -> SmallVec<[Self; 1]> {
        let mut heads = SmallVec::new();
        match target {
            TargetMatcher::Tool(name) => heads.push(Self::tool(name)),
            TargetMatcher::Tools(names) => {
                for start in names.alternatives().map(Alternative::prefix) {
                    if start.len() < Self::TOOL_BYTES {
                        return smallvec![Self::ANY];
                    }
                    heads.push(Self::tool(start));
                }
            }
            TargetMatcher::Access(_) | TargetMatcher::Outside => heads.push(Self::PATH),
        }
        heads.extend(target.server_words().iter().map(|word| Self::tool(word)));
        heads
    }

    pub fn tool(name: &str) -> Self {
        Self::hash(2, name.bytes().take(Self::TOOL_BYTES))
    }

    /// The head of a command's text.
    pub fn program(text: Text<'_>) -> Self {
        Self::hash(3, text.encoded().iter().copied().take_while(|&byte| byte != b' '))
    }

    /// The head of a command with unknown words, which an empty name stands for any of.
    pub fn doubted(program: Text<'_>) -> Self {
        Self::hash(4, program.encoded().iter().copied().rev().take_while(|&byte| byte != b'/'))
    }

    /// The same where `word` is sure to follow the program. An empty one stands for any.
    pub fn followed_by(self, word: &str) -> Self {
        Self::hash(self.0 ^ 5, word.bytes().take(32).chain([SPACE]))
    }

    fn hash(seed: u32, bytes: impl Iterator<Item = u8>) -> Self {
        Self(bytes.fold(seed, |hash, byte| hash.wrapping_mul(131) ^ u32::from(class(byte))))
    }

    /// The window of four characters, moved on by one.
    fn shifted(self, byte: u8) -> Self {
        Self(self.0 << 8 | u32::from(class(byte)))
    }

    fn is_in(self, filter: &[u64]) -> bool {
        filter.get(self.shelf(filter.len())).is_some_and(|set| set & self.bits() == self.bits())
    }

    /// Which of this many shelves it is on. Their number is a power of two.
    fn shelf(self, shelves: usize) -> usize {
        (self.mixed() >> 32) as usize & shelves.wrapping_sub(1)
    }

    /// The two bits that it sets in its shelf's filter.
    fn bits(self) -> u64 {
        1 << (self.mixed() >> 58) | 1 << (self.mixed() >> 52 & 63)
    }

    fn mixed(self) -> u64 {
        u64::from(self.0).wrapping_mul(0x9E37_79B9_7F4A_7C15)
    }
}

impl Clues<'_> {
    fn words_after_program(&self) -> &[&str] {
        self.first_words.as_deref().unwrap_or(&[""])
    }
}

impl Index {
    /// If the budget runs out, it is not whole and must not be used.
    pub fn new(entries: &[Clues<'_>], budget: &Budget) -> Self {
        let keys_of = |clues: &Clues<'_>| {
            clues.heads.len() + clues.doubted.len() * (1 + clues.words_after_program().len())
        };
        let keys: usize = entries.iter().map(keys_of).sum();
        if budget.charge(4 * KEY_STEPS * keys).is_err() {
            return Self::default();
        }
        let mut counts = HashMap::<Key, u32>::default();
        let mut count = |key| *counts.entry(key).or_default() += 1;
        entries.iter().flat_map(|clues| &clues.heads).copied().for_each(&mut count);
        let sharers =
            |clues: &Clues<'_>| clues.heads.iter().filter_map(|head| counts.get(head)).sum();
        let sharers: Vec<u32> = entries.iter().map(sharers).collect();
        for (clues, _) in entries.iter().zip(&sharers).filter(|(_, sharers)| **sharers > FEW) {
            let bytes: usize = clues.required.iter().flatten().map(|each| 4 + each.size()).sum();
            if budget.charge(KEY_STEPS * bytes).is_err() {
                return Self::default();
            }
            for alternative in clues.required.iter().flatten() {
                each_fragment(*alternative, |key| *counts.entry(key).or_default() += 1);
            }
        }

        let mut filed = Vec::with_capacity(entries.len());
        for ((entry, clues), sharers) in (0..).zip(entries).zip(sharers) {
            let rare = (sharers > FEW).then(|| rarest(&clues.required, &counts)).flatten();
            let search = if clues.reads_meaning { SEARCH_MEANING } else { SEARCH };
            let under_head = if rare.is_some() { search } else { entry };
            filed.extend(clues.heads.iter().map(|&head| (head, under_head)));
            filed.extend(rare.into_iter().flatten().map(|(_, key)| (key, entry)));
            for program in &clues.doubted {
                let key = Key::doubted(Text::new(program));
                filed.push((key, entry));
                filed.extend(
                    clues.words_after_program().iter().map(|it| (key.followed_by(it), entry)),
                );
            }
        }
        Self::shelved(filed)
    }

    fn shelved(mut filed: Vec<(Key, u32)>) -> Self {
        let shelves = filed.len().div_ceil(SHELF_KEYS).next_power_of_two();
        filed.sort_unstable_by_key(|&(key, entry)| (key.shelf(shelves), key, entry));
        filed.dedup();

        let (mut filter, mut starts) = (Vec::with_capacity(shelves), vec![0]);
        let (mut rest, mut end) = (filed.iter().peekable(), 0);
        for shelf in 0..shelves {
            let mut bits = 0;
            while let Some((key, _)) = rest.next_if(|(key, _)| key.shelf(shelves) == shelf) {
                bits |= key.bits();
                end += 1;
            }
            filter.push(bits);
            starts.push(end);
        }
        Self { filter: filter.into(), starts: starts.into(), filed: filed.into() }
    }

    /// All that is on a key's shelf.
    fn shelf_of(&self, key: Key) -> &[(Key, u32)] {
        let shelf = key.shelf(self.filter.len());
        let Some(&[start, end]) = self.starts.get(shelf..shelf + 2) else { return &[] };
        self.filed.get(start as usize..end as usize).unwrap_or_default()
    }

    pub fn search<'i>(&'i self, budget: &'i Budget) -> Search<'i> {
        let mut search = Search { index: self, budget, found: Entries::new() };
        search.add(Key::ANY);
        search
    }
}

impl Search<'_> {
    #[inline]
    pub fn add(&mut self, key: Key) {
        if self.may_find(key) {
            self.add_filed(key);
        }
    }

    /// Whether anything may be filed under a key.
    pub fn may_find(&self, key: Key) -> bool {
        key.is_in(&self.index.filter)
    }

    #[inline(never)]
    fn add_filed(&mut self, key: Key) {
        let shelf = self.index.shelf_of(key);
        let first = shelf.partition_point(|&(other, _)| other < key);
        for &(_, entry) in shelf.iter().skip(first).take_while(|(other, _)| *other == key) {
            if self.budget.charge(KEY_STEPS).is_err() {
                return;
            }
            self.found.push(entry);
        }
        // A long text may hold one key a great many times.
        if self.found.len() > 2 * self.index.filed.len() {
            self.tidy();
        }
    }

    /// Whether the heads so far have entries that only `add_text` finds.
    pub fn needs_text(&self) -> bool {
        self.found.iter().any(|&entry| entry >= SEARCH_MEANING)
    }

    /// Whether some of those are found only by the words of a command's meaning.
    pub fn needs_meaning(&self) -> bool {
        self.found.contains(&SEARCH_MEANING)
    }

    /// Adds the heads of the rules that spell an MCP tool otherwise than its call does.
    pub fn add_mcp_heads(&mut self, called: &McpName<'_>) {
        self.add(Key::tool(called.bare()));
        if let Some(word) = called.first_word() {
            self.add(Key::tool(word));
        }
    }

    /// Adds the text of every spelling of an MCP tool, which differ only in a prefix and punctuation.
    pub fn add_mcp_text(&mut self, called: &McpName<'_>) {
        self.add_text("mcp".into());
        self.add_text(called.bare().into());
    }

    /// Adds the head of a command that is spelt so.
    pub fn add_program(&mut self, spelling: Text<'_>) {
        if self.budget.charge(spelling.len()).is_ok() {
            self.add(Key::program(spelling));
        }
    }

    pub fn add_text(&mut self, text: Text<'_>) {
        if self.budget.charge(4 * text.len()).is_err() {
            return;
        }
        // It tries every window, since one that is no fragment is never filed.
        let (filter, mut window) = (&*self.index.filter, Key::BEFORE_TEXT);
        for &byte in text.encoded() {
            window = window.shifted(byte);
            if window.is_in(filter) {
                self.add_filed(window);
            }
        }
        self.add(window.shifted(SPACE));
    }

    /// The entries that could match, in order.
    pub fn finish(mut self) -> impl Iterator<Item = usize> + use<> {
        self.tidy();
        self.found.into_iter().filter(|&entry| entry < SEARCH_MEANING).map(|entry| entry as usize)
    }

    fn tidy(&mut self) {
        self.found.sort_unstable();
        self.found.dedup();
    }
}

/// Of the pattern that fewest others resemble, the rarest fragment of each alternative.
fn rarest(
    required: &[Vec<Alternative<'_>>],
    counts: &HashMap<Key, u32>,
) -> Option<Vec<(u32, Key)>> {
    let of_one = |alternative: &Alternative<'_>| {
        let mut rarest = None;
        each_fragment(*alternative, |key| {
            let counted = (counts.get(&key).copied().unwrap_or(0), key);
            if rarest.is_none_or(|rarest| counted < rarest) {
                rarest = Some(counted);
            }
        });
        rarest
    };
    let choices =
        required.iter().filter_map(|must| must.iter().map(of_one).collect::<Option<Vec<_>>>());
    choices.min_by_key(|keys| keys.iter().map(|(count, _)| count).sum::<u32>())
}

/// Visits each run of four known characters that stays within one word, ignoring case and punctuation.
fn each_fragment(alternative: Alternative<'_>, mut visit: impl FnMut(Key)) {
    let mut window = Key::BEFORE_TEXT;
    alternative.outline().chain([Some(SPACE)]).for_each(|byte| {
        window = byte.map_or(Key(0), |byte| window.shifted(byte));
        let [first, second, third, _] = window.0.to_be_bytes();
        if first != 0 && second != SPACE && third != SPACE {
            visit(window);
        }
    });
}

#[expect(clippy::indexing_slicing, reason = "a byte cannot index past 256 entries")]
fn class(byte: u8) -> u8 {
    const CLASSES: [u8; 256] = {
        let (mut classes, mut index) = ([SPACE; 256], 0);
        while index < classes.len() {
            let byte = index as u8;
            if byte.is_ascii_alphanumeric() || !byte.is_ascii() {
                classes[index] = byte.to_ascii_lowercase();
            }
            index += 1;
        }
        classes
    };
    CLASSES[usize::from(byte)]
}
