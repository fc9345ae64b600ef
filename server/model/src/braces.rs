//! Brace expansion, which shell words and globs share.

use std::ops::Range;

use crate::Budget;

/// More alternatives than anyone writes on purpose.
const MAX_RESULTS: usize = 1024;
const MAX_DEPTH: usize = 16;
/// What it costs to make one text, besides its bytes.
const TEXT_STEPS: usize = 64;
/// Room for a usual end after the last group, such as ` *`.
const SPARE_BYTES: usize = 4;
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

/// A pair of braces.
struct Group {
    /// What stands between its commas.
    items: Vec<Range<usize>>,
    close: usize,
}

impl Braces<'_> {
    /// Every text that it stands for, in order.
    pub fn expand(&self) -> Result<Vec<String>, TooMany> {
        self.expand_range(0..self.text.len(), 0)
    }

    fn expand_range(&self, range: Range<usize>, depth: usize) -> Result<Vec<String>, TooMany> {
        if depth > MAX_DEPTH {
            return Err(TooMany);
        }
        let mut results = vec![String::new()];
        let mut done = range.start;
        for (open, mark) in self.marks_in(range.clone()) {
            self.charge(MARK_STEPS)?;
            if mark != b'{' || open < done {
                continue;
            }
            let Some(group) = self.group(open, range.end)? else { continue };
            let Some(choices) = self.choices(&group, depth)? else { continue };
            results = self.product(&results, done..open, &choices)?;
            done = group.close + 1;
        }
        let end = self.slice(done..range.end)?;
        for text in &mut results {
            self.charge(TEXT_STEPS + text.len() + end.len())?;
            text.push_str(end);
        }
        Ok(results)
    }

    /// What a group stands for, unless it is plain text.
    fn choices(&self, group: &Group, depth: usize) -> Result<Option<Vec<String>>, TooMany> {
        if let [only] = group.items.as_slice() {
            self.charge(only.len())?;
            return Ok((self.lone)(self.slice(only.clone())?));
        }
        let mut choices = Vec::new();
        for item in &group.items {
            choices.extend(self.expand_range(item.clone(), depth + 1)?);
            if choices.len() > MAX_RESULTS {
                return Err(TooMany);
            }
        }
        Ok(Some(choices))
    }

    /// The group that opens at `open`, if it closes before `end`.
    fn group(&self, open: usize, end: usize) -> Result<Option<Group>, TooMany> {
        let (mut items, mut start, mut depth) = (Vec::new(), open + 1, 0);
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
        heads: &[String],
        middle: Range<usize>,
        tails: &[String],
    ) -> Result<Vec<String>, TooMany> {
        if heads.len() * tails.len() > MAX_RESULTS {
            return Err(TooMany);
        }
        let middle = self.slice(middle)?;
        let mut texts = Vec::with_capacity(heads.len() * tails.len());
        for head in heads {
            for tail in tails {
                let length = head.len() + middle.len() + tail.len();
                self.charge(TEXT_STEPS + length)?;
                let mut text = String::with_capacity(length + SPARE_BYTES);
                text.extend([head, middle, tail]);
                texts.push(text);
            }
        }
        Ok(texts)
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
