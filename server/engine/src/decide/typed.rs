//! Finds the words by which a person knows a command: those that were typed for it.

use callgate_model::{Command, Text, Word};

/// The words of a command as they were typed, with its assignments.
pub(super) fn words<'a>(command: &Command<'a>) -> impl Iterator<Item = Text<'a>> + Clone + use<'a> {
    let is_typed = command.words.first().is_none_or(|first| !first.typed.is_empty());
    // A program is named even if it comes from the input of `xargs`.
    let is_all_input = command.words.first().is_some_and(|first| first.is_from_input);
    let words = command.assignments.iter().map(|each| &each.word).chain(command.words);
    words
        .filter(move |word| is_all_input || !word.is_from_input)
        .map(move |word| if is_typed { word.typed } else { word.text })
        .filter(|word| !word.is_empty())
}

/// Whether its words take at most `room` bytes.
pub(super) fn fits(command: &Command<'_>, room: usize) -> bool {
    let mut length = 0;
    words(command).all(|word| {
        length += word.len() + 1;
        length <= room
    })
}

/// The command to show for this one. Where its wrapper made up a word of it, that is the wrapper, as
/// in `xargs rm` or `eval "$Y"`, unless that would be cut short and might hide what it runs.
pub(super) fn command<'c, 'a>(mut command: &'c Command<'a>, room: usize) -> &'c Command<'a> {
    while let Some(wrapper) = command.wrapper
        && fits(command, room)
        && has_made_up_word(command)
        && fits(wrapper, room)
        && (!wrapper.is_literal() || has_word_from_input(command))
    {
        command = wrapper;
    }
    command
}

/// Whether it is in a script or a substitution, where [`Word::STAND_IN`] may not have been typed.
pub(super) fn is_nested(command: &Command<'_>) -> bool {
    const THE_LINE_ITSELF: u32 = 1;
    command.wrapper.is_some() || command.position.script > THE_LINE_ITSELF
}

fn has_made_up_word(command: &Command<'_>) -> bool {
    let stands_in =
        |word: Text<'_>| word.contains(Word::STAND_IN) || word.contains(Word::STAND_IN_FOR_NUMBER);
    has_word_from_input(command) || words(command).any(stands_in)
}

fn has_word_from_input(command: &Command<'_>) -> bool {
    command.words.iter().any(|word| word.is_from_input)
}
