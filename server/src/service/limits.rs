//! How large a request, its fields and its reply may be.

use std::time::Duration;

use callgate_engine::{Budget, Principal};

use super::error::Error;

/// Room for a 4 MiB file, with the escapes that JSON adds.
pub const REQUEST_BYTES: usize = 16 << 20;
/// A request's headers, all together.
pub const HEADER_BYTES: usize = 16 << 10;
/// How long a connection may be silent before it is pinged.
pub const PING_AFTER: Duration = Duration::from_secs(60);
/// How long it may be silent in all.
pub const SILENCE: Duration = Duration::from_secs(80);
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
/// A principal's roles, and its attributes.
const PRINCIPAL_ITEMS: usize = 256;
/// All of a principal's text.
const PRINCIPAL_BYTES: usize = 64 << 10;
const ATTRIBUTE_BYTES: usize = 4096;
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

/// Checks a principal that may be blank.
pub fn principal(principal: &Principal) -> Result<(), Error> {
    let Principal { id, roles, attributes } = principal;
    name("principal.id", id)?;
    at_most("principal.roles", roles.len(), PRINCIPAL_ITEMS, "entries")?;
    for role in roles {
        name("principal.roles", role)?;
    }
    at_most("principal.attributes", attributes.len(), PRINCIPAL_ITEMS, "entries")?;
    for (attribute, value) in attributes {
        name("principal.attributes", attribute)?;
        at_most("principal.attributes", value.len(), ATTRIBUTE_BYTES, "bytes")?;
    }
    at_most("principal", principal.size(), PRINCIPAL_BYTES, "bytes")
}

/// Checks a size.
pub fn at_most(field: &str, size: usize, limit: usize, unit: &str) -> Result<(), Error> {
    if size > limit {
        return Err(Error::invalid(format!("{field}: {size} {unit} is over the limit of {limit}")));
    }
    Ok(())
}
