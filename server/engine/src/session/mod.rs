//! Sessions: grants, approvals and repeat counts.
