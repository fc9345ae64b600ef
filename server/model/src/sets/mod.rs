//! Sets of files: what a glob, a search or a copied folder stands for.

mod filter;

pub use crate::disk::{Disk, Look, Seen};
pub use filter::Filter;

pub use crate::habits::{Habits, Manner};
use crate::{Access, FilePath, Scratch, Subject, Text};

/// Files that a call prints, copies or changes without naming each.
///
/// It starts at `folder`, or at what `glob` matches there, and goes on as its `walk` says.
#[derive(Clone, Copy, Debug)]
pub struct FileSet<'a> {
    /// What is done to each file.
    pub access: Access,
    /// The path that it starts from, which may turn out to be a file.
    pub folder: &'a FilePath<'a>,
    /// What the shell expands in `folder`, or nothing. Only `*`, `?` and `[…]` are special.
    /// With a `/` at its end, it matches only folders.
    pub glob: &'a str,
    /// The glob's wildcards match a leading dot too, as after `shopt -s dotglob`.
    pub glob_matches_hidden: bool,
    /// How the program goes on from there.
    pub walk: Walk<'a>,
    /// For the files that a copy makes: what `folder` is called once it is copied.
    pub copied_to: Option<&'a FilePath<'a>>,
    /// Every file that it covers is touched. If not, something that is not known picks among them.
    pub is_sure: bool,
    /// It is only suspected, as a [`Certainty::Guess`](crate::Certainty::Guess) is.
    pub is_guess: bool,
    /// The command or the search that touches them.
    pub parent: Option<Subject<'a>>,
}

/// How a program goes through the folders that it is given.
#[derive(Clone, Copy, Debug)]
pub struct Walk<'a> {
    /// How many levels it goes down. 0 is none.
    pub depth: u32,
    /// What it does with a name that starts with a dot.
    pub hidden: Hidden,
    /// The ignore files, such as `.gitignore`, whose patterns it skips.
    pub ignore_files: &'static [&'static str],
    /// What it does with the symlinks that it meets.
    pub links: Links,
    /// It acts on a symlink that a glob gives it, and not on what that leads to.
    pub stops_at_links: bool,
    /// Which files it takes.
    pub picks: &'a Filter<'a>,
    /// Which folders it does not enter.
    pub prunes: &'a Filter<'a>,
    /// Which of its habits give way to what `picks` takes.
    pub overrides: Overrides,
    /// It filters what a glob gives it, and not only what it finds below that.
    pub filters_operands: bool,
    /// A folder that is picked is taken with all that is in it, as by `find | xargs cp -r`.
    pub takes_folders_whole: bool,
    /// How `folder` is spelt in the paths that the filters are tried on.
    pub spelling: Text<'a>,
    /// How it is told to leave files out.
    pub manner: Manner,
}

/// What a walk does with hidden files and folders.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Hidden {
    /// They are like any others.
    Taken,
    /// It passes over them.
    Skipped,
    /// That depends on the agent, so they count only where a disk shows them.
    Either,
}

/// What a walk takes against its habits, if its filters ask for it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Overrides {
    /// Nothing.
    Nothing,
    /// Hidden files, as with `rg --type`.
    Hidden,
    /// Hidden and ignored ones, as with `rg --glob`.
    HiddenAndIgnored,
}

/// What a walk does with symlinks.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Links {
    /// It passes over them, or touches only the link.
    Skipped,
    /// It enters none, but hands them to a program that opens them.
    Opened,
    /// It goes where they lead.
    Followed,
}

impl<'a> Walk<'a> {
    /// That of a program which enters no folder.
    pub const NONE: Self = Self {
        depth: 0,
        hidden: Hidden::Taken,
        ignore_files: &[],
        links: Links::Skipped,
        stops_at_links: false,
        picks: &Filter::Always,
        prunes: &Filter::Never,
        overrides: Overrides::Nothing,
        filters_operands: true,
        takes_folders_whole: false,
        spelling: Text::new(""),
        manner: Manner::Plain,
    };

    /// With the filters of ripgrep's `--glob`. The last glob that matches wins, and one that starts
    /// with `!` leaves out. If any includes, a file that none matches is left out.
    pub fn with_ripgrep_globs(self, scratch: Scratch<'a>, globs: &[Text<'a>]) -> Self {
        let includes = globs.iter().any(|glob| !glob.starts_with("!"));
        let overrides = if includes { Overrides::HiddenAndIgnored } else { Overrides::Nothing };
        let mut picks = if includes { Filter::Never } else { Filter::Always };
        let mut prunes = Filter::Never;
        if globs.len() > Filter::MAX_TESTS {
            return Self { picks: &Filter::Unknown, overrides, ..self };
        }
        for glob in globs {
            let pattern = glob.strip_prefix("!").unwrap_or(*glob).known();
            let test = pattern.map_or(Filter::Unknown, |it| Filter::of_ignore_glob(scratch, it));
            if glob.starts_with("!") {
                (picks, prunes) =
                    (picks.and(scratch, test.negated(scratch)), prunes.or(scratch, test));
            } else {
                (picks, prunes) =
                    (picks.or(scratch, test), prunes.and(scratch, test.negated(scratch)));
            }
        }
        let (picks, prunes) = (&*scratch.arena.alloc(picks), &*scratch.arena.alloc(prunes));
        Self { picks, prunes, overrides, ..self }
    }
}

impl<'a> FileSet<'a> {
    /// What a walk from `folder` is sure to touch.
    pub fn new(access: Access, folder: &'a FilePath<'a>, walk: Walk<'a>) -> Self {
        Self {
            access,
            folder,
            glob: "",
            glob_matches_hidden: false,
            walk,
            copied_to: None,
            is_sure: true,
            is_guess: false,
            parent: None,
        }
    }

    /// The folder below which its files are touched.
    pub fn top(&self) -> &'a FilePath<'a> {
        self.copied_to.unwrap_or(self.folder)
    }
}
