//! Refuses the YAML that the parser would misread, or take minutes over.

use std::collections::HashSet;

use super::Fault;

/// The parser's own limit on nesting.
const MAX_DEPTH: usize = 128;

/// Once an anchor is defined a second time, the parser takes its aliases for the next anchor's.
pub fn anchors(text: &str) -> Result<(), Fault> {
    let names = |sigil| {
        memchr::memchr_iter(sigil, text.as_bytes()).filter_map(|at| {
            let (before, after) = (text.get(..at)?, text.get(at + 1..)?);
            let name =
                after.split(|c: char| !c.is_ascii_alphanumeric() && c != '_' && c != '-').next()?;
            let starts_value = before.trim_end().ends_with([':', '-', '[', '{', ',']);
            (starts_value && !name.is_empty()).then_some((name, at))
        })
    };
    let mut defined = HashSet::new();
    let mut again = names(b'&').filter(|(name, _)| !defined.insert(*name)).peekable();
    let aliased: HashSet<_> =
        again.peek().into_iter().flat_map(|_| names(b'*')).map(|a| a.0).collect();
    again.find(|(name, _)| aliased.contains(name)).map_or(Ok(()), |(name, at)| {
        Err(Fault::error(format!("anchor `&{name}` is defined twice")).at(at).help("rename one"))
    })
}

/// The parser checks depth only after a scan whose every step costs as much as the depth.
///
/// Whether a bracket opens a collection depends on the indented text around it, so this follows
/// every bracket that might. Readings that reach one state go on alike, and the deepest is kept.
pub fn brackets(text: &str) -> Result<(), Fault> {
    if memchr::memchr2_iter(b'[', b'{', text.as_bytes()).nth(MAX_DEPTH).is_none() {
        return Ok(());
    }
    let (mut readings, mut after_blank) = (Vec::<(State, usize)>::new(), true);
    for (at, next) in text.char_indices() {
        if after_blank && matches!(next, '[' | '{') {
            readings.push((State::Between, 0));
        }
        after_blank = is_blank(next);
        for (state, depth) in &mut readings {
            *state = state.after(next);
            match (*state, next) {
                (State::Between, '[' | '{') => *depth += 1,
                (State::Between, ']' | '}') => *depth = depth.saturating_sub(1),
                _ => {}
            }
            if *depth > MAX_DEPTH {
                return Err(Fault::error(format!("nested past the limit of {MAX_DEPTH}")).at(at));
            }
        }
        readings.retain(|&(_, depth)| depth > 0);
        readings.sort_unstable_by(|a, b| b.cmp(a));
        readings.dedup_by_key(|&mut (state, _)| state);
    }
    Ok(())
}

/// What the parser's scanner is reading, within brackets.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum State {
    Between,
    Plain,
    PlainAfterBlank,
    PlainAfterColon,
    SingleQuoted,
    DoubleQuoted,
    Escape,
    Comment,
    AnchorOrAlias,
    Tag,
    VerbatimTag,
}

impl State {
    fn after(self, next: char) -> Self {
        use State::*;
        match (self, next) {
            (SingleQuoted, '\'') | (DoubleQuoted, '"') | (VerbatimTag, '>') => Between,
            (DoubleQuoted, '\\') => Escape,
            (Escape, _) => DoubleQuoted,
            (Comment, _) if is_break(next) => Between,
            (SingleQuoted | DoubleQuoted | VerbatimTag | Comment, _) => self,
            (_, '[' | ']' | '{' | '}' | ',') => Between,
            (Plain | PlainAfterBlank, _) if is_blank(next) => PlainAfterBlank,
            _ if is_blank(next) => Between,
            (Tag, '<') => VerbatimTag,
            (Tag, _) => Tag,
            (Between | PlainAfterBlank, '#') => Comment,
            (Between | AnchorOrAlias, ':' | '?') => Between,
            (AnchorOrAlias, _) | (Between, '&' | '*') => AnchorOrAlias,
            (Between, '\'') => SingleQuoted,
            (Between, '"') => DoubleQuoted,
            (Between, '!') => Tag,
            (_, ':') => PlainAfterColon,
            _ => Plain,
        }
    }
}

fn is_break(character: char) -> bool {
    matches!(character, '\n' | '\r' | '\u{85}' | '\u{2028}' | '\u{2029}')
}

fn is_blank(character: char) -> bool {
    matches!(character, ' ' | '\t') || is_break(character)
}

#[cfg(test)]
mod tests {
    use serde::de::IgnoredAny;

    use super::*;

    /// Every way to join three pieces into something that may hide a bracket, or fake one.
    #[test]
    fn no_spelling_hides_deep_nesting_and_none_fakes_it() {
        let pieces = &[
            "]", "}", "[", "\"", "'", "\\", "#", " ", "\n", "\u{85}", ":", "?", "a", "&a", "!",
            "!<", ">", "\"]\"", "']'", "#]\n", "!<]> ", "'['",
        ];
        let mut deep = 0;
        for [a, b, c] in pieces
            .iter()
            .flat_map(|a| pieces.iter().flat_map(move |b| pieces.iter().map(move |c| [a, b, c])))
        {
            let item = [*a, b, c].concat();
            // The parser overlooks the `]` of `[?]`, but its scanner, which is the slow part, does not.
            if [a, b].contains(&&"?") && [b, c].contains(&&"]") {
                continue;
            }
            if serde_yaml::from_str::<(IgnoredAny, [u8; 1])>(&format!("[{item}, [1]]")).is_ok() {
                deep += 1;
                assert!(brackets(&format!("[{item}, ").repeat(MAX_DEPTH + 1)).is_err(), "{item:?}");
            }
        }
        assert!(deep > 1000);
        let flat = "- {a: \"[ -f x\", b: '{', c: [it's, \"\\\"[\"]} # [\n".repeat(1000);
        assert!(brackets(&flat).is_ok());
    }
}
