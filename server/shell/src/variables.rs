//! The table of variables: what setting each one means for a command.

use std::sync::LazyLock;

use callgate_model::Text;
use callgate_model::table::built_in;
use foldhash::{HashMap, HashSet};
use serde::Deserialize;

/// What it costs to look for a name in the table.
pub(crate) const LOOKUP_STEPS: usize = 150;

static TABLE: LazyLock<VariableTable> =
    LazyLock::new(|| built_in(include_str!(concat!(env!("OUT_DIR"), "/variables.json"))));

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct VariableTable {
    harmless: NameSet,
    workspace_paths: NameSet,
    dangerous: NameSet,
    commands: NameSet,
    interactive: NameSet,
    hosts: NameSet,
    outputs: NameSet,
    options: NameSet,
    secret: NameSet,
    not_secret: NameSet,
}

/// Whether it picks no code to run, whatever its value.
pub(crate) fn is_harmless(name: Text<'_>) -> bool {
    TABLE.harmless.has(name)
}

/// Whether it is harmless as long as each path in its value is inside the workspace.
pub(crate) fn holds_paths(name: Text<'_>) -> bool {
    TABLE.workspace_paths.has(name)
}

/// Whether setting or unsetting it changes what later commands run, even if it is not exported.
pub(crate) fn is_dangerous(name: Text<'_>) -> bool {
    TABLE.dangerous.has(name)
}

/// Whether the value of this variable or setting is a command that some program runs.
pub(crate) fn holds_command(name: Text<'_>) -> bool {
    TABLE.commands.has(name)
}

/// Whether an interactive shell expands or runs its value.
pub(crate) fn is_interactive(name: Text<'_>) -> bool {
    TABLE.interactive.has(name)
}

/// Whether the value of this variable or setting, in lower case, is a host that programs contact.
pub(crate) fn holds_host(name: Text<'_>) -> bool {
    TABLE.hosts.has(name) && !name.ends_with("no_proxy") && !name.ends_with("noproxy")
}

/// Whether the value of this setting is a file or a folder that its program writes.
pub(crate) fn holds_output(name: Text<'_>) -> bool {
    TABLE.outputs.has(name)
}

/// Whether the value of this setting is more options for its program.
pub(crate) fn holds_options(name: Text<'_>) -> bool {
    TABLE.options.has(name)
}

/// Whether its name says that it is secret.
pub(crate) fn is_secret(name: &str) -> bool {
    // A lone `token` is more often a loop's variable.
    if !name.contains(|it: char| it == '_' || it.is_ascii_uppercase()) {
        return false;
    }
    let name = name.to_ascii_uppercase();
    TABLE.secret.has(Text::new(&name)) && !TABLE.not_secret.has(Text::new(&name))
}

pub(crate) fn warm_up() {
    LazyLock::force(&TABLE);
}

/// Names, each of which may have one `*`.
#[derive(Default, Deserialize)]
#[serde(from = "Vec<String>")]
struct NameSet {
    exact: HashSet<Vec<u8>>,
    /// What stands before and after a `*`, by the first byte.
    starts: HashMap<u8, Vec<(String, String)>>,
    /// What stands after a leading `*`.
    ends: Vec<String>,
}

impl From<Vec<String>> for NameSet {
    fn from(names: Vec<String>) -> Self {
        let mut set = Self::default();
        for name in names {
            let Some((start, end)) = name.split_once('*') else {
                set.exact.insert(name.into_bytes());
                continue;
            };
            match start.bytes().next() {
                Some(first) => {
                    set.starts.entry(first).or_default().push((start.into(), end.into()))
                }
                None => set.ends.push(end.into()),
            }
        }
        set
    }
}

impl NameSet {
    fn has(&self, name: Text<'_>) -> bool {
        if self.exact.contains(name.encoded()) || self.ends.iter().any(|end| name.ends_with(end)) {
            return true;
        }
        let globs = name.encoded().first().and_then(|first| self.starts.get(first));
        globs
            .into_iter()
            .flatten()
            .any(|(start, end)| name.strip_prefix(start).is_some_and(|rest| rest.ends_with(end)))
    }
}
