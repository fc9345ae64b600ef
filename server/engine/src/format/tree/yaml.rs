//! YAML, with anchors and merge keys.

use std::borrow::Cow;
use std::collections::HashMap;

use callgate_model::Budget;
use granit_parser::{ErrorKind, Event, Marker, Parser, ScalarStyle, ScanError, StrInput, Tag};

use super::{Mended, Node, Pair, Problem, Table, Value};
use crate::format::cost;

const MAX_DEPTH: usize = 128;
/// The parser reads all directives before its first event, so they cannot be charged one by one.
const MAX_DIRECTIVES: usize = 100;

pub fn parse<'a>(mended: &'a Mended<'_>, budget: &'a Budget) -> Result<Node<'a>, Problem> {
    check_characters(mended)?;
    let options = granit_parser::options! {
        flow_nesting_limit: MAX_DEPTH,
        block_nesting_limit: MAX_DEPTH,
        emit_anchor_events: true,
        block_scalar_eof_without_line_feed: true,
    };
    let parser = Parser::new_from_str_with_options(&mended.text, options);
    let (anchors, anchor_names) = (HashMap::new(), HashMap::new());
    let mut builder = TreeBuilder { parser, mended, budget, anchors, anchor_names, deepest: 0 };
    let mut root = None;
    loop {
        let (event, at) = builder.next_event()?;
        match event {
            Event::StreamStart { .. } | Event::DocumentEnd { .. } => {}
            Event::StreamEnd { .. } => break,
            Event::DocumentStart { .. } if root.is_none() => {}
            Event::DocumentStart { .. } => {
                return Err(invalid("the file has more than one document")
                    .at(at)
                    .help("give each a file of its own"));
            }
            _ => root = Some(builder.node(event, at, 0)?),
        }
    }
    Ok(root.unwrap_or(Node { at: 0, value: Value::Null }))
}

/// Refuses control characters, at one of which the parser may stop, and too many directives.
fn check_characters(mended: &Mended<'_>) -> Result<(), Problem> {
    let (mut directives, mut previous) = (0, b'\n');
    for (offset, byte) in mended.text.bytes().enumerate() {
        if byte.is_ascii_control() && !matches!(byte, b'\t' | b'\n' | b'\r') {
            let problem = invalid("control characters are not allowed");
            return Err(problem.at(mended.offset_in_file(offset)));
        }
        directives += usize::from(byte == b'%' && matches!(previous, b'\n' | b'\r'));
        if directives > MAX_DIRECTIVES {
            let message = format!("more than the limit of {MAX_DIRECTIVES} lines start with `%`");
            return Err(Problem::error(message).at(mended.offset_in_file(offset)));
        }
        previous = byte;
    }
    Ok(())
}

struct TreeBuilder<'a> {
    parser: Parser<'a, StrInput<'a>>,
    mended: &'a Mended<'a>,
    budget: &'a Budget,
    /// The finished nodes that have anchors, by the parser's number for each.
    anchors: HashMap<usize, Anchored<'a>>,
    /// For each anchor's name, where it is defined for the second time, if it is.
    anchor_names: HashMap<Cow<'a, str>, Option<usize>>,
    /// The greatest depth reached within the node at hand, counting what aliases bring.
    deepest: usize,
}

struct Anchored<'a> {
    node: Node<'a>,
    /// What it cost, which each alias pays again: readers visit it once for each.
    steps: usize,
    /// How many levels of lists and tables it has.
    height: usize,
}

impl<'a> TreeBuilder<'a> {
    /// The next event of the document's structure, and its offset in the file.
    fn next_event(&mut self) -> Result<(Event<'a>, usize), Problem> {
        loop {
            let next = self.parser.next_event().ok_or_else(|| invalid("it ends early"))?;
            let (event, span) = next.map_err(|error| self.explain(&error))?;
            let at = self.mended.offset_in_file(offset(&span.start)?);
            match &event {
                Event::Anchor { name, .. } => {
                    self.budget.charge(cost::NODE * 4)?;
                    let again = self.anchor_names.entry(name.clone());
                    again.and_modify(|again| *again = again.or(Some(at))).or_insert(None);
                    continue;
                }
                Event::Alias { .. } => self.check_alias(span.slice(&self.mended.text))?,
                _ => {}
            }
            return Ok((event, at));
        }
    }

    /// YAML takes the later of two anchors with one name, which is more often a slip than meant.
    fn check_alias(&self, alias: Option<&str>) -> Result<(), Problem> {
        if let Some(name) = alias.and_then(|alias| alias.strip_prefix('*'))
            && let Some(&Some(again)) = self.anchor_names.get(name)
        {
            let message = format!("anchor `&{name}` is defined twice");
            return Err(Problem::error(message).at(again).help("rename one"));
        }
        Ok(())
    }

    /// The node that `event` starts, within `depth` lists and tables.
    fn node(&mut self, event: Event<'a>, at: usize, depth: usize) -> Result<Node<'a>, Problem> {
        let spent_before = self.budget.spent();
        let deepest_before = std::mem::replace(&mut self.deepest, depth);
        self.budget.charge(cost::NODE)?;
        let (node, anchor) = match event {
            Event::Alias { anchor_id, .. } => (self.alias(anchor_id, at, depth)?, 0),
            Event::Scalar { value, style, anchor_id, tag, .. } => {
                self.budget.charge(value.len() * cost::BYTE)?;
                self.check_tag(tag.as_deref(), at)?;
                (Node { at, value: scalar(value, style, tag.as_deref()) }, anchor_id)
            }
            Event::SequenceStart { anchor_id, tag, .. } => {
                self.check_tag(tag.as_deref(), at)?;
                (self.list(at, depth + 1)?, anchor_id)
            }
            Event::MappingStart { anchor_id, tag, .. } => {
                self.check_tag(tag.as_deref(), at)?;
                (self.table(at, depth + 1)?, anchor_id)
            }
            _ => return Err(invalid("a value is missing").at(at)),
        };
        // The parser numbers anchors from 1.
        if anchor != 0 {
            let (steps, height) = (self.budget.spent() - spent_before, self.deepest - depth);
            self.anchors.insert(anchor, Anchored { node: node.clone(), steps, height });
        }
        self.deepest = self.deepest.max(deepest_before);
        Ok(node)
    }

    fn alias(&mut self, anchor: usize, at: usize, depth: usize) -> Result<Node<'a>, Problem> {
        // An anchor that is not finished holds this alias, and so would nest without end.
        let anchored = self.anchors.get(&anchor).ok_or_else(|| too_deep(at))?;
        self.budget.charge(anchored.steps)?;
        let node = anchored.node.clone();
        self.reach(depth + anchored.height, at)?;
        Ok(node)
    }

    fn reach(&mut self, depth: usize, at: usize) -> Result<(), Problem> {
        self.deepest = self.deepest.max(depth);
        if depth > MAX_DEPTH { Err(too_deep(at)) } else { Ok(()) }
    }

    fn list(&mut self, at: usize, depth: usize) -> Result<Node<'a>, Problem> {
        self.reach(depth, at)?;
        let mut items = Vec::new();
        loop {
            match self.next_event()? {
                (Event::SequenceEnd { .. }, _) => break,
                (event, at) => items.push(self.node(event, at, depth)?),
            }
        }
        let at = items.first().map_or(at, |first| first.at);
        Ok(Node { at, value: Value::List(items.into()) })
    }

    fn table(&mut self, at: usize, depth: usize) -> Result<Node<'a>, Problem> {
        self.reach(depth, at)?;
        let mut pairs = Vec::new();
        loop {
            let key = match self.next_event()? {
                (Event::MappingEnd { .. }, _) => break,
                (event, at) => self.node(event, at, depth)?,
            };
            let Node { at, value: Value::Text(key) | Value::Literal(key) } = key else {
                return Err(invalid("a key is not text; put it in quotes").at(key.at));
            };
            let (event, value_at) = self.next_event()?;
            pairs.push(Pair { key, at, node: self.node(event, value_at, depth)? });
        }
        let at = pairs.first().map_or(at, |first| first.at);
        if pairs.iter().any(|pair| pair.key == "<<") {
            pairs = merge(pairs, self.budget)?;
        }
        Ok(Node { at, value: Value::Table(Table::new(pairs)) })
    }

    /// Standard tags such as `!!str` are read, and a program's own, such as `!include`, are not.
    fn check_tag(&self, tag: Option<&Tag>, at: usize) -> Result<(), Problem> {
        let Some((prefix, suffix)) = tag.map(Tag::parts) else { return Ok(()) };
        self.budget.charge(cost::NODE + (prefix.len() + suffix.len()) * cost::BYTE)?;
        if prefix.chars().chain(suffix.chars()).next() == Some('!') {
            return Err(invalid("tags are not supported").at(at).help(QUOTE_IT));
        }
        Ok(())
    }

    /// The parser's error, with the usual cause where the line shows one.
    fn explain(&self, error: &ScanError) -> Problem {
        let problem = invalid(&error.info());
        let Ok(offset) = offset(error.marker()) else { return problem };
        let at = self.mended.offset_in_file(offset);
        if matches!(error.kind(), ErrorKind::RecursionLimitExceeded) {
            return too_deep(at);
        }
        let Some((before, after)) = self.mended.text.split_at_checked(offset) else {
            return problem.at(at);
        };
        let before = before.rsplit_once('\n').map_or(before, |(_, line)| line);
        if let Some(tab) = before.find('\t').or(after.starts_with('\t').then_some(before.len())) {
            problem
                .at(self.mended.offset_in_file(offset - before.len() + tab))
                .help("YAML does not allow a tab here; indent with spaces")
        } else if before.ends_with('*') || after.starts_with(['*', '!', '@', '`', '%']) {
            problem.at(at).help(QUOTE_IT)
        } else {
            problem.at(at)
        }
    }
}

const QUOTE_IT: &str = "put a pattern that starts with a symbol in quotes, as in \"*.env\"";

fn offset(marker: &Marker) -> Result<usize, Problem> {
    marker.byte_offset().ok_or_else(|| invalid("the parser lost its place"))
}

fn invalid(why: &str) -> Problem {
    Problem::error(format!("invalid YAML: {why}"))
}

fn too_deep(at: usize) -> Problem {
    Problem::error(format!("nested past the limit of {MAX_DEPTH}")).at(at)
}

fn scalar<'a>(text: Cow<'a, str>, style: ScalarStyle, tag: Option<&Tag>) -> Value<'a> {
    let may_be_typed = match tag {
        Some(tag) => matches!(tag.core_suffix(), Some("null" | "bool" | "int" | "float")),
        None => matches!(style, ScalarStyle::Plain { .. }),
    };
    match &*text {
        _ if !may_be_typed => Value::Text(text),
        "" | "~" | "null" | "Null" | "NULL" => Value::Null,
        word if super::boolean(word).is_some() || super::number(word).is_some() => {
            Value::Literal(text)
        }
        _ => Value::Text(text),
    }
}

/// Puts the pairs of each `<<` in its place. A pair that overrides one keeps that one's place.
fn merge<'a>(written: Vec<Pair<'a>>, budget: &Budget) -> Result<Vec<Pair<'a>>, Problem> {
    let charge = |pair: &Pair<'_>| budget.charge(cost::NODE * 3 + pair.key.len() * cost::BYTE);
    let mut pairs = Vec::new();
    // For each key, its index while it can still be overridden.
    let mut seen: HashMap<Cow<'a, str>, Option<usize>> = HashMap::new();
    for pair in written {
        charge(&pair)?;
        if pair.key != "<<" {
            let inherited = seen.insert(pair.key.clone(), None).flatten();
            match inherited.and_then(|index| pairs.get_mut(index)) {
                Some(inherited) => *inherited = pair,
                None => pairs.push(pair),
            }
            continue;
        }
        let tables = match &pair.node.value {
            Value::List(tables) => &**tables,
            _ => std::slice::from_ref(&pair.node),
        };
        for table in tables {
            if !matches!(table.value, Value::Table(_)) {
                return Err(invalid("`<<` takes a table, or a list of them").at(pair.at));
            }
            for inherited in table.pairs()? {
                charge(inherited)?;
                if let Value::Text(text) | Value::Literal(text) = &inherited.node.value {
                    budget.charge(text.len())?;
                }
                if !seen.contains_key(&inherited.key) {
                    seen.insert(inherited.key.clone(), Some(pairs.len()));
                    pairs.push(inherited.clone());
                }
            }
        }
    }
    Ok(pairs)
}
