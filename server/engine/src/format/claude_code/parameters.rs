//! Tells `Tool(name:value)`, a deny or ask on a parameter, from a path or a name with a colon.

/// The parameters of the tools whose own specifier may hold a colon, less those that callgate
/// matches itself.
fn parameters_of(tool: &str) -> &'static [&'static str] {
    match tool {
        "Bash" | "PowerShell" => {
            &["command", "description", "timeout", "run_in_background", "dangerouslyDisableSandbox"]
        }
        "Read" => &["file_path", "offset", "limit", "pages"],
        "Edit" => &["file_path", "old_string", "new_string", "replace_all"],
        "Write" => &["file_path", "content"],
        "MultiEdit" => &["file_path", "edits"],
        "NotebookEdit" => &["notebook_path", "new_source", "cell_id", "cell_type", "edit_mode"],
        "Glob" => &["pattern", "path"],
        "Grep" => &[
            "pattern",
            "path",
            "glob",
            "type",
            "output_mode",
            "context",
            "multiline",
            "head_limit",
            "offset",
            "-A",
            "-B",
            "-C",
            "-i",
            "-n",
            "-o",
        ],
        "LS" => &["path", "ignore"],
        "Agent" | "Task" => &[
            "description",
            "prompt",
            "isolation",
            "run_in_background",
            "mode",
            "name",
            "team_name",
            "resume",
            "max_turns",
            "cwd",
            "effort",
        ],
        "Skill" => &["args"],
        _ => &[],
    }
}

/// Whether `specifier` is a condition on a parameter that callgate cannot match.
pub fn is_parameter(tool: &str, specifier: &str) -> bool {
    let Some((name, value)) = specifier.split_once(':') else { return false };
    let (name, value) = (name.trim(), value.trim());
    // These are also programs, and `:*` after a program stands for its arguments.
    if matches!(tool, "Bash" | "PowerShell")
        && matches!(name, "timeout" | "command")
        && value == "*"
    {
        return false;
    }
    // A switch that a later Claude Code adds is told by its value. One letter is a drive.
    let is_identifier =
        name.len() > 1 && name.chars().all(|c| c.is_ascii_alphanumeric() || c == '_');
    parameters_of(tool).contains(&name) || (is_identifier && matches!(value, "true" | "false"))
}
