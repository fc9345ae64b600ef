//! Which rows a call is read by, and what each layer may say of each reading.
//!
//! A layer reads a call by the rows of that layer and those outside it, so nothing further in can
//! loosen what it says. Nearly always they all have the same row, and there is one pass.

use std::ops::Range;

use smallvec::SmallVec;

use crate::call::{Input, MAX_LAYERS, Tool, ToolRow};
use crate::policy::Finding;
use crate::rule::{Effect, Rule};

/// One reading of a call, and the layers whose own reading it is.
#[derive(Clone, Debug)]
pub(super) struct Pass<'a> {
    pub row: Option<&'a ToolRow>,
    own_layers: Range<usize>,
}

/// What a layer may say of a reading.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Say {
    Anything,
    /// It has no row for the tool. What an inner row shows can still be refused, but not allowed.
    Restrictions,
    /// It has a row of its own, so a catch-all, which may have exceptions there, does not count here.
    NarrowRestrictions,
    Nothing,
}

/// The passes over a call, outermost first. The last is the innermost layer's.
pub(super) fn passes<'a>(
    tool: &Tool<'a>,
    input: Input<'a>,
    layers: usize,
) -> SmallVec<[Pass<'a>; 1 + MAX_LAYERS]> {
    let mut passes = SmallVec::new();
    passes.push(Pass { row: tool.built_in_row(), own_layers: 0..layers });
    if !tool.has_own_rows() {
        return passes;
    }
    for depth in 0..layers {
        let (Some(row), Some(last)) = (tool.row_at(depth), passes.last_mut()) else { continue };
        if last.row.is_none_or(|outer| !outer.reads_as(row)) {
            last.own_layers.end = depth;
            passes.push(Pass { row: Some(row), own_layers: depth..layers });
        }
    }
    // The operator's row may be for another tool of the same name, whose fields are other ones.
    let finds_field = |row: &ToolRow| {
        row.fields().flat_map(|fields| fields.iter()).any(|field| input.get(&field.key).is_some())
    };
    passes.retain(|pass| !pass.own_layers.is_empty() || pass.row.is_some_and(finds_field));
    passes
}

impl Say {
    /// Whether a rule counts.
    pub fn hears(self, rule: &Rule) -> bool {
        match self {
            Self::Anything => true,
            Self::Restrictions => rule.effect != Effect::Allow,
            Self::NarrowRestrictions => rule.effect != Effect::Allow && !rule.is_catch_all(),
            Self::Nothing => false,
        }
    }

    /// As much of a finding as counts.
    pub fn part_of(self, mut finding: Finding<'_>) -> Finding<'_> {
        if self == Self::Anything {
            return finding;
        }
        finding.winner = finding.winner.filter(|winner| self.hears(winner.rule));
        finding.restriction()
    }
}

impl Pass<'_> {
    pub fn say_of(&self, depth: usize, tool: &Tool<'_>) -> Say {
        if self.own_layers.contains(&depth) {
            Say::Anything
        } else if depth < self.own_layers.start {
            if tool.row_at(depth).is_none() { Say::Restrictions } else { Say::Nothing }
        } else if self.row.is_some() {
            Say::NarrowRestrictions
        } else {
            Say::Nothing
        }
    }
}
