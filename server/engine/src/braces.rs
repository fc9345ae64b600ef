//! Brace expansion, which shell words and globs share.

use std::ops::Range;

const MAX_RESULTS: usize = 1024;
const MAX_BYTES: usize = 512 * 1024;
const MAX_MARKS: usize = 1024;
const MAX_DEPTH: usize = 16;

/// Braces that stand for too much text to write out.
#[derive(Debug)]
pub(crate) struct TooMany;

/// Text with braces in it.
pub(crate) struct Braces<'t> {
    pub text: &'t str,
    /// The offsets, rising, of each `{`, `,` and `}` that is not quoted.
    pub marks: &'t [usize],
    /// What a group with no comma stands for, if it is not plain text.
    pub lone: fn(&str) -> Option<Vec<String>>,
}

impl Braces<'_> {
    /// Every text that it stands for, in order.
    pub fn expand(&self) -> Result<Vec<String>, TooMany> {
        if self.marks.len() > MAX_MARKS {
            return Err(TooMany);
        }
        self.expand_range(0..self.text.len(), 0)
    }

    fn expand_range(&self, range: Range<usize>, depth: usize) -> Result<Vec<String>, TooMany> {
        if depth > MAX_DEPTH {
            return Err(TooMany);
        }
        let mut results = vec![String::new()];
        let mut done = range.start;
        for (open, mark) in self.marks_in(range.clone()) {
            if mark != b'{' || open < done {
                continue;
            }
            let Some((items, close)) = self.group(open, range.end) else { continue };
            let choices = if let [only] = items.as_slice() {
                let Some(choices) = (self.lone)(self.slice(only.clone())) else { continue };
                choices
            } else {
                let mut choices = Vec::new();
                for item in items {
                    choices.extend(self.expand_range(item, depth + 1)?);
                    within_limits(choices.len(), size(&choices))?;
                }
                choices
            };
            results = product(&results, self.slice(done..open), &choices)?;
            done = close + 1;
        }
        product(&results, self.slice(done..range.end), &[String::new()])
    }

    /// The items of the group that opens at `open`, and where it closes.
    fn group(&self, open: usize, end: usize) -> Option<(Vec<Range<usize>>, usize)> {
        let (mut items, mut start, mut depth) = (Vec::new(), open + 1, 0);
        for (at, mark) in self.marks_in(start..end) {
            match mark {
                b'{' => depth += 1,
                b'}' if depth > 0 => depth -= 1,
                _ if depth > 0 => {}
                _ => {
                    items.push(start..at);
                    start = at + 1;
                    if mark == b'}' {
                        return Some((items, at));
                    }
                }
            }
        }
        None
    }

    fn marks_in(&self, range: Range<usize>) -> impl Iterator<Item = (usize, u8)> {
        let first = self.marks.partition_point(|&at| at < range.start);
        let marks = self.marks.iter().skip(first).take_while(move |&&at| at < range.end);
        marks.filter_map(|&at| Some((at, *self.text.as_bytes().get(at)?)))
    }

    fn slice(&self, range: Range<usize>) -> &str {
        self.text.get(range).unwrap_or_default()
    }
}

fn product(heads: &[String], middle: &str, tails: &[String]) -> Result<Vec<String>, TooMany> {
    let count = heads.len() * tails.len();
    let bytes = size(heads) * tails.len() + middle.len() * count + size(tails) * heads.len();
    within_limits(count, bytes)?;
    let pairs = heads.iter().flat_map(|head| tails.iter().map(move |tail| (head, tail)));
    Ok(pairs.map(|(head, tail)| [head, middle, tail].concat()).collect())
}

fn size(texts: &[String]) -> usize {
    texts.iter().map(String::len).sum()
}

fn within_limits(count: usize, bytes: usize) -> Result<(), TooMany> {
    if count > MAX_RESULTS || bytes > MAX_BYTES { Err(TooMany) } else { Ok(()) }
}
