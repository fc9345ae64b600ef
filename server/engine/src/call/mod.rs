//! Reads a tool call into the actions that it takes.

mod essentials;
mod fields;
mod guess;
mod input;
mod mcp;
mod read;
mod row;
mod search;
mod tools;

pub use essentials::EssentialInput;
pub(crate) use essentials::essential_input;
pub(crate) use input::{Input, Json, Members};
pub(crate) use mcp::{McpName, has_mcp_prefix};
pub(crate) use read::{RowReading, is_idle, read};
pub(crate) use row::{Fields, ToolRow, Within};
pub(crate) use tools::{MAX_LAYERS, Tool, ToolTable, ToolTables};
