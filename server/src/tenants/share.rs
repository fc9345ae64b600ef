//! One tenant's share of this replica.

/// What a tenant is using.
#[derive(Debug, Default)]
pub struct Share {}
