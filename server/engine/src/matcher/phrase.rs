//! A form of a command without its options: its subcommand and operands, in a row.

use std::iter;

use bumpalo::collections::Vec as List;
use callgate_model::program::Kind;
use callgate_model::{Command, Form, GivenOption, Meaning, Operand, Scratch, Text, Unknown, Word};

/// What it costs to put one word into a phrase, besides its text.
const WORD_STEPS: usize = 2 * size_of::<Term<'_>>();

#[derive(Clone, Copy)]
pub(super) struct Phrase<'a> {
    pub form: &'a Form<'a>,
    pub program: Text<'a>,
    pub terms: &'a [Term<'a>],
    /// Its terms, with one space between each two.
    pub text: Text<'a>,
    /// The first place that an unknown word, by standing for several, could have moved.
    pub first_movable: Option<usize>,
}

/// A word of a phrase.
#[derive(Clone, Copy)]
pub(super) struct Term<'a> {
    pub word: Word<'a>,
    /// It may be no operand at all: an unlisted option's value, or the `CC=gcc` of `make`.
    pub may_be_skipped: bool,
    /// It may turn out to be an option.
    pub may_be_option: bool,
}

impl<'a> Phrase<'a> {
    /// Those of each form. The first has the canonical names, and others have the subcommand as it
    /// was typed, one of several tasks or packages, or one branch that a refspec updates.
    pub fn all(scratch: Scratch<'a>, command: &Command<'a>, meaning: Meaning<'a>) -> &'a [Self] {
        let mut all = List::with_capacity_in(meaning.forms.len(), scratch.arena);
        for form in meaning.forms {
            let operands = form.operands.iter().copied();
            all.extend(Self::new(scratch, form, form.program, form.subcommand, operands.clone()));
            if form.program != command.name || form.subcommand != form.typed_subcommand {
                let typed = operands.clone().filter(|operand| operand.at >= form.subcommand_end);
                all.extend(Self::new(scratch, form, command.name, form.typed_subcommand, typed));
            }
            for task in tasks(form) {
                match Self::new(scratch, form, form.program, &[task], iter::empty()) {
                    Some(phrase) => all.push(phrase),
                    None => return all.into_bump_slice(),
                }
            }
            Self::add_resources(scratch, form, &mut all);
            Self::add_packages(scratch, form, &mut all);
            all.extend(Self::of_any_branch(scratch, form));
            all.extend(Self::without_version(scratch, form));
            if form.operands.iter().any(|it| it.word.text == "./") {
                let plain = operands.clone().map(|it| {
                    if it.word.text == "./" { respelt(scratch, it, ".".into()) } else { it }
                });
                all.extend(Self::new(scratch, form, form.program, form.subcommand, plain));
            }
            let is_deleting = form.options.iter().any(|given| given.name() == "--delete");
            for refspec in form.operands.iter().filter(|it| it.kind == Kind::Refspec) {
                let branch = updated_branch(refspec.word.text);
                let deletion = is_deleting.then(|| Text::concat(scratch, [":".into(), branch]));
                // A `*` updates whichever branches there are.
                let any = branch
                    .contains("*")
                    .then(|| Word::of(branch.replace(scratch, "*", Text::UNKNOWN), Unknown::Name));
                let texts = [refspec.word.text, branch].into_iter().chain(deletion);
                for word in texts.map(|text| refspec.word.part(text)).chain(any) {
                    let word = &*scratch.arena.alloc(word);
                    let others = operands.clone().filter(|it| it.kind != Kind::Refspec);
                    let alone = others.chain([Operand { word, ..*refspec }]);
                    match Self::new(scratch, form, form.program, form.subcommand, alone) {
                        Some(phrase) => all.push(phrase),
                        None => return all.into_bump_slice(),
                    }
                }
            }
        }
        all.into_bump_slice()
    }

    /// That of a push of whichever branches there are, to its remote or else to any.
    fn of_any_branch(scratch: Scratch<'a>, form: &'a Form<'a>) -> Option<Self> {
        let is_matching = |it: &Operand<'_>| it.kind == Kind::Refspec && it.word.text == ":";
        let is_all =
            |given: &GivenOption<'_>| given.name() == "--all" || given.name() == "--mirror";
        if !form.options.iter().any(is_all) && !form.operands.iter().any(is_matching) {
            return None;
        }
        if !form.row?.behaviour(0, |it| it.operands.as_ref())?.kinds.contains(&Kind::Refspec) {
            return None;
        }
        let word = &*scratch.arena.alloc(Word::unknown(Unknown::Name));
        let at = form.subcommand_end;
        let any =
            Operand { word, kind: Kind::Refspec, may_be_value: false, is_past_options: false, at };
        let remote = form.operands.first().copied().unwrap_or(any);
        Self::new(scratch, form, form.program, form.subcommand, [remote, any].into_iter())
    }

    /// That of `npx tool@2` or `npm install tool@latest` with the package's name alone.
    fn without_version(scratch: Scratch<'a>, form: &'a Form<'a>) -> Option<Self> {
        let first = form.operands.first()?;
        if !matches!(first.kind, Kind::Command | Kind::Remote) && !takes_packages(form) {
            return None;
        }
        let rest = form.operands.iter().skip(1).copied();
        let operands = iter::once(unversioned(scratch, *first)?).chain(rest);
        Self::new(scratch, form, form.program, form.subcommand, operands)
    }

    /// Adds one for each of several packages, since `npm install a b@2` is also `npm install b`.
    fn add_packages(scratch: Scratch<'a>, form: &'a Form<'a>, all: &mut List<'a, Self>) {
        if !takes_packages(form) {
            return;
        }
        for package in form.operands.iter().skip(1) {
            let as_given = package.word.is_known().then_some(*package);
            for name in as_given.into_iter().chain(unversioned(scratch, *package)) {
                match Self::new(scratch, form, form.program, form.subcommand, iter::once(name)) {
                    Some(phrase) => all.push(phrase),
                    None => return,
                }
            }
        }
    }

    /// Adds one for each kind that `ns/x`, `pods,secrets` or `Secret` names, as a subcommand.
    fn add_resources(scratch: Scratch<'a>, form: &'a Form<'a>, all: &mut List<'a, Self>) {
        let resources = form.operands.iter().filter(|it| it.kind == Kind::Resource);
        for (index, resource) in resources.enumerate() {
            let (kinds, name) = match resource.word.text.split_once('/') {
                Some((kind, name)) => (kind, Some(respelt(scratch, *resource, name))),
                None if index == 0 => (resource.word.text, None),
                None => continue,
            };
            for kind in kinds.split(&[',']) {
                let kind = kind.before_first(&['.']).folded(scratch);
                let kind = form.row.and_then(|row| row.subcommand(kind)).map_or(kind, |it| it.name);
                let subcommand = [form.subcommand, &[kind]].concat();
                let later = form.operands.iter().filter(|it| name.is_none() && it.at > resource.at);
                let names = name.into_iter().chain(later.copied());
                let Some(phrase) = Self::new(scratch, form, form.program, &subcommand, names)
                else {
                    return;
                };
                all.push(phrase);
            }
        }
    }

    /// None if the budget cannot pay for it.
    fn new(
        scratch: Scratch<'a>,
        form: &'a Form<'a>,
        program: Text<'a>,
        subcommand: &[Text<'a>],
        operands: impl Iterator<Item = Operand<'a>>,
    ) -> Option<Self> {
        let most_operands = operands.size_hint().1.unwrap_or(form.operands.len());
        scratch
            .charge(WORD_STEPS * (subcommand.len() + most_operands + form.options.len()))
            .ok()?;
        let splitting =
            form.options.iter().find(|given| given.value.is_some_and(|it| may_split(&it)));
        let mut first_movable =
            splitting.filter(|given| given.at < form.subcommand_end).map(|given| given.depth);
        let mut terms = List::with_capacity_in(subcommand.len() + most_operands, scratch.arena);
        for name in subcommand {
            let word = Word::of(*name, Unknown::Words);
            terms.push(Term { word, may_be_skipped: false, may_be_option: false });
        }
        for Operand { word, may_be_value, is_past_options, at, .. } in operands {
            if may_split(word) || splitting.is_some_and(|given| given.at < at) {
                first_movable.get_or_insert(terms.len());
            }
            let is_setting = word.text.starts_with("+") || word.text.contains("=");
            terms.push(Term {
                word: *word,
                may_be_skipped: may_be_value || is_setting || (is_past_options && word.is_option()),
                may_be_option: word.may_be_flag(),
            });
        }
        if splitting.is_some() {
            first_movable.get_or_insert(terms.len());
        }
        let terms = terms.into_bump_slice();
        let text = joined(scratch, terms, |word| word.text);
        Some(Self { form, program, terms, text, first_movable })
    }

    /// Its text from the term at `place` on.
    pub fn text_from(&self, place: usize) -> Text<'a> {
        let start = self.terms.iter().take(place).map(|term| term.word.text.len() + 1).sum();
        self.text.split_at(start).map_or(Text::default(), |(_, tail)| tail)
    }

    /// The same as it was typed, if that differs.
    pub fn typed_from(&self, scratch: Scratch<'a>, place: usize) -> Option<Text<'a>> {
        let terms = self.terms.get(place..)?;
        let differs = terms.iter().any(|term| term.word.typed != term.word.text);
        differs.then(|| joined(scratch, terms, |word| word.typed))
    }
}

/// Whether each operand is a package. Some installers take names alone, and no address.
fn takes_packages(form: &Form<'_>) -> bool {
    let Some(verb) = form.subcommand.last() else { return false };
    let are_all = |kind| form.operands.iter().all(|it| it.kind == kind);
    are_all(Kind::Remote) || (*verb == "install" && (are_all(Kind::Text) || are_all(Kind::Project)))
}

/// The `tool` of `tool@2`, `tool>=2`, `tool[extra]` or `tool:2`. None if it has no such ending.
fn unversioned<'a>(scratch: Scratch<'a>, package: Operand<'a>) -> Option<Operand<'a>> {
    let text = package.word.text;
    // The `@` that starts `@scope/tool` is part of its name.
    let unscoped = text.trim_start_matches(&['@']);
    let name = unscoped.before_first(&['@', '=', '<', '>', '~', '!', '[', ';', ':', ' ']);
    let (whole_name, ending) = text.split_at(text.len() - unscoped.len() + name.len())?;
    let is_address = ending.contains("/") || (package.kind == Kind::Remote && ending.contains(":"));
    if name.is_empty() || !name.is_known() || ending.is_empty() || is_address {
        return None;
    }
    Some(respelt(scratch, package, whole_name))
}

fn respelt<'a>(scratch: Scratch<'a>, operand: Operand<'a>, text: Text<'a>) -> Operand<'a> {
    Operand { word: scratch.arena.alloc(operand.word.part(text)), ..operand }
}

fn joined<'a>(
    scratch: Scratch<'a>,
    terms: &[Term<'a>],
    text: impl Fn(&Word<'a>) -> Text<'a>,
) -> Text<'a> {
    // An empty word keeps its space, so that each term's place in the text is known.
    Text::spaced(scratch, terms, |term| text(&term.word))
}

/// The tasks that the first phrase does not start with. Gradle's `:lib:publish` is a `publish` too.
fn tasks<'a>(form: &Form<'a>) -> Vec<Text<'a>> {
    let later = form.operands.iter().filter(|it| it.kind == Kind::Task).map(|it| it.word.text);
    let mut tasks = Vec::from_iter(later.clone().filter(|task| !task.contains("=")));
    for task in form.subcommand.iter().copied().chain(later) {
        if task.starts_with(":") {
            tasks.push(task.after_last(&[':']));
        }
    }
    tasks
}

/// The `main` of `+HEAD:refs/heads/main`.
pub(super) fn updated_branch(refspec: Text<'_>) -> Text<'_> {
    let target = refspec.trim_start_matches(&['+']).after_last(&[':']);
    target.strip_prefix("refs/heads/").or(target.strip_prefix("heads/")).unwrap_or(target)
}

pub(super) fn may_split(word: &Word<'_>) -> bool {
    word.unknown == Unknown::Words
}
