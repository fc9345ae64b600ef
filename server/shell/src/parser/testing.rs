//! Writes trees as short text, for the tests beside each production.

use callgate_model::{Arena, Budget, Scratch};

use super::{Dialect, Parser};
use crate::syntax::{Node, Part, Simple, TypedRedirect, TypedWord};

/// Parses the source, and shows `look` the parser and the tree.
pub fn with_tree<T>(
    source: &str,
    dialect: Dialect,
    look: impl FnOnce(&Parser<'_>, &Node<'_>) -> T,
) -> T {
    let (arena, budget) = (Arena::new(), Budget::for_request());
    let mut parser = Parser::new(Scratch { arena: &arena, budget: &budget });
    let tree = parser.parse(source, dialect);
    look(&parser, tree)
}

/// Each source has no problem, and gives the tree beside it.
#[track_caller]
pub fn assert_read(cases: &[(&str, &str)]) {
    for (source, expected) in cases {
        let found = with_tree(source, Dialect::Bash, |parser, tree| (parser.problem, node(tree)));
        assert_eq!(found, (None, expected.to_string()), "{source}");
    }
}

/// Each source has a problem.
#[track_caller]
pub fn assert_held(sources: &[&str]) {
    for source in sources {
        assert!(with_tree(source, Dialect::Bash, |parser, _| parser.problem.is_some()), "{source}");
    }
}

pub fn node(tree: &Node<'_>) -> String {
    match tree {
        Node::Simple(command) => simple(command),
        Node::Test(words) => format!("test({})", each(words, word, " ")),
        Node::Keyword(name) => name.to_string(),
        Node::Sequence(nodes) => {
            let commands = nodes.iter().filter(|it| !matches!(it, Node::LineEnd));
            format!("{{{}}}", each(&Vec::from_iter(commands.copied()), node, "; "))
        }
        Node::LineEnd => String::new(),
        Node::Chain(first, links) => {
            node(first) + &each(links, |(how, next)| format!(" {how:?} {}", node(next)), "")
        }
        Node::Pipeline(stages) => format!("pipe({})", each(stages, node, ", ")),
        Node::Not(inner) => format!("not({})", node(inner)),
        Node::Subshell(inner) => format!("sub({})", node(inner)),
        Node::Background(inner) => format!("bg({})", node(inner)),
        Node::Redirected(inner, list) => format!("{} {}", node(inner), each(list, redirect, " ")),
        Node::If(arms, otherwise) => {
            let arms = each(arms, |(test, body)| format!("{}: {}", node(test), node(body)), ", ");
            format!("if({arms}, {})", node(otherwise))
        }
        Node::While(test, body) => format!("while({}: {})", node(test), node(body)),
        Node::For(name, items, body) => {
            format!("for({name} in {}: {})", each(items, word, " "), node(body))
        }
        Node::Function(name, body) => format!("fn({name}: {})", node(body)),
    }
}

fn simple(command: &Simple<'_>) -> String {
    let mut pieces = Vec::new();
    for assignment in command.assignments {
        let operator = if assignment.append { "+=" } else { ":=" };
        pieces.push(format!("{}{operator}{}", assignment.name, word(&assignment.value)));
    }
    pieces.extend(command.words.iter().map(word));
    pieces.extend(command.redirects.iter().map(redirect));
    format!("[{}]", pieces.join(" "))
}

fn redirect(redirect: &TypedRedirect<'_>) -> String {
    format!("{}{:?}:{}", redirect.operator, redirect.kind, word(&redirect.target))
}

/// Quoted text is in `‹›`, and a quoted expansion has a `"` before it.
fn word(word: &TypedWord<'_>) -> String {
    if word.parts.is_empty() {
        word.typed.into()
    } else {
        each(word.parts, part, "").replace("›‹", "")
    }
}

fn part(piece: &Part<'_>) -> String {
    let mark = |quoted: &bool| if *quoted { "\"" } else { "" };
    match piece {
        Part::Bare(text) => text.to_string(),
        Part::Quoted(text) => format!("‹{text}›"),
        Part::Variable { name, quoted } => format!("{}${{{name}}}", mark(quoted)),
        Part::Defaulted { name, otherwise, quoted } => {
            format!("{}${{{name} or {}}}", mark(quoted), word(otherwise))
        }
        Part::Output { of, quoted } => format!("{}${}", mark(quoted), node(of)),
        Part::Process { of, fed } => format!("{}{}", if *fed { '>' } else { '<' }, node(of)),
        Part::OnlyInZsh(inner) => format!("zsh({})", part(inner)),
        Part::Opaque(opaque) => {
            let kind = if opaque.has_arithmetic { "math" } else { "opaque" };
            let sets = opaque.sets.map_or(String::new(), |name| format!(" sets {name}"));
            format!("{kind}({}{sets})", each(opaque.inner, part, ""))
        }
    }
}

fn each<T>(items: &[T], show: impl Fn(&T) -> String, separator: &str) -> String {
    items.iter().map(show).collect::<Vec<_>>().join(separator)
}
