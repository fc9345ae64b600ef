//! Brace expansion, which shell words and globs share.

use std::mem;
use std::ops::Range;

use smallvec::{SmallVec, smallvec};

use crate::Budget;

/// More alternatives than anyone writes on purpose.
const MAX_RESULTS: usize = 1024;
const MAX_DEPTH: usize = 16;
/// What it costs to make one text, besides its bytes.
const TEXT_STEPS: usize = 64;
/// What it costs to pass one brace or comma.
const MARK_STEPS: usize = 4;

/// Braces that stand for too much text to write out.
#[derive(Debug)]
pub struct TooMany;

/// Text with braces in it.
pub struct Braces<'t> {
    /// The text.
    pub text: &'t str,
    /// The offsets, rising, of each `{`, `,` and `}` that is not quoted.
    pub marks: &'t [usize],
    /// What a group with no comma stands for, if it is not plain text.
    pub lone: fn(&str) -> Option<Vec<String>>,
    /// Pays for each text that is made.
    pub budget: &'t Budget,
}

/// Texts in one allocation, since a line of a policy may stand for a hundred.
#[derive(Debug, Default)]
pub struct Texts {
    joined: String,
    ends: SmallVec<[usize; 8]>,
}

impl Texts {
    /// Each of them, in order.
    pub fn iter(&self) -> impl ExactSizeIterator<Item = &str> {
        let mut start = 0;
        self.ends.iter().map(move |&end| {
            self.joined.get(mem::replace(&mut start, end)..end).unwrap_or_default()
        })
    }

    /// The one text that is empty.
    fn blank() -> Self {
        Self { joined: String::new(), ends: smallvec![0] }
    }

    fn count(&self) -> usize {
        self.ends.len()
    }

    /// Adds the one text that these pieces make.
    fn push<const N: usize>(&mut self, pieces: [&str; N]) {
        pieces.iter().for_each(|piece| self.joined.push_str(piece));
        self.ends.push(self.joined.len());
    }
}

/// A pair of braces.
struct Group {
    /// What stands between its commas.
    items: SmallVec<[Range<usize>; 8]>,
    close: usize,
}

impl Braces<'_> {
    /// Every text that it stands for, in order.
    pub fn expand(&self) -> Result<Texts, TooMany> {
        let mut texts = Texts::default();
        self.add_range(0..self.text.len(), 0, &mut texts).map(|()| texts)
    }

    /// Adds each text that a part of it stands for.
    fn add_range(
        &self,
        range: Range<usize>,
        depth: usize,
        texts: &mut Texts,
    ) -> Result<(), TooMany> {
        if depth > MAX_DEPTH {
            return Err(TooMany);
        }
        let mut heads = Texts::blank();
        let mut done = range.start;
        for (open, mark) in self.marks_in(range.clone()) {
            self.charge(MARK_STEPS)?;
            if mark != b'{' || open < done {
                continue;
            }
            let Some(group) = self.group(open, range.end)? else { continue };
            let Some(choices) = self.choices(&group, depth)? else { continue };
            heads = self.product(&heads, done..open, &choices)?;
            done = group.close + 1;
        }
        let end = self.slice(done..range.end)?;
        self.make_room(texts, heads.count(), heads.joined.len() + heads.count() * end.len())?;
        heads.iter().for_each(|head| texts.push([head, end]));
        Ok(())
    }

    /// What a group stands for, unless it is plain text.
    fn choices(&self, group: &Group, depth: usize) -> Result<Option<Texts>, TooMany> {
        let mut choices = Texts::default();
        if let [only] = group.items.as_slice() {
            self.charge(only.len())?;
            let Some(texts) = (self.lone)(self.slice(only.clone())?) else { return Ok(None) };
            texts.iter().for_each(|text| choices.push([text]));
            return Ok(Some(choices));
        }
        choices.joined.reserve(group.items.iter().map(Range::len).sum());
        for item in &group.items {
            self.add_range(item.clone(), depth + 1, &mut choices)?;
            if choices.count() > MAX_RESULTS {
                return Err(TooMany);
            }
        }
        Ok(Some(choices))
    }

    /// The group that opens at `open`, if it closes before `end`.
    fn group(&self, open: usize, end: usize) -> Result<Option<Group>, TooMany> {
        let (mut items, mut start, mut depth) = (SmallVec::new(), open + 1, 0);
        for (at, mark) in self.marks_in(start..end) {
            self.charge(MARK_STEPS)?;
            match mark {
                b'{' => depth += 1,
                b'}' if depth > 0 => depth -= 1,
                _ if depth > 0 => {}
                _ => {
                    items.push(start..at);
                    start = at + 1;
                    if mark == b'}' {
                        return Ok(Some(Group { items, close: at }));
                    }
                }
            }
        }
        Ok(None)
    }

    /// Each head, followed by the text in `middle` and by each tail.
    fn product(
        &self,
        heads: &Texts,
        middle: Range<usize>,
        tails: &Texts,
    ) -> Result<Texts, TooMany> {
        let count = heads.count() * tails.count();
        if count > MAX_RESULTS {
            return Err(TooMany);
        }
        let (middle, mut texts) = (self.slice(middle)?, Texts::default());
        let bytes = heads.joined.len() * tails.count()
            + middle.len() * count
            + tails.joined.len() * heads.count();
        self.make_room(&mut texts, count, bytes)?;
        for head in heads.iter() {
            tails.iter().for_each(|tail| texts.push([head, middle, tail]));
        }
        Ok(texts)
    }

    /// Pays for so many more texts, which have so many bytes in all.
    fn make_room(&self, texts: &mut Texts, count: usize, bytes: usize) -> Result<(), TooMany> {
        self.charge(TEXT_STEPS * count + bytes)?;
        texts.joined.reserve(bytes);
        texts.ends.reserve(count);
        Ok(())
    }

    fn marks_in(&self, range: Range<usize>) -> impl Iterator<Item = (usize, u8)> {
        let first = self.marks.partition_point(|&at| at < range.start);
        let marks = self.marks.iter().skip(first).take_while(move |&&at| at < range.end);
        marks.filter_map(|&at| Some((at, *self.text.as_bytes().get(at)?)))
    }

    fn slice(&self, range: Range<usize>) -> Result<&str, TooMany> {
        self.text.get(range).ok_or(TooMany)
    }

    fn charge(&self, steps: usize) -> Result<(), TooMany> {
        self.budget.charge(steps).map_err(|_| TooMany)
    }
}
