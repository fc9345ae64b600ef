//! A call that is read and not judged, for a caller that must act on this machine before it is.

use callgate_model::sets::FileSet;
use callgate_model::{Access, Action, Budget, PathResolver, Scratch, Subject};

use super::boundary::Boundary;
use super::passes::passes;
use crate::call::{self, Input, RowReading, Tool, ToolRow};
use crate::policy::Policy;
use crate::request::{InvalidRequest, Request};

const MAX_TOOL_NAME_BYTES: usize = 256;

/// All that a call does or may do, by the row of any layer. No rule has been put to it.
#[derive(Debug)]
pub struct Survey<'a> {
    request: Request<'a>,
    pub(super) policy: &'a Policy,
    pub(super) budget: &'a Budget,
    /// One for each pass. The last is the innermost layer's.
    pub(super) readings: Vec<RowReading<'a>>,
}

/// A request that is valid, and ready to be read by a row.
#[derive(Clone, Copy)]
pub(super) struct Parsed<'a> {
    policy: &'a Policy,
    pub input: Input<'a>,
    pub paths: &'a PathResolver<'a>,
    pub tool: &'a Tool<'a>,
}

impl<'a> Parsed<'a> {
    pub fn new(
        scratch: Scratch<'a>,
        policy: &'a Policy,
        request: &Request<'a>,
    ) -> Result<Self, InvalidRequest> {
        let arena = scratch.arena;
        let invalid = |field, problem| InvalidRequest { field, problem };
        if request.tool.is_empty() || request.tool.len() > MAX_TOOL_NAME_BYTES {
            return Err(invalid(
                "tool",
                format!("must be a name of 1 to {MAX_TOOL_NAME_BYTES} bytes"),
            ));
        }
        let input = Input::parse(scratch, request.input_json)
            .map_err(|problem| invalid("input_json", problem))?;
        let paths = PathResolver::new(scratch, &request.context);
        let paths = paths.map_err(|field| invalid(field.0, "must be an absolute path".into()))?;
        let paths =
            &*arena.alloc(paths.with_added(arena.alloc(Boundary::new(policy, paths.home()))));
        Ok(Self { policy, input, paths, tool: arena.alloc(policy.tool(request.tool)) })
    }

    pub fn read_by(&self, row: Option<&'a ToolRow>) -> Result<RowReading<'a>, InvalidRequest> {
        let Self { policy, input, paths, tool } = *self;
        call::read(input, tool, row, policy.tool_tables(), policy.programs(), paths)
    }
}

impl<'a> Survey<'a> {
    /// Reads a call as a [`Judgement`](super::Judgement) does.
    pub fn new(
        scratch: Scratch<'a>,
        policy: &'a Policy,
        request: &Request<'a>,
    ) -> Result<Self, InvalidRequest> {
        let parsed = Parsed::new(scratch, policy, request)?;
        let mut readings = Vec::new();
        for pass in passes(parsed.tool, parsed.input, policy.layers().len()) {
            match parsed.read_by(pass.row) {
                Ok(reading) => readings.push(reading),
                Err(invalid) if readings.is_empty() => return Err(invalid),
                // To judge it ends in the same error, unless an outer layer has denied it by then.
                Err(_) => break,
            }
            scratch.budget.next_share();
        }
        Ok(Self { request: *request, policy, budget: scratch.budget, readings })
    }

    /// The request that was read.
    pub fn request(&self) -> &Request<'a> {
        &self.request
    }

    /// Each thing that it does.
    pub fn actions(&self) -> impl Iterator<Item = &'a Action<'a>> {
        self.readings.iter().flat_map(|reading| reading.actions)
    }

    /// Whether it may have this kind of access to any file, be it named or one of a set.
    pub fn touches(&self, access: Access) -> bool {
        let has_access =
            |action: &Action<'_>| matches!(action.subject, Subject::Path(own, _) if own == access);
        self.actions().any(has_access) || self.touches_unnamed(access)
    }

    /// Whether it may have this kind of access to files that it does not name one by one.
    pub fn touches_unnamed(&self, access: Access) -> bool {
        let has_access = |set: &FileSet<'_>| set.access == access;
        self.readings.iter().any(|reading| reading.sets.iter().any(has_access))
    }

    /// Every path that it touches and that is fully known. One that has `..` in it is also given as
    /// written, since what that means after a symlink is for the disk to say.
    pub fn paths(&self) -> impl Iterator<Item = &'a str> {
        let paths = self.actions().filter_map(|action| action.subject.path());
        paths
            .flat_map(|path| [Some(path.exact.full), path.with_dots])
            .filter_map(|path| path?.known())
    }
}
