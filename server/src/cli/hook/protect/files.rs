//! The files that a hook depends on, wherever they are.

use std::path::{self, Path, PathBuf};
use std::{env, fs};

use crate::cli::backend::absolute;
use crate::cli::hook::{Args, settings, workspace};
use crate::cli::symlinks;

/// Deeper than a profile's files lie in a policy folder.
const POLICY_DEPTH: usize = 6;

pub const WORKSPACE: &str = "which folder is this hook's workspace";

/// A file, or a folder with all that it holds.
pub struct Protected {
    /// Absolute.
    pub path: String,
    /// What it is to the hook, as in "this hook's policy".
    pub what: &'static str,
}

/// What may not be changed.
pub fn unchangeable(args: &Args, start: &Path, workspace: &Path) -> anyhow::Result<Vec<Protected>> {
    let mut found = Vec::new();
    if let Some(policies) = &args.backend.policies {
        let mut paths = vec![policies.clone()];
        add_links_in(policies, POLICY_DEPTH, &mut paths);
        found.push(("this hook's policy", paths));
    }

    // The agent may start it by a link.
    let started_as = env::args_os().next().map(PathBuf::from).filter(|path| path.is_absolute());
    found.push((
        "this hook's program",
        started_as.into_iter().chain([env::current_exe()?]).collect(),
    ));

    let remote = &args.backend.remote;
    let files = [&remote.key_file, &remote.client_key, &remote.client_cert, &remote.ca_cert];
    found.push(("this hook's key or certificate", files.into_iter().flatten().cloned().collect()));

    // An agent that is started in a subfolder reads the settings there.
    let mut paths = settings::all(args.agent, workspace);
    for folder in path::absolute(start)?.ancestors() {
        if folder == workspace {
            break;
        }
        paths.extend(settings::all(args.agent, folder));
        if !folder.starts_with(workspace) {
            break;
        }
    }
    found.push(("settings that can switch this hook off", paths));
    in_both_spellings(found)
}

/// What may be neither made nor removed, since rules on relative paths would start elsewhere.
pub fn workspace_markers(args: &Args, start: &Path) -> anyhow::Result<Vec<Protected>> {
    if args.workspace.is_some() {
        return Ok(Vec::new());
    }
    let mut paths = Vec::new();
    for marker in workspace::deciding_markers(&path::absolute(start)?) {
        // Protecting one file in it keeps it there, and leaves its locks and hooks to the rules.
        paths.push(if marker.exists() { marker.join("HEAD") } else { marker });
    }
    in_both_spellings(vec![(WORKSPACE, paths)])
}

/// What may not be read.
pub fn unreadable(args: &Args) -> anyhow::Result<Vec<Protected>> {
    let remote = &args.backend.remote;
    let keys = [&remote.key_file, &remote.client_key].into_iter().flatten().cloned();
    in_both_spellings(vec![("this hook's key", keys.collect())])
}

/// Each path as it is given, and where its symlinks lead.
fn in_both_spellings(found: Vec<(&'static str, Vec<PathBuf>)>) -> anyhow::Result<Vec<Protected>> {
    let mut all = Vec::new();
    for (what, mut paths) in found {
        paths.sort();
        paths.dedup();
        for path in paths {
            all.push(Protected { path: absolute(&path)?.trim_end_matches('/').into(), what });
        }
    }
    let targets = symlinks::among(all.iter().map(|file| file.path.as_str()))?;
    let mut resolved = Vec::new();
    for Protected { path, what } in &all {
        resolved.extend(targets.get(path).map(|target| Protected { path: target.clone(), what }));
    }
    all.extend(resolved);
    Ok(all)
}

/// A policy file may be a link to one that is kept elsewhere.
fn add_links_in(folder: &Path, depth: usize, links: &mut Vec<PathBuf>) {
    // What cannot be listed is a file, or no part of the policy that has just loaded.
    let Ok(entries) = fs::read_dir(folder) else { return };
    for entry in entries.flatten() {
        let Ok(kind) = entry.file_type() else { continue };
        if kind.is_file() || entry.file_name().as_encoded_bytes().starts_with(b".") {
            continue;
        }
        if kind.is_symlink() {
            links.push(entry.path());
        }
        if depth > 0 {
            add_links_in(&entry.path(), depth - 1, links);
        }
    }
}
