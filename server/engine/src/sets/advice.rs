//! How to leave files out of a set.

use callgate_model::Budget;
use callgate_model::sets::{FileSet, Manner};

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
    let words: Option<Vec<String>> = exclusions.iter().map(|it| option(walk.manner, it)).collect();
    let Some(words) = words.filter(|_| !is_operand).map(|words| words.join(" ")) else {
        return match walk.manner {
            Manner::Tool => "Search a narrower path, or include only the files that you need.",
            _ => "Name the files that you need, or use a narrower glob or folder.",
        }
        .into();
    };
    let place = match walk.manner {
        Manner::Find => "to the tests of `find`",
        Manner::Fd => "to the options of `fd`",
        Manner::Tar => "before the files",
        Manner::Rsync => "before the other options",
        _ => "at the end",
    };
    format!("Use a narrower folder, or add `{words}` {place}.")
}

fn option(manner: Manner, exclusion: &Exclusion) -> Option<String> {
    use Exclusion::{File, Folder};
    Some(match (manner, exclusion) {
        (Manner::Plain | Manner::Tool, _) => return None,
        (Manner::Grep, Folder(name)) => format!("--exclude-dir='{name}'"),
        (Manner::Grep | Manner::Tar | Manner::Rsync | Manner::Diff | Manner::Fd, _) => {
            let (File(name) | Folder(name)) = exclusion;
            format!("--exclude='{name}'")
        }
        (Manner::Rg, File(name) | Folder(name)) => format!("-g '!{name}'"),
        (Manner::Ag, File(name) | Folder(name)) => format!("--ignore '{name}'"),
        (Manner::Find, File(name)) => format!("! -name '{name}'"),
        (Manner::Find, Folder(name)) => format!("! -path '*{name}/*'"),
        (Manner::Zip, File(name)) => format!("-x '*{}'", name.trim_start_matches('*')),
        (Manner::Zip, Folder(name)) => format!("-x '*{}/*'", name.trim_start_matches('*')),
        (Manner::Git, File(name)) => format!("':!*{}'", name.trim_start_matches('*')),
        (Manner::Git, Folder(name)) => format!("':!*{}/*'", name.trim_start_matches('*')),
    })
}
