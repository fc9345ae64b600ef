//! Finds file contents in the text of a line, and cuts them.
//!
//! A heredoc in a quoted script has offsets in that script, which is looked for in the line. Where
//! quoting or an expansion has changed it, it is not found, and all that follows its `<<` is cut.

use std::ops::Range;
use std::ptr;

use callgate_model::{Scratch, Word};
use foldhash::HashSet;
use memchr::memmem;

use super::body::{Cut, cuts_in, patch_outline, single_quoted};
use crate::syntax::Body;
use crate::trace::{Trace, TypedInput, key};

/// What a byte costs to search, and to go through line by line.
const SEARCH_STEPS: usize = 2;
const LINE_STEPS: usize = 16;
/// What it costs to note a cut, and later to sort it.
const CUT_STEPS: usize = 200;

pub(super) struct Cutter<'a, 't> {
    scratch: Scratch<'a>,
    pieces: Vec<Piece<'t>>,
    /// Some heredoc or here-string may not have been found, so no `<<` can be taken for plain text.
    may_have_missed_input: bool,
    has_missed_patch: bool,
}

/// The line, or one of its words.
struct Piece<'t> {
    text: &'t str,
    /// They may overlap.
    cuts: Vec<Cut>,
    /// Where each heredoc, here-string and patch that was found stands, whether or not it is cut.
    found: Vec<Range<usize>>,
}

impl<'a, 't> Cutter<'a, 't> {
    pub fn new(scratch: Scratch<'a>, texts: &[&'t str], trace: &Trace<'a>, is_held: bool) -> Self {
        let pieces = texts.iter().map(|text| Piece { text, cuts: Vec::new(), found: Vec::new() });
        let mut cutter = Self {
            scratch,
            pieces: pieces.collect(),
            may_have_missed_input: is_held,
            has_missed_patch: scratch.budget.is_empty(),
        };
        // A body is met once for each state, and is kept if any of its values is needed.
        let needed = trace.inputs.iter().filter(|input| trace.is_needed(input.value));
        let needed: HashSet<_> = needed.map(|input| ptr::from_ref(input.body)).collect();
        let mut done = HashSet::default();
        for input in &trace.inputs {
            let body = ptr::from_ref(input.body);
            if done.insert(body) && !cutter.cut_input(input, needed.contains(&body), trace) {
                cutter.may_have_missed_input = true;
            }
        }
        let values: HashSet<_> = trace.inputs.iter().map(|input| key(input.value)).collect();
        for patch in trace.patches.iter().filter(|patch| !values.contains(&key(patch.text))) {
            if !cutter.cut_patch_argument(patch) {
                cutter.has_missed_patch = true;
            }
        }
        cutter
    }

    /// Each piece and offset at which `part` stands. None, if the budget cannot pay to look.
    fn places_of(&self, part: &str) -> Vec<(usize, usize)> {
        let mut places = Vec::new();
        for (index, piece) in self.pieces.iter().enumerate() {
            let is_shorter = (1..piece.text.len()).contains(&part.len());
            let steps = if is_shorter { SEARCH_STEPS * piece.text.len() } else { part.len() / 8 };
            if self.scratch.charge(CUT_STEPS + steps).is_err() {
                return Vec::new();
            }
            if piece.text == part {
                places.push((index, 0));
            } else if is_shorter {
                places.extend(memmem::find_iter(piece.text.as_bytes(), part).map(|at| (index, at)));
            }
        }
        places
    }

    /// Makes these cuts, and notes `span` as found, wherever `source` stands. All the offsets are
    /// in `source`. Says whether it stands anywhere.
    fn cut_within(&mut self, source: &str, span: &Range<usize>, cuts: &[Cut]) -> bool {
        let places = self.places_of(source);
        let steps: usize = cuts.iter().map(|(_, filler)| CUT_STEPS + filler.len()).sum();
        if self.scratch.charge(places.len() * (CUT_STEPS + steps)).is_err() {
            return false;
        }
        for &(index, offset) in &places {
            let Some(piece) = self.pieces.get_mut(index) else { continue };
            let moved = |range: &Range<usize>| offset + range.start..offset + range.end;
            piece.found.push(moved(span));
            piece.cuts.extend(cuts.iter().map(|(range, filler)| (moved(range), filler.clone())));
        }
        !places.is_empty()
    }

    /// Cuts a heredoc or a here-string unless it `is_needed`. Says whether it was found.
    fn cut_input(&mut self, input: &TypedInput<'a>, is_needed: bool, trace: &Trace<'a>) -> bool {
        let Body { source, span, expansions } = input.body;
        let Some(text) = source.get(span.clone()) else { return false };
        let is_patch = trace.is_patch(input.value);
        let lines = if is_patch { text.len() } else { 0 };
        let steps = source.len() / 4 + CUT_STEPS * expansions.len() + LINE_STEPS * lines;
        if self.scratch.charge(steps).is_err() || trace.may_be_longer(input.body) {
            return false;
        }
        let cuts = if is_needed { Vec::new() } else { cuts_in(input, text, is_patch) };
        self.cut_within(source, span, &cuts)
    }

    /// Leaves just the markers of a patch that is a word. Says whether it was found.
    fn cut_patch_argument(&mut self, patch: &Word<'a>) -> bool {
        if self.scratch.charge(LINE_STEPS * patch.text.len()).is_err() {
            return false;
        }
        // `echo` adds a line break to what was typed.
        for text in [Some(patch.text), patch.text.strip_suffix("\n")].into_iter().flatten() {
            if text.known().is_some_and(|known| self.replace(known, patch_outline(text))) {
                return true;
            }
        }
        let outline = patch_outline(patch.text);
        // Quoting or an expansion has changed it, so the whole word is replaced. That is no help if
        // the word is a variable, whose value was typed elsewhere.
        let typed = patch.typed.known().filter(|typed| typed.contains("***"));
        typed.is_some_and(|typed| self.replace(typed, single_quoted(&outline)))
    }

    fn replace(&mut self, text: &str, filler: String) -> bool {
        self.cut_within(text, &(0..text.len()), &[(0..text.len(), filler)])
    }

    /// What is left of each text, and whether the rest of any was cut for want of knowing better.
    pub fn finish(mut self) -> (Vec<String>, bool) {
        let mut has_cut_blindly = false;
        let mut texts = Vec::new();
        let mut pieces = std::mem::take(&mut self.pieces);
        for piece in &mut pieces {
            piece.cuts.sort_by_key(|(range, _)| (range.start, std::cmp::Reverse(range.end)));
            piece.found.sort_by_key(|range| range.start);
            let ends = [self.start_of_missed_input(piece), self.start_of_missed_patch(piece)];
            // The words after a script's `<<` may be joined to it, as `ssh` and `eval` do.
            let end = if has_cut_blindly { Some(0) } else { ends.into_iter().flatten().min() };
            has_cut_blindly |= end.is_some();
            texts.push(piece.what_is_left(end.unwrap_or(piece.text.len())));
        }
        (texts, has_cut_blindly)
    }

    /// Where the text starts of the first heredoc or here-string that was not found.
    fn start_of_missed_input(&self, piece: &Piece<'_>) -> Option<usize> {
        let is_found = |start| piece.found.binary_search_by_key(&start, |it| it.start).is_ok();
        let offset_of = |rest: &str| piece.text.len() - rest.len();
        for at in piece.uncut_places_of("<<") {
            let (_, rest) = piece.text.split_at(at + "<<".len());
            if let Some(word) = rest.strip_prefix('<') {
                let is_known = is_found(offset_of(word.trim_start_matches([' ', '\t'])));
                if self.may_have_missed_input && !is_known {
                    return Some(offset_of(word));
                }
                continue;
            }
            let (line, below) = rest.split_at(rest.find('\n').map_or(rest.len(), |at| at + 1));
            if self.scratch.charge(CUT_STEPS + line.len()).is_err() {
                return Some(offset_of(rest));
            }
            let plain_length = length_of_plain_line(line);
            let is_missed = if is_found(offset_of(below)) {
                // Another may have its body on this very line, after an escaped line break.
                self.may_have_missed_input && line.contains(r"\n")
            } else {
                self.may_have_missed_input || self.looks_like_heredoc(rest)
            };
            if is_missed {
                return Some(offset_of(rest) + plain_length);
            }
        }
        None
    }

    /// Whether a name follows this `<<`, and starts a later line. A program that the table does not
    /// list may be given a script.
    fn looks_like_heredoc(&self, rest: &str) -> bool {
        if self.scratch.charge(LINE_STEPS * rest.len()).is_err() {
            return true;
        }
        let is_in_name = |character: char| character.is_alphanumeric() || character == '_';
        let rest = rest.trim_start_matches(['-', ' ', '\t', '\'', '"', '\\']);
        let (name, rest) = rest.split_at(rest.find(|it| !is_in_name(it)).unwrap_or(rest.len()));
        let lines = rest.split('\n').flat_map(|line| line.split(r"\n"));
        let mut ends = lines.skip(1).filter_map(|line| line.trim_start().strip_prefix(name));
        !name.is_empty() && ends.any(|after| !after.starts_with(is_in_name))
    }

    /// Where the first patch starts that was not found, be it applied or only passed on.
    fn start_of_missed_patch(&self, piece: &Piece<'_>) -> Option<usize> {
        let mut found = piece.found.iter().peekable();
        let mut found_until = 0;
        for at in piece.uncut_places_of("***") {
            while let Some(range) = found.next_if(|range| range.start <= at) {
                found_until = found_until.max(range.end);
            }
            let (_, rest) = piece.text.split_at(at);
            let after_begin = rest.strip_prefix("*** Begin Patch");
            let begins = after_begin.is_some_and(|it| it.starts_with(['\n', '\r', '\\']));
            if at >= found_until && (begins || self.has_missed_patch) {
                return Some(at);
            }
        }
        None
    }
}

impl Piece<'_> {
    /// The offsets of `mark` in the text that no cut takes. The cuts must be sorted.
    fn uncut_places_of(&self, mark: &'static str) -> impl Iterator<Item = usize> {
        let mut cuts = self.cuts.iter().map(|(range, _)| range).peekable();
        let mut cut_until = 0;
        memmem::find_iter(self.text.as_bytes(), mark).filter(move |&at| {
            while let Some(cut) = cuts.next_if(|cut| cut.start <= at) {
                cut_until = cut_until.max(cut.end);
            }
            at >= cut_until
        })
    }

    /// The text up to `end`, with the cuts made. They must be sorted.
    fn what_is_left(&self, end: usize) -> String {
        let mut left = String::new();
        let mut done = 0;
        for (range, filler) in self.cuts.iter().take_while(|(range, _)| range.start < end) {
            // There is no such text where this cut starts within the one before.
            if let Some(kept) = self.text.get(done..range.start) {
                left.push_str(kept);
                left.push_str(filler);
            }
            done = done.max(range.end);
        }
        left.extend(self.text.get(done..end));
        left
    }
}

/// How much of the rest of a heredoc's first line holds no contents: all, unless it has a
/// here-string or an escaped line break.
fn length_of_plain_line(line: &str) -> usize {
    [line.find("<<<"), line.find(r"\n")].into_iter().flatten().min().unwrap_or(line.len())
}
