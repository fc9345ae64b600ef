//! What a set's filters say of the names in it.

use callgate_model::Budget;
use callgate_model::sets::Filter;

use crate::pattern::{Piece, pieces_of_glob};

const TEST_STEPS: usize = 32;

/// Globs of which the name of each file that a filter picks matches one, unless any name will do.
pub(super) fn picked(filter: &Filter<'_>, budget: &Budget) -> Option<Vec<Vec<Piece>>> {
    names(filter, true, budget)
}

/// The names that a filter seems to ask for, where no wildcard stands for a `/`.
pub(super) fn asked_for(filter: &Filter<'_>, budget: &Budget) -> Vec<Vec<Piece>> {
    names(filter, false, budget).unwrap_or_default()
}

fn names(filter: &Filter<'_>, crosses: bool, budget: &Budget) -> Option<Vec<Vec<Piece>>> {
    let names_of = |filter| names(filter, crosses, budget);
    budget.charge(TEST_STEPS).ok()?;
    match *filter {
        Filter::Never => Some(Vec::new()),
        Filter::Name(glob) | Filter::Segments(glob) => last_names(glob, false, budget),
        Filter::Path(glob) => last_names(glob, crosses, budget),
        Filter::AnyCase(within) => names_of(within),
        Filter::And(first, second) => names_of(first).or_else(|| names_of(second)),
        Filter::Or(first, second) => {
            let mut names = names_of(first)?;
            names.extend(names_of(second)?);
            Some(names)
        }
        _ => None,
    }
}

/// The last segment of each alternative. With `crosses`, a star in it may stand for a `/` too.
fn last_names(glob: &str, crosses: bool, budget: &Budget) -> Option<Vec<Vec<Piece>>> {
    if glob.contains("[:") {
        return None;
    }
    let mut names = Vec::new();
    for pieces in pieces_of_glob(glob, budget) {
        let ends_folder = |piece: &Piece| matches!(piece, Piece::Literal('/') | Piece::Directories);
        let mut name = pieces.rsplit(ends_folder).next()?.to_vec();
        let is_wildcard = |piece: &Piece| !matches!(piece, Piece::Literal(_));
        if crosses && let Some(at) = name.iter().rposition(is_wildcard) {
            name.splice(..=at, [Piece::Star]);
        }
        if name.iter().all(|piece| *piece == Piece::Star) {
            return None;
        }
        names.push(name);
    }
    Some(names)
}

/// Adds the names of folders that a filter is sure to hold for. Only `*` is special in them.
pub(super) fn add_pruned(filter: &Filter<'_>, names: &mut Vec<String>, budget: &Budget) {
    if budget.charge(TEST_STEPS).is_err() {
        return;
    }
    match *filter {
        Filter::Name(glob) if !glob.contains(['?', '[', '{', '\\']) => names.push(glob.into()),
        Filter::And(test, Filter::IsFolder) | Filter::And(Filter::IsFolder, test) => {
            add_pruned(test, names, budget);
        }
        Filter::Or(first, second) => {
            add_pruned(first, names, budget);
            add_pruned(second, names, budget);
        }
        _ => {}
    }
}
