//! The fields of one command, fetch or file.

use callgate_model::program::{CommandEffect, Kind};
use callgate_model::{Action, Certainty, Command, Form, Role, Subject, Text, Word};
use smallvec::{SmallVec, smallvec};

use super::value::{Value, Values};
use crate::condition::{EFFECTS, Field, Side, Why};
use crate::matcher::{PreparedSubject, Spellings, find_option};

/// The action that a rule is tried on.
#[derive(Clone, Copy)]
pub(crate) struct Tried<'t, 's> {
    pub action: &'t Action<'s>,
    pub subject: &'t PreparedSubject<'s>,
}

/// A field's values in each form of its command. Any other field has one list of them.
pub(super) type ValuesByForm<'s> = SmallVec<[Values<'s>; 1]>;

impl<'s> Tried<'_, 's> {
    /// Its values for a test on this side. With `as_flag`, an option is expected to have no value.
    pub(super) fn values(self, field: &Field, side: Side, as_flag: bool) -> ValuesByForm<'s> {
        let value = match (field, self.action.subject, &self.subject.spellings) {
            (Field::Subcommand | Field::Effect | Field::Option(_), _, Some(spelt)) => {
                return self.of_each_form(field, spelt, side, as_flag);
            }
            (Field::Command, Subject::Command(command), _) => Value::Text(command.text),
            // A file of the same name in another folder is another program, to an allow.
            (Field::Program, Subject::Command(command), _) => match (side, command.words) {
                (_, []) => Value::SurelyAbsent,
                (Side::Loosens, _) => Value::Text(command.path()),
                (Side::Tightens, _) => Value::Text(command.name),
            },
            (Field::Host, Subject::Url(url), _)
                if side == Side::Loosens && !url.host.is_known() =>
            {
                // A gap may hold a `/`, which ends the host.
                Value::Opaque(Why::UnknownWord)
            }
            (Field::Host, Subject::Url(url), _) => Value::Text(url.host),
            (Field::Url, Subject::Url(url), _) => match url.lenient {
                [whole, ..] if whole.is_known() => Value::Text(url.text.into()),
                _ => Value::Opaque(Why::UnknownWord),
            },
            (Field::FileRead | Field::FileWrite, Subject::Path(_, path), _) if path.is_known => {
                Value::Text(path.exact.in_workspace.unwrap_or(path.exact.full))
            }
            _ => Value::Opaque(Why::UnknownWord),
        };
        smallvec![smallvec![value]]
    }

    /// Whether it is a file that is sure to be touched, and that no set of files stands for.
    pub(super) fn is_one_sure_file(self) -> bool {
        let words = self.action.parent.and_then(Subject::command).map_or(&[][..], |it| it.words);
        self.action.certainty == Certainty::Sure
            && self.subject.context.scratch.charge(4 * words.len()).is_ok()
            && words.iter().all(|word| word.found.is_none())
    }

    /// Whether its command sets a variable that could pick code to run.
    pub(super) fn has_risky_assignment(self) -> bool {
        self.action.subject.command().is_some_and(Command::has_risky_assignment)
    }

    pub(super) fn has_unknown_program(self) -> bool {
        self.action.subject.command().is_some_and(|command| !command.name.is_known())
    }

    fn of_each_form(
        self,
        field: &Field,
        spelt: &Spellings<'s>,
        side: Side,
        as_flag: bool,
    ) -> ValuesByForm<'s> {
        let meaning = spelt.meaning();
        let mut by_form = ValuesByForm::new();
        for form in meaning.forms {
            by_form.push(match field {
                Field::Option(name) => option(spelt, form, name, side, as_flag),
                Field::Effect => smallvec![self.effect(spelt.command, form.effect)],
                _ => smallvec![subcommand(spelt, form)],
            });
        }
        if meaning.is_partial {
            by_form.push(smallvec![Value::Doubtful(Why::UnknownWord)]);
        } else if meaning.forms.is_empty() && *field == Field::Effect {
            // It only assigns.
            let is_risky = spelt.command.has_risky_assignment();
            let effect = if is_risky { CommandEffect::Write } else { CommandEffect::Read };
            by_form.push(smallvec![self.effect(spelt.command, Some(effect))]);
        } else if meaning.forms.is_empty() {
            by_form.push(smallvec![Value::SurelyAbsent]);
        }
        by_form
    }

    fn effect(self, command: &Command<'_>, by_table: Option<CommandEffect>) -> Value<'s> {
        let effect = match (self.action.role, by_table) {
            // What it runs is tried by itself, and it adds nothing to that.
            (Role::Wrapper, _) if !command.is_given_write => Some(CommandEffect::Read),
            (_, None) if !command.exports.is_empty() => Some(CommandEffect::Write),
            (Role::Helper, None) => Some(CommandEffect::Read),
            _ => by_table,
        };
        match EFFECTS.into_iter().find(|(_, known)| Some(*known) == effect) {
            Some((name, _)) => Value::Text(name.into()),
            None => Value::Doubtful(Why::UnknownEffect),
        }
    }
}

/// False where the table says that a program's operands are something else, as those of `cat` are.
pub(super) fn takes_subcommand(spelt: &Spellings<'_>) -> bool {
    let has_task = |form: &Form<'_>| form.operands.iter().any(|operand| operand.kind == Kind::Task);
    spelt.command.program.is_none_or(|row| row.subcommands.is_some())
        || spelt.meaning().forms.iter().any(has_task)
}

/// The subcommand that the table lists, or else the first operand.
fn subcommand<'s>(spelt: &Spellings<'s>, form: &Form<'s>) -> Value<'s> {
    match (form.subcommand, form.operands) {
        ([], []) => Value::SurelyAbsent,
        ([], _) if !takes_subcommand(spelt) => Value::SurelyAbsent,
        ([], [first, ..]) => word(first.word),
        (names, _) => Value::Text(Text::join(spelt.scratch(), names.iter().copied(), " ")),
    }
}

fn option<'s>(
    spelt: &Spellings<'s>,
    form: &Form<'s>,
    name: &str,
    side: Side,
    as_flag: bool,
) -> Values<'s> {
    let found = find_option(spelt, form, name);
    let mut values = Values::new();
    for given in &found.uses {
        let value = given.value.or(given.next_word.filter(|_| !as_flag));
        values.push(match (value, value.and_then(|value| value.text.known())) {
            (None, _) => Value::Boolean(true),
            (_, Some("true")) if as_flag => Value::Boolean(true),
            (_, Some("false")) if as_flag => Value::Boolean(false),
            (Some(value), _) => word(&value),
        });
        if given.may_be_value && side == Side::Loosens {
            values.push(Value::Doubtful(Why::SeveralReadings));
        }
        // It may be some other option, and then this one is absent.
        if !given.is_exact {
            values.push(Value::SurelyAbsent);
        }
    }
    if found.is_implied {
        values.push(Value::Doubtful(Why::Spelling));
    }
    if found.may_be_hidden {
        let is_given = found.uses.iter().any(|given| given.is_exact);
        values.push(if is_given { Value::Opaque } else { Value::Doubtful }(Why::UnknownWord));
    }
    if found.uses.is_empty() {
        values.extend(option_of_twin(spelt, name, side, as_flag));
    }
    if values.is_empty() {
        values.push(Value::SurelyAbsent);
    }
    values
}

/// What other options amount to, as `curl -d` does to `-X POST`. It can only count against a call.
fn option_of_twin<'s>(spelt: &Spellings<'s>, name: &str, side: Side, as_flag: bool) -> Values<'s> {
    let mut values = Values::new();
    let Some(twin) = spelt.twin() else { return values };
    for form in twin.meaning().forms {
        if find_option(twin, form, name).uses.is_empty() {
            continue;
        }
        match side {
            Side::Tightens => values.extend(option(twin, form, name, side, as_flag)),
            Side::Loosens => values.push(Value::Doubtful(Why::Spelling)),
        }
    }
    values
}

fn word<'s>(word: &Word<'s>) -> Value<'s> {
    match word.is_glob {
        true => Value::Opaque(Why::UnknownWord),
        // Many programs take `-n=web` for `-n web`.
        false => Value::Text(word.text.strip_prefix("=").unwrap_or(word.text)),
    }
}
