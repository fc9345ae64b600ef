//! The host that a URL or a host name leads to, where every client would go to the same one.

use std::net::Ipv6Addr;

use callgate_model::{Scratch, Url};

use super::{Unreadable, at_most};

const MAX_BYTES: usize = 64 << 10;
const BYTE_STEPS: usize = 8;
/// What follows their slashes is no host to contact.
const HOSTLESS_SCHEMES: [&str; 5] = ["data", "file", "javascript", "unix", "vbscript"];
/// What a user and a password may have besides letters and digits. Some clients end them at others.
const USER_MARKS: &str = "-._~%:!$*+=";

/// The host of a URL or of `HOST[:PORT][/PATH]`, normalised as that of a fetch is.
pub fn read<'a>(scratch: Scratch<'a>, text: &str) -> Result<&'a str, Unreadable> {
    at_most(MAX_BYTES, text)?;
    scratch.charge(BYTE_STEPS * text.len())?;
    let text = text.trim_matches(' ');
    if text.contains(|it: char| it.is_whitespace() || it.is_control()) {
        return Err(Unreadable::new("has a space or a control character"));
    }
    let site = site_of(text).ok_or_else(no_host)?;
    let is_bare_ipv6 = site == text && site.parse::<Ipv6Addr>().is_ok();
    // Only a web scheme has its host normalised.
    let web = if is_bare_ipv6 { format!("https://[{site}]") } else { format!("https://{site}") };
    let host = Url::parse(scratch, &web).and_then(|url| url.host.known()).ok_or_else(no_host)?;

    // A browser takes `a,b` for one name, and a database's driver for two.
    let is_label = |label: &str| !label.is_empty() && has_only(label, "-_");
    if !host.starts_with('[') && !host.split('.').all(is_label) {
        return Err(no_host());
    }
    Ok(host)
}

/// The host with its port, as it is written.
fn site_of(text: &str) -> Option<&str> {
    let (scheme, rest) = match text.split_once("://") {
        Some((scheme, rest)) if !scheme.is_empty() && has_only(scheme, "+-.") => {
            (Some(scheme.to_ascii_lowercase()), rest)
        }
        _ => (None, text),
    };
    if scheme.as_deref().is_some_and(|scheme| HOSTLESS_SCHEMES.contains(&scheme)) {
        return None;
    }
    let authority = rest.split(['/', '?', '#']).next()?;
    let site = match authority.split_once('@') {
        Some((user, site)) if scheme.is_some() && has_only(user, USER_MARKS) => site,
        _ => authority,
    };
    // With no port after it, a colon ends a scheme, as in `https:/a.example`.
    let is_ambiguous = site.contains(['@', '\\']) || (site.ends_with(':') && !site.ends_with("::"));
    (!is_ambiguous).then_some(site)
}

fn has_only(text: &str, marks: &str) -> bool {
    text.chars().all(|it| it.is_ascii_alphanumeric() || marks.contains(it))
}

fn no_host() -> Unreadable {
    Unreadable::new("is not a URL or a host that every client reads alike")
}

#[cfg(test)]
mod tests {
    use callgate_model::{Arena, Budget};

    use super::*;

    fn host(text: &str) -> Option<String> {
        let (arena, budget) = (Arena::new(), Budget::for_request());
        read(Scratch { arena: &arena, budget: &budget }, text).ok().map(String::from)
    }

    #[test]
    fn every_spelling_gives_the_one_host() {
        for (text, expected) in [
            ("HTTPS://Hooks.A.example.:8443/a?to=b.example", "hooks.a.example"),
            ("a.example:8080/x", "a.example"),
            ("a.example/?next=https://b.example", "a.example"),
            ("https://a.example@b.example/", "b.example"),
            ("https://a.example:443@b.example/", "b.example"),
            ("https://b.example#@a.example", "b.example"),
            ("postgres://app:p%40ss@DB.a.example:5432/shop", "db.a.example"),
            ("https://%61.example", "a.example"),
            ("https://Bücher。example", "xn--bcher-kva.example"),
            ("http://0xC0.0.01001", "192.0.2.1"),
            ("gopher://3221225985/", "192.0.2.1"),
            ("http://[::ffff:192.0.2.1]/", "192.0.2.1"),
            ("2001:DB8:0::1", "[2001:db8::1]"),
        ] {
            assert_eq!(host(text).as_deref(), Some(expected), "{text}");
        }
    }

    #[test]
    fn what_clients_read_differently_is_unreadable() {
        for text in [
            "",
            "/path",
            "//a.example",
            "https:/a.example",
            "https:a.example",
            "https:///a.example",
            r"https://a.example\@b.example",
            r"https://b.example\.a.example",
            "https://x@b.example@a.example",
            "https://b.example\t.a.example",
            "https://a.example/ https://b.example/",
            "https://b.example%2F.a.example",
            "https://b.example／.a.example",
            "https://a.example:b.example",
            "https://a.example:99999",
            "https://.a.example",
            "https://*.a.example",
            "mongodb://b.example,db.a.example",
            "sqlserver://b.example;x=@a.example",
            "javascript://a.example/%0aalert(1)",
            "file://a.example/etc/passwd",
            "mailto:sam@a.example",
            "sam@a.example",
        ] {
            assert_eq!(host(text), None, "{text}");
        }
    }
}
