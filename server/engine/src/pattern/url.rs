//! Patterns over URLs.

use callgate_model::path::fold_dots;
use callgate_model::text::fold_case;
use callgate_model::url::decode_unreserved;
use callgate_model::{Budget, Text, Url};

use super::compile::{self, Alternatives};
use super::{
    ANY, Alternative, DIRECTORIES, Glob, ONE, ONE_IN_SEGMENT, Pattern, SEGMENT, Strictness,
};

/// What an alternative costs to take apart.
const NORMALISE_STEPS: usize = 512;
/// No label of a host is longer, even in a script of four bytes a character.
const MAX_LABEL_BYTES: usize = 4 * 63;
/// What a byte of a label costs to encode.
const PUNYCODE_STEPS: usize = 256;

/// A compiled pattern over URLs, normalised as they are.
#[derive(Clone, Debug)]
pub(crate) struct UrlPattern(Pattern, Strictness);

impl UrlPattern {
    pub fn new(glob: &Glob, strictness: Strictness, budget: &Budget) -> Self {
        let generous = strictness == Strictness::Generous;
        let text = decode_unreserved(&glob.text);
        let text = if generous { fold_case(&text).into() } else { text };
        let mut alternatives = Alternatives::new();
        for ops in compile::alternatives(&text, glob.syntax, true, budget) {
            if budget.charge(NORMALISE_STEPS).is_err() {
                break;
            }
            let normalised = normalise(&ops, budget);
            if generous && normalised != ops {
                alternatives.push(ops);
            }
            if generous {
                alternatives.extend(normalised.strip_suffix(&[b'/', ANY]).map(<[u8]>::to_vec));
            }
            alternatives.push(normalised);
        }
        Self(Pattern::from_alternatives(alternatives), strictness)
    }

    pub fn alternatives(&self) -> impl Iterator<Item = Alternative<'_>> {
        self.0.alternatives()
    }

    pub fn matches(&self, url: &Url<'_>, budget: &Budget) -> bool {
        match self.1 {
            Strictness::Strict => self.0.matches(Text::new(url.text), budget),
            Strictness::Generous => url.lenient.iter().any(|each| self.0.matches(*each, budget)),
        }
    }
}

/// The pattern as `scheme://host/path`, with the wildcards of each part kept within it.
fn normalise(ops: &[u8], budget: &Budget) -> Vec<u8> {
    let (ops, _fragment) = split_before(ops, |op| op == b'#');
    let (scheme, rest) = match memchr::memmem::find(ops, b"://").map(|at| ops.split_at(at)) {
        Some((scheme, [_, _, _, rest @ ..])) => (scheme, rest),
        _ => (&[SEGMENT][..], ops),
    };
    let (host, path) = split_before(rest, |op| matches!(op, b'/' | DIRECTORIES));
    let host = host.rsplit(|&op| op == b'@').next().unwrap_or(host);
    let (scheme, mut host) = (confine(scheme), confine(host));
    let default_port: &[u8] = if scheme == b"http" { b":80" } else { b":443" };
    if host.ends_with(default_port) {
        host.truncate(host.len() - default_port.len());
    }
    let path = match path {
        [] if host.ends_with(&[SEGMENT]) => vec![b'/', ANY],
        [] => vec![b'/'],
        [DIRECTORIES, ..] => [&[SEGMENT, b'/'], path].concat(),
        _ => without_dots(path),
    };
    let labels = Vec::from_iter(host.split(|&op| op == b'.').map(|label| punycode(label, budget)));
    [&scheme[..], b"://", &labels.join(&b'.'), &path].concat()
}

fn split_before(ops: &[u8], is_end: impl Fn(u8) -> bool) -> (&[u8], &[u8]) {
    ops.split_at(ops.iter().position(|&op| is_end(op)).unwrap_or(ops.len()))
}

/// A URL's path with its dot segments folded, as they are in the URL itself.
fn without_dots(path: &[u8]) -> Vec<u8> {
    let segments = || path.split(|&op| op == b'/');
    if !segments().any(|segment| matches!(segment, b"." | b"..")) {
        return path.to_vec();
    }
    let mut folded = Vec::new();
    for name in fold_dots(segments()).into_iter().skip_while(|name| *name == b"..") {
        folded.push(b'/');
        folded.extend(name);
    }
    if matches!(segments().next_back(), Some(b"" | b"." | b"..")) {
        folded.push(b'/');
    }
    folded
}

fn confine(ops: &[u8]) -> Vec<u8> {
    let confined = ops.iter().map(|&op| match op {
        ANY => SEGMENT,
        ONE => ONE_IN_SEGMENT,
        _ => op.to_ascii_lowercase(),
    });
    confined.collect()
}

fn punycode(label: &[u8], budget: &Budget) -> Vec<u8> {
    if let Ok(text) = str::from_utf8(label)
        && !text.is_ascii()
        && text.len() <= MAX_LABEL_BYTES
        && budget.charge(PUNYCODE_STEPS * text.len()).is_ok()
        && let Ok(host) = url::Host::parse(text)
    {
        return host.to_string().into_bytes();
    }
    label.to_vec()
}
