//! The effect of one reading of a command, by the rules under "Effects" in the table's README.

use callgate_model::program::{CommandEffect, Kind, Language, OtherOptions, Switch};
use callgate_model::{GivenOption, Operand, Scratch, Word};

use super::conditions::Conditions;
use super::{Place, Reading};
use crate::code::jq;

impl<'a> Reading<'a> {
    /// Its effect, and whether it is a dry run.
    pub(super) fn find_effect(&self, scratch: Scratch<'a>) -> (Option<CommandEffect>, bool) {
        if self.only_asks_for_help() {
            return (Some(CommandEffect::Read), true);
        }
        let mut effect = self.settled(|on| self.row.behaviour(on, |it| it.effect)).flatten();
        let mut is_dry_run =
            self.settled(|on| self.row.behaviour(on, |it| it.dry_run)) == Some(Some(true));
        for row in self.outer_rows.iter().filter(|row| !row.when.entries.is_empty()) {
            let mut conditions = Conditions::new(scratch, row);
            conditions.see_options(self.options);
            if self.may_have_any_option {
                conditions.see_any_option();
            }
            let (on, in_doubt) = conditions.entries();
            if on | in_doubt == 0 {
                continue;
            }
            for (index, entry) in row.when.entries.iter().enumerate() {
                let (is_on, is_in_doubt) = (on >> index & 1 == 1, in_doubt >> index & 1 == 1);
                let own = entry.behaviour.effect;
                if entry.behaviour.dry_run == Some(true) && is_on && !is_in_doubt {
                    (effect, is_dry_run) = (effect.and(own), true);
                } else if effect.is_some() && own > effect && (is_on || is_in_doubt) {
                    effect = own.filter(|_| !is_in_doubt);
                }
            }
        }
        effect = effect.map(|own| own.max(self.least_effect.unwrap_or(own)));
        // An unknown word could take a dry run back.
        is_dry_run &= !self.may_have_any_option;
        if self.has_unlisted_subcommand() || self.has_unlisted_option() {
            return (None, is_dry_run);
        }
        let effect = match effect {
            Some(CommandEffect::Unknown) => None,
            Some(CommandEffect::Read) if self.writes_or_runs(is_dry_run) => {
                Some(CommandEffect::Write)
            }
            Some(CommandEffect::Read) if self.may_write_or_run() || self.filter_reaches_out() => {
                None
            }
            effect => effect,
        };
        (effect, is_dry_run)
    }

    /// A field of its row, unless an entry that is in doubt could change it.
    pub(super) fn settled<T: PartialEq>(&self, field: impl Fn(u64) -> T) -> Option<T> {
        let value = field(self.switched_on);
        (self.in_doubt == 0 || self.is_always(|on| field(on) == value)).then_some(value)
    }

    /// Whether a test passes with the entries that are sure, and with each that is in doubt too.
    #[cold]
    fn is_always(&self, test: impl Fn(u64) -> bool) -> bool {
        let sure = self.switched_on & !self.in_doubt;
        let mut bits =
            (0..u64::BITS).map(|index| 1 << index).filter(|bit| self.in_doubt & bit != 0);
        test(sure) && bits.all(|bit| test(sure | bit))
    }

    fn only_asks_for_help(&self) -> bool {
        let [GivenOption { spelt, value: None, depth, .. }] = *self.options else { return false };
        depth == self.subcommand.len()
            && self.place != Place::AnyWord
            && self.values.is_empty()
            && self.last_operands.1.is_empty()
            && (spelt == "--version" || spelt == "--help" || self.row.is_about_itself(spelt))
    }

    fn has_unlisted_subcommand(&self) -> bool {
        let takes_operands =
            || self.row.behaviour(self.switched_on, |it| it.operands.as_ref()).is_some();
        let Some(first) = self.given_operands.first() else { return self.place == Place::Group };
        let is_vague = (!first.word.is_known() || first.word.is_glob) && !first.is_past_options;
        self.row.subcommands.is_some()
            && (!takes_operands() || is_vague || self.place == Place::Group)
    }

    /// Whether it has, or may have, an unlisted option that takes its effect away.
    fn has_unlisted_option(&self) -> bool {
        // As in `head -5`.
        let is_count =
            |given: &GivenOption<'_>| matches!(given.spelt.encoded(), [b'-', b'0'..=b'9']);
        let is_plain = |given: &GivenOption<'_>| {
            // One that stands before the subcommand answers to the program's row too.
            let outermost = self.outer_rows.first().filter(|_| given.depth == 0);
            let mut rows = outermost.into_iter().chain([&self.row]);
            rows.all(|row| row.other_options == Some(OtherOptions::Plain))
        };
        (self.may_have_any_option && self.row.other_options != Some(OtherOptions::Plain))
            || self.options.iter().any(|it| it.switch.is_none() && !is_count(it) && !is_plain(it))
    }

    /// Whether it is given a file to write, or a script or a command to run.
    pub(super) fn writes_or_runs(&self, is_dry_run: bool) -> bool {
        self.is_given_write(is_dry_run)
            || !self.command.is_empty()
            || !self.commands_per_path.is_empty()
            || self.has(Kind::Script)
            || self.has(Kind::Line)
            || (self.has(Kind::Source) && !is_dry_run)
    }

    /// Whether its words name a file to write. A dry run writes only its own output.
    pub fn is_given_write(&self, is_dry_run: bool) -> bool {
        use Kind::{Archive, Edit, Keyed, Patch, Target, Write};
        let changes_operands = self.edits() || self.has_any(&[Edit, Target, Patch]);
        (changes_operands && !is_dry_run)
            || (self.has_any(&[Write, Keyed, Archive]) && self.names_output())
    }

    #[cold]
    fn names_output(&self) -> bool {
        let is_stream = |path: &Word<'_>| {
            matches!(path.text.known(), Some("-" | "/dev/null" | "/dev/stdout" | "/dev/stderr"))
        };
        !self.all(Kind::Write).all(is_stream)
            || self.all(Kind::Keyed).any(|word| word.text.starts_with("of="))
            || (self.has(Kind::Archive) && self.opens_operands())
    }

    /// Whether it has a jq filter that may read the environment, or a file that no operand names.
    fn filter_reaches_out(&self) -> bool {
        let is_filter = |it: &&Operand<'_>| matches!(it.kind, Kind::Text | Kind::Maybe);
        self.language() == Some(Language::Jq)
            && self.given_operands.iter().find(is_filter).is_some_and(|it| jq::reaches_out(it.word))
    }

    /// Whether an unknown word could make it so.
    fn may_write_or_run(&self) -> bool {
        let is_risky = |switch: &Switch| {
            use Kind::{Code, Command, Edit, Module, Script, Setting, Target, Write};
            matches!(
                switch.kind(),
                Some(Write | Edit | Target | Script | Command | Module | Code | Setting)
            )
        };
        [Kind::Code, Kind::Setting].iter().any(|kind| !self.all(*kind).all(Word::is_known))
            || self.settled(|on| self.row.behaviour(on, |it| it.edits) == Some(true)).is_none()
            || (self.may_have_any_option && self.row.options().any(is_risky))
    }
}
