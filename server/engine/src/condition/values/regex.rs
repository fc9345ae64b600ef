//! Regular expressions that match a text whole, in time that is known beforehand.

use callgate_model::{Budget, OverBudget};
use regex_automata::nfa::thompson::{self, pikevm::PikeVM};
use regex_automata::{Anchored, Input};
use regex_syntax::ast::{self, Ast, ClassSetItem};
use regex_syntax::hir::translate::TranslatorBuilder;
use regex_syntax::hir::{Hir, HirKind, Look};

use super::{Unreadable, at_most};

const MAX_PATTERN_BYTES: usize = 1024;
const MAX_COMPILED_BYTES: usize = 2 << 20;
const MAX_NESTING: u32 = 32;
/// What compiling costs, for a byte of the pattern and for a byte of the result.
const PATTERN_BYTE_STEPS: usize = 1000;
const COMPILED_BYTE_STEPS: usize = 16;
/// What it costs to find the other letter case for a class that may span all of Unicode.
const WIDE_CLASS_STEPS: usize = 2_000_000;
/// What a byte of text costs for each position in the pattern.
const POSITION_STEPS: usize = 8;

/// A compiled regular expression.
#[derive(Clone, Debug)]
pub struct Regex {
    pattern: Box<str>,
    as_written: PikeVM,
    loose: PikeVM,
    /// The most places in the pattern that a match can be at, at once.
    positions: usize,
}

impl Regex {
    /// Compiles a pattern, at the cost of a policy's budget.
    pub fn compile(budget: &Budget, pattern: &str) -> Result<Self, Unreadable> {
        at_most(MAX_PATTERN_BYTES, pattern)?;
        budget.charge(PATTERN_BYTE_STEPS * pattern.len())?;
        let mut parser = ast::parse::ParserBuilder::new().nest_limit(MAX_NESTING).build();
        let syntax = parser.parse(pattern).map_err(|error| invalid(error.kind()))?;
        ast::visit(&syntax, WideClasses(budget))?;

        let translate = |is_loose| {
            let mut builder = TranslatorBuilder::new();
            builder.case_insensitive(is_loose).dot_matches_new_line(is_loose);
            builder.build().translate(pattern, &syntax).map_err(|error| invalid(error.kind()))
        };
        let (as_written, loose) = (translate(false)?, translate(true)?);
        Ok(Self {
            pattern: pattern.into(),
            positions: positions(&as_written),
            as_written: compile_whole(budget, as_written)?,
            loose: compile_whole(budget, loose)?,
        })
    }

    /// Whether it matches all of the text.
    pub fn matches(&self, budget: &Budget, text: &str) -> Result<bool, Unreadable> {
        self.run(&self.as_written, budget, text)
    }

    /// Whether it does if letter case is ignored, and `.` matches a line break too.
    pub fn matches_loosely(&self, budget: &Budget, text: &str) -> Result<bool, Unreadable> {
        self.run(&self.loose, budget, text)
    }

    fn run(&self, machine: &PikeVM, budget: &Budget, text: &str) -> Result<bool, Unreadable> {
        budget.charge(POSITION_STEPS * machine.get_nfa().states().len())?;
        budget.charge(text.len().saturating_mul(self.positions).saturating_mul(POSITION_STEPS))?;
        Ok(machine.is_match(&mut machine.create_cache(), Input::new(text).anchored(Anchored::Yes)))
    }
}

impl PartialEq for Regex {
    fn eq(&self, other: &Self) -> bool {
        self.pattern == other.pattern
    }
}

impl Eq for Regex {}

fn compile_whole(budget: &Budget, pattern: Hir) -> Result<PikeVM, Unreadable> {
    let whole = Hir::concat(vec![Hir::look(Look::Start), pattern, Hir::look(Look::End)]);
    let config = thompson::Config::new()
        .nfa_size_limit(Some(MAX_COMPILED_BYTES))
        .which_captures(thompson::WhichCaptures::Implicit);
    let compiled = thompson::Compiler::new().configure(config).build_from_hir(&whole);
    // Its size is known only now. The limit bounds what was done unpaid.
    let bytes = compiled.as_ref().map_or(MAX_COMPILED_BYTES, thompson::NFA::memory_usage);
    budget.charge(COMPILED_BYTE_STEPS * bytes)?;
    let compiled = compiled.map_err(|_| {
        Unreadable::new(r"is too large once compiled; repeat less, or write `[a-z0-9]` for `\w`")
    })?;
    PikeVM::new_from_nfa(compiled).map_err(invalid)
}

fn positions(pattern: &Hir) -> usize {
    match pattern.kind() {
        HirKind::Empty | HirKind::Class(_) | HirKind::Look(_) => 1,
        HirKind::Literal(literal) => literal.0.len(),
        HirKind::Capture(group) => positions(&group.sub),
        HirKind::Repetition(repeat) => {
            let copies = repeat.max.unwrap_or(repeat.min).max(1) as usize;
            positions(&repeat.sub).saturating_add(1).saturating_mul(copies)
        }
        HirKind::Concat(parts) | HirKind::Alternation(parts) => {
            parts.iter().map(positions).fold(1, usize::saturating_add)
        }
    }
}

/// Pays for the classes that take far longer to compile than their text suggests.
struct WideClasses<'a>(&'a Budget);

impl ast::Visitor for WideClasses<'_> {
    type Output = ();
    type Err = OverBudget;

    fn visit_pre(&mut self, node: &Ast) -> Result<(), OverBudget> {
        self.0.charge(if matches!(node, Ast::ClassUnicode(_)) { WIDE_CLASS_STEPS } else { 0 })
    }

    fn visit_class_set_item_pre(&mut self, item: &ClassSetItem) -> Result<(), OverBudget> {
        self.0.charge(match item {
            ClassSetItem::Range(range) => 2 * (range.end.c as usize - range.start.c as usize),
            ClassSetItem::Perl(class) if !class.negated => WIDE_CLASS_STEPS / 8,
            ClassSetItem::Ascii(class) if class.negated => WIDE_CLASS_STEPS,
            ClassSetItem::Perl(_) | ClassSetItem::Unicode(_) => WIDE_CLASS_STEPS,
            ClassSetItem::Bracketed(_) => WIDE_CLASS_STEPS,
            _ => 0,
        })
    }

    fn finish(self) -> Result<(), OverBudget> {
        Ok(())
    }
}

fn invalid(fault: impl std::fmt::Display) -> Unreadable {
    Unreadable::new(format!("is not a regular expression: {fault}"))
}

#[cfg(test)]
mod tests {
    use super::*;

    fn matches(pattern: &str, text: &str) -> [bool; 2] {
        let budget = &Budget::for_policy();
        let regex = Regex::compile(budget, pattern).unwrap();
        [regex.matches(budget, text), regex.matches_loosely(budget, text)].map(Result::unwrap)
    }

    #[test]
    fn it_matches_the_whole_text() {
        assert_eq!(matches("T-[0-9]+", "T-12"), [true, true]);
        assert_eq!(matches("T-[0-9]+", "t-12"), [false, true]);
        assert_eq!(matches("a|ab", "ab"), [true, true]);
        assert_eq!(matches(r"\w{1,64}", "é_1"), [true, true]);
        for (pattern, text) in [("a|b", "ab"), ("(?m)^a$", "a\nb"), ("a", "a\n"), ("(?x)a #", "ab")]
        {
            assert_eq!(matches(pattern, text), [false, false], "{pattern}");
        }
    }

    #[test]
    fn a_bad_or_costly_pattern_is_refused() {
        for (pattern, why) in [
            ("a)|(b", "unopened group"),
            ("(?=a)", "look-around"),
            ("((a{99}){99}){99}", "too large"),
            (&r"[\s\S]".repeat(150), "more work"),
        ] {
            let fault = Regex::compile(&Budget::for_policy(), pattern).unwrap_err().to_string();
            assert!(fault.contains(why), "{fault}");
        }
    }

    #[test]
    fn a_costly_match_is_not_begun() {
        let regex = Regex::compile(&Budget::for_policy(), "(.*a){500}").unwrap();
        assert!(regex.matches(&Budget::for_request(), &"a".repeat(1 << 20)).is_err());
    }
}
