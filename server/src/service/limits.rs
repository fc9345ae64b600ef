//! How large a request, its fields and its reply may be.

use callgate_engine::Budget;

use super::error::Error;

/// Room for a 4 MiB file, with the escapes that JSON adds.
pub const REQUEST_BYTES: usize = 16 << 20;
/// Calls in one batch.
pub const BATCH_CALLS: usize = 1000;
/// A batch that has taken this much work starts no further call.
pub const BATCH_STEPS: usize = 4 * Budget::REQUEST_SHARE;
/// Nor does one whose reply is this large. Most clients take 4 MiB.
pub const BATCH_REPLY_BYTES: usize = 3 << 20;
/// Entries of a call's `resolved_paths`.
pub const RESOLVED_PATHS: usize = 4096;
/// Paths in the answer to one look.
pub const FOUND_PATHS: usize = 256;
const NAME_BYTES: usize = 512;
const PATH_BYTES: usize = 4096;

/// Checks a name or an id that may be empty.
pub fn name(field: &str, value: &str) -> Result<(), Error> {
    at_most(field, value.len(), NAME_BYTES, "bytes")
}

/// Checks a name or an id that must be given.
pub fn required(field: &str, value: &str) -> Result<(), Error> {
    if value.is_empty() {
        return Err(Error::invalid(format!("{field}: required")));
    }
    name(field, value)
}

/// Checks a path that may be empty.
pub fn path(field: &str, value: &str) -> Result<(), Error> {
    at_most(field, value.len(), PATH_BYTES, "bytes")
}

/// Checks a size.
pub fn at_most(field: &str, size: usize, limit: usize, unit: &str) -> Result<(), Error> {
    if size > limit {
        return Err(Error::invalid(format!("{field}: {size} {unit} is over the limit of {limit}")));
    }
    Ok(())
}
