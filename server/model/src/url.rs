//! URLs, normalised.

use std::borrow::Cow;

use percent_encoding::percent_decode_str;
use url::{Host, ParseError, Position};

use crate::{Scratch, Text};

/// Characters that mean something to a URL or to a pattern, and so stay encoded.
const RESERVED: &[u8] = b"/?#%&=+;\\*[]{},";
/// What a byte of a URL costs to parse and spell.
const URL_STEPS: usize = 64;
/// Longer than any host name. Encoding a label as punycode takes quadratic time.
const MAX_FOREIGN_HOST_BYTES: usize = 1024;

/// A URL to fetch.
#[derive(Clone, Copy, Debug)]
pub struct Url<'a> {
    /// Normalised, without user info or a fragment.
    pub text: &'a str,
    /// `scheme://host`, with any port.
    pub origin: &'a str,
    /// In lower case: the URL, and what a lenient server could take it for.
    pub lenient: [Text<'a>; 3],
    /// In lower case, with no port. In a command it may have gaps.
    pub host: Text<'a>,
    /// A command contacts it, so a rule that names its host reaches it by any scheme.
    pub is_contacted: bool,
}

impl<'a> Url<'a> {
    /// Reads a URL, which is `https` if it names no scheme.
    pub fn parse(scratch: Scratch<'a>, text: &str) -> Option<Self> {
        scratch.charge(URL_STEPS * text.len()).ok()?;
        let foreign_bytes = text.bytes().filter(|&byte| !byte.is_ascii() || byte == b'%').count();
        scratch.charge(foreign_bytes * foreign_bytes.min(MAX_FOREIGN_HOST_BYTES)).ok()?;
        let parsed = match url::Url::parse(text) {
            Err(ParseError::RelativeUrlWithoutBase) => url::Url::parse(&format!("https://{text}")),
            other => other,
        };
        let mut parsed = parsed.ok().filter(|url| !url.cannot_be_a_base())?;
        // `[::ffff:192.0.2.1]` is one more spelling of `192.0.2.1`.
        if let Some(Host::Ipv6(address)) = parsed.host()
            && let Some(address) = address.to_ipv4_mapped()
        {
            parsed.set_ip_host(address.into()).ok()?;
        }
        let host = parsed.host_str().map_or("", |host| host.trim_end_matches('.'));
        let site = format!("{}://{host}", parsed.scheme());
        let origin = [&site, &parsed[Position::AfterHost..Position::AfterPort]].concat();
        let rest = decode_unreserved(&parsed[Position::BeforePath..Position::AfterQuery]);
        let text: &str = scratch.arena.alloc_str(&[origin.as_str(), &rest].concat());

        let path = percent_decode_str(parsed.path()).decode_utf8_lossy();
        let segments = Vec::from_iter(path.split('/').filter(|segment| !segment.is_empty()));
        let loose = Text::new(scratch.arena.alloc_str(&format!("{site}/{}", segments.join("/"))));
        let whole = Text::new(text);
        let lenient = [whole, whole.before_first(&['?']), loose].map(|each| each.folded(scratch));
        let host = Text::new(text.get(site.len() - host.len()..site.len())?);
        Some(Self { text, origin: text.get(..origin.len())?, lenient, host, is_contacted: false })
    }
}

/// The file that a `file:` URL names, with its escapes decoded. Its dots are left to be folded as
/// any path's are.
pub fn file_path<'a>(scratch: Scratch<'a>, url: Text<'a>) -> Option<Text<'a>> {
    let (scheme, rest) = url.split_once(':')?;
    if !scheme.0.eq_ignore_ascii_case("file") {
        return None;
    }
    let rest = rest.strip_prefix("//").unwrap_or(rest).before_first(&['?', '#']);
    let (_host, path) = rest.split_at(rest.0.find('/')?)?;
    scratch.charge(4 * path.len()).ok()?;
    let path = &*scratch.arena.alloc_str(&percent_decode_str(path.0).decode_utf8_lossy());
    let windows = path.strip_prefix('/').filter(|rest| crate::path::has_drive(rest));
    Some(Text(windows.unwrap_or(path)))
}

/// Decodes each `%XX` that means the same either way, and writes the others in upper case.
pub fn decode_unreserved(text: &str) -> Cow<'_, str> {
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
