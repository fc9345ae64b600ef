//! Takes the file contents out of a line, so that it can be logged.
//!
//! The line is read again to learn what each heredoc, here-string and patch is used for. Each is
//! found in the line and cut. What is left is read too, to see whether it does the same.

mod body;
mod compare;
mod cuts;

use callgate_model::program::Programs;
use callgate_model::{Action, Actions, Command, PathResolver};
use memchr::memmem;

use crate::Line;
use crate::interpreter::Interpreter;
use crate::trace::Trace;
use cuts::Cutter;

/// A line without its file contents.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Redacted {
    /// The line, or each of its words.
    pub texts: Vec<String>,
    /// It is judged as the whole line is.
    pub is_exact: bool,
}

/// The actions of a line, and why they may not be all.
struct ReadLine<'a> {
    actions: &'a [Action<'a>],
    hold: Option<&'a str>,
}

/// The line (one string) or its words without the file contents in it, for the audit log.
///
/// Text is kept where the judgement rests on it: if it is run as shell, is fed to `xargs`, or is the
/// input of a command for which `judges_input` is true. So are the markers of a patch.
///
/// It charges the budget of `paths` for reading the line twice, so ask [`may_hold_contents`] first.
/// Where that cannot pay, more is cut.
pub fn without_contents<'a>(
    line: Line<'a>,
    programs: Option<&'a Programs>,
    paths: &'a PathResolver<'a>,
    judges_input: &dyn Fn(&Command<'_>) -> bool,
) -> Redacted {
    let originals = match &line {
        Line::Text(text) | Line::In(_, text) => std::slice::from_ref(text),
        Line::Words(words) => words,
    };
    let scratch = paths.scratch();
    let mut trace = Trace::default();
    let whole = read(line, programs, paths, Some(&mut trace));
    for command in whole.actions.iter().filter_map(|action| action.subject.command()) {
        if !command.input.is_empty() && judges_input(command) {
            trace.add_needed(command.input);
        }
    }
    let cutter = Cutter::new(scratch, originals, &trace, whole.hold.is_some());
    let (texts, has_cut_blindly) = cutter.finish();
    if has_cut_blindly || texts == originals {
        return Redacted { texts, is_exact: !has_cut_blindly };
    }

    let copies = texts.iter().map(|text| &*scratch.arena.alloc_str(text));
    let shorter = match (line, &*scratch.arena.alloc_slice_fill_iter(copies)) {
        (Line::Text(_), [text]) => Line::Text(text),
        (Line::In(dialect, _), [text]) => Line::In(dialect, text),
        (_, words) => Line::Words(words),
    };
    let left = read(shorter, programs, paths, None);
    let is_exact = compare::do_the_same(scratch, &whole, &left, judges_input);
    Redacted { texts, is_exact }
}

/// Whether a text could have anything that [`without_contents`] cuts.
pub fn may_hold_contents(text: &str) -> bool {
    let bytes = text.as_bytes();
    memchr::memchr2(b'<', b'*', bytes).is_some()
        && (memmem::find(bytes, b"<<").is_some() || memmem::find(bytes, b"***").is_some())
}

fn read<'a>(
    line: Line<'a>,
    programs: Option<&'a Programs>,
    paths: &'a PathResolver<'a>,
    trace: Option<&mut Trace<'a>>,
) -> ReadLine<'a> {
    let mut actions = Actions::new(paths);
    Interpreter::new(programs, &mut actions, trace).read(line, "");
    let (actions, hold) = actions.finish();
    ReadLine { actions: actions.into_bump_slice(), hold }
}
