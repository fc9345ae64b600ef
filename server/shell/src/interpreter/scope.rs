//! What goes into a piece of a line.

use callgate_model::{
    Assignment, Certainty, Command, Found, Purpose, Role, Subject, Unknown, Word,
};

/// What a command inherits from those around it.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Scope<'a> {
    pub input: Stream<'a>,
    /// Its input is another command's output.
    pub is_piped: bool,
    /// Its input is the rest of the script that it stands in.
    pub input_is_script: bool,
    /// A pipe or a substitution takes its output. Otherwise that need not be worked out.
    pub output_is_used: bool,
    /// A launcher runs it.
    pub is_launched: bool,
    /// That launcher was told where, as in a container or on a host, so its paths may not be ours.
    pub is_elsewhere: bool,
    /// The line does not show that it runs, as with the text of an alias.
    pub is_only_possible: bool,
    pub wrapper: Option<&'a Command<'a>>,
    /// Those made for the wrappers and functions that run it.
    pub assignments: &'a [Assignment<'a>],
    /// How many pipelines and background jobs it is in.
    pub forks: u32,
}

impl<'a> Scope<'a> {
    /// With another command's output for its input.
    pub fn piped(&self, input: Stream<'a>) -> Self {
        Self { input, is_piped: true, input_is_script: false, ..*self }
    }

    /// With a file or some text for its input.
    pub fn fed(&self, input: Stream<'a>) -> Self {
        Self { input, is_piped: false, input_is_script: false, ..*self }
    }

    pub fn with_output_used(&self) -> Self {
        Self { output_is_used: true, ..*self }
    }

    /// For what the line may cause to run, but does not run itself.
    pub fn only_possible(&self) -> Self {
        Self { is_launched: true, is_only_possible: true, ..*self }
    }

    /// The parent of a command here.
    pub fn parent(&self) -> Option<Subject<'a>> {
        self.wrapper.map(Subject::Command)
    }

    /// The role here of an action that would have `role` anywhere else.
    pub fn role(&self, role: Role) -> Role {
        // A listing opens no file, whoever runs it.
        if self.is_launched && role != Role::Listed { Role::Launched } else { role }
    }

    pub fn certainty(&self, certainty: Certainty) -> Certainty {
        if self.is_only_possible { Certainty::Possible } else { certainty }
    }

    /// Why a file is touched here, by `command` if there is one.
    pub fn purpose(
        &self,
        role: Role,
        certainty: Certainty,
        command: Option<&'a Command<'a>>,
    ) -> Purpose<'a> {
        let parent = command.map(Subject::Command);
        Purpose { role: self.role(role), certainty: self.certainty(certainty), parent }
    }
}

/// What is known of the text that passes between commands.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(super) enum Stream<'a> {
    /// No text, or none that the line supplies.
    #[default]
    Empty,
    Text(&'a Word<'a>),
    /// Paths, each of which one of these globs matches.
    Paths(&'a [Word<'a>]),
    /// Any text, which a program such as `sed` has made of a finder's paths.
    Rewritten(Found),
    /// Words that are not flags.
    Names,
    Download,
    Unknown,
}

impl Stream<'_> {
    /// This, and then `next`.
    pub fn then(self, next: Self) -> Self {
        match (self, next) {
            (Self::Empty, only) | (only, Self::Empty) => only,
            _ if self == next => self,
            _ if self.is_download() || next.is_download() => Self::Download,
            _ => Self::made_of(Found::either(self.found(), next.found())),
        }
    }

    pub fn is_empty(self) -> bool {
        matches!(self, Self::Empty)
    }

    pub fn is_download(self) -> bool {
        matches!(self, Self::Download | Self::Text(Word { is_download: true, .. }))
    }

    /// What one line of it could be.
    pub fn line(self) -> Word<'static> {
        let is_name = matches!(self, Self::Names | Self::Paths(_));
        let unknown = if is_name { Unknown::Name } else { Unknown::Word };
        Word { is_download: self.is_download(), found: self.found(), ..Word::unknown(unknown) }
    }

    /// Where its paths come from, if a finder printed them.
    pub fn found(self) -> Option<Found> {
        match self {
            Self::Paths([first, ..]) => first.found,
            Self::Rewritten(found) => Some(found),
            _ => None,
        }
    }

    /// Any text that a program makes of these paths.
    pub fn made_of(found: Option<Found>) -> Self {
        match found {
            Some(found) => Self::Rewritten(Found { is_filtered: true, ..found }),
            None => Self::Unknown,
        }
    }

    /// What it costs to pass it through a command, after which it is compared with others.
    pub fn steps(self) -> usize {
        match self {
            Self::Text(word) => word.text.len() + word.typed.len(),
            Self::Paths(paths) => {
                paths.iter().map(|path| size_of_val(path) + path.text.len()).sum()
            }
            _ => 0,
        }
    }
}
