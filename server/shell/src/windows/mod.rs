//! Reads the plain part of PowerShell and of `cmd` into the same [syntax tree](crate::syntax) as bash.
//!
//! Whatever else a text has is a problem, which holds the call. The commands around it are still
//! read, since a deny in them beats the hold.
//!
//! ```text
//! tokens → cmdlets (one name and spelling for each) → a tree
//! ```

mod cmdlets;
mod options;
mod tokens;

use std::mem;

use callgate_model::{Dialect, Operator, Position, Scratch};

use crate::syntax::{Node, Part, Redirection, Simple, TypedRedirect, TypedWord};
pub use cmdlets::cmdlet_name;
pub(crate) use cmdlets::warm_up;
pub(crate) use options::with_options_spelt_out;
use tokens::{Piece, Token};

/// What a byte costs: every other one may start a word or a command.
const BYTE_STEPS: usize = 256;

/// The reading of one text.
struct Reader<'a> {
    scratch: Scratch<'a>,
    is_cmd: bool,
    /// All that it has met is of the part that is read.
    is_plain: bool,
    /// An earlier command of this pipeline passes on files, and not text.
    is_piped_files: bool,
}

/// What can be made of `source`, which is the text with this number, and why that may not be all.
pub(crate) fn parse<'a>(
    scratch: Scratch<'a>,
    source: &'a str,
    dialect: Dialect,
    script: u32,
) -> (&'a Node<'a>, Option<&'static str>) {
    if scratch.charge(BYTE_STEPS.saturating_mul(source.len())).is_err() {
        return (&Node::NOTHING, Some("it is too large to read"));
    }
    let is_cmd = dialect == Dialect::Cmd;
    let mut reader = Reader { scratch, is_cmd, is_plain: true, is_piped_files: false };
    let tokens = reader.tokens(source);
    let commands = reader.commands(&tokens, script);
    let problem = match is_cmd {
        true => "it gives cmd more than plain words",
        false => "it has a form of PowerShell that is not read",
    };
    (scratch.arena.alloc(reader.tree(&commands)), (!reader.is_plain).then_some(problem))
}

impl<'a> Reader<'a> {
    fn commands(&mut self, tokens: &[Token<'a>], script: u32) -> Vec<&'a Simple<'a>> {
        let mut commands = Vec::new();
        let mut position = Position { script, ..Position::default() };
        let (mut pieces, mut redirects) = (Vec::new(), Vec::new());
        let mut rest = tokens.iter().chain(&[Token::Join(Operator::Then)]).peekable();
        while let Some(token) = rest.next() {
            match *token {
                Token::Word(piece) => pieces.push(piece),
                Token::Redirect(operator) => {
                    match rest.next_if(|it| matches!(it, Token::Word(_))) {
                        Some(Token::Word(file)) => redirects.push(self.redirect(operator, file)),
                        _ => self.is_plain = false,
                    }
                }
                // A line may end after an operator.
                Token::Join(next) if pieces.is_empty() && redirects.is_empty() => {
                    if next != Operator::Then {
                        (self.is_plain, position.after) = (false, next);
                    }
                }
                Token::Join(next) => {
                    let arena = self.scratch.arena;
                    let words =
                        self.words(mem::take(&mut pieces), position.after == Operator::Pipe);
                    let redirects = arena.alloc_slice_fill_iter(mem::take(&mut redirects));
                    commands.push(&*arena.alloc(Simple {
                        assignments: &[],
                        words,
                        redirects,
                        position,
                    }));
                    position = Position { script, index: position.index + 1, after: next };
                }
            }
        }
        commands
    }

    fn redirect(&mut self, operator: &'a str, file: &Piece<'a>) -> TypedRedirect<'a> {
        let feeds = operator == "<";
        let kind = if feeds { Redirection::Read } else { Redirection::Write };
        let text = if file.is_null() { "/dev/null" } else { self.path(file.text) };
        let target = self.word(&Piece { text, ..*file }, true);
        TypedRedirect { operator, kind, target, feeds, variable: None, body: None }
    }

    fn word(&self, piece: &Piece<'a>, may_be_glob: bool) -> TypedWord<'a> {
        let is_glob = may_be_glob && piece.text.contains(['*', '?', '[']);
        let part = if is_glob { Part::Bare(piece.text) } else { Part::Quoted(piece.text) };
        TypedWord { typed: piece.typed, parts: self.scratch.arena.alloc([part]) }
    }

    /// Pipes bind tighter than `&&` and `||`, and those than `;`.
    fn tree(&self, commands: &[&'a Simple<'a>]) -> Node<'a> {
        let arena = self.scratch.arena;
        let mut statements = Vec::new();
        for chain in commands.chunk_by(|_, next| next.position.after != Operator::Then) {
            let mut links = Vec::new();
            for stages in chain.chunk_by(|_, next| next.position.after == Operator::Pipe) {
                let nodes = arena.alloc_slice_fill_iter(stages.iter().map(|it| Node::Simple(it)));
                match stages {
                    [only] => links.push((only.position.after, Node::Simple(only))),
                    [first, ..] => links.push((first.position.after, Node::Pipeline(nodes))),
                    [] => {}
                }
            }
            if let [(_, first), rest @ ..] = &*arena.alloc_slice_copy(&links) {
                statements.push(Node::Chain(first, rest));
            }
        }
        Node::Sequence(arena.alloc_slice_copy(&statements))
    }
}
