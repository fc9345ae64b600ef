//! Reads a shell line into the commands that it runs and the files that it touches.
//!
//! ```text
//! parse/ → syntax → walk (control flow, over worlds) → simple (expand, redirect)
//!        → builtins, or run (usage by the program table → effects, and wrap → run or script again)
//! ```

mod builtins;
mod code;
mod command;
mod effects;
mod expand;
mod flags;
mod flow;
mod output;
mod programs;
mod run;
mod script;
mod simple;
mod usage;
mod variables;
mod walk;
mod world;
mod wrap;

use bumpalo::Bump;
use schemars::JsonSchema;
use serde::Deserialize;

pub(crate) use callgate_model::Operator;
pub(crate) use command::{Arg, Assignment, Command, Doubt};
pub(crate) use programs::{Programs, abbreviates};

use crate::call::{Action, Actions, Need, Subject, ToolName};
use callgate_shell::parser::{Dialect, Parser};
use callgate_shell::syntax;
use flow::{Flow, Scope};
use script::Trap;
use simple::Invocation;
use syntax::Node;
use walk::Exits;
use world::{World, Worlds};

/// How deep commands, substitutions and wrappers may nest.
const MAX_DEPTH: u32 = 64;
/// The work that one call may take, in bytes of text made.
const FUEL: usize = 4 * 1024 * 1024;
/// What a step costs besides its text. It bounds a line to some thousands of commands.
const STEP: usize = 256;

/// What a shell tool is given.
pub(crate) enum Line<'a, 'w> {
    Text(&'a str),
    /// The words of one command, which no shell reads.
    Words(&'w [&'a str]),
}

/// A danger that is in the shape of a line rather than in any one command.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
pub(crate) enum Hazard {
    /// A shell runs text from the network.
    DownloadRun,
    /// A function starts copies of itself.
    ForkBomb,
}

/// The state of one reading.
struct Shell<'a, 'c> {
    arena: &'a Bump,
    actions: &'c mut Actions<'a>,
    tool: ToolName<'a>,
    /// The operator's own programs.
    programs: Option<&'a Programs>,
    parser: Parser<'a>,
    fuel: usize,
    depth: u32,
    /// How many commands have been found.
    commands: usize,
    /// The last world that the walk was in.
    latest: &'a World<'a>,
    exits: Exits<'a>,
    /// The functions being run, each with the forks that its caller was in.
    calls: Vec<(&'a Node<'a>, u32)>,
    uncalled: Vec<(&'a Node<'a>, &'a World<'a>, Scope<'a>)>,
    traps: Vec<Trap<'a>>,
    /// The walk is in text that the line only stores, so doubt about it holds nothing.
    is_foreseeing: bool,
}

/// Adds the actions of a line that is run in `directory`, or the working directory if that is empty.
pub(crate) fn read<'a>(
    line: Line<'a, '_>,
    directory: &'a str,
    tool: ToolName<'a>,
    programs: Option<&'a Programs>,
    actions: &mut Actions<'a>,
) {
    let (site, arena, scope) = (actions.site, actions.site.arena, Scope::default());
    let mut world =
        World { cwd: site.cwd, ..World::default() }.set(arena, "HOME", Arg::known(site.home));
    let mut shell = Shell {
        arena,
        actions,
        tool,
        programs,
        parser: Parser::new(callgate_model::Scratch {
            arena,
            budget: arena.alloc(callgate_model::Budget::for_request()),
        }),
        fuel: FUEL,
        depth: 0,
        commands: 0,
        latest: world,
        exits: Exits::default(),
        calls: Vec::new(),
        uncalled: Vec::new(),
        traps: Vec::new(),
        is_foreseeing: false,
    };
    if directory != site.cwd && site.join(site.cwd, directory) != site.cwd {
        let cwd = shell.enter(site.cwd, Arg::known(directory), None, Need::Boundary, scope);
        world = arena.alloc(World { cwd, ..*world });
    }
    match line {
        Line::Text(text) => {
            let script = shell.parser.parse(text, Dialect::Bash);
            shell.apart(script, &Worlds::of(world), scope)
        }
        Line::Words(words) => {
            let words = arena.alloc_slice_fill_iter(words.iter().copied().map(Arg::known));
            shell.run(Invocation { words, ..Invocation::default() }, world, scope)
        }
    };
    shell.finish();
}

impl<'a> Shell<'a, '_> {
    /// Walks the functions that the line defines and never calls.
    fn finish(&mut self) {
        while let Some((body, world, scope)) = self.uncalled.pop() {
            self.call(body, None, world, scope);
        }
        if let Some(problem) = self.parser.problem {
            self.actions.hold(problem);
        }
    }

    fn hold(&mut self, why: &str) {
        if !self.is_foreseeing {
            self.actions.hold(why);
        }
    }

    /// Pays for work, and says whether it may be done. The call is held once none may.
    fn spend(&mut self, bytes: usize) -> bool {
        self.fuel = self.fuel.saturating_sub(bytes + 16);
        if self.fuel == 0 {
            self.actions.hold("it is too large to read");
        }
        self.fuel > 0
    }

    /// Takes one step down, unless the line is too deep or too large.
    fn nested(&mut self, step: impl FnOnce(&mut Self) -> Flow<'a>) -> Flow<'a> {
        if self.depth >= MAX_DEPTH {
            self.actions.hold("it is nested too deeply");
        } else if self.spend(STEP) {
            self.depth += 1;
            let flow = step(self);
            self.depth -= 1;
            return flow;
        }
        Flow::leaves(self.latest)
    }

    fn emit(&mut self, command: Command<'a>, need: Need, scope: Scope<'a>) -> &'a Command<'a> {
        let command = Command { outer: scope.outer, ..command };
        let command = self.arena.alloc(command.at_home(self.arena, self.actions.site.home));
        let need = match need {
            _ if scope.is_launched => Need::Nothing,
            Need::Company if command.weighty_assignments().next().is_some() => Need::Allow,
            need => need,
        };
        self.commands += usize::from(need != Need::Nothing || scope.is_launched);
        let spellings = command.spellings().chain([command.input]);
        if self.spend(spellings.map(str::len).sum::<usize>() + size_of_val(command.words) / 8) {
            self.actions.push(Action { need, ..Action::new(self.tool, Subject::Command(command)) });
        }
        command
    }

    fn hazard(&mut self, hazard: Hazard) {
        self.actions.push(Action {
            need: Need::Nothing,
            ..Action::new(self.tool, Subject::Hazard(hazard))
        });
    }
}
