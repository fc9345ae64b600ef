//! What is known of a shell at one point of a line.
//!
//! A state never changes: each method makes a new one, or gives the old one back if the budget
//! cannot pay.

use bumpalo::collections::Vec as List;
use callgate_model::{PathResolver, Scratch, Text, Unknown, Word};

use super::globs::GlobOptions;
use crate::syntax::Node;

/// How many variables, and how many functions, are followed.
const MAX_NAMES: usize = 64;

pub(super) const HOME: Text<'_> = Text::new("HOME");
/// Windows' name for the home directory.
pub(super) const USERPROFILE: Text<'_> = Text::new("USERPROFILE");
pub(super) const OLDPWD: Text<'_> = Text::new("OLDPWD");
const PWD: Text<'_> = Text::new("PWD");
/// A value of which nothing is known.
pub(super) const ANY_VALUE: Word<'_> = Word::unknown(Unknown::Word);

#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(super) struct ShellState<'a> {
    /// Normalised.
    pub cwd: Text<'a>,
    /// What `pushd` left behind, latest last.
    pub directory_stack: &'a [Text<'a>],
    /// Sorted by name. Nothing is known of a variable that is not here.
    pub variables: &'a [Variable<'a>],
    /// `$1` and on, if they are known.
    pub arguments: Option<&'a [Word<'a>]>,
    pub functions: &'a [Function<'a>],
    /// Any variable may change unseen from here on, as through a name reference.
    pub has_lost_track_of_variables: bool,
    /// `exec` has given the shell another input.
    pub input_is_replaced: bool,
    pub globs: GlobOptions,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) struct Variable<'a> {
    pub name: Text<'a>,
    pub value: Word<'a>,
    /// It has an attribute, such as read-only, by which it may not take the value that it is given.
    pub has_attribute: bool,
}

/// A function or an alias.
#[derive(Clone, Copy, Debug)]
pub(super) struct Function<'a> {
    pub name: Text<'a>,
    /// None where it is not known which body, if any, the name has.
    pub body: Option<&'a Node<'a>>,
}

impl PartialEq for Function<'_> {
    fn eq(&self, other: &Self) -> bool {
        self.name == other.name
            && self.body.map(std::ptr::from_ref) == other.body.map(std::ptr::from_ref)
    }
}

impl<'a> ShellState<'a> {
    pub fn at_start(paths: &PathResolver<'a>) -> &'a Self {
        let arena = paths.scratch().arena;
        let value = Word { text: paths.home(), ..Word::default() };
        let home = Variable { name: HOME, value, has_attribute: false };
        let variables: &[_] = if paths.is_windows() {
            arena.alloc([home, Variable { name: USERPROFILE, ..home }])
        } else {
            arena.alloc([home])
        };
        arena.alloc(Self { cwd: paths.cwd(), variables, ..Self::default() })
    }

    /// What it costs to look for a variable or a function by this name.
    pub fn lookup_steps(&self, name: Text<'_>) -> usize {
        name.len() + (self.variables.len() + self.functions.len()) * (4 + name.len() / 16)
    }

    pub fn variable(&self, name: Text<'_>) -> Option<&'a Variable<'a>> {
        self.variables.iter().find(|variable| variable.name == name)
    }

    /// Whether the line has set this variable.
    pub fn has_set(&self, name: &str) -> bool {
        self.variable(Text::new(name)).is_some()
    }

    /// What `$name` expands to.
    pub fn value(&self, scratch: Scratch<'a>, name: Text<'_>) -> Word<'a> {
        if scratch.charge(self.lookup_steps(name)).is_err() {
            return ANY_VALUE;
        }
        match name.known() {
            Some(
                "?" | "$" | "!" | "#" | "RANDOM" | "SECONDS" | "LINENO" | "PPID" | "UID" | "EUID",
            ) => return Word::unknown(Unknown::Number),
            // The shell sets these itself, whatever they were given.
            Some("_" | "REPLY" | "OPTARG" | "MAPFILE" | "BASH_REMATCH" | "BASH_COMMAND") | None => {
                return ANY_VALUE;
            }
            Some(name) if let Some(argument) = self.argument(scratch, name) => return argument,
            Some(_) => {}
        }
        match self.variable(name) {
            _ if self.has_lost_track_of_variables => ANY_VALUE,
            Some(variable) => variable.value,
            None if name == PWD => self.directory(),
            None => ANY_VALUE,
        }
    }

    /// `$1` or a later one, if `name` is a number and it is known which word that is.
    fn argument(&self, scratch: Scratch<'a>, name: &str) -> Option<Word<'a>> {
        let arguments = self.arguments?;
        let index = name.parse::<usize>().ok()?.checked_sub(1)?;
        scratch.charge(2 * index.min(arguments.len())).ok()?;
        if arguments.iter().take(index + 1).any(|each| each.unknown == Unknown::Words) {
            return None;
        }
        Some(arguments.get(index).copied().unwrap_or(Word::known("")))
    }

    /// The working directory, as a value.
    pub fn directory(&self) -> Word<'a> {
        Word::of(self.cwd, Unknown::Name)
    }

    /// With a variable given this value.
    pub fn with_value(&'a self, scratch: Scratch<'a>, name: Text<'a>, value: Word<'a>) -> &'a Self {
        let has_attribute = self.variable(name).is_some_and(|variable| variable.has_attribute);
        let mut value = if has_attribute { ANY_VALUE } else { value };
        value.typed = Text::default();
        value.unknown = value.unknown.min(Unknown::Word);
        self.with_variable(scratch, name, Some(&Variable { name, value, has_attribute }))
    }

    /// With this variable in place of the one of that name, or with nothing known of it.
    pub fn with_variable(
        &'a self,
        scratch: Scratch<'a>,
        name: Text<'_>,
        variable: Option<&Variable<'a>>,
    ) -> &'a Self {
        let bytes = size_of::<Self>() + size_of::<Variable<'_>>() + size_of_val(self.variables);
        if scratch.charge(bytes + 2 * self.lookup_steps(name)).is_err() {
            return self;
        }
        let (before, rest) =
            self.variables.split_at(self.variables.partition_point(|other| other.name < name));
        let after = match rest {
            [old, after @ ..] if old.name == name => after,
            _ => rest,
        };
        let count = before.len() + usize::from(variable.is_some()) + after.len();
        if count > MAX_NAMES {
            return self.losing_track_of_variables(scratch);
        }
        let mut variables = List::with_capacity_in(count, scratch.arena);
        variables.extend_from_slice_copy(before);
        variables.extend(variable.copied());
        variables.extend_from_slice_copy(after);
        scratch.arena.alloc(Self { variables: variables.into_bump_slice(), ..*self })
    }

    pub fn losing_track_of_variables(&'a self, scratch: Scratch<'a>) -> &'a Self {
        if self.has_lost_track_of_variables {
            return self;
        }
        scratch.arena.alloc(Self { has_lost_track_of_variables: true, ..*self })
    }

    /// After a script has had the chance to set any variable but the home directory.
    pub fn with_values_forgotten(&'a self, scratch: Scratch<'a>) -> &'a Self {
        if scratch.charge(size_of::<Self>() + size_of_val(self.variables)).is_err() {
            return self;
        }
        let variables = scratch.arena.alloc_slice_copy(self.variables);
        for variable in variables.iter_mut().filter(|variable| variable.name != HOME) {
            variable.value = ANY_VALUE;
        }
        scratch.arena.alloc(Self { variables, ..*self })
    }

    /// After a move to the normalised `cwd`.
    pub fn moved_to(&'a self, scratch: Scratch<'a>, cwd: Text<'a>) -> Self {
        let mut state = self.with_value(scratch, OLDPWD, self.directory());
        if state.variable(PWD).is_some() {
            state = state.with_variable(scratch, PWD, None);
        }
        Self { cwd, ..*state }
    }

    pub fn function(&self, name: Text<'_>) -> Option<&'a Function<'a>> {
        self.functions.iter().find(|function| function.name == name)
    }

    /// With this function in place of the one of that name, or with none. Gives nothing if there
    /// would be too many.
    pub fn with_function(
        &self,
        scratch: Scratch<'a>,
        name: Text<'_>,
        function: Option<Function<'a>>,
    ) -> Option<&'a Self> {
        let bytes = size_of::<Self>() + size_of::<Function<'_>>() + size_of_val(self.functions);
        scratch.charge(bytes + self.lookup_steps(name)).ok()?;
        let mut functions = List::with_capacity_in(self.functions.len() + 1, scratch.arena);
        functions.extend(self.functions.iter().filter(|other| other.name != name).copied());
        functions.extend(function);
        if functions.len() > MAX_NAMES {
            return None;
        }
        Some(scratch.arena.alloc(Self { functions: functions.into_bump_slice(), ..*self }))
    }
}
