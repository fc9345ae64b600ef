//! What goes into a piece of a line, and what comes out of it.

use bumpalo::Bump;

use super::command::{Arg, Assignment, Command, Doubt};
use super::world::{World, Worlds};

/// What is known of the text that passes between commands.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(super) enum Stream<'a> {
    /// No text, or none that the line supplies.
    #[default]
    Empty,
    Text(Arg<'a>),
    /// Paths, each of which one of these globs matches.
    Paths(&'a [Arg<'a>]),
    /// Words that are not flags.
    Names,
    Download,
    Unknown,
}

impl<'a> Stream<'a> {
    /// This, and then `next`.
    pub fn then(self, next: Self) -> Self {
        match (self, next) {
            (Self::Empty, only) | (only, Self::Empty) => only,
            _ if self == next => self,
            _ if self.is_download() || next.is_download() => Self::Download,
            _ => Self::Unknown,
        }
    }

    /// What one line of it could be.
    pub fn doubt(self) -> Doubt {
        if matches!(self, Self::Names | Self::Paths(_)) { Doubt::Name } else { Doubt::Word }
    }

    pub fn is_download(self) -> bool {
        matches!(self, Self::Download | Self::Text(Arg { is_download: true, .. }))
    }
}

/// What a command inherits from those around it.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Scope<'a> {
    pub input: Stream<'a>,
    /// Its input is another command's output.
    pub is_piped: bool,
    /// A launcher runs it, whose allow covers it.
    pub is_launched: bool,
    pub outer: Option<&'a Command<'a>>,
    /// Those made for the wrappers that run it.
    pub assignments: &'a [Assignment<'a>],
    /// How many pipelines and background jobs it is in.
    pub forks: u32,
}

impl<'a> Scope<'a> {
    pub fn piped(self, input: Stream<'a>) -> Self {
        Self { input, is_piped: true, ..self }
    }

    pub fn fed(self, input: Stream<'a>) -> Self {
        Self { input, is_piped: false, ..self }
    }
}

/// How a piece of a line can end.
#[derive(Clone, Debug, Default)]
pub(super) struct Flow<'a> {
    pub succeeded: Worlds<'a>,
    pub failed: Worlds<'a>,
    pub prints: Stream<'a>,
}

impl<'a> Flow<'a> {
    /// It may succeed or fail, and leaves these worlds either way.
    pub fn either(worlds: Worlds<'a>) -> Self {
        Self { succeeded: worlds.clone(), failed: worlds, prints: Stream::Empty }
    }

    pub fn leaves(world: &'a World<'a>) -> Self {
        Self::either(Worlds::of(world))
    }

    pub fn printing(self, prints: Stream<'a>) -> Self {
        Self { prints, ..self }
    }

    /// Every world that it can end in.
    pub fn worlds(&self, arena: &'a Bump) -> Worlds<'a> {
        let mut worlds = self.succeeded.clone();
        worlds.add(arena, self.failed.iter());
        worlds
    }

    /// Adds the ways that `other` can end.
    pub fn add(&mut self, arena: &'a Bump, other: &Self) {
        self.succeeded.add(arena, other.succeeded.iter());
        self.failed.add(arena, other.failed.iter());
        self.prints = self.prints.then(other.prints);
    }

    pub fn map(&self, arena: &'a Bump, change: impl Fn(&'a World<'a>) -> &'a World<'a>) -> Self {
        let mut flow = Self::default().printing(self.prints);
        flow.succeeded.add(arena, self.succeeded.iter().map(&change));
        flow.failed.add(arena, self.failed.iter().map(&change));
        flow
    }
}
