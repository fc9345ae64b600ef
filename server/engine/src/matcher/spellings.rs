//! A command's meaning, and the ways to write it as one text.
//!
//! Most commands meet no rule that needs more than their plain text, so each is made on first use.

use std::cell::OnceCell;

use bumpalo::collections::Vec as List;
use callgate_model::program::Kind;
use callgate_model::{Command, Meaning, Redirect, Scratch, Text, Word};
use smallvec::SmallVec;

use super::MatchContext;
use super::initials::Initials;
use super::phrase::Phrase;
use super::scripts::by_other_paths;

/// How many of a command's wrappers a pattern may spell out along with it.
const NEAREST_WRAPPERS: usize = 4;
const MAX_WRAPPER_BYTES: usize = 2048;
/// What may end a path within a command.
const PATH_ENDS: &[char] = &[' ', ':', ',', '='];
/// What it costs to find the home directory once, besides the text that is passed.
const HOME_STEPS: usize = 64;

/// A command, and the spellings of it that have been needed so far.
pub(crate) struct Spellings<'a> {
    pub command: &'a Command<'a>,
    pub context: &'a MatchContext<'a>,
    typed: OnceCell<Option<Text<'a>>>,
    redirected: OnceCell<&'a [Text<'a>]>,
    all: OnceCell<&'a [Text<'a>]>,
    wrappers: OnceCell<&'a [Spellings<'a>]>,
    meaning: OnceCell<Meaning<'a>>,
    phrases: OnceCell<&'a [Phrase<'a>]>,
    other_paths: OnceCell<&'a [(Spellings<'a>, bool)]>,
    programs: OnceCell<&'a [&'a str]>,
    initials_of_spellings: OnceCell<Initials>,
    initials_of_phrases: OnceCell<Initials>,
}

impl<'a> Spellings<'a> {
    pub fn new(command: &'a Command<'a>, context: &'a MatchContext<'a>) -> Self {
        let (typed, redirected, all, wrappers) = Default::default();
        let (meaning, phrases, other_paths, programs) = Default::default();
        let (initials_of_spellings, initials_of_phrases) = Default::default();
        Self {
            command,
            context,
            typed,
            redirected,
            all,
            wrappers,
            meaning,
            phrases,
            other_paths,
            programs,
            initials_of_spellings,
            initials_of_phrases,
        }
    }

    pub fn scratch(&self) -> Scratch<'a> {
        self.context.scratch
    }

    /// Its structure and its effect.
    pub fn meaning(&self) -> Meaning<'a> {
        *self.meaning.get_or_init(|| {
            callgate_shell::meaning(self.scratch(), self.context.programs, self.command)
        })
    }

    /// Visits the words of its meaning that its text may not have.
    pub fn each_canonical_text(&self, mut visit: impl FnMut(Text<'a>)) {
        for phrase in self.phrases() {
            visit(phrase.program);
            visit(phrase.text);
        }
        for given in self.meaning().forms.iter().flat_map(|form| form.options) {
            given.names().skip(1).filter(|name| name.len() > 2).for_each(&mut visit);
            given.value.iter().for_each(|value| visit(value.text));
        }
    }

    pub(super) fn phrases(&self) -> &'a [Phrase<'a>] {
        self.phrases.get_or_init(|| Phrase::all(self.scratch(), self.command, self.meaning()))
    }

    /// The word after the program in each of its phrases, unless an unknown word or an unlisted
    /// option could put another there.
    pub fn first_words(&self) -> Option<SmallVec<[&'a str; 2]>> {
        if self.meaning().is_partial || !self.command.scripts.is_empty() {
            return None;
        }
        self.scratch().charge(self.command.text.len() + 64 * self.phrases().len()).ok()?;
        let mut words = SmallVec::new();
        for phrase in self.phrases() {
            if phrase.first_movable == Some(0) {
                return None;
            }
            let Some(term) = phrase.terms.first() else { continue };
            let is_vague = !term.word.is_known() || term.word.is_glob;
            if is_vague || term.may_be_skipped || term.may_be_option {
                return None;
            }
            words.push(term.word.text.known()?);
        }
        Some(words)
    }

    /// How the first two words start, in each spelling of it and of its like.
    #[inline]
    pub(super) fn initials_of_spellings(&self) -> Initials {
        *self.initials_of_spellings.get_or_init(|| {
            let mut all = Initials::NONE;
            for each in self.with_its_like() {
                let shortened = each.without_leading_options();
                for spelling in each.all().iter().chain(shortened.iter().flatten()) {
                    if self.scratch().charge(spelling.len()).is_err() {
                        return Initials::ANY;
                    }
                    all = all | Initials::of_spelling(*spelling);
                }
            }
            all
        })
    }

    /// How the word after the program starts, in each of its phrases by any path.
    #[inline]
    pub(super) fn initials_of_phrases(&self) -> Initials {
        *self.initials_of_phrases.get_or_init(|| {
            let mut all = Initials::of_words(self.first_words());
            if all != Initials::ANY {
                for (other, _) in self.by_other_paths() {
                    all = all | Initials::of_words(other.first_words());
                }
            }
            all
        })
    }

    /// Its canonical phrase, if there is one way to read it and no word is lost in that.
    pub(super) fn sure_phrase(&self) -> Option<&'a Phrase<'a>> {
        let Meaning { forms: [form], is_partial: false } = self.meaning() else { return None };
        self.scratch().charge(64 * self.command.words.len()).ok()?;
        self.phrases().first().filter(|_| form.accounts_for(self.command.words))
    }

    /// Its text with its canonical program and subcommand, and no options before that.
    pub(super) fn with_canonical_start(&self) -> Option<Text<'a>> {
        let (names, end) = self.canonical_start()?;
        let [rest, _] = self.tails(end);
        Some(Text::join(self.scratch(), names.chain(rest), " "))
    }

    /// Its canonical program and subcommand if it has one, and how many words those stand for.
    pub fn canonical_start(&self) -> Option<(impl Iterator<Item = Text<'a>> + Clone, usize)> {
        self.command.program?.subcommands.as_ref()?;
        let form = self.meaning().forms.first().filter(|form| !form.typed_subcommand.is_empty())?;
        let meant = form.operands.iter().filter(|it| it.at < form.subcommand_end);
        let names = form.subcommand.iter().copied().chain(meant.map(|it| it.word.text));
        Some(([form.program].into_iter().chain(names), form.subcommand_end))
    }

    /// The command by the other paths to a script that it runs and as its twin, each with whether it is surely the same.
    pub fn by_other_paths(&self) -> &'a [(Self, bool)] {
        if self.command.scripts.is_empty() && self.command.twin.is_empty() {
            return &[];
        }
        self.other_paths.get_or_init(|| {
            let all = by_other_paths(self.scratch(), self.command);
            let spelt = all.iter().map(|it| (Self::new(it.command, self.context), it.is_sure));
            List::from_iter_in(spelt, self.scratch().arena).into_bump_slice()
        })
    }

    /// The command that does the same in other words, if the table names one.
    pub fn twin(&self) -> Option<&'a Self> {
        if self.command.twin.is_empty() {
            return None;
        }
        let mut others = self.by_other_paths().iter().map(|(other, _)| other);
        others.find(|other| std::ptr::eq(other.command.words, self.command.twin))
    }

    /// The command with nothing in its prose that looks like an option, if anything there does.
    pub(super) fn without_options_in_prose(&self) -> Option<Self> {
        let (scratch, command) = (self.scratch(), self.command);
        let [form] = self.meaning().forms else { return None };
        let options = form.options.iter().filter(|given| given.kind() == Some(Kind::Prose));
        let values = options.filter_map(|given| Some((given.value_at, given.value?.text)));
        let operands = form.operands.iter().filter(|it| it.kind == Kind::Prose);
        let all = values.chain(operands.map(|it| (it.at, it.word.text)));
        let mut dashed = all.filter(|(_, prose)| prose.contains("-")).peekable();
        dashed.peek()?;
        scratch.charge(size_of_val(command.words) + 8 * command.text.len()).ok()?;
        let words = scratch.arena.alloc_slice_copy(command.words);
        for (at, prose) in dashed {
            let word = words.get_mut(at)?;
            let (option, _) = word.text.split_at(word.text.len().checked_sub(prose.len())?)?;
            *word =
                word.part(Text::concat(scratch, [option, prose.without_leading_dashes(scratch)]));
        }
        let text = Command::text_of(scratch, words);
        Some(Self::new(scratch.arena.alloc(Command { words, text, ..*command }), self.context))
    }

    /// Its words as typed, if that differs from its text.
    pub fn typed(&self) -> Option<Text<'a>> {
        *self.typed.get_or_init(|| typed(self.scratch(), self.command.words))
    }

    /// Its text, and any typed text, from the word at `index` on.
    fn tails(&self, index: usize) -> [Option<Text<'a>>; 2] {
        let before = || self.command.words.iter().take(index);
        let after = |text: Text<'a>, start: usize| match text.split_at(start) {
            Some((_, tail)) => tail,
            None => Text::default(),
        };
        let start = before().map(|word| word.text.len() + 1).sum();
        let typed_start =
            before().filter(|word| !word.typed.is_empty()).map(|word| word.typed.len() + 1).sum();
        [Some(after(self.command.text, start)), self.typed().map(|typed| after(typed, typed_start))]
    }

    /// Its text, and any typed text, without the leading options that an allow sees through.
    pub fn without_leading_options(&self) -> [Option<Text<'a>>; 2] {
        let Command { first_operand, .. } = *self.command;
        if first_operand <= 1 {
            return [None; 2];
        }
        let program = self.command.path();
        self.tails(first_operand)
            .map(|tail| Some(Text::join(self.scratch(), [program, tail?], " ")))
    }

    /// Its text with `~` wherever a word starts with the home directory, if one does.
    pub fn with_tilde(&self) -> Option<Text<'a>> {
        let home = self.home_in(self.command.text)?;
        let start = Text::concat(self.scratch(), [" ", home, "/"].map(Text::new)).known()?;
        Some(self.command.text.replace(self.scratch(), start, Text::new(" ~/")))
    }

    /// Its spellings with its redirects, if it has any.
    pub fn redirected(&self) -> &'a [Text<'a>] {
        self.redirected.get_or_init(|| {
            let (scratch, Command { text, redirects, .. }) = (self.scratch(), *self.command);
            let spell = |start: Text<'a>, gap: &'a str, target: fn(&Redirect<'a>) -> Text<'a>| {
                let pieces = redirects.iter().flat_map(move |redirect| {
                    let gap = if target(redirect).is_empty() { "" } else { gap };
                    [" ".into(), redirect.operator.into(), gap.into(), target(redirect)]
                });
                Text::concat(scratch, [start].into_iter().chain(pieces))
            };
            let mut spellings = List::new_in(scratch.arena);
            if !redirects.is_empty() {
                spellings.extend([" ", ""].map(|gap| spell(text, gap, |it| it.target.text)));
            }
            if redirects.iter().any(|redirect| redirect.target.typed != redirect.target.text) {
                spellings.push(spell(self.typed().unwrap_or(text), " ", |it| it.target.typed));
            }
            spellings.into_bump_slice()
        })
    }

    /// Every spelling that a deny or an ask tries.
    pub fn all(&self) -> &'a [Text<'a>] {
        self.all.get_or_init(|| {
            let (scratch, command) = (self.scratch(), self.command);
            let mut all = List::with_capacity_in(2, scratch.arena);
            all.push(command.text);
            all.extend(self.typed());
            if command.name != command.path()
                && let Some(arguments) = command.text.split_at(command.path().len())
            {
                all.push(Text::concat(scratch, [command.name, arguments.1]));
            }
            if !command.assignments.is_empty() {
                let assignments = command.assignments.iter().map(|each| each.word.text);
                all.push(Text::join(scratch, assignments.chain([command.text]), " "));
            }
            all.extend(self.redirected());

            for index in 0..all.len() {
                if let Some(&spelling) = all.get(index) {
                    all.extend(self.with_home_named(spelling));
                }
            }
            all.into_bump_slice()
        })
    }

    /// Whether every spelling starts with the same word as its text.
    pub fn has_plain_start(&self) -> bool {
        let Command { assignments, words, name, .. } = *self.command;
        let is_plain = |first: &Word<'_>| first.text == name && first.typed == name;
        assignments.is_empty() && words.first().is_some_and(is_plain)
    }

    /// The command, its wrappers, and the same by other paths.
    pub fn with_its_like(&self) -> impl Iterator<Item = &Self> {
        let others = self.by_other_paths().iter().map(|(other, _)| other);
        [self].into_iter().chain(self.wrappers()).chain(others)
    }

    /// A pattern that names its program can match only if that is one of these.
    pub fn programs(&self) -> &'a [&'a str] {
        self.programs.get_or_init(|| {
            let (scratch, command) = (self.scratch(), self.command);
            let mut programs = List::with_capacity_in(2, scratch.arena);
            programs.extend(command.name.known());
            programs.extend(command.canonical_name.known());
            let is_alone = command.wrapper.is_none() && command.scripts.is_empty();
            if !(is_alone && self.has_plain_start()) || command.name.has_whitespace() {
                self.with_its_like().for_each(|each| each.add_programs(&mut programs));
                programs.sort_unstable();
            }
            programs.dedup();
            programs.into_bump_slice()
        })
    }

    fn add_programs(&self, programs: &mut List<'a, &'a str>) {
        let command = self.command;
        let starts = self.all().iter().map(|spelling| spelling.before_first(&[' ']));
        for program in starts.chain([command.path(), command.name, command.canonical_name]) {
            // A budget that has run out holds the call.
            if self.scratch().charge(32 + program.len()).is_ok() {
                programs.extend(program.known());
            }
        }
    }

    /// The nearest wrappers, which a pattern may spell out along with it.
    pub fn wrappers(&self) -> &'a [Self] {
        if self.command.wrapper.is_none() {
            return &[];
        }
        self.wrappers.get_or_init(|| {
            let all = std::iter::successors(self.command.wrapper, |command| command.wrapper);
            let near = all.take(NEAREST_WRAPPERS).filter(|it| it.text.len() <= MAX_WRAPPER_BYTES);
            let spelt = near.map(|wrapper| Self::new(wrapper, self.context));
            List::from_iter_in(spelt, self.scratch().arena).into_bump_slice()
        })
    }

    /// A text with `~`, and with `$HOME`, for the home directory. Nothing if it does not name that.
    pub(super) fn with_home_named<'t>(
        &self,
        text: Text<'t>,
    ) -> impl Iterator<Item = Text<'t>> + use<'a, 't>
    where
        'a: 't,
    {
        let scratch: Scratch<'t> = self.scratch();
        let names = self.home_in(text).into_iter().flat_map(|home| [(home, "~"), (home, "$HOME")]);
        names.map(move |(home, name)| with_home_as(scratch, text, home, name))
    }

    /// The home directory, if `text` names it.
    fn home_in(&self, text: Text<'_>) -> Option<&'a str> {
        let home = self.context.home;
        let may_name_it = text.len() >= home.len() && home.len() > 1;
        if !may_name_it || self.scratch().charge(text.len()).is_err() {
            return None;
        }
        text.includes(home).then(|| home.known())?
    }
}

/// A text with `name` for the first `home` in each path, so that `/root/rootfs` is `~/rootfs`.
fn with_home_as<'t>(scratch: Scratch<'t>, text: Text<'t>, home: &str, name: &'t str) -> Text<'t> {
    let (mut pieces, mut rest) = (SmallVec::<[Text<'t>; 8]>::new(), text);
    while let Some(at) = memchr::memmem::find(rest.encoded(), home.as_bytes())
        && let Some((before, path)) = rest.split_at(at)
        && let Some((_, after_home)) = path.split_at(home.len())
        && let Some((below, after)) = after_home.split_at(after_home.before_first(PATH_ENDS).len())
    {
        if scratch.charge(HOME_STEPS + 2 * (at + home.len() + below.len())).is_err() {
            return Text::UNKNOWN;
        }
        pieces.extend([before, name.into(), below]);
        rest = after;
    }
    pieces.push(rest);
    Text::concat(scratch, pieces.iter().copied())
}

/// These words as they were typed, if that differs from their text.
fn typed<'a>(scratch: Scratch<'a>, words: &[Word<'a>]) -> Option<Text<'a>> {
    // A command that starts in the middle of a typed word was never typed.
    let is_untyped = words.first().is_some_and(|word| word.typed.is_empty());
    if is_untyped || words.iter().all(|word| word.typed == word.text) {
        return None;
    }
    Some(Text::join(scratch, words.iter().map(|word| word.typed), " "))
}
