//! How to leave files out of a set.

use callgate_model::Budget;
use callgate_model::sets::{Dialect, FileSet};

use crate::pattern::{Exclusion, matches_segments};

/// The first of `exclusions` that leaves out the file at `path`, or else one for its own name.
pub(crate) fn exclusion_for<'e>(
    path: &str,
    exclusions: impl Iterator<Item = &'e Exclusion>,
    budget: &Budget,
) -> Exclusion {
    let (folders, name) = path.rsplit_once('/').unwrap_or(("", path));
    for exclusion in exclusions {
        let leaves_out = match exclusion {
            Exclusion::File(glob) => glob != "*" && matches_segments(glob, name, budget),
            Exclusion::Folder(glob) => {
                folders.split('/').any(|folder| matches_segments(glob, folder, budget))
            }
        };
        if leaves_out {
            return exclusion.clone();
        }
    }
    Exclusion::File(name.replace(['[', '{', '}', '\\', '\'', '*'], "?"))
}

/// A sentence that says how a command would pass.
pub(crate) fn advice(set: &FileSet<'_>, exclusions: &[Exclusion]) -> String {
    let walk = &set.walk;
    // These never leave out a file that they are given.
    let is_operand = walk.depth == 0 || (!set.glob.is_empty() && !walk.filters_operands);
    let words: Option<Vec<String>> = exclusions.iter().map(|it| option(walk.dialect, it)).collect();
    let Some(words) = words.filter(|_| !is_operand).map(|words| words.join(" ")) else {
        return match walk.dialect {
            Dialect::Tool => "Search a narrower path, or include only the files that you need.",
            _ => "Name the files that you need, or use a narrower glob or folder.",
        }
        .into();
    };
    let place = match walk.dialect {
        Dialect::Find => "to the tests of `find`",
        Dialect::Fd => "to the options of `fd`",
        Dialect::Tar => "before the files",
        Dialect::Rsync => "before the other options",
        _ => "at the end",
    };
    format!("Use a narrower folder, or add `{words}` {place}.")
}

fn option(dialect: Dialect, exclusion: &Exclusion) -> Option<String> {
    use Exclusion::{File, Folder};
    Some(match (dialect, exclusion) {
        (Dialect::Plain | Dialect::Tool, _) => return None,
        (Dialect::Grep, Folder(name)) => format!("--exclude-dir='{name}'"),
        (Dialect::Grep | Dialect::Tar | Dialect::Rsync | Dialect::Diff | Dialect::Fd, _) => {
            let (File(name) | Folder(name)) = exclusion;
            format!("--exclude='{name}'")
        }
        (Dialect::Rg, File(name) | Folder(name)) => format!("-g '!{name}'"),
        (Dialect::Ag, File(name) | Folder(name)) => format!("--ignore '{name}'"),
        (Dialect::Find, File(name)) => format!("! -name '{name}'"),
        (Dialect::Find, Folder(name)) => format!("! -path '*{name}/*'"),
        (Dialect::Zip, File(name)) => format!("-x '*{}'", name.trim_start_matches('*')),
        (Dialect::Zip, Folder(name)) => format!("-x '*{}/*'", name.trim_start_matches('*')),
        (Dialect::Git, File(name)) => format!("':!*{}'", name.trim_start_matches('*')),
        (Dialect::Git, Folder(name)) => format!("':!*{}/*'", name.trim_start_matches('*')),
    })
}
