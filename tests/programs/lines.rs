//! Draws lines from `lines.txt`.

use std::collections::HashMap;

use crate::random::Random;

/// Each rule's templates.
pub struct Grammar(HashMap<&'static str, Vec<&'static str>>);

impl Grammar {
    /// Without the templates that run one of the `missing` programs.
    pub fn load(missing: &[&str]) -> Self {
        let mut rules = HashMap::<_, Vec<_>>::new();
        let mut rule = "";
        for line in include_str!("lines.txt").lines() {
            if let Some(template) = line.strip_prefix("  ") {
                let runs = |name: &&str| template.split([' ', '‹', '›']).any(|word| word == *name);
                if !missing.iter().any(runs) {
                    rules.entry(rule).or_default().push(template);
                }
            } else if !line.starts_with('#') {
                rule = line.trim_end_matches(':');
            }
        }
        Self(rules)
    }

    /// Expands a rule, for a tree whose denied file is at `file`.
    pub fn draw(&self, rule: &str, file: &str, random: &mut Random) -> String {
        let (folder, name) = file.rsplit_once('/').unwrap_or((".", file));
        let template = match rule {
            "FILE" => return file.into(),
            "FOLDER" => return folder.into(),
            "TOP" => return folder.split('/').next().unwrap().into(),
            "NAME" => return name.into(),
            "BLURRED" => {
                return Vec::from_iter(file.split('/').map(|it| blur(it, random))).join("/");
            }
            "BLURRED_NAME" => return blur(name, random),
            _ => random.pick(&self.0[rule]),
        };
        let mut pieces = template.split('‹');
        let mut text = pieces.next().unwrap().to_owned();
        for piece in pieces {
            let (rule, literal) = piece.split_once('›').unwrap();
            text += &self.draw(rule, file, random);
            text += literal;
        }
        text
    }
}

/// A glob that matches a name. Two characters of a hidden name stay, so that it cannot match `..`.
fn blur(name: &str, random: &mut Random) -> String {
    let first = if name.starts_with('.') { 2 } else { 0 };
    let (before, rest) = name.split_at(first + random.below(name.len() - first));
    let (character, after) = rest.split_at(1);
    match random.below(5) {
        0 => format!("{before}*"),
        1 => format!("{before}?{after}"),
        2 => format!("{before}[{character}z]{after}"),
        3 => format!("{before}*{after}"),
        _ => format!("{before}[!z]{after}"),
    }
}
