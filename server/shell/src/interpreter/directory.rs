//! Changes of the working directory.

use bumpalo::collections::Vec as List;
use callgate_model::{Access, Command, Role, Subject, Text, Unknown, Word};

use super::Interpreter;
use super::ending::Ending;
use super::scope::{Scope, Stream};
use super::simple::Invocation;
use super::state::{ANY_VALUE, HOME, OLDPWD, ShellState};

impl<'a> Interpreter<'a, '_> {
    /// `cd`, `pushd` and `popd`.
    pub(super) fn change_directory(
        &mut self,
        call: &Invocation<'a>,
        state: &'a ShellState<'a>,
        scope: &Scope<'a>,
    ) -> Ending<'a> {
        let command = self.command(call, scope);
        self.add_command(command, Role::Helper, scope);

        let is_plain_option =
            |word: &Word<'_>| matches!(word.text.known(), Some("-L" | "-P" | "-e" | "--"));
        let operand = command.arguments().iter().find(|word| !is_plain_option(word));
        let mut stack = state.directory_stack;
        let target = match (command.name.known(), operand) {
            (Some("popd"), None) => match stack.split_off_last() {
                Some(top) => Word::of(*top, Unknown::Word),
                None => ANY_VALUE,
            },
            (Some("cd" | "chdir"), None) => state.value(self.scratch, HOME),
            (_, Some(dash)) if dash.text == "-" => state.value(self.scratch, OLDPWD),
            (Some("cd" | "chdir" | "pushd"), Some(path))
                if !path.text.starts_with_any(&['-', '+'])
                    && !state.has_set("CDPATH")
                    && !state.has_set("cdpath") =>
            {
                *path
            }
            _ => {
                stack = &[];
                ANY_VALUE
            }
        };
        if command.name == "pushd" && self.pay(size_of_val(stack)) {
            let pushed = stack.iter().copied().chain([state.cwd]);
            stack = List::from_iter_in(pushed, self.scratch.arena).into_bump_slice();
        }

        let cwd = self.enter(state.cwd, &target, Some(command), Role::Operand, scope);
        let moved = ShellState { directory_stack: stack, ..state.moved_to(self.scratch, cwd) };
        let succeeded = self.only(self.alloc(moved));
        Ending { succeeded, failed: self.only(state), output: Stream::Empty }
    }

    /// Enters a directory, by the command `typed` or else as `cd` would. Gives its normalised path.
    pub(super) fn enter(
        &mut self,
        cwd: Text<'a>,
        path: &Word<'a>,
        typed: Option<&'a Command<'a>>,
        role: Role,
        scope: &Scope<'a>,
    ) -> Text<'a> {
        if !self.pay(size_of::<Command<'_>>() + 4 * path.text.len()) {
            return Text::UNKNOWN;
        }
        let places = self.actions.locate(cwd, path.text);
        let full = self.actions.paths.join(cwd, path.text);

        // The `cd` that names where it leads, as `cd /opt/../etc` is no `cd /opt/*`.
        let turns_back =
            places.iter().any(|place| place.with_dots.is_some()) && turns_back(path.text);
        let target = Word { text: full, typed: if turns_back { full } else { path.text }, ..*path };
        let name = Word::of(typed.map_or(Text::new("cd"), |typed| typed.name), Unknown::Word);
        let mut direct = Command::new(self.scratch, self.alloc([name, target]));

        let leaves_workspace = !places.iter().all(|place| place.is_inside());
        if scope.role(role) == Role::Operand
            && leaves_workspace
            && typed.is_none_or(|typed| typed.text != direct.text)
        {
            let restated = self.alloc(Command { wrapper: scope.wrapper, ..direct });
            self.add_command(restated, Role::Implied, scope);
        }
        if let Some(typed) = typed {
            direct.position = typed.position;
        }
        let parent = Some(Subject::Command(self.alloc(direct)));
        for place in places {
            self.add_action(Subject::Path(Access::Chdir, place), role, parent, scope);
        }
        full
    }
}

/// Whether a path has a `..` besides those that it starts with.
fn turns_back(path: Text<'_>) -> bool {
    path.split(&['/']).skip_while(|name| *name == "..").any(|name| name == "..")
}
