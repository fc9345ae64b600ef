//! What `callgate.yaml` may say.

use schemars::JsonSchema;
use serde::Deserialize;

use crate::Mode;

/// The settings of one layer.
#[derive(Clone, Debug, Default, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields)]
pub struct Settings {
    /// The modes that callers may ask for, besides `standard`. All, when left out.
    pub modes: Option<Vec<Mode>>,
}
