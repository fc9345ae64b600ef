//! What a text could do if the shell evaluates it as arithmetic. Each scan is one pass.

use callgate_model::Text;
use callgate_model::text::{is_in_name, is_name, split_name};

/// What either scan costs for a byte of text.
pub(crate) const BYTE_STEPS: usize = 12;

/// Whether it has a substitution in `name[…]` or in the `[…]=` of an array's element, which arithmetic
/// runs even if it was quoted.
pub(crate) fn has_command_in_subscript(text: Text<'_>) -> bool {
    if !text.contains("[") {
        return false;
    }
    let has_elements = text.contains("]=") || text.contains("]+=");
    let (mut depth, mut previous) = (0_usize, b' ');
    // After a quote in a subscript, any `]` may be text.
    let mut may_close = true;
    for &byte in text.encoded() {
        match byte {
            b'[' if depth > 0 || has_elements || is_in_name(previous.into()) => depth += 1,
            _ if depth == 0 => {}
            b']' if may_close => depth -= 1,
            b'\'' | b'"' | b'\\' => may_close = false,
            b'{' if previous == b'$' => may_close = false,
            b'`' => return true,
            b'(' if previous == b'$' => return true,
            _ => {}
        }
        previous = byte;
    }
    false
}

/// The variables that an expression assigns to.
pub(crate) fn assigned_names(expression: Text<'_>) -> Vec<&str> {
    let mut names = Vec::new();
    for mut rest in expression.known_parts() {
        while let Some(start) = rest.find(is_in_name) {
            let (before, from_name) = rest.split_at(start);
            let (name, after) = split_name(from_name);
            if is_assigned(before.trim_end(), after.trim_start()) && is_name(name) {
                names.push(name);
            }
            rest = after;
        }
    }
    names
}

/// Whether the name between these two texts is given a value.
fn is_assigned(before: &str, after: &str) -> bool {
    if ["++", "--"].iter().any(|step| before.ends_with(step) || after.starts_with(step)) {
        return true;
    }
    let rest = after.trim_start_matches(['+', '-', '*', '/', '%', '&', '|', '^']);
    let rest = rest.strip_prefix("<<").or(rest.strip_prefix(">>")).unwrap_or(rest);
    rest.starts_with('=') && !rest.starts_with("==")
}
