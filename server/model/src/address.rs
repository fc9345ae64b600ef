//! The ways that commands spell the machines which they contact.

use std::net::Ipv6Addr;

use crate::braces::Braces;
use crate::text::GAP;
use crate::{Scratch, Text, Url};

/// Stands for a gap while a URL is normalised.
const STAND_IN: &str = "x0unknown0x";
/// What a byte of an address costs to take apart.
const BYTE_STEPS: usize = 16;
/// Schemes that stay on this machine.
const LOCAL_SCHEMES: [&str; 5] = ["file", "git+file", "unix", "npipe", "fd"];

/// The URLs that `address` stands for, with or without a scheme, and with curl's `{a,b}` and `[1-9]`.
pub fn urls<'a>(scratch: Scratch<'a>, address: Text<'a>) -> Vec<Url<'a>> {
    if scratch.charge(BYTE_STEPS * address.len()).is_err() {
        return Vec::new();
    }
    let mut found = Vec::new();
    for each in expand_braces(scratch, address.0) {
        let each = without_ranges(&each);
        let (scheme, rest) = split_scheme(&each).unwrap_or(("https", &each));
        found.extend(contacted(scratch, scheme, rest));
    }
    found
}

/// The hosts in `[user@]host[:port]`, in a URL, or in a list of hosts and ports such as
/// `8080:host:80` or `first,second`.
pub fn hosts<'a>(scratch: Scratch<'a>, address: Text<'a>) -> Vec<Url<'a>> {
    if split_scheme(address.0).is_some() {
        return urls(scratch, address);
    }
    let mut found = Vec::new();
    if scratch.charge(BYTE_STEPS * address.len()).is_err() {
        return found;
    }
    for item in address.0.split(',') {
        let item = item.rsplit_once('@').map_or(item, |(_user, host)| host);
        if item.parse::<Ipv6Addr>().is_ok() {
            found.extend(contacted(scratch, "tcp", &format!("[{item}]")));
            continue;
        }
        let pieces = Vec::from_iter(split_at_colons(item));
        for (index, piece) in pieces.iter().enumerate() {
            let is_unknown_port = index > 0 && Text(piece) == Text::UNKNOWN;
            // curl's `+host:port:address` is a host, and dig's `+short` is an option.
            let piece = if pieces.len() > 1 { piece.trim_start_matches('+') } else { piece };
            if is_port(piece) || is_unknown_port || piece.starts_with(['/', '*', '+', '-']) {
                continue;
            }
            let port = pieces.get(index + 1).filter(|next| is_port(next));
            let site = port.map_or(piece.into(), |port| format!("{piece}:{port}"));
            found.extend(contacted(scratch, "tcp", &site));
        }
    }
    found
}

/// What a URL or `[user@]host:path` names. A local path or the name of a remote names nothing.
pub fn remote<'a>(scratch: Scratch<'a>, address: Text<'a>) -> Option<Url<'a>> {
    scratch.charge(BYTE_STEPS * address.len()).ok()?;
    if let Some((prefix, rest)) = split_scheme(address.0) {
        // As in `name@git+https://…`, `https::https://…` and `jdbc:mysql://…`.
        return contacted(scratch, prefix.rsplit(['@', ':']).next()?, rest);
    }
    let site = split_at_colons(address.0).next()?;
    let path = address.0.get(site.len()..)?.strip_prefix(':')?;
    let is_drive = site.len() == 1 && path.starts_with(['/', '\\']) && Text(site).is_known();
    if is_drive || site.contains('/') {
        return None;
    }
    contacted(scratch, "ssh", &format!("{site}/{}", path.trim_start_matches([':', '/'])))
}

/// Whether it is spelt as a URL with a scheme, or as git's `user@host:path`.
pub fn is_spelt_as_url(text: Text<'_>) -> bool {
    text.contains("://") || (text.starts_with("git@") && text.contains(":"))
}

/// Whether it could only be the number of a port.
pub fn is_port(text: &str) -> bool {
    text.len() <= "65535".len() && text.bytes().all(|byte| byte.is_ascii_digit())
}

/// The scheme, and what follows its slashes. curl takes from one to three of them.
fn split_scheme(address: &str) -> Option<(&str, &str)> {
    let (scheme, rest) = address.split_once(":/")?;
    let is_web = ["http", "https", "ftp", "file"].iter().any(|it| scheme.eq_ignore_ascii_case(it));
    let is_scheme = !scheme.contains(['/', '?', '#']) && (is_web || rest.starts_with('/'));
    is_scheme
        .then(|| (scheme, if is_web { rest.trim_start_matches('/') } else { rest.split_at(1).1 }))
}

/// The pieces between the colons that are not in the brackets of an IPv6 address.
fn split_at_colons(text: &str) -> impl Iterator<Item = &str> {
    let mut is_in_brackets = false;
    text.split(move |character| {
        is_in_brackets = character == '[' || (is_in_brackets && character != ']');
        character == ':' && !is_in_brackets
    })
}

fn expand_braces(scratch: Scratch<'_>, text: &str) -> Vec<String> {
    if !text.contains('{') {
        return vec![text.into()];
    }
    let marks = Vec::from_iter(text.match_indices(['{', ',', '}']).map(|(at, _)| at));
    let lone = |item: &str| Some(vec![item.into()]);
    let expanded = Braces { text, marks: &marks, lone, budget: scratch.budget }.expand();
    // Too many to list could be any.
    expanded.map_or_else(|_| vec![GAP.into()], |texts| texts.iter().map(String::from).collect())
}

/// With a gap for each `[1-9]` or `[a-z]`.
fn without_ranges(text: &str) -> String {
    let mut pieces = text.split('[');
    let mut plain = String::from_iter(pieces.next());
    for piece in pieces {
        match piece.split_once(']') {
            Some((range, after)) if range.contains('-') => plain.extend([Text::UNKNOWN.0, after]),
            _ => plain.extend(["[", piece]),
        }
    }
    plain
}

/// The URL of `[user@]host[:port][/path]`, normalised as a web address is, whatever its scheme.
fn contacted<'a>(scratch: Scratch<'a>, scheme: &str, rest: &str) -> Option<Url<'a>> {
    let scheme = scheme.to_ascii_lowercase();
    let (site, path) = rest.split_at(rest.find(['/', '?', '#']).unwrap_or(rest.len()));
    // To a command, a backslash does not end the user's name.
    let mut pieces = split_at_colons(site.rsplit('@').next()?);
    let (host, port) = (pieces.next()?, pieces.next().filter(|port| port.parse::<u16>().is_ok()));
    if host.is_empty() || LOCAL_SCHEMES.contains(&&*scheme) {
        return None;
    }
    let web_scheme = if scheme == "http" { "http" } else { "https" };
    let port = port.map_or(String::new(), |port| format!(":{port}"));
    let web = format!("{web_scheme}://{host}{port}{path}");
    let has_gap = web.contains(GAP);
    let url = Url::parse(scratch, &web.replace(GAP, STAND_IN))?;

    let respelt = |text: &str, gap: &str| -> &'a str {
        let text = [&scheme, text.trim_start_matches(web_scheme)].concat();
        scratch.arena.alloc_str(&if has_gap { text.replace(STAND_IN, gap) } else { text })
    };
    scratch.charge(BYTE_STEPS * (scheme.len() + url.text.len())).ok()?;
    Some(Url {
        text: respelt(url.text, "…"),
        origin: respelt(url.origin, "…"),
        lenient: url.lenient.map(|text| Text(respelt(text.0, Text::UNKNOWN.0))),
        host: if has_gap { url.host.replace(scratch, STAND_IN, Text::UNKNOWN) } else { url.host },
        is_contacted: true,
    })
}
