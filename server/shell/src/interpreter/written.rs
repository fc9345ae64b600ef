//! The files that a line writes, in case it goes on to run them.

use callgate_model::program::{Kind, Language, Prints};
use callgate_model::{Access, Certainty, Command, Hazard, Redirect, Role, Text, Word};

use super::Interpreter;
use super::expand::PIPE_FILE;
use super::files::is_file;
use super::guess::Suspect;
use super::run::Process;
use super::scope::{Scope, Stream};
use super::state::ShellState;
use crate::reading::Reading;

/// What it costs to compare a path with that of a written file, besides its text.
const FILE_STEPS: usize = 16;
/// Programs that put the content of a file under another name.
const COPIERS: [&str; 4] = ["mv", "cp", "ln", "install"];
/// Programs that save a download under the last name in its URL, unless told otherwise.
const SAVERS: [&str; 4] = ["wget", "wget2", "aria2c", "fetch"];
/// Their options that say in which folder.
const FOLDER_OPTIONS: [&str; 3] = ["--output-dir", "--directory-prefix", "--dir"];

/// A file, and one thing that it may hold. Which branch wrote it is not followed.
#[derive(Clone, Copy)]
pub(super) struct WrittenFile<'a> {
    path: Text<'a>,
    content: Stream<'a>,
}

/// What a script is written in.
#[derive(Clone, Copy, PartialEq, Eq)]
enum RunBy {
    Shell,
    Interpreter,
    /// Its first line says.
    Path,
}

/// Whether a redirect sends the standard output to a file.
pub(super) fn saves_output(redirect: &Redirect<'_>) -> bool {
    let operator = Text::new(redirect.operator).trim_start_matches(&['1', '&']);
    matches!(operator.encoded(), b">" | b">>" | b">|") && is_file(redirect.target.text)
}

impl<'a> Interpreter<'a, '_> {
    /// Notes what these redirects write.
    pub(super) fn save_output(
        &mut self,
        redirects: &[Redirect<'a>],
        output: Stream<'a>,
        cwd: Text<'a>,
    ) {
        for redirect in redirects.iter().filter(|redirect| saves_output(redirect)) {
            self.save(cwd, &redirect.target, output, redirect.operator.ends_with(">>"));
        }
    }

    /// Notes what `tee`, a download, a copy or an edit in place writes.
    pub(super) fn save_operands(&mut self, process: &Process<'a, '_>) {
        let Process { reading, scope, cwd, .. } = *process;
        if reading.prints() == Some(Prints::Download) {
            self.save_downloads(process);
        } else if reading.program == "tee" || reading.program == "sponge" {
            let appends = reading.has_option("-a");
            for file in reading.all(Kind::Write) {
                self.save(cwd, file, scope.input, appends);
            }
        } else if !self.written.is_empty() && COPIERS.iter().any(|name| reading.program == *name) {
            self.save_copies(process);
        } else if reading.program == "dd" {
            for word in reading.all(Kind::Keyed) {
                if let Some(path) =
                    word.text.strip_prefix("of=").filter(|_| !scope.input.is_empty())
                {
                    self.save(cwd, &word.part(path), scope.input, false);
                }
            }
        } else if !self.written.is_empty() && reading.edits() {
            for file in reading.all(Kind::Read) {
                if !self.written_at(self.place_of(cwd, file)).is_empty() {
                    self.save(cwd, file, Stream::Unknown, false);
                }
            }
        }
    }

    #[cold]
    fn save_downloads(&mut self, process: &Process<'a, '_>) {
        let Process { command, reading, cwd, .. } = *process;
        let has = |name: &str| reading.options.iter().any(|option| option.name().starts_with(name));
        let names_by_url = has("--remote-name")
            || (SAVERS.iter().any(|name| command.name == *name) && !has("--output-document"));
        let mut files = Vec::from_iter(reading.all(Kind::Write).copied());
        for url in reading.all(Kind::Url).filter(|_| names_by_url && !has("--spider")) {
            let name = url.part(url.text.before_first(&['?', '#']).after_last(&['/']));
            self.touch_download(process, &name);
            files.push(name);
        }
        for file in &files {
            self.save(cwd, file, Stream::Download, false);
            // What an option writes may be the folder for the rest.
            for folder in reading.all(Kind::Write).filter(|folder| folder.text != file.text) {
                if self.is_over_budget() {
                    return;
                }
                self.save(cwd, &self.path_in(folder, file), Stream::Download, false);
            }
        }
    }

    /// A download that keeps the name in its URL may overwrite a file of that name.
    fn touch_download(&mut self, process: &Process<'a, '_>, name: &Word<'a>) {
        if !name.is_known() || !self.pay(FILE_STEPS * process.reading.options.len()) {
            return;
        }
        let mut options = process.reading.options.iter();
        let folder = options
            .rfind(|given| given.names().any(|it| FOLDER_OPTIONS.iter().any(|name| it == *name)));
        let path = folder.and_then(|given| given.value).map_or(*name, |it| self.path_in(&it, name));
        let purpose =
            process.scope.purpose(Role::Operand, Certainty::Possible, Some(process.command));
        self.touch(Access::Write, process.cwd, &path, purpose);
    }

    /// The input of a database client, with the text of each file that the line has written for it.
    pub(super) fn input_with_written(
        &self,
        command: &Command<'a>,
        reading: &Reading<'a>,
        cwd: Text<'a>,
    ) -> Text<'a> {
        if self.written.is_empty() || reading.language() != Some(Language::Console) {
            return command.input;
        }
        let redirects = command.redirects.iter().filter(|redirect| redirect.operator == "<");
        let mut texts = vec![command.input];
        for path in reading.all(Kind::Read).chain(redirects.map(|redirect| &redirect.target)) {
            for file in self.written_at(self.place_of(cwd, path)) {
                if let Stream::Text(content) = file.content {
                    texts.push(content.text);
                }
            }
        }
        Text::join(self.scratch, texts.iter().copied(), "\n;")
    }

    #[cold]
    fn save_copies(&mut self, process: &Process<'a, '_>) {
        let Process { reading, cwd, .. } = *process;
        let Some(target) = reading.all(Kind::Target).chain(reading.all(Kind::Write)).next() else {
            return;
        };
        for source in reading.all(Kind::Read).chain(reading.all(Kind::Edit)) {
            let inside = self.path_in(target, &source.part(source.text.after_last(&['/'])));
            for file in self.written_at(self.place_of(cwd, source)) {
                self.save(cwd, target, file.content, false);
                self.save(cwd, &inside, file.content, false);
            }
        }
    }

    #[cold]
    fn save(&mut self, cwd: Text<'a>, file: &Word<'a>, mut content: Stream<'a>, appends: bool) {
        if !self.pay(size_of::<WrittenFile<'_>>() + file.text.len() + cwd.len()) {
            return;
        }
        let path = self.place_of(cwd, file);
        if appends
            && let Stream::Text(more) = content
            && self.pay_to_search(path)
            && let Some(index) = self.written.iter().rposition(|file| file.path == path)
            && let Some(&WrittenFile { content: Stream::Text(old), .. }) = self.written.get(index)
        {
            // One script may be written a line at a time.
            self.written.remove(index);
            let text = Text::concat(self.scratch, [old.text, more.text]);
            content = Stream::Text(self.alloc(Word { text, ..old.and(more) }));
        }
        self.written.push(WrittenFile { path, content });
    }

    /// What tells a file apart: its path or, if that is not known, how it is typed.
    fn place_of(&self, cwd: Text<'a>, file: &Word<'a>) -> Text<'a> {
        if file.is_known() {
            return self.actions.paths.join(cwd, file.text);
        }
        Text::concat(self.scratch, file.typed.split(&['"', '{', '}']))
    }

    fn pay_to_search(&self, path: Text<'a>) -> bool {
        self.pay(self.written.len() * (FILE_STEPS + path.len() / 8))
    }

    fn written_at(&self, path: Text<'a>) -> Vec<WrittenFile<'a>> {
        let files = self.written.iter().filter(|file| file.path == path);
        if self.pay_to_search(path) { files.copied().collect() } else { Vec::new() }
    }

    /// All that the line may have put in a file, or in a process substitution.
    pub(super) fn contents_of(&self, cwd: Text<'a>, file: &Word<'a>) -> Vec<Stream<'a>> {
        if file.text != PIPE_FILE {
            return self.written_at(self.place_of(cwd, file)).iter().map(|it| it.content).collect();
        }
        match self.paths_held_by(file) {
            Some(paths) => vec![Stream::Paths(paths)],
            None if file.is_download => vec![Stream::Download],
            None if self.pay(FILE_STEPS * self.substituted.len()) => {
                self.substituted.iter().map(|text| Stream::Text(text)).collect()
            }
            None => Vec::new(),
        }
    }

    /// Follows a program that the line has written.
    #[cold]
    pub(super) fn run_written_program(
        &mut self,
        command: &'a Command<'a>,
        state: &'a ShellState<'a>,
        scope: &Scope<'a>,
    ) {
        let Some(program) = command.words.first() else {
            return;
        };
        let mut path = self.place_of(state.cwd, program);
        if program.is_known() && !program.text.contains("/") && self.pay_to_search(path) {
            // A bare name is looked for on the `PATH`.
            let is_on_path = |file: &&WrittenFile<'_>| {
                file.path
                    .rsplit_once('/')
                    .is_some_and(|(folder, name)| name == program.text && folder.ends_with("bin"))
            };
            let Some(file) = self.written.iter().find(is_on_path) else { return };
            path = file.path;
        }
        self.run_written(path, RunBy::Path, command.arguments(), Suspect { command, state, scope });
    }

    /// Follows a script that the line has written, and hands to a shell or an interpreter.
    #[cold]
    pub(super) fn run_written_source(
        &mut self,
        process: &Process<'a, '_>,
        state: &'a ShellState<'a>,
    ) {
        let Process { command, reading, scope, cwd, .. } = *process;
        let Some(source) = reading.all(Kind::Source).next() else {
            return;
        };
        let start = command.arguments().iter().position(|word| word.text == source.text);
        let (options, from_source) = command.arguments().split_at(start.unwrap_or(0));
        let run_by = if reading.language().is_none() { RunBy::Shell } else { RunBy::Interpreter };
        // That only checks its syntax.
        if run_by == RunBy::Shell && matches!(options, [only] if only.text == "-n") {
            return;
        }
        let arguments = from_source.get(1..).unwrap_or(&[]);
        let mut path = self.place_of(cwd, source);
        if source.is_glob && self.pay(self.written.len() * (FILE_STEPS + 4 * path.len())) {
            let glob = source.part(path);
            let mut paths = self.written.iter().map(|file| file.path);
            path = paths.find(|it| it.known().is_some_and(|it| glob.may_be(it))).unwrap_or(path);
        }
        self.run_written(path, run_by, arguments, Suspect { command, state, scope });
    }

    /// Follows a file that the line has written, and that a shell runs as it starts.
    pub(super) fn run_written_startup_file(
        &mut self,
        file: &Word<'a>,
        shell: &Process<'a, '_>,
        state: &'a ShellState<'a>,
    ) {
        let runner = Suspect { command: shell.command, state, scope: shell.scope };
        self.run_written(self.place_of(shell.cwd, file), RunBy::Shell, &[], runner);
    }

    fn run_written(
        &mut self,
        path: Text<'a>,
        run_by: RunBy,
        arguments: &'a [Word<'a>],
        runner: Suspect<'a, '_>,
    ) {
        let files = self.written_at(path);
        if files.is_empty() {
            return;
        }
        // A script may run itself.
        self.written.retain(|file| file.path != path);
        // An allow for running a script covers what is in it, as it does for any other script.
        let scope = Scope { wrapper: Some(runner.command), is_launched: true, ..*runner.scope };
        for file in &files {
            match file.content {
                content if content.is_download() => self.add_hazard(Hazard::DownloadRun, &scope),
                Stream::Empty => {}
                Stream::Text(text)
                    if run_by == RunBy::Shell
                        || (run_by == RunBy::Path && is_shell_script(text.text)) =>
                {
                    self.descend(|this| {
                        this.run_in_new_shell(text, Some(arguments), runner.state, &scope)
                    });
                }
                Stream::Text(code) => self.guess_from_code(runner, code),
                _ if run_by == RunBy::Interpreter => {}
                _ => self.hold("it runs a script that it writes, and whose text is not known"),
            }
        }
        self.written.extend(files);
    }
}

fn is_shell_script(text: Text<'_>) -> bool {
    let first_line = text.before_first(&['\n']);
    !first_line.starts_with("#!") || first_line.split_whitespace().any(|word| word.ends_with("sh"))
}
