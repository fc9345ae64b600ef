//! What a replay found.

use std::cmp::Reverse;
use std::collections::{BTreeMap, BTreeSet};
use std::io::{self, Write};

use callgate_engine::{Decision, Escaped, Policy, RuleRef, Verdict};
use foldhash::HashMap;
use serde::Serialize;
use serde_json::{Value, json};

use super::advice::{Advice, Prompts};
use super::fields::Lack;
use crate::cli::print::{self, count, plain};

#[derive(Default)]
pub struct Tally {
    verdicts: BTreeMap<Verdict, usize>,
    /// For each rule, the calls in which it decided some action.
    hits: HashMap<RuleRef, usize>,
    prompts: Prompts,
    /// The calls that another policy decides otherwise, if there is another.
    pub changes: Option<Vec<Change>>,
    pub masked: usize,
    /// Calls whose entries were cut to the size limit.
    pub truncated: usize,
    /// Calls that were logged before their tool had a row.
    without_input: usize,
    /// For a field that a policy reads, the calls that were logged without it, or with it masked.
    missing_fields: BTreeMap<String, usize>,
    altered_fields: BTreeMap<String, usize>,
    pub dropped: usize,
    pub unreadable: usize,
}

#[derive(Serialize)]
pub struct Change {
    /// The log and the line in it.
    pub at: String,
    pub tool: String,
    pub input: String,
    pub from: Verdict,
    pub to: Verdict,
    /// Why the other policy decides as it does.
    pub reason: String,
}

/// A finished tally.
pub struct Summary {
    tally: Tally,
    hits: Vec<(RuleRef, usize)>,
    never_hit: Vec<RuleRef>,
    advice: Vec<Advice>,
}

impl Tally {
    pub fn add(&mut self, policy: &Policy, decision: Decision) {
        *self.verdicts.entry(decision.verdict).or_default() += 1;
        self.prompts.add(policy, &decision);
        for rule in BTreeSet::from_iter(decision.trace.into_iter().filter_map(|step| step.rule)) {
            *self.hits.entry(rule).or_default() += 1;
        }
    }

    pub fn add_lack(&mut self, lack: Lack) {
        *match lack {
            Lack::Input => &mut self.without_input,
            Lack::Missing(field) => self.missing_fields.entry(field).or_default(),
            Lack::Altered(field) => self.altered_fields.entry(field).or_default(),
        } += 1;
    }

    /// The calls that were read, and not replayed.
    pub fn skipped(&self) -> usize {
        let for_fields: usize =
            self.missing_fields.values().chain(self.altered_fields.values()).sum();
        self.masked + self.truncated + self.without_input + for_fields
    }

    pub fn calls(&self) -> usize {
        self.verdicts.values().sum()
    }

    fn got(&self, verdict: Verdict) -> usize {
        self.verdicts.get(&verdict).copied().unwrap_or_default()
    }

    pub fn finish(mut self, written: Vec<Vec<RuleRef>>, most_advice: usize) -> Summary {
        let is_hit = |uses: &Vec<RuleRef>| uses.iter().any(|rule| self.hits.contains_key(rule));
        let unused = written.into_iter().filter(|uses| !is_hit(uses));
        let never_hit = unused.filter_map(|uses| uses.into_iter().next()).collect();
        let mut hits = Vec::from_iter(self.hits.drain());
        hits.sort_by(|(a, a_hits), (b, b_hits)| (Reverse(a_hits), a).cmp(&(Reverse(b_hits), b)));
        let advice = std::mem::take(&mut self.prompts).advice(most_advice);
        Summary { tally: self, hits, never_hit, advice }
    }
}

const VERDICTS: [Verdict; 3] = [Verdict::Allow, Verdict::Ask, Verdict::Deny];

impl Summary {
    pub fn json(&self) -> Value {
        let Self { tally, hits, never_hit, advice } = self;
        let rule = |rule: &RuleRef, hits| json!({"file": rule.file, "location": rule.location, "text": rule.text, "hits": hits});
        let rules = hits.iter().map(|(each, hits)| rule(each, *hits));
        json!({
            "calls": tally.calls(),
            "verdicts": BTreeMap::from(VERDICTS.map(|verdict| (verdict, tally.got(verdict)))),
            "masked": tally.masked,
            "truncated": tally.truncated,
            "without_input": tally.without_input,
            "missing_fields": tally.missing_fields,
            "altered_fields": tally.altered_fields,
            "dropped": tally.dropped,
            "unreadable": tally.unreadable,
            "rules": Vec::from_iter(rules.chain(never_hit.iter().map(|each| rule(each, 0)))),
            "suggestions": advice,
            "changes": tally.changes,
        })
    }

    /// Writes the changes first, and the counts last, so that they stay on the screen.
    pub fn write(&self, out: &mut impl Write) -> io::Result<()> {
        let Self { tally, hits, never_hit, advice } = self;
        let changes = tally.changes.iter().flatten().map(|change| {
            let (from, to, Change { at, tool, input, .. }) =
                (plain(&change.from), plain(&change.to), change);
            format!("  {from:>5} -> {to:5}  {at}  {tool}  {input}")
        });
        section(out, "Verdicts that would change", changes)?;
        let hits = hits.iter().map(|(rule, hits)| format!("{hits:7}  {}", print::rule(rule)));
        section(out, "Calls in which each rule decided", hits)?;
        section(out, "Never hit", never_hit.iter().map(|rule| format!("  {}", print::rule(rule))))?;
        let advice = advice.iter().map(|Advice { tool, pattern, prompts }| {
            format!("{prompts:7}  {tool}: {{{}: allow}}", json!(pattern))
        });
        section(out, "Prompts that a narrow rule would remove", advice)?;

        let calls = tally.calls();
        let shares = VERDICTS.map(|verdict| {
            let share = 100.0 * tally.got(verdict) as f64 / calls.max(1) as f64;
            format!("{} {} ({share:.1}%)", tally.got(verdict), plain(&verdict))
        });
        writeln!(out, "{}: {}", count(calls, "call"), shares.join(", "))?;
        if let Some(changes) = &tally.changes {
            writeln!(out, "{} would change", count(changes.len(), "verdict"))?;
        }
        let Tally { masked, truncated, dropped, unreadable, without_input, .. } = tally;
        if masked + truncated + dropped + unreadable + without_input > 0 {
            writeln!(
                out,
                "not replayed: {masked} masked, {unreadable} unreadable, {dropped} dropped from the log, \
                 {without_input} logged without their input, {truncated} truncated"
            )?;
        }
        for (field, &calls) in &tally.missing_fields {
            let (calls, field) = (count(calls, "call"), Escaped(field));
            writeln!(
                out,
                "not replayed: {calls} logged without `{field}`, which `serve --audit-whole-input` would log"
            )?;
        }
        for (field, &calls) in &tally.altered_fields {
            let (calls, field) = (count(calls, "call"), Escaped(field));
            writeln!(out, "not replayed: {calls} in which `{field}` is masked or left out")?;
        }
        Ok(())
    }
}

fn section(
    out: &mut impl Write,
    title: &str,
    lines: impl Iterator<Item = String>,
) -> io::Result<()> {
    let mut lines = lines.peekable();
    if lines.peek().is_none() {
        return Ok(());
    }
    writeln!(out, "{title}:")?;
    lines.try_for_each(|line| writeln!(out, "{}", Escaped(&line)))?;
    writeln!(out)
}
