//! Claude Code's path patterns, which are gitignore's behind four anchors.

use callgate_model::Budget;

use crate::format::{Problem, pattern};
use crate::rule::{Glob, Syntax};

const AND_BELOW: &str = "{,/**}";

/// The globs for `//absolute`, `~/home`, `/project` or `relative`. A `generous` one, for a deny or
/// an ask, takes the wider reading wherever there are two.
pub fn globs(path: &str, generous: bool, budget: &Budget) -> Result<Vec<Glob>, Problem> {
    if path.starts_with('!') {
        return Err(Problem::error(format!("the negated path `{path}` is not supported")));
    }
    let (anchor, rest) = [("//", "/"), ("~/", "~/"), ("/", ""), ("./", "")]
        .into_iter()
        .find_map(|(written, anchor)| Some((anchor, path.strip_prefix(written)?)))
        .unwrap_or(("", path));
    let stem = rest.strip_suffix("/**").unwrap_or(rest).trim_end_matches('/');
    let body = match stem {
        "" | "." | "**" => "**".into(),
        "~" if path == "~" => format!("~{AND_BELOW}"),
        _ => {
            let is_one_name = anchor.is_empty() && !path.starts_with('/') && !stem.contains('/');
            let is_bare = stem == path.trim_end_matches('/');
            let depth = if is_one_name && (generous || is_bare) { "**/" } else { "" };
            // A last star matches folders too, but `~/*` is not taken to open every one of them.
            let stops_at_star =
                !generous && !anchor.is_empty() && stem == rest && rest.ends_with('*');
            let below = if stops_at_star { "" } else { AND_BELOW };
            format!("{depth}{}{below}", Glob::escape(stem, "{}"))
        }
    };
    let mut texts = vec![format!("{anchor}{body}")];
    // On Windows, `//c/x` is `C:/x`.
    if let ("/", Some((drive, rest))) = (anchor, body.split_once(['/', '{']))
        && matches!(drive.as_bytes(), [letter] if letter.is_ascii_alphabetic())
    {
        let rest = if rest == ",/**}" { "**" } else { rest };
        texts.push(format!("{}:/{rest}", drive.to_uppercase()));
    }
    texts.iter().map(|text| pattern(text, Syntax::Glob, budget)).collect()
}

/// A directory, named by a plain path, and all that it holds.
pub fn directory(path: &str, budget: &Budget) -> Result<Glob, Problem> {
    pattern(path, Syntax::Exact, budget)?;
    let path = path.replace('\\', "/");
    match path.trim_end_matches('/') {
        "" => pattern("/**", Syntax::Glob, budget),
        path => pattern(&Glob::of_tree(path).text, Syntax::Glob, budget),
    }
}
