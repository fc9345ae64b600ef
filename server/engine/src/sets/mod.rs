//! Which files a set covers, and which of them a rule may be about.
//!
//! ```text
//! cover      whether one path is in a set
//! names      what a set's filters say of the names in it
//! places     where the rules say that files are, filed by their paths
//! leads      which of those a set may have
//! suspects   with no disk: the paths to try for those
//! look       with a disk: what the caller is to look for
//! advice     how to leave files out
//! ```

mod advice;
mod cover;
mod leads;
mod look;
mod names;
mod places;
mod suspects;
#[cfg(test)]
mod tests;

pub(crate) use advice::{advice, exclusion_for};
pub(crate) use cover::{Member, covers};
pub(crate) use look::{is_empty, look_for, look_for_any};
pub(crate) use places::Places;
pub(crate) use suspects::Suspects;
