//! The `when` entries of a row.

use std::ops::Range;

use super::options::{Options, Switch};
use super::{Behaviour, each_name};
use crate::table::Table;

/// A reading has a bit for each entry.
const MAX_ENTRIES: usize = u64::BITS as usize;

#[derive(Clone, Debug, Default)]
pub struct When {
    /// Those of every condition.
    pub tests: Vec<Test>,
    pub entries: Vec<Entry>,
    /// Some test is about operands.
    pub tests_operands: bool,
    /// The bit of each option that a test is about.
    option_bits: u64,
}

#[derive(Clone, Debug)]
pub struct Entry {
    /// It applies if all the tests of any one of these pass.
    pub conditions: Vec<Range<usize>>,
    pub behaviour: Behaviour,
}

/// One part of a condition. Globs are in lower case, and any of them may match.
#[derive(Clone, Debug)]
pub enum Test {
    Given(Switch),
    Value(Switch, Vec<Box<str>>),
    Operand(Vec<Box<str>>),
    MoreOperandsThan(usize),
    Dashes,
}

impl When {
    /// Adds to `options` those that only a condition names.
    pub(super) fn new(table: Table<Behaviour>, options: &mut Options) -> Result<Self, String> {
        if table.0.len() > MAX_ENTRIES {
            return Err(format!("a row may have at most {MAX_ENTRIES} `when` entries"));
        }
        let keys = table.0.iter().flat_map(|(key, _)| key.split_whitespace());
        for test in keys.flat_map(|condition| condition.split('&')) {
            let (names, value) = split_value(test);
            if !names.starts_with("operand") && names != "--" {
                options.mention(names, value.is_some());
            }
        }
        let mut when = Self::default();
        for (key, behaviour) in table.0 {
            let mut conditions = Vec::new();
            for condition in key.split_whitespace() {
                let first = when.tests.len();
                for test in condition.split('&') {
                    let parsed = Test::parse(test, options);
                    when.tests.push(parsed.ok_or(format!("`{condition}` is not a condition"))?);
                }
                conditions.push(first..when.tests.len());
            }
            when.entries.push(Entry { conditions, behaviour });
        }
        for test in &when.tests {
            match test {
                Test::Given(switch) | Test::Value(switch, _) => when.option_bits |= switch.bit,
                Test::Operand(_) | Test::MoreOperandsThan(_) => when.tests_operands = true,
                Test::Dashes => {}
            }
        }
        Ok(when)
    }

    /// A quick test that is true of each option that a condition is about, and of few others.
    pub fn may_be_about(&self, switch: &Switch) -> bool {
        self.option_bits & switch.bit != 0
    }

    /// Whether any condition is about this option.
    pub fn is_about(&self, switch: &Switch) -> bool {
        self.tests.iter().any(|test| match test {
            Test::Given(tested) | Test::Value(tested, _) => tested.is_same(switch),
            _ => false,
        })
    }
}

impl Test {
    fn parse(text: &str, options: &Options) -> Option<Self> {
        if let Some(count) = text.strip_prefix("operands>") {
            return count.parse().ok().map(Self::MoreOperandsThan);
        }
        let globs = |value: &str| value.to_ascii_lowercase().split('|').map(Box::from).collect();
        let switch = |names| options.get(each_name(names).next()?).cloned();
        match split_value(text) {
            ("--", None) => Some(Self::Dashes),
            ("operand", Some(value)) => Some(Self::Operand(globs(value))),
            (names, Some(value)) => Some(Self::Value(switch(names)?, globs(value))),
            (names, None) => Some(Self::Given(switch(names)?)),
        }
    }
}

fn split_value(test: &str) -> (&str, Option<&str>) {
    test.split_once('=').map_or((test, None), |(names, value)| (names, Some(value)))
}
