//! Matches a form as a deny or an ask does: by its meaning, through any spelling.

use callgate_model::program::Kind;
use callgate_model::{GivenOption, Word};

use super::{FormPattern, OptionPattern, version};
use crate::matcher::cursor::{Cursor, pass_steps};
use crate::matcher::flags::{Abbreviations, Flags, may_supply_flag};
use crate::matcher::phrase::Phrase;
use crate::matcher::{Match, Spellings};
use crate::pattern::Alternative;

/// A pattern with one of these is also tried on a phrase as it was typed.
const EXPANDED: &[u8; 4] = b"~$`\\";

impl FormPattern {
    pub fn restricts(&self, spelt: &Spellings<'_>) -> Match {
        let command = spelt.command;
        if command.name != &*self.program && command.canonical_name != &*self.program {
            return Match::No;
        }
        let name = command.name.known().unwrap_or("");
        let (own, other) = (version(self.written()), version(name));
        if self.is_for_another_file(command) || !(own.starts_with(other) || other.starts_with(own))
        {
            return Match::No;
        }
        let floor = if spelt.meaning().is_partial { Match::Doubt } else { Match::No };
        let phrases = spelt.phrases().iter().filter(|phrase| phrase.program == &*self.program);
        phrases.map(|phrase| self.restricts_phrase(phrase, spelt)).fold(floor, Match::max)
    }

    /// The word that a phrase must start with, to match it or to be in doubt.
    pub fn first_word(&self) -> Option<&str> {
        let words = self.words.alternatives().next()?;
        let (word, after) = words.split_word();
        let is_whole = after.is_some() || words.literal().is_some();
        let has_one_spelling = is_plain(word) && !words.holds_any(EXPANDED);
        (self.leading_words > 0 && is_whole && has_one_spelling).then_some(word)
    }

    fn restricts_phrase(&self, phrase: &Phrase<'_>, spelt: &Spellings<'_>) -> Match {
        let (command, form) = (spelt.command, phrase.form);
        let Some(words) = self.words.alternatives().next() else { return Match::No };
        let (found, has_leading_words) = self.find_words(words, phrase, spelt);
        let mut best = if found == Match::Doubt { found } else { Match::No };
        if has_leading_words && self.spells_flag(words) && may_supply_flag(command, form) {
            best = Match::Doubt;
        }
        if found != Match::Yes
            || self.is_about_another_form(words, phrase)
            || (self.needs_dashes && !command.words.iter().any(|word| word.text == "--"))
        {
            return best;
        }
        let budget = spelt.scratch().budget;
        let flags = Flags { command, form, abbreviations: Abbreviations::Count, budget };
        let (mut options, mut end) = (Match::Yes, form.subcommand_end);
        for option in self.options() {
            let (found, at) = option.find(flags, spelt);
            (options, end) = (options.min(found), end.max(at + 1));
        }
        // With no star, it is not about a command that goes on past what it names.
        end = end.max(form.operands.last().map_or(0, |operand| operand.at));
        if self.is_open || form.options.iter().all(|given| given.at < end) {
            best.max(options)
        } else {
            best
        }
    }

    fn spells_flag(&self, words: Alternative<'_>) -> bool {
        !self.options().is_empty() || words.has_flag()
    }

    /// Whether the phrase has the pattern's words, and whether it surely has the leading ones.
    fn find_words(
        &self,
        mut rest: Alternative<'_>,
        phrase: &Phrase<'_>,
        spelt: &Spellings<'_>,
    ) -> (Match, bool) {
        let scratch = spelt.scratch();
        let (mut cursor, mut passed) = (Cursor::new(phrase), 0);
        let (mut doubt, mut has_leading_words) = (Match::No, false);
        while scratch.charge(pass_steps(spelt.command)).is_ok() {
            let (word, after) = rest.split_word();
            let is_plain_word = is_plain(word);
            if passed == self.leading_words || (passed < self.leading_words && !is_plain_word) {
                (doubt, has_leading_words) = (cursor.doubt(), cursor.places().next().is_some());
            }
            let ahead = cursor.past_skipped();
            if ahead.places().any(|place| tail_matches(rest, phrase, place, spelt)) {
                return (Match::Yes, true);
            }
            if !is_plain_word {
                break;
            }
            cursor = ahead.past_word(|each| {
                if each.may_be(word) { Match::Doubt } else { (each.text == word).into() }
            });
            passed += 1;
            if passed <= self.leading_words {
                doubt = cursor.doubt();
            }
            match after {
                Some(after) if !cursor.is_finished() => rest = after,
                // All that is left may be the value of an unlisted option that the pattern has.
                None if rest.literal().is_some() && !self.options().is_empty() => {
                    let ends_in_value =
                        phrase.form.operands.last().is_some_and(|it| it.may_be_value);
                    if ends_in_value
                        && cursor.past_skipped().places().any(|at| at == phrase.terms.len())
                    {
                        return (Match::Yes, true);
                    }
                    break;
                }
                _ => break,
            }
        }
        (doubt, has_leading_words)
    }

    /// Whether an option has taken the place of the operand that the pattern names first, as the
    /// `-b` of `git checkout -b topic main` has.
    fn is_about_another_form(&self, words: Alternative<'_>, phrase: &Phrase<'_>) -> bool {
        let Some(row) = phrase.form.row else { return false };
        let operands = (0..self.depth).try_fold(words, |rest, _| rest.split_word().1);
        let mut switches = phrase.form.options.iter().filter_map(|given| given.switch);
        self.depth == phrase.form.subcommand.len()
            && self.options().is_empty()
            && operands.is_some_and(|operands| !operands.prefix().is_empty())
            && switches.any(|switch| row.takes_operands_place(switch))
    }
}

/// Whether a word could be a subcommand.
fn is_plain(word: &str) -> bool {
    word.starts_with(char::is_alphanumeric) && !word.contains(['/', '.', '='])
}

fn tail_matches(
    pattern: Alternative<'_>,
    phrase: &Phrase<'_>,
    place: usize,
    spelt: &Spellings<'_>,
) -> bool {
    let scratch = spelt.scratch();
    let matches = |text| pattern.matches_command(text, scratch.budget);
    let text = phrase.text_from(place);
    matches(text)
        || (pattern.holds_any(EXPANDED) && phrase.typed_from(scratch, place).is_some_and(matches))
        || (pattern.holds_any(b"~$") && spelt.with_home_named(text).any(matches))
}

impl OptionPattern {
    /// Whether a form has it, and the index of the last word that it is in.
    fn find<'a>(&self, flags: Flags<'_, 'a>, spelt: &Spellings<'_>) -> (Match, usize) {
        let Some(name) = self.name.alternatives().next() else { return (Match::No, 0) };
        let mut best = (Match::No, 0);
        for given in flags.find(name, self.switch.as_ref()) {
            best = best.max((self.has_value(given, flags, spelt), given.value_at));
        }
        if best.0 == Match::No && self.value.is_none() && flags.has(name, self.switch.as_ref()) {
            return (Match::Yes, flags.command.words.len());
        }
        best
    }

    fn has_value(
        &self,
        given: &GivenOption<'_>,
        flags: Flags<'_, '_>,
        spelt: &Spellings<'_>,
    ) -> Match {
        let Some(pattern) = self.value.as_ref().and_then(|it| it.alternatives().next()) else {
            return Match::Yes;
        };
        let next = flags.form.operands.iter().find(|it| it.at == given.at + 1 && it.may_be_value);
        let Some(Word { text, typed, .. }) = given.value.or(next.map(|it| *it.word)) else {
            return Match::No;
        };
        let text = text.strip_prefix("=").unwrap_or(text);
        // Most programs take a method such as `DELETE` in any letter case.
        let is_keyword = |it: &str| {
            it.bytes().all(|byte| byte.is_ascii_uppercase())
                && text.encoded().eq_ignore_ascii_case(it.as_bytes())
        };
        let matches = |text| pattern.matches(text, flags.budget);
        if matches(text) || matches(typed) || is_keyword(pattern.prefix()) && !text.is_empty() {
            return Match::Yes;
        }
        if pattern.holds_any(b"~$")
            && spelt.with_home_named(text).any(|it| pattern.matches(it, flags.budget))
        {
            return Match::Yes;
        }
        let may_be =
            given.value.is_some_and(|value| !value.is_glob && value.may_be(pattern.prefix()));
        if may_be && !pattern.prefix().is_empty() && given.kind() != Some(Kind::Prose) {
            Match::Doubt
        } else {
            Match::No
        }
    }
}
