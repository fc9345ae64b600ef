//! How many bytes each part of a session counts for, the allocator's overhead included.
//!
//! Replicas must agree on these, so they are fixed figures. Tests hold them to a server's real memory.

use super::Grant;

/// A session with nothing in it, and its slot in the store's table.
pub(super) const SESSION: usize = 160;
/// A session's table of answers, with the first node of its tree.
pub(super) const ANSWER_TABLE: usize = 1376;

/// A session's counts and marks, before there are any.
pub(super) const LEDGER: usize = 192;
/// The first nodes of the tables of marks and totals, and the first room for receipts.
pub(super) const BOOK: usize = 1024;
pub(super) const TOTAL: usize = 48;
/// Their list may be half empty.
pub(super) const RECEIPT: usize = 224;
pub(super) const RECEIPT_LINE: usize = 48;

const MARK: usize = 96;
const ANSWER: usize = 240;
const TURN: usize = 112;
/// An entry in one of a turn's maps, whose nodes are about two thirds full.
const TURN_ENTRY: usize = 28;
/// The first node of such a map, which is allocated whole.
const TURN_MAP: usize = 160;
const GRANT_LIST: usize = 384;
const GRANT: usize = 768;
/// A pattern is kept as written, as its rule's text, and compiled for each kind of subject.
const PATTERN_COPIES: usize = 6;
/// Each command of a pattern such as `a | b` is compiled by itself.
const PATTERN_PART: usize = 96;

pub(super) fn of_turn(counts: usize, attempts: usize) -> usize {
    TURN + TURN_MAP.max(counts * TURN_ENTRY) + TURN_MAP.max(attempts * TURN_ENTRY)
}

pub(super) fn of_mark(label: &str) -> usize {
    MARK + label.len()
}

pub(super) fn of_answer(note: &str) -> usize {
    ANSWER + note.len()
}

pub(super) fn of_grants(grants: &[Grant]) -> usize {
    let mut bytes = GRANT_LIST;
    for grant in grants {
        bytes += GRANT + grant.actor.len();
        bytes += PATTERN_COPIES * (grant.tool.len() + grant.pattern.len());
        bytes += PATTERN_PART * grant.pattern.matches(['|', '&', ';', '\n']).count();
    }
    bytes
}
