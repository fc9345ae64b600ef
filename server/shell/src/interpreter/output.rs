//! What is known of a command's output.

use callgate_model::program::{Kind, Prints};
use callgate_model::{Command, Found, Text, Unknown, Word};

use super::Interpreter;
use super::expand::PIPE_FILE;
use super::run::Process;
use super::scope::{Scope, Stream};
use crate::reading::joined;

/// What a byte of a format costs, each time that it is used.
const PIECE_STEPS: usize = 32;

impl<'a> Interpreter<'a, '_> {
    pub(super) fn output(&mut self, process: &Process<'a, '_>, names_file: bool) -> Stream<'a> {
        let Process { command, reading, scope, .. } = *process;
        if !scope.output_is_used {
            return Stream::Empty;
        }
        match reading.prints() {
            Some(Prints::Download) => Stream::Download,
            _ if is_given_download(command, scope) => Stream::Download,
            Some(Prints::Word) => Stream::Names,
            Some(Prints::Paths) => {
                Stream::Paths(self.paths_of_finder(command, reading, process.cwd))
            }
            Some(Prints::Input) if !names_file && let Stream::Paths(paths) = scope.input => {
                Stream::Paths(self.filtered(paths))
            }
            Some(Prints::Input) if !names_file && scope.input == Stream::Names => Stream::Names,
            Some(Prints::Arguments) => Stream::Text(self.alloc(self.echoed(command))),
            Some(Prints::Name | Prints::Folder | Prints::Operands)
                if reading.all(Kind::Text).any(|it| it.is_known() || it.found.is_some()) =>
            {
                self.listing(process)
            }
            _ if reading.lists_files() && !reading.reads_only_input() => self.listing(process),
            _ => self.output_without_row(command, scope),
        }
    }

    /// Names can be cut out of a listing such as that of `ls -la`, and its input may be in it too.
    fn listing(&mut self, process: &Process<'a, '_>) -> Stream<'a> {
        let Process { command, reading, scope, cwd, .. } = *process;
        let own = Stream::Paths(self.paths_of_finder(command, reading, cwd));
        Stream::made_of(Found::either(own.found(), scope.input.found()))
    }

    pub(super) fn output_without_row(
        &self,
        command: &Command<'a>,
        scope: &Scope<'a>,
    ) -> Stream<'a> {
        match scope.input {
            _ if !scope.output_is_used => Stream::Empty,
            _ if is_given_download(command, scope) => Stream::Download,
            Stream::Paths(_) if command.name == "tee" => scope.input,
            Stream::Text(_) if command.name == "cat" || command.name == "tee" => scope.input,
            input => {
                let pipes = command.arguments().iter().filter(|word| word.text == PIPE_FILE);
                Stream::made_of(pipes.map(|pipe| pipe.found).fold(input.found(), Found::either))
            }
        }
    }

    /// What `echo` or `printf` prints. A gap at its end says that it is only nearly that.
    #[cold]
    fn echoed(&self, command: &Command<'a>) -> Word<'a> {
        let operands = command.arguments();
        let options = operands.iter().take_while(|word| word.is_option()).count();
        let (options, operands) = operands.split_at(options);
        let mut printed = joined(self.scratch, operands);
        let mut is_exact = true;
        if command.name == "printf"
            && let Some((format, values)) = operands.split_first()
        {
            is_exact = !format.text.replace(self.scratch, "%s", Text::default()).contains("%");
            printed.text = self.formatted(format.text, values);
        } else if !options.iter().any(|option| option.text.contains("n")) {
            printed.text = Text::concat(self.scratch, [printed.text, Text::new("\n")]);
        }
        if printed.text.contains("\\") {
            printed.text = printed.text.replace(self.scratch, r"\n", Text::new("\n"));
            printed.text = printed.text.replace(self.scratch, r"\t", Text::new("\t"));
            let starts_code = |it: char| it.is_ascii_digit() || "xuUc".contains(it);
            let mut escapes = printed.text.split(&['\\']).skip(1).filter_map(Text::split_first);
            is_exact &= !escapes.any(|(first, _)| starts_code(first));
        }
        if !is_exact {
            printed.text = Text::concat(self.scratch, [printed.text, Text::UNKNOWN]);
            printed.unknown = printed.unknown.max(Unknown::Word);
        }
        printed.part(printed.text)
    }

    /// A format with these values for its `%s` and the like. It is used again while any are left.
    fn formatted(&self, format: Text<'a>, values: &[Word<'a>]) -> Text<'a> {
        let mut values = values.iter().map(|value| value.text).peekable();
        let mut pieces = Vec::new();
        while self.pay(PIECE_STEPS * (format.len() + 1)) {
            let mut parts = format.split(&['%']);
            pieces.extend(parts.next());
            for part in parts {
                pieces.extend(values.next());
                pieces.extend(part.split_first().map(|(_conversion, rest)| rest));
            }
            if values.peek().is_none() || !format.contains("%") {
                break;
            }
        }
        Text::concat(self.scratch, pieces.iter().copied())
    }
}

fn is_given_download(command: &Command<'_>, scope: &Scope<'_>) -> bool {
    scope.input.is_download() || command.arguments().iter().any(|word| word.is_download)
}
