//! Reads a pattern's words by the program table.

use callgate_model::program::{Kind, Programs};
use callgate_model::{Arena, Budget, Command, Form, GivenOption, Operand, Scratch, Text, Word};
use smol_str::ToSmolStr;

use super::{Details, FormPattern, OptionPattern};
use crate::matcher::phrase::updated_branch;
use crate::pattern::{Alternative, Pattern, STAR, Strictness, is_wildcard};

/// What one reading costs to make and keep, besides its bytes.
const READING_STEPS: usize = 600;
const BYTE_STEPS: usize = 16;

/// What patterns are read with.
#[derive(Clone, Copy)]
pub(crate) struct Reader<'r> {
    pub programs: Option<&'r Programs>,
    pub strictness: Strictness,
    pub budget: &'r Budget,
}

/// One form of a pattern's words.
struct Draft<'d, 'a> {
    /// As written, with any star at the end of each.
    words: &'d [String],
    command: &'d Command<'a>,
    form: &'d Form<'a>,
}

/// The words of a pattern without their quotes, if its program has no wildcard.
pub(in crate::matcher) fn words_of(pattern: Alternative<'_>) -> Option<Vec<String>> {
    // The star of `push*--force` stands for words between the two.
    let mut text = pattern.with_stand_ins()?;
    if pattern.has_flag() {
        text = text.replace(&format!("{STAR}--"), &format!("{STAR} --"));
    }
    let (mut words, mut word, mut quote) = (Vec::new(), None::<String>, None);
    for character in text.chars() {
        match (quote, character) {
            (None, ' ') => words.extend(word.take()),
            (None, '\'' | '"') => (quote, _) = (Some(character), word.get_or_insert_default()),
            (Some(open), _) if open == character => quote = None,
            _ => word.get_or_insert_default().push(character),
        }
    }
    words.extend(word);
    let names_program = words.first().is_some_and(|it| !it.is_empty() && !it.contains(is_wildcard));
    names_program.then_some(words)
}

impl Reader<'_> {
    /// Each way to read a pattern's words.
    pub(in crate::matcher) fn read(self, words: &[String]) -> Vec<FormPattern> {
        let mut patterns = Vec::new();
        self.each_form(words, |draft| match self.strictness {
            Strictness::Strict => patterns.extend(draft.for_allow()),
            Strictness::Generous => patterns.extend(draft.for_deny()),
        });
        patterns
    }

    /// The script or the module that a pattern hands to an interpreter, with the words after it.
    pub fn handed_over(self, words: &[String]) -> Option<Vec<String>> {
        let mut handed = None;
        self.each_form(words, |Draft { form, .. }| {
            let Some(first) = form.operands.first() else { return };
            let rest = words.get(first.at..).filter(|_| is_literal(&draft_word(words, first)));
            let mut rest = rest.map(<[String]>::to_vec);
            match (first.kind, form.options, rest.as_mut().and_then(|it| it.first_mut())) {
                (Kind::Module, [_], Some(module)) => *module = first.word.text.to_string(),
                (Kind::Source, [], Some(script)) if script.contains('/') => {}
                (Kind::Source, [], Some(script)) => script.insert_str(0, "./"),
                _ => return,
            }
            handed = rest;
        });
        handed
    }

    /// The canonical words for a program and its subcommand, if they are others and say as much.
    pub fn canonical(self, words: &[String]) -> Option<Vec<String>> {
        let mut canonical = None;
        self.each_form(words, |draft| {
            let Draft { form, command, .. } = draft;
            let is_versioned = !super::version(&command.name.to_string()).is_empty();
            let is_plain = form.options.is_empty() && draft.accounts_for_every_word();
            if is_plain && draft.keeps_its_meaning(self.strictness) {
                let program = if is_versioned { command.name } else { form.program };
                let names = [program].into_iter().chain(form.subcommand.iter().copied());
                let operands = form.operands.iter().map(|it| draft_word(words, it));
                canonical =
                    Some(names.map(|it| it.to_string()).chain(operands).collect::<Vec<_>>());
            }
        });
        canonical.filter(|canonical| canonical != words)
    }

    fn each_form(self, words: &[String], mut visit: impl FnMut(Draft<'_, '_>)) {
        let steps = READING_STEPS + BYTE_STEPS * words.iter().map(String::len).sum::<usize>();
        let arena = Arena::new();
        let scratch = Scratch { arena: &arena, budget: self.budget };
        // A star at the end of a word would hide the subcommand or the option before it.
        let mut bare: Vec<Word<'_>> =
            words.iter().map(|word| Word::known(without_star(word))).collect();
        while bare.last().is_some_and(|last| last.text.known().is_some_and(is_star)) {
            bare.pop();
        }
        let command = Command::new(scratch, &bare);
        for form in callgate_shell::meaning(scratch, self.programs, &command).forms {
            if self.budget.charge(steps).is_err() {
                return;
            }
            visit(Draft { words, command: &command, form });
        }
    }
}

impl Draft<'_, '_> {
    fn for_deny(&self) -> Vec<FormPattern> {
        let Self { form, command, words } = *self;
        let mut patterns = Vec::new();
        if !self.accounts_for_every_word() {
            return patterns;
        }
        let is_kept = self.keeps_its_meaning(Strictness::Generous);
        if is_kept {
            patterns.push(self.pattern(
                form.program,
                self.canonical_subcommand(),
                form.operands,
                &[],
            ));
            // The word after an unlisted option may be its value.
            let (values, operands): (Vec<_>, Vec<_>) = form
                .operands
                .iter()
                .partition(|it| it.may_be_value && !is_star(&it.word.text.to_string()));
            if !values.is_empty() {
                patterns.push(self.pattern(
                    form.program,
                    self.canonical_subcommand(),
                    &operands,
                    &values,
                ));
            }
        }
        // `git commit*` is also about `git commit-tree`, and `pnpm run *` not about all of `pnpm`.
        if !is_kept || self.has_starred_subcommand() {
            let is_subcommand =
                |at: &usize| !form.options.iter().any(|it| (it.at..=it.value_at).contains(at));
            let typed =
                (1..form.subcommand_end).filter(is_subcommand).filter_map(|at| words.get(at));
            let operands: Vec<_> =
                form.operands.iter().filter(|it| it.at >= form.subcommand_end).copied().collect();
            patterns.push(self.pattern(command.name, typed.cloned().collect(), &operands, &[]));
        }
        patterns
    }

    /// Only a pattern whose every word has a sure place is believed.
    fn for_allow(&self) -> Option<FormPattern> {
        let Self { form, words, .. } = *self;
        let (last, before) = words.split_last()?;
        let is_sure = self.accounts_for_every_word()
            && self.keeps_its_meaning(Strictness::Strict)
            && before.iter().all(|word| is_literal(word) && word != "--")
            && is_literal(last.trim_end_matches(STAR))
            && last != "--"
            // `pnpm run p*` is not `pnpm p*`, which covers `publish`.
            && (!self.has_starred_subcommand() || form.operands.is_empty())
            && form.options.iter().all(|given| given.switch.is_some());
        let mut pattern =
            self.pattern(form.program, self.canonical_subcommand(), form.operands, &[]);
        pattern.only_reads = self.only_reads();
        pattern.leading_words = form.subcommand.len() + form.operands.len();
        pattern.is_sure = is_sure;
        (is_sure || pattern.only_reads).then_some(pattern)
    }

    /// A pattern for the whole of a program that edits in place, such as `sed *`, is for that too.
    fn only_reads(&self) -> bool {
        let form = self.form;
        let is_whole_program =
            form.subcommand.is_empty() && form.options.is_empty() && form.operands.is_empty();
        form.reads_by_itself
            && !(is_whole_program && form.row.is_some_and(|row| row.edits_in_place()))
    }

    /// Whether no word is lost in the form, as the command of `find -exec` is.
    fn accounts_for_every_word(&self) -> bool {
        self.form.accounts_for(self.command.words)
    }

    /// `pnpm run` means `pnpm`, which says the same only before the name of a script.
    fn keeps_its_meaning(&self, strictness: Strictness) -> bool {
        let form = self.form;
        let names_script = form
            .operands
            .first()
            .is_some_and(|it| !it.word.text.to_string().starts_with(is_wildcard));
        let is_named = names_script && form.subcommand.is_empty()
            || (strictness == Strictness::Generous && !form.subcommand.is_empty());
        !form.drops_subcommand
            || (is_named && form.typed_subcommand.len() <= form.subcommand.len() + 1)
    }

    fn is_starred(&self, at: usize) -> bool {
        self.words.get(at).is_some_and(|word| without_star(word) != word)
    }

    fn has_starred_subcommand(&self) -> bool {
        !self.form.typed_subcommand.is_empty() && self.is_starred(self.form.subcommand_end - 1)
    }

    fn canonical_subcommand(&self) -> Vec<String> {
        self.form.subcommand.iter().map(ToString::to_string).collect()
    }

    /// The pattern with this program, subcommand and operands. Each of `values` is the value of
    /// the option before it.
    fn pattern(
        &self,
        program: Text<'_>,
        mut words: Vec<String>,
        operands: &[Operand<'_>],
        values: &[Operand<'_>],
    ) -> FormPattern {
        let form = self.form;
        let depth = words.len();
        let first_option = form.options.first().map_or(usize::MAX, |given| given.at);
        let leading_words = depth + operands.iter().filter(|it| it.at < first_option).count();
        let star = STAR.to_string();
        let is_open = self.words.iter().any(|word| word.ends_with(STAR));
        let ends_open = self.words.last().is_some_and(|last| is_star(last))
            || (self.is_starred(self.words.len() - 1)
                && operands.last().is_none_or(|it| it.at + 1 < self.words.len()));
        if self.has_starred_subcommand()
            && words.last().is_some_and(|last| !last.ends_with(STAR))
            && operands.first().is_none_or(|it| it.at >= form.subcommand_end)
        {
            words.push(star.clone());
        }
        words.extend(operands.iter().map(|operand| draft_word(self.words, operand)));
        if ends_open && words.last().is_none_or(|last| !last.ends_with(STAR)) {
            words.push(star);
        }
        words.dedup_by(|next, last| is_star(next) && is_star(last));

        let mut clue = words.join(" ");
        let words = Pattern::from_stand_ins(&clue);
        let mut options = Vec::with_capacity(form.options.len());
        let mut given = form.options.iter().peekable();
        while let Some(first) = given.next() {
            let (name, value) = if first.switch.is_some() {
                self.listed_option(first)
            } else {
                // What the letters of an unlisted `-abc` are is not known.
                while given.next_if(|next| next.at == first.at).is_some() {}
                self.unlisted_option(first, values)
            };
            // Its name is no clue, since a command may cut that short.
            if let Some(value) = &value {
                clue.extend([" ", value]);
            }
            let value = value.map(|value| Pattern::from_stand_ins(&value));
            options.push(OptionPattern {
                name: Pattern::from_stand_ins(&name),
                switch: first.switch.cloned(),
                value,
            });
        }
        let written = self.command.path();
        let details = (written != program || !options.is_empty()).then(|| Details {
            written: written.to_smolstr(),
            options: options.into(),
            clue: Pattern::from_stand_ins(&clue),
        });
        FormPattern {
            program: program.to_smolstr(),
            words,
            depth,
            leading_words,
            is_open,
            needs_dashes: self
                .words
                .array_windows()
                .any(|[word, next]| word == "--" && next.starts_with(is_wildcard))
                || self.words.last().is_some_and(|last| without_star(last) == "--"),
            only_reads: false,
            is_sure: true,
            details: details.map(Box::new),
        }
    }

    /// Its name and its value, with the star that was taken off either.
    fn listed_option(&self, given: &GivenOption<'_>) -> (String, Option<String>) {
        let (mut name, mut value) =
            (given.spelt.to_string(), given.value.map(|it| it.text.to_string()));
        if self.is_starred(given.value_at) {
            match &mut value {
                Some(value) => value.push(STAR),
                None if name.starts_with("--") => name.push(STAR),
                None => {}
            }
        }
        (name, value.filter(|value| !is_star(value)))
    }

    fn unlisted_option(
        &self,
        given: &GivenOption<'_>,
        values: &[Operand<'_>],
    ) -> (String, Option<String>) {
        let word =
            self.words.get(given.at).filter(|word| word.starts_with(&given.spelt.to_string()));
        let word = word.map_or_else(|| given.spelt.to_string(), String::clone);
        if let Some((name, value)) = word.split_once('=').filter(|_| given.value.is_some()) {
            return (name.into(), Some(value.into()));
        }
        let taken = (given.value_at > given.at).then_some(given.value_at);
        let at = taken.or(values.iter().map(|it| it.at).find(|at| *at == given.at + 1));
        (word, at.and_then(|at| self.words.get(at)).filter(|value| !is_star(value)).cloned())
    }
}

/// An operand as the pattern has it. A refspec that only updates a branch is that branch.
fn draft_word(words: &[String], operand: &Operand<'_>) -> String {
    let mut text = operand.word.text;
    if operand.kind == Kind::Refspec
        && !text.starts_with_any(&['+', ':'])
        && is_literal(&text.to_string())
    {
        text = Some(updated_branch(text)).filter(|branch| !branch.is_empty()).unwrap_or(text);
    }
    let is_starred = words.get(operand.at).is_some_and(|word| without_star(word) != word);
    if is_starred { format!("{text}{STAR}") } else { text.to_string() }
}

/// A word without the star at its end, unless that is all of it.
fn without_star(word: &str) -> &str {
    Some(word.trim_end_matches(STAR))
        .filter(|bare| !matches!(*bare, "" | "-" | "--"))
        .unwrap_or(word)
}

fn is_star(word: &str) -> bool {
    !word.is_empty() && word.chars().all(|character| character == STAR)
}

fn is_literal(word: &str) -> bool {
    !word.contains(is_wildcard)
}
