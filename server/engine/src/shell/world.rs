//! What is known of a shell's state.
//!
//! A line can reach a point in several states (`cd a; …` may or may not have moved), so each
//! command is judged once in every world that it could run in.

use bumpalo::Bump;
use bumpalo::collections::Vec as List;
use smallvec::SmallVec;

use super::command::{Arg, Doubt};
use super::syntax::Node;

const MAX_WORLDS: usize = 16;
const MAX_BINDINGS: usize = 64;

#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(super) struct World<'a> {
    /// Normalised.
    pub cwd: &'a str,
    /// What `pushd` left behind, latest last.
    pub pushed: &'a [&'a str],
    /// Sorted by name. Nothing is known of a variable that is not here.
    pub variables: &'a [Variable<'a>],
    /// `$1` and on, if they are known.
    pub arguments: Option<&'a [Arg<'a>]>,
    pub functions: &'a [Function<'a>],
    /// Any variable may change unseen from here on, as through a name reference.
    pub is_blind: bool,
    /// `exec` has given the shell another input.
    pub is_fed: bool,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) struct Variable<'a> {
    pub name: &'a str,
    pub value: Arg<'a>,
    /// It has an attribute, such as read-only, by which it may not take the value that it is given.
    pub is_wilful: bool,
}

#[derive(Clone, Copy, Debug)]
pub(super) struct Function<'a> {
    pub name: &'a str,
    /// None where it is not known which body, if any, the name has.
    pub body: Option<&'a Node<'a>>,
}

impl PartialEq for Function<'_> {
    fn eq(&self, other: &Self) -> bool {
        self.name == other.name
            && self.body.map(std::ptr::from_ref) == other.body.map(std::ptr::from_ref)
    }
}

impl<'a> World<'a> {
    pub fn variable(&self, name: &str) -> Option<&'a Variable<'a>> {
        self.variables.iter().find(|variable| variable.name == name)
    }

    pub fn value(&self, name: &str) -> Arg<'a> {
        let unknown = Arg::unknown(Doubt::Word);
        match (name, name.parse::<usize>(), self.arguments) {
            (
                "?" | "$" | "!" | "#" | "RANDOM" | "SECONDS" | "LINENO" | "PPID" | "UID" | "EUID",
                ..,
            ) => Arg::unknown(Doubt::Number),
            (_, Ok(number @ 1..), Some(arguments))
                if arguments.iter().take(number).all(is_one_word) =>
            {
                arguments.get(number - 1).copied().unwrap_or_default()
            }
            // The shell sets these itself, whatever they were given.
            ("_" | "REPLY" | "OPTARG" | "MAPFILE" | "BASH_REMATCH" | "BASH_COMMAND", ..) => unknown,
            _ if self.is_blind => unknown,
            _ => match self.variable(name) {
                Some(variable) => variable.value,
                None if name == "PWD" => self.directory(),
                None => unknown,
            },
        }
    }

    pub fn directory(&self) -> Arg<'a> {
        Arg::unknown(Doubt::Name).part(self.cwd)
    }

    /// This world with a variable set, or forgotten.
    pub fn with(&self, arena: &'a Bump, name: &str, variable: Option<Variable<'a>>) -> &'a Self {
        let others = self.variables.iter().copied().filter(|other| other.name != name);
        let mut variables = List::from_iter_in(others.chain(variable), arena);
        variables.sort_unstable_by_key(|variable| variable.name);
        arena.alloc(match variables.len() > MAX_BINDINGS {
            true => Self { is_blind: true, ..*self },
            false => Self { variables: variables.into_bump_slice(), ..*self },
        })
    }

    pub fn set(&self, arena: &'a Bump, name: &'a str, value: Arg<'a>) -> &'a Self {
        let is_wilful = self.variable(name).is_some_and(|variable| variable.is_wilful);
        let value = if is_wilful { Arg::unknown(Doubt::Word) } else { value };
        let value = Arg { typed: "", doubt: value.doubt.min(Doubt::Word), ..value };
        self.with(arena, name, Some(Variable { name, value, is_wilful }))
    }

    /// This world after a script has had the chance to set any variable but the home directory.
    pub fn forgotten(&self, arena: &'a Bump) -> &'a Self {
        let variables = self.variables.iter().map(|&variable| match variable.name {
            "HOME" => variable,
            _ => Variable { value: Arg::unknown(Doubt::Word), ..variable },
        });
        arena.alloc(Self { variables: arena.alloc_slice_fill_iter(variables), ..*self })
    }

    /// This world after a move to the normalised `cwd`.
    pub fn moved(&self, arena: &'a Bump, cwd: &'a str) -> &'a Self {
        let world = Self { cwd, ..*self.set(arena, "OLDPWD", self.directory()) };
        if world.variable("PWD").is_some() {
            world.with(arena, "PWD", None)
        } else {
            arena.alloc(world)
        }
    }

    pub fn function(&self, name: &str) -> Option<&'a Function<'a>> {
        self.functions.iter().find(|function| function.name == name)
    }

    /// This world with a function defined, or removed. None if there would be too many.
    pub fn define(
        &self,
        arena: &'a Bump,
        name: &str,
        function: Option<Function<'a>>,
    ) -> Option<&'a Self> {
        let others = self.functions.iter().copied().filter(|other| other.name != name);
        let functions = List::from_iter_in(others.chain(function), arena).into_bump_slice();
        (functions.len() <= MAX_BINDINGS).then(|| &*arena.alloc(Self { functions, ..*self }))
    }

    /// A world that knows only what both agree on.
    fn blur(&self, arena: &'a Bump, other: &Self) -> &'a Self {
        let mut variables =
            List::from_iter_in(self.variables.iter().chain(other.variables).copied(), arena);
        for variable in &mut variables {
            let values = [self, other].map(|world| world.value(variable.name));
            if let [one, two] = values
                && one != two
            {
                let is_number = |value: Arg<'_>| {
                    value.text.bytes().all(|byte| byte.is_ascii_digit())
                        || value == Arg { typed: value.typed, ..Arg::unknown(Doubt::Number) }
                };
                let doubt =
                    if is_number(one) && is_number(two) { Doubt::Number } else { Doubt::Word };
                variable.value = Arg {
                    typed: "",
                    is_download: one.is_download || two.is_download,
                    ..Arg::unknown(doubt)
                };
            }
        }
        variables.sort_by_key(|variable| (variable.name, !variable.is_wilful));
        variables.dedup_by_key(|variable| variable.name);

        let mut functions =
            List::from_iter_in(self.functions.iter().chain(other.functions).copied(), arena);
        for function in &mut functions {
            function.body = function
                .body
                .filter(|_| self.function(function.name) == other.function(function.name));
        }
        functions.sort_by_key(|function| function.name);
        functions.dedup();

        arena.alloc(Self {
            cwd: if self.cwd == other.cwd { self.cwd } else { "\0" },
            pushed: if self.pushed == other.pushed { self.pushed } else { &[] },
            variables: variables.into_bump_slice(),
            arguments: self.arguments.filter(|_| self.arguments == other.arguments),
            functions: functions.into_bump_slice(),
            is_blind: self.is_blind || other.is_blind,
            is_fed: self.is_fed || other.is_fed,
        })
    }
}

fn is_one_word(argument: &Arg<'_>) -> bool {
    argument.doubt < Doubt::Words
}

/// The worlds that a point of a line can be reached in. None, if it cannot be reached.
#[derive(Clone, Debug, Default, PartialEq)]
pub(super) struct Worlds<'a>(SmallVec<[&'a World<'a>; 2]>);

impl<'a> Worlds<'a> {
    pub fn of(world: &'a World<'a>) -> Self {
        Self(smallvec::smallvec![world])
    }

    pub fn iter(&self) -> impl Iterator<Item = &'a World<'a>> {
        self.0.iter().copied()
    }

    pub fn holds(&self, world: &World<'a>) -> bool {
        self.iter().any(|each| std::ptr::eq(each, world) || each == world)
    }

    pub fn add(&mut self, arena: &'a Bump, worlds: impl IntoIterator<Item = &'a World<'a>>) {
        for world in worlds {
            if !self.holds(world) {
                self.0.push(world);
            }
            if self.0.len() > MAX_WORLDS {
                self.blur(arena);
            }
        }
    }

    /// Trades detail for a bound: one world in place of all.
    pub fn blur(&mut self, arena: &'a Bump) {
        self.0 = self.iter().reduce(|one, other| one.blur(arena, other)).into_iter().collect();
    }
}
