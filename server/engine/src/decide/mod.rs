//! guard → rules → grants → mode → holds.
#![allow(unused, clippy::todo)]

use std::sync::Arc;

use crate::{Decision, Request};

/// A call that has been read and put to the guard and the rules. It is `Send`.
#[derive(Debug)]
pub struct Judgement<'a>(Request<'a>);

/// What a call's session adds to its judgement. The default is no session.
#[derive(Clone, Debug, Default)]
pub struct Standing {
    /// The session's live grants.
    pub grants: Option<Arc<Grants>>,
    /// How many times this call has been made in this turn, this time included.
    pub repeats: u32,
    /// A person approved this call, and the approval is spent on it.
    pub approved: bool,
}

/// A session's grants, compiled.
#[derive(Debug, Default)]
pub struct Grants {}

/// A grant that could never match.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("grants[{index}].{field}: {problem}")]
pub struct InvalidGrant {
    /// Its place in the list.
    pub index: usize,
    /// `tool` or `pattern`.
    pub field: &'static str,
    /// What is wrong with it.
    pub problem: String,
}

impl Grants {
    /// Compiles `(tool, pattern)` pairs.
    pub fn new<'a>(
        grants: impl IntoIterator<Item = (&'a str, &'a str)>,
    ) -> Result<Self, InvalidGrant> {
        Ok(Self {})
    }
}

impl<'a> Judgement<'a> {
    /// The request that was judged.
    pub fn request(&self) -> &Request<'a> {
        &self.0
    }

    /// The tool's first name in the tool table, or its name as sent.
    pub fn tool(&self) -> &'a str {
        todo!()
    }

    /// Whether a rule or the guard denies the call, so that no session can change the verdict.
    pub fn is_denied(&self) -> bool {
        todo!()
    }

    /// Whether the call only waits on something, and so is never a repeat.
    pub fn is_poll(&self) -> bool {
        todo!()
    }

    /// Whether the call writes a file.
    pub fn writes(&self) -> bool {
        todo!()
    }

    /// Whether the policy counts repeats across edits.
    pub fn repeats_across_edits(&self) -> bool {
        todo!()
    }

    /// Whether the call is sure to end as a headless deny, unless a grant or approval lifts it.
    pub fn is_unanswerable(&self) -> bool {
        todo!()
    }

    /// The input cut down to the fields that the decision rests on, as a JSON object with no file
    /// contents (a patch keeps only its markers). It gets the same judgement.
    pub fn essential_input(&self) -> String {
        todo!()
    }

    /// Every path that the call touches and that is fully known, normalised.
    pub fn paths(&self) -> impl Iterator<Item = &'a str> {
        std::iter::empty()
    }

    /// Applies grants, the mode, holds and headless.
    pub fn conclude(&self, standing: &Standing) -> Decision {
        todo!()
    }
}
