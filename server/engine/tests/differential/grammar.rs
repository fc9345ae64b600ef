//! Draws shell lines from `grammar.txt`.

use std::collections::HashMap;

use crate::sandbox::Shell;

/// Past this many nested rules, each rule takes its first template.
const DEPTH: usize = 9;
/// One draw in this many for dash may take a form that dash lacks.
const BASH_FORM_ODDS: usize = 40;

pub struct Line {
    pub text: String,
    /// It holds a program or a script that is unknown on purpose.
    pub unknown: bool,
}

/// Each rule's templates, repeated by weight.
pub struct Grammar(HashMap<&'static str, Vec<Template>>);

#[derive(Clone, Copy)]
struct Template {
    text: &'static str,
    /// The letter after its weight, if any.
    owner: &'static str,
}

impl Grammar {
    pub fn load() -> Self {
        let mut rules = HashMap::<_, Vec<_>>::new();
        let mut rule = "";
        for line in include_str!("grammar.txt").lines() {
            if let Some(choice) = line.strip_prefix("  ") {
                let (weight, text) = choice.split_once(' ').unwrap();
                let (weight, owner) =
                    weight.split_at(weight.trim_end_matches(['b', 'd', 'z']).len());
                let template = Template { text, owner };
                let copies = std::iter::repeat_n(template, weight.parse().unwrap());
                rules.entry(rule).or_default().extend(copies);
            } else if !line.starts_with('#') {
                rule = line.trim_end_matches(':');
            }
        }
        Self(rules)
    }

    /// The line that `seed` stands for, drawn from this rule.
    pub fn line(&self, rule: &str, shell: Shell, seed: u64) -> Line {
        let mut draw = Draw { grammar: self, shell, state: seed, uses: 0, unknown: false };
        let text = draw.expand(rule, 0).replace('⏎', "\n").replace('⇥', "\t").replace('␍', "\r");
        Line { text, unknown: draw.unknown }
    }
}

struct Draw<'a> {
    grammar: &'a Grammar,
    shell: Shell,
    state: u64,
    uses: usize,
    unknown: bool,
}

impl Draw<'_> {
    fn expand(&mut self, rule: &str, depth: usize) -> String {
        self.unknown |= rule.starts_with("unknown");
        self.uses += 1;
        let number = self.uses;
        let outer_shell = self.shell;
        if rule.starts_with("posix") {
            self.shell = Shell::Dash;
        }
        let mut pieces = self.choose(rule, depth).split('‹');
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
        self.shell = outer_shell;
        text
    }

    fn choose(&mut self, rule: &str, depth: usize) -> &'static str {
        let may_be_bash = self.shell == Shell::Dash && self.below(BASH_FORM_ODDS) == 0;
        let owners = match self.shell {
            Shell::Bash => ["", "b", "b"],
            Shell::Zsh => ["", "b", "z"],
            Shell::Dash if may_be_bash => ["", "b", "d"],
            Shell::Dash => ["", "d", "d"],
        };
        let templates =
            Vec::from_iter(self.grammar.0[rule].iter().filter(|it| owners.contains(&it.owner)));
        let template = templates[if depth < DEPTH { self.below(templates.len()) } else { 0 }];
        self.unknown |= self.shell == Shell::Dash && template.owner == "b";
        template.text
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
