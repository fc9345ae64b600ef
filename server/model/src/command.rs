//! One simple command.

use crate::program::Program;
use crate::{FilePath, Form, Scratch, Text, Word};

const WINDOWS_SUFFIXES: [&str; 4] = [".exe", ".cmd", ".bat", ".ps1"];
/// Where a program of a known name can be taken to be that program.
const SYSTEM_DIRECTORIES: [&str; 3] = ["/bin/", "/usr/bin/", "/usr/local/bin/"];

/// A simple command. It has words, assignments or both.
#[derive(Clone, Copy, Debug, Default)]
pub struct Command<'a> {
    /// The variables that are set for it, those of its wrappers first.
    pub assignments: &'a [Assignment<'a>],
    /// Its program, and the words after it.
    pub words: &'a [Word<'a>],
    /// Its own redirects.
    pub redirects: &'a [Redirect<'a>],
    /// The program in lower case, without its directory, Windows suffix or `@version`.
    pub name: Text<'a>,
    /// The canonical name of the program that it means: `docker` for `docker-compose`.
    pub canonical_name: Text<'a>,
    /// The files that it runs by a path.
    pub scripts: &'a [ScriptFile<'a>],
    /// The words of another form that does what this one does, and that a deny also reaches it by.
    pub twin: &'a [Word<'a>],
    /// Its words name a file to write, or make it write what it reads.
    pub is_given_write: bool,
    /// The words, with one space between each two.
    pub text: Text<'a>,
    /// Its row of the program table.
    pub program: Option<&'a Program>,
    /// What its words were found to mean as its line was read, if there is one way to read them.
    pub only_form: Option<&'a Form<'a>>,
    /// The first word after the leading options that change nothing, as in `git --no-pager log`.
    pub first_operand: usize,
    /// The variables that it sets for later commands and that are not harmless: each as `NAME=`, or
    /// as typed if its name is not known.
    pub exports: &'a [Text<'a>],
    /// What is known of the text on its standard input.
    pub input: Text<'a>,
    /// The command that runs it.
    pub wrapper: Option<&'a Command<'a>>,
    /// A launcher runs it in a container or on a host, so its paths may not be ours.
    pub is_elsewhere: bool,
    /// Where it works, after options such as `git -C`. Empty if it has no row.
    pub directory: Text<'a>,
    /// Where it stands in its line.
    pub position: Position,
}

/// A program with a directory, or a script that an interpreter is handed.
#[derive(Clone, Copy, Debug)]
pub struct ScriptFile<'a> {
    /// The index of the word that names it.
    pub at: usize,
    /// Where that word leads.
    pub file: &'a FilePath<'a>,
    /// It leads there through a symlink, or by a suffix that the interpreter adds.
    pub is_indirect: bool,
}

/// A variable that is set for a command.
#[derive(Clone, Copy, Debug)]
pub struct Assignment<'a> {
    /// The variable.
    pub name: Text<'a>,
    /// `name=value`.
    pub word: Word<'a>,
    /// The table of variables says that it picks no code to run.
    pub is_harmless: bool,
}

/// A redirect, with its target expanded.
#[derive(Clone, Copy, Debug)]
pub struct Redirect<'a> {
    /// With any descriptor, as in `2>>`. A heredoc's ends in its delimiter.
    pub operator: &'a str,
    /// Empty for a heredoc.
    pub target: Word<'a>,
}

/// Where a command stands among its neighbours.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Position {
    /// Which text it is in: the line itself, or one substitution or script within it.
    pub script: u32,
    /// How many simple commands of that text come before it.
    pub index: u32,
    /// What joins it to the command before.
    pub after: Operator,
}

/// What joins two commands.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Operator {
    /// `;`, `&` or a new line.
    #[default]
    Then,
    /// `&&`.
    And,
    /// `||`.
    Or,
    /// `|` or `|&`.
    Pipe,
}

impl<'a> Command<'a> {
    /// A command of these words, and nothing else.
    pub fn new(scratch: Scratch<'a>, words: &'a [Word<'a>]) -> Self {
        let name = words.first().map_or(Text::default(), |word| program_name(scratch, word.text));
        Self {
            words,
            name,
            canonical_name: name,
            text: Self::text_of(scratch, words),
            first_operand: 1,
            ..Self::default()
        }
    }

    /// The text of these words with one space between each two, empty words included.
    pub fn text_of(scratch: Scratch<'a>, words: &[Word<'a>]) -> Text<'a> {
        Text::spaced(scratch, words, |word| word.text)
    }

    /// The program as it is written, with any directory. Empty if it only assigns.
    pub fn path(&self) -> Text<'a> {
        self.words.first().map_or(Text::default(), |word| word.text)
    }

    /// Whether its program is written with a directory.
    pub fn has_directory(&self) -> bool {
        self.path() != self.name && self.path().contains_any(&['/', '\\'])
    }

    /// Whether it is the program that its name says, and not another file of that name.
    pub fn is_system_program(&self) -> bool {
        if self.path() == self.name && self.name.is_known() {
            return true;
        }
        // A cmdlet's name has capitals.
        if self.name.contains("-")
            && self.path().encoded().eq_ignore_ascii_case(self.name.encoded())
        {
            return true;
        }
        let directory = self.name.known().and_then(|name| self.path().strip_suffix(name));
        directory.is_some_and(|directory| SYSTEM_DIRECTORIES.iter().any(|each| directory == *each))
    }

    /// The words after the program.
    pub fn arguments(&self) -> &'a [Word<'a>] {
        self.words.split_first().map_or(&[], |(_, arguments)| arguments)
    }

    /// Whether every word is known, and none is a glob.
    pub fn is_literal(&self) -> bool {
        self.words.iter().all(|word| word.is_known() && !word.is_glob)
    }

    /// Whether its first operand picks what it does: by the table, or else by the look of it.
    pub fn has_subcommand(&self) -> bool {
        match self.program {
            Some(row) if row.subcommands.is_some() => true,
            Some(row) if row.behaviour(0, |it| it.operands.as_ref()).is_some() => false,
            _ => {
                let first = self.arguments().iter().find(|word| !word.is_option());
                first.is_some_and(|word| !word.text.contains_any(&['.', '/']))
            }
        }
    }

    /// Whether an option before the subcommand takes the next word, if that is known.
    pub fn takes_next(&self, option: Text<'_>) -> Option<bool> {
        match self.program {
            Some(row) => row.takes_next(option),
            None => option.contains("=").then_some(false),
        }
    }

    /// The assignments that could pick code to run.
    pub fn risky_assignments(&self) -> impl Iterator<Item = &'a Assignment<'a>> + Clone + use<'a> {
        self.assignments.iter().filter(|assignment| !assignment.is_harmless)
    }

    /// Whether it sets a variable that is not harmless, for itself or for later commands.
    pub fn has_risky_assignment(&self) -> bool {
        !self.exports.is_empty() || self.risky_assignments().next().is_some()
    }
}

fn program_name<'a>(scratch: Scratch<'a>, path: Text<'a>) -> Text<'a> {
    let is_plain = |byte: &u8| matches!(byte, b'a'..=b'z' | b'0'..=b'9' | b'-' | b'_');
    if path.encoded().iter().all(is_plain) { path } else { name_in(scratch, path) }
}

#[cold]
fn name_in<'a>(scratch: Scratch<'a>, path: Text<'a>) -> Text<'a> {
    let name = path.after_last(&['/', '\\']).folded(scratch);
    let name = WINDOWS_SUFFIXES.iter().find_map(|suffix| name.strip_suffix(suffix)).unwrap_or(name);
    // Launchers take `name@version`.
    let unversioned = name.before_first(&['@']);
    if unversioned.is_empty() { name } else { unversioned }
}
