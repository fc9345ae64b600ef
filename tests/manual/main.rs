//! Runs the manual.
//!
//! A fenced block whose first line is a comment that names a file is written to a scratch folder.
//! In a `console` block each `$ callgate …` line is run there, and must print what follows it, where
//! `...` stands for anything.

#![allow(clippy::unwrap_used, reason = "a helper that fails should fail its test")]

#[path = "../support/mod.rs"]
mod support;

use std::fs;
use std::path::{Path, PathBuf};

use regex::Regex;
use support::{Finished, Folder};

fn pages() -> Vec<(PathBuf, String)> {
    let root = Path::new(env!("CARGO_MANIFEST_DIR")).parent().unwrap();
    let docs = fs::read_dir(root.join("docs")).unwrap().map(|entry| entry.unwrap().path());
    let pages = docs.filter(|path| path.extension().is_some_and(|kind| kind == "md"));
    let read = |path: PathBuf| (path.clone(), fs::read_to_string(path).unwrap());
    pages.chain([root.join("README.md")]).map(read).collect()
}

fn regex(pattern: &str) -> Regex {
    Regex::new(pattern).unwrap()
}

#[test]
fn every_command_prints_what_is_shown() {
    let (fence, file) =
        (regex(r"(?ms)^```(\w+)\n(.*?)^```$"), regex(r"^(?:#|//) (\S+\.(?:ya?ml|jsonc?))\n"));
    let mut commands = 0;
    for (page, text) in pages() {
        // `--install` writes in the home folder.
        let (folder, home) = (Folder::with(&[]), Folder::with(&[]));
        for (_, [language, block]) in fence.captures_iter(&text).map(|found| found.extract()) {
            if let Some((_, [name])) = file.captures(block).map(|found| found.extract()) {
                folder.write(name, block);
            }
            let session = format!("\n{block}");
            for exchange in session.split("\n$ callgate ").skip(1).filter(|_| language == "console")
            {
                let (command, shown) = exchange.split_once('\n').unwrap_or((exchange, ""));
                let words = shlex::split(command).unwrap();
                let mut callgate = support::callgate();
                callgate.args(words).current_dir(folder.path()).env("HOME", home.path());
                let ended = Finished::from(callgate.output().unwrap());
                let pieces = Vec::from_iter(shown.trim().split("...").map(regex::escape));
                let expected = regex(&format!(r"(?s)^\s*{}\s*$", pieces.join(".*")));
                let both = [&*ended.stderr, &ended.stdout].concat();
                let fits = expected.is_match(&ended.stdout) || expected.is_match(&both);
                assert!(fits, "{}: `{command}` printed:\n{both}", page.display());
                let crashed = matches!(ended.code, None | Some(101));
                assert!(!crashed, "{}: `{command}` crashed:\n{both}", page.display());
                commands += 1;
            }
        }
    }
    assert!(commands >= 40, "only {commands} commands were found");
}

#[test]
fn every_link_leads_somewhere() {
    let (link, heading) = (regex(r"\]\(([^)#:]*)#?([^):]*)\)"), regex(r"(?m)^#+ (.*)$"));
    let punctuation = regex(r"[^\w -]");
    for (page, text) in pages() {
        for (whole, [path, anchor]) in link.captures_iter(&text).map(|found| found.extract()) {
            let target = if path.is_empty() { page.clone() } else { page.with_file_name(path) };
            assert!(target.exists(), "{}: {whole}", page.display());
            let slug =
                |title: &str| punctuation.replace_all(title, "").to_lowercase().replace(' ', "-");
            let has_anchor = || {
                let text = fs::read_to_string(&target).unwrap();
                heading.captures_iter(&text).any(|found| slug(found.extract::<1>().1[0]) == anchor)
            };
            assert!(anchor.is_empty() || has_anchor(), "{}: {whole}", page.display());
        }
    }
}
