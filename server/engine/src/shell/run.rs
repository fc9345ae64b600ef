//! Runs a program: finds what it runs in turn, and who needs an allow.

use bumpalo::collections::Vec as List;

use super::command::{Arg, Command, Doubt};
use super::flow::{Flow, Scope, Stream};
use super::programs::{Free, Kind, Programs, Wrapper};
use super::simple::Invocation;
use super::usage::Usage;
use super::world::World;
use super::wrap::runs_something;
use super::{Hazard, Shell};
use crate::call::Need;
use crate::text::is_name;

const MAX_READINGS: usize = 32;
/// Where a program of a known name can be taken to be that program.
const SYSTEM_DIRECTORIES: [&str; 4] = ["", "/bin/", "/usr/bin/", "/usr/local/bin/"];

impl<'a> Shell<'a, '_> {
    pub(super) fn run(
        &mut self,
        call: Invocation<'a>,
        world: &'a World<'a>,
        scope: Scope<'a>,
    ) -> Flow<'a> {
        let mut command = self.command(call);
        let Some(first) = call.words.first() else { return Flow::leaves(world) };
        if first.is_download {
            self.hazard(Hazard::DownloadRun);
        }
        if !first.is_known() || first.is_glob {
            self.hold("the name of a program in it is not known");
        }
        if let Stream::Text(text) = scope.input {
            command.input = text.text;
            if matches!(command.name, "tee" | "patch")
                || command.text.starts_with("git apply")
                || (command.name == "cat" && call.opens_file)
            {
                self.actions.contents.extend(text.typed.ends_with('\n').then_some(text.typed));
            }
        }
        let own = self.programs.and_then(|programs| programs.get(command.name));
        command.program = own.or_else(|| Programs::built_in().get(command.name));
        let Some(program) = command.program else {
            self.emit(command, Need::Allow, scope);
            return Flow::leaves(world).printing(self.prints(&command, None, true, scope));
        };

        let (mut flow, mut guesses, mut tried) = (Flow::default(), List::new_in(self.arena), 0);
        let mut next = Some(0_u32);
        while let Some(guess) = next
            && self.spend(size_of_val(call.words) / 8)
        {
            let usage = Usage::read(self.arena, program, call.words, guess);
            // Each later unlisted option is tried with a value too.
            guesses.extend(
                (u32::BITS - guess.leading_zeros()..usage.guesses.min(u32::BITS))
                    .map(|bit| guess | 1 << bit),
            );
            let ended = self.run_as(command, &usage, call, world, scope);
            flow.add(self.arena, &ended);
            (next, tried) = (guesses.pop(), tried + 1);
            if tried == MAX_READINGS && next.take().is_some() {
                self.hold("too many unlisted options stand before the command that one runs");
            }
        }
        flow
    }

    fn run_as(
        &mut self,
        mut command: Command<'a>,
        usage: &Usage<'a>,
        call: Invocation<'a>,
        mut world: &'a World<'a>,
        scope: Scope<'a>,
    ) -> Flow<'a> {
        let (site, mut cwd) = (self.actions.site, world.cwd);
        let stays_inside = usage.all(Kind::Directory).all(|directory| {
            let place = site.locate(cwd, directory.text);
            cwd = site.join(cwd, directory.text);
            self.spend(cwd.len()) && site.ends(place).iter().all(|end| end.is_inside())
        });
        if stays_inside {
            command.see_through(self.arena, usage.first_operand);
        }

        let runs = runs_something(usage, scope);
        let start = self.actions.len();

        let need_to_enter = if runs && usage.wrapper() != Wrapper::Launcher {
            Need::Boundary
        } else {
            Need::Nothing
        };
        let cwd = usage
            .all(Kind::Directory)
            .fold(world.cwd, |cwd, path| self.enter(cwd, path, None, need_to_enter, scope));
        let names_file = self.file_effects(usage, world.cwd, cwd, scope);
        for name in usage.all(Kind::Variable) {
            world = match is_name(name.text) {
                true => self.assign(
                    name.text,
                    Arg {
                        is_download: scope.input.is_download(),
                        ..Arg::unknown(scope.input.doubt())
                    },
                    world,
                    scope,
                ),
                false => self.arena.alloc(World { is_blind: true, ..*world }),
            };
        }

        let commands = self.commands;
        let flow = match runs {
            true => self.nested(|this| {
                this.wrap(this.arena.alloc(command), usage, call, cwd, world, scope)
            }),
            false => {
                Flow::leaves(world).printing(self.prints(&command, Some(usage), names_file, scope))
            }
        };

        let is_genuine = command
            .path()
            .strip_suffix(command.name)
            .is_some_and(|directory| SYSTEM_DIRECTORIES.contains(&directory));
        let is_free = match command.program.and_then(|program| program.free) {
            Some(Free::Always) => true,
            Some(Free::Literal) => {
                call.words.iter().all(|word| word.doubt <= Doubt::Number && !word.is_glob)
            }
            Some(Free::Piped) => scope.is_piped,
            None => false,
        };
        let need = match is_genuine {
            // What it runs answers for its assignments, so it must run something.
            true if self.commands > commands && usage.wrapper() == Wrapper::Transparent && runs => {
                Need::Nothing
            }
            true if is_free && !names_file && !call.opens_file => Need::Company,
            _ => Need::Allow,
        };
        let end = self.actions.len();
        self.emit(command, need, scope);
        self.actions.move_to_end(start..end);
        flow
    }
}
