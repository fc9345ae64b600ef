//! The figures, as Markdown tables.

use std::fmt::{self, Display};

use crate::drive::Sample;

/// Tables in the order that they were first written to, with the targets last.
#[derive(Default)]
pub struct Report {
    tables: Vec<Table>,
    figures: Vec<String>,
}

struct Table {
    head: &'static [&'static str],
    rows: Vec<String>,
}

/// What a figure should be.
#[derive(Clone, Copy)]
pub enum Target {
    AtLeast(f64),
    AtMost(f64),
    Under(f64),
}

impl Target {
    fn is_met_by(self, value: f64) -> bool {
        value.is_finite()
            && match self {
                Self::AtLeast(limit) => value >= limit,
                Self::AtMost(limit) => value <= limit,
                Self::Under(limit) => value < limit,
            }
    }
}

impl Display for Target {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::AtLeast(limit) => write!(f, "at least {limit}"),
            Self::AtMost(limit) => write!(f, "at most {limit}"),
            Self::Under(limit) => write!(f, "under {limit}"),
        }
    }
}

impl Report {
    /// A figure that has a target.
    pub fn judge(&mut self, what: impl Display, value: f64, unit: &str, target: Target) {
        let result = if target.is_met_by(value) { "met" } else { "**missed**" };
        self.figures.push(format!("{what} | {}{unit} | {target}{unit} | {result}", round(value)));
    }

    /// A figure that has none.
    pub fn note(&mut self, what: impl Display, value: f64, unit: &str) {
        self.figures.push(format!("{what} | {}{unit} | | ", round(value)));
    }

    /// How a server did under one load.
    pub fn load(&mut self, what: impl Display, sample: &Sample) {
        let head = &["Load", "Server CPU a call, µs", "Calls a second", "p50, ms", "p99, ms"];
        self.row(head, what, &[sample.cpu_us, sample.rate, sample.p50_ms, sample.p99_ms]);
    }

    /// Adds a row to the table that has this head.
    pub fn row(&mut self, head: &'static [&'static str], what: impl Display, values: &[f64]) {
        let values = Vec::from_iter(values.iter().copied().map(round));
        let row = format!("{what} | {}", values.join(" | "));
        match self.tables.iter_mut().find(|table| table.head == head) {
            Some(table) => table.rows.push(row),
            None => self.tables.push(Table { head, rows: vec![row] }),
        }
    }
}

impl Display for Report {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let figures =
            Table { head: &["What", "Figure", "Target", "Result"], rows: self.figures.clone() };
        for Table { head, rows } in self.tables.iter().chain([&figures]) {
            if !rows.is_empty() {
                writeln!(f, "\n| {} |\n|---|{}", head.join(" | "), "--:|".repeat(head.len() - 1))?;
                rows.iter().try_for_each(|row| writeln!(f, "| {row} |"))?;
            }
        }
        Ok(())
    }
}

/// About three significant digits, and a count as it is.
pub fn round(value: f64) -> String {
    let decimals = match value.abs() {
        _ if value.fract() == 0.0 => 0,
        100.0.. => 0,
        10.0.. => 1,
        1.0.. => 2,
        _ => 3,
    };
    format!("{value:.decimals$}")
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_figure_that_could_not_be_measured_misses_its_target() {
        let mut report = Report::default();
        report.judge("fast", 12.345, "×", Target::AtLeast(12.0));
        report.judge("unknown", f64::INFINITY, "×", Target::AtLeast(12.0));
        let text = report.to_string();
        assert!(text.contains("| fast | 12.3× | at least 12× | met |"), "{text}");
        assert!(text.contains("| unknown | inf× | at least 12× | **missed** |"), "{text}");
    }
}
