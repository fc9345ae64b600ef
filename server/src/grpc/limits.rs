//! How large a request and its fields may be.

use callgate_proto::v1::DecideRequest;
use tonic::Status;

/// Room for a 4 MiB file, with the escapes that JSON adds.
pub const REQUEST_BYTES: usize = 16 << 20;
/// For health and reflection, which anyone may call.
pub const OPEN_REQUEST_BYTES: usize = 4 << 10;
/// Calls in one batch.
pub const BATCH_CALLS: usize = 1000;
const NAME_BYTES: usize = 512;
const PATH_BYTES: usize = 4096;
const RESOLVED_PATHS: usize = 4096;

/// Checks a name or an id that may be empty.
pub fn name(field: &str, value: &str) -> Result<(), Status> {
    at_most(field, value.len(), NAME_BYTES, "bytes")
}

/// Checks a name or an id that must be given.
pub fn required(field: &str, value: &str) -> Result<(), Status> {
    if value.is_empty() {
        return Err(Status::invalid_argument(format!("{field}: required")));
    }
    name(field, value)
}

/// Checks the fields of a call that neither the engine nor the tenant's look-up does.
pub fn call(call: &DecideRequest) -> Result<(), Status> {
    required("tool", &call.tool)?;
    name("profile", &call.profile)?;
    name("session", &call.session)?;
    name("agent", &call.agent)?;
    name("turn", &call.turn)?;
    name("call_id", &call.call_id)?;
    name("request_id", &call.request_id)?;
    let Some(context) = &call.context else { return Ok(()) };
    path("context.workspace", &context.workspace)?;
    path("context.cwd", &context.cwd)?;
    path("context.home", &context.home)?;
    let field = "context.resolved_paths";
    at_most(field, context.resolved_paths.len(), RESOLVED_PATHS, "entries")?;
    context.resolved_paths.iter().try_for_each(|(from, to)| path(field, from).and(path(field, to)))
}

fn path(field: &str, value: &str) -> Result<(), Status> {
    at_most(field, value.len(), PATH_BYTES, "bytes")
}

/// Checks a size.
pub fn at_most(field: &str, size: usize, limit: usize, unit: &str) -> Result<(), Status> {
    if size > limit {
        let message = format!("{field}: {size} {unit} is over the limit of {limit}");
        return Err(Status::invalid_argument(message));
    }
    Ok(())
}
