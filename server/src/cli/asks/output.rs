//! Asks, for a person. A caller's text never starts a line.

use std::io::{self, Write};
use std::time::SystemTime;

use callgate_client::v1::{self, AskChange};

use crate::service::audit::is_visible;

pub fn update(out: &mut impl Write, update: &v1::WatchAsksResponse) -> io::Result<()> {
    let ending = match update.change() {
        AskChange::Pending | AskChange::Added => {
            return update.asks.iter().try_for_each(|each| ask(out, each));
        }
        AskChange::CaughtUp => return writeln!(out, "Watching for more.\n"),
        AskChange::Unspecified => return Ok(()),
        AskChange::Approved => "approved",
        AskChange::Rejected => "rejected",
        AskChange::Expired => "expired",
    };
    for each in &update.asks {
        writeln!(out, "{ending} {}\n", visible(&each.decision_id))?;
    }
    Ok(())
}

/// The whole ask. Warnings come last, where a long input cannot scroll them away.
pub fn ask(out: &mut impl Write, ask: &v1::Ask) -> io::Result<()> {
    writeln!(out, "ask {}", visible(&ask.decision_id))?;
    let mut row = |label: &str, text: &str| match text {
        "" => Ok(()),
        _ => writeln!(out, "  {label:10}{}", visible(text)),
    };
    row("session", &ask.session)?;
    row("agent", &ask.agent)?;
    row("profile", &ask.profile)?;
    if let Some(principal) = &ask.principal {
        row("user", &principal.id)?;
        row("roles", &principal.roles.join(", "))?;
        for (name, value) in &principal.attributes {
            row("attribute", &format!("{name} = {value}"))?;
        }
    }
    row("workspace", &ask.workspace)?;
    row("cwd", &ask.cwd)?;
    row("tool", &ask.tool)?;
    row("input", &ask.input_json)?;
    for step in &ask.trace {
        let verdict = step.verdict().as_str_name().trim_start_matches("VERDICT_").to_lowercase();
        row("action", &format!("{verdict:5}  {} {}", step.action, step.subject))?;
    }
    row("why", &ask.reason)?;
    for v1::Suggestion { tool, pattern, narrow_pattern } in &ask.suggestions {
        row("grant", &format!("{tool}: narrow `{narrow_pattern}`, usual `{pattern}`"))?;
    }
    for (label, time) in [("asked", ask.create_time), ("expires", ask.expire_time)] {
        if let Some(Ok(time)) = time.map(SystemTime::try_from) {
            row(label, &humantime::format_rfc3339_seconds(time).to_string())?;
        }
    }
    if ask.input_masked {
        row("warning", "Text that looked like a credential is masked as ***.")?;
    }
    if ask.input_cut {
        row("warning", "The input is cut: an approval also covers what is not shown.")?;
    }
    writeln!(out)
}

/// Text on one line, with every character that a terminal would act on or not draw escaped.
fn visible(text: &str) -> String {
    let mut shown = String::new();
    for character in text.chars() {
        if is_visible(character) {
            shown.push(character);
        } else {
            shown.extend(character.escape_default());
        }
    }
    shown
}
