//! Sessions as their callers see them.
