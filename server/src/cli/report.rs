//! Shows faults in policy files, each with the line that it is about.

use std::collections::BTreeMap;
use std::io::{self, IsTerminal, Write};
use std::path::Path;

use anyhow::bail;
use callgate_engine::format::{Diagnostic, Severity};
use callgate_engine::{Escaped, Policy};
use miette::{
    GraphicalReportHandler, GraphicalTheme, LabeledSpan, MietteDiagnostic, MietteError,
    MietteSpanContents, Report, SourceCode, SourceSpan, SpanContents,
};

use super::print::shown;
use crate::service::tenants::{Catalog, NoPolicy, PolicyFolder, Tenant};

/// Loads one policy, or with no path the built-in defaults. Its errors go to standard error.
pub fn load(path: Option<&Path>, tenant: &str, profile: &str) -> anyhow::Result<Policy> {
    let Some(path) = path else { return Ok(Catalog::default().policy(tenant, profile)?.clone()) };
    let folder = PolicyFolder::new(path);
    let catalog = Catalog::load_one(&folder, tenant, profile);
    match catalog.policy(tenant, profile) {
        Ok(policy) => {
            let layers = catalog.tenants().chain([catalog.baseline()]);
            let misspelt = layers.flat_map(Tenant::warnings);
            show(
                &folder,
                misspelt.filter(|fault| fault.severity == Severity::Error),
                io::stderr(),
            )?;
            Ok(policy.clone())
        }
        Err(NoPolicy::Broken(faults)) => {
            show(&folder, &faults, io::stderr())?;
            bail!("the policy in {} does not load", shown(path))
        }
        Err(unknown) => Err(unknown.into()),
    }
}

/// Writes diagnostics about the files of `folder`.
pub fn show<'a>(
    folder: &PolicyFolder,
    diagnostics: impl IntoIterator<Item = &'a Diagnostic>,
    mut out: impl Write + IsTerminal,
) -> anyhow::Result<()> {
    let theme = if out.is_terminal() {
        GraphicalTheme::default()
    } else {
        GraphicalTheme::unicode_nocolor()
    };
    let handler = GraphicalReportHandler::new_themed(theme).with_wrap_lines(false);
    let mut sources = BTreeMap::new();
    for diagnostic in diagnostics {
        let lines: &Vec<String> = sources.entry(&diagnostic.file).or_insert_with(|| {
            let source = folder.source(&diagnostic.file).unwrap_or_default();
            source.trim_start_matches('\u{feff}').lines().map(String::from).collect()
        });
        let mut text = String::new();
        handler
            .render_report(&mut text, &*report(diagnostic, path_of(folder, diagnostic), lines))?;
        writeln!(out, "{}\n", text.trim_matches('\n'))?;
    }
    Ok(())
}

/// The path of a diagnostic's file from the working directory.
pub fn path_of(folder: &PolicyFolder, diagnostic: &Diagnostic) -> String {
    let root = folder.path();
    let path = if root.is_dir() { &root.join(&diagnostic.file) } else { root };
    path.strip_prefix("./").unwrap_or(path).to_string_lossy().into()
}

fn report(diagnostic: &Diagnostic, path: String, lines: &[String]) -> Report {
    let path = Escaped(&path).to_string();
    let mut report = MietteDiagnostic::new(&diagnostic.message);
    report.help.clone_from(&diagnostic.help);
    if diagnostic.severity == Severity::Warning {
        report.severity = Some(miette::Severity::Warning);
    }
    let Some((line, column)) = diagnostic.position else {
        report.message = format!("{path}: {}", diagnostic.message);
        return report.into();
    };
    let (line, column) = (line.saturating_sub(1), column.saturating_sub(1));
    // A file may be one long line.
    let skipped = column.saturating_sub(60);
    let mut rest = lines.get(line).map_or("", String::as_str).chars().skip(skipped);
    let mut take = |count| {
        let part = String::from_iter(rest.by_ref().take(count)).replace('\t', " ");
        Escaped(&part).to_string()
    };
    let before = take(column - skipped);
    let label = LabeledSpan::underline(before.len()..before.len());
    let excerpt = Excerpt { path, line, column, text: before + &take(100) + " " };
    Report::new(report.with_label(label)).with_source_code(excerpt)
}

/// The part of a line that a report shows, and where in its file the fault is.
struct Excerpt {
    path: String,
    line: usize,
    column: usize,
    text: String,
}

impl SourceCode for Excerpt {
    fn read_span<'a>(
        &'a self,
        _: &SourceSpan,
        _: usize,
        _: usize,
    ) -> Result<Box<dyn SpanContents<'a> + 'a>, MietteError> {
        let Self { path, line, column, text } = self;
        let (path, all) = (path.clone(), (0..text.len()).into());
        Ok(Box::new(MietteSpanContents::new_named(path, text.as_bytes(), all, *line, *column, 1)))
    }
}
