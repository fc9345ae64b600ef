//! URLs, normalised.

use std::borrow::Cow;

use bumpalo::Bump;
use percent_encoding::percent_decode_str;
use url::{ParseError, Position, Url};

use crate::text::fold;

/// Characters that mean something to a URL or to a pattern, and so stay encoded.
const RESERVED: &[u8] = b"/?#%&=+;\\*[]{},";

/// A URL to fetch.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Address<'a> {
    /// Normalised, without user info or a fragment.
    pub url: &'a str,
    /// `scheme://host`, with any port.
    pub origin: &'a str,
    /// In lower case: the URL, and what a lenient server could take it for.
    pub spellings: [&'a str; 3],
}

impl<'a> Address<'a> {
    pub fn parse(arena: &'a Bump, text: &str) -> Option<Self> {
        let parsed = match Url::parse(text) {
            Err(ParseError::RelativeUrlWithoutBase) => Url::parse(&format!("https://{text}")),
            other => other,
        };
        let parsed = parsed.ok().filter(|url| !url.cannot_be_a_base())?;
        let host = parsed.host_str().unwrap_or_default().trim_end_matches('.');
        let site = format!("{}://{host}", parsed.scheme());
        let origin = [&site, &parsed[Position::AfterHost..Position::AfterPort]].concat();
        let rest = decode_unreserved(&parsed[Position::BeforePath..Position::AfterQuery]);
        let url: &str = arena.alloc_str(&[origin.as_str(), &rest].concat());

        let path = percent_decode_str(parsed.path()).decode_utf8_lossy();
        let segments: Vec<_> = path.split('/').filter(|segment| !segment.is_empty()).collect();
        let loose = arena.alloc_str(&format!("{site}/{}", segments.join("/")));
        let without_query = url.split('?').next().unwrap_or(url);
        let spellings = [url, without_query, loose].map(|each| fold(arena, each));
        Some(Self { url, origin: url.get(..origin.len())?, spellings })
    }
}

/// Decodes each `%XX` that means the same either way, and writes the others in upper case.
pub(crate) fn decode_unreserved(text: &str) -> Cow<'_, str> {
    let Some((start, rest)) = text.split_once('%') else { return text.into() };
    let mut bytes = start.as_bytes().to_vec();
    for piece in rest.split('%') {
        let (digits, after) = piece.split_at_checked(2).unwrap_or(("", piece));
        match u8::from_str_radix(digits, 16) {
            Ok(byte) if !byte.is_ascii_control() && !RESERVED.contains(&byte) => bytes.push(byte),
            _ => bytes.extend(format!("%{}", digits.to_ascii_uppercase()).bytes()),
        }
        bytes.extend(after.bytes());
    }
    String::from_utf8(bytes).map_or(text.into(), Cow::Owned)
}
