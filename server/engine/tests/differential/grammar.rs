//! Draws shell lines from `grammar.txt`.

use std::collections::HashMap;

/// Past this many nested rules, each rule takes its first template.
const DEPTH: usize = 9;

pub struct Line {
    pub text: String,
    /// It holds a program or a script that is unknown on purpose.
    pub unknown: bool,
}

/// Each rule's templates, repeated by weight.
pub struct Grammar(HashMap<&'static str, Vec<&'static str>>);

impl Grammar {
    pub fn load() -> Self {
        let mut rules = HashMap::<_, Vec<_>>::new();
        let mut rule = "";
        for line in include_str!("grammar.txt").lines() {
            if let Some(choice) = line.strip_prefix("  ") {
                let (weight, template) = choice.split_once(' ').unwrap();
                let copies = std::iter::repeat_n(template, weight.parse().unwrap());
                rules.entry(rule).or_default().extend(copies);
            } else if !line.starts_with('#') {
                rule = line.trim_end_matches(':');
            }
        }
        Self(rules)
    }

    /// The line that `seed` stands for, drawn from this rule.
    pub fn line(&self, rule: &str, seed: u64) -> Line {
        let mut draw = Draw { grammar: self, state: seed, uses: 0, unknown: false };
        let text = draw.expand(rule, 0).replace('⏎', "\n").replace('⇥', "\t").replace('␍', "\r");
        Line { text, unknown: draw.unknown }
    }
}

struct Draw<'a> {
    grammar: &'a Grammar,
    state: u64,
    uses: usize,
    unknown: bool,
}

impl Draw<'_> {
    fn expand(&mut self, rule: &str, depth: usize) -> String {
        self.unknown |= rule.starts_with("unknown");
        self.uses += 1;
        let number = self.uses;
        let templates = &self.grammar.0[rule];
        let choice = if depth < DEPTH { self.below(templates.len()) } else { 0 };
        let mut pieces = templates[choice].split('‹');
        let mut text = pieces.next().unwrap().to_owned();
        for piece in pieces {
            let (slot, literal) = piece.split_once('›').unwrap();
            text += &match slot.split_at(1) {
                ("#", _) => number.to_string(),
                ("'", rule) => format!("'{}'", self.expand(rule, depth + 1).replace('\'', r"'\''")),
                ("\"", rule) => format!("\"{}\"", escape(&self.expand(rule, depth + 1), "\\\"$`")),
                ("$", rule) => format!("$'{}'", escape(&self.expand(rule, depth + 1), "\\'")),
                _ => self.expand(slot, depth + 1),
            };
            text += literal;
        }
        text
    }

    /// SplitMix64, so that a seed means the same line in every release of every library.
    fn below(&mut self, limit: usize) -> usize {
        self.state = self.state.wrapping_add(0x9e37_79b9_7f4a_7c15);
        let mixed = (self.state ^ (self.state >> 30)).wrapping_mul(0xbf58_476d_1ce4_e5b9);
        let mixed = (mixed ^ (mixed >> 27)).wrapping_mul(0x94d0_49bb_1331_11eb);
        ((mixed ^ (mixed >> 31)) % limit as u64) as usize
    }
}

fn escape(text: &str, special: &str) -> String {
    text.chars().flat_map(|c| special.contains(c).then_some('\\').into_iter().chain([c])).collect()
}
