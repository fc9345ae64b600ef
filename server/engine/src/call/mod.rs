//! Reads a tool call into the actions that it takes.

mod action;
mod actions;
mod essence;
mod fields;
mod input;
mod patch;
mod path;
mod read;
mod search;
mod tools;
mod url;

use bumpalo::Bump;

pub(crate) use self::url::{Address, decode_unreserved};
pub(crate) use action::{Action, Arguments, Need, Origin, Subject, ToolName};
pub(crate) use actions::Actions;
pub(crate) use patch::markers;
pub(crate) use path::{Place, Site, below, is_absolute};
pub(crate) use tools::{Row, Tools};

use crate::{InvalidRequest, Policy, Request};
use input::{Input, Value};
use read::Reader;

/// The longest command, pattern or other subject, in bytes.
pub(crate) const MAX_SUBJECT: usize = 256 * 1024;
const MAX_TOOL_NAME: usize = 256;

/// A call, read.
#[derive(Debug)]
pub(crate) struct Call<'a> {
    /// The tool that it is judged as.
    pub tool: ToolName<'a>,
    /// Never empty.
    pub actions: &'a [Action<'a>],
    /// Why not all that it does can be told from its text.
    pub unreadable: Option<&'a str>,
    pub is_poll: bool,
    input: Input<'a>,
    bare_command: &'a [&'a str],
}

impl<'a> Call<'a> {
    pub fn read(
        arena: &'a Bump,
        policy: &'a Policy,
        request: &Request<'a>,
    ) -> Result<Self, InvalidRequest> {
        let invalid = |field, problem| InvalidRequest { field, problem };
        if request.tool.is_empty() || request.tool.len() > MAX_TOOL_NAME {
            return Err(invalid("tool", format!("must be a name of 1 to {MAX_TOOL_NAME} bytes")));
        }
        let input = Input::parse(arena, request.input_json);
        let input = input.map_err(|problem| invalid("input_json", problem))?;
        let mut actions = Actions::new(Site::new(arena, &request.context)?);

        let mut tool = policy.tool(request.tool);
        if let Some(row) = tool.row().filter(|row| !row.by.is_empty()) {
            match input.value(arena, &row.by) {
                Some(Ok(Value::One(value))) if let Some(name) = row.cases.get(value) => {
                    tool = ToolName { tool: policy.tool(name).tool, chooser: tool.tool, ..tool };
                }
                _ => actions.hold(format_args!("its `{}` is not one that the tool has", row.by)),
            }
        }

        let (mut is_poll, mut bare_command) = (false, &[][..]);
        if let Some(row) = tool.row() {
            let programs = policy.programs();
            let mut reader =
                Reader { input, tool, row, programs, actions, bare_command, invalid: None };
            is_poll = row.poll && reader.is_idle();
            reader.read();
            if let Some(problem) = reader.invalid {
                return Err(invalid("input_json", problem));
            }
            (actions, bare_command) = (reader.actions, reader.bare_command);
        }
        let (actions, unreadable) = actions.finish(tool);
        Ok(Self { tool, actions, unreadable, is_poll, input, bare_command })
    }
}
