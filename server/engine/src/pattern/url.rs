//! Patterns over URLs.

use callgate_model::path::fold_dots;
use callgate_model::text::fold_case;
use callgate_model::url::decode_unreserved;
use callgate_model::{Budget, Text, Url};

use super::compile::{self, Alternatives};
use super::{
    ANY, Alternative, DIRECTORIES, Glob, NEVER, ONE, ONE_IN_SEGMENT, Pattern, SEGMENT, Strictness,
    matcher,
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

    /// The alternatives without their schemes, since a command reaches a host by any.
    pub fn alternatives(&self) -> impl Iterator<Item = Alternative<'_>> {
        self.0.alternatives().map(|each| Alternative(after_scheme(each.0)))
    }

    pub fn matches(&self, url: &Url<'_>, budget: &Budget) -> bool {
        match self.1 {
            Strictness::Strict => self.0.matches(Text::new(url.text), budget),
            Strictness::Generous if url.is_contacted => {
                self.0.paid_alternatives(budget).any(|it| reaches(it.0, url, budget))
            }
            Strictness::Generous => url.lenient.iter().any(|each| self.0.matches(*each, budget)),
        }
    }

    /// Whether a deny or an ask would match if the gaps of a command's URL turned out so.
    pub fn could_match(&self, url: &Url<'_>, budget: &Budget) -> bool {
        let [text, ..] = url.lenient;
        self.1 == Strictness::Generous
            && !text.is_known()
            && self.0.paid_alternatives(budget).any(|it| could_reach(it.0, url, budget))
    }
}

/// Whether an alternative matches what a command contacts. One that names a host does so by any
/// scheme, and one that names nothing but a scheme does not at all.
fn reaches(ops: &[u8], url: &Url<'_>, budget: &Budget) -> bool {
    let rest = after_scheme(ops);
    let names_host = has_name(split_before(rest, |op| op == b'/').0);
    has_name(rest)
        && url.lenient.iter().any(|text| match names_host {
            true => matcher::matches(rest, after_scheme(text.encoded()), budget),
            false => matcher::matches(ops, text.encoded(), budget),
        })
}

/// Whether what is known of a URL agrees with an alternative that names a host.
fn could_reach(ops: &[u8], url: &Url<'_>, budget: &Budget) -> bool {
    let (site, path) = split_before(after_scheme(ops), |op| op == b'/');
    let port = site.iter().rposition(|&op| op == b':').filter(|_| !site.ends_with(b"]"));
    let host = site.split_at(port.unwrap_or(site.len())).0;
    if !has_name(host) {
        return false;
    }
    let is_wildcard = |op: &u8| *op >= NEVER;
    if url.host.is_known() {
        let [text, ..] = url.lenient;
        let known = split_before(after_scheme(text.known_start().as_bytes()), |op| op == b'/').1;
        let start = split_before(path, |op| is_wildcard(&op)).0;
        return matcher::matches(host, url.host.encoded(), budget)
            && (start.starts_with(known) || known.starts_with(start));
    }
    let (known_start, known_end) =
        (url.host.known_start().as_bytes(), url.host.known_end().as_bytes());
    let start = host.split(is_wildcard).next().unwrap_or(host);
    let end = host.rsplit(is_wildcard).next().unwrap_or(host);
    (start.starts_with(known_start) || known_start.starts_with(start))
        && (end.ends_with(known_end) || known_end.ends_with(end))
}

fn after_scheme(text: &[u8]) -> &[u8] {
    memchr::memmem::find(text, b"://").map_or(text, |at| text.split_at(at + "://".len()).1)
}

fn has_name(ops: &[u8]) -> bool {
    ops.iter().any(u8::is_ascii_alphanumeric)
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
