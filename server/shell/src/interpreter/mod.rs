//! Follows a syntax tree as a shell would, without running anything, and notes each action.
//!
//! ```text
//! walk, loops, functions   control flow, in every state that the shell may be in
//!   → simple               one command: expand, redirect, assign
//!     → builtins           those that change the state, such as `cd` and `export`
//!     → run                any other program, by its row: files, sets, output
//!       → hosts, caution   what it contacts, and what it may do unasked for
//!       → guess, written   what it is suspected of, and the scripts that the line has written
//!       → wrap             what it runs in turn: a command (run) or a script (walk)
//!         → items          a command for each path that is found, or each word of the input
//! ```
//!
//! All work is charged to the call's budget. Once that is empty the call is held, so each function
//! may return whatever is quickest. All recursion goes through [`Interpreter::descend`].

mod aborts;
mod assign;
mod builtins;
mod caution;
mod dialects;
mod directory;
mod embedded;
mod ending;
mod expand;
mod files;
mod found_paths;
mod functions;
mod globs;
mod guess;
mod hooks;
mod hosts;
mod input;
mod items;
mod loops;
mod output;
mod parallel;
mod redirect;
mod run;
mod scope;
mod script;
mod script_files;
mod sets;
mod simple;
mod state;
mod states;
mod walk;
mod wrap;
mod written;

use callgate_model::program::Programs;
use callgate_model::{
    Action, Actions, Certainty, Command, Dialect, Hazard, Role, Scratch, Subject, Text, Word,
};

use crate::Line;
use crate::parser::Parser;
use crate::trace::Trace;
use dialects::Shell;
use functions::{ActiveCall, Definition, Frame};
use scope::Scope;
use script::Trap;
use sets::Finder;
use simple::Invocation;
use state::ShellState;
use states::States;
use written::WrittenFile;

/// How deep commands, expansions and wrappers may nest.
const MAX_DEPTH: u32 = 64;
/// What it costs to go one level down.
const DESCENT_STEPS: usize = 200;

/// The reading of one line.
pub(crate) struct Interpreter<'a, 'c> {
    scratch: Scratch<'a>,
    actions: &'c mut Actions<'a>,
    /// The operator's own rows.
    programs: Option<&'a Programs>,
    parser: Parser<'a>,
    shell: Shell,
    /// Kept only when the line is read for its file contents.
    trace: Option<&'c mut Trace<'a>>,
    depth: u32,
    /// How many commands have been found, but for wrappers and implied ones.
    command_count: usize,
    /// The last state that the walk was in.
    latest: &'a ShellState<'a>,
    exits: Exits<'a>,
    /// The states in which an error may have dropped the rest of the line.
    aborted: States<'a>,
    /// The heredocs and other texts that a command may have read from.
    inputs_read: Vec<&'a Word<'a>>,
    /// The functions that the walk is in.
    calls: Vec<ActiveCall<'a>>,
    /// The functions that have been defined and not called.
    uncalled: Vec<Definition<'a>>,
    /// Those of the shell that the walk is in.
    traps: Vec<Trap<'a>>,
    /// The walk is in text that the line only stores, so doubt about it holds nothing.
    is_in_stored_text: bool,
    /// Within most guesses, words that the table does not explain are not guessed from again.
    guesses_from_words: bool,
    /// The known texts that its substitutions have printed.
    substituted: Vec<&'a Word<'a>>,
    written: Vec<WrittenFile<'a>>,
    /// The commands whose paths are passed on.
    finders: Vec<Finder<'a>>,
    /// The line may have told the shell to let a `*` match a leading dot.
    globs_match_hidden: bool,
}

/// The ways out of the loops and the function that the walk is in.
#[derive(Default)]
struct Exits<'a> {
    /// For each loop, the states in which `break` or `continue` left a round of it.
    loops: Vec<States<'a>>,
    function: Option<Frame<'a>>,
}

impl<'a, 'c> Interpreter<'a, 'c> {
    pub fn new(
        programs: Option<&'a Programs>,
        actions: &'c mut Actions<'a>,
        trace: Option<&'c mut Trace<'a>>,
    ) -> Self {
        let scratch = actions.scratch;
        Self {
            scratch,
            latest: ShellState::at_start(actions.paths),
            actions,
            programs,
            parser: Parser::new(scratch),
            shell: Shell::default(),
            trace,
            depth: 0,
            command_count: 0,
            exits: Exits::default(),
            aborted: States::default(),
            inputs_read: Vec::new(),
            calls: Vec::new(),
            uncalled: Vec::new(),
            traps: Vec::new(),
            is_in_stored_text: false,
            guesses_from_words: true,
            substituted: Vec::new(),
            written: Vec::new(),
            finders: Vec::new(),
            globs_match_hidden: false,
        }
    }

    pub fn read(&mut self, line: Line<'a>, directory: &'a str) {
        let (scope, mut state) = (&Scope::default(), self.latest);
        if state.cwd != directory
            && self.actions.paths.join(state.cwd, Text::new(directory)) != state.cwd
        {
            let cwd = self.enter(state.cwd, &Word::known(directory), None, Role::Operand, scope);
            state = self.alloc(ShellState { cwd, ..*state });
        }
        match line {
            Line::Text(text) => self.run_line(text, Dialect::Login, state),
            Line::In(dialect, text) => self.run_line(text, dialect, state),
            Line::Words(words) if self.pay(size_of::<Word<'_>>() * words.len()) => {
                let words = words.iter().copied().map(Word::known);
                let words = self.scratch.arena.alloc_slice_fill_iter(words);
                self.run(&Invocation { words, ..Invocation::default() }, state, scope);
            }
            Line::Words(_) => {}
        }
        self.walk_uncalled_functions();
        if let Some(problem) = self.parser.problem {
            self.actions.hold(problem);
        }
    }

    /// Pays for work, and says whether it may be done.
    fn pay(&self, steps: usize) -> bool {
        self.scratch.charge(steps).is_ok()
    }

    fn is_over_budget(&self) -> bool {
        self.scratch.budget.is_empty()
    }

    fn alloc<T>(&self, value: T) -> &'a T {
        self.scratch.arena.alloc(value)
    }

    #[cold]
    fn hold(&mut self, why: &str) {
        if !self.is_in_stored_text {
            self.actions.hold(why);
        }
    }

    /// Does `work` one level down, unless the line is too deep or too large.
    fn descend<T>(&mut self, work: impl FnOnce(&mut Self) -> T) -> Option<T> {
        if !self.pay(DESCENT_STEPS) {
            return None;
        }
        if self.depth >= MAX_DEPTH {
            self.actions.hold("it is nested too deeply");
            return None;
        }
        self.depth += 1;
        let result = work(self);
        self.depth -= 1;
        Some(result)
    }

    fn add_command(&mut self, command: &'a Command<'a>, role: Role, scope: &Scope<'a>) {
        let role = if role == Role::Helper { helper_or_main(command) } else { role };
        self.actions.may_change_disk |= role == Role::Main;
        self.count_command(role, scope);
        self.add_action(Subject::Command(command), role, scope.parent(), scope);
    }

    fn count_command(&mut self, role: Role, scope: &Scope<'a>) {
        if matches!(role, Role::Main | Role::Helper) || scope.is_launched {
            self.command_count += 1;
        }
    }

    fn add_hazard(&mut self, hazard: Hazard, scope: &Scope<'a>) {
        self.add_action(Subject::Hazard(hazard), Role::Implied, None, scope);
    }

    fn add_action(
        &mut self,
        subject: Subject<'a>,
        role: Role,
        parent: Option<Subject<'a>>,
        scope: &Scope<'a>,
    ) {
        if let Subject::Command(command) = subject {
            self.note_glob_options(command);
        }
        let (role, certainty) = (scope.role(role), scope.certainty(Certainty::Sure));
        self.actions.push(Action { certainty, parent, ..Action::new(subject, role) });
    }
}

/// The role of a command that only serves others, unless it is given a variable that may pick code.
fn helper_or_main(command: &Command<'_>) -> Role {
    if command.risky_assignments().next().is_some() { Role::Main } else { Role::Helper }
}
