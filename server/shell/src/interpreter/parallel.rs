//! The jobs that GNU parallel makes of its command and the inputs after each `:::`.

use callgate_model::Word;
use callgate_model::program::Kind;

use super::Interpreter;
use super::scope::Scope;
use super::state::ShellState;
use crate::reading::Reading;

/// What it costs to make a job, besides its text.
const JOB_STEPS: usize = 128;

impl<'a> Interpreter<'a, '_> {
    /// How it quotes and groups its inputs is not followed, so each job is only possible.
    pub(super) fn run_parallel_jobs(
        &mut self,
        reading: &Reading<'a>,
        state: &'a ShellState<'a>,
        scope: &Scope<'a>,
    ) {
        let Some(line) = reading.all(Kind::Line).next().and_then(|it| it.text.known()) else {
            return;
        };
        let Some((command, sources)) = line.split_once(" :::") else { return };
        let mut jobs = vec![Vec::new()];
        for source in sources.split(" :::") {
            let mut longer = Vec::new();
            for input in source.trim_start_matches('+').split_whitespace() {
                for job in &jobs {
                    if !self.pay(JOB_STEPS + size_of_val(job.as_slice())) {
                        return;
                    }
                    longer.push([job.as_slice(), &[input]].concat());
                }
            }
            jobs = longer;
        }
        let placeholder = reading.all(Kind::Placeholder).last().and_then(|it| it.text.known());
        for inputs in jobs {
            if !self.pay(line.len() * (inputs.len() + command.len())) {
                return;
            }
            let job = filled(command, placeholder.unwrap_or("{}"), &inputs);
            let job = Word::known(self.scratch.arena.alloc_str(&job));
            self.run_in_new_shell(&job, None, state, &scope.only_possible());
        }
    }
}

/// The command with the inputs in place of `{}` or `{1}`, or after it if it has neither.
fn filled(command: &str, placeholder: &str, inputs: &[&str]) -> String {
    let all = inputs.join(" ");
    let mut job = command.to_owned();
    // An input with braces of its own must not be filled in turn.
    for (input, number) in inputs.iter().zip(1_usize..).filter(|(it, _)| !it.contains('{')) {
        job = job.replace(&format!("{{{number}}}"), input);
    }
    if job == command {
        job = command.replace(placeholder, &all);
    }
    if job == command { format!("{command} {all}") } else { job }
}
