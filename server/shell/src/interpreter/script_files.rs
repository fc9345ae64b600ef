//! The files that a command runs by a path.

use bumpalo::collections::Vec as List;
use callgate_model::program::Kind;
use callgate_model::{Command, ScriptFile, Text};

use super::Interpreter;
use super::files::is_file;
use crate::reading::Reading;

impl<'a> Interpreter<'a, '_> {
    /// Its program, if that has a directory, and the script that it is handed.
    pub(super) fn script_files(
        &self,
        command: &Command<'a>,
        reading: Option<&Reading<'a>>,
        cwd: Text<'a>,
    ) -> &'a [ScriptFile<'a>] {
        let is_handed_one = |it: &Reading<'a>| it.has(Kind::Source) || it.module().is_some();
        if command.has_directory() || reading.is_some_and(is_handed_one) {
            return self.locate_scripts(command, reading, cwd);
        }
        &[]
    }

    #[cold]
    fn locate_scripts(
        &self,
        command: &Command<'a>,
        reading: Option<&Reading<'a>>,
        cwd: Text<'a>,
    ) -> &'a [ScriptFile<'a>] {
        let reading = reading.filter(|it| !it.has(Kind::Directory));
        let module = reading.and_then(Reading::module);
        // A dry run, such as `bash -n`, only checks the script.
        let reading = reading.filter(|it| it.has(Kind::Source) && !it.is_dry_run);
        let source =
            reading.and_then(|it| it.given_operands.iter().find(|it| it.kind == Kind::Source));
        let mut files = List::new_in(self.scratch.arena);
        for at in command.has_directory().then_some(0).into_iter().chain(source.map(|it| it.at)) {
            let Some(word) = command.words.get(at).filter(|it| is_file(it.text) && it.text != "-")
            else {
                continue;
            };
            for (index, file) in self.actions.paths.locate(cwd, word.text).into_iter().enumerate() {
                files.push(ScriptFile { at, file, is_indirect: index > 0 });
            }
        }
        if let Some(source) = source
            && let Some(suffix) = reading.and_then(|it| it.row.script_suffix.as_deref())
            && !source.word.text.ends_with(suffix)
        {
            let path = Text::concat(self.scratch, [source.word.text, suffix.into()]);
            for file in self.actions.paths.locate(cwd, path) {
                files.push(ScriptFile { at: source.at, file, is_indirect: true });
            }
        }
        // `python -m tools.wipe` runs `tools/wipe.py`.
        if let Some((module, count)) = module
            && module.is_known()
            && module.text.contains(".")
        {
            let at = command.words.len().saturating_sub(count);
            let stem = module.text.replace(self.scratch, ".", "/".into());
            let path = Text::concat(self.scratch, [stem, ".py".into()]);
            for file in self.actions.paths.locate(cwd, path) {
                files.push(ScriptFile { at, file, is_indirect: true });
            }
        }
        files.into_bump_slice()
    }
}
