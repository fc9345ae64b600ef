//! Patterns over URLs.

use super::Glob;
use super::{
    ANY, Alternative, DIRECTORIES, ONE, ONE_IN_SEGMENT, Pattern, Reading, SEGMENT, compile,
};
use crate::call::{Address, decode_unreserved};
use crate::text::lowercase;

/// A compiled pattern over URLs, normalised as they are.
#[derive(Clone, Debug)]
pub(crate) struct UrlPattern(Pattern, Reading);

impl UrlPattern {
    pub fn new(glob: &Glob, reading: Reading) -> Self {
        let mut text = decode_unreserved(&glob.text).into_owned();
        if reading == Reading::Generous {
            text = lowercase(&text);
        }
        let mut alternatives = Vec::new();
        for ops in compile::alternatives(&Glob { text: text.into(), ..*glob }, true) {
            let normalised = normalise(&ops);
            if reading == Reading::Generous && normalised != ops {
                alternatives.push(ops);
            }
            if reading == Reading::Generous {
                alternatives.extend(normalised.strip_suffix(&[b'/', ANY]).map(<[u8]>::to_vec));
            }
            alternatives.push(normalised);
        }
        Self(Pattern::from_alternatives(alternatives), reading)
    }

    pub fn alternatives(&self) -> impl Iterator<Item = Alternative<'_>> + Clone {
        self.0.alternatives()
    }

    pub fn matches(&self, address: &Address<'_>) -> bool {
        match self.1 {
            Reading::Strict => self.0.matches(address.url),
            Reading::Generous => address.spellings.iter().any(|each| self.0.matches(each)),
        }
    }
}

/// The pattern as `scheme://host/path`, with the wildcards of each part kept within it.
fn normalise(ops: &[u8]) -> Vec<u8> {
    let ops = ops.split(|&op| op == b'#').next().unwrap_or_default();
    let (scheme, rest) = match memchr::memmem::find(ops, b"://") {
        Some(at) => (ops.get(..at).unwrap_or_default(), ops.get(at + 3..).unwrap_or_default()),
        None => (&[SEGMENT][..], ops),
    };
    let host_end = rest.iter().position(|&op| matches!(op, b'/' | DIRECTORIES));
    let (host, path) = rest.split_at(host_end.unwrap_or(rest.len()));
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
        _ => path.to_vec(),
    };
    let labels: Vec<_> = host.split(|&op| op == b'.').map(punycode).collect();
    [&scheme[..], b"://", &labels.join(&b'.'), &path].concat()
}

fn confine(ops: &[u8]) -> Vec<u8> {
    let confined = ops.iter().map(|&op| match op {
        ANY => SEGMENT,
        ONE => ONE_IN_SEGMENT,
        _ => op.to_ascii_lowercase(),
    });
    confined.collect()
}

fn punycode(label: &[u8]) -> Vec<u8> {
    let foreign = str::from_utf8(label).ok().filter(|label| !label.is_ascii());
    let host = foreign.and_then(|label| url::Host::parse(label).ok());
    host.map_or_else(|| label.to_vec(), |host| host.to_string().into_bytes())
}
